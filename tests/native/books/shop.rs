//! A business to test in, and short ways to write its books.

use std::ops::Deref;

use crate::support::*;

/// Its client belongs to this one business. It has a bank account, whose code is 1000.
pub struct Shop {
    pub client: Client,
    pub id: Value,
}

impl Deref for Shop {
    type Target = Client;

    fn deref(&self) -> &Client {
        &self.client
    }
}

impl Shop {
    pub fn new() -> Self {
        Self::with(json!({}))
    }

    pub fn with(settings: Value) -> Self {
        Self::of(World::new().keeper(json!({})), settings)
    }

    pub fn of(client: Client, settings: Value) -> Self {
        let id = client.ok("create_business", with(&json!({ "name": "Fern Studio" }), settings))["id"].take();
        client.ok("create_bank_account", json!({ "name": "Checking", "business_id": id }));
        Self { client, id }
    }

    /// The id of what a tool makes.
    #[track_caller]
    pub fn make(&self, tool: &str, arguments: Value) -> Value {
        self.ok(tool, arguments)["id"].take()
    }

    #[track_caller]
    pub fn customer(&self, name: &str) -> Value {
        self.make("create_customer", json!({ "name": name }))
    }

    #[track_caller]
    pub fn vendor(&self, name: &str) -> Value {
        self.make("create_vendor", json!({ "name": name }))
    }

    /// Finalized.
    #[track_caller]
    pub fn invoice_with(&self, customer: &Value, date: &str, more: Value) -> Value {
        let id =
            self.make("create_invoice", with(&json!({ "customer_id": customer, "issue_date": date }), more));
        self.make("finalize_invoice", json!({ "invoice_id": id }))
    }

    #[track_caller]
    pub fn invoice(&self, customer: &Value, date: &str, amount: i64) -> Value {
        self.invoice_with(customer, date, items(amount, None))
    }

    /// Received.
    #[track_caller]
    pub fn bill_with(&self, vendor: &Value, date: &str, more: Value) -> Value {
        let id = self.make("create_bill", with(&json!({ "vendor_id": vendor, "issue_date": date }), more));
        self.ok("approve_bill", json!({ "bill_id": id }));
        self.make("mark_bill_received", json!({ "bill_id": id }))
    }

    #[track_caller]
    pub fn bill(&self, vendor: &Value, date: &str, amount: i64, ledger: &str) -> Value {
        self.bill_with(vendor, date, json!({ "amount_cents": amount, "ledger_id": ledger }))
    }

    /// Issued.
    #[track_caller]
    pub fn credit_memo(&self, customer: &Value, date: &str, more: Value) -> Value {
        let id = self
            .make("create_credit_memo", with(&json!({ "customer_id": customer, "issue_date": date }), more));
        self.make("issue_credit_memo", json!({ "credit_memo_id": id }))
    }

    /// Issued, for a part of the office's costs.
    #[track_caller]
    pub fn vendor_credit(&self, vendor: &Value, date: &str, more: Value) -> Value {
        let usual = json!({ "vendor_id": vendor, "issue_date": date, "ledger_id": "6300" });
        let id = self.make("create_vendor_credit", with(&usual, more));
        self.make("issue_vendor_credit", json!({ "vendor_credit_id": id }))
    }

    #[track_caller]
    pub fn line_on(&self, account: &str, date: &str, amount: i64, description: &str) -> Value {
        let items = json!([{ "date": date, "amount_cents": amount, "description": description }]);
        self.ok("create_transactions", json!({ "ledger_id": account, "items": items }))["items"][0]["id"]
            .take()
    }

    #[track_caller]
    pub fn line(&self, date: &str, amount: i64) -> Value {
        self.line_on("1000", date, amount, "A line")
    }

    #[track_caller]
    pub fn file(&self, line: &Value, ledger: &str) -> Value {
        self.ok("categorize_transaction", json!({ "transaction_id": line, "ledger_id": ledger }))
    }

    #[track_caller]
    pub fn link(&self, line: &Value, invoice: &Value, more: Value) -> Value {
        self.ok("link_invoice_payment", with(&json!({ "transaction_id": line, "invoice_id": invoice }), more))
    }

    /// Gives the payment's id.
    #[track_caller]
    pub fn mark_paid(&self, invoice: &Value, date: &str, amount: i64) -> Value {
        let payment = json!({ "invoice_id": invoice, "paid_on": date, "amount_cents": amount });
        self.ok("mark_invoice_paid", payment)["payment_id"].take()
    }

