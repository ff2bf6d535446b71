use super::payment::{Payment, PaymentStatus};
use super::{Document, Form, Status};
use crate::books::business::Business;
use crate::books::list::{self, Records};
use crate::books::prelude::*;
use crate::books::record::{self, CONTACT_NAME, Lookup};

/// SQL for a document and its contact's name.
fn with_contact(document: &str) -> String {
    format!("'[' || {document} || ',' || {CONTACT_NAME} || ']'")
}

#[derive(Deserialize, JsonSchema)]
pub struct ListDocuments {
    form: Form,
    status: Option<Status>,
    contact_id: Option<Id>,
    /// Has a balance, and is past due
    overdue: Option<bool>,
    /// Only those with a balance, or only those without
    unpaid: Option<bool>,
    has_remaining_balance: Option<bool>,
    /// Text in the number, items, notes, tags or contact
    search: Option<Words>,
    /// By issue date
    start_date: Option<Day>,
    end_date: Option<Day>,
    limit: Option<Limit>,
    cursor: Option<Cursor>,
}

impl Read for ListDocuments {
    type Output = Listing<Document>;

    async fn run(self, cx: Context<'_>) -> Result<Self::Output> {
        let (form, today) = (self.form, cx.today());

        let has_balance = self.unpaid.or(self.has_remaining_balance);
        let conditions = [
            self.overdue.map(|wanted| sql!("(amount > 0 AND due < ?) = ?", today, wanted)),
            has_balance.filter(|wanted| !wanted).map(|_| sql!("amount = 0")),
        ];
        let documents = Records {
            statuses: self.status.map(Status::as_str).into_iter().collect(),
            contact: self.contact_id.as_deref().map(|id| (form.party().contact(), id)),
            only_open: self.overdue == Some(true) || has_balance == Some(true),
            span: Span::filter(self.start_date, self.end_date)?,
            search: self.search.as_deref(),
            conditions: conditions.into_iter().flatten().collect(),
            ..Records::of(form.kind())
        };
        let (listing, ()) = documents
            .page(cx, &with_contact(Document::BRIEF), (self.limit, self.cursor.as_ref()), ())
            .await?;
        Ok(listing.map(|(document, contact): (Document, _)| document.shown(contact, today)))
    }
}

/// A document with its contact's name.
type WithContact = (Document, Option<String>);

/// Those that were marked paid and wait for a bank line, each with the amount that waits.
pub fn awaiting_bank(workspace: &str, form: Form) -> Query<Vec<(WithContact, Cents)>> {
    let waiting = sql!("SELECT parent_id AS document, sum(doc ->> 'uncleared_cents') AS uncleared")
        .then(record::among(workspace, "records_by_status", &[form.payment()]))
        .then(sql!("AND status = 'uncleared' GROUP BY parent_id ORDER BY max(sort) DESC"));
    sql!(format!("SELECT '[' || {} || ',' || uncleared || ']' FROM", with_contact(Document::BRIEF)))
        .then(waiting.limit(200).nested())
        .then(sql!("CROSS JOIN records ON workspace_id = ? AND id = document", workspace))
        .all()
}

#[derive(Deserialize, JsonSchema)]
pub struct GetDocument {
    pub form: Form,
    pub document_id: Id,
}

impl Read for GetDocument {
    type Output = Document;

    async fn run(self, cx: Context<'_>) -> Result<Document> {
        let lookup = Lookup { kind: self.form.kind(), id: &self.document_id };
        let ((document, contact), ()): ((Document, _), _) = lookup.load(cx, &with_contact("doc"), ()).await?;
        Ok(document.shown(contact, cx.today()))
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct ListPayments {
    form: Form,
    document_id: Option<Id>,
    contact_id: Option<Id>,
    /// Default all but unlinked
    payment_status: Option<PaymentStatus>,
    /// Text in the number or contact
    search: Option<Words>,
    start_date: Option<Day>,
    end_date: Option<Day>,
    limit: Option<Limit>,
    cursor: Option<Cursor>,
}

impl Read for ListPayments {
    type Output = Listing<Payment>;

    async fn run(self, cx: Context<'_>) -> Result<Self::Output> {
        let statuses = self
            .payment_status
            .map_or(vec![PaymentStatus::Uncleared, PaymentStatus::Cleared], |status| vec![status]);
        let payments = Records {
            statuses: statuses.into_iter().map(PaymentStatus::as_str).collect(),
            contact: self.contact_id.as_deref().map(|id| (self.form.party().contact(), id)),
            parent: self.document_id.as_deref().map(|id| sql!("SELECT ?", id)),
            span: Span::filter(self.start_date, self.end_date)?,
            search: self.search.as_deref(),
            ..Records::of(self.form.payment())
        };
        let document = self.document_id.as_deref().map(|id| Lookup { kind: self.form.kind(), id });
        let known = document.as_ref().map(|document| document.query::<()>(cx.workspace, "'null'"));
        let (listing, known) = payments.page(cx, "doc", (self.limit, self.cursor.as_ref()), known).await?;
        document.zip(known).map(|(document, known)| document.pick(known)).transpose()?;
        Ok(listing)
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct GetRequirements {}

#[derive(Serialize, JsonSchema)]
pub struct Requirements {
    ready: bool,
    /// What stands in the way, with how to mend it.
    missing: Vec<&'static str>,
    /// What an invoice should show, and would not.
    recommended: Vec<&'static str>,
    currency: Currency,
    next_invoice_number: String,
}

impl Read for GetRequirements {
    type Output = Requirements;

    async fn run(self, cx: Context<'_>) -> Result<Requirements> {
        let customers = sql!("SELECT 1 WHERE").then(
            list::counted(cx.workspace, Kind::Customer.as_str()).and([sql!("status = 'active'")]).nested(),
        );
        let (business, ready) = cx.load((Business::query(cx.workspace), customers.exists())).await?;
        let printed = [
            (&business.address, "The business's address: update_business with address."),
            (&business.tax_id, "Its tax id, if it charges tax: update_business with tax_id."),
            (&business.payment_instructions, "How to pay: update_business with payment_instructions."),
        ];
        Ok(Requirements {
            ready,
            missing: (!ready).then_some("A customer: create_customer.").into_iter().collect(),
            recommended: printed
                .into_iter()
                .filter(|(field, _)| field.is_none())
                .map(|(_, advice)| advice)
                .collect(),
            currency: business.currency,
            next_invoice_number: business.coming_invoice_number(),
        })
    }
}
