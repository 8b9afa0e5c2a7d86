"""A check of a client that is written in YAML: a script for the mock, and a pattern for what the client does."""

from dataclasses import dataclass
from itertools import product
from pathlib import Path

import anyio

from mcp_conformance.checks.check import CheckKind, CheckResult, summarize
from mcp_conformance.checks.exceptions import NotApplicableError, NotTestableError
from mcp_conformance.checks.matcher import Mismatch, mismatch
from mcp_conformance.checks.scenario_files import label_of, source_of
from mcp_conformance.checks.values import VARIABLE, MissingValueError, resolve, words
from mcp_conformance.clients.context import DEFAULT_PATH, ClientContext
from mcp_conformance.clients.define import ClientCheck
from mcp_conformance.clients.launch import Launch
from mcp_conformance.clients.mock import CONDITIONS, DEFAULT_TASK
from mcp_conformance.clients.view import possible_outcomes, view_of
from mcp_conformance.jsondata import Json, Object
from mcp_conformance.reports.model import Outcome
from mcp_conformance.spec.revisions import span
from mcp_conformance.yamlfile import Mapping

_CALLS_SHOWN = 4
_UNKNOWN_OUTCOME = "the client's exit status and output are the same whether or not its call succeeds"


@dataclass
class ClientCase:
    """One combination of the values of `each`."""

    variables: Object
    script: list[Object]
    launch: Launch | None = None
    missed: Mismatch | None = None
    untested: str = ""
    relevant: bool = False  # it matched `only-if`


@dataclass(frozen=True, kw_only=True, eq=False)
class ClientScenario(ClientCheck):
    file: Path
    shown_as: str
    entry: Mapping

    @property
    def task(self) -> str:
        return str(self.entry.get("task", DEFAULT_TASK))

    @property
    def shares_launch(self) -> bool:
        """A user's scenario never does, since a shared launch would run its script ahead of its item."""
        return self.entry.get("needs", {}).get("launch") == "shared" and not self.from_user

    def cases(self) -> list[ClientCase]:
        each = self.entry.get("each", {})
        combinations = [dict(zip(each, values, strict=True)) for values in product(*each.values())]
        return [ClientCase(variables, _filled(self.entry.get("mock", []), variables)) for variables in combinations]

    async def run(self, context: ClientContext) -> CheckResult:
        await self._require(context)
        cases = self.cases()
        async with anyio.create_task_group() as tasks:
            for case in cases:
                tasks.start_soon(self._try, case, context)
        if mistakes := [text for case in cases if case.launch for text in case.launch.mock.mistakes]:
            return CheckResult(Outcome.ERROR, mistakes[0], step=source_of(self.entry, self.file, self.shown_as))
        if not any(case.relevant for case in cases):
            raise NotApplicableError(self.entry.get("if-not", "the client did not do what it is about"))
        misses = [self._failure(case) for case in cases if case.missed]
        if len(misses) >= (len(cases) if self.entry.get("cases") == "any" else 1):
            return summarize(misses, len(cases))
        untested = [case.untested for case in cases if case.untested]
        if len(untested) == len(cases):
            raise NotTestableError(untested[0])
        return CheckResult(Outcome.PASSED, f"{len(untested)} of {len(cases)} cases untested" if untested else "")

    async def _require(self, context: ClientContext) -> None:
        if self.kind is not CheckKind.OFFICIAL:
            await context.ordinary()
        if wanted := self.entry.get("needs", {}).get("capabilities"):
            requests = (await context.scripted(task=self.task)).mock.requests
            calls = [request for request in requests if request["method"] == "tools/call"]
            if not calls:
                raise NotApplicableError(f"the client calls no tool in the task {self.task}")
            if missed := mismatch(wanted, calls[0]["capabilities"]):
                declares = "does not declare" if missed.found == "nothing" else "declares"
                raise NotApplicableError(f"the client {declares} {'.'.join(map(str, missed.path)) or 'what it needs'}")

    async def _try(self, case: ClientCase, context: ClientContext) -> None:
        """A miss in a shared launch may be another scenario's, so the case then gets a launch of its own."""
        if self.shares_launch:
            shared = next(script for script in _shared_scripts(context) if all(rule in script for rule in case.script))
            await self._judge(case, await context.scripted(shared), context)
            if not case.missed and not (case.untested and case.untested != _UNKNOWN_OUTCOME):
                return
        entry = self.entry
        launch = await context.scripted(
            case.script,
            task=self.task,
            context=_filled(entry.get("context"), case.variables),
            revision=span(entry["server"])[-1] if "server" in entry else "",
            path=_filled(entry.get("endpoint", DEFAULT_PATH), case.variables),
            linger=entry.get("linger", 0),
            wait=max(entry["wait"], context.client.settings.soak) if "wait" in entry else None,
        )
        await self._judge(case, launch, context)

    async def _judge(self, case: ClientCase, launch: Launch, context: ClientContext) -> None:
        mock = launch.mock
        stimuli = mock.matched[mock.script.index(case.script[0])] if case.script else []
        view = view_of(launch, stimuli)

        async def misses(key: str) -> list[Mismatch | None]:
            """One for each outcome that the launch may have had."""
            pattern = self.entry.get(key, {})
            outcomes = await possible_outcomes(launch, stimuli, context) if _names_outcome(pattern) else [""]
            views = [view | {"outcome": outcome} for outcome in outcomes]
            variables = case.variables | {"mock": {"url": mock.url, "word": mock.word}, "seen": view}
            try:
                return [mismatch(pattern, each, variables) for each in views]
            except MissingValueError as error:
                return [Mismatch((), "a value", f"that {error}")]

        case.launch, case.missed, case.untested = launch, None, ""
        case.relevant = not all(await misses("only-if"))
        stopped_earlier = not mock.called and any(mock.matched[mock.script.index(rule)] for rule in case.script)
        if case.script and not stimuli and not stopped_earlier:
            methods = " or ".join(words(case.script[0].get("on", "request")))
            case.untested = f"the client sent no {methods} that the mock's first rule is for"
        elif all(assumed := await misses("assume")):
            case.untested = f"precondition failed ({assumed[0]})"
        elif all(expected := await misses("expect")):
            case.missed = expected[0]
        elif any(expected):
            case.untested = _UNKNOWN_OUTCOME

    def _failure(self, case: ClientCase) -> CheckResult:
        assert case.launch
        labels = ", ".join(map(label_of, case.variables.values()))
        what = self.entry.get("otherwise") or case.missed
        sent = [call.label for call in case.launch.calls if call.is_request]
        shown = [call for call in case.launch.calls if call.sent or call.status != 405]
        ending = f"; its last request was {sent[-1]}, and it {case.launch.ending}" if sent else ""
        return CheckResult(
            Outcome.FAILED,
            f"{labels}: " * bool(labels) + f"{what}{ending}",
            [*shown[-_CALLS_SHOWN:]],
            offenders=[labels] if labels else [],
            step=source_of(self.entry, self.file, self.shown_as),
        )


