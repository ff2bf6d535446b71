//! Paged lists.

use serde::de::DeserializeOwned;

use super::prelude::*;
use super::record::{self, Lookup};
use crate::kernel::cursor;

pub type Limit = Whole<1, 200>;
pub type Cursor = Text<1, 2000>;

#[derive(Serialize, JsonSchema)]
pub struct Listing<T> {
    pub items: Vec<T>,
    pub total: usize,
    pub next_cursor: Option<String>,
}

impl<T> Listing<T> {
    pub fn map<U>(self, change: impl FnMut(T) -> U) -> Listing<U> {
        Listing {
            items: self.items.into_iter().map(change).collect(),
            total: self.total,
            next_cursor: self.next_cursor,
        }
    }
}

pub(super) const COUNTS: Table = Table::new("record_counts", &["kind", "status"], &[]).sums(&["count"]);

/// A page of very large records ends early, about here.
const MOST_BYTES: usize = 2_000_000;

/// Each row's key and item, or `None` from where they no longer fit.
pub type Sheet<K, T> = Page<Option<(K, T)>>;

/// One page of a list whose rows have a key of type `K`.
pub struct Paging<K> {
    pub after: Option<K>,
    pub size: usize,
    identity: String,
}

impl<K: Serialize + DeserializeOwned> Paging<K> {
    /// `identity` tells this list and its filters from any other.
    pub fn new(
        cx: Context,
        identity: &dyn std::fmt::Debug,
        limit: Option<Limit>,
        cursor: Option<&Cursor>,
    ) -> Result<Self> {
        let identity = format!("{} {identity:?}", cx.workspace);
        let read = |given: &Cursor| cursor::decode_as(given, &identity);
        Ok(Self { after: cursor.map(read).transpose()?, size: limit.map_or(50, Whole::size), identity })
    }

    /// `rows` yields `[key, item]` in order, and `total` one number.
    pub fn query<T: DeserializeOwned>(&self, rows: Sql, total: Sql) -> Query<Sheet<K, T>> {
        let sheet = sql!("WITH sheet (doc) AS").then(rows.limit(self.size + 1).nested());
        sheet.then(sql!("SELECT doc FROM sheet").while_fitting("doc", MOST_BYTES)).page(total)
    }

    pub fn listing<T>(&self, Page { items, total }: Sheet<K, T>) -> Listing<T> {
        let has_more = items.len() > self.size || items.iter().any(Option::is_none);
        let items: Vec<_> = items.into_iter().flatten().take(self.size).collect();
        let last = items.last().filter(|_| has_more).map(|(key, _)| serde_json::json!(key).to_string());
        let next_cursor = last.map(|key| cursor::encode(&key, &self.identity));
        Listing { items: items.into_iter().map(|(_, item)| item).collect(), total, next_cursor }
    }

    /// For a short list that is at hand.
    pub fn of_all<T>(&self, all: Vec<(K, T)>, follows: impl Fn(&K, &K) -> bool) -> Listing<T> {
        let total = all.len();
        let rest =
            all.into_iter().filter(|(key, _)| self.after.as_ref().is_none_or(|after| follows(key, after)));
        self.listing(Page { items: rest.map(Some).collect(), total })
    }
}

/// A list of records of one kind.
#[derive(Debug)]
pub struct Records<'a> {
    pub kind: Kind,
    /// Empty for any.
    pub statuses: Vec<&'static str>,
    pub contact: Option<(Kind, &'a str)>,
    /// A query for the id of their ledger or document.
    pub parent: Option<Sql>,
    /// Only documents that have a balance.
    pub only_open: bool,
    pub span: Span,
    pub search: Option<&'a str>,
    pub conditions: Vec<Sql>,
}

impl Records<'_> {
    pub fn of(kind: Kind) -> Self {
        let (statuses, contact, parent, search, conditions) = Default::default();
        Self { kind, statuses, contact, parent, only_open: false, span: Span::EVER, search, conditions }
    }

    /// Those that have a day newest first, and the others by name. `select` is an expression over a row.
    pub async fn page<T: DeserializeOwned, Q: Queries>(
        self,
        cx: Context<'_>,
        select: &str,
        (limit, cursor): (Option<Limit>, Option<&Cursor>),
        more: Q,
    ) -> Result<(Listing<T>, Q::Output)> {
        let paging = Paging::<(String, String)>::new(cx, &self, limit, cursor)?;
        let index = match self {
            Self { parent: Some(_), .. } => "records_by_parent",
            Self { contact: Some(_), .. } => "records_by_contact",
            Self { only_open: true, .. } => "records_open",
            _ if self.statuses.len() == 1 => "records_by_status",
            _ => "records_in_order",
        };
        let status = match self.statuses.as_slice() {
            [] => None,
            [only] => Some(sql!("status = ?", *only)),
            several => {
                Some(sql!("status IN (SELECT value FROM json_each(?))", Param::list(several.to_vec())))
            }
        };
        let finer = [
            self.contact.map(|(_, id)| sql!("contact_id = ?", id)),
            self.parent.map(|parent| sql!("parent_id =").then(parent.nested())),
            self.only_open.then(|| sql!("open_until = ?", Day::LAST)),
            self.span.condition("sort"),
            self.search.filter(|text| !text.is_empty()).map(|text| record::concerns(cx.workspace, text)),
        ];
        let finer: Vec<_> = finer.into_iter().flatten().chain(self.conditions).collect();
        let is_counted = finer.is_empty();
        let from = record::among(cx.workspace, index, &[self.kind]).and(status.clone()).and(finer);
        let total = if is_counted {
            counted(cx.workspace, self.kind.as_str()).and(status)
        } else {
            sql!("SELECT count(*)").then(from.clone())
        };
        let is_dated =
            !matches!(self.kind, Kind::Customer | Kind::Vendor | Kind::BankRule | Kind::CounterpartyDefault);
        let (beyond, order) = if is_dated { ("<", "DESC") } else { (">", "") };
        let rest =
            paging.after.as_ref().map(|(sort, id)| sql!(format!("(sort, id) {beyond} (?, ?)"), sort, id));
        let rows = sql!(format!("SELECT '[' || json_array(sort, id) || ',' || {select} || ']'"))
            .then(from.and(rest))
            .then(sql!(format!("ORDER BY sort {order}, id {order}")));
        let contact = self.contact.map(|(kind, id)| Lookup { kind, id });
        let known = contact.as_ref().map(|contact| contact.query::<()>(cx.workspace, "'null'"));
        let (page, known, more) = cx.load((paging.query(rows, total), known, more)).await?;
        contact.zip(known).map(|(contact, known)| contact.pick(known)).transpose()?;
        Ok((paging.listing(page), more))
    }
}

/// How many there are of a kind, ready for `.and(…)` on their status.
pub fn counted(workspace: &str, kind: &str) -> Sql {
    sql!(
        "SELECT coalesce(sum(count), 0) FROM record_counts WHERE workspace_id = ? AND kind = ?",
        workspace,
        kind
    )
}
