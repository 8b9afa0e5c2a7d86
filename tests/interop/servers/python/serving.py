"""Serves by the command line: nothing for stdio, or `streamable-http PORT`, or `sse PORT`."""

import sys


def serve(server):
    if len(sys.argv) == 1:
        server.run()
    else:
        server.run(sys.argv[1], port=int(sys.argv[2]))
