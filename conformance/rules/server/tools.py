"""What tools return, and the order in which they are listed."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise

from mcp_conformance.checks.exceptions import NotApplicableError
from mcp_conformance.jsondata import Json, Object, as_object, brief, dig, equal, objects
from mcp_conformance.rules.rule import Findings, Violation, rule
from mcp_conformance.rules.server.listings import written_between
from mcp_conformance.rules.traffic import Traffic, cached
from mcp_conformance.schemas.validity import Flaw, violations
from mcp_conformance.wire.conversation import Call

_WORDS_OF_A_STATUS, _WORDS_OF_A_SUMMARY = 5, 40  # different ones
_NONE_STRUCTURED = "no tool returned structured content"


def is_final(call: Call) -> bool:
    """Whether a valid call got the tool's result, and not a request for input or the handle of a task."""
    result = call.result
    return call.valid and result is not None and "task" not in result and result.get("resultType") in (None, "complete")


@cached
def successes(traffic: Traffic) -> list[Call]:
    return [call for call in traffic.results("tools/call") if is_final(call) and not dig(call.result, "isError")]


def output_flaws(call: Call, tool: Object) -> list[Flaw]:
    """Where a call's result breaks the tool's outputSchema."""
    result, schema, connection = as_object(call.result), tool.get("outputSchema"), call.connection
    if not isinstance(schema, dict) or connection.revision < "2025-06-18":
        return []
    if "structuredContent" not in result:
        return [Flaw((), "is missing, though the tool has an outputSchema", "absent")]
    if not connection.stateless and not isinstance(result["structuredContent"], dict):
        return []  # it breaks the protocol's own schema first
    return violations(schema, result["structuredContent"], connection.revision) or []


@cached
def _with_output_schema(traffic: Traffic) -> list[Call]:
    calls = [call for call in traffic.results("tools/call") if is_final(call)]
    calls = [call for call in calls if "outputSchema" in traffic.tool_of(call)]
    if not calls and not any("outputSchema" in tool.item for tool in traffic.listed("tools/list")):
        raise NotApplicableError("no tool has an outputSchema")
    return calls


def _structured(traffic: Traffic) -> list[Call]:
    return [call for call in successes(traffic) if dig(call.result, "structuredContent") is not None]


@rule(
    "tools/results-fit-schema",
    checks="tools.structured-conforms",
    over=lambda traffic: [call for call in _with_output_schema(traffic) if not dig(call.result, "isError")],
    implied_by="tools/generated-results-fit",  # which shows the smallest arguments
    single_message=True,
)
def results_fit_schema(call: Call, traffic: Traffic) -> Findings:
    """Every successful result fits its tool's outputSchema."""
    return (flaw.within("/structuredContent") for flaw in output_flaws(call, traffic.tool_of(call))[:3])


@rule(
    "tools/errors-fit-schema",
    checks="tools.structured-on-error",
    over=lambda traffic: [call for call in _with_output_schema(traffic) if dig(call.result, "isError")],
    absent="no tool with an outputSchema gave an error result",
    single_message=True,
)
def errors_fit_schema(call: Call, traffic: Traffic) -> Findings:
    """An error result has no structuredContent of another shape."""
    if dig(call.result, "structuredContent") is not None:
        yield from results_fit_schema(call, traffic)


@rule(
    "tools/structured-as-text",
    over=_structured,
    absent=_NONE_STRUCTURED,
    implied_by="tools/results-fit-schema",
    single_message=True,
)
def structured_as_text(call: Call, traffic: Traffic) -> Findings:
    """Structured content is repeated in the content blocks."""
    # SDKs unwrap a lone value and the specification's own example is prose, so most renderings of the data pass.
    structured, content = dig(call.result, "structuredContent"), dig(call.result, "content")
    documents = list(json_in(content))
    if not isinstance(content, list) or any(equal(document, structured) for document in documents):
        return
    if any(as_object(document).keys() == as_object(structured).keys() != set() for document in documents):
        yield "the JSON in /content has the members of /structuredContent, but other values"
    elif as_object(structured) and any(block.get("text") == repr(structured) for block in objects(content)):
        yield "/content holds /structuredContent as Python prints it, which is not JSON"
    elif (words := _words(structured)) and words.isdisjoint(_words([content, documents])):
        yield "/content shows nothing of /structuredContent, so a client that reads only one of them loses the other"


