//! Random `.proto` files and messages, compiled by protox and written by prost-reflect.

use std::fmt::Write;

use fastrand::Rng;
use prost_reflect::prost::Message;
use prost_reflect::{
    DescriptorPool, DynamicMessage, FieldDescriptor, Kind, MessageDescriptor, SerializeOptions, Value,
};
use protox::file::{ChainFileResolver, File, FileResolver, GoogleFileResolver};

use crate::support::random;

const KEYS: [&str; 12] = [
    "int32", "int64", "uint32", "uint64", "sint32", "sint64", "fixed32", "fixed64", "sfixed32", "sfixed64",
    "bool", "string",
];
const OTHERS: [&str; 8] = ["float", "double", "bytes", "Colour", "M0", "M1", "M2", "M2"];
const WELL_KNOWN: [&str; 11] = [
    "Timestamp",
    "Duration",
    "Struct",
    "Value",
    "ListValue",
    "FieldMask",
    "Any",
    "Empty",
    "Int64Value",
    "StringValue",
    "BoolValue",
];

/// A `.proto` file, and its first message.
pub struct Sample {
    pub schema: String,
    pub message: MessageDescriptor,
    random: Rng,
}

struct Source(String);

impl FileResolver for Source {
    fn open_file(&self, name: &str) -> Result<File, protox::Error> {
        if name == "sample.proto" {
            File::from_source(name, &self.0)
        } else {
            Err(protox::Error::file_not_found(name))
        }
    }
}

/// Compiles one file that may import Google's types.
pub fn compile(schema: &str) -> DescriptorPool {
    try_compile(schema).expect(schema)
}

/// The same for a file that may not compile alone.
pub fn try_compile(schema: &str) -> Option<DescriptorPool> {
    let mut files = ChainFileResolver::new();
    files.add(Source(schema.to_owned()));
    files.add(GoogleFileResolver::new());
    Some(protox::Compiler::with_file_resolver(files).open_file("sample.proto").ok()?.descriptor_pool())
}

impl Sample {
    pub fn new(seed: u64) -> Self {
        let mut random = Rng::with_seed(seed);
        let schema = schema(&mut random);
        Self { message: compile(&schema).get_message_by_name("sample.M0").unwrap(), schema, random }
    }

    /// The bytes of another random message.
    pub fn bytes(&mut self) -> Vec<u8> {
        message(&self.message, 3, &mut self.random).encode_to_vec()
    }

    /// What prost-reflect reads in `bytes`, as canonical JSON. `None` if it has no such JSON.
    pub fn expected(&self, bytes: &[u8]) -> Option<serde_json::Value> {
        let options = SerializeOptions::new().use_proto_field_name(true).skip_default_fields(false);
        let mut json = serde_json::Serializer::new(Vec::new());
        DynamicMessage::decode(self.message.clone(), bytes)
            .unwrap()
            .serialize_with_options(&mut json, &options)
            .ok()?;
        serde_json::from_slice(&json.into_inner()).ok()
    }
}

fn type_name(random: &mut Rng) -> String {
    match random.u8(..5) {
        0 => format!("google.protobuf.{}", random.choice(WELL_KNOWN).unwrap()),
        1 | 2 => random.choice(OTHERS).unwrap().to_owned(),
        _ => random.choice(KEYS).unwrap().to_owned(),
    }
}

fn schema(random: &mut Rng) -> String {
    let is_proto3 = random.bool();
    let mut text = format!("syntax = \"proto{}\";\npackage sample;\n", if is_proto3 { 3 } else { 2 });
    for import in ["timestamp", "duration", "struct", "field_mask", "any", "empty", "wrappers"] {
        writeln!(text, "import \"google/protobuf/{import}.proto\";").unwrap();
    }
    for name in 0..3 {
        writeln!(text, "message M{name} {{").unwrap();
        let mut numbers = [1, 2, 3, 4, 5, 15, 16, 17, 100, 1023, 1024, 2048, 536_870_910];
        random.shuffle(&mut numbers);
        for number in &numbers[2..random.usize(3..10)] {
            let value = type_name(random);
            let line = match random.u8(..8) {
                0 => format!("map<{}, {value}> f_{number} = {number};", random.choice(KEYS).unwrap()),
                1 if KEYS[..11].contains(&&*value) => {
                    format!("repeated {value} f_{number} = {number} [packed = {}];", !is_proto3)
                }
                1 | 2 => format!("repeated {value} f_{number} = {number};"),
                3 if !is_proto3 => {
                    format!("optional group G{number} = {number} {{ optional {value} inner = 1; }}")
                }
                4.. if is_proto3 => format!("{value} f_{number} = {number};"),
                _ => format!("optional {value} f_{number} = {number};"),
            };
            writeln!(text, "  {line}").unwrap();
        }
        let (one, other) = (type_name(random), type_name(random));
        writeln!(text, "  oneof pick {{ {one} one = {}; {other} other = {}; }}\n}}", numbers[0], numbers[1])
            .unwrap();
    }
    text + "enum Colour { NONE = 0; RED = 1; BLUE = 7; BELOW = -2; }\n"
}

