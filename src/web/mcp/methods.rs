//! The methods of MCP, and the fields that each era wants on their results.

use http::StatusCode;
use serde_json::{Value, json};

use super::era::{self, Era};
use super::rpc::{Call, Failure, INVALID_PARAMS, METHOD_NOT_FOUND, Success};
use super::{Endpoint, tools};
use crate::kernel::prelude::*;
use crate::web::http::Request;

const SERVER_INFO: &str =
    concat!(r#"{"name":"daybook","title":"Daybook","version":""#, env!("CARGO_PKG_VERSION"), r#""}"#);
const INSTRUCTIONS: &str = include_str!("instructions.txt");

/// How long a client may keep a list.
const LIST_TTL: Millis = 5 * MINUTE;

const LEGACY_RESOURCE_NOT_FOUND: i32 = -32002;

fn capabilities() -> Value {
    json!({ "tools": {}, "resources": {}, "prompts": {} })
}

impl Endpoint<'_> {
    pub(super) async fn dispatch(&mut self, request: &Request, call: &Call<'_>) -> Result<Success, Failure> {
        let era = era::check(request, call)?;
        let success = if call.method == "tools/call" {
            tools::call(self, call).await?
        } else {
            let started = self.host.now();
            // These answers need no query of their own, so nothing else has checked the caller.
            self.session.confirm().await?;
            let described = self.describe(era, call);
            match &described {
                Ok(_) => self.session.log(&call.method, started, None),
                Err(_) => self.log_unknown(),
            }
            described?
        };
        Ok(match era {
            Era::Legacy => success,
            Era::Modern => success
                .raw("resultType", &[r#""complete""#])
                .raw("_meta", &[r#"{"io.modelcontextprotocol/serverInfo":"#, SERVER_INFO, "}"]),
        })
    }

    /// The name that was asked for is the caller's text, and stays out of the log.
    pub(super) fn log_unknown(&self) {
        self.session.log("unknown", self.host.now(), Some(&Error::not_found("")));
    }

    /// The methods that say what the server is and has.
    fn describe(&self, era: Era, call: &Call) -> Result<Success, Failure> {
        let introduction =
            || Success::default().field("capabilities", capabilities()).field("instructions", INSTRUCTIONS);
        let cacheable = |success: Success| match era {
            Era::Legacy => success,
            Era::Modern => success.field("ttlMs", LIST_TTL).field("cacheScope", "private"),
        };
        let list = |name: &str, items: &[&str]| match call.params.get::<Option<Value>>("cursor").flatten() {
            Some(cursor) if cursor != "" => {
                Err(Failure::new(INVALID_PARAMS, "Every list fits one page, so takes no cursor."))
            }
            _ => Ok(cacheable(Success::default().raw(name, &["[", &items.join(","), "]"]))),
        };
        match (call.method.as_str(), era) {
            ("initialize", Era::Legacy) => {
                let asked = call.params.text("protocolVersion");
                let agreed = era::LEGACY.into_iter().find(|known| asked.as_deref() == Some(known));
                Ok(introduction()
                    .field("protocolVersion", agreed.unwrap_or(era::LEGACY[0]))
                    .raw("serverInfo", &[SERVER_INFO]))
            }
            ("ping", Era::Legacy) => Ok(Success::default()),
            ("server/discover", Era::Modern) => {
                let versions: Vec<_> = [era::MODERN].into_iter().chain(era::LEGACY).collect();
                Ok(cacheable(introduction().field("supportedVersions", versions)))
            }
            ("tools/list", _) => list("tools", &tools::definitions(self)?),
            ("resources/list", _) => list("resources", &[]),
            ("resources/templates/list", _) => list("resourceTemplates", &[]),
            ("prompts/list", _) => list("prompts", &[]),
            ("resources/read", _) => {
                let code = if era == Era::Modern { INVALID_PARAMS } else { LEGACY_RESOURCE_NOT_FOUND };
                Err(Failure::new(code, "There is no such resource.")
                    .with_data(json!({ "uri": call.params.text("uri") })))
            }
            ("prompts/get", _) => Err(Failure::new(INVALID_PARAMS, "There is no such prompt.")),
            (method, _) => {
                let status = if era == Era::Modern { StatusCode::NOT_FOUND } else { StatusCode::OK };
                Err(Failure::new(METHOD_NOT_FOUND, format!("There is no method {:?}.", excerpt(method)))
                    .with_status(status))
            }
        }
    }
}
