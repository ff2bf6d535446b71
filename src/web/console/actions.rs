//! Turns a posted form into a tool call. The rules are all the tool's.
//!
//! The button named `do` holds the tool and its fixed arguments, as `complete_task?taskId=%2342`. Every
//! other field is an argument of the same name.

use chrono::NaiveTime;
use maud::{Markup, html};
use serde_json::{Map, Value, json};

use super::fields::{SHOWN, fingerprint};
use super::{books, merge, transfer};
use crate::calls::{Session, Terms, ToolCall, catalogue};
use crate::kernel::prelude::*;
use crate::kernel::secret;
use crate::kernel::tool::Answer;
use crate::web::form::{Form, with_query};
use crate::web::pages::upload::FILES;
use crate::web::pages::{CSRF_FIELD, Visit};

pub const DO: &str = "do";

/// Random for each showing of a form that adds something, so that posting it twice adds once.
pub const NONCE: &str = "nonce";

/// A call whose page is drawn again: with the error and what was typed, or with a secret to show once.
pub struct Posted {
    pub tool: &'static str,
    pub result: Result<Value>,
}

pub enum Outcome {
    GoTo(String),
    Stay(Posted),
}

pub fn button(class: &str, tool: &str, arguments: &[(&str, &str)], label: Markup) -> Markup {
    html! { button class=[Some(class).filter(|class| !class.is_empty())] name=(DO) value=(with_query(tool, arguments.iter().copied())) { (label) } }
}

/// For a form with one purpose, however it is submitted.
pub fn purpose(tool: &str, arguments: &[(&str, &str)]) -> Markup {
    html! { input type="hidden" name=(DO) value=(with_query(tool, arguments.iter().copied())); }
}

pub async fn perform(visit: &Visit<'_>, session: &mut Session<'_>) -> Result<Option<Outcome>> {
    let Some((form, wanted)) = visit.form.as_ref().and_then(|form| Some((form, form.get(DO)?))) else {
        return Ok(None);
    };
    let (name, fixed) = wanted.split_once('?').unwrap_or((wanted, ""));
    let tool = catalogue::find(name).ok_or_else(|| Error::not_found("There is no such action."))?;
    let mut arguments = arguments(form, session.caller().timezone);
    let fixed = Form::parse(fixed).0.into_iter().map(|(name, value)| (name, value.into()));
    if tool.about.is_of_books() {
        return books::submit(visit, session, (tool, form), arguments, fixed.collect()).await.map(Some);
    }
    arguments.extend(fixed);
    let browser = &visit.browser;
    let own = match name {
        "add_passkey" => Some(("browser", browser.secret.clone())),
        "add_device" => Some(("session", secret::hash(browser.session.as_deref().unwrap_or_default()))),
        _ => None,
    };
    if let Some((field, value)) = own {
        arguments.extend([(field.into(), value.into()), ("name".into(), visit.request.device().into())]);
    }
    if name == transfer::IMPORT && !arguments.contains_key(FILES) {
        return Ok(Some(Outcome::Stay(Posted {
            tool: transfer::IMPORT,
            result: Err(Error::invalid("Choose a file or a folder first.")),
        })));
    }
    make_repeatable(tool, form, &mut arguments);
    let calling = async {
        let known = form.all(merge::KNOWN).next();
        let version = match known {
            Some(known) => merge::lists(session, known, &mut arguments).await?,
            None => None,
        };
        let terms = Terms { if_match: version.map(|version| vec![version]), ..Terms::default() };
        let arguments = Value::Object(arguments).to_string();
        session.call(ToolCall { tool, arguments: &arguments, terms }).await
    };
    let result = for_the_page(calling.await)?;
    let stay = |result| Outcome::Stay(Posted { tool: tool.about.name, result });
    Ok(Some(match (name, result) {
        (_, Err(error)) => stay(Err(error)),
        (
            "create_key"
            | "invite"
            | "invite_member"
            | "create_sign_in_link"
            | "create_webhook"
            | transfer::IMPORT,
            shown_once,
        ) => stay(shown_once),
        ("delete_project", _) => Outcome::GoTo("/projects".into()),
        ("delete_webhook", _) => Outcome::GoTo("/webhooks".into()),
        (_, Ok(result)) => {
            let number = result.get("ref").map(Value::to_string).unwrap_or_default();
            Outcome::GoTo(back_here(visit, &[("did", name), ("ref", &number)]))
        }
    }))
}

