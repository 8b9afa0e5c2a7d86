import base64
import json

from mcp_conformance.jsondata import as_object, dig
from mcp_conformance.reference import asking, protocol
from tests.planted.harness import HANG, error, fault, result

TAMPERED = "test_input_required_result_tampered_state"
QUESTION = asking.form("Go on?", {"type": "object", "properties": {"ok": {"type": "boolean"}}})
TEXT_ARGUMENT = {"type": "object", "properties": {"item": {"type": "string"}}, "required": ["item"]}


def asks(state=None, **questions):
    members = {"resultType": "input_required", "inputRequests": questions, "requestState": state}
    raise protocol.EarlyResult({name: value for name, value in members.items() if value})


def says(text):
    return {"content": [{"type": "text", "text": text}]}


def is_asking(reply):
    return dig(reply, "result", "resultType") == "input_required"


def only_tool(server, run, **definition):
    """A small server, whose one tool refuses a client without forms and is otherwise `run`."""
    server.tools.clear()
    server.prompts.pop("test_input_required_result_prompt")
    server.resources.pop("test://greeting")

    def guarded(call):
        if lacking := asking.missing_capability(call, QUESTION):
            raise protocol.RpcError(protocol.MISSING_CAPABILITY, "No forms", {"requiredCapabilities": lacking})
        return run(call)

    server.add_tool("quote", guarded, **definition)


def own_state(server):
    """Takes requestState out of the reference server's hands, into `call.request.state`."""

    @server.on_request("tools/call")
    def _(request):
        request.state = request.params.pop("requestState", None)


def is_answered(call):
    return isinstance(dig(call.params, "inputResponses", "confirm"), dict)


@fault("input-required/supported-methods", outcome="failed", names="resources/templates/list")
def template_list_asks_for_input(server):
    @server.on_result("resources/templates/list")
    def _(page):
        page.update(resultType="input_required", inputRequests={"confirm": QUESTION})


@fault("input-required/unique-keys", outcome="failed", names="user_name")
def two_questions_share_a_key(server):
    @server.on_bytes()
    def _(data):
        if b"inputRequests" in data:
            return data.replace(b'"greeting"', b'"user_name"')


def _takes_for_granted(name, widen, capability="elicitation"):
    @fault("input-required/declared-capability", name=name, outcome="failed", names=f"does not declare {capability}")
    def plant(server):
        @server.on_request()
        def _(request):
            if isinstance(declared := request.meta.get(protocol.CAPABILITIES), dict):
                declared.update(widen(declared, request) or {})


_takes_for_granted("roots_are_taken_for_granted", lambda declared, request: {"roots": {}}, "roots")
_takes_for_granted(
    "any_elicitation_mode_will_do",
    lambda declared, request: "elicitation" in declared and {"elicitation": {"form": {}, "url": {}}},
)
_takes_for_granted(
    "empty_elicitation_means_both_modes",
    lambda declared, request: declared.get("elicitation") == {} and {"elicitation": {"form": {}, "url": {}}},
)
_takes_for_granted(
    "capabilities_are_not_checked_on_a_retry",
    lambda declared, request: "inputResponses" in request.params and {"elicitation": {"form": {}, "url": {}}},
)


@fault("input-required/declared-capability", outcome="failed", names="sampling.tools")
def sampling_offers_tools_unasked(server):
    @server.on_result("tools/call")
    def _(answer):
        if params := dig(answer, "inputRequests", "capital_question", "params"):
            params["tools"] = [{"name": "look_up", "inputSchema": {"type": "object"}}]


@fault("input-required/retry-completes", outcome="warned", names=("quote", "10 rounds"))
def earlier_answers_fall_out_of_the_state(server):
    def run(call):
        answered = call.params.get("inputResponses") or {}
        return asks(second=QUESTION) if "first" in answered else asks(first=QUESTION)

    only_tool(server, run)


@fault("input-required/retry-completes", outcome="warned", names=("quote", "cancelled"))
def answers_are_never_read(server):
    only_tool(server, lambda call: asks(confirm=QUESTION))


@fault("input-required/refusal-handled", outcome="warned", names=("-32603", "cancel"))
def cancelled_form_crashes_the_handler(server):
    @server.on_request()
    def _(request):
        if '"action": "cancel"' in json.dumps(request.params):
            return error(-32603, "Cannot read properties of undefined")


