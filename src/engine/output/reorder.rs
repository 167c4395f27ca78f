//! Writes records in any order, and still reads each block only once.
//!
//! Records are written in tasks of whole blocks, in the order in which the output first needs each block. Lines that
//! come early wait for their turn: in memory and, when they are many, in a temporary file.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::rc::Rc;

use crate::engine::store::Index;
use crate::protocol::records::RecordId;
use crate::sources::{Files, Scratch};

/// What may wait in memory: the weight of records when planning, and then the bytes of their lines.
pub const MAX_WAITING: u64 = 96 << 20;
/// Lines that were put in order are handed on at about this size.
const CHUNK_BYTES: usize = 1 << 20;
/// For each task in the temporary file.
const READ_AHEAD: usize = 16 << 10;

/// One task's output.
#[derive(Default)]
pub struct WrittenLines {
    pub bytes: Vec<u8>,
    /// One for each record, and zero for one that was left out.
    pub lengths: Vec<u32>,
}

/// So many records of one task come next in the output.
#[derive(Clone, Copy)]
struct TaskTurn {
    task: u32,
    records: u32,
}

struct WaitingLines {
    bytes: Box<dyn Read>,
    lengths: std::vec::IntoIter<u32>,
    size_in_memory: u64,
}

/// Takes the lines of tasks, and gives them in the order of the output.
#[derive(Default)]
pub struct Reorder {
    turns: VecDeque<TaskTurn>,
    /// For each task that has come in, until its last turn.
    waiting: Vec<Option<WaitingLines>>,
    room: u64,
    scratch: Option<Rc<RefCell<Box<dyn Scratch>>>>,
}

impl Reorder {
    /// Splits `ids` into tasks that read about `task_weight` each, and takes them off its start. That is all of them,
    /// unless more than `max_waiting` would wait and there is no temporary file.
    pub fn plan(
        ids: &mut &[RecordId],
        index: &Index,
        (task_weight, max_waiting): (u64, u64),
        files: &dyn Files,
    ) -> (Vec<Vec<RecordId>>, Self) {
        let (mut tasks, mut turns) = split(ids, index, task_weight);
        let is_large = most_waiting(&tasks, &turns, index) > max_waiting;
        let scratch = is_large.then(|| files.scratch()).flatten().map(|file| Rc::new(RefCell::new(file)));
        let mut count = ids.len();
        if is_large && scratch.is_none() {
            let mut weight = 0;
            let is_past = |&id: &RecordId| {
                weight += index.entry(id).weight();
                weight > max_waiting
            };
            count = ids.iter().position(is_past).map_or(count, |last| last + 1);
            (tasks, turns) = split(&ids[..count], index, task_weight);
        }
        *ids = &ids[count..];
        (tasks, Self { turns, waiting: Vec::new(), room: max_waiting, scratch })
    }

    /// Takes in the next task's lines. If they are all that comes next in the output, it gives them straight back.
    pub fn add(&mut self, lines: WrittenLines) -> Result<Option<WrittenLines>, String> {
        let is_all = |turn: &mut TaskTurn| {
            turn.task as usize == self.waiting.len() && turn.records as usize == lines.lengths.len()
        };
        if self.turns.pop_front_if(is_all).is_some() {
            self.waiting.push(None);
            return Ok(Some(lines));
        }
        let WrittenLines { mut bytes, lengths } = lines;
        let (bytes, size_in_memory): (Box<dyn Read>, _) = match &self.scratch {
            Some(file) if bytes.len() as u64 > self.room => {
                (Box::new(set_aside(&bytes, file).map_err(no_room)?), 0)
            }
            _ => {
                bytes.shrink_to_fit();
                let size = self.room.min(bytes.len() as u64);
                (Box::new(io::Cursor::new(bytes)), size)
            }
        };
        self.room -= size_in_memory;
        self.waiting.push(Some(WaitingLines { bytes, lengths: lengths.into_iter(), size_in_memory }));
        Ok(None)
    }

    /// The next lines of the output. `None` if they are in a task that has not come in, or there are no more.
    pub fn next_lines(&mut self) -> Result<Option<WrittenLines>, String> {
        let mut out = WrittenLines::default();
        while let Some(turn) = self.turns.front().copied().filter(|_| out.bytes.len() < CHUNK_BYTES)
            && let Some(Some(lines)) = self.waiting.get_mut(turn.task as usize)
        {
            let (start, first) = (out.bytes.len(), out.lengths.len());
            out.lengths.extend(lines.lengths.by_ref().take(turn.records as usize));
            out.bytes
                .resize(start + out.lengths[first..].iter().map(|&length| length as usize).sum::<usize>(), 0);
            lines.bytes.read_exact(&mut out.bytes[start..]).map_err(no_room)?;
            if lines.lengths.len() == 0 {
                self.room += lines.size_in_memory;
                self.waiting[turn.task as usize] = None;
            }
            self.turns.pop_front();
        }
        Ok(Some(out).filter(|out| !out.lengths.is_empty()))
    }
}

