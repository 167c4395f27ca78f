//! Who does a run's work: the calling thread, or several. Results are handed on in the order of the tasks.

use std::sync::{Mutex, mpsc};

/// Makes tasks one after the other, does them on up to `threads` threads, and hands on their results in order.
///
/// Each thread gets its own worker from `spawn_worker`. At most two results for each thread wait at a time.
pub fn in_order<Task, Output: Send, Worker: FnMut(Task) -> Output>(
    threads: usize,
    mut next: impl FnMut() -> Option<Task> + Send,
    spawn_worker: impl Fn() -> Worker + Sync,
    mut finish: impl FnMut(Output) -> Result<(), String>,
) -> Result<(), String> {
    if threads < 2 || cfg!(target_family = "wasm") {
        return std::iter::from_fn(&mut next).map(spawn_worker()).try_for_each(finish);
    }
    let (turns, in_turn) = mpsc::sync_channel(2 * threads);
    std::thread::scope(|scope| {
        let source = std::sync::Arc::new(Mutex::new((next, turns)));
        for _ in 0..threads {
            let (source, spawn_worker) = (source.clone(), &spawn_worker);
            scope.spawn(move || {
                let take = || {
                    let (next, turns) = &mut *source.lock().ok()?;
                    let (task, (deliver, result)) = (next()?, mpsc::channel());
                    turns.send(result).ok().map(|()| (task, deliver))
                };
                let mut worker = None;
                while let Some((task, deliver)) = take() {
                    _ = deliver.send(worker.get_or_insert_with(spawn_worker)(task));
                }
            });
        }
        drop(source);
        in_turn.into_iter().map_while(|result| result.recv().ok()).try_for_each(&mut finish)
    })
}
