//! The classes of `java.time`, which share one serial form.

use super::parser::modified_utf8;
use crate::decode::values::{self, TimeUnit};
use crate::decode::{Reader, json_text};

/// A count of nanoseconds that is less than a second.
pub fn nanos(number: i64) -> Option<u32> {
    u32::try_from(number).ok().filter(|&nanos| nanos < 1_000_000_000)
}

/// Appends the value that `block` holds, which starts with its type's number.
pub fn write(block: &mut Reader, out: &mut Vec<u8>) -> Option<()> {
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
    let (year, month, day) = (block.i32().ok()?, block.u8().ok()?, block.u8().ok()?);
    let sign = match year {
        ..0 => "-",
        0..=9999 => "",
        _ => "+",
    };
    Some(format!("{sign}{:04}-{month:02}-{day:02}", year.unsigned_abs()))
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
    let seconds = match block.u8().ok()? as i8 {
        0 => return Some("Z".into()),
        127 => block.i32().ok()?,
        quarters => i32::from(quarters) * 900,
    };
    let (sign, size) = (if seconds < 0 { '-' } else { '+' }, seconds.unsigned_abs());
    let mut text = format!("{sign}{:02}:{:02}:{:02}", size / 3600, size / 60 % 60, size % 60);
    text.truncate(text.strip_suffix(":00").map_or(text.len(), str::len));
    Some(text)
}

fn zone_name(block: &Reader) -> String {
    const REGION: u8 = 7;
    match block.rest() {
        [REGION, _, _, name @ ..] => format!("[{}]", modified_utf8(name)),
        _ => String::new(),
    }
}
