//! The markup that pages have in common.

use maud::{DOCTYPE, Markup, html};

use super::words;
use crate::kernel::error::Error;

pub fn document(title: &str, nonce: &str, assets: Option<&str>, body: Markup) -> Markup {
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1, viewport-fit=cover";
                meta name="theme-color" content="#faf7f2" media="(prefers-color-scheme: light)";
                meta name="theme-color" content="#171816" media="(prefers-color-scheme: dark)";
                meta name="robots" content="noindex";
                title { (title) " · Daybook" }
                link rel="stylesheet" href="/console.css";
                @if let Some(name) = assets { link rel="stylesheet" href={ "/" (name) ".css" }; }
                link rel="icon" href="/icon.svg";
                link rel="apple-touch-icon" href="/icon.png";
                link rel="manifest" href="/manifest.webmanifest";
                script type="module" src="/console.js" nonce=(nonce) {}
                @if let Some(name) = assets { script type="module" src={ "/" (name) ".js" } nonce=(nonce) {} }
            }
            body { (body) }
        }
    }
}

pub fn brand() -> Markup {
    html! { img src="/icon.svg" alt="" width="26" height="26"; "Daybook" }
}

pub fn sheet(title: &str, problem: Option<&Error>, body: Markup) -> Markup {
    html! { main.sheet { p.brand { (brand()) } h1 { (title) } (alert(problem)) (body) } }
}

pub fn alert(problem: Option<&Error>) -> Markup {
    html! { @if let Some(problem) = problem { p.notice.bad role="alert" { (words::plain(&problem.message)) } } }
}

/// Has the script fetch the page anew once `url` answers with something other than `version`.
pub fn watch(url: &str, version: &str) -> Markup {
    html! { span hidden data-watch=(url) data-version=(version) {} }
}

/// Text to be copied whole.
pub fn copyable(text: &str) -> Markup {
    html! { div.copyable { pre { (text) } button.small.scripted type="button" data-copy { "Copy" } } }
}
