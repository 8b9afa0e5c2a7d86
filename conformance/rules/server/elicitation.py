"""What an elicitation may hold, beyond its shape."""

import re
from collections.abc import Callable, Iterator
from urllib.parse import SplitResult, parse_qsl, urlsplit

from mcp_conformance.jsondata import Json, Object, as_object, brief, dig
from mcp_conformance.reports.model import Outcome
from mcp_conformance.rules.rule import Judge, Violation, rule
from mcp_conformance.rules.server.client_features import ELICIT, URL_REQUIRED, Question, questions
from mcp_conformance.rules.traffic import Traffic
from mcp_conformance.wire.conversation import Connection, Message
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


def elicitation_rule(name: str, title: str, mode: str) -> Callable[[Judge[Question]], Judge[Question]]:
    return rule(
        f"client-features/{name}",
        title,
        checks=f"client-features.{name}",
        over=lambda traffic: [each for each in questions(ELICIT)(traffic) if _mode(each) == mode],
        absent=f"the server asked for no {mode} elicitation",
    )


@rule(
    "client-features/elicitation-mode",
    "Elicitation uses only a mode that the client declared",
    checks="client-features.elicitation-mode",
    over=questions(ELICIT),
    absent="the server elicited nothing",
    implied_by=("client-features/declared-capability", "input-required/declared-capability"),
)
def mode_declared(question: Question, traffic: Traffic) -> Iterator[Violation]:
    declared, mode = question.declared.get("elicitation"), _mode(question)
    is_error = "error" in question.message.data  # which any client may get
    if isinstance(declared, dict) and mode in ("form", "url") and mode not in (declared or ["form"]) and not is_error:
        yield question.violation(f"it is in {mode} mode, which the client did not declare")


@elicitation_rule("elicitation-no-secrets", "A form does not ask for passwords, keys, tokens or card details", "form")
def no_secrets(question: Question, traffic: Traffic) -> Iterator[Violation]:
    fields = _fields(question)
    for name, field in fields.items():
        if dig(field, "type") != "string" or {"enum", "oneOf"} & field.keys():
            continue
        instructions = [field.get("description"), question.params.get("message") if len(fields) == 1 else None]
        asked_for = [words for text in instructions for words in _ASKED_FOR.findall(str(text))]
        if _names_secret(name) or _names_secret(field.get("title")):
            yield question.violation(f"the field {brief(name)} asks for a secret")
        elif any(map(_names_secret, asked_for)):
            yield question.violation(f"the text for the field {brief(name)} seems to ask for a secret", Outcome.WARNED)


@elicitation_rule("elicitation-no-links", "A form holds no link that is meant to be clicked", "form")
def no_links(question: Question, traffic: Traffic) -> Iterator[Violation]:
    texts = {"the message": question.params.get("message")}
    for name, field in _fields(question).items():
        texts |= {f"the {part} of {brief(name)}": dig(field, part) for part in ("title", "description")}
    for place, text in texts.items():
        if isinstance(text, str) and _LINK.search(text):
            yield question.violation(f"{place} sends the user to a link")


@elicitation_rule("elicitation-https", "An elicitation's url uses HTTPS, unless it is on this machine", "url")
def uses_https(question: Question, traffic: Traffic) -> Iterator[Violation]:
    url = _url(question)
    if url.scheme == "http" and not is_loopback(url.geturl()):
        yield question.violation("its url is plain HTTP")


@elicitation_rule("elicitation-url-private", "An elicitation's url holds no credentials", "url")
def url_private(question: Question, traffic: Traffic) -> Iterator[Violation]:
    url = _url(question)
    if url.password:
        yield question.violation("its url has a password")
    for name, _ in parse_qsl(url.query) + parse_qsl(url.fragment):
        if name in _OAUTH_CREDENTIALS:
            yield question.violation(f"its url has the parameter {brief(name)}")
        elif _names_secret(name):  # which may as well be the public id of an application
            yield question.violation(f"its url has the parameter {brief(name)}, which may be a secret", Outcome.WARNED)


@rule(
    "client-features/elicitation-id-unique",
    "Each URL elicitation has its own elicitationId",
    checks="client-features.elicitation-id-unique",
    over=lambda traffic: [asked] if (asked := [each for each in _with_ids(traffic) if each.message.is_request]) else [],
    absent="the server asked for no url elicitation",
)
def id_unique(elicitations: list[Question], traffic: Traffic) -> Iterator[Violation]:
    # An id need only be unique within one server, and each process is one.
    seen = set()
    for elicitation in elicitations:
        connection = elicitation.message.connection
        key = connection.transport == "stdio" and connection, elicitation.params["elicitationId"]
        if key in seen:
            yield elicitation.violation("an earlier elicitation had the same elicitationId")
        seen.add(key)


@rule(
    "client-features/elicitation-complete",
    "A completion notice names an elicitation that this client was given",
    checks="client-features.elicitation-complete",
    over=lambda traffic: [each for each in traffic.connections if any(map(_is_completion, each.from_server))],
    absent="the server announced no completed elicitation",
)
def completion_known(session: Connection, traffic: Traffic) -> Iterator[Violation]:
    given = {
        elicitation.params["elicitationId"]
        for elicitation in _with_ids(traffic)
        if elicitation.message.connection is session
    }
    for notice in filter(_is_completion, session.from_server):
        if isinstance(named := notice.params.get("elicitationId"), str) and named not in given:
            yield Violation("this client was given no elicitation with that elicitationId", notice)


@rule(
    "client-features/elicitation-required-error",
    "Error -32042 lists the elicitations that it demands",
    checks="client-features.elicitation-required-error",
    over=lambda traffic: [message for message in traffic.errors if message.data["error"].get("code") == URL_REQUIRED],
    absent="the server never sent error -32042",
)
def required_error(response: Message, traffic: Traffic) -> Iterator[str]:
    if dig(response.data, "error", "data", "elicitations") == []:
        yield "error -32042 demands no elicitation"


def _fields(question: Question) -> Object:
    return as_object(dig(question.params, "requestedSchema", "properties"))


def _mode(question: Question) -> Json:
    return question.params.get("mode", "form")


def _with_ids(traffic: Traffic) -> list[Question]:
    return [each for each in questions(ELICIT)(traffic) if isinstance(each.params.get("elicitationId"), str)]


def _is_completion(message: Message) -> bool:
    return message.method == "notifications/elicitation/complete"


def _url(question: Question) -> SplitResult:
    try:
        return urlsplit(str(question.params.get("url")))
    except ValueError:
        return urlsplit("")


def _names_secret(name: Json) -> bool:
    words = " ".join(re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", str(name))).lower()
    return bool(_SECRET.search(words)) and not _NOT_ASKING_FOR_IT.match(words)
