"""Whether a completion agrees with itself."""

from mcp_conformance.jsondata import dig
from mcp_conformance.rules.rule import Findings, rule
from mcp_conformance.rules.traffic import Traffic
from mcp_conformance.wire.conversation import Call


@rule("completion/totals", over=lambda traffic: traffic.results("completion/complete"), absent="nothing was completed")
def totals(call: Call, traffic: Traffic) -> Findings:
    """total and hasMore agree with the values."""
    values, total, has_more = (dig(call.result, "completion", key) for key in ("values", "total", "hasMore"))
    if not isinstance(values, list) or type(total) not in (int, float):
        return
    if total < len(values) or total % 1:
        yield f"total is {total}, but there are {len(values)} values"
    elif isinstance(has_more, bool) and has_more != (total > len(values)):
        yield f"hasMore is {str(has_more).lower()}, with {len(values)} values of a total of {total}"
