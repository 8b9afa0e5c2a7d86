network.split-body:
  says: A body is read up to its Content-Length and decoded as UTF-8, however its bytes arrive.
  fix: Collect the bytes until there are Content-Length of them, and only then decode them, once, as UTF-8.
  binds:
    2024-11-05..: MUST https://www.rfc-editor.org/rfc/rfc9112#section-6.3
  transports: [http, sse]

# Section 7.1 obliges a server to parse this coding, but section 6.3 lets it refuse the request with 411.
network.chunked-body:
  says: A request in the chunked transfer coding is served, since a client that streams its body sends no Content-Length.
  fix: Read the body through an HTTP library that decodes chunks, and not by Content-Length alone.
  binds:
    2024-11-05..: ADVICE https://www.rfc-editor.org/rfc/rfc9112#section-7.1
  transports: [http, sse]

network.large-body:
  says: A request of 250 kB is served. One file or image in the arguments of a tool is that large.
  fix: Read the whole body, and raise the size limit of the body parser. That of express.json() is 100 kB by default.
  binds:
    2024-11-05..: ADVICE https://www.rfc-editor.org/rfc/rfc9110#section-15.5.14
  transports: [http, sse]
