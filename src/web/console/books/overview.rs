//! How the business stands, and what needs attention.

use super::charts::Point;
use super::documents;
use super::prelude::*;
use crate::books::documents::read::ListDocuments;
use crate::books::documents::{Form, Party, Status};
use crate::books::inbox::{Item, Items, ListItems, Topic};
use crate::books::reports::aging::{Aging, GetSnapshot};
use crate::books::reports::analytics::{GetOverview, GetTrends, Month};
use crate::books::reports::snapshots::{Brief, Count, GetBrief};

const MOST_FROM_INBOX: usize = 5;

/// Documents that have posted nothing yet, and what they wait for.
const WAITING: [(Form, Status, &str); 3] = [
    (Form::Invoice, Status::Draft, "to finalize"),
    (Form::Bill, Status::Draft, "to approve"),
    (Form::Bill, Status::Forecasted, "to mark received"),
];

pub async fn page(desk: &Desk<'_>) -> Result<Sheet> {
    let waiting = WAITING.map(|(form, status, _)| {
        desk.read::<ListDocuments>(json!({ "form": form, "status": status, "limit": 1 }))
    });
    let of_inbox = |topic| desk.read::<ListItems>(json!({ "topic": topic, "limit": MOST_FROM_INBOX }));
    let (brief, held, anomalies, year, trends, receivables, payables, waiting) = try_join!(
        desk.read::<GetBrief>(json!({})),
        of_inbox(Topic::HeldRows),
        of_inbox(Topic::Anomalies),
        desk.read::<GetOverview>(json!({})),
        desk.read::<GetTrends>(json!({})),
        desk.read::<GetSnapshot>(json!({ "party": Party::Customer })),
        desk.read::<GetSnapshot>(json!({ "party": Party::Vendor })),
        futures_util::future::try_join_all(waiting),
    )?;
    let has_figures = |it: &Month| {
        it.closing_cash_cents != 0 || it.profit.revenue_cents != 0 || it.profit.expenses_cents != 0
    };
    let is_blank =
        !trends.months.iter().any(has_figures) && receivables.contact_count + payables.contact_count == 0;
    let body = html! {
        header.spread { h1 { "Overview" } (desk.offer("create_invoice", "primary", &desk.path("invoices/new"), "New invoice")) }
        div.figures {
            (desk.figure(&desk.path("bank"), "Cash", year.cash_cents))
            (desk.figure(&desk.path("reports/profit"), "Profit this year", year.profit.net_profit_cents))
            (desk.figure(&desk.path("reports/receivables"), "Owed to you", year.receivables_cents))
            (desk.figure(&desk.path("reports/payables"), "You owe", year.payables_cents))
        }
        (attention(desk, &brief, from_inbox(desk, &held, &anomalies), waiting.iter().map(|listing| listing.total)))
        @if is_blank {
            (first_steps(desk))
        } @else {
            (by_month(desk, &trends.months))
            div.halves { (owed(desk, "Owed to you", "receivables", &receivables)) (owed(desk, "You owe", "payables", &payables)) }
        }
    };
    Sheet::new(Tab::Overview, "Overview", body)
}

/// Overdue documents are counted from the brief, and so are not listed here.
fn from_inbox(desk: &Desk, held: &Items, anomalies: &Items) -> Vec<Markup> {
    let import = |item: &Item| row(&desk.record(&item.entity_id), &item.title, html! {}, html! {});
    let review = anomalies.listing.items.first().map(|gravest| {
        let count = anomalies.listing.total;
        let title = format!("{count} {} to review", if count == 1 { "anomaly" } else { "anomalies" });
        row(
            &desk.path("anomalies"),
            &title,
            html! { bdi { (words::shortened(&gravest.title, 120)) } },
            html! {},
        )
    });
    held.listing.items.iter().map(import).chain(review).collect()
}

