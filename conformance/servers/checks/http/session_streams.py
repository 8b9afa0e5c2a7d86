"""Which stream of a session a message comes on, tested with requests that are known to cause one."""

from mcp_conformance.jsondata import Object, dig
from mcp_conformance.servers.checks import Case, Cases, ServerContext, check
from mcp_conformance.servers.finders.trials import all_trials
from mcp_conformance.servers.other_clients import on_get_stream_during
from mcp_conformance.servers.scenario.patterns import RESULT
from mcp_conformance.wire.conversation import Call


@check("sessions/replay-same-stream", connection="own")
async def replay_same_stream(context: ServerContext, cases: Cases) -> None:
    """Resuming one request's stream brings nothing of another's."""
    trials = [trial for trial in await all_trials(context) if trial.succeeded and _is_resumable(trial.first)]
    for trial in sorted(trials, key=lambda trial: (trial.may_write, len(trial.first.received)))[:1]:
        async with cases.case(trial.label) as case:
            with_ids = {"events": {"$$contains": {"id": {"$$exists": True}}}}
            first = await case.run(trial.step(meta={"progressToken": "first-stream"}, assume=with_ids))
            await case.run(trial.step(meta={"progressToken": "second-stream"}, assume=RESULT))
            cursor = [event["id"] for event in first["events"] if "id" in event][-1]
            await case.step(http="GET", headers={"Last-Event-ID": cursor}, start="resumed")
            [replay] = await _read_streams(case, "resumed")
            results = [each for each in replay["responses"] if "result" in each and each.get("id") != first.get("id")]
            progress = [each for each in replay["progress"] if dig(each, "progressToken") == "second-stream"]
            case.require(not results and not progress, "the resumed stream carried a message of another request")


@check(
    "sessions/one-get-stream-for-calls",
    checks="sessions.no-broadcast",
    connection="fresh",
    alone=True,
    implied_by=("sessions/one-get-stream", "sessions/no-broadcast"),
)
async def one_get_stream_for_calls(context: ServerContext, cases: Cases) -> None:
    """With two GET streams open, what a request gives rise to comes on only one."""
    trials = [trial for trial in await all_trials(context) if trial.succeeded and _announced(trial.first)]
    for trial in trials[:1]:
        notification = _announced(trial.first)
        notified = {"notifications": {"$$contains": {"$$equals": notification}}}
        async with cases.case(trial.label) as case:
            await case.step(send="initialize", assume=RESULT)
            await case.step(notify="notifications/initialized")
            await case.step(http="GET", start="first", assume={"status": 200})
            await case.step(http="GET", start="second", assume={"status": {"$$exists": True}})
            # A server may greet each stream in the same words.
            await case.step(check=await _read_streams(case, "first"), assume=[{"$$not": notified}])
            await case.run(trial.step(answers=trial.answers))
            streams = await _read_streams(case, "first", "second")
            await case.step(check=streams, assume={"$$contains": notified}, otherwise="no notification came")
            copies = [stream for stream in streams if notification in stream["notifications"]]
            case.require(len(copies) < 2, f"{notification['method']} came on both GET streams")


async def _read_streams(case: Case, *names: str) -> list[Object]:
    """Streams have no order between them, so a message gets the time of three requests to arrive."""
    for _ in range(3):
        await case.step(send=case.context.probe_method)
    return [await case.step(wait=name, assume={"messages": {"$$exists": True}}) for name in names]


def _is_resumable(call: Call) -> bool:
    return bool(not call.asked_client and call.http and any(event.id for event in call.http.events))


def _announced(call: Call) -> Object:
    """A notification that came on the GET stream just once while a request ran."""
    messages = on_get_stream_during(call)
    found = [each.data for each in messages if each.is_notification and "progressToken" not in each.params]
    return next((notification for notification in found if found.count(notification) == 1), {})
