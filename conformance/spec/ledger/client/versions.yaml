client.versions.meta:
  says: Each request carries protocolVersion and clientCapabilities in _meta.
  fix: Add io.modelcontextprotocol/protocolVersion and io.modelcontextprotocol/clientCapabilities to every request.
  binds:
    2026-07-28..: MUST basic#meta

client.versions.client-info:
  says: Each request carries clientInfo in _meta.
  fix: Add io.modelcontextprotocol/clientInfo to every request.
  binds:
    2026-07-28..: SHOULD basic#meta

client.versions.no-responses:
  says: The client sends no JSON-RPC response.
  fix: Answer requests for input in the retry's inputResponses.
  binds:
    2026-07-28..: MUST basic/transports#messages

client.versions.nothing-removed:
  says: A stateless client uses nothing that only the handshake era has.
  fix: Drop ping, notifications/initialized, sessions and the GET stream in this revision.
  binds:
    2026-07-28..: ADVICE changelog#major-changes

client.versions.selects:
  says: The client goes on with a version that the server lists, or else gives an error; it does not fall back to initialize.
  fix: On error -32022, choose from data.supported and send the request again.
  binds:
    2026-07-28..: SHOULD basic/versioning#protocol-version-negotiation

client.versions.stdio-fallback:
  says: A client of both eras falls back to initialize on any error that is not one of the stateless era.
  fix: Fall back unless the error's code is -32020, -32021 or -32022.
  transports: [stdio]
  binds:
    2026-07-28..: MUST basic/transports/stdio#backward-compatibility

client.versions.http-fallback:
  says: A client of both eras falls back to initialize on any refusal that holds no error of the stateless era.
  fix: Read the body of the refusal, and fall back unless its code is -32020, -32021 or -32022.
  transports: [http]
  binds:
    2026-07-28..: SHOULD basic/transports/streamable-http#backward-compatibility

client.versions.probes:
  says: On stdio the client sends server/discover first.
  fix: Probe with server/discover, so that an older server never runs a request that it misreads.
  transports: [stdio]
  binds:
    2026-07-28..: SHOULD basic/transports/stdio#backward-compatibility

client.versions.remembers-era:
  says: The client keeps to the era that it has found.
  fix: Probe once for each process or origin.
  binds:
    2026-07-28..: SHOULD basic/versioning#backward-compatibility-with-initialization-based-versions

client.versions.server-info:
  says: The server's own name and version change neither behaviour nor security decisions.
  unseen: A check cannot know which names a client treats specially.
  binds:
    2026-07-28..: SHOULD server/discover#discoverresult

client.versions.deprecated:
  says: "A new client adopts no deprecated feature: roots, sampling, logging or HTTP+SSE."
  unseen: Nothing shows whether a client is new.
  binds:
    2026-07-28..: SHOULD deprecated
