"""The dispatcher: checks each message's envelope, runs its method and sends the reply."""

import sys
import threading
from collections.abc import Callable, Iterable
from typing import NamedTuple

from mcp_conformance import __version__
from mcp_conformance.jsondata import Json, Object
from mcp_conformance.reference import protocol
from mcp_conformance.reference.calls import BatchOutlet, Call, Cancelled, Session
from mcp_conformance.reference.protocol import INVALID_REQUEST, REVISIONS, STATELESS, EarlyResult, RpcError
from mcp_conformance.reference.task_store import TaskStore
from mcp_conformance.reference.validation import OBJECT, STRING, first_problem, require, shape

IMPLEMENTATION = shape({"name": STRING, "version": STRING})
META = shape(optional={"progressToken": {"anyOf": [STRING, {"type": "number"}]}})
STATELESS_META = shape(
    {protocol.VERSION: STRING, protocol.CAPABILITIES: OBJECT},
    {protocol.CLIENT_INFO: IMPLEMENTATION, protocol.LOG_LEVEL: {"enum": protocol.LOG_LEVELS}},
)


class Method(NamedTuple):
    run: Callable[[Call], Object | None]  # None leaves the request open
    params: Object = OBJECT
    revisions: tuple[str, ...] = REVISIONS
    waits: bool = False  # gets a thread; other methods run in order of arrival
    cacheable: bool = False
    named_by: str | None = None  # the parameter that Mcp-Name repeats


class Subject:
    """A tool, prompt, resource or resource template: its entry in the list, and what makes its result."""

    def __init__(self, definition: Object, run: Callable[[Call], Object]) -> None:
        self.definition = definition
        self.run = run

    def argument_problem(self, arguments: Object) -> str | None:
        return first_problem(arguments, self.definition["inputSchema"], "arguments")


