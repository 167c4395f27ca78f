//! `magicbyte encode`: from text or JSON to a value's bytes.

use std::io::{self, IsTerminal, Write};
use std::{fs, path::PathBuf, process::ExitCode};

use super::{HAS_ERRORS, disk, say};
use crate::engine::encode::{EncodeArguments, EncodeOutput};

/// Turns text or JSON into a value's bytes, or into the kcat command that produces a record.
#[derive(Debug, clap::Args)]
pub struct EncodeCommand {
    /// The value as UTF-8 text. One final line end is dropped [default: standard input]
    #[arg(value_name = "FILE")]
    path: Option<PathBuf>,
    /// The value's exact text, instead of a file
    #[arg(long, allow_hyphen_values = true, conflicts_with = "path")]
    text: Option<String>,
    /// A schema file or a folder of them; ID is a number or a GUID. Repeatable
    #[arg(long = "schema", value_name = "[ID=]FILE")]
    schemas: Vec<String>,
    #[command(flatten)]
    arguments: EncodeArguments,
}

impl EncodeCommand {
    /// An `Err` is a wrong call.
    pub fn run(&self) -> Result<ExitCode, String> {
        self.arguments.check()?;
        let (schemas, text) = (disk::read_schemas(&self.schemas)?, self.text()?);
        let mut out = match self.arguments.run(&text, &schemas) {
            Ok(out) => out,
            Err(problem) => {
                say(&format!("magicbyte: {problem}"));
                return Ok(HAS_ERRORS.into());
            }
        };
        out.extend((self.arguments.output != Some(EncodeOutput::Raw)).then_some(b'\n'));
        let mut stdout = io::stdout();
        stdout
            .write_all(&out)
            .and_then(|()| stdout.flush())
            .map_err(|error| format!("The output cannot be written: {error}."))?;
        Ok(ExitCode::SUCCESS)
    }

    fn text(&self) -> Result<String, String> {
        let read = match (&self.text, self.path.as_ref().filter(|path| path.as_os_str() != "-")) {
            (Some(text), _) => return Ok(text.clone()),
            _ if self.arguments.value.as_deref() == Some("null") => return Ok(String::new()),
            (_, Some(path)) => fs::read_to_string(path).map_err(|error| disk::unreadable(path, &error)),
            _ if io::stdin().is_terminal() => {
                Err("Name a file, give --text, or pipe the value in.".to_owned())
            }
            _ => io::read_to_string(io::stdin())
                .map_err(|error| format!("Standard input cannot be read: {error}.")),
        }?;
        let text = read.trim_start_matches('\u{feff}');
        Ok(text.strip_suffix("\r\n").or_else(|| text.strip_suffix('\n')).unwrap_or(text).to_owned())
    }
}
