//! A currency, and its amounts in words.

use std::fmt;

use serde::{Serialize, Serializer};

use super::text::FromText;
use crate::text_value;

/// One of ISO 4217 that has a minor unit, even if that is the whole unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Currency(iso_currency::Currency);

impl Currency {
    pub const USD: Self = Self(iso_currency::Currency::USD);

    pub fn exponent(self) -> u32 {
        self.0.exponent().map_or(0, u32::from)
    }

    pub fn symbol(self) -> String {
        self.0.symbol().symbol
    }

    /// As `-1234.50`.
    pub fn plain(self, minor: i64) -> String {
        let (whole, fraction) = self.split(minor);
        format!("{}{whole}{fraction}", if minor < 0 { "-" } else { "" })
    }

    /// As `-1,234.50`.
    pub fn grouped(self, minor: i64) -> String {
        self.grouped_after("", minor)
    }

    /// As `-$1,234.50` or `KWD 1.500`.
    pub fn format(self, minor: i64) -> String {
        let symbol = self.symbol();
        let is_familiar = ["$", "€", "£", "¥", "₹", "₩"].contains(&symbol.as_str());
        let unit = if is_familiar { symbol } else { format!("{self} ") };
        self.grouped_after(&unit, minor)
    }

    fn grouped_after(self, unit: &str, minor: i64) -> String {
        let (whole, fraction) = self.split(minor);
        let groups: Vec<_> = whole.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
        format!("{}{unit}{}{fraction}", if minor < 0 { "-" } else { "" }, groups.join(","))
    }

    fn split(self, minor: i64) -> (String, String) {
        let (size, unit, width) =
            (minor.unsigned_abs(), 10_u64.pow(self.exponent()), self.exponent() as usize);
        (
            (size / unit).to_string(),
            if width == 0 { String::new() } else { format!(".{:0width$}", size % unit) },
        )
    }
}

impl FromText for Currency {
    fn expected() -> String {
        "an ISO 4217 currency code such as USD".into()
    }

    fn from_text(text: &str) -> Option<Self> {
        let known = iso_currency::Currency::from_code(&text.trim().to_ascii_uppercase());
        known.filter(|currency| currency.exponent().is_some()).map(Self)
    }
}

text_value!(Currency, { "type": "string", "description": "ISO 4217 code, such as USD" });

impl fmt::Display for Currency {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.0.code())
    }
}

impl Serialize for Currency {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
