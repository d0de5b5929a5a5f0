//! Replays `knights_tour`.
//!
//! A *step* puts one square on the path or takes one off. A *hop* is a step forward from another
//! square, and a *backtrack* takes a hop back.

mod cycles;
mod diagnosis;
mod graph;
mod observations;
mod run;
mod skips;
mod walk;

use crate::board::Board;
use crate::record::{Ending, Error};
use crate::replay::{Counts, Replay};
use crate::timeline::{Pieces, Recorder, Timeline};
use graph::{Graph, Order};
use observations::Observations;
use run::{Outcome, TourRun};
use walk::{Step, Walk};

pub(crate) const LONGEST_SIDE: usize = 100;

/// How many paths a trace records. That is enough for a plain search of 6x6.
pub(crate) const MOST_PATHS: usize = 7_000_000;

/// The searches that are run for comparison stop after this many hops.
const MOST_COMPARED_HOPS: u64 = 10_000_000;

pub(crate) fn replay(board: Board, record: &str, ending: &Ending) -> Result<Replay, Error> {
    let graph = Graph::new(board);
    let run = TourRun::read(board, record, ending)?;
    let observations = Observations::of(&graph, &run);
    let finding = diagnosis::first_fault(&graph, &run, &observations);

    let compared = |order| match run.start {
        Some(start) => {
            graph
                .search(&[], board.cell(start), order, MOST_COMPARED_HOPS)
                .0
        }
        None => Counts {
            finished: true,
            ..Counts::default()
        },
    };
    let plain = compared(Order::Numbered);
    let mut notes = Vec::from_iter(note_on_watch(board, &run, &observations, finding.is_some()));
    if run.outcome == Outcome::Stopped && finding.is_none() && plain.hops > observations.hops {
        notes.push(
            "a correct search can take very long here, if an early hop cuts a square off. The order in \
             which it tries the neighbors decides that; see \"Larger boards\" on the sheet.",
        );
    }
    Ok(Replay {
        title: format!("knights_tour({}, {})", board.rows, board.cols),
        outcome: outcome(board, &run),
        yours: Counts {
            hops: observations.hops,
            backtracks: observations.backtracks,
            finished: matches!(run.outcome, Outcome::Answered(_)),
        },
        others: vec![
            ("a plain search", plain),
            ("an ordered search", compared(Order::FewestWaysOut)),
        ],
        notes: notes.into_iter().map(String::from).collect(),
        timeline: timeline(&graph, &run, finding.as_ref().map(|finding| finding.step)),
        finding,
    })
}

fn outcome(board: Board, run: &TourRun) -> String {
    match &run.outcome {
        Outcome::Answered(answer) => match (answer.len(), run.is_right) {
            (0, true) => "returned an empty vector, as this board has no tour".into(),
            (0, false) => "returned an empty vector, but this board has a tour".into(),
            (_, true) => "returned a tour".into(),
            (found, false) if found < board.squares() => {
                format!("returned {found} of the {} squares", board.squares())
            }
            (_, false) => "returned a list that is not the tour asked for".into(),
        },
        Outcome::Stopped | Outcome::Stuck => "was still running when the trace stopped it".into(),
        Outcome::Crashed(how) => how.clone(),
    }
}

/// Says so if the calls of `watch` did not show the search as it was.
fn note_on_watch(
    board: Board,
    run: &TourRun,
    observations: &Observations,
    has_finding: bool,
) -> Option<&'static str> {
    let found_a_tour = run.is_right && run.start.is_some();
    if found_a_tour && run.longest_reported < board.squares() {
        Some(
            "`watch` never saw the whole tour, so your counts may be too low. Call it each time \
             that you add a square to the path, just after adding it.",
        )
    } else if run.is_right && observations.builds_on_a_violation && !has_finding {
        Some(
            "what `watch` was given is not always the path so far, so the replay and your counts \
             may not show what the search did.",
        )
    } else if run.has_leaps {
        Some(
            "some calls of `watch` added several squares at once. Hops that were taken back \
             between two calls are not counted.",
        )
    } else {
        None
    }
}

fn timeline(graph: &Graph, run: &TourRun, finding: Option<usize>) -> Timeline {
    let mut recorder = Recorder::new(graph.board, Pieces::Path, run.steps.len(), 1, finding);
    let mut walk = Walk::new(graph);
    for &step in &run.steps {
        let caption = match step {
            Step::Onto(_) if walk.path.is_empty() => "Starts on {new}.",
            Step::Onto(_) => "Moves from {old} to {new}.",
            Step::Back if walk.free_neighbors().next().is_none() => {
                "Backs out of a dead end at {old}."
            }
            Step::Back if walk.untried().next().is_none() => {
                "Backs out of {old}, after trying each free neighbor."
            }
            Step::Back => "Backs out of {old}, without trying a free neighbor.",
        };
        walk.take(step);
        recorder.record(&walk.path, caption, None);
    }
    recorder.finish()
}
