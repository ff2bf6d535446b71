//! `completion/complete`: suggestions for the arguments of prompts and resource templates.

use serde_json::json;

use super::rpc::{Call, Failure, Object, Success};
use super::{Endpoint, prompts, resources};
use crate::kernel::prelude::*;
use crate::plan::projects::ProjectList;
use crate::plan::settings::Settings;

const MOST_VALUES: usize = 100;

pub async fn complete(endpoint: &mut Endpoint<'_>, call: &Call<'_>) -> Result<Success, Failure> {
    let [target, argument] =
        ["ref", "argument"].map(|name| call.params.get::<Object>(name).unwrap_or_default());
    let [name, typed] = ["name", "value"].map(|field| argument.text(field).unwrap_or_default());
    let uri = target.text("uri").unwrap_or_default();
    let mut values = match (target.text("type").unwrap_or_default().as_str(), uri.as_str(), name.as_str()) {
        ("ref/prompt", _, name) => {
            let prompt = prompts::find(endpoint, &target.text("name").unwrap_or_default())?;
            if prompt.takes_focus && name == prompts::FOCUS {
                project_names(endpoint, &typed).await?
            } else {
                Vec::new()
            }
        }
        ("ref/resource", resources::TASK, "ref") => endpoint
            .read("task_numbers", json!({ "start": cut(&typed, 20), "limit": MOST_VALUES + 1 }))
            .await?
            .parse()?,
        ("ref/resource", resources::ACTIVITY_SINCE, "since") => starting_points(endpoint, &typed).await?,
        ("ref/resource", resources::TASK | resources::ACTIVITY_SINCE, _) => Vec::new(),
        _ => return Err(Error::invalid("`ref` must name one of the prompts or resource templates.").into()),
    };
    let has_more = values.len() > MOST_VALUES;
    values.truncate(MOST_VALUES);
    Ok(Success::default().field("completion", json!({ "values": values, "hasMore": has_more })))
}

async fn project_names(endpoint: &mut Endpoint<'_>, typed: &str) -> Result<Vec<String>> {
    let projects: ProjectList = endpoint.read("list_projects", json!({})).await?.parse()?;
    let (names, typed) = (projects.result.into_iter().map(|counted| counted.project.name), fold(typed));
    Ok(names.filter(|name| fold(name).contains(&typed)).collect())
}

/// The start of today, of yesterday, of a week ago, and of the log.
async fn starting_points(endpoint: &mut Endpoint<'_>, typed: &str) -> Result<Vec<String>> {
    let Settings { timezone, .. } = endpoint.read("get_settings", json!({})).await?.parse()?;
    let today = timezone.day_at(endpoint.host.now());
    let days =
        [0, -1, -7].into_iter().filter_map(|days| today.plus(days)).map(|day| iso(timezone.span(day).0));
    Ok(days.chain(["0".into()]).filter(|value| value.starts_with(typed)).collect())
}
