//! Every client's figures, from one query for all who are on the same day.

use std::collections::HashMap;

use crate::access::firms::{self, Firm};
use crate::books::documents::Party;
use crate::books::journal::balances;
use crate::books::list::{self, Paging};
use crate::books::prelude::*;
use crate::books::reports::aging::open_documents;
use crate::books::reports::snapshots::Count;
use crate::books::{imports, record};
use crate::kernel::business::Membership;

#[derive(Deserialize, JsonSchema)]
pub struct GetOverview {
    /// Needed only if you have several
    firm_id: Option<Id>,
    limit: Option<Limit>,
    cursor: Option<Cursor>,
}

#[derive(Serialize, JsonSchema)]
pub struct Overview {
    pub firm: Firm,
    /// By name. Each is in its own currency, as of its own today.
    #[serde(flatten)]
    pub clients: Listing<Client>,
}

#[derive(Serialize, JsonSchema)]
pub struct Client {
    pub business_id: String,
    pub name: String,
    pub currency: Currency,
    pub currency_exponent: u32,
    pub as_of: Day,
    #[serde(flatten)]
    pub figures: Figures,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Figures {
    pub cash_cents: Cents,
    pub receivables_cents: Cents,
    pub overdue_invoices: Count,
    pub payables_cents: Cents,
    pub overdue_bills: Count,
    pub uncategorized_count: usize,
    /// Rows of bank files that wait for a decision.
    pub held_row_count: usize,
    pub closed_through: Option<Day>,
}

/// Stands for the workspace of each client in turn.
const EACH: &str = "each client";

fn figures(ids: Vec<&str>, today: Day) -> Query<Vec<(String, Figures)>> {
    let cash = record::among(EACH, "records_in_order", &[Kind::Ledger]).and([sql!(Ledger::IS_CASH)]);
    let owed = |party| {
        sql!(
            "SELECT coalesce(sum(owed), 0) || ',' || json_array(count(*) FILTER (WHERE owed > 0 AND days_late > 0),
               coalesce(sum(owed) FILTER (WHERE owed > 0 AND days_late > 0), 0)) FROM"
        )
        .then(open_documents(EACH, party, None, today).nested())
    };
    let fields = [
        balances::total(EACH, sql!("SELECT id").then(cash), today),
        owed(Party::Customer),
        owed(Party::Vendor),
        list::counted(EACH, Kind::Transaction.as_str()).and([sql!("status = 'uncategorized'")]),
        sql!("SELECT count(*)").then(imports::held(EACH, Span::EVER)),
        sql!("SELECT json_quote(doc ->> 'closed_through')").then(record::with_id(EACH, EACH)),
    ];
    let listed =
        fields.into_iter().map(Sql::nested).reduce(|all, field| all.then(sql!("|| ',' ||")).then(field));
    sql!("SELECT '[' || json_quote(client.value) || ',[' ||")
        .then(listed.unwrap_or_default().for_each(EACH, "client.value"))
        .then(sql!("|| ']]' FROM json_each(?) client", Param::list(ids)))
        .all()
}

impl Read for GetOverview {
    type Output = Overview;

    async fn run(self, cx: Context<'_>) -> Result<Overview> {
        let seat = cx.caller.firm(self.firm_id.as_deref())?;
        let clients = cx.caller.businesses.iter().filter(|business| seat.clients.contains(&business.id));
        let mut clients: Vec<_> = clients.map(|it| ((fold(&it.name), it.id.clone()), it)).collect();
        clients.sort_by(|left, right| left.0.cmp(&right.0));
        let Listing { items, total, next_cursor } =
            Paging::new(cx, &seat.id, self.limit, self.cursor.as_ref())?.of_all(clients, PartialOrd::gt);

        let today = |client: &Membership| client.timezone.day_at(cx.now);
        let on =
            |day| figures(items.iter().filter(|it| today(it) == day).map(|it| it.id.as_str()).collect(), day);
        let queries: Vec<_> = distinct(items.iter().map(|it| today(it))).into_iter().map(on).collect();
        let (firm, found) = cx.load((firms::by_id(&seat.id), queries)).await?;
        let mut found: HashMap<_, _> = found.into_iter().flatten().collect();
        let client = |it: &Membership| {
            Ok(Client {
                business_id: it.id.clone(),
                name: it.name.clone(),
                currency: it.currency,
                currency_exponent: it.currency.exponent(),
                as_of: today(it),
                figures: found.remove(&it.id).ok_or_else(|| Error::internal("a client has no figures"))?,
            })
        };
        let items = items.into_iter().map(client).collect::<Result<_>>()?;
        Ok(Overview { firm, clients: Listing { items, total, next_cursor } })
    }
}
