//! What the JDK's own classes mean, so that a list reads as a list and not as its internals.

use num_bigint::{BigInt, Sign};

use super::graph::{Graph, NodeId, Object, Value};
use super::time::{self, nanos};
use crate::decode::limits::{MAX_DECIMAL_BYTES, MAX_DECIMAL_SCALE};
use crate::decode::values::{self, TimeUnit};
use crate::decode::{Reader, json_text};

/// A readable stand-in for an object.
pub enum PlainView {
    /// A wrapper, shown as what it wraps.
    Same(NodeId),
    List(Vec<NodeId>),
    /// Keys and values in turn.
    Map(Vec<NodeId>),
    /// One JSON scalar.
    Scalar(Vec<u8>),
}

/// The view of an object whose class is the JDK's.
pub fn view(graph: &Graph, object: &Object) -> Option<PlainView> {
    let name = graph.classes[object.class].name.strip_prefix("java.")?;
    let known = JdkObject { graph, object };
    if let Some(class) = name.strip_prefix("util.") {
        let collection = known.collection(class.strip_prefix("concurrent.").unwrap_or(class));
        if collection.is_some() {
            return collection;
        }
    }
    match name.strip_prefix("lang.").or_else(|| name.strip_prefix("util.concurrent.atomic.Atomic")) {
        // AtomicBoolean holds an int.
        Some("Boolean") if let Some(number) = known.integer("value") => {
            Some(PlainView::Scalar(if number == 0 { "false" } else { "true" }.into()))
        }
        Some(
            "Boolean" | "Byte" | "Character" | "Double" | "Float" | "Integer" | "Long" | "Short"
            | "Reference",
        ) => graph.field(object, "value").map(PlainView::Same),
        _ => {
            let mut json = Vec::new();
            known.scalar(name, &mut json).map(|()| PlainView::Scalar(json))
        }
    }
}

struct JdkObject<'a> {
    graph: &'a Graph<'a>,
    object: &'a Object,
}

impl<'a> JdkObject<'a> {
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

    fn collection(&self, class: &str) -> Option<PlainView> {
        Some(match class {
            "ArrayList"
            | "LinkedList"
            | "ArrayDeque"
            | "HashSet"
            | "LinkedHashSet"
            | "PriorityQueue"
            | "CopyOnWriteArrayList"
            | "Collections$EmptyList"
            | "Collections$EmptySet" => PlainView::List(self.written()),
            "ConcurrentLinkedQueue" | "ConcurrentLinkedDeque" | "LinkedBlockingQueue" => {
                PlainView::List(self.written_without_last(1))
            }
            // The comparator comes first.
            "TreeSet" => PlainView::List(self.written().get(1..)?.to_vec()),
            "Vector" | "Stack" => match self.graph.value(self.field("elementData")?) {
                Value::Array(_, items) => {
                    PlainView::List(items.get(..self.integer("elementCount")?.try_into().ok()?)?.to_vec())
                }
                _ => return None,
            },
            // Its defaults are a second map, which only its fields can show.
            "Properties" if !matches!(self.graph.value(self.field("defaults")?), Value::Null) => return None,
            "HashMap"
            | "LinkedHashMap"
            | "TreeMap"
            | "Hashtable"
            | "Properties"
            | "IdentityHashMap"
            | "EnumMap"
            | "Collections$EmptyMap" => PlainView::Map(self.written()),
            "ConcurrentHashMap" => PlainView::Map(self.written_without_last(2)),
            "ConcurrentSkipListMap" => PlainView::Map(self.written_without_last(1)),
            // What List.of, Set.of and Map.of are written as.
            "CollSer" if self.integer("tag")? & 0xff == 3 => PlainView::Map(self.written()),
            "CollSer" => PlainView::List(self.written()),
            "Collections$SingletonList" | "Collections$SingletonSet" => {
                PlainView::List(vec![self.field("element")?])
            }
            "Collections$SingletonMap" => PlainView::Map(vec![self.field("k")?, self.field("v")?]),
            "Arrays$ArrayList" => PlainView::Same(self.field("a")?),
            "CopyOnWriteArraySet" => PlainView::Same(self.field("al")?),
            "EnumSet$SerializationProxy" => PlainView::Same(self.field("elements")?),
            _ if class.starts_with("Collections$") => {
                PlainView::Same(self.field("c").or_else(|| self.field("m"))?)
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
                let unscaled = JdkObject { object, ..*self }.big_integer()?;
                // Past the limit a decimal is shown without its scale, which its fields keep.
                let scale =
                    self.integer("scale").filter(|scale| scale.unsigned_abs() <= MAX_DECIMAL_SCALE.into())?;
                values::decimal(out, &unscaled.to_signed_bytes_be(), scale as i32);
            }
            "time.Ser" => time::write(&mut self.block()?, out)?,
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
