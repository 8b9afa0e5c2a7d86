"""A stateless server is a state machine with one state: no history changes how it treats a request.

The model is a table of how each request was treated when it was sent alone. A history is a list of moves. Each sends
one request, and either leaves it in flight or waits for all that are.
"""

from contextlib import suppress
from dataclasses import dataclass, replace
from importlib import import_module
from itertools import product
from typing import NamedTuple

import anyio.to_thread

from mcp_conformance.checks.check import CheckResult
from mcp_conformance.checks.exceptions import NotTestableError
from mcp_conformance.jsondata import Json, Object, as_object, dig
from mcp_conformance.reports.model import Outcome
from mcp_conformance.rules.server.logging import LOG
from mcp_conformance.servers.checks import Cases, ServerContext, check
from mcp_conformance.servers.driver.client import Client
from mcp_conformance.servers.driver.requests import Request
from mcp_conformance.servers.finders.trials import all_trials
from mcp_conformance.servers.finders.working import cheapest_first
from mcp_conformance.servers.properties import paste
from mcp_conformance.servers.properties.plan import BudgetSpentError
from mcp_conformance.wire.conversation import Call

_ID = "statelessness/interleaved-metadata"
# From the least context to the most, so that in the model no request follows one that it could borrow from.
_METADATA: dict[str, Object] = {
    "an unsupported version": {"protocolVersion": "1999-01-01", "clientCapabilities": {}},
    "no capabilities": {"clientCapabilities": {}},
    "another client's name": {"clientCapabilities": {"roots": {}}, "clientInfo": {"name": "another", "version": "2"}},
    "all capabilities": {},
    "a log level": {"logLevel": "debug"},
}
_PAIRS = [
    ("a log level", "no capabilities"),
    ("all capabilities", "an unsupported version"),
    ("all capabilities", "another client's name"),
]
# Has each of those pairs, and the most context at both ends, where a race takes it from.
_SEQUENCE = (
    "a log level",
    "no capabilities",
    "all capabilities",
    "an unsupported version",
    "all capabilities",
    "another client's name",
    "a log level",
)
_CONTEXT_ERRORS = (-32021, -32022)
_DRAWS = 4  # unless --mcp-examples asks for a deeper run
_LONGEST_HISTORY = 5
_HISTORIES_TO_SHRINK = 30
_REPEATS = 3


class Move(NamedTuple):
    sample: int
    metadata: str
    left_open: bool = False


History = tuple[Move, ...]


class Behaviour(NamedTuple):
    code: Json  # None for a result
    asked: tuple[str, ...] | None  # the kinds of input
    logged: bool  # though it set no level; with one, a server is free to log or not

    def __str__(self) -> str:
        kind = "a result" if self.asked is None else f"a request for {' and '.join(self.asked) or 'a retry'}"
        return (kind if self.code is None else f"error {self.code!s:.20}") + (" with logs" if self.logged else "")

    @property
    def pattern(self) -> Object:
        if self.code is not None:
            return {"error": {"code": self.code}}
        if self.asked is None:
            return {"result": {"resultType": {"$$not": "input_required"}}}
        kinds = [{"method": method} for method in self.asked]
        exactly = {"$$every": {"$$anyOf": kinds}, "$$allOf": [{"$$contains": kind} for kind in kinds]}
        return {"result": {"resultType": "input_required"} | ({"inputRequests": exactly} if kinds else {})}


@dataclass
class Difference:
    history: History
    index: int  # of the move that was treated otherwise than alone
    behaviour: Behaviour
    calls: list[Call]


