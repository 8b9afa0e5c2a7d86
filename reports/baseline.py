"""Known failures: which results a baseline excuses, which of its entries are stale, and how it is updated."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Set
from dataclasses import dataclass, field, replace
from pathlib import Path

from mcp_conformance import yamlfile
from mcp_conformance.errors import InputError, nearest
from mcp_conformance.reports import atomic, baseline_file
from mcp_conformance.reports.baseline_file import Entry
from mcp_conformance.reports.model import VIOLATIONS, Outcome, Result, offenders_outside, still_offending
from mcp_conformance.reports.publishing import Hide
from mcp_conformance.reports.text import one_line, printable

_UNKNOWN = {Outcome.UNTESTED, Outcome.ERROR}
NO_REASON = "No reason given"
_LOOPBACK_ADDRESS = re.compile(r"(localhost|127(\.\d+){3}|0\.0\.0\.0):\d+")


@dataclass(frozen=True)
class Scope:
    """What a run covered. An entry that also applies outside of that is never stale."""

    revisions: dict[str, list[str]] = field(default_factory=dict)  # those of each server, selected or not
    narrowed: bool = False  # some checks were not selected, or not reached
    other_servers: bool = False
    other_revisions: bool = False
    unreliable: Set[str] = frozenset()  # checks that may have missed an offender


_WHOLE_RUN = Scope()


class Baseline:
    def __init__(self, path: Path, text: str, hide: Hide = str) -> None:
        """A baseline gets committed, so new entries pass through `hide`. An entry matches in either form."""
        self.path, self._hide = path, hide
        self._aliases: dict[str, str] = {}
        self._read(text)

    @classmethod
    def load(cls, path: Path, *, missing_ok: bool = False, hide: Hide = str) -> "Baseline":
        if path.exists():
            return cls(path, yamlfile.read_text(path), hide)
        if missing_ok:
            return cls(path, "", hide)
        raise InputError(f"{path}: no such baseline; --mcp-update-baseline creates it")

    def introduce(self, server: str, calls_itself: str) -> None:
        """A loopback port says little and often changes, so such a server is also known by the name it gives itself."""
        if calls_itself and _LOOPBACK_ADDRESS.match(server):
            self._aliases[server] = printable(calls_itself)

    def excuse(self, result: Result) -> str | None:
        """The reason, if the result is a known failure or warning."""
        if result.outcome not in VIOLATIONS:
            return None
        offenders = self._in_both_forms([result])
        entries = self._covering(result)
        if for_any_offender := [entry for entry in entries if not entry.offenders]:
            return for_any_offender[0].reason or NO_REASON
        if not offenders or self._unlisted(result):
            return None
        reasons = [entry.reason or NO_REASON for entry in entries if still_offending(entry.offenders, offenders)]
        return "; ".join(dict.fromkeys(reasons))

    def complaints(
        self, results: Iterable[Result], known_checks: Iterable[str], *, strict: bool = False, scope: Scope = _WHOLE_RUN
    ) -> list[str]:
        """A line for each stale entry and each unknown check; with `strict`, for each stale offender too."""
        known = set(known_checks)
        complaints = []
        for entry, current in self._review(list(results), scope):
            where = f"{self.path}:{entry.line}: {one_line(entry.check)}"
            # An official file also lists scenarios that no tier scores.
            if entry.check not in known and not self.official:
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

    def update(self, results: Iterable[Result], *, strict: bool = False, scope: Scope = _WHOLE_RUN) -> None:
        """Drops what is stale and adds what is new: failures, and with `strict` warnings too."""
        results = sorted(results, key=lambda result: (result.id, result.server, result.revision, result.transport))
        self._read(Baseline.load(self.path, missing_ok=True).text)  # it may have been edited during the run
        self.check_updatable()
        entries = [current for _, current in self._review(results, scope) if current]
        for result in results:
            if result.outcome in (VIOLATIONS if strict else {Outcome.FAILED}) and self.excuse(result) is None:
                server, offenders = self._name_for(result.server), tuple(sorted(self._unlisted(result)))
                reason = f"From {result.sdk.name}; seen in {result.sdk.versions}" if result.sdk else NO_REASON
                entries.append(Entry(result.id, result.revision, result.transport, server, offenders, reason))
        if entries != self.entries or not self.path.exists():
            atomic.write(self.path, baseline_file.render(entries, self.text))

    def _read(self, text: str) -> None:
        self.text = text
        self.entries, self.official = baseline_file.parse(text, str(self.path))
        self._by_check = defaultdict(list)
        for entry in self.entries:
            self._by_check[entry.check].append(entry)

    def _names_of(self, server: str) -> set[str]:
        alias = self._aliases.get(server, "")
        return {printable(server), alias, self._hide(alias)} - {""}

    def _name_for(self, server: str) -> str:
        alias = self._aliases.get(server, "")
        return self._hide(alias) if Counter(self._aliases.values())[alias] == 1 else printable(server)

    def _covering(self, result: Result) -> list[Entry]:
        return [
            entry
            for entry in self._by_check.get(result.id, [])
            if entry.revision in ("", result.revision) and entry.transport in ("", result.transport)
            if entry.server in ("", *self._names_of(result.server))
        ]

    def _unlisted(self, result: Result) -> set[str]:
        listed = [name for entry in self._covering(result) for name in entry.offenders]
        return offenders_outside(map(self._hide, offenders_outside(_offenders([result]), listed)), listed)

    def _in_both_forms(self, results: Iterable[Result]) -> set[str]:
        return {form for name in _offenders(results) for form in (name, self._hide(name))}

    def _review(self, results: list[Result], scope: Scope) -> list[tuple[Entry, Entry | None]]:
        """Each entry, with what is still true of it."""
        covered = defaultdict(list)
        for result in results:
            for entry in self._covering(result):
                covered[entry].append(result)
        if scope.revisions:  # an entry for a server that is not in the run shows that the file is shared
            present = {""}.union(*map(self._names_of, scope.revisions))
            scope = replace(
                scope, other_servers=scope.other_servers or any(each.server not in present for each in self.entries)
            )
        return [
            (entry, self._still_true(entry, covered[entry]) if _is_within(entry, covered[entry], scope) else entry)
            for entry in self.entries
        ]

    def _still_true(self, entry: Entry, results: list[Result]) -> Entry | None:
        outcomes = {result.outcome for result in results}
        if entry.flaky or outcomes & _UNKNOWN or outcomes <= {Outcome.SKIPPED}:
            return entry
        if outcomes.isdisjoint(VIOLATIONS):
            return None
        # An official scenario stops at its first miss, so a check id that it does not list may not have run.
        if not entry.offenders or self.official:
            return entry
        current = self._in_both_forms(result for result in results if result.outcome in VIOLATIONS)
        remaining = still_offending(entry.offenders, current)
        return replace(entry, offenders=remaining) if remaining else None


def _is_within(entry: Entry, results: list[Result], scope: Scope) -> bool:
    """Whether the run tried the check everywhere that the entry applies."""
    if entry.check in scope.unreliable or (scope.other_servers and not entry.server):
        return False
    if scope.other_revisions and not entry.revision:
        return False
    servers = {result.server for result in results} if entry.server else scope.revisions.keys()
    wanted = {
        (server, name) for server in servers for name in scope.revisions.get(server, []) if entry.revision in ("", name)
    }
    return not scope.narrowed or wanted <= {(result.server, result.revision) for result in results}


def _offenders(results: Iterable[Result]) -> set[str]:
    """As a YAML file can spell them."""
    return {printable(name) for result in results for name in result.offenders}
