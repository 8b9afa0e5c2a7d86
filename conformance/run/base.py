"""What the runs of a server, a client and a recording share, and what the plugin asks of them."""

import time
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass

from mcp_conformance.checks.check import Check, CheckKind, CheckResult, Job
from mcp_conformance.checks.exceptions import result_after
from mcp_conformance.jsondata import Object
from mcp_conformance.reports.model import Outcome, Result, Server
from mcp_conformance.run.causes import Causes, attribute
from mcp_conformance.run.excerpt import Disclosure
from mcp_conformance.run.learned_secrets import also_hiding_learned
from mcp_conformance.run.results import Clean, origin_of, result_of
from mcp_conformance.settings import Settings
from mcp_conformance.targets.target import Target
from mcp_conformance.wire.recording import Recording


class Run(ABC):
    """A subclass finds the revisions and reaches the verdicts. This class turns those into results."""

    def __init__(self, target: Target, recording: Recording, settings: Settings, clean: Clean) -> None:
        self.target, self.recording, self.settings = target, recording, settings
        self.clean = also_hiding_learned(clean, recording)
        self.revisions: list[str] = []  # those that it has results for, the newest first
        self.failure = ""  # why the target could not be judged; empty if it can be
        self.verdicts: dict[Job, CheckResult] = {}
        self._durations: dict[Job, float] = {}
        self._disclosure = Disclosure.PRIVATE_RESULTS

    @property
    @abstractmethod
    def transport(self) -> str: ...

    @abstractmethod
    async def verdict(self, job: Job) -> CheckResult:
        """Waits for a job that applies, and first starts it if it has not run ahead."""

    @abstractmethod
    async def server(self) -> Server:
        """The target's entry in the report, as far as it is known by now."""

    @abstractmethod
    def _self_description(self) -> Object:
        """The target's `serverInfo` or `clientInfo`."""

    @abstractmethod
    def _begin(self, reported: list[Job], unreported: list[Job]) -> Causes:
        """Starts on those of the jobs that run ahead."""

    @property
    def identity(self) -> dict[str, str]:
        """The name and version that the target gives itself."""
        given = self._self_description()
        return {key: self.clean(str(given[key]))[:200] for key in ("name", "version") if key in given}

    def tool_names(self, revision: str = "") -> set[str] | None:
        """Of a live server that has listed its tools."""
        return None

    async def start(self, reported: list[Job], traffic_sources: list[Check]) -> None:
        """Starts on the jobs whose results will be asked for. Traffic sources run too, where those need them."""
        jobs = [job for job in reported if not self._verdict_without_running(*job)]
        unreported = [
            job for job in self._unreported_jobs(jobs, traffic_sources) if not self._verdict_without_running(*job)
        ]
        self._causes = self._begin(jobs, unreported)

    async def withdraw(self, job: Job) -> bool:
        """For a job whose result will not be asked for after all. Returns whether it may have sent something."""
        self._causes.forget(job)
        return False

    def known_result(self, check: Check, revision: str) -> Result | None:
        """The result, if it is available without waiting. Any thread may ask."""
        if verdict := self._verdict_without_running(check, revision):
            return self._result(check, revision, verdict)
        verdict = self.verdicts.get((check, revision))
        if verdict and verdict.outcome in (Outcome.PASSED, Outcome.SKIPPED):  # no other check could explain it
            return self._result(check, revision, verdict)
        return None

    async def result(self, check: Check, revision: str) -> tuple[Result, str]:
        """Waits for the result. Also returns the id of the check whose traffic showed the finding."""
        if result := self.known_result(check, revision):
            return result, ""
        verdict = await self.verdict((check, revision))
        explanation = await self._causes.explanation((check, revision), verdict)
        return attribute(self._result(check, revision, verdict), explanation), origin_of(verdict)

    def _unreported_jobs(self, reported: list[Job], traffic_sources: list[Check]) -> list[Job]:
        """A rule needs all the traffic sources, in its revision."""
        rules = [job for job in reported if job[0].reads_traffic and job[0].kind is not CheckKind.SETUP]
        revisions = dict.fromkeys(revision for _, revision in rules)
        return [(check, revision) for revision in revisions for check in traffic_sources if not check.reads_traffic]

    def _verdict_without_running(self, check: Check, revision: str) -> CheckResult | None:
        if revision not in self.revisions:
            if self.failure:
                return CheckResult(Outcome.ERROR, self.failure)
            return CheckResult(Outcome.UNTESTED, self._unspoken(revision))
        if reason := self._inapplicable(check, revision):
            return CheckResult(Outcome.SKIPPED, reason)
        return None

    def _unspoken(self, revision: str) -> str:
        return f"the {self.target.role} does not speak {revision}"

    def _inapplicable(self, check: Check, revision: str) -> str:
        return check.inapplicable(revision, self.transport)

    async def _judge(self, job: Job, work: Awaitable[CheckResult]) -> None:
        """Times the work, and keeps its verdict or the one that its exception stands for."""
        started = time.monotonic()
        try:
            verdict = await work
        except Exception as error:
            verdict = result_after(error)
        self._durations[job] = time.monotonic() - started
        self.verdicts[job] = verdict

    def _result(self, check: Check, revision: str, verdict: CheckResult) -> Result:
        result = result_of(
            check,
            verdict,
            server=self.target.name,
            revision=revision,
            transport=self.transport,
            clean=self.clean,
            disclosure=Disclosure.ALL if self.settings.show_bodies else self._disclosure,
            recording=self.recording if self.target.role == "server" else None,
        )
        result.duration = round(self._durations.get((check, revision), 0.0), 4)
        return result


@dataclass(frozen=True)
class PlannedRun:
    target: Target
    open: Callable[[], AbstractAsyncContextManager[Run]]  # finds the revisions; leaving it ends all that it started
    setup: Check  # reports `Run.failure`, and each revision that was asked for and is not spoken
    checks: Sequence[Check]  # each gets an item in each revision
    traffic_sources: Sequence[Check] = ()  # run unreported, to give the selected rules traffic to judge
