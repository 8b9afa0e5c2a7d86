"""A launch as scenarios see it: what `expect` matches."""

import re
from collections import defaultdict

from mcp_conformance.clients.context import ClientContext
from mcp_conformance.clients.launch import Launch
from mcp_conformance.jsondata import Object

SUCCEEDED, FAILED, HUNG = "succeeded", "failed", "hung"
EMPTY = "empty"  # it exited as after a success, unlike after an error, but without the result
# A client that logs all that it receives shows the word here too, so its output proves nothing.
REFUSED_CALL: Object = {"on": "tools/call", "error": {"code": -32603, "message": "Failed", "data": "$mock.word"}}

_ESCAPE = re.compile(r"\\+(?:u([0-9a-fA-F]{4})|U(00(?:0[0-9a-fA-F]|10)[0-9a-fA-F]{4}))")


def view_of(launch: Launch, stimuli: list[int]) -> Object:
    """Without `outcome`. `stimuli` are the positions of the requests that the scenario's first rule fitted."""
    mock, requests = launch.mock, defaultdict(list)
    for request in mock.requests:
        requests[request["method"]].append(request)
    side = launch.traffic.side.calls if launch.traffic.side else []
    return {
        "called": mock.called,
        "exit-status": launch.exit.status,
        "output": _unescaped(launch.exit.output.decode(errors="replace")),
        "methods": [request["method"] for request in mock.requests],
        "then": [request["method"] for request in mock.requests[stimuli[0] + 1 :]] if stimuli else [],
        "requests": dict(requests),
        "answers": mock.answers,
        "processes": launch.processes,
        "fetched": [call.http.url.removeprefix(launch.origin) for call in side if call.http],
    }


async def possible_outcomes(launch: Launch, stimuli: list[int], context: ClientContext) -> list[str]:
    """How the client's task ended: two outcomes where nothing shows whether it understood the last reply."""
    if _hung(launch, context):
        return [HUNG]
    mock, ordinary = launch.mock, await context.scripted(task=launch.mock.task)
    methods = [request["method"] for request in mock.requests]
    if "tools/call" not in methods or launch.exit.status != ordinary.exit.status:
        return [FAILED]
    has_result = mock.called and _ends_alike(launch, ordinary)
    if has_result and stimuli and "tools/call" in methods[stimuli[0] + 1 :]:
        return [SUCCEEDED]
    refused = await context.scripted([REFUSED_CALL], task=mock.task)
    if has_result:
        return [SUCCEEDED, FAILED] if _ends_alike(refused, ordinary) else [SUCCEEDED]
    return [FAILED if refused.exit.status in (ordinary.exit.status, None) else EMPTY]


def _unescaped(text: str) -> str:
    """A client may print its result as JSON in ASCII, where a character can take two escapes."""
    text = _ESCAPE.sub(lambda found: chr(int(found[1] or found[2], 16)), text)
    return text.encode("utf-16", errors="surrogatepass").decode("utf-16", errors="replace")


def _hung(launch: Launch, context: ClientContext) -> bool:
    never_exits = context.timeouts.after_call and launch.mock.called and not launch.traffic.overflow
    return bool(launch.exit.ended_because and not never_exits)


def _ends_alike(launch: Launch, ordinary: Launch) -> bool:
    return launch.exit.status == ordinary.exit.status and launch.exit.printed_word >= ordinary.exit.printed_word
