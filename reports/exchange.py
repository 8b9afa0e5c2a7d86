"""Lays out one message of an exchange for a page: its JSON indented, and what the finding names marked."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mcp_conformance.reports.model import Line

# A message may have been cut, even inside a string, so it is read as tokens and never parsed.
_TOKEN = re.compile(r'"(?:[^"\\]++|\\.?)*+"?|[{}\[\],:]|[^\s"{}\[\],:]+')
_PATH = re.compile(r"[\w$-]*(?:[./][\w$-]+)+")
_OPENING, _CLOSING = ("{", "["), ("}", "]")
_INLINE_TOKENS, _INLINE_LENGTH = 24, 56
_LONGEST_INDENTED = 100_000


class Piece(NamedTuple):
    text: str
    marked: bool = False


class Layout(NamedTuple):
    head: str  # of HTTP, and anything else that is not JSON
    body: list[Piece]


def lay_out(line: Line, finding: str) -> Layout:
    head, _, body = line.text.rpartition("\n")
    is_json = body.startswith(_OPENING) and body.endswith((*_CLOSING, "…"))
    if not is_json or len(body) > _LONGEST_INDENTED:
        return Layout(line.text, [])
    members = {'"{}"'.format(re.split("[./]", path.rstrip("0123456789./"))[-1]) for path in _PATH.findall(finding)}

    def is_named(token: str) -> bool:
        is_quoted = len(token) > 2 and token[0] in '"-0123456789' and token in finding
        return bool(line.decisive) and (token in members or is_quoted)

    return Layout(head, [Piece(text, is_named(text)) for text in _indented(_TOKEN.findall(body))])


def _indented(tokens: list[str]) -> Iterator[str]:
    """The tokens, with white space between them."""
    depth = inline_until = 0
    for index, token in enumerate(tokens):
        if token in _OPENING and index >= inline_until:
            inline_until = _end_if_short(tokens, index)
        is_inline = index < inline_until
        if token in _CLOSING and not is_inline:
            depth -= 1
            yield "\n" + "  " * depth
        yield token
        depth += token in _OPENING and not is_inline
        if token == ":" or (token == "," and is_inline):
            yield " "
        elif token in (*_OPENING, ",") and not is_inline:
            yield "\n" + "  " * depth


def _end_if_short(tokens: list[str], start: int) -> int:
    """The index after the object or array that opens at `start`, if that fits on a line; otherwise 0."""
    depth = length = 0
    for index, token in enumerate(tokens[start : start + _INLINE_TOKENS], start):
        depth += (token in _OPENING) - (token in _CLOSING)
        length += len(token)
        if depth == 0:
            return index + 1 if length <= _INLINE_LENGTH else 0
    return 0
