resources.capability:
  says: A server that offers resources declares the resources capability.
  fix: Add resources to the server's capabilities.
  binds:
    2024-11-05..: MUST server/resources#capabilities

resources.list:
  says: A server that declares resources answers resources/list.
  fix: Implement resources/list, even if the list is empty, or drop the capability.
  binds:
    2024-11-05..2025-11-25: MUST architecture#capability-negotiation
    2026-07-28..: MUST server/resources#capabilities

resources.templates-list:
  says: A server that declares resources answers resources/templates/list.
  fix: Return an empty resourceTemplates array if you have none.
  binds:
    2024-11-05..: ADVICE server/resources#resource-templates

resources.read:
  says: A server that lists resources serves resources/read.
  fix: Implement resources/read for the URIs that you list.
  binds:
    2024-11-05..: MUST architecture#capability-negotiation

resources.listed-readable:
  says: A listed resource can be read.
  fix: Fix its handler, and list only URIs that resources/read can find.
  binds:
    2024-11-05..: ADVICE server/resources#reading-resources

resources.templates-readable:
  says: Some URI that fits a listed template can be read.
  fix: Fix its handler; if it needs real values, offer them as completions, or read one in a scenario of your own.
  binds:
    2024-11-05..: ADVICE server/resources#resource-templates

resources.read-uri:
  says: A single item that is read has the URI that was asked for, by which clients find it.
  fix: Copy the request's uri into the item.
  binds:
    2024-11-05..: ADVICE server/resources#reading-resources

resources.one-body:
  says: An item that is read has text or a blob, not both, since a client keeps only one.
  fix: Send text for text and blob for anything else, and leave the other out.
  binds:
    2024-11-05..: ADVICE server/resources#resource-contents

resources.uri:
  says: Resource URIs follow RFC 3986.
  fix: Include a scheme, and percent-encode spaces and other characters that URIs exclude.
  binds:
    2024-11-05..2025-03-26: MUST basic#schema
    2025-06-18..: MUST server/resources#custom-uri-schemes

resources.uri-unique:
  says: No two listed resources share a URI, nor two templates a URI template.
  fix: List each URI once.
  binds:
    2024-11-05..: ADVICE server/resources#resource

resources.uri-template:
  says: Each uriTemplate follows RFC 6570.
  fix: Balance the braces, and use only that RFC's operators and variable names.
  binds:
    2024-11-05..2025-03-26: MUST basic#schema
    2025-06-18..: MUST schema#resourcetemplate

resources.blob:
  says: Binary contents are base64.
  fix: Encode the bytes as standard base64 in blob.
  binds:
    2024-11-05..: MUST server/resources#security-considerations

resources.mime-type:
  says: A resource's mimeType is a well-formed media type.
  fix: Give a type and subtype, such as text/plain, or leave it out.
  binds:
    2024-11-05..: ADVICE server/resources#resource

resources.size:
  says: A resource's size is its length in bytes.
  fix: Count the raw bytes, before any base64, or leave size out.
  binds:
    2025-03-26..: ADVICE server/resources#resource

resources.not-found-legacy:
  says: Reading a resource that does not exist gets error -32002.
  fix: Answer an unknown URI with error code -32002 in the handshake era.
  binds:
    2024-11-05..2025-11-25: SHOULD server/resources#error-handling

resources.not-found:
  says: Reading a resource that does not exist gets error -32602, and never an empty contents array.
  fix: Answer an unknown URI with error code -32602.
  binds:
    2026-07-28..: MUST server/resources#error-handling

resources.not-found-in-template:
  says: A URI that fits a template but names nothing gets the error for a missing resource, not empty contents.
  fix: When the template's handler finds nothing, answer with error code -32602, or -32002 in the handshake era.
  binds:
    # The two entries above, where the suite can only suspect that the resource is missing.
    2024-11-05..: ADVICE server/resources#error-handling

resources.validates-uri:
  says: A read whose uri is not a valid URI is refused.
  fix: Parse and check the URI before you look it up.
  binds:
    2024-11-05..: MUST server/resources#security-considerations

resources.path-traversal:
  says: A file URI cannot lead outside what the server means to offer.
  binds:
    2026-07-28..: MUST server/resources#security-considerations
  unseen: Only the server's owner knows its bounds, and probing them would read private files.

resources.https-fetchable:
  says: The https scheme is kept for resources that a client can fetch by itself.
  binds:
    2024-11-05..: SHOULD server/resources#https
  unseen: It would take a request to a third party, which the suite never makes.

resources.access-control:
  says: Permissions are checked before sensitive resources are served.
  binds:
    2024-11-05..: SHOULD server/resources#security-considerations
  unseen: Only the server's owner knows who is meant to see what.
