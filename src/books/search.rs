//! Finding records by their words, and reading any of them by its id alone.

use serde_json::Value;

use super::bank::line::Line;
use super::business::Business;
use super::contacts::Contact;
use super::documents::Document;
use super::documents::payment::Payment;
use super::journal::{self, Entry};
use super::list::Paging;
use super::prelude::*;
use super::record::{self, CONTACT_NAME};

pub const TOOLS: &[Tool] = &[read::<SearchEntities>(
    About::reads(
        Category::Discovery,
        "search_entities",
        "Finds customers, vendors, invoices, bills, credits, transactions, ledgers and manual entries by their words, to get their ids.",
    )
    .by_default(),
)];

/// Contacts and ledgers come first, since they are few and often what is sought.
const SEARCHED: [Kind; 13] = [
    Kind::Customer,
    Kind::Vendor,
    Kind::Ledger,
    Kind::Invoice,
    Kind::Bill,
    Kind::CreditMemo,
    Kind::VendorCredit,
    Kind::Transaction,
    Kind::JournalEntry,
    Kind::InvoicePayment,
    Kind::BillPayment,
    Kind::Refund,
    Kind::Business,
];

/// The rest are searched only if they are asked for.
const USUAL: usize = 9;

/// Any record or entry.
#[derive(Deserialize)]
pub struct Found {
    pub business_id: String,
    pub kind: Kind,
    pub id: String,
    pub contact_name: Option<String>,
    pub doc: Value,
}

impl Found {
    pub fn read<T: serde::de::DeserializeOwned>(&self) -> Result<T> {
        Ok(T::deserialize(&self.doc)?)
    }

    pub fn title(&self, caller: &Caller) -> Result<String> {
        let currency =
            caller.business(Some(&self.business_id), crate::kernel::business::Role::Viewer)?.currency;
        Ok(match self.kind {
            Kind::Business => self.read::<Business>()?.label(currency),
            Kind::Ledger => self.read::<Ledger>()?.label(currency),
            Kind::Transaction => self.read::<Line>()?.label(currency),
            Kind::Customer | Kind::Vendor => self.read::<Contact>()?.label(currency),
            Kind::InvoicePayment | Kind::BillPayment | Kind::Refund => {
                self.read::<Payment>()?.label(currency)
            }
            Kind::JournalEntry => self.read::<Entry>()?.label(currency),
            Kind::Invoice | Kind::Bill | Kind::CreditMemo | Kind::VendorCredit => {
                Document { contact_name: self.contact_name.clone(), ..self.read()? }.label(currency)
            }
            other => other.title(),
        })
    }

    pub fn url(&self, base_url: &str) -> String {
        format!("{base_url}{}", record::path(&self.business_id, self.kind, &self.id))
    }

    /// In whichever of the businesses it is.
    pub fn by_id(businesses: &[&str], id: &str) -> Query<Option<Self>> {
        let businesses = Param::list(businesses.to_vec());
        sql!(
            format!(
                "SELECT {} FROM json_each(?) business CROSS JOIN records ON workspace_id = business.value AND records.id = ?
                 UNION ALL SELECT {} FROM json_each(?) business CROSS JOIN entries ON workspace_id = business.value AND entries.id = ?",
                of_record("doc"),
                of_entry()
            ),
            businesses.clone(),
            id,
            businesses,
            id
        )
        .optional()
    }
}

fn of_record(doc: &str) -> String {
    format!("json_array(records.workspace_id, records.kind, records.id, json({CONTACT_NAME}), json({doc}))")
}

fn of_entry() -> String {
    format!("json_array(entries.workspace_id, 'journal_entry', entries.id, NULL, {})", journal::DOC)
}

/// What mentions every word, itself or through its contact.
pub struct Matches {
    /// A query for each one's `workspace_id`, `rank` and `id`.
    keys: Sql,
}

