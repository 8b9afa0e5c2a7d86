"""As much of JSON Schema as this server's own schemas use."""

from collections.abc import Iterator

from mcp_conformance.jsondata import Json, Object, dig, equal, type_of
from mcp_conformance.reference.protocol import INVALID_PARAMS, RpcError

STRING = {"type": "string"}
BOOLEAN = {"type": "boolean"}
OBJECT = {"type": "object"}


def shape(required: Object | None = None, optional: Object | None = None) -> Object:
    """The schema of an object with these members."""
    return {"type": "object", "properties": (required or {}) | (optional or {}), "required": list(required or {})}


def require(value: Json, schema: Object, name: str) -> None:
    if problem := first_problem(value, schema, name):
        raise RpcError(INVALID_PARAMS, problem)


def first_problem(value: Json, schema: Object, name: str) -> str | None:
    return next(_problems(value, schema, name, schema), None)


def has_type(value: Json, expected: str) -> bool:
    return type_of(value) == expected or (type_of(value), expected) == ("integer", "number")


def _problems(value: Json, schema: Json, name: str, root: Object) -> Iterator[str]:
    if isinstance(schema, bool):
        if not schema:
            yield f"{name} is not allowed"
        return
    if isinstance(schema.get("type"), str) and not has_type(value, schema["type"]):
        yield f"{name} must be of type {schema['type']}"
    choices = [schema["const"]] if "const" in schema else schema.get("enum")
    if choices is not None and not any(equal(value, choice) for choice in choices):
        yield f"{name} must be one of {choices}"
    if has_type(value, "number") and not schema.get("minimum", value) <= value <= schema.get("maximum", value):
        yield f"{name} is out of range"
    if isinstance(value, list):
        for index, item in enumerate(value):
            yield from _problems(item, schema.get("items", True), f"{name}[{index}]", root)
    if isinstance(value, dict):
        yield from (f"{name}.{key} is required" for key in schema.get("required", []) if key not in value)
        for key, member in value.items():
            member_schema = schema.get("properties", {}).get(key, schema.get("additionalProperties", True))
            yield from _problems(member, member_schema, f"{name}.{key}", root)
    yield from _combined_problems(value, schema, name, root)


def _combined_problems(value: Json, schema: Object, name: str, root: Object) -> Iterator[str]:
    def fits(branch: Json) -> bool:
        return not any(_problems(value, branch, name, root))

    parts = list(schema.get("allOf", []))
    if "$ref" in schema:
        parts.append(dig(root, *schema["$ref"].split("/")[1:]) or True)
    if "if" in schema:
        parts.append(schema.get("then" if fits(schema["if"]) else "else", True))
    for part in parts:
        yield from _problems(value, part, name, root)
    if not any(map(fits, schema.get("anyOf", [True]))) or sum(map(fits, schema.get("oneOf", [True]))) != 1:
        yield f"{name} has none of the allowed forms"
