//! What the JDK's own classes mean, so that a list reads as a list and not as its internals.

use num_bigint::{BigInt, Sign};

use super::graph::{Graph, NodeId, Object, Value};
use super::parser::modified_utf8;
use crate::decode::limits::MAX_DECIMAL_BYTES;
use crate::decode::values::{self, TimeUnit};
use crate::decode::{Reader, json_text};

/// A readable stand-in for an object.
pub enum View {
    /// A wrapper, shown as what it wraps.
    Same(NodeId),
    List(Vec<NodeId>),
    /// Keys and values in turn.
    Map(Vec<NodeId>),
    /// One JSON scalar.
    Scalar(Vec<u8>),
}

/// The view of an object whose class is the JDK's.
pub fn view(graph: &Graph, object: &Object) -> Option<View> {
    let name = graph.classes[object.class].name.strip_prefix("java.")?;
    let reading = Reading { graph, object };
    if let Some(class) = name.strip_prefix("util.") {
        let collection = reading.collection(class.strip_prefix("concurrent.").unwrap_or(class));
        if collection.is_some() {
            return collection;
        }
    }
    match name.strip_prefix("lang.").or_else(|| name.strip_prefix("util.concurrent.atomic.Atomic")) {
        Some(
            "Boolean" | "Byte" | "Character" | "Double" | "Float" | "Integer" | "Long" | "Short"
            | "Reference",
        ) => graph.field(object, "value").map(View::Same),
        _ => {
            let mut json = Vec::new();
            reading.scalar(name, &mut json).map(|()| View::Scalar(json))
        }
    }
}

struct Reading<'a> {
    graph: &'a Graph<'a>,
    object: &'a Object,
}

impl<'a> Reading<'a> {
    fn field(&self, name: &str) -> Option<NodeId> {
        self.graph.field(self.object, name)
    }

    fn integer(&self, name: &str) -> Option<i64> {
        self.graph.integer(self.field(name)?)
    }

    /// The objects that the class wrote, without the sizes between them.
    fn written(&self) -> Vec<NodeId> {
        self.object
            .extras
            .iter()
            .copied()
            .filter(|&id| !matches!(self.graph.value(id), Value::Block(_)))
            .collect()
    }

    fn written_without_last(&self, terminators: usize) -> Vec<NodeId> {
        let mut items = self.written();
        items.truncate(items.len().saturating_sub(terminators));
        items
    }

    fn block(&self) -> Option<Reader<'a>> {
        if let Value::Block(bytes) = self.graph.value(*self.object.extras.first()?) {
            Some(Reader::new(bytes))
        } else {
            None
        }
    }

    fn collection(&self, class: &str) -> Option<View> {
        Some(match class {
            "ArrayList"
            | "LinkedList"
            | "ArrayDeque"
            | "HashSet"
            | "LinkedHashSet"
            | "PriorityQueue"
            | "CopyOnWriteArrayList"
            | "Collections$EmptyList"
            | "Collections$EmptySet" => View::List(self.written()),
            "ConcurrentLinkedQueue" | "ConcurrentLinkedDeque" | "LinkedBlockingQueue" => {
                View::List(self.written_without_last(1))
            }
            // The comparator comes first.
            "TreeSet" => View::List(self.written().get(1..)?.to_vec()),
            "Vector" | "Stack" => match self.graph.value(self.field("elementData")?) {
                Value::Array(_, items) => {
                    View::List(items.get(..self.integer("elementCount")?.try_into().ok()?)?.to_vec())
                }
                _ => return None,
            },
            "HashMap"
            | "LinkedHashMap"
            | "TreeMap"
            | "Hashtable"
            | "Properties"
            | "IdentityHashMap"
            | "EnumMap"
            | "Collections$EmptyMap" => View::Map(self.written()),
            "ConcurrentHashMap" => View::Map(self.written_without_last(2)),
            "ConcurrentSkipListMap" => View::Map(self.written_without_last(1)),
            // What List.of, Set.of and Map.of are written as.
            "CollSer" if self.integer("tag")? & 0xff == 3 => View::Map(self.written()),
            "CollSer" => View::List(self.written()),
            "Collections$SingletonList" | "Collections$SingletonSet" => {
                View::List(vec![self.field("element")?])
            }
            "Collections$SingletonMap" => View::Map(vec![self.field("k")?, self.field("v")?]),
            "Arrays$ArrayList" => View::Same(self.field("a")?),
            "CopyOnWriteArraySet" => View::Same(self.field("al")?),
            "EnumSet$SerializationProxy" => View::Same(self.field("elements")?),
            _ if class.starts_with("Collections$") => {
                View::Same(self.field("c").or_else(|| self.field("m"))?)
            }
            _ => return None,
        })
    }

    fn scalar(&self, class: &str, out: &mut Vec<u8>) -> Option<()> {
        match class {
            "util.Date" | "sql.Date" | "sql.Time" => {
                values::timestamp(out, self.block()?.i64().ok()?, TimeUnit::Millis, true)
            }
            "sql.Timestamp" => {
                let seconds = self.block()?.i64().ok()?.div_euclid(1000);
                values::timestamp_from_parts(
                    out,
                    seconds,
                    nanos(self.integer("nanos")?)?,
                    TimeUnit::Nanos,
                    true,
                );
            }
            "util.UUID" => {
                let half = |name| Some(u128::from(self.integer(name)? as u64));
                values::uuid(out, (half("mostSigBits")? << 64 | half("leastSigBits")?).to_be_bytes());
            }
            "math.BigInteger" => out.extend_from_slice(self.big_integer()?.to_string().as_bytes()),
            "math.BigDecimal" => {
                let Value::Object(object) = self.graph.value(self.field("intVal")?) else { return None };
                let unscaled = Reading { object, ..*self }.big_integer()?;
                values::decimal(out, &unscaled.to_signed_bytes_be(), self.integer("scale")? as i32);
            }
            "time.Ser" => time(&mut self.block()?, out)?,
            "lang.StackTraceElement" => json_text::string(out, &self.stack_frame()?),
            "net.URI" => json_text::string(out, self.graph.string(self.field("string")?)?),
            _ => return None,
        }
        Some(())
    }

    fn big_integer(&self) -> Option<BigInt> {
        let sign = if self.integer("signum")? < 0 { Sign::Minus } else { Sign::Plus };
        match self.graph.value(self.field("magnitude")?) {
            Value::Primitives(b'B', digits) if digits.len() <= MAX_DECIMAL_BYTES => {
                Some(BigInt::from_bytes_be(sign, digits))
            }
            _ => None,
        }
    }

    fn stack_frame(&self) -> Option<String> {
        let text = |name| self.graph.string(self.field(name)?);
        let place = match (text("fileName"), self.integer("lineNumber")?) {
            (_, -2) => "Native Method".to_owned(),
            (Some(file), line @ 0..) => format!("{file}:{line}"),
            (file, _) => file.unwrap_or("Unknown Source").to_owned(),
        };
        Some(format!("{}.{}({place})", text("declaringClass")?, text("methodName")?))
    }
}

