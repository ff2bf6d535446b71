//! A bank line's receipts, on its page.

use super::forms::file_field;
use super::prelude::*;
use crate::books::bank::line::Line;

pub fn card(desk: &Desk, line: &Line) -> Markup {
    let this = ("transaction_id", line.id.as_str());
    html! {
        @if !line.receipts.is_empty() || line.receipt_exemption.is_some() {
            section.card { h2 { "Receipts" } ul.tasks {
                @for file in &line.receipts { li {
                    a href=(file.path(&desk.business.id)) download { span.title { bdi { (file.filename) } } span.facts { span { "Download" } } }
                    (desk.form(("remove_transaction_receipt", &[this, ("file_id", &file.file_id)]), |_| html! {
                        button.small { "Remove" span.unseen { " " (file.filename) } }
                    }))
                } }
                @if let Some(reason) = &line.receipt_exemption { li {
                    div { span.title { "None is needed" } span.facts { span { bdi { (reason) } } } }
                    (desk.form(("set_receipt_exempt", &[this, ("exempt", "false")]), |_| html! { button.small { "Require one" } }))
                } }
            } }
        }
    }
}

pub fn actions(desk: &Desk, line: &Line) -> Markup {
    let this = [("transaction_id", line.id.as_str())];
    let attach = ("attach_transaction_receipt", this.as_slice());
    html! {
        @if line.voided_on.is_none() {
            (desk.fold("Attach a receipt", attach, desk.upload_form(attach, |_| html! {
                (file_field("A photo or a PDF, of at most 10 MB", true))
                button.primary { "Attach" }
            })))
            @if line.amount_cents < 0 && line.receipts.is_empty() && line.receipt_exemption.is_none() {
                (desk.action("No receipt needed", ("set_receipt_exempt", &this), |fields| html! {
                    (fields.input("text", "Why not", "reason", ""))
                    button.primary { "Exempt it" }
                }))
            }
        }
    }
}
