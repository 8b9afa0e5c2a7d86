"""Applies the message schemas to all that the server sent, and reports each problem under a rule of shapes.yaml."""

import re
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from mcp_conformance import yamlfile
from mcp_conformance.jsondata import Object, as_object, dig, pointer
from mcp_conformance.rules.rule import Violation, rule
from mcp_conformance.rules.traffic import Traffic, cached
from mcp_conformance.spec.notation import catalog
from mcp_conformance.spec.requirements import ledger
from mcp_conformance.spec.revisions import is_stateless
from mcp_conformance.spec.shapes import Problem, problems
from mcp_conformance.wire.conversation import Message
from mcp_conformance.wire.listings import LISTS

ROWS: list[Object] = yamlfile.load(Path(__file__).with_suffix(".yaml"))


@dataclass
class Judged:
    message: Message
    kind: str
    violations: dict[str, list[Violation]]  # by the id of the row that reports them


def in_revision(messages: list[Message], revision: str) -> list[Message]:
    """Leaves out what was drawn by a request of the other era, which a server of both answers by that era's rules."""
    version = revision if is_stateless(revision) else None
    causes = ((message, message.answers or message.call) for message in messages)
    return [message for message, cause in causes if not cause or cause.meta("protocolVersion") == version]


def violation_at(message: Message, path: tuple[str | int, ...], text: str) -> Violation:
    """Inside a list, it names the entry and points from there, so that it reads the same on any page."""
    kind = LISTS.get(message.answers.method) if message.answers else None
    if kind and path[:2] == ("result", kind.key) and len(path) > 3:
        name = dig(message.data, *path[:3], kind.name)
        if isinstance(name, str):
            return Violation(f"{pointer(path[3:])} {text}", message, f"{kind.noun} {name[:200]}")
    return Violation(f"{pointer(path)} {text}", message)


def _kind_of(message: Message, revision: str) -> str:
    if not message.is_response:
        return message.method
    if message.data.get("error") is not None or "result" not in message.data:
        return "error"
    result = message.data["result"]
    result_type = dig(result, "resultType")
    if isinstance(result_type, str) and result_type in catalog(revision)["resultTypes"]:
        return result_type
    method = message.answers.method if message.answers else ""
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


def _is_echoed_uri(message: Message, problem: Problem) -> bool:
    """A bad URI that the request itself supplied is the suite's doing, or was reported where it was listed."""
    if "valid URI" not in problem.text or not message.answers:
        return False
    if message.answers.origin == "prompts/missing-argument":
        return True  # the argument that was left out may have been the URI
    params = message.answers.params
    return dig(message.data, *problem.path) in (params.get("uri"), *as_object(params.get("arguments")).values())


def _judge(message: Message, revision: str) -> Judged:
    judged = Judged(message, _kind_of(message, revision), {})
    answers = message.answers.method if message.answers else None
    for problem in problems(message.data, revision, sender="server", answers=answers):
        if _is_echoed_uri(message, problem):
            continue
        row = _row_for(problem, judged.kind, revision)
        judged.violations.setdefault(row["id"], []).append(violation_at(message, problem.path, problem.text))
    return judged


@cached
def _judged(traffic: Traffic) -> list[Judged]:
    # Errors have one shape in both eras, so those that refuse a wrong or missing version are judged too.
    errors = [message for message in traffic.errors if "jsonrpc" in message.data]
    messages = dict.fromkeys(in_revision(traffic.messages, traffic.revision) + errors)
    return [_judge(message, traffic.revision) for message in messages]


def _select(row: Object, traffic: Traffic) -> list[Judged]:
    holds = re.compile(row.get("holds", "").encode())
    return [
        each
        for each in _judged(traffic)
        if row["id"] in each.violations or (_goes_over(row, each.kind) and holds.search(each.message.raw))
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
    def fits(judged: Judged, traffic: Traffic) -> list[Violation]:
        return judged.violations.get(row["id"], [])


for _row in ROWS:
    _register(_row)
