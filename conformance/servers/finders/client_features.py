"""The requests during which the server asks the client for sampling, roots or elicitation, in either era."""

from mcp_conformance.jsondata import Json, Object, as_object, dig
from mcp_conformance.rules.server.client_features import ROOTS, input_requests
from mcp_conformance.servers.context import ServerContext
from mcp_conformance.servers.finders import cached
from mcp_conformance.servers.finders.selection import at_least_one
from mcp_conformance.servers.finders.trials import Trial, all_trials


async def asking_with(context: ServerContext, *methods: str) -> list[tuple[Trial, Object]]:
    """Each trial that asked with one of these methods, and the params with which it first did."""
    found = []
    for trial, questions in await _questions_of_trials(context):
        if asked := [question for question in questions if dig(question, "method") in methods]:
            found.append((trial, as_object(asked[0].get("params"))))
    return at_least_one(found, f"nothing that the suite may use led to {' or '.join(methods)}")


@cached
async def _questions_of_trials(context: ServerContext) -> list[tuple[Trial, list[Json]]]:
    trials = [trial for trial in await all_trials(context) if trial.last.reply]
    if context.stateless:
        return [(trial, [each for call in trial.rounds for each in input_requests(call).values()]) for trial in trials]
    asked = {trial.first: [message.data for message in trial.first.received if message.is_request] for trial in trials}
    silent = [call for call, questions in asked.items() if not questions]
    # A session's server may ask on its GET stream, where only the order ties a question to a call.
    for connection in {call.connection for call in silent}:
        for message in connection.from_server:
            if message.is_request and message.call and not message.call.sent:
                open_calls = [call for call in silent if call.reply and call.order < message.order < call.reply.order]
                open_calls.sort(key=lambda call: call.order)
                # Many servers ask for roots by themselves, during whatever call is open.
                for call in open_calls[-1:] if message.method == ROOTS else open_calls:
                    asked[call].append(message.data)
    return [(trial, asked[trial.first]) for trial in trials]
