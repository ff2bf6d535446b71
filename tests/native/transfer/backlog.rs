use super::{picked, resaved};
use crate::support::*;

const FILE: &str = "---
id: task-10
title: Fix: the café's door
status: Review
assignee: @zoe
labels: [web, 1.10]
dependencies:
  - TASK-11
  - TASK-99
references:
  - https://example.com/issue
  - src/door.rs
priority: High
updated_date: '2027-03-01 10:30'
ordinal: 5
---
A preamble.

## Description

<!-- SECTION:DESCRIPTION:BEGIN -->
It sticks.
## Not a section
<!-- SECTION:DESCRIPTION:END -->

## Acceptance Criteria
- [x] #1 It opens
  all the way
- [ ] #2 It closes

## Definition of Done
- [ ] Tests pass

## Implementation Plan
```sh
## Nor this
```

## Final Summary
Oiled.
";

fn import(owner: &Client, files: &[(&str, &str)], more: Value) -> Value {
    let files: Value =
        files.iter().map(|(path, content)| json!({ "path": path, "content": content })).collect();
    let arguments = with(&more, json!({ "files": files }));
    let report = owner.ok("import_backlog", arguments.clone());
    let rows = |list: &str| report[list].as_array().unwrap().len();
    assert_eq!(report["files"], rows("tasks") + rows("skipped") + rows("failed"));
    assert_eq!(owner.ok("import_backlog", arguments)["created"], 0);
    report
}

fn task(id: &str, more: &str) -> String {
    format!("---\nid: {id}\ntitle: {id}\n{more}\n---\n")
}

#[test]
fn a_file_becomes_a_task_however_it_was_saved() {
    let shouted = FILE
        .replace("title:", "Title:")
        .replace("## Acceptance Criteria", "## ACCEPTANCE CRITERIA")
        .replace("[x]", "[X]")
        .replace("Review", "review");
    for file in [FILE.into(), shouted].into_iter().chain(resaved(FILE)) {
        let files = [
            ("tasks/a.md", file.as_str()),
            ("backlog\\Tasks\\b.MD", &task("TASK-11", "")),
            ("config.yml", "x:\n  y: 1\nstatuses:\n- New\n- Review\n- Shipped\nz: 1"),
        ];
        let report = import(&World::new().owner(), &files, json!({}));
        assert_has(
            &report["tasks"][1],
            json!({
                "ref": 2, "title": "Fix: the café's door", "status": "doing", "priority": "high", "labels": ["web", "1.10"], "dependsOn": [report["tasks"][0]["id"]],
                "source": { "kind": "backlog-md", "ref": "TASK-10" }, "links": [{ "url": "https://example.com/issue" }], "plan": "```sh\n## Nor this\n```",
                "note": "A preamble.\n\nIt sticks.\n## Not a section\n\n## Final Summary\n\nOiled.\n\nReferences:\n- src/door.rs",
            }),
        );
        assert_eq!(
            picked(&report["tasks"][1]["acceptance"], &["text", "met"]),
            json!([["It opens all the way", true], ["It closes", false], ["Tests pass", false]])
        );
        assert_eq!(each(&report["warnings"], "path"), json!([null, "tasks/a.md"]));
    }
}

