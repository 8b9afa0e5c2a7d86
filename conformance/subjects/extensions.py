"""What the subjects of all extensions share."""

from mcp_conformance.client.lane import Lane
from mcp_conformance.client.requests import default_capabilities
from mcp_conformance.jsondata import Object


def declaring(lane: Lane, extension: Object) -> Object:
    """The `meta` of a request that declares an extension, given as its name and settings. Only a stateless one can."""
    declared = default_capabilities(lane.revision) | {"extensions": extension}
    return {"clientCapabilities": declared} if lane.stateless else {}
