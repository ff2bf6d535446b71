//! A business: its settings, and the people in it.

pub mod people;
mod settings;

use people::People;

use super::prelude::*;
use super::record::{self, searchable};

use crate::kernel::business::{Membership, Role};
use crate::kernel::teaching::nearest;

pub const TOOLS: &[Tool] = &[
    read::<ListMine>(About::reads(Category::Discovery, "list_my_businesses", "The businesses whose books you can reach, with your role in each.").in_no_business().by_default()),
    read::<Find>(About::reads(Category::Discovery, "find_business", "Finds one of your businesses by its name, to get its business_id.").in_no_business().by_default()),
    read::<GetInfo>(About::reads(Category::Discovery, "get_business_info", "A business's settings, currency, today's date, closed periods, members, and any firm that has access.").by_default()),
    write::<settings::Create>(About::writes(Category::Discovery, "create_business", "Sets up books for a new business, with a default chart of accounts and you as admin.").in_no_business().additive()),
    write::<settings::Update>(About::writes(Category::Discovery, "update_business", "Changes a business's settings: name, address, tax id, invoice numbering, payment instructions.").for_admins()),
    write::<people::SetMember>(About::writes(Category::Discovery, "set_business_member", "Gives a Daybook user a role in the business, changes it, or removes them. It is for admins, except that anyone may leave. An agent needs the owner's approval.").for_role(Role::Viewer).always_asks()),
];

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Business {
    pub id: String,
    pub name: String,
    pub currency: Currency,
    pub timezone: Zone,
    pub fiscal_year_start: u32,
    pub address: Option<String>,
    pub tax_id: Option<String>,
    pub payment_instructions: Option<String>,
    pub invoice_prefix: String,
    pub next_invoice_number: i64,
    pub next_credit_memo_number: i64,
    pub tax_recoverable: bool,
    pub closed_through: Option<Day>,
    pub opening_balances: Option<Opening>,
    pub created_at: String,
}

/// What `set_opening_balances` last did, so that it can be replaced.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Opening {
    pub date: Day,
    pub entry_id: Option<String>,
    pub bank_ledger_ids: Vec<String>,
}

impl Business {
    pub fn query(workspace: &str) -> Query<Self> {
        sql!("SELECT doc").then(record::with_id(workspace, workspace)).one()
    }

    pub fn coming_invoice_number(&self) -> String {
        format!("{}{:04}", self.invoice_prefix, self.next_invoice_number)
    }
}

impl Record for Business {
    fn id(&self) -> &str {
        &self.id
    }

    fn kind(&self) -> Kind {
        Kind::Business
    }

    fn label(&self, _: Currency) -> String {
        format!("{}, with books in {}", self.name, self.currency)
    }

    // With this key, any invoice that already has the coming number is loaded with the business.
    fn columns(&self) -> Columns {
        let key = Some(fold(&self.coming_invoice_number()));
        Columns { key, search: searchable([&self.name]), ..Columns::default() }
    }
}

fn listing(items: Vec<Membership>) -> Listing<Membership> {
    Listing { total: items.len(), items, next_cursor: None }
}

#[derive(Deserialize, JsonSchema)]
struct ListMine {}

impl Read for ListMine {
    type Output = Listing<Membership>;

    async fn run(self, cx: Context<'_>) -> Result<Self::Output> {
        let mut all = cx.caller.businesses.clone();
        all.sort_by_cached_key(|business| fold(&business.name));
        Ok(listing(all))
    }
}

#[derive(Deserialize, JsonSchema)]
struct Find {
    name: Name,
}

impl Read for Find {
    type Output = Listing<Membership>;

    async fn run(self, cx: Context<'_>) -> Result<Self::Output> {
        let (all, sought) = (cx.caller.businesses.iter().cloned(), fold(&self.name));
        let holding: Vec<_> = all.clone().filter(|business| fold(&business.name).contains(&sought)).collect();
        Ok(listing(if holding.is_empty() {
            nearest(&self.name, all.map(|it| (it.name.clone(), it)))
        } else {
            holding
        }))
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct GetInfo {}

#[derive(Serialize, JsonSchema)]
pub struct BusinessInfo {
    #[serde(flatten)]
    pub business: Business,
    /// How many decimal places an amount's minor units stand for.
    pub currency_exponent: u32,
    pub today: Day,
    pub role: Role,
    #[serde(flatten)]
    pub people: People,
}

impl Read for GetInfo {
    type Output = BusinessInfo;

    async fn run(self, cx: Context<'_>) -> Result<BusinessInfo> {
        let (business, (members, firms)) =
            cx.load((Business::query(cx.workspace), People::queries(cx.workspace))).await?;
        let currency_exponent = business.currency.exponent();
        Ok(BusinessInfo {
            business,
            currency_exponent,
            today: cx.today(),
            role: cx.business()?.role,
            people: People { members, firms },
        })
    }
}