@rule(
    "tools/structured-complete",
    over=_structured,
    absent=_NONE_STRUCTURED,
    implied_by=("tools/results-fit-schema", "tools/structured-as-text"),
)
def structured_complete(call: Call, traffic: Traffic) -> Findings:
    """Structured content does not leave out the result that the text has."""
    # Text may word the data differently, so only an empty object or a far longer text counts.
    structured = dig(call.result, "structuredContent")
    text = " ".join(str(block.get("text", "")) for block in objects(dig(call.result, "content")))
    missing, size = _words(text) - _words(json.dumps(structured, ensure_ascii=False)), len(json.dumps(structured))
    if structured == {} and len(missing) > _WORDS_OF_A_STATUS:
        yield f"/structuredContent is empty, so a host that prefers it loses the text {brief(text)}"
    elif len(missing) > _WORDS_OF_A_SUMMARY and len(text) > 4 * size:
        yield f"/structuredContent is only {brief(structured)}, so a host that prefers it loses the text {brief(text)}"


def json_in(content: Json) -> Iterator[Json]:
    for block in objects(content):
        with suppress(ValueError, TypeError, RecursionError):
            yield json.loads(block.get("text", ""))


def _words(value: Json) -> set[str]:
    """Those in the values, however deep, but not in the keys."""
    words, pending = set(), [value]
    while pending:
        current = pending.pop()
        if isinstance(current, dict | list):
            pending += current.values() if isinstance(current, dict) else current
        elif current is not None:
            words.update(re.findall(r"\w+", str(current).casefold()))
    return words


def _embeds(call: Call) -> bool:
    return is_final(call) and any(block.get("type") == "resource" for block in objects(dig(call.result, "content")))


@rule(
    "tools/embedded-needs-resources",
    over=lambda traffic: list(filter(_embeds, traffic.results("tools/call"))),
    absent="no tool embedded a resource",
)
def embedded_needs_resources(call: Call, traffic: Traffic) -> Findings:
    """A server whose tools embed resources declares resources."""
    capabilities = traffic.capabilities_on(call.connection) or {}
    if "tools" in capabilities and "resources" not in capabilities:
        yield "it embeds a resource, but the server does not declare resources"


@rule(
    "tools/something-listed",
    over=lambda traffic: traffic.results("tools/list")[:1] if "tools" in traffic.profile.capabilities else [],
    absent="the server gave no list of tools",
)
def something_listed(page: Call, traffic: Traffic) -> Findings:
    """A server that declares tools offers something."""
    # Some SDKs declare every capability, so one empty list means nothing.
    if not traffic.listed() and all(listing.complete for listing in traffic.profile.listings.values()):
        yield "it is empty, and the server lists no prompt or resource either, so a host shows nothing"


def _names(page: Call) -> list[str]:
    return [str(tool.get("name")) for tool in objects(dig(page.result, "tools"))]


def _repeated_pages(traffic: Traffic) -> list[list[Call]]:
    """Groups of pages that hold the same tools, from any connection."""
    if not traffic.listed("tools/list"):
        raise NotApplicableError("the server lists no tool")
    alike = defaultdict(list)
    for page in traffic.results("tools/list"):
        alike[tuple(sorted(_names(page)))].append(page)
    return [pages for pages in alike.values() if len(pages) > 1]


@rule("tools/stable-order", over=_repeated_pages)
def stable_order(pages: list[Call], traffic: Traffic) -> Findings:
    """The same tools come in the same order."""
    for earlier, page in pairwise(sorted(pages, key=lambda page: page.order)):
        names = enumerate(zip(_names(earlier), _names(page), strict=True))
        moved = next(((index, before, now) for index, (before, now) in names if before != now), None)
        if moved and not written_between(earlier, page, traffic):
            index, before, now = moved
            where = "" if page.connection is earlier.connection else " on another connection"
            yield Violation(f"/tools/{index} was {brief(before)}, and later{where} {brief(now)}", page)
            return
