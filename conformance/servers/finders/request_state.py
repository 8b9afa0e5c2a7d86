"""Flows whose requestState can be tested, and what to put in its place."""

from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice

from mcp_conformance.checks.exceptions import NotTestableError
from mcp_conformance.jsondata import Json, Object, as_object, dig
from mcp_conformance.servers.context import ServerContext
from mcp_conformance.servers.driver.answers import retry_params
from mcp_conformance.servers.finders import subject
from mcp_conformance.servers.finders.flows import described, sample, some, state_of, with_each_method, working
from mcp_conformance.servers.finders.state_formats import MARK, forgeries, looks_protected, signature_in, wrongly_signed
from mcp_conformance.servers.finders.trials import Trial

_FREE_TEXT = {"type", "title", "description", "default"}
_MAX_HELD = 12
_MAX_FORGERIES = 4
_SHA_256_IN_BASE64 = 43  # anything shorter may be a random id
# Tells the client that no work is left which could excuse silence.
_GIVING_UP = {"action": "cancel"}


@dataclass
class Held:
    """A flow that waits for its last retry. State that is accepted there shows as a good result."""

    trial: Trial
    retry: Object
    given_nonsense: Trial  # the same retry with a state that means nothing

    @property
    def relies_on_state(self) -> bool:
        return bool(self.given_nonsense.first.reply) and not self.given_nonsense.succeeded

    @property
    def state(self) -> str:
        return str(self.retry["requestState"])

    def case(self, label: str, **changes: Json) -> Object:
        return described(self.trial) | {"label": label, "retry": self.retry | changes}


async def _held_flows(context: ServerContext) -> list[Held]:
    trials = [trial for trial in await context.once(working) if state_of(trial.rounds[-2])]
    # This fixture is known to check its state.
    trials.sort(key=lambda trial: "tampered_state" not in trial.first.label)
    found: list[Held] = []

    async def hold(trial: Trial) -> None:
        with suppress(NotTestableError):
            if all(held.given_nonsense.first.reply for held in found):  # or each would cost a timeout
                found.append(await _hold(context, trial))

    chosen = sample(context, some(trials, "no flow has a requestState"), _MAX_HELD)
    await context.each(chosen, hold)
    if not found:
        raise NotTestableError("no flow handed out a requestState again")
    return sorted(found, key=lambda held: trials.index(held.trial))


async def _hold(context: ServerContext, trial: Trial) -> Held:
    """Begins anew, since state may be good for one use."""
    client, request = await context.pool.main(), replace(trial.request, origin="trial")
    for _ in trial.rounds[1:]:
        asked = await client.send(request)
        if not asked.asks:
            raise NotTestableError("the flow went another way", asked)
        request = replace(request, params=retry_params(asked, request.answers))
    if not state_of(asked):
        raise NotTestableError("the flow went another way", asked)
    nonsense = replace(request, params=request.params | {"requestState": "nonsense"}, answers=_GIVING_UP)
    return Held(trial, request.params, replace(trial, rounds=[await client.send(nonsense)]))


@subject
async def flows_with_state(context: ServerContext) -> list[Json]:
    """One flow, with the params of its last `retry`, which has state."""
    held = (await context.once(_held_flows))[0]
    return [held.case(held.trial.first.label)]


@subject
async def surely_signed_flows(context: ServerContext) -> list[Json]:
    """Flows that certainly sign their state and read it, each with a last `retry` whose signature is wrong."""
    flows = [held for held in await context.once(_held_flows) if _is_surely_signed(held)]
    return some(_with_wrong_signatures(flows), "no requestState that is read shows a whole signature")


@subject
async def signed_flows(context: ServerContext) -> list[Json]:
    """The same, where the signature is short or the state seems not to matter."""
    flows = [
        held for held in await context.once(_held_flows) if signature_in(held.state) and not _is_surely_signed(held)
    ]
    return some(_with_wrong_signatures(flows), "no other requestState shows a signature")


def _is_surely_signed(held: Held) -> bool:
    return held.relies_on_state and len(signature_in(held.state)) >= _SHA_256_IN_BASE64


def _with_wrong_signatures(flows: list[Held]) -> list[Object]:
    """Any flow may forget to verify, but one verifier serves them all."""
    return [
        held.case(flaw, requestState=state)
        for held in flows
        for flaw, state in islice(wrongly_signed(held.state).items(), None if held is flows[0] else 1)
    ]


@subject
async def forged_states(context: ServerContext) -> list[Json]:
    """The `params` of last retries, with one value in their state changed to hold the `mark`."""
    readable = [held for held in await context.once(_held_flows) if any(forgeries(held.state))]
    chosen = sample(context, [held.trial for held in readable])
    found = [
        held.trial.data | {"params": held.retry | {"requestState": state}, "mark": str(MARK)}
        for held in readable
        if held.trial in chosen
        for state in islice(forgeries(held.state), _MAX_FORGERIES)
    ]
    return some(found, "no requestState can be read")


@subject
async def flow_pairs(context: ServerContext) -> list[Json]:
    """Flows, each with a last `retry` whose state was issued for an `other` flow, or for other arguments."""
    flows = await context.once(_held_flows)
    checking = [held for held in flows if held.relies_on_state]
    chosen = with_each_method([], [held.trial for held in checking])
    found = []
    for held in checking:
        if held.trial in chosen and (other := _closest(held, flows)):
            case = held.case(f"the state of {other.trial.first.label}", requestState=other.state)
            found.append(case | {"other": other.trial.data})
        if looks_protected(held.state) and held.retry.get("arguments") and (marked := _marked_params(held.trial)):
            case = held.case("the state of other arguments", arguments=marked["arguments"])
            found.append(case | {"other": held.trial.data | {"params": marked}})
    return some(found, "no flow that checks its state has another to exchange it with")


def _closest(held: Held, flows: list[Held]) -> Held | None:
    """The flow whose state would pass most easily. A plain state that two flows share belongs to both."""
    others = [each for each in flows if each is not held and (each.state != held.state or signature_in(held.state))]

    def distance(other: Held) -> tuple[bool, bool]:
        mine, theirs = held.trial, other.trial
        return mine.request.method != theirs.request.method, len(mine.rounds) != len(theirs.rounds)

    return min(others, key=distance, default=None)


@subject
async def marked_flows(context: ServerContext) -> list[Json]:
    """Flows with state that take free text, each with `marked` params that hold the `mark` there."""
    trials = [trial for trial in await context.once(working) if state_of(trial.first) and _marked_params(trial)]
    chosen = some(sample(context, trials, 2), "no flow with a requestState takes free text")
    return [trial.data | {"marked": _marked_params(trial), "mark": str(MARK)} for trial in chosen]


def _marked_params(trial: Trial) -> Object | None:
    params: Object = trial.request.params
    arguments = as_object(params.get("arguments"))
    if trial.request.method == "tools/call":
        fields = as_object(dig(trial.item, "inputSchema", "properties"))
        names = [
            name for name, field in fields.items() if dig(field, "type") == "string" and field.keys() <= _FREE_TEXT
        ]
    else:
        names = list(arguments)
    # An argument that had to be given matters more than one that was left out.
    name = min(names, key=lambda each: each not in arguments, default=None)
    return None if name is None else params | {"arguments": arguments | {name: f"text {MARK}"}}
