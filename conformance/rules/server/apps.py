"""MCP Apps (io.modelcontextprotocol/ui): tools that name a view, and the views. A server need not declare it."""

import json
import re

from mcp_conformance.checks.exceptions import NotApplicableError, NotTestableError
from mcp_conformance.jsondata import Json, Object, brief, dig, objects
from mcp_conformance.rules.rule import Findings, Violation, rule
from mcp_conformance.rules.server.tasks import created_by
from mcp_conformance.rules.traffic import Listed, Traffic, cached
from mcp_conformance.schemas.validity import violations
from mcp_conformance.wire.conversation import Call

MEDIA_TYPE = "text/html;profile=mcp-app"
_NONE_READ = "no view was read"
_URI = {"type": "string", "pattern": "^ui://"}
_TOOL_UI = {"resourceUri": _URI, "visibility": {"type": "array", "items": {"enum": ["model", "app"]}}}
_TOOL_META = {"properties": {"ui/resourceUri": _URI, "ui": {"type": "object", "properties": _TOOL_UI}}}
_POLICIES = ("connectDomains", "resourceDomains", "frameDomains", "baseUriDomains")
_VIEW_UI = {
    "domain": {"type": "string"},
    "prefersBorder": {"type": "boolean"},
    "permissions": {"type": "object", "additionalProperties": {"type": "object"}},
    "csp": {"type": "object", "properties": {key: {"type": "array", "items": {"type": "string"}} for key in _POLICIES}},
}
_VIEW_META = {"properties": {"ui": {"type": "object", "properties": _VIEW_UI}}}


def view_of(tool: Json) -> Json:
    return dig(tool, "_meta", "ui", "resourceUri") or dig(tool, "_meta", "ui/resourceUri")


def shows_model_a_view(tool: Json) -> bool:
    return bool(view_of(tool)) and dig(tool, "_meta", "ui", "visibility") != ["app"]


def view_uris(tools: list[Object], resources: list[Object]) -> list[str]:
    uris = [*map(view_of, tools), *(item.get("uri") for item in resources if item.get("mimeType") == MEDIA_TYPE)]
    if found := [uri for uri in uris if isinstance(uri, str) and uri.startswith("ui://")]:
        return list(dict.fromkeys(found))
    raise NotApplicableError("the server has no view")


@cached
def _tools(traffic: Traffic) -> list[Listed]:
    return [
        tool for tool in traffic.listed("tools/list") if dig(tool.item, "_meta", "ui") is not None or view_of(tool.item)
    ]


def _uris(traffic: Traffic) -> list[str]:
    return view_uris([tool.item for tool in _tools(traffic)], [each.item for each in traffic.listed("resources/list")])


def _views(traffic: Traffic) -> list[Listed]:
    """The content of each view, once for each form in which it was read."""
    uris = set(_uris(traffic))
    found: dict[str, Listed] = {}
    for call in traffic.results("resources/read"):
        if call.valid and (uri := call.params["uri"]) in uris:
            contents = [content for content in objects(dig(call.result, "contents")) if content.get("uri") == uri]
            if contents:
                found.setdefault(json.dumps(contents[0]), Listed(contents[0], uri, call))
    return list(found.values())


def _meta_flaws(schema: Object, listed: Listed) -> Findings:
    for flaw in violations(schema, listed.item.get("_meta"), "2026-07-28") or []:
        yield flaw.within("_meta")


@rule("extensions/apps-tool-metadata", over=_tools, absent="no tool has a view")
def tool_metadata(tool: Listed, traffic: Traffic) -> Findings:
    """A tool names its view by a ui:// URI, and has a known visibility."""
    return _meta_flaws(_TOOL_META, tool)


@rule("extensions/apps-view-metadata", over=_views, untested=_NONE_READ)
def view_metadata(view: Listed, traffic: Traffic) -> Findings:
    """Each view's policy and settings are well formed."""
    return _meta_flaws(_VIEW_META, view)


@rule("extensions/apps-view-content", f"Each view is HTML of type {MEDIA_TYPE}", over=_views, untested=_NONE_READ)
def view_content(view: Listed, traffic: Traffic) -> Findings:
    if view.item.get("mimeType") != MEDIA_TYPE:
        yield f"its mimeType is {brief(view.item.get('mimeType'))}"
    # Any tag will do: a document that is shown from srcdoc may leave out even its doctype.
    if not view.item.get("blob") and not re.search("<[A-Za-z!]", str(view.item.get("text"))):
        yield "it has neither a blob nor a text with HTML"


def _listed_views(traffic: Traffic) -> list[Listed]:
    uris = set(_uris(traffic))
    return [resource for resource in traffic.listed("resources/list") if str(resource.item.get("uri")) in uris]


@rule(
    "extensions/apps-view-listed",
    f"A listed view has the type {MEDIA_TYPE}",
    over=_listed_views,
    absent="the server lists none of its views",
    implied_by="extensions/apps-view-content",
)
def view_listed(view: Listed, traffic: Traffic) -> Findings:
    if view.item.get("mimeType") != MEDIA_TYPE:
        yield Violation(f"it is listed with the mimeType {brief(view.item.get('mimeType'))}", label=view.item["uri"])


def _results_with_views(traffic: Traffic) -> list[Call]:
    names = [tool.item.get("name") for tool in _tools(traffic) if shows_model_a_view(tool.item)]
    if not names:
        raise NotApplicableError("no tool that the model sees has a view")
    calls = [call for call in traffic.results("tools/call") if call.valid and call.params["name"] in names]
    if found := [call for call in calls if call.succeeded and not created_by(call)]:
        return found
    raise NotTestableError(f"no tool that has a view gave a result; allow one with --mcp-call={names[0]}")


@rule("extensions/apps-content", over=_results_with_views)
def content(call: Call, traffic: Traffic) -> Findings:
    """A tool that has a view returns content too."""
    if not dig(call.result, "content"):
        yield "its result has no content block"
