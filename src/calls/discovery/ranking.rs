//! Orders tools by how well their names and descriptions answer a request in plain words.

use crate::kernel::prelude::*;

/// What people say, and the word that the tools use for it.
const SYNONYMS: &[(&str, &[&str])] = &[
    ("create", &["add", "new", "make", "enter", "record", "raise", "set", "start"]),
    ("update", &["change", "edit", "rename", "fix", "correct"]),
    ("list", &["show", "which", "find"]),
    ("get", &["show", "what", "how"]),
    ("void", &["cancel"]),
    ("delete", &["remove"]),
    ("reverse", &["undo"]),
    ("customer", &["client"]),
    ("vendor", &["supplier"]),
    ("business", &["company"]),
    ("ledger", &["account", "category"]),
    ("transaction", &["line", "deposit", "withdrawal", "charge"]),
    ("paid", &["pay", "payment"]),
    ("pnl", &["profit", "profitable", "income", "loss"]),
    ("tax", &["vat", "gst"]),
    ("period", &["month", "year"]),
    ("close", &["lock"]),
    ("member", &["invite", "user", "accountant"]),
];

const FILLERS: &str =
    "a an the of to for this that is are my our and i we us me do does did it in on by from with much";

/// What a tool is wanted for, in words that neither its name nor its description has.
const OCCASIONS: &[(&str, &str)] = &[
    ("set_business_member", "access share permission leave"),
    ("create_journal_entry", "adjust adjustment depreciation accrue book"),
    ("set_opening_balances", "migrate switch move quickbooks xero previous"),
    ("create_transactions", "import statement expense purchase receipt spent card cash"),
    ("trigger_bulk_je_upload", "import journal entries spreadsheet"),
    ("trigger_bulk_invoice_upload", "import spreadsheet"),
    ("bulk_create_customers", "import upload"),
    ("bulk_create_vendors", "import upload"),
    ("categorize_transaction", "transfer move savings classify code recode"),
    ("void_transaction", "duplicate delete wrong"),
    ("finalize_invoice", "send issue post"),
    ("void_invoice", "cancel"),
    ("unlink_payment", "bounced cheque check chargeback unmatch"),
    ("refund_credit", "money back repay"),
    ("get_ap_snapshot", "owe vendor creditor"),
    ("get_ar_snapshot", "owes owed debtor unpaid"),
    ("get_payment_priority_suggestions", "first afford"),
    ("get_cash_flow_totals", "burn runway"),
    ("compare_periods", "versus vs last year growth"),
    ("get_entity_audit_trail", "who changed history edited"),
    ("start_reconciliation", "reconcile bank statement"),
    ("get_unmatched", "outstanding cheque uncleared"),
    ("list_anomalies", "charged twice double fraud"),
    ("export_dataset", "download backup"),
    ("trigger_payment_matching", "invoices bills automatically"),
    ("get_transaction_suggested_matches", "invoice bill"),
    ("match_transaction", "several batch payout"),
    ("save_bank_rule", "automatically categorize always"),
    ("bulk_update_counterparty", "rename merchant payee"),
    ("attach_transaction_receipt", "upload photo scan"),
    ("generate_report", "print save"),
    ("export_customers", "spreadsheet"),
    ("export_vendors", "spreadsheet"),
    ("get_month_end_package", "accountant"),
];

/// Rough, but the same for a request and a tool.
fn stem(word: &str) -> String {
    let word = word.replace("ise", "ize");
    let bare = ["ing", "ies", "ed", "es", "s"]
        .iter()
        .find_map(|end| word.strip_suffix(end).filter(|it| it.len() > 2));
    bare.unwrap_or(&word).trim_end_matches(['e', 'y', 's']).to_owned()
}

fn stems(text: &str) -> Vec<String> {
    let text = fold(text).replace("p&l", "pnl");
    let words = text.split(|letter: char| !letter.is_alphanumeric());
    distinct(
        words.filter(|word| !word.is_empty() && !FILLERS.split(' ').any(|filler| filler == *word)).map(stem),
    )
}

pub fn rank(query: &str, tools: Vec<&'static Tool>) -> Vec<&'static Tool> {
    let said = stems(query);
    let meant = SYNONYMS.iter().filter(|(_, others)| others.iter().any(|other| said.contains(&stem(other))));
    let meant: Vec<_> =
        meant.map(|(word, _)| (stem(word), 0.7)).filter(|(word, _)| !said.contains(word)).collect();
    let occasions = |name| OCCASIONS.iter().find(|(tool, _)| *tool == name).map_or("", |(_, words)| words);
    let texts: Vec<_> = tools
        .iter()
        .map(|Tool { about, .. }| [about.name, about.description, occasions(about.name)].map(stems))
        .collect();
    let mut scores: Vec<_> =
        tools.iter().map(|tool| if tool.about.name == fold(query) { f64::INFINITY } else { 0.0 }).collect();
    for (word, weight) in said.into_iter().map(|word| (word, 1.0)).chain(meant) {
        // A word says more in a short name than in a long one, and the less the more tools have it.
        let presence = |[name, description, occasions]: &[Vec<String>; 3]| {
            let weights = [(name, 1.5 + 2.0 / name.len() as f64), (occasions, 2.0), (description, 1.0)];
            weights.iter().find(|(words, _)| words.contains(&word)).map_or(0.0, |(_, weight)| *weight)
        };
        let holders = texts.iter().filter(|text| presence(text) > 0.0).count().max(1);
        let rarity = (1.0 + tools.len() as f64 / holders as f64).ln();
        scores.iter_mut().zip(&texts).for_each(|(score, text)| *score += weight * rarity * presence(text));
    }
    let mut ranked: Vec<_> = scores.into_iter().zip(tools).filter(|(score, _)| *score > 0.0).collect();
    ranked.sort_by(|left, right| right.0.total_cmp(&left.0));
    ranked.into_iter().map(|(_, tool)| tool).collect()
}
