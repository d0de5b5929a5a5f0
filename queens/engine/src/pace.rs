//! Watches a long run, and stops one that cannot finish in time.

use std::time::{Duration, Instant};

/// How long a run goes on before its speed is trusted.
const WARM_UP: Duration = Duration::from_millis(500);

/// A run was stopped, because it had passed its time limit or was sure to.
#[derive(Debug, PartialEq, thiserror::Error)]
#[error("this run would take about {}", in_words(*seconds))]
pub struct TooLong {
    seconds: f64,
}

pub(crate) struct Pace<'a> {
    began: Instant,
    limit: Duration,
    progress: &'a mut dyn FnMut(f64),
}

impl Pace<'_> {
    pub(crate) fn new(limit: Duration, progress: &mut dyn FnMut(f64)) -> Pace<'_> {
        Pace {
            began: Instant::now(),
            limit,
            progress,
        }
    }

    /// Reports that the share `done`, from 0 to 1, of the work is behind us.
    pub(crate) fn check(&mut self, done: f64) -> Result<(), TooLong> {
        (self.progress)(done);
        let elapsed = self.began.elapsed();
        let seconds = elapsed.as_secs_f64() / done;
        // An estimate is rough, so only one well past the limit stops a run early.
        let will_not_finish = elapsed > WARM_UP && seconds > 2.0 * self.limit.as_secs_f64();
        if will_not_finish || elapsed > self.limit {
            return Err(TooLong { seconds });
        }
        Ok(())
    }
}

fn in_words(seconds: f64) -> String {
    let units = [
        ("years", 31_557_600.0),
        ("days", 86_400.0),
        ("hours", 3600.0),
        ("minutes", 60.0),
    ];
    for (unit, length) in units {
        match seconds / length {
            count if count >= 1e6 => return format!("{count:.0e} {unit}"),
            count if count >= 2.0 => return format!("{count:.0} {unit}"),
            _ => {}
        }
    }
    format!("{seconds:.1} seconds")
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    #[rstest]
    #[case(1.25, "1.2 seconds")]
    #[case(180.0, "3 minutes")]
    #[case(864_000.0, "10 days")]
    #[case(1e17, "3e9 years")]
    fn a_time_is_given_in_a_unit_that_suits_it(#[case] seconds: f64, #[case] words: &str) {
        assert_eq!(super::in_words(seconds), words);
    }
}