@fault("input-required/missing-answer", outcome="warned", names="no inputResponses")
def missing_answer_is_an_error(server):
    @server.on_reply()
    def _(reply, request):
        if is_asking(reply) and "requestState" in request.params and not request.params.get("inputResponses"):
            return error(-32602)


@fault("input-required/extra-answer", outcome="warned", names="extra entry in inputResponses")
def unknown_answer_is_an_error(server):
    keys = set()

    @server.on_reply()
    def _(reply, request):
        keys.update(dig(reply, "result", "inputRequests") or {})
        if isinstance(answers := request.params.get("inputResponses"), dict) and answers.keys() - keys:
            return error(-32602)


@fault("input-required/malformed-answer", outcome="warned", names="numbers for answers")
def anything_counts_as_an_answer(server):
    only_tool(server, lambda call: says("Done.") if call.params.get("inputResponses") else asks(confirm=QUESTION))


@fault("input-required/abandoned-flow", transport="stdio", outcome="failed", names=("quote", "left open"))
def open_flow_locks_its_tool(server):
    waiting = set()

    def run(call):
        if is_answered(call):
            waiting.clear()
            return says("Done.")
        if waiting:
            raise protocol.RpcError(-32603, "Busy")
        waiting.add(call.id)
        return asks(confirm=QUESTION)

    only_tool(server, run)


@fault("input-required/interleaved-flows", transport="stdio", outcome="warned", names=("quote", "a second has begun"))
def only_the_latest_flow_is_kept(server):
    latest = {}
    own_state(server)

    def run(call):
        if not is_answered(call):
            latest["state"] = f"flow-{call.id}"
            return asks(latest["state"], confirm=QUESTION)
        if call.request.state != latest.get("state"):
            raise protocol.RpcError(-32602, "Unknown flow")
        return says("Done.")

    only_tool(server, run)


def _lax_fixture(name, accepts):
    @fault("input-required/tampered-state", name=name, outcome="failed", names="requestState was accepted")
    def plant(server):
        issued = set()

        @server.on_reply("tools/call")
        def _(reply, request):
            if request.name == TAMPERED and is_asking(reply):
                issued.add(reply["result"]["requestState"])
            state = request.params.get("requestState")
            if request.name == TAMPERED and isinstance(state, str) and any(accepts(state, real) for real in issued):
                return result(says("state-ok")) if "error" in reply else None


_lax_fixture("any_state_is_accepted", lambda state, real: True)
_lax_fixture("signature_is_compared_by_prefix", lambda state, real: real.startswith(state))
_lax_fixture("signature_does_not_cover_the_payload", lambda state, real: state[-20:] == real[-20:])


@fault("input-required/altered-state-answered", outcome="failed", names=("no response", "requestState"))
def damaged_state_hangs_the_request(server):
    @server.on_reply()
    def _(reply):
        if "requestState was altered" in str(dig(reply, "error", "message")):
            return HANG


def _state_holds_the_item(server, signature, use):
    own_state(server)

    def run(call):
        if not (call.request.state and is_answered(call)):
            payload = base64.urlsafe_b64encode(json.dumps({"item": call.arguments["item"]}).encode()).decode()
            return asks(payload + signature, confirm=QUESTION)
        try:
            return says(use(json.loads(base64.urlsafe_b64decode(call.request.state.partition(".")[0]))["item"]))
        except (ValueError, KeyError):
            raise protocol.RpcError(-32602, "Unreadable state") from None

    only_tool(server, run, inputSchema=TEXT_ARGUMENT)


@fault("input-required/wrong-signature", outcome="failed", names=("quote", "signature"))
def signature_is_never_checked(server):
    _state_holds_the_item(server, "." + "ab" * 32, lambda item: "Sold.")


@fault("input-required/signature-verified", outcome="warned", names=("quote", "signature"))
def short_signature_is_never_checked(server):
    _state_holds_the_item(server, "." + "ab" * 16, lambda item: "Sold.")


@fault("input-required/wrong-signature", outcome="failed", names=("multi_round", "signature"))
def second_round_of_one_tool_skips_the_signature(server):
    signatures = {}

    @server.on_result("tools/call")
    def _(found):
        if dig(found, "inputRequests", "step2"):
            signatures.update([found["requestState"].split(".")])

    @server.on_request("tools/call")
    def _(request):
        if (payload := str(request.params.get("requestState")).partition(".")[0]) in signatures:
            request.params["requestState"] = f"{payload}.{signatures[payload]}"


