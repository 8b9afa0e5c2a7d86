"""Known failures: which results a baseline excuses, which of its entries are stale, and how it is updated."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from mcp_conformance import yamlfile
from mcp_conformance.errors import InputError, nearest
from mcp_conformance.reports import atomic, baseline_file
from mcp_conformance.reports.baseline_file import OFFICIAL, Entry
from mcp_conformance.reports.model import Outcome, Result
from mcp_conformance.reports.text import one_line, printable

_MISSES = {Outcome.FAILED, Outcome.WARNED}
_UNKNOWN = {Outcome.UNTESTED, Outcome.ERROR}
NO_REASON = "No reason given"


class Baseline:
    def __init__(self, path: Path, text: str) -> None:
        self.path = path
        self.text = text
        self.entries, self.official = baseline_file.parse(text, str(path))
        self._by_check = defaultdict(list)
        for entry in self.entries:
            self._by_check[entry.check].append(entry)

    @classmethod
    def load(cls, path: Path, *, missing_ok: bool = False) -> "Baseline":
        if path.exists():
            return cls(path, yamlfile.read_text(path))
        if missing_ok:
            return cls(path, "")
        raise InputError(f"{path}: no such baseline; --mcp-update-baseline creates it")

    def excuse(self, result: Result) -> str | None:
        """The reason, if the result is a known failure or warning."""
        if result.outcome not in _MISSES:
            return None
        offenders = _offenders([result])
        entries = self._covering(result)
        if for_any_offender := [entry for entry in entries if not entry.offenders]:
            return for_any_offender[0].reason or NO_REASON
        if not offenders or self._unlisted(result):
            return None
        reasons = [entry.reason or NO_REASON for entry in entries if offenders.intersection(entry.offenders)]
        return "; ".join(dict.fromkeys(reasons))

    def complaints(self, results: Iterable[Result], known_checks: Iterable[str], *, strict: bool = False) -> list[str]:
        """A line for each stale entry and each unknown check; with `strict`, for each stale offender too."""
        known = set(known_checks)
        tier_run = any(check.startswith(OFFICIAL) for check in known)
        complaints = []
        for entry, current in self._review(results):
            where = f"{self.path}:{entry.line}: {one_line(entry.check)}"
            # An official file also lists scenarios that no tier scores.
            may_be_absent = self.official or (entry.check.startswith(OFFICIAL) and not tier_run)
            if entry.check not in known and not may_be_absent:
                complaints.append(f"{where} is not a known check{nearest(entry.check, known)}")
            elif current is None:
                complaints.append(f"{where} no longer fails as listed; remove the entry")
            elif strict and current != entry:
                fixed = ", ".join(sorted(set(entry.offenders) - set(current.offenders)))
                complaints.append(f"{where} no longer fails for {one_line(fixed)}; remove that from its offenders")
        return complaints

    def check_updatable(self) -> None:
        if self.official:
            raise InputError(
                f"{self.path}: this is not a baseline with 'format: 1', and an expected-failures file of the official "
                "suite is only read; give --mcp-baseline a new file to update"
            )

    def _covering(self, result: Result) -> list[Entry]:
        return [entry for entry in self._by_check.get(result.id, []) if _covers(entry, result)]

    def _unlisted(self, result: Result) -> set[str]:
        return _offenders([result]).difference(*(entry.offenders for entry in self._covering(result)))

    def _review(self, results: Iterable[Result]) -> list[tuple[Entry, Entry | None]]:
        """Each entry, with what is still true of it."""
        covered = defaultdict(list)
        for result in results:
            for entry in self._covering(result):
                covered[entry].append(result)
        return [(entry, self._still_true(entry, covered[entry])) for entry in self.entries]

    def _still_true(self, entry: Entry, results: list[Result]) -> Entry | None:
        outcomes = {result.outcome for result in results}
        if entry.flaky or outcomes & _UNKNOWN or outcomes <= {Outcome.SKIPPED}:
            return entry
        if not outcomes & _MISSES:
            return None
        # An official scenario stops at its first miss, so a check id that it does not list may not have run.
        if not entry.offenders or self.official:
            return entry
        current = _offenders(result for result in results if result.outcome in _MISSES)
        remaining = tuple(name for name in entry.offenders if name in current)
        return replace(entry, offenders=remaining) if remaining else None


def update(path: Path, results: Iterable[Result], *, strict: bool = False) -> None:
    """Drops what is stale and adds what is new: failures, and with `strict` warnings too."""
    results = sorted(results, key=lambda result: (result.id, result.server, result.revision, result.transport))
    old = Baseline.load(path, missing_ok=True)
    old.check_updatable()
    several_servers = len({result.server for result in results}) > 1
    entries = [current for _, current in old._review(results) if current]
    for result in results:
        if result.outcome in (_MISSES if strict else {Outcome.FAILED}) and old.excuse(result) is None:
            server = printable(result.server) if several_servers else ""
            offenders = tuple(sorted(old._unlisted(result)))
            entries.append(Entry(result.id, result.revision, result.transport, server, offenders, NO_REASON))
    if entries != old.entries or not path.exists():
        atomic.write(path, baseline_file.render(entries, old.text))


def _covers(entry: Entry, result: Result) -> bool:
    return (
        entry.revision in ("", result.revision)
        and entry.transport in ("", result.transport)
        and entry.server in ("", printable(result.server))
    )


def _offenders(results: Iterable[Result]) -> set[str]:
    """As a YAML file can spell them."""
    return {printable(name) for result in results for name in result.offenders}