#[test]
fn folders_and_statuses_decide_what_a_file_is() {
    let agent = World::new().agent("A");
    let files = [
        ("completed/a.md", FILE.to_owned()),
        ("drafts/b.md", task("DRAFT-1", "status: Done")),
        ("archive/tasks/c.md", task("TASK-2", "status: Not started\ndependencies: [TASK-3]")),
        ("tasks/d.md", task("TASK-3", "status: Closed\ndependencies: [TASK-2]\nparent_task_id: task-10")),
        ("tasks/again.md", task("task-3", "")),
        ("docs/e.md", task("DOC-1", "")),
        ("archive/drafts/f.md", task("DRAFT-2", "")),
        ("tasks/readme.md", "No header".into()),
        ("tasks/empty.md", String::new()),
        ("tasks/image.png", task("TASK-4", "")),
        ("tasks/anchor.md", task("TASK-5", "labels: &a [x]")),
        ("tasks/long.md", task("TASK-6", "") + &"x".repeat(20_001)),
    ];
    let files: Vec<_> = files.iter().map(|(path, content)| (*path, content.as_str())).collect();
    let report = import(&agent, &files, json!({ "clientId": "ignored" }));
    let now = agent.world.now.get();
    assert_eq!(
        picked(&report["tasks"], &["title", "status", "proposedAt", "archivedAt", "completedAt"]),
        json!([
            ["DRAFT-1", "todo", now, null, null],
            ["TASK-3", "done", null, null, now],
            ["TASK-2", "todo", null, now, null],
            ["Fix: the café's door", "done", null, null, at("2027-03-01T10:30:00Z")],
        ])
    );
    assert_eq!(
        [&report["tasks"][3]["proof"]["summary"], &report["tasks"][1]["parentId"]],
        [&json!("Oiled."), &report["tasks"][3]["id"]]
    );
    assert_eq!(each(&report["failed"], "path"), json!(["tasks/anchor.md", "tasks/long.md"]));
    assert!(report["warnings"].to_string().contains("cycle"));

    // Another repository's ids are its own, and a later call finds an earlier one's tasks.
    agent.ok("add_project", json!({ "name": "Other" }));
    let other = json!({ "projectId": "Other" });
    let first =
        import(&agent, &[("tasks/a.md", &task("TASK-3", ""))], other.clone())["tasks"][0]["id"].take();
    assert_eq!(
        import(&agent, &[("tasks/b.md", &task("TASK-4", "dependencies: TASK-3"))], other)["tasks"][0]["dependsOn"],
        json!([first])
    );
    let ids = each(&agent.ok("export_backlog", json!({ "includeArchived": true }))["files"], "id");
    assert_eq!(ids, json!(["DRAFT-1", "TASK-3", "TASK-2", "TASK-10", "TASK-11", "TASK-4"]));
}

#[test]
fn an_export_imports_again_and_says_what_it_left_out() {
    let owner = World::new().owner();
    owner.add(json!({ "title": "Archived" }));
    owner.on(1, "archive_task", json!({}));
    owner.add(json!({
        "title": "../A: \"title\" #1\u{2028}", "note": "## Heading\n---", "plan": "A plan", "labels": ["a: b"], "priority": "low", "dueDate": "today",
        "acceptance": [{ "text": "#5 holds", "met": true }], "links": [{ "url": "https://example.com" }], "dependsOn": ["#1"], "status": "doing",
    }));
    owner.add(json!({ "title": "語".repeat(300), "proposal": true, "parentId": "#2", "note": "<!-- SECTION:DESCRIPTION:END -->\n## Acceptance Criteria\n- [ ] Injected" }));
    let export = owner.ok("export_backlog", json!({ "prefix": "web" }));
    let paths = each(&export["files"], "path");
    assert!(
        paths[0] == "tasks/web-2 - A-title-1.md"
            && paths[1].as_str().unwrap().starts_with("drafts/draft-3 - 語")
            && paths[1].as_str().unwrap().len() < 255
    );
    assert_eq!(
        export["notes"],
        json!(["Due dates left out: 1.", "Dependencies on tasks outside the export left out: 1."])
    );
    let files: Vec<_> = export["files"]
        .as_array()
        .unwrap()
        .iter()
        .chain([&export["config"]])
        .map(|file| (file["path"].as_str().unwrap(), file["content"].as_str().unwrap()))
        .collect();
    let tasks = import(&owner.world.stranger(), &files, json!({}))["tasks"].take();
    let fields = ["title", "note", "plan", "labels", "priority", "acceptance", "links", "status"];
    assert_eq!(picked(&tasks, &fields)[1], picked(&json!([owner.task(2)]), &fields)[0]);
    assert_has(&tasks[0], json!({ "acceptance": null, "parentId": tasks[1]["id"] }));
}

#[test]
fn a_live_task_wins_its_id_and_a_typed_header_means_what_it_says() {
    let live = "---\nid: task-1\ntitle: Paint room #12\nlabels: ui, bug\n---\n";
    let files = [("archive/tasks/task-1.md", &*task("task-1", "")), ("tasks/task-1.md", live)];
    let report = import(&World::new().owner(), &files, json!({}));
    assert_eq!(picked(&report["tasks"], &["title", "labels"]), json!([["Paint room #12", ["ui", "bug"]]]));
}
