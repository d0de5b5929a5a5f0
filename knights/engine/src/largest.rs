//! The homework's second question: how large a square board can be toured in an hour?
//!
//! Nobody waits the hour. The experiment times growing boards within a short budget, and the
//! report then extrapolates from the last two, keeping the two kinds of figure apart.

use std::hint::black_box;
use std::io::{self, Write};
use std::iter::successors;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use knights::{Board, Location, knights_tour};

use crate::stages::plain_tour;
use crate::tour::LONGEST_SIDE;
use crate::{Ending, Tour};

const HOUR_SECONDS: f64 = 3600.0;

/// The memory of the computer that the report assumes.
const DESKTOP_BYTES: f64 = 16e9;

/// The next board would need several gigabytes.
const LARGEST_SEARCHED: usize = 4096;

/// The most address space that the ordered search takes, on the largest of its boards.
pub const ORDERED_SEARCH_BYTES: u64 = 3_000_000_000;

/// Below this size, timings are mostly noise.
const SMALLEST_EXTRAPOLATED: usize = 128;

/// A way to find a tour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// Depth-first search that tries the neighbors in their numbered order.
    Plain,
    /// Blocks spliced together. Every square is walked, and none is kept.
    Blocks,
    /// The lab's `knights_tour`, which tries first the neighbor with the fewest free neighbors.
    Ordered,
}

/// What the experiment measured for one method.
#[derive(Clone, Debug)]
pub struct Experiment {
    method: Method,
    finished: Vec<Run>,
    /// The board on which the budget ran out, if it did.
    unfinished: Option<usize>,
}

#[derive(Clone, Copy, Debug)]
struct Run {
    n: usize,
    seconds: f64,
    peak_bytes: Option<u64>,
}

impl Experiment {
    /// Times `method` on n×n boards, for n = 5, 6, 7, 8, 16, 32 and so on, for at most `budget`.
    ///
    /// `peak_bytes` gives the most memory that the process has held so far, where that is known.
    /// An ordered search that overruns keeps its thread busy, so run that method last.
    pub fn run(method: Method, budget: Duration, peak_bytes: fn() -> Option<u64>) -> Experiment {
        let largest = if method == Method::Blocks {
            LONGEST_SIDE
        } else {
            LARGEST_SEARCHED
        };
        let sizes = successors(Some(5), |&n| Some(if n < 8 { n + 1 } else { 2 * n }));
        let sizes = sizes.take_while(move |&n| n <= largest);
        let (end, (sender, receiver)) = (Instant::now() + budget, mpsc::channel());
        // Later than the budget, so that giving up is never timed as finishing.
        let deadline = end + Duration::from_millis(200);
        // The lab's `doubling_experiment` would reserve a gigabyte of stack for each board, which
        // none of these methods needs.
        let mut to_time = sizes.clone();
        thread::spawn(move || {
            to_time.try_for_each(|n| {
                let (board, began) = (Board::new(n, n), Instant::now());
                match method {
                    Method::Plain => _ = black_box(plain_tour(board, until(deadline))),
                    Method::Blocks => walk_blocks(board, deadline),
                    Method::Ordered => _ = black_box(knights_tour(n, n)),
                }
                let seconds = began.elapsed().as_secs_f64();
                sender.send(Run {
                    n,
                    seconds,
                    peak_bytes: peak_bytes(),
                })
            })
        });
        let (mut finished, mut unfinished) = (Vec::new(), None);
        for n in sizes {
            match receiver.recv_timeout(end.saturating_duration_since(Instant::now())) {
                Ok(run) => finished.push(run),
                Err(error) => {
                    assert_eq!(
                        error,
                        RecvTimeoutError::Timeout,
                        "the search should not panic"
                    );
                    unfinished = Some(n);
                    break;
                }
            }
        }
        Experiment {
            method,
            finished,
            unfinished,
        }
    }

