//! The methods of MCP, and the fields that each era wants on their results.

use http::StatusCode;
use serde_json::{Value, json};

use super::era::{self, Era};
use super::rpc::{Call, Failure, INVALID_PARAMS, METHOD_NOT_FOUND, Success};
use super::{Endpoint, completion, prompts, resources, tools};
use crate::kernel::prelude::*;
use crate::web::http::Request;

const SERVER_INFO: &str =
    concat!(r#"{"name":"daybook","title":"Daybook","version":""#, env!("CARGO_PKG_VERSION"), r#""}"#);
/// Each for whoever reaches that half.
const INSTRUCTIONS: [(Scope, &str); 2] = [
    (Scope::PlanRead, include_str!("instructions/plan.txt")),
    (Scope::BooksRead, include_str!("instructions/books.txt")),
];

/// How long a client may keep what is not the user's data.
pub(super) const LIST_TTL: Millis = 5 * MINUTE;

fn capabilities() -> Value {
    json!({
        "tools": {}, "resources": {}, "prompts": {}, "completions": {},
        "extensions": { "io.modelcontextprotocol/ui": {} },
    })
}

/// Says how long a modern client may keep a result.
pub(super) fn kept_for(ttl: Millis, era: Era, success: Success) -> Success {
    match era {
        Era::Legacy => success,
        Era::Modern => success.field("ttlMs", ttl).field("cacheScope", "private"),
    }
}

impl Endpoint<'_> {
    pub(super) async fn dispatch(&mut self, request: &Request, call: &Call<'_>) -> Result<Success, Failure> {
        let era = era::check(request, call)?;
        let success = match call.method.as_str() {
            "tools/call" => tools::call(self, era, call).await?,
            "resources/read" => resources::read(self, era, call).await?,
            "prompts/get" => prompts::get(self, call).await?,
            "completion/complete" => completion::complete(self, call).await?,
            method => {
                let started = self.host.now();
                // These answers need no query of their own, so nothing else has checked the caller.
                self.session.confirm().await?;
                let described = self.describe(era, call);
                match &described {
                    Ok(_) => self.session.log(method, started, None),
                    Err(_) => self.log_unknown(),
                }
                described?
            }
        };
        let kind = success.awaits.unwrap_or("complete");
        Ok(match era {
            Era::Legacy => success,
            Era::Modern => success
                .raw("resultType", &["\"", kind, "\""])
                .raw("_meta", &[r#"{"io.modelcontextprotocol/serverInfo":"#, SERVER_INFO, "}"]),
        })
    }

    /// The name that was asked for is the caller's text, and stays out of the log.
    pub(super) fn log_unknown(&self) {
        self.session.log("unknown", self.host.now(), Some(&Error::not_found("")));
    }

    /// The methods that say what the server is and has.
    fn describe(&self, era: Era, call: &Call) -> Result<Success, Failure> {
        let introduction = || {
            let is_reached =
                |scope: &Scope| self.profile.scopes().contains(scope) && self.session.caller().has(*scope);
            let halves: Vec<_> =
                INSTRUCTIONS.iter().filter(|(scope, _)| is_reached(scope)).map(|(_, text)| *text).collect();
            Success::default().field("capabilities", capabilities()).field("instructions", halves.join("\n"))
        };
        let cacheable = |success: Success| kept_for(LIST_TTL, era, success);
        let list = |name: &str, items: &[&str]| match call.params.get::<Option<Value>>("cursor").flatten() {
            Some(cursor) if cursor != "" => {
                Err(Failure::new(INVALID_PARAMS, "Every list fits one page, so takes no cursor."))
            }
            _ => {
                let items = items.iter().flat_map(|item| [",", item]).skip(1);
                Ok(cacheable(
                    Success::default()
                        .raw(name, &["["].into_iter().chain(items).chain(["]"]).collect::<Vec<_>>()),
                ))
            }
        };
        let of_plan = |name: &str, items: Vec<Value>| {
            let shown = items.iter().filter(|_| self.session.caller().has(Scope::PlanRead));
            list(name, &[&shown.map(Value::to_string).collect::<Vec<_>>().join(",")])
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
            ("resources/list", _) => of_plan("resources", resources::listed()),
            ("resources/templates/list", _) => of_plan("resourceTemplates", resources::templates()),
            ("prompts/list", _) => of_plan("prompts", prompts::listed()),
            (method, _) => {
                let status = if era == Era::Modern { StatusCode::NOT_FOUND } else { StatusCode::OK };
                Err(Failure::new(METHOD_NOT_FOUND, format!("There is no method {:?}.", excerpt(method)))
                    .with_status(status))
            }
        }
    }
}
