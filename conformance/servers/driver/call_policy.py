"""Decides which tools may be called. It sees every message, since a server may run a tool for a malformed call."""

from collections.abc import Iterator, Mapping

from mcp_conformance.checks.exceptions import NotTestableError
from mcp_conformance.jsondata import Json, Object, dig, objects
from mcp_conformance.servers.driver.requests import Request
from mcp_conformance.settings import CALL_MODES, Settings
from mcp_conformance.spec.fixtures import carries_fixtures, fixtures, fixtures_among
from mcp_conformance.spec.revisions import REVISIONS
from mcp_conformance.spec.shapes import methods
from mcp_conformance.transports.channel import Outgoing
from mcp_conformance.wire.conversation import Message

# Where a server might look for the name, in a message that is malformed or not.
_NAME_PLACES = (("params", "name"), ("params", "name", 0), ("params", 0), ("params", 0, "name"))


class ToolRisks:
    """The worst that any listing so far has said of each tool, on any connection and in any revision."""

    def __init__(self) -> None:
        self.destructive: set[str] = set()
        self.writing: set[str] = set()
        self.open_world: set[str] = set()
        self.unresponsive: set[str] = set()  # a call to it timed out
        self._seen: set[int] = set()

    def observe(self, message: Message) -> None:
        tools = dig(message.data, "result", "tools")
        if not isinstance(tools, list) or id(tools) in self._seen:  # a repeated list is one object in the recording
            return
        self._seen.add(id(tools))
        for tool in objects(tools):
            if isinstance(name := tool.get("name"), str):
                hints = tool.get("annotations")
                # A hint of the wrong type, such as "true", may have been meant as a warning.
                if dig(hints, "destructiveHint"):
                    self.destructive.add(name)
                if dig(hints, "readOnlyHint") is not True:
                    self.writing.add(name)
                if dig(hints, "openWorldHint") is not False:
                    self.open_world.add(name)


class ToolCallPolicy:
    def __init__(self, tools: Mapping[str, Object], settings: Settings, risks: ToolRisks) -> None:
        self.tools, self._modes, self._risks = tools, settings.calls, risks
        self._never = {_normalized(name) for name in settings.never_call}
        self.fixtures = set(fixtures_among(tools.keys()))
        if not carries_fixtures(tools.keys()):
            self.fixtures = {name for name in self.fixtures if settings.tier and name.startswith("test_")}
        named = (set(settings.calls) - CALL_MODES) | settings.samples.keys()
        named -= {name for name in named if "none" in settings.calls or _normalized(name) in self._never}
        self.chosen = named & tools.keys()
        # A server may ignore case or padding, so a near miss of a name counts as the name.
        self._alike: dict[str, list[str]] = {}
        for name in tools:
            self._alike.setdefault(_normalized(name), []).append(name)

    @property
    def allowed(self) -> list[str]:
        return [name for name in self.tools if not self.refusal(name)]

    @property
    def refused(self) -> list[str]:
        return [name for name in self.tools if self.refusal(name)]

    def refusal(self, name: str) -> str:
        """Why a listed tool is not called, with the option that allows it; empty where it is called."""
        risks = self._risks
        if _normalized(name) in self._never:
            return "--mcp-never-call names it"
        if name in self.chosen or "all" in self._modes:
            return ""
        allow = f"allow it with --mcp-call=safe,{name}"
        if not {"safe", "read-only"}.intersection(self._modes):
            return f"--mcp-call does not include it; {allow}"
        if name in risks.destructive:
            return f"it is marked as destructive; {allow}"
        if name in self.fixtures:
            return ""
        if name in risks.writing:
            return f"it is not marked as read-only; {allow}"
        if name in risks.open_world and "read-only" not in self._modes:
            return "it may reach other systems; allow it with --mcp-call=read-only"
        return ""

    def admit(self, request: Request, data: Json, outgoing: Outgoing) -> None:
        """Raises NotTestableError if the message could run a tool that may not be called."""
        for name in self._names(data, outgoing):
            if _normalized(name) in self._never:
                raise NotTestableError(f"the tool {name} may not be called: --mcp-never-call names it")
            if name in (request.granted or ()):
                continue
            # Bundled checks make unlisted names up. A user's scenario may have found one that was listed later.
            found_later = request.granted is not None and request.raw is None and name == dig(data, "params", "name")
            if found_later and name not in self.tools and "all" not in self._modes:
                raise NotTestableError(f"the tool {name} was not listed at first; write its name in the scenario")
            if name in self._risks.unresponsive:
                raise NotTestableError(f"an earlier call of the tool {name} got no response in time")
            for listed in [name] if name in self.tools else self._alike.get(_normalized(name), []):
                if reason := self.refusal(listed):
                    raise NotTestableError(f"the tool {listed} may not be called: {reason}")

    def may_write(self, request: Request, data: Json, outgoing: Outgoing) -> bool:
        """Whether sending the message twice could do harm."""
        from_user = request.granted is not None
        if from_user and outgoing.body and dig(data, "method") not in [*methods(REVISIONS[-1], "client"), "ping"]:
            return True
        for name in self._names(data, outgoing):
            alike = self._alike.get(_normalized(name), [])
            if (from_user and not alike) or any(map(self._writes, alike)):
                return True
        return False

    def _writes(self, name: str) -> bool:
        is_plain_fixture = name in self.fixtures and name in fixtures("ordinary")
        return name in self._risks.destructive or (name in self._risks.writing and not is_plain_fixture)

    def _names(self, data: Json, outgoing: Outgoing) -> Iterator[str]:
        headers = {name.lower(): value for name, value in outgoing.headers.items()}
        messages = data if isinstance(data, list) else [data]
        named_methods = [headers.get("mcp-method"), *(dig(message, "method") for message in messages)]
        is_call = any(str(method).lower() == "tools/call" for method in named_methods)
        if not is_call and b"tools/call" not in outgoing.body.lower():
            return
        if name := headers.get("mcp-name"):
            yield name
        if data is None:
            yield from (name for name in self.tools if name.encode(errors="replace") in outgoing.body)
        for message in messages:
            for place in _NAME_PLACES:
                if isinstance(name := dig(message, *place), str):
                    yield name


def _normalized(name: str) -> str:
    return name.strip().casefold()
