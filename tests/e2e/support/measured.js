// The Worker, which also tells the most wasm memory that it has used, in megabytes.

import { Memory } from "../../../bench/memory.js";
import worker from "../../../build/local/index.js";

export { Limiter, Writer } from "../../../build/local/index.js";

export default {
  fetch: (request, env, ctx) => (request.url.endsWith("/memory") ? Memory : worker).fetch(request, env, ctx),
};
