use super::FlowClass;
use crate::books::draft::{require_any, set};
use crate::books::prelude::*;

pub type LedgerCode = Trimmed<1, 20>;

#[derive(Deserialize, JsonSchema)]
pub struct Create {
    /// Such as "6600"
    code: LedgerCode,
    name: Name,
    #[serde(rename = "type")]
    class: LedgerType,
    parent_id: Option<LedgerRef>,
    /// Default the parent's, or else by the code: 15xx investing, 25xx and equity financing
    cash_flow_class: Option<FlowClass>,
    /// Counts before gross profit. Default the parent's, or else true for 5xxx
    cost_of_sales: Option<bool>,
}

impl Edit for Create {
    type Output = Ledger;

    fn apply(self, books: &mut Books) -> Result<Ledger> {
        let mut ledger = Ledger::new(books.new_id(), &self.code, &self.name, self.class);
        if let Some(parent) = self.parent_id.map(|parent| books.chart.find(&parent)).transpose()? {
            ledger.parent_id = Some(parent.id.clone());
            (ledger.cash_flow_class, ledger.cost_of_sales) = (parent.cash_flow_class, parent.cost_of_sales);
        }
        set(&mut ledger.cash_flow_class, self.cash_flow_class);
        set(&mut ledger.cost_of_sales, self.cost_of_sales);
        put(books, ledger)
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Update {
    ledger_id: LedgerRef,
    code: Option<LedgerCode>,
    name: Option<Name>,
    #[serde(rename = "type")]
    class: Option<LedgerType>,
    parent_id: Patch<LedgerRef>,
    active: Option<bool>,
    cash_flow_class: Option<FlowClass>,
    cost_of_sales: Option<bool>,
}

impl Write for Update {
    type Output = Ledger;

    async fn run(self, change: &mut Change<'_>, named: Named) -> Result<Ledger> {
        let postings =
            sql!("SELECT 1 FROM postings WHERE workspace_id = ? AND ledger_id =", change.workspace)
                .then(self.ledger_id.select(change.workspace).nested());
        let first_posting = sql!(
            "SELECT json_quote(min(date)) FROM postings WHERE workspace_id = ? AND ledger_id =",
            change.workspace
        )
        .then(self.ledger_id.select(change.workspace).nested());
        // An opening document posts against Opening Balances, and yet counts in its ledgers once it is paid.
        let opening = sql!(
            "SELECT 1 FROM balances WHERE workspace_id = ? AND period > 'M' AND key =",
            change.workspace
        )
        .then(self.ledger_id.select(change.workspace).nested());
        let is_used = self.class.map(|_| Sql::union([postings, opening]).exists());
        let regroups = self.cash_flow_class.is_some() || self.cost_of_sales.is_some();
        let first = regroups.then(|| first_posting.one::<Option<Day>>());
        let (mut books, (is_used, first)) = Books::load(change, named, (is_used, first)).await?;
        let mut ledger = books.chart.find(&self.ledger_id)?.clone();
        let grouped = (ledger.cash_flow_class, ledger.cost_of_sales);
        if let Some(class) = self.class.filter(|class| *class != ledger.class) {
            if is_used == Some(true) || ledger.purpose.is_some() || ledger.account.is_some() {
                return Err(Reason::InvalidState
                    .error(format!("{} is in use, so its type is fixed.", ledger.title()))
                    .fix("Create another ledger, and move the balance with a journal entry."));
            }
            let Ledger { cash_flow_class, cost_of_sales, .. } =
                Ledger::new(String::new(), &ledger.code, "", class);
            ledger = Ledger { cash_flow_class, cost_of_sales, ..ledger };
        }
        let parent_id = |given: Nullable<LedgerRef>| {
            given.0.map(|it| books.chart.find(&it).map(|it| it.id.clone())).transpose()
        };
        require_any(&[
            set(&mut ledger.code, self.code),
            set(&mut ledger.name, self.name),
            set(&mut ledger.class, self.class),
            set(&mut ledger.parent_id, self.parent_id.map(parent_id).transpose()?),
            set(&mut ledger.active, self.active),
            set(&mut ledger.cash_flow_class, self.cash_flow_class),
            set(&mut ledger.cost_of_sales, self.cost_of_sales),
        ])?;
        if grouped != (ledger.cash_flow_class, ledger.cost_of_sales)
            && first.flatten().is_some_and(|first| !books.is_open(first))
        {
            return Err(Reason::PeriodClosed
                .error(format!(
                    "{} has postings in closed months, whose statements this would change.",
                    ledger.title()
                ))
                .fix("Use a new ledger from now on, or have an admin call reopen_period."));
        }
        if !ledger.active && ledger.is_system() {
            return Err(Reason::InvalidState
                .error(format!("{} is a system ledger, and stays active.", ledger.title()))
                .fix("Rename it instead."));
        }
        let ledger = put(&mut books, ledger)?;
        books.finish()?.save(change)?;
        Ok(ledger)
    }
}

fn put(books: &mut Books, ledger: Ledger) -> Result<Ledger> {
    let (chart, refuse) = (&books.chart, |why: &str| Err(Reason::ValidationError.error(why)));
    let parent = |of: &Ledger| chart.with_id(of.parent_id.as_ref()?).ok();
    let children = chart.0.iter().filter(|child| child.parent_id.as_ref() == Some(&ledger.id));
    if children.chain(parent(&ledger)).any(|kin| kin.class != ledger.class) {
        return refuse("A ledger and its parent must be of one type.");
    }
    if std::iter::successors(parent(&ledger), |above| parent(above)).any(|above| above.id == ledger.id) {
        return refuse("A ledger cannot be placed under itself.");
    }
    if ledger.cost_of_sales && ledger.class != LedgerType::Expense {
        return refuse("Only an expense can be a cost of sales.");
    }
    books.put_ledger(&ledger)?;
    Ok(ledger)
}
