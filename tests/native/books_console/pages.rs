//! What must hold of every page, found by following every link.

use std::collections::BTreeMap;

use super::*;

const MARKUP: &str = "<i>\"x\"</i>";

/// With one of each kind of record, and markup in every text.
fn furnished() -> Office {
    let texts = json!({ "name": MARKUP, "address": MARKUP, "tax_id": MARKUP });
    let office = Office::of(Shop::with(with(&texts, json!({ "payment_instructions": MARKUP }))));
    let (shop, day) = (&office.shop, "2027-03-01");
    let (customer, vendor) = (shop.make("create_customer", texts.clone()), shop.make("create_vendor", texts));
    shop.make("create_ledger", json!({ "code": "6600", "name": MARKUP, "type": "expense" }));
    shop.make("create_bank_account", json!({ "name": MARKUP, "kind": "card", "opening_balance_cents": -500, "opening_date": "2027-01-01" }));
    let contents = json!({ "notes": MARKUP, "line_items": [{ "description": MARKUP, "unit_price_cents": 10_000, "tax_rate": 20, "ledger_id": "6600" }] });
    let invoice = shop.invoice_with(&customer, "2027-01-05", contents.clone());
    shop.link(&shop.line_on("1000", day, 2000, MARKUP), &invoice, json!({}));
    let credit = shop.credit_memo(&customer, day, contents.clone());
    shop.ok(
        "apply_credit_memo",
        json!({ "credit_memo_id": credit, "invoice_id": invoice, "amount_cents": 100 }),
    );
    let bill = shop.bill_with(&vendor, day, with(&contents, json!({ "number": MARKUP })));
    shop.ok("mark_bill_paid", json!({ "bill_id": bill, "amount_cents": 700 }));
    shop.make("create_vendor_credit", with(&contents, json!({ "vendor_id": vendor })));
    shop.make("create_invoice", with(&contents, json!({ "customer_id": customer })));
    shop.file(&shop.line_on("1000", day, -300, MARKUP), "6600");
    shop.line_on("2100", day, 300, MARKUP);
    let manual = shop.make(
        "create_journal_entry",
        with(&entry(day, "6600", "1000", 40), json!({ "description": MARKUP })),
    );
    shop.ok("reverse_journal_entry", json!({ "journal_entry_id": manual, "reason": MARKUP }));
    office
}

fn links(page: &Reply) -> Vec<String> {
    page.text
        .split('<')
        .filter(|tag| tag.starts_with("a "))
        .filter_map(|tag| attribute(tag, "href"))
        .collect()
}

/// Each page that can be reached, once for each set of parameters' names, with the round trips that it took.
fn crawl(browser: &Browser, home: &str) -> BTreeMap<String, (Reply, u32)> {
    let (mut seen, mut waiting) = (BTreeMap::new(), vec![home.to_owned()]);
    while let Some(path) = waiting.pop() {
        let key = path.split("start_date=").next().unwrap().to_owned();
        if seen.contains_key(&key) {
            continue;
        }
        browser.world.db.round_trips.take();
        let page = browser.get(&path);
        assert_eq!(page.status, 200, "{path}: {}", words(&page));
        waiting.extend(
            links(&page).into_iter().filter(|link| {
                link.starts_with(home) && !link.contains("/export") && !link.contains("/files/")
            }),
        );
        seen.insert(key, (page, browser.world.db.round_trips.get()));
    }
    seen
}

#[test]
fn every_page_opens_in_one_round_trip_or_a_records_in_two_and_keeps_text_as_text() {
    let office = furnished();
    office.owner.get("/books");
    let pages = crawl(&office.owner, &office.home);
    for ending in [
        "/edit",
        "/print",
        "/statement",
        "/entries/new",
        "/vendor-credits/new",
        "/reports/tax",
        "/audit",
        "/search",
    ] {
        assert!(pages.keys().any(|path| path.ends_with(ending)), "{ending} was not reached");
    }
    for (path, (page, round_trips)) in &pages {
        assert!(*round_trips <= if path.contains("/records/") { 2 } else { 1 }, "{path} took {round_trips}");
        assert!(
            !page.text.contains("<i>") && !page.text.contains("\"x\"") && !page.text.contains("style="),
            "{path}"
        );
        assert!(page.text.contains("/books.css") && !words(page).contains("cannot be shown"), "{path}");
    }
    assert!(!office.owner.get("/").text.contains("/books.css"));
}

