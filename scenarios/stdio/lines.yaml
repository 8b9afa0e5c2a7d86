scenarios:
  - id: reads-lines
    title: Input is split at newlines, and nowhere else
    checks: stdio.reads-lines
    needs: {alone: true}
    each: {input: awkward-lines}
    steps:
      - raw: $input.text
      # A server may have a limit on size, and refuse with an error of any id.
      - wait: connection
        expect:
          responses:
            $$contains:
              $$anyOf:
                - id: $input.id
                - error: {code: {$$not: -32700}}
        otherwise: a valid request went unanswered, or was taken for broken JSON
