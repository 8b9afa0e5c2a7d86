"""The authorization request, its response and the exchange of the code: PKCE, `state`, `iss` and `resource`."""

import re
from collections import Counter
from dataclasses import replace
from urllib.parse import parse_qsl, urlsplit

from mcp_conformance.jsondata import brief
from mcp_conformance.reports.model import Outcome
from mcp_conformance.rules.client.oauth_rule import (
    authorization_of,
    identifies,
    is_a,
    is_authorization,
    is_exchange,
    oauth_rule,
    step_violation,
    steps,
)
from mcp_conformance.rules.rule import Findings, rule
from mcp_conformance.rules.traffic import Traffic, cached
from mcp_conformance.wire.oauth import FORM, digest, query_of, split_origin
from mcp_conformance.wire.oauth_flow import Kind, Step

_VERIFIER = re.compile(r"[A-Za-z0-9._~-]{43,128}")
_asks_for_access = is_a(Kind.AUTHORIZATION, Kind.TOKEN)


def _redemptions(authorization: Step) -> list[Step]:
    exchanges = filter(is_exchange, authorization.later(Kind.TOKEN))
    return [step for step in exchanges if authorization_of(step) is authorization][:1]


@oauth_rule("request-form", where=_asks_for_access)
def request_form(step: Step) -> Findings:
    """OAuth requests have the form that OAuth 2.1 gives them."""
    if is_authorization(step):
        if (kind := step.parameters.get("response_type")) != "code":
            yield f'response_type is {brief(kind) if kind else "missing"}, not "code"'
    elif step.media_type != FORM:
        yield f"Content-Type is {brief(step.media_type)}, not {FORM}"
    elif not step.grant:
        yield "grant_type is missing"
    pairs = parse_qsl(urlsplit(step.url).query if is_authorization(step) else step.body.decode(errors="replace"))
    for name, count in Counter(name for name, _ in pairs).items():
        if count > 1 and name != "resource":
            yield f"{brief(name)} is given {count} times"


@oauth_rule("secrets-not-in-urls", where=lambda step: not step.is_mcp)
def secrets_not_in_urls(step: Step) -> Findings:
    """No client secret, verifier or refresh token is in a URL."""
    for name in sorted(query_of(step.url).keys() & {"client_secret", "code_verifier", "refresh_token"}):
        yield f"{name} is in the query string"


@oauth_rule("code", where=is_exchange)
def code(step: Step) -> Findings:
    """The client redeems the code that it was given, once."""
    sent, authorization = step.parameters.get("code", ""), authorization_of(step)
    if authorization and "error" in authorization.answer:
        # This request can only be refused, and no clause forbids it.
        yield replace(step_violation(step, "it followed an error response, which has no code"), outcome=Outcome.WARNED)
    elif sent not in step.flow.issued("code"):
        yield "code is not one that was issued"
    elif any(earlier.parameters.get("code") == sent and earlier.status == 200 for earlier in step.earlier(Kind.TOKEN)):
        yield "code was redeemed before"
    before = authorization and authorization.parameters.get("redirect_uri")
    if before and (now := step.parameters.get("redirect_uri", before)) != before:
        yield f"redirect_uri is {brief(now)}, but was {brief(before)} in the authorization request"


@oauth_rule("pkce-challenge", where=is_authorization)
def pkce_challenge(step: Step) -> Findings:
    """An authorization request has an S256 code challenge."""
    method = step.parameters.get("code_challenge_method")
    if "code_challenge" not in step.parameters:
        yield "code_challenge is missing"
    elif method != "S256":
        yield f"code_challenge_method is {brief(method) if method else 'missing, which means plain'}, not S256"


@oauth_rule(
    "pkce-verifier",
    where=lambda step: is_exchange(step) and authorization_of(step),
    implied_by="pkce-challenge",
)
def pkce_verifier(step: Step) -> Findings:
    """A token request has the verifier of its code's challenge."""
    verifier, authorization = step.parameters.get("code_verifier"), authorization_of(step)
    if not verifier:
        yield "code_verifier is missing"
    elif not _VERIFIER.fullmatch(verifier):
        yield f"code_verifier, of length {len(verifier)}, is not 43 to 128 letters, digits and -._~"
    elif authorization and digest(verifier) != authorization.parameters.get("code_challenge"):
        yield "code_challenge is not the unpadded base64url of the SHA-256 of code_verifier"


