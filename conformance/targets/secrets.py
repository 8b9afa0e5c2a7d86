"""Hides secrets. Every text passes `Mask` and `printable` before anyone sees it."""

from bisect import bisect_left, insort
from collections.abc import Callable, Iterable, Iterator

from mcp_conformance.targets.escapes import layers
from mcp_conformance.targets.sensitive import SHORT, in_own_environment, is_distinctive, secrets_of
from mcp_conformance.targets.target import Target

HIDDEN = "***"
_PREFIX = 3  # characters by which secrets are indexed; fewer before an ellipsis tell nothing


class Mask:
    """Hides the secrets of some targets, those of our own environment, and those that it is given later.

    Its time grows with the text and not with the number of secrets. One thread may add while others mask.
    """

    def __init__(self, targets: Iterable[Target] = (), secrets: Iterable[str] = ()) -> None:
        self._secrets: set[str] = set()
        self._sorted: list[str] = []
        self._lengths: dict[str, frozenset[int]] = {}  # of the secrets with each prefix
        self._prefix_sizes = frozenset[int]()
        self._longest = 0
        for secret in in_own_environment().union(secrets, *map(secrets_of, targets)):
            self._index(secret)

    def add(self, *values: str) -> None:
        """Learns values seen in traffic, such as session ids, cookies and tokens. One as short as `1` or `en-US` is
        ignored: it protects nothing, and hiding it would garble other text."""
        for value in values:
            if value not in self._secrets and is_distinctive(value):
                self._index(value)

    def __call__(self, text: str, hide: Callable[[str], str] = lambda secret: HIDDEN) -> str:
        """`hide` gives the replacement for a secret, as the text spells it."""
        spans = {(offsets[start], offsets[end]) for plain, offsets in layers(text) for start, end in self._find(plain)}
        pieces, shown_from = [], 0
        for start, end in sorted(spans, key=lambda span: (span[0], -span[1])):
            if start >= shown_from:
                pieces += [text[shown_from:start], hide(text[start:end])]
            shown_from = max(shown_from, end)
        return "".join(pieces) + text[shown_from:]

    def _index(self, secret: str) -> None:
        for form, _ in layers(secret):  # a secret may hold what looks like an escape
            if form.strip() and form not in self._secrets:
                prefix = form[:_PREFIX]
                self._secrets.add(form)
                insort(self._sorted, form)
                self._lengths[prefix] = self._lengths.get(prefix, frozenset()) | {len(form)}
                self._prefix_sizes |= {len(prefix)}
                self._longest = max(self._longest, len(form))

    def _find(self, text: str) -> Iterator[tuple[int, int]]:
        for size in self._prefix_sizes:
            for start in [at for at in range(len(text) - size + 1) if text[at : at + size] in self._lengths]:
                for length in self._lengths[text[start : start + size]]:
                    end = start + length
                    whole = end <= len(text) and text[start:end] in self._secrets
                    if whole and (length >= SHORT or _is_word(text, start, end)):
                        yield start, end
                end = text.find("…", start + _PREFIX, start + self._longest)
                if end > 0 and self._begins_a_secret(text[start:end]):
                    yield start, end

    def _begins_a_secret(self, text: str) -> bool:
        index = bisect_left(self._sorted, text)
        return index < len(self._sorted) and self._sorted[index].startswith(text)


def _is_word(text: str, start: int, end: int) -> bool:
    return not (text[start - 1 : start].isalnum() or text[end : end + 1].isalnum())
