"""Writes a starting scenario file. No text from a server can end a string or a comment in it."""

import json
import re
from collections.abc import Iterator

from mcp_conformance import yamlfile
from mcp_conformance.commands.init.drafts import Draft
from mcp_conformance.errors import InputError
from mcp_conformance.jsondata import Json, equal
from mcp_conformance.reports.text import one_line

_TOP = """\
# Written by `mcp-conformance init`. Pass it to a run with --mcp-scenarios=FILE.
# What may write or reach other systems is switched off. To switch an entry on, remove the "# " before its lines.
# Give the server throwaway data first.

# Every check may call these tools, many times, and also with other and invalid arguments.
# Put in arguments that work with your data.
tools:"""
_SCENARIOS = """
# A scenario makes its calls once in each revision, and says what must come back.
scenarios:"""
_EXAMPLE = {
    "id": "example",
    "title": "The tool gives the right answer",
    "steps": [
        {
            "send": "tools/call",
            "params": {"name": "your_tool", "arguments": {}},
            "expect": {"result": {"content": {"$$first": {"text": {"$$contains": "a part of the answer"}}}}},
        }
    ],
}
_PLAIN = re.compile(r"(?!(?i:null|true|false|yes|no|on|off)$)(?:\$\$)?[A-Za-z_][\w/-]*", re.ASCII)
_ABOUT_LENGTH = 110


def scenario_file(tools: list[Draft], scenarios: list[Draft]) -> str:
    scenarios = scenarios or [Draft(_EXAMPLE, off="it is only a pattern to copy")]
    lines = [_TOP, *(line for tool in tools for line in _entry(tool))]
    return "\n".join([*lines, _SCENARIOS, *(line for scenario in scenarios for line in _entry(scenario))]) + "\n"


def _entry(entry: Draft) -> Iterator[str]:
    """Remarks start with `##`, so that they stay comments when a whole entry is switched on."""
    yield ""
    if not _reads_back(entry):
        yield f"  ## Left out, since YAML cannot hold it: {_remark(json.dumps(entry.members))}"
        return
    if entry.about:
        yield f"  ## {_remark(entry.about)}"
    if entry.off:
        yield f"  ## Switched off: {entry.off}."
    yield from (f"  # {line}" if entry.off else f"  {line}" for line in _item(entry))


def _item(entry: Draft) -> Iterator[str]:
    for index, (key, value) in enumerate(entry.members.items()):
        start = "  " if index else "- "
        if key == "steps":
            yield f"{start}steps:"
            yield from (f"    {line}" for step in value for line in _item(Draft(step)))
        elif key == "arguments" and value:
            yield f"{start}arguments:"
            yield from (f"    {_member(*member)}" for member in value.items())
            yield from (f"    # {_member(*member)}" for member in entry.optional.items())
        else:
            yield start + _member(key, value)
            if key == "arguments" and entry.optional:
                yield f"  # optional: {_flow(entry.optional)}"


def _reads_back(entry: Draft) -> bool:
    try:
        return equal(yamlfile.parse("\n".join(_item(entry)), ""), [entry.members])
    except (InputError, RecursionError):
        return False


def _member(key: str, value: Json) -> str:
    return f"{_flow(key)}: {_flow(value)}"


def _flow(value: Json) -> str:
    """On one line."""
    if isinstance(value, dict):
        return "{" + ", ".join(_member(*member) for member in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_flow, value)) + "]"
    if isinstance(value, str) and _PLAIN.fullmatch(value):
        return value
    return _escaped(json.dumps(value, ensure_ascii=False))


def _escaped(text: str) -> str:
    return "".join(each if each.isprintable() else each.encode("unicode_escape").decode() for each in text)


def _remark(text: str) -> str:
    return _escaped(one_line(text, _ABOUT_LENGTH))
