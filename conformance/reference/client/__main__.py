"""Usage: python -m mcp_conformance.reference.client URL_OR_PROGRAM"""

import os
import sys

from mcp_conformance.reference.client.tasks import main

sys.exit(main(sys.argv[-1], os.environ))
