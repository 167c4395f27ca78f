//! Java stack traces, as `Throwable.printStackTrace` writes them.

use crate::protocol::headers::Thrown;

/// Splits a trace into its chain of exceptions, outermost first. The last is the root cause.
pub fn chain(trace: &str) -> Vec<Thrown> {
    let mut chain: Vec<Thrown> = Vec::new();
    for line in trace.lines().filter(|line| !line.trim().is_empty()) {
        // An indented "Caused by" belongs to a suppressed exception, and so stays among the frames.
        let cause = line.strip_prefix("Caused by: ");
        match chain.last_mut() {
            Some(thrown) if cause.is_none() => {
                if thrown.frames.is_empty() && !is_frame(line) {
                    thrown.headline.extend(["\n", line]);
                } else {
                    thrown.frames.push(line.strip_prefix('\t').unwrap_or(line).to_owned());
                }
            }
            _ => chain.push(Thrown { headline: cause.unwrap_or(line).to_owned(), frames: Vec::new() }),
        }
    }
    chain
}

/// The first line of the root cause, found without building the chain.
pub fn root_cause(trace: &str) -> &str {
    const MARK: &str = "\nCaused by: ";
    let start = memchr::memmem::rfind(trace.as_bytes(), MARK.as_bytes()).map_or(0, |at| at + MARK.len());
    trace[start..].lines().next().unwrap_or_default()
}

fn is_frame(line: &str) -> bool {
    let line = line.trim();
    // Jackson's messages go on with " at [Source: ...]", which is no frame.
    line.strip_prefix("at ").is_some_and(|place| place.contains('(') && !place.starts_with('['))
        || line.starts_with("... ")
        || line.starts_with("Suppressed: ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_root_cause_is_the_last_one_that_is_not_suppressed() {
        let trace = "a.Outer: failed\r\n\tat a.B.c(B.java:1)\r\nCaused by: a.Inner: bad token\n at [Source: (byte[]); line: 1]\n\
                     \tat a.D.e(D.java:2)\n\tSuppressed: a.Close\n\tCaused by: a.Other\n\t... 3 more\n";
        let chain = chain(trace);
        let shape: Vec<_> =
            chain.iter().map(|thrown| (thrown.headline.as_str(), thrown.frames.len())).collect();
        assert_eq!(
            shape,
            [("a.Outer: failed", 1), ("a.Inner: bad token\n at [Source: (byte[]); line: 1]", 4)]
        );
        assert_eq!(root_cause(trace), "a.Inner: bad token");
        assert_eq!(root_cause("a.Alone\n\tat a.B.c(B.java:1)"), "a.Alone");
    }
}