#[test]
fn each_role_is_shown_only_the_forms_that_it_can_use() {
    let office = furnished();
    let tools = |browser: &Browser| {
        let pages = crawl(browser, &office.home).into_values();
        let of_page = |(page, _): (Reply, _)| {
            page.text
                .split("name=\"do\" value=\"")
                .skip(1)
                .map(|rest| rest.split(['?', '"']).next().unwrap().to_owned())
                .collect::<Vec<_>>()
        };
        pages.flat_map(of_page).collect::<std::collections::BTreeSet<_>>()
    };
    let (viewer, member) = (office.colleague("Vi", "viewer"), office.colleague("Mo", "member"));
    assert_eq!(
        Vec::from_iter(tools(&viewer)),
        ["set_business_member", "set_plan_proposals"],
        "only for themselves"
    );
    assert!(!member.get(&office.at("people")).text.contains("<select"));
    let (of_admin, of_member) = (tools(&office.owner), tools(&member));
    assert_eq!(
        of_admin.difference(&of_member).collect::<Vec<_>>(),
        ["close_period", "invite_member", "trigger_month_end_close", "update_business"]
    );

    let before = office.shop.world.db.dump();
    assert_eq!(viewer.get(&office.at("invoices/new")).status, 403);
    assert_eq!(viewer.act(&office.home, "create_customer?name=X").status, 403);
    assert_eq!(member.act(&office.home, "update_business?name=X").status, 403);
    assert_eq!(office.shop.world.db.dump(), before);
    let export = viewer.get(&office.at("export"));
    assert!(
        export.header("content-disposition").ends_with(".beancount\"")
            && export.text.contains("Assets:1000-Checking")
    );
}

#[test]
fn nothing_of_a_business_is_found_by_others_or_through_another_business() {
    let office = furnished();
    let outsider = office.colleague("Out", "none");
    let own = outsider.done("/books", "Create business", &[("name", "Elsewhere")]);
    let other = office.owner.done("/books", "Create business", &[("name", "Second")]);
    for path in crawl(&office.owner, &office.home).keys().chain([&office.at("export")]) {
        assert_eq!(outsider.get(path).status, 404, "{path}");
        if ["/records/", "/entries/0", "/accounts/", "record=", "contact="]
            .iter()
            .any(|part| path.contains(part))
        {
            assert_eq!(outsider.get(&path.replacen(&office.home, &own, 1)).status, 404, "{path}");
            assert_eq!(office.owner.get(&path.replacen(&office.home, &other, 1)).status, 404, "{path}");
        }
    }
    let before = office.shop.world.db.dump();
    assert_eq!(outsider.act(&office.home, "create_customer?name=X").status, 404);
    assert_eq!(
        outsider.act(&own, &format!("create_customer?name=X&business_id={}", text(&office.shop.id))).status,
        404
    );
    assert_eq!(Browser::new(&office.shop.world).get(&office.at("export")).status, 303);
    assert_eq!(office.shop.world.db.dump(), before);
}

#[test]
fn every_address_that_a_search_gives_opens() {
    let office = furnished();
    let entities = office.shop.ok("search_entities", json!({ "query": "<i>" }))["items"].take();
    let mut kinds = each(&entities, "type").as_array().unwrap().clone();
    kinds.dedup();
    assert_eq!(kinds.len(), 9, "{kinds:?}");
    let results = office.shop.ok("search", json!({ "query": "<i>" }))["results"].take();
    assert_ne!(results, json!([]));
    for found in entities.as_array().unwrap().iter().chain(results.as_array().unwrap()) {
        assert_eq!(office.owner.get(text(&found["url"])).status, 200, "{found}");
    }
    assert_says(&office.owner.get(&office.at("search?query=INV-0001")), "Invoice INV-0001");
}