    /// Gives its `s3_key`.
    #[track_caller]
    pub fn upload(&self, filename: &str, bytes: impl Into<Vec<u8>>) -> Value {
        let mut upload =
            self.ok("generate_upload_url", json!({ "filename": filename, "business_id": self.id }));
        let reply =
            self.world.request("PUT", text(&upload["upload_url"]).trim_start_matches(BASE), &[], bytes);
        assert_eq!(reply.status, 200, "{}", reply.text);
        upload["s3_key"].take()
    }

    pub fn download(&self, url: &Value) -> Reply {
        self.world.request("GET", text(url).trim_start_matches(BASE), &[], "")
    }

    /// Lets the job that a call started run, and gives it as it then stands.
    #[track_caller]
    pub fn awaited(&self, started: &Value) -> Value {
        self.world.pass(0);
        self.ok("get_job_status", json!({ "job_id": started["job_id"], "business_id": self.id }))
    }

    /// The result of a job, which must complete.
    #[track_caller]
    pub fn job(&self, tool: &str, arguments: Value) -> Value {
        let mut job = self.awaited(&self.ok(tool, arguments));
        assert_eq!(
            job["status"],
            "completed",
            "{job} {:?}",
            self.world.log.borrow().iter().rev().take(3).collect::<Vec<_>>()
        );
        job["result"].take()
    }

    /// Even if lines are uncategorised.
    #[track_caller]
    pub fn close(&self, end: &str) {
        self.ok("close_period", json!({ "period_end": end, "force": true, "reason": "Filed" }));
    }

    #[track_caller]
    pub fn reopen(&self, end: &str) -> Value {
        self.ok("reopen_period", json!({ "period_end": end, "reason": "A mistake" }))
    }

    /// An invoice, a bill, a transaction and so on.
    #[track_caller]
    pub fn get(&self, noun: &str, id: &Value) -> Value {
        self.ok(&format!("get_{noun}"), json!({ format!("{noun}_id"): id }))
    }

    /// A document's status and balance.
    #[track_caller]
    pub fn standing(&self, noun: &str, id: &Value) -> Value {
        let document = self.get(noun, id);
        json!([document["status"], document["balance_cents"]])
    }

    /// A manual entry.
    #[track_caller]
    pub fn entry(&self, date: &str, debit: &str, credit: &str, amount: i64) -> Value {
        self.make("create_journal_entry", entry(date, debit, credit, amount))
    }

    /// The trial balance by code, with debits positive, once the books have passed their checks.
    #[track_caller]
    pub fn balances(&self, as_of: &str) -> Value {
        let verified = self.ok("verify_books", json!({}));
        assert_eq!(verified["ok"], true, "{verified}");
        let rows = self.ok("get_trial_balance", json!({ "as_of": as_of }))["rows"].take();
        let net = |row: &Value| row["debit_cents"].as_i64().unwrap() - row["credit_cents"].as_i64().unwrap();
        rows.as_array().unwrap().iter().map(|row| (row["code"].as_str().unwrap(), net(row))).collect()
    }

    #[track_caller]
    pub fn report(&self, tool: &str, start: &str, end: &str, more: Value) -> Value {
        self.ok(tool, with(&json!({ "start_date": start, "end_date": end }), more))
    }
}

pub fn items(price: i64, tax_rate: Option<f64>) -> Value {
    let item = json!({ "description": "Work", "unit_price_cents": price });
    json!({ "line_items": [tax_rate.map_or(item.clone(), |rate| with(&item, json!({ "tax_rate": rate })))] })
}

pub fn posting(ledger: &str, amount: i64) -> Value {
    json!({ "ledger_id": ledger, "debit_credit": if amount > 0 { "debit" } else { "credit" }, "amount_cents": amount.abs() })
}

pub fn entry(date: &str, debit: &str, credit: &str, amount: i64) -> Value {
    json!({ "date": date, "description": "By hand", "line_entries": [posting(debit, amount), posting(credit, -amount)] })
}

/// A statement's rows, by code.
pub fn by_code(rows: &Value) -> Value {
    rows.as_array()
        .unwrap()
        .iter()
        .map(|row| (row["code"].as_str().unwrap(), row["amount_cents"].clone()))
        .collect()
}

#[track_caller]
pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("no text: {value}"))
}

#[track_caller]
pub fn cents(value: &Value) -> i64 {
    value.as_i64().unwrap_or_else(|| panic!("no amount: {value}"))
}

/// Empty if it is absent.
pub fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// A posting's amount, with debits positive.
pub fn signed(posting: &Value) -> i64 {
    cents(&posting["amount_cents"]) * if posting["debit_credit"] == "debit" { 1 } else { -1 }
}