/// Each task's records in the order of the output, and the turns that the tasks take there.
fn split(mut ids: &[RecordId], index: &Index, task_weight: u64) -> (Vec<Vec<RecordId>>, VecDeque<TaskTurn>) {
    let (mut tasks, mut turns) = (Vec::<Vec<RecordId>>::new(), VecDeque::<TaskTurn>::new());
    let (mut task_of_block, mut weight) = (vec![None; index.blocks.len()], task_weight);
    while let Some(&first) = ids.first() {
        let position = index.block_of(first);
        let block = &index.blocks[position];
        let task = *task_of_block[position].get_or_insert_with(|| {
            if weight >= task_weight {
                tasks.push(Vec::new());
                weight = 0;
            }
            weight += block.weight;
            tasks.len() as u32 - 1
        });
        let in_block = block.records();
        let run;
        (run, ids) = ids.split_at(ids.iter().take_while(|id| in_block.contains(id)).count());
        tasks[task as usize].extend_from_slice(run);
        match turns.back_mut() {
            Some(turn) if turn.task == task => turn.records += run.len() as u32,
            _ => turns.push_back(TaskTurn { task, records: run.len() as u32 }),
        }
    }
    (tasks, turns)
}

/// The most that the tasks weigh which have had a turn, and are to have another.
fn most_waiting(tasks: &[Vec<RecordId>], turns: &VecDeque<TaskTurn>, index: &Index) -> u64 {
    let mut states: Vec<_> = tasks.iter().map(|ids| (ids.len(), 0)).collect();
    let (mut waiting, mut most) = (0, 0);
    for &TaskTurn { task, records } in turns {
        let ((left, weight), ids) = (&mut states[task as usize], &tasks[task as usize]);
        *left -= records as usize;
        if *left == 0 {
            waiting -= *weight;
        } else if *weight == 0 {
            *weight = ids.iter().map(|&id| index.entry(id).weight()).sum();
            waiting += *weight;
            most = waiting.max(most);
        }
    }
    most
}

/// A place in the temporary file, which all tasks share.
struct ScratchReader {
    file: Rc<RefCell<Box<dyn Scratch>>>,
    position: u64,
}

impl Read for ScratchReader {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let mut file = self.file.borrow_mut();
        file.seek(SeekFrom::Start(self.position))?;
        file.read(into).inspect(|&length| self.position += length as u64)
    }
}

fn set_aside(bytes: &[u8], file: &Rc<RefCell<Box<dyn Scratch>>>) -> io::Result<BufReader<ScratchReader>> {
    let position = file.borrow_mut().seek(SeekFrom::End(0))?;
    file.borrow_mut().write_all(bytes)?;
    Ok(BufReader::with_capacity(READ_AHEAD, ScratchReader { file: file.clone(), position }))
}

fn no_room(error: io::Error) -> String {
    format!(
        "This order needs a temporary file, which failed: {error}. Point TMPDIR at more room, or order by offset."
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::store::{Catalog, Chunker, measure};
    use crate::protocol::session::Input;

    struct WithScratch(bool);

    impl Files for WithScratch {
        fn read(&self, _: u32, _: u64, _: &mut [u8]) -> Result<(), String> {
            unreachable!("the input is pasted")
        }

        fn scratch(&self) -> Option<Box<dyn Scratch>> {
            self.0.then(|| Box::new(io::Cursor::new(Vec::new())) as _)
        }
    }

    #[test]
    fn any_order_comes_out_as_asked_and_with_a_temporary_file_each_block_is_read_once() {
        let (mut random, no_files) = (fastrand::Rng::with_seed(2), WithScratch(false));
        let catalog = Catalog::new(Input { text: "{}\n".repeat(6000), ..Input::default() }, &no_files);
        let (mut chunker, mut index) = (Chunker::new(&catalog), Index::new(&catalog));
        while let Some(chunk) = chunker.next(&catalog, &no_files) {
            index.absorb(measure(chunk, &catalog, &no_files, &mut Vec::new(), &mut |_| ()), &catalog);
        }
        assert!(index.blocks.len() > 5);
        let line = |id: &RecordId| if id.is_multiple_of(7) { String::new() } else { format!("{id}\n") };
        for (shuffled, has_scratch) in [(1, false), (500, true), (6000, true), (6000, false)] {
            let mut ids: Vec<_> = (0..index.count()).filter(|_| random.u8(..) > 20).collect();
            ids.chunks_mut(shuffled).for_each(|run| random.shuffle(run));
            let (mut rest, mut out, mut reads) = (&ids[..], Vec::new(), 0);
            while !rest.is_empty() {
                let (tasks, mut reorder) =
                    Reorder::plan(&mut rest, &index, (1, 10_000), &WithScratch(has_scratch));
                for task in tasks {
                    reads += 1;
                    let lengths = task.iter().map(|id| line(id).len() as u32).collect();
                    let lines =
                        WrittenLines { bytes: task.iter().map(line).collect::<String>().into(), lengths };
                    out.extend(reorder.add(lines).unwrap().into_iter().flat_map(|lines| lines.bytes));
                    while let Some(lines) = reorder.next_lines().unwrap() {
                        out.extend(lines.bytes);
                    }
                }
            }
            assert_eq!(String::from_utf8(out).unwrap(), ids.iter().map(line).collect::<String>());
            assert_eq!(reads == index.blocks.len(), has_scratch || shuffled == 1);
        }
    }
}
