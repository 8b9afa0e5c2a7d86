format: 1
known:
  - check: caching/hints
    reason: Its lists have no ttlMs or cacheScope
  - check: errors/invalid-params-code
    reason: Answers a call without a proper name with -32601
  - check: handshake/server-info
    reason: Leaves serverInfo out of the _meta of list and completion results
  - check: http/content-type-forms
    reason: Answers Application/JSON with 415
  - check: http/origin
    reason: Serves a request from a foreign Origin
  - check: http/origin-in-session
    reason: Serves initialize from a foreign Origin
  - check: http/origin-lookalikes
    reason: Serves a foreign Origin that resembles a local one
  - check: http/origin-null
    reason: Serves a request whose Origin is null
  - check: http/origin-on-notification
    reason: Accepts a notification from a foreign Origin
  - check: pagination/invalid-cursor
    reason: Answers a made-up cursor with a result
  - check: sessions/ended
    reason: Answers a second DELETE of a session with 202
  - check: sessions/event-id-unique
    reason: Uses one event id on both the initialize stream and the GET stream
  - check: sessions/id-required
    reason: Answers a request without a session id with 422
