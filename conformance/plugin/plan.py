"""What the options ask for, checked before any server starts.

The code for servers, clients and recordings is slow to import, so each is imported only by a run that needs it.
"""

import math
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path

import pytest

from mcp_conformance.checks.check import Check
from mcp_conformance.clients.command import client_targets
from mcp_conformance.errors import InputError, nearest
from mcp_conformance.jsondata import Object
from mcp_conformance.plugin import options
from mcp_conformance.plugin.command_lines import CommandLines
from mcp_conformance.reports.baseline import Baseline
from mcp_conformance.reports.text import printable
from mcp_conformance.reports.verdict import TIER_SCENARIOS
from mcp_conformance.rules.server.hosts import HOSTS
from mcp_conformance.run.base import PlannedRun
from mcp_conformance.run.official import Requested
from mcp_conformance.run.tool_names import named_in, unknown_tools
from mcp_conformance.settings import CALL_MODES, Settings
from mcp_conformance.spec.revisions import REVISIONS
from mcp_conformance.spec.shapes import methods
from mcp_conformance.targets.resolve import targets
from mcp_conformance.targets.secrets import Mask
from mcp_conformance.targets.target import Target


class Plan:
    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        tier = next(map(int, self._words("tier", ("1", "2"))), None)
        named = targets(
            servers=self._list("server"),
            config=options.path(config, "config"),
            select=self._list("select"),
            launches=[command.strip() for command in self._list("launch")],
            replicas=self._list("replica"),
            headers=self._list("header"),
            folder=config.invocation_params.dir,
            reference_over_http=tier is not None,  # five of the official scenarios need it
            clients=client_targets(self._list("client"), config.invocation_params.dir),
        )
        self.strict = bool(options.value(config, "strict"))
        self.report_folder = options.path(config, "report")
        self.traffic_file = options.path(config, "save-traffic")
        self.updates_baseline = bool(options.value(config, "update-baseline"))
        self.baseline = self._baseline()

        paths = options.paths(config, "scenarios")
        users, samples = _server_scenarios(paths)
        revisions = self._words("revision", (*REVISIONS, "all"))
        self.names_revisions = bool(revisions) and "all" not in revisions
        self.settings = Settings(
            revisions=REVISIONS if "all" in revisions else revisions or (tuple(TIER_SCENARIOS) if tier else ()),
            calls=self._calls(),
            never_call=self._never_call(),
            show_bodies=bool(options.value(config, "show-bodies")),
            client_oauth=bool(options.value(config, "client-oauth")),
            soak=self._number("soak") or Settings.soak,
            samples=samples,
            start_timeout=self._number("start-timeout") or Settings.start_timeout,
            reply_timeout=self._number("reply-timeout") or Settings.reply_timeout,
            examples=self._integer("examples", least=1),
            seed=self._integer("seed", least=0) or 0,
            tier=tier,
            hosts=self._words("host", HOSTS),
            follow_links=bool(options.value(config, "follow-links")),
        )
        self._requested = Requested(config.getoption("keyword"), self.baseline)
        self.servers = [target for target in named if target.role == "server"]  # the live ones
        clients = [target for target in named if target.role == "client"]
        planned = [*self._server_runs(self.servers, users), *self._client_runs(clients, paths)]
        planned += self._traffic_runs(named)
        if paths and not (samples or any(check.from_user for run in planned for check in run.checks)):
            self._refuse_unused_scenarios(self.servers, clients)
        self.runs = {run.target.name: run for run in planned}
        self.targets = [run.target for run in planned]
        self.checks: list[Check] = list(dict.fromkeys(check for run in planned for check in run.checks))
        self.mask = Mask(self.targets)

    def clean(self, text: str) -> str:
        return printable(self.mask(text))

    def publishable(self, text: str) -> str:
        """Clean text as a saved report may show it: without the values that the servers were started with."""
        return self.command_lines.publishable(text)

    def unknown_tools(self, listed: set[str]) -> list[str]:
        """A misspelt name could allow a tool that the user meant to exclude."""
        never = self.settings.never_call
        if self._list("select"):  # the ini key may name tools of the other servers
            never = tuple(_comma_separated(options.listed(options.given(self._config, "never-call"))))
        return [
            *unknown_tools("--mcp-call", named_in(self.settings.calls), listed),
            *unknown_tools("--mcp-never-call", never, listed, ignore_case=True),
        ]

    @cached_property
    def command_lines(self) -> CommandLines:
        public = [*REVISIONS, *(f"{check.id} {check.title}" for check in self.checks)]
        public += [*methods(REVISIONS[-1], "client"), "add_numbers"]  # a client's command may name these
        return CommandLines(self._config, self.targets, self.settings, self.clean, public)

    def _server_runs(self, servers: list[Target], users: list[Check]) -> Iterator[PlannedRun]:
        if servers:
            from mcp_conformance.run import server_plan

            yield from server_plan.planned(servers, self.settings, self.clean, users, self._requested)

    def _client_runs(self, clients: list[Target], paths: list[Path]) -> Iterator[PlannedRun]:
        if not (clients or paths):
            return
        from mcp_conformance.clients import catalog, loader
        from mcp_conformance.run import client_run

        users = loader.users(paths, {check.id for check in catalog.bundled()}) if paths else []
        for target in clients:
            yield client_run.planned(target, self.settings, self.clean, users, self._requested)

    def _refuse_unused_scenarios(self, servers: list[Target], clients: list[Target]) -> None:
        if servers or clients:
            held, option = ("client-scenarios", "client") if servers else ("scenarios", "server")
            raise InputError(f"the files of --mcp-scenarios hold only '{held}', which need --mcp-{option}")

    def _traffic_runs(self, named: list[Target]) -> Iterator[PlannedRun]:
        files = dict(zip(options.paths(self._config, "traffic"), self._list("traffic"), strict=True))
        if files and self.settings.tier:
            raise InputError("--mcp-tier needs a live run, so it cannot go with --mcp-traffic")
        if files and self.traffic_file:
            raise InputError("--mcp-save-traffic saves a live run, so it cannot go with --mcp-traffic")
        if files:
            from mcp_conformance.run import traffic_run

            yield from traffic_run.planned(files, self.settings, self.clean, named)

    def _list(self, name: str) -> list[str]:
        return options.listed(options.value(self._config, name))

    def _words(self, name: str, known: Iterable[str] | None = None) -> tuple[str, ...]:
        words = _comma_separated(self._list(name))
        if known is None:
            return tuple(words)
        for word in words:
            if word.lower() not in known:
                raise InputError(f"--mcp-{name} cannot be '{word}'{nearest(word, known)}")
        return tuple(dict.fromkeys(word.lower() for word in words))

    def _calls(self) -> tuple[str, ...]:
        calls = tuple(word.lower() if word.lower() in CALL_MODES else word for word in self._words("call"))
        if "none" in calls and set(calls) != {"none"}:
            raise InputError("--mcp-call=none cannot go with other values")
        if not calls and options.given(self._config, "call"):
            raise InputError("--mcp-call is empty; give none, safe, read-only, all, or tool names")
        return calls or Settings.calls

    def _never_call(self) -> tuple[str, ...]:
        """Unlike other options, this one adds to its ini key: naming one more tool must not allow the others."""
        if options.given(self._config, "never-call") and not self._words("never-call"):
            raise InputError("--mcp-never-call is empty; give tool names")
        lines = [*self._list("never-call"), *self._config.getini("mcp_never_call")]
        return tuple(dict.fromkeys(_comma_separated(lines)))

    def _number(self, name: str) -> float | None:
        for text in self._list(name):
            try:
                if 0 < float(text) < math.inf:
                    return float(text)
            except ValueError:
                pass
            raise InputError(f"--mcp-{name} takes a number of seconds above 0, not '{text}'")
        return None

    def _integer(self, name: str, *, least: int) -> int | None:
        for text in self._list(name):
            if text.isdecimal() and len(text) < 40 and int(text) >= least:
                return int(text)
            raise InputError(f"--mcp-{name} takes a whole number of at least {least}, not '{text}'")
        return None

    def _baseline(self) -> Baseline | None:
        if path := options.path(self._config, "baseline"):
            baseline = Baseline.load(path, missing_ok=self.updates_baseline, hide=self.publishable)
            if self.updates_baseline:
                baseline.check_updatable()
            return baseline
        if self.updates_baseline:
            raise InputError("--mcp-update-baseline needs --mcp-baseline=FILE")
        return None


def _server_scenarios(paths: list[Path]) -> tuple[list[Check], dict[str, Object]]:
    """The user's scenarios for servers, and the sample arguments of tools."""
    if not paths:
        return [], {}
    from mcp_conformance.run import server_plan

    users = server_plan.user_files(paths)
    return [*users.scenarios], users.samples


def _comma_separated(values: Iterable[str]) -> list[str]:
    return [word.strip() for value in values for word in value.split(",") if word.strip()]
