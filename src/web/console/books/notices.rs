//! What a page says of the form that was just posted: that it is done, any warnings, or why it was refused.

use serde_json::Value;

use super::prelude::*;
use crate::books::record;
use crate::calls::catalogue;
use crate::kernel::ids;
use crate::kernel::teaching::Reason;
use crate::web::console::View;
use crate::web::pages::Visit;

/// The parameter that carries warnings past a redirect. They are sealed, so that no link can put words on a page.
pub const WARNED: &str = "warned";
const MOST_WARNINGS: usize = 4;
const OVERRIDE: &str = "allow_duplicate";

/// Advice to a tool's caller, and the same to a person. They are replaced in this order.
const PHRASES: &[(&str, &str)] = &[
    ("items[0]: ", ""),
    ("; list_transactions with uncategorized true finds them", ""),
    ("Or pass force and a reason", "Or close anyway with a reason"),
    ("call again with allow_duplicate true", "go on anyway"),
    ("pass allow_duplicate true", "go on anyway"),
    (
        " (list_transactions with uncategorized true), or pass force and a reason",
        ", or close anyway with a reason",
    ),
    (" with its transaction_id", ""),
    ("with the id ", "which is "),
    ("link_bill_payment with bill_id", "link_invoice_payment with invoice_id"),
    ("Call link_invoice_payment with invoice_id", "Link the line to"),
    ("call link_invoice_payment with invoice_id", "link the line to"),
    ("and fee_cents", "with a fee"),
    ("a whole number from 1 to 10000000000000", "more than nothing"),
    ("a whole number from -10000000000000 to 10000000000000", "an amount"),
    ("Pass a posting_date", "On the line's own page, give a date"),
    ("Call ", "Use "),
    (" call ", " use "),
];

/// Empty if there are none.
pub fn sealed_warnings(visit: &Visit, result: &Value) -> String {
    let all =
        result.get("warnings").and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str);
    let warnings: Vec<_> = all.take(MOST_WARNINGS).collect();
    let sealed = (!warnings.is_empty()).then(|| visit.host.config().site.seal(WARNED, &warnings));
    sealed.and_then(Result::ok).unwrap_or_default()
}

pub fn all(view: &View, business: Option<&str>) -> Markup {
    let query = &view.visit.query;
    let done = query.get("did").filter(|_| view.posted.is_none()).and_then(catalogue::find);
    let warnings = query.get(WARNED).and_then(|sealed| view.cx.site.unseal::<Vec<String>>(WARNED, sealed));
    html! {
        @if let Some(error) = view.problem() { (refusal(business, error)) }
        @if let Some(tool) = done {
            p.notice.good role="status" { (confirmation(tool.about.name)) }
            @for warning in warnings.iter().flatten() { p.notice.warning role="status" { (told(warning, business)) } }
        }
    }
}

fn confirmation(tool: &str) -> &'static str {
    match tool.split('_').next().unwrap_or_default() {
        _ if tool == "create_business" => "Your books are ready.",

        _ if tool == "mark_bill_received" => "Received, and posted to the books.",
        _ if tool.ends_with("_paid") => "The payment is recorded.",
        _ if tool == "trigger_payment_matching" => "The uncategorized lines are checked.",
        _ if tool == "accept_payment_suggestion" => "Linked.",
        _ if tool.contains("approve_match") => "Matched and ticked.",
        _ if tool == "reopen_reconciliation" => "Undone.",
        _ if tool == "complete_reconciliation" => "Reconciled.",
        "create" => "Added.",
        "generate" => "Uploaded. Nothing is imported until you confirm.",
        "trigger" => "Started.",
        "resolve" => "Decided.",
        "attach" => "Attached.",
        "remove" => "Removed.",
        "finalize" | "issue" => "Issued, and posted to the books.",
        "approve" => "Approved. It posts when you mark it received.",
        "categorize" => "Categorized.",
        "link" | "refund" => "Linked.",
        "apply" => "The credit is applied.",
        "unlink" | "unapply" | "reverse" | "undo" => "Undone.",
        "void" => "Voided.",
        "cancel" => "Canceled.",
        "delete" => "Deleted.",
        "write" => "Written off.",
        "close" => "Closed.",
        "reopen" => "Reopened.",
        "reject" => "Rejected.",
        "withdraw" => "Withdrawn.",
        _ => "Saved.",
    }
}

fn refusal(business: Option<&str>, error: &Error) -> Markup {
    let taught = error.taught();
    let has_advice =
        matches!(taught.reason_code, Reason::PossibleDuplicate | Reason::PeriodClosed | Reason::InvalidState);

    html! {
        div.notice.bad role="alert" {
            p { (told(&error.message, business)) }
            @if has_advice { p { (told(&taught.how_to_fix, business)) } }

        }
    }
}

/// For the form that was refused as a likely duplicate, so that it is sent as it stands by then.
pub fn overruling(view: &View) -> Markup {
    let may_overrule = view.problem().is_some_and(|error| error.taught().how_to_fix.contains(OVERRIDE));
    html! { @if may_overrule { " " button.small name=(OVERRIDE) value="true" { "Go on anyway" } } }
}

/// With each tool under its title, and each id as a link.
fn told(message: &str, business: Option<&str>) -> Markup {
    let text =
        words::plain(&PHRASES.iter().fold(message.to_owned(), |text, (from, to)| text.replace(from, to)));
    html! {
        @for piece in text.split_inclusive(' ') {
            @let word = piece.trim_end_matches([' ', '.', ',']);
            @if let Some((business, id)) = business.zip(ids::parse(word)) {
                a href=(record::path(business, Kind::Invoice, &id)) { "this record" }
            } @else if let Some(tool) = Some(word).filter(|word| word.contains('_')).and_then(catalogue::find) {
                "“" (tool.about.title()) "”"
            } @else {
                (word)
            }
            (piece.strip_prefix(word).unwrap_or_default())
        }
    }
}