/// Gives the call a key of its own, if its form has a nonce.
pub fn make_repeatable(tool: &Tool, form: &Form, arguments: &mut Map<String, Value>) {
    if let Some(nonce) = form.get(NONCE).filter(|_| tool.takes_client_id()) {
        let key = secret::hash(&format!("{nonce} {}", json!(arguments)));
        let name = if tool.about.is_of_books() { "idempotency_key" } else { "clientId" };
        arguments.insert(name.into(), key.into());
    }
}

/// The outer error is one that no page is drawn for.
pub fn for_the_page(result: Result<Answer>) -> Result<Result<Value>> {
    match result {
        Err(error) if error.code == Code::Unauthenticated => Err(error),
        result => Ok(result.and_then(|answer| answer.parse())),
    }
}

/// This page with `changes` to its query, and without word of any earlier action.
pub fn back_here(visit: &Visit, changes: &[(&str, &str)]) -> String {
    let is_kept = |name: &str| {
        !["did", "ref", "edit", books::WARNED].contains(&name)
            && changes.iter().all(|(changed, _)| *changed != name)
    };
    let kept = visit.query.0.iter().map(|(name, value)| (name.as_str(), value.as_str()));
    with_query(visit.request.path(), kept.filter(|(name, _)| is_kept(name)).chain(changes.iter().copied()))
}

fn arguments(form: &Form, zone: Zone) -> Map<String, Value> {
    let names = form.0.iter().map(|(name, _)| name.as_str());
    let mut names: Vec<_> =
        names.filter(|name| ![DO, NONCE, CSRF_FIELD].contains(name) && !name.contains('.')).collect();
    names.sort_unstable();
    names.dedup();
    let argument = |name: &str| {
        let typed: Vec<_> = form.all(name).map(|text| text.replace("\r\n", "\n")).collect();
        // An edit sends only what was changed, so that it cannot undo what an agent did meanwhile.
        let shown = form.get(&format!("{SHOWN}{name}"));
        shown
            .is_none_or(|shown| shown != fingerprint(&typed))
            .then(|| (name.to_owned(), value(form, name, &typed, shown.is_some(), zone)))
    };
    names.into_iter().take(100).filter_map(argument).collect()
}

fn value(form: &Form, name: &str, typed: &[String], is_edit: bool, zone: Zone) -> Value {
    let text = typed.first().map_or("", String::as_str);
    let pieces = |separator| text.split(separator).map(str::trim).filter(|piece| !piece.is_empty());
    match name {
        "defaultReminderMinutes" => pieces(',').collect(),
        "labels" => pieces('\n').collect(),
        "dependsOn" => text.split([',', ' ']).filter(|piece| !piece.is_empty()).map(task_number).collect(),
        "parentId" | "intoTaskId" if !text.is_empty() => task_number(text),
        "events" | "areas" | "add_client_ids" | "remove_client_ids" | "transaction_ids" => {
            typed.iter().filter(|topic| !topic.is_empty()).cloned().collect()
        }
        "links" => pieces('\n').map(link).collect(),
        "checklist" => items(form, name, typed, "title"),
        "acceptance" => items(form, name, typed, "text"),
        "expiresAt" if !text.is_empty() => Day::from_text(text)
            .map_or(text.into(), |day| zone.instant(day.date().and_time(NaiveTime::MIN)).into()),
        // These cannot be cleared, and a blank one is refused with the reason.
        "title" | "name" | "timezone" | "summaryTime" if text.is_empty() => " ".into(),
        _ if is_edit && text.is_empty() => Value::Null,
        _ => text.into(),
    }
}

/// An address, then any title.
fn link(line: &str) -> Value {
    let (url, title) = line.split_once(' ').unwrap_or((line, ""));
    json!({ "url": url, "title": title })
}

/// People leave the "#" off.
fn task_number(typed: &str) -> Value {
    typed.trim().parse::<u64>().map_or(typed.into(), |number| format!("#{number}").into())
}

/// One input for each item, each with a hidden twin that holds its id.
fn items(form: &Form, name: &str, typed: &[String], text: &str) -> Value {
    let twin = format!("{name}.item");
    let kept = typed.iter().zip(form.all(&twin)).filter(|(typed, _)| !typed.trim().is_empty());
    kept.map(|(typed, id)| json!({ "id": id, text: typed })).collect()
}
