"""URIs to read: those that the server lists, and those that it cannot have."""

import re
from urllib.parse import quote

from mcp_conformance.checks.exceptions import NotApplicableError, NotTestableError
from mcp_conformance.jsondata import Json, dig
from mcp_conformance.servers.context import ServerContext
from mcp_conformance.servers.driver.requests import Request
from mcp_conformance.servers.finders import subject
from mcp_conformance.servers.finders.offered import resources
from mcp_conformance.servers.finders.trials import listed, resource_trials, template_trials

_UNKNOWN_SCHEME = "mcp-conformance://no-such-resource.invalid/missing"
_SUFFIX = "-mcp-conformance-missing"
_MAX_TEMPLATES = 3
_MAX_VARIABLES = 4
_PLAIN_VARIABLE = re.compile(r"\{(\w+)\}")


@subject
async def first_uri(context: ServerContext) -> list[Json]:
    return [listed(context, "resources/list")[0]["uri"]]


@subject
async def readable_uri(context: ServerContext) -> list[Json]:
    """One listed URI: a readable one, if there is any."""
    trials = await context.once(resource_trials)
    return [trial.item["uri"] for trial in trials if trial.succeeded][:1] or await first_uri(context)


@subject
async def missing_uris(context: ServerContext) -> list[Json]:
    """One URI with a scheme of its own, and one beside a listed resource. No template can stand for either."""
    if "resources" not in context.profile.capabilities:
        raise NotApplicableError("the server does not declare resources")
    templates = [item.get("uriTemplate") for item in context.profile.items("resources/templates/list")]
    served = tuple(template.partition("{")[0].lower() for template in templates if isinstance(template, str))
    uris = [item.get("uri") for item in context.profile.items("resources/list")]
    neighbours = [uri + _SUFFIX for uri in uris if isinstance(uri, str) and _ends_in_a_name(uri)]
    if _UNKNOWN_SCHEME.startswith(served):
        raise NotTestableError("a template of the server fits every URI, so none is sure to be missing")
    return [_UNKNOWN_SCHEME, *[uri for uri in neighbours if not uri.lower().startswith(served)][:1]]


@subject
async def unlikely_uris(context: ServerContext) -> list[Json]:
    return [instance["uri"] for instance in await context.once(unlikely_instances)]


@subject
async def unlikely_instances(context: ServerContext) -> list[Json]:
    """Each a `uri` that fits a template but hardly names anything, with the `code` that it is owed if it does not."""
    found: list[Json] = []
    for trial in await context.once(template_trials):
        head, one, tail = trial.request.params["uri"].rpartition("1")
        if one:
            # Zeros suit a variable that must be a number, and ask for no work where it is a size.
            uri = f"{head}0000{tail}"
            code = -32602 if context.stateless else -32002
            # Where another value was just read, the handler and its backend work, so they did not crash by chance.
            found.append({"label": uri, "uri": uri, "code": code, "crash": -32603 if trial.succeeded else None})
    if not found:
        raise NotApplicableError("no template that may be read has a variable in its path")
    return found[:_MAX_TEMPLATES]


@subject
async def suggested_uris(context: ServerContext) -> list[Json]:
    """Templates that found nothing for a made-up value, filled in with the server's own completions."""
    trials = await context.once(template_trials) if "completions" in context.profile.capabilities else []
    templates = [trial.item["uriTemplate"] for trial in trials if not trial.succeeded][:_MAX_TEMPLATES]
    filled = [await _fill_in(context, template) for template in templates]
    if found := [uri for uri in filled if "{" not in uri and uri not in templates]:
        return list(found)
    raise NotApplicableError("no template both needs and suggests values")


async def _fill_in(context: ServerContext, template: str) -> str:
    uri = template
    for name in _PLAIN_VARIABLE.findall(template)[:_MAX_VARIABLES]:
        params = {"ref": {"type": "ref/resource", "uri": template}, "argument": {"name": name, "value": ""}}
        reply = await (await context.pool.main()).send(Request("completion/complete", params, origin="trial"))
        if not isinstance(value := dig(reply.result, "completion", "values", 0), str):
            break
        uri = uri.replace(f"{{{name}}}", quote(value, safe="", errors="replace"))
    return uri


@subject
async def invalid_uris(context: ServerContext) -> list[Json]:
    await context.once(resources)  # a refusal means nothing unless some URI is read
    return ["not a URI %zz", ""]


def _ends_in_a_name(uri: str) -> bool:
    """A longer query or fragment may name the same resource, and a web address would have the server fetch it."""
    return ":" in uri and uri[-1].isalpha() and not set(uri) & set("?#") and not uri.lower().startswith("http")
