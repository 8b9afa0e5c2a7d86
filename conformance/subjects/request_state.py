"""Flows whose requestState can be tested, and what to put in its place."""

import base64
import json
import re
from collections.abc import Iterator
from contextlib import suppress

from mcp_conformance.client.lane import Lane
from mcp_conformance.jsondata import Json, Object, as_object, dig
from mcp_conformance.subjects import subject
from mcp_conformance.subjects.flows import described, sample, some, state_of, working
from mcp_conformance.subjects.trials import Trial

# A value that no server would come up with, so that a result which holds it shows where it came from.
MARK = 73195
_SIGNED = re.compile(r"(.+)\.[\w+/-]{32,}=*", re.ASCII)
_FREE_TEXT = {"type", "title", "description", "default"}
_MAX_FORGERIES = 4


async def _with_state(lane: Lane) -> list[Trial]:
    return some([trial for trial in await lane.once(working) if state_of(trial.first)], "no flow has a requestState")


@subject
async def flows_with_state(lane: Lane) -> list[Json]:
    return list(map(described, sample(lane, await _with_state(lane), 1)))


@subject
async def signed_flows(lane: Lane) -> list[Json]:
    """Flows whose state is readable JSON with what can only be a signature after it."""
    trials = [
        trial
        for trial in await _with_state(lane)
        if (signed := _SIGNED.fullmatch(state_of(trial.first))) and any(_readable_parts(signed[1]))
    ]
    return list(map(described, some(sample(lane, trials, 1), "no requestState shows a signature")))


@subject
async def forged_states(lane: Lane) -> list[Json]:
    """The last round of flows whose state can be read, with one value in that state changed to hold the `mark`."""
    found = []
    for trial in sample(lane, await _with_state(lane)):
        params = {key: value for key, value in trial.rounds[-1].params.items() if key != "_meta"}
        forgeries = list(_forgeries(state_of(trial.rounds[-2])))[:_MAX_FORGERIES]
        found += [trial.data | {"params": params | {"requestState": state}, "mark": str(MARK)} for state in forgeries]
    return some(found, "no requestState can be read")


@subject
async def flow_pairs(lane: Lane) -> list[Json]:
    """A flow that ends after one retry, and an `other` whose state is not meant for it."""
    trials = await _with_state(lane)
    short = [trial for trial in trials if len(trial.rounds) == 2]
    # This fixture is known to check its state.
    short.sort(key=lambda trial: "tampered_state" not in trial.first.subject)
    pairs = [
        trial.data | {"other": other.data, "label": f"{trial.first.subject} given the state of {other.first.subject}"}
        for trial in short[:1]
        for other in trials
        if state_of(other.first) != state_of(trial.first)
    ]
    return some(pairs[:1], "no two flows have states to exchange")


@subject
async def marked_flows(lane: Lane) -> list[Json]:
    """Flows with state that take free text, each with `marked` params that hold the `mark` there."""
    trials = [trial for trial in await _with_state(lane) if _text_argument(trial)]
    found = []
    for trial in some(sample(lane, trials, 2), "no flow with a requestState takes free text"):
        arguments = trial.request.params["arguments"] | {_text_argument(trial): f"text {MARK}"}
        found.append(trial.data | {"marked": trial.request.params | {"arguments": arguments}, "mark": str(MARK)})
    return found


def _text_argument(trial: Trial) -> str | None:
    if trial.request.method == "prompts/get":
        return next(iter(trial.request.params["arguments"]), None)
    properties = as_object(dig(trial.item, "inputSchema", "properties"))
    texts = [name for name, schema in properties.items() if dig(schema, "type") == "string"]
    return next((name for name in texts if properties[name].keys() <= _FREE_TEXT), None)


def _readable_parts(state: str) -> Iterator[tuple[str, Object]]:
    """The state, or those of its dot-separated parts, that are a JSON object: as it is, or in base64."""
    with suppress(ValueError, RecursionError):
        yield state, as_object(json.loads(state))
        return
    for part in state.split(".")[:3]:
        with suppress(ValueError, RecursionError):
            yield part, as_object(json.loads(base64.urlsafe_b64decode(part + "==")))


def _forgeries(state: str) -> Iterator[str]:
    for part, payload in _readable_parts(state):
        for forged in _each_value_marked(payload):
            text = json.dumps(forged, separators=(",", ":"))
            if not part.lstrip().startswith("{"):
                # Trailing spaces make padding needless, which some decoders demand and others refuse.
                text = base64.urlsafe_b64encode((text + " " * (-len(text) % 3)).encode()).decode()
            yield state.replace(part, text)


def _each_value_marked(payload: Object, depth: int = 4) -> Iterator[Object]:
    for key, value in list(payload.items())[:20]:
        if isinstance(value, dict) and depth:
            yield from (payload | {key: inner} for inner in _each_value_marked(value, depth - 1))
        elif isinstance(value, str):
            yield payload | {key: f"{value}{MARK}"}
        elif type(value) in (int, float):
            yield payload | {key: MARK}
