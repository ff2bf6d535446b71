//! The owner's hold on their agents: the pause switch, and a policy for each agent and tool.

use super::{Profile, catalogue};
use crate::access::users;
use crate::kernel::history::{self, Event};
use crate::kernel::oversight::{EVERY_TOOL, Pause, Rule};
use crate::kernel::prelude::*;
use crate::kernel::tool::Handler;

const POLICIES: Table = Table::new("policies", &["credential_id", "tool"], &["rule", "updated_at"]);

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Controls {
    pub paused: bool,
    pub paused_at: Option<Millis>,
    pub paused_by: Option<Actor>,
    pub reason: Option<String>,
    pub policies: Vec<ListedPolicy>,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ListedPolicy {
    pub key_id: String,
    pub key_name: String,
    pub tool: String,
    pub rule: Rule,
    pub updated_at: Millis,
}

impl Controls {
    fn new(pause: Option<Pause>, mut policies: Vec<ListedPolicy>) -> Self {
        policies.sort_by_cached_key(|policy| (fold(&policy.key_name), policy.tool.clone()));
        let (paused_at, paused_by) = pause.as_ref().map(|pause| (pause.at, pause.by)).unzip();
        Self {
            paused: pause.is_some(),
            paused_at,
            paused_by,
            reason: pause.and_then(|pause| pause.reason),
            policies,
        }
    }
}

/// A key or connection that is in force.
#[derive(Deserialize)]
pub struct Holder {
    pub id: String,
    pub name: String,
    pub kind: Actor,
    pub created_at: Millis,
}

fn holders(cx: Context) -> Sql {
    sql!(
        "SELECT id, doc -> 'name' AS name, doc ->> 'kind' AS kind, doc ->> 'createdAt' AS created_at FROM api_keys
         WHERE workspace_id = ? AND doc ->> 'revokedAt' IS NULL AND coalesce(doc ->> 'expiresAt' > ?, true)
         UNION ALL
         SELECT id, doc -> 'name', 'agent', doc ->> 'createdAt' FROM connections
         WHERE workspace_id = ? AND last_used_at IS NOT NULL AND expires_at > ?",
        cx.workspace,
        cx.now,
        cx.workspace,
        cx.now
    )
    .nested()
}

pub fn all_holders(cx: Context) -> Query<Vec<Holder>> {
    sql!("SELECT json_array(id, json(name), kind, created_at) FROM").then(holders(cx)).all()
}

fn policies(cx: Context) -> Query<Vec<ListedPolicy>> {
    sql!("SELECT json_array(id, json(name), tool, rule, updated_at) FROM")
        .then(holders(cx))
        .then(sql!("CROSS JOIN policies ON workspace_id = ? AND credential_id = id", cx.workspace))
        .all()
}

/// The tools that a policy can name.
pub fn governed() -> impl Iterator<Item = &'static Tool> {
    let is_change = |tool: &Tool| matches!(tool.handler, Handler::Change { .. });
    catalogue::tools()
        .filter(move |tool| Profile::All.serves(tool) && is_change(tool) && !tool.about.owner_only)
}

#[derive(Deserialize, JsonSchema)]
pub struct GetAgentControls {}

impl ReadTool for GetAgentControls {
    const ABOUT: About = About::new(
        Scope::PlanRead,
        "get_agent_controls",
        "Agent controls",
        "Whether agents are paused, and which tools each must ask for or may not use.",
    );
    type Output = Controls;

