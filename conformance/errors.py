"""Errors that reach the user as one message, with no traceback."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(Exception):
    """An option or a file of the user's is wrong."""


class SetupError(Exception):
    """A server could not be started or reached, so nothing is known about it."""


def nearest(word: object, known: Iterable[str]) -> str:
    """The end of a message about an unknown word: the likeliest valid one, or a short list of them all."""
    by_lower = {name.lower(): name for name in known}
    short = len(by_lower) <= 20
    if close := get_close_matches(str(word).lower(), by_lower, n=1, cutoff=0.55 if short else 0.4):
        return f"; did you mean '{by_lower[close[0]]}'?"
    return f"; use one of: {', '.join(by_lower.values())}" if by_lower and short else ""
