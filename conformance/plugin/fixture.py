"""The client behind the `conformance_client` fixture, for users' own Python tests."""

from typing import Any

from mcp_conformance.checks.exceptions import NotTestableError
from mcp_conformance.jsondata import Object, brief
from mcp_conformance.plugin.engine_thread import EngineThread
from mcp_conformance.run.server_run import ServerRun
from mcp_conformance.servers.driver.listings import read_list
from mcp_conformance.servers.driver.requests import Request
from mcp_conformance.wire.conversation import Call


class McpError(Exception):
    """The server answered with a JSON-RPC error."""

    def __init__(self, text: str, error: Object) -> None:
        super().__init__(text)
        self.code: int | None = error.get("code")
        self.message: str = error.get("message", "")
        self.data: Any = error.get("data")


class ConformanceClient:
    """A synchronous client for one server in one revision. Methods return the `result`, or raise McpError for an
    error and ConnectionError for no response. Requests for input are answered as a scenario's `answers` are."""

    def __init__(self, engine: EngineThread, run: ServerRun, revision: str) -> None:
        self._engine, self._run, self._context = engine, run, run.contexts[revision]
        self.revision: str = revision
        self.transport: str = self._context.transport
        self.capabilities: Object = self._context.profile.capabilities

    def request(self, method: str, params: Object | None = None, *, answers: Object | None = None) -> Object:
        __tracebackhide__ = True
        named = frozenset([str((params or {}).get("name"))])
        request = Request(method, params, answers=answers or {}, origin="python", granted=named)
        return self._result(self._engine.call(self._send, request))

    def call_tool(self, name: str, arguments: Object | None = None, *, answers: Object | None = None) -> Object:
        __tracebackhide__ = True
        return self.request("tools/call", {"name": name, "arguments": arguments or {}}, answers=answers)

    def get_prompt(self, name: str, arguments: Object | None = None, *, answers: Object | None = None) -> Object:
        __tracebackhide__ = True
        return self.request("prompts/get", {"name": name, "arguments": arguments or {}}, answers=answers)

    def read_resource(self, uri: str, *, answers: Object | None = None) -> Object:
        __tracebackhide__ = True
        return self.request("resources/read", {"uri": uri}, answers=answers)

    def list_all(self, method: str) -> list[Object]:
        """The items on all pages of a list, such as `tools/list`."""
        __tracebackhide__ = True

        async def read() -> tuple[Call, list[Object]]:
            async with self._run.user_turn():
                listing = await read_list(await self._context.pool.main(), Request(method, origin="python"))
            return listing.pages[-1], listing.items

        last, items = self._engine.call(read)
        self._result(last)
        return items

    async def _send(self, request: Request) -> Call:
        async with self._run.user_turn():
            try:
                return (await (await self._context.pool.main()).complete(request))[-1]
            except NotTestableError as error:
                raise ConnectionError(self._run.clean(str(error))) from None
            finally:
                await self._context.recover()

    def _result(self, call: Call) -> Object:
        __tracebackhide__ = True
        if call.result is not None:
            return call.result
        text = self._context.endpoint.traits.credentials_problem or f"{call.label} got {call.outcome}"
        if call.error is None:
            raise ConnectionError(self._run.clean(text))
        raise McpError(self._run.clean(f"{text}: {brief(call.error.get('message'), 200)}"), call.error)
