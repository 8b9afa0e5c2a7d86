"""Origins that a server should refuse, and requests that bring out what it does with its streams."""

from mcp_conformance.checks.exceptions import NotApplicableError, NotTestableError
from mcp_conformance.jsondata import Json, Object
from mcp_conformance.servers.context import ServerContext
from mcp_conformance.servers.driver.requests import Request
from mcp_conformance.servers.finders import subject
from mcp_conformance.servers.finders.trials import Trial, all_trials

_FOREIGN_HOST = "elsewhere.invalid"


@subject
async def foreign_origin(context: ServerContext) -> list[Json]:
    """An Origin that is invalid for this server. A remote one has a policy of its own, which shows in a refusal."""
    origin = f"https://{_FOREIGN_HOST}"
    if not context.endpoint.local:
        probe = await (await context.pool.main()).send(Request(context.probe_method, headers={"Origin": origin}))
        if probe.result is not None:
            raise NotTestableError("it serves any Origin, which a remote server may choose; run it locally to check")
    return [origin]


@subject
async def lookalike_origins(context: ServerContext) -> list[Json]:
    """Headers that pass a careless comparison with the server's own name, or with the Host of the same request."""
    await context.once(foreign_origin)
    scheme, port = context.url.scheme, f":{context.url.port}" if context.url.port else ""
    own_names = ["localhost", "127.0.0.1"] if context.endpoint.local else [str(context.url.hostname)]
    hosts = [f"{name}.{_FOREIGN_HOST}{port}" for name in own_names]
    # A remote server may trust its own domain, so only a local one is tried with its name at the end.
    hosts.append(f"{_FOREIGN_HOST}-localhost{port}" if context.endpoint.local else f"not-{own_names[0]}.invalid")
    found = [{"label": f"Origin: {scheme}://{host}", "headers": {"Origin": f"{scheme}://{host}"}} for host in hosts]
    if context.endpoint.local:
        rebound = {"Host": _FOREIGN_HOST + port, "Origin": f"{scheme}://{_FOREIGN_HOST}{port}"}
        found.append({"label": "a foreign Host and the same Origin, as under DNS rebinding", "headers": rebound})
    return list(found)


@subject
async def resumable_request(context: ServerContext) -> list[Json]:
    """One working request whose answer came in events with ids."""
    tried = [trial for trial in await context.once(all_trials) if trial.succeeded]
    for trial in sorted(tried, key=lambda trial: len(trial.first.received)):
        asks = any(message.is_request for message in trial.first.received)
        if not asks and trial.first.http and any(event.id for event in trial.first.http.events):
            return [trial.data]
    raise NotApplicableError("no answer came in events with ids")


@subject
async def announcing_request(context: ServerContext) -> list[Json]:
    """One working request, and a `notification` that came on the GET stream just once while it ran."""
    for trial in await context.once(all_trials):
        heard = _heard_meanwhile(trial) if trial.succeeded else []
        if single := next((message for message in heard if heard.count(message) == 1), None):
            return [trial.data | {"notification": single}]
    raise NotApplicableError("nothing that the suite may use led to a notification on the GET stream")


def _heard_meanwhile(trial: Trial) -> list[Object]:
    call = trial.first
    messages = (message for message in call.connection.from_server if message.call and not message.call.sent)
    meanwhile = (message for message in messages if call.reply and call.order < message.order < call.reply.order)
    return [message.data for message in meanwhile if message.is_notification and "progressToken" not in message.params]
