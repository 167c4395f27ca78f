//! Standard input or a named pipe, read as it arrives until it ends or the user presses Ctrl-C.

use std::io::{self, ErrorKind, Read};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};
use std::{fs::File, path::Path};

use signal_hook::{consts::SIGINT, flag};

use crate::sources::{Arrival, PipedDump};

/// The exit status after Ctrl-C, as shells report it.
pub const INTERRUPTED: u8 = 130;

/// After this much silence, what has arrived is printed.
const PAUSE: Duration = Duration::from_millis(30);
const BLOCK_BYTES: usize = 64 << 10;
/// How far reading runs ahead of decoding, and so the most that is decoded at a time.
const WAITING_BLOCKS: usize = 64;

#[derive(Default)]
struct CtrlC {
    was_pressed: Arc<AtomicBool>,
    /// Set once it has been pressed, and while no pipe is open.
    ends_process: Arc<AtomicBool>,
}

static CTRL_C: OnceLock<CtrlC> = OnceLock::new();

fn ctrl_c() -> &'static CtrlC {
    CTRL_C.get_or_init(|| {
        let flags = CtrlC::default();
        // If these fail, Ctrl-C ends the process as it does by default.
        _ = flag::register_conditional_shutdown(SIGINT, INTERRUPTED.into(), flags.ends_process.clone())
            .and_then(|_| flag::register(SIGINT, flags.was_pressed.clone()))
            .and_then(|_| flag::register(SIGINT, flags.ends_process.clone()));
        flags
    })
}

/// Whether Ctrl-C ended the input.
pub fn is_interrupted() -> bool {
    CTRL_C.get().is_some_and(|flags| flags.was_pressed.load(Relaxed))
}

pub struct Pipe {
    blocks: Receiver<io::Result<Vec<u8>>>,
}

impl Pipe {
    /// Starts reading, unless the path is a file or a folder. `-` is standard input.
    pub fn open(path: &Path) -> io::Result<Option<Self>> {
        let mut reader: Box<dyn Read + Send> = match path {
            _ if path == Path::new("-") => Box::new(io::stdin()),
            _ if path.is_file() || path.is_dir() => return Ok(None),
            _ => Box::new(File::open(path)?),
        };
        ctrl_c().ends_process.store(is_interrupted(), Relaxed);
        let (sender, blocks) = mpsc::sync_channel(WAITING_BLOCKS);
        std::thread::spawn(move || {
            let mut block = vec![0; BLOCK_BYTES];
            while !is_interrupted() {
                let read = match reader.read(&mut block) {
                    Ok(0) => break,
                    Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                    read => read.map(|length| block[..length].to_vec()),
                };
                if sender.send(read).is_err() {
                    break;
                }
            }
        });
        Ok(Some(Self { blocks }))
    }

    /// Appends what has arrived, waiting a moment if nothing has.
    pub fn read(&self, into: &mut Vec<u8>) -> Result<Arrival, String> {
        let first = match self.blocks.recv_timeout(PAUSE) {
            Ok(block) => block,
            Err(RecvTimeoutError::Timeout) if !is_interrupted() => return Ok(Arrival::Paused),
            Err(_) => {
                ctrl_c().ends_process.store(true, Relaxed);
                return Ok(Arrival::Ended);
            }
        };
        for block in [first].into_iter().chain(self.blocks.try_iter().take(WAITING_BLOCKS)) {
            into.extend(block.map_err(|error| format!("The pipe cannot be read: {error}."))?);
        }
        Ok(Arrival::Flowing)
    }

    /// Reads into `head` until it shows itself to be a dump. Input that ends at once is none: it is read whole.
    pub fn recognise(&self, head: &mut Vec<u8>, form: Option<&str>) -> Result<Option<PipedDump>, String> {
        let (mut since, mut has_new_line) = (Instant::now(), false);
        loop {
            let before = head.len();
            if self.read(head)? == Arrival::Ended {
                return Ok(None);
            }
            if !has_new_line {
                (since, has_new_line) = (Instant::now(), head[before..].contains(&b'\n'));
            }
            let is_last_try = head.len() > before && PipedDump::has_seen_enough(head);
            if is_last_try || has_new_line && since.elapsed() >= PAUSE {
                let dump = PipedDump::recognise(head, form);
                if dump.is_some() || is_last_try {
                    return Ok(dump);
                }
                has_new_line = false;
            }
        }
    }
}
