"""Wording and cleaning that the reports share."""

import re
from collections.abc import Iterable

# Opens every file that we write, so that a later run knows which it may replace.
SIGNATURE = "Written by pytest-mcp-conformance. The next run replaces this file."

_LONGEST_WORD = 25  # that a shortened line never ends inside
# Controls but tab and newline, marks that reorder or break lines, lone surrogates, and what XML and YAML forbid.
_UNPRINTABLE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufeff\ufffe\uffff]"
)
# The first character of a CI runner's command. GitHub reads `::name::` after any indentation, where wrapping could put
# it. `##[`, `##vso[` and `##teamcity[` count anywhere in a line. `::ffff:` starts an IPv6 address.
_CI_COMMAND = re.compile(r"(?<!\S):(?=:(?!ffff:)[a-z])|#(?=#(?:vso|teamcity)?\[)", re.IGNORECASE)


def printable(text: str) -> str:
    """Escapes each character that could break a file, or control a terminal or a CI runner. Newlines and tabs stay."""
    text = _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))
    return _CI_COMMAND.sub(lambda found: f"\\x{ord(found[0]):x}", text)


def one_line(text: str, limit: int = 200) -> str:
    line = printable(" ".join(text.split()))
    if len(line) <= limit:
        return line
    last_space = line.rfind(" ", max(0, limit - _LONGEST_WORD), limit + 1)
    return line[: last_space if last_space > 0 else limit] + "…"


def cut(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[:limit] + "…"


def some(names: Iterable[str], most: int | None) -> str:
    """Such as `a, b and 3 more`. Each name is given once."""
    distinct = list(dict.fromkeys(names))
    shown = distinct[:most]
    more = f" and {len(distinct) - len(shown):,} more" if len(shown) < len(distinct) else ""
    return ", ".join(one_line(name, 80) for name in shown) + more


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def web_link(url: str) -> str:
    """The URL if it is safe to link to, else nothing. A saved report can hold anything."""
    return url if re.fullmatch(r"https://[\w.~:/?#@&=%+,-]+", url) else ""
