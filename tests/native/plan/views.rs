use crate::support::*;

fn numbers(view: &Value, lists: &[&str]) -> Value {
    lists.iter().map(|list| each(&view[list], "ref")).collect()
}

fn add_many(owner: &Client, hundreds: usize, fields: Value) {
    for _ in 0..hundreds {
        owner.ok(
            "apply_changes",
            json!({ "changes": vec![json!({ "tool": "add_task", "arguments": fields }); 100] }),
        );
    }
}

#[test]
fn today_and_the_board_are_in_schedule_order() {
    let owner = World::new().owner();
    for (day, time) in [
        ("today", ""),
        ("today", "15:00"),
        ("2027-03-09", ""),
        ("", ""),
        ("today", "08:00"),
        ("tomorrow", ""),
        ("", ""),
        ("", ""),
    ] {
        owner.add(json!({ "dueDate": day, "dueTime": time }));
    }
    owner.on(2, "set_now", json!({}));
    owner.on(8, "complete_task", json!({}));
    owner.world.pass(1);
    owner.on(7, "complete_task", json!({}));
    let today = owner.ok("list_today", json!({}));
    assert_eq!(numbers(&today, &["overdue", "today", "doneToday"]), json!([[3], [5, 2, 1], [7, 8]]));
    assert_eq!((&today["now"]["ref"], today["overdue"][0].get("overdue")), (&json!(2), None));
    let board = owner.ok("board", json!({ "doneLimit": 1.9 }));
    assert_eq!(numbers(&board, &["todo", "doing", "done"]), json!([[4, 3, 5, 1, 6], [2], [7]]));
    assert_eq!(each(&board["todo"], "overdue"), json!([false, true, false, false, false]));
    assert_eq!((board.get("truncated"), board["done"][0].get("overdue")), (None, None));
    assert_eq!(owner.ok("board", json!({ "doneLimit": -3 }))["done"], json!([]));
    let brief = json!({ "id": owner.task(4)["id"], "ref": 4, "title": "A task", "status": "todo", "dueDate": null, "dueTime": null });
    assert_eq!(owner.ok("list_all", json!({ "view": "brief" }))["result"][0], brief);
}

#[test]
fn today_is_the_local_day_from_its_first_instant_to_its_last() {
    for (zone, day, first, next) in [
        ("Pacific/Kiritimati", "2027-03-15", "2027-03-14T10:00:00Z", "2027-03-15T10:00:00Z"),
        ("Pacific/Pago_Pago", "2027-03-15", "2027-03-15T11:00:00Z", "2027-03-16T11:00:00Z"),
        ("America/New_York", "2027-03-14", "2027-03-14T05:00:00Z", "2027-03-15T04:00:00Z"),
        ("Europe/Berlin", "2027-10-31", "2027-10-30T22:00:00Z", "2027-10-31T23:00:00Z"),
        // Havana skips its midnight in March, and has two in November.
        ("America/Havana", "2027-03-14", "2027-03-14T05:00:00Z", "2027-03-15T04:00:00Z"),
        ("America/Havana", "2027-11-07", "2027-11-07T04:00:00Z", "2027-11-08T05:00:00Z"),
    ] {
        let owner = World::new().owner();
        owner.ok("update_settings", json!({ "timezone": zone }));
        let (first, next) = (at(first), at(next));
        for (number, instant) in (1..).zip([first - 1, first, next - 1, next]) {
            owner.world.now.set(instant);
            let task = owner.ok("add_task", json!({ "title": "x", "dueDate": "today" }));
            assert_eq!(task["dueDate"] == day, number == 2 || number == 3, "{zone} {number}");
            owner.on(number, "complete_task", json!({}));
        }
        for instant in [first, next - 1] {
            let today = owner.ok("list_today", json!({ "at": instant }));
            assert_eq!(
                (&today["date"], each(&today["doneToday"], "ref")),
                (&json!(day), json!([3, 2])),
                "{zone}"
            );
        }
    }
}

