//! The tools that manage webhooks.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

use super::users;
use crate::kernel::history::{self, Event};
use crate::kernel::prelude::*;
use crate::outbox::webhook::{self, Topic, Webhook, all};
use crate::outbox::{self, Channel, Delivery};

const MOST_WEBHOOKS: usize = 10;
pub const USUAL_TOPICS: usize = 6;

fn pick(webhooks: Vec<Webhook>, id: &str) -> Result<Webhook> {
    webhooks
        .into_iter()
        .find(|hook| hook.id == id)
        .ok_or_else(|| Error::not_found("There is no webhook with that id."))
}

/// History leaves the address out, since it often holds a secret and agents can export history.
fn record(change: &mut Change, action: &'static str, hook: &Webhook) -> Result<()> {
    change.record(Event::account(
        action,
        None,
        Some(history::fields(json!({ "id": hook.id, "events": hook.events }))?),
    ));
    users::restamp(change);
    Ok(())
}

#[derive(Deserialize, JsonSchema)]
pub struct ListWebhooks {}

#[derive(Serialize, JsonSchema)]
pub struct Webhooks {
    pub webhooks: Vec<Webhook>,
}

impl ReadTool for ListWebhooks {
    const ABOUT: About =
        About::new(Scope::ManagePlan, "list_webhooks", "Webhooks", "The account's webhooks, oldest first.");
    type Output = Webhooks;

