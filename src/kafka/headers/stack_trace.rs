//! Java stack traces, as `Throwable.printStackTrace` writes them.

use crate::protocol::headers::Thrown;

/// What Java prints in place of a cause that it has printed already.
const CIRCULAR: &str = "[CIRCULAR REFERENCE";

/// Splits a trace into its chain of exceptions, outermost first. The last is the root cause.
pub fn chain(trace: &str) -> Vec<Thrown> {
    let mut chain: Vec<Thrown> = Vec::new();
    for line in trace.lines().filter(|line| !line.trim().is_empty()) {
        // An indented "Caused by" belongs to a suppressed exception, and so stays among the frames.
        let cause = line.strip_prefix("Caused by: ").filter(|cause| !cause.starts_with(CIRCULAR));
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

/// The class and the whole message of the root cause, found without building the chain.
pub fn root_cause(trace: &str) -> &str {
    const MARK: &str = "\nCaused by: ";
    let mut starts = memchr::memmem::rfind_iter(trace.as_bytes(), MARK).map(|at| at + MARK.len());
    let cause = &trace[starts.find(|&start| !trace[start..].starts_with(CIRCULAR)).unwrap_or(0)..];
    let message =
        cause.split_inclusive('\n').take_while(|line| !is_frame(line) && !line.starts_with(&MARK[1..]));
    cause[..message.map(str::len).sum()].trim()
}

fn is_frame(line: &str) -> bool {
    let line = line.trim();
    // Jackson's messages go on with " at [Source: ...]", which is no frame.
    line.strip_prefix("at ").is_some_and(|place| place.contains('(') && !place.starts_with('['))
        || line.starts_with("... ")
        || line.starts_with("Suppressed: ")
        || line.trim_start_matches("Caused by: ").starts_with(CIRCULAR)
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
        assert_eq!(root_cause(trace), "a.Inner: bad token\n at [Source: (byte[]); line: 1]");
        let circular =
            "a.Outer\n\tat a.B.c(B.java:1)\nCaused by: a.Inner\nCaused by: [CIRCULAR REFERENCE: a.Outer]\n";
        assert_eq!((root_cause(circular), super::chain(circular).len()), ("a.Inner", 2));
        assert_eq!(root_cause("a.Alone\n\tat a.B.c(B.java:1)"), "a.Alone");
    }
}
