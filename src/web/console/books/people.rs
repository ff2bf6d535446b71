//! Who belongs to a business, and who is invited to.

use super::forms::then;
use super::parts::spoken;
use super::prelude::*;
use crate::access::firms::Engaged;
use crate::access::invitations;
use crate::access::members::Member;
use crate::books::business::people::People;
use crate::web::console::account::{ending, record, shown_once};

pub const ROLES: [(&str, &str); 3] = [("viewer", "Viewer"), ("member", "Member"), ("admin", "Admin")];

pub async fn page(desk: &Desk<'_>) -> Result<Sheet> {
    let (view, id, is_admin) = (desk.view, desk.business.id.as_str(), desk.business.admits_people());
    let own = &desk.cx.caller.user_id;
    let ((mut members, firms), invitations) =
        desk.cx.load((People::queries(id), is_admin.then(|| invitations::all(id, desk.cx.now)))).await?;
    members.sort_by_cached_key(|member| fold(&member.name));
    let body = html! {
        h1 { "People" }
        p.muted { "A viewer reads and downloads. A member also keeps the books. An admin also manages settings, people and months. Each one's agents can do no more than they can." }
        (shown_once("Send this link. It works once, within a week, and is shown only now.", view.secret("invite_member", "url")))
        ul.tasks.members { @for member in &members {
            (person(member, own, html! { @if is_admin { (desk.form(("set_business_member", &[("user", &member.user_id)]), |_| role_picker(member, own))) } }))
        } }
        @for it in &firms { (firm(desk, it, &members)) }
        @if let Some(invitations) = invitations {
            @if !invitations.is_empty() { h2 { "Invited" } }
            (view.buttons(html! { ul.tasks { @for it in &invitations {
                (record(&it.invitee, html! { span { (spoken(it.role.as_str())) } span { "Until " (words::when(it.expires_at, desk.cx)) } },
                    ending("Withdraw", &it.invitee, "withdraw_member_invitation", &[("businessId", id), ("id", &it.id)])))
            } } }))
            section.card {
                h2 { "Invite someone" }
                (view.form("invite_member", &[("businessId", id)], |fields| html! {
                    div.pairs { (fields.input("text", "Their name", "name", "")) (fields.select("Their role", "role", "member", ROLES)) }
                    button.primary { "Make a link" }
                }))
            }
        } @else if desk.business.own_role.is_some() {
            div.actions {
                (desk.action("Leave this business", ("set_business_member", &[("user", &desk.cx.caller.user_id), ("role", "none")]), |_| html! {
                    (then("/books"))
                    p.muted { "You and your agents lose access, until an admin adds you again." }
                    button.danger { "Yes, leave" }
                }))
            }
        }
    };
    Sheet::new(Tab::Settings, "People", body)
}

fn firm(desk: &Desk, Engaged { firm, granted_by }: &Engaged, members: &[Member]) -> Markup {
    let granter = members.iter().find(|member| member.user_id == *granted_by).map(|member| &member.name);
    html! {
        h2 { "Through the firm " bdi { (firm.name) } }
        @if let Some(granter) = granter { p.muted { "The firm chooses its own people. It has access for as long as " bdi { (granter) } " is an admin here." } }
        ul.tasks.members { @for member in &firm.members { (person(member, &desk.cx.caller.user_id, html! {})) } }
        @if desk.business.admits_people() {
            div.actions { (desk.action("Remove this firm", ("remove_firm", &[("firm_id", &firm.id)]), |_| html! {
                p.muted { "Its people and their agents lose all access that they have only through it." }
                button.danger { "Yes, remove" }
            })) }
        }
    }
}

/// `own` is the id of the user who looks at the page.
pub fn person(member: &Member, own: &str, action: Markup) -> Markup {
    record(
        &member.name,
        html! { span { (spoken(member.role.as_str())) } @if member.user_id == own { span.tag { "You" } } },
        action,
    )
}

pub fn role_picker(member: &Member, own: &str) -> Markup {
    html! {
        // They may be leaving, and could then not come back to this page.
        @if member.user_id == own { (then("/books")) }
        select name="role" aria-label={ "Role of " (member.name) } {
            @for (value, words) in ROLES.into_iter().chain([("none", "Remove")]) { option value=(value) selected[value == member.role.as_str()] { (words) } }
        }
        button.small { "Set" span.unseen { " the role of " (member.name) } }
    }
}
