// The whole flow travels in requestState, so any process with the key can finish it.
import { quotingServer } from "./quoting.mjs";
import { serve } from "./serving.mjs";

serve(() => quotingServer("asks", { save: (item) => ({ item }), restore: (state) => state.item }));
