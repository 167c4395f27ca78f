//! CSV, XML, MessagePack, CBOR, Java serialization and windowed keys.

use serde_json::{Value, json};

use crate::detection::samples;
use crate::support::{assert_consistent, assert_covered, decoder, explain_fully};

fn data(format: &str, bytes: impl AsRef<[u8]>) -> String {
    explain_fully(bytes.as_ref(), Some(format)).tree.json
}

fn assert_hex_reads(format: &str, cases: &[(&str, &str)]) {
    for (bytes, expected) in cases {
        assert_eq!(data(format, hex::decode(bytes.replace(' ', "")).unwrap()), *expected, "{bytes}");
    }
}

/// What decoded before the failure, and the failure's sentence.
fn failure(format: &str, bytes: impl AsRef<[u8]>) -> (String, String) {
    let explained = decoder(&[]).explain_bytes(bytes.as_ref(), Some(format));
    (explained.tree.json, explained.findings[0].problem.clone())
}

fn parsed(json: &str) -> Value {
    serde_json::from_str(json).unwrap()
}

#[test]
fn payloads_read_as_the_libraries_that_wrote_them_read_them() {
    let samples: Vec<_> = samples().into_iter().filter(|sample| !sample.read_back.is_empty()).collect();
    assert!(samples.len() >= 200);
    for sample in samples {
        let tree = decoder(&[]).explain_bytes(&sample.bytes, Some(&sample.expected)).tree;
        assert_covered(&tree);
        assert_consistent(&tree);
        assert_eq!(parsed(&tree.json), parsed(&sample.read_back), "{}", sample.bytes.escape_ascii());
    }
}

