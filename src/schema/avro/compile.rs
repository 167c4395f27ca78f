//! From a schema's JSON to a plan. It asks only for what reading needs, as registries hold looser schemas than the
//! specification allows: wrong defaults, hyphens in names, numbers written as strings.

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::link::Definition;
use super::{Branch, Field, Kind, Plan, Type, TypeId, short_name};
use crate::decode::Key;
use crate::decode::limits::MAX_DEPTH;
use crate::schema::Meaning;

/// Why a schema does not compile, and a string of its text to find the line by.
pub(super) struct Fault {
    pub message: String,
    pub near: String,
}

type Find<'f, 'a> = &'f dyn Fn(&str) -> Result<Option<Definition<'a>>, String>;

struct Compiler<'f, 'a> {
    types: Vec<Type>,
    named: FxHashMap<String, TypeId>,
    find: Find<'f, 'a>,
    /// The field or type being compiled.
    near: String,
    depth: usize,
}

pub(super) fn compile<'a>(json: &'a Value, find: Find<'_, 'a>) -> Result<Plan, Fault> {
    let mut compiler =
        Compiler { types: Vec::new(), named: FxHashMap::default(), find, near: String::new(), depth: 0 };
    // A protocol file stands for its last type, as the earlier ones are usually its parts.
    let protocol = json.get("protocol").and(json["types"].as_array()).and_then(|types| types.last());
    let namespace = protocol.and(json["namespace"].as_str()).unwrap_or_default();
    match compiler.any(protocol.unwrap_or(json), namespace) {
        Ok(root) => Ok(Plan { types: compiler.types, root }),
        Err(message) => Err(Fault { message, near: compiler.near }),
    }
}

pub(super) fn is_named(json: &Value) -> bool {
    let has = |key| json.get(key).is_some();
    match json["type"].as_str() {
        Some("record" | "error") => has("fields"),
        Some("enum") => has("symbols"),
        Some("fixed") => has("size"),
        _ => false,
    }
}

pub(super) fn full_name(json: &Value, enclosing: &str) -> Option<String> {
    Some(qualify(json["name"].as_str()?, json["namespace"].as_str().unwrap_or(enclosing)))
}

pub(super) fn namespace_of(full_name: &str) -> &str {
    full_name.rsplit_once('.').map_or("", |(namespace, _)| namespace)
}

fn qualify(name: &str, namespace: &str) -> String {
    match name.contains('.') || namespace.is_empty() {
        true => name.trim_start_matches('.').to_owned(),
        false => format!("{namespace}.{name}"),
    }
}

fn primitive(name: &str) -> Option<Kind> {
    Some(match name {
        "null" => Kind::Null,
        "boolean" => Kind::Boolean,
        "int" => Kind::Int,
        "long" => Kind::Long,
        "float" => Kind::Float,
        "double" => Kind::Double,
        "bytes" => Kind::Bytes,
        "string" => Kind::String,
        _ => return None,
    })
}

fn number(json: &Value) -> Option<i32> {
    json.as_i64().or_else(|| json.as_str()?.parse().ok())?.try_into().ok()
}

