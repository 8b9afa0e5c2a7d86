"""Reads YAML as JSON data that remembers its lines.

Plain scalars follow YAML 1.2, so `2026-07-28` and `no` stay text. Keys are always text, and a repeated one is an error.
"""

import re
from pathlib import Path
from typing import ClassVar

import yaml

from mcp_conformance.errors import InputError
from mcp_conformance.jsondata import Json

MAX_BYTES = 5_000_000
MAX_DEPTH = 100
MAX_VALUES = 1_000_000  # with aliases expanded
_ALWAYS_SHALLOW_ENOUGH = 10_000  # of the characters below, one of which each level of nesting needs
_INDICATORS = "[{-?:"
_TAG = "tag:yaml.org,2002:"


class Mapping(dict[str, Json]):
    __slots__ = ("end_line", "line", "lines")
    line: int
    end_line: int
    lines: dict[str, int]


class Sequence(list[Json]):
    __slots__ = ("line", "lines")
    line: int
    lines: list[int]


class _Loader(yaml.CSafeLoader):
    yaml_implicit_resolvers: ClassVar = {}  # type: ignore[misc]


for _kind, _pattern, _first in [
    ("null", "~|null|Null|NULL|", ["~", "n", "N", ""]),
    ("bool", "true|True|TRUE|false|False|FALSE", list("tTfF")),
    ("int", "[-+]?(0|[1-9][0-9]*)", list("-+0123456789")),
    ("float", r"[-+]?(\.[0-9]+|(0|[1-9][0-9]*)(\.[0-9]*)?)([eE][-+]?[0-9]+)?", list("-+.0123456789")),
]:
    _Loader.add_implicit_resolver(_TAG + _kind, re.compile(f"^(?:{_pattern})$"), _first)


def read_text(path: Path) -> str:
    """The text of a file that a person wrote."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path}: the file is larger than the limit of {MAX_BYTES:,} bytes")
        text = path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise InputError(f"{path}: the file is not UTF-8; save it in that encoding") from None
    if text.lstrip().startswith("```"):
        raise InputError(f"{path}: the file starts with a Markdown code fence; remove the lines with ```")
    return text


def load(path: Path) -> Json:
    return parse(read_text(path), str(path))


def parse(text: str, source: str) -> Json:
    try:
        if sum(map(text.count, _INDICATORS)) > _ALWAYS_SHALLOW_ENOUGH:
            _refuse_deep_nesting(text, source)
        node = yaml.compose(text, Loader=_Loader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        cause = ", ".join(filter(None, [error.context, error.problem]))
        if any(re.match(" *\t", each) for each in text.splitlines()[line - 1 : line]):
            cause += "; indent with spaces, not tabs"
        if spaces := [number for number, each in enumerate(text.splitlines()[:line], 1) if "\xa0" in each]:
            cause += f"; line {spaces[-1]} has a no-break space, as text copied from a web page may"
        raise InputError(f"{source}:{line}: not valid YAML: {cause}") from None
    except yaml.YAMLError as error:
        raise InputError(f"{source}: not valid YAML: {str(error).splitlines()[0]}") from None
    return None if node is None else _Builder(source).build(node, 0)


def _refuse_deep_nesting(text: str, source: str) -> None:
    """libyaml composes by recursion, and would overflow the stack."""
    depth = 0
    for event in yaml.parse(text, Loader=_Loader):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        if depth > MAX_DEPTH:
            raise InputError(f"{source}: past the limit of {MAX_DEPTH} levels")


class _Builder:
    def __init__(self, source: str) -> None:
        self.source = source
        self.values = 0

    def refuse(self, node: yaml.Node, cause: str) -> InputError:
        return InputError(f"{self.source}:{_line(node)}: {cause}")

    def build(self, node: yaml.Node, depth: int) -> Json:
        self.values += 1
        if depth > MAX_DEPTH or self.values > MAX_VALUES:
            raise self.refuse(node, f"past the limit of {MAX_DEPTH} levels or {MAX_VALUES:,} values")
        match node.tag.removeprefix(_TAG), node.value:
            case "str", str(text):
                return text
            case "map", list():
                return self.mapping(node, depth)
            case "seq", list(items):
                sequence = Sequence(self.build(item, depth + 1) for item in items)
                sequence.line, sequence.lines = _line(node), [_line(item) for item in items]
                return sequence
            case "null", _:
                return None
            case "bool", str(text):
                return text.lower() == "true"
            case ("int" | "float") as kind, str(text):
                try:
                    return int(text) if kind == "int" else float(text)
                except ValueError:
                    raise self.refuse(node, f"'{text[:40]}' is not a number") from None
        raise self.refuse(node, f"the tag '{node.tag}' is not supported")

    def mapping(self, node: yaml.Node, depth: int) -> Mapping:
        mapping = Mapping()
        mapping.line, mapping.end_line, mapping.lines = _line(node), node.end_mark.line + 1, {}
        for key, value in node.value:
            if not isinstance(key.value, str):
                raise self.refuse(key, "a key must be text; quote a value that starts with '{' or '['")
            if key.value in mapping.lines:
                raise self.refuse(key, f"the key '{key.value}' is repeated from line {mapping.lines[key.value]}")
            built = self.build(value, depth + 1)
            if key.value == "<<" and isinstance(built, Mapping):
                mapping.update(built | mapping)
            else:
                mapping[key.value], mapping.lines[key.value] = built, _line(key)
        return mapping


def _line(node: yaml.Node) -> int:
    return int(node.start_mark.line) + 1
