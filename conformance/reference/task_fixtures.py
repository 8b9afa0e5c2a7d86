"""The tools of task_fixtures.json, which run as tasks where the client allows it."""

from mcp_conformance.jsondata import Object, dig
from mcp_conformance.reference import asking, fixtures, tasks, tasks_2025
from mcp_conformance.reference.calls import Call
from mcp_conformance.reference.protocol import EarlyResult, RpcError
from mcp_conformance.reference.server import Server
from mcp_conformance.reference.subjects import text_result
from mcp_conformance.reference.task_store import Job
from mcp_conformance.reference.validation import BOOLEAN, STRING, shape


def install(server: Server) -> None:
    fixtures.load(server, "task_fixtures.json", [compute, fail, confirm, ask_then_work])


def compute(call: Call) -> Object:
    return _run(call, Job({"result": text_result("Computed.")}, call.arguments.get("seconds", 0), {}))


def fail(call: Call, outcome: Object) -> Object:
    if call.stateless:
        tasks.require_declared(call)
    return _run(call, Job(outcome, 0, {}))


def confirm(call: Call, questions: Object) -> Object:
    form = shape(optional={"confirm": BOOLEAN, "name": STRING})
    requests = {key: asking.form(message, form) for key, message in questions.items()}
    asking.require_capabilities(call, requests)
    return _run(call, Job({"result": text_result("All was answered, and nothing was changed.")}, 0, requests))


def ask_then_work(call: Call) -> Object:
    answers = asking.ask(call, {"user_name": asking.form("What is your name?", shape({"name": STRING}))})
    name = dig(answers, "user_name", "content", "name") or "visitor"
    return _run(call, Job({"result": text_result(f"Hello, {name}!")}, 0, {}))


def _run(call: Call, job: Job) -> Object:
    if tasks.is_declared(call):
        raise EarlyResult(tasks.create(call, job))
    if tasks_2025.is_asked_for(call):
        raise EarlyResult(tasks_2025.create(call, job))
    asking.ask(call, job.questions)
    call.pause(job.seconds)
    if "error" in job.outcome:
        raise RpcError(**job.outcome["error"])
    return dict(job.outcome["result"])
