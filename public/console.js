// The little that a page cannot do by itself. Everything but passkeys and notifications works without it.

const NEEDS_DEVICE = "[data-passkey], [data-push]";
// Fetched ahead, since a browser asks its user only straight after a tap.
if (document.querySelector(NEEDS_DEVICE)) import("./device.js");

document.addEventListener("submit", async (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  if (form.matches(NEEDS_DEVICE)) {
    event.preventDefault();
    await (await import("./device.js")).complete(form);
  } else if (form.matches("[data-upload]")) {
    event.preventDefault();
    upload(form);
  }
});

/** Sends a form with files, showing how much has gone and then that Daybook is at work.
 * @param {HTMLFormElement} form @returns {void} */
function upload(form) {
  const [request, bar] = [new XMLHttpRequest(), form.querySelector("progress")];
  request.upload.onprogress = ({ loaded, total }) => bar?.setAttribute("value", `${loaded / total}`);
  request.upload.onload = () => bar?.removeAttribute("value");
  request.onload = () => {
    document.body.replaceChildren(...(request.responseXML?.body.children ?? []));
    scrollTo(0, 0);
  };
  request.onerror = () => form.submit();
  request.open("POST", form.action);
  request.responseType = "document";
  request.send(new FormData(form));
  bar?.parentElement?.removeAttribute("hidden");
  form.querySelector("button")?.setAttribute("disabled", "");
}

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
/** While the page shows a job that is running. */
const WATCH_CLOSELY_MS = 500;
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
    setTimeout(resolve, document.querySelector("[data-soon]") ? WATCH_CLOSELY_MS : WATCH_EVERY_MS);
    document.onvisibilitychange = resolve;
  });
}

do await nextLook();
while (await refresh().catch(() => true));
