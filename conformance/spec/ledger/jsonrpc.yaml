jsonrpc.envelope:
  says: Each message carries jsonrpc "2.0", and a response holds exactly one of result and error.
  fix: Set jsonrpc to the string "2.0", and leave out the unused one of result and error instead of sending it as null.
  binds:
    2024-11-05: MUST basic/messages#responses
    2025-03-26..: MUST basic#responses

jsonrpc.response-required:
  says: Every request is answered.
  fix: Send a result or an error for each request, also when its handler fails or its id is 0 or an empty string.
  binds:
    2024-11-05..: MUST https://www.jsonrpc.org/specification#response_object

jsonrpc.id-echo:
  says: A response has its request's id, with the same type and value.
  fix: Copy the id unchanged; do not convert between strings and numbers, or round it.
  binds:
    2024-11-05: MUST basic/messages#responses
    2025-03-26..: MUST basic#responses

jsonrpc.one-response:
  says: No request is answered twice, and no response comes without a request.
  fix: Send one response for each request, and none otherwise.
  binds:
    2024-11-05..: MUST https://www.jsonrpc.org/specification#response_object

jsonrpc.no-reply-to-notification:
  says: A notification gets no response, even when it is unknown or its params are wrong.
  fix: Send nothing back for a message that has no id.
  binds:
    2024-11-05: MUST https://www.jsonrpc.org/specification#notification
    2025-03-26..: MUST basic#notifications

jsonrpc.error-object:
  says: An error is an object with an integer code and a string message.
  fix: Give each error an integer code and a string message, and put anything else under data.
  binds:
    2024-11-05..: MUST https://www.jsonrpc.org/specification#error_object

# Only Streamable HTTP in 2026-07-28 has a keyword for the code, so elsewhere another code is a warning.
jsonrpc.method-not-found:
  says: An unknown method gets an error response, whose code is -32601.
  fix: Answer methods that have no handler with error code -32601.
  binds:
    2024-11-05..: MUST https://www.jsonrpc.org/specification#error_object

# RFC 8259 lets a parser accept more than JSON.
jsonrpc.parse-error:
  says: Text that is not JSON is never served.
  fix: Answer input that does not parse with error code -32700.
  binds:
    2024-11-05..: ADVICE https://www.jsonrpc.org/specification#error_object

# JSON-RPC lists its codes with no keyword for when each is used, and so does the schema of 2026-07-28.
jsonrpc.parse-error-code:
  says: An error for text that is not JSON has code -32700.
  fix: Answer input that does not parse with error code -32700.
  binds:
    2024-11-05..: ADVICE https://www.jsonrpc.org/specification#error_object

# In these two, JSON-RPC binds only the sender. It even invites servers to take version 1.0.
jsonrpc.strict-envelope:
  says: A request is not served unless its jsonrpc is "2.0" and its params are structured.
  fix: Check jsonrpc and params before dispatch, and answer a bad envelope with error code -32600.
  binds:
    2024-11-05..2025-11-25: ADVICE https://www.jsonrpc.org/specification#request_object
    2026-07-28..: ADVICE schema#invalidrequesterror

jsonrpc.invalid-request:
  says: JSON without a method name, or with an id of another type, is never served.
  fix: Check method and id before dispatch, and answer a bad envelope with error code -32600.
  binds:
    2024-11-05..: ADVICE https://www.jsonrpc.org/specification#request_object

jsonrpc.invalid-request-code:
  says: An error for JSON that is not a request has code -32600.
  fix: Answer a bad envelope with error code -32600, and keep -32700 for text that does not parse.
  binds:
    2024-11-05..2025-11-25: ADVICE https://www.jsonrpc.org/specification#error_object
    2026-07-28..: ADVICE schema#invalidrequesterror

jsonrpc.invalid-params-code:
  says: An error for params that do not fit the method has code -32602.
  fix: Validate params before the handler runs, and answer invalid ones with error code -32602.
  binds:
    2024-11-05..2025-11-25: ADVICE https://www.jsonrpc.org/specification#error_object
    2026-07-28..: ADVICE schema#invalidparamserror

# JSON-RPC has a code for this, but no keyword that makes a server refuse.
jsonrpc.invalid-params:
  says: A request that lacks a required parameter, or gives it in the wrong type, is refused.
  fix: Validate params before the handler runs, and answer invalid ones with error code -32602.
  binds:
    2024-11-05..: ADVICE https://www.jsonrpc.org/specification#error_object

# The rules for ids bind the sender; the receiver must support the base protocol, which allows these.
jsonrpc.any-id:
  says: A request is served whatever string or integer it has for an id.
  fix: Treat the id as opaque; 0, negative numbers and the empty string are ids too.
  binds:
    2024-11-05..: MUST basic

jsonrpc.unreadable-id:
  says: An error for a message whose id could not be read has a null id, or none.
  fix: Do not invent an id, or reuse an earlier one, when the input has none that can be read.
  binds:
    2024-11-05..: MUST https://www.jsonrpc.org/specification#response_object

jsonrpc.null-id:
  says: A request with a null id gets no result.
  fix: Refuse a null id with error code -32600.
  binds:
    2024-11-05: ADVICE basic/messages#requests
    2025-03-26..: ADVICE basic#requests

jsonrpc.survives-bad-input:
  says: The server keeps serving after input that is empty, malformed or unexpected.
  fix: Catch parse and validation errors for each message, and go on to the next.
  binds:
    2024-11-05..: ADVICE https://www.jsonrpc.org/specification#error_object

jsonrpc.notification-no-id:
  says: A notification from the server has no id member.
  fix: Leave id out of notifications; null counts as an id.
  binds:
    2024-11-05: MUST basic/messages#notifications
    2025-03-26..: MUST basic#notifications

jsonrpc.request-id:
  says: A request from the server has a string or integer id that it has not used before in the session.
  fix: Take request ids from one counter for the whole session.
  binds:
    2024-11-05: MUST basic/messages#requests
    2025-03-26..2025-11-25: MUST basic#requests

jsonrpc.batch:
  says: A batch is accepted, and each request in it is answered.
  fix: Handle arrays of messages, or stop agreeing to revision 2025-03-26.
  binds:
    2025-03-26: MUST basic#batching

jsonrpc.batch-empty:
  says: No batch is answered with an empty array.
  fix: Answer [] with a single -32600 error, and send nothing for a batch of notifications.
  binds:
    2025-03-26: MUST https://www.jsonrpc.org/specification#batch

jsonrpc.no-batch-sent:
  says: The server sends single messages, never an array of them.
  fix: Send each message on its own.
  binds:
    2024-11-05: MUST basic/messages
    2025-06-18..: MUST basic#messages
