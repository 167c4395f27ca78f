//! Which dropped files and pasted texts are schemas.

use magicbyte::schema::recognises;
use serde_json::json;

fn record() -> serde_json::Value {
    json!({"type": "record", "name": "Order", "fields": [{"name": "id", "type": "int"}]})
}

#[test]
fn schemas_are_recognised_without_a_telling_name() {
    let text = record().to_string();
    let schemas = [
        text.clone(),
        format!("/* Licence */\n{text}"),
        text.replace("}]", "},]"),
        json!(["null", record()]).to_string(),
        json!({"type": "array", "items": record()}).to_string(),
        json!({"type": "enum", "name": "Suit", "symbols": ["A"]}).to_string(),
        json!(text).to_string(),
        json!({"schema": text}).to_string(),
        format!("HTTP/1.1 200 OK\r\nContent-Type: application/json\r\n\r\n{}", json!({"schema": text})),
        json!([{"subject": "s", "version": 1, "id": 3, "schema": "\"string\""}]).to_string(),
        json!({"schemaType": "PROTOBUF", "schema": "syntax = \"proto3\"; message A {}"}).to_string(),
        json!({"$schema": "http://json-schema.org/draft-07/schema#", "type": "string"}).to_string(),
        json!({"error_code": 40403, "message": "Schema 7 not found"}).to_string(),
    ];
    for schema in schemas {
        assert!(recognises("saved.json", schema.as_bytes()), "{schema}");
    }
}

#[test]
fn messages_that_mention_a_schema_are_data() {
    let messages = [
        json!({"$schema": "https://example.com/order.json", "id": 5}).to_string(),
        json!({"$schema": "/mediawiki/recentchange/1.0.0", "type": "edit"}).to_string(),
        json!({"type": "record", "name": "Abbey Road", "year": 1969}).to_string(),
        json!({"type": "record", "name": "row", "fields": ["a", "b"]}).to_string(),
        json!({"event": "registered", "definition": record()}).to_string(),
        json!({"schema": record().to_string(), "payload": "AAo="}).to_string(),
        json!({"schema": "public", "id": 5}).to_string(),
        json!({"subject": "Hello", "schema": "mail-v1"}).to_string(),
        json!([{"type": "record", "id": 1}]).to_string(),
        r#"{"type":"record","name":"Abbey Road","ye"#.to_owned(),
    ];
    for message in messages {
        assert!(!recognises("saved.json", message.as_bytes()), "{message}");
    }
}
