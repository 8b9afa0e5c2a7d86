"""The summary fits a screen, and -v shows all that it folds."""

from mcp_conformance.plugin.summary import ServerSummary
from mcp_conformance.reports.model import Report, Server, Usage
from tests.reports.samples import result

TRACE = 'Traceback:\n  File "/app/shop.py", line {0}, in broken{0}\nKeyError: {0}'


def summary(*, verbose):
    rows = [Usage("tool", f"broken{n}", 2, 0, 2, f"Error in broken{n}", stderr=TRACE.format(n)) for n in range(5)]
    rows += [Usage("tool", f"fine{n}", 3, 3) for n in range(20)]
    server = Server("shop", "stdio", ["2026-07-28"], usage=rows, notes=[f"Note {n}." for n in range(5)])
    message = "\n".join(f'tools/call broken{n}: "Error in broken{n}"' for n in range(4)) + "\n(4 findings)"
    offenders = [f"tools/call broken{n}" for n in range(4)]
    results = [result("tools/no-crash", "warned", message=message, offenders=offenders, advice="Handle it.")]
    results += [result(f"tools/check{n}", "untested", message=f"reason {n}") for n in range(9)]
    lines = ServerSummary(Report([server], results), server, strict=False, verbose=verbose).lines()
    return "\n".join(line.text for line in lines)


def test_five_bugs_fit_a_screen_each_with_its_exception_and_line():
    text = summary(verbose=False)
    assert len(text.splitlines()) <= 17
    assert [n for n in range(5) if f"KeyError: {n} (shop.py:{n})" not in text] == []
    assert [text.count(f"Error in broken{n}") for n in range(5)] == [1] * 5
    assert "fine0, fine1" in text
    assert [text.count(f"tools/call broken{n}") for n in range(4)] == [1, 0, 0, 0]


def test_verbose_shows_what_was_folded():
    text = summary(verbose=True)
    assert [part for part in ("tool fine19", "reason 8", "Note 4.", "(4 findings)") if part not in text] == []
