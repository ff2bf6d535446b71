// What every card shares: the conversation with its host (MCP Apps), and drawing a view. Data is only ever text.

const MOST_ROWS = 8;
const HANDSHAKE = 0;
let lastId = HANDSHAKE;

/** @param {object} message @returns {void} */
function send(message) {
  parent.postMessage({ jsonrpc: "2.0", ...message }, "*");
}

/** @param {string} tag @param {string} className @param {(Node | string)[]} children @returns {HTMLElement} */
function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

/** The frame may not navigate, so its host opens the page.
 * @param {string} path @param {(Node | string)[]} children @returns {HTMLElement} */
function link(path, ...children) {
  const url = document.documentElement.dataset.console + path;
  const button = element("button", "", ...children);
  button.onclick = () => send({ id: ++lastId, method: "ui/open-link", params: { url } });
  return button;
}

/** @param {CardRow} row @returns {HTMLElement} */
function line({ title, facts, path, figure = "", tone = undefined }) {
  const parts = [
    element("span", "title", title),
    element("span", "figure", figure),
    element("small", "", facts.join(" · ")),
  ];
  return element("li", tone ?? "", link(path, ...parts));
}

/** @param {CardView} view @returns {HTMLElement[]} */
function draw({ title, subtitle = "", path, sections, empty }) {
  const drawn = sections
    .filter(({ rows }) => rows.length > 0)
    .map(({ heading, total, rows }) => {
      const shown = rows.slice(0, MOST_ROWS);
      const rest =
        total > shown.length
          ? [element("li", "", link(path, element("small", "", `${total - shown.length} more`)))]
          : [];
      const list = element("ul", "", ...shown.map(line), ...rest);
      return element("section", "", element("h2", "", `${heading} `, element("small", "", `${total}`)), list);
    });
  return [
    element(
      "header",
      "",
      element("h1", "", title),
      element("small", "", subtitle),
      link(path, "Open Daybook"),
    ),
    drawn.length > 0 ? element("div", "sections", ...drawn) : element("p", "", empty),
  ];
}

/** @param {{ theme?: string } | undefined} context @returns {void} */
function follow(context) {
  if (context?.theme) document.documentElement.style.colorScheme = context.theme;
}

/** @returns {void} */
function reportHeight() {
  const height = Math.ceil(document.body.getBoundingClientRect().height);
  send({ method: "ui/notifications/size-changed", params: { height } });
}

addEventListener("message", ({ source, data }) => {
  if (source !== parent || data?.jsonrpc !== "2.0") return;
  const { id, method, params, result } = data;
  if (id === HANDSHAKE && result) {
    follow(result.hostContext);
    send({ method: "ui/notifications/initialized", params: {} });
    new ResizeObserver(reportHeight).observe(document.body);
  } else if (method === "ui/notifications/host-context-changed") {
    follow(params);
  } else if (method === "ui/notifications/tool-result") {
    const shown =
      params.isError || !params.structuredContent
        ? [element("p", "", params.content?.[0]?.text ?? "There is nothing to show.")]
        : draw(viewOf(/** @type {never} */ (params.structuredContent)));
    document.querySelector("main")?.replaceChildren(...shown);
  } else if (method && id !== undefined) {
    const isKnown = ["ui/resource-teardown", "ping"].includes(method);
    send(isKnown ? { id, result: {} } : { id, error: { code: -32601, message: "There is no such method." } });
  }
});

send({
  id: HANDSHAKE,
  method: "ui/initialize",
  params: { appInfo: { name: "Daybook", version: "1" }, appCapabilities: {}, protocolVersion: "2026-01-26" },
});
