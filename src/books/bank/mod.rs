//! Bank accounts, cards and their lines, which tools call transactions.

pub mod accounts;
pub mod categorize;
mod edit;
pub mod line;
mod posting;
pub mod read;
pub mod rounds;

use super::prelude::*;
use super::reconciliation::Tick;
use super::record;
use crate::kernel::about::Caution;

const HERE: Category = Category::Banking;

pub const TOOLS: &[Tool] = &[
    read::<accounts::ListAccounts>(About::reads(HERE, "list_bank_accounts", "Bank accounts and cards, each with its ledger_id, its balance and that of its last reconciled statement.")),
    read::<accounts::GetBalances>(About::reads(HERE, "get_bank_balances", "How much money is in each bank account and owed on each card, by the books and by the last reconciled statement, with totals.")),
    read::<read::ListLines>(About::reads(HERE, "list_transactions", "Bank and card lines, newest first. Money in is positive.").by_default()),
    read::<read::GetLine>(About::reads(HERE, "get_transaction", "One bank line, with its categories and links, downloads of its receipts, and lines that may be the other half of a transfer.").by_default()),
    write::<categorize::Categorize>(About::writes(HERE, "categorize_transaction", "Puts a bank line in one ledger, or splits it, replacing its categories. For a transfer or a card repayment, name the other account. If it pays an invoice or a bill, link it instead.").by_default()),
    write::<edit::Annotate>(About::writes(HERE, "update_transaction", "Sets a bank line's counterparty, notes or tags. Its amount and date never change.").by_default()),
    write::<edit::Mark>(About::writes(HERE, "mark_reviewed", "Marks bank lines as reviewed, or clears the mark.").caution(Caution::None)),
    write::<Tick>(About::writes(HERE, "mark_transactions_reconciled", "Ticks bank lines as matching the bank's statement, or clears the tick.").caution(Caution::None)),
    write::<accounts::Create>(About::writes(HERE, "create_bank_account", "Adds a bank account or a credit card, with its opening balance.").additive()),
    write::<edit::Add>(About::writes(HERE, "create_transactions", "Adds lines to a bank account or a card. Money in is positive, and a card purchase negative.").additive()),
    write::<edit::Void>(About::writes(HERE, "void_transaction", "Reverses a bank line that was entered by mistake. It must be unlinked and unreconciled.").grave().destructive()),
];

/// `FROM` the lines that are not wholly categorised or linked.
pub fn uncategorized(workspace: &str, span: Span) -> Sql {
    record::among(workspace, "records_by_status", &[Kind::Transaction])
        .and([sql!("status = 'uncategorized'")])
        .and(span.condition("sort"))
}

/// Categorised lines within 5% of any of the amounts, which may really be payments of a document.
pub fn categorized_near(workspace: &str, span: Span, amounts: Vec<Cents>) -> Query<Vec<line::Line>> {
    let near = sql!(
        "status = 'categorized' AND EXISTS (SELECT 1 FROM json_each(?) WHERE abs((records.doc ->> 'amount_cents') - value) * 20 <= abs(value))",
        Param::list(amounts)
    );
    let from = record::among(workspace, "records_by_status", &[Kind::Transaction]);
    sql!("SELECT doc").then(from.and(span.condition("sort")).and([near])).limit(20).all()
}

/// `FROM` the lines that are not void.
pub fn standing(workspace: &str, span: Span) -> Sql {
    record::among(workspace, "records_in_order", &[Kind::Transaction])
        .and([sql!("status <> 'void'")])
        .and(span.condition("sort"))
}

/// SQL for whether `other` may be the other half of a transfer of `line`. Both are rows of `records`.
pub const IS_OPPOSITE: &str = "other.workspace_id = line.workspace_id AND other.kind = 'transaction'
    AND other.sort BETWEEN date(line.sort, '-5 days') AND date(line.sort, '+5 days') AND other.parent_id <> line.parent_id
    AND other.doc ->> 'amount_cents' = -(line.doc ->> 'amount_cents')";

/// `FROM` the lines that took money out, other than to another account of the business.
pub fn spending(workspace: &str, span: Span) -> Sql {
    let in_transit = record::among(workspace, "records_in_order", &[Kind::Ledger])
        .and([sql!("doc ->> 'role' = 'transfers'")]);
    let transferred = sql!(
        "SELECT total(value ->> 'amount_cents') FROM json_each(records.doc, '$.allocations')
         WHERE value ->> 'transfer_ledger_id' IS NOT NULL OR value ->> 'ledger_id' ="
    )
    .then(sql!("SELECT records.id").then(in_transit).nested());
    standing(workspace, span)
        .and([sql!("doc ->> 'amount_cents' < min(0,").then(transferred.nested()).then(sql!(")"))])
}
