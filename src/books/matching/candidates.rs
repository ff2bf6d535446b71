//! The documents and the marked payments that some lines may be for.
//!
//! A score of 50 takes an amount within 5% or the document's number in the text. So documents are sought by index in
//! those two ways, once for all the lines.

use crate::books::documents::{self, Form, payment};
use crate::books::prelude::*;
use crate::books::record::{self, CONTACT_NAME};

pub const MOST_CANDIDATES: usize = 5000;
const MOST_UNCLEARED: usize = 2000;
const MOST_LINKABLE: usize = 1000;

const DIGITS: &str = "0123456789";

/// As the index `documents_by_serial` has it.
const SERIAL: &str = "substr(rtrim(key, 'abcdefghijklmnopqrstuvwxyz-/. '), \
                      length(rtrim(rtrim(key, 'abcdefghijklmnopqrstuvwxyz-/. '), '0123456789')) + 1)";

#[derive(Deserialize)]
pub struct Candidate {
    pub form: Form,
    pub document_id: String,
    pub number: Option<String>,
    pub issue_date: Day,
    pub due_date: Option<Day>,
    pub contact_name: String,
    /// The merchant keys that are linked to its contact.
    pub merchants: Vec<String>,
    /// Set if it is a payment of the document, marked by hand.
    pub payment_id: Option<String>,
    /// The document's balance, or what is uncleared of the payment.
    pub amount: Cents,
}

impl Candidate {
    /// A credit is due when it is issued.
    pub fn due(&self) -> Day {
        self.due_date.unwrap_or(self.issue_date)
    }
}

/// Opens a query with `sizes`, the lines' unlinked amounts, and `serials`, each run of digits in their texts and ''.
pub fn with_clues(workspace: &str, line_ids: Sql) -> Sql {
    let letters =
        DIGITS.chars().fold("search".to_owned(), |text, digit| format!("replace({text}, '{digit}', '')"));
    sql!(format!(
        "WITH RECURSIVE clues AS MATERIALIZED (SELECT search, {letters} AS letters, abs((doc ->> 'amount_cents') -
           (SELECT coalesce(sum(value ->> 'amount_cents'), 0) FROM json_each(doc, '$.allocations')
            WHERE value ->> 'type' <> 'category')) AS size FROM"
    ))
    .then(line_ids.nested())
    .then(sql!(
        format!(
            "line CROSS JOIN records ON workspace_id = ? AND records.id = line.id WHERE +kind = 'transaction'),
             sizes AS MATERIALIZED (SELECT DISTINCT size FROM clues),
             tails (letters, tail) AS (SELECT letters, ltrim(search, letters) FROM clues
               UNION ALL SELECT letters, ltrim(ltrim(tail, '{DIGITS}'), letters) FROM tails WHERE tail <> ''),
             serials AS MATERIALIZED (
               SELECT DISTINCT substr(tail, 1, length(tail) - length(ltrim(tail, '{DIGITS}'))) AS serial FROM tails)"
        ),
        workspace
    ))
}

/// `FROM` the open documents whose number ends in one of the `serials`.
pub fn with_serials(workspace: &str) -> Sql {
    sql!(
        format!(
            "FROM serials CROSS JOIN records INDEXED BY documents_by_serial
             WHERE workspace_id = ? AND open_until = '9999-12-31' AND {SERIAL} = serial"
        ),
        workspace
    )
}

/// These three give a document's id, any payment's, and the amount.
fn numbered(workspace: &str) -> Sql {
    sql!("SELECT id, NULL AS payment_id, amount").then(with_serials(workspace))
}

fn marked(workspace: &str) -> Sql {
    let payments = sql!("SELECT parent_id AS id, id AS payment_id, doc ->> 'uncleared_cents' AS amount")
        .then(payment::uncleared(workspace))
        .then(sql!("ORDER BY sort DESC"));
    sql!("SELECT * FROM").then(payments.limit(MOST_UNCLEARED).nested())
}

/// `bands` gives the `least` and the `most` of each range of balances.
fn owing(workspace: &str, bands: &str) -> Sql {
    sql!(
        format!(
            "SELECT id, NULL, amount FROM ({bands}) CROSS JOIN records INDEXED BY records_open
             WHERE workspace_id = ? AND open_until = ? AND amount BETWEEN least AND most"
        ),
        workspace,
        Day::LAST
    )
    .and([record::is_any("kind", &documents::KINDS)])
}

/// The likeliest ways come first, in case there are too many.
pub fn of_lines(workspace: &str, line_ids: Sql) -> Query<Vec<Candidate>> {
    let exact = "SELECT size AS least, size AS most FROM sizes";
    // Each range starts after the one before, so that no document is visited twice.
    let near =
        "SELECT max(size * 20 / 21, coalesce(lag(size * 20 / 19) OVER (ORDER BY size), 0) + 1) AS least,
                size * 20 / 19 AS most FROM sizes";
    let ways = [numbered(workspace), marked(workspace), owing(workspace, exact), owing(workspace, near)];
    let hits = sql!("SELECT DISTINCT * FROM").then(Sql::union(ways).nested()).limit(MOST_CANDIDATES);
    let merchants = "SELECT json_group_array(tie.key) FROM records tie INDEXED BY records_by_contact
        WHERE tie.workspace_id = records.workspace_id AND tie.contact_id = records.contact_id AND tie.kind = 'counterparty'";
    with_clues(workspace, line_ids)
        .then(sql!(format!(
            "SELECT json_array(kind, records.id, doc ->> 'number', sort, due, json({CONTACT_NAME}), json(({merchants})),
             payment_id, hit.amount) FROM"
        )))
        .then(hits.nested())
        .then(sql!("hit CROSS JOIN records ON workspace_id = ? AND records.id = hit.id", workspace))
        .all()
}

/// A query for the ids of the documents that may score enough to be linked unasked, which takes their number.
pub fn linkable(workspace: &str, line_ids: Sql) -> Sql {
    let paid = sql!("SELECT paid.* FROM").then(marked(workspace).nested()).then(sql!(
        format!(
            "paid CROSS JOIN records ON workspace_id = ? AND records.id = paid.id WHERE {SERIAL} IN serials"
        ),
        workspace
    ));
    let ids = sql!("SELECT DISTINCT id FROM").then(Sql::union([numbered(workspace), paid]).nested());
    sql!("SELECT id FROM").then(with_clues(workspace, line_ids).then(ids.limit(MOST_LINKABLE)).nested())
}