fn nanos(number: i64) -> Option<u32> {
    u32::try_from(number).ok().filter(|&nanos| nanos < 1_000_000_000)
}

/// The classes of `java.time`, which share one serial form that starts with a type number.
fn time(block: &mut Reader, out: &mut Vec<u8>) -> Option<()> {
    const DURATION: u8 = 1;
    const INSTANT: u8 = 2;
    let text = match block.u8().ok()? {
        kind @ (DURATION | INSTANT) => {
            let (seconds, nanos) = (block.i64().ok()?, nanos(block.i32().ok()?.into())?);
            if kind == INSTANT {
                values::timestamp_from_parts(out, seconds, nanos, TimeUnit::Nanos, true);
                return Some(());
            }
            let total = i128::from(seconds) * 1_000_000_000 + i128::from(nanos);
            let (sign, size) = (if total < 0 { "-" } else { "" }, total.unsigned_abs());
            format!("PT{sign}{}{}S", size / 1_000_000_000, fraction((size % 1_000_000_000) as u32))
        }
        3 => local_date(block)?,
        4 => local_time(block)?,
        5 => format!("{}T{}", local_date(block)?, local_time(block)?),
        6 => format!(
            "{}T{}{}{}",
            local_date(block)?,
            local_time(block)?,
            zone_offset(block)?,
            zone_name(block)
        ),
        10 => format!("{}T{}{}", local_date(block)?, local_time(block)?, zone_offset(block)?),
        _ => return None,
    };
    json_text::string(out, &text);
    Some(())
}

fn local_date(block: &mut Reader) -> Option<String> {
    Some(format!("{:04}-{:02}-{:02}", block.i32().ok()?, block.u8().ok()?, block.u8().ok()?))
}

/// Hours, minutes, seconds and nanoseconds. A complemented byte is the last: the rest is zero.
fn local_time(block: &mut Reader) -> Option<String> {
    let (mut parts, mut is_complete) = ([0; 3], false);
    for part in &mut parts {
        let byte = block.u8().ok()? as i8;
        (*part, is_complete) = (byte.max(!byte), byte < 0);
        if is_complete {
            break;
        }
    }
    let nanos = if is_complete { 0 } else { nanos(block.i32().ok()?.into())? };
    Some(format!("{:02}:{:02}:{:02}{}", parts[0], parts[1], parts[2], fraction(nanos)))
}

fn fraction(nanos: u32) -> String {
    format!(".{nanos:09}").trim_end_matches("000").trim_end_matches('.').to_owned()
}

fn zone_offset(block: &mut Reader) -> Option<String> {
    let minutes = match block.u8().ok()? as i8 {
        0 => return Some("Z".into()),
        127 => block.i32().ok()? / 60,
        quarters => i32::from(quarters) * 15,
    };
    Some(format!(
        "{}{:02}:{:02}",
        if minutes < 0 { '-' } else { '+' },
        minutes.abs() / 60,
        minutes.abs() % 60
    ))
}

fn zone_name(block: &Reader) -> String {
    const REGION: u8 = 7;
    match block.rest() {
        [REGION, _, _, name @ ..] => format!("[{}]", modified_utf8(name)),
        _ => String::new(),
    }
}
