"""Whether a client gets through each deployment of OAuth. The rules then judge every request that it made."""

from functools import partial
from pathlib import Path

from mcp_conformance import yamlfile
from mcp_conformance.checks.check import CheckKind, CheckResult, summarize
from mcp_conformance.checks.exceptions import NotApplicableError, NotTestableError
from mcp_conformance.clients import oauth
from mcp_conformance.clients.context import ClientContext
from mcp_conformance.clients.define import check
from mcp_conformance.clients.oauth.attempt import AuthorizationAttempt, attempt
from mcp_conformance.clients.oauth.deployment import deployments
from mcp_conformance.jsondata import Object
from mcp_conformance.reports.model import Outcome
from mcp_conformance.rules.client.oauth_rule import NO_OAUTH
from mcp_conformance.wire.oauth_flow import Flow, Kind

_AREA = "client/authorization/"
_STEPS_SHOWN = 3
_PASSED = CheckResult(Outcome.PASSED)
oauth_check = partial(check, transports=("http",))


async def _plain(context: ClientContext) -> AuthorizationAttempt:
    """The client in the most ordinary deployment of its revision."""
    if not (context.client.contract or context.client.settings.client_oauth):
        raise NotApplicableError("a 401 could make this client open a browser; --mcp-client-oauth judges its OAuth")
    name = "auth/2025-03-26-oauth-metadata-backcompat" if context.revision == "2025-03-26" else "plain"
    plain = await attempt(context, name)
    if not plain.flow.of(Kind.MCP):
        raise NotTestableError(f"the client sent nothing in an auth/ scenario, and {plain.launch.ending}")
    if not plain.flow.uses_oauth:
        raise NotApplicableError(NO_OAUTH)
    return plain


def _got_through(flow: Flow) -> bool:
    """Whether its last request had a token, and was not refused for it."""
    requests = [step for step in flow.of(Kind.MCP) if step.call.is_request]
    return bool(requests and requests[-1].token and not requests[-1].refused)


def _has_no_id(flow: Flow) -> bool:
    return bool(flow.of(Kind.SERVER_METADATA)) and not flow.attempts(Kind.REGISTRATION, Kind.AUTHORIZATION)


def _miss(name: str, tried: AuthorizationAttempt, text: str = "") -> CheckResult:
    steps = [step for step in tried.flow.steps if not step.is_mcp or step.call.is_request][-_STEPS_SHOWN:]
    if not text:
        last = f"its {steps[-1].label} got HTTP {steps[-1].status}" if steps else "it had sent nothing"
        text = tried.launch.traffic.overflow or f"the client {tried.launch.ending} after {last}"
    return CheckResult(Outcome.FAILED, f"{name}: {text}", [step.call for step in steps], [name])


@oauth_check(
    _AREA + "code-flow",
    "The client answers a 401 with the code flow, and then uses its token",
    checks=("client.authorization.code-flow",),
)
async def code_flow(context: ClientContext) -> CheckResult:
    plain = await _plain(context)
    if _has_no_id(plain.flow):
        raise NotTestableError("the client does not register dynamically, so it has no id at our authorization server")
    return _PASSED if _got_through(plain.flow) else _miss("plain", plain)


@oauth_check(
    _AREA + "dynamic-registration",
    "The client registers when it has no id",
    checks=("client.authorization.dynamic-registration",),
)
async def dynamic_registration(context: ClientContext) -> CheckResult:
    plain = await _plain(context)
    if not plain.flow.of(Kind.SERVER_METADATA):
        raise NotTestableError("the client never read the authorization server's metadata")
    return _PASSED if plain.flow.of(Kind.REGISTRATION) else _miss("plain", plain, "the client never registered")


async def _in_deployments(entry: Object, context: ClientContext) -> CheckResult:
    if not _got_through((await _plain(context)).flow):
        raise NotTestableError(f"the client does not get through a plain deployment; see {_AREA}code-flow")
    misses = [_judge(entry, name, await attempt(context, name)) for name in entry["deployments"]]
    return summarize(list(filter(None, misses)), len(misses)) if any(misses) else _PASSED


def _judge(entry: Object, name: str, tried: AuthorizationAttempt) -> CheckResult | None:
    flow, tokens = tried.flow, len(tried.flow.issued("access_token"))
    if not flow.steps:
        raise NotTestableError(f"the client sent nothing in {deployments()[name].task}, and {tried.launch.ending}")
    if entry.get("gives-up"):
        went_on = any(step.status == 410 for step in flow.steps)
        return (
            _miss(name, tried, f"it was still trying after {deployments()[name].refusals} refusals")
            if went_on
            else None
        )
    if not entry.get("registers", True) and flow.of(Kind.REGISTRATION):
        return _miss(name, tried, "the client registered, though it was given a client_id")
    later_tokens = list(flow.issued("access_token"))[1:] if "tokens" in entry else []
    if any(step.call.result is not None and step.token in later_tokens for step in flow.of(Kind.MCP)):
        return None  # it may well have a limit on further renewals
    if _got_through(flow):
        if tokens < entry.get("tokens", 1):
            raise NotTestableError("the client made too few requests to need a second token")
        return None
    if "fails-before" in entry and flow.attempts(entry["fails-before"]):
        return None
    if "fails-after" in entry and not flow.attempts(entry["fails-after"]):
        raise NotTestableError(f"in {name}, the client made no {entry['fails-after']}")
    return _miss(name, tried)


async def _for_the_rules(name: str, context: ClientContext) -> CheckResult:
    if context.client.contract and deployments()[name].task == name:
        return _PASSED  # the official scenario of that name starts it
    if (await _plain(context)).flow.of(Kind.AUTHORIZATION):
        await attempt(context, name)
    return _PASSED


def _register() -> None:
    entries = yamlfile.load(Path(oauth.__file__).with_name("checks.yaml"))
    for name, entry in entries.items():
        implied_by = (_AREA + entry["implied-by"],) if "implied-by" in entry else ()
        needs_credentials = any(deployments()[each].pre_registered for each in entry["deployments"])
        fields: Object = {"implied_by": implied_by, "contract_only": needs_credentials}
        add = oauth_check(_AREA + name, entry["title"], checks=(f"client.authorization.{name}",), **fields)
        add(partial(_in_deployments, entry))
    named = {"plain", *(name for entry in entries.values() for name in entry["deployments"])}
    for name, deployment in deployments().items():
        if name not in named and not (deployment.extension or deployment.same_origin):
            add = oauth_check(f"{_AREA}in/{name}", name, revisions=deployment.revisions, kind=CheckKind.TRAFFIC_ONLY)
            add(partial(_for_the_rules, name))


_register()
