//! Saves one record of a file, unless the books have it already.

use std::collections::HashMap;

use serde_json::Value;

use super::item::{Item, KEYS, Unread, Used, digest};
use super::subject::Subject;
use crate::books::contacts::{self, Contact};
use crate::books::documents::{Document, Form, drafting};
use crate::books::journal::manual;
use crate::books::prelude::*;
use crate::kernel::ids;
use crate::kernel::input::{Arguments, Spelling};

pub enum Verdict {
    Saved {
        id: String,
        label: String,
        amount: Cents,
    },
    /// With the id of the record that says the same.
    Duplicate(String),
}

/// Finds what a file calls by name, among the records that were loaded for it.
pub struct Judge {
    used: HashMap<String, Used>,
    ids: HashMap<(&'static str, String), Vec<String>>,
}

fn apply<T: Edit>(books: &mut Books, arguments: Value, spelling: Spelling) -> Result<T::Output> {
    Arguments::from(arguments).spelled(spelling).read::<T>()?.apply(books)
}

impl Judge {
    pub fn new(books: &Books, used: Vec<Used>) -> Self {
        let mut ids = HashMap::<_, Vec<String>>::new();
        for (kind, key, id) in books.keyed() {
            ids.entry((kind.as_str(), key.to_owned())).or_default().push(id.into());
        }
        // A name counts only where it is no ledger's code.
        for ledger in &books.chart.0 {
            for name in [fold(&ledger.name), fold(&ledger.title())] {
                ids.entry((BY_NAME, name)).or_default().push(ledger.id.clone());
            }
        }
        ids.values_mut().for_each(|it| it.sort());
        Self { used: used.into_iter().map(|it| (it.key.clone(), it)).collect(), ids }
    }

    fn called(&self, kind: &'static str, name: &str) -> &[String] {
        self.ids.get(&(kind, fold(name))).map_or(&[], Vec::as_slice)
    }

    fn id_of(&self, books: &Books, kind: Kind, given: &str) -> Result<String> {
        let mut found = self.called(kind.as_str(), given).to_vec();
        if kind == Kind::Ledger && found.is_empty() {
            found = self.called(BY_NAME, given).to_vec();
        }
        if kind == Kind::Customer && found.len() > 1 {
            let is_active = |id: &&String| books.get::<Contact>(kind, id).is_ok_and(|it| it.active);
            let active: Vec<_> = found.iter().filter(is_active).cloned().collect();
            found = if active.is_empty() { found } else { active };
        }
        let (words, shown) = (kind.words(), excerpt(given));
        match (found.as_slice(), ids::parse(given)) {
            (_, Some(id)) => Ok(id),
            ([only], _) => Ok(only.clone()),
            // The chart has suggestions.
            ([], _) if kind == Kind::Ledger => Ok(shown),
            ([], _) => Err(Error::not_found(format!("This business has no {words} called {shown:?}.")).fix(match kind {
                Kind::Customer => "Add them with create_customer and call bulk_retry_failed_invoices, or correct the file.",
                _ => "Give the invoice's id, its number, or the reference that it was uploaded with.",
            })),
            _ => Err(Error::invalid(format!("More than one {words} is called {shown:?}."))
                .fix("Give the id of the one that is meant.")
                .suggesting(found)),
        }
    }

    /// Puts ids in place of names, at any depth.
    fn resolve(&self, books: &Books, item: &Item, value: &mut Value) -> Result<()> {
        if let Some(lines) = value.as_array_mut() {
            return lines.iter_mut().try_for_each(|line| self.resolve(books, item, line));
        }
        for (name, field) in value.as_object_mut().into_iter().flatten() {
            let id = match (name.as_str(), field.as_str()) {
                ("ledger_id", Some(given)) => self.id_of(books, Kind::Ledger, given)?,
                ("customer_id", Some(given)) => self.id_of(books, Kind::Customer, given)?,
                ("invoice_id", Some(given)) => self.invoice(books, item, given)?,
                _ => {
                    self.resolve(books, item, field)?;
                    continue;
                }
            };
            *field = id.into();
        }
        Ok(())
    }

    fn invoice(&self, books: &Books, item: &Item, given: &str) -> Result<String> {
        match (self.id_of(books, Kind::Invoice, given), self.used.get(&item.key)) {
            (Ok(numbered), Some(uploaded)) if numbered != uploaded.record_id => Err(Error::invalid(format!(
                "{:?} is one invoice's number and another's reference.",
                excerpt(given)
            ))
            .fix("Give the id of the one that is meant.")
            .suggesting([&numbered, &uploaded.record_id])),
            (_, Some(uploaded)) => Ok(uploaded.record_id.clone()),
            (numbered, None) => numbered,
        }
    }

    pub fn save(&self, books: &mut Books, item: &Item) -> Result<Verdict> {
        let text = item.arguments.as_ref().map_err(|Unread(reason, why)| {
            reason
                .error(why)
                .fix("Correct the row, and upload the file again. What is saved already is not repeated.")
        })?;
        let (mut arguments, said): (Value, _) = (serde_json::from_str(text.get())?, digest(text.get()));
        let (currency, invoice) = (books.business.currency, Form::Invoice.spelling());
        let is_new = matches!(item.subject, Subject::Entries | Subject::Invoices);
        if let Some(used) = self.used.get(&item.key).filter(|_| is_new) {
            return repeated(item, used, &said);
        }
        self.resolve(books, item, &mut arguments)?;
        let of_invoice = |it: Document| (it.label(currency), it.total_cents, it.id);
        let (label, amount, id) = match item.subject {
            Subject::Entries => {
                let entry = apply::<manual::Create>(books, arguments, &[])?;
                (format!("{}: {}", entry.date, entry.postings_in_words(currency)), entry.debits(), entry.id)
            }
            Subject::Invoices => of_invoice(apply::<drafting::Create>(books, arguments, invoice)?),
            Subject::InvoiceEdits => {
                let id = arguments.get("invoice_id").and_then(Value::as_str).unwrap_or_default();
                let before = serde_json::to_string(&books.document(Form::Invoice, id)?)?;
                let after = apply::<drafting::Update>(books, arguments, invoice)?;
                if before == serde_json::to_string(&after)? {
                    return Ok(Verdict::Duplicate(after.id));
                }
                of_invoice(after)
            }
            Subject::Customers | Subject::Vendors => {
                let name = arguments.get("name").and_then(Value::as_str).unwrap_or_default();
                if let Some(namesake) = self.called(item.subject.kind().as_str(), name).first() {
                    return Ok(Verdict::Duplicate(namesake.clone()));
                }
                let spelling =
                    if item.subject == Subject::Customers { contacts::CUSTOMER } else { contacts::VENDOR };
                let contact = apply::<contacts::Create>(books, arguments, spelling)?;
                (contact.label(currency), 0, contact.id)
            }
        };
        if is_new {
            books.save_row(&KEYS, (&item.key, said, &id))?;
        }
        Ok(Verdict::Saved { id, label, amount })
    }
}

const BY_NAME: &str = "ledger name";

/// Files often count their references from 1, so one that is used again may be another record.
fn repeated(item: &Item, used: &Used, said: &str) -> Result<Verdict> {
    if used.digest == said {
        return Ok(Verdict::Duplicate(used.record_id.clone()));
    }
    let (kind, id) = (item.subject.kind().words(), &used.record_id);
    Err(Reason::PossibleDuplicate
        .error(format!("An earlier upload used this reference for the {kind} {id}, whose rows said something else."))
        .fix("If this is another one, give it a reference of its own. An upload never changes what it saved before."))
}
