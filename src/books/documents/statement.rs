//! A customer's statement of account.

use super::{Document, Party, Settling};
use crate::books::contacts::Contact;
use crate::books::prelude::*;
use crate::books::record::{self, Lookup};
use crate::books::reports::aging::{self, Aged};

const MOST_DOCUMENTS: usize = 2000;

#[derive(Deserialize, JsonSchema)]
pub struct GetStatement {
    pub customer_id: Id,
    /// Default the start of the fiscal year
    pub start_date: Option<Day>,
    /// Default today
    pub end_date: Option<Day>,
}

#[derive(Serialize, JsonSchema)]
pub struct Statement {
    pub customer_id: String,
    pub customer_name: String,
    #[serde(flatten)]
    pub span: Span,
    pub currency: Currency,
    pub opening_balance_cents: Cents,
    pub activity: Vec<Activity>,
    pub closing_balance_cents: Cents,
    pub aging: Aged,
}

#[derive(Serialize, JsonSchema)]
pub struct Activity {
    pub date: Day,
    pub description: String,
    pub document_id: String,
    /// Positive if the customer owes more for it.
    pub amount_cents: Cents,
    pub balance_cents: Cents,
}

/// Applying a credit changes nothing that the customer owes, and so is left out.
fn activity(document: &Document) -> Vec<Activity> {
    let (name, total) = (document.name(), document.total_cents);
    let mut all: Vec<_> = document.posted_on.map(|day| (day, name.clone(), total)).into_iter().collect();
    for settlement in &document.settlements {
        let what = match settlement.by {
            Settling::Payment if document.form.is_credit() => "Refund",
            Settling::Payment => "Payment",
            Settling::WriteOff => "Write-off",
            Settling::Credit | Settling::Overpayment => continue,
        };
        all.push((settlement.date, format!("{what} of {name}"), -settlement.amount_cents));
        all.extend(
            settlement
                .undone_on
                .map(|day| (day, format!("{what} of {name} undone"), settlement.amount_cents)),
        );
    }
    all.extend(document.voided_on.map(|day| (day, format!("{name} voided"), -total)));
    let line = |(date, description, amount): (_, _, Cents)| Activity {
        date,
        description,
        document_id: document.id.clone(),
        amount_cents: amount * document.form.sign(),
        balance_cents: 0,
    };
    all.into_iter().map(line).collect()
}

impl Read for GetStatement {
    type Output = Statement;

    async fn run(self, cx: Context<'_>) -> Result<Statement> {
        let span = Span::report(cx, self.start_date, self.end_date)?;
        let touched = record::among(cx.workspace, "records_by_contact", &[Kind::Invoice, Kind::CreditMemo])
            .and([sql!(
                "contact_id = ? AND open_until >= ? AND moves ->> '$[0][0]' <= ?",
                &*self.customer_id,
                span.start_date,
                span.end_date
            )]);
        let documents = sql!("SELECT json_remove(doc, '$.line_items', '$.notes')")
            .then(touched)
            .limit(MOST_DOCUMENTS + 1)
            .all::<Document>();
        let aging = aging::of_contact(cx.workspace, Party::Customer, &self.customer_id, span.end_date);
        let lookup = Lookup { kind: Kind::Customer, id: &self.customer_id };
        let (Contact { id, name, .. }, (mut documents, aging)) =
            lookup.load(cx, "doc", (documents, aging)).await?;
        if documents.len() > MOST_DOCUMENTS {
            return Err(Reason::ValidationError
                .error(format!("A statement holds at most {MOST_DOCUMENTS} documents."))
                .fix("Ask for a shorter range."));
        }
        documents.sort_by(|left, right| left.id.cmp(&right.id));
        let mut activity: Vec<_> =
            documents.iter().flat_map(activity).filter(|line| span.has(line.date)).collect();
        activity.sort_by_key(|line| line.date);
        let opening_balance_cents =
            aging.total_cents - activity.iter().map(|line| line.amount_cents).sum::<Cents>();
        let mut balance = opening_balance_cents;
        for line in &mut activity {
            balance += line.amount_cents;
            line.balance_cents = balance;
        }
        let currency = cx.business()?.currency;
        Ok(Statement {
            customer_id: id,
            customer_name: name,
            span,
            currency,
            opening_balance_cents,
            activity,
            closing_balance_cents: balance,
            aging,
        })
    }
}
