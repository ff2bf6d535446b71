//! What a file may be of, and the columns of each.

use crate::books::formats::table::Heading;
use crate::books::prelude::*;

named_enum! {
    pub enum Subject {
        Entries = "entries", Invoices = "invoices", InvoiceEdits = "invoice_edits", Customers = "customers",
        Vendors = "vendors",
    }
}

/// What a column's cells are read as.
#[derive(Clone, Copy, PartialEq)]
pub enum Holds {
    Text,
    Date,
    /// In major units.
    Money,
    Number,
    Flag,
    Tags,
    /// It is only checked.
    Currency,
}

pub struct Field {
    pub heading: Heading,
    pub holds: Holds,
    /// Whether each row has its own. Otherwise it is the record's, and its rows must not disagree.
    pub is_of_line: bool,
}

const fn whole(name: &'static str, others: &'static str, holds: Holds) -> Field {
    Field { heading: Heading::optional(name, others), holds, is_of_line: false }
}

const fn line(name: &'static str, others: &'static str, holds: Holds) -> Field {
    Field { is_of_line: true, ..whole(name, others, holds) }
}

impl Field {
    const fn required(self) -> Self {
        Self { heading: Heading { is_required: true, ..self.heading }, ..self }
    }
}

const LEDGER: Field =
    line("ledger_id", "ledger|ledger code|account code|account|account name|code", Holds::Text);
const CUSTOMER: Field =
    whole("customer_id", "customer|customer name|client|contact|contact name", Holds::Text);

const CURRENCY: Field = line("currency", "currency code", Holds::Currency);

const ENTRY: &[Field] = &[
    whole("reference", "ref|entry|entry no|journal no|journal number", Holds::Text).required(),
    whole("date", "entry date|journal date", Holds::Date).required(),
    line("description", "memo|narration", Holds::Text),
    LEDGER.required(),
    line("debit", "debits", Holds::Money),
    line("credit", "credits", Holds::Money),
    line("amount", "", Holds::Money),
    line("debit_credit", "direction|side|dr cr", Holds::Text),
    CURRENCY,
];

const NEW_INVOICE: &[Field] = &[
    whole("reference", "ref", Holds::Text),
    CUSTOMER.required(),
    whole("number", "invoice number|invoice no", Holds::Text),
];

const EDITED_INVOICE: &[Field] = &[
    whole("invoice_id", "id|invoice|number|invoice number|invoice no|reference|ref", Holds::Text).required(),
    CUSTOMER,
];

const INVOICE: &[Field] = &[
    whole("issue_date", "invoice date|date", Holds::Date),
    whole("due_date", "due", Holds::Date),
    whole("tax_inclusive", "", Holds::Flag),
    whole("opening", "", Holds::Flag),
    whole("notes", "note|memo", Holds::Text),
    whole("tags", "", Holds::Tags),
    line("description", "item|item description", Holds::Text),
    line("quantity", "qty", Holds::Number),
    line("unit_price", "price|unit amount", Holds::Money),
    line("amount", "", Holds::Money),
    line("discount", "", Holds::Money),
    line("tax_rate", "vat rate", Holds::Number),
    CURRENCY,
    LEDGER,
];

const CONTACT: &[Field] = &[
    whole(
        "name",
        "customer name|vendor name|supplier name|company|customer|vendor|supplier|contact name",
        Holds::Text,
    )
    .required(),
    whole("email", "e mail|email address", Holds::Text),
    whole("address", "billing address", Holds::Text),
    whole("tax_id", "vat id|vat number|tax number", Holds::Text),
    whole("terms_days", "terms", Holds::Number),
    whole("active", "", Holds::Flag),
];

impl Subject {
    /// The first is what the rows of one record share.
    pub fn fields(self) -> impl Iterator<Item = &'static Field> + Clone {
        let (own, shared): (_, &[Field]) = match self {
            Self::Entries => (ENTRY, &[]),
            Self::Invoices => (NEW_INVOICE, INVOICE),
            Self::InvoiceEdits => (EDITED_INVOICE, INVOICE),
            Self::Customers | Self::Vendors => (CONTACT, &[]),
        };
        own.iter().chain(shared)
    }

    pub fn has_lines(self) -> bool {
        self.fields().any(|it| it.is_of_line)
    }

    /// The tool that does for one record what the file does for many.
    pub fn tool(self) -> &'static str {
        match self {
            Self::Entries => "create_journal_entry",
            Self::Invoices => "create_invoice",
            Self::InvoiceEdits => "update_invoice",
            Self::Customers => "create_customer",
            Self::Vendors => "create_vendor",
        }
    }

    pub fn kind(self) -> Kind {
        match self {
            Self::Entries => Kind::JournalEntry,
            Self::Invoices | Self::InvoiceEdits => Kind::Invoice,
            Self::Customers => Kind::Customer,
            Self::Vendors => Kind::Vendor,
        }
    }

    pub fn words(self) -> &'static str {
        match self {
            Self::Entries => "journal entries",
            Self::InvoiceEdits => "changes to invoices",
            _ => self.as_str(),
        }
    }
}
