"""What changed in a server's tools, prompts, resources and templates, and whether that breaks its users."""

from collections.abc import Iterator

from mcp_conformance.jsondata import Json, Object, as_object, brief, dig, equal, objects
from mcp_conformance.reports.model import Listings
from mcp_conformance.reports.schema_cases import nodes_in
from mcp_conformance.reports.schema_changes import Change, Effect, input_changes, output_changes

# The value of each hint that lets a host call a tool with less caution.
_SAFE_HINTS = {"readOnlyHint": True, "destructiveHint": False, "idempotentHint": True, "openWorldHint": False}
_IMPLIED_BY_READ_ONLY = ("destructiveHint", "idempotentHint")
_SCHEMAS = {"inputSchema": "input", "outputSchema": "output"}


def listing_changes(old: Listings, new: Listings) -> Iterator[tuple[Effect, str]]:
    for kind in dict.fromkeys([*old, *new]):
        if kind not in old or kind not in new:
            yield Effect.UNKNOWN, f"{kind}s: the {'new' if kind in old else 'old'} run could not read the whole list"
            continue
        for name, item in old[kind].items():
            for effect, text, path in _changes(item, new[kind].get(name)):
                yield effect, f"{kind} {name}: {f'{path} {text}'.strip()}"
        yield from ((Effect.COMPATIBLE, f"{kind} {name}: added") for name in new[kind] if name not in old[kind])


def _changes(old: Object, new: Object | None) -> list[Change]:
    if new is None:
        return [Change(Effect.BREAKING, "removed")]
    if equal(old, new):
        return []
    members = ", ".join(sorted(key for key in old | new if not equal(old.get(key), new.get(key))))
    return list(_item_changes(old, new)) or [
        Change(Effect.COMPATIBLE, f"{members} changed in no way that is known to break")
    ]


def _item_changes(old: Object, new: Object) -> Iterator[Change]:
    yield from _under("input", input_changes(old.get("inputSchema"), new.get("inputSchema")))
    yield from _under("arguments", input_changes(_arguments_schema(old), _arguments_schema(new)))
    if "outputSchema" in old and "outputSchema" in new:
        yield from _under("output", output_changes(old["outputSchema"], new["outputSchema"]))
    elif "outputSchema" in old:
        yield Change(Effect.BREAKING, "no longer has an outputSchema")
    elif "outputSchema" in new:
        yield Change(Effect.COMPATIBLE, "now has an outputSchema")
    yield from _hint_changes(as_object(old.get("annotations")), as_object(new.get("annotations")))
    was, now = (dig(item, "execution", "taskSupport") or "forbidden" for item in (old, new))
    if was != now:
        effect = Effect.COMPATIBLE if now == "optional" else Effect.BREAKING
        yield Change(effect, _from_to(was, now), "taskSupport")
    if old.get("mimeType") != new.get("mimeType"):
        effect = Effect.UNKNOWN if "mimeType" in old else Effect.COMPATIBLE
        yield Change(effect, _from_to(old.get("mimeType"), new.get("mimeType")), "mimeType")
    yield from _text_changes(old, new)


def _arguments_schema(prompt: Object) -> Object:
    named = {str(each.get("name")): each for each in objects(prompt.get("arguments"))}
    properties = {name: {"description": each.get("description")} for name, each in named.items()}
    return {
        "properties": properties,
        "required": [name for name, each in named.items() if each.get("required") is True],
    }


def _hint_changes(old: Object, new: Object) -> Iterator[Change]:
    for hint, safe in _SAFE_HINTS.items():
        if not equal(old.get(hint), new.get(hint)):
            implied = hint in _IMPLIED_BY_READ_ONLY and new.get("readOnlyHint") is True
            effect = Effect.BREAKING if old.get(hint) is safe and not implied else Effect.COMPATIBLE
            yield Change(effect, _from_to(old.get(hint), new.get(hint)), hint)


def _text_changes(old: Object, new: Object) -> Iterator[Change]:
    """Descriptions and defaults break no client, but a model may use the item differently."""
    for key in ("title", "description"):
        if old.get(key) != new.get(key):
            yield Change(Effect.COMPATIBLE, "was reworded", key)
    schemas = {name: (old.get(key), new.get(key)) for key, name in _SCHEMAS.items()}
    for name, (before, after) in (schemas | {"arguments": (_arguments_schema(old), _arguments_schema(new))}).items():
        for path, node in nodes_in(before):
            if path[-1:] == ("properties",) or not isinstance(other := dig(after, *path), dict):
                continue
            place = ".".join(str(step) for step in (name, *path) if step != "properties")
            if node.get("description") != other.get("description"):
                yield Change(Effect.COMPATIBLE, "has a reworded description", place)
            if not equal(node.get("default"), other.get("default")):
                yield Change(
                    Effect.COMPATIBLE, _from_to(node.get("default"), other.get("default")), f"the default of {place}"
                )


def _under(name: str, changes: list[Change]) -> list[Change]:
    return [change._replace(path=name + change.path) for change in changes]


def _from_to(old: Json, new: Json) -> str:
    return "changed from {} to {}".format(*("none" if value is None else brief(value) for value in (old, new)))
