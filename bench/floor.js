// The least that this design can cost: Daybook's hops to its objects and to D1, with no work between them.
import { DurableObject } from "cloudflare:workers";

export class Hop extends DurableObject {
  pass() {}

  async commit(loads) {
    if (loads) await this.env.DB.prepare("SELECT 1").all();
    await this.env.DB.prepare("INSERT INTO commits VALUES (?)").bind(crypto.randomUUID()).run();
  }
}

export default {
  async fetch(request, env) {
    await request.text();
    const tool = request.headers.get("mcp-name");
    if (tool) await env.HOP.getByName("limiter").pass();
    if (tool === "add_task" || tool === "complete_task") {
      await env.HOP.getByName("writer").commit(tool === "complete_task");
    } else {
      await env.DB.prepare("SELECT 1").all();
    }
    return new Response("{}");
  },
};
