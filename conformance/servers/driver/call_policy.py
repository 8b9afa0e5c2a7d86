"""The one gate that every tool call passes, whatever is wrong with it: a server that fails a probe runs the tool."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

from mcp_conformance import yamlfile
from mcp_conformance.checks.exceptions import NotTestableError
from mcp_conformance.jsondata import Json, Object, dig
from mcp_conformance.servers.driver.requests import Request
from mcp_conformance.servers.settings import CALL_MODES, Settings
from mcp_conformance.wire.record import Call

# A real server may have a tool called test_sampling, but hardly this many such names.
_FIXTURES_OF_A_SET = 5
_LEAST_BUDGET = 2.0
# Where a server might look for the name, in a message that is flawed or not.
_NAME_PLACES = (("params", "name"), ("params", "name", 0), ("params", 0), ("params", 0, "name"))


@cache
def fixtures(kind: str) -> frozenset[str]:
    return frozenset(yamlfile.load(Path(__file__).with_name("fixtures.yaml"))[kind])


class ToolCallPolicy:
    def __init__(self, tools: list[Object], settings: Settings) -> None:
        named = [(tool["name"], tool) for tool in tools if isinstance(tool.get("name"), str)]
        self.tools = dict(reversed(named))
        self.carries_fixtures = len(self.tools.keys() & fixtures("ordinary")) >= _FIXTURES_OF_A_SET
        self.fixtures = self.tools.keys() & (fixtures("ordinary") | fixtures("special"))
        if not self.carries_fixtures:
            self.fixtures = {name for name in self.fixtures if settings.tier and name.startswith("test_")}
        asked_for = (set(settings.calls) - CALL_MODES) | settings.samples.keys()
        self.chosen = set() if "none" in settings.calls else asked_for & self.tools.keys()
        self._admits_all = "all" in settings.calls
        self.slow: set[str] = set()
        self._reply_timeout = settings.reply_timeout

        allowed = set(self.tools if "all" in settings.calls else self.chosen)
        if "safe" in settings.calls:
            unsafe = {name for name, tool in named if not _declares_safe(tool)}
            allowed |= self.fixtures | (self.tools.keys() - unsafe)
        self.allowed = [name for name in dict(named) if name in allowed]
        self.refused = [name for name in dict(named) if name not in allowed]
        self._allowed = allowed
        # A server may ignore case or padding, so a near miss of a name counts as the name.
        self._refused = {name.strip().casefold(): name for name in self.refused}

    def admit(self, call: Call, request: Request) -> None:
        for name in self._names(call):
            if name in (request.granted or ()):
                continue
            # Bundled checks make unlisted names up. A user's scenario may have found one that was listed later.
            found_later = request.granted is not None and request.raw is None and name == call.params.get("name")
            if found_later and name not in self.tools and not self._admits_all:
                raise NotTestableError(f"the tool {name} was not listed at first; write its name in the scenario")
            if name in self.slow:
                raise NotTestableError(f"the tool {name} overran its time; name it in --mcp-call to give it longer")
            if name not in self._allowed and (listed := self._refused.get(name.strip().casefold())):
                raise NotTestableError(f"the tool {listed} may not be called; allow it with --mcp-call={listed}")

    def budget(self, name: Json) -> float | None:
        """The seconds after which a call is dropped with no blame; None where an answer is owed."""
        if not isinstance(name, str) or name not in self.tools or name in self.fixtures:
            return None
        full = self._reply_timeout
        return full if name in self.chosen else min(full, max(_LEAST_BUDGET, full / 5))

    def _names(self, call: Call) -> Iterator[str]:
        sent_headers = call.http.sent_headers if call.http else {}
        headers = {name.lower(): value for name, value in sent_headers.items()}
        messages = call.data if isinstance(call.data, list) else [call.data]
        methods = [headers.get("mcp-method"), *(dig(message, "method") for message in messages)]
        is_call = any(str(method).lower() == "tools/call" for method in methods)
        if not is_call and b"tools/call" not in call.sent.lower():
            return
        if name := headers.get("mcp-name"):
            yield name
        if call.data is None:
            yield from (name for name in self.refused if name.encode(errors="replace") in call.sent)
        for message in messages:
            for place in _NAME_PLACES:
                if isinstance(name := dig(message, *place), str):
                    yield name


def _declares_safe(tool: Object) -> bool:
    return dig(tool, "annotations", "readOnlyHint") is True and dig(tool, "annotations", "openWorldHint") is False
