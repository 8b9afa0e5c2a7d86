caching.hints:
  says: Complete results of discovery, the four lists and resources/read carry ttlMs and cacheScope.
  fix: Add ttlMs and cacheScope to these results; 0 and "private" are always safe.
  binds:
    2026-07-28..: MUST server/utilities/caching#cacheable-results

caching.ttl:
  says: ttlMs is an integer that is not negative.
  fix: Send whole milliseconds, 0 or more.
  binds:
    2026-07-28..: MUST server/utilities/caching#time-to-live-ttl-field

caching.scope:
  says: cacheScope is public or private.
  fix: Use exactly "public" or "private".
  binds:
    2026-07-28..: MUST server/utilities/caching#cache-scope-field

caching.same-scope-across-pages:
  says: All pages of one listing have the same cacheScope.
  fix: Choose the scope once for the list, not for each page.
  binds:
    2026-07-28..: MUST server/utilities/caching#interaction-with-pagination

caching.none-on-input-required:
  says: A result that asks for input has no cache hints.
  fix: Add ttlMs and cacheScope only to complete results.
  binds:
    2026-07-28..: ADVICE server/utilities/caching#cacheable-results

caching.access-control:
  says: Access is enforced for each item, whatever its scope, and public results are fit to share among users.
  binds:
    2026-07-28..: MUST server/utilities/caching#security-considerations
  unseen: Only the server's owner knows who is meant to see what.
