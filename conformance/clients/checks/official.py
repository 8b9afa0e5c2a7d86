"""Registers the official scenarios. A miss is reported under its official check id."""

import json
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import anyio

from mcp_conformance import yamlfile
from mcp_conformance.checks.check import CheckKind, CheckResult
from mcp_conformance.checks.exceptions import NotApplicableError
from mcp_conformance.checks.matcher import mismatch
from mcp_conformance.checks.registry import register
from mcp_conformance.checks.values import MissingValueError
from mcp_conformance.clients import official
from mcp_conformance.clients.context import ClientContext
from mcp_conformance.clients.define import ClientCheck
from mcp_conformance.clients.launch import Launch
from mcp_conformance.clients.mock import Mock
from mcp_conformance.clients.oauth.attempt import attempt
from mcp_conformance.clients.oauth.deployment import deployments
from mcp_conformance.clients.official import judges, strictness
from mcp_conformance.clients.official.views import oauth_view, protocol_view
from mcp_conformance.jsondata import Object
from mcp_conformance.reports.model import Outcome
from mcp_conformance.spec.revisions import span
from mcp_conformance.transports.listener import Exchange
from mcp_conformance.wire.events import EVENT_STREAM
from mcp_conformance.wire.oauth import OAuthRequest

_CALLS_SHOWN = 3
Seen = TypeVar("Seen")


@dataclass(frozen=True, kw_only=True, eq=False)
class OfficialClientCheck(ClientCheck):
    entry: Object

    async def run(self, context: ClientContext) -> CheckResult:
        checks = [each for each in self.entry["checks"] if context.revision in span(each.get("revisions", ".."))]
        if self.official_name in deployments():
            tried = await attempt(context, self.official_name)
            return _verdict(checks, tried.launch, oauth_view(tried.flow), tried, judges.OF_OAUTH)
        launch = await self._launch(context)
        view = protocol_view(launch)
        if mismatch(self.entry.get("only-if", {}), view):
            raise NotApplicableError(self.entry["if-not"])
        return _verdict(checks, launch, view, launch, judges.OF_PROTOCOL)

    async def _launch(self, context: ClientContext) -> Launch:
        entry, revision, called = self.entry, context.revision, anyio.Event()
        script = [*(strictness.script(revision) if entry.get("strict") else []), *entry.get("mock", [])]
        both_eras = entry.get("both-eras", False)
        mock = Mock(revision, script, task=self.official_name, both_eras=both_eras)

        async def gate(exchange: Exchange) -> None:
            if entry.get("strict"):
                await strictness.refuse_flawed(exchange, revision, entry.get("session", ""), both_eras=both_eras)
            else:
                await strictness.refuse_unreadable(exchange, by_media_type=entry.get("needs-media-type", False))
            if "asks" in entry and not exchange.started:
                await _ask_on_get_stream(exchange, mock, entry["asks"], called)

        async with context.stage(mock, path=entry.get("path", "/mcp"), gate=gate) as launch:
            await context.start(launch, entry.get("context"))
        return launch


async def _ask_on_get_stream(exchange: Exchange, mock: Mock, request: Object, called: anyio.Event) -> None:
    """The mock holds the call's response until the client has answered."""
    if (
        OAuthRequest("", "", exchange.headers, exchange.body).document.get("method") == "tools/call"
        and not called.is_set()
    ):
        mock.interim({"before": [request]})
        called.set()
    elif exchange.verb == "GET":
        await exchange.start(200, {"Content-Type": EVENT_STREAM})
        await called.wait()
        if not mock.answers:
            await exchange.write(f"event: message\ndata: {json.dumps({'jsonrpc': '2.0'} | request)}\n\n".encode())
        await exchange.wait_gone()


def _verdict(
    checks: list[Object], launch: Launch, view: Object, seen: Seen, named: Mapping[str, Callable[[Seen], judges.Misses]]
) -> CheckResult:
    failures: dict[str, str] = {}  # the first text of each official check id
    warnings: dict[str, str] = {}
    for check in checks:
        for name, text in named[check["judge"]](seen) if "judge" in check else _unmet(check, view):
            (warnings if check.get("warns") else failures).setdefault(name or check["id"], text)
    misses = failures | {name: text for name, text in warnings.items() if name not in failures}
    if not misses:
        return CheckResult(Outcome.PASSED)
    lines = [f"{name}: {text}" for name, text in misses.items()] if launch.calls else ["the client sent nothing"]
    if failures and launch.exit.status != 0:
        lines.append(f"The client {launch.ending}.")
    outcome = Outcome.FAILED if failures else Outcome.WARNED
    return CheckResult(outcome, "\n".join(lines), list(launch.calls[-_CALLS_SHOWN:]), sorted(misses))


def _unmet(check: Object, view: Object) -> Iterator[tuple[str, str]]:
    try:
        missed: object = mismatch(check["expect"], view, dict(view))
    except MissingValueError as error:
        missed = error
    if missed:
        yield "", check.get("otherwise", str(missed))


def _register(file: str) -> None:
    """The `checks` and `mock` at the top of a file are part of each of its scenarios."""
    content = yamlfile.load(Path(official.__file__).with_name(file))
    for name, entry in content["scenarios"].items():
        check = OfficialClientCheck(
            id=f"client/official/{name}",
            title=entry["title"],
            kind=CheckKind.OFFICIAL if entry.get("scored", True) else CheckKind.UNSCORED,
            revisions=span(entry.get("revisions") or deployments()[name].revisions),
            transports=("http",),
            contract_only=True,
            slow=entry.get("slow", False),
            official_name=name,
            entry=entry | {key: [*entry.get(key, []), *content.get(key, [])] for key in ("checks", "mock")},
        )
        register(check)


_register("protocol.yaml")
_register("oauth.yaml")
_register("skills.yaml")
