"""The form of a refusal over the headers that mirror a request's body."""

from collections.abc import Iterator

from mcp_conformance.jsondata import dig
from mcp_conformance.reports.model import Outcome
from mcp_conformance.rules.rule import Violation, rule
from mcp_conformance.rules.server.transactions import http_of, served_methods, transactions
from mcp_conformance.rules.traffic import Traffic
from mcp_conformance.wire.conversation import Call
from mcp_conformance.wire.mirroring import header_flaws

_HEADER_MISMATCH = -32020


def is_refused_over_headers(call: Call, traffic: Traffic) -> bool:
    if dig(call.error, "code") == _HEADER_MISMATCH:
        return True
    if call.result is not None or not (call.refused and call.is_request and call.well_formed) or call.status == 401:
        return False
    flaws = header_flaws(call, traffic.profile.tools)
    # Another version may be refused as unsupported, and no version may be taken for an older one.
    version = flaws.get("MCP-Protocol-Version")
    may_be_other_revision = version == "wrong" or (version == "missing" and traffic.profile.has_handshake)
    return bool(flaws) and not may_be_other_revision and call.method in served_methods(traffic)


@rule(
    "headers/mismatch-error",
    "A refusal over headers has status 400 and error -32020",
    checks="headers.mismatch-error",
    over=lambda traffic: [call for call in transactions(traffic) if is_refused_over_headers(call, traffic)],
    absent="no request was refused over its headers",
)
def mismatch_error(call: Call, traffic: Traffic) -> Iterator[str | Violation]:
    flaws = " and ".join(f"a {flaw} {name}" for name, flaw in header_flaws(call, traffic.profile.tools).items())
    text = f"with {flaws or 'a flawed'} header it got {call.outcome}"
    if call.reply:
        yield from [text] if (call.status, dig(call.error, "code")) != (400, _HEADER_MISMATCH) else []
        return
    # An intermediary may refuse with a bare status, and so may the HTTP parser where a header is not ASCII.
    profile, values = traffic.profile, http_of(call).sent_headers.values()
    if profile.local and not profile.proxy and all(map(str.isascii, values)):
        yield Violation(f"{text}, which only a gateway may do", outcome=Outcome.WARNED)
