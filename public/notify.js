// The service worker. It shows each push, and opens its page on a tap. It caches nothing.
/// <reference lib="webworker" />

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));

worker.addEventListener("push", (event) => {
  const { title, body, path } = event.data?.json() ?? { title: "Daybook", path: "/" };
  // The tag makes a message that arrives twice show once.
  const options = { body, data: path, tag: `${path} ${title} ${body}`, icon: "/icon.png" };
  event.waitUntil(worker.registration.showNotification(title, options));
});

worker.addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(worker.clients.openWindow(event.notification.data));
});
