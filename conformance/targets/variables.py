"""Expands the variables of hosts' config files. People mix the hosts' spellings, so all of them work everywhere."""

import os
import re
from dataclasses import dataclass, field

from mcp_conformance.errors import InputError
from mcp_conformance.jsondata import Object, dig
from mcp_conformance.targets.sensitive import private


@dataclass
class Variables:
    pattern: str  # the groups hold what stands between the delimiters
    known: dict[str, str] = field(default_factory=dict)
    inputs: list[Object] = field(default_factory=list)
    secrets: set[str] = field(default_factory=set)  # gathered while expanding

    def expand(self, text: str) -> str:
        if not self.pattern:
            return text
        return re.sub(self.pattern, lambda found: self._value(found[found.lastindex or 0]), text)

    def _value(self, variable: str) -> str:
        if variable in self.known:
            return self.known[variable]
        if variable.startswith("input:"):
            return self._input(variable.removeprefix("input:"))
        if variable.startswith("command:"):
            raise InputError(f"${{{variable}}} would run a command of the editor; write ${{env:NAME}} in its place")
        named = re.fullmatch(r"(?:env:|localEnv:|containerEnv:)?(\w+)(?::-(.*))?", variable, re.DOTALL)
        if not named:
            raise InputError(f"${{{variable}}} is known only to the host; write its value or ${{env:NAME}}")
        name, default = named.groups()
        if default is None:
            return environment(name)
        return os.environ.get(name) or self.known.get(name) or default

    def _input(self, name: str) -> str:
        declared = next((entry for entry in self.inputs if entry.get("id") == name), {})
        variable = "MCP_INPUT_" + re.sub(r"[^A-Za-z0-9]", "_", name).upper()
        value = os.environ.get(variable, dig(declared, "default"))
        if value is None:
            cause = "would run a command" if declared.get("type") == "command" else "has no value"
            raise InputError(f"the input '{name}' {cause}; set the environment variable {variable}")
        self.secrets |= private("password" if declared.get("password") else name, str(value))
        return str(value)


def environment(name: str) -> str:
    if name not in os.environ:
        raise InputError(f"the environment variable {name} is not set; set it and run again")
    return os.environ[name]
