//! What must hold of every tool of the books. A new one is covered by being given an example.

use daybook::calls::schemas;
use daybook::kernel::business::Role;
use daybook::kernel::tool::Tool;

use super::examples::{Furnished, example, served};
use crate::catalogue::{assert_suits_every_client, odd_values};
use crate::support::*;

/// What their second load asks for follows from their first.
#[rustfmt::skip]
const TWO_LOADS: &[&str] = &[
    "trigger_bulk_transaction_upload", "resolve_import_rows",
];

fn changes() -> impl Iterator<Item = &'static Tool> {
    served().filter(|tool| !tool.is_read_only())
}

/// Puts the database back afterwards, so that one set of books serves every tool.
pub fn trial<T>(world: &World, run: impl FnOnce() -> T) -> T {
    world.db.connection.execute_batch("SAVEPOINT trial").unwrap();
    let result = run();
    world.db.connection.execute_batch("ROLLBACK TO trial; RELEASE trial").unwrap();
    world.evict_writers();
    result
}

#[test]
fn definitions_suit_every_client() {
    let books = Furnished::new();
    served().for_each(|tool| assert_suits_every_client(tool, &books.example(tool.about.name)));
}

#[test]
fn a_read_saves_nothing_and_takes_one_round_trip() {
    let books = Furnished::new();
    books.shop.ok("list_my_businesses", json!({}));
    let before = books.shop.world.db.dump();
    for name in served().filter(|tool| tool.is_read_only()).map(|tool| tool.about.name) {
        books.shop.ok(name, books.example(name));
        assert_has(books.shop.world.log.borrow().last().unwrap(), json!({ "call": name, "roundTrips": 1 }));
    }
    assert_eq!(before, books.shop.world.db.dump());
}

#[test]
fn a_dry_run_shows_the_entries_and_a_change_takes_two_round_trips() {
    let books = Furnished::new();
    let (shop, world) = (&books.shop, &books.shop.world);
    let journal =
        || world.db.json("SELECT json_array(date, doc -> 'line_entries') FROM entries ORDER BY rowid");
    for name in changes().map(|tool| tool.about.name) {
        trial(world, || {
            shop.id();
            let (before, posted) = (world.db.dump(), journal().len());
            let mut preview = shop.ok(name, books.example_with(name, json!({ "dry_run": true })));
            assert!(
                preview["dry_run"] == true && before == world.db.dump(),
                "a dry run of {name} saved something"
            );
            world.db.round_trips.take();
            shop.ok(name, books.example(name));
            assert!(world.db.round_trips.get() <= if TWO_LOADS.contains(&name) { 3 } else { 2 }, "{name}");
            assert!(before != world.db.dump(), "the example of {name} changes nothing");
            let bare = |entry: &mut Value| {
                let postings = entry["line_entries"].as_array_mut().unwrap().iter_mut();
                postings.for_each(|it| {
                    it.as_object_mut().unwrap().retain(|name, _| name != "code" && name != "name")
                });
                json!([entry["date"], entry["line_entries"]])
            };
            let shown: Vec<_> = preview["entries"].as_array_mut().unwrap().iter_mut().map(bare).collect();
            assert_eq!(shown, journal()[posted..], "{name}");
        });
    }
}

#[test]
fn a_repeated_key_gives_the_first_result_and_every_change_is_audited() {
    let books = Furnished::new();
    let (shop, world) = (&books.shop, &books.shop.world);
    for tool in changes() {
        let name = tool.about.name;
        trial(world, || {
            let (arguments, audited) =
                (books.example_with(name, json!({ "idempotency_key": "once" })), world.db.count("audit"));
            let first = shop.ok(name, arguments.clone());
            assert!(
                world.db.count("audit") > audited || name == "revoke_auto_approval",
                "{name} is not audited"
            );
            let saved = world.db.dump();
            assert_eq!(shop.ok(name, arguments), first, "{name}");
            assert!(saved == world.db.dump(), "{name} was applied twice");
        });
    }
}

