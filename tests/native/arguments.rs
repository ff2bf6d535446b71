//! What a tool says of bad arguments, and what it forgives.

use crate::support::*;

#[test]
fn a_refusal_names_the_argument_and_what_is_accepted() {
    let owner = World::new().owner();
    let cases = [
        (json!({ "title": " " }), "`title` must be text of 1 to 500 characters"),
        (json!({ "title": "" }), "`title` is required"),
        (json!({ "title": "😀".repeat(251) }), "got 502 characters"),
        (json!({ "title": 7 }), "`title` must be text of 1 to 500 characters; got 7"),
        (json!({ "due": "today" }), "`due` is not a known argument; accepted: title, note, dueDate"),
        (json!({ "dueDate": "2027-02-30" }), "`dueDate` must be a real day as YYYY-MM-DD"),
        (json!({ "client_id": "x" }), "clientId, dryRun, approvalId."),
        (json!({ "repeat": 5 }), "`repeat` must be an object with every and interval, or an RRULE; got 5"),
        (json!({ "dueDate": "2027-1\t-02" }), "`dueDate` must be a real day"),
        (json!({ "dueDate": "2027-2-3" }), "`dueDate` must be a real day"),
        (json!({ "dueDate": "today", "dueTime": "24:00" }), "`dueTime` must be a time as HH:MM"),
        (json!({ "dueTime": "09:00" }), "`dueTime` needs a `dueDate`"),
        (json!({ "note": null }), "`note` must be text of at most 20000 characters; got null"),
        (json!({ "status": "done" }), "`status` must be one of todo, doing"),
        (
            json!({ "labels": (0..21).map(|n| n.to_string()).collect::<Vec<_>>() }),
            "`labels` must be a list of at most 20 items; got 21",
        ),
        (
            json!({ "links": [{ "url": "javascript:alert(1)" }] }),
            "`links[0].url` must be an http or https URL",
        ),
        (json!({ "checklist": [{ "title": "a" }, { "text": "b" }] }), "`checklist[1].text` is not a known"),
        (json!({ "checklist": [{ "id": "x", "title": "a" }, { "id": "x", "title": "b" }] }), "\"x\" twice"),
        (
            json!({ "reminders": [{ "minutesBefore": 1.5 }] }),
            "must be a whole number from 0 to 10080; got 1.5",
        ),
        (json!({ "reminders": [{ "daysBefore": 1 }] }), "`reminders[0]` must be {minutesBefore} or"),
        (json!({ "repeat": { "every": "day" } }), "`repeat.interval` is required"),
        (json!({ "source": { "kind": "-x", "ref": "1" } }), "`source.kind` must be 1 to 50 letters"),
        (json!({ "parentId": "42" }), "`parentId` must be a task's id, or its number written as \"#42\""),
        (json!({ "parentId": "$1" }), "apply_changes"),
        (json!({ "clientId": "x".repeat(129) }), "`clientId` must be text of 1 to 128"),
    ];
    for (mut arguments, words) in cases {
        arguments.as_object_mut().unwrap().entry("title").or_insert("Fine".into());
        owner.refused("add_task", arguments).is("invalid_argument", words);
    }
    owner
        .refused("update_settings", json!({ "timezone": "Mars/Olympus" }))
        .is("invalid_argument", "`timezone` must be an IANA");
    owner
        .refused("list_all", json!({ "limit": 1e30 }))
        .is("invalid_argument", "`limit` must be a whole number from 1 to 200");
}

#[test]
fn json_that_cannot_be_held_is_refused_by_name() {
    let owner = World::new().owner();
    let deep = format!("{}{}", "[".repeat(100_000), "]".repeat(100_000));
    for value in [deep.as_str(), "1e999", r#""\ud800""#] {
        let params = format!(r#"{{"name":"add_task","arguments":{{"title":"x","labels":{value}}}}}"#);
        let reply = owner.post(
            "/mcp",
            &[],
            format!(r#"{{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{params}}}"#),
        );
        let error = &reply.json["result"]["structuredContent"]["error"];
        assert_eq!(error["code"], "invalid_argument");
        assert!(error["message"].as_str().unwrap().starts_with("`labels` cannot be read"), "{error}");
    }
    assert_eq!(owner.find(json!({})), json!([]));
}

#[test]
fn values_sent_as_strings_are_read_once() {
    let owner = World::new().owner();
    let task = owner.add(json!({
        "title": "[1]", "labels": r#"["a"]"#, "repeat": r#"{"every":"day","interval":"2"}"#, "dueDate": "ToMorrow",
    }));
    assert_has(
        &task,
        json!({ "title": "[1]", "labels": ["a"], "rrule": "FREQ=DAILY;INTERVAL=2", "dueDate": "2027-03-11" }),
    );
    assert_eq!(owner.find(json!({ "limit": "1", "includeDone": "false" })), json!([1]));
    let cleared = owner.on(1, "update_task", json!({ "dueDate": "null", "repeat": "null", "note": "null" }));
    assert_has(&cleared, json!({ "dueDate": null, "repeat": null, "note": "null" }));
}

#[test]
fn an_empty_string_is_an_omission_and_clears_nothing() {
    let owner = World::new().owner();
    let task = owner.add(json!({ "note": "Keep", "dueDate": "today", "labels": ["a"] }));
    let blanks =
        json!({ "title": "", "note": "", "dueDate": "", "labels": "", "projectId": "", "clientId": "" });
    assert_eq!(owner.on(1, "update_task", blanks), task);
    assert_eq!(owner.find(json!({ "cursor": "", "query": "", "projectId": "", "status": [] })), json!([1]));
}

#[test]
fn text_comes_back_as_it_was_given() {
    let owner = World::new().owner();
    let text = "a\0b \"q\" \\ \n\t\u{2028} %_? ?1 😀 '); --";
    let task = owner.add(json!({ "title": text, "note": format!(" {text} "), "labels": [text] }));
    assert_has(&owner.task(1), json!({ "title": text, "note": task["note"], "labels": [text] }));
    assert_eq!(owner.ok("list_all", json!({ "query": text, "labels": [text] }))["result"][0]["title"], text);
    assert_eq!(owner.ok("list_events", json!({}))["events"][0]["title"], text);
}

#[test]
fn labels_name_their_true_limit() {
    let owner = World::new().owner();
    for labels in [json!("a"), json!(vec!["a"; 201])] {
        owner
            .refused("add_task", json!({ "title": "A", "labels": labels }))
            .is("invalid_argument", "at most 20 items");
    }
}
