import pytest

from mcp_conformance.reports import markdown
from mcp_conformance.reports.logs import log_summary
from mcp_conformance.wire.logs import end_of_log
from tests.reports.samples import report, result
from tests.run.recordings import Conversation

PYTHON = """Traceback (most recent call last):
  File "sdk.py", line 9, in run
  File "shop.py", line 53, in stats
    return starz
NameError: name 'starz' is not defined

The above exception was the direct cause of the following exception:
  File "sdk.py", line 12, in run
sdk.ToolError: Error executing tool stats"""
NODE = "TypeError: row is undefined\n    at get (shop.ts:14:3)\n    at run (sdk.js:1:1)"


IN_A_LIBRARY = """Traceback (most recent call last):
  File "/app/shop.py", line 7, in total
  File "/env/lib/python3.11/site-packages/pydantic/main.py", line 410, in validate
ValidationError: 1 validation error for Total
amount
  Input should be a valid integer [type=int_parsing, input_value='Ann']"""


@pytest.mark.parametrize(
    ("log", "summary"),
    [
        (PYTHON, "NameError: name 'starz' is not defined (shop.py:53)"),
        (NODE, "TypeError: row is undefined (shop.ts:14)"),
        ("Error: no\n    at f (/a/node_modules/b.js:1:1)\n    at g (file:///a/shop.mjs:9:2)", "Error: no (shop.mjs:9)"),
        (
            IN_A_LIBRARY,
            "ValidationError: 1 validation error for Total: amount: Input should be a valid integer (shop.py:7)",
        ),
        ("one\ntwo\nthree", "two three"),
    ],
)
def test_a_log_is_summed_up_by_its_first_exception_and_the_authors_own_line(log, summary):
    assert log_summary(log) == summary


@pytest.mark.parametrize("outcome", ["error", "untested"])
def test_the_markdown_report_has_no_log(outcome):
    conversation = Conversation()
    conversation.call("tools/list", result={}, stderr="customer Ann\n\nowes 500")
    message = f"it exited{end_of_log(conversation.connection)}\nand stayed down"
    page = markdown.render(report(result(outcome=outcome, message=message)))
    assert ("Ann" in page, "owes" in page, "stayed down" in page) == (False, False, True)


def test_of_overlapping_calls_the_named_ones_exception_is_chosen():
    assert log_summary(f"{NODE}\n{PYTHON}", "stats").startswith("NameError")
