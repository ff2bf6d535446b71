//! Invoices to chase, and bills to pay.

use super::{MATTERS_PER_STEP, Matter};
use crate::books::documents::{self, Form, Status};
use crate::books::record;
use crate::kernel::prelude::*;
use crate::plan::mirror::{Standing, State};

/// As in the daily brief.
const DAYS_OF_NOTICE: i64 = 7;

#[derive(Deserialize)]
pub struct Changed {
    id: String,
    form: Form,
    number: Option<String>,
    status: Status,
    due: Day,
    standing: Standing,
}

/// The first of the documents that have become a matter, or differ from theirs. Settled ones are not read.
pub fn changed(cx: Context) -> Query<Vec<Changed>> {
    let (workspace, today) = (cx.workspace, cx.today());
    let fields = "json_array(id, kind, doc ->> 'number', status, due, standing)";
    let unpaid = sql!(
        "SELECT *, iif(iif(kind = 'invoice', due < ?, due <= ?), 'due', 'waiting') AS standing",
        today,
        today.plus(DAYS_OF_NOTICE)
    )
    .then(documents::unpaid(workspace));
    let differing = sql!(format!("SELECT {fields} FROM")).then(unpaid.nested()).then(sql!(
        "unpaid WHERE coalesce((
           SELECT matters.standing <> unpaid.standing OR matters.doc ->> '$.state.due' <> unpaid.due FROM matters
           WHERE matters.workspace_id = unpaid.workspace_id AND matters.id = unpaid.kind || ':' || unpaid.id), standing = 'due')"
    ));
    let settled = sql!(
        format!(
            "SELECT {fields} FROM (
               SELECT records.*, iif(status = 'paid', 'done', 'dropped') AS standing FROM matters INDEXED BY matters_pending
               CROSS JOIN records ON records.workspace_id = matters.workspace_id AND records.id = substr(matters.id, -36)
               WHERE matters.workspace_id = ? AND matters.standing IN ('due', 'waiting') AND open_until <> ?)"
        ),
        workspace,
        Day::LAST
    );
    Sql::union([settled, differing]).limit(MATTERS_PER_STEP).all()
}

impl Changed {
    pub(super) fn matter(self, business: &str) -> Matter {
        let Self { id, form, number, status, due, standing } = self;
        let (noun, is_invoice) = (form.as_str(), form == Form::Invoice);
        let name = number.map_or(format!("{noun} due {due}"), |number| format!("{noun} {number}"));
        let news = match (standing, status) {
            (Standing::Due, _) if is_invoice => "is overdue".into(),
            (Standing::Due | Standing::Waiting, _) => format!("is unpaid, and due on {due}"),
            (_, Status::Uncollectible) => "is written off".into(),
            (_, status) => format!("is {}", status.as_str()),
        };
        Matter {
            title: format!("{} {name}", if is_invoice { "Chase" } else { "Pay" }),
            note: "This task completes by itself when the payment is in the books.".into(),
            path: record::path(business, form.kind(), &id),
            state: State { standing, due: Some(due), criteria: Vec::new() },
            remark: format!("The {name} {news}."),
            id: format!("{noun}:{id}"),
            checked_at: 0,
        }
    }
}
