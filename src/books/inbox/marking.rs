use super::items::{Inbox, Topic};
use crate::books::prelude::*;

const MARKS: Table = Table::new("read_marks", &["user_id", "item_id"], &["edition"]);

#[derive(Deserialize, JsonSchema)]
pub struct MarkSome {
    /// From list_attention_items or list_notifications
    item_ids: List<Id, 200, 1>,
    /// Default true. False makes them unread again
    read: Option<bool>,
}

#[derive(Deserialize, JsonSchema)]
pub struct MarkAll {}

#[derive(Serialize, JsonSchema)]
pub struct Marked {
    /// How many were not so already.
    marked: usize,
    /// Of attention items and notifications together.
    unread_count: usize,
}

impl Write for MarkSome {
    type Output = Marked;

    async fn run(self, change: &mut Change<'_>, _: Named) -> Result<Marked> {
        mark(change, Some(&self.item_ids.0), self.read.unwrap_or(true)).await
    }
}

impl Write for MarkAll {
    type Output = Marked;

    async fn run(self, change: &mut Change<'_>, _: Named) -> Result<Marked> {
        mark(change, None, true).await
    }
}

/// Without ids, it marks everything.
async fn mark(change: &mut Change<'_>, ids: Option<&[Id]>, is_read: bool) -> Result<Marked> {
    let Context { caller, workspace, .. } = change.context;
    let (mut books, found) =
        Books::load(change, Named::default(), Inbox::queries(change.context, Topic::ALL)).await?;
    books.does_work_of("mark_attention_read");
    let Inbox { items, spare_marks: mut unmarked } = Inbox::of(found);
    if let Some(id) = ids.into_iter().flatten().find(|id| items.iter().all(|item| item.id != id.0)) {
        return Err(Error::not_found(format!("Your inbox has no item with the id {:?}.", excerpt(id)))
            .fix("It may have been dealt with. Call list_attention_items or list_notifications for the present ids."));
    }
    let (changed, others): (Vec<_>, Vec<_>) = items.into_iter().partition(|item| {
        item.unread == is_read && ids.is_none_or(|ids| ids.iter().any(|id| id.0 == item.id))
    });
    let marked = changed.len();
    for item in changed {
        if is_read {
            books.save_row(&MARKS, (&caller.user_id, item.id, item.edition))?;
        } else {
            unmarked.push(item.id);
        }
    }
    if marked > 0 {
        books.execute(sql!(
            "DELETE FROM read_marks WHERE workspace_id = ? AND user_id = ? AND item_id IN (SELECT value FROM json_each(?))",
            workspace,
            &caller.user_id,
            Param::list(unmarked)
        ));
        let state = if is_read { "read" } else { "unread" };
        books.note_deed(
            Kind::Business,
            workspace,
            format!("Inbox of {}: {marked} marked {state}", caller.user_name),
        );
    }
    books.finish()?.save(change)?;
    let unread_count = others.iter().filter(|item| item.unread).count() + if is_read { 0 } else { marked };
    Ok(Marked { marked, unread_count })
}
