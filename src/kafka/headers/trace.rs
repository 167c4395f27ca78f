//! Tracing headers, split into parts and validated in one pass that does not allocate.
//!
//! Specifications: <https://www.w3.org/TR/trace-context-2/>, <https://www.w3.org/TR/baggage/>,
//! <https://github.com/openzipkin/b3-propagation>.

use std::fmt::Display;

/// A tracing header's grammar.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trace {
    Parent,
    State,
    Baggage,
    B3,
    B3TraceId,
    B3SpanId,
    B3Sampled,
    Jaeger,
    DatadogId,
    DatadogPriority,
    DatadogTags,
}

/// Why a value is invalid: the part at fault, and a clause about it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Invalid(pub &'static str, pub &'static str);

impl Display for Invalid {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "its {} {}", self.0, self.1)
    }
}

/// Receives each part's name, its text and what that means.
pub type OnPart<'a> = &'a mut dyn FnMut(&str, &str, &dyn Display);

type Checked = Result<(), Invalid>;

impl Trace {
    /// Reports the parts of `value`, up to and including the first that is invalid.
    pub fn split(self, value: &[u8], parts: OnPart) -> Checked {
        let text = str::from_utf8(value).map_err(|_| Invalid("value", "is not text"))?;
        match self {
            Self::Parent => traceparent(text, parts),
            Self::State => tracestate(text, parts),
            Self::Baggage => baggage(text, parts),
            Self::B3 => b3(text, parts),
            Self::B3TraceId => id("trace id", text, B3_TRACE_ID, parts),
            Self::B3SpanId => id("span id", text, SPAN_ID, parts),
            Self::B3Sampled => b3_state(text, parts),
            Self::Jaeger => jaeger(text, parts),
            Self::DatadogId => datadog_id(text, parts),
            Self::DatadogPriority => datadog_priority(text, parts),
            Self::DatadogTags => {
                members(text).try_for_each(|tag| pair(tag).map(|(key, value)| parts(key, value, &"")))
            }
        }
    }

    /// Validates `value`.
    pub fn check(self, value: &[u8]) -> Checked {
        self.split(value, &mut |_, _, _| {})
    }
}

/// The numbers of hex digits that a part may have, and the complaint about any other.
type IdWidth = (&'static [usize], &'static str);
const BYTE: IdWidth = (&[2], "is not 2 hex digits long");
const SPAN_ID: IdWidth = (&[16], "is not 16 hex digits long");
const TRACE_ID: IdWidth = (&[32], "is not 32 hex digits long");
const B3_TRACE_ID: IdWidth = (&[16, 32], "is neither 16 nor 32 hex digits long");

fn require(holds: bool, part: &'static str, otherwise: &'static str) -> Checked {
    if holds { Ok(()) } else { Err(Invalid(part, otherwise)) }
}

fn lower_hex(name: &'static str, text: &str, (lengths, complaint): IdWidth) -> Checked {
    require(!text.is_empty(), name, "is missing")?;
    // No early exit, so that the loop is vectorised.
    if !text.bytes().fold(true, |all, byte| all & matches!(byte, b'0'..=b'9' | b'a'..=b'f')) {
        require(
            text.bytes().all(|byte| byte.is_ascii_hexdigit()),
            name,
            "has a character that is not a hex digit",
        )?;
        return Err(Invalid(name, "has upper-case digits, and only lower case is allowed"));
    }
    require(lengths.contains(&text.len()), name, complaint)
}

fn not_zero(name: &'static str, text: &str) -> Checked {
    require(text.bytes().any(|byte| byte != b'0'), name, "is all zeros")
}

fn id(name: &'static str, text: &str, width: IdWidth, parts: OnPart) -> Checked {
    parts(name, text, &"");
    lower_hex(name, text, width)?;
    not_zero(name, text)
}

fn traceparent(text: &str, parts: OnPart) -> Checked {
    require(!text.starts_with('"'), "value", "is in quotes, as a JSON header mapper writes a string")?;
    let mut fields = trimmed(text).splitn(5, '-');
    let mut next = || fields.next().unwrap_or_default();
    let version = next();
    parts("version", version, &"");
    lower_hex("version", version, BYTE)?;
    require(version != "ff", "version", "is ff, which is forbidden")?;
    id("trace id", next(), TRACE_ID, parts)?;
    id("parent id", next(), SPAN_ID, parts)?;
    let flags = next();
    let meaning = match u8::from_str_radix(flags, 16).map(|bits| bits & 3) {
        Ok(0) => "not sampled",
        Ok(1) => "sampled",
        Ok(2) => "not sampled, random trace id",
        Ok(_) => "sampled, random trace id",
        Err(_) => "",
    };
    parts("flags", flags, &meaning);
    lower_hex("flags field", flags, BYTE)?;
    let Some(rest) = fields.next() else { return Ok(()) };
    parts("further fields", rest, &"");
    require(version != "00", "version", "is 00, which allows nothing after the flags")
}

