client.basics.call:
  says: The client can connect to an ordinary server and call a tool.
  fix: Run the client against the reference server, and fix the step at which it stops.
  binds:
    2024-11-05..: MUST basic

client.basics.exit:
  says: The client exits with status 0 if its call succeeds, and with another if it gets an error.
  fix: Let the exit status say whether the call succeeded; the checks of how results are read go by it.
  binds:
    2024-11-05..: ADVICE basic

client.basics.arguments:
  says: A tool's arguments fit its inputSchema.
  fix: Send a and b as JSON numbers inside params.arguments.
  binds:
    2024-11-05..: ADVICE server/tools#calling-tools

client.basics.one-call:
  says: A tool is not called again once it has given its result.
  fix: Retry a call only if it has failed, since a tool may change data.
  binds:
    2024-11-05..: ADVICE server/tools#calling-tools

client.basics.limits:
  says: The client does not flood the server.
  fix: Bound retries and polling, and pause between them.
  binds:
    2024-11-05..: ADVICE basic
