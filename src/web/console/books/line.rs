//! One bank line: what it was for, and the ways to say so.

use super::bank::{amount, categories, name_of};
use super::prelude::*;
use super::{document_actions, documents, matches, receipts};
use crate::books::bank::line::BriefLine;
use crate::books::bank::line::{Allocation, Line, LineStatus, Use};
use crate::books::bank::read::GetLine;
use crate::books::business::Business;
use crate::books::documents::read::{ListDocuments, awaiting_bank};
use crate::books::documents::{Document, Form};
use crate::books::matching::read::OfLine;

pub async fn page(desk: &Desk<'_>, line: Line) -> Result<Sheet> {
    let (workspace, form) =
        (desk.cx.workspace, if line.amount_cents > 0 { Form::Invoice } else { Form::Bill });
    let (detail, suggested, unpaid, (chart, business, marked)) = try_join!(
        desk.read::<GetLine>(json!({ "transaction_id": line.id })),
        desk.read::<OfLine>(json!({ "transaction_id": line.id, "limit": 5 })),
        desk.read::<ListDocuments>(json!({ "form": form, "unpaid": true, "limit": 200 })),
        desk.cx.load((Chart::query(workspace), Business::query(workspace), awaiting_bank(workspace, form))),
    )?;
    let (line, this) = (&detail.line, &[("transaction_id", detail.line.id.as_str())]);
    let editing =
        Editing { desk, chart: &chart, line, is_closed: Some(line.date) <= business.closed_through };
    let marked = marked
        .into_iter()
        .map(|((document, contact), waiting)| (document.shown(contact, desk.cx.today()), Some(waiting)));
    let linkable = marked.chain(unpaid.items.into_iter().map(|document| (document, None))).collect();
    let is_live = line.check_live().is_ok();
    let body = html! {
        header {
            h1.record-title { bdi { (line.description) } }
            p.facts {
                span { (date(line.date)) } span { (name_of(&chart, &line.ledger_id)) }
                span.tag.warning[line.status == LineStatus::Uncategorized] { (capitalized(line.status.as_str())) }
                @if let Some(id) = &line.reconciliation_id { a.tag.good href=(desk.record(id)) { "Reconciled" } } @else if line.reconciled { span.tag { "Ticked" } }
                a href=(desk.entry(&line.entry_id)) { "Journal entry" } (desk.history(&line.id))
            }
        }
        p.headline { (amount(desk, line.amount_cents)) }
        dl.details { (fact("Counterparty", line.counterparty.as_ref())) (fact("Notes", line.notes.as_ref())) }
        @if !line.allocations.is_empty() { section.card { h2 { "What it was for" } ul.tasks { @for part in &line.allocations { (allocation(desk, &chart, part)) } } } }
        @if is_live && line.unlinked() != 0 {
            @if !suggested.items.is_empty() {
                section.card { h2 { "Suggested matches" } (matches::of_line(desk, (&line.id, editing.is_closed), &suggested.items)) }
            }
            @if !detail.transfer_candidates.is_empty() {
                section.card { h2 { "Is it a transfer?" } ul.tasks { @for other in &detail.transfer_candidates { (editing.transfer(other)) } } }
            }
            (editing.categorize())
        }
        (receipts::card(desk, line))
        div.actions {
            @if is_live && line.unlinked() != 0 { (editing.link(form, linkable)) (editing.split()) }
            (receipts::actions(desk, line))
            @let annotate = ("update_transaction", this.as_slice());
            (desk.fold("Add a note", annotate, desk.editor(annotate, |fields| html! {
                (fields.input("text", "Counterparty", "counterparty", line.counterparty.as_deref().unwrap_or_default()))
                (fields.area("Notes", "notes", line.notes.as_deref().unwrap_or_default()))
                button.primary { "Save note" }
            })))
            @if line.is_linked() {
                (desk.undoing("Unlink", ("unlink_payment", this), "What this line paid is owed again, unless it was also marked paid by hand."))
            } @else if is_live {
                (desk.undoing("Void this line", ("void_transaction", this), "For a line that was entered by mistake. It is reversed on its own date, or today if that is closed. This cannot be undone."))
            }
        }
    };
    Sheet::new(Tab::Bank, words::shortened(&line.description, 60), body)
}

fn allocation(desk: &Desk, chart: &Chart, part: &Allocation) -> Markup {
    let title = match (part.used_as, &part.transfer_ledger_id, &part.ledger_id) {
        (Use::Payment, ..) => "Payment".into(),
        (Use::Overpayment, ..) => "Overpayment, kept as a credit".into(),
        (_, Some(other), _) => format!("Transfer with {}", name_of(chart, other)),
        (_, _, Some(ledger)) => name_of(chart, ledger).into(),
        _ => "Journal entry".into(),
    };
    let facts = html! {
        @if let Some((rate, tax)) = part.tax_rate.zip(part.tax_cents) { span { "With " (desk.money(tax.abs())) " tax at " (rate) "%" } }
        @if let Some(fee) = part.fee_cents { span { "After a fee of " (desk.money(fee)) } }
    };
    let path = part.document_id.as_ref().map_or_else(|| desk.entry(&part.entry_id), |id| desk.record(id));
    row(&path, &title, facts, html! { (desk.money(part.amount_cents)) })
}

