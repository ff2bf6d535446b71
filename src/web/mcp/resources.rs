//! Resources: views of the plan by URI, the guides, and the cards that clients draw results in.

use serde_json::{Value, json};

use super::Endpoint;
use super::era::Era;
use super::methods::{LIST_TTL, kept_for};
use super::rpc::{Call, Failure, INVALID_PARAMS, Success};
use crate::books::reports;
use crate::kernel::prelude::*;
use crate::plan::views::CARD;
use crate::web::form::Form;

const SCHEME: &str = "daybook://";
const JSON: &str = "application/json";
const LEGACY_NOT_FOUND: i32 = -32002;
pub const ACTIVITY_SINCE: &str = "daybook://activity{?since}";
pub const TASK: &str = "daybook://tasks/{ref}";

struct Resource {
    path: &'static str,
    title: &'static str,
    description: &'static str,
    content: Content,
}

enum Content {
    ResultOf(&'static str),
    Guide(&'static str),
}

const RESOURCES: [Resource; 7] = [
    Resource {
        path: "today",
        title: "Today",
        description: "The now task, and what is overdue, due and done today.",
        content: Content::ResultOf("list_today"),
    },
    Resource {
        path: "projects",
        title: "Projects",
        description: "The projects, with their counts.",
        content: Content::ResultOf("list_projects"),
    },
    Resource {
        path: "activity",
        title: "Activity",
        description: "The latest changes to tasks, and who made them.",
        content: Content::ResultOf("list_events"),
    },
    Resource {
        path: "guide",
        title: "Guide to Daybook",
        description: "Task numbers, the now task, projects and labels, retries and limits.",
        content: Content::Guide(include_str!("guides/guide.md")),
    },
    Resource {
        path: "workflow/intake",
        title: "Adding work",
        description: "How to write a task that another agent can finish.",
        content: Content::Guide(include_str!("guides/intake.md")),
    },
    Resource {
        path: "workflow/execution",
        title: "Doing work",
        description: "How to pick, claim and work on a task beside other agents.",
        content: Content::Guide(include_str!("guides/execution.md")),
    },
    Resource {
        path: "workflow/finalization",
        title: "Finishing work",
        description: "How to complete a task with proof, or hand it back.",
        content: Content::Guide(include_str!("guides/finalization.md")),
    },
];

/// The shell that every card shares, around the script that says what this one shows.
macro_rules! card {
    ($view:literal) => {
        concat!(
            "<style>",
            include_str!("cards/card.css"),
            "</style><main></main>",
            "<script type=module>",
            include_str!($view),
            "</script>",
            "<script type=module>",
            include_str!("cards/card.js"),
            "</script>",
        )
    };
}

/// Its name, and its page.
fn card(uri: &str) -> Option<(&str, &'static str)> {
    let name = uri.strip_prefix("ui://daybook/")?.strip_suffix(".html")?;
    match uri {
        CARD => Some((name, card!("cards/plan.js"))),
        _ => reports::CARDS.contains(&uri).then_some((name, card!("cards/books.js"))),
    }
}

impl Resource {
    fn media_type(&self) -> &'static str {
        match self.content {
            Content::ResultOf(_) => JSON,
            Content::Guide(_) => "text/markdown",
        }
    }
}

pub fn listed() -> Vec<Value> {
    let entry = |it: &Resource| {
        json!({
            "uri": format!("{SCHEME}{}", it.path), "name": it.path.replace('/', "-"), "title": it.title,
            "description": it.description, "mimeType": it.media_type(),
        })
    };
    RESOURCES.iter().map(entry).collect()
}

pub fn templates() -> Vec<Value> {
    let entry = |template, name, title, description| json!({ "uriTemplate": template, "name": name, "title": title, "description": description, "mimeType": JSON });
    vec![
        entry(ACTIVITY_SINCE, "activity-since", "Activity since", "The changes after a cursor or a time."),
        entry(TASK, "task", "Task", "One task with its history, by its number."),
    ]
}

pub async fn read(endpoint: &mut Endpoint<'_>, era: Era, call: &Call<'_>) -> Result<Success, Failure> {
    let uri = call.params.text("uri").unwrap_or_default();
    match contents(endpoint, &uri).await {
        Ok((contents, ttl)) => Ok(kept_for(ttl, era, Success::default().field("contents", [contents]))),
        Err(error) if matches!(error.code, Code::NotFound | Code::InvalidArgument) => {
            let code = if era == Era::Modern { INVALID_PARAMS } else { LEGACY_NOT_FOUND };
            Err(Failure::new(code, error.message).with_data(json!({ "uri": uri })))
        }
        Err(error) => Err(error.into()),
    }
}

/// With how long it may be kept.
pub async fn contents(endpoint: &mut Endpoint<'_>, uri: &str) -> Result<(Value, Millis)> {
    let holding = |media_type: &str, text: &str| json!({ "uri": uri, "mimeType": media_type, "text": text });
    if let Some((name, card)) = card(uri) {
        let base_url = &endpoint.host.config().base_url;
        let text = format!(
            "<!doctype html><html lang=en data-console={base_url:?} data-card={name}><meta charset=utf-8><title>Daybook</title>{card}"
        );
        let meta = json!({ "ui": { "prefersBorder": true } });
        return Ok((
            json!({ "uri": uri, "mimeType": "text/html;profile=mcp-app", "text": text, "_meta": meta }),
            LIST_TTL,
        ));
    }
    let path = uri.strip_prefix(SCHEME).unwrap_or_default();
    let (tool, arguments) = match RESOURCES.iter().find(|resource| resource.path == path) {
        Some(resource @ Resource { content: Content::Guide(text), .. }) => {
            endpoint.session.confirm().await?;
            endpoint.session.caller().require(Scope::PlanRead, "A guide")?;
            return Ok((holding(resource.media_type(), text), LIST_TTL));
        }
        Some(Resource { content: Content::ResultOf(tool), .. }) => (*tool, json!({})),
        None => templated(path).ok_or_else(|| {
            endpoint.log_unknown();
            Error::not_found("There is no such resource. resources/list shows them.")
        })?,
    };
    Ok((holding(JSON, &endpoint.read(tool, arguments).await?.json), 0))
}

fn templated(path: &str) -> Option<(&'static str, Value)> {
    if let Some(number) = path.strip_prefix("tasks/") {
        return Some(("get_task", json!({ "taskId": format!("#{number}") })));
    }
    // In a URI template a plus is itself, as in a time's zone, and not a space.
    let query = Form::parse(path.strip_prefix("activity?")?.replace('+', "%2B"));
    Some(("list_events", json!({ "since": query.all("since").next()? })))
}
