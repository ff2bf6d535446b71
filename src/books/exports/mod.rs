pub mod dataset;
pub mod sheet;

use super::prelude::*;

pub const TOOLS: &[Tool] = &[write::<dataset::ExportDataset>(About::writes(
    Category::Exports,
    "export_dataset",
    "Exports the whole journal as a Beancount file. A large one comes only as a download link, which lasts 15 minutes.",
))];
