# Real clients, each with a command for each transport. servers.yaml has their packages, each in a folder {dir}.
inspector:
  package: inspector
  http: "{dir}/node_modules/.bin/mcp-inspector --cli {url} --method tools/call --tool-name add_numbers --tool-arg a=5 b=3"
  stdio: "{dir}/node_modules/.bin/mcp-inspector --cli {command} --method tools/call --tool-name add_numbers --tool-arg a=5 b=3"
fastmcp:
  package: fastmcp
  http: FASTMCP_CHECK_FOR_UPDATES=off {dir}/bin/fastmcp call {url} add_numbers a=5 b=3 --auth none
  stdio: FASTMCP_CHECK_FOR_UPDATES=off {dir}/bin/fastmcp call --command {command} --target add_numbers --input-json '{"a":5,"b":3}'
vercel:
  package: vercel
  http: node {dir}/vercel-ai.mjs {url}
  stdio: node {dir}/vercel-ai.mjs {command}
openai-agents:
  package: openai-agents
  http: OPENAI_AGENTS_DISABLE_TRACING=1 {dir}/bin/python {dir}/openai-agents.py {url}
  stdio: OPENAI_AGENTS_DISABLE_TRACING=1 {dir}/bin/python {dir}/openai-agents.py {command}
langchain:
  package: langchain
  http: LANGSMITH_TRACING=false {dir}/bin/python {dir}/langchain-adapters.py {url}
  stdio: LANGSMITH_TRACING=false {dir}/bin/python {dir}/langchain-adapters.py {command}
