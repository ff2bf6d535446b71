//! Checks the stored rows against each other, by another path than the one that wrote them.

use crate::books::prelude::*;

const MOST_PROBLEMS: usize = 10;

/// Each rule, with a query for what breaks it. `?` is the workspace.
const RULES: [(&str, &str); 6] = [
    (
        "entries_balance",
        "SELECT 'Entry ' || entry_id FROM (
           SELECT entry_id, amount, 1 AS postings, 0 AS entries FROM postings WHERE workspace_id = ?
           UNION ALL SELECT id, NULL, 0, 1 FROM entries WHERE workspace_id = ?)
         GROUP BY entry_id HAVING sum(amount) <> 0 OR sum(postings) < 2 OR sum(entries) <> 1 OR max(amount = 0)",
    ),
    (
        "reversals_mirror_their_entries",
        "SELECT DISTINCT 'Entry ' || later.id FROM entries later INDEXED BY entries_reversed_once
         LEFT JOIN entries pair ON pair.workspace_id = later.workspace_id AND pair.id IN (later.id, later.reverses)
         CROSS JOIN json_each(pair.doc, '$.line_entries') posting
         WHERE later.workspace_id = ? AND later.reverses IS NOT NULL
         GROUP BY later.id, posting.value ->> 'ledger_id'
         HAVING sum((posting.value ->> 'amount_cents') * iif(posting.value ->> 'debit_credit' = 'debit', 1, -1)) <> 0
           OR max(pair.date > later.date)",
    ),
    (
        "receivables_and_payables_match_documents",
        "SELECT role || ' on ' || date FROM (
           SELECT doc ->> 'role' AS role, date, postings.amount FROM records INDEXED BY records_in_order
           CROSS JOIN postings ON postings.workspace_id = records.workspace_id AND ledger_id = id
           WHERE records.workspace_id = ? AND kind = 'ledger' AND doc ->> 'role' IN ('accounts_receivable', 'accounts_payable')
           UNION ALL
           SELECT iif(kind IN ('invoice', 'credit_memo'), 'accounts_receivable', 'accounts_payable'), move.value ->> 0,
             (move.value ->> 1) * iif(kind IN ('invoice', 'vendor_credit'), -1, 1)
           FROM records INDEXED BY records_open CROSS JOIN json_each(moves) move
           WHERE workspace_id = ? AND open_until IS NOT NULL)
         GROUP BY role, date HAVING sum(amount) <> 0",
    ),
    (
        "bank_ledgers_match_lines",
        "SELECT 'Ledger ' || sort FROM records account INDEXED BY records_in_order
         WHERE workspace_id = ? AND kind = 'ledger' AND doc ->> 'account' IS NOT NULL
           AND (SELECT coalesce(sum(amount), 0) FROM postings WHERE workspace_id = account.workspace_id AND ledger_id = account.id)
             <> (doc ->> '$.account.opening_balance_cents') + (
               SELECT coalesce(sum(doc ->> 'amount_cents'), 0) FROM records INDEXED BY records_by_parent
               WHERE workspace_id = account.workspace_id AND parent_id = account.id AND status <> 'void')",
    ),
    (
        "allocations_add_up",
        "SELECT 'Transaction ' || id FROM records INDEXED BY records_in_order
         WHERE workspace_id = ? AND kind = 'transaction' AND status <> 'void' AND doc ->> 'amount_cents'
           <> amount + (SELECT coalesce(sum(value ->> 'amount_cents'), 0) FROM json_each(doc, '$.allocations'))
         UNION ALL
         SELECT 'Document ' || id FROM records INDEXED BY records_open WHERE workspace_id = ? AND open_until IS NOT NULL
           AND (amount NOT BETWEEN 0 AND doc ->> 'total_cents' OR amount <> (SELECT coalesce(sum(value ->> 1), 0) FROM json_each(moves))
             OR EXISTS (SELECT 1 FROM json_each(records.doc, '$.settlements') settlement WHERE value ->> 'type' <> 'write_off'
               AND NOT EXISTS (SELECT 1 FROM records other WHERE other.workspace_id = records.workspace_id AND other.id = settlement.value ->> 'id')))",
    ),
    (
        "balances_match_postings",
        "WITH days AS (SELECT ledger_id AS key, date, sum(amount) AS amount FROM postings WHERE workspace_id = ? GROUP BY 1, 2)
         SELECT 'Ledger ' || key || ' in ' || period FROM (
           SELECT key, 'D' || date AS period, amount FROM days
           UNION ALL SELECT key, 'M' || substr(date, 1, 7), amount FROM days
           UNION ALL SELECT key, 'T', amount FROM days
           UNION ALL SELECT key, period, -accrual FROM balances WHERE workspace_id = ? AND key GLOB '*-*')
         GROUP BY key, period HAVING sum(amount) <> 0",
    ),
];

#[derive(Deserialize, JsonSchema)]
pub struct Verify {}

#[derive(Serialize, JsonSchema)]
pub struct Verification {
    pub ok: bool,
    pub checks: Vec<Check>,
}

#[derive(Serialize, JsonSchema)]
pub struct Check {
    pub name: &'static str,
    pub passed: bool,
    /// The first few.
    pub problems: Vec<String>,
}

impl Verification {
    pub fn queries(workspace: &str) -> Vec<Query<Vec<String>>> {
        let query = |(_, text): &(&str, &'static str)| {
            let problems =
                Sql { text: (*text).into(), params: text.matches('?').map(|_| workspace.into()).collect() };
            sql!("WITH problems (problem) AS")
                .then(problems.nested())
                .then(sql!("SELECT json_quote(problem) FROM problems"))
                .limit(MOST_PROBLEMS)
                .all()
        };
        RULES.iter().map(query).collect()
    }

    pub fn of(found: Vec<Vec<String>>) -> Self {
        let check =
            |((name, _), problems): (_, Vec<_>)| Check { name, passed: problems.is_empty(), problems };
        let checks: Vec<_> = RULES.into_iter().zip(found).map(check).collect();
        Self { ok: checks.iter().all(|check| check.passed), checks }
    }
}

impl Read for Verify {
    type Output = Verification;

    async fn run(self, cx: Context<'_>) -> Result<Verification> {
        Ok(Verification::of(cx.load(Verification::queries(cx.workspace)).await?))
    }
}
