"""The mock server's decisions: which reply a client's message gets. `over_http` and `over_stdio` deliver it."""

import secrets
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import cache, reduce
from pathlib import Path

import anyio

from mcp_conformance import yamlfile
from mcp_conformance.checks.matcher import mismatch
from mcp_conformance.checks.values import MissingValueError, resolve, words
from mcp_conformance.jsondata import OMIT, Json, Object, as_object, dig
from mcp_conformance.spec.revisions import HANDSHAKE, META_PREFIX, STATELESS, is_stateless

DEFAULT_TASK = "tools_call"
# The official tasks whose first tool is not add_numbers.
_TOOLS = {
    "elicitation-sep1034-client-defaults": "test_client_elicitation_defaults",
    "sep-2322-client-request-state": "test_mrtr_echo_state",
    "sse-retry": "test_reconnection",
}
_PADDING = "0123456789" * 30_000
CONDITIONS = ("on", "when", "nth")  # the keys of a rule that say when it applies; the others are its reply
FACTS = ("revision", "url", "session", "tool", "text", "word", "padding")  # the members of $mock
REQUEST_MEMBERS = ("method", "id", "params", "headers", "query", "capabilities")

Handler = Callable[[Object], Object | None]


class Mock:
    """Serves every request that it can read, however flawed, so that one fault of a client is one finding.

    A script is a list of rules, as in a scenario's `mock`. A handler takes a request of its method, as `when` sees it,
    and returns what a rule would: the members of a reply.
    """

    def __init__(
        self,
        revision: str,
        script: Iterable[Object] = (),
        handlers: Mapping[str, Handler] | None = None,
        *,
        task: str = DEFAULT_TASK,
        both_eras: bool = False,
    ) -> None:
        self.revision, self.script, self.task = revision, list(script), task
        self._handlers = handlers or {}
        self._both_eras = both_eras
        self.word = "w" + secrets.token_hex(6)  # in the tool's result, to be sought in the client's output
        self.url = ""
        self.requests: list[Object] = []  # with notifications, GET and DELETE
        self.answers: list[Object] = []  # the client's responses
        self.matched = defaultdict[int, list[int]](list)  # by a rule's position, those of the requests that it fits
        self.called = False  # a tool's result has been sent
        self.mistakes: list[str] = []  # of the script
        self._counts = Counter[int]()
        self._agreed = ""
        self._capabilities: Object = {}
        self._asked = 0
        self._answered = anyio.Event()

    @property
    def awaits_answers(self) -> bool:
        return len(self.answers) < self._asked

    def revision_for(self, data: Json) -> str:
        """The revision in which the mock would serve this message."""
        if not self._both_eras:
            return self.revision
        if is_stateless_request(data) or not (self._agreed or dig(data, "method") == "initialize"):
            return STATELESS[-1]
        return self._agreed or HANDSHAKE[-1]

    def reply_to(self, data: Object, headers: Mapping[str, str] | None = None, query: str = "") -> Object:
        """`data` is a JSON-RPC message, or has the verb of an HTTP request without a body as its method."""
        if "method" not in data:
            self.answers.append(data)
            self._answered.set()
            return {}
        revision, request = self._negotiate(data), self._note(data, {"headers": dict(headers or {}), "query": query})
        variables = {"request": request, "mock": self._facts(revision, request)}
        era = "stateless" if is_stateless(revision) else "handshake"
        usual = [self._resolved(rule, variables) for rule in _defaults()[era] if _applies(rule, request, variables)]
        fitting = self._fitting(request, variables, is_known=bool(usual))
        scripted = [self._resolved(rule, variables) for rule in fitting]
        if handled := self._handlers.get(request["method"], lambda _: None)(request):
            scripted.append(handled)
        changes = reduce(lambda below, above: _merge(below, above, add_lists=True), scripted, dict[str, Json]())
        default = self._refusal(request, revision) or next(iter(usual), {})
        if "id" in data and not default and "result" not in changes:
            status = 404 if is_stateless(revision) else 200
            default = {"status": status, "error": {"code": -32601, "message": "Method not found"}}
        if changes.keys() & {"error", "body"} or changes.get("status", 0) >= 300:
            default = {}
        reply: Object = _without_omitted(_merge(default, changes, add_lists=False))
        if request["method"] == "initialize" and "result" not in reply:
            self._agreed = ""
        return reply

    def interim(self, reply: Object) -> list[Object]:
        """The messages to send ahead of the response."""
        messages = [{"jsonrpc": "2.0", **message} for message in reply.get("before", [])]
        self._asked += sum(map(is_request, messages))
        return messages

    def withdraw(self, messages: list[Object]) -> None:
        """Stops waiting for the answers to these, since the client has closed the stream that carried them."""
        answered = [answer.get("id") for answer in self.answers]
        self._asked -= sum(is_request(each) and each["id"] not in answered for each in messages)
        self._answered.set()

    async def response(self, data: Object, reply: Object) -> Json:
        """Comes once the client has answered all that the mock has asked."""
        if "id" not in data or not (member := next((key for key in ("error", "result") if key in reply), None)):
            return None
        await anyio.sleep(reply.get("delay", 0))
        while self.awaits_answers:
            self._answered = anyio.Event() if self._answered.is_set() else self._answered
            await self._answered.wait()
        self.called |= (data.get("method"), member) == ("tools/call", "result")
        response: Object = {"jsonrpc": "2.0", "id": data["id"], member: reply[member]}
        response = _merge(response, reply.get("envelope", {}), add_lists=False)
        response = dict(reversed(response.items())) if reply.get("reversed") else response
        return [response] if reply.get("batched") else response

    def _negotiate(self, data: Object) -> str:
        revision = self.revision_for(data)
        if data["method"] == "initialize" and not is_stateless(revision):
            wanted = dig(data, "params", "protocolVersion")
            self._agreed = min(wanted, revision) if wanted in HANDSHAKE else revision
            self._capabilities = as_object(dig(data, "params", "capabilities"))
        return revision if is_stateless(revision) else self._agreed or revision

    def _note(self, data: Object, http: Object) -> Object:
        declared = dig(data, "params", "_meta", META_PREFIX + "clientCapabilities")
        request = {"params": {}, **data, "method": str(data["method"]), **http}
        request["capabilities"] = self._capabilities if declared is None else declared
        self.requests.append(request)
        return request

    def _refusal(self, request: Object, revision: str) -> Object:
        """For a request of the era that the mock does not speak."""
        params = request["params"]
        wanted = dig(params, "_meta", META_PREFIX + "protocolVersion") or revision
        if is_stateless(revision) and (request["method"] == "initialize" or wanted != revision):
            data = {"supported": [revision], "requested": str(dig(params, "protocolVersion") or wanted)}
            return {"status": 400, "error": {"code": -32022, "message": "Unsupported protocol version", "data": data}}
        is_probe = not self._agreed or request["method"] == "server/discover"  # a later connection may probe again
        if not is_stateless(revision) and is_probe and is_stateless_request(request):
            code = -32000 if request["headers"] else -32601
            return {"status": 400, "error": {"code": code, "message": "Server not initialized"}}
        return {}

    def _fitting(self, request: Object, variables: Object, *, is_known: bool) -> Iterable[Object]:
        refused = bool(self._refusal(request, variables["mock"]["revision"]))
        for position, rule in enumerate(self.script):
            if "result" in rule and "on" not in rule and not is_known:
                continue  # it adds to every result, and this request gets none
            # Only a rule that sets a failure of its own changes how the other era is refused.
            if _applies(rule, request, variables) and (not refused or rule.keys() & {"error", "body", "end"}):
                self._counts[position] += 1
                if "nth" not in rule or not mismatch(rule["nth"], self._counts[position]):
                    self.matched[position].append(len(self.requests) - 1)
                    yield rule

    def _resolved(self, rule: Object, variables: Object) -> Object:
        """A message in `before` is left out if it needs what the request lacks, such as a progress token."""
        try:
            reply = {key: resolve(rule[key], variables) for key in rule if key not in (*CONDITIONS, "before")}
        except MissingValueError as error:
            self.mistakes.append(str(error))
            return {}
        for message in rule.get("before", []):
            with suppress(MissingValueError):
                reply["before"] = [*reply.get("before", []), resolve(message, variables)]
        return reply

    def _facts(self, revision: str, request: Object) -> Object:
        name, numbers = _TOOLS.get(self.task, "add_numbers"), {"a": {"type": "number"}, "b": {"type": "number"}}
        schema = {"type": "object", "properties": numbers} | ({} if self.task in _TOOLS else {"required": ["a", "b"]})
        given = (dig(request, "params", "arguments", key) for key in numbers)
        terms = [term if type(term) in (int, float) and abs(term) < 1e300 else 0 for term in given]
        return {
            "revision": revision,
            "url": self.url,
            "session": secrets.token_hex(16),
            "tool": {"name": name, "description": "Adds two numbers", "inputSchema": schema},
            "text": {"type": "text", "text": f"The sum of {terms[0]} and {terms[1]} is {sum(terms)} ({self.word})"},
            "word": self.word,
            "padding": _PADDING,
        }


