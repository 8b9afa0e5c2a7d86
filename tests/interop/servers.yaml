# Real servers, pinned. install.py installs them and isolated.py runs them.

# Each package has a folder, {dir}. Our sources in servers/<package>/ are copied there, and then `install` runs there,
# without a shell. `node` is the oldest Node.js that will do.
packages:
  python:
    install:
      - "{python} -m venv ."
      - bin/pip install --quiet mcp==2.4.1
  python-fixture:
    install:
      - "{python} -m venv ."
      - bin/pip install --quiet mcp==2.4.1
      # The fixture server and the conformance client are only in the source distribution.
      - bin/pip download --quiet --no-deps --no-binary mcp mcp==2.4.1
      - tar -xzf mcp-2.4.1.tar.gz --strip-components=4 mcp-2.4.1/examples/servers/everything-server/mcp_everything_server
      - tar -xzf mcp-2.4.1.tar.gz --strip-components=3 mcp-2.4.1/.github/actions/conformance
  fastmcp:
    install:
      - "{python} -m venv ."
      - bin/pip install --quiet fastmcp==4.2.12
  fetch:
    install:
      - "{python} -m venv ."
      - bin/pip install --quiet mcp-server-fetch==2026.10.24 mcp==2.4.1
  azure:
    install:
      - "{python} -m venv ."
      - bin/pip install --quiet msmcp-azure==3.0.0
  typescript:
    node: 20
    install:
      - npm install --prefix . --ignore-scripts @modelcontextprotocol/server@2.6.0 @modelcontextprotocol/node@2.1.2 zod@4.6.7
  everything:
    node: 20
    install:
      - npm install --prefix . --ignore-scripts @modelcontextprotocol/server-everything@2026.8.31
  filesystem:
    node: 20
    install:
      - npm install --prefix . --ignore-scripts @modelcontextprotocol/server-filesystem@2026.8.31
  playwright:
    node: 20
    install:
      - npm install --prefix . --ignore-scripts @playwright/mcp@0.0.88
  context7:
    node: 20
    install:
      - npm install --prefix . --ignore-scripts @upstash/context7-mcp@4.7.1
  apps:
    node: 20
    install:
      - npm install --prefix . --ignore-scripts @modelcontextprotocol/server-basic-vanillajs@2.0.3
  markitdown:
    install:
      - "{python} -m venv ."
      - bin/pip install --quiet markitdown-mcp==0.0.1a8
  motherduck:
    install:
      - "{python} -m venv ."
      - bin/pip install --quiet mcp-server-motherduck==1.1.0
  basic-memory:
    install:
      - python3.12 -m venv .
      - bin/pip install --quiet basic-memory==0.24.1
  sqlite:
    install:
      - "{python} -m venv ."
      - bin/pip install --quiet mcp-server-sqlite==2025.4.25 mcp==1.30.0
  mempalace:
    install:
      - "{python} -m venv ."
      - bin/pip install --quiet mempalace==3.11.0
  firecrawl:
    node: 22
    install:
      - npm install --prefix . --ignore-scripts firecrawl-mcp@3.26.0
  supabase:
    node: 22
    install:
      - npm install --prefix . --ignore-scripts @supabase/mcp-server-supabase@0.13.0
  dbhub:
    node: 22
    install:
      - npm install --prefix . --ignore-scripts @bytebase/dbhub@1.4.0
  shadcn:
    node: 22
    install:
      - npm install --prefix . --ignore-scripts shadcn@4.23.1
  nushell:
    node: 22
    install:
      - npm install --prefix . --ignore-scripts nushell@0.115.1
  codegraph:
    node: 22
    install:
      - npm install --prefix . --ignore-scripts @colbymchenry/codegraph@1.6.1
  official:
    node: 22
    install:
      - npm install --prefix . --ignore-scripts @modelcontextprotocol/conformance@0.2.0-alpha.12
  inspector:
    node: 22
    install:
      - npm install --prefix . --ignore-scripts @modelcontextprotocol/inspector@2.12.0
  vercel:
    node: 20
    install:
      - npm install --prefix . --ignore-scripts @ai-sdk/mcp@2.0.108 zod@4.6.7
  openai-agents:
    install:
      - "{python} -m venv ."
      - bin/pip install --quiet openai-agents==0.30.0 mcp==2.4.1
  langchain:
    install:
      - "{python} -m venv ."
      - bin/pip install --quiet langchain-mcp-adapters==0.3.2 mcp==1.30.0
  go-fixture:
    install:
      - env GOBIN={dir} go install github.com/modelcontextprotocol/go-sdk/conformance/everything-server@v1.8.0
  go-client:
    install:
      - env GOBIN={dir} go install github.com/modelcontextprotocol/go-sdk/conformance/everything-client@v1.9.1
  rust:
    install:
      - cargo build --quiet --target-dir target
  java:
    install:
      - mvn --batch-mode --quiet dependency:copy-dependencies -DoutputDirectory=lib
      - javac -cp lib/* Handshake.java Stateless.java Serving.java

# `commands` has one for each transport. Over HTTP a server listens on {port}, at /mcp or /sse. {home} is an empty
# folder. `env` is added to PATH and HOME, `options` go to pytest, and `headers` go on HTTP requests. `errors` are the
# checks that must end in an error, which no baseline can excuse.
servers:
  python-fixture:
    package: python-fixture
    env: {PYTHONPATH: "{dir}"}
    commands:
      stdio: "{dir}/bin/python -c 'from mcp_everything_server.server import mcp; mcp.run()'"
      http: "{dir}/bin/python -m mcp_everything_server --port {port}"
  python:
    package: python
    commands:
      stdio: "{dir}/bin/python {dir}/small.py"
      http: "{dir}/bin/python {dir}/small.py streamable-http {port}"
      sse: "{dir}/bin/python {dir}/small.py sse {port}"
  python-asks:
    package: python
    env: &shared-key {STATE_KEY: dummy-key-that-every-instance-shares}
    commands: &python-asks
      stdio: "{dir}/bin/python {dir}/asks.py"
      http: "{dir}/bin/python {dir}/asks.py streamable-http {port}"
  python-asks-default-key:
    package: python
    commands: *python-asks
  python-asks-in-memory:
    package: python
    env: *shared-key
    commands:
      stdio: "{dir}/bin/python {dir}/asks_in_memory.py"
      http: "{dir}/bin/python {dir}/asks_in_memory.py streamable-http {port}"
  python-protected:
    package: python
    headers: &bearer ["Authorization: Bearer dummy-interop-token"]
    commands:
      http: "{dir}/bin/python {dir}/protected.py streamable-http {port}"
  fastmcp:
    package: fastmcp
    env: {FASTMCP_CHECK_FOR_UPDATES: "off"}
    commands:
      stdio: "{dir}/bin/python {dir}/small.py"
      http: env FASTMCP_TRANSPORT=http FASTMCP_PORT={port} {dir}/bin/python {dir}/small.py
      sse: env FASTMCP_TRANSPORT=sse FASTMCP_PORT={port} {dir}/bin/python {dir}/small.py
  typescript:
    package: typescript
    commands:
      stdio: node {dir}/small.mjs
      http: node {dir}/small.mjs {port}
  typescript-asks:
    package: typescript
    env: *shared-key
    commands:
      stdio: node {dir}/asks.mjs
      http: node {dir}/asks.mjs {port}
  typescript-asks-in-memory:
    package: typescript
    env: *shared-key
    commands:
      stdio: node {dir}/asks-in-memory.mjs
      http: node {dir}/asks-in-memory.mjs {port}
  everything:
    package: everything
    commands:
      stdio: "{dir}/node_modules/.bin/mcp-server-everything stdio"
      http: env PORT={port} {dir}/node_modules/.bin/mcp-server-everything streamableHttp
      sse: env PORT={port} {dir}/node_modules/.bin/mcp-server-everything sse
  filesystem:
    package: filesystem
    commands:
      stdio: "{dir}/node_modules/.bin/mcp-server-filesystem {home}"
  fetch:
    package: fetch
    options: [--mcp-call=none]
    commands:
      stdio: "{dir}/bin/mcp-server-fetch"
  playwright:
    package: playwright
    options: [--mcp-call=none]
    commands:
      stdio: "{dir}/node_modules/.bin/playwright-mcp"
      http: &playwright "{dir}/node_modules/.bin/playwright-mcp --host 127.0.0.1 --port {port}"
      sse: *playwright
  context7:
    package: context7
    env: {OTEL_SDK_DISABLED: "true"}
    options: [--mcp-call=none]
    headers: *bearer
    commands:
      stdio: "{dir}/node_modules/.bin/context7-mcp"
      http: "{dir}/node_modules/.bin/context7-mcp --transport http --port {port}"
  azure:
    package: azure
    env: {AZURE_MCP_COLLECT_TELEMETRY: "false", AZURE_TOKEN_CREDENTIALS: EnvironmentCredential}
    options: [--mcp-call=none]
    commands:
      stdio: "{dir}/bin/azmcp server start --disable-proxy-tools"
  apps:
    package: apps
    commands:
      stdio: "{dir}/node_modules/.bin/mcp-server-basic-vanillajs --stdio"
      http: env PORT={port} {dir}/node_modules/.bin/mcp-server-basic-vanillajs
  go-fixture:
    package: go-fixture
    commands:
      stdio: "{dir}/everything-server"
      http: "{dir}/everything-server -http 127.0.0.1:{port} -stateless=true"
  go-fixture-sessions:
    package: go-fixture
    commands:
      http: "{dir}/everything-server -http 127.0.0.1:{port} -stateless=false"
  rust:
    package: rust
    commands:
      stdio: "{dir}/target/debug/small"
      http: "{dir}/target/debug/small {port}"
  # The Java SDK has a separate API for each era.
  java-handshake:
    package: java
    commands:
      stdio: java -cp {dir}:{dir}/lib/* Handshake stdio
      http: java -cp {dir}:{dir}/lib/* Handshake http {port}
      sse: java -cp {dir}:{dir}/lib/* Handshake sse {port}
  java-stateless:
    package: java
    commands:
      stdio: java -cp {dir}:{dir}/lib/* Stateless stdio
      http: java -cp {dir}:{dir}/lib/* Stateless http {port}
  markitdown:
    package: markitdown
    options: [--mcp-call=none]
    commands:
      stdio: "{dir}/bin/markitdown-mcp"
      http: "{dir}/bin/markitdown-mcp --http --port {port}"
  motherduck:
    package: motherduck
    env: {FASTMCP_CHECK_FOR_UPDATES: "off"}
    commands:
      stdio: "{dir}/bin/mcp-server-motherduck --db-path :memory: --read-write"
  basic-memory:
    package: basic-memory
    env: {FASTMCP_CHECK_FOR_UPDATES: "off", BASIC_MEMORY_AUTO_UPDATE: "false", BASIC_MEMORY_NO_PROMOS: "1", DO_NOT_TRACK: "1"}
    commands:
      stdio: "{dir}/bin/basic-memory mcp"
  sqlite:
    package: sqlite
    commands:
      stdio: "{dir}/bin/mcp-server-sqlite --db-path {home}/test.db"
  mempalace:
    package: mempalace
    env: {ANONYMIZED_TELEMETRY: "False"}
    commands:
      stdio: "{dir}/bin/mempalace-mcp"
  firecrawl:
    package: firecrawl
    env: {FIRECRAWL_API_KEY: fc-dummy-interop-key}
    options: [--mcp-call=none]
    commands:
      stdio: "{dir}/node_modules/.bin/firecrawl-mcp"
      http: env HTTP_STREAMABLE_SERVER=true HOST=127.0.0.1 PORT={port} {dir}/node_modules/.bin/firecrawl-mcp
  supabase:
    package: supabase
    env: {SUPABASE_ACCESS_TOKEN: dummy-interop-token}
    errors: [setup/testable]  # its tools/list needs the network
    options: [--mcp-call=none]
    commands:
      stdio: "{dir}/node_modules/.bin/mcp-server-supabase"
  dbhub:
    package: dbhub
    commands:
      stdio: "{dir}/node_modules/.bin/dbhub --demo"
  shadcn:
    package: shadcn
    options: [--mcp-call=none]
    commands:
      stdio: "{dir}/node_modules/.bin/shadcn mcp"
  nushell:
    package: nushell
    options: [--mcp-call=none]
    commands:
      stdio: "{dir}/node_modules/.bin/nu --mcp"
      http: "{dir}/node_modules/.bin/nu --mcp --mcp-transport http --mcp-port {port}"
  codegraph:
    package: codegraph
    env: {DO_NOT_TRACK: "1", CODEGRAPH_TELEMETRY: "0"}
    commands:
      stdio: "{dir}/node_modules/.bin/codegraph serve --mcp"
