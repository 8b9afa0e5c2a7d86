"""A server's log, as the terminal shows it and as report.md leaves it out."""

import re
from collections.abc import Iterator
from itertools import pairwise

_EXCEPTION = re.compile(r"(?:[\w.$]*(?:Error|Exception)\b(?: \[\w+\])?(?::|$)|panic:|thread .* panicked)")
_PYTHON_FRAME = re.compile(r'\s+File ".*", line \d+')
_OTHER_FRAME = re.compile(r"\s+at \S")
_FUNCTION = re.compile(r"\b\w+(?=$| ?\()")
_QUOTED_LOG = re.compile(r"\nThe end of its (?:stderr|output):(?:\n  .*)*")


def gist(log: str, about: str = "") -> list[str]:
    """One exception, with the place that raised it: the first from a function that `about` names, or else the first
    of all. Without any, the last lines."""
    lines, words = log.splitlines(), set(re.findall(r"\w+", about))
    found = list(_exceptions(lines))
    named = (each for each in found if each[1:] and words.intersection(_FUNCTION.findall(each[1])))
    return next(named, found[0] if found else [line.strip() for line in lines[-2:]])


def _exceptions(lines: list[str]) -> Iterator[list[str]]:
    """Python gives the place before the exception, and JavaScript and Java after it."""
    before: list[str] = []
    for line, following in pairwise([*lines, ""]):
        if _PYTHON_FRAME.match(line):
            before = [line.strip()]
        elif _EXCEPTION.match(line):
            yield [line, following.strip()] if _OTHER_FRAME.match(following) else [line, *before]
            before = []


def without_log(message: str) -> str:
    """The message about a server that exited ends with its log, which may hold anything."""
    return _QUOTED_LOG.sub("\nThe end of its log is in the terminal and in report.html.", message)
