"""Versions that the server must refuse, features that it must declare, and pings while it waits."""

from collections.abc import Iterator
from contextlib import contextmanager

from mcp_conformance.checks.exceptions import NotApplicableError, NotTestableError
from mcp_conformance.jsondata import Object, dig
from mcp_conformance.rules.server.client_features import ELICIT, ROOTS, SAMPLE
from mcp_conformance.servers.checks import Case, Cases, ServerContext, check
from mcp_conformance.servers.driver.client import Client
from mcp_conformance.servers.driver.requests import Request
from mcp_conformance.servers.finders.client_features import asking_with
from mcp_conformance.servers.finders.completion import completable
from mcp_conformance.servers.finders.working import requests, step_for
from mcp_conformance.servers.scenario.patterns import RESULT
from mcp_conformance.spec.revisions import HANDSHAKE, PUBLISHED
from mcp_conformance.wire.conversation import Call, Message
from mcp_conformance.wire.listings import LISTS
from mcp_conformance.wire.profile import versions_in
from mcp_conformance.wire.records import End

_FUTURE = "2099-01-01"
_MADE_UP = (_FUTURE, "1999-01-01", "2025-08-15", "1.0.0")
_TEXT_ID = {"id": "opening"}  # every other initialize has a number
_UNSUPPORTED = {"error": {"code": -32022}}
_MAX_VERSIONS = 20
_MAX_QUESTIONS = 3  # a server may remember an answer, and not ask again


def _advertised(context: ServerContext) -> set[str]:
    return versions_in(context.profile.opening) if context.profile.opening else set()


@check("handshake/unknown-version", checks="handshake.version-fallback", connection="fresh")
async def unknown_version(context: ServerContext, cases: Cases) -> None:
    """initialize does not agree to a made-up version.

    Each handshake is left unfinished, which shows a server that asks for something too early.
    """
    if context.transport == "stdio":  # where each start may take seconds
        async with context.pool.client("fresh") as client:
            if await _declines_each_in_turn(client):
                async with cases.case(client=client) as case:
                    case.judged = True
                return
            context.endpoint.assign(client.connection, "")  # no rule may blame it for a repeated initialize
        await context.pool.spares.expect_more(len(_MADE_UP))

    async def offer(case: Case, version: str) -> None:
        await case.step(
            send="initialize",
            params={"protocolVersion": version},
            envelope=_TEXT_ID,
            expect={"$$not": {"result": {"protocolVersion": version}}, "answered": True},
            otherwise="a version that does not exist must get one that the server supports, or an error",
        )

    await cases.each(_MADE_UP, offer)


async def _declines_each_in_turn(client: Client) -> bool:
    """Whether one process answers each made-up version with a real one, and is seen to negotiate anew each time."""
    agreed: list[object] = []
    timeouts = client.endpoint.timeouts
    for version in (*_MADE_UP, HANDSHAKE[0]):
        request = Request("initialize", {"protocolVersion": version}, envelope={} if agreed else _TEXT_ID)
        call = client.begin(request, response_required=False)
        await client.waiter.for_reply(call, timeouts.short if agreed else timeouts.start)
        agreed.append(dig(call.result, "protocolVersion"))
        if agreed[-1] not in HANDSHAKE:
            return False
    return agreed[-1] != agreed[0]


@check("handshake/advertised-versions", checks="handshake.discover-versions")
async def advertised_versions(context: ServerContext, cases: Cases) -> None:
    """No version in supportedVersions is refused as unsupported."""
    if not (versions := sorted(_advertised(context) - set(PUBLISHED))[:_MAX_VERSIONS]):
        raise NotApplicableError("supportedVersions has only revisions that other checks cover")
    steps = [
        {"label": version, "send": "server/discover", "meta": {"protocolVersion": version}} for version in versions
    ]
    cause = "a version from supportedVersions was not served"
    await cases.run(steps, expect={"$$not": _UNSUPPORTED, "answered": True}, otherwise=cause)


@check("handshake/unsupported-version")
async def unsupported_version(context: ServerContext, cases: Cases) -> None:
    """Each method refuses an unsupported version with -32022, also after good requests."""
    probe, *others = await requests(context)
    versions = [_FUTURE, "1999-01-01", "2026-07-29", *(() if context.profile.has_handshake else HANDSHAKE)]
    pairs = [(probe, version) for version in versions] + [(request, _FUTURE) for request in others]
    steps = [
        step_for(request, label=f"{request['method']} in {version}", meta={"protocolVersion": version})
        for request, version in pairs
        if version not in _advertised(context)
    ]
    await cases.run(steps, expect=_UNSUPPORTED)


