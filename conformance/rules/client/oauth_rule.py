"""What the rules on a client's OAuth share. Each goes over some steps of every flow in the recording."""

from collections.abc import Callable

from mcp_conformance.checks.exceptions import NotApplicableError
from mcp_conformance.rules.rule import Findings, Violation, rule
from mcp_conformance.rules.traffic import Traffic, cached
from mcp_conformance.wire.oauth import split_origin
from mcp_conformance.wire.oauth_flow import Flow, Kind, Step, flows_of

NO_OAUTH = "the client does not use OAuth, which is optional"
_STEPS_JUDGED = 50  # of each flow; only a client that keeps authorizing makes more
ONWARD = (Kind.REGISTRATION, Kind.AUTHORIZATION, Kind.TOKEN)

StepJudge = Callable[[Step], Findings]


@cached
def flows(traffic: Traffic) -> list[Flow]:
    return [flow for flow in flows_of(traffic.recording, traffic.revision) if flow.uses_oauth]


def steps(traffic: Traffic, where: Callable[[Step], object]) -> list[Step]:
    if not flows(traffic):
        raise NotApplicableError(NO_OAUTH)
    return [step for flow in flows(traffic) for step in flow.steps[:_STEPS_JUDGED] if where(step)]


def oauth_rule(
    name: str, *, where: Callable[[Step], object], absent: str = "", implied_by: str = ""
) -> Callable[[StepJudge], StepJudge]:
    """Registers `client/authorization/NAME`, which checks the requirement of that name. Its title is the docstring."""

    def add(judge: StepJudge) -> StepJudge:
        @rule(
            f"client/authorization/{name}",
            (judge.__doc__ or name).removesuffix("."),
            live_only=True,  # a host reaches its authorization server past the recorder
            over=lambda traffic: steps(traffic, where),
            absent=absent,
            implied_by=(f"client/authorization/{implied_by}",) if implied_by else (),
        )
        def each(step: Step, traffic: Traffic) -> Findings:
            for found in judge(step):
                yield step_violation(step, found) if isinstance(found, str) else found

        return judge

    return add


def step_violation(step: Step, text: str) -> Violation:
    return Violation(text, step.call, step.label)


def is_a(*kinds: Kind) -> Callable[[Step], bool]:
    return lambda step: step.kind in kinds and (step.served or step.is_mcp)


is_authorization = is_a(Kind.AUTHORIZATION)


def is_exchange(step: Step) -> bool:
    """Whether it redeems a code, or is a token request that names no grant."""
    return step.kind is Kind.TOKEN and step.served and step.grant in ("authorization_code", "")


def authorization_of(exchange: Step) -> Step | None:
    """The request that got the code; for a code that was never issued, the latest one."""
    issued = exchange.flow.issued("code").get(exchange.parameters.get("code", ""))
    return issued or next(reversed(exchange.earlier(Kind.AUTHORIZATION)), None)


def identifies(resource: object, url: str) -> bool:
    """Whether a resource identifier is the server's URL, or one that the URL lies under."""
    (origin, path), (server_origin, server_path) = split_origin(str(resource)), split_origin(url)
    return origin == server_origin and f"{server_path}/".startswith(f"{path}/")
