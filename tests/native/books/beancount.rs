//! The export, as the real Beancount reads it.

use std::collections::BTreeMap;

use super::random::{Run, Stored};
use super::readers::python;
use super::shop::*;
use crate::support::*;

/// Prints the file's errors, its entries' descriptions by id, and each account's name and balance by its code.
const READER: &str = r#"
import json, sys
from beancount import loader
from beancount.core import data, realization
entries, errors, options = loader.load_string(sys.stdin.buffer.read().decode())
tree, currency = realization.realize(entries), options["operating_currency"][0]
minor = lambda account: realization.get(tree, account).balance.get_currency_units(currency).number.scaleb(int(sys.argv[1]))
print(json.dumps({
    "errors": [error.message for error in errors],
    "title": options["title"],
    "entries": {it.meta["id"]: [str(it.date), it.narration] for it in entries if isinstance(it, data.Transaction)},
    "ledgers": {
        it.meta["code"]: [it.account.split(":")[0], it.meta["name"], format(minor(it.account).normalize(), "f")]
        for it in entries if isinstance(it, data.Open)
    },
}))
"#;

fn read(file: &str, exponent: &Value) -> Value {
    python("beancount==3.2.3", READER, file.as_bytes(), &exponent.to_string())
}

/// A Beancount string is kept to one line.
fn on_one_line(value: &Value) -> String {
    text(value).replace(char::is_control, " ")
}

/// Beancount closes no years, so revenue and expenses are compared over all time.
fn expected(shop: &Shop, books: &Stored) -> Value {
    let ledger = |it: &Value| {
        let (root, sign) = match text(&it["type"]) {
            "asset" => ("Assets", 1),
            "liability" => ("Liabilities", -1),
            "equity" => ("Equity", -1),
            "revenue" => ("Income", -1),
            _ => ("Expenses", 1),
        };
        let page = shop.ok("get_general_ledger", json!({ "ledger_id": it["id"], "limit": 1 }));
        let balance = sign * cents(&page["closing_balance_cents"]);
        (on_one_line(&it["code"]), json!([root, on_one_line(&it["name"]), balance.to_string()]))
    };
    let entry =
        |it: &Value| (text(&it["id"]).to_owned(), json!([it["date"], on_one_line(&it["description"])]));
    json!({
        "errors": [], "title": books.business()["name"],
        "entries": books.entries.iter().map(entry).collect::<BTreeMap<_, _>>(),
        "ledgers": books.all("ledger").iter().map(ledger).collect::<BTreeMap<_, _>>(),
    })
}

#[test]
fn beancount_accepts_random_books_and_agrees_on_every_balance() {
    for (seed, is_large) in [(100, false), (101, false), (102, true)] {
        let mut run = Run::new(seed, World::new().keeper(json!({})));
        (0..120).for_each(|_| drop(run.step()));
        let (shop, day) = (&run.shop, "2029-01-01");
        // The first two would have one account name, and the others none.
        for (code, name) in [("7:1", "A\"b"), ("7 1", "A\\b"), ("東", "京\n都"), ("é", "lower case")] {
            shop.ok("create_ledger", json!({ "code": code, "name": name, "type": "expense" }));
            shop.entry(day, code, "3000", 1 + code.len() as i64);
        }
        shop.entry(day, "1200", "3000", 10_000_000_000_000);
        for _ in 0..if is_large { 5 } else { 0 } {
            let items =
                vec![json!({ "date": day, "amount_cents": -1, "description": "\"".repeat(300) }); 200];
            shop.ok("create_transactions", json!({ "ledger_id": "1000", "items": items }));
        }
        run.books.refresh(&shop.world);

        let export = shop.ok("export_dataset", json!({ "dataset": "journal", "format": "beancount" }));
        let file = shop.world.request("GET", &text(&export["download_url"]).replace(BASE, ""), &[], "").text;
        assert_eq!(export["content"].as_str(), (!is_large).then_some(file.as_str()));
        let exponent = &shop.ok("get_business_info", json!({}))["currency_exponent"];
        assert_eq!(*exponent, [0, 2, 3][seed as usize % 3]);
        let (found, expected) = (read(&file, exponent), expected(shop, &run.books));
        for part in ["errors", "title", "ledgers", "entries"] {
            assert_eq!(found[part], expected[part]);
        }
    }
}
