// What only the device can make for a form: a passkey's answer, or a push subscription.

/** @param {ArrayBuffer} buffer @returns {string} */
function encode(buffer) {
  return btoa(String.fromCharCode(...new Uint8Array(buffer)))
    .replaceAll("+", "-")
    .replaceAll("/", "_")
    .replaceAll("=", "");
}

/** @param {string} text @returns {Uint8Array<ArrayBuffer>} */
function decode(text) {
  return Uint8Array.from(atob(text.replaceAll("-", "+").replaceAll("_", "/")), (byte) => byte.charCodeAt(0));
}

const [ES256, RS256] = [-7, -257];

/** @param {DOMStringMap} form @returns {Promise<Record<string, ArrayBuffer | null>>} */
async function passkeyAnswer({ passkey, user, name = "", known = "" }) {
  const challenge = await (await fetch("/sign-in/challenge")).arrayBuffer();
  const credential = /** @type {PublicKeyCredential} */ (
    passkey === "get"
      ? await navigator.credentials.get({ publicKey: { challenge, userVerification: "required" } })
      : await navigator.credentials.create({
          publicKey: {
            challenge,
            rp: { name: "Daybook" },
            user: { id: new TextEncoder().encode(user), name, displayName: name },
            pubKeyCredParams: [ES256, RS256].map((alg) => ({ type: "public-key", alg })),
            authenticatorSelection: { residentKey: "required", userVerification: "required" },
            excludeCredentials: known
              .split(" ")
              .filter(Boolean)
              .map((id) => ({ type: "public-key", id: decode(id) })),
          },
        })
  );
  const { rawId: credentialId, response } = credential;
  const common = { credentialId, clientData: response.clientDataJSON };
  if (response instanceof AuthenticatorAttestationResponse) {
    return {
      ...common,
      authenticatorData: response.getAuthenticatorData(),
      publicKey: response.getPublicKey(),
    };
  }
  const { authenticatorData, signature } = /** @type {AuthenticatorAssertionResponse} */ (response);
  return { ...common, authenticatorData, signature };
}

/** @param {string} key @returns {Promise<Record<string, string | ArrayBuffer | null>>} */
async function subscription(key) {
  await Notification.requestPermission();
  await navigator.serviceWorker.register("/notify.js");
  const { pushManager } = await navigator.serviceWorker.ready;
  // An earlier one may be another account's, which must stop reaching this device.
  await (await pushManager.getSubscription())?.unsubscribe();
  const made = await pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: decode(key) });
  return { endpoint: made.endpoint, p256dh: made.getKey("p256dh"), auth: made.getKey("auth") };
}

/** @param {HTMLFormElement} form @returns {Promise<void>} */
export async function complete(form) {
  const { push } = form.dataset;
  form.querySelector("[role=alert]")?.remove();
  try {
    for (const [name, given] of Object.entries(
      await (push ? subscription(push) : passkeyAnswer(form.dataset)),
    )) {
      const value = given instanceof ArrayBuffer ? encode(given) : (given ?? "");
      form.append(Object.assign(document.createElement("input"), { type: "hidden", name, value }));
    }
    form.submit();
  } catch (error) {
    const isKnown = error instanceof DOMException && error.name === "InvalidStateError";
    const ofPasskey = isKnown
      ? "This device already has your passkey."
      : "No passkey was used. Try again, or use a link.";
    const textContent = push
      ? "This browser did not allow notifications. Check its settings for this site."
      : ofPasskey;
    form.prepend(
      Object.assign(document.createElement("p"), { className: "notice bad", role: "alert", textContent }),
    );
  }
}