class Replayer:
    def __init__(self, client: Client, samples: list[Request]) -> None:
        self._client, self.samples = client, samples
        self.model: dict[tuple[int, str], Behaviour] = {}
        self.played: dict[History, Difference | None] = {}
        self.has_written = False  # while the model was made

    def request(self, move: Move) -> Request:
        return replace(self.samples[move.sample], meta=_METADATA[move.metadata], origin=_ID)

    async def learn(self) -> None:
        await self._send((Move(0, "no capabilities"),))  # displaces what other checks may have left
        for metadata, sample in product(_METADATA, range(len(self.samples))):
            [call] = await self._send((Move(sample, metadata),))
            if call.note.may_write and call.succeeded and not call.asks:
                self.has_written = True
                return
            behaviour = _behaviour(call)
            if behaviour and (behaviour.code in (None, *_CONTEXT_ERRORS) or not call.valid):
                self.model[sample, metadata] = behaviour

    async def differs(self, history: History) -> bool:
        """A server may vary for reasons of its own, so a difference counts only if it repeats."""
        if history not in self.played:
            difference = await self._play(history)
            for _ in range(_REPEATS - 1):
                difference = difference and await self._play(history)
            self.played[history] = difference
        return self.played[history] is not None

    async def passes_fixed_sequences(self) -> bool:
        """A first pass, in few requests. Where it finds a difference, short histories must confirm it."""
        for sample, left_open in product(range(len(self.samples)), (False, True)):
            sequence = tuple(Move(sample, metadata, left_open) for metadata in _SEQUENCE)
            if await self._play(sequence):
                return False
            self.played[sequence] = None
        return True

    async def _play(self, history: History) -> Difference | None:
        calls = await self._send(history)
        for index, (move, call) in enumerate(zip(history, calls, strict=True)):
            behaviour, alone = _behaviour(call), self.model.get(move[:2])
            if not behaviour or not alone:
                continue
            if alone.logged or (self._client.channel.one_stream and _overlaps(history, index)):
                behaviour = behaviour._replace(logged=alone.logged)  # on one stream, a log may be another request's
            if behaviour != alone:
                return Difference(history, index, behaviour, calls)
        return None

    async def _send(self, history: History) -> list[Call]:
        calls: list[Call] = []
        for index, move in enumerate(history):
            calls.append(self._client.begin(self.request(move)))
            if not _waits(history, index):
                continue
            for call in calls:
                if not call.reply and not (await self._client.finish(call)).reply and not call.http:
                    raise NotTestableError(f"{call.label} got {call.outcome}", call)
        self._client.endpoint.refusals.review(calls)
        for index, call in enumerate(calls):
            usual = self.model.get(history[index][:2])
            code = dig(call.error, "code")
            if not call.refused or code in _CONTEXT_ERRORS or (code and usual and usual.code == code):
                continue
            if _overlaps(history, index):  # a server may shed load in any way that it likes
                self._client.endpoint.refusals.disregard(call, "it was refused while other requests were open")
                self._client.endpoint.refusals.retried.add(call)
            else:
                await self._client.retries.confirm(call)  # it may have met a rate limit
        return calls


@check(
    _ID,
    checks="statelessness.no-carried-context",
    implied_by=(
        "statelessness/capabilities-not-carried",
        "statelessness/version-not-carried",
        "statelessness/log-level-not-carried",
        "input-required/declared-capability",
        "logging/opt-in",
    ),
    alone=True,  # or the requests of other checks would become part of each history
)
async def interleaved_metadata(context: ServerContext, cases: Cases) -> CheckResult:
    """A request is treated as if it were alone, whatever the metadata of those around it."""
    samples = await _samples(context)
    async with context.pool.client("own") as client:
        replayer = Replayer(client, samples)
        with suppress(BudgetSpentError):
            await replayer.learn()
            if replayer.has_written:  # it did without its question, so it may not be repeated
                replayer = Replayer(client, samples[1:])
                await replayer.learn()
            pairs = [] if await replayer.passes_fixed_sequences() else _pairs(len(replayer.samples))
            # Without a request that asks for input, the fixed histories cover all that can be seen.
            asks = any(behaviour.asked for behaviour in replayer.model.values())
            draws = context.settings.examples or (_DRAWS if asks else 0)
            if not any([await replayer.differs(history) for history in pairs]) and draws:
                await _draw(replayer, draws, context.settings.seed)
    if differences := list(filter(None, replayer.played.values())):
        return _failure(replayer, min(differences, key=_size), context.revision)
    if not replayer.played or all(behaviour.code for behaviour in replayer.model.values()):
        raise NotTestableError("no request was served")
    return CheckResult(Outcome.PASSED, f"{len(replayer.played):,} histories")


