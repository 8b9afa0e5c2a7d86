"""URIs to read: those that the server lists, and those that it cannot have."""

from mcp_conformance.client.lane import Lane
from mcp_conformance.client.obstacles import NotApplicableError, NotTestableError
from mcp_conformance.jsondata import Json
from mcp_conformance.subjects import subject
from mcp_conformance.subjects.trials import listed, resource_trials, template_trials

_UNKNOWN_SCHEME = "mcp-conformance://no-such-resource.invalid/missing"
_SUFFIX = "-mcp-conformance-missing"
_MAX_TEMPLATES = 3


@subject
async def first_uri(lane: Lane) -> list[Json]:
    return [listed(lane, "resources/list")[0]["uri"]]


@subject
async def readable_uri(lane: Lane) -> list[Json]:
    """One listed URI: a readable one, if there is any."""
    trials = await lane.once(resource_trials)
    return [trial.item["uri"] for trial in trials if trial.succeeded][:1] or await first_uri(lane)


@subject
async def missing_uris(lane: Lane) -> list[Json]:
    """One URI with a scheme of its own, and one beside a listed resource. No template can stand for either."""
    if "resources" not in lane.capabilities:
        raise NotApplicableError("the server does not declare resources")
    templates = [item.get("uriTemplate") for item in lane.items("resources/templates/list")]
    served = tuple(template.partition("{")[0].lower() for template in templates if isinstance(template, str))
    uris = [item.get("uri") for item in lane.items("resources/list")]
    neighbours = [uri + _SUFFIX for uri in uris if isinstance(uri, str) and _ends_in_a_name(uri)]
    if _UNKNOWN_SCHEME.startswith(served):
        raise NotTestableError("a template of the server fits every URI, so none is sure to be missing")
    return [_UNKNOWN_SCHEME, *[uri for uri in neighbours if not uri.lower().startswith(served)][:1]]


@subject
async def unlikely_uris(lane: Lane) -> list[Json]:
    """URIs that fit a template, with a last variable that hardly names anything."""
    uris = [trial.request.params["uri"] for trial in await lane.once(template_trials)]
    if found := [f"{head}1{_SUFFIX}{tail}" for head, one, tail in (uri.rpartition("1") for uri in uris) if one]:
        return list(found[:_MAX_TEMPLATES])
    raise NotApplicableError("no template that may be read has a variable in its path")


def _ends_in_a_name(uri: str) -> bool:
    """A longer query or fragment may name the same resource, and a web address would have the server fetch it."""
    return ":" in uri and uri[-1].isalpha() and not set(uri) & set("?#") and not uri.lower().startswith("http")
