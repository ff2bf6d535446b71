//! Upload links, and where their files are kept.

use super::*;

fn link(client: &Client) -> (String, Value) {
    let mut upload = client.ok("generate_upload_url", json!({ "filename": "jan.csv" }));
    (text(&upload["upload_url"]).trim_start_matches(BASE).into(), upload["s3_key"].take())
}

fn stored(world: &World) -> usize {
    world.bucket.borrow().as_ref().map_or(0, |all| all.len()) + world.db.count("file_parts") as usize
}

#[test]
fn a_link_takes_one_file_once_with_or_without_a_bucket() {
    for has_bucket in [true, false] {
        let shop = Shop::new();
        shop.world.bucket.borrow_mut().take_if(|_| !has_bucket);
        let ((path, s3_key), put) =
            (link(&shop), |path: &str, body: String| shop.world.request("PUT", path, &[], body).status);
        let import = json!({ "ledger_id": "1000", "s3_key": s3_key, "dry_run": true });
        shop.refused(IMPORT, import.clone()).is("NOT_FOUND", "never uploaded");
        assert_eq!([put(&path, String::new()), put(&path, "x".repeat((10 << 20) + 1))], [422, 413]);
        // Longer than one of the database's parts.
        let file = csv(&[(5, -100, "Tea", "")]) + &"\n".repeat(800_000) + "2027-01-06,Bus,-2.00";
        assert_eq!([put(&path, file), put(&path, "Another".into())], [200, 409]);
        assert_eq!(shop.world.db.count("file_parts") == 0, has_bucket);
        // A file from before there was a bucket is still found.
        shop.world.bucket.borrow_mut().get_or_insert_default();
        assert_has(&shop.ok(IMPORT, import.clone()), json!({ "imported": 2, "filename": "jan.csv" }));

        shop.world.pass(DAY + MINUTE);
        shop.id();
        shop.refused(IMPORT, import).is("NOT_FOUND", "expired");
        assert_eq!((stored(&shop.world), shop.world.db.count("records WHERE kind = 'file'")), (0, 0));
    }
}

#[test]
fn a_link_ends_with_its_hour_its_key_or_its_role_and_opens_no_other_door() {
    let shop = Shop::new();
    let user = shop.world.admin("add-user", json!({ "name": "Clerk" })).unwrap();
    shop.ok("set_business_member", json!({ "user": "Clerk", "role": "member" }));
    let (clerk, revoked) =
        (shop.world.keeper(json!({ "user": user })), shop.world.keeper(json!({ "name": "Other" })));
    let [demoted, keyless, late] = [&clerk, &revoked, &shop.client].map(|client| link(client).0);
    shop.ok("set_business_member", json!({ "user": "Clerk", "role": "viewer" }));
    shop.world.admin("revoke-key", json!({ "keyId": revoked.id() })).unwrap();
    let status = |method: &str, path: &str| shop.world.request(method, path, &[], "x").status;
    assert_eq!(
        [status("PUT", &demoted), status("PUT", &keyless), status("PUT", &format!("{late}A"))],
        [404; 3]
    );
    assert_eq!([status("GET", &late), status("GET", &late.replace("/upload", "/download"))], [405, 404]);
    shop.world.pass(HOUR);
    assert_eq!((status("PUT", &late), stored(&shop.world)), (404, 0));
    assert_eq!(
        shop.ok("generate_upload_url", json!({ "filename": "a", "dry_run": true }))["upload_url"],
        Value::Null
    );
}

#[test]
fn a_key_is_bound_to_its_business() {
    let shop = Shop::new();
    let s3_key = shop.upload("jan.csv", csv(&[(5, -100, "Tea", "")]));
    let other = Shop::of(shop.client.clone(), json!({ "name": "Other" }));
    for key in [text(&s3_key).to_owned(), text(&s3_key).replace(text(&shop.id), text(&other.id))] {
        other
            .refused(IMPORT, json!({ "business_id": other.id, "ledger_id": "1000", "s3_key": key }))
            .is("NOT_FOUND", "s3_key");
    }
}

#[test]
fn an_agents_link_takes_nothing_during_a_pause() {
    let shop = Shop::new();
    let paths = [&shop.world.keeper(json!({ "kind": "agent" })), &*shop].map(|client| link(client).0);
    let put = |path: &String| shop.world.request("PUT", path, &[], "text").status;
    shop.ok("pause_agents", json!({ "paused": true }));
    assert_eq!((paths.each_ref().map(put), stored(&shop.world)), ([403, 200], 1));
    shop.ok("pause_agents", json!({ "paused": false }));
    assert_eq!(put(&paths[0]), 200);
}
