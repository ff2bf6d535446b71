use super::*;

/// The owner's shop is a client of Ada's firm, of which Bo is a member. Ada is an admin of the shop too.
fn engaged() -> (Shop, Client, Client) {
    let shop = Shop::new();
    let (ada, bo) = (person(&shop, "Ada"), person(&shop, "Bo"));
    shop.ok("set_business_member", json!({ "user": "Ada", "role": "admin" }));
    ada.ok(
        "save_firm",
        json!({ "name": "Ada & Co", "user": "Bo", "role": "member", "add_client_ids": [shop.id] }),
    );
    (shop, ada, bo)
}

/// Their role in each business, and the part of it that is their own.
fn roles(client: &Client) -> Value {
    let all = client.ok("list_my_businesses", json!({}));
    list(&all["items"]).iter().map(|it| json!([it["role"], it["own_role"]])).collect()
}

#[test]
fn a_user_has_the_stronger_role_from_the_very_next_request() {
    let (shop, ada, bo) = engaged();
    assert_eq!(roles(&bo), json!([["member", null]]));
    bo.ok("create_customer", json!({ "name": "Acme" }));
    ada.ok("save_firm", json!({ "user": "Bo", "role": "viewer" }));
    bo.refused("create_customer", json!({ "name": "Birch" })).is("PERMISSION_DENIED", "viewer");
    shop.ok("set_business_member", json!({ "user": "Bo", "role": "member" }));
    assert_eq!(roles(&bo), json!([["member", "member"]]));
    ada.ok("save_firm", json!({ "user": "Bo", "role": "admin" }));
    assert_eq!(roles(&bo), json!([["admin", "member"]]));
    ada.ok("save_firm", json!({ "user": "Bo", "role": "none" }));
    assert_eq!(roles(&bo), json!([["member", "member"]]));
    bo.refused("get_firm_client_overview", json!({})).is("NOT_FOUND", "no firm");
}

#[test]
fn a_change_to_a_client_reaches_the_firms_people() {
    let (shop, ada, bo) = engaged();
    roles(&bo);
    shop.ok("update_business", json!({ "name": "Fern Ltd" }));
    assert_eq!(bo.ok("list_my_businesses", json!({}))["items"][0]["name"], "Fern Ltd");
    assert_eq!(shop.ok("get_user_activity", json!({ "user": "bo" }))["total"], 0);
    ada.ok("save_firm", json!({ "remove_client_ids": [shop.id] }));
    bo.refused("list_invoices", json!({ "business_id": shop.id })).is("NOT_FOUND", "business");
}

#[test]
fn an_admin_through_a_firm_manages_the_books_but_not_who_has_access() {
    let (shop, ada, bo) = engaged();
    ada.ok("save_firm", json!({ "user": "Bo", "role": "admin" }));
    bo.ok("close_period", json!({ "period_end": "2027-01-31" }));
    for (tool, arguments) in [
        ("set_business_member", json!({ "user": "Bo", "role": "admin" })),
        ("set_business_member", json!({ "user": "Owner", "role": "none" })),
        ("save_firm", json!({ "name": "Bo alone", "add_client_ids": [shop.id] })),
        ("remove_firm", json!({})),
    ] {
        bo.refused(tool, arguments).is("PERMISSION_DENIED", "comes from a firm");
    }
}

#[test]
fn only_a_firms_admin_changes_it_and_anyone_may_leave() {
    let (shop, ada, bo) = engaged();
    let id = ada.ok("get_firm_client_overview", json!({}))["firm"]["id"].take();
    bo.refused("save_firm", json!({ "user": "Bo", "role": "admin" }))
        .is("PERMISSION_DENIED", "admin in Ada & Co");
    bo.refused("save_firm", json!({ "user": "Bo", "role": "none", "remove_client_ids": [shop.id] }))
        .is("PERMISSION_DENIED", "admin");
    shop.refused("save_firm", json!({ "firm_id": id, "name": "Mine" })).is("NOT_FOUND", "firm");
    for (arguments, code, words) in [
        (json!({}), "MISSING_REQUIRED_FIELD", "no field"),
        (json!({ "user": "Bo" }), "MISSING_REQUIRED_FIELD", "together"),
        (json!({ "user": "Nobody", "role": "member" }), "NOT_FOUND", "No user"),
        (json!({ "user": "Ada", "role": "none" }), "INVALID_STATE", "A firm needs an admin"),
        (json!({ "name": "ada & co" }), "VALIDATION_ERROR", "already"),
        (json!({ "add_client_ids": [id] }), "NOT_FOUND", "no business"),
        (json!({ "remove_client_ids": [id] }), "NOT_FOUND", "no client"),
        (json!({ "add_client_ids": [shop.id], "remove_client_ids": [shop.id] }), "VALIDATION_ERROR", "both"),
    ] {
        ada.refused("save_firm", arguments).is(code, words);
    }
    bo.ok("save_firm", json!({ "user": "Bo", "role": "none" }));
    assert_eq!(roles(&bo), json!([]));
}

