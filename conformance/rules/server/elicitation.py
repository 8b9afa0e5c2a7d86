"""What an elicitation may hold, beyond its shape."""

import re
from urllib.parse import SplitResult, parse_qsl, urlsplit

from mcp_conformance.jsondata import Json, Object, as_object, brief, dig
from mcp_conformance.reports.model import Outcome
from mcp_conformance.rules.common.responses import is_replay
from mcp_conformance.rules.rule import Findings, Violation, rule, together
from mcp_conformance.rules.server.client_features import ELICIT, InputRequest, requests_for_input
from mcp_conformance.rules.traffic import Traffic
from mcp_conformance.spec.codes import URL_REQUIRED
from mcp_conformance.wire.conversation import Message
from mcp_conformance.wire.urls import is_loopback

# Matched at the end of a name, so that `password_hint` and `api_key_name` are not secrets.
_SECRET = re.compile(
    r"(^| )(pass ?(word|wd|phrase)|(api|secret|private) ?key|(access|auth|api|bearer|refresh) ?token|client ?secret"
    r"|credit ?card( number)?|cv[vc])$"
)
_OAUTH_CREDENTIALS = ("access_token", "refresh_token", "client_secret", "password")  # as RFC 6749 names them
_NOT_ASKING_FOR_IT = re.compile(r"^(use|has|is|remember|save|reset|show|generate|require|which|select)\b")
# What an instruction asks for: the words after "enter your", up to the end of that phrase.
_ASKED_FOR = re.compile(
    r"(?i)(?:^|[.!?:] +)(?:please )?(?:enter|paste|provide|type|what is) your ([\w -]{1,40}?)"
    r"(?= *(?:$|[.,!?:(])| (?:to|for|here|below)\b)"
)
_LINK = re.compile(r"(?i)\]\(https?://|<a\s[^>]*href|\b(click|visit|open|go to|follow)\b[^.\n]{0,60}https?://")
_NO_FORM, _NO_URL = "the server asked for no form elicitation", "the server asked for no url elicitation"
_elicitations = requests_for_input(ELICIT)


def _forms(traffic: Traffic) -> list[InputRequest]:
    return [each for each in _elicitations(traffic) if _mode(each) == "form"]


def _urls(traffic: Traffic) -> list[InputRequest]:
    return [each for each in _elicitations(traffic) if _mode(each) == "url"]


@rule(
    "client-features/elicitation-mode",
    over=_elicitations,
    absent="the server elicited nothing",
    implied_by=("client-features/declared-capability", "input-required/declared-capability"),
)
def mode_declared(request: InputRequest, traffic: Traffic) -> Findings:
    """Elicitation uses only a mode that the client declared."""
    declared, mode = request.declared.get("elicitation"), _mode(request)
    is_error = "error" in request.message.data  # which any client may get
    if isinstance(declared, dict) and mode in ("form", "url") and mode not in (declared or ["form"]) and not is_error:
        yield request.violation(f"it is in {mode} mode, which the client did not declare")


@rule("client-features/elicitation-no-secrets", over=_forms, absent=_NO_FORM)
def no_secrets(request: InputRequest, traffic: Traffic) -> Findings:
    """A form does not ask for passwords, keys, tokens or card details."""
    fields = _fields(request)
    for name, field in fields.items():
        if dig(field, "type") != "string" or {"enum", "oneOf"} & field.keys():
            continue
        instructions = [field.get("description"), request.params.get("message") if len(fields) == 1 else None]
        asked_for = [words for text in instructions for words in _ASKED_FOR.findall(str(text))]
        if _names_secret(name) or _names_secret(field.get("title")):
            yield request.violation(f"the field {brief(name)} asks for a secret")
        elif any(map(_names_secret, asked_for)):
            yield request.violation(f"the text for the field {brief(name)} seems to ask for a secret", Outcome.WARNED)


