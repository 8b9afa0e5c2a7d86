format: 1
known:
  - check: handshake/server-info
    reason: Leaves serverInfo out of the _meta of list and call results
  - check: http/origin
    reason: Serves a request from a foreign Origin
  - check: sessions/event-id-unique
    reason: Uses one event id on both the initialize stream and the GET stream
