//! The rules that give a part its status.

use labs_course::source::words;
use labs_course::{Part, Result};

use super::answer::Answer;
use super::clean_copy::CleanCopy;
use super::order::in_written_order;
use crate::harness::cargo::Build;
use crate::harness::outcome::{IF_ENDLESS, Outcome, Status};
use crate::harness::suite::{BONUS_SECONDS, Program, Test};

const IF_SIMPLER_TESTS_PASSED: &str = "The tests before this one passed, so it may be right but too slow here, and need a \
     formula or a quicker method. If not, look for a loop that never ends.";
const IF_BONUS: &str = "The bonus needs a quicker method.";

/// How one part stands, on its own account.
#[derive(Clone, Debug)]
pub struct Verdict {
    pub status: Status,
    /// Simplest first. At home they stop at the first that runs out of time.
    pub outcomes: Vec<Outcome>,
    /// Why its tests were not run. For a failed build, the caller knows what may be told.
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

impl CleanCopy<'_> {
    /// Tells whether `answer` may be compiled.
    pub fn allows(&self, answer: &Answer) -> bool {
        self.starters
            .get(&answer.part.name)
            .is_some_and(|starter| answer.objection(starter).is_none())
    }

    /// The verdict on an answer that is untouched or not allowed.
    pub fn settled_by_reading(&self, answer: &Answer) -> Option<Verdict> {
        let starter = &self.starters[&answer.part.name];
        if answer.is_same_as(starter) {
            return Some(Verdict::untested(Status::NotStarted, ""));
        }
        Some(Verdict::untested(
            Status::Refused,
            answer.objection(starter)?.to_string(),
        ))
    }

    /// The tests of `part` in `build`, simplest first.
    pub fn list_tests(&self, build: &Build, part: &Part) -> Result<Vec<Test>> {
        let Some(path) = build.programs.get(&part.lab) else {
            return Ok(Vec::new());
        };
        let program = Program {
            path: path.clone(),
            root: self.site.root.clone(),
            lab: part.lab.clone(),
        };
        Ok(in_written_order(self.course, part, &program.tests()?))
    }

    /// Runs `tests`, but not those for a bonus, from a `build` that holds `answer`.
    pub fn decide(&self, build: &Build, answer: &Answer, tests: &[Test]) -> Result<Verdict> {
        let part = answer.part;
        if self.read_astray(build, &part.lab)? {
            return Ok(Verdict::untested(
                Status::Refused,
                "It pulls in another file at compile time.",
            ));
        }
        if !build.programs.contains_key(&part.lab) {
            return Ok(Verdict::untested(Status::BuildFailed, ""));
        }

        let mut verdict = Verdict::untested(Status::Passed, "");
        for test in tests.iter().filter(|test| !test.is_bonus) {
            let is_sound_so_far = !verdict.outcomes.is_empty() && verdict.first_failure().is_none();
            let advice = if is_sound_so_far {
                IF_SIMPLER_TESTS_PASSED
            } else {
                IF_ENDLESS
            };
            let outcome = self.run_test(build, &part.lab, test, part.seconds, advice)?;
            // The rest would most likely meet the same loop, and at home nobody counts points.
            let is_enough = outcome.status == Status::TimedOut && self.site.isolation.is_none();
            verdict.outcomes.push(outcome);
            if is_enough {
                break;
            }
        }
        if verdict.outcomes.is_empty() {
            let problem = format!(
                "It has no tests: {}/tests/parts has no module of its name.",
                part.lab
            );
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
                outcomes.push(self.run_test(build, &part.lab, test, BONUS_SECONDS, IF_BONUS)?);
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
