//! What the runs of one part found, and the result and the points that follow from it.

use labs_course::Part;
use labs_runner::harness::outcome::{Outcome, Status};
use labs_runner::verdict::{StyleResult, Verdict, points_for};

use crate::bench::Bench;
use crate::part_result::{OwnTests, PartResult};
use crate::points::rounded;

const NO_DETAILS: &str =
    "There are no details, as it did not fail in this way with your own files.";

/// A verdict, and how the bonus tests went if it is a pass.
#[derive(Clone)]
pub(crate) struct Tested {
    pub verdict: Verdict,
    pub(super) bonus: Vec<Outcome>,
    pub(super) style: Vec<StyleResult>,
}

impl From<Verdict> for Tested {
    fn from(verdict: Verdict) -> Tested {
        Tested {
            verdict,
            bonus: Vec::new(),
            style: Vec::new(),
        }
    }
}

impl Tested {
    /// How much of the points for its tests it has earned, from 0 to 1.
    pub(super) fn share(&self) -> f64 {
        let outcomes = &self.verdict.outcomes;
        points_for(1.0, outcomes, outcomes.iter().map(|it| it.weight).sum())
    }

    /// Takes what the student may read from `shown`, the run of their own files.
    pub(super) fn explain(&mut self, shown: &Tested, part: &Part, was_retried: bool) {
        self.style = shown.style.clone();
        let outcomes = self.verdict.outcomes.iter_mut().chain(&mut self.bonus);
        for outcome in outcomes.filter(|it| !it.passed() && !it.is_hidden) {
            let mut own = shown.verdict.outcomes.iter().chain(&shown.bonus);
            match own.find(|it| it.test == outcome.test && !it.passed()) {
                Some(own) => {
                    *outcome = Outcome {
                        met_sandbox: outcome.met_sandbox,
                        ..own.clone()
                    }
                }
                None => outcome.explanation = NO_DETAILS.into(),
            }
        }
        if was_retried && self.verdict.status != Status::Passed {
            let beside = match &part.needs[..] {
                [] => "without your other parts".into(),
                needs => format!("with the course's own {}", needs.join(", ")),
            };
            let note = format!(
                "This part was also tested {beside}, and the points come from that run. \
                 It shows only which tests passed, so the details are from the run with your own files.\n\n{}",
                shown.verdict.problem
            );
            self.verdict.problem = note.trim_end().into();
        }
    }

    pub fn result(&self, bench: &Bench, part: &Part, own_tests: Option<OwnTests>) -> PartResult {
        let bonus_tests = bench.tests_of(part).all.iter().filter(|test| test.is_bonus);
        let weight = |test| {
            bench
                .course
                .lab(&part.lab)
                .map_or(1.0, |lab| lab.weight(part, test))
        };
        let caught = own_tests
            .as_ref()
            .map_or(0.0, |own| own.caught as f64 / own.faults as f64);
        let missed_bonus = self.bonus.iter().find(|outcome| !outcome.passed());
        let missed_bonus = missed_bonus.map(|outcome| match outcome.is_hidden {
            true => "A hidden bonus test did not pass.".into(),
            false => outcome.as_missed_bonus(),
        });
        let style = match self.verdict.outcomes.iter().any(Outcome::passed) {
            true => self.style.clone(),
            false => StyleResult::unearned(part),
        };
        let for_style: f64 = style.iter().map(|result| result.points).sum();
        PartResult {
            name: part.name.clone(),
            status: self.verdict.status,
            points: rounded(
                part.points * self.share() + part.own_tests_points * caught + for_style,
            ),
            max: rounded(part.most_points()),
            bonus: rounded(points_for(
                part.bonus,
                &self.bonus,
                bonus_tests.map(weight).sum(),
            )),
            outcomes: self.verdict.outcomes.clone(),
            problem: missed_bonus.unwrap_or_else(|| self.verdict.problem.clone()),
            own_tests,
            style,
            is_unfinished: false,
        }
    }
}
