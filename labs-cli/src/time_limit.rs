//! Gives up on a search that takes too long.

use std::ops::ControlFlow;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use crate::exit::GaveUp;
use crate::waiting::{TICK, spinner};

/// Runs `search` on another thread and yields what it finds, until it ends or has gone `limit`
/// without a find. A search that takes too long is left to end with the process.
pub fn finds_within<T: Send + 'static>(
    limit: Duration,
    search: impl FnOnce(&mut dyn FnMut(T) -> ControlFlow<()>) + Send + 'static,
) -> impl Iterator<Item = Result<T, GaveUp>> {
    let (sender, receiver) = mpsc::sync_channel(1024);
    let mut worker = Some(thread::spawn(move || {
        search(&mut |find| match sender.send(find) {
            Ok(()) => ControlFlow::Continue(()),
            Err(_) => ControlFlow::Break(()),
        })
    }));
    std::iter::from_fn(move || {
        let began = Instant::now();
        let mut shown = None;
        loop {
            match receiver.recv_timeout(TICK.min(limit)) {
                Ok(find) => return Some(Ok(find)),
                // A search that died must not pass for one that found nothing.
                Err(RecvTimeoutError::Disconnected) => match worker.take()?.join() {
                    Ok(()) => return None,
                    Err(panic) => std::panic::resume_unwind(panic),
                },
                Err(_) if began.elapsed() < limit => {
                    shown.get_or_insert_with(|| spinner("Searching"))
                }
                Err(_) => {
                    let limit = humantime::format_duration(limit);
                    let advice = "allow more time with --time-limit";
                    return Some(Err(GaveUp(format!("nothing found in {limit}; {advice}"))));
                }
            };
        }
    })
}

/// Runs `search` on another thread, and waits at most `limit` for its result.
pub fn within<T: Send + 'static>(
    limit: Duration,
    search: impl FnOnce() -> T + Send + 'static,
) -> Result<T, GaveUp> {
    let mut finds = finds_within(limit, |found| _ = found(search()));
    finds
        .next()
        .expect("the search either sends its result or panics")
}
