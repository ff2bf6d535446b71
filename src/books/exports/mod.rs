//! The books as files: reports, which are laid out to be read, and datasets, which are for other programs.

mod beancount;
pub mod dataset;
mod general_ledger;
pub mod request;
mod rows;
pub mod sheet;
mod statements;
pub mod stored;

use super::prelude::*;
use crate::kernel::about::Caution;
use crate::kernel::input::Spelled::{Absent, Among, Fixed};
use dataset::ExportDataset;

const HERE: Category = Category::Exports;

#[rustfmt::skip]
pub const TOOLS: &[Tool] = &[
    read::<request::ListReportTypes>(About::reads(HERE, "list_report_types",
        "The kinds of report that generate_report makes, each with its formats and arguments.")),
    write::<stored::Generate>(About::writes(HERE, "generate_report",
        "Makes a report as a PDF, Excel (xlsx), CSV or HTML file to download: profit and loss, balance sheet, cash flow, trial balance, tax, aging, a customer's statement or the general ledger. It is a job, whose result has the report_id for get_report.")
        .caution(Caution::None).additive().by_default()),
    read::<stored::ListReports>(About::reads(HERE, "list_reports",
        "The report files that have been generated, newest first.")),
    read::<stored::GetReport>(About::reads(HERE, "get_report",
        "One generated report file, with a private download link that lasts 24 hours.")),
    write::<ExportDataset>(About::writes(HERE, "export_dataset",
        "Exports the journal as a Beancount file, or the journal, transactions, invoices, bills, credits, payments, ledgers or contacts as CSV. A large one comes only as a download link, which lasts 15 minutes.")),
    write::<ExportDataset>(About::writes(HERE, "export_customers",
        "Exports all customers as CSV. A long list comes only as a download link, which lasts 15 minutes.")
        .spelled(&[("dataset", Fixed("customers")), ("format", Among(&["csv"])), ("start_date", Absent), ("end_date", Absent)])),
    write::<ExportDataset>(About::writes(HERE, "export_vendors",
        "Exports all vendors as CSV. A long list comes only as a download link, which lasts 15 minutes.")
        .spelled(&[("dataset", Fixed("vendors")), ("format", Among(&["csv"])), ("start_date", Absent), ("end_date", Absent)])),
];
