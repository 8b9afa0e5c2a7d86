"""The form of a refusal over the headers that mirror a request's body."""

from mcp_conformance.reports.model import Outcome
from mcp_conformance.rules.rule import Findings, Violation, rule
from mcp_conformance.rules.server.http_calls import http_calls, is_direct, served_methods
from mcp_conformance.rules.traffic import Traffic, http_of
from mcp_conformance.spec.codes import HEADER_MISMATCH
from mcp_conformance.wire.conversation import Call
from mcp_conformance.wire.mirroring import mirroring_flaws


def is_refused_over_headers(call: Call, traffic: Traffic) -> bool:
    if call.error_code == HEADER_MISMATCH:
        return True
    if call.result is not None or not (call.refused and call.is_request and call.well_formed) or call.status == 401:
        return False
    flaws = mirroring_flaws(call, traffic.profile.tools)
    # Another version may be refused as unsupported, and no version may be taken for an older one.
    version = flaws.get("MCP-Protocol-Version")
    may_be_other_revision = version == "wrong" or (version == "missing" and traffic.profile.has_handshake)
    return bool(flaws) and not may_be_other_revision and call.method in served_methods(traffic)


@rule(
    "headers/mismatch-error",
    over=lambda traffic: [call for call in http_calls(traffic) if is_refused_over_headers(call, traffic)],
    absent="no request was refused over its headers",
)
def mismatch_error(call: Call, traffic: Traffic) -> Findings:
    """A refusal over headers has status 400 and error -32020."""
    flaws = " and ".join(f"a {flaw} {name}" for name, flaw in mirroring_flaws(call, traffic.profile.tools).items())
    text = f"with {flaws or 'a flawed'} header it got {call.outcome}"
    if call.reply:
        if (call.status, call.error_code) != (400, HEADER_MISMATCH):
            yield text
    # An intermediary may refuse with a bare status, and so may the HTTP parser where a header is not ASCII.
    elif is_direct(traffic) and all(map(str.isascii, http_of(call).sent_headers.values())):
        yield Violation(f"{text}, which only a gateway may do", outcome=Outcome.WARNED)
