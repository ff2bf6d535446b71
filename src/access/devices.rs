//! Browsers that take push notifications, each for as long as it is signed in.

use super::users::{self, Removed};
use crate::kernel::prelude::*;
use crate::outbox::push::{self, Kind, Notification, Subscription};
use crate::outbox::{self, Channel};

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Device {
    pub id: String,
    pub name: String,
    pub events: Vec<Kind>,
    enabled: bool,
}

/// Each with the hash of its session's cookie.
pub fn all(workspace: &str) -> Query<Vec<(Device, String)>> {
    sql!("SELECT json_array(json(doc), session_hash)").then(outbox::listeners(workspace, Channel::Push)).all()
}

async fn find(change: &Change<'_>, id: &str) -> Result<Device> {
    let mut devices = change.load(all(change.workspace)).await?.into_iter().map(|(device, _)| device);
    devices
        .find(|device| device.id == id)
        .ok_or_else(|| Error::not_found("That device no longer takes notifications."))
}

/// Reminders are worked out by the workspace's upkeep.
fn take_effect(change: &mut Change) {
    change.wake_by(change.now);
    users::restamp(change);
}

#[derive(Deserialize, JsonSchema)]
pub struct AddDevice {
    name: Trimmed<1, 100>,
    endpoint: WebUrl,
    p256dh: Text<1, 200>,
    auth: Text<1, 200>,
    /// The hash of the browser's session cookie.
    session: Text<1, 64>,
}

impl ChangeTool for AddDevice {
    const ABOUT: About = About::new(
        Scope::InPerson,
        "add_device",
        "Turn on notifications",
        "Stores a browser's push subscription.",
    );
    type Output = Device;

    async fn run(self, change: &mut Change<'_>) -> Result<Device> {
        let subscription =
            Subscription { endpoint: self.endpoint.0, p256dh: self.p256dh.0, auth: self.auth.0 };
        change
            .site
            .target(&subscription.endpoint)
            .map_err(|why| Error::invalid(format!("The browser's push service cannot be used: {why}.")))?;
        subscription.keys()?;
        for (earlier, _) in
            change.load(all(change.workspace)).await?.iter().filter(|(_, session)| *session == *self.session)
        {
            outbox::forget_listener(change, &earlier.id);
        }
        let device =
            Device { id: change.ids.next(), name: self.name.0, events: Kind::ALL.into(), enabled: true };
        let sealed = change.site.seal(push::SEAL, &subscription)?;
        outbox::add_listener(change, &device.id, Channel::Push, Some(&self.session), sealed, &device)?;
        let greeting = || {
            Notification::new(
                "Notifications are on",
                "Choose which ones you get in the console.",
                "/notifications".into(),
            )
        };
        outbox::queue(change, "greeting", &[&device.id], greeting)?;
        take_effect(change);
        Ok(device)
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct SetNotification {
    id: Text<1, 64>,
    kind: Kind,
    wanted: bool,
}

impl ChangeTool for SetNotification {
    const ABOUT: About = About::new(
        Scope::InPerson,
        "set_notification",
        "Set a notification",
        "Turns one kind on or off for a browser.",
    );
    type Output = Device;

    async fn run(self, change: &mut Change<'_>) -> Result<Device> {
        let mut device = find(change, &self.id).await?;
        device.events.retain(|kind| *kind != self.kind);
        device.events.extend(self.wanted.then_some(self.kind));
        outbox::save_listener(change, &device.id, &device)?;
        take_effect(change);
        Ok(device)
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct RemoveDevice {
    id: Text<1, 64>,
}

impl ChangeTool for RemoveDevice {
    const ABOUT: About = About::new(
        Scope::InPerson,
        "remove_device",
        "Turn off notifications",
        "Forgets a browser's push subscription.",
    );
    type Output = Removed;

    async fn run(self, change: &mut Change<'_>) -> Result<Removed> {
        let Device { id, .. } = find(change, &self.id).await?;
        outbox::forget_listener(change, &id);
        users::restamp(change);
        Ok(Removed { id })
    }
}
