//! The walk-through in the docs runs as it is written.

use std::collections::HashMap;

use crate::support::*;

#[test]
fn the_guide_leads_to_the_figures_that_it_gives() {
    let (owner, guide) = (World::new().keeper(json!({})), include_str!("../../../docs/bookkeeping.md"));
    let blocks =
        guide.split("```js\n").skip(1).map(|rest| rest.split_once("```").unwrap().0.replace("\n  ", ""));
    // `<Acme>` stands for the id of the last record with that name, number or description.
    let (mut ids, mut figures) = (HashMap::<String, String>::new(), 0);
    for line in blocks.collect::<String>().lines() {
        let (call, figure) = line.split_once(" // ").unzip();
        let (tool, arguments) = call.unwrap_or(line).split_once(' ').unwrap();
        let arguments =
            ids.iter().fold(arguments.to_owned(), |text, (name, id)| text.replace(&format!("<{name}>"), id));
        let result = owner.ok(tool, serde_json::from_str(&arguments).unwrap());
        assert_eq!(result.get("warnings"), None, "{tool}");
        let record = result.pointer("/items/0").unwrap_or(&result);
        let names = ["/name", "/number", "/description", "/line_items/0/description"]
            .map(|path| record.pointer(path)?.as_str());
        ids.extend(
            names.into_iter().flatten().map(|name| (name.into(), record["id"].as_str().unwrap().into())),
        );
        if let Some((field, amount)) = figure.and_then(|figure| figure.split_once(": ")) {
            assert_eq!(result[field].to_string(), amount, "{field}");
            figures += 1;
        }
    }
    assert_eq!(figures, 3);
    assert_eq!(owner.ok("get_ledger", json!({ "ledger_id": "3900" }))["balance_cents"], 0);
}
