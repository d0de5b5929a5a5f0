//! Decides whether the search was wrong to leave a free neighbor untried.
//!
//! Sound pruning and restarts do that too, so a skip alone is never blamed. Either the search gave
//! up on a board that has a tour, which proves that some skip was wrong, or its skips follow a
//! habit that has nothing to do with the state of the board.

use super::graph::{DIRECTIONS, Graph, Hop, Order};
use super::observations::{Observations, Skip};
use super::run::TourRun;
use super::walk::{Step, Walk};
use crate::replay::Finding;

/// Without proof, a habit must show in the skips of this many different hops.
const TELLING_HOPS: usize = 5;

/// Leaving out one neighbor is a habit only if it happened this often: with proof, and without.
const FEWEST_EXITS: u64 = 3;
const TELLING_EXITS: u64 = 1000;

/// The hops that may be spent on looking for a lost tour: behind one skip, and behind all.
const HOPS_FOR_A_SKIP: u64 = 20_000;
const HOPS_FOR_ALL_SKIPS: u64 = 20_000_000;

/// A kind of hop that a search may never take.
#[derive(Clone, Copy)]
enum SkipPattern {
    Last,
    First,
    Direction(u8),
}

pub(super) struct Skips<'a> {
    pub graph: &'a Graph,
    pub run: &'a TourRun,
    pub observations: &'a Observations,
}

