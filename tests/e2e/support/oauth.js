// The client's side of OAuth: somewhere to be redirected to, and the official SDK's provider.

import { once } from "node:events";
import { createServer } from "node:http";
import { after } from "node:test";

const callback = createServer((_, response) => response.end("Connected")).listen(0, "127.0.0.1");
await once(callback, "listening");
after(() => callback.close().closeAllConnections());

export const REDIRECT = `http://127.0.0.1:${callback.address().port}/callback`;

export async function redirected(page) {
  await page.waitForURL(`${REDIRECT}?*`);
  return new URL(page.url());
}

/** Keeps in `saved` whatever the SDK hands it. */
export function provider(name, clientMetadataUrl) {
  const saved = {};
  const slot = (field) => (value) => {
    saved[field] = value;
  };
  return {
    saved,
    clientMetadataUrl,
    redirectUrl: REDIRECT,
    clientMetadata: {
      client_name: name,
      redirect_uris: [REDIRECT],
      grant_types: ["authorization_code", "refresh_token"],
      token_endpoint_auth_method: "none",
    },
    clientInformation: () => saved.client,
    saveClientInformation: slot("client"),
    tokens: () => saved.tokens,
    saveTokens: slot("tokens"),
    codeVerifier: () => saved.verifier,
    saveCodeVerifier: slot("verifier"),
    discoveryState: () => saved.discovery,
    saveDiscoveryState: slot("discovery"),
    redirectToAuthorization: slot("authorizationUrl"),
    invalidateCredentials: () => slot("tokens")(undefined),
  };
}

/** A consent page's address, for a client that registers with this name. */
export async function consentUrl(server, name) {
  const body = JSON.stringify(provider(name).clientMetadata);
  const { client_id } = await (await fetch(`${server.url}/oauth2/register`, { method: "POST", body })).json();
  const pkce = { code_challenge: "x".repeat(43), code_challenge_method: "S256" };
  const query = new URLSearchParams({
    client_id,
    response_type: "code",
    scope: "tasks:read tasks:write",
    ...pkce,
  });
  return `${server.url}/oauth2/authorize?${query}`;
}
