//! Time limits, and the progress bars that show on a terminal during a long wait.

use std::ops::ControlFlow;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::exit::GaveUp;

const TICK: Duration = Duration::from_millis(200);
const LONGEST_LIMIT: Duration = Duration::from_secs(365 * 24 * 3600);
const BAR_STEPS: f64 = 1e6;

/// Reads `10s`, `500ms`, `2m`, `1h`, or a bare number of seconds.
pub fn parse_duration(text: &str) -> Result<Duration, String> {
    let seconds = text
        .parse()
        .ok()
        .and_then(|s| Duration::try_from_secs_f64(s).ok());
    match seconds.or_else(|| humantime::parse_duration(text).ok()) {
        Some(time) if !time.is_zero() => Ok(time.min(LONGEST_LIMIT)),
        _ => Err("write a time above zero, like 500ms, 10s, 2m or 1h".into()),
    }
}

/// A bar that is told the share done, from 0 to 1, and clears itself when dropped.
pub fn progress_bar(label: &str) -> impl Fn(f64) + Send + Sync + use<> {
    let bar = styled(label, "{msg} {wide_bar} {percent}%, {eta} left");
    move |done| bar.set_position((done * BAR_STEPS) as u64)
}

/// A spinner that clears itself when dropped.
pub fn spinner(label: &str) -> ProgressBar {
    let spinner = styled(label, "{spinner} {msg} ({elapsed})");
    spinner.enable_steady_tick(TICK);
    spinner
}

fn styled(label: &str, template: &str) -> ProgressBar {
    ProgressBar::new(BAR_STEPS as u64)
        .with_style(ProgressStyle::with_template(template).expect("the templates are fixed"))
        .with_message(label.to_string())
        .with_finish(ProgressFinish::AndClear)
}

/// Runs `search` on another thread and yields what it finds, until it ends or has gone `limit`
/// without a find. A search that overruns is left to end with the process.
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
                    let advice = "allow longer with --time-limit";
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
