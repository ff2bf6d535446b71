//! Whose a private link is, and the door that takes uploads.

use http::{Method, StatusCode, header};
use serde::de::DeserializeOwned;

use super::form::Form;
use super::http::{Request, Response, Unreadable, WithHeader, json, log_fault, status_of, text};
use crate::calls::{Network, limits};
use crate::kernel::business::Role;
use crate::kernel::download::{Ticket, UPLOAD};
use crate::kernel::files;
use crate::kernel::prelude::*;

/// For all of one user's links to one door.
const PER_MINUTE: u32 = 120;

/// The request's ticket, with its holder as they stand now. In a business they must still have the role.
pub async fn redeem<T: DeserializeOwned>(
    host: &dyn Network,
    request: &Request,
    door: &str,
    role: Role,
) -> Result<(Ticket<T>, Caller)> {
    let gone = || {
        Error::not_found("This link has expired, or its key or app no longer has access. Ask for a new one.")
    };
    let query = Form::parse(request.uri.query().unwrap_or_default());
    let ticket =
        Ticket::<T>::read(&host.config().site, door, query.get("ticket").unwrap_or_default(), host.now())
            // One made in the console would outlive signing out.
            .filter(|ticket| ticket.principal.credential.is_some())
            .ok_or_else(gone)?;
    limits::admit_stranger(host, &format!("{door} {}", ticket.principal.user_id), PER_MINUTE).await?;
    let caller = ticket.principal.look_up(host.db(), host.now()).await?.ok_or_else(gone)?.caller;
    if ticket.workspace != caller.user_id {
        caller.business(Some(&ticket.workspace), role).map_err(|_| gone())?;
    }
    Ok((ticket, caller))
}

pub fn refusal(host: &dyn Network, door: &str, error: &Error) -> Response {
    log_fault(host, door, error);
    let response = text(status_of(error), &error.message).retrying_after(error.retry_after_seconds());
    response.with(header::CACHE_CONTROL, "no-store")
}

pub async fn upload(host: &dyn Network, mut request: Request) -> Response {
    if request.method != Method::PUT {
        return text(StatusCode::METHOD_NOT_ALLOWED, "Use PUT.").with(header::ALLOW, "PUT");
    }
    let storing = async {
        let (Ticket::<String> { workspace, subject: id, .. }, caller) =
            redeem(host, &request, UPLOAD, Role::Member).await?;
        caller.refuse_if_paused()?;
        let bytes = match request.body.read(files::MOST_BYTES).await {
            Err(Unreadable::TooLarge) => {
                return Ok(text(StatusCode::PAYLOAD_TOO_LARGE, files::too_large().message));
            }
            Err(Unreadable::Interrupted) => {
                return Err(Error::invalid("The file did not arrive whole. Send it again."));
            }
            Ok(bytes) if bytes.is_empty() => {
                return Err(Error::invalid("The request has no body. Send the file's bytes."));
            }
            Ok(bytes) => bytes,
        };
        if !host.files().put_new(&workspace, &id, &bytes).await? {
            return Err(Error::conflict("This link has been used. Call generate_upload_url for each file."));
        }
        Ok(json(
            StatusCode::OK,
            serde_json::json!({ "s3_key": files::key(&workspace, &id), "size_bytes": bytes.len() }),
        ))
    };
    storing.await.unwrap_or_else(|error| refusal(host, UPLOAD, &error))
}
