"""A server or a client to test, however the user named it."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class Command:
    argv: tuple[str, ...]
    cwd: Path
    env: dict[str, str | None] = field(default_factory=dict)  # laid over ours; None removes a variable


@dataclass(frozen=True)
class Target:
    """With a `url` it is an HTTP server, which `command` launches if there is one. Without, `command` speaks stdio."""

    name: str  # unique in a run, free of secrets, and safe in a test id
    url: str | None = None
    command: Command | None = None
    headers: dict[str, str] = field(default_factory=dict)
    replicas: tuple[str, ...] = ()
    secrets: frozenset[str] = frozenset()  # values that no output may show
    problem: str = ""  # why it cannot be started, with the remedy
    selector: tuple[str, ...] = ()  # the options that name this target alone, for a reproduction command
    from_config: bool = False  # so its name is that of its entry there
    role: str = "server"  # a client has a `command` and no `url`


def environment_with(changes: Mapping[str, str | None]) -> dict[str, str]:
    """Our own variables, with changes. None removes one."""
    # pytest sets and removes PYTEST_CURRENT_TEST on another thread, so a name may be gone before its value is read.
    variables = {**{name: os.environ.get(name) for name in os.environ}, "PYTEST_CURRENT_TEST": None, **changes}
    return {name: value for name, value in variables.items() if value is not None}
