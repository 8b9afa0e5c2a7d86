"""What is known so far about a server's refusals: which are genuine, and which come from a limit. It sends nothing."""

from collections import defaultdict
from collections.abc import Iterable

from mcp_conformance.jsondata import brief
from mcp_conformance.servers.driver.refusals.kinds import (
    RefusalKind,
    Wording,
    blames_request,
    is_prerequisite,
    kind_of,
    wording_of,
)
from mcp_conformance.servers.driver.refusals.served import ServedRequests, is_repeatable
from mcp_conformance.servers.driver.requests import Request
from mcp_conformance.transports.backoff import Backoff
from mcp_conformance.transports.channel import annotate
from mcp_conformance.wire.conversation import Call
from mcp_conformance.wire.recording import Recording

_SHORTEST_EXPECTED_WAIT_SECONDS = 2.0


class Refusals:
    """One for each server."""

    def __init__(self, recording: Recording, backoff: Backoff) -> None:
        self._recording, self._backoff = recording, backoff
        self._served = ServedRequests()
        self._refused = defaultdict[Wording, dict[Call, None]](dict)
        self._longest_waits: dict[RefusalKind | None, float] = {}  # for each kind that a limit was seen to use
        self._limit_wordings: set[Wording] = set()
        self._genuine_wordings: set[Wording] = set()
        self.lasting_limit: RefusalKind | None = None  # a limit that refuses everything, and that waiting has not ended
        self.genuine: set[Call] = set()  # an experiment showed no limit behind them
        self.first_over_quota: Call | None = None
        self.retried: set[Call] = set()  # another call stands in for each
        self.session_endings: set[RefusalKind | None] = set()  # the kinds that were taken for the end of a session

    def note(self, call: Call, request: Request) -> None:
        """Takes in the outcome of a call."""
        if kind_of(call):
            self.review([call])
        elif call.result is not None or call.status:
            self._backoff.note_success(call.method)
            self._served.add(call, request)
            if call.result is not None:
                self.lasting_limit = None

    def review(self, calls: Iterable[Call]) -> None:
        """Takes in the refusals among calls, including those that nobody waited for."""
        for call in filter(kind_of, calls):
            self._refused[wording_of(call)][call] = None
            if self.is_temporary(call):
                self.attribute_to_limit(call)

    def has_limit_like(self, call: Call) -> bool:
        """Whether a limit was seen to refuse with the same status and code."""
        return kind_of(call) in self._longest_waits

    def has_limit_wording(self, call: Call) -> bool:
        return wording_of(call) in self._limit_wordings

    def is_temporary(self, call: Call) -> bool:
        """Whether earlier experiments are enough to attribute a refusal to a limit."""
        if not kind_of(call) or call in self.genuine:
            return False
        if call.method == "initialize" and kind_of(call) in self.session_endings:  # though it names no session
            return self._served.has(call)
        if kind_of(call) == self.lasting_limit or (self.has_limit_like(call) and self._served.has(call)):
            return True
        return self.has_limit_wording(call) and wording_of(call) not in self._genuine_wordings

    def is_known_error(self, call: Call) -> bool:
        """Whether earlier experiments are enough to take a refusal as genuine."""
        return call in self.genuine or (wording_of(call) in self._genuine_wordings and not self.has_limit_wording(call))

    def needs_experiment(self, call: Call) -> bool:
        """Whether a refusal is worth an experiment before any check has missed on it."""
        if self._served.has(call) or is_prerequisite(call):
            return True
        if self.is_known_error(call):
            return False
        # Tools refuse many arguments. A round of a flow, or a call that may write, gets no other confirmation.
        is_routine = call.method == "tools/call" and call.reply and (call.error is None or is_repeatable(call))
        return self.has_limit_like(call) or (
            call.valid and call.is_request and not (blames_request(call) or is_routine)
        )

    def is_in_doubt(self, call: Call) -> bool:
        """Whether a limit could explain a refusal, and no experiment has ruled that out."""
        return self.has_limit_like(call) and not self.is_known_error(call)

    def is_first_of_its_kind(self, call: Call) -> bool:
        return next(iter(self._refused.get(wording_of(call), ())), None) is call

    def has_served(self, call: Call) -> bool:
        """Whether any request of its method has got a result."""
        connections = self._recording.judged_in(call.connection.judged_in)
        return any(sent.result is not None for each in connections for sent in each.calls if sent.method == call.method)

    @property
    def has_served_handshake(self) -> bool:
        return any(each.handshake for each in self._recording.connections)

    def control_for(self, call: Call) -> Request | None:
        """A harmless request that a limit behind this refusal would refuse too. The call itself may be any."""
        return self._served.most_like(call)

    def longest_expected_wait(self, call: Call) -> float:
        """The seconds after which a refusal has lasted longer than the limit would explain."""
        return max(_SHORTEST_EXPECTED_WAIT_SECONDS, 2 * self._longest_waits.get(kind_of(call), 0.0))

    def learn_limit(self, calls: list[Call], waited: float = 0.0) -> None:
        """These refusals, all of one kind, came from a limit. Earlier ones are reconsidered."""
        kind, wordings = kind_of(calls[0]), set(map(wording_of, calls))
        affected = wordings - self._limit_wordings
        if kind not in self._longest_waits:  # those taken as genuine before were examined with less care
            affected = {wording for wording in self._refused if wording[0] == kind}
            self._genuine_wordings -= affected
            self.genuine = {call for call in self.genuine if kind_of(call) != kind}
        self._longest_waits[kind] = max(waited, self._longest_waits.get(kind, 0.0))
        self._limit_wordings |= wordings
        for call in calls:
            self.attribute_to_limit(call)
        self.review([call for wording in affected for call in self._refused[wording]])

    def learn_quota(self, control: Call) -> None:
        """This control was still refused when the time for waiting had run out."""
        self.first_over_quota = self.first_over_quota or control
        self.learn_limit([control], self._backoff.budget)

    def learn_error(self, call: Call) -> None:
        """This refusal is about its request, and so is each later one in its words."""
        self.mark_genuine(call)
        self._genuine_wordings.add(wording_of(call))

    def mark_genuine(self, call: Call) -> None:
        self.genuine.add(call)
        annotate(self._recording, call, disregarded="")

    def forget_served(self, call: Call) -> None:
        """For a request that is now refused for good, and so is no control any more."""
        self._served.remove(call)

    def attribute_to_limit(self, call: Call) -> None:
        said = f" {brief(call.error_text)}" if call.error_text else ""
        got = "a result with isError" if call.result is not None else call.outcome
        self.disregard(call, f"it got {got}{said}, as did a request that the server had served before")

    def disregard(self, call: Call, reason: str) -> None:
        if not call.disregarded:
            annotate(self._recording, call, disregarded=reason)
