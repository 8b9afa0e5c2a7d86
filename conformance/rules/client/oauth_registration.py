"""How a client registers, and how it then names and authenticates itself."""

from urllib.parse import unquote_plus

from mcp_conformance.jsondata import brief
from mcp_conformance.rules.client.oauth_rule import is_a, is_authorization, oauth_rule
from mcp_conformance.rules.rule import Findings
from mcp_conformance.wire.oauth import split_origin
from mcp_conformance.wire.oauth_flow import Kind, Step
from mcp_conformance.wire.urls import is_loopback, is_web_url

_NOT_REGISTERED = "the client does not register dynamically"
_is_registration = is_a(Kind.REGISTRATION)
_names_client = is_a(Kind.AUTHORIZATION, Kind.TOKEN)


def _redirect_uris(step: Step) -> list[str]:
    """Those that a registration lists, or the one in an authorization request."""
    uris = step.document.get("redirect_uris") if _is_registration(step) else [step.parameters.get("redirect_uri")]
    return [uri for uri in uris if isinstance(uri, str)] if isinstance(uris, list) else []


def _is_local(uri: str) -> bool:
    return is_web_url(uri) and is_loopback(uri)


def _without_local_port(uri: str) -> str:
    """A native application chooses its loopback port anew for each request."""
    origin = split_origin(uri)[0]
    host, _, port = origin.rpartition(":")
    return host + uri[len(origin) :] if _is_local(uri) and port.isdigit() else uri


def _has_url_id(step: Step) -> bool:
    return is_authorization(step) and "://" in step.credentials[0]


def _takes_url_ids(step: Step) -> bool:
    return step.server_metadata.get("client_id_metadata_document_supported") is True


def _uses_registration(step: Step) -> bool:
    return _names_client(step) and bool(step.registration) and not _takes_url_ids(step)


@oauth_rule(
    "redirect-uri-registered",
    where=lambda step: is_authorization(step) and _uses_registration(step),
    absent=_NOT_REGISTERED,
)
def redirect_uri_registered(step: Step) -> Findings:
    """The redirect URI is one that the client registered."""
    uris = step.registration.get("redirect_uris")
    registered = {_without_local_port(str(uri)) for uri in uris} if isinstance(uris, list) else set()
    if not registered:
        yield "the client registered no list of redirect_uris"
    elif not (used := _redirect_uris(step)) and len(registered) > 1:
        yield "redirect_uri is missing, and the client registered several"
    elif used and _without_local_port(used[0]) not in registered:
        yield f"redirect_uri {brief(used[0])} is not among the registered {brief(uris, 200)}"


@oauth_rule(
    "redirect-uri-secure",
    where=lambda step: is_a(Kind.REGISTRATION, Kind.AUTHORIZATION)(step) and _redirect_uris(step),
)
def redirect_uri_secure(step: Step) -> Findings:
    """Each redirect URI is on localhost or uses HTTPS."""
    for uri in _redirect_uris(step):
        if not (_is_local(uri) or uri.lower().startswith("https://")):
            yield f"the redirect URI {brief(uri)} is neither on localhost nor HTTPS"
        elif "#" in uri:
            yield f"the redirect URI {brief(uri)} has a fragment"


@oauth_rule("application-type", where=_is_registration, absent=_NOT_REGISTERED)
def application_type(step: Step) -> Findings:
    """A registration names its application_type."""
    if (named := step.document.get("application_type")) not in ("native", "web"):
        yield f'application_type is {"missing" if named is None else brief(named)}, not "native" or "web"'


@oauth_rule(
    "native-application",
    where=lambda step: _is_registration(step) and any(map(_is_local, _redirect_uris(step))),
    absent="the client registers no redirect URI on localhost",
)
def native_application(step: Step) -> Findings:
    """A client that is redirected to localhost registers as native."""
    if step.document.get("application_type") == "web" and all(map(_is_local, _redirect_uris(step))):
        yield 'application_type is "web", though every redirect URI is on localhost'


@oauth_rule(
    "refresh-grant-registered",
    where=lambda step: step.grant == "refresh_token" and step.registration,
    absent="the client never refreshed a token",
)
def refresh_grant_registered(step: Step) -> Findings:
    """A client that refreshes has registered the refresh_token grant."""
    if "refresh_token" not in str(step.earlier(Kind.REGISTRATION)[-1].document.get("grant_types")):
        yield "the client's registration did not list refresh_token in grant_types"


@oauth_rule("url-client-id-used", where=lambda step: is_authorization(step) and _takes_url_ids(step))
def url_client_id_used(step: Step) -> Findings:
    """The client uses a URL as its id where the authorization server accepts one."""
    if step.registration and not _has_url_id(step):
        yield "it registered dynamically, though client_id_metadata_document_supported is true"


@oauth_rule("url-client-id-supported", where=_has_url_id, absent="the client has no URL as its id")
def url_client_id_supported(step: Step) -> Findings:
    """The client uses a URL as its id only where the authorization server accepts one."""
    if not _takes_url_ids(step):
        yield "client_id is a URL, though the metadata lacks client_id_metadata_document_supported"


@oauth_rule("url-client-id-form", where=_has_url_id, absent="the client has no URL as its id")
def url_client_id_form(step: Step) -> Findings:
    """A URL that is a client's id uses HTTPS and has a path."""
    origin, path = split_origin(name := step.credentials[0])
    if not origin.startswith("https://") or not path or "#" in name:
        yield f"client_id {brief(name)} is not an HTTPS URL with a path and no fragment"


@oauth_rule("client-id", where=_names_client)
def client_id(step: Step) -> Findings:
    """The client names itself by the id that it was given."""
    name = step.credentials[0]
    if not name and "client_assertion" not in step.parameters:
        yield "it has no client_id"
    elif name in step.flow.issued("client_id") or "://" in name:
        return
    elif _uses_registration(step):
        yield f"client_id {brief(name)} is not the one that the registration returned"
    elif is_authorization(step) and not step.registration and step.earlier(Kind.REGISTRATION):
        yield f"it went on with client_id {brief(name)}, though its registration was refused"


@oauth_rule(
    "client-authentication",
    where=lambda step: is_a(Kind.TOKEN)(step) and step.credentials[0] == step.registration.get("client_id"),
    absent=_NOT_REGISTERED,
)
def client_authentication(step: Step) -> Findings:
    """The client authenticates at the token endpoint as it was registered to."""
    secret, agreed = step.credentials[1], step.registration.get("token_endpoint_auth_method", step.client_method)
    issued = str(step.registration.get("client_secret"))
    if step.client_method != agreed:
        yield f"it authenticates with {step.client_method}, though it is registered for {agreed}"
    elif step.authorization("basic") and "client_secret" in step.parameters:
        yield "it sends client_secret both as Basic and in the body"
    elif step.client_method != "none" and secret not in (issued, unquote_plus(issued)):  # see basic-encoding
        yield "client_secret is not the one that the registration returned"


@oauth_rule(
    "credentials-bound",
    where=lambda step: _names_client(step) and step.origin != step.flow.of(Kind.AUTHORIZATION, Kind.TOKEN)[0].origin,
)
def credentials_bound(step: Step) -> Findings:
    """The client presents nothing from one authorization server to another."""
    sent = dict(zip(("client_id", "client_secret"), step.credentials, strict=True))
    for name, value in (sent | {"refresh_token": step.parameters.get("refresh_token", "")}).items():
        if (source := step.flow.issued(name).get(value)) and source.origin != step.origin:
            yield f"it has the {name} that the previous authorization server issued"