@rule("client-features/elicitation-no-links", over=_forms, absent=_NO_FORM)
def no_links(request: InputRequest, traffic: Traffic) -> Findings:
    """A form holds no link that is meant to be clicked."""
    texts = {"the message": request.params.get("message")}
    for name, field in _fields(request).items():
        texts |= {f"the {part} of {brief(name)}": dig(field, part) for part in ("title", "description")}
    for place, text in texts.items():
        if isinstance(text, str) and _LINK.search(text):
            yield request.violation(f"{place} sends the user to a link")


@rule("client-features/elicitation-https", over=_urls, absent=_NO_URL)
def uses_https(request: InputRequest, traffic: Traffic) -> Findings:
    """An elicitation's url uses HTTPS, unless it is on this machine."""
    url = _url(request)
    if url.scheme == "http" and not is_loopback(url.geturl()):
        yield request.violation("its url is plain HTTP")


@rule("client-features/elicitation-url-private", over=_urls, absent=_NO_URL)
def url_private(request: InputRequest, traffic: Traffic) -> Findings:
    """An elicitation's url holds no credentials."""
    url = _url(request)
    if url.password:
        yield request.violation("its url has a password")
    for name, _ in parse_qsl(url.query) + parse_qsl(url.fragment):
        if name in _OAUTH_CREDENTIALS:
            yield request.violation(f"its url has the parameter {brief(name)}")
        elif _names_secret(name):  # which may as well be the public id of an application
            yield request.violation(f"its url has the parameter {brief(name)}, which may be a secret", Outcome.WARNED)


@rule(
    "client-features/elicitation-id-unique",
    over=together(lambda traffic: [each for each in _with_ids(traffic) if each.message.is_request]),
    absent=_NO_URL,
)
def id_unique(elicitations: list[InputRequest], traffic: Traffic) -> Findings:
    """Each URL elicitation has its own elicitationId."""
    # An id need only be unique within one server, and each process is one.
    firsts: dict[object, Message] = {}
    for elicitation in elicitations:
        connection = elicitation.message.connection
        key = connection.transport == "stdio" and connection, elicitation.params["elicitationId"]
        first = firsts.setdefault(key, elicitation.message)
        if first is not elicitation.message and not is_replay(elicitation.message, first):
            yield elicitation.violation("an earlier elicitation had the same elicitationId")


@rule(
    "client-features/elicitation-complete",
    over=together(lambda traffic: traffic.notifications("notifications/elicitation/complete")),
    absent="the server announced no completed elicitation",
)
def completion_known(notices: list[Message], traffic: Traffic) -> Findings:
    """A completion notice names an elicitation that this client was given."""
    given = {(each.message.connection, each.params["elicitationId"]) for each in _with_ids(traffic)}
    for notice in notices:
        if isinstance(named := notice.params.get("elicitationId"), str) and (notice.connection, named) not in given:
            yield Violation("this client was given no elicitation with that elicitationId", notice)


@rule(
    "client-features/elicitation-required-error",
    over=lambda traffic: [message for message in traffic.errors if message.data["error"].get("code") == URL_REQUIRED],
    absent="the server never sent error -32042",
)
def required_error(response: Message, traffic: Traffic) -> Findings:
    """Error -32042 lists the elicitations that it demands."""
    if dig(response.data, "error", "data", "elicitations") == []:
        yield "error -32042 demands no elicitation"


def _fields(request: InputRequest) -> Object:
    return as_object(dig(request.params, "requestedSchema", "properties"))


def _mode(request: InputRequest) -> Json:
    return request.params.get("mode", "form")


def _with_ids(traffic: Traffic) -> list[InputRequest]:
    return [each for each in _elicitations(traffic) if isinstance(each.params.get("elicitationId"), str)]


def _url(request: InputRequest) -> SplitResult:
    try:
        return urlsplit(str(request.params.get("url")))
    except ValueError:
        return urlsplit("")


def _names_secret(name: Json) -> bool:
    words = " ".join(re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", str(name))).lower()
    return bool(_SECRET.search(words)) and not _NOT_ASKING_FOR_IT.match(words)
