"""A client's command: how it is read from --mcp-client, and how it is told what to connect to."""

import json
import os
import sys
from dataclasses import replace
from pathlib import Path

from mcp_conformance.errors import InputError
from mcp_conformance.jsondata import Object
from mcp_conformance.targets import commands
from mcp_conformance.targets.target import Command, Target

URL, PROGRAM = "{url}", "{command}"


def client_targets(texts: list[str], folder: Path) -> list[Target]:
    try:
        return [_target(text, folder) for text in dict.fromkeys(map(str.strip, texts))]
    except InputError as error:
        raise InputError(f"--mcp-client: {error}") from None


def _target(text: str, folder: Path) -> Target:
    selector = (f"--mcp-client={text}",)
    if text == "reference":
        command = Command((sys.executable, "-m", "mcp_conformance.reference.client"), folder)
        return Target("reference-client", command=command, selector=selector, role="client")
    if text.lower().startswith(("http://", "https://")):
        raise InputError("give the command that starts a client; a server's URL goes in --mcp-server")
    if URL in text and PROGRAM in text:
        raise InputError(f"a command has {URL} or {PROGRAM}, not both; repeat the option for each transport")
    command = commands.parse_or_use_shell(text, folder, passes_arguments=URL not in text and PROGRAM not in text)
    return Target(commands.name_of(command.argv), command=command, selector=selector, role="client")


def follows_contract(command: Command) -> bool:
    """Whether it is an SDK's conformance client, which takes the URL last and its task from the environment."""
    return not (_holds(command, URL) or _holds(command, PROGRAM))


def transport_of(command: Command) -> str:
    return "stdio" if _holds(command, PROGRAM) else "http"


def addressed(command: Command, address: str, revision: str, task: str, context: Object | None) -> Command:
    """The command for one launch. `address` is the mock's URL, or on stdio its program."""

    def filled(text: str) -> str:
        return text.replace(URL, address).replace(PROGRAM, address)

    contract = follows_contract(command)
    env = {name: value and filled(value) for name, value in command.env.items()}
    for name in ("no_proxy", "NO_PROXY"):
        given = env.get(name) or os.environ.get(name.lower()) or os.environ.get(name.upper())
        env[name] = given if given == "*" else ",".join(filter(None, [given, "localhost", "127.0.0.1"]))
    env["MCP_CONFORMANCE_PROTOCOL_VERSION"] = revision
    env["MCP_CONFORMANCE_SCENARIO"] = task if contract else None
    env["MCP_CONFORMANCE_CONTEXT"] = json.dumps({"name": task, **context}) if contract and context else None
    return replace(command, argv=(*map(filled, command.argv), *[address] * contract), env=env)


def _holds(command: Command, placeholder: str) -> bool:
    return any(placeholder in (text or "") for text in (*command.argv, *command.env.values()))
