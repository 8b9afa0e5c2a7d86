"""What stands between a server and the other era of the protocol."""

from collections.abc import Iterator

from mcp_conformance.checks.exceptions import NotApplicableError
from mcp_conformance.jsondata import dig
from mcp_conformance.rules.rule import Findings, Violation, rule
from mcp_conformance.rules.server.client_features import ELICIT, ROOTS, SAMPLE
from mcp_conformance.rules.server.usage import error_of, failures, other_era, success_in_other_era, usages
from mcp_conformance.rules.traffic import Traffic
from mcp_conformance.spec.revisions import STATELESS, is_stateless
from mcp_conformance.wire.conversation import Call
from mcp_conformance.wire.profile import opening_requests, profile_of
from mcp_conformance.wire.recording import Recording
from mcp_conformance.wire.usage import ItemUsage

_INPUT_METHODS = {ELICIT, SAMPLE, ROOTS}


def _tried_in_both_eras(traffic: Traffic) -> list[ItemUsage]:
    if len(set(map(is_stateless, traffic.recording.revisions))) == 1:
        raise NotApplicableError("only one era of the protocol was tested")
    return [usage for usage in usages(traffic) if usage.calls and other_era(traffic).get((usage.kind, usage.name))]


@rule(
    "migration/works-in-both-eras",
    checks=("migration.works-without-session", "migration.works-in-session"),
    over=_tried_in_both_eras,
    absent="nothing was tried in both eras",
)
def works_in_both_eras(usage: ItemUsage, traffic: Traffic) -> Findings:
    """What works in one era of the protocol also works in the other."""
    failed = failures(usage, traffic)
    if not (worked := success_in_other_era(usage, failed, traffic)):
        return
    other = worked.connection.revision
    text = f"{error_of(failed[0])}; it worked in {other} and never in {traffic.revision}"
    if asked := sorted(_INPUT_METHODS.intersection(_requests_during(worked))):
        text += f". There it sends {' and '.join(asked)} as a request; here it must return an input-required result"
    elif "inputResponses" in worked.params:
        text += ". There it returns an input-required result; here it must send its question as a request"
    elif usage.kind == "tool" and traffic.profile.may_write(usage.name):
        text += ". It may write, so the cause may also be that its call there came first"
    yield Violation(text, failed[0])


def _requests_during(call: Call) -> Iterator[str]:
    """In a session they may also come on the GET stream, where only their time ties them to a call."""
    for message in call.connection.from_server:
        is_for_another = message.call and message.call.is_request and message.call is not call
        if message.is_request and call.reply and call.order < message.order < call.reply.order and not is_for_another:
            yield message.method


def migration_note(recording: Recording) -> str:
    """One line for a server that was asked for the stateless era and lacks it; empty for any other."""
    if not recording.revisions or not opening_requests(recording, "server/discover"):
        return ""
    profile = profile_of(recording, recording.revisions[0])
    if not profile.introduction or any(map(is_stateless, profile.spoken)):
        return ""
    connections = [each for each in recording.connections if each.judged_in]
    messages = [message for each in connections for message in each.from_server]
    asked = sorted({message.method for message in messages if message.is_request} & {*_INPUT_METHODS, "ping"})
    calls = [call for each in connections for call in each.calls]
    seen = {
        "the handshake": True,
        "session ids": any(each.session for each in connections),
        "the HTTP+SSE transport": profile.transport == "sse",
        f"requests to the client ({', '.join(asked)})": asked,
        "list_changed without subscriptions/listen": any(each.method.endswith("/list_changed") for each in messages),
        "resources/subscribe": dig(profile.capabilities, "resources", "subscribe") is True,
        "logging/setLevel": "logging" in profile.capabilities,
        "tasks in the core protocol": "tasks" in profile.capabilities,
        "resumable streams": any(event.id for call in calls if call.http for event in call.http.events),
    }
    relied_on = ", ".join(name for name, found in seen.items() if found)
    return f"The server does not speak {STATELESS[-1]}. It uses what that revision drops: {relied_on}."
