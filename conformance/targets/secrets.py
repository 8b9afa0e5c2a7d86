"""Decides what is secret, and hides it. Every text passes `Mask` and `printable` before anyone sees it."""

import json
import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from urllib.parse import quote, quote_plus, unquote, unquote_plus

from mcp_conformance.reports import text as report_text
from mcp_conformance.targets.target import Target

HIDDEN = "***"
_SHORT = 8  # a shorter value turns up inside other words by chance
_SHORTEST_CUT = 3  # fewer characters before an ellipsis tell nothing

_SECRET_NAME = re.compile(
    r"(token|secret|password|passwd|passphrase|credentials?|cookie|apikey|authorization|connection_?string)(_|$)"
    r"|(^|_)(auth|bearer|dsn|jwt|keys?|pass|pat|pin|secrets|sig|signature)(_|$)|_pwd$"
)
_SETTING_NAME = re.compile(r"_(dir|disabled|enabled|file|length|limit|method|mode|path|sock|timeout|ttl|type)$")
_SWITCHES = {"", "0", "1", "true", "false", "yes", "no", "on", "off", "none", "null"}
_EVERYDAY = {"production", "development", "localhost", "127.0.0.1", "application/json", "streamable-http"}
_URL = re.compile(r"://(?:(?P<credentials>[^/?#\s]*)@)?[^/?#\s]*(?P<path>[^?#\s]*)(?:\?(?P<query>[^#\s]*))?")
_KEY_IN_PATH = re.compile(r"(?=.*\d)(?=.*[A-Za-z])(?![a-z]+(?:[-_][a-z]*\d{0,4})+$)[\w=%-]{20,}")
_NAMED_ARGUMENT = re.compile(r"(?P<name>[\w.-]+)(?:=|:(?!//) ?)(?P<value>.+)", re.DOTALL)

_ESCAPES: list[Callable[[str], str]] = [
    lambda text: text,
    lambda text: json.dumps(text)[1:-1],
    lambda text: json.dumps(text, ensure_ascii=False)[1:-1],
    lambda text: text.replace("/", "\\/"),
    lambda text: quote(text, errors="replace"),
    lambda text: quote(text, safe="", errors="replace"),
    lambda text: quote_plus(text, errors="replace"),
    lambda text: text.replace("'", "'\"'\"'"),
    lambda text: repr(text)[1:-1],
    lambda text: repr(text + '"')[1:-2],  # inside a text with both kinds of quote
    lambda text: repr(text.encode(errors="replace"))[2:-1],
]


class Mask:
    """Hides the secrets of some targets, and those of our own environment."""

    def __init__(self, targets: Iterable[Target]) -> None:
        secrets = _in_environment(os.environ).union(*map(secrets_of, targets)) - {""}
        self._forms = {form for secret in secrets for form in _forms(secret)}

    def __call__(self, text: str) -> str:
        spans = [span for form in self._forms for span in _whole(form, text)]
        if "…" in text:
            spans += [span for form in self._forms for span in _cut_short(form, text)]
        pieces, shown_from = [], 0
        for start, end in sorted(spans):
            if start >= shown_from:
                pieces += [text[shown_from:start], HIDDEN]
            shown_from = max(shown_from, end)
        return "".join(pieces) + text[shown_from:]


def printable(text: str) -> str:
    """Text that cannot steer a terminal, reorder a line or fail to encode. Newlines and tabs stay."""
    return report_text.printable(text.replace("\r\n", "\n"))


def secrets_of(target: Target) -> set[str]:
    found = set(target.secrets)
    for name, value in target.headers.items():
        found |= private(name, value)
    for url in (target.url or "", *target.replicas):
        found |= in_urls(url)
    if target.command:
        found |= _in_environment(target.command.env) | _in_arguments(target.command.argv)
    return found


def private(name: str, value: str) -> set[str]:
    """What to hide of a value that is private whatever its name: a header, a config's `env`, an input."""
    if _looks_secret(name):
        return _with_parts(value)
    # os.path.exists, unlike Path.exists, accepts any text.
    is_path = os.path.isabs(value) and os.path.exists(value)  # noqa: PTH110, PTH117
    return set() if len(value) < _SHORT or value.lower() in _EVERYDAY or is_path else _with_parts(value)


