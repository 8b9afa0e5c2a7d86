"""Runs the reference server, on stdio unless --http is given."""

import argparse
import sys
from contextlib import suppress

from mcp_conformance.reference import features
from mcp_conformance.reference.protocol import REVISIONS
from mcp_conformance.reference.server import Server
from mcp_conformance.reference.stdio import Stdio


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m mcp_conformance.reference", description=__doc__)
    parser.add_argument("--http", type=int, metavar="PORT", help="serve /mcp and /sse on 127.0.0.1; 0 picks a port")
    parser.add_argument("--revisions", default=",".join(REVISIONS), metavar="A,B", help="speak only these revisions")
    parser.add_argument("--token", help="with --http: be a protected resource that accepts only this bearer token")
    options = parser.parse_args()
    if options.token is not None and (options.http is None or not options.token):
        parser.error("--token needs a value, and --http")
    revisions = {revision.strip() for revision in options.revisions.split(",")}
    if unknown := revisions.difference(REVISIONS):
        parser.error(f"unknown revision {min(unknown)!r}; use any of: {', '.join(REVISIONS)}")
    server = features.install(Server(revisions))
    with suppress(KeyboardInterrupt):
        if options.http is None:
            Stdio(server).serve()
        else:
            serve_http(server, options.http, options.token)


def serve_http(server: Server, port: int, token: str | None) -> None:
    from mcp_conformance.reference.site import Site
    from mcp_conformance.reference.web import Listener

    try:
        listener = Listener(port, Site(server, token=token).answer)
    except (OSError, OverflowError) as error:
        sys.exit(f"Cannot listen on port {port}: {error}")
    print(f"{listener.origin}/mcp", file=sys.stderr, flush=True)
    with listener:
        listener.serve_forever()


if __name__ == "__main__":
    main()
