//! Bytes as tools and languages print them.

use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD, Engine};
use magicbyte::sources::text::{read, read_bytes};

use super::{Mismatches, auto, codes, printed, values};

const SAMPLE: &str = "0000000007046869f401";

#[test]
fn what_real_tools_print_reads_as_the_bytes_they_were_given() {
    let mut mismatches = Mismatches::default();
    for (tool, text, hex) in printed() {
        let reading = auto(&text);
        mismatches.compare(&format!("{tool} as {}\n{text}", reading.form), values(&reading), hex);
        mismatches.compare(&tool, codes(&reading).into_iter().find(|&code| code != "input-guessed"), None);
    }
    mismatches.assert_none();
}

#[test]
fn prompts_indentation_line_endings_and_byte_order_marks_do_no_harm() {
    let mut mismatches = Mismatches::default();
    for (tool, text, hex) in printed() {
        let text = text.replace("\r\n", "\n");
        let text = text.trim_end_matches('\n');
        let utf16 = format!("\u{feff}{text}\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect();
        let variants: [Vec<u8>; 8] = [
            format!("ada@host:~/dumps$ {tool} message.bin\n{text}\nada@host:~/dumps$ ").into(),
            format!("```text\n{text}\n```\n").into(),
            format!("\n\n    {}\n\n", text.replace('\n', "\n    ")).into(),
            format!("{}\r\n", text.replace('\n', "\r\n")).into(),
            format!("\u{feff}{text}").into(),
            utf16,
            format!("{}\r", text.replace('\n', "\r")).into(),
            format!("\x1b[1;32m{}\x1b[0m", text.replace(' ', "\x1b[0m \x1b[31m")).into(),
        ];
        for variant in variants {
            mismatches.compare(&String::from_utf8_lossy(&variant), values(&auto(&variant)), hex.clone());
        }
    }
    mismatches.assert_none();
}

#[test]
fn other_notations_of_one_message() {
    let mut mismatches = Mismatches::default();
    for text in [
        "\"0000000007046869f401\",",
        "0x0000000007046869F401",
        "\\x0000000007046869f401",
        "X'0000000007046869F401'",
        "0000 0000 0704 6869 f401",
        "00\u{a0}00\u{a0}00\u{a0}00\u{a0}07\u{a0}04\u{a0}68\u{a0}69\u{a0}f4\u{a0}01",
        "[00 00 00 00 07 04 68 69 F4 01]",
        "[[0, 0, 0, 0, 7, 4, 104, 105, -12, 1]]",
        "0 0 0 0 7 4 104 105 -12 1",
        "<<0,0,0,0,7,4,104,105,244,1>>",
        "byte[] data = new byte[] {0, 0, 0, 0, 7, 4, 0x68, 105, (byte) 0xF4, 1};",
        "new byte[10] { 0, 0, 0, 0, 7, 4, 104, 105, 244, 1 }",
        "Array(0, 0, 0, 0, 7, 4, 104, 105, -12, 1)",
        "Buffer.from([0, 0, 0, 0, 7, 4, 104, 105, 244, 1])",
        "'AAAAAAcEaGn0AQ=='",
        "AAAAAAcEaGn0AQ%3D%3D",
        "\"AAAAAAcEaGn0AQ\\u003d\\u003d\"",
        "\\x00\\x00\\x00\\x00\\x07\\x04hi\\xF4\\x01",
        "$'\\0\\0\\0\\0\\a\\004hi\\364\\001'",
        "\"\\x00\\x00\\x00\\x00\\x07\" \\\n\"\\x04\\x68\\x69\\xf4\\x01\"",
        "(b'\\x00\\x00\\x00\\x00\\x07'\n b'\\x04hi\\xf4\\x01')",
        "\"\\u0000\\u0000\\u0000\\u0000\\u0007\\u0004hiô\\u0001\"",
        "\x1b[01;31m\x1b[K00000000\x1b[m\x1b[K07046869f401",
        r#"{"data":[0,0,0,0,7,4,104,105,244,1],"type":"Buffer"}"#,
        "^@^@^@^@^G^DhiM-t^A\n",
        "0000   00 00 00 00 07 04 68 69 f4 01                     ......hi..",
        "00000000 00 00 00 00 07 04 68 69 f4 01 |......hi..|\n0000000a",
        "\t0x0000:  0000 0000 0704 6869 f401                 ......hi..",
        "         +-------------------------------------------------+\n         |  0  1  2  3  4  5  6  7  8  9  a  b  c  d  e  f |\n\
         +--------+-------------------------------------------------+----------------+\n\
         |00000000| 00 00 00 00 07 04 68 69 f4 01                   |......hi..      |\n+--------+---+",
        "2026-09-21 12:00:01 WARN [main] bad record b'\\x00\\x00\\x00\\x00\\x07\\x04hi\\xf4\\x01' at offset 5",
        "INFO:root:got b'\\x00\\x00\\x00\\x00\\x07\\x04hi\\xf4\\x01'",
        "[2026-09-21 12:00:01,000] ERROR payload [0, 0, 0, 0, 7, 4, 104, 105, -12, 1] (a.B)",
        "12:00:01 received { value: <Buffer 00 00 00 00 07 04 68 69 f4 01>, offset: '5' }",
        "12:00:01 trace 4bf92f3577b34da6a3ce929d0e0e4736 failed, value=AAAAAAcEaGn0AQ== size=10",
        "12:00:01 skipping value=\\x00\\x00\\x00\\x00\\x07\\x04hi\\xF4\\x01",
    ] {
        let reading = auto(text);
        mismatches.compare(&format!("{text} as {}", reading.form), values(&reading).as_str(), SAMPLE);
    }
    mismatches.assert_none();
}

#[test]
fn ambiguous_text_names_its_guess_and_the_other_readings() {
    let mut mismatches = Mismatches::default();
    for (text, form, alternatives) in [
        ("1234", "hex", &["text"][..]),
        ("cafe", "hex", &["text"]),
        ("12345", "text", &[]),
        ("1790295797219", "text", &[]),
        ("user-102", "text", &["base64"]),
        ("OrderCreated", "text", &["base64"]),
        ("hello", "text", &[]),
        ("hello world", "text", &[]),
        ("89d8eb5d-01fc-429d-a42b-e6179b619c28", "text", &["hex", "base64"]),
        ("aGVsbG8=", "base64", &[]),
        ("[10 20 30]", "decimal", &["hex", "text"]),
        ("[1,2,3]", "decimal", &["text"]),
        ("[1,2,300]", "text", &[]),
        ("1,Lyon,4\n2,Oslo,5", "text", &[]),
        ("\"K\\u00f6ln\"", "text", &[]),
        ("{\"a\":\"\\u0000\"}", "text", &[]),
        ("{\"partition\":1,\"name\":\"x\"}", "text", &[]),
        ("<a b=\"1\">x: y</a>", "text", &[]),
        ("https://example.com/?a=b", "text", &[]),
        ("C:\\xampp\\logs", "headers", &["text"]),
        ("user:1", "headers", &["text"]),
    ] {
        let reading = auto(text);
        let said = codes(&reading).contains(&"input-guessed");
        mismatches.compare(
            text,
            (reading.form, &reading.alternatives[..], said),
            (form, alternatives, !alternatives.is_empty()),
        );
    }
    mismatches.assert_none();
    assert_eq!(values(&read_bytes(b"user:1\n", None)), hex::encode("user:1"));
}

#[test]
fn lines_are_messages_unless_they_are_wrapped() {
    let mut mismatches = Mismatches::default();
    let long = [&[0, 0, 0, 0, 7][..], &[1; 43]].concat();
    let framed = |id: u8| format!("0000000007{}", hex::encode([id; 25]));
    for (text, expected) in [
        ("6869\n686f0a\n".to_owned(), "6869 686f0a".to_owned()),
        (format!("{}\n{}\n", framed(1), framed(2)), format!("{} {}", framed(1), framed(2))),
        (format!("{0}\n{0}\n", BASE64_STANDARD.encode(&long)), format!("{0} {0}", hex::encode(&long))),
        ("b'\\x00a'\nb'\\x00b'\n".into(), "0061 0062".into()),
        ("[0, 1]\n[0, -1]".into(), "0001 00ff".into()),
        ("{\"a\":1}\n{\"a\":2}\n".into(), "7b2261223a317d 7b2261223a327d".into()),
        ("00000000: 6869  hi\n00000000: 686f  ho\n".into(), "6869 686f".into()),
    ] {
        mismatches.compare(&text, values(&auto(&text)), expected);
    }
    mismatches.assert_none();
}

#[test]
fn what_looks_like_bytes_inside_a_literal_is_only_data() {
    for inside in [r#"{"a":[1,2,3,4,5,6,7,8]}"#, "got AAAAAAcEaGn0AQ== twice"] {
        assert_eq!(values(&auto(format!("b'{inside}'"))), hex::encode(inside));
    }
    assert_eq!(values(&auto(r"b'\x00\\\x0")), "005c");
}

/// Each of these would take hours if it took quadratic time.
#[test]
fn long_runs_of_one_character_are_read_once() {
    let run = |text: &str| text.repeat(1 << 19);
    for text in [format!("{}a b", run(" ")), format!("b'\\0'{}{}", run("''"), run(")"))] {
        assert!(!values(&auto(text)).is_empty());
    }
}

#[test]
fn one_bad_line_is_reported_and_the_others_are_read() {
    let reading = auto("AAAAAAcEaGn0AQ==\nnot base64!\nAAAAAAcEaGn0AQ==\n");
    assert_eq!(values(&reading), format!("{SAMPLE} {SAMPLE}"));
    assert!(codes(&reading).contains(&"input-unreadable"));
}

#[test]
fn cut_output_is_reported_and_what_is_there_is_read() {
    let mut mismatches = Mismatches::default();
    for text in [
        "<Buffer 00 00 00 00 07 ... 2 more bytes>",
        "Uint8Array(102) [\n  0, 0, 0, 0, 7,\n  ... 97 more items\n]",
        "[00 00 00 00 07 0...",
        "[0, 0, 0, 0, 7,",
        "b'\\x00\\x00\\x00\\x00\\x07\\x0",
        "00000000070",
        "0000000007...",
        "00000000  00 00 00 00 07  |.....|\n00000020  01  |.|\n",
    ] {
        let reading = auto(text);
        let is_cut = codes(&reading).contains(&"input-truncated");
        mismatches.compare(text, (values(&reading).as_str(), is_cut), ("0000000007", true));
    }
    mismatches.assert_none();
}

#[test]
fn bytes_shown_as_windows_1252_are_recovered_and_binary_files_are_not_touched() {
    assert_eq!(values(&auto("\0\0\0\0\x07šØíþ®'\x04Ã¶")), "00000000079ad8edfeae2704c3b6");
    assert_eq!(values(&auto("\"\\u0000šØíþ®\"")), "009ad8edfeae");
    let binary = "\0\0\0\0\x07\x0eGrößen\n";
    assert_eq!(values(&auto(binary)), hex::encode(binary));
    assert_eq!(values(&auto([0xff, 0xfe, 0x12, 0x94])), "fffe1294");
}

#[test]
fn a_chosen_form_names_the_place_where_it_fails() {
    let reading = read(b"00 01\n02 0g", Some("hex-joined"));
    assert!(
        reading.findings[0].problem.contains("line 2, column 5 should have a hex digit"),
        "{:?}",
        reading.findings
    );
    assert_eq!(codes(&read(b"00", Some("hexx"))), ["input-unreadable"]);
    assert_eq!(values(&read(b"6869\n", Some("raw"))), hex::encode("6869\n"));
    assert_eq!(values(&read(b"6869\n", Some("text"))), hex::encode("6869"));
}

#[test]
fn random_bytes_survive_each_notation() {
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..300 {
        let bytes: Vec<u8> = (0..random.usize(1..120)).map(|_| random.u8(..)).collect();
        let signed: Vec<i8> = bytes.iter().map(|&byte| byte as i8).collect();
        for (form, text) in [
            ("hex", hex::encode(&bytes)),
            ("hex", format!("{bytes:#04x?}")),
            ("hex", format!("{bytes:02X?}").replace([',', '[', ']'], "")),
            ("decimal", format!("{bytes:?}")),
            ("decimal", format!("{signed:?}")),
            ("base64", BASE64_STANDARD.encode(&bytes)),
            ("base64", BASE64_URL_SAFE_NO_PAD.encode(&bytes)),
            ("escapes", format!("b\"{}\"", bytes.escape_ascii())),
        ] {
            assert_eq!(values(&read(text.as_bytes(), Some(form))), hex::encode(&bytes), "{text}");
            if bytes.len() >= 24 {
                assert_eq!(values(&auto(&text)), hex::encode(&bytes), "{text}");
            }
        }
    }
}
