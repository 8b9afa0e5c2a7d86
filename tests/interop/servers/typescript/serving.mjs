// Serves HTTP when the command line gives a port, and stdio otherwise.
import { createServer } from "node:http";
import { localhostHostValidation, localhostOriginValidation, toNodeHandler } from "@modelcontextprotocol/node";
import { createMcpHandler } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";

export function serve(makeServer) {
  const port = process.argv[2];
  if (!port) return serveStdio(makeServer);
  const handle = toNodeHandler(createMcpHandler(makeServer));
  const guards = [localhostHostValidation(), localhostOriginValidation()];
  createServer((request, response) => {
    if (guards.every((allows) => allows(request, response))) handle(request, response);
  }).listen(Number(port), "127.0.0.1");
}
