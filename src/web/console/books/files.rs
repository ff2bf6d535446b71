//! Files into and out of the console.

use super::prelude::*;
use super::reconciliation::PDF;
use super::{no_such_page, open_business};
use crate::books::exports::dataset::{Dataset, ExportDataset};
use crate::books::exports::request::{Request, Wanted};
use crate::books::exports::sheet::{Format, render};
use crate::books::files::{StoredFile, Upload};
use crate::books::reconciliation::Paper;
use crate::books::record::Lookup;
use crate::calls::{Session, ToolCall, catalogue};
use crate::web::console::tool;
use crate::web::downloads::{self, Download, File};
use crate::web::http::Response;
use crate::web::pages::Visit;
use crate::web::pages::upload::Chosen;

pub const EXPORT: &str = "export";
pub const UPLOAD: &str = "generate_upload_url";

/// The segments of the path after the business's id.
fn within<'a>(visit: &'a Visit) -> Vec<&'a str> {
    visit.request.path().split('/').skip(3).collect()
}

pub fn is_download(visit: &Visit) -> bool {
    open_business(visit).is_some()
        && matches!(within(visit)[..], [EXPORT] | ["files", _] | ["reconcile", _, PDF])
}

pub async fn download(visit: &Visit<'_>, mut session: Session<'_>) -> Result<Response> {
    let download = session.read(async |cx| {
        let business = cx.caller.business(open_business(visit), Role::Viewer)?;
        let cx = Context { workspace: &business.id, ..cx };
        let file = match within(visit)[..] {
            [EXPORT] => exported(visit, cx).await?,
            ["files", id] => File::Stored(
                Lookup { kind: Kind::File, id }.load::<StoredFile, _>(cx, "doc", ()).await?.0.reference(),
            ),
            ["reconcile", id, PDF] => File::Reconciliation(Paper::of(cx, id).await?),
            _ => return Err(no_such_page()),
        };
        Ok(Download::new(cx.caller.clone(), cx.workspace, file))
    });
    Ok(downloads::attachment(&visit.request, download.await?, visit.host.now()))
}

/// The address has the arguments of generate_report or of export_dataset. Nothing is stored, so a viewer may ask.
async fn exported(visit: &Visit<'_>, cx: Context<'_>) -> Result<File> {
    let arguments = visit.query.0.iter().cloned().collect();
    if visit.query.get("report_type").is_none() {
        return Ok(File::Books(tool::<ExportDataset>(arguments)?.settled()?));
    }
    let (request, format) = tool::<Wanted>(arguments)?.settled(cx)?;
    Ok(File::Rendered(request.filename(format), format, render(&request.sheet(cx).await?, format)?))
}

impl Desk<'_> {
    /// Links to a report in each format.
    pub fn downloads(&self, words: &str, request: &Request) -> Markup {
        let arguments = json!(request);
        let given = arguments
            .as_object()
            .into_iter()
            .flatten()
            .filter_map(|(name, value)| Some((name.as_str(), value.as_str()?)));
        let path = |format: Format| {
            with_query(&self.path(EXPORT), given.clone().chain([("format", format.as_str())]))
        };
        html! { p.facts.ranges { span { (words) } @for format in Format::ALL { a href=(path(*format)) { (format.words()) } } } }
    }

    pub fn csv(&self, dataset: Dataset) -> String {
        with_query(&self.path(EXPORT), [("dataset", dataset.as_str()), ("format", "csv")])
    }
}

/// Uploads the file that came with a form, as any client would. Gives its `s3_key`.
pub async fn store(
    visit: &Visit<'_>,
    session: &mut Session<'_>,
    business: &str,
    file: &Chosen,
) -> Result<String> {
    let tool = catalogue::find(UPLOAD).ok_or_else(no_such_page)?;
    let arguments = json!({ "business_id": business, "filename": cut(&file.name, 200) }).to_string();
    let Upload { s3_key, .. } = session.call(ToolCall::new(tool, &arguments)).await?.parse()?;
    visit.host.files().put_new(business, s3_key.id_in(business)?, &file.bytes).await?;
    Ok(s3_key.0)
}