#[test]
fn filters_are_combined() {
    let owner = World::new().owner();
    owner.add(json!({ "labels": ["work", "deep"], "priority": "high" }));
    owner.add(json!({ "labels": ["work"], "dueDate": "2027-03-09", "blockedReason": "Parts" }));
    owner.add(json!({ "labels": ["Work", "deeper"], "dueDate": "2027-03-09" }));
    owner.add(json!({ "dueDate": "today", "status": "doing" }));
    owner.add(json!({ "dueDate": "tomorrow" }));
    owner.on(3, "complete_task", json!({}));
    for (filters, found) in [
        (json!({ "labels": ["work"] }), json!([1, 2])),
        (json!({ "labels": ["deep", "work"] }), json!([1])),
        (json!({ "priority": "high" }), json!([1])),
        (json!({ "dueBefore": "today" }), json!([2, 3])),
        (json!({ "dueAfter": "2027-03-09", "dueBefore": "tomorrow" }), json!([4])),
        (json!({ "overdue": true }), json!([2])),
        (json!({ "overdue": false }), json!([1, 3, 4, 5])),
        (json!({ "overdue": true, "at": at("2027-03-11T00:00:00Z") }), json!([2, 4])),
        (json!({ "ready": false }), json!([2, 3])),
        (json!({ "includeDone": false }), json!([1, 2, 4, 5])),
        (json!({ "includeDone": false, "status": ["done", "doing"] }), json!([3, 4])),
    ] {
        let page = owner.ok("list_all", filters.clone());
        assert_eq!(
            (each(&page["result"], "ref"), &page["total"]),
            (found.clone(), &json!(found.as_array().unwrap().len())),
            "{filters}"
        );
    }
    let everything = json!({
        "labels": (0..20).map(|label| label.to_string()).collect::<Vec<_>>(), "query": "x", "priority": "low", "parentId": "#1",
        "dueAfter": "today", "dueBefore": "today", "overdue": false, "ready": true, "includeArchived": true, "projectId": "none",
    });
    assert_eq!(owner.find(everything), json!([]));
    owner.refused("list_all", json!({ "parentId": "#99" })).is("not_found", "#99");
}

#[test]
fn search_ignores_case_in_every_script_and_stays_within_a_field() {
    let owner = World::new().owner();
    owner.add(json!({ "title": "ÉCOLE Straße", "note": "ΟΔΟΣ 100%" }));
    owner.add(json!({ "resumeNote": "МОСКВА", "labels": ["İstanbul"], "plan": "hidden" }));
    for (query, found) in [
        ("école", json!([1])),
        ("e\u{301}cole", json!([1])),
        ("STRASSE", json!([1])),
        (" οδος ", json!([1])),
        ("%", json!([1])),
        ("москва", json!([2])),
        ("istanbul", json!([2])),
        ("_", json!([])),
        ("hidden", json!([])),
        ("straße οδ", json!([])),
    ] {
        assert_eq!(owner.find(json!({ "query": query })), found, "{query}");
    }
}

#[test]
fn a_search_has_the_same_total_however_much_of_it_a_page_holds() {
    let owner = World::new().owner();
    for title in ["Renew passport", "Passport photos", "Pass the port", "Find the old passport"] {
        owner.add(json!({ "title": title }));
    }
    let first = |limit: u8| owner.ok("list_all", json!({ "query": "passport", "limit": limit }));
    for limit in 1..=4 {
        assert_eq!(first(limit)["total"], 3);
    }
    let last =
        owner.ok("list_all", json!({ "query": "passport", "limit": 2, "cursor": first(2)["nextCursor"] }));
    assert_eq!((each(&last["result"], "ref"), &last["total"]), (json!([4]), &json!(3)));
}

