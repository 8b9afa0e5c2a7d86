format: 1
known:
  - check: handshake/server-info
    reason: Leaves serverInfo out of the _meta of list and call results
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
  - check: sessions/event-id-unique
    reason: Uses one event id on both the initialize stream and the GET stream