def _filled(value: Json, variables: Object) -> Json:
    """With the variables of `each` replaced. The mock replaces its own for each request."""
    if isinstance(value, str) and (found := VARIABLE.fullmatch(value)) and found[1] in variables:
        return resolve(value, variables)
    if isinstance(value, list):
        return [_filled(item, variables) for item in value]
    return {key: _filled(item, variables) for key, item in value.items()} if isinstance(value, dict) else value


def _names_outcome(pattern: Json) -> bool:
    if isinstance(pattern, list):
        return any(map(_names_outcome, pattern))
    operands = (part for key, part in pattern.items() if key.startswith("$$")) if isinstance(pattern, dict) else ()
    return isinstance(pattern, dict) and ("outcome" in pattern or any(map(_names_outcome, operands)))


def _shared_scripts(context: ClientContext) -> list[list[Object]]:
    """The scripts of all the cases that may share a launch, joined wherever they do not contradict each other."""
    scripts: list[list[Object]] = []
    scenarios = [each for each in context.selected if isinstance(each, ClientScenario) and each.shares_launch]
    for case in (case for scenario in scenarios for case in scenario.cases()):
        fitting = (script for script in scripts if all(_agree(*pair) for pair in product(script, case.script)))
        if (script := next(fitting, None)) is None:
            scripts.append(script := [])
        script += [rule for rule in case.script if rule not in script]
    return scripts


def _agree(left: Json, right: Json, ignored: tuple[str, ...] = CONDITIONS) -> bool:
    if isinstance(left, dict) and isinstance(right, dict):
        return all(_agree(left[key], right[key], ()) for key in left.keys() & right.keys() - set(ignored))
    return bool(left == right) or (isinstance(left, list) and isinstance(right, list))
