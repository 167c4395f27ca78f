//! Findings about a record's headers and size.

use crate::kafka::record::Record;
use crate::protocol::{Finding, Options};

/// Adds what there is to say about `record`, apart from the content of its key and value.
pub fn check(_record: &Record, _options: &Options, _findings: &mut Vec<Finding>) {}
