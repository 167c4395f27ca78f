//! Random Avro schemas and values, written by apache-avro, with the JSON that each value should give.

use apache_avro::types::Value as Avro;
use apache_avro::writer::datum::GenericDatumWriter;
use apache_avro::{Days, Duration, Millis, Months, Schema};
use fastrand::Rng;
use jiff::Timestamp;
use serde_json::{Value, json};

use crate::support::random;

/// A schema, one value in it, and what that value means.
pub struct Sample {
    pub schema: String,
    pub bytes: Vec<u8>,
    pub expected: Value,
}

pub fn sample(seed: u64) -> Sample {
    let mut random = Rng::with_seed(seed);
    let schema = record(&mut random, 3, &mut 0);
    let (value, expected) = value_of(&schema, &mut random);
    let parsed = Schema::parse(schema.clone()).unwrap();
    let bytes = GenericDatumWriter::builder(&parsed)
        .validate(false)
        .build()
        .unwrap()
        .write_value_to_vec(value)
        .unwrap();
    Sample { schema: schema.to_string(), bytes, expected }
}

fn fresh_name(names: &mut u32) -> String {
    *names += 1;
    format!("space{}.Type{names}", *names % 3)
}

fn record(random: &mut Rng, depth: u32, names: &mut u32) -> Value {
    let fields: Vec<_> = (0..random.usize(1..6))
        .map(|index| json!({"name": format!("f{index}"), "type": any(random, depth, names)}))
        .collect();
    json!({"type": "record", "name": fresh_name(names), "fields": fields})
}

fn any(random: &mut Rng, depth: u32, names: &mut u32) -> Value {
    if depth == 0 || random.u8(..4) > 0 {
        return branch(random, depth, names);
    }
    let mut branches: Vec<_> = (0..random.usize(1..5)).map(|_| branch(random, depth - 1, names)).collect();
    branches.sort_by_key(branch_name);
    branches.dedup_by_key(|branch| branch_name(branch));
    random.shuffle(&mut branches);
    Value::Array(branches)
}

fn branch(random: &mut Rng, depth: u32, names: &mut u32) -> Value {
    let logical = |base: &str, name: &str| json!({"type": base, "logicalType": name});
    let unit = random.choice(["millis", "micros", "nanos"]).unwrap();
    match random.u8(..if depth == 0 { 20 } else { 26 }) {
        index @ 0..8 => json!(
            ["null", "boolean", "int", "long", "float", "double", "bytes", "string"][usize::from(index)]
        ),
        8 => json!({"type": "enum", "name": fresh_name(names), "symbols": ["A", "B", "C"]}),
        9 => json!({"type": "fixed", "name": fresh_name(names), "size": random.usize(1..9)}),
        10 => logical("int", "date"),
        11 => logical("int", "time-millis"),
        12 => logical("long", "time-micros"),
        13 => logical("long", &format!("timestamp-{unit}")),
        14 => logical("long", &format!("local-timestamp-{unit}")),
        15 => logical("string", "uuid"),
        16 => json!({"type": "fixed", "name": fresh_name(names), "size": 16, "logicalType": "uuid"}),
        17 => json!({"type": "fixed", "name": fresh_name(names), "size": 12, "logicalType": "duration"}),
        18 => json!({"type": "bytes", "logicalType": "decimal", "precision": 30, "scale": random.u8(..25)}),
        19 => logical("bytes", "big-decimal"),
        20 | 21 => json!({"type": "array", "items": any(random, depth - 1, names)}),
        22 | 23 => json!({"type": "map", "values": any(random, depth - 1, names)}),
        _ => record(random, depth - 1, names),
    }
}

fn branch_name(schema: &Value) -> String {
    schema.as_str().or(schema["name"].as_str()).or(schema["type"].as_str()).unwrap().to_owned()
}

fn float_json(text: String) -> Value {
    match &*text {
        "NaN" => json!("NaN"),
        "inf" => json!("Infinity"),
        "-inf" => json!("-Infinity"),
        _ => serde_json::from_str(&text).unwrap(),
    }
}

