"""The revisions of the protocol and their two eras. Dates sort as text, so `<` compares revisions."""

HANDSHAKE = ("2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25")
STATELESS = ("2026-07-28",)
REVISIONS = HANDSHAKE + STATELESS
PUBLISHED = ("2024-10-07", *REVISIONS)  # SDKs still carry the revision from before the first release
ERAS = {"handshake": HANDSHAKE, "stateless": STATELESS}

META_PREFIX = "io.modelcontextprotocol/"
LISTEN = "subscriptions/listen"


def is_stateless(revision: str) -> bool:
    return revision in STATELESS


def span(text: str) -> tuple[str, ...]:
    """The revisions in `A`, `A..B`, `A..`, `..B` or `..`, ends included, or those of an era."""
    if text in ERAS:
        return ERAS[text]
    first, last = text.split("..", 1) if ".." in text else (text, text)
    return REVISIONS[REVISIONS.index(first or REVISIONS[0]) : REVISIONS.index(last or REVISIONS[-1]) + 1]
