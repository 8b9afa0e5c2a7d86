"""What the subjects of all extensions share."""

from mcp_conformance.jsondata import Object
from mcp_conformance.servers.context import ServerContext
from mcp_conformance.servers.driver.requests import default_capabilities


def declaring(context: ServerContext, extension: Object) -> Object:
    """The `meta` of a request that declares an extension, given as its name and settings. Only a stateless one can."""
    declared = default_capabilities(context.revision) | {"extensions": extension}
    return {"clientCapabilities": declared} if context.stateless else {}