fn trimmed(text: &str) -> &str {
    text.trim_matches([' ', '\t'])
}

fn members(text: &str) -> impl Iterator<Item = &str> {
    text.split(',').map(trimmed).filter(|member| !member.is_empty())
}

fn pair(member: &str) -> Result<(&str, &str), Invalid> {
    member.split_once('=').ok_or(Invalid("list", "has a member without ="))
}

fn tracestate(text: &str, parts: OnPart) -> Checked {
    let mut keys = [""; 32];
    for (index, member) in members(text).enumerate() {
        let (key, value) = pair(member)?;
        parts(key, value, &"");
        require(index < keys.len(), "list", "has more than 32 members")?;
        let key_is_valid = key.len() <= 256
            && key.starts_with(|first: char| first.is_ascii_alphanumeric())
            && key
                .bytes()
                .all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_' | b'-' | b'*' | b'/' | b'@'));
        require(
            key_is_valid,
            "list",
            "has a key that is not 1 to 256 of a-z 0-9 _ - * / @, starting with a letter or digit",
        )?;
        let value_is_valid = (1..=256).contains(&value.len())
            && value.bytes().all(|byte| matches!(byte, b' '..=b'~') && byte != b'=');
        require(
            value_is_valid,
            "list",
            "has a value that is not 1 to 256 printable ASCII characters other than =",
        )?;
        require(!keys[..index].contains(&key), "list", "repeats a key")?;
        keys[index] = key;
    }
    Ok(())
}

fn baggage(text: &str, parts: OnPart) -> Checked {
    for (index, member) in members(text).enumerate() {
        let (entry, properties) = member.split_once(';').unwrap_or((member, ""));
        let (key, value) = pair(entry)?;
        let (key, value) = (trimmed(key), trimmed(value));
        parts(key, value, &BaggageNote { value, properties });
        require(index < 180, "list", "has more than 180 members")?;
        let is_token = |byte: u8| byte.is_ascii_alphanumeric() || b"!#$%&'*+-.^_`|~".contains(&byte);
        require(!key.is_empty() && key.bytes().all(is_token), "list", "has a key that is not an HTTP token")?;
        let is_plain = |byte: u8| byte.is_ascii_graphic() && !matches!(byte, b'"' | b'\\');
        require(
            value.bytes().all(is_plain),
            "list",
            "has a value with a character that must be percent-encoded",
        )?;
    }
    Ok(())
}

/// A baggage member's decoded value and its properties, worked out only when someone shows them.
struct BaggageNote<'a> {
    value: &'a str,
    properties: &'a str,
}

impl Display for BaggageNote<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if self.value.contains('%') {
            f.write_str(&percent_encoding::percent_decode_str(self.value).decode_utf8_lossy())?;
        }
        if !self.properties.is_empty() {
            write!(f, " (properties: {})", trimmed(self.properties))?;
        }
        Ok(())
    }
}

fn b3(text: &str, parts: OnPart) -> Checked {
    if text.len() == 1 {
        return b3_state(text, parts);
    }
    let mut fields = text.splitn(4, '-');
    id("trace id", fields.next().unwrap_or_default(), B3_TRACE_ID, parts)?;
    id("span id", fields.next().unwrap_or_default(), SPAN_ID, parts)?;
    match (fields.next(), fields.next()) {
        (None, _) => Ok(()),
        // Brave leaves the state out when sampling is undecided.
        (Some(parent), None) if parent.len() == 16 => id("parent span id", parent, SPAN_ID, parts),
        (Some(state), parent) => {
            b3_state(state, parts)?;
            parent.map_or(Ok(()), |parent| id("parent span id", parent, SPAN_ID, parts))
        }
    }
}

fn b3_state(text: &str, parts: OnPart) -> Checked {
    let meaning = match text {
        "0" | "false" => "not sampled",
        "1" | "true" => "sampled",
        "d" => "debug",
        _ => "",
    };
    parts("sampling state", text, &meaning);
    require(!meaning.is_empty(), "sampling state", "is not 0, 1 or d")
}

