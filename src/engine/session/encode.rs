//! The engine's side of the Encode dialog.

use strum::VariantArray;

use super::Router;
use crate::encode::{Encoder, draft_of, template};
use crate::formats::built_in;
use crate::protocol::encode::{Draft, Edit, ListWritable, Template, Writable, WritableSummary};

pub(super) fn routes(router: &mut Router) {
    router.add(|_, ListWritable| Ok(writable()));
    router.add(|session, draft: Draft| {
        let decoder = session.decoder();
        let mut encoder = Encoder::new(decoder.library());
        encoder.avro_omits_nulls = decoder.options().avro_omit_nulls;
        Ok(encoder.preview(&draft))
    });
    router.add(|session, Template(source)| Ok(template(&source, session.decoder().library())));
    router.add(|session, Edit(record)| draft_of(&session.record(record)?, session.decoder()));
}

fn writable() -> Vec<WritableSummary> {
    let readers = built_in();
    let summary = |&format: &Writable| {
        let reader = readers.iter().find(|reader| reader.name() == format.name());
        let title = reader.map_or("Null", |reader| reader.title()).to_owned();
        WritableSummary { title, example: example(format).to_owned() }
    };
    Writable::VARIANTS.iter().map(summary).collect()
}

fn example(format: Writable) -> &'static str {
    match format {
        Writable::Null => "",
        Writable::String => "Any text",
        Writable::Json => r#"{"orderId": 104}"#,
        Writable::Avro => r#"{"orderId": 104, "note": {"string": "fragile"}}"#,
        Writable::Protobuf => r#"{"order_id": 104}"#,
        Writable::Bytes => "00 ff 10",
        Writable::Base64 => "AP8Q",
        Writable::Boolean => "true",
        Writable::Int16 | Writable::Int32 | Writable::Int64 | Writable::Uint32 | Writable::Uint64 => "104",
        Writable::Float | Writable::Double => "21.5",
        Writable::Uuid => "0f8fad5b-d9cb-469f-a165-70867728950e",
        Writable::Csv => r#"CSV text, or [["104", "Berlin"]]"#,
        Writable::CsvWithHeaders => r#"CSV text, or [{"id": "104", "city": "Berlin"}]"#,
        Writable::Xml => r#"<order id="104"/>, or the JSON that XML is shown as"#,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_null_has_no_format_that_reads_it_back() {
        let nulls = Writable::VARIANTS.iter().zip(writable()).filter(|(_, it)| it.title == "Null");
        assert_eq!(nulls.map(|(&format, _)| format).collect::<Vec<_>>(), [Writable::Null]);
    }
}
