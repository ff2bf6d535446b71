//! Which rows of a second file are new.

use fastrand::Rng;

use super::*;

#[test]
fn a_second_file_adds_only_what_the_first_lacked() {
    let (tea, tea2, bus) = ((5, -300, "Tea", "a"), (5, -300, "Tea", "b"), (6, -250, "Bus", "c"));
    for (case, first, second, expected, holds) in [
        ("the same file", csv(&[tea, bus]), csv(&[tea, bus]), [0, 2, 0], json!([])),
        ("a twin", csv(&[tea]), csv(&[tea, tea2]), [1, 1, 0], json!([])),
        ("a twin with an id", ofx(&[tea]), ofx(&[tea2, tea]), [1, 1, 0], json!([])),
        (
            "case and spacing",
            csv(&[(5, -300, "Tea Room", "")]),
            csv(&[(5, -300, "TEA  ROOM", "")]),
            [0, 1, 0],
            json!([]),
        ),
        ("the id, with other words", ofx(&[tea]), ofx(&[(5, -300, "Tea house", "a")]), [0, 1, 0], json!([])),
        ("another format, same words", csv(&[tea, tea2]), ofx(&[tea, tea2, bus]), [1, 2, 0], json!([])),
        ("one format, a day later", csv(&[tea]), csv(&[(6, -300, "Tea", "")]), [1, 0, 0], json!([])),
        ("a row twice, id and all", ofx(&[bus]), ofx(&[tea, tea]), [1, 1, 0], json!([])),
        (
            "one id for two rows",
            ofx(&[bus]),
            ofx(&[tea, (5, -300, "Cake", "a")]),
            [1, 0, 1],
            json!(["reused_id"]),
        ),
        ("a reused id", ofx(&[tea]), ofx(&[(20, -900, "Rent", "a")]), [0, 0, 1], json!(["reused_id"])),
        ("renumbered", ofx(&[tea]), ofx(&[tea2]), [0, 0, 1], json!(["renumbered"])),
        (
            "renumbered, with a twin",
            ofx(&[tea]),
            ofx(&[tea2, (5, -300, "Tea", "z")]),
            [1, 0, 1],
            json!(["renumbered"]),
        ),
        (
            "another format, 3 days on",
            csv(&[tea]),
            ofx(&[(8, -300, "POS TEA", "a")]),
            [0, 0, 1],
            json!(["possible_match"]),
        ),
        ("another format, 4 days on", csv(&[tea]), ofx(&[(9, -300, "POS TEA", "a")]), [1, 0, 0], json!([])),
        (
            "a near line that the file has too",
            csv(&[tea]),
            ofx(&[tea, (6, -300, "Tea", "b")]),
            [1, 1, 0],
            json!([]),
        ),
    ] {
        // It makes no difference whether the first has been posted yet.
        for is_posted in [true, false] {
            let shop = Shop::new();
            shop.ok(IMPORT, into_checking(first.clone()));
            if is_posted {
                shop.world.pass(0);
            }
            let job = shop.import_file(second.clone());
            assert_eq!(counts(&job), expected, "{case}");
            assert_eq!(each(&shop.ok("list_import_rows", json!({}))["items"], "hold"), holds, "{case}");
            assert_eq!(
                counts(&shop.import_file(second.clone())),
                [0, expected.iter().sum(), 0],
                "{case}, again"
            );
        }
    }
}

#[test]
fn another_account_has_its_own_lines() {
    let (shop, file) = (Shop::new(), ofx(&[(5, -300, "Tea", "a")]));
    let other = shop.make("create_bank_account", json!({ "name": "Savings" }));
    shop.import_file(file.clone());
    assert_eq!(shop.job(IMPORT, json!({ "ledger_id": other, "content": file }))["imported"], 1);
}

#[test]
fn overlapping_statements_in_any_order_leave_each_line_once() {
    for seed in 0..40 {
        let (mut random, shop) = (Rng::with_seed(seed), Shop::new());
        let ids: Vec<_> = (0..60).map(|number| format!("id{number}")).collect();
        // Few days, amounts and words, so that twins and near misses abound.
        let line = |id| {
            (
                random.u8(1..=12),
                [-450, -450, -1200, 450][random.usize(..4)],
                ["Cafe", "Bus"][random.usize(..2)],
                id,
            )
        };
        let mut real: Vec<Row> = ids.iter().map(String::as_str).map(line).collect();
        real.sort();
        let cut = random.u8(1..12);
        let mut ranges = vec![1..=cut, cut + 1..=12];
        ranges.extend((0..4).map(|_| random.u8(1..=6)..=random.u8(6..=12)));
        random.shuffle(&mut ranges);
        for range in ranges {
            let mut rows: Vec<_> = real.iter().copied().filter(|row| range.contains(&row.0)).collect();
            random.shuffle(&mut rows);
            let is_ofx = [true, false, random.bool()][seed as usize % 3];
            if !rows.is_empty() {
                shop.ok(IMPORT, into_checking(if is_ofx { ofx(&rows) } else { csv(&rows) }));
            }
            if random.bool() {
                shop.world.pass(0);
            }
        }
        shop.world.pass(0);
        // Between formats a like amount is held. Each held row is a real line that is not yet in the books.
        let held = shop.ok("list_import_rows", json!({ "limit": 200 }))["items"].take();
        assert!(seed % 3 == 2 || held == json!([]), "seed {seed}: {held}");
        for job in daybook::kernel::values::distinct(list(&held).iter().map(|row| text(&row["job_id"]))) {
            shop.ok("resolve_import_rows", json!({ "job_id": job, "all": "add" }));
        }
        let expected: Vec<_> = real.iter().map(|(day, amount, text, _)| json!([day, amount, text])).collect();
        assert_eq!(shop.lines(), expected, "seed {seed}");
        assert_eq!(
            shop.balances("2027-01-31")["1000"].as_i64().unwrap_or(0),
            real.iter().map(|row| row.1).sum::<i64>()
        );
    }
}
