"""Origins that a server should refuse, and requests that bring out what it does with its streams."""

from mcp_conformance.client.lane import Lane
from mcp_conformance.client.obstacles import NotApplicableError, NotTestableError
from mcp_conformance.client.requests import Request
from mcp_conformance.jsondata import Json, Object
from mcp_conformance.subjects import subject
from mcp_conformance.subjects.trials import Trial, all_trials

_FOREIGN_HOST = "elsewhere.invalid"


@subject
async def foreign_origin(lane: Lane) -> list[Json]:
    """An Origin that is invalid for this server. A remote one has a policy of its own, which shows in a refusal."""
    origin = f"https://{_FOREIGN_HOST}"
    if not lane.endpoint.local:
        probe = await (await lane.main()).send(Request(lane.probe_method, headers={"Origin": origin}))
        if probe.result is not None:
            raise NotTestableError("it serves any Origin, which a remote server may choose; run it locally to check")
    return [origin]


@subject
async def lookalike_origins(lane: Lane) -> list[Json]:
    """Headers that pass a careless comparison with the server's own name, or with the Host of the same request."""
    await lane.once(foreign_origin)
    scheme, port = lane.url.scheme, f":{lane.url.port}" if lane.url.port else ""
    own_names = ["localhost", "127.0.0.1"] if lane.endpoint.local else [str(lane.url.hostname)]
    hosts = [f"{name}.{_FOREIGN_HOST}{port}" for name in own_names]
    # A remote server may trust its own domain, so only a local one is tried with its name at the end.
    hosts.append(f"{_FOREIGN_HOST}-localhost{port}" if lane.endpoint.local else f"not-{own_names[0]}.invalid")
    found = [{"label": f"Origin: {scheme}://{host}", "headers": {"Origin": f"{scheme}://{host}"}} for host in hosts]
    if lane.endpoint.local:
        rebound = {"Host": _FOREIGN_HOST + port, "Origin": f"{scheme}://{_FOREIGN_HOST}{port}"}
        found.append({"label": "a foreign Host and the same Origin, as under DNS rebinding", "headers": rebound})
    return list(found)


@subject
async def resumable_request(lane: Lane) -> list[Json]:
    """One working request whose answer came in events with ids."""
    tried = [trial for trial in await lane.once(all_trials) if trial.succeeded]
    for trial in sorted(tried, key=lambda trial: len(trial.first.frames)):
        asks = any(frame.is_request for frame in trial.first.frames)
        if not asks and trial.first.http and any(event.id for event in trial.first.http.events):
            return [trial.data]
    raise NotApplicableError("no answer came in events with ids")


@subject
async def announcing_request(lane: Lane) -> list[Json]:
    """One working request, and a `notification` that came on the GET stream just once while it ran."""
    for trial in await lane.once(all_trials):
        heard = _heard_meanwhile(trial) if trial.succeeded else []
        if single := next((message for message in heard if heard.count(message) == 1), None):
            return [trial.data | {"notification": single}]
    raise NotApplicableError("nothing that the suite may use led to a notification on the GET stream")


def _heard_meanwhile(trial: Trial) -> list[Object]:
    call = trial.first
    frames = (frame for frame in call.transcript.frames if frame.exchange and not frame.exchange.sent)
    meanwhile = (frame for frame in frames if call.reply and call.order < frame.order < call.reply.order)
    return [frame.message for frame in meanwhile if frame.is_notification and "progressToken" not in frame.params]
