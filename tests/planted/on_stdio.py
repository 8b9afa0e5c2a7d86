"""A planted server on stdio: on_stdio.py MISTAKES_FILE REVISIONS [MODULE PLANT_ID]."""

import sys
import time
from pathlib import Path

if __name__ == "__main__":
    sys.path[0] = str(Path(__file__).resolve().parents[2])

from mcp_conformance.reference.stdio import Stdio
from tests.planted.harness import plants_of
from tests.planted.hooks import DROP, HANG, PlantedServer

HANG_SECONDS = 120  # outlasts any check, yet leaves no process behind for good


class PlantedStdio(Stdio):
    def serve(self):
        self.server.apply("start", None)
        super().serve()

    def read(self, line):
        if (line := self.server.apply("line", line)) is not DROP:
            super().read(line)

    def write(self, data):
        if (data := self.server.apply("bytes", data)) is not DROP:
            super().write(data)

    def end(self):
        if self.server.apply("eof", None) is HANG:
            time.sleep(HANG_SECONDS)
        super().end()


def main(mistakes, revisions, module=None, plant_id=None):
    def plant(server):
        {plant.id: plant for plant in plants_of(module)}[plant_id](server)

    PlantedStdio(PlantedServer(plant if module else None, revisions.split(","), Path(mistakes))).serve()


if __name__ == "__main__":
    main(*sys.argv[1:])
