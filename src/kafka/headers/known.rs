//! The table of well-known headers: who writes each, how its value is laid out and what it means.

use super::trace::Trace;

/// How a well-known header's value is laid out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueLayout {
    /// UTF-8 text, which is also how Connect and Streams write numbers.
    Text,
    /// A big-endian integer of four bytes.
    Int32,
    /// Four bytes, or the single byte of older Spring versions.
    Attempts,
    /// A big-endian integer of eight bytes.
    Int64,
    /// Epoch milliseconds in eight bytes.
    Millis,
    /// Epoch milliseconds as Java's `BigInteger` writes them: as few bytes as hold the number.
    ShortestMillis,
    /// One AMQP 1.0 value, with its type code.
    Amqp,
    /// A tracing header.
    Trace(Trace),
    /// A whole payload in the named format.
    Payload(&'static str),
}

/// What a header contributes to our reading of its record.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HeaderRole {
    /// Nothing beyond its own value.
    Plain,
    /// The media type of the record's value.
    ContentType,
    /// An attribute of a CloudEvent in binary mode.
    CloudEvent,
    /// One fact about why the record was dead-lettered.
    Failure(FailureField),
}

/// A fact that dead-letter publishers record, under whichever key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumCount)]
pub enum FailureField {
    Topic,
    Partition,
    Offset,
    Timestamp,
    Group,
    Connector,
    Task,
    Stage,
    Class,
    Exception,
    Cause,
    Message,
    StackTrace,
    Attempts,
}

/// One well-known header.
#[derive(Debug)]
pub struct KnownHeader {
    /// The key after its family's prefix. `*` stands for any other.
    suffix: &'static str,
    /// How the value is laid out.
    pub layout: ValueLayout,
    /// What it tells about the record.
    pub role: HeaderRole,
    /// A sentence for the user.
    pub about: &'static str,
}

/// Headers that one product writes under one prefix.
#[derive(Debug)]
pub struct Family {
    /// The product or standard.
    pub name: &'static str,
    prefix: &'static str,
    /// Conventions that came from HTTP are written in any case.
    any_case: bool,
    /// Whether a key repeats by design.
    pub repeats: bool,
    headers: &'static [KnownHeader],
}

/// Finds a key in the table.
#[inline]
pub fn lookup(key: &[u8]) -> Option<(&'static Family, &'static KnownHeader)> {
    let first = key.first()?.to_ascii_lowercase();
    let mut candidates = BY_FIRST_BYTE[usize::from(first)];
    while candidates != 0 {
        let family = &FAMILIES[candidates.trailing_zeros() as usize];
        if let Some(known) = family.find(key) {
            return Some((family, known));
        }
        candidates &= candidates - 1;
    }
    None
}

/// For each byte, one bit for each family whose prefix starts with it. Most keys are settled by this alone.
static BY_FIRST_BYTE: [u32; 256] = {
    let mut sets = [0; 256];
    let mut index = 0;
    while index < FAMILIES.len() {
        sets[FAMILIES[index].prefix.as_bytes()[0].to_ascii_lowercase() as usize] |= 1 << index;
        index += 1;
    }
    sets
};

impl Family {
    fn find(&self, key: &[u8]) -> Option<&'static KnownHeader> {
        let same = |bytes: &[u8], name: &str| {
            if self.any_case { bytes.eq_ignore_ascii_case(name.as_bytes()) } else { bytes == name.as_bytes() }
        };
        let (prefix, suffix) = key.split_at_checked(self.prefix.len())?;
        if !same(prefix, self.prefix) {
            return None;
        }
        self.headers.iter().find(|known| known.suffix == "*" || same(suffix, known.suffix))
    }

    const fn any_case(self) -> Self {
        Self { any_case: true, ..self }
    }

    const fn repeating(self) -> Self {
        Self { repeats: true, ..self }
    }
}

