//! Who belongs to a business, and who is invited to.

use super::forms::then;
use super::parts::spoken;
use super::prelude::*;
use crate::access::invitations;
use crate::access::members::{self, Member};
use crate::web::console::account::{ending, record, shown_once};

const ROLES: [(&str, &str); 3] = [("viewer", "Viewer"), ("member", "Member"), ("admin", "Admin")];

pub async fn page(desk: &Desk<'_>) -> Result<Sheet> {
    let (view, id, is_admin) = (desk.view, desk.business.id.as_str(), desk.business.role == Role::Admin);
    let (mut members, invitations) =
        desk.cx.load((members::all(id), is_admin.then(|| invitations::all(id, desk.cx.now)))).await?;
    members.sort_by_cached_key(|member| fold(&member.name));
    let body = html! {
        h1 { "People" }
        p.muted { "A viewer reads and downloads. A member also keeps the books. An admin also manages settings, people and months. Each one's agents can do no more than they can." }
        (shown_once("Send this link. It works once, within a week, and is shown only now.", view.secret("invite_member", "url")))
        ul.tasks.members { @for member in &members {
            @let is_own = member.user_id == desk.cx.caller.user_id;
            (record(&member.name, html! { span { (spoken(member.role.as_str())) } @if is_own { span.tag { "You" } } }, html! { @if is_admin { (role(desk, member, is_own)) } }))
        } }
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
        } @else {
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

fn role(desk: &Desk, member: &Member, is_own: bool) -> Markup {
    desk.form(("set_business_member", &[("user", &member.user_id)]), |_| {
        html! {
            // They may be leaving, and could then not come back to this page.
            @if is_own { (then("/books")) }
            select name="role" aria-label={ "Role of " (member.name) } {
                @for (value, words) in ROLES.into_iter().chain([("none", "Remove")]) { option value=(value) selected[value == member.role.as_str()] { (words) } }
            }
            button.small { "Set" span.unseen { " the role of " (member.name) } }
        }
    })
}