def is_request(message: Object) -> bool:
    return "id" in message and "method" in message


def is_stateless_request(data: Json) -> bool:
    """Whether its sender means it for a server of the stateless era."""
    version = dig(data, "params", "_meta", META_PREFIX + "protocolVersion")
    marked = version is not None or dig(data, "headers", "mcp-protocol-version") in STATELESS
    return dig(data, "method") != "initialize" and (marked or dig(data, "method") == "server/discover")


@cache
def _defaults() -> dict[str, list[Object]]:
    defaults: dict[str, list[Object]] = yamlfile.load(Path(__file__).with_name("mock.yaml"))
    return defaults


def _applies(rule: Object, request: Object, variables: Object) -> bool:
    named = request["method"] in words(rule["on"]) if "on" in rule else "id" in request
    with suppress(MissingValueError):
        return named and not mismatch(rule.get("when", {}), request, variables)
    return False


def _merge(below: Json, above: Json, *, add_lists: bool) -> Json:
    if isinstance(below, dict) and isinstance(above, dict):
        return below | {key: _merge(below.get(key), item, add_lists=add_lists) for key, item in above.items()}
    if add_lists and isinstance(below, list) and isinstance(above, list):
        return below + [item for item in above if item not in below]
    return above


def _without_omitted(value: Json) -> Json:
    if not isinstance(value, dict):
        return value
    return {key: _without_omitted(item) for key, item in value.items() if item != OMIT}
