"""Calls tools with generated arguments, within a budget, and keeps what came of each call."""

import json
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace

from mcp_conformance.checks.exceptions import NotTestableError
from mcp_conformance.jsondata import Json, Object, as_object, dig
from mcp_conformance.schemas.examples import Breach, Unsatisfiable, boundaries, breaches, example
from mcp_conformance.schemas.validity import violations
from mcp_conformance.servers.context import ServerContext
from mcp_conformance.servers.driver.listings import read_list
from mcp_conformance.servers.driver.requests import Request
from mcp_conformance.servers.finders.tools import is_rate_limited
from mcp_conformance.servers.finders.trials import Trial, tool_trials
from mcp_conformance.spec.fixtures import fixtures
from mcp_conformance.wire.conversation import Call
from mcp_conformance.wire.records import End

# The first five hold unless --mcp-examples asks for a deeper run.
_CALLS_AN_ERA = 150
_MOST_TOOLS = 30
_MOST_DRAWS = 10
_SECONDS_A_TOOL = 2
_SECONDS_AN_ERA = 10
_CALLS_TO_SHRINK = 60
_TOOLS_TO_SHRINK = 3
_MOST_DEATHS = 4  # each costs a process start
_PARAMETER_KEYWORDS = ("properties", "required", "patternProperties", "$ref", "allOf", "anyOf", "oneOf", "if")


class EnoughError(Exception):
    """Ends a search whose budget is spent."""


@dataclass
class GeneratedCall(Trial):
    breach: Breach | None = None  # how its arguments break the schema


@dataclass
class Exploration:
    calls: list[GeneratedCall] = field(default_factory=list)
    left_out: int = 0  # tools that the budget did not reach
    obstacles: dict[str, str] = field(default_factory=dict)  # why a tool got fewer calls than planned, by name


