input-required.supported-methods:
  says: Only tools/call, prompts/get and resources/read are answered with input_required.
  fix: Answer all other methods with a complete result or an error.
  binds:
    2026-07-28..: MUST basic/patterns/mrtr#supported-requests

input-required.not-empty:
  says: An input_required result has inputRequests, requestState or both.
  fix: Include the requests to fulfil, or a state to retry with.
  binds:
    2026-07-28..: MUST basic/patterns/mrtr#server-requirements-basic-workflow

input-required.request-kinds:
  says: Each input request is a well-formed elicitation, sampling or roots request.
  fix: Use elicitation/create, sampling/createMessage or roots/list, each with its params.
  binds:
    2026-07-28..: MUST basic/patterns/mrtr#server-requirements-basic-workflow

input-required.unique-keys:
  says: The keys of inputRequests differ from each other.
  fix: Give each input request its own key.
  binds:
    2026-07-28..: MUST basic/patterns/mrtr#server-requirements-basic-workflow

input-required.declared-capability:
  says: Input is requested only of a kind that this request's capabilities declare.
  fix: Check the client capabilities of each request, retries included, before you ask.
  binds:
    2026-07-28..: MUST basic/patterns/mrtr#server-requirements-basic-workflow

input-required.state-string:
  says: requestState is a string.
  fix: Serialize the state to a string.
  binds:
    2026-07-28..: MUST basic/patterns/mrtr#server-requirements-basic-workflow

input-required.state-untrusted:
  says: Altered requestState is refused, unless altering it can do no more than fail the request.
  fix: Sign or encrypt the state, and refuse what does not verify.
  binds:
    2026-07-28..: MUST basic/patterns/mrtr#server-requirements-basic-workflow

input-required.state-verified:
  says: State that is signed, or whose contents reach the result, is refused once it is altered.
  fix: Sign or encrypt the state, and verify it before you read it.
  binds:
    # The MUST of the entry above, where the suite can only suspect that the state matters.
    2026-07-28..: ADVICE basic/patterns/mrtr#server-requirements-basic-workflow

input-required.state-bound-to-request:
  says: State issued for one request is refused on a different one.
  fix: Seal the method and a digest of its params into the state, and compare on retry.
  binds:
    2026-07-28..: SHOULD basic/patterns/mrtr#server-requirements-basic-workflow

input-required.state-bound-to-principal:
  says: State issued to one user is refused from another.
  binds:
    2026-07-28..: SHOULD basic/patterns/mrtr#server-requirements-basic-workflow
  transports: [http]
  unseen: A run has the credentials of one user at most.

input-required.state-expires:
  says: State stops being accepted after a short time.
  binds:
    2026-07-28..: SHOULD basic/patterns/mrtr#server-requirements-basic-workflow
  unseen: No lifetime is set, and the state is opaque.

input-required.state-single-use:
  says: State that may be redeemed only once is held to that by the server.
  binds:
    2026-07-28..: MUST basic/patterns/mrtr#server-requirements-basic-workflow
  unseen: Only the server knows which states are meant for a single use.

input-required.retry-completes:
  says: A client that answers every input request reaches a final result.
  fix: Carry earlier answers forward in requestState, and stop asking when the user cancels.
  binds:
    2026-07-28..: ADVICE basic/patterns/mrtr#basic-workflow

input-required.retry-independent:
  says: A retry succeeds on another connection, process or instance.
  fix: >-
    Share the key that seals requestState among all instances, and keep what the retry needs in that state, not in
    memory. The Python SDK makes up a key for each process unless it is given RequestStateSecurity(keys=[...]).
  binds:
    2026-07-28..: SHOULD basic#statelessness

input-required.retry-not-assumed:
  says: The server works on when the client never answers or retries.
  fix: Hold no lock or waiting handler between rounds.
  binds:
    2026-07-28..: MUST basic/patterns/mrtr#server-requirements-basic-workflow

input-required.validates-responses:
  says: Malformed inputResponses are not taken as answers.
  fix: Validate inputResponses, and send a JSON-RPC error when they are malformed.
  binds:
    2026-07-28..: SHOULD basic/patterns/mrtr#error-handling

input-required.ignores-extra-responses:
  says: Entries of inputResponses that were not asked for are ignored.
  fix: Read the keys that you need and skip the rest.
  binds:
    2026-07-28..: SHOULD basic/patterns/mrtr#error-handling

input-required.asks-again:
  says: A retry that lacks a needed answer is asked for it again, not refused.
  fix: Return another input_required result for what is missing.
  binds:
    2026-07-28..: SHOULD basic/patterns/mrtr#error-handling
