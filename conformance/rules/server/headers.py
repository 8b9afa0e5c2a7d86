"""The form of a refusal over the headers that mirror a request's body."""

from collections.abc import Iterator

from mcp_conformance.jsondata import dig
from mcp_conformance.rules.rule import rule
from mcp_conformance.rules.server.transactions import HttpTransaction, transactions
from mcp_conformance.rules.traffic import Traffic

_HEADER_MISMATCH = -32020
# The scenarios whose requests are right in all but one header.
_PROBES = (
    "headers/method-required",
    "headers/method-matches",
    "headers/name-required",
    "headers/name-matches",
    "headers/malformed-value",
    "headers/param-required",
    "headers/param-matches",
    "headers/param-characters",
)


def refusals(traffic: Traffic) -> list[HttpTransaction]:
    # A server with older revisions may take a request without the version header for one of theirs.
    probes = _PROBES + ("headers/version-required",) * (not traffic.profile.has_handshake)
    return [
        transaction
        for transaction in transactions(traffic)
        if transaction.call.result is None
        if transaction.call.origin in probes or dig(transaction.call.error, "code") == _HEADER_MISMATCH
    ]


@rule(
    "headers/mismatch-error",
    "A refusal over headers has status 400 and error -32020",
    checks="headers.mismatch-error",
    over=refusals,
    absent="no request was refused over its headers",
)
def mismatch_error(transaction: HttpTransaction, traffic: Traffic) -> Iterator[str]:
    # A gateway, or the HTTP parser where a header is not ASCII, may refuse with a bare status.
    maybe_bare = not traffic.profile.local or not all(map(str.isascii, transaction.http.sent_headers.values()))
    if maybe_bare and not transaction.call.reply and transaction.http.status >= 400:
        return
    if (transaction.http.status, dig(transaction.call.error, "code")) != (400, _HEADER_MISMATCH):
        yield f"a missing or wrong header got {transaction.call.outcome}"