    async fn run(self, cx: Context<'_>) -> Result<Webhooks> {
        Ok(Webhooks { webhooks: cx.load(all(cx.workspace)).await? })
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct CreateWebhook {
    url: WebUrl,
    /// Default: the five task events and now.changed
    events: Option<List<Topic, 20, 1>>,
    description: Option<Trimmed<0, 200>>,
}

#[derive(Serialize, JsonSchema)]
pub struct NewWebhook {
    webhook: Webhook,
    /// Shown this once.
    secret: String,
}

impl ChangeTool for CreateWebhook {
    const ABOUT: About = About::new(
        Scope::ManagePlan,
        "create_webhook",
        "Create webhook",
        "Makes a webhook, and shows its signing secret once.",
    )
    .additive();
    type Output = NewWebhook;

    async fn run(self, change: &mut Change<'_>) -> Result<NewWebhook> {
        change
            .site
            .target(&self.url.0)
            .map_err(|why| Error::invalid(format!("`url` cannot be used: {why}.")))?;
        if change.load(all(change.workspace)).await?.len() >= MOST_WEBHOOKS {
            return Err(Error::invalid(format!(
                "An account has at most {MOST_WEBHOOKS} webhooks. Delete one first."
            )));
        }
        let webhook = Webhook {
            id: change.ids.next(),
            url: self.url.0,
            events: self.events.map_or_else(
                || Topic::ALL.iter().copied().take(USUAL_TOPICS).collect(),
                |given| distinct(given.0),
            ),
            description: unless_blank(self.description),
            created_at: change.now,
            enabled: true,
            disabled_at: None,
            disabled_reason: None,
            failure_streak: 0,
            last_success_at: None,
            last_failure_at: None,
        };
        let mut key = [0; 32];
        change.ids.random().fill(&mut key);
        let secret = format!("{}{}", webhook::SECRET_PREFIX, STANDARD.encode(key));
        let sealed = change.site.seal(webhook::SEAL, &secret)?;
        outbox::add_listener(change, &webhook.id, Channel::Webhook, None, sealed, &webhook)?;
        record(change, "webhook.create", &webhook)?;
        Ok(NewWebhook { webhook, secret })
    }
}

impl Replay for NewWebhook {
    type Memo = ();

    fn memo(&self) {}

    async fn replay((): (), _: Context<'_>) -> Result<Self> {
        Err(Error::conflict("That webhook has been made already, and its secret is not shown again."))
    }
}

/// Each of these tools takes only a webhook's id.
macro_rules! by_id {
    ($($tool:ident),+) => {$(
        #[derive(Deserialize, JsonSchema)]
        pub struct $tool {
            id: Text<1, 64>,
        }
    )+};
}

by_id!(GetWebhook, EnableWebhook, DeleteWebhook, TestWebhook);

#[derive(Serialize, JsonSchema)]
pub struct OneWebhook {
    pub webhook: Webhook,
}

impl ReadTool for GetWebhook {
    const ABOUT: About =
        About::new(Scope::ManagePlan, "get_webhook", "Webhook", "One webhook, with how it has been faring.");
    type Output = OneWebhook;

    async fn run(self, cx: Context<'_>) -> Result<OneWebhook> {
        Ok(OneWebhook { webhook: pick(cx.load(all(cx.workspace)).await?, &self.id)? })
    }
}

impl ChangeTool for EnableWebhook {
    const ABOUT: About = About::new(
        Scope::ManagePlan,
        "enable_webhook",
        "Enable webhook",
        "Starts a disabled webhook again, with what was still queued.",
    );
    type Output = OneWebhook;

    async fn run(self, change: &mut Change<'_>) -> Result<OneWebhook> {
        let before = pick(change.load(all(change.workspace)).await?, &self.id)?;
        let webhook = Webhook {
            enabled: true,
            disabled_at: None,
            disabled_reason: None,
            failure_streak: 0,
            ..before.clone()
        };
        outbox::save_listener(change, &webhook.id, &webhook)?;
        if !before.enabled {
            outbox::reschedule(change, &webhook.id, Some(change.now));
            record(change, "webhook.enable", &webhook)?;
        }
        Ok(OneWebhook { webhook })
    }
}

#[derive(Serialize, JsonSchema)]
pub struct DeletedWebhook {
    id: String,
    deleted: bool,
}

impl ChangeTool for DeleteWebhook {
    const ABOUT: About = About::new(
        Scope::ManagePlan,
        "delete_webhook",
        "Delete webhook",
        "Deletes a webhook with its queue and its log.",
    )
    .destructive();
    type Output = DeletedWebhook;

    async fn run(self, change: &mut Change<'_>) -> Result<DeletedWebhook> {
        let webhook = pick(change.load(all(change.workspace)).await?, &self.id)?;
        outbox::forget_listener(change, &webhook.id);
        record(change, "webhook.delete", &webhook)?;
        Ok(DeletedWebhook { id: webhook.id, deleted: true })
    }
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct QueuedTest {
    delivery_id: String,
    event_id: String,
}

impl ChangeTool for TestWebhook {
    const ABOUT: About = About::new(
        Scope::ManagePlan,
        "test_webhook",
        "Test webhook",
        "Queues a webhook.test message, even while it is disabled.",
    )
    .additive();
    type Output = QueuedTest;

    async fn run(self, change: &mut Change<'_>) -> Result<QueuedTest> {
        let Webhook { id, .. } = pick(change.load(all(change.workspace)).await?, &self.id)?;
        let body =
            json!({ "type": webhook::TEST, "timestamp": iso(change.now), "data": { "webhookId": id } });
        let queued = outbox::queue(change, webhook::TEST, &[&id], || body)?.pop();
        let Delivery { id, event_id, .. } = queued.ok_or_else(|| Error::internal("nothing was queued"))?;
        Ok(QueuedTest { delivery_id: id, event_id })
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct ListDeliveries {
    id: Text<1, 64>,
    /// Default 50
    limit: Option<Whole<1, 200>>,
}

#[derive(Serialize, JsonSchema)]
pub struct Deliveries {
    pub deliveries: Vec<Logged>,
}

#[derive(Serialize, JsonSchema)]
pub struct Logged {
    #[serde(flatten)]
    pub delivery: Delivery,
    pub payload: Stored<serde_json::Map<String, Value>>,
}

impl ReadTool for ListDeliveries {
    const ABOUT: About = About::new(
        Scope::ManagePlan,
        "list_deliveries",
        "Webhook deliveries",
        "A webhook's deliveries of the last 30 days, newest first.",
    );
    type Output = Deliveries;

    async fn run(self, cx: Context<'_>) -> Result<Deliveries> {
        let log = sql!(
            "SELECT '[' || doc || ',' || body || ']' FROM deliveries
             CROSS JOIN messages ON messages.workspace_id = deliveries.workspace_id AND id = message_id
             WHERE deliveries.workspace_id = ? AND listener_id = ? AND message_id >= ? ORDER BY message_id DESC",
 cx.workspace, &self.id.0, outbox::oldest_kept(cx.now)
        );
        let (webhooks, log) =
            cx.load((all(cx.workspace), log.limit(self.limit.map_or(50, Whole::size)).all())).await?;
        pick(webhooks, &self.id)?;
        Ok(Deliveries {
            deliveries: log.into_iter().map(|(delivery, payload)| Logged { delivery, payload }).collect(),
        })
    }
}
