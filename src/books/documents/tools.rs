//! The documents' tools. Each family is written once, and named here for each form that has it.

use super::Form::{self, Bill, CreditMemo, Invoice, VendorCredit};
use super::credits::{Apply, Unapply};
use super::drafting::{Create, Delete, Update};
use super::lifecycle::{Approve, Post, Void, WriteOff};
use super::linking::{LinkPayment, Refund};
use super::payment::MarkPaid;
use super::read::{GetDocument, GetRequirements, ListDocuments, ListPayments};
use super::statement::GetStatement;
use super::unlinking::Unlink;
use crate::books::bulk::Bulk;
use crate::books::prelude::*;
use crate::kernel::about::Caution::EveryTime;

impl Form {
    const fn category(self) -> Category {
        match self {
            Invoice => Category::Receivables,
            Bill => Category::Payables,
            CreditMemo | VendorCredit => Category::Credits,
        }
    }

    const fn reads(self, name: &'static str, description: &'static str) -> About {
        About::reads(self.category(), name, description).spelled(self.spelling())
    }

    const fn writes(self, name: &'static str, description: &'static str) -> About {
        About::writes(self.category(), name, description).spelled(self.spelling())
    }
}

#[rustfmt::skip]
pub const TOOLS: &[Tool] = &[
    read::<ListDocuments>(Invoice.reads("list_invoices",
        "Invoices with their balances, newest first. overdue true shows who is late.").by_default()),
    read::<GetDocument>(Invoice.reads("get_invoice", "One invoice, with its items, payments and credits.").by_default()),
    read::<ListPayments>(Invoice.reads("list_invoice_payments", "Payments received from customers, newest first.")),
    read::<GetStatement>(Invoice.reads("get_customer_statement",
        "A customer's statement of account: opening balance, activity with a running balance, and aging.")),
    read::<GetRequirements>(Invoice.reads("get_invoice_create_requirements",
        "Says what set-up is still missing before invoicing. No payment processor is needed.")),
    write::<Create>(Invoice.writes("create_invoice",
        "Drafts an invoice, to bill a customer. It counts only after finalize_invoice, which call_write_tool runs.")
        .additive().by_default()),
    write::<Update>(Invoice.writes("update_invoice",
        "Changes a draft invoice. Once it is finalized, only its due date, notes and tags.").by_default()),
    write::<Delete>(Invoice.writes("delete_invoice", "Deletes a draft invoice.").destructive()),
    write::<Post>(Invoice.writes("finalize_invoice",
        "Issues a draft invoice: gives it the next number and posts it on its issue date.").caution(EveryTime)),
    write::<Void>(Invoice.writes("void_invoice",
        "Reverses a finalized invoice that has no payments or credits. It keeps its number.").grave().destructive()),
    write::<WriteOff>(Invoice.writes("write_off_invoice",
        "Writes off the balance of an invoice that will never be paid, as a bad debt.").grave().destructive()),
    write::<LinkPayment>(Invoice.writes("link_invoice_payment",
        "Matches a deposit to the invoice that it pays. It replaces the line's category, and clears a payment that \
         was marked by hand.").grave().additive().by_default()),
    write::<MarkPaid>(Invoice.writes("mark_invoice_paid",
        "Records a customer's payment that has no bank line yet. If it has one, use link_invoice_payment.")
        .grave().additive().by_default()),
    write::<Bulk<MarkPaid>>(Invoice.writes("bulk_mark_invoices_paid", "Marks many invoices paid at once.")
        .form_of("mark_invoice_paid").grave().additive()),
    write::<Unlink>(About::writes(Category::Receivables, "unlink_payment",
        "Undoes a wrong or bounced payment of an invoice or a bill, a refund, or only a bank line's link.").grave().destructive()),
    write::<Bulk<Create>>(Invoice.writes("bulk_create_invoices", "Drafts many invoices at once.")
        .form_of("create_invoice").additive()),
    write::<Bulk<Update>>(Invoice.writes("bulk_update_invoices", "Changes many invoices at once.").form_of("update_invoice")),

    read::<ListDocuments>(Bill.reads("list_bills", "Bills from vendors with their balances, newest first.").by_default()),
    read::<GetDocument>(Bill.reads("get_bill", "One bill, with its items, payments and credits.").by_default()),
    read::<ListPayments>(Bill.reads("list_bill_payments", "Payments made to vendors, newest first.")),
    write::<Create>(Bill.writes("create_bill",
        "Enters a vendor's bill as a draft. It counts after approve_bill and then mark_bill_received.").additive().by_default()),
    write::<Update>(Bill.writes("update_bill", "Changes a bill. Once it is received, only its due date, notes and tags.")),
    write::<Approve>(Bill.writes("approve_bill", "Approves a draft bill, making it forecasted. Nothing posts yet.").by_default()),
    write::<Post>(Bill.writes("mark_bill_received",
        "Posts an approved bill to payables. Each item needs an expense or asset ledger.").by_default()),
    write::<Void>(Bill.writes("cancel_bill",
        "Cancels a bill that has no payments or credits, and reverses it if it was posted.").grave().destructive()),
    write::<LinkPayment>(Bill.writes("link_bill_payment",
        "Matches a withdrawal or a card charge to the bill that it pays. It replaces the line's category, and clears \
         a payment that was marked by hand.").grave().additive().by_default()),
    write::<MarkPaid>(Bill.writes("mark_bill_paid",
        "Records our payment of a bill that has no bank line yet. It moves no money.").grave().additive()),

    read::<ListDocuments>(CreditMemo.reads("list_credit_memos", "Customers' credit memos and overpayments, newest first.")),
    read::<GetDocument>(CreditMemo.reads("get_credit_memo", "One credit memo, with where it is applied.")),
    read::<ListDocuments>(VendorCredit.reads("list_vendor_credits", "Credits that vendors gave us, newest first.")),
    read::<GetDocument>(VendorCredit.reads("get_vendor_credit", "One vendor credit, with where it is applied.")),
    write::<Create>(CreditMemo.writes("create_credit_memo",
        "Drafts a credit note for a customer, as for returned goods or an overcharge.").additive()),
    write::<Post>(CreditMemo.writes("issue_credit_memo", "Posts a draft credit memo, so that it can be applied or refunded.")),
    write::<Void>(CreditMemo.writes("void_credit_memo", "Reverses a credit memo that is not applied.").grave().destructive()),
    write::<Create>(VendorCredit.writes("create_vendor_credit", "Drafts a credit note that a vendor gave us.").additive()),
    write::<Post>(VendorCredit.writes("issue_vendor_credit",
        "Posts a draft vendor credit, so that it can be applied or refunded. Each item needs a ledger.")),
    write::<Void>(VendorCredit.writes("void_vendor_credit", "Reverses a vendor credit that is not applied.").grave().destructive()),
    write::<Apply>(CreditMemo.writes("apply_credit_memo", "Uses a customer's credit against one of their invoices.").additive()),
    write::<Unapply>(CreditMemo.writes("unapply_credit_memo", "Takes a credit memo off an invoice.").additive()),
    write::<Apply>(VendorCredit.writes("apply_vendor_credit", "Uses a vendor's credit against one of their bills.").additive()),
    write::<Unapply>(VendorCredit.writes("unapply_vendor_credit", "Takes a vendor credit off a bill.").additive()),
    write::<Refund>(About::writes(Category::Credits, "refund_credit",
        "Links the bank line by which we refunded a customer's credit, or a vendor refunded ours.").grave().additive()),
];
