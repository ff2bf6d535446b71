// The Worker, with two paths that no real request can take: one never finishes, and one breaks the module.

import worker from "../../../build/local/index.js";

export { Limiter, Writer } from "../../../build/local/index.js";

const stalled = {
  prepare: () => ({ bind() {} }),
  batch: () => new Promise((resolve) => setTimeout(resolve, 600_000)),
};

const trapping = {
  get method() {
    throw new WebAssembly.RuntimeError("unreachable");
  },
};

export default {
  fetch(request, env, ctx) {
    const { search } = new URL(request.url);
    return worker.fetch(
      search === "?trap" ? trapping : request,
      search === "?stall" ? { ...env, DB: stalled } : env,
      ctx,
    );
  },
};
