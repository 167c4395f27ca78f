//! The files that lie beside segments. A few say how the broker serves the log, and the others are skipped.

use super::file::{Files, SourceFile};
use super::kind::{FileContent, OpenedFile, Probe, SourceKind};
use crate::decode::plural;
use crate::kafka::log::{self, file_name};
use crate::protocol::{Code, Finding, Severity};

/// The checkpoint of where each log starts.
pub const LOG_START_OFFSETS: &str = "log-start-offset-checkpoint";
/// The checkpoint of how far each log is compacted.
pub const CLEANER_OFFSETS: &str = "cleaner-offset-checkpoint";

/// Such a file when it is opened alone. Among others, it is never opened as a source.
pub const KIND: SourceKind = SourceKind { form: None, archive_endings: &[], open };

fn open(Probe { file, options, .. }: &Probe) -> Result<Option<OpenedFile>, String> {
    // A segment that was renamed for deletion is read, and so is a file whose form is named.
    let is_meant = options.form.is_some() || file.is_decoded || log::base_offset_of(&file.path).is_some();
    let is_skipped = is_side_file(&file.path) && !is_meant;
    let findings = || Vec::from_iter(skipped(&[file], Severity::Warning));
    Ok(is_skipped.then(|| OpenedFile { content: FileContent::NOTHING, read_as: None, findings: findings() }))
}

/// Whether this is one of the files that lie beside segments and hold no records of their own.
pub fn is_side_file(path: &str) -> bool {
    const ENDINGS: [&str; 10] = [
        ".index",
        ".timeindex",
        ".txnindex",
        ".snapshot",
        "-checkpoint",
        ".checkpoint",
        ".deleted",
        ".cleaned",
        ".swap",
        ".crc",
    ];
    const NAMES: [&str; 8] = [
        "partition.metadata",
        "meta.properties",
        "quorum-state",
        ".lock",
        ".kafka_cleanshutdown",
        ".DS_Store",
        "Thumbs.db",
        "_SUCCESS",
    ];
    let name = file_name(path);
    NAMES.contains(&name) || name.starts_with("._") || ENDINGS.iter().any(|ending| name.ends_with(ending))
}

/// Whether it is skipped when it comes with other files: a side file, or a broker's settings or keys.
pub fn is_skipped_among_others(path: &str) -> bool {
    const ENDINGS: [&str; 11] = [
        ".properties",
        ".conf",
        ".env",
        ".jks",
        ".keystore",
        ".truststore",
        ".p12",
        ".pfx",
        ".pem",
        ".crt",
        ".keytab",
    ];
    is_side_file(path) || ENDINGS.iter().any(|ending| path.ends_with(ending))
}

/// Whether it says how the broker serves the log in its own folder.
pub fn describes_its_folder(path: &str) -> bool {
    path.ends_with(".txnindex") || file_name(path) == "leader-epoch-checkpoint"
}

/// Whether it has an offset for each of the partitions' folders beside it.
pub fn describes_partitions(path: &str) -> bool {
    matches!(file_name(path), LOG_START_OFFSETS | CLEANER_OFFSETS)
}

/// Whether only its name matters. A segment that was renamed for deletion is read if it is alone.
pub(super) fn is_never_read(path: &str) -> bool {
    is_side_file(path)
        && !describes_its_folder(path)
        && !describes_partitions(path)
        && log::base_offset_of(path).is_none()
}

/// Reads a side file with `parse`. If that fails, a finding says that the log is read without it.
pub fn read<T>(
    file: &SourceFile,
    files: &dyn Files,
    parse: fn(&[u8]) -> Option<T>,
    findings: &mut Vec<Finding>,
) -> Option<T> {
    let parse = |bytes: Vec<u8>| parse(&bytes).ok_or("It is damaged, or not in Kafka's format.".to_owned());
    let problem = format!("The log is read without {}.", file.path);
    let report =
        |reason| findings.push(Finding::new(Code::FilesPassedOver, Severity::Warning, problem, reason));
    file.clone().into_bytes(files).and_then(parse).map_err(report).ok()
}

/// The note about files that are not read.
pub fn skipped(files: &[&SourceFile], severity: Severity) -> Option<Finding> {
    let name =
        files.iter().map(|file| file_name(&file.path)).min_by_key(|name| (name.starts_with('.'), *name))?;
    let problem = match files.len() - 1 {
        0 => format!("Skipped {name}."),
        more => format!("Skipped {name} and {}.", plural(more, "other file")),
    };
    Some(Finding::new(Code::FilesPassedOver, severity, problem, "The records are in the .log files."))
}
