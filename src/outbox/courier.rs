//! Sends what is due. It writes nothing: `settle` records what came of it.

use futures_util::{StreamExt, stream};
use serde_json::value::RawValue;

use super::push::{self, Subscription};
use super::{Attempt, Channel, Delivery, webhook};
use crate::kernel::db::Database;
use crate::kernel::outbound::{Http, Patience};
use crate::kernel::prelude::*;
use crate::kernel::site::Site;

const PATIENCE: Patience = Patience { timeout: 10_000, most_bytes: None };
/// A Worker opens at most six connections at once, and on the free plan 50 in all.
const AT_ONCE: usize = 6;
const PER_STEP: usize = 36;
/// So that a slow listener with a long queue holds up the others only briefly.
const PER_LISTENER: usize = 12;

pub struct Courier<'a> {
    pub db: &'a dyn Database,
    pub http: &'a dyn Http,
    pub site: &'a Site,
    pub base_url: &'a str,
    pub clock: &'a dyn Fn() -> Millis,
}

#[derive(Deserialize)]
pub(super) struct Due {
    pub listener_id: String,
    pub message_id: String,
    pub delivery: Delivery,
    pub channel: Channel,
    sealed: String,
    url: Option<String>,
    body: Box<RawValue>,
}

pub struct Sent {
    pub(super) due: Due,
    pub(super) attempt: Attempt,
}

impl Courier<'_> {
    pub async fn send_due(&self, workspace: &str) -> Result<Vec<Sent>> {
        let due = sql!(
            format!(
                "SELECT json_array(listener.id, message.id, json(delivery.doc), channel, sealed, listener.doc ->> 'url', json(body))
                 FROM listeners listener
                 CROSS JOIN deliveries delivery ON delivery.workspace_id = listener.workspace_id AND listener_id = listener.id
                   AND message_id IN (SELECT message_id FROM deliveries INDEXED BY deliveries_due
                     WHERE workspace_id = listener.workspace_id AND listener_id = listener.id AND due_at <= ?
                     ORDER BY due_at LIMIT {PER_LISTENER})
                 CROSS JOIN messages message ON message.workspace_id = listener.workspace_id AND message.id = message_id
                 WHERE listener.workspace_id = ?
                 ORDER BY row_number() OVER (PARTITION BY listener.id ORDER BY message.id) LIMIT {PER_STEP}"
            ),
            (self.clock)(),
            workspace
        );
        let due: Vec<Due> = self.db.load(due.all()).await?;
        Ok(stream::iter(due).map(|due| self.attempt(due)).buffer_unordered(AT_ONCE).collect().await)
    }

    async fn attempt(&self, due: Due) -> Sent {
        let at = (self.clock)();
        let answer = match self.request(&due, at) {
            Ok(request) => self.http.send(request, PATIENCE).await.map(|response| response.status()),
            Err(why) => Err(why),
        };
        let error = match &answer {
            Ok(status) if status.is_success() => None,
            Ok(status) => Some(format!("It answered with status {}.", status.as_u16())),
            Err(why) => Some(format!("It failed: {why}.")),
        };
        let response_status = answer.ok().map(|status| status.as_u16());
        Sent { due, attempt: Attempt { at, duration_ms: (self.clock)() - at, response_status, error } }
    }

    fn request(&self, due: &Due, now: Millis) -> Result<http::Request<Vec<u8>>, String> {
        const UNREADABLE: &str = "its secret was sealed under another SEALING_KEY. Make it again";
        let request = match due.channel {
            Channel::Webhook => {
                let secret: String = self.site.unseal(webhook::SEAL, &due.sealed).ok_or(UNREADABLE)?;
                let target = self.site.target(due.url.as_deref().unwrap_or_default())?;
                webhook::request(target, &secret, &due.delivery.event_id, due.body.get(), now)
            }
            Channel::Push => {
                let subscription: Subscription =
                    self.site.unseal(push::SEAL, &due.sealed).ok_or(UNREADABLE)?;
                let target = self.site.target(&subscription.endpoint)?;
                let service = format!(
                    "{}://{}",
                    target.scheme_str().unwrap_or_default(),
                    target.authority().map_or("", |it| it.as_str())
                );
                push::authorization(self.site, self.base_url, &service, now).and_then(|authorization| {
                    push::request(target, &subscription, authorization, due.body.get())
                })
            }
        };
        request.map_err(|error| error.cause.unwrap_or(error.message))
    }
}
