//! The fields of some records, for the user to choose from.

use rustc_hash::FxHashMap;

use super::choose;
use super::fields::FieldContent;
use super::subject::{self, MaskSubject};
use crate::decode::require_full_engine;
use crate::decoder::Decoder;
use crate::kafka::record::Record;
use crate::protocol::mask::MaskableField;

/// Past this many fields only secrets are added, up to as many again.
const MAX_FIELDS: usize = 1000;
const EXAMPLE_CHARACTERS: usize = 60;

/// Each path once, in the order in which they were met.
#[derive(Default)]
pub struct FieldListing {
    pub fields: Vec<MaskableField>,
    positions: FxHashMap<String, usize>,
}

impl FieldListing {
    /// Adds the fields of a record.
    pub fn add(&mut self, record: &Record, decoder: &Decoder) {
        require_full_engine();
        subject::of(record, decoder).iter().for_each(|subject| self.add_subject(subject));
    }

    pub(super) fn add_subject(&mut self, subject: &MaskSubject) {
        subject.visit(&mut |field| {
            let secret = choose::secret_in(subject, field).map(|(kind, _)| kind);
            let room = if secret.is_some() { 2 * MAX_FIELDS } else { MAX_FIELDS };
            let position = match self.positions.get(field.path) {
                Some(&position) => position,
                None if field.content == FieldContent::Container || self.fields.len() >= room => return,
                None => {
                    let path = field.path.to_owned();
                    self.positions.insert(path.clone(), self.fields.len());
                    self.fields.push(MaskableField { path, example: String::new(), is_text: false, secret });
                    self.fields.len() - 1
                }
            };
            let listed = &mut self.fields[position];
            listed.secret = listed.secret.or(secret);
            listed.is_text |= choose::is_text(subject, field);
            if listed.secret.is_some() {
                listed.example.clear();
            } else if matches!(&*listed.example, "" | "null") {
                listed.example = field.text.chars().take(EXAMPLE_CHARACTERS).collect();
            }
        });
    }
}
