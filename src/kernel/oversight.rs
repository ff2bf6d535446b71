//! How the owner's pause and policies bind a change. A change says what it does; nothing here knows more.

use crate::kernel::prelude::*;

pub const EVERY_TOOL: &str = "*";

named_enum! {
    #[derive(PartialOrd, Ord)]
    pub enum Rule { Allow = "allow", Ask = "ask", Deny = "deny" }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pause {
    pub at: Millis,
    pub by: Actor,
    pub reason: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Policy {
    /// The caller's own, or that of the key that made it.
    pub credential_id: String,
    pub tool: String,
    pub rule: Rule,
}

/// One thing that a change does, by the tools whose rules bind it.
#[derive(Clone, Copy, Debug)]
pub enum Effect {
    /// A use of the first tool, which is a way of using the second. A rule on either stands in for `*`.
    Use(&'static str, &'static str),
    /// Also does some of this tool's work. A rule on it can restrict the change, and never permit it.
    Overlap(&'static str),
}

/// The record that a change is about, for an approval to name.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Subject {
    pub id: String,
    pub number: i64,
    pub title: String,
    /// As it was before the change.
    pub version: Millis,
}

/// The strictest rule that any of the effects meets.
pub fn rule_for(policies: &[Policy], effects: &[Effect]) -> Rule {
    let rule = |holder: &str, effect: &Effect| {
        let own = |tool: &str| {
            policies.iter().find(|it| it.credential_id == holder && it.tool == tool).map(|it| it.rule)
        };
        match *effect {
            Effect::Use(tool, broader) => own(tool).max(own(broader)).or(own(EVERY_TOOL)),
            Effect::Overlap(tool) => own(tool),
        }
    };
    let holders = distinct(policies.iter().map(|policy| policy.credential_id.as_str()));
    let rules =
        holders.into_iter().flat_map(|holder| effects.iter().filter_map(move |effect| rule(holder, effect)));
    rules.max().unwrap_or(Rule::Allow)
}
