client.caching.fresh:
  says: The client takes a result for fresh until its ttlMs has passed.
  fix: Keep a list for its ttlMs, instead of fetching it again.
  binds:
    2026-07-28..: SHOULD server/utilities/caching#time-to-live-ttl-field

client.caching.no-polling:
  says: The client does not use ttlMs as an interval for polling.
  fix: Fetch a stale list again only when you need it.
  binds:
    2026-07-28..: SHOULD server/utilities/caching#freshness-calculation

client.caching.key:
  says: A cached response serves only a request with the same method and parameters.
  fix: Make the cursor and the other parameters part of the cache's key.
  binds:
    2026-07-28..: MUST server/utilities/caching#cache-key

client.caching.stale:
  says: A stale or invalidated result is fetched again on its next use, and a list is read anew when a cursor has expired.
  unseen: No task uses a result a second time.
  binds:
    2026-07-28..: SHOULD server/utilities/caching#freshness-calculation

client.caching.retries:
  says: The result of a retry with inputResponses or requestState is not cached.
  unseen: No task repeats a cacheable request that asked for input.
  binds:
    2026-07-28..: MUST server/utilities/caching#cache-key

client.caching.private:
  says: A private result is not shared between authorization contexts.
  unseen: Each launch has one user.
  binds:
    2026-07-28..: MUST server/utilities/caching#cache-scope-field

client.caching.subscriptions:
  says: The client checks the acknowledged filter, ties notifications to their subscription by id, and subscribes again after a restart.
  unseen: What a client does with a notification does not show on the wire.
  binds:
    2026-07-28..: MUST basic/patterns/subscriptions#receiving-notifications

client.caching.subscription-change:
  says: An open subscription and its notifications do not hold up other requests.
  fix: Read the subscription apart from your calls, and close it when you are done.
  binds:
    2026-07-28..: ADVICE basic/patterns/subscriptions#receiving-notifications
