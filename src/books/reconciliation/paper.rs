//! A reconciliation's report, which is rendered when its link is followed.

use super::Reconciliation;
use super::lines::{self, Item, Lines, MOST_LOADED};
use super::read::{Detail, GetReconciliation};
use super::rows::{self, Row};
use crate::books::exports::sheet::{Cell, Format, Sheet, Style, render};
use crate::books::files::LIFETIME;
use crate::books::prelude::*;
use crate::books::record::Lookup;
use crate::books::reports::Position;
use crate::kernel::download::Link;
use crate::kernel::output::Output;

/// Rows of the summary that are left out when they are nought.
const LESS_DIFFERENCE: &str = "Less the difference";
const TIMING: &str = "Other timing differences";

#[derive(Clone, Serialize, Deserialize)]
pub struct Paper {
    pub reconciliation_id: String,
    pub filename: String,
}

impl Paper {
    pub async fn of(cx: Context<'_>, id: &str) -> Result<Self> {
        let (it, ()) =
            Lookup { kind: Kind::Reconciliation, id }.load::<Reconciliation, _>(cx, "doc", ()).await?;
        Ok(Self { filename: format!("reconciliation-{}.pdf", it.end_date), reconciliation_id: it.id })
    }

    pub async fn write(&self, cx: Context<'_>, out: &mut Output) -> Result<()> {
        out.write(render(&self.sheet(cx).await?, Format::Pdf)?).await
    }

    async fn sheet(&self, cx: Context<'_>) -> Result<Sheet> {
        let detail =
            GetReconciliation { reconciliation_id: Id(self.reconciliation_id.clone()) }.run(cx).await?;
        let Detail { reconciliation: it, tally, .. } = &detail;
        let of = Lines { workspace: cx.workspace, reconciliation_id: &it.id };
        let listed = |from: Sql| {
            let lines = sql!(format!("SELECT {}", lines::item())).then(from);
            lines.then(sql!("ORDER BY line.sort, line.id")).limit(MOST_LOADED).all::<Item>()
        };
        let unmatched = sql!(format!("SELECT {}", rows::row())).then(of.unmatched_rows()).all::<Row>();
        let queries = (listed(of.ticked()), listed(of.outstanding()), unmatched);
        let (position, (ticked, outstanding, unmatched)) =
            Position::load(cx, Some(it.end_date), queries).await?;
        let (business, ledger) = (cx.business()?, position.chart.with_id(&it.ledger_id)?);

        let title = format!("Reconciliation of {}", ledger.title());
        let mut sheet = Sheet::new(title, business.currency, &["Description", "Date", "Amount"]);
        let state = match it.completed_at.as_deref().and_then(|at| at.get(..10)).zip(it.completed_by.as_ref())
        {
            Some((day, name)) => format!("Completed on {day} (UTC) by {name}"),
            None => "In progress".into(),
        };
        let period = format!("Statement ending {}, in {}", it.end_date, business.currency);
        sheet.notes = vec![business.name.clone(), period, state];
        let in_books = position.balance(ledger);
        // Such as a ticked line that the books date after the end.
        let timing = in_books - it.opening_balance_cents - detail.ticked_cents - tally.outstanding_cents;
        for (style, label, day, amount) in [
            (Style::Plain, "Opening balance", it.previous_end_date, it.opening_balance_cents),
            (Style::Plain, "Ticked money in", None, tally.ticked_in_cents),
            (Style::Plain, "Ticked money out", None, tally.ticked_out_cents),
            (Style::Plain, "Difference", None, detail.difference_cents),
            (
                Style::Subtotal,
                "Closing balance on the statement",
                Some(it.end_date),
                it.closing_balance_cents,
            ),
            (Style::Plain, "Outstanding lines", None, tally.outstanding_cents),
            (Style::Plain, LESS_DIFFERENCE, None, -detail.difference_cents),
            (Style::Plain, TIMING, None, timing),
            (Style::Total, "Balance in the books", Some(it.end_date), in_books),
        ] {
            if amount != 0 || ![LESS_DIFFERENCE, TIMING].contains(&label) {
                sheet.push(style, [label.into(), day.into(), Cell::Money(amount)]);
            }
        }
        let unmatched: Vec<_> = unmatched.into_iter().map(|row| row.item).collect();
        section(&mut sheet, "Outstanding lines", outstanding, tally.outstanding_count);
        section(&mut sheet, "Statement rows without an approved match", unmatched, tally.unmatched_row_count);
        section(&mut sheet, "Ticked lines", ticked, tally.ticked_count);
        Ok(sheet)
    }
}

fn section(sheet: &mut Sheet, heading: &str, items: Vec<Item>, count: usize) {
    if items.is_empty() {
        return;
    }
    let (sum, shown) = (items.iter().map(|item| item.amount_cents).sum(), items.len());
    let share = if shown < count { format!("the first {shown} of {count}") } else { count.to_string() };
    sheet.push(Style::Heading, [format!("{heading} ({share})").into()]);
    for item in items {
        sheet.push(Style::Plain, [item.description.into(), item.date.into(), Cell::Money(item.amount_cents)]);
    }
    sheet.push(Style::Subtotal, ["Total".into(), Cell::Empty, Cell::Money(sum)]);
}

#[derive(Deserialize, JsonSchema)]
pub struct Download {
    reconciliation_id: Id,
}

#[derive(Serialize, JsonSchema)]
pub struct PaperLink {
    download_url: String,
    filename: String,
    expires_at: String,
}

impl Read for Download {
    type Output = PaperLink;

    async fn run(self, cx: Context<'_>) -> Result<PaperLink> {
        let paper = Paper::of(cx, &self.reconciliation_id).await?;
        let Link { url, expires_at } = Link::lasting(cx, &paper, LIFETIME)?;
        Ok(PaperLink { download_url: url, filename: paper.filename, expires_at: iso(expires_at) })
    }
}
