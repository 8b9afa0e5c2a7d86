client.basics.call:
  says: The client can connect to an ordinary server and call a tool.
  fix: Run the client against the reference server, and mend the step at which it stops.
  binds:
    2024-11-05..: MUST basic

client.basics.exit:
  says: The client exits with status 0 once its call has succeeded.
  fix: Close the connection and exit with 0 after the call, and with another status if it failed; many checks read that.
  binds:
    2024-11-05..: ADVICE basic

client.basics.arguments:
  says: A tool's arguments fit its inputSchema.
  fix: Send a and b as JSON numbers inside params.arguments.
  binds:
    2024-11-05..: ADVICE server/tools#calling-tools

client.basics.limits:
  says: The client does not flood the server.
  fix: Bound retries and polling, and pause between them.
  binds:
    2024-11-05..: ADVICE basic
