//! Headers pasted on their own.

use magicbyte::sources::text::{read, read_headers};

use super::{Mismatches, auto, headers_text, records};

#[test]
fn each_notation_keeps_order_duplicates_and_nulls() {
    let mut mismatches = Mismatches::default();
    for (text, expected) in [
        ("a=1\r\nb: x=y\r\na = 2\r\n", "a=1|b=x=y|a=2"),
        ("  a=0xff00\n  b=\n  c=0xno\n", "a=\\xff\\x00|b=|c=0xno"),
        (
            r#"[{"key":"a","value":null},{"key":"a","value":""},{"key":"b","value":[0,-1]}]"#,
            "a|a=|b=\\x00\\xff",
        ),
        (r#"[{"key":"0xff","value":"0x6869"},{"key":"0x61","value":7}]"#, "\\xff=hi|0x61=7"),
        ("a=1,a=NULL,b=", "a=1|a|b="),
        ("tracestate=a=1,b=2", "tracestate=a=1,b=2"),
        ("[RecordHeader(key = a, value = [49, 50, 51, 52, 53, 54, 55, 56])]", "a=12345678"),
        ("[('a', b'1'), ('a', None)]", "a=1|a"),
        ("(('a',\u{a0}b'1'),\u{a0}('a', None))", "a=1|a"),
        (
            "RecordHeaders(headers = [RecordHeader(key = a, value = [49]), RecordHeader(key = a, value = null)], isReadOnly = false)",
            "a=1|a",
        ),
    ] {
        mismatches.compare(text, headers_text(&records(&auto(text))[0]).as_str(), expected);
    }
    for (text, expected) in [
        (r#"{"a":"1","a":null}"#, "a=1|a"),
        (r#"["a","1","a",null]"#, "a=1|a"),
        ("my key=1\nflag", "my key=1|flag"),
    ] {
        mismatches.compare(
            text,
            headers_text(&records(&read(text.as_bytes(), Some("headers")))[0]).as_str(),
            expected,
        );
    }
    mismatches.assert_none();
}

#[test]
fn a_stack_trace_stays_one_value() {
    let trace = "a.DataException: Error deserializing key/value for partition t-0 at offset 5\n\
                 expected: a number\n\tat a.B.c(B.java:1)\nCaused by: a.Inner: bad token\n\n at [Source: x; line: 1]\n\t... 3 more";
    for separator in ["=", ": "] {
        let text = format!(
            "tenant{separator}a\n__connect.errors.exception.stacktrace{separator}{trace}\n\nlast{separator}b\n"
        );
        let record = &records(&auto(&text))[0];
        let values: Vec<_> = record.headers().iter().map(|header| header.value.as_deref().unwrap()).collect();
        assert_eq!(values, [b"a", trace.as_bytes(), b"b"]);
    }
}

#[test]
fn a_key_with_dots_is_its_own_header() {
    let mut mismatches = Mismatches::default();
    for (text, expected) in [
        ("a=1\ncom.acme.LastError=timeout\nb=2", "a=1|com.acme.LastError=timeout|b=2"),
        ("a: 1\ncom.acme.RetryException: 3", "a=1|com.acme.RetryException=3"),
        (
            "trace=\na.Exception: x\n\tat a.B.c(B.java:1)\na.LastError=1",
            r"trace=a.Exception: x\n\tat a.B.c(B.java:1)|a.LastError=1",
        ),
        (
            "stacktrace=none\napp.id=1\nlast.stacktrace=a.E\n\tat a.B.c(B.java:1)",
            r"stacktrace=none|app.id=1|last.stacktrace=a.E\n\tat a.B.c(B.java:1)",
        ),
    ] {
        mismatches.compare(text, headers_text(&records(&auto(text))[0]).as_str(), expected);
    }
    mismatches.assert_none();
}

#[test]
fn pairs_between_commas_offer_both_readings() {
    assert_eq!(auto("a=1,b=2").alternatives[0], "kcat-headers");
    let (headers, findings) = read_headers(b"a=1,b=2");
    assert_eq!(
        (headers.len(), findings[0].problem.as_str()),
        (1, "`a=1,b=2` was read as one header, but it could be 2.")
    );
    assert_eq!(read_headers(b"tracestate=a=1,b=2\nlist=x,y").1, []);
}
