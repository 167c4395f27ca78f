//! A line on the terminal that shows how far a long run has come.

use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::JoinHandle;
use std::time::Duration;

/// Shorter work shows nothing.
const FIRST_AFTER: Duration = Duration::from_secs(1);
const EVERY: Duration = Duration::from_millis(250);

/// What a run has done so far, in bytes.
#[derive(Default)]
pub struct Counts {
    /// The size of the files; 0 for a pipe.
    pub total: AtomicU64,
    pub read: AtomicU64,
    pub written: AtomicU64,
    /// The width of the line on the terminal.
    shown: Mutex<usize>,
}

impl Counts {
    fn line(&self) -> String {
        let [total, read, written] =
            [&self.total, &self.read, &self.written].map(|count| count.load(Relaxed));
        match (written, total) {
            (0, 0) => format!("Read {} MiB", read >> 20),
            // Files are read once for their index, and again for the records that are written.
            (0, _) => format!("Read {} of {} MiB", read.min(total) >> 20, total >> 20),
            _ => format!("Wrote {} MiB", written >> 20),
        }
    }

    fn show(&self, line: &str) {
        let mut shown = self.shown.lock().unwrap_or_else(PoisonError::into_inner);
        if *shown > 0 || !line.is_empty() {
            _ = write!(io::stderr(), "\r{line:width$}\r", width = *shown);
        }
        *shown = line.len();
    }

    /// Takes the line away, so that something else can be printed.
    pub fn clear(&self) {
        self.show("");
    }
}

/// Shows the counts until it is dropped.
pub struct Progress(Option<(Sender<()>, JoinHandle<()>)>);

impl Progress {
    /// Shows nothing unless standard error is a terminal, nor once records are printed on a terminal.
    pub fn start(counts: Arc<Counts>) -> Self {
        let (stop, stopped) = mpsc::channel();
        let draw = move || {
            let mut wait = FIRST_AFTER;
            while stopped.recv_timeout(wait) == Err(RecvTimeoutError::Timeout) {
                if counts.written.load(Relaxed) > 0 && io::stdout().is_terminal() {
                    break;
                }
                counts.show(&counts.line());
                wait = EVERY;
            }
            counts.clear();
        };
        Self(io::stderr().is_terminal().then(|| (stop, std::thread::spawn(draw))))
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.0.take() {
            drop(stop);
            _ = thread.join();
        }
    }
}