impl Matches {
    pub fn of(businesses: &[&str], query: &str, kinds: &[Kind]) -> Self {
        let words = distinct(query.split_whitespace().map(fold));
        let longest = words.iter().max_by_key(|word| word.len()).cloned().unwrap_or_default();
        let words = Param::list(words);
        let ranks = SEARCHED.iter().enumerate().map(|(rank, kind)| {
            if (kinds.is_empty() && rank < USUAL) || kinds.contains(kind) { kind.as_str() } else { "" }
        });
        let (ranks, businesses) = (Param::list(ranks), Param::list(businesses.to_vec()));
        let contact = "SELECT contact.search FROM records contact WHERE contact.workspace_id = records.workspace_id AND contact.id = records.contact_id";
        // Going through the list is dear, so the longest word alone rules most rows out first.
        let has_all = |texts: &[&str]| {
            let has = |word: Sql| {
                let in_each = texts
                    .iter()
                    .map(|text| sql!(format!("ifnull(instr({text},")).then(word.clone()).then(sql!("), 0)")));
                in_each.reduce(|any, one| any.then(sql!("OR")).then(one)).unwrap_or_default().nested()
            };
            let lacking = sql!("SELECT 1 FROM json_each(?) word WHERE NOT", words.clone())
                .then(has(sql!("word.value")));
            sql!("CASE WHEN")
                .then(has(sql!("?", &longest)))
                .then(sql!("THEN NOT EXISTS"))
                .then(lacking.nested())
                .then(sql!("END"))
        };
        let of_contact = format!("iif(contact_id IS NULL, NULL, ({contact}))");
        let records = sql!(
            "SELECT workspace_id, kinds.key AS rank, records.id FROM json_each(?) business CROSS JOIN json_each(?) kinds
             CROSS JOIN records INDEXED BY records_in_order WHERE workspace_id = business.value AND kind = kinds.value",
            businesses.clone(),
            ranks.clone()
        );
        let entries = sql!(
            "SELECT workspace_id, kinds.key, entries.id FROM json_each(?) business CROSS JOIN json_each(?) kinds
             CROSS JOIN entries INDEXED BY entries_by_hand
             WHERE workspace_id = business.value AND kinds.value = 'journal_entry' AND source = 'manual'",
            businesses,
            ranks
        );
        Self {
            keys: Sql::union([
                records.and([has_all(&["search", &of_contact])]),
                entries.and([has_all(&["search"])]),
            ]),
        }
    }

    /// `[[rank, id], Found]` of the first, by kind and then newest first.
    fn first(keys: Sql, limit: usize) -> Sql {
        let found = format!(
            "coalesce((SELECT {} FROM records WHERE workspace_id = hit.workspace_id AND id = hit.id),
               (SELECT {} FROM entries WHERE workspace_id = hit.workspace_id AND id = hit.id))",
            of_record(Document::BRIEF),
            of_entry()
        );
        sql!(format!("SELECT '[' || json_array(rank, id) || ',' || {found} || ']' FROM"))
            .then(keys.then(sql!("ORDER BY rank, id DESC")).limit(limit).nested())
            .then(sql!("hit"))
    }

    pub fn best(self, limit: usize) -> Query<Vec<(serde::de::IgnoredAny, Found)>> {
        Self::first(sql!("SELECT * FROM").then(self.keys.nested()), limit).all()
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct SearchEntities {
    query: Trimmed<1, 500>,
    /// Default all but payments
    types: Option<List<Kind, 13>>,
    limit: Option<Limit>,
    cursor: Option<Cursor>,
}

#[derive(Serialize, JsonSchema)]
pub struct Entity {
    pub id: String,
    #[serde(rename = "type")]
    pub kind: Kind,
    pub title: String,
    pub status: Option<String>,
    pub url: String,
}

impl Read for SearchEntities {
    type Output = Listing<Entity>;

    async fn run(self, cx: Context<'_>) -> Result<Self::Output> {
        let kinds = self.types.map(|types| types.0).unwrap_or_default();

        let paging =
            Paging::<(i64, String)>::new(cx, &(&self.query, &kinds), self.limit, self.cursor.as_ref())?;
        let rest = paging
            .after
            .as_ref()
            .map(|(rank, id)| sql!("rank > ? OR (rank = ? AND id < ?)", *rank, *rank, id));
        let rows = Matches::first(sql!("SELECT * FROM matches WHERE true").and(rest), paging.size + 1);
        let keys = Matches::of(&[cx.workspace], &self.query, &kinds).keys;
        let page = cx
            .load(paging.query::<Found>(rows, sql!("SELECT count(*) FROM matches")).keeping("matches", keys))
            .await?;
        let Listing { items, total, next_cursor } = paging.listing(page);
        let entity = |found: Found| {
            let status = found.doc.get("status").and_then(Value::as_str).map(Into::into);
            Ok(Entity {
                title: found.title(cx.caller)?,
                url: found.url(cx.base_url),
                status,
                kind: found.kind,
                id: found.id,
            })
        };
        Ok(Listing { items: items.into_iter().map(entity).collect::<Result<_>>()?, total, next_cursor })
    }
}
