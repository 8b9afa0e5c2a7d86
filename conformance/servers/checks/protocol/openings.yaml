# The `initialize` requests of real hosts and SDK clients. docs/handshake.md explains the keys.
# Those whose source is MCPJam/inspector follow the host profiles that its authors keep.

- host: VS Code
  source: https://github.com/microsoft/vscode/blob/0f029917d60bee37795d1159f55344a1dc691929/src/vs/workbench/contrib/mcp/common/mcpServerRequestHandler.ts
  stdio: true
  sets-log-level: true
  params:
    protocolVersion: "2025-11-25"
    clientInfo: {name: Visual Studio Code, version: 1.130.0}
    capabilities:
      roots: {listChanged: true}
      sampling: {}
      elicitation: {form: {}, url: {}}
      tasks: {list: {}, cancel: {}, requests: {sampling: {createMessage: {}}, elicitation: {create: {}}}}
      extensions: &apps {io.modelcontextprotocol/ui: {mimeTypes: [text/html;profile=mcp-app]}}

- host: Codex
  source: https://github.com/openai/codex/issues/44458
  stdio: true
  params:
    protocolVersion: "2025-06-18"
    clientInfo: {name: codex-mcp-client, title: Codex, version: 0.155.1}
    capabilities: {experimental: {codex/auth-change: {}}, elicitation: {form: {}, url: {}}}

- host: Claude Code
  source: &profiles https://github.com/MCPJam/inspector/blob/6d550c02cf7461f504099cc5116f651b61ae3dd2/sdk/src/host-config/templates/seed-host-template.ts
  stdio: true
  params:
    protocolVersion: "2025-11-25"
    clientInfo:
      name: claude-code
      title: Claude Code
      version: 2.1.237
      description: Anthropic's agentic coding tool
      websiteUrl: https://claude.com/claude-code
    capabilities: {roots: {}, elicitation: {}}

- host: the Python SDK
  source: https://pypi.org/project/mcp/2.4.1/  # client/_probe.py and client/session.py
  stdio: true
  discovers-first: true
  params:
    protocolVersion: "2025-11-25"
    clientInfo: {name: mcp, version: 0.1.0}
    capabilities: {}

- host: Claude
  source: https://github.com/williamkapke/kapture/issues/17
  headers: {User-Agent: python-httpx/0.28.1}  # https://github.com/anthropics/claude-ai-mcp/issues/262
  params:
    protocolVersion: "2025-11-25"
    clientInfo: {name: claude-ai, version: 0.1.0}
    capabilities: {extensions: *apps}

- host: Hermes Agent
  source: https://github.com/xpzouying/xiaohongshu-mcp/issues/697
  headers: {MCP-Protocol-Version: "2025-11-25"}  # before any version is agreed
  params:
    protocolVersion: "2025-11-25"
    clientInfo: {name: mcp, version: 0.1.0}
    capabilities: {}
  cause: its initialize has the header MCP-Protocol-Version 2025-11-25, and the host cannot connect

- host: ChatGPT
  source: *profiles
  params:
    protocolVersion: "2025-11-25"
    clientInfo: {name: openai-mcp, version: 1.0.0}
    capabilities: {experimental: {openai/visibility: {enabled: true}}, extensions: *apps}

- host: Cursor
  source: *profiles
  params:
    protocolVersion: "2025-11-25"
    clientInfo: {name: cursor-vscode, version: 1.0.0}
    capabilities: {elicitation: {form: {}}, roots: {listChanged: false}, extensions: *apps}

- host: goose
  source: *profiles
  params:
    protocolVersion: "2025-03-26"
    clientInfo: {name: goose-desktop, version: 1.38.0}
    capabilities: {roots: {}, sampling: {}, elicitation: {}, extensions: *apps}
