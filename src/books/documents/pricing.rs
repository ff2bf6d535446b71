//! From quantities, prices and rates to a document's totals.

use super::Document;
use crate::books::money::{Quantity, Rate, Unsigned, bounded, spread};
use crate::books::prelude::*;

#[derive(Deserialize, JsonSchema)]
pub struct ItemArgument {
    description: Description,
    /// Default 1
    quantity: Option<Quantity>,
    unit_price_cents: Signed,
    /// Off the whole item
    discount_cents: Option<Unsigned>,
    ledger_id: Option<LedgerRef>,
    /// Percent. 0 is zero-rated; leave out if untaxed
    tax_rate: Option<Rate>,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "LineItem")]
pub struct Item {
    pub description: String,
    pub quantity: Quantity,
    pub unit_price_cents: Cents,
    pub discount_cents: Cents,
    pub ledger_id: Option<String>,
    pub tax_rate: Option<Rate>,
    pub net_cents: Cents,
    pub tax_cents: Cents,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct TaxLine {
    pub tax_rate: Option<Rate>,
    pub net_cents: Cents,
    pub tax_cents: Cents,
}

impl Item {
    /// One of something, not yet priced.
    pub fn single(description: String, unit_price_cents: Cents) -> Self {
        let (discount_cents, ledger_id, tax_rate, net_cents, tax_cents) = Default::default();
        Self {
            description,
            quantity: Quantity::ONE,
            unit_price_cents,
            discount_cents,
            ledger_id,
            tax_rate,
            net_cents,
            tax_cents,
        }
    }

    pub fn of(given: ItemArgument, chart: &Chart) -> Result<Self> {
        Ok(Self {
            quantity: given.quantity.unwrap_or(Quantity::ONE),
            discount_cents: given.discount_cents.map_or(0, Whole::get),
            ledger_id: given
                .ledger_id
                .map(|ledger| chart.category(&ledger).map(|it| it.id.clone()))
                .transpose()?,
            tax_rate: given.tax_rate,
            ..Self::single(given.description.0, given.unit_price_cents.get())
        })
    }

    /// As it is listed, which is with its tax if prices include that.
    fn amount(&self) -> Result<Cents> {
        let full = bounded(self.quantity.times(self.unit_price_cents))?;
        if self.discount_cents > full.max(0) {
            return Err(Reason::ValidationError
                .error(format!("The discount on {:?} is more than its price.", excerpt(&self.description))));
        }
        Ok(full - self.discount_cents)
    }
}

impl Document {
    /// Tax is rounded once for each rate, and then spread over that rate's items.
    pub fn price(&mut self) -> Result<()> {
        let amounts = self.line_items.iter().map(Item::amount).collect::<Result<Vec<_>>>()?;
        let rates = distinct(self.line_items.iter().map(|item| item.tax_rate));
        let at = |rate: &Option<Rate>| -> Vec<Cents> {
            self.line_items
                .iter()
                .zip(&amounts)
                .filter(|(item, _)| item.tax_rate == *rate)
                .map(|(_, amount)| *amount)
                .collect()
        };
        let groups: Vec<_> = rates.iter().map(at).collect();
        let sums: Vec<Cents> = groups.iter().map(|group| group.iter().sum()).collect();
        let tax = |(rate, sum): (&Option<Rate>, &Cents)| {
            rate.map_or(0, |rate| if self.tax_inclusive { rate.within(*sum) } else { rate.on_top_of(*sum) })
        };
        let mut taxes: Vec<_> = rates.iter().zip(&sums).map(tax).collect();
        if let Some(stated) = self.stated_tax_cents {
            taxes = spread(stated, if taxes.iter().any(|tax| *tax != 0) { &taxes } else { &sums })?;
        }
        let net = |amount: Cents, tax: Cents| if self.tax_inclusive { amount - tax } else { amount };
        self.taxes.clear();
        for ((tax_rate, group), tax_cents) in rates.into_iter().zip(groups).zip(taxes) {
            let items = self.line_items.iter_mut().filter(|item| item.tax_rate == tax_rate);
            for ((item, amount), tax) in items.zip(&group).zip(spread(tax_cents, &group)?) {
                (item.net_cents, item.tax_cents) = (net(*amount, tax), tax);
            }
            self.taxes.push(TaxLine { tax_rate, net_cents: net(group.iter().sum(), tax_cents), tax_cents });
        }
        self.subtotal_cents = self.taxes.iter().map(|line| line.net_cents).sum();
        self.tax_cents = self.taxes.iter().map(|line| line.tax_cents).sum();
        self.total_cents = bounded((self.subtotal_cents + self.tax_cents).into())?;
        if self.total_cents < 0 || self.stated_tax_cents.is_some_and(|tax| tax > self.total_cents) {
            return Err(Reason::ValidationError
                .error("The items come to less than nothing.")
                .fix("For money going the other way, create a credit."));
        }
        Ok(())
    }
}
