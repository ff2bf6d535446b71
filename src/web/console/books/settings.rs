//! A business's details, its export, and the lock on its months.

use chrono::Month;

use super::files::EXPORT;
use super::prelude::*;
use crate::across::matters;
use crate::books::business::Business;
use crate::books::exports::dataset::Dataset;

use crate::books::periods::{ListPeriods, PeriodStatus};
use crate::books::span::Span;

fn month_name(number: u32) -> &'static str {
    Month::try_from(number as u8).map_or("", |month| month.name())
}

/// The fields that a business begins with.
pub fn basics(fields: &Fields, name: &str, currency: Currency, zone: Zone, fiscal_year_start: u32) -> Markup {
    html! {
        (fields.input("text", "Business name", "name", name))
        div.pairs {
            (fields.input("text", "Currency code", "currency", &currency.to_string()))
            (fields.select("Fiscal year starts in", "fiscal_year_start", &fiscal_year_start.to_string(), (1..=12).map(|month: u32| (month.to_string(), month_name(month)))))
        }
        (fields.zone(zone))
    }
}

pub async fn details(desk: &Desk<'_>) -> Result<Sheet> {
    let (it, is_following) =
        desk.cx.load((Business::query(desk.cx.workspace), matters::is_following(desk.cx))).await?;
    let [address, tax_id, instructions] =
        [&it.address, &it.tax_id, &it.payment_instructions].map(Option::as_deref);
    let body = html! {
        h1 { "Details" }
        @if desk.may("update_business") {
            (desk.editor(("update_business", &[]), |fields| html! { section.card {
                (basics(fields, &it.name, it.currency, it.timezone, it.fiscal_year_start))
                (fields.either("Tax on purchases is", "tax_recoverable", it.tax_recoverable, ["Claimed back, as with VAT", "Part of their cost"]))
                h2 { "On invoices" }
                (fields.area("Address", "address", address.unwrap_or_default()))
                (fields.input("text", "Tax ID", "tax_id", tax_id.unwrap_or_default()))
                (fields.area("How to pay", "payment_instructions", instructions.unwrap_or_default()))
                div.pairs {
                    (fields.input("text", "Numbers begin with", "invoice_prefix", &it.invoice_prefix))
                    (fields.number("Next number", "next_invoice_number", &it.next_invoice_number.to_string(), ""))
                }
                button.primary { "Save" }
            } }))
        } @else {
            dl.card.details {
                (fact("Currency", Some(it.currency.to_string()))) (fact("Time zone", Some(it.timezone.to_string())))
                (fact("Fiscal year starts in", Some(month_name(it.fiscal_year_start))))
                (fact("Address", address)) (fact("Tax ID", tax_id)) (fact("How to pay", instructions))
            }
        }
        section.card {
            div.spread { h2 { "Tasks in your plan" } @if is_following { span.tag.good { "On" } } @else { span.tag { "Off" } } }
            p.muted {
                "Each overdue invoice, bill due within 7 days and month to close becomes a proposal in your inbox. Paying or closing completes its task. "
                "Whoever can read your plan sees numbers and due dates, but no amounts or contacts."
            }
            (desk.form(("set_plan_proposals", &[("enabled", &(!is_following).to_string())]), |_| html! {
                button { @if is_following { "Turn off" } @else { "Turn on" } }
            }))
        }
        section.card {
            h2 { "Export" }
            p.muted { "The whole journal as a Beancount file, which other programs can read and check." }
            p { a.button href=(desk.path(EXPORT)) download { "Download the journal" } }
            p.facts.ranges { span { "As CSV" } @for dataset in Dataset::ALL { a href=(desk.csv(*dataset)) { (capitalized(&dataset.words())) } } }
        }
    };
    Sheet::new(Tab::Settings, "Details", body)
}

pub async fn months(desk: &Desk<'_>) -> Result<Sheet> {
    let periods = desk.read::<ListPeriods>(json!({ "limit": 36, "cursor": desk.asked("cursor") })).await?;
    let named = Day::month_in_words;
    let over = |status: PeriodStatus| -> Vec<_> {
        let months =
            periods.listing.items.iter().filter(|it| it.status == status && it.period_end <= desk.cx.today());
        months.map(|it| (it.period_end.to_string(), named(it.period_end))).collect()
    };
    let (open, closed) = (over(PeriodStatus::Open), over(PeriodStatus::Closed));
    let body = html! {
        h1 { "Months" }
        p.muted {
            "Nothing dated in a closed month can change. "
            @if let Some(day) = periods.closed_through { "The books are closed through " (date(day)) "." } @else { "No month is closed yet." }
            " " a href=(desk.path("close")) { "Month end" } " goes through the checklist first, and stores the reports."
        }
        div.actions {
            @if !open.is_empty() {
                (desk.action("Close months", ("close_period", &[]), |fields| html! {
                    (fields.select("Close all through", "period_end", "", open)) (fields.input("text", "Reason, if any", "reason", ""))
                    (fields.checkbox("Close anyway if lines are uncategorized, for that reason", "force", "true", false))
                    button.primary { "Close" }
                }))
            }
            @if !closed.is_empty() {
                (desk.action("Reopen months", ("reopen_period", &[]), |fields| html! {
                    (fields.select("Reopen all from", "period_end", "", closed)) (fields.input("text", "Reason to reopen", "reason", ""))
                    button.danger { "Reopen" }
                }))
            }
        }
        ul.tasks { @for period in &periods.listing.items {
            (row(&desk.over("reports/profit", Span::month_of(period.period_start)), &named(period.period_start), html! {},
                html! { @if period.status == PeriodStatus::Closed { span.tag.good { "Closed" } } @else { span.tag { "Open" } } }))
        } }
        (desk.paging(&periods.listing))
    };
    Sheet::new(Tab::Settings, "Months", body)
}
