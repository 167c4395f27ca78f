//! CRC-64-AVRO over Parsing Canonical Form, by which single-object encoding names its schema.

use rustc_hash::FxHashSet;

use super::plan::Plan;
use super::types::{TypeId, TypeKind};
use crate::decode::json_text;

const POLYNOMIAL: u64 = 0xc15d_213a_a4d7_a795;

impl Plan {
    /// The schema's fingerprint.
    pub fn fingerprint(&self) -> u64 {
        let mut text = Vec::new();
        self.write_canonical(self.root, &mut FxHashSet::default(), &mut text);
        let shift = |sum: u64, _| sum >> 1 ^ POLYNOMIAL & (sum & 1).wrapping_neg();
        text.iter().fold(POLYNOMIAL, |sum, &byte| (0..8).fold(sum ^ u64::from(byte), shift))
    }

    fn write_canonical<'p>(&'p self, id: TypeId, written: &mut FxHashSet<&'p str>, out: &mut Vec<u8>) {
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
            TypeKind::Fixed(_) | TypeKind::Enum(_) | TypeKind::Record(_) if !written.insert(name) => {
                json_text::string(out, name)
            }
            TypeKind::Fixed(size) => open_named(out, name, &format!(r#","type":"fixed","size":{size}}}"#)),
            TypeKind::Enum(symbols) => {
                open_named(out, name, r#","type":"enum","symbols":["#);
                for symbol in symbols {
                    json_text::string(out, symbol);
                    out.push(b',');
                }
                close_list(out, b"]}");
            }
            TypeKind::Record(fields) => {
                open_named(out, name, r#","type":"record","fields":["#);
                for field in fields {
                    open_named(out, &field.name, r#","type":"#);
                    self.write_canonical(field.type_id, written, out);
                    out.extend(b"},");
                }
                close_list(out, b"]}");
            }
            TypeKind::Array(inner) | TypeKind::Map(inner) => {
                let member = if name == "array" { "items" } else { "values" };
                out.extend(format!(r#"{{"type":"{name}","{member}":"#).bytes());
                self.write_canonical(*inner, written, out);
                out.push(b'}');
            }
            TypeKind::Union(branches) => {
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
