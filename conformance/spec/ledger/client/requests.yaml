client.requests.ping:
  says: The client answers the server's ping at once, with an empty result.
  fix: Answer ping with {}, on any stream, also while you wait for a response. Handle a stream's events as they arrive, not when it ends.
  binds:
    2024-11-05..2025-11-25: MUST basic/utilities/ping#behavior-requirements

client.requests.unknown-method:
  says: A request that the client does not know gets error -32601.
  fix: Answer every request that has no handler with -32601.
  binds:
    2024-11-05..2025-11-25: MUST https://www.jsonrpc.org/specification#error_object

client.requests.declared:
  says: The client serves the requests of each capability that it declares.
  fix: Declare only the capabilities that have a handler, and take an elicitation without a mode for a form.
  binds:
    2024-11-05..2025-03-26: SHOULD basic/lifecycle#capability-negotiation
    2025-06-18..2025-11-25: MUST basic/lifecycle#capability-negotiation

client.requests.undeclared-roots:
  says: A client without the roots capability answers roots/list with -32601.
  fix: Declare roots, or refuse the request.
  binds:
    2024-11-05..2025-11-25: SHOULD client/roots#error-handling

client.requests.undeclared-mode:
  says: An elicitation in a mode that the client did not declare gets error -32602.
  fix: Compare the request's mode with your capabilities.
  binds:
    2025-11-25: MUST client/elicitation#error-handling

client.requests.undeclared-tools:
  says: A sampling request with tools gets an error unless the client declared sampling.tools.
  fix: Refuse tools and toolChoice where you do not support them.
  binds:
    2025-11-25: MUST schema#createmessagerequestparams

client.requests.form-content:
  says: The content of an accepted form fits its requestedSchema.
  fix: Validate the answer before you send it.
  binds:
    2025-06-18: SHOULD client/elicitation#security-considerations
    2025-11-25..: SHOULD client/elicitation#form-mode-security

client.requests.form-defaults:
  says: A client that supports defaults fills a form with them.
  fix: Give each field its default before the form is shown, also where that is 0 or false.
  binds:
    2025-11-25..: SHOULD client/elicitation#requested-schema

client.requests.elicitation-control:
  says: The user sees which server asks and why, reviews the answer, and can decline or cancel.
  unseen: It happens in the user interface, not on the wire.
  binds:
    2025-06-18: SHOULD client/elicitation#user-interaction-model
    2025-11-25..: MUST client/elicitation#user-interaction-model

client.requests.elicitation-urls:
  says: A URL is shown whole, is not fetched ahead, and opens only with consent and out of the client's reach.
  unseen: A client without a user consents by itself, so its visit cannot be told from a prefetch.
  binds:
    2025-11-25..: MUST client/elicitation#safe-url-handling

client.requests.elicitation-completion:
  says: The client ignores a completion notice for an unknown elicitation, and lets the user retry by hand.
  unseen: It happens in the user interface, not on the wire.
  binds:
    2025-11-25: MUST client/elicitation#completion-notifications-for-url-mode-elicitation

client.requests.sampling-control:
  says: A person can review and deny sampling; its rate and its tool loops are limited, and sensitive data is protected.
  unseen: It happens in the user interface, not on the wire.
  binds:
    2024-11-05..: SHOULD client/sampling#security-considerations

client.requests.sampling-model:
  says: The client keeps to maxTokens, weighs model hints in order, and refuses malformed tool results.
  unseen: No task involves a model.
  binds:
    2024-11-05..: MUST client/sampling#model-preferences

client.requests.roots-control:
  says: Roots are validated, exposed only with permission, and watched for changes.
  unseen: It happens inside the client, and changes nothing on the wire.
  binds:
    2024-11-05..: MUST client/roots#security-considerations

client.requests.roots-changed:
  says: A client that declares listChanged tells the server when its roots change.
  unseen: No task changes the roots.
  binds:
    2024-11-05..2025-11-25: MUST client/roots#root-list-changes

client.requests.root-uris:
  says: The URI of each root starts with file://.
  fix: Turn each path into a file:// URI.
  binds:
    2024-11-05..: MUST client/roots#root

client.requests.declares-sampling:
  says: A client that serves sampling declares it.
  fix: Declare sampling, or refuse the request.
  binds:
    2024-11-05..2025-11-25: MUST client/sampling#capabilities

client.requests.declares-elicitation:
  says: A client that serves elicitation declares it.
  fix: Declare elicitation, or refuse the request.
  binds:
    2025-06-18..2025-11-25: MUST client/elicitation#capabilities
