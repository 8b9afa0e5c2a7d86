"""Calls tools with generated arguments, and keeps what came of each call.

Calls that cannot write are first sent together, where the transport allows it. Any that then looks wrong is sent again
alone, so that a crash or a stack trace in the log has one possible cause.
"""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from mcp_conformance.checks.exceptions import NotTestableError
from mcp_conformance.jsondata import Json, Object, dig
from mcp_conformance.rules.server.crashes import crash_of, own_log
from mcp_conformance.schemas.examples import Breach, Unsatisfiable, example
from mcp_conformance.schemas.validity import violations
from mcp_conformance.servers.context import ServerContext
from mcp_conformance.servers.driver.requests import Request
from mcp_conformance.servers.finders.trials import Trial, tool_trials, tools_to_try
from mcp_conformance.servers.properties.plan import (
    BudgetSpentError,
    has_parameters,
    key_of,
    plan_calls,
    search_arguments,
)
from mcp_conformance.wire.conversation import Call
from mcp_conformance.wire.logs import log_during
from mcp_conformance.wire.records import End

_CALLS_TO_SHRINK = 60
_TOOLS_TO_SHRINK = 3  # unless --mcp-examples asks for a deeper run
_MAX_CRASHES = 4  # each costs a process start


@dataclass(eq=False)
class GeneratedCall(Trial):
    generator: "CallGenerator"
    breach: Breach | None = None  # how its arguments break the schema
    repeated: bool = False
    excused: bool = False  # mainstream SDKs accept its breach

    @property
    def tool_works(self) -> bool:
        return self.name in self.generator.working

    @property
    def crash(self) -> str:
        # Other checks may be running too. A stack trace that came both times is taken for this call's.
        read_log = log_during if self.repeated else own_log
        return crash_of(self.last, self.item, read_log(self.last, self.generator.context.endpoint.recording))


class PlannedCall(NamedTuple):
    tool: str
    run: Callable[[], Awaitable[object]]


