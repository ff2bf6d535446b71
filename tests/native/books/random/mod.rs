//! Long random runs of every tool that writes, with the books checked after each call.
//!
//! `SEED=n cargo test books::random` replays one run, and `SEEDS=n` makes more of them.

mod banking;
mod chooser;
mod documents;
mod imports;
mod invariants;
mod ledger;
mod matching;
mod oracle;
mod reconciliation;
mod stored;
mod uploads;

use std::collections::BTreeMap;
use std::thread;

use chrono::DateTime;
use fastrand::Rng;

use super::shop::*;
use crate::support::*;
use chooser::Chooser;
pub use stored::Stored;

const SEEDS: u64 = 10;
const STEPS: usize = 150;

/// The writing tools that touch no entry, line or document.
#[rustfmt::skip]
const APART: &[&str] = &[
    "create_business", "set_business_member", "export_dataset",
    "save_firm", "remove_firm", "mark_attention_read", "mark_all_attention_read",
    "generate_report", "export_customers", "export_vendors",
    "generate_upload_url", "start_background_job", "dismiss_anomaly",
];

/// Random books in the making.
pub struct Run {
    pub shop: Shop,
    pub books: Stored,
    seed: u64,
    random: Rng,
    calls: Vec<String>,
}

impl Drop for Run {
    fn drop(&mut self) {
        if thread::panicking() {
            eprintln!("{}\nSEED={} replays these calls.", self.calls.join("\n"), self.seed);
        }
    }
}

impl Run {
    /// Any three seeds in a row have currencies of 0, 2 and 3 decimals.
    pub fn new(seed: u64, client: Client) -> Self {
        let (mut random, mut books) = (Rng::with_seed(seed), Stored::default());
        let settings = json!({
            "name": "The \"Fern\" \\ Studio", "currency": (["JPY", "USD", "KWD"][seed as usize % 3]),
            "tax_recoverable": seed.is_multiple_of(2), "fiscal_year_start": random.u8(1..=12),
        });
        let shop = Shop::of(client, settings);
        shop.ok("create_bank_account", json!({ "name": "Card", "kind": "card" }));
        shop.customer("Acme");
        shop.vendor("Elm");
        shop.world.db.connection.execute_batch(invariants::APPEND_ONLY).unwrap();
        books.refresh(&shop.world);
        Self { shop, books, seed, random, calls: Vec::new() }
    }

    fn chooser(&mut self) -> Chooser<'_> {
        let today = DateTime::from_timestamp_millis(self.shop.world.now.get()).unwrap().date_naive();
        Chooser { random: &mut self.random, books: &self.books, today }
    }

    fn choose(&mut self) -> (String, Value) {
        let operations = [
            documents::OPERATIONS,
            banking::OPERATIONS,
            ledger::OPERATIONS,
            matching::OPERATIONS,
            imports::OPERATIONS,
            uploads::OPERATIONS,
            reconciliation::OPERATIONS,
        ]
        .concat();
        let weighted: Vec<_> = operations.iter().flat_map(|(weight, it)| (0..*weight).map(|_| *it)).collect();
        let made =
            self.calls.iter().filter_map(|call| Some(call.split_once(' ')?.0.to_owned())).collect::<Vec<_>>();
        let mut chooser = self.chooser();
        // Now and then the least used of several, so that no tool is left out however many there are.
        let draws = if chooser.chance(25) { 12 } else { 1 };
        let drawn = std::iter::repeat_with(|| chooser.one_of(&weighted)(&mut chooser)).flatten().take(draws);
        drawn.min_by_key(|(tool, _)| made.iter().filter(|known| *known == tool).count()).unwrap()
    }

    /// Makes one call, after its dry run. Gives its tool, and whether it was taken.
    pub fn step(&mut self) -> (String, bool) {
        let (tool, arguments) = self.choose();
        self.calls.push(format!("{tool} {arguments}"));
        let (shop, known, closed) =
            (&self.shop, self.books.entries.len(), self.books.closed_through().to_owned());
        let written = || shop.world.db.connection.total_changes();
        let before = written();
        let rehearsed = shop.call(&tool, with(&arguments, json!({ "dry_run": true })));
        assert_eq!(written(), before, "a dry run saved something");
        let outcome = shop.call(&tool, arguments);
        let [rehearsed, outcome] = [rehearsed, outcome].map(|it| it.unwrap_or_else(|refusal| refusal.error));
        assert_eq!(rehearsed["reason_code"], outcome["reason_code"]);
        if let Some(code) = outcome["reason_code"].as_str().filter(|code| *code != "PARTIAL_SUCCESS") {
            let rules =
                ["INVALID_STATE", "VALIDATION_ERROR", "PERIOD_CLOSED", "POSSIBLE_DUPLICATE", "NOT_FOUND"];
            assert!(rules.contains(&code), "{outcome} {:?}", shop.world.log.borrow().last());
            assert_eq!(written(), before, "a refusal saved something");
            self.calls.push(format!("  refused: {}", outcome["error"]));
            return (tool, false);
        }
        self.books.refresh(&shop.world);
        let posted = &self.books.entries[known..];
        assert!(posted.iter().all(|entry| *text(&entry["date"]) > *closed));
        let gists = |entries: &[Value]| entries.iter().map(|it| gist(&self.books, it)).collect::<Vec<_>>();
        assert_eq!(gists(list(&rehearsed["entries"])), gists(posted));
        if outcome.get("poll_tool").is_some() {
            let job = shop.awaited(&outcome);
            assert!(
                job["finished_at"].is_string() && job["error"]["reason_code"] != "UNKNOWN_ERROR",
                "{job}"
            );
            self.books.refresh(&shop.world);
            assert!(self.books.entries[known..].iter().all(|entry| *text(&entry["date"]) > *closed));
        }
        shop.world.now.update(|now| now + self.random.i64(0..3 * DAY));
        // The first call after a while notes that the key is in use, which would pass for a write.
        shop.ok("list_my_businesses", json!({}));
        (tool, true)
    }
}

