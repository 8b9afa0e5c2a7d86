"""The official scenarios of either half: which a run adds on request, and the score of those that count."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

from mcp_conformance.checks.check import Check, CheckKind, CheckResult, Job
from mcp_conformance.reports.baseline import Baseline
from mcp_conformance.reports.model import Score
from mcp_conformance.reports.verdict import EARNS_A_POINT


def score(
    checks: Iterable[Check], revision: str, verdicts: Mapping[Job, CheckResult], clean: Callable[[str], str]
) -> tuple[Score, bool]:
    """The score of the checks in a revision, and whether any of them ran."""
    found = {check: verdicts.get((check, revision)) for check in checks if revision in check.revisions}
    missed = {
        check.official_name: clean(verdict.message) if verdict else "it did not run"
        for check, verdict in found.items()
        if not verdict or verdict.outcome not in EARNS_A_POINT
    }
    return Score(len(found) - len(missed), len(found), missed), any(found.values())


@dataclass(frozen=True)
class Requested:
    """The scenarios that `-k` or an official expected-failures file names."""

    keywords: str = ""
    baseline: Baseline | None = None

    def __bool__(self) -> bool:
        return bool(self.keywords or self.baseline)

    def among(self, checks: Iterable[Check]) -> list[Check]:
        words = re.findall(r"[^\s()]+", self.keywords.lower())
        return [check for check in checks if self._in_file(check) or any(_names(word, check) for word in words)]

    @property
    def _entries(self) -> list[str]:
        return [entry.check for entry in self.baseline.entries] if self.baseline else []

    def _in_file(self, check: Check) -> bool:
        """An official file says that every scored scenario which it leaves out is expected to pass."""
        expects_all = check.kind is CheckKind.OFFICIAL and self.baseline is not None and self.baseline.official
        return expects_all or check.id in self._entries


def _names(word: str, check: Check) -> bool:
    """A common word, such as `tasks`, selects our own checks and adds nothing."""
    name = check.official_name
    if word.startswith("sep-") and word in name:
        return True
    if check.kind is CheckKind.UNSCORED:
        return name.rpartition("/")[2] in word
    return word in check.id and (word == name or "official" in word or word.startswith("auth/"))
