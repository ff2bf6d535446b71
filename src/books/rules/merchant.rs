//! How a call names a merchant, and how its lines and records are found.

use crate::books::bank::line::merchant_key;
use crate::books::prelude::*;
use crate::books::record;
use crate::text_value;

/// As the indexes of lines by merchant and by counterparty have it.
const STANDS: &str = "kind = 'transaction' AND status <> 'void'";

#[derive(Clone)]
pub struct Merchant {
    pub given: String,
    pub key: String,
}

impl FromText for Merchant {
    fn expected() -> String {
        "a merchant's text of at most 500 characters, with a letter in it".into()
    }

    fn from_text(text: &str) -> Option<Self> {
        let given = Description::from_text(text)?.0;
        Some(Self { key: merchant_key(&given), given }).filter(|it| !it.key.is_empty())
    }
}

text_value!(Merchant, { "type": "string", "description": "A line's merchant, description or counterparty" });

impl Serialize for Merchant {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.given.serialize(serializer)
    }
}

/// `FROM` the lines whose merchant key meets a condition, such as `= ?`.
pub fn lines_where(workspace: &str, comparison: Sql, span: Span) -> Sql {
    // The index has the direction before the day.
    let dated =
        span.condition("sort").map(|days| sql!("(doc ->> 'amount_cents' > 0) IN (0, 1) AND").then(days));
    let from =
        format!("FROM records INDEXED BY lines_by_merchant_history WHERE workspace_id = ? AND {STANDS}");
    sql!(from, workspace).then(sql!("AND doc ->> 'merchant'")).then(comparison).and(dated)
}

/// `FROM` the records of a kind that are for the merchant keys that a query gives.
pub fn records_for(workspace: &str, kind: Kind, keys: Sql) -> Sql {
    record::among(workspace, "records_by_key", &[kind]).and([sql!("key IN").then(keys.nested())])
}

impl Merchant {
    /// A query for the rowids of the lines that have its key, or have it as their counterparty.
    pub fn line_rows(&self, workspace: &str, span: Span) -> Sql {
        let by_name = sql!(
            format!(
                "FROM records INDEXED BY lines_by_counterparty WHERE workspace_id = ? AND {STANDS}
                 AND doc ->> 'counterparty' IS NOT NULL AND lower(doc ->> 'counterparty') = lower(?)"
            ),
            workspace,
            &self.given
        );
        let ways =
            [lines_where(workspace, sql!("= ?", &self.key), span), by_name.and(span.condition("sort"))];
        Sql::union(ways.map(|from| sql!("SELECT rowid").then(from)))
    }

    /// `FROM` those lines.
    pub fn lines(&self, workspace: &str, span: Span) -> Sql {
        sql!("FROM records WHERE rowid IN").then(self.line_rows(workspace, span).nested())
    }

    /// A query for the id of its record of a kind.
    pub fn record(&self, workspace: &str, kind: Kind) -> Sql {
        sql!("SELECT id").then(records_for(workspace, kind, sql!("?", &self.key)))
    }

    /// A text that is only a part of the bank's is the usual cause.
    pub fn unseen(&self) -> String {
        format!(
            "No transaction so far is from exactly {:?}. See search_counterparty_registry, or match a part of the text with save_bank_rule.",
            excerpt(&self.key)
        )
    }
}