impl Skips<'_> {
    /// The first skip of a habit that no right search has.
    pub fn habit(&self) -> Option<Finding> {
        let is_blind_to = |&spot: &SkipPattern| {
            let skips = self.skips_in(spot);
            skips >= TELLING_HOPS
                && (skips == self.observations.skips().count() || self.went_all_round(spot))
        };
        let mut spots = self.skip_patterns();
        let finding = spots.find(is_blind_to).and_then(|spot| self.blame(spot));
        finding.or_else(|| self.always_one(TELLING_EXITS))
    }

    /// The skip to blame when the search gave up although there is a tour. The explanations that
    /// account for every skip come first.
    pub fn cause_of_giving_up(&self) -> Option<Finding> {
        let observations = self.observations;
        let first = observations.skips().min_by_key(|skip| skip.step)?;
        let spot = self.spot_of_every_skip();
        if !matches!(spot, Some(SkipPattern::Last))
            && let Some(finding) = self.always_one(FEWEST_EXITS)
        {
            return Some(finding);
        }
        let forgets_no_square =
            !observations.enters_a_skipped_square || !observations.reenters_a_left_square;
        if forgets_no_square
            && !observations.skips_a_new_square
            && observations.skips_before_the_end
        {
            return self.old_square();
        }
        if let Some(spot) = spot {
            return self.blame(spot);
        }
        if let Some(finding) = self.one_short() {
            return Some(finding);
        }
        if observations.last_hop_step < first.step
            && observations.last_hop_step as u64 == observations.hops + 1
        {
            let why = "and it gave up at its first dead end instead of trying another way";
            return Some(self.finding(first, why));
        }
        let went_on = |skip: Skip| skip.step < observations.last_hop_step;
        if !observations.reenters_a_left_square
            && observations
                .first_skip_of_an_old_square
                .is_some_and(went_on)
        {
            return self.old_square();
        }
        self.habit()
            .or_else(|| self.same_one_each_time(first))
            .or_else(|| self.lost_tour())
    }

    /// The first skip, if all are of the square that would have finished a tour.
    pub fn one_short(&self) -> Option<Finding> {
        let first = self.observations.skips().min_by_key(|skip| skip.step)?;
        let why = "the only square left, so it stopped one square too early for a tour";
        (!self.observations.skips_before_the_end).then(|| self.finding(first, why))
    }

    /// The first skip, if all are of one kind of hop that was never taken.
    pub fn only_blind_spot(&self) -> Option<Finding> {
        self.blame(self.spot_of_every_skip()?)
    }

    fn spot_of_every_skip(&self) -> Option<SkipPattern> {
        let skips = self.observations.skips().count();
        let mut spots = self.skip_patterns();
        // One skip lies in some direction, whatever its cause.
        spots
            .find(|&spot| self.skips_in(spot) == skips)
            .filter(|spot| skips > 1 || matches!(spot, SkipPattern::Last))
    }

    /// The kinds of hop that were never taken.
    fn skip_patterns(&self) -> impl Iterator<Item = SkipPattern> {
        let directions = (0..DIRECTIONS.len() as u8).map(SkipPattern::Direction);
        let spots = [SkipPattern::Last, SkipPattern::First]
            .into_iter()
            .chain(directions);
        spots.filter(|&spot| {
            !self
                .graph
                .every_hop()
                .any(|hop| self.is_in(spot, hop) && self.is_taken(hop))
        })
    }

    fn is_in(&self, spot: SkipPattern, hop: Hop) -> bool {
        let hops = self.graph.hops_from(hop.from);
        match spot {
            SkipPattern::Last => hops.last() == Some(&hop),
            SkipPattern::First => hops.first() == Some(&hop),
            SkipPattern::Direction(direction) => hop.direction == direction,
        }
    }

    fn is_taken(&self, hop: Hop) -> bool {
        self.observations.is_taken[hop.number()]
    }

    fn skips_in(&self, spot: SkipPattern) -> usize {
        let skips = self.observations.skips();
        skips.filter(|skip| self.is_in(spot, skip.hop)).count()
    }

    /// Tells whether the search took three quarters of all the other hops on the board.
    fn went_all_round(&self, spot: SkipPattern) -> bool {
        let others = || self.graph.every_hop().filter(|&hop| !self.is_in(spot, hop));
        4 * others().filter(|&hop| self.is_taken(hop)).count() >= 3 * others().count()
    }

    fn blame(&self, spot: SkipPattern) -> Option<Finding> {
        let skips = self
            .observations
            .skips()
            .filter(|skip| self.is_in(spot, skip.hop));
        let first = skips.min_by_key(|skip| skip.step)?;
        let why = match spot {
            SkipPattern::Last => {
                "its last one: the last neighbor of a square is never tried".into()
            }
            SkipPattern::First => {
                "its first one: the first neighbor of a square is never tried".into()
            }
            SkipPattern::Direction(direction) => {
                let (rows, cols) = DIRECTIONS[usize::from(direction)];
                format!(
                    "which is {} {} and {} {}: no hop ever goes that way",
                    rows.abs(),
                    if rows < 0 { "up" } else { "down" },
                    cols.abs(),
                    if cols < 0 { "left" } else { "right" }
                )
            }
        };
        Some(self.finding(first, &why))
    }

    fn old_square(&self) -> Option<Finding> {
        let why = "which had been on the path earlier and is still treated as taken";
        Some(self.finding(self.observations.first_skip_of_an_old_square?, why))
    }

    /// A search that lists the free neighbors in an order of its own, and drops one from each list.
    fn always_one(&self, fewest_exits: u64) -> Option<Finding> {
        let observations = self.observations;
        let first = observations.skips().min_by_key(|skip| skip.step)?;
        let why = "and it always leaves out just one, probably the last one in its list";
        (observations.exits >= fewest_exits
            && observations.exits == observations.exits_with_one_skip)
            .then(|| self.finding(first, why))
    }

    /// A search that lists all the neighbors in an order of its own, and drops one from each list.
    fn same_one_each_time(&self, first: Skip) -> Option<Finding> {
        let is_alone = |skip: Skip| {
            let siblings = self.graph.hops_from(skip.hop.from).iter();
            let skipped =
                siblings.filter(|hop| self.observations.first_skips[hop.number()].is_some());
            !self.is_taken(skip.hop) && skipped.count() == 1
        };
        let why = "and each square has one neighbor that is never tried, probably the last one in its list";
        (self.observations.skips().count() >= TELLING_HOPS
            && self.observations.skips().all(is_alone))
        .then(|| self.finding(first, why))
    }

    /// The first skip behind which a tour can be found.
    fn lost_tour(&self) -> Option<Finding> {
        let mut walk = Walk::new(self.graph);
        let mut hops_left = HOPS_FOR_ALL_SKIPS;
        for (step, &taken) in (1..).zip(&self.run.steps) {
            for hop in walk.untried().filter(|_| taken == Step::Back) {
                let (counts, found) =
                    self.graph
                        .search(&walk.path, hop.to, Order::FewestWaysOut, HOPS_FOR_A_SKIP);
                if found {
                    let why = "although a tour can be completed from there";
                    return Some(self.finding(Skip { step, hop }, why));
                }
                // Setting a search up costs about as much as a hop for every few squares.
                hops_left = hops_left.checked_sub(counts.hops + 1 + walk.path.len() as u64 / 16)?;
            }
            walk.take(taken);
        }
        None
    }

    fn finding(&self, Skip { step, hop }: Skip, why: &str) -> Finding {
        let [from, to] = [hop.from, hop.to].map(|cell| self.graph.board.square(cell));
        let what =
            format!("the search backed out of {from} without trying the free neighbor {to}, {why}");
        Finding::at(step, what)
            .mark(hop.from, "backed out of here")
            .mark(hop.to, "not tried")
    }
}
