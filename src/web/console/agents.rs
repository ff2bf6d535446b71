//! Who holds what, and the owner's controls over them.

use std::borrow::Cow;

use futures_util::try_join;
use maud::{Markup, html};
use serde_json::json;

use super::account::{ending, record};
use super::actions::button;
use super::fields::Fields;
use super::rows::{LENGTH, act};
use super::{Page, View, frame};
use crate::calls::catalogue;
use crate::calls::controls::{self, GetAgentControls, Holder, ListedPolicy};
use crate::kernel::oversight::{EVERY_TOOL, Rule};
use crate::kernel::prelude::*;
use crate::plan::reports;
use crate::plan::task::Task;
use crate::web::pages::words;

const EVERY_CHANGE: &str = "Any change";

pub async fn page(view: &View<'_>) -> Result<Page> {
    let cx = view.cx;
    let (controls, (holders, live, lapsed)) = try_join!(
        view.read::<GetAgentControls>(json!({})),
        cx.load((
            controls::all_holders(cx),
            reports::claimed(cx, true, LENGTH),
            reports::claimed(cx, false, LENGTH)
        ))
    )?;
    let agents: Vec<_> = holders.iter().filter(|holder| !holder.kind.is_owner()).collect();
    let body = html! {
        h1 { "Agents" }
        @if !controls.paused {
            (view.form("pause_agents", &[("paused", "true")], |fields| html! { div.quick-add {
                input name="reason" value=(fields.value("reason", "")) placeholder="Reason, if any" aria-label="Reason to pause" autocomplete="off";
                button.danger { "Pause all agents" }
            } }))
        }
        @if agents.is_empty() {
            (frame::empty("No agents yet", html! { a href="/connect" { "Connect an app" } " or " a href="/keys" { "make a key" } ", and its work appears here." }))
        } @else {
            h2 { "At work " span.count { (live.total) } }
            @if live.total == 0 { p.muted { "No agent has claimed a task. The " a href="/activity?by=agent" { "activity feed" } " shows what they have done." } }
        }
        (claims(view, &live.items))
        @if lapsed.total > 0 { h2 { "Expired claims " span.count { (lapsed.total) } } (claims(view, &lapsed.items)) }
        @if !agents.is_empty() { (policies(view, &agents, &controls.policies)) }
        (standing_approvals(view))
    };
    Page::new("Agents", body)
}

/// Who has or had the task, and until when.
pub fn claim(task: &Task, cx: Context) -> Markup {
    html! {
        @if let (Some(holder), Some(expiry)) = (&task.claimed_by, task.claim_expires_at) {
            span { strong { bdi { (holder.title()) } } @if expiry > cx.now { " has it until " } @else { "'s claim expired " } (words::when(expiry, cx)) }
        }
    }
}

pub fn release(task: &Task) -> Markup {
    act("small", task, "release_task", &[], html! { "Release" span.unseen { " #" (task.number) } })
}

fn claims(view: &View, tasks: &[Task]) -> Markup {
    view.buttons(html! { ul.tasks { @for task in tasks {
        li {
            a href={ "/tasks/" (task.number) } {
                span.title { (words::shortened(&task.title, 120)) }
                span.facts { span { "#" (task.number) } (claim(task, view.cx)) }
            }
            (release(task))
        }
    } } })
}

fn meaning(rule: Rule) -> &'static str {
    match rule {
        Rule::Allow => "Allowed",
        Rule::Ask => "Must ask first",
        Rule::Deny => "Not allowed",
    }
}

fn title(tool: &str) -> Cow<'static, str> {
    catalogue::find(tool).map_or(EVERY_CHANGE.into(), |tool| tool.about.title())
}

fn changes(fields: &Fields) -> Markup {
    let chosen = fields.value("toolName", EVERY_TOOL);
    let control = html! {
        select name="toolName" {
            option value=(EVERY_TOOL) { (EVERY_CHANGE) }
            @for (area, is_of_books) in [("Plan", false), ("Books", true)] {
                optgroup label=(area) {
                    @for Tool { about, .. } in controls::governed().filter(|tool| tool.about.is_of_books() == is_of_books) {
                        option value=(about.name) selected[about.name == chosen] { (about.title()) }
                    }
                }
            }
        }
    };
    fields.labelled("Change", "toolName", EVERY_TOOL, control)
}

fn standing_approvals(view: &View) -> Markup {
    let tools = &view.cx.caller.standing_approvals;
    html! {
        @if !tools.is_empty() {
            h2 { "Always allowed" }
            p.muted { "You told an app not to ask again before it makes these changes to the books." }
            (view.buttons(html! { ul.tasks { @for tool in tools {
                (record(&title(tool), html! {}, ending("Ask again", &title(tool), "revoke_auto_approval", &[("tool", tool)])))
            } } }))
        }
    }
}

fn policies(view: &View, agents: &[&Holder], policies: &[ListedPolicy]) -> Markup {
    // Two apps may have one name, and a rule on the wrong one would protect nothing.
    let name = |agent: &Holder| match agents.iter().filter(|other| other.name == agent.name).count() {
        1 => agent.name.clone(),
        _ => format!("{}, added {}", agent.name, words::when(agent.created_at, view.cx)),
    };
    html! {
        h2 { "Rules" }
        @if policies.is_empty() { p.muted { "Without a rule, an agent may make any change that its key or connection allows." } }
        (view.buttons(html! { ul.tasks { @for policy in policies {
            @let who = agents.iter().find(|agent| agent.id == policy.key_id).map_or(policy.key_name.clone(), |agent| name(agent));
            @let this = [("apiKeyId", policy.key_id.as_str()), ("toolName", &policy.tool), ("rule", "allow")];
            (record(&who,
                html! { span { (title(&policy.tool)) } span.tag.warning[policy.rule != Rule::Allow] { (meaning(policy.rule)) } },
                html! { @if policy.rule != Rule::Allow { (button("small", "set_tool_policy", &this, html! { "Allow" span.unseen { " " (who) ": " (title(&policy.tool)) } })) } }))
        } } }))
        section.card {
            h2 { "Set a rule" }
            (view.form("set_tool_policy", &[], |fields| html! {
                (fields.select("Agent", "apiKeyId", "", agents.iter().map(|agent| (&agent.id, name(agent)))))
                div.pairs {
                    (changes(fields))
                    (fields.select("Rule", "rule", "ask", Rule::ALL.iter().map(|rule| (rule.as_str(), meaning(*rule)))))
                }
                button.primary { "Set rule" }
            }))
        }
    }
}
