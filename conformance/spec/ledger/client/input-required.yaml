client.input-required.not-final:
  says: A request for input is never taken for the final result.
  fix: On resultType input_required, retry the request with what it asks for, or raise an error.
  binds:
    2026-07-28..: MUST basic/patterns#multi-round-trip-requests

client.input-required.inputs:
  says: A retry holds an answer of the right kind for each input request, beside the original parameters.
  fix: Answer every key of inputRequests under the same key of inputResponses, and keep the other params.
  binds:
    2026-07-28..: MUST basic/patterns/mrtr#client-requirements-basic-workflow

client.input-required.state:
  says: A retry has exactly the requestState of the result before it, or none if that had none.
  fix: Copy requestState from the latest result without reading it.
  binds:
    2026-07-28..: MUST basic/patterns/mrtr#client-requirements-basic-workflow

client.input-required.new-id:
  says: A retry has another id than the request before it.
  fix: Give each retry a new id.
  binds:
    2026-07-28..: MUST basic/patterns/mrtr#client-requirements-basic-workflow

client.input-required.own-request:
  says: inputResponses and requestState go only into the retry of the request that they belong to.
  fix: Keep them with the call, not with the connection.
  binds:
    2026-07-28..: MUST basic/patterns/mrtr#client-requirements-basic-workflow

client.input-required.finishes:
  says: A client that declares a kind of input goes on until the result is final.
  fix: Retry in a loop, and expect that a result may lack either inputRequests or requestState.
  binds:
    2026-07-28..: ADVICE basic/patterns/mrtr#client-requirements-basic-workflow
