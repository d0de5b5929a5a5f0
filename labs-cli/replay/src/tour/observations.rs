//! Goes through a search once, and collects the facts that the diagnosis uses.
//!
//! A *violation* is a step that breaks the rules of a path. A *skip* is a hop to a free neighbor
//! that the search had not tried when it backed out of a square.

use super::graph::{Graph, Hop};
use super::run::TourRun;
use super::walk::{Step, Walk};
use crate::board::Cell;

#[derive(Clone, Copy)]
pub(super) struct Violation {
    pub step: usize,
    pub from: Option<Cell>,
    pub to: Cell,
    pub kind: ViolationKind,
}

#[derive(Clone, Copy)]
pub(super) enum ViolationKind {
    OffTheBoard,
    /// The square was on the path already, in this place counting from 1.
    Repeat(usize),
    /// It would have been a hop from this earlier square, and the path ended in a dead end.
    NoHopAfterDeadEnd(Cell),
    NoHop,
}

#[derive(Clone, Copy)]
pub(super) struct Skip {
    pub step: usize,
    pub hop: Hop,
}

#[derive(Default)]
pub(super) struct Observations {
    pub hops: u64,
    pub backtracks: u64,
    /// The squares that it started on.
    pub starts: Vec<Cell>,
    pub last_hop_step: usize,
    pub first_violation: Option<Violation>,
    /// A right search may put a square on its path and only then look whether it may stay.
    pub builds_on_a_violation: bool,
    pub ends_on_a_violation: bool,
    /// The first step that backed out of a whole tour, and the tour's last square.
    pub leaves_a_tour: Option<(usize, Cell)>,

    /// By the number of each hop, whether it was ever taken, and its first skip.
    pub is_taken: Vec<bool>,
    pub first_skips: Vec<Option<Skip>>,
    /// The first skip of a square that had been on the path before.
    pub first_skip_of_an_old_square: Option<Skip>,
    pub skips_a_new_square: bool,
    /// Whether it skipped a square that was not the only one left on the board.
    pub skips_before_the_end: bool,
    /// How often it backed out of a square with free neighbors, and how often with just one skip.
    pub exits: u64,
    pub exits_with_one_skip: u64,
    /// Whether it stepped onto a square that it had left, or had skipped, since its last start. A
    /// square that was left only after the search could have chosen it does not count, since a
    /// stack of untried hops would hold it still.
    pub reenters_a_left_square: bool,
    pub enters_a_skipped_square: bool,
}

impl Observations {
    pub fn of(graph: &Graph, run: &TourRun) -> Observations {
        let cells = vec![false; graph.board.cells()];
        let mut observer = Observer {
            graph,
            observations: Observations {
                is_taken: vec![false; graph.hop_numbers()],
                first_skips: vec![None; graph.hop_numbers()],
                ..Observations::default()
            },
            walk: Walk::new(graph),
            violation_depth: None,
            was_ever_left: cells.clone(),
            first_left: vec![usize::MAX; cells.len()],
            entered: Vec::new(),
            was_skipped: cells,
        };
        for (number, &step) in (1..).zip(&run.steps) {
            match step {
                Step::Onto(cell) => observer.before_entering(number, cell),
                Step::Back => observer.before_leaving(number),
            }
            observer.walk.take(step);
        }
        observer.observations.ends_on_a_violation = observer.violation_depth.is_some();
        observer.observations
    }

    /// The first skip of each hop that was ever skipped.
    pub fn skips(&self) -> impl Iterator<Item = Skip> {
        self.first_skips.iter().flatten().copied()
    }
}

struct Observer<'a> {
    graph: &'a Graph,
    observations: Observations,
    walk: Walk<'a>,
    /// The length that the path had just after the earliest violation that is still in it.
    violation_depth: Option<usize>,
    /// The step on which each square of the path was entered.
    entered: Vec<usize>,
    was_ever_left: Vec<bool>,
    /// These two go back only to the last start.
    first_left: Vec<usize>,
    was_skipped: Vec<bool>,
}

impl Observer<'_> {
    fn before_entering(&mut self, step: usize, to: Cell) {
        let (observations, walk, board) = (&mut self.observations, &self.walk, self.graph.board);
        let (from, hop) = (walk.path.last().copied(), walk.hop_to(to));
        if from.is_some() {
            observations.hops += 1;
            observations.last_hop_step = step;
        } else {
            observations.starts.push(to);
            self.first_left.fill(usize::MAX);
            self.was_skipped.fill(false);
        }
        if let Some(hop) = hop {
            observations.is_taken[hop.number()] = true;
        }
        let choice = self.entered.last().copied().unwrap_or(step);
        self.entered.push(step);
        observations.reenters_a_left_square |= self.first_left[to.index()] < choice;
        observations.enters_a_skipped_square |= self.was_skipped[to.index()];
        observations.builds_on_a_violation |= self.violation_depth.is_some();

        let is_a_move = hop.is_some() || from.is_none() && board.contains(board.square(to));
        if !is_a_move || walk.is_on_path(to) {
            self.violation_depth.get_or_insert(walk.path.len() + 1);
            observations
                .first_violation
                .get_or_insert_with(|| Violation {
                    step,
                    from,
                    to,
                    kind: violation_kind(self.graph, walk, to),
                });
        }
    }

    fn before_leaving(&mut self, step: usize) {
        let depth = self.walk.path.len();
        let at = self.walk.path[depth - 1];
        self.entered.pop();
        self.observations.backtracks += u64::from(depth > 1);
        if let Some(violation_depth) = self.violation_depth {
            self.violation_depth = (violation_depth < depth).then_some(violation_depth);
            return;
        }
        let (observations, squares) = (&mut self.observations, self.graph.board.squares());
        if depth == squares {
            observations.leaves_a_tour.get_or_insert((step, at));
        }
        let mut skips = 0;
        for hop in self.walk.untried() {
            let skip = Skip { step, hop };
            observations.first_skips[hop.number()].get_or_insert(skip);
            if self.was_ever_left[hop.to.index()] {
                observations.first_skip_of_an_old_square.get_or_insert(skip);
            } else {
                observations.skips_a_new_square = true;
            }
            observations.skips_before_the_end |= depth + 1 < squares;
            self.was_skipped[hop.to.index()] = true;
            skips += 1;
        }
        observations.exits += u64::from(self.walk.free_neighbors().next().is_some());
        observations.exits_with_one_skip += u64::from(skips == 1);
        self.was_ever_left[at.index()] = true;
        self.first_left[at.index()] = self.first_left[at.index()].min(step);
    }
}

fn violation_kind(graph: &Graph, walk: &Walk, to: Cell) -> ViolationKind {
    if !graph.board.contains(graph.board.square(to)) {
        return ViolationKind::OffTheBoard;
    }
    if let Some(index) = walk.path.iter().position(|&cell| cell == to) {
        return ViolationKind::Repeat(index + 1);
    }
    let mut earlier = walk.path.iter().rev();
    match earlier.find(|&&cell| graph.hop(cell, to).is_some()) {
        Some(&cell) if walk.free_neighbors().next().is_none() => {
            ViolationKind::NoHopAfterDeadEnd(cell)
        }
        _ => ViolationKind::NoHop,
    }
}
