"""The official suite's scored scenarios, from `scenarios/official/`.

The entries `NAME` and `NAME:LABEL` there are the parts of the official scenario NAME, and run side by side. A miss is
reported under an official check id: the name under which the step that missed is saved, or else the end of its
entry's id. The parts in warnings.yaml only warn.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache

from mcp_conformance.checks import Check, Verdict
from mcp_conformance.client.lane import Lane
from mcp_conformance.client.obstacles import NotApplicableError, NotTestableError
from mcp_conformance.engine import loader
from mcp_conformance.engine.needs import require
from mcp_conformance.engine.scenario import Scenario
from mcp_conformance.jsondata import pointer
from mcp_conformance.reports.model import Outcome
from mcp_conformance.reports.verdict import TIER_SCENARIOS
from mcp_conformance.spec import shapes
from mcp_conformance.transports.record import Frame

_WARNINGS = "warnings.yaml"
_FIXTURE_KINDS = ("tool", "prompt", "resource")
_SCHEMA_CHECK = "wire-schema-valid"
# The official suite does not hold the traffic of these against the schema.
_UNVALIDATED = (
    "official/server-stateless",
    "official/server-sse-multiple-streams",
    "official/dns-rebinding-protection",
)


@cache
def checks() -> list[Check]:
    groups = defaultdict(list)
    for file in sorted(loader.BUNDLED.glob("official/*.yaml")):
        for part in loader.bundled(file):
            groups[part.id.partition(":")[0]].append(part)
    return [
        Official(
            id=name,
            title=parts[0].title,
            revisions=tuple(scored for scored in TIER_SCENARIOS if any(scored in part.revisions for part in parts)),
            alone=any(part.alone for part in parts),
            exclusive=any(part.exclusive for part in parts),
            parts=parts,
        )
        for name, parts in sorted(groups.items())
    ]


@dataclass(frozen=True, kw_only=True, eq=False)
class Official(Check):
    parts: list[Scenario]

    async def run(self, lane: Lane) -> Verdict:
        if not (lane.settings.tier or lane.gate.carries_fixtures):
            raise NotApplicableError("the server does not carry the official fixtures")
        parts = [part for part in self.parts if lane.revision in part.revisions]
        if any(lane.transport not in part.transports for part in parts):
            raise NotTestableError(f"it judges Streamable HTTP, so it cannot pass over {lane.transport}; give a URL")
        verdicts: dict[Scenario, Verdict] = {}
        obstacles: dict[Scenario, NotTestableError] = {}

        async def run_part(part: Scenario) -> None:
            try:
                verdicts[part] = await _run_part(part, lane)
            except NotTestableError as obstacle:
                obstacles[part] = obstacle

        await lane.each(parts, run_part)
        verdict = _combine([*(verdicts[part] for part in parts if part in verdicts), *self._schema_misses(lane)])
        blocked = [obstacles[part] for part in parts if part in obstacles and not (_only_warns(part) and verdicts)]
        if blocked and verdict.outcome is not Outcome.FAILED:
            raise blocked[0]
        return verdict

    def _schema_misses(self, lane: Lane) -> Iterator[Verdict]:
        origins = {part.id for part in self.parts}
        exchanges = [sent for transcript in lane.transcripts for sent in transcript.exchanges if sent.origin in origins]
        # Each official scenario of the handshake era has a handshake of its own.
        exchanges += [lane.opening] if lane.opening and not lane.stateless else []
        for exchange in exchanges if self.id not in _UNVALIDATED else ():
            for frame in exchange.frames:
                if flaw := _schema_flaw(frame, lane.revision):
                    yield Verdict(Outcome.FAILED, f"{frame.subject}: {flaw}", [exchange], [_SCHEMA_CHECK])


async def _run_part(part: Scenario, lane: Lane) -> Verdict:
    try:
        require({kind: part.needs[kind] for kind in _FIXTURE_KINDS if kind in part.needs}, lane)
    except NotApplicableError as absence:
        return Verdict(Outcome.FAILED, f"a fixture is missing: {absence}", offenders=[_check_id(part, 0)])
    try:
        verdict = await part.run(lane)
    except NotApplicableError:
        return Verdict(Outcome.SKIPPED)
    if verdict.outcome is not Outcome.FAILED or not verdict.step:
        return verdict
    name = _check_id(part, [step.line for step in part.steps].index(verdict.step.line))
    message = verdict.message if part.id == f"official/{name}" else f"{name}: {verdict.message}"
    outcome = Outcome.WARNED if _only_warns(part) else Outcome.FAILED
    return replace(verdict, outcome=outcome, message=message, offenders=[name])


def _only_warns(part: Scenario) -> bool:
    return part.file.name == _WARNINGS


def _check_id(part: Scenario, step: int) -> str:
    return str(part.steps[step].get("save", part.id.removeprefix("official/").rpartition(":")[2]))


def _combine(verdicts: list[Verdict]) -> Verdict:
    """The worst of them, with the messages and check ids of every miss."""
    order = (Outcome.ERROR, Outcome.FAILED, Outcome.WARNED)
    misses = [verdict for outcome in order for verdict in verdicts if verdict.outcome is outcome]
    if not misses:
        return Verdict(Outcome.PASSED)
    lines = dict.fromkeys(miss.message for miss in misses)
    offenders = sorted({name for miss in misses for name in miss.offenders})
    return replace(misses[0], message="\n".join(lines), offenders=offenders)


def _schema_flaw(frame: Frame, revision: str) -> str:
    """The first way in which a message breaks the revision's schema.json; empty where it does not."""
    message, request = frame.message, frame.answers
    if not message:
        return ""
    if message.get("jsonrpc") != "2.0":
        return '/jsonrpc must be "2.0"'
    needs_id = "result" in message or shapes.methods(revision, "server").get(frame.method) == "request"
    # The refusal of a malformed request is allowed a null id.
    has_id = "id" in message and (not request or request.lawful)
    if (needs_id or has_id) and type(message.get("id")) not in (str, int):
        return "/id must be a string or an integer"
    problems = shapes.problems(message, revision, sender="server", answers=request.method if request else None)
    return next((f"{pointer(problem.path)} {problem.text}" for problem in problems if not problem.prose), "")
