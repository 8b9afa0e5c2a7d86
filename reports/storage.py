"""The model as JSON data, and back."""

import json
import math
from collections.abc import Callable
from dataclasses import MISSING, fields, is_dataclass, replace
from enum import EnumType
from functools import cache
from pathlib import Path
from types import UnionType
from typing import Any, TypeVar, cast, get_args, get_origin

from mcp_conformance.errors import InputError
from mcp_conformance.jsondata import Json, Object, brief, map_leaves
from mcp_conformance.reports.model import FORMAT, Outcome, Report, Result
from mcp_conformance.reports.text import SIGNATURE, printable

MAX_BYTES = 200_000_000
_ALWAYS_WRITTEN = ("server", "id", "revision", "transport", "outcome", "requirements", "message", "duration")
_DEFAULTS = {
    each.name: each.default if each.default_factory is MISSING else each.default_factory() for each in fields(Result)
}
Model = TypeVar("Model")


def to_data(model: object) -> Object:
    """Any dataclass of the model as plain data. Members that are None are left out."""
    return {name: _plain(value) for name, value in vars(model).items() if value is not None}


def without_defaults(result: Result) -> Object:
    """Like `to_data`, and quicker to make and to read back: most members of most results are empty."""
    return {name: _plain(value) for name, value in vars(result).items() if value != _DEFAULTS.get(name, MISSING)}


def from_data(cls: type[Model], data: Json) -> Model:
    """The reverse of `to_data`. Ignores unknown members, and raises ValueError for data of another shape."""
    model: Model = _reader(cast(Any, cls))(data)
    return model


def dumps(report: Report) -> str:
    """The text of report.json: one server or result a line, so that it can be searched and compared as text."""
    data: Object = {"$comment": SIGNATURE, "format": report.format} | to_data(replace(report, results=[]))
    data["results"] = map(_result_data, report.results)
    lists = {name: data.pop(name) for name in ("servers", "results")}
    pieces = ["{\n", ",\n".join(f'"{name}": {json.dumps(value)}' for name, value in data.items())]
    for name, items in lists.items():
        pieces += [f',\n"{name}": [\n', ",\n".join(map(json.dumps, items)), "\n]"]
    return "".join([*pieces, "\n}\n"])  # in one step, since a server's line may be very long


def load(path: Path) -> Report:
    """Reads a report.json, or the one in a report folder."""
    if path.is_dir():
        path /= "report.json"
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path}: the file is larger than the limit of {MAX_BYTES:,} bytes")
        data = json.loads(path.read_bytes())
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: not JSON ({error}); give a report.json written by --mcp-report") from None
    if not isinstance(data, dict) or type(data.get("format")) is not int:
        raise InputError(f"{path}: not a report; give a report.json written by --mcp-report")
    if data["format"] > FORMAT:
        raise InputError(f"{path}: format {data['format']} is newer than {FORMAT}; upgrade pytest-mcp-conformance")
    try:
        return from_data(Report, data)
    except ValueError as error:
        raise InputError(f"{path}: not a report: {printable(str(error))}") from None


def _result_data(result: Result) -> Object:
    """Most results have no finding, so the members that describe one are left out of them."""
    if result.outcome in (Outcome.PASSED, Outcome.SKIPPED):
        return {name: getattr(result, name) for name in _ALWAYS_WRITTEN} | without_defaults(result)
    return to_data(result)


def _plain(value: object) -> Json:
    if isinstance(value, str):
        return str(value)  # an Outcome too, which xdist could not send
    if isinstance(value, list | dict):
        return map_leaves(value, _plain)
    if isinstance(value, float) and not math.isfinite(value):
        return str(value)  # a listing may hold 1e999, which Python would write as no valid JSON
    return value if isinstance(value, int | float | None) else to_data(value)


@cache
def _reader(kind: Any) -> Callable[[Json], Any]:
    """The function that builds a value of an annotated type. Made once a type, as results come by the hundred."""
    if is_dataclass(kind):
        return _dataclass_reader(kind)
    if kind is Any:
        return lambda data: data
    if isinstance(kind, EnumType):
        return kind
    if kind is float:
        return lambda data: _expect(data, int, float)
    if not get_args(kind):
        return lambda data: _expect(data, kind)
    if get_origin(kind) is UnionType:
        read_present = _reader(get_args(kind)[0])
        return lambda data: None if data is None else read_present(data)
    read_item = _reader(get_args(kind)[-1])
    if get_origin(kind) is list:
        return lambda data: [read_item(item) for item in _expect(data, list)]
    return lambda data: {key: read_item(item) for key, item in _expect(data, dict).items()}


def _dataclass_reader(cls: Any) -> Callable[[Json], Any]:
    readers = {field.name: _reader(cast(Any, field.type)) for field in fields(cls)}
    required = {field.name for field in fields(cls) if field.default is MISSING and field.default_factory is MISSING}

    def read(data: Json) -> Any:
        if absent := required - _expect(data, dict).keys():
            raise ValueError(f"'{min(absent)}' is missing")
        members = {}
        for name in data.keys() & readers.keys():
            try:
                members[name] = readers[name](data[name])
            except ValueError as error:
                raise ValueError(f"{name}: {error}") from None
        return cls(**members)

    return read


def _expect(data: Json, *kinds: type) -> Json:
    if not isinstance(data, kinds):
        raise ValueError(f"expected {kinds[-1].__name__}, found {brief(data)}")
    return data