def in_urls(text: str) -> set[str]:
    """The credentials, query values and keys in the path of each URL in a text."""
    found: set[str] = set()
    for url in _URL.finditer(text):
        user, _, password = (url["credentials"] or "").partition(":")
        for typed in {password or user} | private("user", user):
            found |= {typed, unquote(typed)}
        found.update(filter(_KEY_IN_PATH.fullmatch, url["path"].split("/")))
        for parameter in (url["query"] or "").split("&"):
            name, _, value = parameter.partition("=")
            for typed in private(name, value if "=" in parameter else name):
                found |= {typed, unquote(typed), unquote_plus(typed)}
    return found - {""}


def _looks_secret(name: str) -> bool:
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|[\W\d]+", "_", name).lower()
    return bool(_SECRET_NAME.search(words)) and not _SETTING_NAME.search(words)


def _with_parts(value: str) -> set[str]:
    """A value, and the pieces of it that a server may show alone."""
    value = value.strip()
    if value.lower() in _SWITCHES:
        return set()
    parts = {value} | in_urls(value) | {line.strip() for line in value.splitlines() if len(line.strip()) >= _SHORT}
    if after_scheme := re.fullmatch(r"(?:bearer|basic|token|api-?key) +(.+)|\w+ +(\S{8,})", value, re.IGNORECASE):
        parts.add(after_scheme[1] or after_scheme[2])
    for pair in value.split(";"):  # cookies and connection strings
        name, _, part = pair.strip().partition("=")
        if part.strip("=") and (_looks_secret(name) or len(part) >= 2 * _SHORT):
            parts.add(part)
    return parts


def _in_environment(variables: Mapping[str, str | None]) -> set[str]:
    found: set[str] = set()
    for name, value in variables.items():
        if value and _looks_secret(name):
            found |= _with_parts(value)
        elif value and "@" in value:
            found |= in_urls(value)
    return found


def _in_arguments(argv: Sequence[str]) -> set[str]:
    found: set[str] = set()
    # An argument can be a command line itself, as after `sh -c`.
    words = [word.strip("'\"") for argument in argv for word in argument.split()]
    for previous, argument in [*pairwise(("", *argv)), *pairwise(("", *words))]:
        found |= in_urls(argument)
        if re.fullmatch(r"-[\w.-]+", previous) and _looks_secret(previous) and not argument.startswith("--"):
            found |= set() if previous.startswith("--no-") else _with_parts(argument)
        # Twice, for `--token=x` and for `--env=TOKEN=x`.
        for text in (argument, argument.partition("=")[2]):
            if (named := _NAMED_ARGUMENT.fullmatch(text)) and _looks_secret(named["name"]):
                found |= _with_parts(named["value"])
    return found


def _forms(secret: str) -> set[str]:
    """Escaped twice over, since a message quotes JSON that may hold JSON or a URL."""
    once = {escape(secret) for escape in _ESCAPES}
    return {escape(form) for form in once for escape in _ESCAPES} | {printable(secret)}


def _whole(form: str, text: str) -> Iterator[tuple[int, int]]:
    if form in text:
        pattern = re.escape(form)
        if len(form) < _SHORT:  # as a whole word, which may follow an escape such as \n or %20
            pattern = rf"(?:(?<![^\W_])|(?<=\\[nrt])|(?<=%[0-9A-F]{{2}})){pattern}(?![^\W_])"
        yield from (found.span() for found in re.finditer(pattern, text))


def _cut_short(form: str, text: str) -> Iterator[tuple[int, int]]:
    # The lookahead lets matches overlap.
    for found in re.finditer(f"{re.escape(form[0])}(?={re.escape(form[1:_SHORTEST_CUT])})", text):
        start = found.start()
        end = text.find("…", start + 1, start + len(form))
        if end > 0 and form.startswith(text[start:end]):
            yield start, end