#[test]
fn paging_survives_changes_and_refuses_a_cursor_that_is_not_its_own() {
    let owner = World::new().owner();
    for number in 1..=5 {
        owner.add(json!({ "dueDate": "today", "status": if number % 2 == 0 { "doing" } else { "todo" } }));
    }
    let first = owner.ok("list_all", json!({ "limit": 2 }));
    let cursor = first["nextCursor"].as_str().unwrap();
    owner.on(2, "delete_task", json!({}));
    owner.add(json!({}));
    let rest = owner.ok("list_all", json!({ "limit": 3, "cursor": cursor }));
    assert_eq!(each(&rest["result"], "ref"), json!([3, 4, 5]));
    assert_has(&rest, json!({ "total": 5, "nextCursor": null }));
    for arguments in [
        json!({ "cursor": "garbage" }),
        json!({ "cursor": cursor.replacen('M', "N", 1) }),
        json!({ "cursor": cursor, "query": "a" }),
    ] {
        owner.refused("list_all", arguments).is("invalid_argument", "`cursor`");
    }
    owner
        .world
        .stranger()
        .refused("list_all", json!({ "cursor": cursor }))
        .is("invalid_argument", "`cursor`");
}

#[test]
fn long_lists_are_cut_or_refused_and_say_so() {
    let owner = World::new().owner();
    add_many(&owner, 20, json!({ "title": "x", "dueDate": "today" }));
    assert_eq!(owner.find(json!({ "view": "brief" })).as_array().unwrap().len(), 2000);
    owner.add(json!({}));
    owner.refused("list_all", json!({})).is("invalid_argument", "2001 tasks match");
    let today = owner.ok("list_today", json!({ "view": "brief" }));
    assert_eq!(
        (today["today"].as_array().unwrap().len(), &today["truncated"]),
        (500, &json!({ "today": 2000 }))
    );
    assert_eq!(owner.ok("board", json!({ "view": "brief" }))["truncated"], json!({ "todo": 2001 }));
}

#[test]
fn the_largest_tasks_are_saved_and_listed_within_bounds() {
    let owner = World::new().owner();
    add_many(&owner, 1, json!({ "title": "x", "note": "n".repeat(20_000), "plan": "p".repeat(20_000) }));
    assert_eq!(owner.ok("list_all", json!({ "limit": 100 }))["result"][99]["plan"], "p".repeat(20_000));
    owner.refused("list_all", json!({})).is("invalid_argument", "`limit`");
    assert_eq!(owner.find(json!({ "view": "brief" })).as_array().unwrap().len(), 100);
    let board = owner.ok("board", json!({}));
    assert_eq!(
        (each(&board["todo"], "ref"), &board["truncated"]),
        ((1..=99).collect(), &json!({ "todo": 100 }))
    );
}

#[test]
fn search_and_fetch_cite_a_task() {
    let owner = World::new().owner();
    let task = owner.add(
        json!({ "title": "Renew passport", "note": "Photos first", "checklist": [{ "title": "Form" }] }),
    );
    owner.add(json!({ "title": "Old passport photos" }));
    owner.on(2, "delete_task", json!({}));
    owner.on(1, "add_comment", json!({ "text": "Booked" }));
    let citation = json!({ "id": format!("task:{}", task["id"].as_str().unwrap()), "title": "#1 Renew passport", "url": format!("{BASE}/tasks/1") });
    assert_eq!(owner.ok("search", json!({ "query": "photos PASSPORT" })), json!({ "results": [citation] }));
    let most_words = (0..30).map(|word| format!("w{word} ")).collect::<String>();
    assert_eq!(owner.ok("search", json!({ "query": most_words })), json!({ "results": [] }));
    let document = owner.ok("fetch", json!({ "id": citation["id"] }));
    assert_has(&document, citation);
    assert!(
        ["Photos first", "[ ] Form", "Booked"]
            .iter()
            .all(|part| document["text"].as_str().unwrap().contains(part))
    );
}
