"""A server's log, as the terminal shows it and as report.md leaves it out."""

import re
from collections.abc import Iterator
from itertools import filterfalse, takewhile
from typing import NamedTuple

from mcp_conformance.reports.text import one_line

_EXCEPTION = re.compile(r"(?:[\w.$]*(?:Error|Exception)\b(?: \[\w+\])?(?::|$)|panic:|thread .* panicked)")
_PYTHON_FRAME = re.compile(r'\s+File ".*", line \d+')
_OTHER_FRAME = re.compile(r"\s+at \S")
_LIBRARY = re.compile(r'(?:site|dist)-packages|node_modules|[/\\]lib[/\\]python\d|[ (]node:|"<')
_FILE_AND_LINE = re.compile(r'([^\s/\\"(:]{1,80})(?:", line |:)(\d+)')
_FUNCTION = re.compile(r"\b\w+(?=$| ?\()")
QUOTED_LOG = re.compile(r"\nThe end of its (?:stderr|output):(?:\n  .*)*")  # as `wire.logs.end_of_log` writes it


class _LoggedException(NamedTuple):
    exception: str
    frame: str  # the innermost that is not a library's; empty if there is none


def log_summary(log: str, about: str = "") -> str:
    """One line: an exception, and the file and line that raised it. That is the first from a function which `about`
    names, or else the first of all. Without any exception, the last lines."""
    lines, words = log.splitlines(), set(re.findall(r"\w+", about))
    if not (found := list(_exceptions(lines))):
        return one_line(" ".join(lines[-2:]))
    exception, frame = next((each for each in found if words.intersection(_FUNCTION.findall(each.frame))), found[0])
    places = _FILE_AND_LINE.findall(frame)
    return one_line(exception) + (" ({}:{})".format(*places[-1]) if places else "")


def _exceptions(lines: list[str]) -> Iterator[_LoggedException]:
    """Python gives the frames before the exception, the innermost last. JavaScript and Java give them after it."""
    before: list[str] = []
    for index, line in enumerate(lines):
        if _PYTHON_FRAME.match(line):
            before.append(line)
        elif _EXCEPTION.match(line):
            following = lines[index + 1 :]
            frames = list(takewhile(_OTHER_FRAME.match, following)) or before[::-1]
            yield _LoggedException(line + _continuation(following), next(filterfalse(_LIBRARY.search, frames), ""))
            before = []


def _continuation(following: list[str]) -> str:
    """pydantic names the field on the next line, and says what is wrong with it on an indented one after that."""
    field, problem = [*following, "", ""][:2]
    is_detail = field.isidentifier() and problem.startswith("  ")
    return f": {field}: {problem.partition(' [')[0]}" if is_detail else ""


def without_log(message: str) -> str:
    """The message about a server that exited ends with its log, which may hold anything."""
    return QUOTED_LOG.sub("\nThe end of its log is in the terminal and in report.html.", message)
