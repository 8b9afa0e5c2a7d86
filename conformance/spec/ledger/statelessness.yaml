statelessness.meta-required:
  says: A request without the protocol version or the client capabilities in _meta is refused with -32602.
  fix: Check both required _meta fields on every request.
  binds:
    2026-07-28..: MUST basic#meta

statelessness.client-info-optional:
  says: A request without clientInfo is served.
  fix: Require only the protocol version and the client capabilities.
  binds:
    2026-07-28..: SHOULD basic#meta

statelessness.client-info-ignored:
  says: Answers do not depend on the name or version in clientInfo.
  fix: Use clientInfo for logs and display only; decide from capabilities.
  binds:
    2026-07-28..: SHOULD basic#meta

statelessness.no-handshake:
  says: Any request is served as the first on its connection.
  fix: Do not wait for initialize or server/discover before serving.
  binds:
    2026-07-28..: MUST basic#statelessness

statelessness.no-carried-context:
  says: No request inherits a version, capabilities or identity from an earlier one.
  fix: Read these from each request's _meta, and keep none with the connection.
  binds:
    2026-07-28..: MUST basic#statelessness

statelessness.missing-capability:
  says: A request that needs a client capability which it did not declare is refused with -32021.
  fix: Answer with error code -32021 when you cannot go on without the capability.
  binds:
    2026-07-28..: MUST basic#meta

statelessness.missing-capability-tool-error:
  says: A tool that lacks a client capability says so with -32021, not with a failed result.
  fix: Answer with error code -32021, from which a client can tell what to declare.
  binds:
    # Not the MUST above, since a failed result may be the tool's own verdict on a request that it did process.
    2026-07-28..: ADVICE basic#meta

statelessness.missing-capability-data:
  says: A -32021 error names the capabilities that are missing.
  fix: Put them in data.requiredCapabilities, shaped like client capabilities.
  binds:
    2026-07-28..: MUST schema#missingrequiredclientcapabilityerror

statelessness.lists-do-not-vary:
  says: The tools, prompts and resources listed depend neither on the connection nor on its earlier requests.
  fix: Derive lists only from the server's state and the request's credentials.
  binds:
    2026-07-28..: MUST server/tools#capabilities

statelessness.interleaving:
  says: Unrelated conversations can share one connection.
  fix: Keep each flow's progress and answers in its own requestState, not with the connection or the tool.
  binds:
    2026-07-28..: SHOULD basic#statelessness

statelessness.any-connection:
  says: Related requests may arrive on different connections or processes.
  fix: Put what a follow-up needs in the handle or cursor, or in storage that all instances share.
  binds:
    2026-07-28..: SHOULD basic#statelessness

statelessness.explicit-state:
  says: State that outlives a request is reached through an identifier that the client sends.
  fix: Return a handle and take it as an argument, instead of keeping state with the connection.
  binds:
    2026-07-28..: MUST basic#statelessness

statelessness.no-server-requests:
  says: The server sends no JSON-RPC request of its own.
  fix: Ask for sampling, roots or elicitation in an input_required result, and send no pings.
  binds:
    2026-07-28..: MUST basic/patterns

statelessness.id-reuse:
  says: An id may be used again once its request has been answered.
  fix: Forget a request's id when you answer it.
  binds:
    2026-07-28..: ADVICE basic#requests

statelessness.removed-methods:
  says: ping, logging/setLevel and the resource subscription methods are unknown to a stateless request.
  fix: Answer methods of the handshake era with -32601 when the request is in revision 2026-07-28.
  binds:
    2026-07-28..: ADVICE changelog#major-changes

statelessness.deprecated-features:
  says: New servers do not take up deprecated features, and existing ones move off them.
  binds:
    2026-07-28..: SHOULD deprecated
  unseen: Their use shows, but until their removal only a new server is bound, and a server's age does not show.
