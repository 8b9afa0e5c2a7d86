"""Announcements of changed lists and resources: whether the server declared them, and the suite asked for them."""

from collections.abc import Iterator

from mcp_conformance.jsondata import Json, brief, dig, equal
from mcp_conformance.rules.rule import Violation, rule
from mcp_conformance.rules.server.notices import CANCELLED, Notification, declared, notices, subscription_id
from mcp_conformance.rules.traffic import Traffic
from mcp_conformance.spec.revisions import LISTEN
from mcp_conformance.wire.conversation import Call

SUBSCRIBE, UNSUBSCRIBE = "resources/subscribe", "resources/unsubscribe"
UPDATED = "notifications/resources/updated"
# Each notification, with the member of a filter that asks for it.
LIST_CHANGES = {
    f"notifications/{kind}/list_changed": f"{kind}ListChanged" for kind in ("tools", "prompts", "resources")
}
CHANGES = LIST_CHANGES | {UPDATED: "resourceSubscriptions"}


def listen_of(notice: Notification) -> Call | None:
    """The subscription that carried it: on HTTP the stream tells, and on stdio only the id that it bears."""
    if notice.stream:
        return notice.stream if notice.stream.method == LISTEN else None
    message = notice.message
    named = message.params.get("requestId") if message.method == CANCELLED else subscription_id(message)
    return next((listen for listen in reversed(notice.earlier) if equal(listen.id, named)), None)


@rule(
    "subscriptions/list-changed-declared",
    "Only a list that declares listChanged announces changes",
    checks="subscriptions.list-changed-declared",
    over=lambda traffic: notices(traffic, LIST_CHANGES),
    absent="the server announced no change to a list",
)
def list_changed_declared(notice: Notification, traffic: Traffic) -> Iterator[Violation]:
    capabilities, feature = declared(notice.connection, traffic), notice.message.method.split("/")[1]
    if capabilities is not None and not dig(capabilities, feature, "listChanged"):
        yield Violation(f"the server does not declare {feature}.listChanged", notice.message)


@rule(
    "subscriptions/only-when-listening",
    "Changes are announced only on a subscription",
    checks="subscriptions.only-when-listening",
    over=lambda traffic: notices(traffic, CHANGES),
    absent="the server announced no change",
)
def only_when_listening(notice: Notification, traffic: Traffic) -> Iterator[Violation]:
    if notice.stream and notice.stream.method != LISTEN:
        yield Violation(f"it came on the response to {notice.stream.label}", notice.message)
    elif not notice.stream and subscription_id(notice.message) is None:
        yield Violation("it has no subscriptionId, so it belongs to no subscription", notice.message)


@rule(
    "subscriptions/updated-only-subscribed",
    "Updates are announced only for subscribed resources",
    checks="subscriptions.updated-only-subscribed",
    over=lambda traffic: notices(traffic, [UPDATED], lambda sent: sent.method in (LISTEN, SUBSCRIBE, UNSUBSCRIBE)),
    absent="the server announced no update of a resource",
    implied_by=("subscriptions/subscription-id",),
)
def updated_only_subscribed(notice: Notification, traffic: Traffic) -> Iterator[Violation]:
    uri = notice.message.params.get("uri")
    watched: Json
    if not traffic.profile.stateless:
        watched = _subscribed(notice)
    else:
        listen = listen_of(notice)
        watched = dig(listen.params, "notifications", "resourceSubscriptions") if listen and listen.valid else None
        if not watched:
            return  # other rules report a subscription that asked for no updates, or none at all
    # The update may be of a part of the resource.
    if isinstance(uri, str) and not any(uri.startswith(str(whole).rstrip("/")) for whole in watched):
        yield Violation(f"the suite had no subscription to {brief(uri)}", notice.message)


def _subscribed(notice: Notification) -> list[Json]:
    uris = []
    for sent in notice.earlier:
        uri = sent.params.get("uri")
        if sent.method == SUBSCRIBE:
            uris.append(uri)
        elif sent.result is not None and notice.follows(sent.reply):
            uris = [other for other in uris if other != uri]
    return uris
