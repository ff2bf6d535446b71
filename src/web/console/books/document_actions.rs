//! What can be done with a document, as its status allows.

use super::documents;
use super::forms::{Ledgers, then};
use super::prelude::*;
use crate::books::bank::line::Line;
use crate::books::documents::payment::{Payment, is_about};
use crate::books::documents::{Document, Form, Party, Settling, Status};
use crate::web::console::fields::CHOOSE;

pub struct Actions<'a> {
    pub desk: &'a Desk<'a>,
    pub document: &'a Document,
    pub chart: &'a Chart,
    /// Its payments that were marked by hand, and have no bank line yet.
    pub waiting: &'a [Payment],
    /// Its contact's credits that have a balance or, for a credit, their debts.
    pub others: &'a [Document],
    /// The latest that are uncategorised, and any of about its amount that have a category.
    pub lines: &'a [Line],
    pub has_closed_months: bool,
}

/// The credit that settles a debt, or the debt that a credit settles.
pub fn opposite(form: Form) -> Form {
    if form.is_credit() { form.party().debt() } else { form.party().credit() }
}

pub fn id_name(form: Form) -> String {
    format!("{}_id", form.as_str())
}

/// A select of what could be linked: each with the money and what awaits it, its id and its words. One is chosen
/// beforehand only if the two amounts are about the same.
pub fn closest_first(
    fields: &Fields,
    label: &str,
    name: &str,
    mut options: Vec<([Cents; 2], String, String)>,
) -> Markup {
    options.sort_by_key(|([money, awaited], ..)| (money - awaited).abs());
    let is_likely = options.first().is_some_and(|([money, awaited], ..)| is_about(*money, *awaited));
    let blank = (!is_likely).then(|| (String::new(), CHOOSE.to_owned()));
    fields.select(
        label,
        name,
        "",
        blank.into_iter().chain(options.into_iter().map(|(_, id, words)| (id, words))),
    )
}

/// The fields of a link, whether it is made from the document or from the line.
pub fn link_terms(desk: &Desk, fields: &Fields) -> Markup {
    html! {
        div.pairs {
            (fields.number("Amount it settles", "amount_cents", "", "All it can"))
            (fields.number("Fee taken", "fee_cents", "", &desk.plain(0)))
        }
        (fields.checkbox("Keep any excess as a credit", "overpayment", "credit", false))
    }
}

