"""Reads and writes baseline files: ours, and the official suite's expected-failures file (read only)."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass, field

from mcp_conformance import yamlfile
from mcp_conformance.errors import InputError, nearest
from mcp_conformance.jsondata import Json, Object, brief
from mcp_conformance.reports.text import printable
from mcp_conformance.spec.requirements import TRANSPORTS
from mcp_conformance.spec.revisions import REVISIONS

FORMAT = 1
_OFFICIAL_PREFIXES = {"server": "official/", "client": "client/official/"}
_TEXT_KEYS = ("check", "revision", "transport", "server", "reason")


@dataclass(frozen=True)
class Entry:
    """A known failure. An empty revision, transport, server or list of offenders stands for any."""

    check: str
    revision: str = ""
    transport: str = ""
    server: str = ""
    offenders: tuple[str, ...] = ()
    reason: str = ""
    flaky: bool = False
    line: int = field(default=0, compare=False)


def parse(text: str, source: str) -> tuple[list[Entry], bool]:
    """The entries, and whether the file is in the official suite's format."""
    data = yamlfile.parse(text, source)
    if data is None:
        return [], False
    if not isinstance(data, yamlfile.Mapping):
        raise InputError(f"{source}:1: a baseline is a mapping with the keys 'format' and 'known'")
    if not {"format", "known"} & {key.lower() for key in data}:
        return [
            _official_entry(item, prefix, source, line)
            for half, prefix in _OFFICIAL_PREFIXES.items()
            for item, line in _items(data, half, source)
        ], True
    members = _members(data, ("format", "known"), source)
    if members.get("format") != FORMAT:
        found = f"found {brief(members['format'])}" if "format" in members else "add that line"
        raise InputError(f"{source}:{data.line}: this version reads baselines with 'format: {FORMAT}'; {found}")
    return [_entry(item, source, line) for item, line in _items(data, "known", source)], False


def render(entries: list[Entry], old_text: str) -> str:
    """The file for these entries, keeping the layout and comments of the one that it replaces."""
    old_lines = old_text.splitlines()
    old_entries, _ = parse(old_text, "")
    if old_entries:
        spliced = _splice(entries, old_entries, old_lines)
        # Splicing assumes a list in block style at the end of the file; reading it back shows whether that held.
        with suppress(InputError):
            if parse(spliced, "") == (entries, False):
                return spliced
    lines = [*_comments(old_lines), f"format: {FORMAT}", "known:"]
    return "\n".join(lines + [line for entry in entries for line in _lines(entry, "  ")]) + "\n"


def _members(mapping: yamlfile.Mapping, keys: tuple[str, ...], source: str) -> Object:
    for key in mapping:
        if key.lower() not in keys:
            line = mapping.lines.get(key, mapping.line)
            raise InputError(f"{source}:{line}: unknown key {brief(key)}{nearest(key, keys)}")
    return {key.lower(): value for key, value in mapping.items() if value is not None}


def _items(data: yamlfile.Mapping, name: str, source: str) -> list[tuple[Json, int]]:
    """The items of a list, each with its line."""
    key = next((key for key in data if key.lower() == name), name)
    items = data.get(key)
    if items is None:
        return []
    if not isinstance(items, yamlfile.Sequence):
        raise InputError(f"{source}:{data.lines.get(key, data.line)}: '{key}' must be a list")
    return list(zip(items, items.lines, strict=True))


def _entry(item: Json, source: str, line: int) -> Entry:
    where = f"{source}:{line}"
    members = _members(item, (*_TEXT_KEYS, "offenders", "flaky"), source) if isinstance(item, yamlfile.Mapping) else {}
    if not members.get("check"):
        raise InputError(f"{where}: an entry names its check, as in '- check: errors/unknown-method'")
    for key in _TEXT_KEYS:
        if not isinstance(members.get(key, ""), str):
            raise InputError(f"{where}: '{key}' must be text; put it in quotes")
    for key, choices in (("revision", REVISIONS), ("transport", TRANSPORTS)):
        if key in members:
            members[key] = members[key].lower()
            if members[key] not in choices:
                raise InputError(f"{where}: unknown {key} {brief(members[key])}; use one of: {', '.join(choices)}")
    if not isinstance(members.get("flaky", False), bool):
        raise InputError(f"{where}: 'flaky' must be true or false")
    if "offenders" in members:
        names = members["offenders"]
        if not (isinstance(names, list) and names and all(isinstance(name, str) for name in names)):
            raise InputError(f"{where}: 'offenders' must be a list of one or more names, as in [tool search]")
        members["offenders"] = tuple(names)
    return Entry(**members, line=line)


def _official_entry(item: Json, prefix: str, source: str, line: int) -> Entry:
    parts = [part.strip() for part in item.split(":", 1)] if isinstance(item, str) else [""]
    if not all(parts):
        raise InputError(f"{source}:{line}: expected 'scenario' or 'scenario:check-id', with no space after the colon")
    return Entry(prefix + parts[0], offenders=tuple(parts[1:]), reason="An expected failure", line=line)


def _splice(entries: list[Entry], old_entries: list[Entry], old_lines: list[str]) -> str:
    starts = [_first_line(entry, old_lines) for entry in old_entries]
    ends = [*starts[1:], len(old_lines)]
    old = {
        entry.line: (entry, old_lines[start:end]) for entry, start, end in zip(old_entries, starts, ends, strict=True)
    }
    indent = old_lines[old_entries[0].line - 1].partition("-")[0]
    lines = old_lines[: starts[0]]
    for entry in entries:
        before, written = old.get(entry.line, (None, []))
        lines += written if before == entry else _comments(written) + _lines(entry, indent)
    return "\n".join(lines) + "\n"


def _first_line(entry: Entry, lines: list[str]) -> int:
    """The index at which an entry starts, with the comments directly above it."""
    index = entry.line - 1
    while index > 0 and _comments(lines[index - 1 : index]):
        index -= 1
    return index


def _comments(lines: list[str]) -> list[str]:
    return [line for line in lines if line.lstrip().startswith("#")]


def _lines(entry: Entry, indent: str) -> list[str]:
    check, *rest = [f"{key}: {_scalar(getattr(entry, key))}" for key in _TEXT_KEYS if getattr(entry, key)]
    if entry.flaky:
        rest.append("flaky: true")
    if entry.offenders:
        rest += ["offenders:", *(f"  - {_scalar(name)}" for name in entry.offenders)]
    return [f"{indent}- {check}", *(f"{indent}  {line}" for line in rest)]


def _scalar(text: str) -> str:
    plain = re.fullmatch(r"[A-Za-z][\w ./-]*\w", text) and text.lower() not in ("true", "false", "null")
    return text if plain or text in REVISIONS else json.dumps(printable(text), ensure_ascii=False)
