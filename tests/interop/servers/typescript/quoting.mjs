// A tool that asks for input. `save` turns the item into the payload of requestState, and `restore` turns it back.
import { McpServer, acceptedContent, createRequestStateCodec, inputRequired } from "@modelcontextprotocol/server";
import { z } from "zod";

const codec = createRequestStateCodec({ key: process.env.STATE_KEY });
const form = z.object({ city: z.string() });
const question = inputRequired.elicit({ message: "Where should the parcel go?", requestedSchema: form });
const tool = {
  description: "Quote the postage for an item, after asking where it goes.",
  inputSchema: z.object({ item: z.string() }),
  annotations: { readOnlyHint: true, openWorldHint: false },
};

export function quotingServer(name, { save, restore }) {
  const server = new McpServer({ name, version: "1.0.0" }, { requestState: { verify: codec.verify } });
  server.registerTool("quote", tool, async ({ item }, { mcpReq }) => {
    const state = mcpReq.requestState();
    if (!state || !mcpReq.inputResponses?.destination || restore(state) !== item) {
      return inputRequired({ inputRequests: { destination: question }, requestState: await codec.mint(save(item)) });
    }
    const answer = acceptedContent(mcpReq.inputResponses, "destination", form);
    const text = answer ? `Sending ${restore(state)} to ${answer.city} costs 5.` : "No quote.";
    return { content: [{ type: "text", text }] };
  });
  return server;
}
