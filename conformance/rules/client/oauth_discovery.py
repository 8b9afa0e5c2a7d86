"""How a client finds the authorization server, and which metadata it must refuse."""

from dataclasses import replace

from mcp_conformance.jsondata import brief
from mcp_conformance.reports.model import Outcome
from mcp_conformance.rules.client.oauth_rule import ONWARD, identifies, is_a, oauth_rule, step_violation
from mcp_conformance.rules.rule import Findings, Violation
from mcp_conformance.wire.oauth import resource_metadata_urls, server_metadata_urls, split_origin
from mcp_conformance.wire.oauth_flow import Kind, Step


def _is_first_challenge(step: Step) -> bool:
    """Unless the client had read the resource metadata already."""
    if not (step.is_mcp and step.status == 401) or step.resource_metadata:
        return False
    return not any(earlier.status == 401 for earlier in step.earlier(Kind.MCP))


def _is_first_lookup(step: Step) -> bool:
    return step.kind is Kind.SERVER_METADATA and step is step.flow.attempts(Kind.SERVER_METADATA)[0]


def _search_flaw(attempts: list[Step], expected: list[str]) -> str:
    """How the requests for a document depart from the URLs that are to be tried in turn until one has it."""
    found = next((index for index, step in enumerate(attempts) if step.served), None)
    searched = attempts if found is None else attempts[: found + 1]
    tried = list(dict.fromkeys("".join(split_origin(step.url)) for step in searched))
    tried = [url for url in tried if url in expected]
    for url, wanted in zip(tried, expected, strict=False):
        if url != wanted:
            return f"it asked for {split_origin(url)[1]} without first trying {split_origin(wanted)[1]}"
    if found is None and len(tried) < len(expected):
        return f"it found no metadata, and never asked for {split_origin(expected[len(tried)])[1]}"
    return ""


@oauth_rule(
    "resource-metadata-link",
    where=lambda step: _is_first_challenge(step) and "resource_metadata" in step.challenge,
)
def resource_metadata_link(challenge: Step) -> Findings:
    """The client follows the resource_metadata link of a 401."""
    link = challenge.challenge["resource_metadata"]
    attempts = [step for step in challenge.flow.attempts(Kind.RESOURCE_METADATA) if step.follows(challenge)]
    if attempts and attempts[0].url != link:
        yield step_violation(
            attempts[0], f"it asked for {attempts[0].path}, though resource_metadata names {split_origin(link)[1]}"
        )


@oauth_rule(
    "resource-metadata-fallback",
    where=lambda step: _is_first_challenge(step) and "resource_metadata" not in step.challenge,
)
def resource_metadata_fallback(challenge: Step) -> Findings:
    """Without a link, the client looks for resource metadata under the server's path and then at the root."""
    flow = challenge.flow
    attempts = flow.attempts(Kind.RESOURCE_METADATA)
    if flaw := _search_flaw(attempts, resource_metadata_urls(flow.url)):
        yield Violation(flaw, (attempts or [challenge])[-1].call, Kind.RESOURCE_METADATA)


@oauth_rule(
    "resource-matches",
    where=lambda step: (
        is_a(Kind.RESOURCE_METADATA)(step) and not identifies(step.answer.get("resource"), step.flow.url)
    ),
)
def resource_matches(metadata: Step) -> Findings:
    """The client refuses resource metadata that is about another server."""
    named = str(metadata.answer.get("resource"))
    for step in metadata.later(Kind.AUTHORIZATION, Kind.TOKEN)[:1]:
        if metadata.flow.url.startswith(named):
            # MCP lets `resource` be less specific than the server's URL, and does not say how to compare the two.
            text = "it went on, though `resource` in the metadata ends within a segment of the server's path"
            yield replace(step_violation(step, text), outcome=Outcome.WARNED)
        else:
            other = "another path" if split_origin(named)[0] == metadata.origin else "another host"
            yield step_violation(step, f"it went on, though `resource` in the metadata names {other}")


@oauth_rule("server-metadata-order", where=_is_first_lookup)
def server_metadata_order(first: Step) -> Findings:
    """The client tries each well-known URL of the authorization server's metadata, in order."""
    attempts = first.flow.attempts(Kind.SERVER_METADATA)
    # Without resource metadata that it may use, a client can try the MCP server's origin, as in 2025-03-26.
    informed = [step for step in attempts if identifies(step.resource_metadata.get("resource"), step.flow.url)]
    if informed and (flaw := _search_flaw(informed, server_metadata_urls(informed[0].issuer))):
        yield step_violation(informed[-1], flaw)


@oauth_rule(
    "issuer-matches",
    where=lambda step: is_a(Kind.SERVER_METADATA)(step) and step.answer.get("issuer") != step.issuer,
)
def issuer_matches(metadata: Step) -> Findings:
    """The client refuses authorization server metadata that names another issuer."""
    for step in metadata.later(*ONWARD)[:1]:
        other = "path" if split_origin(str(metadata.answer.get("issuer")))[0] == metadata.origin else "host"
        yield step_violation(step, f"it used metadata whose issuer has another {other} than the one it asked for")


@oauth_rule(
    "endpoints-discovered",
    # The token endpoint of another grant may be configured.
    where=lambda step: step.kind in ONWARD and step.grant in ("", "authorization_code", "refresh_token"),
)
def endpoints_discovered(step: Step) -> Findings:
    """The client takes the endpoints from the authorization server's metadata."""
    asked = [each for each in step.flow.attempts(Kind.SERVER_METADATA) if step.follows(each)]
    if not any(each.origin == step.origin for each in asked):
        yield f"{step.verb} {step.path} came before any request for that server's metadata"
    elif step.server_metadata and not step.served:
        yield f"{step.verb} {step.path} is not an endpoint that the metadata names"


@oauth_rule(
    "pkce-support",
    where=lambda step: is_a(Kind.SERVER_METADATA)(step) and "code_challenge_methods_supported" not in step.answer,
)
def pkce_support(metadata: Step) -> Findings:
    """The client refuses an authorization server whose metadata shows no PKCE support."""
    for step in metadata.later(Kind.AUTHORIZATION)[:1]:
        yield step_violation(step, f"it went on, though {metadata.path} has no code_challenge_methods_supported")


@oauth_rule("discovery-version", where=is_a(Kind.SERVER_METADATA))
def discovery_version(step: Step) -> Findings:
    """A request for the authorization server's metadata names the protocol version."""
    if "mcp-protocol-version" not in step.headers:
        yield f"GET {brief(step.path)} has no MCP-Protocol-Version header"
