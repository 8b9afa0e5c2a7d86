"""The reference client with one part replaced. As a program: python -m tests.oauth.plants NAME URL"""

import os
import sys
from dataclasses import dataclass
from importlib import import_module

from mcp_conformance.reference.client import tasks
from mcp_conformance.reference.client.client import Client
from mcp_conformance.reference.client.oauth import Authorizer
from mcp_conformance.reference.client.web import Http

NEW, OLD, MARCH = "2026-07-28", "2025-11-25", "2025-03-26"
FAULTS, VARIANTS, OFFICIAL_FAULTS = [], [], []


@dataclass
class Plant:
    part: type  # a subclass of Authorizer, Http or Client
    check: str = ""
    outcome: str = "failed"
    names: str = ""  # what the message must hold
    deployments: tuple = ()  # that a rule needs, to see it
    revision: str = NEW
    misses: tuple = ()  # official scenarios, each as `scenario:check-id`

    @property
    def name(self):
        return self.part.__name__

    def run(self, url, environment, show=print):
        authorizer, http, client = (
            self.part if issubclass(self.part, base) else base for base in (Authorizer, Http, Client)
        )
        transport = http(url, tasks.TIMEOUT_SECONDS, authorizer(url, environment))
        return tasks.run(client(transport), environment, show)


REFERENCE = Plant(Authorizer)


def _adding(plants, **fields):
    def add(part):
        plants.append(Plant(part, **fields))
        return part

    return add


def fault(check, names, *deployments, outcome="failed", revision=NEW):
    fields = {"outcome": outcome, "names": names, "deployments": deployments or ("plain",), "revision": revision}
    return _adding(FAULTS, check=f"client/authorization/{check}", **fields)


def official_fault(*misses, outcome="failed", revision=NEW):
    return _adding(OFFICIAL_FAULTS, misses=misses, outcome=outcome, revision=revision)


valid_variant = _adding(VARIANTS)


def load():
    for module in ("faults_discovery", "faults_code", "faults_tokens", "faults_official", "variants"):
        import_module(f"tests.oauth.{module}")


def main(name, url):
    load()
    return next(plant for plant in FAULTS + OFFICIAL_FAULTS + VARIANTS if plant.name == name).run(url, os.environ)


if __name__ == "__main__":
    sys.exit(import_module("tests.oauth.plants").main(*sys.argv[1:]))
