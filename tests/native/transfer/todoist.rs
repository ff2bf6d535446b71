use super::{picked, resaved};
use crate::support::*;

const FILE: &str = "TYPE,CONTENT,DESCRIPTION,PRIORITY,INDENT,AUTHOR,DATE,DATE_LANG,DEADLINE
meta,view_style=list,,,,,,,
task,Repot the basil @garden,\"From the shed;\nthe big pot\",1,1,Zoë (1),2027-04-20,en,
task,Buy compost,,4,2,,,,2027-04-13
note,Peat-free,,,,,,,
task,Find the bags,,4,3,,,,
,,,,,,,,
section,Café,,,,,,,
task,Water,,2,1,,every monday at 9am,en,
task,Water,,2,1,,every monday at 9am,en,
";

fn read(file: &str) -> Value {
    let owner = World::new().owner();
    let tasks = owner.import(file)["tasks"].take();
    let parent = |task: &Value| {
        tasks
            .as_array()
            .unwrap()
            .iter()
            .find(|other| other["id"] == task["parentId"])
            .map(|other| other["ref"].clone())
    };
    let named: Value =
        tasks.as_array().unwrap().iter().map(|task| with(task, json!({ "parent": parent(task) }))).collect();
    picked(&named, &["title", "note", "labels", "priority", "parent", "dueDate", "dueTime", "rrule"])
}

#[test]
fn a_template_gives_the_same_tasks_however_it_was_saved() {
    let water =
        json!(["Water", null, ["Café"], "medium", null, "2027-03-15", "09:00", "FREQ=WEEKLY;BYDAY=MO"]);
    let tasks = json!([
        [
            "Repot the basil",
            "From the shed;\nthe big pot",
            ["garden"],
            "high",
            null,
            "2027-04-20",
            null,
            null
        ],
        ["Buy compost", "Peat-free", [], null, 1, "2027-04-13", null, null],
        ["Find the bags", null, [], null, 2, null, null, null],
        water,
        water,
    ]);
    let respelled = [
        FILE.into(),
        FILE.replace(',', ";"),
        FILE.replace(',', "\t"),
        format!("sep=,\nMy \"project\n\n{FILE}"),
        FILE.replace("TYPE,CONTENT", " Type , content")
            .replace("task,", "Task,")
            .replace(",1,1,", ",1.0,1.0,"),
        FILE.replace("2027-04-20", "46497"),
        FILE.replace(",\"From", ", \"From"),
        FILE.replace("2027-04-20", "20.04.2027").replace("2027-04-13", "4/13/27"),
        FILE.replace("2027-04-20", "2027-04-20 00:00:00").replace("2027-04-13", "13-Apr-27"),
    ];
    for file in respelled.into_iter().chain(resaved(FILE)) {
        assert_eq!(read(&file), tasks, "{file}");
    }
}