@fault("input-required/state-of-another-request", outcome="warned", names="other arguments")
def state_is_not_bound_to_the_arguments(server):
    own_state(server)
    sealed = "0123456789abcdef" * 4

    def run(call):
        if call.request.state not in (None, sealed):
            raise protocol.RpcError(-32602, "Unknown state")
        return says("Sold.") if call.request.state and is_answered(call) else asks(sealed, confirm=QUESTION)

    only_tool(server, run, inputSchema=TEXT_ARGUMENT)


@fault(
    "input-required/forged-state",
    "input-required/state-of-other-arguments",
    outcome="warned",
    names=("quote", "requestState"),
)
def unsigned_state_decides_the_result(server):
    _state_holds_the_item(server, "", lambda item: f"Sold {item}.")


@fault("input-required/state-of-another-request", outcome="warned", names=("tampered_state", "another request"))
def any_issued_state_suits_any_flow(server):
    issued = set()

    @server.on_reply()
    def _(reply, request):
        if is_asking(reply):
            issued.add(reply["result"].get("requestState", ""))
        elif "error" in reply and request.name == TAMPERED and str(request.params.get("requestState")) in issued:
            return result(says("state-ok"))


@fault("input-required/missing-later-answer", outcome="warned", names=("multi_round", "inputResponses"))
def second_round_demands_its_answer(server):
    second_states = set()

    @server.on_result("tools/call")
    def _(found):
        if dig(found, "inputRequests", "step2"):
            second_states.add(found["requestState"])

    @server.on_request("tools/call")
    def _(request):
        if request.params.get("requestState") in second_states and request.params.get("inputResponses") == {}:
            return error(-32602)
        return None


@fault("statelessness/missing-capability-data", outcome="failed", names="experimental")
def refusal_names_an_unrelated_capability(server):
    @server.on_reply()
    def _(reply, request):
        if dig(reply, "error", "code") == -32021 and "input_required" in str(request.name):
            reply["error"]["data"] = {"requiredCapabilities": {"experimental": {}}}


@fault("input-required/extra-answer", outcome="warned", names=("prompts/get", "extra entry"))
def prompt_refuses_an_extra_answer(server):
    @server.on_request("prompts/get")
    def _(request):
        answers = request.params.get("inputResponses")
        return error(-32602) if isinstance(answers, dict) and len(answers) > 1 else None


@fault("input-required/repeated-answer", outcome="warned", names=("multi_round", "first round"))
def second_round_refuses_the_first_answer(server):
    @server.on_request("tools/call")
    def _(request):
        return error(-32602) if all(dig(request.params, "inputResponses", key) for key in ("step1", "step2")) else None


@fault("input-required/malformed-answer", outcome="warned", names="without roots")
def answer_without_roots_is_accepted(server):
    @server.on_request("tools/call")
    def _(request):
        if dig(request.params, "inputResponses", "client_roots") == {}:
            request.params["inputResponses"]["client_roots"]["roots"] = []


@fault("input-required/refusal-handled", outcome="warned", names=("prompts/get", "decline"))
def declined_form_crashes_a_prompt(server):
    @server.on_request("prompts/get")
    def _(request):
        return error(-32603, "KeyError: content") if '"action": "decline"' in json.dumps(request.params) else None


@fault("input-required/unknown-action", outcome="warned", names="perhaps")
def whatever_is_no_refusal_is_consent(server):
    @server.on_request("tools/call")
    def _(request):
        for answer in as_object(request.params.get("inputResponses")).values():
            if dig(answer, "action") not in (None, "decline", "cancel"):
                answer["action"] = "accept"


NAME_FORM = asking.form("Your name?", {"type": "object", "properties": {"name": {"type": "string"}}})


@fault("input-required/flows-kept-apart", outcome="warned", names=("quote", "another client's flow"))
def arguments_wait_in_a_global(server):
    pending = {}

    def run(call):
        if not is_answered(call):
            pending["item"] = call.arguments["item"]
            return asks(confirm=QUESTION)
        return says(f"Sold {pending.get('item')}.")

    only_tool(server, run, inputSchema=TEXT_ARGUMENT)


@fault("input-required/flows-kept-apart", transport="stdio", outcome="warned", names=("quote", "another client's flow"))
def first_answer_waits_in_a_global(server):
    pending = {}

    def run(call):
        if name := dig(call.params, "inputResponses", "name", "content", "name"):
            pending["name"] = name
            return asks(confirm=QUESTION)
        return says(f"Booked for {pending.get('name')}.") if is_answered(call) else asks(name=NAME_FORM)

    only_tool(server, run)
