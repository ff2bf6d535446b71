//! Runs a posted form of the books, and says where to go afterwards.

use serde_json::{Map, Value};

use super::{arguments, files, notices, open_business};
use crate::calls::{Session, ToolCall};
use crate::kernel::business::Role;
use crate::kernel::prelude::*;
use crate::kernel::tool::Answer;
use crate::web::console::actions::{self, Outcome, Posted};
use crate::web::console::fields::SHOWN;
use crate::web::form::{Form, with_query};
use crate::web::pages::Visit;

/// A hidden field with the page to go to, if that is another.
pub const THEN: &str = "then.path";
/// Stands in that path for the id of what was made, or of the job that was started.
pub const NEW_ID: &str = "{id}";

type Arguments = Map<String, Value>;

pub async fn submit(
    visit: &Visit<'_>,
    session: &mut Session<'_>,
    (tool, form): (&'static Tool, &Form),
    mut typed: Arguments,
    fixed: Arguments,
) -> Result<Outcome> {
    typed.retain(|name, _| !arguments::untouched(form).contains(&name.as_str()));
    let is_untouched = typed.is_empty() && form.0.iter().any(|(name, _)| name.starts_with(SHOWN));
    if is_untouched {
        return Ok(Outcome::GoTo(onward(visit, tool, form, &Value::Null)));
    }
    let calling = async {
        let mut arguments = match tool.about.role {
            Some(_) => in_business(visit, session, form, typed).await?,
            None => typed,
        };
        if let Some((file, business)) = visit.file.as_ref().zip(open_business(visit)) {
            let key = files::store(visit, session, business, file).await?;
            if tool.about.name == files::UPLOAD {
                return Answer::of(&serde_json::json!({ "id": key }));
            }
            arguments.insert("s3_key".into(), key.into());
        }
        arguments.extend(fixed);
        actions::make_repeatable(tool, form, &mut arguments);
        session.call(ToolCall::new(tool, &Value::Object(arguments).to_string())).await
    };
    Ok(match actions::for_the_page(calling.await)? {
        Ok(result) => Outcome::GoTo(onward(visit, tool, form, &result)),
        result => Outcome::Stay(Posted { tool: tool.about.name, result }),
    })
}

async fn in_business(
    visit: &Visit<'_>,
    session: &mut Session<'_>,
    form: &Form,
    typed: Arguments,
) -> Result<Arguments> {
    let id = open_business(visit).ok_or_else(super::no_such_page)?;
    // What the cache remembers may lack the business, or have a currency with other minor units.
    if arguments::has_amounts(form) || session.caller().business(Some(id), Role::Viewer).is_err() {
        session.confirm().await?;
    }
    let business = session.caller().business(Some(id), Role::Viewer)?;
    let mut arguments = arguments::read(form, typed, business.currency)?;
    arguments.insert("business_id".into(), business.id.as_str().into());
    Ok(arguments)
}

fn onward(visit: &Visit, tool: &Tool, form: &Form, result: &Value) -> String {
    let warnings = notices::sealed_warnings(visit, result);
    let news = [("did", tool.about.name), (notices::WARNED, &warnings)];
    let Some(then) = form.get(THEN) else { return actions::back_here(visit, &news) };
    let made = result.get("id").or(result.get("job_id"));
    let then = then.replace(NEW_ID, made.and_then(Value::as_str).unwrap_or_default());
    let (path, query) = then.split_once('?').unwrap_or((&then, ""));
    let query = Form::parse(query);
    with_query(path, query.0.iter().map(|(name, value)| (name.as_str(), value.as_str())).chain(news))
}
