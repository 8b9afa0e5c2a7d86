"""Subscriptions of the stateless era: what each `subscriptions/listen` request carried, from start to end."""

from dataclasses import dataclass, field

from mcp_conformance.jsondata import Object, as_object, brief, dig, equal
from mcp_conformance.rules.common.cancellation import settled_at
from mcp_conformance.rules.common.notifications import CANCELLED, PROGRESS, Notification, notifications
from mcp_conformance.rules.rule import Findings, Violation, rule
from mcp_conformance.rules.server.change_notifications import CHANGES, UPDATED, listen_of
from mcp_conformance.rules.traffic import Traffic, cached
from mcp_conformance.spec.revisions import LISTEN, META_PREFIX
from mcp_conformance.wire.conversation import Call, Message
from mcp_conformance.wire.records import End

ACKNOWLEDGED = "notifications/subscriptions/acknowledged"
NONE_OPENED = "the server opened no subscription"
NONE_ENDED = "the server ended no subscription"


@dataclass
class Subscription:
    listen: Call
    notifications: list[Message] = field(default_factory=list)

    @property
    def wanted(self) -> Object:
        return as_object(self.listen.params.get("notifications"))

    @property
    def agreed(self) -> Object:
        return as_object(next((message.params.get("notifications") for message in self.of(ACKNOWLEDGED)), None))

    def of(self, *methods: str) -> list[Message]:
        return [message for message in self.notifications if message.method in methods]


def _notifications(traffic: Traffic, *methods: str) -> list[Notification]:
    return notifications(traffic, [ACKNOWLEDGED, *CHANGES, *methods], lambda call: call.method == LISTEN)


def messages(traffic: Traffic) -> list[Notification | Call]:
    return [*_notifications(traffic), *traffic.results(LISTEN)]


@cached
def subscriptions(traffic: Traffic) -> list[Subscription]:
    found = {listen: Subscription(listen) for listen in traffic.calls_of(LISTEN) if listen.is_request}
    for notification in _notifications(traffic, CANCELLED, PROGRESS):
        if (listen := listen_of(notification)) in found:
            found[listen].notifications.append(notification.message)
    return [each for each in found.values() if each.notifications or each.listen.result is not None]


def ended_by_server(traffic: Traffic) -> list[Subscription]:
    return [each for each in subscriptions(traffic) if each.of(ACKNOWLEDGED) and _ended_first(each)]


def torn_down(traffic: Traffic) -> list[Subscription]:
    """Leaves out those that could deliver nothing, and so were never set up."""
    return [each for each in ended_by_server(traffic) if any(each.agreed.values())]


def _ended_first(subscription: Subscription) -> bool:
    if cancellation := subscription.listen.cancellation:
        return any(message.order < cancellation.order for message in subscription.of(CANCELLED))
    listen = subscription.listen
    if listen.reply and listen.reply.time > listen.connection.ended:
        return False  # the client had closed the transport, which ends a subscription by itself
    return bool(listen.reply or listen.end is End.COMPLETE)


@rule("subscriptions/subscription-id", over=messages, absent=NONE_OPENED)
def has_id(message: Notification | Call, traffic: Traffic) -> Findings:
    """Each message of a subscription has the id of its request."""
    if isinstance(message, Call):
        given = dig(message.result, "_meta", META_PREFIX + "subscriptionId")
        if given is not None and not equal(given, message.id):
            yield Violation(f"the subscriptionId of the result is {brief(given, 40)}, not {brief(message.id)}")
        return
    given, listen = message.message.meta("subscriptionId"), listen_of(message)
    found = "it has no subscriptionId" if given is None else f"its subscriptionId is {brief(given, 40)}"
    if listen and not equal(given, listen.id):
        yield Violation(f"{found}, and the request's id is {brief(listen.id)}", message.message)
    elif not listen and not message.stream and (given is not None or message.message.method == ACKNOWLEDGED):
        yield Violation(f"{found}, so it belongs to no {LISTEN} request", message.message)


@rule(
    "subscriptions/acknowledged-first",
    over=subscriptions,
    absent=NONE_OPENED,
    implied_by="subscriptions/subscription-id",
)
def acknowledged_first(subscription: Subscription, traffic: Traffic) -> Findings:
    """A subscription starts with its acknowledgment."""
    first = subscription.notifications[0].method if subscription.notifications else "the result"
    if first != ACKNOWLEDGED:
        yield Violation(f"its first message is {first}", subscription.listen)


@rule("subscriptions/acknowledged-subset", over=subscriptions, absent=NONE_OPENED)
def acknowledged_subset(subscription: Subscription, traffic: Traffic) -> Findings:
    """An acknowledgment holds only what was asked for and is supported."""
    listen, capabilities = subscription.listen, traffic.profile.capabilities
    for method, name in CHANGES.items():
        agreed, wanted, feature = subscription.agreed.get(name), subscription.wanted.get(name), method.split("/")[1]
        if agreed and not wanted:
            yield Violation(f"the server acknowledged {name}, which was not asked for", listen)
        elif agreed and capabilities and feature not in capabilities:
            yield Violation(f"the server acknowledged {name}, but does not declare {feature}", listen)
        elif method == UPDATED and wanted and isinstance(agreed, list) and any(uri not in wanted for uri in agreed):
            yield Violation(f"the server acknowledged a URI in {name} that was not asked for", listen)


@rule(
    "subscriptions/filter-respected", over=subscriptions, absent=NONE_OPENED, implied_by="subscriptions/subscription-id"
)
def filter_respected(subscription: Subscription, traffic: Traffic) -> Findings:
    """A subscription carries only what its filter asks for."""
    for message in subscription.of(*CHANGES, PROGRESS):
        if not subscription.wanted.get(CHANGES.get(message.method, "")):
            yield Violation(f"it came on a subscription whose filter is {brief(subscription.wanted, 120)}", message)


@rule(
    "subscriptions/cancelled",
    over=lambda traffic: [each for each in subscriptions(traffic) if each.listen.cancellation],
    absent=NONE_OPENED,
    implied_by="subscriptions/subscription-id",
)
def stays_cancelled(subscription: Subscription, traffic: Traffic) -> Findings:
    """Nothing more is sent for a cancelled subscription."""
    # From a server that ends subscriptions by itself, a result may have crossed the cancellation.
    if subscription.listen.result is not None and any(subscription.agreed.values()) and not torn_down(traffic):
        yield Violation("the server answered the request after the client had cancelled it", subscription.listen)
    settled = settled_at(subscription.listen, traffic)
    for message in subscription.of(*CHANGES):
        if message.order > settled:
            yield Violation("it came on a subscription that had been cancelled two requests before", message)


@rule("subscriptions/graceful-close", over=ended_by_server, absent=NONE_ENDED)
def graceful_close(subscription: Subscription, traffic: Traffic) -> Findings:
    """A subscription that the server ends gets a result."""
    if not subscription.listen.reply:
        yield Violation("the server ended the subscription without a response", subscription.listen)


@rule("subscriptions/teardown-notice", over=torn_down, absent=NONE_ENDED)
def teardown_notice(subscription: Subscription, traffic: Traffic) -> Findings:
    """A subscription that the server tears down is cancelled by name."""
    if not subscription.of(CANCELLED):
        yield Violation(f"the server ended the subscription without {CANCELLED}", subscription.listen)
