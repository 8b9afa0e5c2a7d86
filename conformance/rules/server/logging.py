"""Log notifications: whether they were asked for, where they travel, and what they reveal."""

import json
import re

from mcp_conformance.jsondata import Json
from mcp_conformance.reports.model import Outcome
from mcp_conformance.rules.common.notifications import Notification, notifications
from mcp_conformance.rules.rule import Findings, Violation, rule, together
from mcp_conformance.rules.traffic import Traffic, cached
from mcp_conformance.spec.revisions import LISTEN
from mcp_conformance.wire.conversation import Call

LOG = "notifications/message"
LEVELS = ("debug", "info", "notice", "warning", "error", "critical", "alert", "emergency")
NO_LOGS = "the server sent no log notification"
_CREDENTIAL_NAME = re.compile(r"(authorization|token|secret|password|api.?key)$", re.IGNORECASE)
_SHORTEST_CREDENTIAL = 12  # a shorter one may be an everyday word
_CREDENTIAL_FORMS = {
    "a private key": re.compile(r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----"),
    "an access key": re.compile(
        r"\b(AKIA[0-9A-Z]{16}\b|(gh[pousr]_|sk-|sk_live_|xox[abp]-)(?=[\w-]{0,40}\d)[\w-]{20})"
    ),
    "a bearer token": re.compile(r"\bBearer (?=[\w.~+/-]{0,40}\d)[\w.~+/-]{20}"),
    # With a digit and a small letter, and not cut short, so that placeholders and names of variables pass.
    "a password or key after its name": re.compile(
        r"""(?i:passw(or)?d|api[_-]?key|client[_-]?secret)[\\"']{0,2} ?[:=] ?[\\"']{0,2}"""
        r"(?=[\w-]{0,40}\d)(?=[\w-]{0,40}[a-z])[\w-]{7}(?![\w-]{0,40}(\*|\.\.|…))"
    ),
}


def level_of(request: Call) -> Json:
    return request.params.get("level") if request.method == "logging/setLevel" else request.meta("logLevel")


@cached
def logs(traffic: Traffic) -> list[Notification]:
    # A subscription may name a level, but never gets a log.
    return notifications(traffic, [LOG], lambda request: level_of(request) is not None and request.method != LISTEN)


def levels_in_force(log: Notification, traffic: Traffic) -> list[Json]:
    """Each level under which it may have been sent; none where the client asked for none."""
    if not traffic.profile.stateless:
        if log.stream and not log.message.connection.session:
            return []  # the server has nowhere to keep a level
        # A session's level applies from its reply on. One that was refused may have been applied all the same.
        levels: list[Json] = []
        for request in log.latest_first():
            levels.append(level_of(request))
            if request.result is not None and log.follows(request.reply):
                return levels
        return []
    if log.stream:
        return [level_of(log.stream)] if level_of(log.stream) is not None else []
    return [level_of(request) for request in log.open_requests]


def _on_subscription(log: Notification) -> bool:
    return log.stream.method == LISTEN if log.stream else log.message.meta("subscriptionId") is not None


@rule("logging/declared", checks="logging.capability", over=logs, absent=NO_LOGS)
def is_declared(log: Notification, traffic: Traffic) -> Findings:
    """A server that logs declares logging."""
    capabilities = traffic.capabilities_on(log.message.connection)
    if capabilities is not None and "logging" not in capabilities:
        yield log.violation("the server does not declare the logging capability")


@rule("logging/level-respected", over=logs, absent=NO_LOGS)
def level_respected(log: Notification, traffic: Traffic) -> Findings:
    """No log is below the level that was asked for."""
    level, asked = log.message.params.get("level"), levels_in_force(log, traffic)
    if asked and all(each in LEVELS for each in (level, *asked)):
        lowest = min(asked, key=LEVELS.index)
        if LEVELS.index(level) < LEVELS.index(lowest):
            yield log.violation(f"its level is {level}, and the client asked for {lowest} and above")


@rule("logging/opt-in", over=logs, absent=NO_LOGS)
def opt_in(log: Notification, traffic: Traffic) -> Findings:
    """Only a request with a log level gets logs."""
    if not levels_in_force(log, traffic) and not _on_subscription(log):
        cause = f"{log.stream.label} set no log level" if log.stream else "no request with a log level was open"
        yield log.violation(f"it came though {cause}")


@rule("logging/request-scoped", over=logs, absent=NO_LOGS)
def request_scoped(log: Notification, traffic: Traffic) -> Findings:
    """Logs travel with their request, ahead of its response."""
    if _on_subscription(log):
        yield log.violation("it came on a subscription")
    elif log.stream and log.follows(log.stream.reply):
        yield log.violation(f"it came after the response to {log.stream.label}")


@rule(
    "logging/no-credentials",
    checks="logging.no-secrets",
    over=together(logs),
    absent=NO_LOGS,
)
def no_credentials(found: list[Notification], traffic: Traffic) -> Findings:
    """Logs hold no credentials."""
    # The finding names no message, which would put the credential in the report.
    text = json.dumps([log.message.params for log in found], ensure_ascii=False)
    opening = traffic.profile.opening
    headers = opening.http.sent_headers if opening and opening.http else {}
    for name, value in {**headers, **traffic.configuration}.items():
        credential = json.dumps((value or "").rpartition(" ")[2], ensure_ascii=False)[1:-1]
        if _CREDENTIAL_NAME.search(name) and len(credential) >= _SHORTEST_CREDENTIAL and credential in text:
            yield f"a log holds the value of {name}"
    for kind in (kind for kind, form in _CREDENTIAL_FORMS.items() if form.search(text)):
        yield Violation(f"a log holds what looks like {kind}", outcome=Outcome.WARNED)
