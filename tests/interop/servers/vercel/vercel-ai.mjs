// node vercel-ai.mjs URL_OR_PROGRAM
import { createMCPClient } from "@ai-sdk/mcp";
import { Experimental_StdioMCPTransport as Stdio } from "@ai-sdk/mcp/mcp-stdio";

const address = process.argv[2];
const transport = address.includes("://") ? { type: "http", url: address } : new Stdio({ command: address });
const client = await createMCPClient({ transport });
try {
  const tools = await client.tools();
  console.log(JSON.stringify(await tools.add_numbers.execute({ a: 5, b: 3 }, { toolCallId: "1", messages: [] })));
} finally {
  await client.close();
}
