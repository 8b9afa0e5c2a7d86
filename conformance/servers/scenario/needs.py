"""A scenario's prerequisites that only the server can settle."""

from mcp_conformance.checks.exceptions import NotApplicableError, NotTestableError
from mcp_conformance.checks.matcher import mismatch
from mcp_conformance.checks.values import words
from mcp_conformance.jsondata import Object
from mcp_conformance.servers.context import ServerContext
from mcp_conformance.wire.listings import LISTS


def require(needs: Object, context: ServerContext) -> None:
    if missed := mismatch(needs.get("capabilities", {}), context.profile.capabilities):
        declares = "does not declare" if missed.found in ("nothing", "false") else "declares"
        raise NotApplicableError(f"the server {declares} {'.'.join(map(str, missed.path)) or 'what it is about'}")
    if "server" in needs and (missed := mismatch(needs["server"], context.facts)):
        raise NotApplicableError(f"it is for another kind of server ({missed})")
    for method, kind in LISTS.items():
        for name in words(needs.get(kind.noun, [])):
            listing = context.profile.listings.get(method)
            if listing and listing.pages[0].result is None:
                raise NotTestableError(f"{method} got {listing.pages[0].outcome}", listing.pages[0])
            if not listing or name not in listing.names:
                raise NotApplicableError(f"the server has no {kind.noun} {name}")
