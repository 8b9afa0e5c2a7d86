"""Reads of what the server lists, and of what it cannot have."""

import re
from urllib.parse import quote

from mcp_conformance.checks.exceptions import NotApplicableError, NotTestableError
from mcp_conformance.jsondata import Object
from mcp_conformance.servers.checks.define import check
from mcp_conformance.servers.context import ServerContext
from mcp_conformance.servers.finders.completion import suggestions
from mcp_conformance.servers.finders.trials import Trial, expand, listed, resource_trials, template_trials
from mcp_conformance.servers.finders.working import resources
from mcp_conformance.servers.scenario.cases import Cases
from mcp_conformance.servers.scenario.steps import Case

_UNKNOWN_SCHEME = "mcp-conformance://no-such-resource.invalid/missing"
_SUFFIX = "-mcp-conformance-missing"
_PLAIN_VARIABLE = re.compile(r"\{(\w+)\}")
# Any other error may come from whatever stands behind the resource.
_SERVED = {"answered": True, "$$not": {"error": {"code": -32601}}}
_SAYS_MISSING = {"$$matches": "(?i)not found|no such|(not|n't) exist|unknown resource|ENOENT"}


@check("resources/read", "A server that lists resources serves resources/read", checks="resources.read")
async def read(context: ServerContext, cases: Cases) -> None:
    readable = [trial.item for trial in await context.once(resource_trials) if trial.succeeded]
    uri = (readable or listed(context, "resources/list"))[0]["uri"]
    await _read_each(cases, [uri], _SERVED, otherwise="the server lists resources, so it must serve this method")


@check(
    "resources/read-suggested",
    "A template is served with the values that its completions suggest",
    checks="resources.read",
    implied_by=("resources/read",),
)
async def read_suggested(context: ServerContext, cases: Cases) -> None:
    """For the templates that found nothing for a made-up value. This also shows their contents to the rules."""
    uris = []

    async def fill_in(trial: Trial) -> None:
        uri = trial.item["uriTemplate"]
        values = await suggestions(context, {"type": "ref/resource", "uri": uri}, _PLAIN_VARIABLE.findall(uri))
        for name, value in values.items():
            uri = uri.replace(f"{{{name}}}", quote(value, safe="", errors="replace"))
        if values and "{" not in uri:
            uris.append(uri)

    await context.each([trial for trial in await context.once(template_trials) if not trial.succeeded], fill_in)
    otherwise = "the server lists its template, so it must serve this method"
    await _read_each(cases, sorted(uris), _SERVED, otherwise=otherwise)


@check(
    "resources/not-found",
    "A resource that does not exist gets -32602",
    checks="resources.not-found",
    implied_by=("resources/read", "resources/list"),
)
@check(
    "resources/not-found-legacy",
    "A resource that does not exist gets -32002",
    checks="resources.not-found-legacy",
    implied_by=("resources/read", "resources/list"),
)
async def not_found(context: ServerContext, cases: Cases) -> None:
    """One URI with a scheme of its own, and one beside a listed resource. No template can stand for either."""
    if "resources" not in context.profile.capabilities:
        raise NotApplicableError("the server does not declare resources")
    templates = [item.get("uriTemplate") for item in context.profile.items("resources/templates/list")]
    served = tuple(template.partition("{")[0].lower() for template in templates if isinstance(template, str))
    if _UNKNOWN_SCHEME.startswith(served):
        raise NotTestableError("a template of the server fits every URI, so none is sure to be missing")
    uris = [item.get("uri") for item in context.profile.items("resources/list")]
    neighbours = [uri + _SUFFIX for uri in uris if isinstance(uri, str) and _ends_in_a_name(uri)]
    missing = [_UNKNOWN_SCHEME, *[uri for uri in neighbours if not uri.lower().startswith(served)][:1]]
    await _read_each(cases, missing, {"error": {"code": _not_found_code(context)}}, answers={})


@check(
    "resources/not-found-in-template",
    "What fits a template but does not exist gets the error for a missing resource",
    checks="resources.not-found-in-template",
    implied_by=("resources/not-found", "resources/not-found-legacy", "errors/retired-codes"),
)
async def not_found_in_template(context: ServerContext, cases: Cases) -> None:
    """A template may make up contents for any value, so only a reply that shows a miss is judged."""
    code, trials = _not_found_code(context), await context.once(template_trials)
    misses = [{"result": {"contents": []}}, {"error": {"code": {"$$not": code}, "message": _SAYS_MISSING}}]
    otherwise = f"a missing resource calls for error {code}"
    # Where another value was read, the handler and its backend work, so an internal error is about the value.
    for worked, crashes in ((True, [{"error": {"code": -32603}}]), (False, [])):
        templates = [trial.item["uriTemplate"] for trial in trials if trial.succeeded == worked]
        # Zeros suit a variable that must be a number, and ask for no work where it is a size.
        uris = [expand(template, "0000") for template in templates if expand(template, "0") != expand(template, "1")]
        await _read_each(cases, uris, {"$$not": {"$$anyOf": misses + crashes}}, otherwise=otherwise)


@check(
    "resources/invalid-uri",
    "Text that is no URI is not read as a resource",
    checks="resources.validates-uri",
    implied_by=("resources/not-found",),
    alone=True,
)
async def invalid_uri(context: ServerContext, cases: Cases) -> None:
    await context.once(resources)  # a refusal means nothing unless some URI is read
    no_contents = {"$$anyOf": [{"result": {"$$exists": False}}, {"result": {"contents": []}}]}
    await _read_each(cases, ["not a URI %zz", ""], no_contents, otherwise="this is no URI, so it must be refused")


async def _read_each(cases: Cases, uris: list[str], expect: Object, **keys: object) -> None:
    step = {"send": "resources/read", "expect": expect, **keys}
    await cases.each([(uri or '""', step | {"params": {"uri": uri}}) for uri in uris], Case.run)


def _not_found_code(context: ServerContext) -> int:
    return -32602 if context.stateless else -32002


def _ends_in_a_name(uri: str) -> bool:
    """A longer query or fragment may name the same resource, and a web address would have the server fetch it."""
    return ":" in uri and uri[-1].isalpha() and not set(uri) & set("?#") and not uri.lower().startswith("http")
