completion.capability:
  says: A server that offers completion declares the completions capability.
  fix: Add completions to the server's capabilities.
  binds:
    2025-03-26..: MUST server/utilities/completion#capabilities

completion.complete:
  says: A server that declares completions serves completion/complete, with or without the optional context.
  fix: Return completion.values, empty when you have nothing to suggest, or drop the capability.
  binds:
    2024-11-05..: MUST architecture#capability-negotiation

completion.max-values:
  says: A completion has at most 100 values.
  fix: Cut values to 100, and set hasMore.
  binds:
    2024-11-05..2025-03-26: MUST basic#schema
    2025-06-18..: MUST schema#completeresult

completion.totals:
  says: total and hasMore agree with the values sent.
  fix: Count all matches in total, and set hasMore when some were left out.
  binds:
    2024-11-05..: ADVICE server/utilities/completion#completion-results

completion.unsupported:
  says: A server without completion refuses it with -32601.
  fix: Answer completion/complete with error code -32601, or declare the capability.
  binds:
    2025-03-26..: SHOULD server/utilities/completion#error-handling

completion.unknown-prompt:
  says: Completion for an unknown prompt is refused with -32602.
  fix: Look the prompt up, and answer an unknown name with error code -32602.
  binds:
    2025-03-26..: SHOULD server/utilities/completion#error-handling

completion.missing-argument:
  says: A completion request whose reference or argument is missing or malformed is refused with -32602.
  fix: Answer with error code -32602 unless ref and argument have all their members.
  binds:
    2025-03-26..: SHOULD server/utilities/completion#error-handling

completion.validates-input:
  says: A malformed completion request gets no suggestions.
  fix: Check the reference's type and the argument's name and value.
  binds:
    2024-11-05..: MUST server/utilities/completion#security

completion.relevance:
  says: Suggestions are ranked by relevance, and matched loosely where that helps.
  binds:
    2024-11-05..: SHOULD server/utilities/completion#implementation-considerations
  unseen: Relevance is the server's own judgement.

completion.safeguards:
  says: Completion is rate limited and gives away nothing sensitive.
  binds:
    2024-11-05..: MUST server/utilities/completion#security
  unseen: No rate is set, and only the server's owner knows what is sensitive.
