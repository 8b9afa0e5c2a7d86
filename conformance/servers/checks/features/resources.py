"""Reads of what the server lists, and of what it cannot have."""

import re
from contextlib import suppress
from urllib.parse import quote

from mcp_conformance.checks.exceptions import NotApplicableError, NotTestableError
from mcp_conformance.jsondata import Object, dig
from mcp_conformance.servers.checks import Case, Cases, ServerContext, check
from mcp_conformance.servers.finders.completion import suggestions
from mcp_conformance.servers.finders.trials import Trial, expand, listed, resource_trials, template_trials
from mcp_conformance.servers.finders.working import resources
from mcp_conformance.servers.scenario.patterns import METHOD_FOUND, NO_RESULT, error

_UNKNOWN_SCHEME = "mcp-conformance://no-such-resource.invalid/missing"
_SUFFIX = "-mcp-conformance-missing"
_PLAIN_VARIABLE = re.compile(r"\{(\w+)\}")
_NO_CONTENTS: Object = {"result": {"contents": []}}
_BASIC_CHECKS = ("resources/read", "resources/list")


@check("resources/read")
async def read(context: ServerContext, cases: Cases) -> None:
    """A server that lists resources serves resources/read."""
    readable = [trial.item for trial in await resource_trials(context) if trial.succeeded]
    step = _read((readable or listed(context, "resources/list"))[0]["uri"])
    # Any other error may come from whatever stands behind the resource.
    await cases.run([step], expect=METHOD_FOUND, otherwise="the server lists resources, so it must serve this method")


@check("resources/read-suggested", checks="resources.read", implied_by="resources/read")
async def read_suggested(context: ServerContext, cases: Cases) -> None:
    """A template is served with the values that its completions suggest.

    It is for the templates that found nothing for a made-up value, and also shows their contents to the rules.
    """
    uris = []

    async def fill_in(trial: Trial) -> None:
        uri = trial.item["uriTemplate"]
        values = await suggestions(context, {"type": "ref/resource", "uri": uri}, _PLAIN_VARIABLE.findall(uri))
        for name, value in values.items():
            uri = uri.replace(f"{{{name}}}", quote(value, safe="", errors="replace"))
        if values and "{" not in uri:
            uris.append(uri)

    await context.each([trial for trial in await template_trials(context) if not trial.succeeded], fill_in)
    cause = "the server lists its template, so it must serve this method"
    await cases.run(map(_read, sorted(uris)), expect=METHOD_FOUND, otherwise=cause)


@check("resources/not-found", "A resource that does not exist gets -32602", implied_by=_BASIC_CHECKS)
@check("resources/not-found-legacy", "A resource that does not exist gets -32002", implied_by=_BASIC_CHECKS)
async def not_found(context: ServerContext, cases: Cases) -> None:
    """One URI with a scheme of its own, and one beside a listed resource. No template can stand for either."""
    if "resources" not in context.profile.capabilities:
        raise NotApplicableError("the server does not declare resources")
    templates = [item.get("uriTemplate") for item in context.profile.items("resources/templates/list")]
    served = tuple(template.partition("{")[0].lower() for template in templates if isinstance(template, str))
    if _UNKNOWN_SCHEME.startswith(served):
        raise NotTestableError("a template of the server fits every URI, so none is sure to be missing")
    uris = [item.get("uri") for item in context.profile.items("resources/list")]
    with suppress(NotApplicableError):
        reads = [trial.last for trial in await resource_trials(context)]
        if reads and all(dig(read.error, "code") == -32603 for read in reads):
            raise NotTestableError("each listed resource gets an internal error too, as when a backend is down")
    neighbours = [uri + _SUFFIX for uri in uris if isinstance(uri, str) and _ends_in_a_name(uri)]
    missing = [_UNKNOWN_SCHEME, *[uri for uri in neighbours if not uri.lower().startswith(served)][:1]]
    await cases.run(map(_read, missing), expect=error(_not_found_code(context)), answers={})


@check(
    "resources/not-found-in-template",
    implied_by=("resources/not-found", "resources/not-found-legacy", "errors/retired-codes"),
)
async def not_found_in_template(context: ServerContext, cases: Cases) -> None:
    """What fits a template but does not exist gets the error for a missing resource.

    A template may make up contents for any value, or refuse the value as invalid with -32602.
    """
    code = _not_found_code(context)
    cause = f"a missing resource calls for error {code}"
    other_error = {"error": {"code": {"$$not": {"$$anyOf": [code, -32602]}}}}

    async def read_missing(case: Case, uri: str) -> None:
        # Only where another value was read is the backend known to work, so that an error is about the value.
        if trials[uri].succeeded:
            wrong = {"$$anyOf": [_NO_CONTENTS, other_error]}
            await case.run(_read(uri) | {"expect": {"$$not": wrong}, "otherwise": cause})
            return
        reply = await case.run(_read(uri) | {"expect": {"$$not": _NO_CONTENTS}, "otherwise": cause})
        await case.step(check=reply, assume={"$$not": other_error}, otherwise="no value of the template could be read")

    # Zeros suit a variable that must be a number, and ask for no work where it is a size.
    trials = {expand(trial.item["uriTemplate"], "0000"): trial for trial in await template_trials(context)}
    await cases.each([uri for uri, trial in trials.items() if uri != trial.name], read_missing)


@check("resources/invalid-uri", checks="resources.validates-uri", implied_by="resources/not-found", alone=True)
async def invalid_uri(context: ServerContext, cases: Cases) -> None:
    """Text that is no URI is not read as a resource."""
    await resources(context)  # a refusal means nothing unless some URI is read
    steps, cause = [_read("not a URI %zz"), _read("")], "this is no URI, so it must be refused"
    await cases.run(steps, expect={"$$anyOf": [NO_RESULT, _NO_CONTENTS]}, otherwise=cause)


def _read(uri: str) -> Object:
    return {"label": uri or '""', "send": "resources/read", "params": {"uri": uri}}


def _not_found_code(context: ServerContext) -> int:
    return -32602 if context.stateless else -32002


def _ends_in_a_name(uri: str) -> bool:
    """A longer query or fragment may name the same resource, and a web address would have the server fetch it."""
    return ":" in uri and uri[-1].isalpha() and not set(uri) & set("?#") and not uri.lower().startswith("http")
