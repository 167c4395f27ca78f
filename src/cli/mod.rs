//! The command line, which calls `engine::batch`.

mod disk;
mod encode;
mod options;

use std::io::{ErrorKind, Write};
use std::{path::PathBuf, process::ExitCode};

use clap::{CommandFactory, FromArgMatches, Parser};

use crate::engine::batch::{self, Arguments, Job};
use crate::formats;
use crate::protocol::Finding;
use disk::Disk;

const HAS_ERRORS: u8 = 1;
const WRONG_CALL: u8 = 2;

/// Kafka bytes, explained: prints one JSON object for each record.
#[derive(Debug, Parser)]
#[command(
    name = "magicbyte",
    version,
    args_conflicts_with_subcommands = true,
    disable_help_subcommand = true
)]
struct Command {
    #[command(subcommand)]
    other: Option<Other>,
    /// Segments, partition folders, Avro files, record dumps or single messages [default: standard input]
    #[arg(value_name = "FILE")]
    paths: Vec<PathBuf>,
    /// A schema file or a folder of them; ID is a number or a GUID. Repeatable
    #[arg(long = "schema", value_name = "[ID=]FILE")]
    schemas: Vec<String>,
    #[command(flatten)]
    arguments: Arguments,
}

#[derive(Debug, clap::Subcommand)]
enum Other {
    Encode(encode::Encode),
}

/// Runs the command that the process was started with.
pub fn main() -> ExitCode {
    let matches = Command::command().after_help(closing_help()).get_matches();
    let command = Command::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let outcome = match &command.other {
        Some(Other::Encode(encode)) => encode.run(),
        None => decode(&command),
    };
    outcome.unwrap_or_else(|reason| {
        say(&format!("magicbyte: {reason}"));
        WRONG_CALL.into()
    })
}

fn closing_help() -> String {
    let formats = formats::built_in();
    let formats: Vec<_> = formats.iter().map(|format| format.name()).collect();
    format!(
        "Forms: {}\n\nFormats: auto {}\n\nExit status: 0 if no finding is an error, 1 if one is, 2 for a wrong call.",
        Arguments::forms().join(" "),
        formats.join(" ")
    )
}

fn decode(command: &Command) -> Result<ExitCode, String> {
    let schemas = disk::read_schemas(&command.schemas)?;
    let (disk, inputs) = Disk::open(&command.paths)?;
    let threads = std::thread::available_parallelism().map_or(1, usize::from);
    let job = Job {
        arguments: &command.arguments,
        inputs,
        files: &disk,
        schemas: &schemas,
        formats: &Vec::new,
        threads,
    };
    let (mut stdout, mut is_unread) = (std::io::stdout().lock(), false);
    let outcome = batch::run(job, &mut |chunk| {
        stdout.write_all(chunk).map_err(|error| {
            is_unread = error.kind() == ErrorKind::BrokenPipe;
            format!("The output cannot be written: {error}.")
        })
    });
    // A reader such as `head` has had enough.
    if is_unread {
        return Ok(ExitCode::SUCCESS);
    }
    let report = outcome?;
    report.findings.iter().for_each(say_finding);
    Ok(if report.has_errors { HAS_ERRORS.into() } else { ExitCode::SUCCESS })
}

fn say_finding(finding: &Finding) {
    say(&format!("{} {}: {}", <&str>::from(finding.severity), finding.code.name(), finding.message()));
}

/// Writes a line to standard error. File names and payloads in it cannot steer the terminal.
fn say(text: &str) {
    let visible = |character: char| match character {
        '\'' | '"' | '\\' => character.to_string(),
        _ => character.escape_debug().to_string(),
    };
    _ = writeln!(std::io::stderr(), "{}", text.chars().map(visible).collect::<String>());
}