/// Today is Wednesday 10 March 2027.
#[test]
fn english_dates_become_schedules_and_anything_else_a_warning() {
    let cases = [
        ("tomorrow at 6:30 PM", "2027-03-11 18:30"),
        ("Friday", "2027-03-12"),
        ("next fri @ 9", "2027-03-19 09:00"),
        ("in 2 weeks", "2027-03-24"),
        ("Oct 5 2027 noon", "2027-10-05 12:00"),
        ("Tue, 5th of January", "2027-01-05"),
        ("2027-05-06T14:00:00", "2027-05-06 14:00"),
        ("12am", "2027-03-10 00:00"),
        ("daily", "2027-03-10 FREQ=DAILY"),
        ("every! 3 days", "2027-03-10 FREQ=DAILY;INTERVAL=3 completion"),
        ("every 2 months", "2027-03-10 FREQ=MONTHLY;INTERVAL=2"),
        ("every other month", "2027-03-10 FREQ=MONTHLY;INTERVAL=2"),
        ("every 3rd month", "2027-03-10 FREQ=MONTHLY;INTERVAL=3"),
        ("every second week", "2027-03-10 FREQ=WEEKLY;INTERVAL=2"),
        ("every 3rd of the month", "2027-04-03 FREQ=MONTHLY;BYMONTHDAY=3"),
        ("every third day of the month", "2027-04-03 FREQ=MONTHLY;BYMONTHDAY=3"),
        ("every third day", "not understood"),
        ("28 Dec", "2026-12-28"),
        ("every workday at 8:15", "2027-03-10 08:15 FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR"),
        ("every Mon, Thurs and Sat", "2027-03-11 FREQ=WEEKLY;BYDAY=MO,TH,SA"),
        ("every other tuesday", "2027-03-16 FREQ=WEEKLY;INTERVAL=2;BYDAY=TU"),
        ("every 2 weeks on friday", "2027-03-12 FREQ=WEEKLY;INTERVAL=2;BYDAY=FR"),
        ("every 15th", "2027-03-15 FREQ=MONTHLY;BYMONTHDAY=15"),
        ("every month on the 1st", "2027-04-01 FREQ=MONTHLY;BYMONTHDAY=1"),
        ("every last day", "2027-03-31 FREQ=MONTHLY;BYMONTHDAY=-1"),
        ("every 2nd monday of the month", "2027-04-12 FREQ=MONTHLY;BYDAY=2MO"),
        ("every Jan 27", "2028-01-27 FREQ=YEARLY"),
        ("every week starting 1 April until 2027-06-01", "2027-04-01 FREQ=WEEKLY;UNTIL=20270601"),
        ("5/6/2027", "could have the day or the month first"),
        ("30 Feb", "not understood"),
        ("every 3 hours", "not understood"),
        ("every day for 3 weeks", "not understood"),
        ("every day at 9am and 5pm", "not understood"),
        ("every 2, 15", "not understood"),
    ];
    let owner = World::new().owner();
    for (text, wanted) in cases {
        let report = owner.import(&format!("TYPE,CONTENT,DATE\ntask,A task,\"{text}\""));
        let task = &report["tasks"][0];
        let read = [&task["dueDate"], &task["dueTime"], &task["rrule"], &task["repeat"]["from"]]
            .into_iter()
            .filter_map(Value::as_str)
            .collect::<Vec<_>>()
            .join(" ");
        match report["warnings"][0].as_str() {
            None => assert_eq!(read, wanted, "{text}"),
            Some(warning) => assert!(
                warning.contains(wanted) && read.is_empty() && task["note"] == format!("Due: {text}"),
                "{text}: {warning}"
            ),
        }
    }
    let shown_by_another =
        owner.import("TYPE,CONTENT,DATE,DATE_LANG\ntask,A,5/6/2027,\ntask,B,25/6/2027,\ntask,C,5 mar,es");
    assert_eq!(each(&shown_by_another["tasks"], "dueDate"), json!(["2027-06-05", "2027-06-25", null]));
    let of_two_languages =
        owner.import("TYPE,CONTENT,DATE,DATE_LANG\ntask,D,5/6/2027,fr\ntask,E,4/13/2027,en");
    assert_eq!(each(&of_two_languages["tasks"], "dueDate"), json!([null, "2027-04-13"]));
    let endless = owner.import(&format!("TYPE,CONTENT,DATE\ntask,F,{}", "mon ".repeat(100_000)));
    assert_eq!(each(&endless["failed"], "title"), json!(["F"]));
}

#[test]
fn a_task_is_known_again_after_a_spreadsheet_has_respelled_its_date() {
    let owner = World::new().owner();
    let created = |date: &str| owner.import(&format!("TYPE,CONTENT,DATE\ntask,Pay,{date}"))["created"].take();
    assert_eq!(["2027-04-13", "4/13/27", "13-Apr-27", "46490", "2028-04-13"].map(created), [1, 0, 0, 0, 1]);
    assert_eq!(["Jun 5", "5-Jun", "tomorrow"].map(created), [1, 0, 1]);
    owner.world.pass(300 * DAY);
    assert_eq!(["Jun 5", "tomorrow"].map(created), [0, 0]);
}

