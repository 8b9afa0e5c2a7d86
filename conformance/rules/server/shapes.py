"""Applies the message schemas to all that the server sent, and reports each problem under a rule of shapes.yaml."""

import re
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from mcp_conformance import yamlfile
from mcp_conformance.jsondata import Object, pointer
from mcp_conformance.rules.common.shapes import in_revision, schema_problems, violation_at
from mcp_conformance.rules.rule import Findings, Violation, rule
from mcp_conformance.rules.traffic import Traffic, cached
from mcp_conformance.spec.requirements import ledger
from mcp_conformance.spec.shapes import Problem, result_type_place
from mcp_conformance.wire.conversation import Message
from mcp_conformance.wire.listings import without_repeated_pages

ROWS: list[Object] = yamlfile.load(Path(__file__).with_suffix(".yaml"))


@dataclass(slots=True)
class Judged:
    message: Message
    kind: str
    violations: dict[str, list[Violation]]  # by the id of the row that reports them


def _kind_of(message: Message, revision: str) -> str:
    if not message.is_response:
        return message.method
    if message.data.get("error") is not None or "result" not in message.data:
        return "error"
    method = message.answers.method if message.answers else ""
    match result_type_place(message.data["result"], revision, "server", method):
        case ("resultTypes", name) | ("methods", _, "resultWith", name):
            return name
    return method


def _row_for(problem: Problem, kind: str, revision: str) -> Object:
    return next(
        row
        for row in ROWS
        if kind in row.get("over", [kind]) and revision in ledger()[row["checks"]].clauses
        if re.search(row.get("at", ""), pointer(problem.path))
        if problem.keyword in row.get("keywords", [problem.keyword])
    )


def _judge(message: Message, traffic: Traffic) -> Judged:
    judged = Judged(message, _kind_of(message, traffic.revision), {})
    for problem in schema_problems(message, traffic):
        row = _row_for(problem, judged.kind, traffic.revision)
        judged.violations.setdefault(row["id"], []).append(violation_at(message, problem.path, problem.text))
    return judged


@cached
def _judged(traffic: Traffic) -> list[Judged]:
    # Errors have one shape in both eras, so those that refuse a wrong or missing version are judged too.
    errors = [message for message in traffic.errors if "jsonrpc" in message.data]
    messages = dict.fromkeys(in_revision(traffic.messages) + errors)
    return [_judge(message, traffic) for message in without_repeated_pages(messages)]


def _select(row: Object, traffic: Traffic) -> list[Judged]:
    name, kinds, holds = row["id"], row.get("over"), re.compile(row.get("holds", "").encode())
    of_its_kinds = (each for each in _judged(traffic) if not kinds or each.kind in kinds)
    return [each for each in of_its_kinds if name in each.violations or holds.search(each.message.raw)]


def _violations(row: Object, judged: Judged, traffic: Traffic) -> Findings:
    return judged.violations.get(row["id"], [])


for row in ROWS:
    register = rule(
        row["id"],
        row["title"],
        checks=row["checks"],
        over=partial(_select, row),
        absent=row.get("absent", ""),
        implied_by=tuple(row.get("implied-by", ())),
        single_message=row.get("single-message", False),
    )
    register(partial(_violations, row))
