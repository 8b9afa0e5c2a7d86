"""One client's way through OAuth, derived from its requests to an MCP server and to the authorization servers."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from itertools import takewhile

from mcp_conformance.jsondata import Object, as_object, dig
from mcp_conformance.wire import oauth
from mcp_conformance.wire.conversation import Call, Connection, Http
from mcp_conformance.wire.recording import Recording
from mcp_conformance.wire.records import SIDE


class Kind(StrEnum):
    MCP = "MCP request"
    RESOURCE_METADATA = "resource metadata request"
    SERVER_METADATA = "server metadata request"
    REGISTRATION = "registration"
    AUTHORIZATION = "authorization request"
    TOKEN = "token request"
    OTHER = "other request"


ENDPOINTS = {"register": Kind.REGISTRATION, "authorize": Kind.AUTHORIZATION, "token": Kind.TOKEN}


@dataclass(frozen=True, eq=False, kw_only=True)
class Step(oauth.OAuthRequest):
    """An HTTP request of the client, with its response."""

    flow: Flow
    call: Call
    http: Http

    @cached_property
    def is_mcp(self) -> bool:
        return self.call.connection.transport != SIDE

    @cached_property
    def kind(self) -> Kind:
        if self.is_mcp:
            return Kind.MCP
        if oauth.RESOURCE_ROUTE in self.path or "authorization_servers" in self.answer:
            return Kind.RESOURCE_METADATA
        if oauth.OAUTH_ROUTE in self.path or oauth.OPENID_ROUTE in self.path:
            return Kind.SERVER_METADATA
        return ENDPOINTS.get(self.path.rpartition("/")[2], Kind.OTHER)

    @property
    def label(self) -> str:
        if self.is_mcp:
            return self.call.method or self.call.label
        return "refresh request" if self.grant == "refresh_token" else self.kind

    @property
    def status(self) -> int:
        return self.http.status

    @property
    def served(self) -> bool:
        """Whether there is such an endpoint or document."""
        return self.status not in (404, 405)

    @property
    def refused(self) -> bool:
        return self.status in (401, 403)

    @cached_property
    def answer(self) -> Object:
        """The response's JSON, or the parameters of the URL that it redirects to."""
        if location := self.http.headers.get("location"):
            return oauth.query_of(location)
        return {} if self.is_mcp else as_object(self.http.document)

    @property
    def challenge(self) -> dict[str, str]:
        schemes = oauth.challenges(self.http.headers.get("www-authenticate", ""))
        return schemes.get("bearer") or schemes.get("dpop", {})

    @property
    def grant(self) -> str:
        return self.parameters.get("grant_type", "") if self.kind is Kind.TOKEN else ""

    def follows(self, other: Step) -> bool:
        return self.call.order > other.call.order

    def earlier(self, *kinds: Kind) -> list[Step]:
        return list(takewhile(self.follows, self.flow.of(*kinds)))

    def later(self, *kinds: Kind) -> list[Step]:
        return [step for step in self.flow.of(*kinds) if step.follows(self)]

    def last(self, kind: Kind, member: str) -> Object:
        """The latest answer of a kind that has a member, before this step. For an authorization server's endpoints,
        only that server's answers count."""
        anywhere = self.is_mcp or kind is Kind.RESOURCE_METADATA
        steps = [step for step in self.earlier(kind) if anywhere or step.origin == self.origin]
        return next((step.answer for step in reversed(steps) if member in step.answer), {})

    @cached_property
    def server_metadata(self) -> Object:
        return self.last(Kind.SERVER_METADATA, "issuer")

    @cached_property
    def resource_metadata(self) -> Object:
        return self.last(Kind.RESOURCE_METADATA, "resource")

    @cached_property
    def registration(self) -> Object:
        return self.last(Kind.REGISTRATION, "client_id")

    @property
    def issuer(self) -> str:
        """The authorization server that the client was directed to. Without resource metadata, the server's origin."""
        return str(dig(self.resource_metadata, "authorization_servers", 0) or oauth.split_origin(self.flow.url)[0])


class Flow:
    def __init__(self, connections: Iterable[Connection]) -> None:
        calls = sorted((call for connection in connections for call in connection.calls), key=lambda call: call.order)
        self._by_kinds: dict[tuple[Kind, ...], list[Step]] = {}
        self._issued: dict[str, dict[str, Step]] = {}
        self.steps = [
            Step(
                call.http.verb,
                call.http.url,
                {name.lower(): value for name, value in call.http.sent_headers.items()},
                call.sent,
                flow=self,
                call=call,
                http=call.http,
            )
            for call in calls
            if call.http
        ]

    def of(self, *kinds: Kind) -> list[Step]:
        """The steps of these kinds that reached an endpoint."""
        if kinds not in self._by_kinds:
            self._by_kinds[kinds] = [step for step in self.attempts(*kinds) if step.served or step.is_mcp]
        return self._by_kinds[kinds]

    def attempts(self, *kinds: Kind) -> list[Step]:
        return [step for step in self.steps if step.kind in kinds]

    @cached_property
    def url(self) -> str:
        """Of the MCP server."""
        return next((step.url.partition("?")[0] for step in self.steps if step.is_mcp), "")

    @property
    def uses_oauth(self) -> bool:
        return any(step.kind not in (Kind.MCP, Kind.OTHER) for step in self.steps)

    def issued(self, member: str) -> dict[str, Step]:
        """The values of a member of the responses, such as `access_token`, each with the step that got it."""
        if member not in self._issued:
            # A token exchange returns an assertion under the name `access_token`.
            steps = [step for step in self.steps if "issued_token_type" not in step.answer]
            self._issued[member] = {step.answer[member]: step for step in steps if member in step.answer}
        return self._issued[member]


def flows_of(recording: Recording, revision: str) -> list[Flow]:
    """One for each start of a client in that revision."""
    launches = defaultdict(list)
    for connection in recording.connections:
        launches[connection.launch].append(connection)
    meant = [each.launch for each in recording.connections if each.transport == SIDE and each.revision == revision]
    return [Flow(launches[number]) for number in meant]