const fn family(name: &'static str, prefix: &'static str, headers: &'static [KnownHeader]) -> Family {
    Family { name, prefix, any_case: false, repeats: false, headers }
}

const fn row(suffix: &'static str, layout: ValueLayout, about: &'static str) -> KnownHeader {
    KnownHeader { suffix, layout, role: HeaderRole::Plain, about }
}

const fn text(suffix: &'static str, about: &'static str) -> KnownHeader {
    row(suffix, ValueLayout::Text, about)
}

const fn trace(suffix: &'static str, trace: Trace, about: &'static str) -> KnownHeader {
    row(suffix, ValueLayout::Trace(trace), about)
}

const fn fact(suffix: &'static str, layout: ValueLayout, fact: FailureField) -> KnownHeader {
    let about = match fact {
        FailureField::Topic => "The topic that the failed record was read from.",
        FailureField::Partition => "The partition that the failed record was read from.",
        FailureField::Offset => "The offset of the failed record.",
        FailureField::Timestamp => "The timestamp of the failed record.",
        FailureField::Group => "The group whose consumer failed.",
        FailureField::Connector => "The connector that failed.",
        FailureField::Task => "The number of the connector's task that failed.",
        FailureField::Stage => "The step of the connector's pipeline that failed.",
        FailureField::Class => "The converter, transformation or task class that was running.",
        FailureField::Exception => "The class of the exception.",
        FailureField::Cause => "The class of the exception's cause.",
        FailureField::Message => "What went wrong, in the words of the exception.",
        FailureField::StackTrace => "The stack trace of the exception.",
        FailureField::Attempts => "How often delivery has been tried.",
    };
    KnownHeader { suffix, layout, role: HeaderRole::Failure(fact), about }
}

const fn event(suffix: &'static str, about: &'static str) -> KnownHeader {
    KnownHeader { role: HeaderRole::CloudEvent, ..text(suffix, about) }
}

/// The name of the family that Kafka Connect's dead-letter reporter writes.
pub const CONNECT: &str = "Kafka Connect";
/// The name of the families that Spring for Apache Kafka writes.
pub const SPRING: &str = "Spring Kafka";

use ValueLayout::{Amqp, Attempts, Int32, Int64, Millis, Payload, ShortestMillis, Text};

/// Spring writes these after `kafka_dlt-` for a dead-letter topic, after `kafka_` for retry topics, and after `x-`
/// in Spring Cloud Stream.
const SPRING_FAILURE: &[KnownHeader] = &[
    fact("original-topic", Text, FailureField::Topic),
    fact("original-partition", Int32, FailureField::Partition),
    fact("original-offset", Int64, FailureField::Offset),
    fact("original-timestamp", Millis, FailureField::Timestamp),
    text("original-timestamp-type", "Whether the producer or the broker set the failed record's timestamp."),
    fact("original-consumer-group", Text, FailureField::Group),
    fact("exception-fqcn", Text, FailureField::Exception),
    fact("exception-cause-fqcn", Text, FailureField::Cause),
    fact("exception-message", Text, FailureField::Message),
    fact("exception-stacktrace", Text, FailureField::StackTrace),
    fact("key-exception-fqcn", Text, FailureField::Exception),
    fact("key-exception-message", Text, FailureField::Message),
    fact("key-exception-stacktrace", Text, FailureField::StackTrace),
];

const APICURIO: &[KnownHeader] = &[
    row("globalId", Int64, "The id of the schema's version in the registry."),
    row("contentId", Int64, "The id of the schema's content in the registry."),
    text("encoding", "Which Avro encoding was used: BINARY or JSON."),
    text("msgType", "The Java class of the message."),
    text("*", "Part of the schema's address in the registry."),
];