class Explorer:
    """One call at a time, so that a crash has one possible cause. `is_faulty` says which calls are worth shrinking."""

    def __init__(self, context: ServerContext, is_faulty: Callable[[GeneratedCall], bool]) -> None:
        self._lane, self._is_faulty = context, is_faulty
        self._deep = context.settings.examples
        self._found = Exploration()
        self._made: dict[str, GeneratedCall] = {}
        self._seconds = defaultdict[str, float](float)  # spent waiting, by tool
        self._kinds = Counter[tuple[str, str]]()  # of the breaches chosen so far
        self._removed: set[str] = set()
        self._deaths = self._shrunk = 0

    async def run(self) -> Exploration:
        for trial in await self._lane.once(tool_trials):
            self._keep(GeneratedCall(trial.item, trial.request, trial.rounds))
        await self._forget_removed_tools()
        tools = self._tools_with_parameters()
        chosen = tools if self._deep else tools[:_MOST_TOOLS]
        self._found.left_out = len(tools) - len(chosen)
        for tool in chosen:
            try:
                await self._explore(tool, share=_CALLS_AN_ERA // len(chosen))
            except (Unsatisfiable, NotTestableError) as obstacle:
                self._found.obstacles[tool["name"]] = str(obstacle)
        return self._found

    async def _forget_removed_tools(self) -> None:
        """A list may change, so what went wrong with a tool counts only if it is still listed."""
        if not any(map(self._is_faulty, self._found.calls)):
            return
        listing = await read_list(await self._lane.pool.main(), Request("tools/list", origin="generated"))
        if listing.complete:
            self._removed = self._lane.call_policy.tools.keys() - set(map(str, listing.names))
            self._found.calls = [call for call in self._found.calls if call.item["name"] not in self._removed]

    def _tools_with_parameters(self) -> list[Object]:
        """The user's named tools first, then those whose trial worked, since only they can be seen to refuse."""
        call_policy = self._lane.call_policy
        special = call_policy.fixtures & fixtures("special")
        tools = [
            call_policy.tools[name] for name in call_policy.allowed if name not in special and name not in self._removed
        ]
        working = {call.item["name"] for call in self._found.calls if call.succeeded}
        ranked = sorted(tools, key=lambda tool: (tool["name"] not in call_policy.chosen, tool["name"] not in working))
        return list(filter(has_parameters, ranked))

    async def _explore(self, tool: Object, share: int) -> None:
        schema = tool["inputSchema"]
        plain = example(schema)
        edges = [value for value in boundaries(schema)[1:] if isinstance(value, dict)]
        wrong = breaches(schema)
        if not self._deep:
            edges, wrong = edges[: share * 2 // 5], self._least_tried(wrong, share // 2)
        if not isinstance(plain, dict):
            raise Unsatisfiable("its inputSchema does not describe an object")
        first = await self._call(tool, plain)
        if not first.rounds[-1].reply:
            return
        faulty = [arguments for arguments in edges if self._is_faulty(await self._call(tool, arguments))]
        await self._break(tool, wrong)
        draws = self._deep or min(_MOST_DRAWS, share - len(edges) - len(wrong))
        # The official fixtures do nothing with their arguments that the edges would not show.
        worth_drawing = self._deep or faulty or tool["name"] not in self._lane.call_policy.fixtures
        if worth_drawing and not self._is_faulty(first):
            await self._draw(tool, draws, failing=bool(faulty))

    def _least_tried(self, wrong: list[Breach], most: int) -> list[Breach]:
        """The first, which shows a tool that validates nothing; then the kinds that the server has met least."""
        chosen: list[Breach] = []
        while wrong and len(chosen) < most:
            breach = min(wrong if chosen else wrong[:1], key=lambda each: self._kinds[each.kind])
            wrong = [other for other in wrong if other is not breach]
            self._kinds[breach.kind] += 1
            chosen.append(breach)
        return chosen

    async def _break(self, tool: Object, wrong: list[Breach]) -> None:
        """A refusal means something only if the other arguments are known to work."""
        worked = next((call for call in self._found.calls if call.item is tool and call.succeeded), None)
        if not worked:
            self._found.obstacles[tool["name"]] = "no call worked; give it arguments in a scenario file's `tools:`"
            return
        for breach in wrong:
            arguments = breach.laid_over(worked.request.params["arguments"])
            if not violations(tool["inputSchema"], arguments, self._lane.revision):
                continue
            call = await self._call(tool, arguments, breach)
            if breach.keyword == "required" and len(breach.path) == 1:  # some servers validate only what is there
                await self._call(tool, None, breach)
            if call.succeeded and (spelt_out := breach.spelt_out):
                await self._excuse_if_lax(call, spelt_out)

    async def _excuse_if_lax(self, call: GeneratedCall, spelt_out: Breach) -> None:
        """Mainstream SDKs read both "1" and true as a number. Taking only true is an oversight."""
        self._found.calls = [kept for kept in self._found.calls if kept is not call]
        control = await self._send(call.item, spelt_out.laid_over(call.request.params["arguments"]), spelt_out)
        if not control.succeeded and not is_turned_away(control.rounds[-1]):
            self._found.calls.append(call)

    async def _draw(self, tool: Object, draws: int, *, failing: bool) -> None:
        # Hypothesis is slow to import.
        from mcp_conformance.servers.properties.search import search
        from mcp_conformance.servers.properties.strategies import values

        shrinks = self._deep or self._shrunk < _TOOLS_TO_SHRINK
        last_call = len(self._made) + draws + (_CALLS_TO_SHRINK if shrinks else 0)

        async def fails(arguments: Json) -> bool:
            nonlocal failing
            if len(self._made) >= last_call:
                raise EnoughError
            faulty = isinstance(arguments, dict) and self._is_faulty(await self._call(tool, arguments))
            failing |= faulty
            return faulty

        # Hypothesis shrinks only what it drew, so after a faulty edge it draws more, to meet that fault itself.
        examples = draws + (_CALLS_TO_SHRINK // 2 if failing and shrinks else 0)
        with suppress(EnoughError):
            await search(values(tool["inputSchema"]), fails, examples=examples, seed=self._lane.settings.seed)
        self._shrunk += failing

    async def _call(self, tool: Object, arguments: Object | None, breach: Breach | None = None) -> GeneratedCall:
        key = _key(_params(tool, arguments))
        if key not in self._made:
            self._keep(await self._send(tool, arguments, breach))
        return self._made[key]

    async def _send(self, tool: Object, arguments: Object | None, breach: Breach | None) -> GeneratedCall:
        if self._deaths >= _MOST_DEATHS:
            raise NotTestableError("the server died too often to go on")
        if not self._deep and self._is_out_of_time(tool["name"]):
            raise NotTestableError("its share of time ran out; --mcp-examples lifts that limit")
        answers = dig(self._lane.settings.samples, tool["name"], "answers") or {}
        request = Request("tools/call", _params(tool, arguments), answers=answers)
        rounds = await (await self._lane.pool.main()).complete(replace(request, origin="generated"))
        last = rounds[-1]
        self._seconds[tool["name"]] += time.monotonic() - rounds[0].started
        if last.end in (End.UNREACHABLE, End.LIMIT, End.ABANDONED) and not last.reply:
            raise NotTestableError(f"a call got {last.outcome}", last)
        if not last.reply and last.end is not End.COMPLETE:
            self._deaths += 1
            await self._lane.recover()
        return GeneratedCall(tool, request, rounds, breach)

    def _is_out_of_time(self, name: str) -> bool:
        return self._seconds[name] > _SECONDS_A_TOOL or sum(self._seconds.values()) > _SECONDS_AN_ERA

    def _keep(self, call: GeneratedCall) -> None:
        self._made[_key(call.request.params)] = call
        self._found.calls.append(call)


def _params(tool: Object, arguments: Object | None) -> Object:
    return {"name": tool["name"]} | ({} if arguments is None else {"arguments": arguments})


def _key(params: Json) -> str:
    return json.dumps(params, sort_keys=True)


def is_turned_away(call: Call) -> bool:
    """By access control or a rate limit, which servers must have and which say nothing about the request."""
    return bool(call.http and call.http.status in (401, 403)) or is_rate_limited(call)


def has_parameters(tool: Object) -> bool:
    schema = as_object(tool.get("inputSchema"))
    return any(map(schema.get, _PARAMETER_KEYWORDS)) or bool(as_object(schema.get("additionalProperties")))
