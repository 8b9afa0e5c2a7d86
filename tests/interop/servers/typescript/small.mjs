// One tool, with the TypeScript SDK's defaults.
import { McpServer } from "@modelcontextprotocol/server";
import { z } from "zod";
import { serve } from "./serving.mjs";

const tool = {
  description: "Add two numbers.",
  inputSchema: z.object({ a: z.number(), b: z.number() }),
  annotations: { readOnlyHint: true, openWorldHint: false },
};

serve(() => {
  const server = new McpServer({ name: "small", version: "1.0.0" });
  server.registerTool("add", tool, ({ a, b }) => ({ content: [{ type: "text", text: String(a + b) }] }));
  return server;
});
