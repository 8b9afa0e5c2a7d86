# Findings in recordings of real hosts, each confirmed by a model from the wire and the clause. Not all come every time.
server:
  go-fixture:
    cancellation/own-requests: It cancels a request for input that it gave up before sending it.
    http/no-buffering: Its event streams lack X-Accel-Buffering.
    http/stream-has-response: test_reconnection closes a stream that has no event id, so it cannot be resumed.
    prompts/result-shape: The prompt that test_trigger_prompt_change adds has null for its messages.
  python-fixture:
    errors/legacy-range: When stdin closes, an open subscription gets error -32000.
client: {}
