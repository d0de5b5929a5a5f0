//! The rules that give a part its status.

use labs_course::layout::Form;
use labs_course::source::words;
use labs_course::{Lab, Part, Result, Test};

use super::answer::Answer;
use super::clean_copy::{CleanCopy, Tests};
use super::compile::Compiled;
use super::proof::FIRST_TEST;
use super::screen::Violation;
use crate::harness::cargo::Build;
use crate::harness::outcome::{IF_ENDLESS, Outcome, Status};
use crate::harness::suite::BONUS_SECONDS;

const IF_SIMPLER_TESTS_PASSED: &str = "The tests before this one passed, so your code may be right but too slow. Then it needs \
     a formula or a quicker method. Otherwise, look for a loop that never ends.";
const IF_BONUS: &str = "The bonus needs a quicker method.";

/// The status of one part, whatever the other parts do.
#[derive(Clone, Debug)]
pub struct Verdict {
    pub status: Status,
    /// Simplest first. At home they stop at the first that runs out of time.
    pub outcomes: Vec<Outcome>,
    /// Why its tests were not run.
    pub problem: String,
}

impl Verdict {
    pub fn untested(status: Status, problem: impl Into<String>) -> Verdict {
        Verdict {
            status,
            outcomes: Vec::new(),
            problem: problem.into(),
        }
    }

    pub fn first_failure(&self) -> Option<&Outcome> {
        self.outcomes.iter().find(|outcome| !outcome.passed())
    }
}

/// The share of `points` that `outcomes` earn, among tests that weigh `whole_weight` together.
pub fn points_for(points: f64, outcomes: &[Outcome], whole_weight: f64) -> f64 {
    let passed = outcomes.iter().filter(|outcome| outcome.passed());
    // An empty sum is a zero with a minus sign.
    points * (0.0 + passed.map(|outcome| outcome.weight).sum::<f64>())
        / whole_weight.max(f64::MIN_POSITIVE)
}

impl<'a> CleanCopy<'a> {
    pub fn is_untouched(&self, answer: &Answer) -> bool {
        answer.is_same_as(&self.starters[&answer.part.name])
    }

    /// The verdict on an answer that is not allowed, or that is a starter with nothing but gaps.
    pub fn settled_by_reading(&self, answer: &Answer) -> Option<Verdict> {
        if answer.is_all_todo() && self.is_untouched(answer) {
            return Some(Verdict::untested(Status::NotStarted, ""));
        }
        let violation = self.violation(answer)?;
        Some(Verdict::untested(Status::Refused, violation.to_string()))
    }

    /// What in `answer` is not allowed, if anything is.
    pub fn violation(&self, answer: &Answer) -> Option<Violation> {
        answer.violation(&self.starters[&answer.part.name], self.handout())
    }

    /// The tests of `lab` in `build`, simplest first.
    pub fn list_tests(&self, build: &Build, lab: &Lab, tests: Tests) -> Result<Vec<Test>> {
        let (layer, layout) = (self.layer(tests), self.layout(&lab.name, tests));
        let mut found = Vec::new();
        for suite in &layer.suites[&lab.name] {
            if let Some(path) = build.tests.get(&(lab.name.clone(), suite.clone())) {
                let listed = self.program(lab, path).tests()?.into_iter();
                let listed = listed.filter(|(name, _)| !name.ends_with(FIRST_TEST));
                found.extend(
                    listed.filter_map(|(name, is_ignored)| layout.listed(suite, &name, is_ignored)),
                );
            }
        }
        for written in layout
            .tests
            .iter()
            .filter(|it| lab.graded_part(&it.test).is_some())
        {
            // An answer may have lost the module that a test is in, and must then fail that test.
            let is_sure = written.form == Form::Function
                && !written.is_conditional
                && !self.site.isolation.is_grading;
            let is_lost = is_sure && !found.iter().any(|test| written.gives(test));
            if is_lost || layer.must_not_compile(&lab.name, &written.test) {
                found.push(written.test.clone());
            }
        }
        let parts = lab.parts.iter();
        let untested = parts.filter(|part| self.tested_by_compiling.contains(&part.name));
        found.extend(untested.map(Test::compile_test));
        found.sort_by_cached_key(|test| layout.place_of(test));
        Ok(found)
    }

