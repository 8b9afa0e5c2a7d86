"""Rules that bind both parties. Each reads `traffic.party`, and is registered for servers where it is defined."""

from dataclasses import replace
from typing import Any

from mcp_conformance.checks.registry import REGISTERED, import_checks, register


def for_client(server_id: str, **changes: Any) -> None:
    """Registers one of these rules for clients too, as `client/ID`. `changes` are other fields of the rule."""
    import_checks("rules.common")
    rule = next(check for check in REGISTERED if check.id == server_id)
    implied_by = tuple(f"client/{name}" for name in rule.implied_by)
    register(replace(rule, **{"id": f"client/{server_id}", "party": "client", "implied_by": implied_by, **changes}))
