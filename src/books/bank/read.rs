use super::IS_OPPOSITE;
use super::line::{BriefLine, Line, LineStatus};
use crate::books::list::Records;
use crate::books::prelude::*;
use crate::books::receipts::{self, ReceiptLink};
use crate::books::record::Lookup;

#[derive(Deserialize, JsonSchema)]
pub struct ListLines {
    /// A bank account or card: its id or code
    ledger_id: Option<LedgerRef>,
    /// Default all but void
    status: Option<LineStatus>,
    uncategorized: Option<bool>,
    reviewed: Option<bool>,
    reconciled: Option<bool>,
    search: Option<Words>,
    start_date: Option<Day>,
    end_date: Option<Day>,
    limit: Option<Limit>,
    cursor: Option<Cursor>,
}

impl Read for ListLines {
    type Output = Listing<Line>;

    async fn run(self, cx: Context<'_>) -> Result<Self::Output> {
        let is_wanted = |status: &&LineStatus| {
            self.status.map_or(**status != LineStatus::Void, |wanted| wanted == **status)
                && self.uncategorized.is_none_or(|wanted| wanted == (**status == LineStatus::Uncategorized))
        };
        let statuses: Vec<_> =
            LineStatus::ALL.iter().filter(is_wanted).map(|status| status.as_str()).collect();
        if statuses.is_empty() {
            return Err(Error::invalid("`status` and `uncategorized` rule each other out."));
        }
        let flags = [("reviewed", self.reviewed), ("reconciled", self.reconciled)];
        let conditions = flags
            .into_iter()
            .filter_map(|(flag, wanted)| Some(sql!(format!("doc ->> '{flag}' = ?"), wanted?)))
            .collect();
        let lines = Records {
            statuses,
            parent: self.ledger_id.as_ref().map(|ledger| ledger.select(cx.workspace)),
            span: Span::filter(self.start_date, self.end_date)?,
            search: self.search.as_deref(),
            conditions,
            ..Records::of(Kind::Transaction)
        };
        let chart = self.ledger_id.as_ref().map(|_| Chart::query(cx.workspace));
        let (lines, chart) = lines.page(cx, "doc", (self.limit, self.cursor.as_ref()), chart).await?;
        if let Some((chart, ledger)) = chart.zip(self.ledger_id) {
            chart.account(&ledger).map_err(|error| match error.code {
                Code::NotFound => error,
                _ => error.fix("For what is in a category, call get_general_ledger."),
            })?;
        }
        Ok(lines)
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct GetLine {
    pub transaction_id: Id,
}

#[derive(Serialize, JsonSchema)]
pub struct LineDetail {
    #[serde(flatten)]
    pub line: Line,
    /// Equal and opposite lines of other accounts within five days.
    pub transfer_candidates: Vec<BriefLine>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    receipt_links: Vec<ReceiptLink>,
}

impl Read for GetLine {
    type Output = LineDetail;

    async fn run(self, cx: Context<'_>) -> Result<LineDetail> {
        let opposites = sql!(
            format!(
                "SELECT other.doc FROM records line CROSS JOIN records other INDEXED BY records_in_order ON {IS_OPPOSITE}
                 WHERE line.workspace_id = ? AND line.id = ? AND other.status IN ('uncategorized', 'categorized')"
            ),
            cx.workspace,
            &*self.transaction_id
        );
        let lookup = Lookup { kind: Kind::Transaction, id: &self.transaction_id };
        let (line, transfer_candidates): (Line, _) = lookup.load(cx, "doc", opposites.limit(5).all()).await?;
        Ok(LineDetail { receipt_links: receipts::links(cx, &line.receipts)?, line, transfer_candidates })
    }
}
