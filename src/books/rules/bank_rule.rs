//! A rule that categorises the new lines that meet its conditions.

use super::Filing;
use crate::books::bank::line::Line;
use crate::books::draft::{patch, require_any, set};
use crate::books::list::{Records, counted};
use crate::books::money::{Rate, Unsigned};
use crate::books::prelude::*;
use crate::books::record::{self, searchable};

/// Each new line is tried against all of them.
const MOST_RULES: usize = 500;
pub const USUAL_PRIORITY: i64 = 100;

named_enum! {
    pub enum Direction { In = "in", Out = "out" }
}

/// A line must meet all that are set.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Conditions {
    pub text: Option<String>,
    pub direction: Option<Direction>,
    pub min_amount_cents: Option<Cents>,
    pub max_amount_cents: Option<Cents>,
    pub account_id: Option<String>,
}

impl Conditions {
    fn check(&self, ledger_id: &str) -> Result<()> {
        let refuse = |why: &str| Err(Reason::ValidationError.error(why));
        match self {
            _ if *self == Self::default() => Err(Reason::MissingRequiredField
                .error("A rule needs a condition: a text, a direction, an amount or an account.")),
            Self { min_amount_cents: Some(least), max_amount_cents: Some(most), .. } if least > most => {
                refuse("The rule's least amount is more than its most.")
            }
            Self { account_id: Some(id), .. } if id == ledger_id => {
                refuse("A transfer goes to another account than the line's own.")
            }
            _ => Ok(()),
        }
    }

    /// All but the text.
    pub(super) fn admit(&self, line: &Line) -> bool {
        let size = line.amount_cents.abs();
        self.direction.is_none_or(|way| (way == Direction::In) == (line.amount_cents > 0))
            && self.min_amount_cents.is_none_or(|least| size >= least)
            && self.max_amount_cents.is_none_or(|most| size <= most)
            && self.account_id.as_ref().is_none_or(|id| *id == line.ledger_id)
    }
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct BankRule {
    pub id: String,
    pub name: Option<String>,
    #[serde(flatten)]
    pub conditions: Conditions,
    #[serde(flatten)]
    pub filing: Filing,
    pub priority: i64,
    pub active: bool,
    pub created_at: String,
}

impl BankRule {
    pub fn title(&self) -> &str {
        self.name.as_deref().or(self.conditions.text.as_deref()).unwrap_or("Any text")
    }
}

fn status(active: bool) -> &'static str {
    if active { "active" } else { "inactive" }
}

impl Record for BankRule {
    fn id(&self) -> &str {
        &self.id
    }

    fn kind(&self) -> Kind {
        Kind::BankRule
    }

    fn label(&self, _: Currency) -> String {
        format!("Bank rule {}", self.title())
    }

