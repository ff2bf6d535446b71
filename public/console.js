// The little that a page cannot do by itself. Everything but passkeys works without it.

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
async function ceremony({ passkey, user, name = "", known = "" }) {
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

document.addEventListener("submit", async (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  if (!form.dataset.passkey) return;
  event.preventDefault();
  form.querySelector("[role=alert]")?.remove();
  try {
    for (const [name, bytes] of Object.entries(await ceremony(form.dataset))) {
      form.append(
        Object.assign(document.createElement("input"), {
          type: "hidden",
          name,
          value: bytes ? encode(bytes) : "",
        }),
      );
    }
    form.submit();
  } catch (error) {
    const isKnown = error instanceof DOMException && error.name === "InvalidStateError";
    const textContent = isKnown
      ? "This device already has your passkey."
      : "No passkey was used. Try again, or use a link.";
    form.prepend(
      Object.assign(document.createElement("p"), { className: "notice bad", role: "alert", textContent }),
    );
  }
});

document.addEventListener("click", async ({ target }) => {
  if (target instanceof HTMLElement)
    target.closest("summary")?.parentElement?.toggleAttribute("data-opened", true);
  if (!(target instanceof HTMLElement && target.matches("[data-copy]"))) return;
  await navigator.clipboard.writeText(target.previousElementSibling?.textContent ?? "");
  target.textContent = "Copied";
});

for (const input of document.querySelectorAll("input")) {
  if ("timezone" in input.dataset) input.value ||= Intl.DateTimeFormat().resolvedOptions().timeZone;
}

document.addEventListener("input", ({ target }) => {
  if (target instanceof HTMLElement)
    target.toggleAttribute("data-edited", !target.matches(":placeholder-shown"));
});

const WATCH_EVERY_MS = 4000;
/** How long a page that was just swapped ignores taps, which may have been aimed at what was there before. */
const SETTLING_MS = 600;

/** Whether swapping the page would take something from under the user's hands. @returns {boolean} */
function isInUse() {
  const handled = "main :is(input, textarea, select):is(:focus, [data-edited]), details[data-opened][open]";
  return Boolean(document.querySelector(handled)) || getSelection()?.type === "Range";
}

/** Swaps in the page anew when what it watches has changed. @returns {Promise<boolean>} whether to go on */
async function refresh() {
  const watched = /** @type {HTMLElement | null} */ (document.querySelector("[data-watch]"))?.dataset;
  if (!watched?.watch) return false;
  if (document.hidden) return true;
  const current = await fetch(watched.watch, { redirect: "manual" });
  if (!current.ok) return current.status >= 500;
  if ((await current.text()) === watched.version || isInUse()) return true;
  const address = new URL(location.href);
  address.searchParams.delete("did");
  const page = await fetch(location.search.includes("did=") ? address : location.href);
  const { body } = new DOMParser().parseFromString(await page.text(), "text/html");
  if (!page.ok || isInUse()) return true;
  document.body.replaceChildren(...body.children);
  document.body.inert = true;
  setTimeout(() => document.body.removeAttribute("inert"), SETTLING_MS);
  return true;
}

/** @returns {Promise<unknown>} */
function nextLook() {
  return new Promise((resolve) => {
    setTimeout(resolve, WATCH_EVERY_MS);
    document.onvisibilitychange = resolve;
  });
}

do await nextLook();
while (await refresh().catch(() => true));
