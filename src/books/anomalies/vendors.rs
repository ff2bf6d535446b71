//! One vendor that was entered twice. None is ever deleted, so deactivating the spare one ends the finding.

use std::collections::BTreeMap;

use super::{Anomaly, AnomalyKind, Evidence, MOST_NAMED};
use crate::books::bank::line::merchant_key;
use crate::books::prelude::*;
use crate::books::record;

#[derive(Deserialize)]
pub struct Vendor {
    id: String,
    name: String,
    tax_id: Option<String>,
}

pub fn query(workspace: &str) -> Query<Vec<Vendor>> {
    sql!("SELECT json_array(id, doc -> 'name', doc -> 'tax_id')")
        .then(record::among(workspace, "records_by_status", &[Kind::Vendor]))
        .and([sql!("status = 'active'")])
        .all()
}

pub fn among(vendors: &[Vendor]) -> Vec<Anomaly> {
    let mut groups: BTreeMap<_, BTreeMap<&str, &str>> = BTreeMap::new();
    for vendor in vendors {
        let tax_id = vendor.tax_id.as_deref().unwrap_or_default().to_uppercase();
        let tax_id = tax_id.replace(|letter: char| !letter.is_alphanumeric(), "");
        for key in [("name", merchant_key(&vendor.name)), ("tax id", tax_id)] {
            if !key.1.is_empty() {
                groups.entry(key).or_default().insert(&vendor.id, &vendor.name);
            }
        }
    }
    // The same vendors are one finding, even if they share both.
    let shared: BTreeMap<_, _> = groups
        .into_iter()
        .filter(|(_, group)| group.len() > 1)
        .map(|((what, _), group)| (group, what))
        .collect();
    let anomaly = |(group, what): (BTreeMap<&str, &str>, &str)| {
        let (count, name) = (group.len(), group.values().next().copied().unwrap_or_default());
        let vendor_ids = group.keys().take(MOST_NAMED).map(|id| id.to_string()).collect();
        let summary = format!("{count} vendors have the {what} of {name}");
        let evidence = Evidence { count, vendor_ids, ..Evidence::default() };
        Anomaly::new(
            AnomalyKind::DuplicateVendor,
            None,
            &group.into_keys().collect::<String>(),
            summary,
            evidence,
        )
    };
    shared.into_iter().map(anomaly).collect()
}
