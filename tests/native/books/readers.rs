//! Other programs, which read what Daybook writes.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::Mutex;
use std::{env, fs, thread};

use crate::support::*;

/// Prints each tab's rows. A cell is its type, its value and, unless it is text, its format.
const WORKBOOK: &str = r#"
import io, json, sys, openpyxl
cell = lambda it: None if it.value is None else it.value if it.data_type == "s" else [it.data_type, str(it.value), it.number_format]
book = openpyxl.load_workbook(io.BytesIO(sys.stdin.buffer.read()))
print(json.dumps({tab.title: [[cell(it) for it in row] for row in tab.iter_rows()] for tab in book}))
"#;

/// What it prints, which must come with no complaint.
fn output(command: &mut Command, input: &[u8]) -> Vec<u8> {
    let started = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
    let mut child = started.unwrap_or_else(|error| panic!("{command:?} did not start: {error}"));
    let mut stdin = child.stdin.take().unwrap();
    let output = thread::scope(|scope| {
        scope.spawn(move || stdin.write_all(input));
        child.wait_with_output().unwrap()
    });
    let complaint = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && complaint.is_empty(), "{command:?} failed: {complaint}");
    output.stdout
}

/// The JSON that a script prints. Its package is installed when it is first needed.
pub fn python(package: &str, script: &str, input: &[u8], argument: &str) -> Value {
    static INSTALLING: Mutex<()> = Mutex::new(());
    let cache = env::var("TOOL_CACHE").unwrap_or(env!("CARGO_TARGET_TMPDIR").into());
    let root = Path::new(&cache).join(package.replace("==", "-"));
    let installing = INSTALLING.lock().unwrap();
    if !root.join("installed").exists() {
        let succeeds = |command: &mut Command| command.status().is_ok_and(|status| status.success());
        assert!(succeeds(Command::new("python3").args(["-m", "venv"]).arg(&root)), "no venv for {package}");
        assert!(
            succeeds(Command::new(root.join("bin/pip")).args(["install", "--quiet", package])),
            "no {package}"
        );
        fs::write(root.join("installed"), "").unwrap();
    }
    drop(installing);
    serde_json::from_slice(&output(
        Command::new(root.join("bin/python")).args(["-c", script, argument]),
        input,
    ))
    .unwrap()
}

/// By tab, as openpyxl reads it. Text is a string, and any other cell is `[type, value, format]`.
pub fn workbook(bytes: &[u8]) -> Value {
    python("openpyxl==3.1.5", WORKBOOK, bytes, "")
}

/// Each page's lines as poppler reads them, with single spaces.
pub fn pdf_pages(bytes: &[u8]) -> Vec<Vec<String>> {
    let text =
        String::from_utf8(output(Command::new("pdftotext").args(["-layout", "-", "-"]), bytes)).unwrap();
    let line = |line: &str| line.split_whitespace().collect::<Vec<_>>().join(" ");
    text.split_terminator('\u{c}')
        .map(|page| page.lines().map(line).filter(|it| !it.is_empty()).collect())
        .collect()
}

/// The first page as poppler draws it.
pub fn pdf_picture(bytes: &[u8]) -> Vec<u8> {
    output(Command::new("pdftoppm").args(["-gray", "-r", "72", "-l", "1", "-"]), bytes)
}

pub fn csv_rows(bytes: &[u8]) -> Vec<Vec<String>> {
    let rows = csv::ReaderBuilder::new().has_headers(false).from_reader(bytes).into_records();
    rows.map(|row| row.unwrap().iter().map(Into::into).collect()).collect()
}
