//! Filters, searches, counted findings, and sharing a search with another worker.

use magicbyte::protocol::records::{Filter, Find, GetHistogram, Help, Lend, Phase, Scope, Search, Step};
use serde_json::json;

use super::writer::{Entry, Log, START, entry};
use super::{Named, Page, offsets, run, segment_file};

fn orders() -> Named {
    let entries = [
        Entry { key: Some("ord-1".into()), ..entry(0, r#"{"city":"K\u00f6ln","note":"say \"hi\""}"#) },
        Entry { headers: vec![("tenant", "north")], ..entry(1000, r#"{"city":"Oslo","note":"from Köln"}"#) },
        Entry { headers: vec![("a", "1"), ("a", "2")], ..entry(60_000, "line one\nord-1 C:\\temp") },
        Entry { headers: vec![("a", "1"), ("a", "3")], ..entry(86_400_000, "ÉCLAIR") },
    ];
    segment_file(Log::of(&entries, 3).bytes)
}

fn searching(text: &str, scope: &str, is_regex: bool, match_case: bool) -> Find {
    let search = Search { text: text.into(), is_regex, match_case, scope: Scope::named(scope) };
    Find { filter: Filter { search, ..Filter::default() }, order: None }
}

#[test]
fn text_is_found_as_it_reads_and_never_in_the_lines_own_words() {
    let (files, mut page) = (orders(), Page::open(&orders()));
    let cases: [(&str, &str, bool, bool, &[i64]); 20] = [
        ("Köln", "record", false, true, &[0, 1]),
        ("Köln", "value.city", false, true, &[0]),
        ("ord-1", "record", false, true, &[0, 2]),
        ("ord-1", "key", false, true, &[0]),
        ("ord-1", "value", false, true, &[2]),
        ("say \"hi\"", "record", false, true, &[0]),
        ("\"city\":\"Oslo\"", "record", false, true, &[1]),
        ("C:\\temp", "record", false, true, &[2]),
        ("nord", "record", false, true, &[]),
        ("tenant=north", "headers", false, true, &[1]),
        ("north", "headers.tenant", false, true, &[1]),
        ("wireSize", "record", false, true, &[]),
        ("format", "record", false, true, &[]),
        ("orders", "record", false, true, &[]),
        ("oslo", "record", false, true, &[]),
        ("oSLO", "record", false, false, &[1]),
        ("éclair", "record", false, false, &[3]),
        (r"^ord-\d$", "record", true, true, &[0]),
        (r"one\nord", "value", true, true, &[2]),
        ("^[23]$", "headers", true, true, &[2, 3]),
    ];
    for (text, scope, is_regex, match_case, expected) in cases {
        assert_eq!(page.find(searching(text, scope, is_regex, match_case)), expected, "{text} in {scope}");
        let arguments =
            json!({"filter": text, "within": scope, "regex": is_regex, "ignoreCase": !match_case});
        assert_eq!(offsets(&run(&files, arguments, 1).0), expected, "{text} in {scope}");
    }
    let refusal = page.router.ask(&mut page.session, &searching("(", "record", true, true)).unwrap_err();
    assert_eq!(refusal, "The regular expression is not valid: unclosed group.");
}

#[test]
fn bounds_are_offsets_or_times_and_cover_the_unit_they_name() {
    // The first record is at 2026-09-21 14:13:20 UTC.
    let (mut page, millis) = (Page::open(&orders()), (START + 1000).to_string());
    let cases: [(&str, &str, &[i64]); 8] = [
        ("1", "2", &[1, 2]),
        (&millis, "", &[1, 2, 3]),
        ("", "2026-09-21", &[0, 1, 2]),
        ("2026-09-22", "", &[3]),
        ("", "2026-09-21 14:13", &[0, 1]),
        ("", "2026-09-21 14:13:20.999", &[0]),
        ("2026-09-21T16:13:21+02:00", "2", &[1, 2]),
        ("3", "1", &[]),
    ];
    for (from, until, expected) in cases {
        let filter = Filter { from: from.into(), until: until.into(), ..Filter::default() };
        assert_eq!(page.find(Find { filter, order: None }), expected, "{from} to {until}");
    }
    let filter = Filter { from: "yesterday".into(), ..Filter::default() };
    assert!(
        page.router
            .ask(&mut page.session, &Find { filter, order: None })
            .unwrap_err()
            .contains("`yesterday`")
    );
}

#[test]
fn a_repeated_finding_is_listed_once_with_a_count_that_filters() {
    let mut page = Page::open(&orders());
    let counted: Vec<_> =
        page.status.repeated.iter().map(|it| (it.finding.code.name(), it.records)).collect();
    assert_eq!(counted, [("duplicate-header-key", 2)]);
    let filter = Filter { finding: Some("duplicate-header-key".into()), ..Filter::default() };
    assert_eq!(page.find(Find { filter, order: None }), [2, 3]);
}

#[test]
fn the_histogram_counts_each_row_once() {
    let histogram = Page::open(&orders()).ask(GetHistogram { bars: 4, revision: 0 });
    assert_eq!(
        (histogram.start, histogram.end, histogram.bars),
        (START, START + 86_400_000, vec![3, 0, 0, 1])
    );
}

#[test]
fn a_second_worker_may_help_fall_behind_or_vanish_without_changing_the_result() {
    let entries: Vec<_> = (0..1000).map(|n| entry(n, format!("{} #{n};", "x".repeat(20_000)))).collect();
    let files = segment_file(Log::of(&entries, 2).bytes);
    let (mut page, mut helper) = (Page::begin(&files), Page::beside(&files));
    let lend = |result, is_first| Lend { worker: 1, result, is_first };
    while page.ask(Step).phase == Phase::Indexing {}

    page.ask(searching("#1", "record", false, true));
    let stale = helper.ask(Help(page.ask(lend(None, true)).unwrap()));
    page.ask(searching("99;", "record", false, true));
    let helped = helper.ask(Help(page.ask(lend(Some(stale), false)).unwrap()));
    let _never_returned = page.ask(lend(Some(helped), false)).unwrap();
    assert_eq!(
        page.rows(false).rows.iter().map(|row| row.offset.unwrap()).collect::<Vec<_>>(),
        [99, 199, 299, 399]
    );

    page.status = page.ask(Step);
    page.finish();
    assert_eq!(
        page.rows(false).rows.iter().map(|row| row.offset.unwrap()).collect::<Vec<_>>(),
        [99, 199, 299, 399, 499, 599, 699, 799, 899, 999]
    );
}
