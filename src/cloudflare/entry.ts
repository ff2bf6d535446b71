// The Worker's entry points. They only hand over to Rust, and contain a panic if one ever happens.

import { DurableObject } from "cloudflare:workers";
import * as rust from "daybook-wasm";
import module from "./daybook_bg.wasm";

rust.initSync({ module });

/** How to fail each call that is under way. After a panic none of them would ever finish. */
const underWay = new Set<(reason: Error) => void>();
let generation = 0;

// A panic, or running out of memory, surfaces here and leaves the module unusable.
(globalThis as unknown as EventTarget).addEventListener("error", () => {
  generation += 1;
  rust.__wbg_reset_state();
  for (const fail of underWay) fail(new Error("Daybook failed and restarted. Try again."));
});

// Rust resumes from every await through this, and the runtime's own is far slower than a promise.
globalThis.queueMicrotask = (task) => {
  Promise.resolve().then(() => {
    try {
      task();
    } catch (trap) {
      reportError(trap);
    }
  });
};

function contained<T>(call: () => Promise<T>): Promise<T> {
  const { promise, resolve, reject } = Promise.withResolvers<T>();
  call().then(resolve, reject);
  underWay.add(reject);
  return promise.finally(() => underWay.delete(reject));
}

/** An object in the module's memory, made anew whenever the module is. */
function renewing<T>(create: () => T): () => T {
  let made: { generation: number; object: T } | undefined;
  return () => {
    if (made?.generation !== generation) made = { generation, object: create() };
    return made.object;
  };
}

export class Limiter extends DurableObject {
  #core = renewing(() => new rust.Limiter(this.ctx));

  take(request: string): Promise<string> {
    return contained(() => this.#core().take(request));
  }
}

export class Writer extends DurableObject {
  #core = renewing(() => new rust.Writer(this.ctx, this.env));

  submit(submission: string): Promise<string> {
    return contained(() => this.#core().submit(submission));
  }

  wake(workspace: string): Promise<void> {
    return contained(() => this.#core().wake(workspace));
  }

  override alarm(): Promise<void> {
    return contained(() => this.#core().alarm());
  }
}

export default {
  fetch(request: Request, env: unknown, ctx: ExecutionContext): Promise<Response> {
    const response = contained(() => rust.serve(request, env));
    // A request that its client abandons still runs to its end, so that its memory is freed.
    ctx.waitUntil(response);
    return response;
  },

  scheduled(_: ScheduledController, env: unknown): Promise<void> {
    return contained(() => rust.sweep(env));
  },
};
