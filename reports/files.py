"""The report folder. Only files that an earlier run wrote are ever replaced or removed."""

import os
import re
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile

from mcp_conformance.errors import InputError
from mcp_conformance.reports import atomic, badges, markdown, pages, storage
from mcp_conformance.reports.model import Report
from mcp_conformance.reports.text import SIGNATURE

NAMES = ("report.json", "report.html", "report.md", "badge.svg", "badge.json", "badge-tier.svg", "badge-tier.json")
_BADGE_STEM = re.compile("badge(-tier.*)?")


def check_folder(folder: Path) -> None:
    """Refuses, before any time is spent on a run, a folder that `write_all` could not write to."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=folder).close()
    except OSError as error:
        cause = "it is a file, not a folder" if isinstance(error, FileExistsError) else error.strerror
        raise InputError(f"{folder}: reports cannot be written there: {cause}") from None
    _refuse([folder / name for name in NAMES if _is_foreign(folder / name)])


def invalidate_badges(folder: Path) -> None:
    """Turns an earlier run's badges grey, so that none outlives a run that ends before it has written its own."""
    for pattern, text in (("badge*.svg", badges.UNFINISHED.svg()), ("badge*.json", badges.UNFINISHED.endpoint())):
        for path in folder.glob(pattern):
            if _BADGE_STEM.fullmatch(path.stem) and not _is_foreign(path):
                try:
                    path.write_text(text, encoding="utf-8")  # in place, which works in a read-only folder too
                except OSError:
                    with suppress(OSError):  # `check_folder` reports a folder that cannot be changed
                        path.unlink()


def write_all(report: Report, folder: Path) -> list[Path]:
    """Writes every report. If someone else's file has one of the names, writes the rest and raises InputError."""
    invalidate_badges(folder)
    texts = {
        "report.html": pages.report_page(report),  # first, since drawing it takes the most memory
        "report.json": storage.dumps(report),
        "report.md": markdown.render(report),
    }
    for stem, badge in _badges(report).items():
        texts |= {f"{stem}.svg": badge.svg(), f"{stem}.json": badge.endpoint()}
    foreign = [folder / name for name in texts if _is_foreign(folder / name)]
    for name, text in texts.items():
        if folder / name not in foreign:
            atomic.write(folder / name, text)
    for old in folder.glob("badge-tier*"):
        if old.name not in texts and old.suffix in (".svg", ".json") and not _is_foreign(old):
            old.unlink(missing_ok=True)
    _refuse(foreign)
    return [folder / name for name in texts]


def write_one(path: Path, text: str) -> None:
    """Writes one page of ours, such as the matrix, under the same rule."""
    _refuse([path] if _is_foreign(path) else [])
    atomic.write(path, text)


def _badges(report: Report) -> dict[str, badges.Badge]:
    by_stem = {"badge": badges.conformance(report)}
    for server, badge in badges.tiers(report).items():
        stem = "badge-tier"
        if server and len(report.servers) > 1:
            stem += "-" + re.sub("[^a-z0-9]+", "-", server.lower())[:60].strip("-")
        while stem in by_stem:
            stem += "_"
        by_stem[stem] = badge
    return by_stem


def _is_foreign(path: Path) -> bool:
    if not path.is_file():
        return os.path.lexists(path)
    try:
        with path.open("rb") as file:
            head = file.read(400).decode(errors="replace")
    except OSError:
        return True
    # shields.io refuses unknown members, so the label's colour is all the signature that badge.json can carry.
    return SIGNATURE not in head and f'"labelColor": "{badges.LABEL_COLOR}"' not in head


def _refuse(foreign: list[Path]) -> None:
    if foreign:
        names = ", ".join(map(str, foreign))
        raise InputError(f"{names}: not written by pytest-mcp-conformance, so left alone; choose another place")
