# A client may start a process only to probe it, so it is enough that one is shut down well.
client-scenarios:
  - id: closes-stdin
    title: The client closes stdin, and gives the server time to exit
    checks: client.stdio.shutdown
    linger: 0.1
    assume: {outcome: {$$not: hung}}
    expect:
      processes: {$$contains: {stdin-closed: true, ended-by: itself, signals: []}}
    otherwise: the server needs 0.1 s to exit after stdin closes, and the client ended it by a signal instead

  - id: ends-server
    title: The client ends a server that does not exit
    checks: client.stdio.shutdown
    linger: 3600
    expect:
      processes: {$$every: {ended-by: {$$not: nobody}}}
      outcome: {$$not: hung}
    otherwise: the server exited neither when stdin closed nor on SIGTERM, and the client did not end it with SIGKILL

  - id: terminates-first
    title: The client sends SIGTERM before SIGKILL
    checks: client.stdio.shutdown
    implied-by: [client/stdio/closes-stdin, client/stdio/ends-server]
    needs: {revisions: handshake}
    linger: 3600
    only-if: {processes: {$$contains: {ended-by: client}}}
    if-not: the client ends no server
    expect:
      processes: {$$contains: {signals: {$$contains: SIGTERM}}}
    otherwise: the server did not exit when stdin closed, and the client killed it without sending SIGTERM first

  - id: restarts
    title: The client restarts a server that exits
    checks: client.stdio.restarts
    mock:
      - {on: tools/list, nth: 1, end: abort}
    expect: {then: {$$size: {$$min: 1}}}
    otherwise: the server exited during tools/list, and the client did not start it again