#[rustfmt::skip]
static FAMILIES: &[Family] = &[
    family(CONNECT, "__connect.errors.", &[
        fact("topic", Text, FailureField::Topic),
        fact("partition", Text, FailureField::Partition),
        fact("offset", Text, FailureField::Offset),
        fact("connector.name", Text, FailureField::Connector),
        fact("task.id", Text, FailureField::Task),
        fact("stage", Text, FailureField::Stage),
        fact("class.name", Text, FailureField::Class),
        fact("exception.class.name", Text, FailureField::Exception),
        fact("exception.message", Text, FailureField::Message),
        fact("exception.stacktrace", Text, FailureField::StackTrace),
    ]),
    family("Kafka Streams", "__streams.errors.", &[
        fact("topic", Text, FailureField::Topic),
        fact("partition", Text, FailureField::Partition),
        fact("offset", Text, FailureField::Offset),
        fact("exception", Text, FailureField::Exception),
        fact("message", Text, FailureField::Message),
        fact("stacktrace", Text, FailureField::StackTrace),
    ]),
    family("Kafka share group", "__dlq.errors.", &[
        fact("topic", Text, FailureField::Topic),
        fact("partition", Text, FailureField::Partition),
        fact("offset", Text, FailureField::Offset),
        fact("group", Text, FailureField::Group),
        fact("delivery.count", Text, FailureField::Attempts),
        fact("message", Text, FailureField::Message),
    ]),
    family(SPRING, "kafka_dlt-", SPRING_FAILURE).repeating(),
    family(SPRING, "kafka_", SPRING_FAILURE).repeating(),
    family("Spring Cloud Stream", "x-", SPRING_FAILURE).repeating(),
    family(SPRING, "retry_topic-", &[
        fact("attempts", Attempts, FailureField::Attempts),
        row("backoff-timestamp", ShortestMillis, "When the next attempt is due."),
        row("original-timestamp", ShortestMillis, "When the record was first produced."),
    ]).repeating(),
    family(SPRING, "kafka_", &[
        row("deliveryAttempt", Int32, "Which attempt of the listener this was."),
        row("correlationId", Payload("uuid"), "Pairs a reply with its request."),
        text("replyTopic", "The topic on which the sender awaits a reply."),
        row("replyPartition", Int32, "The partition on which the sender awaits a reply."),
    ]),
    family(SPRING, "__", &[
        text("TypeId__", "The Java class of the value. The consumer must have it, trust it, or map it to its own."),
        text("ContentTypeId__", "The Java class of the value's elements."),
        text("KeyTypeId__", "The Java class of the keys of the value, which is a map."),
        text("Key_TypeId__", "The Java class of the record's key."),
        text("Key_ContentTypeId__", "The Java class of the elements of the record's key."),
        text("Key_KeyTypeId__", "The Java class of the keys of the record's key, which is a map."),
    ]),
    family(SPRING, "spring", &[
        row("_json_header_types", Payload("json"), "The Java class of each header that Spring mapped."),
        row("DeserializerExceptionKey", Payload("java"), "The exception from the key's deserializer, with the original bytes inside."),
        row("DeserializerExceptionValue", Payload("java"), "The exception from the value's deserializer, with the original bytes inside."),
    ]),
    family("W3C Trace Context", "trace", &[
        trace("parent", Trace::Parent, "The trace that this record belongs to, and the span that produced it."),
        trace("state", Trace::State, "Tracing vendors' own data about the trace."),
    ]).any_case(),
    family("W3C Baggage", "baggage", &[
        trace("", Trace::Baggage, "Application values that travel with the trace."),
    ]).any_case().repeating(),
    family("B3", "b3", &[trace("", Trace::B3, "Zipkin's trace context. It wins over the separate X-B3 headers.")]).any_case(),
    family("B3", "X-B3-", &[
        trace("TraceId", Trace::B3TraceId, "The trace that this record belongs to."),
        trace("SpanId", Trace::B3SpanId, "The span that produced this record."),
        trace("ParentSpanId", Trace::B3SpanId, "The parent of the span that produced this record."),
        trace("Sampled", Trace::B3Sampled, "Whether the trace is recorded."),
        text("Flags", "1 asks for a debug trace."),
    ]).any_case(),
    family("Jaeger", "uber", &[trace("-trace-id", Trace::Jaeger, "Jaeger's trace context.")]).any_case(),
    family("Jaeger", "uberctx-", &[text("*", "An application value that travels with the trace.")]).any_case(),
    family("Datadog", "x-datadog-", &[
        trace("trace-id", Trace::DatadogId, "The low 64 bits of the trace id."),
        trace("parent-id", Trace::DatadogId, "The span that produced this record."),
        trace("sampling-priority", Trace::DatadogPriority, "Whether the trace is kept, and who decided."),
        trace("tags", Trace::DatadogTags, "Tags that travel with the trace. _dd.p.tid is the high 64 bits of its id."),
        text("origin", "The product that started the trace."),
    ]).any_case(),
    family("Content type", "content", &[
        KnownHeader { role: HeaderRole::ContentType, ..text("-type", "The media type of the value. It guides format detection.") },
        KnownHeader { role: HeaderRole::ContentType, ..text("Type", "The media type of the value, as Spring Cloud Stream writes it.") },
    ]).any_case(),
    family("CloudEvents", "ce_", &[
        event("specversion", "The version of CloudEvents. Required."),
        event("id", "Identifies the event within its source. Required."),
        event("source", "Where the event happened. Required."),
        event("type", "The kind of event. Required."),
        event("time", "When the event happened."),
        event("subject", "What the event is about, within its source."),
        event("dataschema", "The address of the value's schema."),
        event("*", "An extension attribute of the event."),
    ]),
    family("Debezium", "__debezium.", &[
        text("context.connectorLogicalName", "The connector's topic prefix."),
        text("context.taskId", "The task that captured the change."),
        text("context.connectorName", "The kind of connector that captured the change."),
        text("context.runId", "The run of the connector that captured the change."),
        text("newkey", "The primary key changed: this record deletes the old row, and this is the new key."),
        text("oldkey", "The primary key changed: this record creates the new row, and this is the old key."),
    ]),
    family("Debezium", "__", &[
        text("op", "The operation: c create, u update, d delete, r snapshot read, t truncate."),
        text("table", "The table that changed."),
        text("deleted", "Whether the row was deleted."),
        text("source_ts_ms", "When the database made the change, in epoch milliseconds."),
    ]),
    family("Schema Registry", "__", &[
        text("key_schema_id", "The framing of the key, which then has no prefix of its own."),
        text("value_schema_id", "The framing of the value, which then has no prefix of its own."),
    ]),
    family("Apicurio", "apicurio.key.", APICURIO),
    family("Apicurio", "apicurio.value.", APICURIO),
    family("Apicurio", "apicurio.protobuf.", &[text("type", "The Protobuf message that was written.")]),
    family("Event Hubs", "x-opt-", &[row("*", Amqp, "A property that Event Hubs added, as an AMQP value.")]),
    family("Event Hubs", "iothub-", &[row("*", Amqp, "A property that IoT Hub added, as an AMQP value.")]),
];

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_row_is_hidden_by_an_earlier_one() {
        for family in FAMILIES {
            for known in family.headers {
                let key = format!("{}{}", family.prefix, known.suffix);
                let (found_family, found) = lookup(key.as_bytes()).expect(&key);
                assert_eq!((found_family.prefix, found.suffix), (family.prefix, known.suffix));
            }
        }
    }

    #[test]
    fn only_conventions_from_http_ignore_case() {
        assert!(lookup(b"x-b3-traceid").is_some());
        assert!(lookup(b"Content-Type").is_some());
        for key in ["KAFKA_DLT-original-offset", "traceparent2", "b3x", "tenant", ""] {
            assert!(lookup(key.as_bytes()).is_none(), "{key}");
        }
    }
}
