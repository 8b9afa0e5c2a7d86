"""How the protected resource and its authorization server behave in one start of the client."""

from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from mcp_conformance import yamlfile
from mcp_conformance.jsondata import Object
from mcp_conformance.wire.oauth import OAUTH_ROUTE, RESOURCE_ROUTE


@dataclass(frozen=True, kw_only=True)
class Deployment:
    """Text may hold {link} in a challenge, {origin} in resource metadata, and {issuer} or {port} in other documents."""

    revisions: str = "2025-11-25.."
    task: str = "auth/metadata-default"  # the official scenario that the client is told it is in

    # The protected resource.
    resource_metadata_path: str = RESOURCE_ROUTE + "/mcp"  # empty for none
    challenge: str = 'Bearer error="invalid_token", resource_metadata="{link}"'
    earlier_challenge: str = ""  # in a header of its own, before that of `challenge`
    scopes: dict[str, str] = field(default_factory=dict)  # needed by each method; by all others under "*"
    open_handshake: bool = False  # `initialize` and notifications need no token
    sessions: bool = False  # without them, GET and DELETE get 405
    refuses_tokens: int = 0  # the status with which it refuses every token, whatever its scope
    refusals: int = 0  # how many times it does so, before it answers 410
    expiring_tokens: int = 0  # how many of the first tokens expire after one request, and say that they last 1 s
    moves: bool = False  # to a second authorization server, after one request
    redirects_calls: bool = False  # to another origin

    # The authorization server.
    same_origin: bool = False
    tenant: str = ""  # the path of the issuer
    endpoints: str = ""  # the path that they are under
    authorization_query: str = ""  # of its authorization endpoint, which a request must keep
    server_metadata_path: str = OAUTH_ROUTE  # empty for none
    pre_registered: bool = False  # the client is given its credentials
    verifies_client: bool = False
    refresh_tokens: bool = False
    suffix: str = ""  # ends each code and token
    errors: dict[str, str] = field(default_factory=dict)  # by grant type, or for `registration`
    extension: str = ""

    # Members that are laid over each document. Null removes one.
    resource_metadata: Object = field(default_factory=dict)
    server_metadata: Object = field(default_factory=dict)
    registration: Object = field(default_factory=dict)
    redirect: Object = field(default_factory=dict)
    token: Object = field(default_factory=dict)


@cache
def deployments() -> dict[str, Deployment]:
    """By name. That of an official scenario has the scenario's name."""
    file = yamlfile.load(Path(__file__).with_name("deployments.yaml"))
    official = {name: Deployment(task=name, **fields) for name, fields in file["official"].items()}
    return official | {name: Deployment(**file["own"]["plain"] | fields) for name, fields in file["own"].items()}


@dataclass(frozen=True)
class OAuthResponse:
    status: int
    document: Object | None = None
    headers: dict[str, str] = field(default_factory=dict)


NOT_FOUND = OAuthResponse(404, {"error": "not_found"})


class OAuthError(Exception):
    """Refuses the request that is being handled."""

    def __init__(self, error: str, description: str, headers: dict[str, str] | None = None) -> None:
        super().__init__(description)
        status = 401 if error == "invalid_client" else 400
        self.response = OAuthResponse(status, {"error": error, "error_description": description}, headers or {})


def overlay(document: Object, changes: Object, **values: str) -> Object:
    changed = {name: value.format(**values) if isinstance(value, str) else value for name, value in changes.items()}
    return {name: value for name, value in (document | changed).items() if value is not None}
