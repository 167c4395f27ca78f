//! Gives tasks to the page's other workers. The page carries tasks and results, and decides nothing.

use serde::{Deserialize, Serialize};

use super::{Router, Session};
use crate::engine::analysis::Task;
use crate::protocol::records::{NextTasks, RunTask, TaskData};
use crate::protocol::session::{Configure, Input, LoadSchemas, Open};
use crate::protocol::{Options, SchemaSource};

/// Smaller files are done before another worker has started.
const PARALLEL_FROM_BYTES: u64 = 4 << 20;
/// With two tasks under way, a worker has its next one while its last result travels.
const TASKS_PER_WORKER: usize = 2;

/// The tasks under way.
#[derive(Default)]
pub(super) struct Workers {
    /// Each with its number and its worker. One that never comes back keeps its worker from getting more.
    under_way: Vec<(u32, u32, Task)>,
    /// The workers that have been sent the input, the options and the schemas.
    set_up: Vec<u32>,
    last_number: u32,
    /// How many tasks may be under way.
    capacity: usize,
}

impl Workers {
    /// Gives up the tasks under way, whose results are then ignored.
    pub fn give_up(&mut self) {
        self.under_way.clear();
        self.set_up.clear();
    }

    /// Whether another worker would take a new task at once.
    pub fn has_room(&self) -> bool {
        self.under_way.len() < self.capacity
    }
}

#[derive(Serialize, Deserialize)]
struct Assignment<T> {
    number: u32,
    setup: Option<(Input, Options, Vec<SchemaSource>)>,
    task: T,
}

pub(super) fn routes(router: &mut Router) {
    router.add(next_tasks);
    router.add(run_task);
}

fn next_tasks(
    session: &mut Session,
    NextTasks { workers, result }: NextTasks,
) -> Result<Vec<(u32, RunTask)>, String> {
    if let Some(TaskData(bytes)) = result {
        let (number, part) = postcard::take_from_bytes::<u32>(&bytes).map_err(|error| error.to_string())?;
        let finished = session.workers.under_way.extract_if(.., |(own, ..)| *own == number).next();
        finished.map_or(Ok(()), |(.., task)| session.merge(&task, part))?;
    }
    let Session {
        input,
        decoders,
        schemas,
        workers: Workers { under_way, set_up, last_number, capacity },
        ..
    } = session;
    let helpers =
        1..if input.catalog.bytes < PARALLEL_FROM_BYTES || input.catalog.holds_bytes() { 1 } else { workers };
    *capacity = TASKS_PER_WORKER * helpers.len();
    let mut tasks = Vec::new();
    for (nth, worker) in
        (0..TASKS_PER_WORKER).flat_map(|nth| helpers.clone().map(move |worker| (nth, worker)))
    {
        if under_way.iter().filter(|(_, own, _)| *own == worker).count() > nth {
            continue;
        }
        let Some(task) = input.analyses.next_task(&input.index, false) else { break };
        let setup = (!set_up.contains(&worker)).then(|| {
            set_up.push(worker);
            (input.catalog.input.clone(), decoders.options().clone(), schemas.clone())
        });
        *last_number += 1;
        let data = postcard::to_allocvec(&Assignment { number: *last_number, setup, task: &task })
            .map_err(|error| error.to_string())?;
        tasks.push((worker, RunTask(TaskData(data))));
        under_way.push((*last_number, worker, task));
    }
    Ok(tasks)
}

/// The other worker's side. Its result is the task's number, and then the part.
fn run_task(session: &mut Session, RunTask(TaskData(bytes)): RunTask) -> Result<TaskData, String> {
    let Assignment::<Task> { number, setup, task } =
        postcard::from_bytes(&bytes).map_err(|error| error.to_string())?;
    if let Some((input, options, schemas)) = setup {
        if schemas != session.schemas {
            session.load_schemas(LoadSchemas(schemas))?;
        }
        session.configure(Configure(options))?;
        if input != session.input.catalog.input {
            session.open(Open(input))?;
        }
    }
    if session.input.catalog.lanes.is_empty() {
        return Err("A worker has started again, and has no input.".into());
    }
    let (mut reader, analyses) = session.reader_and_analyses();
    let part = analyses.fold_task(&task, &mut reader)?;
    Ok(TaskData([postcard::to_allocvec(&number).map_err(|error| error.to_string())?, part].concat()))
}
