//! The plan as a file: in a tool's result if it is small, and otherwise as a download.

mod backlog;
mod backlog_file;
mod calendar;
mod json;
mod lines;
mod markdown;
mod timezone;

pub use backlog::{BacklogOptions, ExportBacklog};

use serde_json::value::{RawValue, to_raw_value};

use super::store;
use super::task::{Place, Status};
use crate::inline_schema;
use crate::kernel::download::{Link, most_inline};
use crate::kernel::output::Output;
use crate::kernel::pager::Pager;
use crate::kernel::prelude::*;

named_enum! {
    pub enum Format { Markdown = "markdown", Json = "json", Ics = "ics" }
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Export {
    Plan(Format),
    /// The JSON with only what an import reads.
    Tasks,
    Backlog(BacklogOptions),
}

impl Export {
    /// Its media type, and how its file's name ends.
    pub fn kind(&self) -> (&'static str, &'static str) {
        match self {
            Self::Plan(Format::Markdown) => ("text/markdown; charset=utf-8", ".md"),
            Self::Plan(Format::Json) => ("application/json", ".json"),
            Self::Tasks => ("application/json", "-tasks.json"),
            Self::Plan(Format::Ics) => ("text/calendar; charset=utf-8", ".ics"),
            Self::Backlog(_) => ("application/x-tar", "-backlog.tar"),
        }
    }

    pub async fn write(&self, cx: Context<'_>, out: &mut Output) -> Result<()> {
        match self {
            Self::Plan(Format::Markdown) => markdown::write(cx, out).await,
            Self::Plan(Format::Json) => json::write(cx, out, true).await,
            Self::Tasks => json::write(cx, out, false).await,
            Self::Plan(Format::Ics) => calendar::write(cx, out).await,
            Self::Backlog(options) => backlog::write_archive(cx, options, out).await,
        }
    }
}

/// The tasks of these places and statuses that meet a condition, in schedule order.
fn scheduled<'a>(cx: Context<'a>, places: &'a [Place], statuses: &'a [Status], which: Sql) -> Pager<'a> {
    Pager::new(move |after| {
        // The index holds each place and status in order, so merging them reads no more than the page.
        let run = |(place, status): (&Place, &Status)| {
            let from = store::by_index("tasks_by_schedule", cx.workspace);
            // The cursor comes first, so that it is the bound that the index is entered by.
            let conditions = after.clone().map(|key| sql!("schedule > ?", key)).into_iter();
            sql!("SELECT schedule AS key, doc")
                .then(from.and(conditions.chain([store::among(&[*place], &[*status]), which.clone()])))
        };
        let runs = places.iter().flat_map(|place| statuses.iter().map(move |status| (place, status)));
        Sql::union(runs.map(run)).then(sql!("ORDER BY key"))
    })
}

#[derive(Deserialize, JsonSchema)]
pub struct ExportPlan {
    format: Format,
    at: Option<Instant>,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
pub struct Exported {
    format: Format,
    content: Option<Content>,
    download: Option<Link>,
}

#[derive(Serialize)]
struct Content(Box<RawValue>);

inline_schema!([] Content, |_| { "anyOf": [{ "type": "string" }, { "type": "object" }] });

impl ReadTool for ExportPlan {
    const ABOUT: About = About::new(
        Scope::PlanRead,
        "export_plan",
        "Export plan",
        "The whole plan as a document. A large one comes as a download link.",
    );
    type Output = Exported;

    async fn run(self, cx: Context<'_>) -> Result<Exported> {
        let (format, mut out) = (self.format, Output::within(most_inline(cx.caller)));
        let written = Export::Plan(format).write(cx.at(self.at), &mut out).await;
        let Some(text) = out.into_text(written)? else {
            return Ok(Exported {
                format,
                content: None,
                download: Some(Link::to(cx, Export::Plan(format))?),
            });
        };
        let content = if format == Format::Json { RawValue::from_string(text) } else { to_raw_value(&text) }?;
        Ok(Exported { format, content: Some(Content(content)), download: None })
    }

    fn text(exported: &Exported) -> Result<Option<String>> {
        let document = exported.content.as_ref().filter(|_| exported.format != Format::Json);
        Ok(document.map(|content| serde_json::from_str(content.0.get())).transpose()?)
    }
}
