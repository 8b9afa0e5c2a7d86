subscriptions.list-changed:
  says: A server that declares listChanged tells listening clients when that list changes.
  fix: Send the list_changed notification after each change to tools, prompts or resources.
  binds:
    2024-11-05..: SHOULD server/tools#list-changed-notification

subscriptions.list-changed-declared:
  says: List changes are announced only for lists that declare listChanged.
  fix: Set listChanged true on the capability, or stop sending the notification.
  binds:
    2024-11-05..2025-03-26: SHOULD basic/lifecycle#operation
    2025-06-18..2025-11-25: MUST basic/lifecycle#operation
    2026-07-28..: ADVICE server/tools#capabilities

subscriptions.subscribe:
  says: A server that declares resources.subscribe accepts resources/subscribe and resources/unsubscribe.
  fix: Implement both methods with an empty result, or drop subscribe from the capability.
  binds:
    2024-11-05..2025-11-25: MUST server/resources#capabilities

subscriptions.updated:
  says: A change to a subscribed resource is announced.
  fix: Send notifications/resources/updated with the resource's URI.
  binds:
    2024-11-05..: ADVICE server/resources#subscriptions

# A part of a resource may have any URI, so what counts as one is a guess.
subscriptions.updated-only-subscribed:
  says: Updates are announced only for resources that the client now subscribes to, or parts of them.
  fix: Keep the URIs of each subscription, and drop them when it ends.
  binds:
    2024-11-05..2025-11-25: ADVICE server/resources#subscriptions
    2026-07-28..: ADVICE schema#resourceupdatednotification

# Subscriptions are one of the message patterns, which every server must support.
subscriptions.listen:
  says: A server that declares listChanged or subscribe serves subscriptions/listen.
  fix: Implement subscriptions/listen, or drop those flags from the capabilities.
  binds:
    2026-07-28..: MUST basic

subscriptions.acknowledged-first:
  says: A subscription's first message is its acknowledgment.
  fix: Send notifications/subscriptions/acknowledged before anything else on the subscription.
  binds:
    2026-07-28..: MUST basic/patterns/subscriptions#acknowledgment

subscriptions.acknowledged-subset:
  says: The acknowledgment lists only what was both requested and supported.
  fix: Acknowledge the overlap of the client's filter and what you can send.
  binds:
    2026-07-28..: ADVICE basic/patterns/subscriptions#acknowledgment

subscriptions.subscription-id:
  says: Each message of a subscription carries the listen request's id, with the same type and value.
  fix: Set io.modelcontextprotocol/subscriptionId in _meta, on the acknowledgment and the final result too.
  binds:
    2026-07-28..: MUST basic/patterns/subscriptions#receiving-notifications

subscriptions.filter-respected:
  says: A subscription carries only the kinds of notification that its filter asked for.
  fix: Check each notification against each subscription's own filter.
  binds:
    2026-07-28..: MUST basic/patterns/subscriptions#opening-a-stream

subscriptions.only-when-listening:
  says: Change notifications are sent only on a subscription.
  fix: Send list changes and resource updates only to open subscriptions/listen requests.
  binds:
    2026-07-28..: MUST basic/patterns/subscriptions#opening-a-stream

subscriptions.concurrent:
  says: Several subscriptions can be open at once, beside other requests.
  fix: Keep subscriptions by request id, so that none replaces or blocks another.
  binds:
    2026-07-28..: ADVICE basic/patterns/subscriptions#multiple-concurrent-subscriptions

subscriptions.cancelled:
  says: A cancelled subscription delivers nothing more.
  fix: Remove the subscription on notifications/cancelled.
  binds:
    2026-07-28..: MUST basic/transports/stdio#cancellation
  transports: [stdio]

subscriptions.graceful-close:
  says: A server that ends a subscription first answers its listen request.
  fix: Send a complete result with the subscription's id before you close the stream.
  binds:
    2026-07-28..: SHOULD basic/patterns/subscriptions#graceful-closure

subscriptions.teardown-notice:
  says: A server that tears a subscription down sends notifications/cancelled for it.
  fix: Send notifications/cancelled with the listen request's id.
  binds:
    2026-07-28..: MUST basic/patterns/cancellation
  transports: [stdio]

subscriptions.empty-filter:
  says: A subscription that can deliver nothing is not held open.
  fix: After acknowledging an empty filter, send the final result.
  binds:
    2026-07-28..: ADVICE basic/patterns/subscriptions#acknowledgment
  transports: [http]
