//! Files that are sent as they are read: the calendar feed, a tool's link, and the console's downloads.

use futures_util::{FutureExt, Stream, StreamExt, stream};
use http::{Method, StatusCode, header};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use tokio::sync::mpsc;

use super::http::{Request, Response, WithHeader, content, log_fault, text};
use super::tickets;
use crate::access::feed;
use crate::books::exports::dataset;
use crate::books::exports::sheet;
use crate::books::files::FileRef;
use crate::books::reconciliation::Paper;
use crate::calls::{Network, Unguarded, limits};
use crate::kernel::business::Role;
use crate::kernel::download::DOWNLOAD;
use crate::kernel::output::Output;
use crate::kernel::prelude::*;
use crate::kernel::secret;
use crate::plan::export::{Export, Format};

/// For each feed.
const PER_MINUTE: u32 = 30;

/// Among a response's extensions, it stands for the body.
#[derive(Clone)]
pub struct Download {
    caller: Caller,
    workspace: String,
    file: File,
}

#[derive(Clone, Deserialize)]
#[serde(untagged)]
pub enum File {
    Plan(Export),
    Books(dataset::Export),
    /// One that is in memory already, with its name.
    #[serde(skip)]
    Rendered(String, sheet::Format, Vec<u8>),
    Stored(FileRef),
    Reconciliation(Paper),
}

impl File {
    /// Its media type, and how its name ends.
    fn kind(&self) -> (&'static str, &'static str) {
        match self {
            Self::Plan(export) => export.kind(),
            Self::Books(export) => (export.media_type(), ""),
            Self::Rendered(_, format, _) => format.kind(),
            // Whatever a user stored, no browser is to show it as a page of ours.
            Self::Stored(_) => ("application/octet-stream", ""),
            Self::Reconciliation(_) => sheet::Format::Pdf.kind(),
        }
    }
}

impl Download {
    /// The caller must have been checked, and must belong to the workspace.
    pub fn new(caller: Caller, workspace: &str, file: File) -> Self {
        Self { workspace: workspace.into(), caller, file }
    }

    pub fn of_plan(caller: Caller, export: Export) -> Self {
        Self { workspace: caller.user_id.clone(), caller, file: File::Plan(export) }
    }

    /// The body. Nothing is read faster than it is taken, and an error ends it unfinished.
    pub fn stream<H: std::ops::Deref<Target: Network + Sized>>(
        self,
        host: H,
    ) -> impl Stream<Item = Result<Vec<u8>>> {
        let (sender, mut receiver) = mpsc::channel(1);
        let writing = async move {
            let (host, mut out): (&dyn Network, _) = (&*host, Output::to(sender));
            let source = Unguarded(host.db());
            let cx = Context { workspace: &self.workspace, ..host.context(&self.caller, &source) };
            let written = match &self.file {
                File::Plan(export) => export.write(cx, &mut out).await,
                File::Books(export) => export.write(cx, &mut out).await,
                File::Rendered(.., bytes) => out.write(bytes).await,
                File::Stored(file) => file.write(cx, &mut out).await,
                File::Reconciliation(paper) => paper.write(cx, &mut out).await,
            };
            let finished = if written.is_ok() { out.flush().await } else { written };
            finished.inspect_err(|error| log_fault(host, "download", error)).err().map(Err)
        };
        let pieces = stream::poll_fn(move |task| receiver.poll_recv(task)).map(Ok);
        stream::select(pieces, writing.map(stream::iter).flatten_stream())
    }
}

fn streamed(request: &Request, download: Download) -> Response {
    let mut response = content(StatusCode::OK, download.file.kind().0, String::new());
    if request.method != Method::HEAD {
        response.extensions_mut().insert(download);
    }
    response
}

pub fn attachment(request: &Request, download: Download, now: Millis) -> Response {
    let dated = |ending: &str| format!("daybook-{}{ending}", download.caller.timezone.day_at(now));
    let name = match &download.file {
        File::Books(export) => dated(&export.ending()),
        File::Rendered(name, ..) => name.clone(),
        File::Stored(file) => file.filename.clone(),
        File::Reconciliation(paper) => paper.filename.clone(),
        file => dated(file.kind().1),
    };
    streamed(request, download).with(header::CONTENT_DISPOSITION, disposition(&name))
}

/// RFC 6266: a plain name for every client, and the true one for those that read it.
fn disposition(name: &str) -> String {
    let plain =
        name.replace(|letter: char| !letter.is_ascii_alphanumeric() && !" -_.()".contains(letter), "_");
    let exact = utf8_percent_encode(name, NON_ALPHANUMERIC);
    let exact = if plain == name { String::new() } else { format!("; filename*=UTF-8''{exact}") };
    format!("attachment; filename=\"{plain}\"{exact}")
}

pub async fn serve(host: &dyn Network, request: Request) -> Response {
    let (answer, caching) = match request.path().strip_prefix("/cal/") {
        _ if !matches!(request.method, Method::GET | Method::HEAD) => (
            Ok(text(StatusCode::METHOD_NOT_ALLOWED, "Use GET.").with(header::ALLOW, "GET, HEAD")),
            "no-store",
        ),
        Some(file) => (calendar(host, &request, file).await, "private, max-age=300"),
        None => (by_ticket(host, &request).await, "no-store"),
    };
    let response = answer.map(|response| response.with(header::CACHE_CONTROL, caching));
    let response = response.unwrap_or_else(|error| tickets::refusal(host, DOWNLOAD, &error));
    (response.with(header::REFERRER_POLICY, "no-referrer").with("x-robots-tag", "noindex"))
        .with(header::X_CONTENT_TYPE_OPTIONS, "nosniff")
}

async fn calendar(host: &dyn Network, request: &Request, file: &str) -> Result<Response> {
    let token = file.strip_suffix(".ics").unwrap_or_default();
    let user = host
        .db()
        .load(feed::owner(token))
        .await?
        .ok_or_else(|| Error::not_found("There is no such calendar."))?;
    limits::admit_stranger(host, &format!("feed {}", secret::hash(token)), PER_MINUTE).await?;
    Ok(streamed(request, Download::of_plan(user.in_person(Actor::App).caller, Export::Plan(Format::Ics))))
}

async fn by_ticket(host: &dyn Network, request: &Request) -> Result<Response> {
    let (ticket, caller) = tickets::redeem(host, request, DOWNLOAD, Role::Viewer).await?;
    Ok(attachment(request, Download::new(caller, &ticket.workspace, ticket.subject), host.now()))
}
