"""What a web application around the server answers where clients look for OAuth metadata."""

from urllib.parse import urljoin

from mcp_conformance.checks.exceptions import NotTestableError
from mcp_conformance.servers.checks import Cases, ServerContext, check
from mcp_conformance.servers.checks.authorization.documents import fetch
from mcp_conformance.wire.oauth import OAUTH_ROUTE, RESOURCE_ROUTE


@check("deployment/catch-all-page")
async def catch_all_page(context: ServerContext, cases: Cases) -> None:
    """The well-known OAuth paths do not lead to a web page."""
    pages = []
    for route in (RESOURCE_ROUTE + context.url.path.rstrip("/"), OAUTH_ROUTE):
        document = await fetch(context, urljoin(context.url.geturl(), route))
        if document.problem:
            raise NotTestableError(document.problem)
        if not document.http.succeeded or document.http.media_type != "text/html" or document.members:
            break
        pages.append(document.call)
    async with cases.case() as case:
        case.calls += pages
        case.require(len(pages) < 2, f"GET {RESOURCE_ROUTE} and {OAUTH_ROUTE} lead to an HTML page with HTTP 200")