#[test]
fn a_role_binds_every_tool_and_a_viewer_changes_nothing() {
    let books = Furnished::new();
    let world = &books.shop.world;
    let colleague = world.keeper(json!({ "user": books.ids["colleague"] }));
    for role in [Role::Viewer, Role::Member] {
        books.shop.ok("set_business_member", json!({ "user": books.ids["colleague"], "role": role }));
        for tool in served().filter(|tool| tool.about.role.is_some()) {
            let (name, needs_admin) = (
                tool.about.name,
                [
                    "update_business",
                    "set_business_member",
                    "close_period",
                    "reopen_period",
                    "trigger_month_end_close",
                    "remove_firm",
                ],
            );
            // These change only what is the user's own.
            let is_own =
                ["mark_attention_read", "mark_all_attention_read", "set_plan_proposals"].contains(&name);
            if tool.is_read_only() || is_own || (role == Role::Member && !needs_admin.contains(&name)) {
                trial(world, || colleague.ok(name, books.example(name)));
            } else {
                for dry_run in [false, true] {
                    colleague
                        .refused(name, books.example_with(name, json!({ "dry_run": dry_run })))
                        .is("PERMISSION_DENIED", "role");
                }
            }
        }
    }
}

#[test]
fn a_scope_binds_every_tool() {
    let books = Furnished::new();
    let world = &books.shop.world;
    let (reader, planner) = (world.keeper(json!({ "scope": "read" })), world.owner());
    let before = world.db.dump();
    for tool in served() {
        let name = tool.about.name;
        let code = |client: &Client| {
            let reply = client.raw_call(name, books.example(name));
            (reply.status, reply.json["error"]["data"]["reason_code"].clone())
        };
        let lacking =
            (403, json!(if tool.is_read_only() { "MISSING_SCOPE_READ" } else { "MISSING_SCOPE_WRITE" }));
        assert_eq!(code(&planner), lacking, "{name}");
        assert_eq!(code(&reader), if tool.is_read_only() { (200, Value::Null) } else { lacking }, "{name}");
    }
    assert_eq!(before, world.db.dump());
}

/// Each of the first books' rows, in every table.
fn rows_of(books: &Furnished) -> Vec<Vec<Value>> {
    let tables = [
        ("records", "doc"),
        ("entries", "doc"),
        ("postings", "amount"),
        ("balances", "accrual"),
        ("audit", "doc"),
        ("members", "role"),
    ];
    let rows = |(table, column)| {
        format!(
            "SELECT json_quote({column}) FROM {table} WHERE workspace_id = '{}'",
            books.shop.id.as_str().unwrap()
        )
    };
    tables.map(|table| books.shop.world.db.json(&rows(table))).into()
}

