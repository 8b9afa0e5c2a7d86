# These also bring out the notifications that conformance/rules/progress.py judges.
scenarios:
  - id: token-accepted
    title: A request of any method may bear a progress token
    checks: progress.token-accepted
    each: {request: requests}
    steps:
      - send: $request.method
        params: $request.params
        meta: {progressToken: 7301}
        expect: {result: {}}

  - id: token-values
    title: A tool that reports progress accepts any string or integer as its token
    checks: progress.token-accepted
    implied-by: progress/token-accepted
    each: {tool: reporting-tools}
    steps:
      # Calls that overlap show whether each keeps its own token and count.
      - {send: tools/call, params: $tool.params, meta: {progressToken: 0}, start: zero}
      - {send: tools/call, params: $tool.params, meta: {progressToken: "0042"}, start: digits}
      - {send: tools/call, params: $tool.params, meta: {progressToken: "Étape ✓ 1"}, start: text}
      - {send: tools/call, params: $tool.params, meta: {progressToken: -9007199254740991}, start: large}
      - {send: tools/call, params: $tool.params, start: none}
      # A server that is busy may refuse a call for that reason.
      - wait: zero
        expect: &accepted
          error: {$$not: {code: {$$anyOf: [-32600, -32602, -32603]}}}
        otherwise: its progress token was 0
      - {wait: digits, expect: *accepted, otherwise: its progress token was a string of digits}
      - {wait: text, expect: *accepted, otherwise: its progress token was not ASCII}
      - {wait: large, expect: *accepted, otherwise: its progress token was a large negative integer}
      - wait: none