    /// Runs `tests`, but not those for a bonus, on `answer`.
    pub fn decide(&self, compiled: &Compiled, answer: &Answer, tests: &[Test]) -> Result<Verdict> {
        let verdict = match compiled.failures.get(&answer.part.name) {
            Some(failure) => failure.clone(),
            None => self.run_tests(&compiled.build, answer, tests)?,
        };
        if verdict.status == Status::Passed || !self.is_untouched(answer) {
            return Ok(verdict);
        }
        // Where the starter does not compile, its error is the exercise.
        Ok(Verdict::untested(Status::NotStarted, verdict.problem))
    }

    /// What `tests` find in a `build` that holds `answer`, even if that is its starter.
    pub fn run_tests(&self, build: &Build, answer: &Answer, tests: &[Test]) -> Result<Verdict> {
        let part = answer.part;
        let mut verdict = Verdict::untested(Status::Passed, "");
        for test in tests.iter().filter(|test| !test.is_bonus) {
            let is_sound_so_far = !verdict.outcomes.is_empty() && verdict.first_failure().is_none();
            let advice = if is_sound_so_far {
                IF_SIMPLER_TESTS_PASSED
            } else {
                IF_ENDLESS
            };
            let outcome = if test.is_compile_test() {
                self.run_compile_test(build, answer, test)
            } else {
                self.run_test(build, part, test, part.seconds, advice)?
            };
            // The rest would most likely meet the same loop, and at home nobody counts points.
            let is_enough = outcome.status == Status::TimedOut && !self.site.isolation.is_grading;
            verdict.outcomes.push(outcome);
            if is_enough {
                break;
            }
        }
        if verdict.outcomes.is_empty() {
            let problem = "It has no tests that count.";
            return Ok(Verdict::untested(Status::Failed, problem));
        }
        let is_own_todo = |outcome: &Outcome| {
            let in_own_file = outcome
                .panicked_in
                .as_ref()
                .is_some_and(|file| answer.files.contains_key(file));
            !outcome.passed() && outcome.met_todo && in_own_file
        };
        if verdict.outcomes.iter().all(is_own_todo) && answer.is_all_todo() {
            return Ok(Verdict::untested(Status::NotStarted, ""));
        }
        if let Some(failure) = verdict
            .outcomes
            .iter_mut()
            .find(|outcome| !outcome.passed())
        {
            verdict.status = failure.status;
            if failure.status == Status::Failed && !failure.explanation.contains("println") {
                failure.explanation += &self.note_on_printing(answer).unwrap_or_default();
            }
        }
        Ok(verdict)
    }

    /// Runs the bonus tests among `tests`, until one runs out of time.
    pub fn try_bonus(&self, build: &Build, part: &Part, tests: &[Test]) -> Result<Vec<Outcome>> {
        let mut outcomes: Vec<Outcome> = Vec::new();
        for test in tests.iter().filter(|test| test.is_bonus) {
            if outcomes
                .last()
                .is_none_or(|last| last.status != Status::TimedOut)
            {
                outcomes.push(self.run_test(build, part, test, BONUS_SECONDS, IF_BONUS)?);
            }
        }
        Ok(outcomes)
    }

    /// A word for an answer that prints to the screen, where its starter is given a writer.
    fn note_on_printing(&self, answer: &Answer) -> Option<String> {
        let mut starter = self.starters[&answer.part.name]
            .values()
            .map(|source| words(source));
        let writer = starter.find_map(|words| {
            let is_writer =
                |six: &&[&str]| matches!(six[1..], [":", "&", "mut", "impl" | "dyn", "Write"]);
            Some(words.windows(6).find(is_writer)?[0])
        })?;
        let is_print = |two: &[&str]| matches!(two, ["print" | "println", "!"]);
        words(answer.source()).windows(2).any(is_print).then(|| {
            format!("\n\nThe tests cannot see what `println!` prints. Write to `{writer}` instead, with `writeln!({writer}, ...)?`.")
        })
    }
}