#[test]
fn no_tool_reaches_another_business_whatever_id_it_is_given() {
    let theirs = Furnished::new();
    let world = &theirs.shop.world;
    let user = world.admin("add-user", json!({ "name": "Rival" })).unwrap();
    let ours = Furnished::of(world.keeper(json!({ "user": user })), "Own");
    let untouched = rows_of(&theirs);
    let is_clean = |result: &Value| !result.to_string().to_lowercase().contains("secret");
    // A user is no business's record.
    let foreign = || theirs.ids.as_object().unwrap().iter().filter(|(record, _)| *record != "colleague");
    for tool in served() {
        let (name, usual) = (tool.about.name, ours.example(tool.about.name));
        trial(world, || assert!(is_clean(&ours.shop.ok(name, usual.clone())), "{name}"));
        if tool.about.role.is_some() {
            ours.shop
                .refused(name, theirs.example_with(name, json!({ "business_id": theirs.shop.id })))
                .is("NOT_FOUND", "business");
        }
        // Each id that it takes, alone, as that of the same record of theirs.
        for (record, id) in foreign() {
            let arguments = example(name, &with(&ours.ids, json!({ record: id })));
            if arguments != usual {
                let refusal = ours.shop.refused(name, arguments);
                assert!(
                    refusal.code == "NOT_FOUND" && is_clean(&refusal.error),
                    "{name} with their {record}: {refusal:?}"
                );
            }
        }
        // And every argument that is an id, as any record of theirs.
        let definition = schemas::definition(tool);
        for argument in definition["inputSchema"]["properties"].as_object().unwrap().keys().filter(|it| {
            tool.about.role.is_some()
                && it.ends_with("_id")
                && !["approval_id", "tax_id"].contains(&it.as_str())
        }) {
            for (record, id) in foreign() {
                let outcome = trial(world, || ours.shop.call(name, with(&usual, json!({ argument: id }))));
                assert!(
                    outcome.is_err_and(|refusal| is_clean(&refusal.error)),
                    "{name} took their {record} as {argument}"
                );
            }
        }
    }
    for (record, id) in foreign() {
        ours.shop
            .refused("fetch", json!({ "id": format!("invoice:{}", id.as_str().unwrap()) }))
            .is("not_found", "");
        assert!(
            theirs.shop.call("fetch", json!({ "id": format!("invoice:{}", id.as_str().unwrap()) })).is_ok(),
            "{record}"
        );
    }
    assert_eq!(ours.shop.ok("search", json!({ "query": "secret" }))["results"], json!([]));
    assert_eq!(untouched, rows_of(&theirs));
}

#[test]
fn the_owners_controls_bind_every_change() {
    let books = Furnished::new();
    let (owner, world) = (&books.shop, &books.shop.world);
    let agent = world.keeper(json!({ "name": "A", "kind": "agent" }));
    for name in changes().map(|tool| tool.about.name) {
        trial(world, || {
            let call = books.example(name);
            owner.ok("pause_agents", json!({ "paused": true }));
            agent.refused(name, call.clone()).is("AGENTS_PAUSED", "paused");
            owner.ok("pause_agents", json!({ "paused": false }));
            owner.rule(&agent, name, "deny");
            agent.refused(name, with(&call, json!({ "dry_run": true }))).is("PERMISSION_DENIED", "policy");

            owner.rule(&agent, name, "ask");
            let before = rows_of(&books);
            let held = agent.call(name, call.clone()).unwrap_err();
            held.is("APPROVAL_REQUIRED", "");
            let approved = with(&call, json!({ "approval_id": held.error["approval_id"] }));
            assert_eq!(agent.refused(name, approved.clone()).error["approval_id"], held.error["approval_id"]);
            assert!(before == rows_of(&books), "{name} ran unasked");
            world.pass(MINUTE);
            owner.decide(&held.error["approval_id"], "allow");
            agent.ok(name, approved.clone());
            let after = rows_of(&books);
            assert!(agent.call(name, approved).is_err() && after == rows_of(&books), "{name} ran twice");
        });
    }
}

#[test]
fn any_value_in_any_argument_is_taken_or_briefly_refused() {
    let books = Furnished::new();
    let dates = ["1900-01-01", "9999-12-31", "2027-02-30"].map(Value::from);
    let odd: Vec<_> =
        odd_values().into_iter().chain(dates).chain([json!(10_000_000_000_000_i64), json!(0)]).collect();
    for tool in served() {
        let (name, definition) = (tool.about.name, schemas::definition(tool));
        for argument in definition["inputSchema"]["properties"].as_object().unwrap().keys() {
            for value in &odd {
                let arguments = books.example_with(name, json!({ argument: value }));
                if let Err(refusal) = trial(&books.shop.world, || books.shop.call(name, arguments)) {
                    let is_fault = ["UNKNOWN_ERROR", "COMMIT_FAILED"].contains(&refusal.code.as_str());
                    assert!(
                        !is_fault && refusal.message.len() < 700,
                        "{name} {argument} {:.40}: {refusal:?}",
                        value.to_string()
                    );
                }
            }
        }
        books
            .shop
            .refused(name, books.example_with(name, json!({ "surprise": 1 })))
            .is("INVALID_ARGUMENT", "`surprise` is not a known");
    }
}
