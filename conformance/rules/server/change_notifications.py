"""Announcements of changed lists and resources: whether the server declared them, and the client asked for them."""

from collections.abc import Iterator

from mcp_conformance.jsondata import Json, brief, dig, equal
from mcp_conformance.rules.common.notifications import CANCELLED, Notification, notifications
from mcp_conformance.rules.rule import Findings, rule
from mcp_conformance.rules.traffic import Traffic
from mcp_conformance.spec.revisions import LISTEN
from mcp_conformance.wire.conversation import Call

_SUBSCRIPTION_METHODS = (LISTEN, "resources/subscribe", "resources/unsubscribe")
UPDATED = "notifications/resources/updated"
# Each notification, with the member of a filter that asks for it.
LIST_CHANGES = {
    f"notifications/{kind}/list_changed": f"{kind}ListChanged" for kind in ("tools", "prompts", "resources")
}
CHANGES = LIST_CHANGES | {UPDATED: "resourceSubscriptions"}


def listen_of(notification: Notification) -> Call | None:
    """The subscription that carried it: on HTTP the stream tells, and on stdio only the id that it has."""
    if notification.stream:
        return notification.stream if notification.stream.method == LISTEN else None
    message = notification.message
    named = message.params.get("requestId") if message.method == CANCELLED else message.meta("subscriptionId")
    return next((listen for listen in notification.latest_first() if equal(listen.id, named)), None)


@rule(
    "subscriptions/list-changed-declared",
    over=lambda traffic: notifications(traffic, LIST_CHANGES),
    absent="the server announced no change to a list",
)
def list_changed_declared(notification: Notification, traffic: Traffic) -> Findings:
    """Only a list that declares listChanged announces changes."""
    capabilities = traffic.capabilities_on(notification.message.connection)
    feature = notification.message.method.split("/")[1]
    if capabilities is not None and not dig(capabilities, feature, "listChanged"):
        yield notification.violation(f"the server does not declare {feature}.listChanged")


@rule(
    "subscriptions/only-when-listening",
    over=lambda traffic: notifications(traffic, CHANGES),
    absent="the server announced no change",
)
def only_when_listening(notification: Notification, traffic: Traffic) -> Findings:
    """Changes are announced only on a subscription."""
    if notification.stream and notification.stream.method != LISTEN:
        yield notification.violation(f"it came on the response to {notification.stream.label}")
    elif not notification.stream and notification.message.meta("subscriptionId") is None:
        yield notification.violation("it has no subscriptionId, so it belongs to no subscription")


@rule(
    "subscriptions/updated-only-subscribed",
    over=lambda traffic: notifications(traffic, [UPDATED], lambda call: call.method in _SUBSCRIPTION_METHODS),
    absent="the server announced no update of a resource",
    implied_by="subscriptions/subscription-id",
)
def updated_only_subscribed(notification: Notification, traffic: Traffic) -> Findings:
    """Updates are announced only for subscribed resources."""
    uri = notification.message.params.get("uri")
    watched: Json
    if not traffic.profile.stateless:
        watched = _subscribed(notification)
    else:
        listen = listen_of(notification)
        watched = dig(listen.params, "notifications", "resourceSubscriptions") if listen and listen.valid else None
        if not watched:
            return  # other rules report a subscription that asked for no updates, or none at all
    # The update may be of a part of the resource.
    if isinstance(uri, str) and not any(uri.startswith(str(whole).rstrip("/")) for whole in watched):
        yield notification.violation(f"the client had no subscription to {brief(uri)}")


def _subscribed(update: Notification) -> Iterator[Json]:
    ended = []
    for request in update.latest_first():
        uri = request.params.get("uri")
        if request.method == "resources/subscribe" and uri not in ended:
            yield uri
        elif request.result is not None and update.follows(request.reply):
            ended.append(uri)
