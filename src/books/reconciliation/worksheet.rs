//! All that is still loose in a reconciliation. It is worked out afresh for each call, so that a line which arrives
//! late is proposed at once.

use super::Reconciliation;
use super::lines::{self, Item, Lines, MOST_LOADED};
use super::proposals::{WITHIN_DAYS, propose};
use super::rows::{self, Row};
use crate::books::prelude::*;
use crate::books::record::Lookup;

/// A line, and whether it is outstanding.
type Loose = (Item, bool);

pub struct Worksheet {
    pub(super) pairs: Vec<(Row, Item)>,
    /// These two are in no pair.
    pub(super) rows: Vec<Row>,
    pub(super) lines: Vec<Item>,
    /// Whether the latest lines were left out, since there are so many.
    pub is_truncated: bool,
}

impl Worksheet {
    pub(super) fn queries(of: Lines) -> (Query<Vec<Row>>, Query<Vec<Loose>>) {
        let rows = sql!(format!("SELECT {}", rows::row())).then(of.unmatched_rows());
        let select = |is_outstanding: bool| {
            sql!(format!(
                "SELECT line.sort AS date, line.id AS id, '[' || {} || ',{is_outstanding}]' AS loose",
                lines::item()
            ))
        };
        let loose = Sql::union([
            select(true).then(of.outstanding()),
            select(false).then(of.also_matchable(WITHIN_DAYS)),
        ]);
        let loose = sql!("SELECT loose FROM").then(loose.nested()).then(sql!("ORDER BY date, id"));
        (rows.then(sql!("ORDER BY stated.position")).all(), loose.limit(MOST_LOADED).all())
    }

    pub(super) fn of(reconciliation: &Reconciliation, (rows, lines): (Vec<Row>, Vec<Loose>)) -> Self {
        let chosen = propose(&rows, lines.iter().filter(|_| reconciliation.is_open()).map(|(line, _)| line));
        let is_truncated = lines.len() == MOST_LOADED;
        let mut lines: Vec<_> = lines.into_iter().map(Some).collect();
        let (mut pairs, mut unpaired) = (Vec::new(), Vec::new());
        for (row, index) in rows.into_iter().zip(chosen) {
            match index.and_then(|index| lines.get_mut(index)?.take()) {
                Some((line, _)) => pairs.push((row, line)),
                None => unpaired.push(row),
            }
        }
        let lines =
            lines.into_iter().flatten().filter_map(|(line, is_outstanding)| is_outstanding.then_some(line));
        Self { pairs, rows: unpaired, lines: lines.collect(), is_truncated }
    }

    pub async fn load(cx: Context<'_>, id: &str) -> Result<Self> {
        let queries = Self::queries(Lines { workspace: cx.workspace, reconciliation_id: id });
        let (reconciliation, loaded) =
            Lookup { kind: Kind::Reconciliation, id }.load(cx, "doc", queries).await?;
        Ok(Self::of(&reconciliation, loaded))
    }
}
