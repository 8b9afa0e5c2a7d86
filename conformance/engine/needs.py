"""A scenario's prerequisites that only the server can settle."""

from mcp_conformance.client.lane import Lane
from mcp_conformance.client.listings import LISTS
from mcp_conformance.client.obstacles import NotApplicableError, NotTestableError
from mcp_conformance.engine.matcher import mismatch
from mcp_conformance.jsondata import Object


def require(needs: Object, lane: Lane) -> None:
    if missed := mismatch(needs.get("capabilities", {}), lane.capabilities):
        declares = "does not declare" if missed.found in ("nothing", "false") else "declares"
        raise NotApplicableError(f"the server {declares} {'.'.join(map(str, missed.path)) or 'what it is about'}")
    if "server" in needs and (missed := mismatch(needs["server"], lane.facts)):
        raise NotApplicableError(f"it is for another kind of server ({missed})")
    for method, kind in LISTS.items():
        wanted = needs.get(kind.noun, [])
        for name in [wanted] if isinstance(wanted, str) else wanted:
            listing = lane.listings.get(method)
            if listing and listing.pages[0].result is None:
                raise NotTestableError(f"{method} got {listing.pages[0].outcome}", listing.pages[0])
            if not listing or name not in listing.names:
                raise NotApplicableError(f"the server has no {kind.noun} {name}")
