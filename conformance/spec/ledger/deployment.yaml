deployment.cors:
  says: A server that offers CORS allows the protocol's request headers and exposes its response headers.
  fix: Answer OPTIONS before any authentication, and add the names in the message to the CORS settings.
  binds:
    2025-03-26..: ADVICE https://fetch.spec.whatwg.org/#http-cors-protocol
  transports: [http]

deployment.redirect:
  says: The endpoint answers without a redirect, which some clients do not follow.
  fix: Serve the path both with and without a trailing slash, or publish the URL that it redirects to.
  binds:
    2024-11-05..: ADVICE https://www.rfc-editor.org/rfc/rfc9110#section-15.4
  transports: [http, sse]

deployment.catch-all-page:
  says: The well-known OAuth paths give metadata or an error status. A client that tries to parse a page there may give up.
  fix: Answer unknown paths under /.well-known/ with 404, ahead of the fallback route or the redirect to a login page.
  binds:
    2025-03-26..: ADVICE https://www.rfc-editor.org/rfc/rfc8414#section-3.2
  transports: [http]

deployment.start-time:
  says: The first request is answered within 10 seconds of the start, after which a host may give up.
  fix: Answer first, and load models, indexes and connections in the background or at first use. Install and build beforehand.
  binds:
    2024-11-05..: ADVICE https://developers.openai.com/codex/mcp
