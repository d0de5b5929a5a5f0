//! Names the first step at which a tour's search went wrong.

use super::cycles;
use super::graph::Graph;
use super::observations::{Observations, Violation, ViolationKind};
use super::run::{Outcome, TourRun, first_broken_rule};
use super::skips::Skips;
use crate::board::{Board, Square};
use crate::replay::{Finding, grouped};

/// The sheet's first choice of a start. A right search may try it on any board.
const USUAL_START: Square = Square { row: 1, col: 1 };

/// Trying every path from every square of a board with no tour takes fewer hops than this.
const HOPS_TO_RULE_OUT_A_TOUR: u64 = 500_000;

pub(super) fn first_fault(
    graph: &Graph,
    run: &TourRun,
    observations: &Observations,
) -> Option<Finding> {
    let board = graph.board;
    let skips = Skips {
        graph,
        run,
        observations,
    };
    let mut findings = Vec::from_iter(violation(board, run, observations));
    if run.is_right {
        // With paths that break the rules, it may be only the call of `watch` that is wrong.
        findings.extend(
            skips
                .habit()
                .filter(|_| !observations.builds_on_a_violation),
        );
    } else {
        findings.extend(wrong_start(board, run, observations));
        findings.extend(tour_thrown_away(board, run, observations));
        if let Some(cycle) = cycle(run) {
            // It will never try what it has left out, so the cause may lie there.
            findings.push(cycle);
            findings.extend(skips.only_blind_spot().filter(|_| run.start.is_some()));
        }
        // A broken path soon skips squares too, but that is not what went wrong with it.
        if gave_up(board, run) && !observations.builds_on_a_violation {
            findings.extend(skips.cause_of_giving_up());
        } else if !observations.builds_on_a_violation {
            findings.extend(skips.habit().or_else(|| skips.one_short()));
        }
    }
    let first = findings.into_iter().min_by_key(|finding| finding.step);
    first.or_else(|| bad_ending(graph, run, observations))
}

/// Tells whether the search returned well short of a tour that exists.
fn gave_up(board: Board, run: &TourRun) -> bool {
    let is_short = |answer: &[Square]| answer.is_empty() || answer.len() + 1 < board.squares();
    run.start.is_some() && matches!(&run.outcome, Outcome::Answered(answer) if is_short(answer))
}

fn violation(board: Board, run: &TourRun, observations: &Observations) -> Option<Finding> {
    let stays = observations.ends_on_a_violation && run.outcome != Outcome::Stopped;
    let is_the_real_path =
        !run.has_leaps && matches!(&run.outcome, Outcome::Answered(answer) if *answer == run.path);
    if !(observations.builds_on_a_violation || stays) || run.is_right && !is_the_real_path {
        return None;
    }
    let Violation {
        step,
        from,
        to,
        kind,
    } = observations.first_violation?;
    let square = board.square(to);
    let no_hop = || {
        let from = board.square(from.unwrap_or(to));
        format!("the search moved from {from} to {square}, which is not a knight's hop")
    };
    let what = match kind {
        ViolationKind::OffTheBoard => format!(
            "the search stepped onto {}, which is off the {board} board",
            run.first_off_the_board.unwrap_or(square)
        ),
        ViolationKind::Repeat(place) => format!(
            "the search stood on {square} twice: that square was already number {place} of the path"
        ),
        ViolationKind::NoHop => no_hop(),
        ViolationKind::NoHopAfterDeadEnd(earlier) => format!(
            "{}; it is a hop from {}, so the search has backed up while its path still holds the \
             dead end",
            no_hop(),
            board.square(earlier)
        ),
    };
    let finding = Finding::at(step, what).mark(to, "moved here");
    Some(match from.filter(|&from| from != to) {
        Some(from) => finding.mark(from, "from here"),
        None => finding,
    })
}

