//! Avro schemas that read here, and that a strict parser rejects.

use magicbyte::schema::Library;
use serde_json::{Value, json};

use crate::support::source;

fn verdicts(schemas: &[Value]) -> Vec<String> {
    let sources: Vec<_> = schemas.iter().map(|schema| source(None, "a.avsc", &schema.to_string())).collect();
    let library = Library::load(&sources);
    assert_eq!(library.findings(), []);
    library.strict_verdicts().into_iter().map(|finding| finding.problem).collect()
}

fn record(name: &str, field: Value) -> Value {
    json!({"type": "record", "name": name, "fields": [field]})
}

#[test]
fn what_the_specification_forbids_is_named() {
    for (field, words) in [
        (json!({"name": "order-id", "type": "int"}), "order-id"),
        (json!({"name": "count", "type": "int", "default": "none"}), "count"),
        (json!({"name": "a", "type": {"type": "enum", "name": "E", "symbols": ["NOT OK"]}}), "NOT OK"),
    ] {
        let said = verdicts(&[record("A", field)]);
        assert!(matches!(&said[..], [only] if only.contains(words)), "{said:?}");
    }
}

#[test]
fn a_reference_or_a_default_that_holds_itself_raises_no_alarm() {
    let looping = record("A", json!({"name": "a", "type": {"type": "array", "items": "A"}, "default": [{}]}));
    assert_eq!(verdicts(&[looping, record("B", json!({"name": "a", "type": "A"}))]), [""; 0]);
}

#[test]
fn a_large_library_is_not_checked_as_a_whole() {
    let schemas: Vec<_> =
        (0..51).map(|index| record(&format!("A{index}"), json!({"name": "a-b", "type": "int"}))).collect();
    assert_eq!((verdicts(&schemas[..50]).len(), verdicts(&schemas).len()), (50, 0));
}
