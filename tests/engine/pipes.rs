//! The command line at the end of a pipe, and dumps with very long lines.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use magicbyte::decode::limits::MAX_PASTE_BYTES;
use magicbyte::engine::batch::{Arguments, Job, run};
use magicbyte::kafka::compression::{Codec, compress};
use magicbyte::protocol::session::InputFile;
use magicbyte::sources::{Arrival, PipedDump};
use serde_json::Value;

fn kcat(offset: usize, payload: &str) -> String {
    format!(
        r#"{{"topic":"t","partition":0,"offset":{offset},"tstype":"create","ts":1,"key":null,"payload":"{payload}"}}"#
    ) + "\n"
}

fn start(arguments: &[&str]) -> (Child, BufReader<ChildStdout>) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_magicbyte"));
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let output = BufReader::new(child.stdout.take().unwrap());
    (child, output)
}

fn send(child: &mut Child, text: impl AsRef<[u8]>) {
    child.stdin.as_mut().unwrap().write_all(text.as_ref()).unwrap();
}

/// Waits for the next line, so a test that is wrong about streaming does not end.
fn next(output: &mut impl BufRead) -> Value {
    serde_json::from_str(&output.lines().next().unwrap().unwrap()).unwrap()
}

/// The output for a file in memory, and the codes of the findings about it.
fn of_file(bytes: &[u8]) -> (String, Vec<&'static str>) {
    let inputs = vec![InputFile { id: 0, path: String::new(), size: bytes.len() as u64 }];
    let job = Job {
        arguments: &Arguments::default(),
        inputs,
        files: &vec![bytes],
        schemas: &[],
        formats: &Vec::new,
        threads: 1,
    };
    let mut lines = Vec::new();
    let report = run(job, &mut |chunk| lines.write_all(chunk).map_err(|error| error.to_string())).unwrap();
    (String::from_utf8(lines).unwrap(), report.findings.iter().map(|finding| finding.code.name()).collect())
}

#[test]
fn each_record_is_printed_before_the_next_arrives() {
    let forms: [fn(usize) -> String; 3] = [
        |number| kcat(number, &format!("n {number}")),
        |number| format!("Partition:0\tOffset:{number}\tk\tn {number}\n"),
        |number| format!("{{\"text\":\"n {number}\"}}\n"),
    ];
    for form in forms {
        let (mut child, mut output) = start(&[]);
        for number in 0..3 {
            send(&mut child, form(number));
            assert!(next(&mut output)["value"]["data"].to_string().contains(&format!("\"n {number}\"")));
        }
        assert!(child.wait().unwrap().success());
    }
}

#[test]
fn a_warning_about_a_filter_is_given_only_if_it_holds_for_the_whole_pipe() {
    for (topic, is_warned) in [("u", false), ("v", true)] {
        let (mut child, _output) = start(&["--topic", topic]);
        send(&mut child, kcat(0, "a").repeat(5000) + &kcat(1, "b").replace(r#":"t""#, r#":"u""#));
        let said = String::from_utf8(child.wait_with_output().unwrap().stderr).unwrap();
        assert_eq!(said.lines().count(), usize::from(is_warned), "{said}");
    }
}

#[cfg(unix)]
#[test]
fn an_order_by_size_says_that_it_waits_and_ctrl_c_keeps_what_was_read() {
    let (mut child, mut output) = start(&["--order", "size"]);
    send(&mut child, kcat(0, "short") + &kcat(1, "much longer"));
    let said = BufReader::new(child.stderr.take().unwrap()).lines().next().unwrap().unwrap();
    assert!(said.contains("Ctrl-C"), "{said}");
    assert!(
        Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap().success()
    );
    assert_eq!([0, 1].map(|_| next(&mut output)["offset"].clone()), [1, 0]);
    assert_eq!(child.wait().unwrap().code(), Some(130));
}

#[test]
fn a_pipe_gives_the_records_of_the_file() {
    for file in [
        "kcat.jsonl",
        "console-consumer.txt",
        "console-consumer-dead-letter.txt",
        "dump-log.txt",
        "consumer-record.txt",
    ] {
        let bytes = std::fs::read(format!("tests/fixtures/kafka/tools/{file}")).unwrap();
        let bytes = bytes.repeat(1 + 600_000 / bytes.len());
        let (mut child, output) = start(&[]);
        let reader = std::thread::spawn(|| std::io::read_to_string(output).unwrap());
        send(&mut child, &bytes);
        child.wait().unwrap();
        assert!(reader.join().unwrap() == of_file(&bytes).0, "{file}");
    }
}

#[test]
fn a_record_past_the_limit_costs_no_other() {
    let (small, huge) = (kcat(0, "small").repeat(1000), kcat(1, &"a".repeat(MAX_PASTE_BYTES + (2 << 20))));
    let (lines, codes) = of_file([&*small, &huge, &small].concat().as_bytes());
    assert_eq!((lines.lines().count(), codes), (2000, vec!["input-unreadable"]));

    let mut pending = small.clone().into_bytes();
    let mut piped = PipedDump::recognise(&pending, None).unwrap();
    let mut findings = Vec::new();
    for block in huge.as_bytes().chunks(1 << 20).chain([small.as_bytes()]) {
        pending.extend_from_slice(block);
        findings.extend(piped.take(&mut pending, Arrival::Flowing).map(|source| source.findings.len()));
    }
    assert_eq!((findings, pending), (vec![0, 1, 0], kcat(0, "small").into_bytes()));
}

#[test]
fn a_compressed_dump_may_start_with_a_long_line() {
    let dump = kcat(0, &"hello ".repeat(50_000)) + &kcat(1, "x");
    assert_eq!(of_file(&compress(Codec::Gzip, dump.as_bytes())).0.lines().count(), 2);
}

#[test]
fn a_long_line_does_not_change_how_a_dump_is_read() {
    let long = "hello ".repeat(50_000);
    let forms: [fn(&str) -> String; 3] = [
        |text| kcat(0, text),
        |text| format!("Offset:0\tk\t{text}\n"),
        |text| format!("{{\"a\":\"{text}\"}}\n"),
    ];
    for form in forms {
        for before in [0, 1, 500] {
            let (lines, codes) =
                of_file([form("x").repeat(before), form(&long), form("x").repeat(9)].concat().as_bytes());
            assert_eq!((lines.lines().count(), codes), (before + 10, vec![]), "{}", form("x"));
        }
    }
}
