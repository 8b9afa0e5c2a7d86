"""What hosts will make of a server's tools: advice, and a check for each host that the user names."""

from dataclasses import dataclass

from mcp_conformance.checks.check import Check, CheckKind, CheckResult, summarize
from mcp_conformance.checks.exceptions import NotApplicableError, NotTestableError
from mcp_conformance.reports.model import HostFinding, Outcome
from mcp_conformance.rules.server.hosts import host_findings
from mcp_conformance.servers.active import ActiveCheck
from mcp_conformance.servers.context import ServerContext
from mcp_conformance.wire.profile import Profile


async def findings_for(context: ServerContext) -> dict[str, list[HostFinding]]:
    target = context.endpoint.target
    return findings_in(context.profile, target.name if target.from_config else "")


def findings_in(profile: Profile, config_entry: str = "") -> dict[str, list[HostFinding]]:
    """Empty where the tools are not known."""
    listing = profile.listings.get("tools/list")
    if not listing or listing.pages[0].result is None:
        return {}
    # Hosts put the name of the config entry before each tool's. Without one, the server's own is the best guess.
    name, instructions = config_entry or str(profile.identity.get("name", "")), profile.introduction.get("instructions")
    return host_findings(name, listing.items, instructions if isinstance(instructions, str) else "")


@dataclass(frozen=True, kw_only=True, eq=False)
class HostCheck(ActiveCheck):
    host: str

    reads_traffic: bool = True

    async def run(self, context: ServerContext) -> CheckResult:
        return self.evaluate(context.profile, await context.once(findings_for))

    def evaluate(self, profile: Profile, findings: dict[str, list[HostFinding]]) -> CheckResult:
        if "tools/list" not in profile.listings:
            raise NotApplicableError("the server does not declare tools")
        if not findings:
            raise NotTestableError("the tools could not be listed", profile.listings["tools/list"].pages[0])
        misses = [
            CheckResult(
                Outcome.FAILED,
                f"{found.tool or 'the server'}: {found.message}. {found.fix}",
                offenders=[f"{found.rule} {found.tool}".strip()],
            )
            for found in findings[self.host]
            if found.binding
        ]
        return summarize(misses, len(profile.items("tools/list"))) if misses else CheckResult(Outcome.PASSED)


def host_check(host: str) -> Check:
    return HostCheck(
        id=f"hosts/{host}", title=f"The host {host} accepts the server's tools", host=host, kind=CheckKind.HOST
    )
