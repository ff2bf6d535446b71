//! Applying a credit to what its contact owes or is owed. Both are in one control ledger, so nothing posts.

use super::{Document, Form, Settlement, Settling};
use crate::books::prelude::*;

#[derive(Serialize, JsonSchema)]
pub struct Applied {
    #[serde(flatten)]
    credit: Document,
    /// The invoices or bills that it changed.
    documents: Vec<Document>,
}

fn settle_both(
    books: &Books,
    credit: &mut Document,
    debt: &mut Document,
    date: Day,
    amount: Cents,
) -> Result<()> {
    let by = if credit.transaction_id.is_some() { Settling::Overpayment } else { Settling::Credit };
    credit.settle(books, Settling::Credit, &debt.id, date, amount)?;
    debt.settle(books, by, &credit.id, date, amount)
}

#[derive(Deserialize, JsonSchema)]
pub struct Apply {
    form: Form,
    document_id: Id,
    debt_id: Id,
    /// Default all that both allow
    amount_cents: Option<Amount>,
    /// Default the later of their dates while that is open, or else today
    date: Option<Day>,
}

impl Edit for Apply {
    type Output = Applied;

    fn apply(self, books: &mut Books) -> Result<Applied> {
        let party = self.form.party();
        let (mut credit, mut debt) =
            (books.document(self.form, &self.document_id)?, books.document(party.debt(), &self.debt_id)?);
        credit.check_posted().and(debt.check_posted())?;
        if credit.contact_id() != debt.contact_id() {
            return Err(Reason::ValidationError.error(format!(
                "{} and {} are not of the same {}.",
                credit.name(),
                debt.name(),
                party.as_str()
            )));
        }
        let earliest = match self.date {
            Some(_) => credit.posted_on.max(debt.posted_on).unwrap_or(Day::FIRST),
            None => credit.steady_since().max(debt.steady_since()),
        };
        let date = books.undo_date(earliest, self.date)?;
        let amount = self.amount_cents.map_or(credit.balance_cents.min(debt.balance_cents), Whole::get);
        settle_both(books, &mut credit, &mut debt, date, amount)?;
        Ok(Applied {
            credit: books.put_document(credit)?,
            documents: vec![books.put_document(debt)?.brief()],
        })
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Unapply {
    form: Form,
    document_id: Id,
    /// Default all that it is applied to
    debt_id: Option<Id>,
    /// Default all. The latest applications go first
    amount_cents: Option<Amount>,
    /// Default the application's date while that is open, or else today
    date: Option<Day>,
}

impl Edit for Unapply {
    type Output = Applied;

    fn apply(self, books: &mut Books) -> Result<Applied> {
        let (mut credit, debt_form) =
            (books.document(self.form, &self.document_id)?, self.form.party().debt());
        let only = self.debt_id.map(|id| books.document(debt_form, &id)).transpose()?;
        let is_wanted = |it: &Settlement| {
            it.by == Settling::Credit && it.stands() && only.as_ref().is_none_or(|debt| debt.id == it.id)
        };
        let applications: Vec<_> = credit.settlements.iter().filter(|it| is_wanted(it)).cloned().collect();
        let applied: Cents = applications.iter().map(|it| it.amount_cents).sum();
        let mut left = self.amount_cents.map_or(applied, Whole::get);
        if applied == 0 {
            let target = only.map_or("anything".into(), |debt| debt.name());
            return Err(Reason::InvalidState.error(format!("{} is not applied to {target}.", credit.name())));
        }
        if left > applied {
            return Err(
                Reason::ValidationError.error(format!("Only {} of it is applied.", books.money(applied)))
            );
        }
        let mut documents = indexmap::IndexMap::new();
        for Settlement { id, date: applied_on, amount_cents, .. } in applications.into_iter().rev() {
            if left <= 0 {
                break;
            }
            let (date, mut debt) = (books.undo_date(applied_on, self.date)?, books.document(debt_form, &id)?);
            for (document, other) in [(&mut debt, credit.id.clone()), (&mut credit, id.clone())] {
                let last = document.settlements.iter_mut().rfind(|it| {
                    it.id == other && it.stands() && (it.date, it.amount_cents) == (applied_on, amount_cents)
                });
                last.into_iter().for_each(|it| it.undone_on = Some(date));
            }
            left -= amount_cents;
            if left < 0 {
                settle_both(books, &mut credit, &mut debt, date, -left)?;
            }
            documents.insert(id, books.put_document(debt)?.brief());
        }
        Ok(Applied { credit: books.put_document(credit)?, documents: documents.into_values().collect() })
    }
}
