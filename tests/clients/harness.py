"""Plants a fault in the reference client, or a valid variation, and judges it on a thread of this process.

    @fault("client/http/accept", "failed", "text/event-stream", Http.headers)
    def accepts_only_json(original, verb, message):
        return original(verb, message) | {"Accept": "application/json"}

The function takes the place of that method, and gets the original bound to the same object. A fault names the check
that must catch it, the outcome, and what the message must contain.
"""

import importlib
import pkgutil
import threading
import traceback
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

import anyio

from mcp_conformance.clients import catalog
from mcp_conformance.clients.launcher import Exit, Launcher
from mcp_conformance.reference.client import tasks
from mcp_conformance.reference.client.client import Client
from mcp_conformance.reference.client.events import EventReader
from mcp_conformance.reference.client.stdio import Stdio
from mcp_conformance.reference.client.web import Http
from mcp_conformance.run.client_run import SETUP, ClientRun
from mcp_conformance.settings import Settings
from mcp_conformance.targets.target import Command, Target

OLD, NEW = "2025-11-25", "2026-07-28"
FAULTS, VALID_VARIANTS = [], []
_TICK_SECONDS = 0.005
_ADDRESSES = {"http": ("{url}",), "stdio": ("{command}",), "contract": ()}


class HangsError(BaseException):
    """Stands for waiting for ever, which the launcher would end."""


@dataclass
class Plant:
    name: str = "reference"
    changes: dict = field(default_factory=dict)  # a function for each method that it replaces
    check: str = ""
    outcome: str = ""
    names: str = ""
    revision: str = OLD
    over: str = "http"  # or stdio, or contract for a client without a placeholder
    by: str = ""  # for a rule: the scenario whose traffic shows the fault
    timeout: float = 30  # the client's own
    quiet: float = Settings.reply_timeout  # shortened for a client that blocks

    def built(self, kind, **members):
        for method, change in self.changes.items():
            if vars(kind).get(method.__name__) is method:
                members[method.__name__] = _replacing(method, change)
        return type(kind.__name__, (kind,), members)

    def run(self, address, environment, show):
        kind = self.built(Http, Events=self.built(EventReader)) if "://" in address else self.built(Stdio)
        client = self.built(Client)(kind(address, self.timeout))
        return self.changes.get(tasks.run, lambda run, *rest: run(*rest))(tasks.run, client, environment, show)


def _replacing(method, change):
    return lambda self, *arguments, **keywords: change(method.__get__(self), *arguments, **keywords)


def _collector(plants, method, also, **fields):
    def add(change):
        plants.append(Plant(change.__name__, {method: change, **(also or {})}, **fields))
        return change

    return add


def fault(check, outcome, names, method, also=None, **fields):
    return _collector(FAULTS, method, also, check=f"client/{check}", outcome=outcome, names=names, **fields)


def valid_variant(method, also=None, **fields):
    return _collector(VALID_VARIANTS, method, also, **fields)


def load_faults():
    for module in pkgutil.iter_modules([str(Path(__file__).with_name("faults"))]):
        importlib.import_module(f"tests.clients.faults.{module.name}")
    return FAULTS


class ThreadLauncher(Launcher):
    def __init__(self, plant):
        super().__init__()
        self._plant = plant

    async def run(self, command, clock, overdue, word, settle):
        result, lines = Exit(), []

        def main():
            try:
                environment = {name: value for name, value in command.env.items() if value}
                result.status = self._plant.run(command.argv[-1], environment, lines.append)
            except HangsError:
                result.ended_because = "it did nothing more"
            except Exception:
                lines.append(traceback.format_exc(limit=0))
                result.status = 1

        thread = threading.Thread(target=main, daemon=True)
        thread.start()
        while thread.is_alive() and not (reason := overdue()):
            await anyio.sleep(_TICK_SECONDS)
            clock.total += _TICK_SECONDS
        ending = Exit(ended_because=reason) if thread.is_alive() else result
        await settle(not ending.ended_because)
        output = "\n".join(lines)
        return replace(ending, output=output.encode(), printed_word=word in output)


def judge_client(target, checks=None, traffic_sources=(), launcher=Launcher, **settings):
    """The results of some checks, given as objects or ids, or of all but those of OAuth."""
    known = {check.id: check for check in catalog.bundled() if "/authorization/" not in check.id}

    def chosen(names):
        return [known[name] if isinstance(name, str) else name for name in names]

    async def run_all():
        async with ClientRun.open(target, Settings(**settings), str, launcher) as run:
            jobs = [(check, name) for check in chosen(known if checks is None else checks) for name in run.revisions]
            await run.start(jobs, chosen(traffic_sources))
            return [(await run.result(*job))[0] for job in [(SETUP, "")] * bool(run.failure) + jobs]

    return anyio.run(run_all)


def judge_plant(plant, checks=None, revisions=None, traffic_sources=()):
    target = Target("planted", command=Command(("planted", *_ADDRESSES[plant.over]), Path.cwd()), role="client")
    traffic_sources = [f"client/{plant.by}"] if plant.by else traffic_sources
    settings = {"revisions": (plant.revision,) if revisions is None else revisions, "reply_timeout": plant.quiet}
    return judge_client(target, checks, traffic_sources, partial(ThreadLauncher, plant), **settings)
