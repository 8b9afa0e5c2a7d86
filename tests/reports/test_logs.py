import pytest

from mcp_conformance.reports import markdown
from mcp_conformance.reports.logs import gist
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


@pytest.mark.parametrize(
    ("log", "lines"),
    [
        (PYTHON, ["NameError: name 'starz' is not defined", 'File "shop.py", line 53, in stats']),
        (NODE, ["TypeError: row is undefined", "at get (shop.ts:14:3)"]),
        ("one\ntwo\nthree", ["two", "three"]),
    ],
)
def test_the_gist_of_a_log_is_its_first_exception(log, lines):
    assert gist(log) == lines


@pytest.mark.parametrize("outcome", ["error", "untested"])
def test_the_markdown_report_has_no_log(outcome):
    conversation = Conversation()
    conversation.call("tools/list", result={}, stderr="customer Ann\n\nowes 500")
    message = f"it exited{end_of_log(conversation.connection)}\nand stayed down"
    page = markdown.render(report(result(outcome=outcome, message=message)))
    assert ("Ann" in page, "owes" in page, "stayed down" in page) == (False, False, True)


def test_of_overlapping_calls_the_named_ones_exception_is_chosen():
    assert gist(f"{NODE}\n{PYTHON}", "stats")[0].startswith("NameError")
