//! The journal: its entries, a form for one by hand, and those that an agent asks to post.

use super::forms::{Ledgers, then};
use super::parts::spoken;
use super::prelude::*;
use super::submit::NEW_ID;
use crate::books::journal::read::{GetEntry, ListEntries};
use crate::books::journal::{Entry, Posting, Side, Source};
use crate::books::span::Span;
use crate::kernel::change::Outline;

const ENTRIES_AT_A_GLANCE: usize = 2;

fn postings(
    entry: &Entry,
    currency: Currency,
    caption: Option<Markup>,
    path: impl Fn(&Posting) -> Option<String>,
) -> Markup {
    html! {
        table.postings {
            @if let Some(caption) = caption { caption { (caption) } }
            thead { tr { th scope="col" { "Account" } th scope="col" { "Debit" } th scope="col" { "Credit" } } }
            tbody { @for posting in &entry.line_entries {
                @let name = html! { (posting.code.as_deref().unwrap_or_default()) " " bdi { (posting.name.as_deref().unwrap_or_default()) } };
                tr {
                    th scope="row" { @if let Some(path) = path(posting) { a href=(path) { (name) } } @else { (name) } }
                    @for side in Side::ALL { td { @if posting.debit_credit == *side { (currency.format(posting.amount_cents)) } } }
                }
            } }
        }
    }
}

/// What a held call would do. Given the page that has all of it, only the first entries are shown.
pub fn outline(outline: &Outline, whole: Option<&String>) -> Markup {
    let entries: Vec<_> = outline.entries.iter().filter_map(|entry| Entry::deserialize(entry).ok()).collect();
    let shown = if whole.is_some() { ENTRIES_AT_A_GLANCE } else { entries.len() };
    let is_tabled =
        |line: &&str| entries.iter().any(|entry| line.starts_with(&format!("{}: Dr ", entry.date)));
    html! {
        p.prose { (outline.summary.lines().filter(|line| !is_tabled(line)).collect::<Vec<_>>().join("\n")) }
        @if let Some(currency) = outline.currency { @for entry in entries.iter().take(shown) {
            (postings(entry, currency, Some(html! { strong { (date(entry.date)) } " " bdi { (entry.description) } }), |_| None))
        } }
        @if let Some(page) = whole.filter(|_| entries.len() > shown) { p { a href=(page) { "See all " (entries.len()) " entries" } } }
    }
}

fn facts(entry: &Entry) -> Markup {
    html! {
        span { (date(entry.date)) }
        span.tag { @if entry.source == Source::Transaction { "Bank line" } @else { (spoken(entry.source.as_str())) } }
    }
}

pub async fn list(desk: &Desk<'_>) -> Result<Sheet> {
    let entries = desk
        .read::<ListEntries>(desk.all_asked(&["source", "search", "start_date", "end_date", "cursor"]))
        .await?;
    let body = html! {
        header.spread { h1 { "Journal" } (desk.offer("create_journal_entry", "primary", &desk.path("entries/new"), "New entry")) }
        (desk.filters(|fields| html! {
            (fields.day("From", "start_date", None)) (fields.day("To", "end_date", None))
            (fields.select("Source", "source", "", [("", "All".into())].into_iter().chain(options(Source::ALL.iter().map(|it| it.as_str())))))
            (fields.input("search", "Containing", "search", ""))
        }))
        @if entries.total == 0 { (empty("No entries", html! { "Invoices, bills and bank lines each post theirs here." })) }
        ul.tasks { @for entry in &entries.items {
            (row(&desk.entry(&entry.id), &entry.description, html! { (facts(entry)) @if entry.reversed_by.is_some() { span.tag { "Reversed" } } }, html! { (desk.money(entry.debits())) }))
        } }
        (desk.paging(&entries))
    };
    Sheet::new(Tab::Reports, "Journal", body)
}

pub async fn entry(desk: &Desk<'_>, id: &str) -> Result<Sheet> {
    let entry = desk.read::<GetEntry>(json!({ "journal_entry_id": id })).await?;
    let month = Span::month_of(entry.date);
    let body = html! {
        header {
            h1.record-title { bdi { (entry.description) } }
            p.facts {
                (facts(&entry))
                @if let Some(id) = &entry.source_id { a href=(desk.record(id)) { "What it was posted for" } }
                @if let Some(id) = &entry.reverses { a href=(desk.entry(id)) { "The entry that it reverses" } }
                @if let Some(id) = &entry.reversed_by { a href=(desk.entry(id)) { "Its reversal" } }
                @for id in &entry.transaction_ids { a href=(desk.record(id)) { "Its bank line" } }
            }
        }
        section.card { (postings(&entry, desk.business.currency, None, |posting| Some(desk.postings(&posting.ledger_id, month)))) }
        @if entry.source == Source::Manual && entry.reverses.is_none() && entry.reversed_by.is_none() {
            div.actions {
                (desk.undoing("Reverse this entry", ("reverse_journal_entry", &[("journal_entry_id", &entry.id)]), "Its opposite is posted on its own date, or today if that is closed. Both stay in the journal."))
            }
        }
    };
    Sheet::new(Tab::Reports, words::shortened(&entry.description, 60), body)
}

pub async fn new(desk: &Desk<'_>) -> Result<Sheet> {
    desk.require(Role::Member)?;
    let chart = desk.cx.load(Chart::query(desk.cx.workspace)).await?;
    let ledgers = Ledgers::categories(&chart, false, "Choose an account").and_accounts(None);
    let body = html! {
        h1 { "New journal entry" }
        p.muted { "For what no invoice, bill or bank line records, such as depreciation. Debits must equal credits." }
        (desk.form(("create_journal_entry", &[]), |fields| html! {
            (then(&desk.entry(NEW_ID)))
            div.pairs { (fields.input("text", "Description", "description", "")) (fields.day("Date", "date", Some(desk.cx.today()))) }
            (fields.rows("line_entries", Vec::new(), 3, |row| html! {
                (row.ledger("Account", ledgers)) (row.number("Debit", "debit", "")) (row.number("Credit", "credit", ""))
            }))
            button.primary { "Post entry" }
        }))
    };
    Sheet::new(Tab::Reports, "New journal entry", body)
}