fn jaeger(text: &str, parts: OnPart) -> Checked {
    let separator = ["%3A", "%3a"].into_iter().find(|encoded| text.contains(encoded)).unwrap_or(":");
    let mut fields = text.splitn(4, separator);
    for (name, most_digits) in [("trace id", 32), ("span id", 16), ("parent span id", 16), ("flags field", 2)]
    {
        let field = fields.next().unwrap_or_default();
        match (name, u8::from_str_radix(field, 16)) {
            ("flags field", Ok(bits)) => {
                parts("flags", field, &if bits & 1 == 1 { "sampled" } else { "not sampled" })
            }
            ("trace id" | "span id", _) if field.len() < most_digits => {
                parts(name, field, &format_args!("{field:0>most_digits$} when padded"));
            }
            _ => parts(name, field, &""),
        }
        require(!field.is_empty(), name, "is missing")?;
        require(
            field.bytes().all(|byte| byte.is_ascii_hexdigit()),
            name,
            "has a character that is not a hex digit",
        )?;
        require(field.len() <= most_digits, name, "has too many digits")?;
        if matches!(name, "trace id" | "span id") {
            not_zero(name, field)?;
        }
    }
    Ok(())
}

fn datadog_id(text: &str, parts: OnPart) -> Checked {
    let id: u64 = text.parse().map_err(|_| Invalid("id", "is not an unsigned 64-bit decimal number"))?;
    parts("id", text, &format_args!("{id:016x} in hex"));
    Ok(())
}

fn datadog_priority(text: &str, parts: OnPart) -> Checked {
    let meaning = match text.parse::<i32>().map_err(|_| Invalid("priority", "is not a whole number"))? {
        ..0 => "dropped by the user's rule",
        0 => "dropped by the sampler",
        1 => "kept by the sampler",
        2.. => "kept by the user's rule",
    };
    parts("priority", text, &meaning);
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    const TRACE: &str = "4bf92f3577b34da6a3ce929d0e0e4736";
    const SPAN: &str = "00f067aa0ba902b7";

    fn describe(trace: Trace, text: &str) -> String {
        let mut parts = Vec::new();
        trace
            .split(text.as_bytes(), &mut |name, value, note| {
                parts.push(format!("{name}={value} {note}").trim().to_owned())
            })
            .unwrap();
        parts.join("; ")
    }

    #[test]
    fn valid_values_split_into_their_parts() {
        assert_eq!(
            describe(Trace::Parent, &format!("00-{TRACE}-{SPAN}-03")),
            format!("version=00; trace id={TRACE}; parent id={SPAN}; flags=03 sampled, random trace id")
        );
        assert!(
            describe(Trace::Parent, &format!("01-{TRACE}-{SPAN}-00-x-y")).ends_with("further fields=x-y")
        );
        assert_eq!(describe(Trace::State, "a=1 ,, t@sys=x y"), "a=1; t@sys=x y");
        assert_eq!(
            describe(Trace::Baggage, "city = K%C3%B6ln;ttl=3,q=a=b"),
            "city=K%C3%B6ln Köln (properties: ttl=3); q=a=b"
        );
        assert_eq!(describe(Trace::B3, "d"), "sampling state=d debug");
        assert!(
            describe(Trace::B3, &format!("{SPAN}-{SPAN}-1-{SPAN}")).contains("1 sampled; parent span id")
        );
        assert!(
            describe(Trace::Jaeger, &format!("{TRACE}%3Aabc%3A0%3A1"))
                .contains("0000000000000abc when padded")
        );
        assert_eq!(describe(Trace::DatadogId, "255"), "id=255 00000000000000ff in hex");
    }

    #[test]
    fn each_fault_names_its_part() {
        let zeros = "0".repeat(16);
        let many: Vec<_> = (0..33).map(|index| format!("k{index}=v")).collect();
        for (trace, text, fault) in [
            (Trace::Parent, format!("ff-{TRACE}-{SPAN}-01"), "its version is ff"),
            (Trace::Parent, format!("00-{}-{SPAN}-01", TRACE.to_uppercase()), "its trace id has upper-case"),
            (Trace::Parent, format!("00-{SPAN}-{SPAN}-01"), "its trace id is not 32"),
            (Trace::Parent, format!("00-{TRACE}-{zeros}-01"), "its parent id is all zeros"),
            (Trace::Parent, format!("00-{TRACE}-{SPAN}"), "its flags field is missing"),
            (Trace::Parent, format!("00-{TRACE}-{SPAN}-01-"), "its version is 00"),
            (Trace::Parent, format!("\"00-{TRACE}-{SPAN}-01\""), "its value is in quotes"),
            (Trace::State, "Vendor=1".into(), "its list has a key"),
            (Trace::State, "a=1,a=2".into(), "its list repeats"),
            (Trace::State, many.join(","), "its list has more than 32"),
            (Trace::Baggage, "city=New York".into(), "its list has a value"),
            (Trace::B3, format!("{TRACE}-{SPAN}-x"), "its sampling state"),
            (Trace::Jaeger, format!("{TRACE}:{SPAN}:0"), "its flags field is missing"),
            (Trace::DatadogId, "-1".into(), "its id is not"),
        ] {
            let found = trace.check(text.as_bytes()).unwrap_err().to_string();
            assert!(found.starts_with(fault), "{text}: {found}");
        }
    }
}
