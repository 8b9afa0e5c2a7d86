messages.utf-8:
  says: Messages are read and written as UTF-8.
  fix: Set UTF-8 on input and output explicitly instead of relying on the system's encoding.
  binds:
    2024-11-05: MUST https://www.rfc-editor.org/rfc/rfc8259#section-8.1
    2025-03-26..2025-11-25: MUST basic/transports
    2026-07-28..: MUST basic/transports#messages

messages.json:
  says: Messages are strict JSON, with no NaN, Infinity, raw control character or trailing text.
  fix: Serialize with a JSON library that is set to refuse values which JSON lacks.
  binds:
    2024-11-05..: MUST https://www.rfc-editor.org/rfc/rfc8259#section-2

messages.unique-keys:
  says: No object in a message repeats a key.
  fix: Build messages from maps, not by joining text.
  binds:
    2024-11-05..: SHOULD https://www.rfc-editor.org/rfc/rfc8259#section-4

messages.schema:
  says: Each message has the members and types that its revision's schema gives it.
  fix: Correct the member that the finding names; leave an optional member out instead of sending null.
  binds:
    2024-11-05..: MUST basic#schema

messages.extra-members:
  says: A request is still served when it carries _meta keys or capabilities that the server does not know.
  fix: Ignore unknown members of open objects such as _meta and capabilities.
  binds:
    2024-11-05..: ADVICE basic#schema

messages.optional-members:
  says: A request is served without the members that the schema makes optional.
  fix: Treat absent params, arguments and other optional members as empty.
  binds:
    2024-11-05..: ADVICE basic#schema

messages.result-type:
  says: Each result has a resultType, which is complete, input_required or one from an advertised extension.
  fix: Add resultType "complete" to every ordinary result, empty ones too.
  binds:
    2026-07-28..: MUST basic#resulttype

messages.meta-key:
  says: Each _meta key is a well-formed name, with or without a well-formed prefix.
  fix: Use keys like com.example/name; labels start with a letter, and names start and end with a letter or digit.
  binds:
    2025-06-18..: MUST basic#meta

messages.meta-reserved:
  says: The server invents no _meta key under a prefix that is reserved for the protocol.
  fix: Move your own keys under a prefix from a domain of yours.
  binds:
    2025-06-18..: ADVICE basic#meta

messages.meta-reverse-dns:
  says: A _meta prefix names its domain in reverse order.
  fix: Write com.example/ in place of example.com/.
  binds:
    2025-11-25..: SHOULD basic#meta

messages.meta-assumptions:
  says: The server reads no meaning of its own into the values of reserved _meta keys.
  binds:
    2025-06-18..: MUST basic#meta
  unseen: What a server assumes about a value is internal to it.

messages.trace-context:
  says: traceparent, tracestate and baggage in _meta have their W3C formats.
  fix: Pass these values on as your tracing library writes them, or leave them out.
  binds:
    2026-07-28..: MUST basic#meta

messages.extension-key:
  says: Each advertised extension has a well-formed identifier that includes a prefix.
  fix: Name extensions like com.example/name.
  binds:
    2026-07-28..: MUST basic/versioning#extension-negotiation

messages.extension-fallback:
  says: A client that lacks an extension gets core behaviour or an error.
  fix: Use an extension only on requests whose client capabilities list it.
  binds:
    2026-07-28..: MUST basic/versioning#extension-negotiation

messages.icon-source:
  says: An icon's src is a URI, and one that claims to hold base64 does.
  fix: Give src as an absolute URL or as data:image/png;base64 followed by the data.
  binds:
    2025-11-25..: MUST schema#icon

messages.icon-scheme:
  says: An icon uses https or data, the schemes that clients accept.
  fix: Serve the icon over HTTPS, or inline it as a data URI.
  binds:
    2025-11-25..: ADVICE basic#icons

messages.icon-sizes:
  says: Each icon size is a width and height such as 48x48, or "any".
  fix: Write sizes as a list like ["48x48"] or ["any"].
  binds:
    2025-11-25..: ADVICE schema#icon

messages.annotations:
  says: An annotation's priority lies from 0 to 1, and its audience holds only user and assistant.
  fix: Keep priority within 0 to 1, and use only the two roles in audience.
  binds:
    2024-11-05..2025-03-26: MUST basic#schema
    2025-06-18..: MUST schema#annotations

messages.last-modified:
  says: lastModified is an ISO 8601 timestamp.
  fix: Write it like 2025-03-01T09:30:00Z.
  binds:
    2025-06-18..: ADVICE schema#annotations

messages.base64:
  says: Image and audio data is base64.
  fix: Encode the bytes as standard base64, without a data URI prefix.
  binds:
    2024-11-05..2025-03-26: MUST server/prompts#image-content
    2025-06-18..: MUST schema#imagecontent

messages.mime-type:
  says: Image and audio content names a well-formed media type.
  fix: Set mimeType to a type and subtype, such as image/png.
  binds:
    2024-11-05..: MUST server/prompts#image-content

messages.content-type:
  says: Content blocks are of a type that the revision in use defines.
  fix: Send audio only from 2025-03-26 and resource links only from 2025-06-18; fall back to text before that.
  binds:
    2024-11-05..2025-03-26: MUST basic#schema
    2025-06-18..: MUST schema#contentblock

messages.embedded-resource:
  says: An embedded resource has a valid URI, and either text or a base64 blob.
  fix: Give each embedded resource an absolute uri and one of text and blob.
  binds:
    2024-11-05..: MUST server/prompts#embedded-resources

messages.uri:
  says: Members that the schema types as URIs, such as those of resource links, hold valid URIs.
  fix: Include a scheme, and percent-encode spaces and other characters that URIs exclude.
  binds:
    2024-11-05..2025-03-26: MUST basic#schema
    2025-06-18..: MUST schema
