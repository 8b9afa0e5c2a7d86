"""The official suite's server scenarios, from `scenarios/official/`, whose extra keys docs/scenarios.md explains.

The folder `unscored` has those that no tier counts.
"""

from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache

from mcp_conformance import yamlfile
from mcp_conformance.checks.check import Check, CheckKind, CheckResult
from mcp_conformance.checks.exceptions import NotApplicableError, NotTestableError
from mcp_conformance.checks.scenario_files import BUNDLED, SERVER_KEY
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
from mcp_conformance.yamlfile import Mapping

_FIXTURE_KINDS = ("tool", "prompt", "resource")


@dataclass(frozen=True, eq=False)
class Part:
    """One entry of a file. The entries with the same id make up one official scenario, and run side by side."""

    scenario: Scenario
    official_name: str
    reported_as: str  # the official check id of a miss, unless its step has its own
    only_warns: bool
    validates_schema: bool

    def check_id(self, step: Mapping) -> str:
        return str(step.get("reported-as", self.reported_as))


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
            body=body,
        )
        for name, (title, body) in SCENARIOS.items()
    ]
    return [*_load("official/unscored/*.yaml", CheckKind.UNSCORED), *skills]


def _load(files: str, kind: CheckKind) -> list[Check]:
    groups = defaultdict[str, list[Part]](list)
    for file in sorted(BUNDLED.glob(files)):
        for entry in yamlfile.load(file)[SERVER_KEY]:
            part = Part(
                loader.bundled_scenario(entry, file),
                official_name=entry["id"],
                reported_as=entry.get("reported-as", entry["id"]),
                only_warns=entry.get("only-warns", False),
                validates_schema=entry.get("validates-schema", True),
            )
            groups[part.official_name].append(part)
    return [_official(groups[name], kind) for name in sorted(groups)]


def _official(parts: list[Part], kind: CheckKind) -> Check:
    scenarios = [part.scenario for part in parts]
    return OfficialServerCheck(
        id=scenarios[0].id,
        kind=kind,
        official_name=parts[0].official_name,
        title=scenarios[0].title,
        revisions=tuple(scored for scored in TIER_SCENARIOS if any(scored in each.revisions for each in scenarios)),
        alone=any(each.alone for each in scenarios),
        exclusive=max(each.exclusive for each in scenarios),
        parts=parts,
    )


@dataclass(frozen=True, kw_only=True, eq=False)
class OfficialServerCheck(ActiveCheck):
    parts: list[Part]

    async def run(self, context: ServerContext) -> CheckResult:
        if not (context.settings.tier or context.profile.carries_fixtures):
            raise NotApplicableError("the server does not carry the official fixtures")
        parts = [part for part in self.parts if context.revision in part.scenario.revisions]
        if any(context.transport not in part.scenario.transports for part in parts):
            raise NotTestableError(f"it judges Streamable HTTP, so it cannot pass over {context.transport}; give a URL")
        finished: dict[Part, CheckResult] = {}
        untestable: dict[Part, NotTestableError] = {}

        async def run_part(part: Part) -> None:
            try:
                finished[part] = await _run_part(part, context)
            except NotTestableError as error:
                untestable[part] = error

        await context.each(parts, run_part)
        results = [finished[part] for part in parts if part in finished]
        if all(part.validates_schema for part in self.parts):
            results += _schema_misses(self, context)
        result = _combine(results)
        blocked = [untestable[part] for part in parts if part in untestable and not (part.only_warns and finished)]
        if blocked and result.outcome is not Outcome.FAILED:
            raise blocked[0]
        return result


@dataclass(frozen=True, kw_only=True, eq=False)
class Skills(ActiveCheck):
    body: Callable[[Exploration], Awaitable[None]]

    async def run(self, context: ServerContext) -> CheckResult:
        exploration = Exploration(context, self.id)
        await self.body(exploration)
        return _combine([*exploration.misses.values(), *_schema_misses(self, context)])


async def _run_part(part: Part, context: ServerContext) -> CheckResult:
    needs, steps = part.scenario.needs, part.scenario.steps
    try:
        require({kind: needs[kind] for kind in _FIXTURE_KINDS if kind in needs}, context)
    except NotApplicableError as absence:
        return CheckResult(Outcome.FAILED, f"a fixture is missing: {absence}", offenders=[part.check_id(steps[0])])
    try:
        result = await part.scenario.run(context)
    except NotApplicableError:
        return CheckResult(Outcome.SKIPPED)
    if result.outcome is not Outcome.FAILED or not result.step:
        return result
    check_id = part.check_id(next(step for step in steps if step.line == result.step.line))
    message = result.message if check_id == part.official_name else f"{check_id}: {result.message}"
    outcome = Outcome.WARNED if part.only_warns else Outcome.FAILED
    return replace(result, outcome=outcome, message=message, offenders=[check_id])


def _schema_misses(check: Check, context: ServerContext) -> Iterator[CheckResult]:
    calls = [call for connection in context.pool.connections for call in connection.calls if call.origin == check.id]
    if context.profile.opening and not context.stateless:
        calls.append(context.profile.opening)  # in the official suite, each scenario has a handshake of its own
    for call in calls:
        for message in call.received:
            if flaw := schema_flaw(message, context.revision):
                yield CheckResult(Outcome.FAILED, f"{message.label}: {flaw}", [call], [SCHEMA_CHECK])


def _combine(results: list[CheckResult]) -> CheckResult:
    """The worst of them, with the messages and check ids of every miss."""
    order = (Outcome.ERROR, Outcome.FAILED, Outcome.WARNED)
    misses = [result for outcome in order for result in results if result.outcome is outcome]
    if not misses:
        return CheckResult(Outcome.PASSED)
    lines = dict.fromkeys(miss.message for miss in misses)
    offenders = sorted({name for miss in misses for name in miss.offenders})
    return replace(misses[0], message="\n".join(lines), offenders=offenders)