class CallGenerator:
    def __init__(self, context: ServerContext, is_faulty: Callable[[GeneratedCall], bool]) -> None:
        self.context, self._is_faulty = context, is_faulty
        self.calls: dict[str, GeneratedCall] = {}  # by their params
        self.working: dict[str, Object] = {}  # arguments that each tool accepts
        self.incomplete: dict[str, str] = {}  # why each tool got fewer calls than planned
        self._to_repeat: set[str] = set()  # the calls to send again alone
        self._confirmed: set[str] = set()  # the tools whose first refusal was confirmed
        self._dropped: list[Call] = []  # while calls overlapped
        self._overlapping = False
        self._crashes = 0

    async def run(self) -> None:
        for trial in await tool_trials(self.context):
            self._keep(GeneratedCall(trial.item, trial.request, trial.rounds, self))
        invalid: list[PlannedCall] = []
        valid: list[PlannedCall] = []
        tools = await self._tools()
        for tool, breaches, values in await plan_calls(self.context, tools):
            invalid += [PlannedCall(tool["name"], partial(self._call_invalid, tool, breach)) for breach in breaches]
            valid += [PlannedCall(tool["name"], partial(self._call, tool, arguments)) for arguments in values]
        if not self.context.pool.one_stream:
            await self._overlap(invalid + valid)
        # A tool whose trial failed gets its invalid arguments last, if other valid ones have worked.
        for planned in invalid + valid + invalid:
            await self._attempt(planned)
        faulty = {call.name for call in self.calls.values() if not call.breach and self._is_faulty(call)}
        to_shrink = [tool for tool in tools if tool["name"] in faulty and tool["name"] in self.working]
        for tool in to_shrink if self.context.settings.examples else to_shrink[:_TOOLS_TO_SHRINK]:
            await self._attempt(PlannedCall(tool["name"], partial(self._shrink, tool)))
        if self._crashes:  # the cause was found
            for call in self._dropped:
                self.context.endpoint.refusals.disregard(call, "the server went down while several requests were open")
        for name in [tool["name"] for tool in tools if tool["name"] not in self.working]:
            self.incomplete.setdefault(name, "no call worked; give it arguments in a scenario file's `tools:`")

    async def _tools(self) -> list[Object]:
        """Those with parameters that answered their trial."""
        tools = list(filter(has_parameters, await tools_to_try(self.context)))
        for tool in tools:
            try:
                example(tool["inputSchema"])
            except Unsatisfiable as error:
                self.incomplete[tool["name"]] = str(error)
        answered = {call.name for call in self.calls.values() if call.last.reply}
        return [tool for tool in tools if tool["name"] in answered - self.incomplete.keys()]

    async def _overlap(self, calls: list[PlannedCall]) -> None:
        """Sends the calls that can be repeated, until one is dropped."""
        writing = {call.name for call in self.calls.values() if call.may_write}

        async def attempt(planned: PlannedCall) -> None:
            if planned.tool not in writing and not self._dropped:
                await self._attempt(planned)

        self._overlapping, incomplete = True, dict(self.incomplete)
        await self.context.each(calls, attempt)
        self._overlapping, self.incomplete = False, incomplete  # a new one may come from another tool's call
        for key, call in self.calls.items():
            if not call.succeeded and call.name not in writing:
                crash = crash_of(call.last, call.item, log_during(call.last, self.context.endpoint.recording))
                if crash or call.last.disregarded or self._is_faulty(call):
                    self._to_repeat.add(key)
        if self._dropped:
            await self.context.recover()

    async def _attempt(self, planned: PlannedCall) -> None:
        try:
            if planned.tool not in self.incomplete:
                await planned.run()
        except NotTestableError as error:
            self.incomplete[planned.tool] = str(error)

    async def _call_invalid(self, tool: Object, breach: Breach) -> None:
        """A refusal means something only if the other arguments are known to work."""
        if tool["name"] not in self.working:
            return
        arguments = breach.merged_into(self.working[tool["name"]])
        if not violations(tool["inputSchema"], arguments, self.context.revision):
            return
        call = await self._call(tool, arguments, breach)
        if call.succeeded and (as_string := breach.as_string):
            # Mainstream SDKs read both "1" and true as a number. Taking only true is an oversight.
            call.excused = True
            control = await self._call(tool, as_string.merged_into(arguments), as_string)
            call.excused, control.excused = control.succeeded, True
        if breach.keyword == "required" and len(breach.path) == 1:  # some servers validate only what is there
            await self._call(tool, None, breach)

    async def _shrink(self, tool: Object) -> None:
        """Hypothesis shrinks only what it drew, so it draws on until it meets the fault itself."""
        limit = len(self.calls) + _CALLS_TO_SHRINK

        async def fails(arguments: Json) -> bool:
            if len(self.calls) >= limit:
                raise BudgetSpentError
            return isinstance(arguments, dict) and self._is_faulty(await self._call(tool, arguments))

        draws = (self.context.settings.examples or 0) + _CALLS_TO_SHRINK // 2
        await search_arguments(self.context, tool, fails, draws)

    async def _call(self, tool: Object, arguments: Object | None, breach: Breach | None = None) -> GeneratedCall:
        params = {"name": tool["name"]} | ({} if arguments is None else {"arguments": arguments})
        if (key := key_of(params)) not in self.calls or key in self._to_repeat:
            self._to_repeat.discard(key)
            await self._send(tool, params, breach)
        return self._keep(self.calls[key])

    async def _send(self, tool: Object, params: Object, breach: Breach | None) -> None:
        context, name = self.context, tool["name"]
        if self._crashes >= _MAX_CRASHES:
            raise NotTestableError("the server died too often to go on")
        request = Request("tools/call", params, answers=dig(context.settings.samples, name, "answers") or {})
        rounds = await context.complete_once(replace(request, origin="generated"))
        call = GeneratedCall(tool, request, rounds, self, breach, repeated=key_of(params) in self.calls)
        last = call.last
        if last.refused and (name not in self._confirmed or (not self._overlapping and self._is_faulty(call))):
            self._confirmed.add(name)
            await (await context.pool.main()).retries.confirm(last)  # it may come from a rate limit
        if self._overlapping:
            if last.was_dropped:
                self._dropped.append(last)
        elif not last.reply and last.end is not End.COMPLETE:
            if last.end in (End.DIED, End.TIMEOUT):
                self._crashes += 1
            await context.recover()
        if last.disregarded or (not last.reply and last.end in (End.UNREACHABLE, End.LIMIT, End.ABANDONED)):
            raise NotTestableError(last.disregarded or f"a call got {last.outcome}", last)
        self._keep(call)

    def _keep(self, call: GeneratedCall) -> GeneratedCall:
        self.calls[key_of(call.params)] = call
        if call.succeeded and not call.breach and not self._overlapping:
            self.working.setdefault(call.name, call.params["arguments"])
        return call
