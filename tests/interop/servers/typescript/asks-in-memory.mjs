// A planted fault: requestState only names a flow that this process holds, so no other can finish it.
import { randomUUID } from "node:crypto";
import { quotingServer } from "./quoting.mjs";
import { serve } from "./serving.mjs";

const pending = new Map();

function save(item) {
  const flow = randomUUID();
  pending.set(flow, item);
  return { flow };
}

function restore({ flow }) {
  if (!pending.has(flow)) throw new Error("Unknown flow");
  return pending.get(flow);
}

serve(() => quotingServer("asks-in-memory", { save, restore }));