    /// Writes what was measured, and then what follows from it.
    pub fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        let title = match self.method {
            Method::Plain => "Plain search",
            Method::Blocks => "Blocks (every square walked, none kept)",
            Method::Ordered => "Ordered search (the lab's knights_tour)",
        };
        writeln!(out, "{title}\n\n  Measured:")?;
        writeln!(out, "{:>10}{:>14}{:>14}", "n", "seconds", "peak memory")?;
        for run in &self.finished {
            let memory = run
                .peak_bytes
                .map_or("unknown".into(), |peak| bytes(peak as f64));
            writeln!(out, "{:>10}{:>14.6}{memory:>14}", run.n, run.seconds)?;
        }
        if let Some(n) = self.unfinished {
            writeln!(out, "{n:>10}    unfinished when the budget ran out")?;
        }

        writeln!(out, "\n  Extrapolated, not measured:")?;
        match (self.method, self.in_an_hour()) {
            (Method::Plain, _) => writeln!(
                out,
                "    Nothing. The time of a plain search grows faster than any power of n, and an hour reaches\n    \
                 at most one or two sizes more than the table shows."
            ),
            (_, None) => writeln!(
                out,
                "    Nothing: too few boards were measured. Give it a larger budget."
            ),
            (_, Some(forecast)) => forecast.write_text(out),
        }
    }

    /// Writes a JSON object for each experiment, under the key `methods`.
    pub fn write_json(out: &mut dyn Write, experiments: &[Experiment]) -> io::Result<()> {
        let methods: Vec<_> = experiments.iter().map(Experiment::to_json).collect();
        writeln!(out, "{}", serde_json::json!({ "methods": methods }))
    }

    fn to_json(&self) -> serde_json::Value {
        use serde_json::json;
        let measured = self
            .finished
            .iter()
            .map(|run| json!({ "n": run.n, "seconds": run.seconds, "peak_bytes": run.peak_bytes }));
        let extrapolated = self.in_an_hour().map(|forecast| {
            json!({ "n": forecast.n as u64, "peak_bytes": forecast.peak_bytes().map(|b| b as u64) })
        });
        json!({
            "method": match self.method {
                Method::Plain => "plain",
                Method::Blocks => "blocks",
                Method::Ordered => "backtrack",
            },
            "measured": measured.collect::<Vec<_>>(),
            "unfinished": self.unfinished,
            "extrapolated": extrapolated,
        })
    }

    fn in_an_hour(&self) -> Option<Forecast> {
        let [.., before, last] = self.finished[..] else {
            return None;
        };
        if self.method == Method::Plain || before.n < SMALLEST_EXTRAPOLATED {
            return None;
        }
        // No tour takes less than time in proportion to its n² squares.
        let exponent = (last.seconds / before.seconds).log2().max(2.0);
        let added_squares = (last.n * last.n - before.n * before.n) as f64;
        let added_bytes = last
            .peak_bytes
            .zip(before.peak_bytes)
            .map(|(a, b)| a.saturating_sub(b));
        Some(Forecast {
            exponent,
            n: last.n as f64 * (HOUR_SECONDS / last.seconds).powf(1.0 / exponent),
            memory: match (self.method, added_bytes) {
                (Method::Blocks, _) => Memory::Fixed(last.peak_bytes),
                (_, Some(added)) => Memory::PerSquare(added as f64 / added_squares),
                (_, None) => Memory::Unknown,
            },
        })
    }
}

/// Lets a search go on until `deadline`, and never again after that.
fn until(deadline: Instant) -> impl FnMut() -> bool {
    const HOPS_BETWEEN_CLOCK_READINGS: u64 = 1 << 16;
    let (mut hops, mut is_late) = (0u64, false);
    move || {
        hops += 1;
        is_late |= hops.is_multiple_of(HOPS_BETWEEN_CLOCK_READINGS) && Instant::now() > deadline;
        !is_late
    }
}

/// Plans a tour and visits each of its squares, giving up at `deadline`.
fn walk_blocks(board: Board, deadline: Instant) {
    const SQUARES_BETWEEN_CLOCK_READINGS: u64 = 1 << 24;
    let tour = Tour::by_blocks(board, Location::new(1, 1), Ending::Open);
    let tour = tour.expect("every square board from 5x5 has a tour from (1, 1)");
    let mut squares = tour.squares();
    while Instant::now() < deadline {
        for _ in 0..SQUARES_BETWEEN_CLOCK_READINGS {
            let Some(square) = squares.next() else { return };
            black_box(square);
        }
    }
}

