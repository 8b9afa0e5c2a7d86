"""Deterministic values for a schema: a plain one, valid edge cases, and invalid ones."""

from mcp_conformance.jsondata import Json
from mcp_conformance.schemas.maker import Maker
from mcp_conformance.schemas.shapes import Reader, Unsatisfiable

__all__ = ["Unsatisfiable", "example"]


def example(schema: Json, *, full: bool = False) -> Json:
    """One small valid value, with optional members too if `full`. Raises Unsatisfiable."""
    return Maker(Reader(schema), full=full).make()
