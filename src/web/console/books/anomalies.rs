//! What looks wrong, with its evidence, and the way to say that it is fine.

use super::parts::spoken;
use super::prelude::*;
use crate::books::anomalies::{Anomaly, AnomalyKind, AnomalyStatus, ListAnomalies, Severity};

const DISMISS: &str = "dismiss_anomaly";

pub async fn page(desk: &Desk<'_>) -> Result<Sheet> {
    let asked =
        ["status", "severity", "start_date", "end_date", "cursor"].map(|name| (name, desk.asked(name)));
    let found = desk.read::<ListAnomalies>(asked.into_iter().collect()).await?;
    let body = html! {
        h1 { "Anomalies" }
        (desk.filters(|fields| html! {
            (fields.select("Which", "status", "", options(AnomalyStatus::ALL.iter().map(|it| it.as_str()))))
            (fields.select("Severity", "severity", "", [("", "Any".into())].into_iter().chain(options(Severity::ALL.iter().map(|it| it.as_str())))))
            (fields.day("From", "start_date", Some(found.start_date)))
            (fields.day("To", "end_date", None))
        }))
        @if found.truncated { p.notice.warning { "There are so many that the oldest are left out. Choose fewer days." } }
        @if found.listing.total == 0 { (empty("None found", html! { "Lines were checked from " (date(found.start_date)) "." })) }
        @for anomaly in &found.listing.items { (finding(desk, anomaly)) }
        (desk.paging(&found.listing))
    };
    Sheet::new(Tab::Bank, "Anomalies", body)
}

fn finding(desk: &Desk, it: &Anomaly) -> Markup {
    let (evidence, this) = (&it.evidence, ("anomaly_id", it.id.as_str()));
    let named = [("Line", &evidence.transaction_ids), ("Vendor", &evidence.vendor_ids)];
    let unnamed = evidence.count.saturating_sub(named.iter().map(|(_, ids)| ids.len()).sum());
    let records = html! {
        @for (noun, ids) in named { @for (number, id) in (1..).zip(ids) {
            a href=(desk.record(id)) { (noun) @if evidence.count > 1 { " " (number) } } " "
        } }
        @if unnamed > 0 { "and " (unnamed) " more" }
        @if let Some(id) = &evidence.payment_id { a href=(desk.record(id)) { "Payment" } }
    };
    let amount = match it.kind {
        AnomalyKind::DuplicateCharge => "Each",
        AnomalyKind::FrequentCharges => "In all",
        _ => "Amount",
    };
    html! {
        section.card {
            p.facts {
                span.tag.overdue[it.severity == Severity::High].warning[it.severity == Severity::Medium] { (spoken(it.severity.as_str())) }
                span { (spoken(it.kind.as_str())) }
                @if let Some(day) = it.date { span { (date(day)) } }
            }
            p { strong { bdi { (it.summary) } } }
            dl.details {
                (fact(amount, evidence.amount_cents.map(|amount| desk.money(amount))))
                (fact("Median", evidence.median_cents.map(|amount| desk.money(amount))))
                div { dt { "Evidence" } dd.evidence { (records) } }
                (fact("Dismissed because", it.dismissal.as_ref().map(|it| &it.reason)))
            }
            @if it.dismissal.is_some() {
                (desk.action("Report it again", (DISMISS, &[this, ("undo", "true")]), |fields| html! {
                    (fields.input("text", "Why", "reason", "")) button { "Report again" }
                }))
            } @else {
                (desk.action("It is fine", (DISMISS, &[this]), |fields| html! {
                    (fields.input("text", "Why", "reason", "")) button.primary { "Dismiss" }
                }))
            }
        }
    }
}
