"""A server's log, as the terminal shows it and as report.md leaves it out."""

import re

_EXCEPTION = re.compile(r"(?:[\w.$]*(?:Error|Exception)\b(?: \[\w+\])?(?::|$)|panic:|thread .* panicked)")
_PYTHON_FRAME = re.compile(r'\s+File ".*", line \d+')
_OTHER_FRAME = re.compile(r"\s+at \S")
_QUOTED_LOG = re.compile(r"\nThe end of its (?:stderr|output):(?:\n  .*)*")


def gist(log: str) -> list[str]:
    """The first exception, with the place that raised it. Without one, the last lines."""
    lines = log.splitlines()
    first = next((index for index, line in enumerate(lines) if _EXCEPTION.match(line)), None)
    if first is None:
        return [line.strip() for line in lines[-2:]]
    places = [
        *filter(_OTHER_FRAME.match, lines[first + 1 :][:1]),
        *filter(_PYTHON_FRAME.match, reversed(lines[:first])),
    ]
    return [lines[first], *(place.strip() for place in places[:1])]


def without_log(message: str) -> str:
    """The message about a server that exited ends with its log, which may hold anything."""
    return _QUOTED_LOG.sub("\nThe end of its log is in the terminal and in report.html.", message)