@check(
    "handshake/unsupported-version-first",
    checks="handshake.unsupported-version",
    connection="fresh",
    implied_by="handshake/unsupported-version",
    processes=lambda context: {"a list in an unsupported version"},
)
async def unsupported_version_first(context: ServerContext, cases: Cases) -> None:
    """An unsupported version is refused as the first request, and the retry in a supported one is served."""

    async def retry(case: Case, request: Object) -> None:
        await case.run(step_for(request, meta={"protocolVersion": _FUTURE}, expect=_UNSUPPORTED))
        await case.run(step_for(request, expect=RESULT, otherwise="it was the retry in a supported version"))

    # A client starts with server/discover, or with any other method.
    await cases.each((await requests(context))[:2], retry)


@check("handshake/undeclared-list", checks=("tools.capability", "prompts.capability", "resources.capability"))
async def undeclared_list(context: ServerContext, cases: Cases) -> None:
    """A server that lists tools, prompts or resources declares them."""
    if not isinstance(context.profile.introduction.get("capabilities"), dict):
        raise NotTestableError("the server gave no capabilities to compare with", context.profile.opening)
    undeclared = {method: kind for method, kind in LISTS.items() if kind.capability not in context.profile.capabilities}
    if not undeclared:
        raise NotApplicableError("the server declares tools, prompts and resources")
    # Many SDKs answer with an empty list for a feature that the server lacks.
    await cases.run(
        [{"label": f"no {kind.capability} capability", "send": method} for method, kind in undeclared.items()],
        expect={"$$not": {"result": {"$$contains": {"$$type": "array", "$$size": {"$$min": 1}}}}},
        otherwise="it lists something, although the server does not declare the capability",
    )


@check("handshake/undeclared-completions", checks="completion.capability")
async def undeclared_completions(context: ServerContext, cases: Cases) -> None:
    """A server that suggests completions declares them."""
    if "completions" in context.profile.capabilities:
        raise NotApplicableError("the server declares completions")
    await cases.run(
        completable(context),
        send="completion/complete",
        expect={"$$not": {"result": {"completion": {"values": {"$$size": {"$$min": 1}}}}}},
        otherwise="it suggests values, although the server does not declare the capability",
    )


@check("handshake/ping-while-asking", implied_by="handshake/ping")
async def ping_while_asking(context: ServerContext, cases: Cases) -> None:
    """ping is answered while the server waits for the client's answer to a question."""
    for trial, _ in (await asking_with(context, ELICIT, SAMPLE, ROOTS))[:_MAX_QUESTIONS]:
        async with cases.case(trial.label) as case:
            await _ping_during_question(case, trial.request)
        if case.judged:
            return


async def _ping_during_question(case: Case, request: Request) -> None:
    client, timeouts = case.client, case.context.endpoint.timeouts
    call = client.begin(request)
    with _holding_questions(client, call) as held:
        await client.channel.until(lambda: held or call.reply or call.end, timeouts.reply)
        ping = client.begin(Request("ping")) if held else None
        in_time = ping and await client.channel.until(lambda: ping.reply or ping.end, timeouts.short, ping)
    if not await client.channel.until(lambda: call.reply or call.end, timeouts.reply, call):
        await client.cancel(call)
    if not ping:
        raise NotTestableError("no request led to a question on its own stream")
    # A ping that is lost, and not only late, is for the rule that every request is answered.
    if not await client.waiter.until(lambda: ping.reply or ping.end, timeouts.reply, ping):
        client.channel.end(ping, End.TIMEOUT)
    if in_time and not ping.reply:
        raise NotTestableError(f"ping got {ping.outcome}", ping)
    case.calls += [ping, call]
    case.require(in_time, "ping got no response while the client had yet to answer the server's question")


@contextmanager
def _holding_questions(client: Client, call: Call) -> Iterator[list[Message]]:
    answer = client.on_request
    held: list[Message] = []

    def hold(question: Message) -> None:
        if question.call is call and question.method != "ping":
            held.append(question)
        else:
            answer(question)

    client.on_request = hold
    try:
        yield held
    finally:
        client.on_request = answer
        for question in held:
            answer(question)