#[test]
fn a_misplaced_quote_or_separator_is_named_and_too_many_rows_are_refused() {
    let owner = World::new().owner();
    for (rows, words) in [
        ("task,One,\"big pot,4,\ntask,Two,,4,", "is not closed"),
        ("task,One,\"big pot,4,\ntask,Two,\",4,", "Is its quote closed?"),
        ("task,Eggs, milk,,4,", "more cells than the header"),
        (&"x\n".repeat(2001), "over 2000 entries"),
    ] {
        let file = format!("TYPE,CONTENT,DESCRIPTION,PRIORITY,DATE_LANG\n{rows}");
        let reply = owner.rest("POST", "import", json!({ "content": file }), &[]);
        assert!(reply.text.contains(words), "{}", reply.text);
    }
}

#[test]
fn every_odd_row_is_accounted_for() {
    let report = World::new()
        .owner()
        .import("TYPE,CONTENT,PRIORITY\nnote,Stray,\ntask,,1\nheading,What,\ntask,Eggs, milk,4\ntask,Fine,4");
    assert_eq!(
        ["tasks", "skipped", "failed"].map(|list| each(&report[list], "title")),
        [json!(["Fine"]), json!(["Stray", "What"]), json!(["", "Eggs"])]
    );
}

#[test]
fn the_console_previews_an_upload_in_any_encoding_and_then_imports_it() {
    let world = World::new();
    let browser = Browser::signed_in(&world);
    let language = std::cell::Cell::new("en-GB,en;q=0.9");
    let upload = |action: &str, name: &str, content: &[u8]| {
        let part = |name: &str| format!("--cut\r\nContent-Disposition: form-data; name={name}\r\n\r\n");
        let head = format!("{}{}\r\n{}{action}\r\n{}", part("csrf"), browser.csrf(), part("do"), part(name));
        browser
            .send(
                "POST",
                "/import",
                &[("content-type", "multipart/form-data; boundary=cut"), ("accept-language", language.get())],
                [head.as_bytes(), content, b"\r\n--cut--"].concat(),
            )
            .text
    };
    let text = "TYPE;CONTENT\r\ntask;Réserver le café près de la gare\r\n";
    let utf16: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let previews = [text.as_bytes(), &encoding_rs::WINDOWS_1252.encode(text).0, &utf16]
        .map(|bytes| upload("import_files?dryRun=true", "file; filename=\"a.csv\"", bytes));
    assert!(
        previews.iter().all(|page| page.contains("Import 1 task") && page.contains(">Réserver le café près"))
            && world.db.count("tasks") == 0
    );
    let short = encoding_rs::WINDOWS_1252.encode("TYPE;CONTENT\ntask;Pay £5").0;
    let folded = b"BEGIN:VCALENDAR\r\nBEGIN:VTODO\r\nSUMMARY:Caf\xC3\r\n \xA9\r\nEND:VTODO\r\nEND:VCALENDAR";
    let preview = |name: &str, bytes: &[u8]| {
        upload("import_files?dryRun=true", &format!("file; filename=\"{name}\""), bytes)
    };
    assert!(preview("a.csv", &short).contains(">Pay £5<") && preview("a.ics", folded).contains(">Café<"));
    assert!(preview("backlog/assets/a.png", &vec![7; 4 << 20]).contains("is not a Daybook JSON export"));
    for (tag, encoding, title) in [
        ("pl-PL", encoding_rs::WINDOWS_1250, "Zapłać rachunek za prąd i wyślij potwierdzenie księgowej"),
        ("ru", encoding_rs::WINDOWS_1251, "Оплатить счёт за свет"),
    ] {
        language.set(tag);
        assert!(
            preview("a.csv", &encoding.encode(&format!("TYPE;CONTENT\ntask;{title}")).0).contains(title),
            "{title}"
        );
    }
    let files = between(&previews[1], "name=\"files\" value=\"", "\"").replace("&quot;", "\"");
    assert!(upload("import_files", "files", files.as_bytes()).contains("1 task added"));
    assert_eq!(world.owner().task(1)["title"], "Réserver le café près de la gare");
}