impl<'a> Compiler<'_, 'a> {
    fn any(&mut self, json: &'a Value, namespace: &str) -> Result<TypeId, String> {
        if self.depth >= MAX_DEPTH {
            return Err(format!("types are nested more than {MAX_DEPTH} deep, which is the limit"));
        }
        self.depth += 1;
        let compiled = match (json, &json["type"]) {
            (Value::Array(branches), _) => self.union(branches, namespace),
            (Value::String(name), _) | (_, Value::String(name)) => self.with_name(name, json, namespace),
            (_, inner @ (Value::Object(_) | Value::Array(_))) => self.any(inner, namespace),
            (Value::Object(_), _) => Err("a type has no `type`".to_owned()),
            (Value::Null, _) => {
                Err("a type is missing, or is written as null instead of \"null\"".to_owned())
            }
            _ => Err(format!("{json} is not a type")),
        };
        self.depth -= 1;
        compiled
    }

    fn with_name(&mut self, name: &str, json: &'a Value, namespace: &str) -> Result<TypeId, String> {
        let needed = |key: &str| json.get(key).ok_or_else(|| format!("the {name} has no `{key}`"));
        let kind = match name {
            "array" => Kind::Array(self.any(needed("items")?, namespace)?),
            "map" => Kind::Map(self.any(needed("values")?, namespace)?),
            "record" | "error" | "enum" | "fixed" if json.is_object() => {
                let full_name =
                    full_name(json, namespace).ok_or_else(|| format!("the {name} has no `name`"))?;
                return self.define(full_name, json);
            }
            _ => match primitive(name) {
                Some(kind) => kind,
                None => return self.refer(name, namespace),
            },
        };
        let id = self.add(name, Kind::Missing);
        self.complete(id, kind, json);
        Ok(id)
    }

    fn add(&mut self, name: &str, kind: Kind) -> TypeId {
        self.types.push(Type {
            kind,
            meaning: Meaning::Plain,
            precision: None,
            name: name.to_owned(),
            label: short_name(name).to_owned(),
        });
        self.types.len() - 1
    }

    fn refer(&mut self, name: &str, namespace: &str) -> Result<TypeId, String> {
        let full_name = qualify(name, namespace);
        for candidate in [&full_name, name] {
            if let Some(&id) = self.named.get(candidate) {
                return Ok(id);
            }
            if let Some(definition) = (self.find)(candidate).inspect_err(|_| self.near = name.to_owned())? {
                return self.define(candidate.to_owned(), definition.json);
            }
        }
        let id = self.add(&full_name, Kind::Missing);
        self.named.insert(full_name, id);
        Ok(id)
    }

    fn define(&mut self, full_name: String, json: &'a Value) -> Result<TypeId, String> {
        if let Some(&id) = self.named.get(&full_name) {
            return Ok(id);
        }
        let id = self.add(&full_name, Kind::Missing);
        self.named.insert(full_name.clone(), id);
        self.near = json["name"].as_str().unwrap_or_default().to_owned();
        let list =
            |key: &str| json[key].as_array().ok_or_else(|| format!("`{full_name}` has no list of `{key}`"));
        let kind = match json["type"].as_str() {
            Some("enum") => {
                let symbols: Option<_> =
                    list("symbols")?.iter().map(|symbol| Some(symbol.as_str()?.to_owned())).collect();
                Kind::Enum(symbols.ok_or_else(|| format!("a symbol of `{full_name}` is not a string"))?)
            }
            Some("fixed") => {
                let size = number(&json["size"]).and_then(|size| size.try_into().ok());
                Kind::Fixed(size.ok_or_else(|| format!("`{full_name}` has no `size`"))?)
            }
            _ => Kind::Record(
                list("fields")?
                    .iter()
                    .map(|field| self.field(field, &full_name))
                    .collect::<Result<_, _>>()?,
            ),
        };
        self.complete(id, kind, json);
        Ok(id)
    }

    fn field(&mut self, json: &'a Value, record: &str) -> Result<Field, String> {
        let name = json["name"].as_str().ok_or_else(|| format!("a field of `{record}` has no `name`"))?;
        self.near = name.to_owned();
        let type_id = self.any(&json["type"], namespace_of(record))?;
        let null_byte = match &self.types[type_id].kind {
            Kind::Union(branches) => {
                branches.iter().take(64).position(|branch| branch.is_null).map(|index| 2 * index as u8)
            }
            _ => None,
        };
        Ok(Field {
            name: name.to_owned(),
            key: Key::new(name),
            type_id,
            null_byte,
            default: json.get("default").cloned(),
        })
    }

    fn union(&mut self, members: &'a [Value], namespace: &str) -> Result<TypeId, String> {
        let ids: Vec<_> =
            members.iter().map(|member| self.any(member, namespace)).collect::<Result<_, _>>()?;
        let mut uses = FxHashMap::<&str, u32>::default();
        for &id in &ids {
            *uses.entry(short_name(&self.types[id].name)).or_default() += 1;
        }
        let branches = ids.iter().map(|&type_id| {
            let Type { kind, name, .. } = &self.types[type_id];
            let short = if uses[short_name(name)] == 1 { short_name(name) } else { name };
            Branch {
                type_id,
                is_null: matches!(kind, Kind::Null),
                full_key: Key::new(name),
                short_key: Key::new(short),
            }
        });
        let kind = Kind::Union(branches.collect());
        Ok(self.add("union", kind))
    }

    /// Sets a type's kind, and its meaning if the schema gives one that suits the kind.
    fn complete(&mut self, id: TypeId, kind: Kind, json: &Value) {
        let names =
            [json["logicalType"].as_str(), json["connect.name"].as_str(), Some(&*self.types[id].name)];
        let names = names
            .into_iter()
            .enumerate()
            .filter_map(|(position, name)| name.filter(|name| position < 2 || name.contains('.')));
        let meanings =
            names.map(|name| (self.suited(Meaning::named(name), &kind, json), short_name(name).to_owned()));
        let found = { meanings }.find(|(meaning, _)| *meaning != Meaning::Plain);
        let completed = &mut self.types[id];
        completed.kind = kind;
        completed.precision = number(&json["precision"]);
        if let Some(found) = found {
            (completed.meaning, completed.label) = found;
        }
    }

    /// The specification has readers ignore a logical type that is invalid.
    fn suited(&self, meaning: Meaning, kind: &Kind, json: &Value) -> Meaning {
        let kind_of = |field: &Field| &self.types[field.type_id].kind;
        let suits = match (meaning, kind) {
            (Meaning::Decimal(_), Kind::Bytes | Kind::Fixed(_)) => {
                let scale = number(&json["scale"])
                    .or_else(|| number(&json["connect.parameters"]["scale"]))
                    .unwrap_or(0);
                let is_valid = number(&json["precision"]).is_none_or(|precision| scale <= precision);
                return if is_valid { Meaning::Decimal(scale) } else { Meaning::Plain };
            }
            (Meaning::VariableDecimal, Kind::Record(fields)) => {
                matches!(&fields[..], [scale, value] if matches!((kind_of(scale), kind_of(value)), (Kind::Int, Kind::Bytes)))
            }
            (Meaning::VariableDecimal, Kind::Bytes) => true,
            (Meaning::Uuid, Kind::String | Kind::Fixed(16)) | (Meaning::Duration, Kind::Fixed(12)) => true,
            (Meaning::Date | Meaning::Time(crate::decode::values::TimeUnit::Millis), _) => {
                matches!(kind, Kind::Int)
            }
            (_, Kind::Long) => meaning.is_temporal(),
            _ => false,
        };
        if suits { meaning } else { Meaning::Plain }
    }
}
