"""Undoes the escapes of JSON, Python, URLs, HTML and the shell, so that a secret is found however it is spelt."""

import html
import re
from array import array
from collections.abc import Iterator, Sequence

_MAX_LAYERS = 5  # a message quotes JSON, which may hold JSON, which may hold a URL
_ESCAPE = re.compile(
    r"""(?=[\\%&'+])(?:
      (?P<cut>(?:\\(?:[ux]{hex}*)?|%{hex}?|&\#?\w{0,8})(?=…))
    | (?P<utf8>(?:%|\\x)[c-fC-F]{hex}(?:(?:%|\\x)[89abAB]{hex}){1,3})
    | (?P<utf16>\\u[dD][89abAB]{hex}{2}\\u[dD][c-fC-F]{hex}{2}|\\u{hex}{4})
    | (?P<byte>(?:%|\\x){hex}{2})
    | (?P<entity>&\#?\w{1,8};)
    | \\[\\/"'bfnrt] | '"'"' | '\\'' | \+
    )""".replace("{hex}", "[0-9a-fA-F]"),
    re.VERBOSE,
)
_CHARACTERS = {r"\b": "\b", r"\f": "\f", r"\n": "\n", r"\r": "\r", r"\t": "\t", "+": " "}


def layers(text: str) -> Iterator[tuple[str, Sequence[int]]]:
    """The text, and then the text with one more layer of escapes undone each time. With each comes the offset in the
    original of every character, and of the end."""
    offsets: Sequence[int] = range(len(text) + 1)
    for _ in range(_MAX_LAYERS):
        yield text, offsets
        pieces, kept, done = [], array("I"), 0
        for escape in _ESCAPE.finditer(text):
            plain = _unescape(escape)
            if plain != escape[0]:
                pieces += [text[done : escape.start()], plain]
                kept.extend(offsets[done : escape.start()])
                kept.extend([offsets[escape.start()]] * len(plain))
                done = escape.end()
        if not done:
            return
        kept.extend(offsets[done:])
        text, offsets = "".join(pieces) + text[done:], kept


def _unescape(escape: re.Match[str]) -> str:
    match escape.lastgroup:
        case "cut":  # what is left of an escape where a long text was cut short
            return ""
        case "utf8":
            return _bytes(escape[0]).decode("utf-8", "replace")
        case "utf16":
            return _bytes(escape[0]).decode("utf-16-be", "surrogatepass")
        case "byte":
            return _bytes(escape[0]).decode("latin-1")
        case "entity":
            return html.unescape(escape[0])
    return _CHARACTERS.get(escape[0], escape[0][-1])


def _bytes(escaped: str) -> bytes:
    return bytes.fromhex(re.sub(r"%|\\[ux]", "", escaped))
