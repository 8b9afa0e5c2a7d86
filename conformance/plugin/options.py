"""The command-line options and their ini keys."""

from pathlib import Path
from typing import Any, Literal, NamedTuple

import pytest

from mcp_conformance import internals


class Option(NamedTuple):
    kind: Literal["string", "linelist", "bool"]
    metavar: str
    help: str
    repeatable: bool = False  # on the command line, though its ini key is one string


OPTIONS = {
    "server": Option("linelist", "TARGET", "an http(s) URL, a command line (stdio), or 'reference'; repeatable"),
    "client": Option("linelist", "COMMAND", "a client, with or without {url} or {command}, or 'reference'; repeatable"),
    "traffic": Option("linelist", "FILE", "judge both sides of a recording, and start nothing; repeatable"),
    "config": Option("string", "FILE", "test the servers of a host's config file"),
    "select": Option("linelist", "NAME", "pick among the servers of the config file; repeatable"),
    "launch": Option("string", "COMMAND", "start an HTTP server and end it afterwards; one for each URL", True),
    "replica": Option("linelist", "URL", "another instance of the same deployment; repeatable"),
    "header": Option("linelist", "'NAME: VALUE'", "sent on every request; ${env:NAME} expands; repeatable"),
    "follow-links": Option("bool", "", "follow a loopback server's links to authorization metadata on other hosts"),
    "revision": Option("linelist", "DATES", "dates, or 'all' (default: the newest of each era that the server speaks)"),
    "call": Option("linelist", "TOOLS", "which tools may be called: none, safe (default), read-only, all, or names"),
    "never-call": Option("linelist", "NAMES", "tools that are never called, whatever else allows them"),
    "scenarios": Option("linelist", "PATH", "your own YAML file or folder; repeatable"),
    "tier": Option("string", "1|2", "run only the official required set, and exit by its pass rate"),
    "host": Option("linelist", "NAME", "make that host's limits binding; repeatable"),
    "strict": Option("bool", "", "warnings fail the run"),
    "baseline": Option("string", "FILE", "known failures"),
    "update-baseline": Option("bool", "", "write this run's failures to the baseline"),
    "report": Option("string", "DIR", "write report.json, report.html, report.md and badges there"),
    "save-traffic": Option("string", "FILE", "save the traffic of the run as a recording"),
    "show-bodies": Option("bool", "", "show the bodies of results in full; secrets stay masked"),
    "client-oauth": Option("bool", "", "judge the OAuth of a client with {url} too; it must sign in without a browser"),
    "start-timeout": Option("string", "SECONDS", "for a process's first answer (default 60)"),
    "reply-timeout": Option("string", "SECONDS", "for each later answer (default 10)"),
    "examples": Option("string", "N", "generated cases for each tool"),
    "seed": Option("string", "N", "for generated cases (default 0)"),
    "soak": Option("string", "SECONDS", "add the checks that need time"),
}
# Only the command line can switch the suite on or rewrite a baseline.
_NO_INI = ("traffic", "server", "client", "config", "update-baseline")
_LISTING_MODES = ("collectonly", "setuponly", "showfixtures", "show_fixtures_per_test", "markers", "cacheshow")
_FALLBACK_PREFIX = "--conformance-"
_FLAGS = pytest.StashKey[dict[str, str]]()
PROGRAM = pytest.StashKey[str]()  # how the user started pytest, if not as `pytest`


def add_ini_keys(parser: pytest.Parser) -> None:
    for name, option in OPTIONS.items():
        if name not in _NO_INI:
            parser.addini(_ini_key(name), option.help, type=option.kind)


def add_options(config: pytest.Config, parser: pytest.Parser) -> None:
    """An option whose name another plugin has taken is called --conformance-NAME."""
    taken = internals.registered_flags(parser)
    config.stash[_FLAGS] = flags = {
        name: _FALLBACK_PREFIX + name if f"--mcp-{name}" in taken else f"--mcp-{name}" for name in OPTIONS
    }
    group = parser.getgroup("mcp-conformance", "MCP conformance (write --option=VALUE, with the equals sign)")
    for name, option in OPTIONS.items():
        action = {"string": "store", "linelist": "append", "bool": "store_true"}[option.kind]
        action = "append" if option.repeatable else action
        metavar = {"metavar": option.metavar} if option.metavar else {}
        group.addoption(flags[name], dest=_dest(name), action=action, help=option.help, **metavar)


def flag(config: pytest.Config, name: str) -> str:
    """The option's name in this environment."""
    return config.stash[_FLAGS][name]


def given(config: pytest.Config, name: str) -> Any:
    """The option's value on the command line, or None."""
    return getattr(config.option, _dest(name), None)


def value(config: pytest.Config, name: str) -> Any:
    """The option's value on the command line, or else in the ini file."""
    if (chosen := given(config, name)) not in (None, False) or name in _NO_INI:
        return chosen
    try:
        return config.getini(_ini_key(name))
    except (TypeError, ValueError) as error:
        raise pytest.UsageError(f"the ini key {_ini_key(name)}: {error}") from None


def listed(chosen: object) -> list[str]:
    """An option's value as a list, whether or not it is repeatable."""
    if isinstance(chosen, list):
        return [str(item) for item in chosen]
    return [str(chosen)] if chosen else []


def paths(config: pytest.Config, name: str) -> list[Path]:
    """The option's paths. Each is relative to the folder where pytest was called, or to the ini file that gives it."""
    typed = given(config, name)
    if typed == "" or "" in listed(typed):
        raise pytest.UsageError(f"{flag(config, name)} is empty; give it a path")
    base = config.inipath.parent if config.inipath and typed is None else config.invocation_params.dir
    return [base / Path(each).expanduser() for each in listed(value(config, name))]


def path(config: pytest.Config, name: str) -> Path | None:
    """For an option that takes one path."""
    return next(iter(paths(config, name)), None)


def switched_on(config: pytest.Config) -> bool:
    return any(given(config, name) is not None for name in ("server", "client", "config", "traffic"))


def has_paths(config: pytest.Config) -> bool:
    """Whether the user's own tests run too."""
    return config.args_source is pytest.Config.ArgsSource.ARGS


def runs_checks(config: pytest.Config) -> bool:
    """False where pytest only lists something. Such a run must leave the files of earlier runs as they are."""
    return not any(config.getoption(name, None) for name in _LISTING_MODES)


def is_worker(config: pytest.Config) -> bool:
    return hasattr(config, "workerinput")


def refuse_options_without_target(config: pytest.Config) -> None:
    """Our options without a server are an error, or the run would pass with nothing tested."""
    typed = " ".join(config.invocation_params.args)
    for name in OPTIONS:
        if given(config, name) and flag(config, name) in typed and not config.option.help:
            raise pytest.UsageError(f"{flag(config, name)} needs {flag(config, 'server')} or {flag(config, 'config')}")


def _ini_key(name: str) -> str:
    return "mcp_" + name.replace("-", "_")


def _dest(name: str) -> str:
    return "mcp_conformance_" + name.replace("-", "_")
