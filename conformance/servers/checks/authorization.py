"""How a protected server refuses: the status, and the challenge."""

from dataclasses import dataclass

from mcp_conformance.checks.check import CheckResult
from mcp_conformance.checks.exceptions import NotApplicableError, NotTestableError
from mcp_conformance.checks.registry import register
from mcp_conformance.jsondata import dig
from mcp_conformance.reports.model import Outcome
from mcp_conformance.servers.active import ActiveCheck
from mcp_conformance.servers.checks.protected import Flaws, protection_rule, require_read, resource_metadata, with_oauth
from mcp_conformance.servers.context import ServerContext
from mcp_conformance.servers.finders.authorization import NEEDS_TOKEN, NO_OAUTH
from mcp_conformance.servers.finders.protection import (
    Protection,
    anywhere,
    bearer_token,
    challenges,
    credentials,
    send_opening_request,
    without_credentials,
)
from mcp_conformance.wire.conversation import Call

_FROM_THE_END = 3  # the last characters of base64 have spare bits


def _status(call: Call) -> int:
    return call.http.status if call.http else 0


def _calls(found: Protection) -> list[Call]:
    return [found.refusal, *(sent for connection in found.context.pool.connections for sent in connection.calls)]


def _unauthorized(found: Protection) -> list[Call]:
    """Other checks' flawed requests may get a 401 for reasons of their own."""
    ours = [sent for sent in _calls(found) if sent is found.refusal or sent.origin.startswith("authorization/")]
    if refused := [sent for sent in ours if _status(sent) == 401]:
        return refused
    raise NotTestableError("no request got HTTP 401")


def _bearer(call: Call) -> dict[str, str]:
    return challenges(call).get("bearer", {})


@protection_rule("oauth", "A server that asks for a bearer token says where to get one", find=anywhere)
def oauth(found: Protection) -> Flaws:
    if found.uses_oauth:
        return
    schemes = challenges(found.refusal)
    may_want_token = not schemes and (bearer_token(found.context) or not credentials(found.context))
    if "bearer" not in schemes and not (may_want_token and _status(found.refusal) == 401):
        raise NotApplicableError(NO_OAUTH)
    require_read(found.resource)
    yield found.refusal, f"got {found.refusal.outcome}, and no OAuth metadata is published, so no client can sign in"


@protection_rule("status", "A missing or invalid token gets status 401", checks="authorization.unauthorized-status")
def status(found: Protection) -> Flaws:
    for sent in _calls(found):
        ours = sent is found.refusal or (sent.origin.startswith("authorization/") and not sent.valid)
        if not (ours and sent.http and sent.is_request and sent.result is None):
            continue
        # An empty token is malformed, which may get 400. A subscription has no result even when it is served.
        malformed = sent.http.sent_headers.get("Authorization") == "Bearer" and sent.http.status == 400
        if sent.http.status not in (0, 401) and not malformed and sent.method != "subscriptions/listen":
            yield sent, f"without a valid token it got {sent.outcome}"


@protection_rule("challenge", "Each 401 has a Bearer challenge")
def challenge(found: Protection) -> Flaws:
    for sent in _unauthorized(found):
        if not challenges(sent):
            yield sent, "its 401 has no WWW-Authenticate header"
        elif not challenges(sent).keys() & {"bearer", "dpop"}:
            yield sent, "the WWW-Authenticate header of its 401 has no Bearer challenge"


@protection_rule(
    "challenge-link", "Each challenge links to the resource metadata", implied_by=("authorization/challenge",)
)
def challenge_link(found: Protection) -> Flaws:
    for sent in _unauthorized(found):
        if not any("resource_metadata" in parameters for parameters in challenges(sent).values()):
            yield sent, "its 401 has no resource_metadata"


@protection_rule("challenge-scope", "The challenge names the scopes needed", implied_by=("authorization/challenge",))
def challenge_scope(found: Protection) -> Flaws:
    refusal = _unauthorized(found)[0]
    if _bearer(refusal).get("scope"):
        return
    if not resource_metadata(found).members.get("scopes_supported"):
        raise NotApplicableError("the server names no scopes anywhere")
    yield refusal, "its 401 names no scope, so clients ask for all of scopes_supported"


@protection_rule("no-offline-access", "The server does not ask for the scope offline_access")
def no_offline_access(found: Protection) -> Flaws:
    if "offline_access" in _bearer(found.refusal).get("scope", "").split():
        yield found.refusal, "its challenge asks for offline_access"
    document = resource_metadata(found)
    if isinstance(scopes := dig(document.members, "scopes_supported"), list) and "offline_access" in scopes:
        yield document, "scopes_supported lists offline_access"


@protection_rule("insufficient-scope", "A refusal for want of a scope says which, and where to get it")
def insufficient_scope(found: Protection) -> Flaws:
    refused = [sent for sent in _calls(found) if sent.valid and _bearer(sent).get("error") == "insufficient_scope"]
    if not refused:
        raise NotApplicableError("no request was refused for want of a scope")
    for sent in refused:
        if _status(sent) != 403:
            yield sent, f"insufficient_scope came with HTTP {_status(sent)}"
        if missing := [name for name in ("scope", "resource_metadata") if not _bearer(sent).get(name)]:
            yield sent, f"its challenge lacks {' and '.join(missing)}"


@dataclass(frozen=True, kw_only=True, eq=False)
class AlteredToken(ActiveCheck):
    """Its findings show no call: the mask does not know the altered token, and the server may quote it."""

    reads_traffic: bool = True
    without_credentials: bool = True

    async def run(self, context: ServerContext) -> CheckResult:
        await with_oauth(context)
        token = bearer_token(context)
        place = len(token.rstrip("=")) - _FROM_THE_END
        if context.endpoint.needs_credentials or not token:
            raise NotTestableError(NEEDS_TOKEN)
        if place < _FROM_THE_END:
            raise NotTestableError("the token is so short that a changed one may be valid too")
        altered = token[:place] + ("1" if token[place] == "0" else "0") + token[place + 1 :]
        sent = await send_opening_request(
            context, without_credentials(context) | {"Authorization": f"Bearer {altered}"}
        )
        if not _status(sent):
            raise NotTestableError(f"{sent.label} with an altered token got no response")
        if sent.result is None:
            return CheckResult(Outcome.PASSED)
        return CheckResult(Outcome.FAILED, f"{sent.label}: it was served with a character near the token's end changed")


register(
    AlteredToken(
        id="authorization/altered-token",
        title="A valid token with one character changed is refused",
        requirements=("authorization.token-validated",),
        implied_by=("authorization/invalid-token",),
    )
)
