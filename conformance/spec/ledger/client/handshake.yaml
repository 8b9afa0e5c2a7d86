client.handshake.first:
  says: initialize is the client's first message, and is no part of a batch.
  fix: Send initialize by itself before anything else, and go on only if it succeeds.
  binds:
    2024-11-05..2025-11-25: MUST basic/lifecycle#initialization

client.handshake.waits:
  says: The client sends no request but ping before initialize has its response.
  fix: Await the result of initialize.
  binds:
    2024-11-05..2025-11-25: SHOULD basic/lifecycle#initialization

client.handshake.initialized:
  says: The client sends notifications/initialized after a successful initialize.
  fix: Send it once the result has come, and before the next request.
  binds:
    2024-11-05..2025-11-25: MUST basic/lifecycle#initialization

client.handshake.known-version:
  says: initialize offers a revision that has the handshake.
  fix: Offer the latest of these revisions that you support, such as 2025-11-25.
  binds:
    2024-11-05..2025-11-25: ADVICE basic/lifecycle#version-negotiation

client.handshake.latest-version:
  says: The offered revision is one that the client supports, and should be its latest.
  unseen: Only the client knows what it supports.
  binds:
    2024-11-05..2025-11-25: MUST basic/lifecycle#version-negotiation

client.handshake.disconnects:
  says: The client disconnects when the server answers with a revision that it does not support.
  fix: Compare the result's protocolVersion with your own list, and stop if it is not there.
  binds:
    2024-11-05..2025-11-25: SHOULD basic/lifecycle#version-negotiation

client.handshake.version-respected:
  says: After the handshake, the client sends only methods that the agreed revision has.
  fix: Keep the agreed version with the session, and hold back newer requests and notifications.
  binds:
    2024-11-05..2025-03-26: SHOULD basic/lifecycle#operation
    2025-06-18..2025-11-25: MUST basic/lifecycle#operation

client.handshake.capabilities:
  says: The client uses only the capabilities that were negotiated.
  fix: Look at the capabilities in the result of initialize before you send a request.
  binds:
    2024-11-05..2025-03-26: SHOULD basic/lifecycle#operation
    2025-06-18..2025-11-25: MUST basic/lifecycle#operation

client.handshake.checks-tools:
  says: The client looks for the tools capability before it calls a tool. Being told to call one, it only gets advice.
  fix: Raise an error where the server has not declared tools.
  binds:
    2024-11-05..2025-11-25: ADVICE basic/lifecycle#capability-negotiation

client.handshake.pings:
  says: The client pings the server now and then, at a configurable rate, and takes a timeout for a failure.
  unseen: The specification names no interval, and a task lasts a moment.
  binds:
    2024-11-05..2025-11-25: SHOULD basic/utilities/ping#implementation-considerations
