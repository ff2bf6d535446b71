// Runs in the browser: the least host that the MCP Apps library can make.

import { AppBridge, PostMessageTransport } from "@modelcontextprotocol/ext-apps/app-bridge";

globalThis.showCard = async (html, result) => {
  const frame = Object.assign(document.createElement("iframe"), { sandbox: "allow-scripts", width: "100%" });
  frame.style.border = "0";
  document.body.replaceChildren(frame);
  const bridge = new AppBridge(
    null,
    { name: "Test host", version: "1" },
    { openLinks: {} },
    { hostContext: { theme: "light" } },
  );
  bridge.oninitialized = () =>
    bridge.sendToolInput({ arguments: {} }).then(() => bridge.sendToolResult(result));
  bridge.onsizechange = ({ height }) => frame.setAttribute("height", height);
  bridge.onopenlink = async ({ url }) => {
    document.title = url;
    return {};
  };
  await bridge.connect(new PostMessageTransport(frame.contentWindow, frame.contentWindow));
  frame.srcdoc = html;
  globalThis.bridge = bridge;
};
