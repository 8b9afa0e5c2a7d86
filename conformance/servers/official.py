"""The official suite's server scenarios, from `scenarios/official/`.

The entries `NAME` and `NAME:LABEL` there are the parts of the official scenario NAME, and run side by side. A miss is
reported under an official check id: the name under which the step that missed is saved, if that has a hyphen, or else
the end of its entry's id. The parts in a warnings.yaml only warn.

The folder `unscored` has those that no tier counts.
"""

from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache

from mcp_conformance.checks.check import Check, CheckKind, CheckResult
from mcp_conformance.checks.exceptions import NotApplicableError, NotTestableError
from mcp_conformance.reports.model import Outcome
from mcp_conformance.reports.verdict import TIER_SCENARIOS
from mcp_conformance.rules.wire_schema import SCHEMA_CHECK, schema_flaw
from mcp_conformance.servers.active import ActiveCheck
from mcp_conformance.servers.context import ServerContext
from mcp_conformance.servers.scenario import loader
from mcp_conformance.servers.scenario.needs import require
from mcp_conformance.servers.scenario.scenario import Scenario
from mcp_conformance.servers.skills.scenarios import SCENARIOS, Exploration
from mcp_conformance.spec.revisions import STATELESS

_WARNINGS = "warnings.yaml"
_FIXTURE_KINDS = ("tool", "prompt", "resource")
# The official suite does not hold the traffic of these against the schema.
_UNVALIDATED = (
    "official/server-stateless",
    "official/server-sse-multiple-streams",
    "official/dns-rebinding-protection",
    "official/server-sse-polling",
    "official/server-session-lifecycle",
)


@cache
def checks() -> list[Check]:
    """The scored ones."""
    return _load("official/*.yaml", CheckKind.OFFICIAL)


@cache
def unscored() -> list[Check]:
    skills = [
        Skills(
            id=f"official/{name}",
            official_name=name,
            kind=CheckKind.UNSCORED,
            title=title,
            revisions=STATELESS,
            parts=[],
            body=body,
        )
        for name, (title, body) in SCENARIOS.items()
    ]
    return [*_load("official/unscored/*.yaml", CheckKind.UNSCORED), *skills]


def _load(files: str, kind: CheckKind) -> list[Check]:
    groups = defaultdict(list)
    for file in sorted(loader.BUNDLED.glob(files)):
        for part in loader.bundled(file):
            groups[part.id.partition(":")[0]].append(part)
    return [
        Official(
            id=name,
            kind=kind,
            official_name=name.removeprefix("official/"),
            title=parts[0].title,
            revisions=tuple(scored for scored in TIER_SCENARIOS if any(scored in part.revisions for part in parts)),
            alone=any(part.alone for part in parts),
            exclusive=max(part.exclusive for part in parts),
            parts=parts,
        )
        for name, parts in sorted(groups.items())
    ]


@dataclass(frozen=True, kw_only=True, eq=False)
class Official(ActiveCheck):
    parts: list[Scenario]

    async def run(self, context: ServerContext) -> CheckResult:
        if not (context.settings.tier or context.profile.carries_fixtures):
            raise NotApplicableError("the server does not carry the official fixtures")
        parts = [part for part in self.parts if context.revision in part.revisions]
        if any(context.transport not in part.transports for part in parts):
            raise NotTestableError(f"it judges Streamable HTTP, so it cannot pass over {context.transport}; give a URL")
        verdicts: dict[Scenario, CheckResult] = {}
        untestable: dict[Scenario, NotTestableError] = {}

        async def run_part(part: Scenario) -> None:
            try:
                verdicts[part] = await _run_part(part, context)
            except NotTestableError as error:
                untestable[part] = error

        await context.each(parts, run_part)
        verdict = _combine([*(verdicts[part] for part in parts if part in verdicts), *self._schema_misses(context)])
        blocked = [untestable[part] for part in parts if part in untestable and not (_only_warns(part) and verdicts)]
        if blocked and verdict.outcome is not Outcome.FAILED:
            raise blocked[0]
        return verdict

    def _schema_misses(self, context: ServerContext) -> Iterator[CheckResult]:
        origins = {self.id, *(part.id for part in self.parts)}
        calls = [sent for connection in context.pool.connections for sent in connection.calls if sent.origin in origins]
        # Each official scenario of the handshake era has a handshake of its own.
        calls += [context.profile.opening] if context.profile.opening and not context.stateless else []
        for call in calls if self.id not in _UNVALIDATED else ():
            for message in call.received:
                if flaw := schema_flaw(message, context.revision):
                    yield CheckResult(Outcome.FAILED, f"{message.label}: {flaw}", [call], [SCHEMA_CHECK])


@dataclass(frozen=True, kw_only=True, eq=False)
class Skills(Official):
    body: Callable[[Exploration], Awaitable[None]]

    async def run(self, context: ServerContext) -> CheckResult:
        await self.body(exploration := Exploration(context, self.id))
        return _combine([*exploration.misses.values(), *self._schema_misses(context)])


async def _run_part(part: Scenario, context: ServerContext) -> CheckResult:
    try:
        require({kind: part.needs[kind] for kind in _FIXTURE_KINDS if kind in part.needs}, context)
    except NotApplicableError as absence:
        return CheckResult(Outcome.FAILED, f"a fixture is missing: {absence}", offenders=[_check_id(part, 0)])
    try:
        verdict = await part.run(context)
    except NotApplicableError:
        return CheckResult(Outcome.SKIPPED)
    if verdict.outcome is not Outcome.FAILED or not verdict.step:
        return verdict
    name = _check_id(part, [step.line for step in part.steps].index(verdict.step.line))
    message = verdict.message if part.id == f"official/{name}" else f"{name}: {verdict.message}"
    outcome = Outcome.WARNED if _only_warns(part) else Outcome.FAILED
    return replace(verdict, outcome=outcome, message=message, offenders=[name])


def _only_warns(part: Scenario) -> bool:
    return part.file.name == _WARNINGS


def _check_id(part: Scenario, step: int) -> str:
    saved = str(part.steps[step].get("save", ""))
    return saved if "-" in saved else part.id.removeprefix("official/").rpartition(":")[2]


def _combine(verdicts: list[CheckResult]) -> CheckResult:
    """The worst of them, with the messages and check ids of every miss."""
    order = (Outcome.ERROR, Outcome.FAILED, Outcome.WARNED)
    misses = [verdict for outcome in order for verdict in verdicts if verdict.outcome is outcome]
    if not misses:
        return CheckResult(Outcome.PASSED)
    lines = dict.fromkeys(miss.message for miss in misses)
    offenders = sorted({name for miss in misses for name in miss.offenders})
    return replace(misses[0], message="\n".join(lines), offenders=offenders)
