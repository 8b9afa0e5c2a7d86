"""Finds the secrets in what a user gives: arguments, variables, headers and URLs, and the structures inside them."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import pairwise
from urllib.parse import unquote

import yaml

from mcp_conformance.targets.escapes import layers
from mcp_conformance.targets.target import Target, environment_with

SHORT = 8  # a shorter value turns up inside other words by chance

# These patterns see a name as lower-case words with underscores between them.
_SECRET_NAME = re.compile(
    r"(token|secret|key|pass(word|wd|phrase|code)?|pwd?|cred(ential)?|cookie|authorization|conn(ection)?_?str(ing)?)"
    r"s?(_|$)|(^|_)(auth|bearer|dsn|hmac|jwt|mnemonic|pat|pin|psk|sig|signature|t?otp)s?(_|$)"
)
_SECRET_NAME_IF_LONG = re.compile(r"(sess(ion)?(_?id)?|(^|_)sid|salt|pepper|licen[cs]e|seed_phrase|webhook(_url)?)$")
_LOOKALIKE = re.compile(r"(mon|don|tur|hoc|hot|whis)key|(by|com|ask)pass")
_SETTING_NAME = re.compile(
    r"_(count|dir|disabled|enabled|file|length|limit|method|mode|path|size|sock|timeout|ttl|type)$"
)
_KEYWORDS = {"", "0", "1", "true", "false", "yes", "no", "on", "off", "none", "null", "bearer", "basic"}
_COMMON_VALUES = {"production", "development", "localhost", "127.0.0.1", "application/json", "streamable-http"}

_URL = re.compile(r"://(?:(?P<credentials>[^/?#\s]*)@)?[^/?#\s]*(?P<path>[^?#\s]*)(?:\?(?P<query>[^#\s]*))?")
_KEY_IN_PATH = re.compile(r"(?=.*\d)(?=.*[A-Za-z])(?![a-z]+(?:[-_][a-z]*\d{0,4})+$)[\w=%-]{20,}")
# Sixteen letters and digits that alternate as those of no word or version do.
_RANDOM = re.compile(r"(?<![^\W_])(?=[^\W_]{16})(?:[A-Za-z]*+\d++){3}")
_PASSWORD_IN_GO_DSN = re.compile(r"\w:(\S{1,200}?)@(?:tcp|unix)\(")  # ann:pw@tcp(db)/shop
# What comes before a value: `name=`, `name: `, `"name":`, `'name' =>`, `<name>` or `--name `.
_LABEL = re.compile(
    r"""(?<![\w.-]) (?!(?<=\w/)[\w.-]++:)  # but not an image's tag, as in acme/auth:latest
    (?: ([\w.-]++) ["']? [ \t]*+ (=>|=|:(?!//)|>) | (-[\w.-]++) ["',]*+ [ \t] (?![ \t]*--) )""",
    re.VERBOSE,
)
_QUOTED_VALUE = re.compile(r"""[ \t]*(?:"((?:\\.|""|[^"\\])*)"|'((?:\\.|''|[^'\\])*)'|\{((?:}}|[^{}:])*)\})""")
_WORD_VALUE = re.compile(r"[ \t]*([^\s;]{0,8192})")
_LINE_VALUE = re.compile(r"[^;\n]{0,8192}")
_AFTER_SCHEME = re.compile(r"(?:bearer|basic|token|api-?key) +(.+)|\w+ +(\S{8,})", re.IGNORECASE)


def secrets_of(target: Target) -> set[str]:
    found = set(target.secrets)
    for name, value in target.headers.items():
        found |= private(name, value)
    for url in (target.url or "", *target.replicas):
        found |= in_urls(url)
    if target.command:
        found |= in_arguments(target.command.argv)
        for name, value in _variables(target.command.env):
            found |= _named(name, value)
    return found


def private(name: str, value: str) -> set[str]:
    """What to hide of a value that is private whatever its name: a header, a config's `env`, an input."""
    if not (is_secret(name, value) or is_distinctive(value)):
        return _inside(value)
    # Of its members, only those like a key or a cookie: the others may be the names of tools.
    long = {each for each in _members(value) if len(each) >= 2 * SHORT}
    keys = {each for each in long if f"={each}" in value or re.search(r"\d", each)}
    return _with_parts(value) | in_urls(value) | _named(name, value) | keys


def is_distinctive(value: str) -> bool:
    """Whether a value could be a secret, and can be hidden without garbling other text."""
    # os.path.exists, unlike Path.exists, accepts any text.
    is_path = os.path.isabs(value) and os.path.exists(value)  # noqa: PTH110, PTH117
    return len(value) >= SHORT and value.lower() not in _COMMON_VALUES and not is_path


def in_own_environment() -> set[str]:
    found: set[str] = set()
    for name, value in _variables(environment_with({})):
        secrets = _named(name, value)
        if not is_secret(name, value):
            # It may be prose, such as a commit message, in which any short word can follow `token:`.
            secrets = {each for each in secrets if not re.fullmatch(r"[A-Za-z]{1,7}|.{1,5}", each)}
        found |= secrets | _url_credentials(value)
    return found


def in_log(text: str) -> set[str]:
    """The secrets that a server got from elsewhere, such as its own files. In a log, a word after `key:` or `token =`
    is as likely to be the name of what is missing, so only a value with letters and digits counts."""
    labelled = {value for name, value in _labelled_secrets(text) if not name.endswith("Error")}
    labelled |= set(re.findall(r"\b(?:Bearer|Basic) +([\w.~+/-]+=*)", text))
    parts = {part for value in labelled for part in _with_parts(value) if " " not in part}
    return {part for part in parts if re.search(r"\d", part) and re.search("[A-Za-z]", part)} | _url_credentials(text)


def _variables(environment: Mapping[str, str | None]) -> list[tuple[str, str]]:
    return [(name, value) for name, value in environment.items() if value and name not in ("PWD", "OLDPWD")]


def in_urls(text: str) -> set[str]:
    """The credentials, query values and keys in the path of each URL in a text."""
    found = _url_credentials(text)
    for url in _URL.finditer(text):
        found.update(filter(_KEY_IN_PATH.fullmatch, url["path"].split("/")))
        for parameter in (url["query"] or "").split("&"):
            name, equals, value = parameter.partition("=")
            value = value if equals else name
            if is_secret(name, value) or is_distinctive(value):
                found |= _with_parts(value)
    return found


def _url_credentials(text: str) -> set[str]:
    found = set(_PASSWORD_IN_GO_DSN.findall(text))
    for url in _URL.finditer(text):
        user, _, password = (url["credentials"] or "").partition(":")
        found |= {password or user, *filter(is_distinctive, [user])}
    return {*found, *map(unquote, found)} - {""}


def in_arguments(argv: Sequence[str]) -> set[str]:
    found: set[str] = set()
    for previous, argument in pairwise(("", *argv)):
        is_value = re.fullmatch(r"-(?!-no-)[\w.-]+", previous) and not argument.startswith("--")
        found |= _named(previous if is_value else "", argument) | in_urls(argument)
        name, _, value = argument.partition("=")
        if re.fullmatch(r"[\w.-]+", name):  # the value is the whole rest, whatever it holds
            found |= _named(name, value)
        found.update(word for word in (argument, value) if re.fullmatch(r"\w[\w-]*", word) and _RANDOM.search(word))
    return found


def _named(name: str, value: str) -> set[str]:
    """All of a value if its name says that it is secret, and in any case the secrets inside it."""
    if not is_secret(name, value):
        return _inside(value)
    return _with_parts(value) | _list_items(value) | in_urls(value) | _inside(value) | _members(value)


def _members(text: str) -> set[str]:
    """The values in a document or a list of pairs, whatever their names."""
    values = [*(value for _, value in _document_fields(text)), *re.findall(r"=([^=;,&\s][^;,&\s]*)", text)]
    return set(filter(is_distinctive, values))


def _inside(text: str) -> set[str]:
    """The secrets in a text of any structure: JSON, YAML, a connection string, a list of pairs, a URL, a command."""
    found: set[str] = set()
    for plain, _ in layers(text):
        for name, value in [*_document_fields(plain), *_labelled_secrets(plain)]:
            if is_secret(name, value):
                found |= _with_parts(value) | _list_items(value)
        for url in re.findall(r"""://[^\s"]*""", plain):
            found |= in_urls(url) if "@" in url else set(filter(_RANDOM.search, in_urls(url)))
        found |= _url_credentials(plain)
    return found


def is_secret(name: str, value: str) -> bool:
    words = _LOOKALIKE.sub("", re.sub(r"(?<=[a-z])(?=[A-Z])|[\W\d]+", "_", name).lower()).strip("_")
    if _SETTING_NAME.search(words) or ("tokens" in words and value.isdecimal()):  # --max-tokens 4096
        return False
    return bool(_SECRET_NAME.search(words) or (len(value) >= SHORT and _SECRET_NAME_IF_LONG.search(words)))


def _with_parts(value: str) -> set[str]:
    """A value, and the pieces of it that a server may show alone."""
    value = value.strip()
    parts = {value, *filter(is_distinctive, map(str.strip, value.splitlines()))}
    parts.update(filter(_RANDOM.search, re.findall(r"[\w.~+/-]+=*", value)))
    if after := _AFTER_SCHEME.fullmatch(value):
        parts.add(after[after.lastindex or 0])
    return {part for part in parts if part.lower() not in _KEYWORDS}


def _list_items(secret: str) -> set[str]:
    """The secrets in `first,second`, and the password in `user:password`."""
    is_list = re.fullmatch(r"""[^\s"'{,]+(?:, ?[^\s"'{,]+)*""", secret)
    items = set(filter(is_distinctive, re.split(r", ?|[;|]", secret))) if is_list else set()
    return items | set(re.findall(r"^[\w.@-]+:(?!\d+$)([^\s/]\S*)$", secret))


def _labelled_secrets(text: str) -> Iterator[tuple[str, str]]:
    """The values that follow secret-looking names. Where a value's end is unclear, it comes once for each end."""
    for label in _LABEL.finditer(text):
        name = label[1] or label[3]
        if not name.startswith("--no-") and is_secret(name, "any long value"):
            yield from ((name, value) for value in _values_at(text, label.end(), label[2]))


def _values_at(text: str, start: int, separator: str | None) -> set[str]:
    if quoted := _QUOTED_VALUE.match(text, start):
        value = quoted[quoted.lastindex or 0]
        return {value, re.sub(r"""(["'}])\1""", r"\1", value)}  # connection strings double their quotes
    word, line = _WORD_VALUE.match(text, start), _LINE_VALUE.match(text, start)
    assert word
    assert line
    if word[1].startswith(("{", "[", "|")):  # a nested structure
        return set()
    values = {word[1].rstrip("\"',}]"), re.split(r"""[,&#"'<}\]]""", word[1])[0]}
    if separator == ":" or (separator == "=" and ";" in text):  # headers and connection strings allow spaces
        values.add(re.split(r"""["',]""", line[0])[0].strip())
    return values


def _document_fields(text: str) -> Iterator[tuple[str, str]]:
    """Reads JSON, Python and YAML as YAML, for what a pattern cannot see: lists, blocks and nested objects."""
    bracketed = re.search(r"[{\[].*[}\]]", text, re.DOTALL) if re.search(r"[}\]]", text) else None
    for document in {text if ":" in text and "\n" in text else "", bracketed[0] if bracketed else ""} - {""}:
        with suppress(yaml.YAMLError, RecursionError, ValueError):
            yield from _leaves("", yaml.compose(document.replace("\t", " "), yaml.BaseLoader), set())


def _leaves(name: str, node: yaml.Node | None, seen: set[int]) -> Iterator[tuple[str, str]]:
    if isinstance(node, yaml.ScalarNode):
        yield name, node.value
    elif node and id(node) not in seen:  # aliases can repeat a node without end
        seen.add(id(node))
        if isinstance(node, yaml.SequenceNode):
            for item in node.value:
                yield from _leaves(name, item, seen)
            return
        members = {str(key.value): value for key, value in node.value if isinstance(key, yaml.ScalarNode)}
        if isinstance(label := members.get("name"), yaml.ScalarNode):  # {name: TOKEN, value: x}
            yield from _leaves(label.value, members.get("value"), seen)
        for key, member in members.items():
            for inner, value in _leaves(key, member, seen):
                yield inner, value
                if is_distinctive(value) and is_secret(name, value) and not is_secret(inner, value):
                    yield name, value  # {credentials: {main: x}}
