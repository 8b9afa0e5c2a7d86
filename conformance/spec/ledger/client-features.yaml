client-features.declared-capability:
  says: Sampling, roots and elicitation are asked only of a client that declared them.
  fix: Check the client's capabilities from initialize before you send the request.
  binds:
    2024-11-05..2025-03-26: SHOULD basic/lifecycle#operation
    2025-06-18..2025-11-25: MUST basic/lifecycle#operation

client-features.sampling-request:
  says: A sampling request has maxTokens, well-formed messages, and priorities from 0 to 1.
  fix: Set maxTokens, give each message a user or assistant role and content, and keep priorities in range.
  binds:
    2024-11-05..2025-03-26: MUST basic#schema
    2025-06-18..: MUST schema#createmessagerequest

client-features.sampling-tools-declared:
  says: Sampling uses tools only with a client that declared sampling.tools.
  fix: Leave out tools and toolChoice for other clients.
  binds:
    2025-11-25..: MUST client/sampling#tools-in-sampling

client-features.sampling-context:
  says: includeContext is absent or "none", above all when the client lacks sampling.context.
  fix: Leave includeContext out.
  binds:
    2025-11-25..: SHOULD client/sampling#capabilities

client-features.sampling-results-alone:
  says: A sampling message with tool results holds nothing else.
  fix: Move text and media to another message.
  binds:
    2025-11-25..: MUST client/sampling#tool-result-messages

client-features.sampling-results-match:
  says: Each tool use in a sampling history is answered in the next user message, under the same id.
  fix: Follow tool uses with one tool_result for each, setting toolUseId.
  binds:
    2025-11-25..: MUST client/sampling#tool-use-and-result-balance

client-features.sampling-structured-result:
  says: A structured tool result in a sampling request fits that tool's outputSchema.
  fix: Validate structuredContent before you add it to the history.
  binds:
    2025-11-25..: SHOULD schema#toolresultcontent

client-features.sampling-loop-limit:
  says: A sampling tool loop has a limit on its rounds.
  binds:
    2025-11-25..: SHOULD client/sampling#security-considerations
  unseen: No limit is set, so a loop that is still running may yet end.

client-features.sampling-data:
  says: Sensitive data in sampling is handled with care.
  binds:
    2024-11-05..: MUST client/sampling#security-considerations
  unseen: What a server does with the data is internal to it.

client-features.sampling-validates:
  says: The content of a sampling result is validated.
  binds:
    2024-11-05..: SHOULD client/sampling#security-considerations
  unseen: What counts as valid content is left to the server, so no answer shows that it was not checked.

client-features.sampling-not-retained:
  says: Sampling messages are not kept from one request to another.
  binds:
    2026-07-28..: SHOULD client/sampling#messages
  unseen: What a server stores is internal to it.

client-features.roots-unavailable:
  says: The server copes when roots are refused, gone or changed.
  fix: Treat a failed or empty roots/list as no roots, and keep serving.
  binds:
    2024-11-05..: SHOULD client/roots#security-considerations

client-features.roots-respected:
  says: The server keeps its work within the client's roots, and caches them sensibly.
  binds:
    2024-11-05..: SHOULD client/roots#security-considerations
  unseen: File access and caching do not show on the wire.

client-features.elicitation-mode:
  says: Elicitation uses only a mode that the client declared; an empty capability means form alone.
  fix: Check elicitation.form or elicitation.url before you ask.
  binds:
    2025-11-25..: MUST client/elicitation#capabilities

client-features.elicitation-request:
  says: An elicitation has a message, and either a flat form of the allowed field types or a valid URL.
  fix: Give a form a requestedSchema without nesting; for a URL send mode, url and, in 2025-11-25, elicitationId.
  binds:
    2025-06-18: MUST schema#elicitrequest
    2025-11-25..: MUST client/elicitation#elicitation-requests

client-features.elicitation-no-secrets:
  says: A form does not ask for passwords, keys, tokens or payment details.
  fix: Collect secrets outside the client, with URL mode where the revision has it.
  binds:
    2025-06-18..: MUST client/elicitation#user-interaction-model

client-features.elicitation-no-links:
  says: A form holds no link that is meant to be clicked.
  fix: Use URL mode to send the user to a page.
  binds:
    2025-11-25..: SHOULD client/elicitation#safe-url-handling

client-features.elicitation-validates:
  says: Submitted form data is checked against the requested schema.
  fix: Validate content before you use it.
  binds:
    2025-06-18: SHOULD client/elicitation#security-considerations
    2025-11-25..: SHOULD client/elicitation#form-mode-security

client-features.elicitation-refusal:
  says: The server copes when an elicitation is declined, cancelled or fails.
  fix: Look at action before content, and end the request in an orderly way.
  binds:
    2025-06-18..2025-11-25: ADVICE client/elicitation#response-actions
    2026-07-28..: MUST client/elicitation#error-handling

client-features.elicitation-https:
  says: Outside development, an elicitation's url uses HTTPS.
  fix: Serve the page over HTTPS.
  binds:
    2025-11-25..: SHOULD client/elicitation#safe-url-handling

client-features.elicitation-url-private:
  says: An elicitation's url holds no credentials or personal data, and grants no access by itself.
  fix: Put only an opaque reference in the URL, and have the user sign in on the page.
  binds:
    2025-11-25..: MUST client/elicitation#safe-url-handling

client-features.elicitation-id-unique:
  says: Each URL elicitation has its own elicitationId.
  fix: Generate a fresh id for each elicitation.
  binds:
    2025-11-25: MUST schema#elicitrequesturlparams

client-features.elicitation-complete:
  says: A completion notice names an elicitation that this same client was given.
  fix: Send the original elicitationId, and only to the client that received it.
  binds:
    2025-11-25: MUST client/elicitation#completion-notifications-for-url-mode-elicitation

client-features.elicitation-required-error:
  says: Error -32042 is used only to demand URL elicitations, and lists them with their ids.
  fix: Fill data.elicitations with URL-mode requests, each with an elicitationId.
  binds:
    2025-11-25: MUST client/elicitation#url-elicitation-required-error

client-features.elicitation-identity:
  says: Elicitations and their stored state are tied to a verified user, who alone can complete them.
  binds:
    2025-11-25..: MUST client/elicitation#security-considerations
  unseen: It happens in the server's storage and on web pages that the suite never opens.

client-features.elicitation-third-parties:
  says: Third-party credentials stay on the server, apart from the client's own token and authorization.
  binds:
    2025-11-25..: MUST client/elicitation#url-mode-elicitation-for-oauth-flows
  unseen: The server's dealings with third parties do not pass the client.
