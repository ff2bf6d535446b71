//! A line that was put in revenue or expense, although a document's payment already counts that money.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::findings::{MOST_FOUND, Scope};
use super::{Anomaly, AnomalyKind, Evidence};
use crate::books::bank::line::merchant_key;
use crate::books::documents::payment;
use crate::books::likeness::are_similar;
use crate::books::prelude::*;
use crate::books::record::{self, CONTACT_NAME};

const WITHIN_DAYS: i64 = 10;

/// A word in the names of more contacts than this, who all paid one amount, tells none of them apart.
const MOST_SHARING_A_WORD: usize = 20;

#[derive(Deserialize)]
pub struct Filed {
    id: String,
    date: Day,
    amount: Cents,
    merchant: String,
    counterparty: Option<String>,
    /// Of the contact that its merchant is linked to.
    contact_name: Option<String>,
}

#[derive(Deserialize)]
pub struct Paid {
    id: String,
    date: Day,
    /// Money in is positive.
    amount: Cents,
    contact_name: String,
    document_id: String,
}

pub type Suspects = (Query<Vec<Filed>>, Query<Vec<Paid>>);

/// Lines and payments, each of an amount that one of the others has.
pub fn suspects(scope: &Scope) -> Suspects {
    const SIGNED: &str =
        "(doc ->> 'amount_cents') * iif(doc ->> 'document_type' IN ('invoice', 'vendor_credit'), 1, -1)";
    let (workspace, last) = (scope.workspace, scope.last.plus(WITHIN_DAYS).unwrap_or(Day::LAST));
    let payments = record::among(workspace, "records_in_order", &payment::KINDS)
        .and([scope.widened(&format!("'-{WITHIN_DAYS} days'"), last), sql!("status <> 'unlinked'")]);
    let lines = record::among(workspace, "records_by_status", &[Kind::Transaction])
        .and([sql!("status = 'categorized'"), scope.days()]);
    let is_result = sql!(
        "EXISTS (SELECT 1 FROM json_each(records.doc, '$.allocations') part CROSS JOIN records ledger
           ON ledger.workspace_id = records.workspace_id AND ledger.id = part.value ->> 'ledger_id'
           WHERE ledger.doc ->> 'type' IN ('revenue', 'expense'))"
    );
    let shared = |own: &str, theirs: &str, from: &Sql| {
        sql!(format!("{own} IN (SELECT {theirs}")).then(from.clone()).then(sql!(")"))
    };
    let filed = sql!(
        "SELECT json_array(id, sort, doc -> 'amount_cents', substr(doc ->> 'merchant', 1, 200), doc -> 'counterparty', (
           SELECT contact.doc ->> 'name' FROM records link INDEXED BY records_by_key CROSS JOIN records contact
           ON contact.workspace_id = link.workspace_id AND contact.id = link.contact_id
           WHERE link.workspace_id = records.workspace_id AND link.key = records.doc ->> 'merchant' AND link.kind = 'counterparty'))"
    )
    .then(lines.clone())
    .and([sql!("CASE WHEN")
        .then(shared("doc ->> 'amount_cents'", SIGNED, &payments))
        .then(sql!("THEN"))
        .then(is_result)
        .then(sql!("END"))]);
    let paid = sql!(format!("SELECT json_array(id, sort, {SIGNED}, json({CONTACT_NAME}), parent_id)"))
        .then(payments)
        .and([shared(SIGNED, "doc ->> 'amount_cents'", &lines)]);
    let newest = |query: Sql| query.then(sql!("ORDER BY sort DESC")).limit(MOST_FOUND);
    (newest(filed).all(), newest(paid).all())
}

pub fn among(lines: Vec<Filed>, payments: &[Paid]) -> Vec<Anomaly> {
    let dated: BTreeMap<_, _> =
        payments.iter().map(|paid| ((paid.amount, paid.contact_name.as_str(), paid.date), paid)).collect();
    let mut names: HashMap<(Cents, String), BTreeSet<&str>> = HashMap::new();
    for (amount, name, _) in dated.keys() {
        for word in merchant_key(name).split_whitespace() {
            names.entry((*amount, word.into())).or_default().insert(name);
        }
    }
    names.retain(|_, sharing| sharing.len() <= MOST_SHARING_A_WORD);
    let anomaly = |line: Filed| {
        let texts: Vec<_> =
            line.counterparty.iter().chain([&line.merchant]).map(|it| merchant_key(it)).collect();
        let words = texts.iter().flat_map(|text| text.split_whitespace());
        let candidates: BTreeSet<_> =
            words.filter_map(|word| names.get(&(line.amount, word.into()))).flatten().copied().collect();
        let from = line.date.plus(-WITHIN_DAYS).unwrap_or(Day::FIRST);
        let to = line.date.plus(WITHIN_DAYS).unwrap_or(Day::LAST);
        let (_, paid) = candidates
            .into_iter()
            .filter(|name| texts.iter().any(|text| are_similar(text, name)))
            .chain(line.contact_name.as_deref())
            .flat_map(|name| dated.range((line.amount, name, from)..=(line.amount, name, to)))
            .min_by_key(|(_, paid)| paid.date.days_since(line.date).abs())?;
        let summary = format!(
            "A categorized line equals the payment recorded for {} on {}, and may count it twice",
            paid.contact_name, paid.date
        );
        let evidence = Evidence {
            count: 1,
            transaction_ids: vec![line.id.clone()],
            amount_cents: Some(line.amount),
            payment_id: Some(paid.id.clone()),
            document_id: Some(paid.document_id.clone()),
            ..Evidence::default()
        };
        Some(Anomaly::new(AnomalyKind::DoubleCount, Some(line.date), &line.id, summary, evidence))
    };
    lines.into_iter().filter_map(anomaly).collect()
}
