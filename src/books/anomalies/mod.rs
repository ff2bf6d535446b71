//! What looks wrong in the books. Findings are worked out when they are asked for, and only dismissals are stored.

mod double_counts;
mod findings;
mod outliers;
mod repeats;
mod tools;
mod vendors;

use sha2::{Digest, Sha256};
use uuid::{Builder, Uuid};

pub use findings::{Findings, Found};
pub use tools::{AnomalyStatus, ListAnomalies};

use super::prelude::*;

pub const TOOLS: &[Tool] = &[
    read::<ListAnomalies>(About::reads(
        Category::Close,
        "list_anomalies",
        "What looks wrong or suspicious, gravest first, with evidence: duplicate charges, payments counted twice, unusually large amounts, many charges in a day, and duplicate vendors.",
    )),
    write::<tools::Dismiss>(About::writes(
        Category::Close,
        "dismiss_anomaly",
        "Says that an anomaly is fine, with a reason, so that it is not reported again.",
    )),
];

/// Of the records that one finding names.
const MOST_NAMED: usize = 10;

named_enum! {
    #[derive(PartialOrd, Ord)]
    pub enum Severity { High = "high", Medium = "medium", Low = "low" }
}

named_enum! {
    pub enum AnomalyKind {
        DuplicateCharge = "duplicate_charge", DoubleCount = "double_count", UnusualAmount = "unusual_amount",
        FrequentCharges = "frequent_charges", DuplicateVendor = "duplicate_vendor",
    }
}

impl AnomalyKind {
    fn severity(self) -> Severity {
        match self {
            Self::DuplicateCharge | Self::DoubleCount => Severity::High,
            Self::UnusualAmount => Severity::Medium,
            Self::FrequentCharges | Self::DuplicateVendor => Severity::Low,
        }
    }
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Anomaly {
    /// Its fingerprint, which is the same for as long as the same records look wrong in the same way.
    pub id: String,
    #[serde(rename = "type")]
    pub kind: AnomalyKind,
    pub severity: Severity,
    /// Of its latest line. Null for vendors.
    pub date: Option<Day>,
    pub summary: String,
    pub evidence: Evidence,
    pub dismissal: Option<Dismissal>,
}

#[skip_serializing_none]
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Evidence {
    /// How many lines or vendors there are. The first ten are named.
    pub count: usize,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub transaction_ids: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub vendor_ids: Vec<String>,
    /// Of each line or, for frequent charges, of all.
    pub amount_cents: Option<Cents>,
    pub median_cents: Option<Cents>,
    pub payment_id: Option<String>,
    pub document_id: Option<String>,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Dismissal {
    pub reason: String,
    pub user_id: String,
    pub dismissed_at: String,
}

impl Anomaly {
    /// `subject` tells it from any other of its kind. The id holds the day too, so that it alone finds it again.
    fn new(kind: AnomalyKind, date: Option<Day>, subject: &str, summary: String, evidence: Evidence) -> Self {
        let digest = Sha256::digest(format!("{} {subject}", kind.as_str()));
        let day = date.unwrap_or(Day::LAST).days_since(Day::FIRST).unsigned_abs();
        let id = Builder::from_unix_timestamp_millis(day, digest.first_chunk().unwrap_or(&[0; 10]));
        let (id, severity) = (id.into_uuid().to_string(), kind.severity());
        Self { id, kind, severity, date, summary, evidence, dismissal: None }
    }

    fn day_in(id: &str) -> Option<Day> {
        Day::FIRST.plus((Uuid::try_parse(id).ok()?.as_u128() >> 80) as i64)
    }
}

/// Only one that is dismissed is stored.
impl Record for Anomaly {
    fn id(&self) -> &str {
        &self.id
    }

    fn kind(&self) -> Kind {
        Kind::Anomaly
    }

    fn label(&self, _: Currency) -> String {
        format!("Dismissal of the anomaly: {}", self.summary)
    }

    fn columns(&self) -> Columns {
        Columns { sort: self.date.unwrap_or(Day::LAST).to_string(), ..Columns::default() }
    }
}
