"""The subcommands of `mcp-conformance` that need a module of their own."""
