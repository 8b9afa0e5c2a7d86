"""Finds the subschemas of a schema, and what its references point to. Nothing is ever fetched."""

import re
from collections.abc import Iterator
from typing import TypeAlias
from urllib.parse import unquote, urljoin

from mcp_conformance.jsondata import Json, Object, dig

Path: TypeAlias = tuple[str | int, ...]

REFERENCES = ("$ref", "$dynamicRef", "$recursiveRef")
# Keywords of every dialect whose value holds subschemas by name, and those whose value is one or a list of them.
_BY_NAME = {"properties", "patternProperties", "dependentSchemas", "dependencies", "$defs", "definitions"}
_DIRECT = {
    *("allOf", "anyOf", "oneOf", "not", "if", "then", "else", "contentSchema"),
    *("items", "prefixItems", "additionalItems", "unevaluatedItems", "contains"),
    *("additionalProperties", "unevaluatedProperties", "propertyNames"),
}
_INDEX = re.compile("0|[1-9][0-9]{0,9}")


def children(schema: Object) -> list[tuple[Path, Object]]:
    """The subschemas one level down. `true` and `false` hold no keywords, and are left out."""
    found: list[tuple[Path, Object]] = []
    for keyword, value in schema.items():
        if keyword in _BY_NAME and isinstance(value, dict):
            found += [((keyword, name), child) for name, child in value.items() if isinstance(child, dict)]
        elif keyword in _DIRECT and isinstance(value, list):
            found += [((keyword, index), child) for index, child in enumerate(value) if isinstance(child, dict)]
        elif keyword in _DIRECT and isinstance(value, dict):
            found.append(((keyword,), value))
    return found


def subschemas(schema: Json) -> Iterator[tuple[Path, Object]]:
    """The schema and every object in a schema position within it, in the order of the document."""
    pending: list[tuple[Path, Object]] = [((), schema)] if isinstance(schema, dict) else []
    while pending:
        path, current = pending.pop()
        yield path, current
        for step, child in reversed(children(current)):
            pending.append((path + step, child))


class SchemaDocument:
    """A schema, indexed by the identifiers and anchors that its references may use."""

    def __init__(self, schema: Json) -> None:
        self.schema = schema
        self._bases: dict[Path, str] = {(): ""}
        self._named: dict[tuple[str, str], Path] = {("", ""): ()}
        identifier = "id" if "draft-04" in str(dig(schema, "$schema")) else "$id"
        for path, subschema in subschemas(schema):
            if isinstance(subschema.get(identifier), str):
                # Before 2019-09, an identifier with a fragment is how an anchor is written.
                uri, fragment = self._absolute(path, subschema[identifier])
                self._bases[path] = uri
                self._named.setdefault((uri, fragment), path)
            for keyword in ("$anchor", "$dynamicAnchor"):
                if isinstance(subschema.get(keyword), str):
                    self._named.setdefault((self._base(path), subschema[keyword]), path)

    def is_external(self, path: Path, reference: str) -> bool:
        return (self._absolute(path, reference)[0], "") not in self._named

    def resolve(self, path: Path, reference: str) -> Path | None:
        """Where a reference in the subschema at `path` leads, if that is a schema in this document."""
        uri, fragment = self._absolute(path, reference)
        if not fragment.startswith("/"):
            return self._named.get((uri, fragment))
        target = self._named.get((uri, ""))
        if target is None:
            return None
        current = dig(self.schema, *target)
        for token in fragment.split("/")[1:]:
            key = token.replace("~1", "/").replace("~0", "~")
            step = int(key) if isinstance(current, list) and _INDEX.fullmatch(key) else key
            current, target = dig(current, step), (*target, step)
            if current is None:
                return None
        return target if isinstance(current, dict | bool) else None

    def targets(self, path: Path, subschema: Object) -> list[Path]:
        """Where the references of one subschema lead."""
        references = [subschema[keyword] for keyword in REFERENCES if isinstance(subschema.get(keyword), str)]
        return [target for reference in references if (target := self.resolve(path, reference)) is not None]

    def _base(self, path: Path) -> str:
        while path not in self._bases:
            path = path[:-1]
        return self._bases[path]

    def _absolute(self, path: Path, reference: str) -> tuple[str, str]:
        uri, _, fragment = reference.partition("#")
        try:
            return urljoin(self._base(path), uri), unquote(fragment)
        except ValueError:
            return uri, unquote(fragment)