#[test]
fn a_client_sees_the_firm_and_removes_it_and_its_trail_tells_all() {
    let (shop, ada, bo) = engaged();
    let firm = shop.ok("get_business_info", json!({}))["firms"][0].take();
    assert_eq!(
        (&firm["name"], each(&firm["members"], "role").as_array().unwrap().len()),
        (&json!("Ada & Co"), 2)
    );
    let refusal = shop.refused("set_business_member", json!({ "user": "Bo", "role": "none" }));
    refusal.is("INVALID_STATE", "Bo keeps the role member through the firm Ada & Co");
    ada.ok("save_firm", json!({ "user": "Bo", "role": "viewer" }));
    roles(&bo);
    assert_eq!(shop.ok("remove_firm", json!({}))["firms"], json!([]));
    assert_eq!(roles(&bo), json!([]));
    assert_eq!(ada.ok("get_firm_client_overview", json!({}))["total"], 0);
    shop.refused("remove_firm", json!({})).is("NOT_FOUND", "firm");

    let trail = shop.ok("get_entity_audit_trail", json!({ "entity_id": shop.id, "limit": 3 }));
    let told = |it: &Value| {
        let has = |words| text(&it["after"]["access"]).contains(words);
        json!([it["tool"], it["user_name"], it["label"], has("Bo (member)"), has("Bo (viewer)"), has("none")])
    };
    assert_eq!(
        list(&trail["items"]).iter().map(told).collect::<Value>(),
        json!([
            ["remove_firm", "Owner", "Firm Ada & Co", false, false, true],
            ["save_firm", "Ada", "Firm Ada & Co", false, true, false],
            ["save_firm", "Ada", "Firm Ada & Co", true, false, false],
        ])
    );
    let feed = shop.ok("get_activity_feed", json!({ "limit": 200 }));
    assert_eq!(feed["total"], list(&feed["items"]).len());
}

#[test]
fn nobody_keeps_through_their_own_firm_the_access_that_a_client_takes_away() {
    for (role, left) in [("none", json!([])), ("viewer", json!([["viewer", "viewer"]]))] {
        let (shop, ada, bo) = engaged();
        let result = shop.ok("set_business_member", json!({ "user": "Ada", "role": role }));
        assert_eq!(result["warnings"], json!(["The firm Ada & Co loses its access along with Ada."]));
        assert_eq!((roles(&ada), roles(&bo)), (left, json!([])));
        assert!(ada.call("save_firm", json!({ "add_client_ids": [shop.id] })).is_err());
    }
    // Nor does an admin of the firm who was not the one to let it in.
    let (shop, ada, bo) = engaged();
    ada.ok("save_firm", json!({ "user": "Bo", "role": "admin" }));
    shop.ok("set_business_member", json!({ "user": "Bo", "role": "admin" }));
    shop.ok("set_business_member", json!({ "user": "Bo", "role": "none" }));
    assert_eq!(roles(&bo), json!([]));
}

#[test]
fn a_client_is_warned_of_a_role_that_the_firm_goes_on_giving() {
    let (shop, _, bo) = engaged();
    shop.ok("set_business_member", json!({ "user": "Bo", "role": "admin" }));
    let result = shop.ok("set_business_member", json!({ "user": "Bo", "role": "none" }));
    assert_eq!(result["warnings"], json!(["Bo keeps the role member through the firm Ada & Co."]));
    assert_eq!(roles(&bo), json!([["member", null]]));
}

#[test]
fn with_several_firms_one_must_be_named() {
    let (shop, ada, _) = engaged();
    let second = ada.ok("save_firm", json!({ "name": "Second", "add_client_ids": [shop.id] }));
    for (tool, arguments) in [
        ("get_firm_client_overview", json!({})),
        ("get_firm_user_activity", json!({})),
        ("save_firm", json!({ "user": "Bo", "role": "none" })),
        ("remove_firm", json!({})),
    ] {
        let refusal = ada.refused(tool, arguments.clone());
        refusal.is("FIRM_SELECTION_REQUIRED", "everal firms");
        assert!(
            list(&refusal.error["did_you_mean"])
                .contains(&json!(format!("{} (Second)", text(&second["id"]))))
        );
        ada.ok(tool, with(&arguments, json!({ "firm_id": second["id"] })));
    }
}

#[test]
fn an_agent_needs_an_approval_which_covers_the_firm_as_it_was() {
    let shop = Shop::new();
    person(&shop, "Bo");
    shop.ok("save_firm", json!({ "name": "Ours" }));
    let (agent, call) =
        (shop.world.keeper(json!({ "kind": "agent" })), json!({ "user": "Bo", "role": "admin" }));
    let allowed = |arguments: &Value| {
        let held = agent.call("save_firm", arguments.clone()).unwrap_err();
        held.is("APPROVAL_REQUIRED", "");
        let detail = shop.decide(&held.error["approval_id"], "allow")["detail"].take();
        (with(&call, json!({ "approval_id": held.error["approval_id"] })), detail)
    };
    let (approved, detail) = allowed(&call);
    assert_eq!(detail, "Firm: Ours\nPeople: Owner (admin) → Owner (admin), Bo (admin)");
    shop.ok("save_firm", json!({ "add_client_ids": [shop.id] }));
    let (approved, detail) = allowed(&approved);
    assert!(text(&detail).contains("Keeps access to: Fern Studio"));
    assert_eq!(each(&agent.ok("save_firm", approved)["members"], "name"), json!(["Owner", "Bo"]));
}

#[test]
fn of_two_admins_who_leave_at_once_one_stays() {
    let (shop, ada, bo) = engaged();
    ada.ok("save_firm", json!({ "user": "Bo", "role": "admin" }));
    shop.world.db.is_slow.set(true);
    let leaving = async |client: &Client, user: &str| {
        let params = json!({ "name": "save_firm", "arguments": { "user": user, "role": "none" } });
        let body = json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params }).to_string();
        let headers =
            [("authorization", &*format!("Bearer {}", client.token)), ("content-type", "application/json")];
        shop.world.send("POST", "/mcp", &headers, body).await.json["result"]["isError"] == true
    };
    let (first, second) =
        futures::executor::block_on(futures::future::join(leaving(&ada, "Ada"), leaving(&bo, "Bo")));
    assert_eq!((first != second, shop.world.db.count("firm_members WHERE role = 'admin'")), (true, 1));
}
