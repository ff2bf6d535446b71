//! Most hosts call only listed tools, so two of those stand for all the books' others.

use indexmap::IndexMap;
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use crate::calls::submission::Shared;
use crate::calls::{Profile, catalogue};
use crate::kernel::about::Category::Discovery;
use crate::kernel::about::Caution;
use crate::kernel::prelude::*;
use crate::kernel::teaching::nearest_names;
use crate::kernel::tool::Handler;

type Object = Map<String, Value>;

pub const READ: Tool = Tool::new::<Through, Object>(
    About::reads(Discovery, "call_read_tool", "Runs a read-only bookkeeping tool that search_tools found.")
        .in_no_business()
        .by_default(),
    Handler::Gateway { reads_only: true },
);

pub const WRITE: Tool = Tool::new::<Through, Object>(
    About::writes(
        Discovery,
        "call_write_tool",
        "Runs a bookkeeping tool that changes something, such as create_business, create_customer or \
         finalize_invoice. search_tools gives each one's arguments.",
    )
    .in_no_business()
    .caution(Caution::None)
    .destructive()
    .additive()
    .by_default(),
    Handler::Gateway { reads_only: false },
);

#[derive(Deserialize, JsonSchema)]
struct Through {
    name: Trimmed<1, 64>,
    /// That tool's own
    arguments: Option<Object>,
}

/// The tool that a call of a gateway stands for, and its arguments.
pub fn pass(gateway: &Tool, arguments: &str, profile: Profile) -> Result<(&'static Tool, String)> {
    let Through { name, arguments: inner } = Shared::split(gateway, arguments)?.1.read()?;
    let reachable = || {
        catalogue::tools().filter(|tool| {
            let is_gateway = matches!(tool.handler, Handler::Gateway { .. });
            tool.about.takes_business_id() && !is_gateway && profile.serves(tool)
        })
    };
    let tool = reachable().find(|tool| tool.about.name == &*name).ok_or_else(|| {
        Error::not_found(format!("{} cannot run a tool named {:?}.", gateway.about.name, name.0))
            .fix("Find the tool with search_tools.")
            .suggesting(nearest_names(&name, reachable().map(|tool| tool.about.name)))
    })?;
    if gateway.is_read_only() && !tool.is_read_only() {
        return Err(
            Error::invalid(format!("{} changes the books.", name.0)).fix("Run it with call_write_tool.")
        );
    }
    // The shared arguments may stand beside `arguments` as well as in it. Dropping a dry_run would do harm.
    let mut inner = inner.unwrap_or_default();
    for (name, beside) in serde_json::from_str::<IndexMap<String, &RawValue>>(arguments)? {
        if Shared::names(gateway).contains(&name.as_str()) && beside.get() != r#""""# {
            let beside: Value = serde_json::from_str(beside.get())?;
            if inner
                .insert(name.clone(), beside.clone())
                .is_some_and(|inside| inside != beside && inside != "")
            {
                return Err(Error::invalid(format!(
                    "`{name}` has another value in `arguments`. Give it once."
                )));
            }
        }
    }
    Ok((tool, Value::Object(inner).to_string()))
}
