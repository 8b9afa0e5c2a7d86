"""Applies the message schemas to all that the server sent, and reports each problem under a rule of shapes.yaml."""

import re
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from mcp_conformance import yamlfile
from mcp_conformance.client.listings import LISTS
from mcp_conformance.jsondata import Object, as_object, dig, pointer
from mcp_conformance.rules.rule import Offence, rule
from mcp_conformance.rules.traffic import Traffic, remembered
from mcp_conformance.spec.notation import catalog
from mcp_conformance.spec.requirements import ledger
from mcp_conformance.spec.revisions import is_stateless
from mcp_conformance.spec.shapes import Problem, problems
from mcp_conformance.transports.record import Frame

ROWS: list[Object] = yamlfile.load(Path(__file__).with_suffix(".yaml"))


@dataclass
class Judged:
    frame: Frame
    kind: str
    offences: dict[str, list[Offence]]  # by the id of the row that reports them


def in_revision(frames: list[Frame], revision: str) -> list[Frame]:
    """Leaves out what was drawn by a request of the other era, which a server of both answers by that era's rules."""
    version = revision if is_stateless(revision) else None
    causes = ((frame, frame.answers or frame.exchange) for frame in frames)
    return [frame for frame, cause in causes if not cause or cause.meta("protocolVersion") == version]


def offence_at(frame: Frame, path: tuple[str | int, ...], text: str) -> Offence:
    """Inside a list, it names the entry and points from there, so that it reads the same on any page."""
    kind = LISTS.get(frame.answers.method) if frame.answers else None
    if kind and path[:2] == ("result", kind.key) and len(path) > 3:
        name = dig(frame.message, *path[:3], kind.name)
        if isinstance(name, str):
            return Offence(f"{pointer(path[3:])} {text}", frame, f"{kind.noun} {name[:200]}")
    return Offence(f"{pointer(path)} {text}", frame)


def _kind_of(frame: Frame, revision: str) -> str:
    if not frame.is_response:
        return frame.method
    if frame.message.get("error") is not None or "result" not in frame.message:
        return "error"
    result = frame.message["result"]
    result_type = dig(result, "resultType")
    if isinstance(result_type, str) and result_type in catalog(revision)["resultTypes"]:
        return result_type
    method = frame.answers.method if frame.answers else ""
    stand_ins = dig(catalog(revision), "methods", method, "resultWith") or ()
    return next((member for member in stand_ins if isinstance(dig(result, member), dict)), method)


def _goes_over(row: Object, kind: str) -> bool:
    return "over" not in row or kind in row["over"]


def _row_for(problem: Problem, kind: str, revision: str) -> Object:
    return next(
        row
        for row in ROWS
        if _goes_over(row, kind) and revision in ledger()[row["checks"]].clauses
        if re.search(row.get("at", ""), pointer(problem.path)) and re.search(row.get("text", ""), problem.text)
    )


def _is_echoed_uri(frame: Frame, problem: Problem) -> bool:
    """A bad URI that the request itself supplied is the suite's doing, or was reported where it was listed."""
    if "valid URI" not in problem.text or not frame.answers:
        return False
    if frame.answers.origin == "prompts/missing-argument":
        return True  # the argument that was left out may have been the URI
    params = frame.answers.params
    return dig(frame.message, *problem.path) in (params.get("uri"), *as_object(params.get("arguments")).values())


def _judge(frame: Frame, revision: str) -> Judged:
    judged = Judged(frame, _kind_of(frame, revision), {})
    answers = frame.answers.method if frame.answers else None
    for problem in problems(frame.message, revision, sender="server", answers=answers):
        if _is_echoed_uri(frame, problem):
            continue
        row = _row_for(problem, judged.kind, revision)
        judged.offences.setdefault(row["id"], []).append(offence_at(frame, problem.path, problem.text))
    return judged


@remembered
def _judged(traffic: Traffic) -> list[Judged]:
    # Errors have one shape in both eras, so those that refuse a wrong or missing version are judged too.
    errors = [frame for frame in traffic.errors if "jsonrpc" in frame.message]
    frames = dict.fromkeys(in_revision(traffic.messages, traffic.revision) + errors)
    return [_judge(frame, traffic.revision) for frame in frames]


def _select(row: Object, traffic: Traffic) -> list[Judged]:
    holds = re.compile(row.get("holds", "").encode())
    return [
        each
        for each in _judged(traffic)
        if row["id"] in each.offences or (_goes_over(row, each.kind) and holds.search(each.frame.raw))
    ]


def _register(row: Object) -> None:
    @rule(
        row["id"],
        row["title"],
        checks=row["checks"],
        over=partial(_select, row),
        absent=row.get("absent", ""),
        implied_by=tuple(row.get("implied-by", ())),
    )
    def fits(judged: Judged, traffic: Traffic) -> list[Offence]:
        return judged.offences.get(row["id"], [])


for _row in ROWS:
    _register(_row)