struct Editing<'a> {
    desk: &'a Desk<'a>,
    chart: &'a Chart,
    line: &'a Line,
    is_closed: bool,
}

impl Editing<'_> {
    fn posting_date(&self, fields: &Fields) -> Markup {
        html! { @if self.is_closed { (fields.day("Its month is closed, so post this on", "posting_date", Some(self.desk.cx.today()))) } }
    }

    /// The code and the rate of each category that it has.
    fn categories(&self) -> impl Iterator<Item = (String, String, Cents)> {
        self.line.allocations.iter().filter(|part| part.is_category()).map(|part| {
            let ledger = part
                .transfer_ledger_id
                .as_ref()
                .or(part.ledger_id.as_ref())
                .and_then(|id| self.chart.with_id(id).ok());
            let rate = part.tax_rate.map(|rate| rate.to_string());
            (
                ledger.map(|it| it.code.clone()).unwrap_or_default(),
                rate.unwrap_or_default(),
                part.amount_cents,
            )
        })
    }

    fn categorize(&self) -> Markup {
        let only = <[_; 1]>::try_from(self.categories().collect::<Vec<_>>()).ok();
        let [(code, rate, _)] = only.unwrap_or_default();
        self.desk.form(("categorize_transaction", &[("transaction_id", &self.line.id)]), |fields| {
            html! { section.card {
                div.pairs.uneven {
                    (fields.ledger("Category", "ledger_id", &code, categories(self.chart, self.line)))
                    (fields.number("Tax in it, %", "tax_rate", &rate, "None"))
                }
                (self.posting_date(fields))
                button.primary { "Categorize" }
            } }
        })
    }

    fn transfer(&self, other: &BriefLine) -> Markup {
        let (desk, account) = (self.desk, name_of(self.chart, &other.ledger_id));
        let is_chosen =
            self.line.allocations.iter().any(|it| it.transfer_ledger_id.as_ref() == Some(&other.ledger_id));
        html! {
            li {
                a href=(desk.record(&other.id)) {
                    span.title { bdi { (other.description) } }
                    span.facts { span { (date(other.date)) } span { (account) } span { (desk.money(other.amount_cents)) } span.tag { (capitalized(other.status.as_str())) } }
                }
                @if !is_chosen && !self.is_closed {
                    (desk.form(("categorize_transaction", &[("transaction_id", &self.line.id), ("ledger_id", &other.ledger_id)]), |_| html! {
                        button.small { "Yes" span.unseen { ", a transfer with " (account) } }
                    }))
                }
            }
        }
    }

    /// Each document comes with what was marked paid of it and waits for a line, if that is why it is offered.
    fn link(&self, form: Form, linkable: Vec<(Document, Option<Cents>)>) -> Markup {
        let (desk, noun) = (self.desk, form.as_str());
        let option = |(document, waiting): (Document, Option<Cents>)| {
            let marked = waiting
                .map(|amount| format!("{} · {} · marked paid", desk.money(amount), document.heading()));
            let words = marked.unwrap_or_else(|| documents::choice(desk, &document));
            ([self.line.unlinked().abs(), waiting.unwrap_or(document.balance_cents)], document.id, words)
        };
        let unpaid: Vec<_> = linkable.into_iter().map(option).collect();
        let summary = if form == Form::Invoice { "Link to an invoice" } else { "Link to a bill" };
        html! {
            @if !unpaid.is_empty() {
                (desk.action(summary, (&format!("link_{noun}_payment"), &[("transaction_id", &self.line.id)]), |fields| html! {
                    (document_actions::closest_first(fields, &form.kind().title(), &document_actions::id_name(form), unpaid))
                    (document_actions::link_terms(desk, fields))
                    (self.posting_date(fields))
                    button.primary { "Link" }
                }))
            }
        }
    }

    fn split(&self) -> Markup {
        let (desk, whole) = (self.desk, self.line.unlinked());
        let column = if whole > 0 { "part_in" } else { "part_out" };
        let cells = |(code, rate, amount): (_, _, Cents)| {
            vec![
                ("ledger_id".into(), code),
                (column.into(), desk.plain(amount * whole.signum())),
                ("tax_rate".into(), rate),
            ]
        };
        // Spelling out a default tells this form from the one for a single category.
        let call =
            ("categorize_transaction", &[("transaction_id", self.line.id.as_str()), ("dry_run", "false")]);
        desk.action("Split", (call.0, call.1), |fields| {
            html! {
                p.muted { "The parts must add up to " (desk.money(whole.abs())) ". One that goes the other way is negative." }
                (fields.rows("splits", self.categories().map(cells).collect(), 2, |row| html! {
                    (row.ledger("Part's category", categories(self.chart, self.line)))
                    (row.number("Amount", column, ""))
                    (row.number("Tax, %", "tax_rate", "None"))
                }))
                (self.posting_date(fields))
                button.primary { "Save the split" }
            }
        })
    }
}
