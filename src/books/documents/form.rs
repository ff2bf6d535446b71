//! All that differs between the four forms of document.

use super::Status;
use crate::books::journal::Source;
use crate::books::prelude::*;
use crate::kernel::input::Spelled::{self, Absent, Among, As, Fixed};
use crate::kernel::input::Spelling;

pub const KINDS: [Kind; 4] = [Kind::Invoice, Kind::Bill, Kind::CreditMemo, Kind::VendorCredit];

named_enum! {
    pub enum Party { Customer = "customer", Vendor = "vendor" }
}

impl Party {
    fn either<T>(self, of_customers: T, of_vendors: T) -> T {
        if self == Self::Customer { of_customers } else { of_vendors }
    }

    pub fn contact(self) -> Kind {
        self.either(Kind::Customer, Kind::Vendor)
    }

    /// What is owed.
    pub fn debt(self) -> Form {
        self.either(Form::Invoice, Form::Bill)
    }

    pub fn credit(self) -> Form {
        self.either(Form::CreditMemo, Form::VendorCredit)
    }

    pub fn control(self) -> Purpose {
        self.either(Purpose::Receivable, Purpose::Payable)
    }

    /// Where a payment waits that was marked by hand.
    pub fn clearing(self) -> Purpose {
        self.either(Purpose::Undeposited, Purpose::Uncleared)
    }

    pub fn tax(self) -> Purpose {
        self.either(Purpose::TaxPayable, Purpose::TaxReceivable)
    }
}

named_enum! {
    pub enum Form { Invoice = "invoice", Bill = "bill", CreditMemo = "credit_memo", VendorCredit = "vendor_credit" }
}

impl Form {
    const fn pick<T: Copy>(self, [invoice, bill, credit_memo, vendor_credit]: [T; 4]) -> T {
        match self {
            Self::Invoice => invoice,
            Self::Bill => bill,
            Self::CreditMemo => credit_memo,
            Self::VendorCredit => vendor_credit,
        }
    }

    pub fn kind(self) -> Kind {
        self.pick(KINDS)
    }

    pub fn party(self) -> Party {
        self.pick([Party::Customer, Party::Vendor, Party::Customer, Party::Vendor])
    }

    pub fn is_credit(self) -> bool {
        self == self.party().credit()
    }

    /// 1 if it debits its control ledger, and so is settled by money coming in.
    pub fn sign(self) -> i64 {
        self.pick([1, -1, -1, 1])
    }

    pub fn source(self) -> Source {
        self.pick([Source::Invoice, Source::Bill, Source::CreditMemo, Source::VendorCredit])
    }

    pub fn payment(self) -> Kind {
        self.pick([Kind::InvoicePayment, Kind::BillPayment, Kind::Refund, Kind::Refund])
    }

    /// For an item that names none.
    pub fn usual_ledger(self) -> Option<Purpose> {
        self.pick([Some(Purpose::Sales), None, Some(Purpose::Returns), None])
    }

    /// Once posted: with nothing settled, with some, with all, and undone.
    pub fn statuses(self) -> [Status; 4] {
        let of_credits = [Status::Issued, Status::PartiallyApplied, Status::Applied, Status::Void];
        let of_invoices = [Status::Open, Status::PartiallyPaid, Status::Paid, Status::Void];
        self.pick([
            of_invoices,
            [Status::Received, Status::PartiallyPaid, Status::Paid, Status::Canceled],
            of_credits,
            of_credits,
        ])
    }

    pub fn posting_tool(self) -> &'static str {
        self.pick(["finalize_invoice", "mark_bill_received", "issue_credit_memo", "issue_vendor_credit"])
    }

    pub fn voiding_tool(self) -> &'static str {
        self.pick(["void_invoice", "cancel_bill", "void_credit_memo", "void_vendor_credit"])
    }

    pub fn paying_tools(self) -> &'static [&'static str] {
        let refunds = &["refund_credit"];
        self.pick([
            &["mark_invoice_paid", "link_invoice_payment"],
            &["mark_bill_paid", "link_bill_payment"],
            refunds,
            refunds,
        ])
    }

    pub const fn spelling(self) -> Spelling {
        self.pick([INVOICE, BILL, CREDIT_MEMO, VENDOR_CREDIT])
    }
}

const INVOICE: Spelling = &[
    ("form", Fixed("invoice")),
    ("status", Among(&["draft", "open", "partially_paid", "paid", "uncollectible", "void"])),
    ("document_id", As("invoice_id")),
    ("contact_id", As("customer_id")),
    ("payment_status", As("status")),
    ("allow_duplicate", Absent),
    ("credit_reason", Absent),
    ("has_remaining_balance", Absent),
    ("posting_ledger_id", Absent),
    ("received_date", Absent),
    ("tax_cents", Absent),
];

const BILL: Spelling = &[
    ("form", Fixed("bill")),
    ("status", Among(&["draft", "forecasted", "received", "partially_paid", "paid", "canceled"])),
    ("document_id", As("bill_id")),
    ("payment_status", As("status")),
    ("contact_id", As("vendor_id")),
    ("posting_ledger_id", As("ledger_id")),
    ("credit_reason", Absent),
    ("has_remaining_balance", Absent),
];

const OF_CREDITS: Spelled = Among(&["draft", "issued", "partially_applied", "applied", "void"]);

const CREDIT_MEMO: Spelling = &[
    ("form", Fixed("credit_memo")),
    ("status", OF_CREDITS),
    ("document_id", As("credit_memo_id")),
    ("contact_id", As("customer_id")),
    ("debt_id", As("invoice_id")),
    ("credit_reason", As("reason")),
    ("allow_duplicate", Absent),
    ("due_date", Absent),
    ("overdue", Absent),
    ("unpaid", Absent),
    ("posting_ledger_id", Absent),
    ("received_date", Absent),
    ("tax_cents", Absent),
];

const VENDOR_CREDIT: Spelling = &[
    ("form", Fixed("vendor_credit")),
    ("status", OF_CREDITS),
    ("document_id", As("vendor_credit_id")),
    ("contact_id", As("vendor_id")),
    ("debt_id", As("bill_id")),
    ("credit_reason", As("reason")),
    ("posting_ledger_id", As("ledger_id")),
    ("due_date", Absent),
    ("overdue", Absent),
    ("unpaid", Absent),
    ("received_date", Absent),
];