fn wrong_start(board: Board, run: &TourRun, observations: &Observations) -> Option<Finding> {
    let (start, first) = (run.start?, *observations.starts.first()?);
    let might_go_on =
        board.square(first) == USUAL_START && !matches!(run.outcome, Outcome::Answered(_));
    if observations.starts.contains(&board.cell(start)) || might_go_on {
        return None;
    }
    let what = format!(
        "the search started on {}, but the tour of this board must start on {start}",
        board.square(first)
    );
    Some(Finding::at(1, what).mark(first, "started here"))
}

fn tour_thrown_away(board: Board, run: &TourRun, observations: &Observations) -> Option<Finding> {
    let (step, last) = observations.leaves_a_tour?;
    let what = match &run.outcome {
        Outcome::Answered(answer) if !answer.is_empty() && answer.len() + 1 == board.squares() => {
            "the search had a whole tour, but returned it with one square missing"
        }
        _ => "the search had a whole tour, but backed out of it instead of returning it",
    };
    Some(Finding::at(step, what).mark(last, "the tour's last square"))
}

fn cycle(run: &TourRun) -> Option<Finding> {
    if run.outcome != Outcome::Stopped {
        return None;
    }
    let Some(cycles::Cycle { after, steps }) = cycles::find(&run.reports) else {
        let what = "the search began to repeat itself: from here on, it only takes paths \
                    that it has taken before";
        return Some(Finding::at(cycles::last_new_path(&run.steps)?, what));
    };
    let what = match steps {
        0 => "the search began to repeat itself: it shows this same path again and again".into(),
        _ => format!(
            "the search began to repeat itself: it is back where it was at step {}, and \
             repeats those {} steps for ever",
            grouped(after as u64),
            grouped(steps as u64)
        ),
    };
    Some(Finding::at(after + steps, what))
}

/// What to say of a search that took no wrong step, but ended badly.
fn bad_ending(graph: &Graph, run: &TourRun, observations: &Observations) -> Option<Finding> {
    let what = match &run.outcome {
        _ if run.is_right => return None,
        Outcome::Answered(answer) => wrong_answer(graph, run, answer),
        Outcome::Crashed(how) => format!("the search {how}"),
        Outcome::Stuck => {
            "the search stopped moving but never returned: either it is in an endless \
                           loop that makes no hop, or it does not call `watch` for its hops"
                .into()
        }
        Outcome::Stopped if run.start.is_none() && observations.hops > HOPS_TO_RULE_OUT_A_TOUR => {
            "the search was still repeating itself on a board that has no tour".into()
        }
        Outcome::Stopped => return None,
    };
    let finding = Finding::at(run.steps.len(), what);
    Some(match run.path.last() {
        Some(&last) => finding.mark(graph.board.cell(last), "the end of the path"),
        None => finding,
    })
}

fn wrong_answer(graph: &Graph, run: &TourRun, answer: &[Square]) -> String {
    let (board, found) = (graph.board, answer.len());
    let Some(start) = run.start else {
        return "the search returned a path, but this board has no tour, so the answer is an empty \
                vector"
            .into();
    };
    let squares = board.squares();
    match first_broken_rule(board, answer) {
        Some(rule) => format!("the search returned a list in which {rule}"),
        None if found == 0 => {
            format!("the search gave up, although this board has a tour from {start}")
        }
        None if answer[0] != start => format!(
            "the search returned a list that starts on {}, not on {start}",
            answer[0]
        ),
        None if found + 1 == squares => {
            format!(
                "the search stopped one square too early: it returned {found} of the {squares} squares"
            )
        }
        None => {
            let mut hops = graph.hops_from(board.cell(answer[found - 1])).iter();
            let place = match hops.all(|hop| answer.contains(&board.square(hop.to))) {
                true => "in a dead end instead of backing out of it",
                false => "without trying a free neighbor",
            };
            format!("the search stopped {place}, and returned {found} of the {squares} squares")
        }
    }
}
