use super::Business;
use crate::access::members;
use crate::books::draft::{patch, require_any, set};
use crate::books::prelude::*;
use crate::books::{chart, journal, periods};
use crate::kernel::business::Role;

/// Each is carried with every call of the user's.
const MOST_BUSINESSES: usize = 500;

type Month = Whole<1, 12>;
type InvoiceNumber = Whole<1, 999_999_999_999>;

#[derive(Deserialize, JsonSchema)]
pub struct Create {
    name: Name,
    /// ISO 4217 code. Default USD
    currency: Option<Currency>,
    /// IANA name. Default the user's
    timezone: Option<Zone>,
    /// The month, 1 to 12. Default 1
    fiscal_year_start: Option<Month>,
    address: Option<Notes>,
    tax_id: Option<Name>,
    /// Printed on invoices
    payment_instructions: Option<Notes>,
    /// Default "INV-"
    invoice_prefix: Option<Trimmed<1, 20>>,
    next_invoice_number: Option<InvoiceNumber>,
    /// Whether tax on purchases is claimed back, as with VAT. Default false
    tax_recoverable: Option<bool>,
}

impl Write for Create {
    type Output = Business;

    async fn run(self, change: &mut Change<'_>, _: Named) -> Result<Business> {
        let caller = change.caller;
        if caller.businesses.len() >= MOST_BUSINESSES {
            return Err(Reason::ValidationError
                .error(format!("A user belongs to at most {MOST_BUSINESSES} businesses.")));
        }
        change.load(()).await?;
        let business = Business {
            id: change.ids.next(),
            name: self.name.0,
            currency: self.currency.unwrap_or(Currency::USD),
            timezone: self.timezone.unwrap_or(caller.timezone),
            fiscal_year_start: self.fiscal_year_start.map_or(1, |month| month.get() as u32),
            address: self.address.map(Into::into),
            tax_id: self.tax_id.map(Into::into),
            payment_instructions: self.payment_instructions.map(Into::into),
            invoice_prefix: self.invoice_prefix.map_or("INV-".into(), Into::into),
            next_invoice_number: self.next_invoice_number.map_or(1, Whole::get),
            next_credit_memo_number: 1,
            tax_recoverable: self.tax_recoverable.unwrap_or(false),
            closed_through: None,
            opening_balances: None,
            created_at: iso(change.now),
        };
        let mut books = Books::new(change, business.clone());
        books.put_business()?;
        chart::furnish(&mut books)?;
        if caller.businesses.iter().any(|known| fold(&known.name) == fold(&business.name)) {
            books.warn(format!("You already had a business named {}.", business.name));
        }
        let finished = books.finish()?;
        change.found_workspace(&business.id, |own| finished.save(own))?;
        members::setting(&business.id, &caller.user_id, Some(Role::Admin), change.ids.next())
            .into_iter()
            .for_each(|statement| change.execute(statement));
        Ok(business)
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Update {
    name: Option<Name>,
    /// Only before the first posting
    currency: Option<Currency>,
    timezone: Option<Zone>,
    /// The month, 1 to 12
    fiscal_year_start: Option<Month>,
    address: Patch<Notes>,
    tax_id: Patch<Name>,
    payment_instructions: Patch<Notes>,
    invoice_prefix: Patch<Trimmed<1, 20>>,
    next_invoice_number: Option<InvoiceNumber>,
    /// Applies to purchases posted from now on
    tax_recoverable: Option<bool>,
}

impl Write for Update {
    type Output = Business;

    async fn run(self, change: &mut Change<'_>, named: Named) -> Result<Business> {
        let first = self.fiscal_year_start.map(|_| periods::first_posting(change.workspace));
        let (mut books, first) = Books::load(change, named, first).await?;
        let has_closed_postings = first.flatten().is_some_and(|first| !books.is_open(first));
        let (before, business) = (books.business.clone(), &mut books.business);
        require_any(&[
            set(&mut business.name, self.name),
            set(&mut business.currency, self.currency),
            set(&mut business.timezone, self.timezone),
            set(&mut business.fiscal_year_start, self.fiscal_year_start.map(|month| month.get() as u32)),
            patch(&mut business.address, self.address),
            patch(&mut business.tax_id, self.tax_id),
            patch(&mut business.payment_instructions, self.payment_instructions),
            set(
                &mut business.invoice_prefix,
                self.invoice_prefix.map(|prefix| prefix.get::<String>().unwrap_or_default()),
            ),
            set(&mut business.next_invoice_number, self.next_invoice_number),
            set(&mut business.tax_recoverable, self.tax_recoverable),
        ])?;
        if business.currency != before.currency && journal::has_postings(books.cx)? {
            return Err(Reason::InvalidState
                .error(format!("The books have postings in {}, so their currency is fixed.", before.currency))
                .fix("Create another business for the other currency."));
        }
        if business.fiscal_year_start != before.fiscal_year_start && has_closed_postings {
            return Err(Reason::PeriodClosed
                .error("Another fiscal year would change the statements of closed months.")
                .fix("Reopen the month of the first posting."));
        }
        books.put_business()?;
        let after = books.business.clone();
        books.finish()?.save(change)?;
        let remembered = |it: &Business| (it.name.clone(), it.currency, it.timezone, it.fiscal_year_start);
        if remembered(&after) != remembered(&before) {
            members::restamp_all(change);
        }
        Ok(after)
    }
}
