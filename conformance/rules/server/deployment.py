"""What the specification allows of a deployment, but hosts do not cope with."""

from collections import Counter
from urllib.parse import urlsplit

from mcp_conformance.jsondata import brief
from mcp_conformance.rules.rule import Findings, Violation, rule, together
from mcp_conformance.rules.server.http_calls import http_calls
from mcp_conformance.rules.traffic import Traffic, http_of
from mcp_conformance.wire.conversation import Call
from mcp_conformance.wire.records import Opened

_START_SECONDS = 10  # Codex's default


@rule("deployment/redirect", over=together(http_calls))
def redirect(calls: list[Call], traffic: Traffic) -> Findings:
    """The endpoint answers without a redirect."""
    firsts = {call: head for call in calls if (head := http_of(call).responses[0]).status in (307, 308)}
    targets = Counter(head.headers.get("location") for head in firsts.values())
    for call, head in firsts.items():
        # Only a lasting target is a URL that could be given out in its place.
        if (target := head.headers.get("location")) and (head.status == 308 or targets[target] > 1):
            paths = brief(urlsplit(head.url).path), brief(target.partition("?")[0], 200)
            yield Violation(f"{paths[0]} redirects (HTTP {head.status}) to {paths[1]}", call, "the endpoint")
            return


def first_answer(traffic: Traffic) -> list[Call]:
    """Of the whole recording, since only the first start is cold. It is reported in one revision."""
    calls = (call for connection in traffic.recording.connections for call in connection.calls if call.reply)
    first = min(calls, key=lambda call: call.order, default=None)
    return [first] if first and traffic.revision == traffic.recording.revisions[0] else []


@rule("deployment/start-time", over=first_answer, absent="it is judged once, in the newest revision")
def start_time(call: Call, traffic: Traffic) -> Findings:
    """The first answer comes before hosts give up."""
    assert call.reply
    launches = (each for each in traffic.recording.records if isinstance(each, Opened) and each.transport == "process")
    started = min(call.started, next((each.time for each in launches), call.started))
    was_told_to_wait = call.http and any(head.status >= 400 for head in call.http.responses[:-1])
    if (seconds := call.reply.time - started) > _START_SECONDS and not was_told_to_wait:
        text = f"its first answer took {seconds:.0f} s, and Codex gives up after {_START_SECONDS} s by default"
        yield Violation(text, call, "start-up")
