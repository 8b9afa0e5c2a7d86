"""Writes text for an ECMA-262 pattern. Lookarounds and back-references are ignored, so validate the result."""

import re
import string
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from mcp_conformance.schemas.dialects import pattern_validator, portable

_MAX_PATTERN = 2_000
_MAX_STEPS = 20_000
_ALPHABET = string.ascii_lowercase + "1234567890" + string.ascii_uppercase + string.punctuation + " éÉжЖ中😀\t\n"
_TOKEN = re.compile(
    r"""(?P<open>\((?:\?(?:<?[=!]|<[^>]*>|P<[^>]*>|[a-z-]*:|[a-z]+(?=\))))?)
      | (?P<repeat>[*+?]|\{(?P<least>\d{1,9})(?P<comma>,(?P<most>\d{1,9})?)?\})\??
      | (?P<empty>[$^]|\\[bBAzZ1-9]|\\k<[^>]*>)
      | \[(?:\\.|[^]\\])*] | \\[pPu]\{[^}]*} | \\u[0-9a-fA-F]{4} | \\x.. | \\c. | \\. | .""",
    re.VERBOSE | re.DOTALL,
)
_ESCAPED_CODE = re.compile(r"\\[ux]\{?([0-9a-fA-F]{2,5})")


@dataclass
class _Piece:
    """One of some characters, or one of some sequences of pieces, repeated."""

    characters: str = ""
    branches: list[list["_Piece"]] = field(default_factory=list)
    least: int = 1
    most: int | None = 1


def matching(pattern: str, stretch: int = 1, choose: Callable[[int], int] = lambda _: 0) -> str:
    """`choose(n)` picks one of n options. A repeat runs `stretch` times where it may, plus a chosen few."""
    text: list[str] = []
    pending = [_parse(pattern)] if len(pattern) <= _MAX_PATTERN else []
    steps = 0
    while pending and steps < _MAX_STEPS:
        piece = pending.pop()
        count = max(piece.least, stretch) + (choose(3) if piece.least != piece.most else 0)
        count = min(count, _MAX_STEPS if piece.most is None else piece.most, _MAX_STEPS - steps)
        for _ in range(count):
            if piece.characters:
                text.append(piece.characters[choose(len(piece.characters))])
            elif piece.branches:
                branch = piece.branches[choose(len(piece.branches))]
                pending += reversed(branch)
                steps += len(branch)
        steps += count
    return "".join(text)


@lru_cache(maxsize=256)
def _parse(pattern: str) -> _Piece:
    groups = [_Piece(branches=[[]])]
    for token in _TOKEN.finditer(pattern):
        sequence = groups[-1].branches[-1]
        if token["open"]:
            groups.append(_Piece(branches=[[]]))
            sequence.append(_Piece() if token[0].endswith(("=", "!")) else groups[-1])
        elif token[0] == ")" and len(groups) > 1:
            groups.pop()
        elif token[0] == "|":
            groups[-1].branches.append([])
        elif token["repeat"] and sequence:
            sequence[-1].least, sequence[-1].most = _repeats(token)
        else:
            sequence.append(_Piece("" if token["empty"] else _characters(token[0])))
    return groups[0]


def _repeats(token: re.Match[str]) -> tuple[int, int | None]:
    if token["least"] is None:
        return int(token["repeat"] == "+"), 1 if token["repeat"] == "?" else None
    most = token["most"] if token["comma"] else token["least"]
    return int(token["least"]), None if most is None else int(most)


@lru_cache(maxsize=1024)
def _characters(atom: str) -> str:
    """Some characters that a class, an escape or a literal matches. The validator knows what they mean."""
    if len(atom) == 1 and atom != ".":
        return atom
    try:
        validator = pattern_validator(f"^{atom}$")
    except ValueError:
        return ""
    return "".join(filter(validator.is_valid, dict.fromkeys(portable([*_ALPHABET, *_named_in(atom)]))))


def _named_in(atom: str) -> Iterator[str]:
    yield from atom
    yield from (chr(int(code, 16)) for code in _ESCAPED_CODE.findall(atom))
