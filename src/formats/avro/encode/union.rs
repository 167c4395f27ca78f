//! Finds the branch of a union that a value means, whether it names the branch or not.

use super::{DatumWriter, Original, original, values_of};
use crate::formats::encoding::scalars::Decimal;
use crate::formats::encoding::{EncodeError, EncodeResult, JsonValue};
use crate::kafka::varint::zigzag;
use crate::schema::Meaning;
use crate::schema::avro::{Branch, Field, TypeId, TypeKind, short_name};

/// Past this, a union tries only its likeliest branch: nested ones could otherwise take exponential time.
const MAX_VALUES_TRIED: u64 = 200_000;

const WORST_RANK: u8 = 3;

impl DatumWriter<'_> {
    /// Tries each branch that the value may mean, and complains as the likeliest one does.
    pub(super) fn union(
        &mut self,
        branches: &[Branch],
        json: &JsonValue,
        original: Original,
    ) -> EncodeResult<()> {
        let (start, mut complaint) = (self.out.len(), None);
        for (index, value) in self.readings(branches, json) {
            zigzag(&mut self.out, index as i64);
            let original = original.and_then(|bytes| original::in_branch(bytes, index));
            let Err(error) = self.value(branches[index].type_id, value, original) else { return Ok(()) };
            self.out.truncate(start);
            complaint.get_or_insert(error);
            if self.values_tried > MAX_VALUES_TRIED {
                break;
            }
        }
        Err(complaint.unwrap_or_else(|| self.no_branch(branches, json)))
    }

    fn no_branch(&self, branches: &[Branch], json: &JsonValue) -> EncodeError {
        let names: Vec<_> =
            branches.iter().map(|branch| self.plan.types[branch.type_id].name.as_str()).collect();
        json.is_not(&format!("a value of one of the union's types ({})", names.join(", ")))
    }

    /// The branches that the value may mean, likeliest first, each with the value to write.
    fn readings<'j>(&self, branches: &[Branch], json: &'j JsonValue<'j>) -> Vec<(usize, &'j JsonValue<'j>)> {
        let ranks: Vec<_> = branches.iter().map(|branch| self.rank(branch.type_id, json)).collect();
        let mut readings = Vec::from_iter(self.wrapped(branches, json));
        for rank in 0..=WORST_RANK {
            readings.extend(
                (0..ranks.len()).filter(|&index| ranks[index] == Some(rank)).map(|index| (index, json)),
            );
        }
        // An optional value has only one branch that it can mean, and that branch has the more exact complaint.
        let mut others = (0..branches.len()).filter(|&index| !branches[index].is_null);
        if let (true, Some(only), None) = (readings.is_empty(), others.next(), others.next()) {
            readings.push((only, json));
        }
        readings
    }

    /// The branch that an object of one member names, and that member's value.
    fn wrapped<'j>(
        &self,
        branches: &[Branch],
        json: &'j JsonValue<'j>,
    ) -> Option<(usize, &'j JsonValue<'j>)> {
        let JsonValue::Object(members) = json else { return None };
        let [(name, value)] = &members[..] else { return None };
        let names =
            || branches.iter().map(|branch| self.plan.types[branch.type_id].name.as_str()).enumerate();
        let by_short_name = || {
            let mut matches = names().filter(|&(_, full)| short_name(full) == name);
            matches.next().filter(|_| matches.next().is_none())
        };
        let (index, _) = names().find(|&(_, full)| full == name).or_else(by_short_name)?;
        (!self.in_default).then_some((index, value))
    }

    /// How well a type suits a bare value; lower is better. Only its top level is looked at.
    fn rank(&self, id: TypeId, json: &JsonValue) -> Option<u8> {
        let of_type = &self.plan.types[id];
        match (&of_type.kind, json) {
            (TypeKind::Array(_), JsonValue::Array(_)) => Some(0),
            (TypeKind::Map(_), JsonValue::Object(_)) => Some(1),
            (TypeKind::Record(fields), JsonValue::Object(_)) => {
                let is_optional = |field: &Field| field.default.is_some() || self.can_be_null(field.type_id);
                let values = values_of(&of_type.name, fields, json).ok()?;
                fields
                    .iter()
                    .zip(values)
                    .all(|(field, value)| value.is_some() || is_optional(field))
                    .then_some(0)
            }
            (TypeKind::Record(_), _) => (of_type.meaning == Meaning::VariableDecimal
                && Decimal::parse(json).is_ok())
            .then_some(WORST_RANK),
            _ if (DatumWriter { in_default: self.in_default, ..DatumWriter::new(self.plan) })
                .scalar(of_type, json)
                .is_err() =>
            {
                None
            }
            // A default belongs to the first branch that takes it.
            _ if self.in_default => Some(0),
            (TypeKind::Int | TypeKind::Long, JsonValue::Number(_)) if of_type.meaning == Meaning::Plain => {
                Some(0)
            }
            (TypeKind::String | TypeKind::Enum(_), _) => Some(0),
            // A float would round what a double keeps.
            (TypeKind::Double, JsonValue::Number(_)) => Some(1),
            (TypeKind::Float, JsonValue::Number(_)) => Some(2),
            _ => Some(WORST_RANK),
        }
    }
}
