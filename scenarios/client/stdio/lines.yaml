client-scenarios:
  - id: newlines
    title: A newline ends each message
    checks: client.stdio.one-per-line
    expect:
      processes: {$$every: {newlines: true}}
    otherwise: the client wrote a message to stdin without a newline after it

  - id: pieces
    title: A line may reach the client in several pieces
    checks: client.stdio.reads-lines
    needs: {launch: shared}
    mock:
      - split: true
        result: {_meta: {com.example/greeting: "Grüße, 世界"}}
    expect: {outcome: succeeded}
    otherwise: the client did not read a line that came in pieces, cut inside a character

  - id: crlf
    title: A line may end in CRLF
    checks: client.stdio.crlf
    needs: {launch: shared}
    mock:
      - newline: "\r\n"
    expect: {outcome: succeeded}
    otherwise: the client did not read lines that end in CRLF

  - id: stderr
    title: The server may write much to stderr
    checks: client.stdio.stderr
    mock:
      - nth: {$$max: 3}
        stderr: "ERROR: this is only a log line\n${mock.padding}\nworking... "
    expect: {outcome: succeeded}
    otherwise: the server wrote an error, 300 kB and an unfinished line to stderr, and the client's task did not succeed
