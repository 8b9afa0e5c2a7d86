"""Patterns for replies that many checks in Python expect."""

from mcp_conformance.jsondata import Object

ANSWERED: Object = {"answered": True}
RESULT: Object = {"result": {}}
NO_RESULT: Object = {"result": {"$$exists": False}}
SUCCESS: Object = {"result": {"isError": {"$$not": True}}}
FAILURE: Object = {"$$anyOf": [{"error": {}}, {"result": {"isError": True}}]}
ASKS: Object = {"result": {"resultType": "input_required"}}
NOT_COMPLETED: Object = {"$$not": {"result": {"resultType": "complete", "isError": {"$$not": True}}}}
METHOD_FOUND: Object = {"answered": True, "$$not": {"error": {"code": -32601}}}


def error(code: int) -> Object:
    return {"error": {"code": code}}
