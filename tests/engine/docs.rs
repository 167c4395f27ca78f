//! The manual against the code.

use std::fs;

use magicbyte::protocol::Code;
use strum::IntoEnumIterator;

#[test]
fn each_finding_code_has_one_entry() {
    let page = fs::read_to_string("docs/findings.md").unwrap();
    let mut documented: Vec<_> =
        page.lines().filter_map(|line| line.strip_prefix("| `")?.split('`').next()).collect();
    let mut codes: Vec<_> = Code::iter().map(Code::name).collect();
    documented.sort_unstable();
    codes.sort_unstable();
    assert_eq!(documented, codes);
}
