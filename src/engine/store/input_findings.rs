//! The findings about an input as a whole, kept to a few of each kind.

use rustc_hash::FxHashMap;

use crate::decode::limits::MAX_FINDINGS_OF_A_KIND;
use crate::protocol::{Code, Finding};

#[derive(Debug, Default)]
pub struct InputFindings {
    listed: Vec<Finding>,
    /// How many of each code there were, listed or not.
    counts: FxHashMap<Code, usize>,
}

impl InputFindings {
    pub fn starting_with(findings: &[Finding]) -> Self {
        Self { listed: findings.to_vec(), ..Self::default() }
    }

    pub fn has(&self, code: Code) -> bool {
        self.counts.contains_key(&code)
    }

    /// `place` names the file or the partition, if there is one.
    pub fn add(&mut self, mut finding: Finding, place: &str) {
        if !place.is_empty() {
            finding.problem = format!("{place}: {}", finding.problem);
        }
        // Each extent of a dump repeats what is true of all of it.
        if self.listed.contains(&finding) {
            return;
        }
        let count = self.counts.entry(finding.code).or_default();
        *count += 1;
        let is_as_bad = |other: &Finding| other.code == finding.code && other.severity <= finding.severity;
        if *count <= MAX_FINDINGS_OF_A_KIND || !self.listed.iter().any(is_as_bad) {
            self.listed.push(finding);
        }
    }

    /// The last of each kind says how many were left out.
    pub fn listed(&self) -> Vec<Finding> {
        let mut findings = self.listed.clone();
        for (&code, &count) in self.counts.iter().filter(|(_, count)| **count > MAX_FINDINGS_OF_A_KIND) {
            if let Some(last) = findings.iter_mut().rfind(|finding| finding.code == code) {
                last.advice += &format!(
                    " There are {count} findings like this; the first {MAX_FINDINGS_OF_A_KIND} are listed."
                );
            }
        }
        findings
    }
}
