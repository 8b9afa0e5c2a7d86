"""The requests during which the server asks the client for sampling, roots or elicitation, in either era."""

from mcp_conformance.jsondata import Json, Object, as_object, dig
from mcp_conformance.rules.server.client_features import ELICIT, ROOTS, SAMPLE, input_requests
from mcp_conformance.servers.context import ServerContext
from mcp_conformance.servers.finders.flows import at_least_one
from mcp_conformance.servers.finders.trials import Trial, all_trials


async def asking_with(context: ServerContext, *methods: str) -> list[tuple[Trial, Object]]:
    """Each trial that asked with one of these methods, and the params with which it first did."""
    found = []
    for trial in await context.once(all_trials):
        asked = [question for question in _questions(trial) if dig(question, "method") in methods]
        if asked and trial.rounds[-1].reply:
            found.append((trial, as_object(asked[0].get("params"))))
    return at_least_one(found, f"nothing that the suite may use led to {' or '.join(methods)}")


async def asking_requests(context: ServerContext) -> list[Object]:
    return [trial.data for trial, _ in await asking_with(context, ELICIT, SAMPLE, ROOTS)]


def _questions(trial: Trial) -> list[Json]:
    call = trial.first
    if call.connection.stateless:
        return [question for each in trial.rounds for question in input_requests(each).values()]
    messages = call.received
    if not any(message.is_request for message in messages) and call.reply:
        # A session's server may ask on its GET stream, where only the order ties the question to a call.
        streams = [each for each in call.connection.calls if each.http and not each.sent]
        messages = [
            message for each in streams for message in each.received if call.order < message.order < call.reply.order
        ]
    return [message.data for message in messages if message.is_request]
