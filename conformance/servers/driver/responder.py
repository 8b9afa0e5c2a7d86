"""Answers the requests that a server sends on a connection."""

from contextlib import suppress
from typing import TYPE_CHECKING

from mcp_conformance.checks.exceptions import NotTestableError
from mcp_conformance.jsondata import Object
from mcp_conformance.servers.driver import requests
from mcp_conformance.servers.driver.answers import answer
from mcp_conformance.servers.driver.attempt import current_attempt
from mcp_conformance.servers.driver.refusals.experiments import TRIES
from mcp_conformance.servers.driver.requests import Request
from mcp_conformance.wire.conversation import Call, Message
from mcp_conformance.wire.mirroring import NAME_FIELDS
from mcp_conformance.wire.records import End

if TYPE_CHECKING:
    from mcp_conformance.servers.driver.client import Client


class Responder:
    def __init__(self, client: "Client") -> None:
        self._client, self._refusals = client, client.endpoint.refusals

    def answer(self, question: Message) -> None:
        cause = (question.call.resumes or question.call) if question.call else None
        if not (cause and cause.is_request):
            cause = next((sent for sent in reversed(self._client.requests) if _may_ask(sent)), None)
        # Nothing that the suite did not start is agreed to.
        answers: Object = self._client.requests[cause].answers if cause and _may_ask(cause) else {"action": "decline"}
        result = answer(question.data, answers)
        outcome = {"error": {"code": -32601, "message": "Method not found"}} if result is None else {"result": result}
        if "error" in answers and question.method != "ping":
            outcome = {"error": answers["error"]}
        response = Request(raw=requests.encode({"jsonrpc": "2.0", "id": question.id, **outcome}))
        with suppress(NotTestableError):
            if (sent := self._client.begin(response)).http:
                self._client.endpoint.tasks.start_soon(self._ensure_delivery, sent, response, cause)

    async def _ensure_delivery(self, sent: Call, response: Request, cause: Call | None) -> None:
        """A server that never got the answer to its question is not blamed for leaving the cause unanswered."""
        current_attempt.set(None)
        await self._client.channel.until(lambda: sent.end, self._client.endpoint.timeouts.reply, sent)
        with suppress(NotTestableError):
            for _ in range(TRIES):
                self._refusals.review([sent])
                await self._client.retries.confirm(sent)
                if not (sent.refused and self._client.channel.is_open):
                    break
                refused, sent = sent, await self._client.retries.send(response)
                if not sent.refused:
                    self._refusals.disregard(refused, "it was accepted when it was sent again")
        if sent.disregarded and cause and not cause.reply:
            self._refusals.disregard(cause, sent.disregarded)
            self._client.channel.end(cause, End.ABANDONED, "the answer to the server's request was not accepted")


def _may_ask(call: Call) -> bool:
    return call.method in NAME_FIELDS and not call.reply and not call.end
