isolation.own-answers:
  says: Each request gets its own response, also while another client uses the same id.
  fix: Keep pending requests by session or connection as well as by id, and share no transport or request state between clients.
  binds:
    2024-11-05..: MUST https://www.jsonrpc.org/specification#response_object
  transports: [http, sse]

isolation.own-messages:
  says: Progress goes only to the client that gave its token. Logs and questions about a request belong to its client too.
  fix: Send them through the request's own context, and not through a server object that all clients share.
  binds:
    2024-11-05..2025-11-25: MUST basic/utilities/progress#behavior-requirements
    2026-07-28..: MUST basic/patterns/progress#behavior-requirements
  transports: [http, sse]

isolation.own-state:
  says: Each session keeps its own capabilities and log level.
  fix: Store what a client declares or sets with its session, or create a server instance for each session.
  binds:
    2024-11-05..2025-11-25: ADVICE basic/lifecycle#capability-negotiation
  transports: [http, sse]

isolation.next-client:
  says: A new client's initialize is answered once the earlier client has left.
  fix: Create a transport and a server instance for each initialize, in place of one for the whole process.
  binds:
    2024-11-05..2025-11-25: MUST basic/lifecycle#initialization
  transports: [http]

isolation.several-clients:
  says: Several clients can be connected at once. Hosts open more than one connection, and reconnect before the old one is gone.
  fix: Over HTTP, keep a transport and a server instance for each session. On stdio, let processes share or do without a fixed port or lock.
  binds:
    2024-11-05..: ADVICE basic/transports

isolation.overlapping-calls:
  says: A call that works alone neither crashes nor is lost while the same client has another open. Hosts run a model's calls in parallel.
  fix: Keep what belongs to a call by its request id and not by session, and queue calls that cannot run together.
  binds:
    2024-11-05..: ADVICE https://www.jsonrpc.org/specification#request_object

isolation.leaving:
  says: A client that ends its session or disconnects leaves the requests and sessions of others alone.
  fix: When a client leaves, close only its own transport and cancel only its own requests.
  binds:
    2024-11-05..2025-11-25: ADVICE basic/transports
    2026-07-28..: ADVICE basic/transports/streamable-http
  transports: [http, sse]
