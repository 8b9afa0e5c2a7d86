client.reading.any-json:
  says: The client reads any JSON text for a message, whatever its layout, order of members and characters.
  fix: Decode the whole message as UTF-8, and parse it with a JSON library.
  binds:
    2024-11-05..: MUST https://www.rfc-editor.org/rfc/rfc8259#section-9

client.reading.open-members:
  says: The client accepts further members in a result, its _meta and the server's capabilities, which the schema leaves open.
  fix: Ignore the members that you do not know.
  binds:
    2024-11-05: MUST basic/messages#responses
    2025-03-26..: MUST basic#responses

client.reading.unknown-members:
  says: The client accepts an unknown member anywhere, as later revisions add them.
  fix: Turn off the rejection of unknown members in every model.
  binds:
    2024-11-05: ADVICE basic/messages#responses
    2025-03-26..: ADVICE basic#responses

client.reading.optional-members:
  says: The client accepts each optional member of the schema, and its absence.
  fix: Model optional members as optional.
  binds:
    2024-11-05..: ADVICE server/tools#tool

client.reading.content:
  says: The client accepts every kind of content block in a tool's result.
  fix: Read text, image, audio, resource and resource_link blocks, and pass on those that you do not use.
  binds:
    2024-11-05..: ADVICE server/tools#tool-result

client.reading.large:
  says: The client reads a message of about a megabyte.
  fix: Raise the limit on the length of a line or an event.
  binds:
    2024-11-05..: ADVICE basic

client.reading.interleaved:
  says: The client finds its response behind the notifications that come first.
  fix: Read until the message that has the request's id and no method. One read may hold several messages.
  binds:
    2024-11-05: MUST basic/messages#responses
    2025-03-26..2025-11-25: MUST basic/transports#sending-messages-to-the-server
    2026-07-28..: MUST basic/patterns#request-and-response

client.reading.unknown-notification:
  says: The client ignores a notification that it does not know.
  fix: Read until the message that has the request's id, and drop unknown notifications.
  binds:
    2024-11-05..: ADVICE https://www.jsonrpc.org/specification#notification

client.reading.late-response:
  says: The client ignores a response that is for none of its open requests, such as a late one.
  fix: Match each response to a request by id, and drop the others.
  transports: [stdio]
  binds:
    2024-11-05..2025-11-25: SHOULD basic/utilities/cancellation#behavior-requirements
    2026-07-28..: SHOULD basic/patterns/cancellation#behavior-requirements

client.reading.result-type:
  says: A result with an unknown resultType is invalid.
  fix: Raise an error for any value that you do not know.
  binds:
    2026-07-28..: MUST basic#resulttype

client.reading.absent-result-type:
  says: A result without resultType is complete. The MUST is for servers of earlier revisions, which the mock is not.
  fix: Default resultType to complete.
  binds:
    2026-07-28..: ADVICE basic#resulttype

client.reading.no-content:
  says: The client copes with a tool's result whose content is empty.
  fix: Do not assume a first content block.
  binds:
    2024-11-05..: ADVICE server/tools#tool-result

client.reading.batch:
  says: The client accepts a batch of messages.
  fix: Handle each message of an array.
  binds:
    2025-03-26: MUST basic#batching

client.reading.text:
  says: The text of a result reaches the caller as the server sent it.
  fix: Decode the whole message as UTF-8, not each piece of it, and join escaped surrogate pairs.
  binds:
    2024-11-05..: ADVICE https://www.rfc-editor.org/rfc/rfc8259#section-8.1

client.reading.schemas:
  says: A tool with an unusual name or schema does not keep the client from using the others.
  fix: Accept any JSON Schema in inputSchema, and skip a tool that you cannot convert.
  binds:
    2024-11-05..: ADVICE server/tools#tool

client.reading.matches-id:
  says: Over HTTP too, the client takes only a response with its request's id.
  fix: Compare the response's id with the request's.
  transports: [http]
  binds:
    2025-03-26..: ADVICE basic#responses