fn message(descriptor: &MessageDescriptor, depth: u32, random: &mut Rng) -> DynamicMessage {
    let mut built = DynamicMessage::new(descriptor.clone());
    let mut set = |name: &str, value| built.set_field_by_name(name, value);
    let nanos = random.i32(0..1000) * random.choice([0, 1, 1000, 1_000_000]).unwrap();
    match descriptor.name() {
        "Timestamp" => {
            set("seconds", Value::I64(random.i64(-62_135_596_800..253_402_300_800)));
            set("nanos", Value::I32(nanos));
        }
        "Duration" => {
            let sign = random.choice([1, -1]).unwrap();
            set(
                "seconds",
                Value::I64(i64::from(sign) * (random.i64(0..315_576_000_000) >> random.u32(..45))),
            );
            set("nanos", Value::I32(sign * nanos));
        }
        "FieldMask" => set(
            "paths",
            Value::List(
                ["user.display_name", "id"].map(|path| Value::String(path.into()))[..random.usize(..3)]
                    .into(),
            ),
        ),
        "Any" => {
            let name = if depth > 0 && random.bool() { "sample.M1" } else { "google.protobuf.Duration" };
            let content = message(
                &descriptor.parent_pool().get_message_by_name(name).unwrap(),
                depth.saturating_sub(1),
                random,
            );
            set("type_url", Value::String(format!("type.googleapis.com/{name}")));
            set("value", Value::Bytes(content.encode_to_vec().into()));
        }
        "Value" => match descriptor.get_field(random.u32(1..if depth == 0 { 5 } else { 7 })).unwrap() {
            field if field.name() == "number_value" => set("number_value", Value::F64(random.f64())),
            field => set(field.name(), field_value(&field, depth, random)),
        },
        _ => {
            for field in descriptor.fields() {
                if random.u8(..3) > 0 && (depth > 0 || field.kind().as_message().is_none()) {
                    set(field.name(), field_value(&field, depth, random));
                }
            }
        }
    }
    built
}

fn field_value(field: &FieldDescriptor, depth: u32, random: &mut Rng) -> Value {
    let count = random::length(random, 5);
    match field.kind() {
        Kind::Message(entry) if field.is_map() => {
            let (key, value) = (entry.map_entry_key_field().kind(), entry.map_entry_value_field().kind());
            Value::Map(
                (0..count)
                    .map(|_| {
                        (single(&key, depth, random).into_map_key().unwrap(), single(&value, depth, random))
                    })
                    .collect(),
            )
        }
        kind if field.is_list() => Value::List((0..count).map(|_| single(&kind, depth, random)).collect()),
        kind => single(&kind, depth, random),
    }
}

fn single(kind: &Kind, depth: u32, random: &mut Rng) -> Value {
    match kind {
        Kind::Double => Value::F64(random::double(random)),
        Kind::Float => Value::F32(random::double(random) as f32),
        Kind::Int32 | Kind::Sint32 | Kind::Sfixed32 => Value::I32(random::int(random)),
        Kind::Int64 | Kind::Sint64 | Kind::Sfixed64 => Value::I64(random::long(random)),
        Kind::Uint32 | Kind::Fixed32 => Value::U32(random::int(random) as u32),
        Kind::Uint64 | Kind::Fixed64 => Value::U64(random::long(random) as u64),
        Kind::Bool => Value::Bool(random.bool()),
        Kind::String => Value::String(random::text(random)),
        Kind::Bytes => Value::Bytes(random::bytes(random).into()),
        Kind::Enum(values) if values.name() == "NullValue" => Value::EnumNumber(0),
        Kind::Enum(values) => {
            // prost-reflect takes every enum for open, and Google's libraries only those of proto3.
            let is_open = values.parent_file().syntax() == prost_reflect::Syntax::Proto3;
            Value::EnumNumber(random.choice([0, 1, 7, -2, if is_open { 99 } else { 0 }]).unwrap())
        }
        Kind::Message(descriptor) => Value::Message(message(descriptor, depth.saturating_sub(1), random)),
    }
}
