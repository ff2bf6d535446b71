use super::{IS_FOLLOWED, LOOKED_AT_WITHIN};
use crate::books::prelude::*;
use crate::kernel::business::Role;

pub const TOOLS: &[Tool] = &[write::<Switch>(
    About::writes(
        Category::Close,
        "set_plan_proposals",
        "Turns on or off, for you and this business, a proposed task in your plan for each overdue invoice, bill falling due and month to close. Paying or closing completes the task.",
    )
    .for_role(Role::Viewer)
    .also_needing(Scope::PlanWrite),
)];

#[derive(Serialize, Deserialize, JsonSchema)]
struct Switch {
    /// Turning it off withdraws the proposals that you have not accepted
    enabled: bool,
}

fn row(cx: Context) -> Sql {
    sql!("FROM followers WHERE workspace_id = ? AND user_id = ?", cx.workspace, &cx.caller.user_id)
}

pub fn is_following(cx: Context) -> Query<bool> {
    sql!("SELECT 1").then(row(cx)).exists()
}

impl Write for Switch {
    type Output = Self;

    async fn run(self, change: &mut Change<'_>, named: Named) -> Result<Self> {
        let cx = change.context;
        let (mut books, was_enabled) = Books::load(change, named, is_following(cx)).await?;
        if was_enabled == self.enabled {
            return Ok(self);
        }
        let (statement, state) = if self.enabled {
            (sql!("INSERT INTO followers VALUES (?, ?, 0)", cx.workspace, &cx.caller.user_id), "on")
        } else {
            (sql!("DELETE").then(row(cx)), "off")
        };
        books.execute(statement);
        books.note_deed(
            Kind::Business,
            cx.workspace,
            format!("Proposals in the plan of {}: {state}", cx.caller.user_name),
        );
        books.finish()?.save(change)?;
        // The upkeep clears it, once the last follower's plan has heard that they have left.
        change.set_counter(IS_FOLLOWED, 1);
        change.wake_by(cx.now + LOOKED_AT_WITHIN);
        Ok(self)
    }
}
