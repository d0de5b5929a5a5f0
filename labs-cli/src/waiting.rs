//! Reads a time limit, and shows the progress bars on a terminal during a long wait.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

pub const TICK: Duration = Duration::from_millis(200);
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
#[cfg(feature = "instructor")]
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
