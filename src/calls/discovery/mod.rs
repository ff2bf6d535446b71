//! Tools about tools: finding one of the books', running one that is not listed, and standing approvals.

mod gateway;
mod ranking;

use std::collections::BTreeMap;

use serde_json::{Map, Value};

pub use gateway::pass;

use super::{Profile, catalogue};
use crate::access::approvals::confirmation;
use crate::books::tool::{Named, Read, Write, read, write};
use crate::kernel::about::Category::{Close, Discovery};
use crate::kernel::about::Caution;
use crate::kernel::prelude::*;

pub const TOOLS: &[Tool] = &[
    read::<SearchTools>(
        About::reads(
            Discovery,
            "search_tools",
            "Finds bookkeeping tools by what you want to do, with their arguments. Most are not listed: reports, \
             set-up, contacts, credits, journal entries, voiding. Run one with call_read_tool or call_write_tool.",
        )
        .in_no_business()
        .by_default(),
    ),
    read::<ListCapabilities>(
        About::reads(Discovery, "list_mcp_capabilities", "The names of all bookkeeping tools, by category.")
            .in_no_business()
            .by_default(),
    ),
    gateway::READ,
    gateway::WRITE,
    read::<ListStanding>(
        About::reads(Close, "list_auto_approvals", "The tools that the user no longer wants to confirm.")
            .in_no_business(),
    ),
    write::<RevokeStanding>(
        About::writes(Close, "revoke_auto_approval", "Makes a tool ask for confirmation again.")
            .in_no_business()
            .caution(Caution::None),
    ),
];

fn of_books(caller: &Caller) -> impl Iterator<Item = &'static Tool> {
    Profile::All.permitted(caller).filter(|tool| tool.about.takes_business_id())
}

#[derive(Deserialize, JsonSchema)]
struct SearchTools {
    /// In plain words, or a tool's name
    query: Trimmed<1, 500>,
    /// Default 5
    limit: Option<Whole<1, 25>>,
}

#[derive(Serialize, JsonSchema)]
struct FoundTools {
    tools: Vec<FoundTool>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct FoundTool {
    name: String,
    description: String,
    #[serde(rename = "inputSchema")]
    input_schema: Map<String, Value>,
    #[serde(default)]
    run_with: String,
}

impl Read for SearchTools {
    type Output = FoundTools;

    async fn run(self, cx: Context<'_>) -> Result<FoundTools> {
        let profile = Profile::named(cx.profile).unwrap_or(Profile::Default);
        let describe = |tool: &Tool| {
            let gateway = if tool.is_read_only() { gateway::READ } else { gateway::WRITE };
            let run_with = match profile.serves(tool) {
                true if tool.about.is_default || profile != Profile::Default => tool.about.name,
                true => gateway.about.name,
                false => "a connection to /mcp, since this address does not serve it",
            };
            Ok(FoundTool { run_with: run_with.into(), ..serde_json::from_str(catalogue::definition(tool)?)? })
        };
        let best = ranking::rank(&self.query, of_books(cx.caller).collect()).into_iter();
        Ok(FoundTools {
            tools: best.take(self.limit.map_or(5, Whole::size)).map(describe).collect::<Result<_>>()?,
        })
    }
}

#[derive(Deserialize, JsonSchema)]
struct ListCapabilities {}

#[derive(Serialize, JsonSchema)]
struct Capabilities {
    categories: BTreeMap<&'static str, Vec<&'static str>>,
}

impl Read for ListCapabilities {
    type Output = Capabilities;

    async fn run(self, cx: Context<'_>) -> Result<Capabilities> {
        let mut categories = BTreeMap::<_, Vec<_>>::new();
        for Tool { about, .. } in of_books(cx.caller) {
            categories.entry(about.category.unwrap_or(Discovery).as_str()).or_default().push(about.name);
        }
        Ok(Capabilities { categories })
    }
}

#[derive(Deserialize, JsonSchema)]
struct ListStanding {}

#[derive(Serialize, JsonSchema)]
struct Standing {
    tools: Vec<String>,
}

impl Read for ListStanding {
    type Output = Standing;

    async fn run(self, cx: Context<'_>) -> Result<Standing> {
        Ok(Standing { tools: cx.caller.standing_approvals.clone() })
    }
}

#[derive(Deserialize, JsonSchema)]
struct RevokeStanding {
    tool: Trimmed<1, 64>,
}

impl Write for RevokeStanding {
    type Output = Standing;

    async fn run(self, change: &mut Change<'_>, _: Named) -> Result<Standing> {
        let standing = &change.caller.standing_approvals;
        if !standing.contains(&self.tool.0) {
            return Err(Error::not_found("That tool has no standing approval.").suggesting(standing));
        }
        Ok(Standing { tools: confirmation::set_standing(change, &self.tool, false) })
    }
}
