"""What the server offers. To add to it, write a module with `install(server)` and list it here."""

from mcp_conformance.reference import (
    apps,
    fixtures,
    input_fixtures,
    lifecycle,
    subjects,
    subscriptions,
    task_fixtures,
    tasks,
    tasks_2025,
)
from mcp_conformance.reference.server import Server

MODULES = (lifecycle, subjects, subscriptions, fixtures, input_fixtures, tasks, tasks_2025, task_fixtures, apps)


def install(server: Server) -> Server:
    for module in MODULES:
        module.install(server)
    return server
