"""How a protected server refuses: the status, and the challenge."""

from mcp_conformance.checks.exceptions import NotApplicableError, NotTestableError
from mcp_conformance.jsondata import dig
from mcp_conformance.reports.model import Outcome
from mcp_conformance.servers.checks import at_least_one
from mcp_conformance.servers.checks.authorization import discovery
from mcp_conformance.servers.checks.authorization.define import Misses, protection_check
from mcp_conformance.servers.checks.authorization.discovery import Protection, bearer_token, challenges, credentials
from mcp_conformance.spec.revisions import LISTEN
from mcp_conformance.wire.conversation import Call

_INVALID = {None, *(f"Bearer {token}".strip() for token in discovery.INVALID_TOKENS.values())}


def _calls(found: Protection) -> list[Call]:
    calls = [call for connection in found.context.pool.connections for call in connection.calls]
    return [call for call in calls if call.status and not call.disregarded]


def _authorization(call: Call) -> str | None:
    return call.http.sent_header("authorization") if call.http else None


def _without_valid_token(found: Protection) -> list[Call]:
    """The first refusal, and each call that was sent with an invalid token or with the user's left out."""
    invalid = _INVALID if bearer_token(found.context) else _INVALID - {None}
    return [found.refusal, *(call for call in _calls(found) if not call.valid and _authorization(call) in invalid)]


def _unauthorized(found: Protection) -> list[Call]:
    if refused := [call for call in _without_valid_token(found) if call.status == 401]:
        return refused
    raise NotTestableError("no request got HTTP 401")


def _refused_for_scope(found: Protection) -> list[Call]:
    return [call for call in _calls(found) if call.valid and _bearer(call).get("error") == "insufficient_scope"]


def _bearer(call: Call) -> dict[str, str]:
    return challenges(call).get("bearer", {})


@protection_check("oauth", needs_oauth=False)
def oauth(found: Protection) -> Misses:
    """A server that asks for a bearer token says where to get one."""
    if found.uses_oauth:
        return
    schemes = challenges(found.refusal)
    may_want_token = not schemes and (bearer_token(found.context) or not credentials(found.context))
    if "bearer" not in schemes and not (may_want_token and found.refusal.status == 401):
        raise NotApplicableError(discovery.NO_OAUTH)
    found.resource.require_read()
    yield found.refusal, f"got {found.refusal.outcome}, and no OAuth metadata is published, so no client can sign in"


@protection_check("status", checks="authorization.unauthorized-status")
def status(found: Protection) -> Misses:
    """A missing or invalid token gets status 401."""
    for call in _without_valid_token(found):
        # An empty token is malformed, which may get 400. A subscription has no result even when it is served.
        malformed = _authorization(call) == "Bearer" and call.status == 400
        if call.is_request and call.result is None and call.method != LISTEN and call.status != 401 and not malformed:
            yield call, f"without a valid token it got {call.outcome}"
    if found.context.revision < "2025-11-25":  # later, it is a SHOULD
        for call in _refused_for_scope(found):
            if call.status != 403:
                yield call, f"insufficient_scope came with HTTP {call.status}"


@protection_check("challenge")
def challenge(found: Protection) -> Misses:
    """Each 401 has a Bearer challenge."""
    for call in _unauthorized(found):
        if not challenges(call):
            yield call, "its 401 has no WWW-Authenticate header"
        elif not challenges(call).keys() & {"bearer", "dpop"}:
            yield call, "the WWW-Authenticate header of its 401 has no Bearer challenge", Outcome.WARNED


@protection_check("challenge-link", implied_by="authorization/challenge")
def challenge_link(found: Protection) -> Misses:
    """Each challenge links to the resource metadata."""
    for call in _unauthorized(found):
        if not any("resource_metadata" in parameters for parameters in challenges(call).values()):
            yield call, "its 401 has no resource_metadata"


@protection_check("challenge-scope", implied_by="authorization/challenge")
def challenge_scope(found: Protection) -> Misses:
    """The challenge names the scopes needed."""
    refusal = _unauthorized(found)[0]
    if _bearer(refusal).get("scope"):
        return
    if not found.resource_metadata.members.get("scopes_supported"):
        raise NotApplicableError("the server names no scopes anywhere")
    yield refusal, "its 401 names no scope, so clients ask for all of scopes_supported"


@protection_check("no-offline-access")
def no_offline_access(found: Protection) -> Misses:
    """The server does not ask for the scope offline_access."""
    if "offline_access" in _bearer(found.refusal).get("scope", "").split():
        yield found.refusal, "its challenge asks for offline_access"
    document = found.resource_metadata
    if isinstance(scopes := dig(document.members, "scopes_supported"), list) and "offline_access" in scopes:
        yield document, "scopes_supported lists offline_access"


@protection_check("insufficient-scope")
def insufficient_scope(found: Protection) -> Misses:
    """A refusal for lack of a scope says which, and where to get it."""
    for call in at_least_one(_refused_for_scope(found), "no request was refused for lack of a scope"):
        if call.status != 403:
            yield call, f"insufficient_scope came with HTTP {call.status}"
        if missing := [name for name in ("scope", "resource_metadata") if not _bearer(call).get(name)]:
            yield call, f"its challenge lacks {' and '.join(missing)}"


@protection_check("challenge-at-opening")
def challenge_at_opening(found: Protection) -> Misses:
    """A server that needs a token says so when a client connects."""
    context = found.context
    is_open = not (context.endpoint.needs_credentials or credentials(context))
    calls = [call for call in _calls(found) if call.valid and call.method == "tools/call"]
    if is_open and calls and all(call.status == 401 for call in calls):
        yield (
            calls[0],
            f"got HTTP 401 like every tool call, but {discovery.opening_method(context)} is served without a token",
        )
