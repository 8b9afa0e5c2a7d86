client.messages.known-methods:
  says: The client sends only methods that the protocol gives to clients, or an extension's.
  fix: Check the method's spelling, and give a method of your own a prefix such as com.example/.
  binds:
    2024-11-05..: ADVICE basic

client.messages.envelope:
  says: Each message carries jsonrpc "2.0", and a response holds exactly one of result and error.
  fix: Set jsonrpc to the string "2.0", and leave out the unused one of result and error instead of sending it as null.
  binds:
    2024-11-05: MUST basic/messages#responses
    2025-03-26..: MUST basic#responses

client.messages.schema:
  says: Each message has the members and types that the revision's schema gives it.
  fix: Send the member as the schema defines it, and leave out an optional one instead of sending null.
  binds:
    2024-11-05..2025-03-26: MUST basic#schema
    2025-06-18..: MUST schema

client.messages.no-batch:
  says: The client sends single messages, never an array of them.
  fix: Send each message on its own.
  binds:
    2024-11-05: MUST basic/messages
    2025-06-18..: MUST basic#messages

client.messages.notification-no-id:
  says: A notification has no id member.
  fix: Leave id out of notifications; null counts as an id.
  binds:
    2024-11-05: MUST basic/messages#notifications
    2025-03-26..: MUST basic#notifications

client.messages.request-id:
  says: "A request has a string or integer id: new in its session, or from 2026-07-28 unlike that of any open request."
  fix: Draw request ids from one counter.
  binds:
    2024-11-05: MUST basic/messages#requests
    2025-03-26..: MUST basic#requests

client.messages.one-response:
  says: Each response has the exact id of a request, and is the only one that does.
  fix: Copy the id unchanged, be it a string or 0, and respond once.
  binds:
    2024-11-05..2025-11-25: MUST https://www.jsonrpc.org/specification#response_object

client.messages.no-reply-to-notification:
  says: A notification gets no response, even when it is unknown.
  fix: Send nothing back for a message that has no id.
  binds:
    2024-11-05: MUST https://www.jsonrpc.org/specification#notification
    2025-03-26..: MUST basic#notifications

client.messages.utf-8:
  says: Messages are read and written as UTF-8.
  fix: Set UTF-8 on input and output explicitly instead of relying on the system's encoding.
  binds:
    2024-11-05: MUST https://www.rfc-editor.org/rfc/rfc8259#section-8.1
    2025-03-26..2025-11-25: MUST basic/transports
    2026-07-28..: MUST basic/transports#messages

client.messages.json:
  says: Messages are strict JSON, with no NaN, Infinity, raw control character or trailing text.
  fix: Serialize with a JSON library that is set to refuse values which JSON lacks.
  binds:
    2024-11-05..: MUST https://www.rfc-editor.org/rfc/rfc8259#section-2

client.messages.unique-keys:
  says: No object in a message repeats a key.
  fix: Build messages from maps, not by joining text.
  binds:
    2024-11-05..: SHOULD https://www.rfc-editor.org/rfc/rfc8259#section-4

client.messages.meta-key:
  says: Each _meta key is a well-formed name, with or without a well-formed prefix.
  fix: Use keys like com.example/name; labels start with a letter, and names start and end with a letter or digit.
  binds:
    2025-06-18..: MUST basic#meta

client.messages.meta-reverse-dns:
  says: A _meta prefix names its domain in reverse order.
  fix: Write com.example/ in place of example.com/.
  binds:
    2025-11-25..: SHOULD basic#meta

client.messages.trace-context:
  says: traceparent, tracestate and baggage in _meta have their W3C formats.
  fix: Pass these values on as your tracing library writes them, or leave them out.
  binds:
    2026-07-28..: MUST basic#meta

client.messages.extension-key:
  says: Each advertised extension has a well-formed identifier that includes a prefix.
  fix: Name extensions like com.example/name.
  binds:
    2026-07-28..: MUST basic/versioning#extension-negotiation

client.messages.meta-reserved:
  says: The client coins no _meta key under a prefix that is kept for the protocol.
  fix: Move your own keys under a prefix from a domain of yours.
  binds:
    2025-06-18..: ADVICE basic#meta

client.messages.error-range:
  says: The client's own error codes stay out of the range that JSON-RPC keeps for itself.
  fix: Number your own errors outside -32768 to -32000.
  binds:
    2024-11-05..2025-11-25: ADVICE https://www.jsonrpc.org/specification#error_object

client.messages.error-message:
  says: An error's message is brief, not a stack trace or a dump.
  fix: Keep message to one sentence, and move detail to data.
  binds:
    2024-11-05..2025-11-25: SHOULD https://www.jsonrpc.org/specification#error_object

client.messages.progress-tokens:
  says: Progress tokens are distinct among open requests.
  fix: Take each token from a counter, or use the request's id.
  binds:
    2024-11-05..2025-11-25: MUST basic/utilities/progress#progress-flow
    2026-07-28..: MUST basic/patterns/progress#progress-flow

client.messages.progress-reports:
  says: The client's progress has the token of an open request, and always increases.
  fix: Copy progressToken from the server's request, and report only until you respond.
  binds:
    2024-11-05..2025-11-25: MUST basic/utilities/progress#behavior-requirements

client.messages.progress-rate:
  says: The client tracks active progress tokens, and limits the rate of its progress notifications.
  unseen: The specification names no rate.
  binds:
    2024-11-05..2025-11-25: SHOULD basic/utilities/progress#implementation-notes
    2026-07-28..: SHOULD basic/patterns/progress#implementation-notes

client.messages.meta-assumptions:
  says: The client assumes nothing about the values under reserved _meta keys.
  unseen: It happens inside the client, and changes nothing on the wire.
  binds:
    2025-06-18..: MUST basic#meta

client.messages.error-meanings:
  says: The client gives no meaning to codes from -32000 to -32019, and still takes -32002 for a missing resource.
  unseen: It happens inside the client, and changes nothing on the wire.
  binds:
    2026-07-28..: MUST basic#error-codes

client.messages.extension-fallback:
  says: Without the server's support for an extension, the client keeps to the core protocol or gives an error.
  unseen: No task uses an extension.
  binds:
    2026-07-28..: MUST basic/versioning#extension-negotiation

client.messages.icons:
  says: Icons are fetched only over https or from data URIs, without credentials, and PNG and JPEG are rendered.
  unseen: A client fetches icons only to show them, which no task does.
  binds:
    2025-11-25..: MUST basic#icons
