# How hosts write their config files.

# Every dialect whose `file` pattern and `servers` path fit is read. Of two for one path, the first counts.
# `$folder` is the folder in which pytest was started. `variables` names a syntax below.
dialects:
  - {hosts: Codex, servers: [mcp_servers], variables: none}
  - {hosts: Claude Desktop, file: claude_desktop_config.json, servers: [mcpServers], variables: none}
  - {hosts: Gemini CLI, file: settings.json, servers: [mcpServers], variables: braces-or-bare}
  - {hosts: "Claude Code, Cursor, Copilot CLI", servers: [mcpServers], variables: braces}
  - {hosts: Claude Code's user file, servers: [projects, $folder, mcpServers], variables: braces}
  - {hosts: "VS Code, Visual Studio", servers: [servers], variables: braces}
  - {hosts: VS Code's settings, servers: [mcp, servers], variables: braces}
  - {hosts: VS Code's workspace file, servers: [settings, mcp, servers], variables: braces}
  - {hosts: Dev container, servers: [customizations, vscode, mcp, servers], variables: braces}

syntaxes:
  none: ""
  braces: '\$\{([^{}]+)\}'
  braces-or-bare: '\$\{([^{}]+)\}|\$([A-Za-z_]\w*)'

# Other spellings of an entry's fields.
aliases:
  environment: env
  httpUrl: url
  serverUrl: url
  http_headers: headers
  transport: type

# Values of `type` that the suite does not speak.
unsupported_types: [ws, websocket]

# Fields that run a program to get headers.
helpers: [headersHelper, http_headers_helper]

# A file in one of these folders belongs to the project above it.
host_folders: [.vscode, .vs, .cursor, .codex, .gemini, .copilot, .devcontainer]

# Files of a user, which belong to no project. So does any file in the home folder or its host folders.
user_files: [claude_desktop_config.json, User/mcp.json, User/settings.json]

# Variables that stand for the project's folder.
workspace_variables: [workspaceFolder, workspaceRoot, localWorkspaceFolder, containerWorkspaceFolder, cwd, CLAUDE_PROJECT_DIR]
