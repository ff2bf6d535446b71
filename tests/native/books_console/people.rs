//! Members, and invitations to a business.

use super::*;

fn invite(office: &Office, admin: &Browser, role: &str) -> String {
    between(
        &admin.fill(&office.at("people"), "Make a link", &[("name", "Robin"), ("role", role)]).text,
        "<pre>",
        "</pre>",
    )
}

fn roles(office: &Office) -> Value {
    let members = office.shop.ok("get_business_info", json!({}))["members"].take();
    members.as_array().unwrap().iter().map(|member| (text(&member["name"]), member["role"].clone())).collect()
}

#[test]
fn a_stranger_becomes_a_user_and_a_member_once() {
    let office = Office::new();
    let (world, link) = (&office.shop.world, invite(&office, &office.owner, "viewer"));
    assert!(!world.db.dump().contains(link.split_once('=').unwrap().1));
    assert!(!words(&office.owner.get("/people")).contains("Robin"));
    let guest = Browser::new(world);
    assert_says(&guest.get(&link), "Owner has invited you to the books of Fern Studio , as viewer.");
    assert_eq!(guest.done(&link, "Create my account", &[]), office.home);
    assert_eq!(roles(&office), json!({ "Owner": "admin", "Robin": "viewer" }));
    assert_eq!((guest.get(&office.home).status, guest.get("/people").status), (200, 403));
    assert_eq!(Browser::new(world).post(&link, &[("name", "Again")]).status, 404);

    // The books go on from what the joining left.
    office.shop.customer("Acme");
    let feed = office.shop.ok("get_activity_feed", json!({ "limit": 200 }));
    assert_eq!(feed["total"], feed["items"].as_array().unwrap().len());
    assert_has(
        &feed["items"][1],
        json!({ "tool": "accept_invitation", "user_name": "Robin", "label": "Member Robin" }),
    );
    assert_eq!(
        feed["items"][0]["change_id"].as_i64(),
        feed["items"][1]["change_id"].as_i64().map(|id| id + 1)
    );
}

#[test]
fn a_user_who_is_signed_in_accepts_it_by_a_post_and_stays_who_they_are() {
    let office = Office::new();
    let (user, link) = (office.colleague("Sam", "none"), invite(&office, &office.owner, "member"));
    let cookies = user.cookies.borrow().clone();
    assert_eq!((user.get(&link).status, user.get(&office.home).status), (200, 404));
    assert_says(&user.fill(&link, "Join as Sam", &[]), "Overview");
    assert_eq!(roles(&office), json!({ "Owner": "admin", "Sam": "member" }));
    assert_eq!(
        (&*user.cookies.borrow(), user.world.db.count("users"), user.get(&link).status),
        (&cookies, 2, 404)
    );
}

#[test]
fn it_never_changes_a_role_that_someone_has() {
    let office = Office::new();
    let link = invite(&office, &office.owner, "viewer");
    assert_says(&office.owner.post(&link, &[]), "You belong to it already");
    assert_eq!((roles(&office), office.shop.world.db.count("links")), (json!({ "Owner": "admin" }), 1));
}

#[test]
fn it_ends_when_withdrawn_when_its_sender_is_no_admin_and_after_a_week() {
    let office = Office::new();
    let (admin, stranger) = (office.colleague("Ada", "admin"), Browser::new(&office.shop.world));
    let status = |link: &str| stranger.get(link).status;
    let withdrawn = invite(&office, &admin, "admin");
    assert_says(&office.owner.fill(&office.at("people"), "Withdraw", &[]), "Withdrawn.");
    assert_eq!(status(&withdrawn), 404);

    let (orphaned, kept) = (invite(&office, &admin, "admin"), invite(&office, &office.owner, "admin"));
    office.owner.done(&office.at("people"), "Set", &[("role", "member")]);
    assert_eq!((&roles(&office)["Ada"], status(&orphaned), status(&kept)), (&json!("member"), 404, 200));
    office.owner.done(&office.at("people"), "Set", &[("role", "admin")]);
    assert_eq!(status(&orphaned), 404);
    office.shop.world.pass(7 * DAY);
    assert_eq!(status(&kept), 404);
}

#[test]
fn only_an_admin_in_person_invites_or_withdraws() {
    let office = Office::new();
    invite(&office, &office.owner, "viewer");
    let (business, db) = (text(&office.shop.id), &office.shop.world.db);
    let id = db.json("SELECT json_quote(id) FROM links").remove(0);
    for (browser, status) in [(office.colleague("Mo", "member"), 403), (office.colleague("Out", "none"), 404)]
    {
        assert_eq!(
            browser.act("/books", &format!("invite_member?businessId={business}&name=X&role=admin")).status,
            status
        );
        let own = id_in(&browser.done("/books", "Create business", &[("name", "Own")]));
        for (business, status) in [(business, status), (text(&own), 404)] {
            assert_eq!(
                browser
                    .act(
                        "/books",
                        &format!("withdraw_member_invitation?businessId={business}&id={}", text(&id))
                    )
                    .status,
                status
            );
        }
    }
    let by_key = office
        .shop
        .raw_call("invite_member", json!({ "businessId": business, "name": "X", "role": "admin" }));
    assert!(by_key.json["error"].is_object(), "{}", by_key.text);
    assert_eq!(db.count("links"), 1);
}

#[test]
fn a_newcomer_has_no_more_api_access_than_whoever_invited_them() {
    let office = Office::new();
    let (admin, db) = (office.colleague("Ada", "admin"), &office.shop.world.db);
    let id = db.json("SELECT json_quote(id) FROM users WHERE name = 'Ada'").remove(0);
    office.owner.act("/people", &format!("set_api_access?userId={}&allowed=false", text(&id)));
    Browser::new(&office.shop.world).done(&invite(&office, &admin, "member"), "Create my account", &[]);
    assert_eq!(db.count("users WHERE NOT api_access"), 2);
}

#[test]
fn anyone_may_leave_but_the_last_admin() {
    let office = Office::new();
    office.colleague("Vi", "viewer").done(&office.at("people"), "Yes, leave", &[]);
    assert_eq!(roles(&office), json!({ "Owner": "admin" }));
    assert_says(
        &office.owner.fill(&office.at("people"), "Set", &[("role", "none")]),
        "A business needs an admin.",
    );
    office.colleague("Zoe", "admin");
    assert_eq!(office.owner.done(&office.at("people"), "Set", &[("role", "none")]), "/books");
    assert_eq!(office.owner.get(&office.home).status, 404);
}
