// OAuth from the bare URL to revocation, through clients that others wrote and a real browser.

import assert from "node:assert/strict";
import { mock, test } from "node:test";
import { Client, StreamableHTTPClientTransport, UnauthorizedError } from "@modelcontextprotocol/client";
import * as oauth from "oauth4webapi";
import { openDevice, PHONE, press, signedInDevice } from "./support/browser.js";
import { provider, REDIRECT, redirected } from "./support/oauth.js";
import { connect, startServer, times } from "./support/server.js";

const DOCUMENT = "https://app.example.com/oauth/client.json";

// The harness sends the Worker's outbound requests through this process's fetch. None leaves the machine.
const realFetch = fetch;
mock.method(globalThis, "fetch", async (input, init) => {
  const url = new URL(input.url ?? input);
  if (url.hostname === "localhost") return realFetch(input, init);
  assert.equal(url.href, DOCUMENT);
  // It lists the redirect without its port, as Claude Code's does.
  return Response.json({
    ...provider("Documented").clientMetadata,
    client_id: DOCUMENT,
    redirect_uris: ["http://127.0.0.1/callback"],
  });
});

const server = await startServer();
const laptop = await signedInDevice(server);

/** Connects the official client, with `consent` standing for the person in the browser. */
async function connectClient(authProvider, consent) {
  const transport = () => new StreamableHTTPClientTransport(new URL("/mcp", server.url), { authProvider });
  const [first, client] = [transport(), new Client({ name: "test", version: "1.0.0" })];
  await assert.rejects(client.connect(first), UnauthorizedError);
  await first.finishAuth((await consent(authProvider.saved.authorizationUrl.href)).searchParams);
  await client.connect(transport());
  return async (name, args = {}) => (await client.callTool({ name, arguments: args })).structuredContent;
}

async function allow(url) {
  await laptop.goto(url);
  await press(laptop, "Allow");
  return redirected(laptop);
}

/** A call, a refresh and a revocation. */
async function useThenRevoke(call, { saved }, name) {
  const { id } = await call("add_task", { title: "Through OAuth" });
  const first = saved.tokens;
  saved.tokens = { ...first, access_token: "dbat_expired" };
  assert.equal((await call("get_task", { taskId: id })).history[0].by, `agent: ${name}`);
  assert.notEqual(saved.tokens.refresh_token, first.refresh_token);

  await laptop.goto(`${server.url}/apps`);
  await press(laptop, `Revoke ${name}`);
  await laptop.waitForURL(/did=/);
  await assert.rejects(call("list_today"), UnauthorizedError);
}

test("a client registers, and is approved with a passkey", async () => {
  await press(laptop, "Add a passkey");
  await laptop.getByText("Your passkey is added").waitFor();
  await laptop.goto(`${server.url}/settings`);
  await press(laptop, "Sign out");
  await laptop.waitForURL(/sign-in/);

  const claude = provider("Claude");
  const call = await connectClient(claude, async (url) => {
    await laptop.goto(url);
    await press(laptop, "Sign in with a passkey");
    await press(laptop, "Allow");
    return redirected(laptop);
  });
  await useThenRevoke(call, claude, "Claude");
});

test("a client is known by its metadata document", async () => {
  const documented = provider("Unused", DOCUMENT);
  const call = await connectClient(documented, allow);
  assert.equal(documented.saved.client.client_id, DOCUMENT);
  await useThenRevoke(call, documented, "Documented");
});

test("a code is approved from a second browser", async () => {
  const [borrowed, phone] = [await openDevice(), await signedInDevice(server, { viewport: PHONE })];
  const cursor = provider("Cursor");
  const call = await connectClient(cursor, async (url) => {
    await borrowed.goto(url);
    await phone.goto(`${server.url}/approve`);
    await phone
      .getByLabel("Code", { exact: true })
      .fill((await borrowed.locator("p.code").textContent()).toLowerCase());
    await press(phone, "Look up");
    await phone.getByText("Did someone send you this code?").waitFor();
    await press(phone, "Allow");
    await borrowed.getByText("Owner approved it").waitFor();
    await press(borrowed, "Continue to 127.0.0.1");
    return redirected(borrowed);
  });
  await useThenRevoke(call, cursor, "Cursor");
});

for (const [method, authentication] of [
  ["none", oauth.None],
  ["client_secret_basic", oauth.ClientSecretBasic],
  ["client_secret_post", oauth.ClientSecretPost],
]) {
  test(`oauth4webapi accepts every response to a ${method} client`, async () => {
    const options = { [oauth.allowInsecureRequests]: true };
    const resource = new URL("/mcp/plan", server.url);
    const described = await oauth.processResourceDiscoveryResponse(
      resource,
      await oauth.resourceDiscoveryRequest(resource, options),
    );
    const issuer = new URL(described.authorization_servers[0]);
    const as = await oauth.processDiscoveryResponse(
      issuer,
      await oauth.discoveryRequest(issuer, { ...options, algorithm: "oauth2" }),
    );
    const metadata = { ...provider("Strict").clientMetadata, token_endpoint_auth_method: method };
    const client = await oauth.processDynamicClientRegistrationResponse(
      await oauth.dynamicClientRegistrationRequest(as, metadata, options),
    );
    const auth = authentication(client.client_secret);

    const [verifier, state] = [oauth.generateRandomCodeVerifier(), oauth.generateRandomState()];
    const query = new URLSearchParams({
      response_type: "code",
      client_id: client.client_id,
      redirect_uri: REDIRECT,
      code_challenge: await oauth.calculatePKCECodeChallenge(verifier),
      code_challenge_method: "S256",
      resource,
      state,
    });
    await laptop.goto(`${as.authorization_endpoint}?${query}`);
    await press(laptop, "Deny");
    const denied = await redirected(laptop);
    assert.throws(() => oauth.validateAuthResponse(as, client, denied, state), { error: "access_denied" });
    const answer = oauth.validateAuthResponse(
      as,
      client,
      await allow(`${as.authorization_endpoint}?${query}`),
      state,
    );
    const exchanged = await oauth.authorizationCodeGrantRequest(
      as,
      client,
      auth,
      answer,
      REDIRECT,
      verifier,
      options,
    );
    const first = await oauth.processAuthorizationCodeResponse(as, client, exchanged);
    assert.equal(first.scope, "tasks:read offline_access");

    const refresh = async (token) =>
      oauth.processRefreshTokenResponse(
        as,
        client,
        await oauth.refreshTokenGrantRequest(as, client, auth, token, options),
      );
    const twins = await times(2, () => refresh(first.refresh_token));
    const reach = ({ access_token }, name) =>
      connect(server.url, access_token, resource.pathname).request(name);
    for (const twin of twins)
      assert.equal((await reach(await refresh(twin.refresh_token), "list_today")).status, 200);

    const write = JSON.stringify({
      jsonrpc: "2.0",
      id: 1,
      method: "tools/call",
      params: { name: "add_task" },
    });
    const headers = new Headers({ "content-type": "application/json" });
    await assert.rejects(
      oauth.protectedResourceRequest(first.access_token, "POST", resource, headers, write, options),
      (error) => {
        return error.cause[0].parameters.error === "insufficient_scope";
      },
    );
    await oauth.processRevocationResponse(
      await oauth.revocationRequest(as, client, auth, twins[0].refresh_token, options),
    );
    assert.equal((await reach(twins[1], "list_today")).status, 401);
    await assert.rejects(refresh(twins[1].refresh_token), { error: "invalid_grant" });
  });
}