@cached
def _parameter_counts(traffic: Traffic) -> Counter[tuple[str, str]]:
    """How many authorization requests have each name and value."""
    return Counter(pair for step in steps(traffic, is_authorization) for pair in step.parameters.items())


def _unique(name: str, parameter: str) -> None:
    """Also compares the starts of the client, which shows a constant."""

    @rule(
        f"client/authorization/{name}",
        f"Each authorization request has a new {parameter}",
        live_only=True,
        over=lambda traffic: steps(traffic, lambda step: is_authorization(step) and parameter in step.parameters)[1:],
    )
    def judge(step: Step, traffic: Traffic) -> Findings:
        if _parameter_counts(traffic)[parameter, step.parameters[parameter]] > 1:
            yield step_violation(step, f"{parameter} is the same as in another authorization request")


_unique("pkce-unique", "code_challenge")
_unique("state-unique", "state")


@oauth_rule("state-sent", where=is_authorization)
def state_sent(step: Step) -> Findings:
    """An authorization request has a state."""
    if "state" not in step.parameters:
        yield "state is missing"


@oauth_rule(
    "state-verified",
    where=lambda step: (
        is_authorization(step) and "code" in step.answer and step.answer.get("state") != step.parameters.get("state")
    ),
    implied_by="state-sent",
)
def state_verified(authorization: Step) -> Findings:
    """The client discards an authorization response with another state, or none."""
    if "state" not in authorization.parameters:
        return
    which = "another" if "state" in authorization.answer else "no"
    for step in _redemptions(authorization):
        yield step_violation(step, f"it redeemed a code that came with {which} state")


def _iss_flaw(step: Step) -> str:
    if not (is_authorization(step) and "code" in step.answer and step.server_metadata):
        return ""
    found, issuer = step.answer.get("iss"), step.server_metadata["issuer"]
    if found is None:
        promised = step.server_metadata.get("authorization_response_iss_parameter_supported")
        return "no iss, though the metadata promises one" if promised else ""
    if split_origin(found) == split_origin(issuer):
        return "an iss that equals the issuer only after normalization" if found != issuer else ""
    return "the iss of another server"


@oauth_rule("iss-verified", where=_iss_flaw)
def iss_verified(authorization: Step) -> Findings:
    """The client discards an authorization response with a wrong iss."""
    for step in _redemptions(authorization):
        yield step_violation(step, f"it redeemed a code that came with {_iss_flaw(authorization)}")


def _needs_resource(step: Step) -> bool:
    """A server without resource metadata is of 2025-03-26. An extension's grant may name the resource elsewhere."""
    is_known = is_authorization(step) or is_exchange(step) or step.grant in ("refresh_token", "client_credentials")
    return is_known and bool(step.resource_metadata)


@oauth_rule("resource-parameter", where=_needs_resource)
def resource_parameter(step: Step) -> Findings:
    """Authorization, token and refresh requests name the MCP server."""
    resource = step.parameters.get("resource")
    if not resource:
        yield "resource is missing"
    elif "#" in resource:
        yield "resource has a fragment"
    # A value copied from wrong metadata is a finding of resource-matches.
    elif not identifies(resource, step.flow.url) and resource != step.resource_metadata.get("resource"):
        yield f"resource is {brief(_without_port(resource))}, which does not identify the MCP server"


@oauth_rule(
    "resource-specific",
    where=lambda step: _needs_resource(step) and identifies(step.parameters.get("resource"), step.flow.url),
    implied_by="resource-parameter",
)
def resource_specific(step: Step) -> Findings:
    """resource is the server's URL, or the identifier in its metadata."""
    resource, published = step.parameters["resource"].partition("#")[0], step.resource_metadata.get("resource")
    if resource not in (step.flow.url, published):
        yield f"resource is {brief(_without_port(resource))}, not {brief(_without_port(published or step.flow.url))}"


def _without_port(url: str) -> str:
    """So that the findings of all starts read the same."""
    return re.sub(r":\d+", ":PORT", url, count=1)
