//! Which devices are notified, and of what.

use maud::html;

use super::account::ending;
use super::actions::{self, button};
use super::{Page, View};
use crate::access::devices;
use crate::kernel::prelude::*;
use crate::kernel::secret;
use crate::outbox::push::{self, Kind};

const KINDS: [(Kind, &str); 4] = [
    (Kind::Approval, "Requests for approval"),
    (Kind::Proposal, "Proposed tasks"),
    (Kind::Reminder, "Reminders"),
    (Kind::Summary, "The morning summary"),
];

pub async fn page(view: &View<'_>) -> Result<Page> {
    let devices = view.cx.load(devices::all(view.cx.workspace)).await?;
    let this = secret::hash(view.visit.browser.session.as_deref().unwrap_or_default());
    let body = html! {
        h1 { "Notifications" }
        p.muted { "A device is notified for as long as it is signed in. The times are in " a href="/settings" { "Settings" } "." }
        @if devices.iter().all(|(_, session)| *session != this) {
            section.card {
                h2 { "This device is not notified" }
                p.muted { "On an iPhone or iPad, first add Daybook to the Home Screen, and open it from there." }
                form.scripted method="post" data-push=(push::public_key(view.cx.site)?) {
                    (view.visit.csrf()) (actions::purpose("add_device", &[])) button.primary { "Turn on notifications" }
                }
                noscript { p.muted { "Notifications need JavaScript." } }
            }
        }
        @for (device, session) in &devices {
            section.card {
                h2 { (device.name) @if *session == this { " " span.tag.now { "This one" } } }
                (view.buttons(html! {
                    ul.tasks { @for (kind, words) in KINDS {
                        @let (class, verb, wanted) = if device.events.contains(&kind) { ("tick on", "Turn off: ", "false") } else { ("tick", "Turn on: ", "true") };
                        li {
                            (button(class, "set_notification", &[("id", &device.id), ("kind", kind.as_str()), ("wanted", wanted)], html! { span.unseen { (verb) (words) } }))
                            span.title { (words) }
                        }
                    } }
                    (ending("Stop notifying", &device.name, "remove_device", &[("id", &device.id)]))
                }))
            }
        }
    };
    Page::new("Notifications", body)
}