    fn columns(&self) -> Columns {
        Columns {
            status: status(self.active),
            sort: format!("{:04}", self.priority),
            search: searchable(self.name.iter().chain(&self.conditions.text)),
            ..Columns::default()
        }
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Save {
    /// To change or delete one. Null then clears a condition
    rule_id: Option<Id>,
    name: Patch<Name>,
    /// The description contains it, in any case
    text: Patch<Name>,
    /// Money in or out
    direction: Patch<Direction>,
    /// Without a sign
    min_amount_cents: Patch<Unsigned>,
    max_amount_cents: Patch<Unsigned>,
    /// Only this bank account's or card's lines
    account_id: Patch<LedgerRef>,
    /// The category, or the other account of a transfer. Id or code
    ledger_id: Option<LedgerRef>,
    /// Percent, included in the amount
    tax_rate: Patch<Rate>,
    /// The lowest is tried first. Default 100
    priority: Option<Whole<0, 9999>>,
    /// False switches it off
    active: Option<bool>,
    delete: Option<bool>,
}

impl Write for Save {
    type Output = BankRule;

    async fn run(self, change: &mut Change<'_>, named: Named) -> Result<BankRule> {
        let count = sql!("SELECT json_quote")
            .then(counted(change.workspace, Kind::BankRule.as_str()).nested().nested());
        let (mut books, count) = Books::load(change, named, count.one()).await?;
        let rule = match (&self.rule_id, self.delete == Some(true)) {
            (Some(id), true) => {
                books.get(Kind::BankRule, id).inspect(|rule: &BankRule| books.delete(rule))?
            }
            (None, true) => {
                return Err(Reason::MissingRequiredField.error("`rule_id` is required with `delete`."));
            }
            (Some(id), false) => {
                let rule = books.get(Kind::BankRule, id)?;
                self.edit(&mut books, rule)?
            }
            (None, false) => {
                let rule = self.blank(&books, count)?;
                self.edit(&mut books, rule)?
            }
        };
        books.finish()?.save(change)?;
        Ok(rule)
    }
}

impl Save {
    fn blank(&self, books: &Books, existing: usize) -> Result<BankRule> {
        if existing >= MOST_RULES {
            return Err(Reason::ValidationError
                .error(format!("A business has at most {MOST_RULES} bank rules."))
                .fix("Delete one, or call create_counterparty_default."));
        }
        let ledger = self
            .ledger_id
            .as_ref()
            .ok_or_else(|| Reason::MissingRequiredField.error("A new rule needs `ledger_id`."))?;
        Ok(BankRule {
            id: books.new_id(),
            name: None,
            conditions: Conditions::default(),
            filing: Filing::new(&books.chart, ledger, None)?,
            priority: USUAL_PRIORITY,
            active: true,
            created_at: books.timestamp(),
        })
    }

    fn edit(self, books: &mut Books, mut rule: BankRule) -> Result<BankRule> {
        let account = |Nullable(given): Nullable<LedgerRef>| {
            given.map(|it| Ok(books.chart.account(&it)?.id.clone())).transpose().map(Nullable)
        };
        let account_id: Result<Patch<String>> = self.account_id.map(account).transpose();
        let size = |given: Patch<Unsigned>| given.map(|Nullable(amount)| Nullable(amount.map(Whole::get)));
        let (conditions, is_refiled) =
            (&mut rule.conditions, self.ledger_id.is_some() || self.tax_rate.is_some());
        require_any(&[
            is_refiled,
            patch(&mut rule.name, self.name),
            patch(&mut conditions.text, self.text),
            patch(&mut conditions.direction, self.direction),
            patch(&mut conditions.min_amount_cents, size(self.min_amount_cents)),
            patch(&mut conditions.max_amount_cents, size(self.max_amount_cents)),
            patch(&mut conditions.account_id, account_id?),
            set(&mut rule.priority, self.priority.map(Whole::get)),
            set(&mut rule.active, self.active),
        ])?;
        // One whose ledger can no longer be used can still be switched off.
        if is_refiled || rule.active {
            rule.filing = rule.filing.changed(&books.chart, self.ledger_id, self.tax_rate)?;
        }
        rule.conditions.check(&rule.filing.ledger_id)?;
        books.put_rule(&rule, &rule.filing)?;
        Ok(rule)
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct ListRules {
    /// Text in its name or condition
    query: Option<Words>,
    active: Option<bool>,
    limit: Option<Limit>,
    cursor: Option<Cursor>,
}

impl Read for ListRules {
    type Output = Listing<BankRule>;

    async fn run(self, cx: Context<'_>) -> Result<Self::Output> {
        let statuses = self.active.map(status).into_iter().collect();
        let rules = Records { statuses, search: self.query.as_deref(), ..Records::of(Kind::BankRule) };
        Ok(rules.page(cx, "doc", (self.limit, self.cursor.as_ref()), ()).await?.0)
    }
}

/// In the order that they are tried.
pub fn all(workspace: &str) -> Query<Vec<BankRule>> {
    sql!("SELECT doc")
        .then(record::among(workspace, "records_in_order", &[Kind::BankRule]))
        .then(sql!("ORDER BY sort, id"))
        .all()
}