class Server:
    """Knows no method until `features.install` fills its tables."""

    def __init__(self, revisions: Iterable[str] = REVISIONS) -> None:
        self.revisions = sorted(revisions)
        self.handshake_revisions = [revision for revision in self.revisions if revision != STATELESS]
        self.batch_revisions = ["2025-03-26"]
        self.info: Object = {"name": "mcp-conformance-reference", "version": __version__}
        self.capabilities: Object = {}
        self.methods: dict[str, Method] = {}
        self.methods_by_revision: dict[str, dict[str, Method]] = {}  # these come before `methods`
        self.notifications: dict[str, Callable[[Call], None]] = {}
        self.tools: dict[str, Subject] = {}
        self.prompts: dict[str, Subject] = {}
        self.resources: dict[str, Subject] = {}
        self.templates: dict[str, Subject] = {}
        self.tasks = TaskStore()
        self.sessions: set[Session] = set()
        self.listeners: list[Call] = []
        self.listeners_lock = threading.RLock()

    def receive(self, call: Call) -> None:
        """Takes one message or batch. Never waits for a slow method."""
        self._guarded(call, lambda: self._route(call))

    def send(self, cause: Call, message: Object, deliver: Callable[[Json], None]) -> None:
        """Every notification and request of the server passes here."""
        deliver(message)

    def reply(self, call: Call, reply: Object) -> None:
        """Every reply passes here."""
        call.finish(reply)

    def succeed(self, call: Call, result: Object) -> None:
        self.reply(call, self.result_reply(call, result))

    def result_reply(self, call: Call, result: Object) -> Object:
        if call.stateless:
            meta = {protocol.SERVER_INFO: self.info} | result.get("_meta", {})
            result = {"resultType": "complete"} | result | {"_meta": meta}
        return {"jsonrpc": "2.0", "id": call.id, "result": result}

    def fail(self, call: Call, error: Object) -> None:
        if call.stateless and call.method == "initialize":  # the only hint that an older client can show
            error = error | {"message": f"{error['message']}; supported versions: {', '.join(self.revisions)}"}
        reply = {"jsonrpc": "2.0", "id": call.id if protocol.is_id(call.id) else None, "error": error}
        if reply["id"] is None and call.revision >= "2025-11-25":
            del reply["id"]
        self.reply(call, reply)

    def end(self, session: Session) -> None:
        session.ended = True
        self.sessions.discard(session)
        for call in list(session.calls):
            call.finish()

    def _guarded(self, call: Call, work: Callable[[], None]) -> None:
        try:
            work()
        except EarlyResult as early:
            self.succeed(call, early.result)
        except RpcError as refusal:
            self.fail(call, refusal.error)
        except Cancelled:
            call.finish()
        except Exception:
            sys.excepthook(*sys.exc_info())
            self.fail(call, {"code": protocol.INTERNAL_ERROR, "message": "Internal error"})

    def _route(self, call: Call) -> None:
        message = call.message
        if message and isinstance(message, list) and not isinstance(call.outlet, BatchOutlet):
            self._split(call)
            return
        _check_envelope(call)
        call.outlet.admit(call)
        if "method" in message and "id" in message:
            self._start(call)
            return
        if notified := self.notifications.get(call.method):
            notified(call)
        elif "method" not in message and (deliver := call.session.awaited.pop(str(call.id), None)):
            deliver(message)
        call.finish()

    def _split(self, batch: Call) -> None:
        batch.outlet.admit(batch)
        if batch.revision not in self.batch_revisions:
            raise RpcError(INVALID_REQUEST, f"Revision {batch.revision} has no batches")
        outlet = BatchOutlet(batch.outlet, len(batch.message))
        for message in batch.message:
            self.receive(Call(self, batch.session, outlet, message))

    def _start(self, call: Call) -> None:
        if call.stateless:
            _check_stateless_meta(call)
        method = self.methods_by_revision.get(call.revision, {}).get(call.method) or self.methods.get(call.method)
        if method is None or call.revision not in method.revisions:
            raise RpcError(protocol.METHOD_NOT_FOUND, f"Method not found: {call.method}")
        if not (call.stateless or call.session.revision or call.method in ("initialize", "ping")):
            raise RpcError(INVALID_REQUEST, "Send initialize first")
        require(call.message.get("params", {}), method.params, "params")
        require(call.params.get("_meta", {}), META, "_meta")
        call.session.calls.append(call)
        if method.waits:
            threading.Thread(target=self._guarded, args=(call, lambda: self._run(call, method)), daemon=True).start()
        else:
            self._run(call, method)

    def _run(self, call: Call, method: Method) -> None:
        result = method.run(call)
        if result is None:
            return
        if method.cacheable and call.stateless:
            personal = bool(call.answers)
            result = {"ttlMs": 0 if personal else 60_000, "cacheScope": "private" if personal else "public"} | result
        self.succeed(call, result)


def _check_envelope(call: Call) -> None:
    message = call.message
    if message is protocol.UNREADABLE:
        raise RpcError(protocol.PARSE_ERROR, "The message is not JSON in UTF-8")
    if not isinstance(message, dict) or message.get("jsonrpc") != "2.0":
        raise RpcError(INVALID_REQUEST, "The message is not a JSON-RPC 2.0 object")
    if "method" not in message and ("result" in message or "error" in message):
        return
    if not isinstance(message.get("method"), str):
        raise RpcError(INVALID_REQUEST, "method must be a string")
    if "id" in message and not protocol.is_id(call.id):
        raise RpcError(INVALID_REQUEST, "id must be a string or an integer")
    if "id" in message and not isinstance(message.get("params", {}), dict | list):
        raise RpcError(INVALID_REQUEST, "params must be an object")


def _check_stateless_meta(call: Call) -> None:
    requested = call.meta.get(protocol.VERSION)
    if isinstance(requested, str) and requested != STATELESS:
        data = {"supported": [STATELESS], "requested": requested}
        raise RpcError(protocol.UNSUPPORTED_VERSION, "Unsupported protocol version", data)
    require(call.meta, STATELESS_META, "_meta")
