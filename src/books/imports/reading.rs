//! What importing a file would do. The tool and the console's preview both come through here.

use super::posting::Summary;
use super::row::{ImportRow, Outcome};
use super::sifting::{Known, sift};
use crate::books::business::Business;
use crate::books::chart::AccountKind;
use crate::books::formats::read_statement;
use crate::books::formats::statement::{Balance, FileColumn, Mapping, Reading, Row, Statement, Wanted};
use crate::books::prelude::*;

/// From each end of the file.
const SAMPLES: usize = 5;

pub struct BankFile<'a> {
    pub bytes: Vec<u8>,
    pub filename: Option<String>,
    pub mapping: Option<&'a Mapping>,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
pub struct Preview {
    #[serde(flatten)]
    pub summary: Summary,
    pub mapping: Mapping,
    /// Of a CSV or xlsx file.
    pub columns: Vec<FileColumn>,
    /// The first and last lines, as they were read.
    pub samples: Vec<ImportRow>,
    pub closing_balance: Option<Balance>,
}

pub struct Judged {
    pub preview: Preview,
    pub rows: Vec<ImportRow>,
    pub warnings: Vec<String>,
}

impl BankFile<'_> {
    /// One round trip.
    pub async fn judge(self, cx: Context<'_>, business: &Business, ledger: &Ledger) -> Result<Judged> {
        ledger.check_active()?;
        let account = ledger.account.as_ref().ok_or_else(|| Error::internal("the ledger is no account"))?;
        let (currency, is_card) = (business.currency, account.kind == AccountKind::Card);
        let wanted = Wanted {
            currency,
            is_card,
            given: self.mapping,
            saved: account.mapping.as_ref(),
            saved_headers: account.mapped_headers.as_deref(),
        };
        let Statement { format, mapping, rows, closing, mut warnings, columns } =
            read_statement(&self.bytes, wanted)?;
        drop(self.bytes);
        let row = |(position, Row { number, reading }): (usize, Row)| match reading {
            Reading::Line(line) => ImportRow::of_line(position, number, line),
            Reading::Skipped(why) => ImportRow::new(position, number, Outcome::Skipped, Some(why)),
            Reading::Failed(why) => ImportRow::new(position, number, Outcome::Failed, Some(why)),
        };
        let mut rows: Vec<_> = rows.into_iter().enumerate().map(row).collect();
        let (seen, lines) = cx.load(Known::queries(cx.workspace, &ledger.id, &rows)).await?;
        let (closed_through, opening_date) = (business.closed_through, account.opening_date);
        sift(&mut rows, format, &Known { seen, lines, closed_through, opening_date });

        let summary = Summary::of(&ledger.id, self.filename, format, &rows)?;
        let future = summary.last_date.filter(|last| *last > cx.today());
        warnings.extend(
            future.map(|last| format!("The file has lines dated up to {last}, which is in the future.")),
        );
        let lines: Vec<_> = rows.iter().filter(|row| row.date.is_some()).collect();
        let is_sample = |(index, _): &(usize, _)| *index < SAMPLES || index + SAMPLES >= lines.len();
        let samples = lines.iter().enumerate().filter(is_sample).map(|(_, row)| (*row).clone()).collect();
        Ok(Judged {
            preview: Preview { summary, mapping, columns, samples, closing_balance: closing },
            rows,
            warnings,
        })
    }
}