async def _samples(context: ServerContext) -> list[Request]:
    """One request that asks for input, which shows its capabilities, and one that may log.

    Both are sent many times, so a tool that may write is taken only for its question, which is never answered.
    """
    trials = cheapest_first([trial for trial in await all_trials(context) if trial.succeeded])
    asking = [trial.request for trial in trials if trial.first.asks]
    direct = [trial.request for trial in trials if not trial.first.asks and not trial.may_write]
    logging = [request for request in direct if request.params.get("name") == "test_logging_tool"]
    return asking[:1] + [*logging, *direct, Request(context.probe_method)][:1]


def _pairs(samples: int) -> list[History]:
    pairs = [*_PAIRS, *(pair[::-1] for pair in _PAIRS)]
    return [
        (Move(sample, first, left_open), Move(sample, second))
        for left_open, sample, (first, second) in product((False, True), range(samples), pairs)
    ]


async def _draw(replayer: Replayer, examples: int, seed: int) -> None:
    # Hypothesis is slow to import, and other checks are waiting to send.
    await anyio.to_thread.run_sync(import_module, "mcp_conformance.servers.properties.search")
    from hypothesis import strategies as st

    from mcp_conformance.servers.properties.search import search

    samples = st.sampled_from(range(len(replayer.samples)))
    moves = st.builds(Move, samples, st.sampled_from(list(_METADATA)), st.booleans())
    most = len(replayer.played) + examples + _HISTORIES_TO_SHRINK

    async def fails(history: list[Move]) -> bool:
        if len(replayer.played) >= most:
            raise BudgetSpentError
        return await replayer.differs(tuple(history))

    await search(st.lists(moves, min_size=2, max_size=_LONGEST_HISTORY), fails, examples=examples, seed=seed)


def _behaviour(call: Call) -> Behaviour | None:
    if not call.reply or call.disregarded or call.status in (401, 403):
        return None
    requests = as_object(dig(call.result, "inputRequests")).values()
    asked = tuple(sorted({str(dig(request, "method"))[:40] for request in requests})) if call.asks else None
    logged = not call.meta("logLevel") and any(message.method == LOG for message in call.received)
    return Behaviour(dig(call.error, "code"), asked, logged)


def _waits(history: History, index: int) -> bool:
    return not history[index].left_open or index == len(history) - 1


def _overlaps(history: History, index: int) -> bool:
    return not _waits(history, index) or (index > 0 and history[index - 1].left_open)


def _size(difference: Difference) -> tuple[int, int]:
    return len(difference.history), sum(move.left_open for move in difference.history)


def _failure(replayer: Replayer, difference: Difference, revision: str) -> CheckResult:
    history, index, behaviour = difference.history, difference.index, difference.behaviour
    alone, overlaps = replayer.model[history[index][:2]], _overlaps(history, index)
    sample = difference.calls[index].label
    others = ", ".join(move.metadata for at, move in enumerate(history) if at != index)
    text = (
        f"{sample} with {history[index].metadata} gets {alone} when sent alone, "
        f"but {behaviour} when sent {'together' if overlaps else 'in turn'} with requests that have {others}"
    )
    expect = alone.pattern | ({"notifications": {"$$every": {"method": {"$$not": LOG}}}} if behaviour.logged else {})
    scenario = paste.scenario("interleaved-metadata", revision, _steps(replayer, history, index, expect))
    return CheckResult(Outcome.FAILED, f"{text}\n{scenario}", list(difference.calls), [sample])


def _steps(replayer: Replayer, history: History, judged: int, expect: Object) -> list[Object]:
    steps: list[Object] = []
    waits: list[Object] = []
    for index, move in enumerate(history):
        step, expected = paste.sending(replayer.request(move)), {"expect": expect} if index == judged else {}
        if _overlaps(history, index):
            steps.append(step | {"start": f"request{index}"})
            # Any of the requests that overlap may be the one that loses the race next time.
            alone = replayer.model[move[:2]].pattern if move[:2] in replayer.model else {}
            waits.append({"wait": f"request{index}", "expect": {"answered": True} | alone} | expected)
        else:
            steps.append(step | expected)
        if _waits(history, index):
            steps, waits = steps + waits, []
    return steps
