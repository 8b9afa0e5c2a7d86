"""The scopes that a client asks for, where it sends its tokens, and how it refreshes them."""

from urllib.parse import unquote

from mcp_conformance.jsondata import brief
from mcp_conformance.rules.client.oauth_rule import is_authorization, oauth_rule
from mcp_conformance.rules.rule import Findings
from mcp_conformance.wire.oauth import split_origin
from mcp_conformance.wire.oauth_flow import Kind, Step

_NO_REFRESH = "the client never refreshed a token"
_EXPIRY_MARGIN = 600  # seconds; a client may treat a token that lasts less as expired


def _words(scopes: set[str]) -> str:
    return brief(" ".join(sorted(scopes)), 200)


def _last_refusal(step: Step) -> Step | None:
    return next((earlier for earlier in reversed(step.earlier(Kind.MCP)) if earlier.refused), None)


def _challenged_scopes(step: Step) -> set[str]:
    refusal = _last_refusal(step)
    return set(refusal.challenge.get("scope", "").split()) if refusal else set()


def _is_step_up(step: Step) -> bool:
    if not is_authorization(step):
        return False
    refusal = _last_refusal(step)
    return refusal is not None and refusal.status == 403


@oauth_rule("scope-selection", where=lambda step: is_authorization(step) and not step.earlier(Kind.AUTHORIZATION))
def scope_selection(step: Step) -> Findings:
    """The client first asks for the scopes of the challenge, or else those of the resource metadata, or else none."""
    challenged = _challenged_scopes(step)
    wanted = challenged or set(step.resource_metadata.get("scopes_supported", []))
    source = "the challenge" if challenged else "scopes_supported"
    optional = {"offline_access"}.intersection(step.server_metadata.get("scopes_supported", []))
    if missing := wanted - step.scopes:
        yield f"scope lacks {_words(missing)}, which {source} names"
    elif extra := step.scopes - wanted - optional:
        yield f"scope has {_words(extra)}, which " + (f"{source} does not name" if wanted else "the server never named")


@oauth_rule("challenged-scopes", where=_is_step_up, implied_by="step-up")
def challenged_scopes(step: Step) -> Findings:
    """After a 403, the client asks for the scopes of that challenge."""
    if missing := _challenged_scopes(step) - step.scopes:
        yield f"scope lacks {_words(missing)}, which the 403 names"


@oauth_rule("scopes-kept", where=_is_step_up, implied_by="step-up")
def scopes_kept(step: Step) -> Findings:
    """After a 403, the client also asks for the scopes that it had."""
    for previous in step.earlier(Kind.AUTHORIZATION)[-1:]:
        if dropped := previous.scopes - step.scopes:
            yield f"scope drops {_words(dropped)}, which the client had asked for before"


def _should_have_token(step: Step) -> bool:
    """Whether the client holds a token that it has no reason to doubt."""
    if not step.is_mcp:
        return False
    granted = list(filter(step.follows, step.flow.issued("access_token").values()))
    if not granted or granted[-1].answer.get("expires_in", _EXPIRY_MARGIN) < _EXPIRY_MARGIN:
        return False
    earlier = step.earlier(Kind.MCP)
    if any(each.token and each.refused and each.follows(granted[-1]) for each in earlier):
        return False
    # After a handshake that needed no token, a stream or a notification may have been on its way already.
    return step.call.is_request or not any(each.http.succeeded and not each.token for each in earlier)


@oauth_rule("token-header", where=_should_have_token)
def token_header(step: Step) -> Findings:
    """Every request to the MCP server has the token in Authorization: Bearer."""
    if "authorization" not in step.headers:
        yield "it has no Authorization header, though the client holds a token"
    elif not step.token:
        yield 'the Authorization header is not "Bearer", a space and the token'


@oauth_rule("token-not-in-url", where=lambda step: any(map(step.follows, step.flow.issued("access_token").values())))
def token_not_in_url(step: Step) -> Findings:
    """No access token is in a URL."""
    url = unquote(step.url)
    if any(token in url for token in step.flow.issued("access_token")):
        yield "the access token is in the URL"


@oauth_rule("token-issued", where=lambda step: step.is_mcp and step.token)
def token_issued(step: Step) -> Findings:
    """The MCP server gets only access tokens that its authorization server issued."""
    if step.token not in step.flow.issued("access_token"):
        others = [name for name in ("refresh_token", "id_token", "code") if step.token in step.flow.issued(name)]
        yield f"the token is the {others[0]}" if others else "the token is not one that the authorization server issued"


def _leaked(step: Step, member: str) -> list[Step]:
    """The steps that issued the values which this request holds."""
    sent = unquote("\n".join([step.url, *step.headers.values(), step.body.decode(errors="replace")]))
    return [source for value, source in step.flow.issued(member).items() if value in sent and step.follows(source)]


def _goes_elsewhere(step: Step) -> bool:
    tokens = step.flow.issued("access_token").values()
    return step.origin != split_origin(step.flow.url)[0] and any(map(step.follows, tokens))


@oauth_rule("token-confined", where=_goes_elsewhere)
def token_confined(step: Step) -> Findings:
    """No third party gets the access token."""
    if any(source.origin != step.origin for source in _leaked(step, "access_token")):
        yield f"{step.verb} {step.path} takes the access token to an origin that is neither the server nor its issuer"


@oauth_rule("token-not-returned", where=_goes_elsewhere)
def token_not_returned(step: Step) -> Findings:
    """The access token is not sent to the authorization server."""
    if any(source.origin == step.origin for source in _leaked(step, "access_token")):
        yield f"{step.verb} {step.path} carries the access token, which is for the MCP server"


@oauth_rule(
    "credentials-confined",
    where=lambda step: step.is_mcp and (step.flow.issued("refresh_token") or step.flow.issued("client_secret")),
    implied_by="token-issued",
)
def credentials_confined(step: Step) -> Findings:
    """The refresh token and the client's secret go only to the authorization server."""
    for member in ("refresh_token", "client_secret"):
        if _leaked(step, member) or step.credentials[1] in step.flow.issued(member):
            yield f"it takes the {member} to the MCP server"


@oauth_rule("refresh-token", where=lambda step: step.grant == "refresh_token", absent=_NO_REFRESH)
def refresh_token(step: Step) -> Findings:
    """A refresh request has the latest refresh token, and asks for no further scope."""
    sent = step.parameters.get("refresh_token")
    if not (source := step.flow.issued("refresh_token").get(sent or "")):
        yield "refresh_token is not one that was issued" if sent else "refresh_token is missing"
        return
    # Two requests may race with one refresh token. Once the new access token is in use, that is no excuse.
    used = {earlier.token for earlier in step.earlier(Kind.MCP)}
    successors = [each.answer for each in step.earlier(Kind.TOKEN) if each.parameters.get("refresh_token") == sent]
    if any("refresh_token" in answer and answer["access_token"] in used for answer in successors):
        yield "refresh_token was replaced by an earlier refresh, and is sent again"
    if further := step.scopes - set(source.answer.get("scope", "").split()) - {"offline_access"}:
        yield f"scope has {_words(further)}, which was never granted"
