//! Which report is wanted, of which days.

use super::sheet::{Format, Sheet};
use super::{general_ledger, statements};
use crate::books::documents::Party;
use crate::books::journal::balances::Basis;
use crate::books::list::Paging;
use crate::books::prelude::*;

named_enum! {
    pub enum ReportType {
        Profit = "profit_and_loss", BalanceSheet = "balance_sheet", CashFlow = "cash_flow",
        TrialBalance = "trial_balance", Tax = "tax", Receivables = "aged_receivables", Payables = "aged_payables",
        Statement = "customer_statement", GeneralLedger = "general_ledger",
    }
}

impl ReportType {
    pub fn title(self) -> String {
        capitalized(&self.as_str().replace('_', " "))
    }

    fn arguments(self) -> &'static [&'static str] {
        match self {
            Self::Profit | Self::Tax => &["start_date", "end_date", "basis"],
            Self::CashFlow => &["start_date", "end_date"],
            Self::BalanceSheet | Self::TrialBalance | Self::Receivables | Self::Payables => &["as_of"],
            Self::Statement => &["customer_id", "start_date", "end_date"],
            Self::GeneralLedger => &["start_date", "end_date", "ledger_id"],
        }
    }

    fn takes(self, argument: &str) -> bool {
        self.arguments().contains(&argument)
    }
}

/// A report's arguments, with every default filled in.
#[skip_serializing_none]
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Request {
    pub report_type: ReportType,
    /// Absent from a report of one day, which is `end_date`.
    pub start_date: Option<Day>,
    pub end_date: Day,
    pub basis: Option<Basis>,
    pub customer_id: Option<String>,
    pub ledger_id: Option<String>,
}

impl Request {
    pub fn of(report_type: ReportType, span: Span) -> Self {
        Self {
            report_type,
            start_date: report_type.takes("start_date").then_some(span.start_date),
            end_date: span.end_date,
            basis: report_type.takes("basis").then_some(Basis::Accrual),
            customer_id: None,
            ledger_id: None,
        }
    }

    pub fn span(&self) -> Span {
        Span { start_date: self.start_date.unwrap_or(Day::FIRST), end_date: self.end_date }
    }

    /// Its days and its basis.
    pub fn period(&self) -> String {
        let basis = self.basis.map(|basis| format!(", on the {} basis", basis.as_str())).unwrap_or_default();
        match self.start_date {
            Some(start) => format!("{} to {}{basis}", start.in_words(), self.end_date.in_words()),
            None => format!("At the end of {}", self.end_date.in_words()),
        }
    }

    pub fn filename(&self, format: Format) -> String {
        let basis = if self.basis == Some(Basis::Cash) { "-cash-basis" } else { "" };
        let start = self.start_date.map(|start| format!("{start}-to-")).unwrap_or_default();
        let name = self.report_type.as_str().replace('_', "-");
        format!("{name}{basis}-{start}{}{}", self.end_date, format.kind().1)
    }

    /// With no rows yet.
    pub(super) fn blank(&self, cx: Context, heads: &[&str]) -> Result<Sheet> {
        let business = cx.business()?;
        let notes = vec![business.name.clone(), format!("{} · {}", self.period(), business.currency)];
        Ok(Sheet { notes, ..Sheet::new(self.report_type.title(), business.currency, heads) })
    }

    /// One round trip, but for a long general ledger.
    pub async fn sheet(&self, cx: Context<'_>) -> Result<Sheet> {
        match self.report_type {
            ReportType::Profit => statements::profit(self, cx).await,
            ReportType::BalanceSheet => statements::balance_sheet(self, cx).await,
            ReportType::CashFlow => statements::cash_flow(self, cx).await,
            ReportType::TrialBalance => statements::trial_balance(self, cx).await,
            ReportType::Tax => statements::tax(self, cx).await,
            ReportType::Receivables => statements::aging(self, cx, Party::Customer).await,
            ReportType::Payables => statements::aging(self, cx, Party::Vendor).await,
            ReportType::Statement => statements::of_customer(self, cx).await,
            ReportType::GeneralLedger => general_ledger::sheet(self, cx).await,
        }
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Wanted {
    report_type: ReportType,
    /// Default pdf
    format: Option<Format>,
    /// Default the start of the fiscal year. A report of one day needs none
    start_date: Option<Day>,
    /// Default today
    end_date: Option<Day>,
    /// Another name for end_date
    as_of: Option<Day>,
    /// For profit_and_loss and tax. Default accrual
    basis: Option<Basis>,
    /// For customer_statement
    customer_id: Option<Id>,
    /// For general_ledger: an id or a code. Default every ledger
    ledger_id: Option<LedgerRef>,
}

impl Wanted {
    pub fn settled(self, cx: Context) -> Result<(Request, Format)> {
        let (kind, name) = (self.report_type, self.report_type.as_str());
        let given = [
            ("basis", self.basis == Some(Basis::Cash)),
            ("customer_id", self.customer_id.is_some()),
            ("ledger_id", self.ledger_id.is_some()),
        ];
        if let Some((argument, _)) =
            given.iter().find(|(argument, is_given)| *is_given && !kind.takes(argument))
        {
            return Err(Reason::ValidationError
                .error(format!("The report {name} takes no `{argument}`."))
                .fix(format!("It takes {}.", kind.arguments().join(", "))));
        }
        if kind.takes("customer_id") && self.customer_id.is_none() {
            return Err(Reason::MissingRequiredField.error(format!("`customer_id` is required for {name}.")));
        }
        if self.as_of.zip(self.end_date).is_some_and(|(as_of, end)| as_of != end) {
            return Err(Reason::ValidationError
                .error("`as_of` and `end_date` differ.")
                .fix("Give one of them."));
        }
        let usual = Request::of(kind, Span::report(cx, self.start_date, self.end_date.or(self.as_of))?);
        let request = Request {
            basis: usual.basis.map(|usual| self.basis.unwrap_or(usual)),
            customer_id: self.customer_id.map(|id| id.0),
            ledger_id: self.ledger_id.map(String::from),
            ..usual
        };
        Ok((request, self.format.unwrap_or(Format::Pdf)))
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct ListReportTypes {
    limit: Option<Limit>,
    cursor: Option<Cursor>,
}

#[derive(Serialize, JsonSchema)]
pub struct Offered {
    report_type: ReportType,
    title: String,
    formats: &'static [Format],
    /// Those of generate_report that it uses.
    arguments: &'static [&'static str],
}

impl Read for ListReportTypes {
    type Output = Listing<Offered>;

    async fn run(self, cx: Context<'_>) -> Result<Self::Output> {
        let paging = Paging::<usize>::new(cx, &"report types", self.limit, self.cursor.as_ref())?;
        let offered = |kind: &ReportType| Offered {
            report_type: *kind,
            title: kind.title(),
            formats: Format::ALL,
            arguments: kind.arguments(),
        };
        Ok(paging.of_all(ReportType::ALL.iter().map(offered).enumerate().collect(), usize::gt))
    }
}