    async fn run(self, cx: Context<'_>) -> Result<Controls> {
        Ok(Controls::new(cx.caller.pause.clone(), cx.load(policies(cx)).await?))
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct PauseAgents {
    paused: bool,
    /// Told to each agent that is refused
    reason: Option<Trimmed<0, 500>>,
}

impl ChangeTool for PauseAgents {
    const ABOUT: About = About::new(
        Scope::PlanWrite,
        "pause_agents",
        "Pause agents",
        "Stops every agent's changes at once, or lets them go on. They can still read.",
    )
    .owner_only();
    type Output = Controls;

    async fn run(self, change: &mut Change<'_>) -> Result<Controls> {
        let (policies, before) = (change.load(policies(change.context)).await?, &change.caller.pause);
        let started =
            before.clone().unwrap_or(Pause { at: change.now, by: change.caller.actor, reason: None });
        let pause = self.paused.then(|| Pause { reason: unless_blank(self.reason), ..started });
        if pause != *before {
            let (action, stored) = match &pause {
                Some(pause) => ("agents.pause", Some(serde_json::to_string(pause)?)),
                None => ("agents.resume", None),
            };
            change.execute(sql!("UPDATE users SET pause = ? WHERE id = ?", stored, &change.caller.user_id));
            change.record(Event::account(action, None, pause.as_ref().map(history::fields).transpose()?));
            users::restamp(change);
        }
        Ok(Controls::new(pause, policies))
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct SetToolPolicy {
    /// An agent key's id, or a connected app's
    api_key_id: Trimmed<1, 64>,
    /// A tool that changes something, or "*"
    tool_name: Trimmed<1, 64>,
    rule: Rule,
}

impl ChangeTool for SetToolPolicy {
    const ABOUT: About = About::new(
        Scope::PlanWrite,
        "set_tool_policy",
        "Set tool policy",
        "Makes one agent ask before using a tool, denies it the tool, or allows it again.",
    )
    .owner_only();
    type Output = Controls;

    async fn run(self, change: &mut Change<'_>) -> Result<Controls> {
        let (tool, cx) = (self.tool_name.0, change.context);
        if tool != EVERY_TOOL && !governed().any(|known| known.about.name == tool) {
            let why = match catalogue::find(&tool).map(|known| &known.handler) {
                Some(Handler::Gateway { .. }) => "is bound by the rules on the tools that it runs",
                Some(_) => "only reads, or is not for agents",
                None => "is no tool",
            };
            return Err(Error::invalid(format!(
                "`toolName` must be \"*\" or a tool that agents change things with; {tool:?} {why}."
            )));
        }
        let (holders, mut policies) = cx.load((all_holders(cx), policies(cx))).await?;
        let holder = holders.into_iter().find(|holder| holder.id == *self.api_key_id);
        let holder =
            holder.ok_or_else(|| Error::not_found("There is no live key or connected app with that id."))?;
        if holder.kind.is_owner() {
            return Err(Error::invalid(
                "`apiKeyId` names a cli key, which acts as the owner. Policies bind agents.",
            ));
        }
        let is_on = |policy: &ListedPolicy, tool: &str| policy.key_id == holder.id && policy.tool == tool;
        let in_force =
            [&tool, EVERY_TOOL].iter().find_map(|tool| policies.iter().find(|policy| is_on(policy, tool)));
        if in_force.is_some_and(|policy| self.rule < policy.rule)
            && catalogue::find(&tool).is_some_and(|it| it.about.is_of_books())
        {
            cx.caller.require(Scope::BooksWrite, "Easing a rule on the books")?;
        }
        let is_exception = tool != EVERY_TOOL && policies.iter().any(|policy| is_on(policy, EVERY_TOOL));
        let kept = Some(self.rule).filter(|rule| *rule != Rule::Allow || is_exception);
        if kept != policies.iter().find(|policy| is_on(policy, &tool)).map(|policy| policy.rule) {
            policies.retain(|policy| !is_on(policy, &tool));
            let policy = ListedPolicy {
                key_id: holder.id,
                key_name: holder.name,
                tool,
                rule: self.rule,
                updated_at: cx.now,
            };
            change.record(Event::account("policy.set", None, Some(history::fields(&policy)?)));
            users::restamp(change);
            if kept.is_some() {
                change.save(&POLICIES, (&policy.key_id, &policy.tool, policy.rule, cx.now))?;
                policies.push(policy);
            } else {
                let this = sql!(
                    "workspace_id = ? AND credential_id = ? AND tool = ?",
                    cx.workspace,
                    policy.key_id,
                    policy.tool
                );
                change.execute(sql!("DELETE FROM policies WHERE").then(this));
            }
        }
        Ok(Controls::new(cx.caller.pause.clone(), policies))
    }
}