/// An entry without its fresh ids.
fn gist(books: &Stored, entry: &Value) -> Value {
    let code = |it: &Value| it.get("code").unwrap_or_else(|| &books.ledger(&it["ledger_id"])["code"]).clone();
    let postings: Vec<_> = list(&entry["line_entries"]).iter().map(|it| (code(it), signed(it))).collect();
    json!([
        entry["date"],
        entry["description"],
        entry["source"],
        entry["contact_id"],
        entry["reverses"],
        postings
    ])
}

fn checked_run(seed: u64) -> Vec<(String, bool)> {
    let mut run = Run::new(seed, World::new().keeper(json!({})));
    let mut filed: Option<(String, Vec<Value>)> = None;
    let step = |_| {
        let (tool, is_taken) = run.step();
        // A refusal has been shown to write nothing, so all that held before it still does.
        if is_taken {
            let mut days = [run.chooser().any_day(), run.chooser().any_day()];
            days.sort();
            let (shop, closed) = (&run.shop, run.books.closed_through());
            invariants::check(shop, &run.books, &days[0], &days[1]);
            reconciliation::check(shop, &run.books);
            if let Some((end, reports)) = filed.as_ref().filter(|(end, _)| **end <= *closed) {
                assert_eq!(invariants::filed_reports(shop, end), *reports, "a closed period changed");
            }
            if filed.as_ref().is_none_or(|(end, _)| end != closed) {
                filed =
                    (!closed.is_empty()).then(|| (closed.into(), invariants::filed_reports(shop, closed)));
            }
        }
        (tool, is_taken)
    };
    (0..STEPS).map(step).collect()
}

#[test]
fn random_books_keep_every_invariant() {
    let setting = |name| std::env::var(name).ok().map(|number| number.parse::<u64>().unwrap());
    if let Some(seed) = setting("SEED") {
        checked_run(seed);
        return;
    }
    let half = |first| {
        (first..setting("SEEDS").unwrap_or(SEEDS)).step_by(2).flat_map(checked_run).collect::<Vec<_>>()
    };
    let calls = thread::scope(|scope| {
        [0, 1].map(|first| scope.spawn(move || half(first))).map(|it| it.join().unwrap()).concat()
    });

    let mut counts = BTreeMap::<_, [usize; 2]>::new();
    calls
        .iter()
        .for_each(|(tool, is_taken)| counts.entry(tool.as_str()).or_default()[usize::from(*is_taken)] += 1);
    let taken = calls.iter().filter(|(_, is_taken)| *is_taken).count();
    println!("{taken} of {} calls were taken. Refused and taken: {counts:?}", calls.len());
    assert!(taken * 100 > calls.len() * 80);
    let writers = daybook::books::TOOLS
        .iter()
        .copied()
        .flatten()
        .filter(|tool| !tool.is_read_only())
        .map(|tool| tool.about.name);
    let is_seldom = |tool: &&str| counts.get(tool).is_none_or(|[_, taken]| *taken < 3);
    let seldom: Vec<_> = writers.filter(|tool| !APART.contains(tool)).filter(is_seldom).collect();
    assert!(seldom.is_empty(), "{seldom:?}");
}
