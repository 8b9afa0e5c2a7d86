"""Recognizes a server's SDK by the wording of its errors, and the findings that stock servers on it have too."""

import json
import re
from functools import cache
from pathlib import Path

from mcp_conformance import yamlfile
from mcp_conformance.jsondata import Object
from mcp_conformance.reports.model import VIOLATIONS, Result, SdkFault
from mcp_conformance.wire.recording import Recording

_WORDINGS_NEEDED = 2
_ERROR_LENGTH = 500


@cache
def known() -> Object:
    data: Object = yamlfile.load(Path(__file__).with_name("sdks.yaml"))
    return data


def recognize(recording: Recording) -> str:
    """The name of the one SDK that the errors fit; otherwise empty."""
    errors = {
        f"{call.method} {error.get('code')} {error.get('message')} {json.dumps(error.get('data'))}"[:_ERROR_LENGTH]
        for connection in recording.connections
        for call in connection.calls
        if (error := call.error)
    }
    fitting = [
        str(sdk["name"])
        for sdk in known()["sdks"]
        if sum(any(re.search(wording, error) for error in errors) for wording in sdk["wording"]) >= _WORDINGS_NEEDED
    ]
    return fitting[0] if len(fitting) == 1 else ""


def checks_to_recognize(reported: set[str]) -> list[str]:
    """The checks whose traffic is needed to say whether one of the reported ones fails because of an SDK."""
    faulty = {check for sdk in known()["sdks"] for fault in sdk["faults"] for check in fault["checks"]}
    return list(known()["elicited_by"]) if faulty & reported else []


def fault_behind(result: Result, sdk_name: str) -> SdkFault | None:
    if result.outcome not in VIOLATIONS:
        return None
    faults = (
        SdkFault(sdk["name"], sdk["versions"], fault.get("workaround", ""))
        for sdk in known()["sdks"]
        if sdk["name"] == sdk_name
        for fault in sdk["faults"]
        if not {result.id, result.explained_by}.isdisjoint(fault["checks"])
        if result.transport in fault.get("transports", [result.transport])
    )
    return next(faults, None)
