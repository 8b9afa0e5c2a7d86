"""Cache hints, beyond what the message schemas say of them."""

from mcp_conformance.jsondata import brief, dig
from mcp_conformance.rules.rule import Findings, Violation, rule
from mcp_conformance.rules.server.pagination import ONE_PAGE
from mcp_conformance.rules.traffic import Traffic
from mcp_conformance.wire.conversation import Call
from mcp_conformance.wire.listings import LISTS

_SCOPES = ("public", "private")


def successive_pages(traffic: Traffic) -> list[tuple[Call, Call]]:
    """Each page after the one that gave its cursor, for the same client."""
    pairs, issuers = [], dict[tuple[object, ...], Call]()
    for page in traffic.results(*LISTS):
        reading = page.connection, page.method, brief(page.meta("clientCapabilities"), 1000)
        if isinstance(cursor := page.params.get("cursor"), str) and (issuer := issuers.get((*reading, cursor))):
            pairs.append((issuer, page))
        if isinstance(cursor := dig(page.result, "nextCursor"), str):
            issuers[*reading, cursor] = page
    return pairs


@rule("caching/same-scope-across-pages", over=successive_pages, absent=ONE_PAGE)
def same_scope_across_pages(pages: tuple[Call, Call], traffic: Traffic) -> Findings:
    """All pages of a list have one cacheScope."""
    before, after = (dig(page.result, "cacheScope") for page in pages)
    if before != after and before in _SCOPES and after in _SCOPES:
        yield Violation(f"a {after} page follows a {before} one", pages[1])


@rule(
    "caching/none-on-input-required",
    over=lambda traffic: [call for call in traffic.results() if call.asks],
    absent="the server never asked for input",
)
def none_on_input_required(call: Call, traffic: Traffic) -> Findings:
    """A request for input has no cache hints."""
    if hints := [name for name in ("ttlMs", "cacheScope") if dig(call.result, name) is not None]:
        yield f"its input_required result has {' and '.join(hints)}"