impl Actions<'_> {
    /// Gives `draw` the argument that names the document.
    fn on_this(&self, draw: impl FnOnce(&[(&str, &str)]) -> Markup) -> Markup {
        draw(&[(&id_name(self.document.form), &self.document.id)])
    }

    /// What moves a draft on, beside editing and printing.
    pub fn next_step(&self) -> Markup {
        let (desk, document, form) = (self.desk, self.document, self.document.form);
        let step = match (form, document.status) {
            (Form::Invoice, Status::Draft) if document.opening => Some((
                form.posting_tool(),
                "Finalize",
                "It is from earlier books, and posts against Opening Balances.",
            )),
            (Form::Invoice, Status::Draft) => Some((
                form.posting_tool(),
                "Finalize",
                "Finalizing gives it a number and posts it. After that, only its due date and notes can change.",
            )),
            (Form::Bill, Status::Draft) => {
                Some(("approve_bill", "Approve", "It counts once it is approved and then marked received."))
            }
            (_, Status::Forecasted) => {
                Some((form.posting_tool(), "Mark received", "Marking it received posts it to what you owe."))
            }
            (_, Status::Draft) => Some((
                form.posting_tool(),
                "Issue",
                "Issuing posts it, so that it can be applied or refunded.",
            )),
            _ => None,
        };
        let is_unfiled = document.line_items.iter().any(|item| item.ledger_id.is_none());
        let others = html! {
            @if document.voided_on.is_none() { (desk.offer(&format!("update_{}", form.as_str()), "", &format!("{}/edit", desk.record(&document.id)), "Edit")) }
            @if form.party() == Party::Customer { a.button href={ (desk.record(&document.id)) "/print" } { "Printable copy" } }
        };
        match step.filter(|(tool, ..)| desk.may(tool)) {
            None => html! { div.buttons { (others) } },
            Some((tool, verb, meaning)) => self.on_this(|this| {
                desk.form((tool, this), |fields| {
                    html! {
                        @if tool == form.posting_tool() { div.pairs {
                            @if form == Form::Bill { (fields.day("Post it on", "received_date", Some(document.issue_date))) }
                            @if is_unfiled { (fields.ledger("Category", "ledger_id", "", Ledgers::categories(self.chart, false, "Choose a category"))) }
                        } }
                        div.buttons { button.primary { (verb) } (others) }
                        p.muted { (meaning) }
                    }
                })
            }),
        }
    }

    pub fn settling(&self) -> Markup {
        let is_open = self.document.balance_cents > 0;
        html! {
            @if is_open && !self.document.form.is_credit() { (self.mark_paid()) }
            @if is_open || !self.waiting.is_empty() { (self.link()) }
            @if is_open && !self.others.is_empty() { (self.apply()) }
        }
    }

    fn mark_paid(&self) -> Markup {
        let (desk, document) = (self.desk, self.document);
        self.on_this(|this| {
            desk.action("Mark paid", (&format!("mark_{}_paid", document.form.as_str()), this), |fields| {
                html! {
                    p.muted { "For a payment whose bank line is not here yet. Link that line when it comes, and it counts once." }
                    div.pairs {
                        (fields.number("Amount paid", "amount_cents", &desk.plain(document.balance_cents), ""))
                        (fields.day("Paid on", "paid_on", Some(desk.cx.today())))
                    }
                    button.primary { "Record payment" }
                }
            })
        })
    }

    fn link(&self) -> Markup {
        let (desk, document, form) = (self.desk, self.document, self.document.form);
        let awaited = |line: &Line| {
            let amounts =
                self.waiting.iter().map(|payment| payment.uncleared_cents).chain([document.balance_cents]);
            amounts
                .map(|amount| amount * form.sign())
                .min_by_key(|amount| (line.unlinked() - amount).abs())
                .unwrap_or_default()
        };
        let lines: Vec<_> =
            self.lines.iter().filter(|line| line.unlinked().signum() == form.sign()).collect();
        let words = |line: &Line| {
            format!(
                "{} · {} · {}{}",
                desk.money(line.unlinked().abs()),
                date(line.date),
                words::shortened(&line.description, 40),
                if line.uncategorized_cents == 0 { " · has a category" } else { "" }
            )
        };
        let inside = |fields: &Fields| {
            html! {
                (closest_first(fields, "Bank line", "transaction_id", lines.iter().map(|line| ([line.unlinked(), awaited(line)], line.id.clone(), words(line))).collect()))
                @if !form.is_credit() { (link_terms(desk, fields)) }
                @if self.has_closed_months { (fields.day("If the line's month is closed, post this on", if form.is_credit() { "date" } else { "posting_date" }, None)) }
                button.primary { "Link" }
            }
        };
        match form.is_credit() {
            _ if lines.is_empty() => html! {},
            true => desk.action("Link its refund", ("refund_credit", &[("credit_id", &document.id)]), inside),
            false => self.on_this(|this| {
                desk.action("Link a bank line", (&format!("link_{}_payment", form.as_str()), this), inside)
            }),
        }
    }

    fn apply(&self) -> Markup {
        let (desk, form, opposite) = (self.desk, self.document.form, opposite(self.document.form));
        let summary = if form.is_credit() { "Apply this credit" } else { "Apply a credit" };
        self.on_this(|this| {
            desk.action(summary, (&format!("apply_{}", form.party().credit().as_str()), this), |fields| {
                html! {
                    (fields.select(&opposite.kind().title(), &id_name(opposite), "", self.others.iter().map(|it| (&it.id, documents::choice(desk, it)))))
                    (fields.number("Amount to apply", "amount_cents", "", "All it can"))
                    button.primary { "Apply" }
                }
            })
        })
    }

    pub fn unapply(&self, other_id: &str) -> Markup {
        let (document, form) = (self.document, self.document.form);
        let (tool, own, other) =
            (format!("unapply_{}", form.party().credit().as_str()), id_name(form), id_name(opposite(form)));
        self.desk.form(
            (&tool, &[(&own, &document.id), (&other, other_id)]),
            |_| html! { button.small { "Take off" } },
        )
    }

    /// Deleting, writing off and voiding.
    pub fn ending(&self) -> Markup {
        let (desk, document, form) = (self.desk, self.document, self.document.form);
        let is_settled_in_part =
            document.settlements.iter().any(|it| it.stands() && it.by != Settling::WriteOff);
        let verb =
            format!("{} this {}", if form == Form::Bill { "Cancel" } else { "Void" }, form.kind().words());
        let consequence = match document.posted_on {
            Some(_) => {
                "It is reversed on its own date, or today if that is closed, and keeps its number. This cannot be undone."
            }
            None => "It has posted nothing, and never will. This cannot be undone.",
        };
        self.on_this(|this| {
            html! {
                @if form == Form::Invoice && document.balance_cents > 0 {
                    (desk.undoing("Write off the rest", ("write_off_invoice", this), &format!("{} will never be paid, and becomes a bad debt as of today.", desk.money(document.balance_cents))))
                }
                @if (form, document.status) == (Form::Invoice, Status::Draft) {
                    (desk.action("Delete this draft", ("delete_invoice", this), |_| html! {
                        (then(&desk.path(documents::listed(form).0)))
                        button.danger { "Yes, delete it" }
                    }))
                } @else if document.voided_on.is_none() && !is_settled_in_part {
                    (desk.undoing(&verb, (form.voiding_tool(), this), consequence))
                }
            }
        })
    }
}
