prompts.capability:
  says: A server that offers prompts declares the prompts capability.
  fix: Add prompts to the server's capabilities.
  binds:
    2024-11-05..: MUST server/prompts#capabilities

prompts.list:
  says: A server that declares prompts answers prompts/list.
  fix: Implement prompts/list, even if the list is empty, or drop the capability.
  binds:
    2024-11-05..2025-11-25: MUST architecture#capability-negotiation
    2026-07-28..: MUST server/prompts#capabilities

prompts.get:
  says: A server that lists prompts serves prompts/get.
  fix: Implement prompts/get for the names that you list.
  binds:
    2024-11-05..: MUST architecture#capability-negotiation

prompts.listed-usable:
  says: A listed prompt is served with only the arguments that it marks as required.
  fix: Fix the handler, and mark the arguments that it needs as required; if it needs real values, get it in a scenario of your own.
  binds:
    2024-11-05..: ADVICE server/prompts#getting-a-prompt

prompts.name-unique:
  says: No two prompts share a name, nor do two arguments of one prompt.
  fix: Rename or remove the duplicate.
  binds:
    2024-11-05..: ADVICE server/prompts#prompt

prompts.unknown-prompt:
  says: An unknown prompt name is refused with -32602.
  fix: Answer a name that you do not list with error code -32602.
  binds:
    2024-11-05..: SHOULD server/prompts#error-handling

prompts.missing-argument:
  says: A request that lacks a required argument is refused with -32602.
  fix: Check required arguments first, and answer with error code -32602.
  binds:
    2024-11-05..: SHOULD server/prompts#error-handling

prompts.validates-arguments:
  says: Arguments of the wrong form are refused.
  fix: Check that arguments is an object of strings before you fill in the prompt.
  binds:
    2024-11-05..: SHOULD server/prompts#implementation-considerations

prompts.embedded-mime-type:
  says: A resource embedded in a prompt states a well-formed media type.
  fix: Set mimeType on the embedded resource.
  binds:
    2024-11-05..: MUST server/prompts#embedded-resources

prompts.injection:
  says: Prompt input and output are checked against injection and unauthorized access.
  binds:
    2024-11-05..: MUST server/prompts#security
  unseen: No test on the wire separates harmful text from intended text.
