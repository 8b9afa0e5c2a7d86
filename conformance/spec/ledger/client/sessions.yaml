client.sessions.id:
  says: Each request after initialize has the session id that the server gave, unchanged.
  fix: Send Mcp-Session-Id with every POST, GET and DELETE, notifications and responses included. Keep it as it came, whatever its length and characters.
  transports: [http]
  binds:
    2025-03-26..2025-11-25: MUST basic/transports#session-management

client.sessions.optional:
  says: The client works with a server that gives no session id, and makes none up.
  fix: Send Mcp-Session-Id only if the response to initialize had it.
  transports: [http]
  binds:
    2025-03-26..2025-11-25: MUST basic/transports#session-management

client.sessions.expiry:
  says: After a 404 for its session, the client sends a new initialize, without a session id.
  fix: On 404, forget the session id, repeat the handshake, and send the request again.
  transports: [http]
  binds:
    2025-03-26..2025-11-25: MUST basic/transports#session-management

client.sessions.delete:
  says: The client ends a session that it no longer needs with DELETE, and accepts a 405 for that.
  fix: Send DELETE with the session id when you close, and ignore a refusal.
  transports: [http]
  binds:
    2025-03-26..2025-11-25: SHOULD basic/transports#session-management

client.sessions.secure:
  says: The client keeps the session id safe.
  unseen: It happens inside the client, and changes nothing on the wire.
  transports: [http]
  binds:
    2025-11-25: MUST basic/transports#session-management