struct Forecast {
    exponent: f64,
    n: f64,
    memory: Memory,
}

/// How many bytes a method needs.
#[derive(Clone, Copy)]
enum Memory {
    PerSquare(f64),
    Fixed(Option<u64>),
    Unknown,
}

impl Forecast {
    fn peak_bytes(&self) -> Option<f64> {
        match self.memory {
            Memory::PerSquare(each) => Some(each * self.n * self.n),
            Memory::Fixed(peak) => peak.map(|peak| peak as f64),
            Memory::Unknown => None,
        }
    }

    fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        let (exponent, n) = (self.exponent, two_figures(self.n));
        writeln!(
            out,
            "    Time grows like n^{exponent:.1}, so an hour reaches about n = {n}."
        )?;
        if let Memory::Fixed(_) = self.memory {
            return writeln!(out, "    Only the plan is kept, so memory sets no limit.");
        }
        let (Memory::PerSquare(each), Some(total)) = (self.memory, self.peak_bytes()) else {
            let least = bytes(size_of::<Location>() as f64 * self.n * self.n);
            return writeln!(out, "    The tour alone would fill {least}.");
        };
        writeln!(
            out,
            "    At {each:.0} bytes a square, that needs {}.",
            bytes(total)
        )?;
        if total > DESKTOP_BYTES {
            let (memory, n) = (
                bytes(DESKTOP_BYTES),
                two_figures((DESKTOP_BYTES / each).sqrt()),
            );
            writeln!(
                out,
                "    With {memory}, memory runs out first, at about n = {n}."
            )?;
        }
        Ok(())
    }
}

fn two_figures(value: f64) -> u64 {
    let unit = 10f64.powf(value.log10().floor() - 1.0);
    ((value / unit).round() * unit) as u64
}

fn bytes(count: f64) -> String {
    if count < 1e9 {
        format!("{:.0} MB", count / 1e6)
    } else {
        format!("{:.0} GB", count / 1e9)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_plain_search_gives_up_at_its_deadline() {
        assert_eq!(plain_tour(Board::new(10, 10), until(Instant::now())), None);
    }

    #[test]
    fn blocks_are_limited_by_time_alone() {
        let run = |n, seconds| Run {
            n,
            seconds,
            peak_bytes: Some(4_000_000),
        };
        let experiment = Experiment {
            method: Method::Blocks,
            finished: vec![run(25_000, 0.25), run(50_000, 1.0)],
            unfinished: None,
        };
        let forecast = serde_json::json!({ "n": 3_000_000, "peak_bytes": 4_000_000 });
        assert_eq!(experiment.to_json()["extrapolated"], forecast);
    }

    /// Four times the time for twice the side, so 3600 s is 60 times the side that took 1 s.
    #[test]
    fn the_report_keeps_forecasts_apart_from_measurements() {
        let run = |n: usize, seconds| Run {
            n,
            seconds,
            peak_bytes: Some(2_000_000 + 40 * (n * n) as u64),
        };
        let experiment = Experiment {
            method: Method::Ordered,
            finished: vec![run(500, 0.25), run(1000, 1.0)],
            unfinished: Some(2000),
        };
        let mut text = Vec::new();
        experiment.write_text(&mut text).unwrap();
        insta::assert_snapshot!(String::from_utf8(text).unwrap(), @r"
        Ordered search (the lab's knights_tour)

          Measured:
                 n       seconds   peak memory
               500      0.250000         12 MB
              1000      1.000000         42 MB
              2000    unfinished when the budget ran out

          Extrapolated, not measured:
            Time grows like n^2.0, so an hour reaches about n = 60000.
            At 40 bytes a square, that needs 144 GB.
            With 16 GB, memory runs out first, at about n = 20000.
        ");
    }
}
