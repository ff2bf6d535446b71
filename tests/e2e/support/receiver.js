// A server on loopback that stands in for a webhook's receiver or a push service.

import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { after } from "node:test";

/** It keeps each request in `received`, and answers with whatever status `answer` resolves to. */
export async function startReceiver() {
  const receiver = { received: [], answer: () => 204 };
  const server = createServer(async (request, response) => {
    const message = {
      path: request.url,
      headers: request.headers,
      body: await buffer(request),
      at: Date.now(),
    };
    receiver.received.push(message);
    response.writeHead(await receiver.answer(message), { location: "/elsewhere" }).end();
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  after(() => server.close().closeAllConnections());
  return Object.assign(receiver, { url: `http://127.0.0.1:${server.address().port}` });
}
