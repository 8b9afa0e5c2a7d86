errors.reserved-range:
  says: From -32099 to -32020, only codes that the specification defines are sent.
  fix: Number your own errors outside -32768 to -32000.
  binds:
    2026-07-28..: MUST basic#error-codes

errors.defined-meaning:
  says: -32020, -32021 and -32022 are sent only for the faults that they stand for.
  fix: Keep these codes for header mismatches, missing client capabilities and unsupported versions.
  binds:
    2026-07-28..: MUST basic#error-codes

errors.retired-codes:
  says: The retired codes -32002 and -32042 are never sent.
  fix: Use -32602 for a missing resource, and an input_required result for URL elicitation.
  binds:
    2026-07-28..: MUST basic#error-codes

errors.legacy-range:
  says: Codes from -32019 to -32000 are avoided.
  fix: Use a standard JSON-RPC code, or one outside -32768 to -32000.
  binds:
    2026-07-28..: SHOULD basic#error-codes

errors.application-range:
  says: The server's own codes stay out of the range that JSON-RPC keeps for itself.
  fix: Number your own errors outside -32768 to -32000.
  binds:
    2024-11-05..2025-11-25: ADVICE https://www.jsonrpc.org/specification#error_object
    2026-07-28..: SHOULD basic#error-codes

errors.concise-message:
  says: An error's message is brief, not a stack trace or a dump.
  fix: Keep message to one sentence, and move detail to data.
  binds:
    2024-11-05..: SHOULD https://www.jsonrpc.org/specification#error_object

errors.internal-error:
  says: A failure inside the server while it serves a resource, prompt, completion or log request has code -32603.
  binds:
    2024-11-05..: SHOULD server/resources#error-handling
  unseen: A client can neither cause an internal failure at will nor tell one from another refusal.