#[test]
fn a_statements_figure_leads_to_postings_that_come_to_it() {
    let office = Office::new();
    let customer = office.shop.customer("Acme");
    for (day, amount) in
        [("2026-12-20", 700), ("2027-01-05", 20_000), ("2027-02-05", 3_000), ("2027-03-05", 450)]
    {
        office.shop.invoice(&customer, day, amount);
    }
    for (report, figure) in [
        ("profit?start_date=2027-01-01&end_date=2027-02-28", "$230.00"),
        ("balance-sheet?as_of=2027-01-31", "$207.00"),
        ("trial-balance", "$234.50"),
        ("receivables?as_of=2027-02-28", "$237.00"),
    ] {
        let page = office.owner.get(&office.at(&format!("reports/{report}")));
        assert_says(&page, figure);
        let (before, _) = page
            .text
            .rsplit_once(&format!(">{figure}</a>"))
            .or(page.text.rsplit_once("><bdi>Total"))
            .unwrap();
        let path = attribute(before.rsplit_once('<').unwrap().1, "href").unwrap();
        assert_says(&office.owner.get(&path), &format!("Closing balance {figure}"));
    }
    assert_says(&office.owner.get(&office.at("reports/profit?basis=cash")), "Net profit $0.00");
    assert_says(&office.owner.get(&office.at("reports/profit?start_date=2028-01-01")), "after its end");
    let overview = office.owner.get(&office.home);
    assert_says(
        &overview,
        "Profit this year $234.50 Owed to you $241.50 You owe $0.00 Needs attention 3 invoices overdue $237.00",
    );
    assert_says(&overview, "Feb 2027 $0.00 $30.00 $30.00 $0.00");
    assert_says(&overview, "Not yet due $4.50 1–30 days late $30.00 31–60 days late $207.00");
}

#[test]
fn a_printable_invoice_has_the_business_and_each_rate() {
    let office = Office::of(Shop::with(
        json!({ "address": "12 Mill Lane", "tax_id": "GB123", "payment_instructions": "IBAN 42" }),
    ));
    let item = |price, rate| json!({ "description": "Work", "unit_price_cents": price, "tax_rate": rate });
    let contents = json!({ "line_items": [item(1000, 20), item(500, 20), item(2000, 5)] });
    let invoice = office.shop.invoice_with(&office.shop.customer("Acme"), "2027-03-01", contents);
    let page = office.owner.get(&format!("{}/print", office.record(&invoice)));
    assert_says(
        &page,
        "Invoice Fern Studio 12 Mill Lane Tax ID GB123 To Acme Number INV-0001 Issued 1 Mar 2027 Due 31 Mar 2027",
    );
    assert_says(
        &page,
        "Before tax $35.00 Tax at 20% on $15.00 $3.00 Tax at 5% on $20.00 $1.00 Total, USD $39.00 How to pay IBAN 42",
    );
}

#[test]
fn a_long_list_is_paged_with_its_filters_and_stays_small() {
    let office = Office::new();
    let line = |number: i64| json!({ "date": "2027-03-01", "amount_cents": -number, "description": format!("Fuel {number}.") });
    office.shop.ok(
        "create_transactions",
        json!({ "ledger_id": "1000", "items": (1..=45).map(line).collect::<Vec<_>>() }),
    );
    office.shop.line("2027-02-01", 5);
    let (mut next, mut sizes) = (Some(office.at("bank?search=fuel")), Vec::new());
    while let Some(path) = next {
        let page = office.owner.get(&path);
        assert!(page.text.len() < 60_000, "{} bytes", page.text.len());
        sizes.push(page.text.matches("<li>").count());
        next = links(&page).into_iter().find(|link| link.contains("cursor="));
    }
    assert_eq!(sizes, [20, 20, 5]);
}

#[test]
fn the_pulse_follows_the_open_business_for_its_members() {
    let office = Office::new();
    let (page, outsider) = (office.owner.get(&office.at("bank")), office.colleague("Out", "none"));
    let pulse = between(&page.text, "data-watch=\"", "\"");
    let before = [&office.owner, &outsider].map(|browser| browser.get(&pulse).text);
    assert_eq!(between(&office.owner.get(&office.home).text, "data-version=\"", "\""), before[0]);
    office.shop.customer("Acme");
    assert_ne!(office.owner.get(&pulse).text, before[0]);
    assert_eq!(outsider.get(&pulse).text, before[1]);
}
