//! The bank rules and the merchants' defaults that categorise new lines.

use super::bank::name_of;
use super::forms::{Ledgers, then};
use super::prelude::*;
use crate::books::rules::Filing;
use crate::books::rules::bank_rule::{self, BankRule, Conditions, Direction, USUAL_PRIORITY};
use crate::books::rules::default::{CounterpartyDefault, ListDefaults};

const SAVE: &str = "save_bank_rule";
const DIRECTIONS: [(&str, &str); 3] = [("", "In or out"), ("in", "Money in"), ("out", "Money out")];

pub async fn page(desk: &Desk<'_>) -> Result<Sheet> {
    let workspace = desk.cx.workspace;
    let (defaults, (rules, chart)) = try_join!(
        desk.read::<ListDefaults>(json!({ "cursor": desk.asked("cursor") })),
        desk.cx.load((bank_rule::all(workspace), Chart::query(workspace))),
    )?;
    let body = html! {
        h1 { "Rules" }
        p.muted { "A new line is categorized by the first rule that it meets, or else by its merchant's default. One that may pay an invoice or a bill is left for you." }
        div.actions {
            (desk.action("Add a rule", (SAVE, &[]), |fields| html! { (rule_fields(desk, fields, &chart, None)) button.primary { "Add rule" } }))
            (desk.action("Add a default", ("create_counterparty_default", &[]), |fields| html! {
                (fields.input("text", "Merchant, as the bank writes it", "counterparty", ""))
                (filing_fields(fields, &chart, None))
                button.primary { "Add default" }
            }))
        }
        @if rules.is_empty() && defaults.total == 0 { (empty("No rules yet", html! { "Add one for anything that you categorize the same way each month." })) }
        @if !rules.is_empty() { section.card { h2 { "Bank rules" } ul.tasks { @for rule in &rules {
            (row(&desk.record(&rule.id), rule.title(), conditions(desk, &chart, rule), target(&chart, &rule.filing)))
        } } } }
        @if defaults.total > 0 { section.card { h2 { "Merchants' defaults" } ul.tasks { @for it in &defaults.items {
            (row(&desk.record(&it.id), &it.counterparty, html! {}, target(&chart, &it.filing)))
        } } } }
        (desk.paging(&defaults))
    };
    Sheet::new(Tab::Bank, "Rules", body)
}

pub async fn rule(desk: &Desk<'_>, rule: &BankRule) -> Result<Sheet> {
    let (chart, this) = (desk.cx.load(Chart::query(desk.cx.workspace)).await?, ("rule_id", rule.id.as_str()));
    let body = html! {
        (heading(desk, rule.title(), &rule.id, html! { (conditions(desk, &chart, rule)) span { (target(&chart, &rule.filing)) } }))
        (desk.editor((SAVE, &[this]), |fields| html! { section.card {
            (then(&desk.path("rules")))
            (rule_fields(desk, fields, &chart, Some(rule)))
            button.primary { "Save rule" }
        } }))
        (deletion(desk, SAVE, &[this, ("delete", "true")]))
    };
    Sheet::new(Tab::Bank, "Bank rule", body)
}

pub async fn default(desk: &Desk<'_>, default: &CounterpartyDefault) -> Result<Sheet> {
    let (chart, this) =
        (desk.cx.load(Chart::query(desk.cx.workspace)).await?, [("default_id", default.id.as_str())]);
    let body = html! {
        (heading(desk, &default.counterparty, &default.id, html! { span { (target(&chart, &default.filing)) } }))
        (desk.editor(("update_counterparty_default", &this), |fields| html! { section.card {
            (then(&desk.path("rules")))
            (filing_fields(fields, &chart, Some(&default.filing)))
            button.primary { "Save default" }
        } }))
        (deletion(desk, "delete_counterparty_default", &this))
    };
    Sheet::new(Tab::Bank, "Merchant's default", body)
}

