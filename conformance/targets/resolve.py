"""Turns the options that name servers into targets."""

import re
import shlex
import socket
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from mcp_conformance.errors import InputError
from mcp_conformance.targets import commands
from mcp_conformance.targets.remote import origin, url_target, with_headers
from mcp_conformance.targets.secrets import Mask
from mcp_conformance.targets.sensitive import private, secrets_of
from mcp_conformance.targets.target import Command, Target
from mcp_conformance.targets.variables import environment

_SCHEME = re.compile(r"[A-Za-z][\w+.-]+:/")
_BARE_ADDRESS = re.compile(r"([\w.-]+|\[[\da-f:]+\]):\d+([/?]\S*)?|(localhost|[\w-]+(\.[\w-]+)+)/(\S*/)?(mcp|sse)/?")
_ENV_VARIABLE = re.compile(r"\$\{env:([^{}]*)\}")


def targets(
    *,
    servers: list[str],
    config: Path | None,
    select: list[str],
    launches: list[str],
    replicas: list[str],
    headers: list[str],
    folder: Path,
    reference_over_http: bool = False,
    clients: Iterable[Target] = (),
) -> list[Target]:
    """Every server that the options name, and then the clients. Relative paths start at `folder`."""
    with _errors_name("--mcp-server"):
        found = [_server(text, folder, reference_over_http) for text in dict.fromkeys(map(str.strip, servers))]
    if config:
        from mcp_conformance.targets.config import read

        found += read(config, select, folder)
    elif select:
        raise InputError("--mcp-select picks among the servers of a config file; add --mcp-config=FILE")
    if any(launches):
        with _errors_name("--mcp-launch"):
            if sum(bool(target.url) for target in found) > len(launches):
                raise InputError("give one for each URL, in the same order; leave it empty for a running server")
            for index, launch in zip(_urls(found, len(launches)), launches, strict=True):
                found[index] = _launched(found[index], launch, folder) if launch else found[index]
    for replica in dict.fromkeys(replicas):
        with _errors_name("--mcp-replica"):
            [index] = _urls(found, 1)
            found[index] = _replicated(found[index], replica)
    with _errors_name("--mcp-header"):
        if headers and config and not select and len({origin(target.url) for target in found if target.url}) > 1:
            raise InputError("the headers would go to several unrelated servers; choose with --mcp-select=NAME")
        for header in headers:
            found = [_with_header(target, header) for target in found]
    return with_safe_names([*found, *clients])


@contextmanager
def _errors_name(option: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{option}: {error}") from None


def _reference(folder: Path, over_http: bool) -> Target:
    argv = (sys.executable, "-m", "mcp_conformance.reference")
    if not over_http:
        return Target("reference", command=Command(argv, folder))
    with socket.create_server(("127.0.0.1", 0)) as unused:
        port = unused.getsockname()[1]
    return Target("reference", f"http://127.0.0.1:{port}/mcp", Command((*argv, "--http", str(port)), folder))


def _server(text: str, folder: Path, reference_over_http: bool) -> Target:
    if text == "reference":
        target = _reference(folder, reference_over_http)
    elif _SCHEME.match(text):
        target = url_target(text)
    elif _BARE_ADDRESS.fullmatch(text) and not commands.is_file(folder, text):
        raise InputError("this looks like a URL without its scheme; start it with http:// or https://")
    else:
        command = commands.parse(text, folder)
        target = Target(commands.name_of(command.argv), command=command)
        text = _maskable(text, command)
    return replace(target, selector=(f"--mcp-server={text}",))


def _maskable(text: str, command: Command) -> str:
    """The command as typed, unless its quoting would hide a secret from the mask."""
    if all(secret in text for secret in secrets_of(Target("", command=command))):
        return text
    return shlex.join([*(f"{name}={value}" for name, value in command.env.items()), *command.argv])


def _urls(found: list[Target], needed: int) -> list[int]:
    """The positions of the servers that have a URL."""
    indexes = [index for index, target in enumerate(found) if target.url]
    if len(indexes) != needed:
        servers = "one server" if needed == 1 else f"{needed} servers"
        problems = "".join(f"\n{target.problem}" for target in found if target.problem)
        raise InputError(f"needs exactly {servers} with a URL, as in --mcp-server=URL, not {len(indexes)}{problems}")
    return indexes


def _launched(target: Target, launch: str, folder: Path) -> Target:
    command = commands.parse(launch, folder)
    return replace(target, command=command, selector=(*target.selector, f"--mcp-launch={_maskable(launch, command)}"))


def _replicated(target: Target, text: str) -> Target:
    replica = url_target(text)
    assert replica.url
    if not replica.headers.items() <= target.headers.items():
        raise InputError("a replica gets the credentials of its server; give them there")
    return replace(
        target,
        replicas=(*target.replicas, replica.url),
        secrets=target.secrets | replica.secrets,
        selector=(*target.selector, f"--mcp-replica={text}"),
    )


def _with_header(target: Target, header: str) -> Target:
    name, colon, typed = map(str.strip, header.partition(":"))
    if not colon:
        raise InputError("write it as 'Name: value'")
    added = with_headers({}, {name: _ENV_VARIABLE.sub(lambda found: environment(found[1]), typed)})
    # Kept even if a later header replaces this one, since the selector still shows it.
    values = [added[name], *map(environment, _ENV_VARIABLE.findall(typed))]
    target = replace(target, secrets=target.secrets.union(*(private(name, value) for value in values)))
    if not target.url:
        return target
    selector = (*target.selector, f"--mcp-header={header}")
    return replace(target, headers=with_headers(target.headers, added), selector=selector)


def with_safe_names(found: list[Target]) -> list[Target]:
    mask = Mask(found)
    named: dict[str, Target] = {}
    for target in found:
        stem = re.sub(r"(?:::+|[^\w.:/@+-])+", "-", mask(target.name)).strip("-:") or "server"
        name, count = stem, 1
        while name in named:
            count += 1
            name = f"{stem}-{count}"
        named[name] = replace(target, name=name, secrets=frozenset(secrets_of(target)))
    return list(named.values())
