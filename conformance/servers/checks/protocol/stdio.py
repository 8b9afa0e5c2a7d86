"""Valid input, as pipes deliver it: a reader must split it at newlines and nowhere else."""

from dataclasses import dataclass

from mcp_conformance.jsondata import brief, dig
from mcp_conformance.reports.model import Outcome
from mcp_conformance.servers.checks import Case, Cases, ServerContext, check
from mcp_conformance.servers.driver.requests import Request, encode, message_for
from mcp_conformance.wire.conversation import Message
from mcp_conformance.wire.records import End

_CHECK = "stdio/reads-lines"


@dataclass(frozen=True)
class Input:
    ids: tuple[str, ...]  # one request for each. An id comes back, and so shows how it was read
    pause_after: bytes = b""
    padding: int = 0  # bytes in `_meta`
    outcome: Outcome = Outcome.FAILED


_INPUTS = {
    "two lines in one write": Input(("line-1", "line-2")),
    "a pause inside a line": Input(("paused",), pause_after=b'"pau'),
    "a pause inside a character": Input(("語-paused",), pause_after="語".encode()[:1]),
    "Unicode's line separators": Input(("a\u2028b\u2029c\x85d",)),
    "a line of 150 kB": Input(("long",), padding=150_000),  # more than a pipe or a default line buffer holds
    "a line of 1.5 MB": Input(("longer",), padding=1_500_000, outcome=Outcome.WARNED),  # a limit is plausible here
}


@check(_CHECK, alone=True)
async def reads_lines(context: ServerContext, cases: Cases) -> None:
    """Input is split at newlines, and nowhere else."""
    # A server that changes any id which is not ASCII has another fault.
    control = await context.pool.send(Request(context.probe_method, envelope={"id": "語-whole"}, origin=_CHECK))
    echoes_text = control.reply and control.reply.id == control.id
    for label, sent in _INPUTS.items():
        if echoes_text or sent.ids[-1].isascii():
            async with cases.case(label) as case:
                await _send(case, sent)


async def _send(case: Case, sent: Input) -> None:
    context, client = case.context, case.client
    request = Request(context.probe_method, meta={"com.example/padding": "x" * sent.padding} if sent.padding else {})
    template = encode(message_for(request, context.revision, 0) | {"id": "ID"})
    raw = b"\n".join(template.replace(b'"ID"', f'"{each}"'.encode(), 1) for each in sent.ids)
    pauses = (raw.index(sent.pause_after) + len(sent.pause_after),) if sent.pause_after else ()
    before = len(client.connection.from_server)
    case.calls.append(call := client.begin(Request(raw=raw, pauses=pauses, origin=_CHECK), response_required=False))

    def responses() -> list[Message]:
        recent = client.connection.from_server[before:]
        return [each for each in recent if each.is_response and each.answers in (None, call)]

    def is_served() -> bool:
        # A server may limit the size of a line, and refuse it with an error of any id.
        refused = sent.padding and any(dig(each.data, "error", "code") not in (None, -32700) for each in responses())
        return bool(refused) or {each.id for each in responses() if isinstance(each.id, str)} >= set(sent.ids)

    def is_over() -> bool:
        return len(responses()) >= len(sent.ids) or not client.channel.is_open

    # Later requests prove silence, and keep the errors for this input apart from those for the next.
    for _ in range(2):
        await client.channel.until(is_over, context.endpoint.timeouts.short)
        if not is_served():
            await client.responsive()
    client.channel.end(call, End.COMPLETE)
    got = ", ".join(map(_described, responses()[:3])) or client.connection.end_detail or "no response"
    case.require(is_served(), f"valid input was misread: {got}", outcome=sent.outcome)


def _described(response: Message) -> str:
    code = dig(response.data, "error", "code")
    return f"a response with the id {brief(response.id)}" if code is None else f"error {brief(code)}"
