//! Files into and out of the console.

use super::prelude::*;
use super::{no_such_page, open_business};
use crate::books::exports::dataset::Dataset;
use crate::books::files::{StoredFile, Upload};
use crate::books::record::Lookup;
use crate::calls::{Session, ToolCall, catalogue};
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
    open_business(visit).is_some() && matches!(within(visit)[..], [EXPORT] | ["files", _])
}

pub async fn download(visit: &Visit<'_>, mut session: Session<'_>) -> Result<Response> {
    let download = session.read(async |cx| {
        let business = cx.caller.business(open_business(visit), Role::Viewer)?;
        let cx = Context { workspace: &business.id, ..cx };
        let file = match within(visit)[..] {
            [EXPORT] => File::Books(Dataset::Journal),
            ["files", id] => File::Stored(
                Lookup { kind: Kind::File, id }.load::<StoredFile, _>(cx, "doc", ()).await?.0.reference(),
            ),
            _ => return Err(no_such_page()),
        };
        Ok(Download::new(cx.caller.clone(), cx.workspace, file))
    });
    Ok(downloads::attachment(&visit.request, download.await?, visit.host.now()))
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