fn heading(desk: &Desk, title: &str, id: &str, facts: Markup) -> Markup {
    html! {
        header {
            h1.record-title { bdi { (title) } }
            p.facts { (facts) a href=(desk.path("rules")) { "All rules" } (desk.history(id)) }
        }
    }
}

fn deletion(desk: &Desk, tool: &str, arguments: &[(&str, &str)]) -> Markup {
    let form = desk.action("Delete", (tool, arguments), |_| {
        html! {
            (then(&desk.path("rules")))
            p.muted { "The lines that it has categorized stay as they are." }
            button.danger { "Yes, delete" }
        }
    });
    html! { div.actions { (form) } }
}

fn conditions(desk: &Desk, chart: &Chart, rule: &BankRule) -> Markup {
    let Conditions { text, direction, min_amount_cents, max_amount_cents, account_id } = &rule.conditions;
    html! {
        @if !rule.active { span.tag { "Off" } }
        @if let Some(text) = text.as_ref().filter(|_| rule.name.is_some()) { span { "Contains “" bdi { (text) } "”" } }
        @if let Some(direction) = direction { span { "Money " (direction.as_str()) } }
        @if let Some(least) = min_amount_cents { span { "From " (desk.money(*least)) } }
        @if let Some(most) = max_amount_cents { span { "Up to " (desk.money(*most)) } }
        @if let Some(id) = account_id { span { (name_of(chart, id)) } }
        span { "Priority " (rule.priority) }
    }
}

fn target(chart: &Chart, filing: &Filing) -> Markup {
    html! {
        (name_of(chart, &filing.ledger_id))
        @if let Some(rate) = filing.tax_rate { " " small { (rate) "% tax" } }
        @if chart.with_id(&filing.ledger_id).is_ok_and(|it| !it.active) { " " span.tag.warning { "Inactive" } }
    }
}

fn filing_fields(fields: &Fields, chart: &Chart, filing: Option<&Filing>) -> Markup {
    let code = filing.and_then(|it| chart.with_id(&it.ledger_id).ok()).map_or("", |it| &it.code);
    let rate = filing.and_then(|it| it.tax_rate).map(|rate| rate.to_string()).unwrap_or_default();
    let ledgers = Ledgers::categories(chart, false, "Choose a category").and_accounts(Some(""));
    html! { div.pairs.uneven { (fields.ledger("Category", "ledger_id", code, ledgers)) (fields.number("Tax in it, %", "tax_rate", &rate, "None")) } }
}

fn rule_fields(desk: &Desk, fields: &Fields, chart: &Chart, rule: Option<&BankRule>) -> Markup {
    let Conditions { text, direction, min_amount_cents, max_amount_cents, account_id } =
        rule.map(|it| it.conditions.clone()).unwrap_or_default();
    let [least, most] = [min_amount_cents, max_amount_cents]
        .map(|it| it.map(|amount| desk.plain(amount)).unwrap_or_default());
    let accounts =
        chart.0.iter().filter(|it| it.account.is_some()).map(|it| (it.id.as_str(), it.name.as_str()));
    html! {
        (fields.input("text", "The description contains", "text", &text.unwrap_or_default()))
        div.pairs {
            (fields.select("Direction", "direction", direction.map_or("", Direction::as_str), DIRECTIONS))
            (fields.select("Account", "account_id", &account_id.unwrap_or_default(), [("", "Any account")].into_iter().chain(accounts)))
            (fields.number("Amount from", "min_amount_cents", &least, "Any"))
            (fields.number("Amount up to", "max_amount_cents", &most, "Any"))
        }
        (filing_fields(fields, chart, rule.map(|it| &it.filing)))
        div.pairs {
            (fields.number("Priority, lowest first", "priority", &rule.map_or(USUAL_PRIORITY, |it| it.priority).to_string(), ""))
            (fields.either("State", "active", rule.is_none_or(|it| it.active), ["On", "Off"]))
        }
    }
}