fn value_of(schema: &Value, random: &mut Rng) -> (Avro, Value) {
    if let Value::Array(branches) = schema {
        let index = random.usize(..branches.len());
        let (value, expected) = value_of(&branches[index], random);
        let expected = if branches[index] == "null" {
            expected
        } else {
            json!({branch_name(&branches[index]): expected})
        };
        return (Avro::Union(index as u32, Box::new(value)), expected);
    }
    if let Some(logical) = schema["logicalType"].as_str() {
        return logical_value(logical, schema, random);
    }
    let (long, int, double, text) =
        (random::long(random), random::int(random), random::double(random), random::text(random));
    let hex = |bytes: &[u8]| json!(format!("0x{}", hex::encode(bytes)));
    match schema.as_str().or(schema["type"].as_str()).unwrap() {
        "null" => (Avro::Null, Value::Null),
        "boolean" => (Avro::Boolean(int > 0), json!(int > 0)),
        "int" => (Avro::Int(int), json!(int)),
        "long" => (Avro::Long(long), json!(long)),
        "float" => (
            Avro::Float(double as f32),
            float_json(
                serde_json::to_string(&(double as f32))
                    .ok()
                    .filter(|text| text != "null")
                    .unwrap_or((double as f32).to_string()),
            ),
        ),
        "double" => (
            Avro::Double(double),
            float_json(if double.is_finite() { json!(double).to_string() } else { double.to_string() }),
        ),
        "string" => (Avro::String(text.clone()), json!(text)),
        "bytes" => {
            let bytes = random::bytes(random);
            (Avro::Bytes(bytes.clone()), hex(&bytes))
        }
        "fixed" => {
            let bytes = &long.to_be_bytes()[..schema["size"].as_u64().unwrap() as usize];
            (Avro::Fixed(bytes.len(), bytes.to_vec()), hex(bytes))
        }
        "enum" => {
            let index = random.usize(..3);
            (
                Avro::Enum(index as u32, schema["symbols"][index].as_str().unwrap().into()),
                schema["symbols"][index].clone(),
            )
        }
        "array" => {
            let (values, expected): (_, Vec<_>) =
                (0..random::length(random, 6)).map(|_| value_of(&schema["items"], random)).unzip();
            (Avro::Array(values), expected.into())
        }
        "map" => {
            // apache-avro writes maps in no fixed order, which changes nothing that is compared.
            let (values, expected) = members(
                (0..random::length(random, 6)).map(|index| (format!("{text}{index}"), &schema["values"])),
                random,
            );
            (Avro::Map(values.into_iter().collect()), expected)
        }
        _ => {
            let fields = schema["fields"].as_array().unwrap().iter();
            let (values, expected) = members(
                fields.map(|field| (field["name"].as_str().unwrap().to_owned(), &field["type"])),
                random,
            );
            (Avro::Record(values), expected)
        }
    }
}

fn members<'a>(
    schemas: impl Iterator<Item = (String, &'a Value)>,
    random: &mut Rng,
) -> (Vec<(String, Avro)>, Value) {
    let member = |(name, schema): (String, &Value)| {
        let (value, expected) = value_of(schema, random);
        ((name.clone(), value), (name, expected))
    };
    let (values, expected) = schemas.map(member).unzip();
    (values, Value::Object(expected))
}

fn decimal_text(unscaled: i64, scale: u32) -> String {
    let (magnitude, unit) = (u128::from(unscaled.unsigned_abs()), 10_u128.pow(scale));
    let whole = format!("{}{}", if unscaled < 0 { "-" } else { "" }, magnitude / unit);
    if scale == 0 { whole } else { format!("{whole}.{:0digits$}", magnitude % unit, digits = scale as usize) }
}

fn logical_value(name: &str, schema: &Value, random: &mut Rng) -> (Avro, Value) {
    let digits = match name.rsplit('-').next() {
        Some("millis") => 3,
        Some("micros") => 6,
        _ => 9,
    };
    let per_second = 10_i64.pow(digits as u32);
    let time = |count: i64| {
        format!(
            "{:.digits$}",
            Timestamp::from_nanosecond(i128::from(count) * i128::from(1_000_000_000 / per_second)).unwrap()
        )
    };
    let instant = random.i64(-9_000_000_000 * per_second..9_000_000_000 * per_second);
    let (long, of_day) = (random::long(random), random.i64(0..86_400 * per_second));
    let clock = || json!(time(of_day)[11..].trim_end_matches('Z'));
    let (utc, local) = (json!(time(instant)), json!(time(instant).trim_end_matches('Z')));
    match name {
        "date" => {
            let days = random.i32(-700_000..2_900_000);
            (
                Avro::Date(days),
                json!(Timestamp::from_second(i64::from(days) * 86_400).unwrap().to_string()[..10]),
            )
        }
        "time-millis" => (Avro::TimeMillis(of_day as i32), clock()),
        "time-micros" => (Avro::TimeMicros(of_day), clock()),
        "timestamp-millis" => (Avro::TimestampMillis(instant), utc),
        "timestamp-micros" => (Avro::TimestampMicros(instant), utc),
        "timestamp-nanos" => (Avro::TimestampNanos(instant), utc),
        "local-timestamp-millis" => (Avro::LocalTimestampMillis(instant), local),
        "local-timestamp-micros" => (Avro::LocalTimestampMicros(instant), local),
        "local-timestamp-nanos" => (Avro::LocalTimestampNanos(instant), local),
        "uuid" => {
            let uuid = apache_avro::Uuid::from_u128(random.u128(..));
            (Avro::Uuid(uuid), json!(uuid.to_string()))
        }
        "duration" => {
            let [months, days, millis] = [(); 3].map(|()| random.u32(..));
            let duration = Duration::new(Months::new(months), Days::new(days), Millis::new(millis));
            (Avro::Duration(duration), json!({"months": months, "days": days, "milliseconds": millis}))
        }
        "decimal" => (
            Avro::Decimal(apache_avro::Decimal::new(long.to_be_bytes()).unwrap()),
            json!(decimal_text(long, schema["scale"].as_u64().unwrap() as u32)),
        ),
        _ => {
            let text = decimal_text(long, random.u32(..25));
            (Avro::BigDecimal(text.parse().unwrap()), json!(text))
        }
    }
}
