//! CRC-64-AVRO over Parsing Canonical Form, by which single-object encoding names its schema.

use super::{Kind, Plan, TypeId};
use crate::decode::json_text;

const POLYNOMIAL: u64 = 0xc15d_213a_a4d7_a795;

impl Plan {
    /// The schema's fingerprint.
    pub fn fingerprint(&self) -> u64 {
        let mut text = Vec::new();
        self.write_canonical(self.root, &mut vec![false; self.types.len()], &mut text);
        let shift = |sum: u64, _| sum >> 1 ^ POLYNOMIAL & (sum & 1).wrapping_neg();
        text.iter().fold(POLYNOMIAL, |sum, &byte| (0..8).fold(sum ^ u64::from(byte), shift))
    }

    fn write_canonical(&self, id: TypeId, written: &mut [bool], out: &mut Vec<u8>) {
        let name = &self.types[id].name;
        let open_named = |out: &mut Vec<u8>, name: &str, rest: &str| {
            out.extend(b"{\"name\":");
            json_text::string(out, name);
            out.extend(rest.bytes());
        };
        let close_list = |out: &mut Vec<u8>, end: &[u8]| {
            out.pop_if(|last| *last == b',');
            out.extend(end);
        };
        match &self.types[id].kind {
            _ if std::mem::replace(&mut written[id], true) => json_text::string(out, name),
            Kind::Fixed(size) => open_named(out, name, &format!(r#","type":"fixed","size":{size}}}"#)),
            Kind::Enum(symbols) => {
                open_named(out, name, r#","type":"enum","symbols":["#);
                for symbol in symbols {
                    json_text::string(out, symbol);
                    out.push(b',');
                }
                close_list(out, b"]}");
            }
            Kind::Record(fields) => {
                open_named(out, name, r#","type":"record","fields":["#);
                for field in fields {
                    open_named(out, &field.name, r#","type":"#);
                    self.write_canonical(field.type_id, written, out);
                    out.extend(b"},");
                }
                close_list(out, b"]}");
            }
            Kind::Array(inner) | Kind::Map(inner) => {
                let member = if name == "array" { "items" } else { "values" };
                out.extend(format!(r#"{{"type":"{name}","{member}":"#).bytes());
                self.write_canonical(*inner, written, out);
                out.push(b'}');
            }
            Kind::Union(branches) => {
                out.push(b'[');
                for branch in branches {
                    self.write_canonical(branch.type_id, written, out);
                    out.push(b',');
                }
                close_list(out, b"]");
            }
            _ => json_text::string(out, name),
        }
    }
}
