//! The whole journal as a Beancount file, so that other programs can check the books.

use std::collections::{HashMap, HashSet};

use crate::books::business::Business;

use crate::books::journal::Entry;
use crate::books::prelude::*;
use crate::kernel::download::{Link, most_inline};
use crate::kernel::output::Output;
use crate::kernel::pager::Pager;

/// The answer is also stored, for a repeat of the call.
const MOST_INLINE: usize = 500_000;

named_enum! {
    pub enum Dataset { Journal = "journal" }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Format {
    Beancount,
}

impl Dataset {
    /// Its media type, and how its file's name ends.
    pub fn kind(self) -> (&'static str, &'static str) {
        ("text/plain; charset=utf-8", ".beancount")
    }

    pub async fn write(self, cx: Context<'_>, out: &mut Output) -> Result<()> {
        let pager = Pager::new(|after| {
            // A key is an entry's day and then its id.
            let rest =
                after.map(|key| sql!("(date, id) > (substr(?, 1, 10), substr(?, 11))", key.clone(), key));
            sql!("SELECT date || id AS key, doc FROM entries WHERE workspace_id = ?", cx.workspace)
                .and(rest)
                .then(sql!("ORDER BY date, id"))
        });
        let first = (Business::query(cx.workspace), Chart::query(cx.workspace), pager.first::<Entry>());
        let (Business { name, currency, .. }, chart, sheet) = cx.load(first).await?;
        out.write(format!(
            "option \"title\" {}\noption \"operating_currency\" \"{currency}\"\n\n",
            quoted(&name)
        ))
        .await?;
        let accounts = account_names(&chart);
        let account = |id: &str| {
            accounts.get(id).ok_or_else(|| Error::internal("a ledger was added during the export"))
        };
        for Ledger { id, code, name, .. } in &chart.0 {
            let (account, code, name) = (account(id)?, quoted(code), quoted(name));
            out.write(format!("{} open {account} {currency}\n  code: {code}\n  name: {name}\n", Day::FIRST))
                .await?;
        }
        let write = async |Entry { id, date, description, line_entries, .. }: Entry| {
            out.write(format!("\n{date} * {}\n  id: \"{id}\"\n", quoted(&description))).await?;
            for posting in line_entries {
                out.write(format!(
                    "  {}  {} {currency}\n",
                    account(&posting.ledger_id)?,
                    currency.plain(posting.signed())
                ))
                .await?;
            }
            Ok(())
        };
        pager.each(cx, sheet, write).await
    }
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', r"\\").replace('"', "\\\"").replace(char::is_control, " "))
}

/// By ledger id, as `Assets:1000-Checking`. The exact code and name go beside each as metadata.
fn account_names(chart: &Chart) -> HashMap<&str, String> {
    let mut taken = HashSet::new();
    let mut name = |ledger: &Ledger| {
        let root = match ledger.class {
            LedgerType::Asset => "Assets",
            LedgerType::Liability => "Liabilities",
            LedgerType::Equity => "Equity",
            LedgerType::Revenue => "Income",
            LedgerType::Expense => "Expenses",
        };
        let title = ledger.title();
        let words: Vec<_> = title
            .split(|letter: char| !letter.is_ascii_alphanumeric())
            .filter(|word| !word.is_empty())
            .collect();
        let joined = words.join("-");
        let lead = if joined.starts_with(|first: char| first.is_ascii_digit() || first.is_ascii_uppercase()) {
            ""
        } else {
            "L"
        };
        let name = format!("{root}:{lead}{joined}");
        if taken.insert(name.clone()) { name } else { format!("{name}-{}", ledger.id) }
    };
    chart.0.iter().map(|ledger| (ledger.id.as_str(), name(ledger))).collect()
}

#[derive(Deserialize, JsonSchema)]
pub struct ExportDataset {
    /// Default journal
    dataset: Option<Dataset>,
    /// Default beancount
    format: Option<Format>,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
pub struct Exported {
    dataset: Dataset,
    format: Format,
    content: Option<String>,
    download_url: Option<String>,
    expires_at: Option<String>,
}

impl Write for ExportDataset {
    type Output = Exported;

    async fn run(self, change: &mut Change<'_>, named: Named) -> Result<Exported> {
        let (dataset, format) =
            (self.dataset.unwrap_or(Dataset::Journal), self.format.unwrap_or(Format::Beancount));
        let mut out = Output::within(most_inline(change.caller).min(MOST_INLINE));
        let (mut books, ()) = Books::load(change, named, ()).await?;
        // A dry run passes every rule and confirmation, and so must hand nothing out.
        let (mut content, mut link) = (None, None);
        if !books.is_dry_run {
            let written = dataset.write(books.cx, &mut out).await;
            (content, link) = (out.into_text(written)?, Some(Link::to(books.cx, dataset)?));
        }
        let (download_url, expires_at) = link.map(|link| (link.url, iso(link.expires_at))).unzip();
        books.note_deed(Kind::Business, books.cx.workspace, "The whole journal, as Beancount".into());
        books.finish()?.save(change)?;
        Ok(Exported { dataset, format, content, download_url, expires_at })
    }
}
