//! How to connect each client, with this Daybook's address filled in.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use maud::html;
use serde_json::json;

use super::{Page, View};
use crate::kernel::prelude::*;
use crate::web::form::with_query;
use crate::web::pages::layout::copyable;

pub fn page(view: &View) -> Result<Page> {
    let url = format!("{}/mcp", view.cx.base_url);
    let claude = |page: &str| {
        let connector =
            [("modal", "add-custom-connector"), ("connectorName", "Daybook"), ("connectorUrl", url.as_str())];
        with_query(&format!("https://claude.ai/{page}/connectors"), connector)
    };
    let cursor_config = STANDARD.encode(json!({ "url": url }).to_string());
    let cursor = with_query(
        "cursor://anysphere.cursor-deeplink/mcp/install",
        [("name", "daybook"), ("config", &cursor_config)],
    );
    let config = |list: &str| format!("{:#}", json!({ list: { "daybook": { "type": "http", "url": url } } }));
    let body = html! {
        h1 { "Connect" }
        p { "Give an app this address. It then sends you here to approve it." }
        (copyable(&url))
        @if !url.starts_with("https:") {
            p.notice.warning { "Claude and ChatGPT connect from their own servers, which cannot reach this machine. Deploy Daybook to use them." }
        }
        section.card {
            h2 { "Claude" }
            p.muted { "Added once, it is in Claude on the web, the desktop and your phone. On a Team or Enterprise plan, an admin adds it." }
            div.buttons {
                a.button.primary href=(claude("customize")) { "Add to Claude" }
                a.button href=(claude("admin-settings")) { "Add for an organisation" }
            }
        }
        section.card {
            h2 { "Claude Code" }
            (copyable(&format!("claude mcp add --transport http daybook {url}")))
            p.muted { "Then run " code { "/mcp" } " to sign in. To share it with a project, put this in " code { ".mcp.json" } ":" }
            (copyable(&config("mcpServers")))
        }
        section.card {
            h2 { "Cursor" }
            a.button href=(cursor) { "Add to Cursor" }
        }
        section.card {
            h2 { "Codex" }
            (copyable(&format!("codex mcp add daybook --url {url}\ncodex mcp login daybook")))
        }
        section.card {
            h2 { "ChatGPT" }
            p.muted { "In Settings, turn on developer mode and create an app with OAuth and this address:" }
            (copyable(&url))
        }
        section.card {
            h2 { "VS Code" }
            p.muted { "Put this in " code { ".vscode/mcp.json" } ":" }
            (copyable(&config("servers")))
        }
        section.card {
            h2 { "Anything else" }
            p.muted { "A client that only starts local servers can run this. One without a browser can use a " a href="/keys" { "key" } "." }
            (copyable(&format!("npx mcp-remote {url}")))
        }
    };
    Page::new("Connect", body)
}
