use crate::access::firms;
use crate::access::members::Person;
use crate::books::audit::{self, AuditEvent, COUNTED_AS};
use crate::books::list::Paging;
use crate::books::prelude::*;
use crate::kernel::business::Role;

#[derive(Deserialize, JsonSchema)]
pub struct GetActivity {
    /// Needed only if you have several
    firm_id: Option<Id>,
    /// The name or user_id of one of its people
    user: Option<Id>,
    /// These two are days in your own time zone
    start_date: Option<Day>,
    end_date: Option<Day>,
    limit: Option<Limit>,
    cursor: Option<Cursor>,
}

#[derive(Serialize, JsonSchema)]
pub struct ClientEvent {
    business_id: String,
    business_name: String,
    #[serde(flatten)]
    event: AuditEvent,
}

impl Read for GetActivity {
    type Output = Listing<ClientEvent>;

    async fn run(self, cx: Context<'_>) -> Result<Self::Output> {
        let (seat, span) =
            (cx.caller.firm(self.firm_id.as_deref())?, Span::filter(self.start_date, self.end_date)?);
        let person = Person(self.user.as_deref().unwrap_or(&cx.caller.user_id));
        let paging =
            Paging::<(i64, String)>::new(cx, &(&seat.id, person.0, span), self.limit, self.cursor.as_ref())?;
        let id = person.id_among(firms::people(&seat.id));
        let in_clients =
            sql!("WHERE workspace_id IN (SELECT value FROM json_each(?))", Param::list(seat.clients.clone()));
        let from = sql!("FROM audit INDEXED BY audit_by_user")
            .then(in_clients.clone())
            .and([sql!("user_id =").then(id.clone()), audit::during(span, cx.caller.timezone)]);
        let total =
            match span.condition("seq") {
                Some(_) => sql!("SELECT count(*)").then(from.clone()),
                None => sql!("SELECT coalesce(sum(count), 0) FROM record_counts")
                    .then(in_clients)
                    .and([sql!("kind = ? AND status =", COUNTED_AS).then(id)]),
            };
        // The index alone finds the page, and SQLite leaves each client at its first row that is too old for it.
        let rest = paging
            .after
            .as_ref()
            .map(|(seq, id)| sql!("seq <= ? AND (seq < ? OR workspace_id > ?)", *seq, *seq, id));
        let keys = sql!("SELECT workspace_id, seq")
            .then(from.and(rest))
            .then(sql!("ORDER BY seq DESC, workspace_id"));
        let rows = sql!("SELECT '[' || json_array(seq, workspace_id) || ',[\"' || workspace_id || '\",' || doc || ']]' FROM")
            .then(keys.limit(paging.size + 1).nested())
            .then(sql!("CROSS JOIN audit USING (workspace_id, seq) ORDER BY seq DESC, workspace_id"));
        let (page, firm) = cx.load((paging.query(rows, total), firms::by_id(&seat.id))).await?;
        if !firm.members.iter().any(|member| person.is(&member.user_id, &member.name)) {
            return Err(Error::not_found("The firm has no such person.")
                .suggesting(firm.members.into_iter().map(|member| member.name)));
        }
        Ok(paging.listing(page).map(|(business_id, event): (String, _)| {
            let business = cx.caller.business(Some(&business_id), Role::Viewer);
            ClientEvent {
                business_name: business.map(|it| it.name.clone()).unwrap_or_default(),
                business_id,
                event,
            }
        }))
    }
}