fn attention(desk: &Desk, brief: &Brief, inbox: Vec<Markup>, waiting: impl Iterator<Item = usize>) -> Markup {
    let item = |path: String, count: usize, thing: &str, state: &str, total: Cents| {
        let title = format!("{} {state}", words::counted(count, thing));
        (count > 0).then(|| row(&desk.path(&path), &title, html! {}, html! { (desk.money_if_any(total)) }))
    };
    let list = |form: Form, show: &str| format!("{}?show={show}", documents::listed(form).0);
    let due = |form: Form, show, state, due: &Count| {
        item(list(form, show), due.count as usize, form.as_str(), state, due.total_cents)
    };
    let urgent = [
        item(
            "bank?show=uncategorized".into(),
            brief.uncategorized_count as usize,
            "bank line",
            "to categorize",
            0,
        ),
        due(Form::Invoice, "overdue", "overdue", &brief.overdue_invoices),
        due(Form::Bill, "overdue", "overdue", &brief.overdue_bills),
        due(Form::Bill, "unpaid", "due within 7 days", &brief.bills_due_in_7_days),
    ];
    let waiting = WAITING.iter().zip(waiting).map(|((form, status, state), count)| {
        item(list(*form, status.as_str()), count, form.as_str(), state, 0)
    });
    let items: Vec<_> = urgent.into_iter().flatten().chain(inbox).chain(waiting.flatten()).collect();
    html! { @if !items.is_empty() { section.card { h2 { "Needs attention" } ul.tasks { @for item in items { (item) } } } } }
}

fn first_steps(desk: &Desk) -> Markup {
    let steps = [
        (
            "update_business",
            "settings",
            "Add your address and how to pay you",
            "They are printed on invoices",
        ),
        ("create_bank_account", "bank", "Add a bank account", "With the balance that it opens on"),
        ("create_invoice", "invoices/new", "Write an invoice", "It stays a draft until you finalize it"),
        ("create_bill", "bills/new", "Enter a bill", "To see what you owe, and when"),
    ];
    html! {
        @if desk.business.role == Role::Viewer {
            (empty("Nothing is posted yet", html! { "The figures appear here as the books are kept." }))
        } @else {
            section.card {
                h2 { "First steps" }
                ul.tasks { @for (_, path, title, why) in steps.iter().filter(|(tool, ..)| desk.may(tool)) { (row(&desk.path(path), title, html! { (why) }, html! {})) } }
            }
        }
    }
}

fn by_month(desk: &Desk, months: &[Month]) -> Markup {
    let points = |amount: fn(&Month) -> Cents| -> Vec<_> {
        months
            .iter()
            .map(|month| Point { month: month.profit.span.start_date, amount: amount(month) })
            .collect()
    };
    html! {
        div.halves {
            section.card { h2 { "Cash" } (desk.curve("Cash at the end of each month. The figures follow.", &points(|it| it.closing_cash_cents))) }
            section.card { h2 { "Profit by month" } (desk.bars("Profit in each month. The figures follow.", &points(|it| it.profit.net_profit_cents))) }
        }
        details.card {
            summary { "The figures by month" }
            (table("Figures by month", &["Month", "Cash", "Profit", "Revenue", "Expenses"], html! {
                @for Month { profit, closing_cash_cents, .. } in months.iter().rev() {
                    tr {
                        th scope="row" { a href=(desk.over("reports/profit", profit.span)) { (profit.span.start_date.date().format("%b %Y")) } }
                        @for amount in [*closing_cash_cents, profit.net_profit_cents, profit.revenue_cents, profit.expenses_cents] { td { (desk.money(amount)) } }
                    }
                }
            }))
        }
    }
}

fn owed(desk: &Desk, title: &str, report: &str, aging: &Aging) -> Markup {
    html! {
        section.card {
            div.spread { h2 { (title) } a.muted href=(desk.path(&format!("reports/{report}"))) { "By name" span.unseen { ": " (title) } } }
            @if aging.contact_count == 0 { p.muted { "Nothing." } } @else { (desk.ages(&format!("{title}, by age. The figures follow."), &aging.totals.by_age())) }
        }
    }
}
