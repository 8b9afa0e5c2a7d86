handshake.initialize:
  says: initialize is answered with a protocol version, capabilities and the server's name and version.
  fix: Return protocolVersion, capabilities and serverInfo, and ignore the client's members that you do not know.
  binds:
    2024-11-05..2025-11-25: MUST basic/lifecycle#initialization

handshake.version-echo:
  says: A requested version that the server supports is the one that it answers with.
  fix: Return the client's protocolVersion whenever you support it.
  binds:
    2024-11-05..2025-11-25: MUST basic/lifecycle#version-negotiation

handshake.version-fallback:
  says: A result for an unsupported version names a version that the server does support.
  fix: Do not echo protocolVersion unchecked; offer one that you implement.
  binds:
    2024-11-05..2025-11-25: MUST basic/lifecycle#version-negotiation

handshake.version-latest:
  says: The version offered in place of an unsupported one is the server's newest.
  fix: Fall back to the newest handshake revision that you implement.
  binds:
    2024-11-05..2025-11-25: SHOULD basic/lifecycle#version-negotiation

handshake.version-respected:
  says: After the handshake, the server sends only methods that the agreed revision has.
  fix: Keep the agreed version with the session, and hold back newer requests and notifications.
  binds:
    2024-11-05..2025-03-26: SHOULD basic/lifecycle#operation
    2025-06-18..2025-11-25: MUST basic/lifecycle#operation

handshake.quiet-before-initialized:
  says: Until notifications/initialized arrives, the server's only requests are pings.
  fix: Wait for notifications/initialized before you ask for roots, sampling or elicitation.
  binds:
    2024-11-05..2025-11-25: SHOULD basic/lifecycle#initialization

handshake.ping:
  says: ping is answered without delay, with an empty result.
  fix: Answer ping with {}, also while other requests are running.
  binds:
    2024-11-05..2025-11-25: MUST basic/utilities/ping#behavior-requirements

# The clause says "promptly" but sets no time, so an answer that comes late is no failure.
handshake.ping-while-asking:
  says: ping is answered while the server waits for a user, or the client may take the server for dead.
  fix: Go on reading and answering requests while a question to the client is open.
  binds:
    2024-11-05..2025-11-25: ADVICE basic/utilities/ping#behavior-requirements

handshake.ping-policy:
  says: The server pings now and then, at a modest and adjustable rate, and acts on and logs failures.
  binds:
    2024-11-05..2025-11-25: SHOULD basic/utilities/ping#implementation-considerations
  unseen: No interval is set, so no run is long enough to show a fault; settings and logs are internal.

handshake.request-timeouts:
  says: The server's own requests have adjustable, bounded timeouts, after which it gives them up.
  binds:
    2024-11-05: SHOULD basic/lifecycle#error-handling
    2025-03-26..2025-11-25: SHOULD basic/lifecycle#timeouts
  unseen: No duration is set, so a server that is still waiting may yet time out.

handshake.survives-discover:
  says: A handshake server that first receives server/discover stays up, so that the client can fall back.
  fix: Answer unknown requests before initialize with an error, and keep reading.
  binds:
    2024-11-05..2025-11-25: ADVICE https://modelcontextprotocol.io/specification/2026-07-28/basic/transports/stdio#backward-compatibility

handshake.discover:
  says: server/discover is answered with the supported versions and the capabilities.
  fix: Implement server/discover, returning supportedVersions and capabilities.
  binds:
    2026-07-28..: MUST server/discover

handshake.discover-versions:
  says: supportedVersions has the stateless revisions that the server serves, and none that it refuses.
  fix: Build supportedVersions from the list that you check requests against.
  binds:
    2026-07-28..: MUST schema#discoverresult

handshake.server-info:
  says: Each result names the server in its _meta.
  fix: Add io.modelcontextprotocol/serverInfo, with name and version, to the _meta of every result.
  binds:
    2026-07-28..: SHOULD basic#meta

handshake.unsupported-version:
  says: A request in a version that the server lacks is refused with -32022.
  fix: Check the version in _meta on every request, not only the first.
  binds:
    2026-07-28..: MUST basic/versioning#protocol-version-negotiation

handshake.unsupported-version-data:
  says: A -32022 error gives the versions that are supported and the one that was requested.
  fix: Fill data.supported with your versions and data.requested with the client's.
  binds:
    2026-07-28..: MUST schema#unsupportedprotocolversionerror

handshake.initialize-names-versions:
  says: A server with no handshake names its versions when it refuses initialize.
  fix: Put the supported versions in the error that answers initialize.
  binds:
    2026-07-28..: SHOULD basic/versioning#backward-compatibility-with-initialization-based-versions
