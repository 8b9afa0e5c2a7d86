"""What the server offers. To add to it, write a module with `install(server)` and list it here."""

from mcp_conformance.reference import fixtures, input_fixtures, lifecycle, subjects, subscriptions
from mcp_conformance.reference.server import Server

MODULES = (lifecycle, subjects, subscriptions, fixtures, input_fixtures)


def install(server: Server) -> Server:
    for module in MODULES:
        module.install(server)
    return server