#[test]
fn cbor_reads_the_examples_of_its_rfc() {
    assert_hex_reads(
        "cbor",
        &[
            ("1bffffffffffffffff", "18446744073709551615"),
            ("3bffffffffffffffff", "-18446744073709551616"),
            ("c249010000000000000000", "18446744073709551616"),
            ("c349010000000000000000", "-18446744073709551617"),
            ("3903e7", "-1000"),
            ("83 f93e00 f97bff f9c400", "[1.5,65504.0,-4.0]"),
            ("83 f97c00 f97e00 fa47c35000", r#"["Infinity","NaN",100000.0]"#),
            ("84 f4 f6 f7 f0", r#"[false,null,null,"simple(16)"]"#),
            ("c11a514b67b0", r#""2013-03-21T20:04:00Z""#),
            ("c1fb41d452d9ec200000", r#""2013-03-21T20:04:00.500000Z""#),
            ("c48221196ab3", r#""273.15""#),
            ("c4823a0001869f01", r#"{"tag":4,"value":[-100000,1]}"#),
            ("d74401020304", r#"{"tag":23,"value":"0x01020304"}"#),
            ("a201020304", r#"{"1":2,"3":4}"#),
            ("5f42010243030405ff", r#""0x0102030405""#),
            ("7f657374726561646d696e67ff", r#""streaming""#),
            ("d9d9f7 bf61610161629f0203ffff", r#"{"a":1,"b":[2,3]}"#),
        ],
    );
}

#[test]
fn messagepack_reads_each_family_of_its_specification() {
    assert_hex_reads(
        "msgpack",
        &[
            (
                "95 e0 d080 d1ff00 d38000000000000000 cfffffffffffffffff",
                "[-32,-128,-256,-9223372036854775808,18446744073709551615]",
            ),
            ("dc0003 ca3dcccccd c402ff00 d90161", r#"[0.1,"0xff00","a"]"#),
            ("83 01c3 c0c2 9201a16102", r#"{"1":true,"null":false,"[1,\"a\"]":2}"#),
            ("d6ff514b67b0", r#""2013-03-21T20:04:00Z""#),
            ("d7ff77359400514b67b0", r#""2013-03-21T20:04:00.500000000Z""#),
            ("c70cff00000001ffffffffffffffff", r#""1969-12-31T23:59:59.000000001Z""#),
            ("d5050102", r#"{"ext":5,"data":"0x0102"}"#),
        ],
    );
    let (kept, problem) = failure("msgpack", b"\x82\xa1a\x01\xa1b\x92\x02\xa5hi");
    assert_eq!(kept, r#"{"a":1,"b":[2]}"#);
    assert!(problem.contains("`b[1]`: the length says 5 bytes, and 2 remain"), "{problem}");
}

#[test]
fn csv_keeps_every_cell() {
    assert_eq!(
        data("csv", "\u{feff}a,\"b \"\"c\"\"\nd\",\r\n\r\n,2,3"),
        r#"[["a","b \"c\"\nd",""],["","2","3"]]"#
    );
    assert_eq!(data("csv", "1,5;2,5\n3,5;4,5\n"), r#"[["1,5","2,5"],["3,5","4,5"]]"#);
    assert_eq!(data("csv", "a\tb\nc\n"), r#"[["a","b"],["c"]]"#);
    assert_eq!(
        data("csv-with-headers", "id,id,\n1,2,3,4\n5\n"),
        r##"[{"id":"1","id#2":"2","#3":"3","#4":"4"},{"id":"5"}]"##
    );
    assert_eq!(data("csv", "a;b\n1,5,6,7\n"), r#"[["a","b"],["1,5,6,7"]]"#);
    assert!(failure("csv", b"a,\"\"\"b\xff\"").1.contains("byte 6"));
    assert!(failure("csv", "a,b\n1,\"2").1.contains("`[1][1]`: a quoted cell is never closed"));
}

#[test]
fn xml_gathers_repeated_elements_and_keeps_text() {
    let xml = "<?xml version=\"1.0\"?>\n<!-- c --><o:a id='1 &lt; 2'>\n <b>x &amp; &#233;</b><c/><b><![CDATA[<y>]]></b>one<d> </d>two</o:a>\n";
    assert_eq!(
        data("xml", xml),
        r##"{"o:a":{"@id":"1 < 2","b":["x & é","<y>"],"c":"","#text":["one","two"],"d":" "}}"##
    );
    assert_eq!(data("xml", b"<?xml version='1.0' encoding='ISO-8859-1'?><a>K\xf6ln</a>"), r#"{"a":"Köln"}"#);
    assert_eq!(
        data("xml", "<a>&lt;<b c='&gt;'/> &#32;<b>x<!-- -->y</b></a>"),
        r##"{"a":{"#text":"<","b":[{"@c":">"},"xy"]}}"##
    );
    let (kept, problem) = failure("xml", "<a><b>1</b><c>");
    assert_eq!(kept, r#"{"a":{"b":"1","c":""}}"#);
    assert!(problem.contains("<c> is never closed"), "{problem}");
    assert_eq!(failure("xml", "<a><b>1</b><b>cut sho").0, r#"{"a":{"b":["1","cut sho"]}}"#);
    assert_eq!(data("xml", "<a b='1'><b>2\r\n</b></a>"), r#"{"a":{"@b":"1","b":"2\n"}}"#);
}

#[test]
fn windowed_keys_are_cut_from_the_end() {
    assert_hex_reads(
        "windowed",
        &[
            ("6162 0000018bcfe56800", r#"{"key":"ab","window_start":1700000000000}"#),
            ("0000002a 0000018bcfe56800 00000003", r#"{"key":42,"window_start":1700000000000,"sequence":3}"#),
            (
                "6162 0000018bcfe56801 0000018bcfe56800",
                r#"{"key":"ab","window_end":1700000000001,"window_start":1700000000000}"#,
            ),
        ],
    );
}

fn java(name: &str) -> Value {
    parsed(&data("java", std::fs::read(format!("tests/fixtures/kafka/java/{name}.ser")).unwrap()))
}

#[test]
fn java_objects_read_as_the_values_they_were_built_from() {
    let parcel = json!({"@class": "fixtures.JavaObjects$Parcel", "id": 9_007_199_254_740_993_i64, "city": "Zürich 🙂",
        "carrier": "UPS", "weight": 1.5, "fragile": true, "size": [30, 20], "label": "0x00ff"});
    assert_eq!(java("object"), parcel);
    let collections = json!({"arrayList": [1, 2, 3], "linkedList": ["a", "b"], "hashSet": [7], "hashMap": {"one": 1},
        "treeMap": {"1": "one", "2": "two"}, "concurrentMap": {"on": true}, "immutableList": ["x", "y"],
        "immutableMap": {"k": "v"}, "nothing": null});
    assert_eq!(java("collections"), collections);
    let values = json!([
        "-12.340",
        "2026-09-21T14:13:20.000Z",
        "2026-09-21T14:13:20.000000000Z",
        "2026-09-21",
        "6f1c2a9e-3b7d-4c55-9e08-d41b7a2c90f3",
        "x"
    ]);
    assert_eq!(java("values"), values);
    assert_eq!(java("cycle")["next"]["next"], json!({"@cycle": "fixtures.JavaObjects$Stop"}));
}

#[test]
fn a_java_exception_shows_its_message_frames_and_causes() {
    let exception = java("exception");
    assert_eq!(exception["message"], "Payment refused");
    assert!(
        exception["stackTrace"][0]
            .as_str()
            .unwrap()
            .starts_with("fixtures.JavaObjects.run(JavaObjects.java:")
    );
    assert_eq!(exception["suppressedExceptions"][0]["message"], "overflow");
    assert_eq!(exception["cause"]["@class"], "java.io.IOException");
    assert_eq!(exception["cause"].get("cause"), None);
}

/// The values are those in `Serialized.known`.
#[test]
fn the_jdks_own_classes_read_as_values() {
    let expected = [
        r#"["2026-09-21T07:05:03.120","07:00:00","2026-09-21T07:05:03.120+02:00[Europe/Paris]","2026-09-21T07:05:03.120-03:30","PT-1.500S","2026-09-21T14:13:20.120000000Z"]"#,
        r#"[[1],[2],[3],[4],[5],[6],[7],[8],["MONDAY"]]"#,
        r#"[{"a":1},{"MONDAY":2},{"3":4},{},[{"key":[5],"value":6}]]"#,
        r#"[-123456789012345678901234567890,"urn:a","java.lang.String","a\u0000b",[0.5],["é"],0.1,-1]"#,
        r#"[["a"],["a"]]"#,
        r#"{"@class":"Serialized$Custom","Serialized$Base.id":1,"id":2,"@data":["0x0007","extra"]}"#,
    ];
    let streams = samples().into_iter().filter(|sample| sample.expected == "java");
    assert_eq!(
        streams.take(expected.len()).map(|sample| data("java", sample.bytes)).collect::<Vec<_>>(),
        expected
    );
}

/// JDK 17 wrote these, and the expected text is what it prints for them.
#[test]
fn unusual_values_of_the_jdks_classes_lose_nothing() {
    assert_hex_reads(
        "java",
        &[
            (
                "aced00057372000d6a6176612e74696d652e536572955d84ba1b2248b20c00007870770703ffffffff020378",
                r#""-0001-02-03""#,
            ),
            (
                "aced00057372000d6a6176612e74696d652e536572955d84ba1b2248b20c0000787077070300002710020378",
                r#""+10000-02-03""#,
            ),
            (
                "aced00057372000d6a6176612e74696d652e536572955d84ba1b2248b20c00007870770f0a0000076c01020304fa7ffffffdcf78",
                r#""1900-01-02T03:04:05-00:09:21""#,
            ),
            (
                "aced0005737200296a6176612e7574696c2e636f6e63757272656e742e61746f6d69632e41746f6d6963426f6f6c65616e4098b70a4f3ffc3302000149000576616c7565787000000001",
                "true",
            ),
        ],
    );
}
