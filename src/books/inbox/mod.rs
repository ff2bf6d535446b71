//! Each user's inbox in a business. Its items are worked out when they are asked for, and only read marks are stored.

mod items;
mod marking;

pub use items::{Item, ItemKind, Topic};

use super::list::Paging;
use super::prelude::*;
use crate::kernel::business::Role;
use crate::kernel::input::Spelled::{Among, Fixed};
use items::Inbox;

const HERE: Category = Category::Close;
const ATTENTION: [Topic; 3] = [Topic::Overdue, Topic::HeldRows, Topic::Anomalies];

pub const TOOLS: &[Tool] = &[
    read::<ListItems>(About::reads(HERE, "list_attention_items", "Your inbox of what needs attention: import rows that wait for a decision, anomalies, and overdue invoices and bills.").spelled(&[("topic", Among(&["overdue", "held_rows", "anomalies"]))])),
    read::<ListItems>(About::reads(HERE, "list_notifications", "Your notifications: the imports, reports and other jobs of the last 30 days that have finished or failed, newest first.").spelled(&[("topic", Fixed("jobs"))])),
    write::<marking::MarkSome>(About::writes(HERE, "mark_attention_read", "Marks attention items or notifications as read, or as unread again, for you alone.").for_role(Role::Viewer)),
    write::<marking::MarkAll>(About::writes(HERE, "mark_all_attention_read", "Marks everything in your inbox as read: all attention items and notifications. Anything new is unread again.").for_role(Role::Viewer)),
];

#[derive(Deserialize, JsonSchema)]
pub struct ListItems {
    topic: Option<Topic>,
    unread: Option<bool>,
    limit: Option<Limit>,
    cursor: Option<Cursor>,
}

#[derive(Serialize, JsonSchema)]
pub struct Items {
    #[serde(flatten)]
    pub listing: Listing<Item>,
    pub unread_count: usize,
    currency: Currency,
}

impl Read for ListItems {
    type Output = Items;

    async fn run(self, cx: Context<'_>) -> Result<Items> {
        let paging = Paging::new(cx, &(self.topic, self.unread), self.limit, self.cursor.as_ref())?;
        let topics = self.topic.as_ref().map_or(ATTENTION.as_slice(), std::slice::from_ref);
        let all = Inbox::of(cx.load(Inbox::queries(cx, topics)).await?).items;
        let unread_count = all.iter().filter(|item| item.unread).count();
        let wanted = all.into_iter().filter(|item| self.unread.is_none_or(|unread| unread == item.unread));
        let listing = paging.of_all(wanted.map(|item| (item.place(), item)).collect(), PartialOrd::lt);
        Ok(Items { listing, unread_count, currency: cx.business()?.currency })
    }
}
