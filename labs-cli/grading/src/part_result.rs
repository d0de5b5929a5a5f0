//! What one part of one submission earned.

use labs_course::Part;
use labs_document::Block;
use labs_runner::harness::outcome::{Outcome, Status};
use labs_runner::verdict::StyleResult;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct PartResult {
    pub name: String,
    pub status: Status,
    /// With any points for style and for the student's own tests, as is `max`.
    pub points: f64,
    pub max: f64,
    pub bonus: f64,
    /// One for each of its tests, if they could be run.
    pub outcomes: Vec<Outcome>,
    /// Why its tests could not be run, or why it missed its bonus.
    pub problem: String,
    /// `None` where the part has no faults to catch.
    pub own_tests: Option<OwnTests>,
    pub style: Vec<StyleResult>,
    /// Its build or a test was ended from outside each time, so this is no grade.
    pub is_unfinished: bool,
}

/// How the student's own tests did against the faulty solutions of a part.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct OwnTests {
    pub caught: usize,
    pub faults: usize,
    /// The kinds of case that would have caught the rest.
    pub missed: Vec<String>,
    /// Why some or all of the tests did not count.
    pub remark: String,
}

impl PartResult {
    pub fn unfinished(part: &Part) -> PartResult {
        PartResult {
            name: part.name.clone(),
            status: Status::Crashed,
            points: 0.0,
            max: part.most_points(),
            bonus: 0.0,
            outcomes: Vec::new(),
            problem: "It has no grade yet: the grading computer stopped its build or its tests."
                .into(),
            own_tests: None,
            style: Vec::new(),
            is_unfinished: true,
        }
    }

    /// What the instructor should look into, if the result may not be the student's doing.
    pub fn warning(&self) -> Option<String> {
        let name = &self.name;
        if self.is_unfinished {
            return Some(format!(
                "{name} has no grade: its build or a test was stopped from outside three times, as \
                 happens when memory is short. Grade again, or enter its points"
            ));
        }
        let stopped = self.outcomes.iter().find(|outcome| outcome.met_sandbox)?;
        Some(format!(
            "the sandbox stopped {name} in the test {}, because it tried to use a file, a program or the network",
            stopped.test
        ))
    }

    /// What went wrong, for the student. Of a hidden test it tells only that it failed.
    pub fn account(&self) -> Vec<Block> {
        let failures = self.outcomes.iter().filter(|outcome| !outcome.passed());
        let (hidden, visible): (Vec<_>, Vec<_>) = failures.partition(|outcome| outcome.is_hidden);
        let mut blocks = Vec::new();
        if !self.problem.is_empty() {
            blocks.push(Block::Verbatim(self.problem.clone()));
        }
        for (at, outcome) in visible.iter().enumerate() {
            let is_same = |other: &&&Outcome| cause(other) == cause(outcome);
            if visible[..at].iter().any(|other| is_same(&other)) {
                continue;
            }
            let (test, status) = (&outcome.test, outcome.status.in_words());
            blocks.push(Block::Paragraph(format!("Test {test} {status}:")));
            blocks.push(Block::Verbatim(outcome.explanation.clone()));
            if let count @ 1.. = visible[at + 1..].iter().filter(is_same).count() {
                blocks.push(Block::Paragraph(format!(
                    "Other tests that ended in the same way: {count}."
                )));
            }
        }
        if !hidden.is_empty() {
            let count = hidden.len();
            blocks.push(Block::Paragraph(format!(
                "Hidden tests that did not pass: {count}."
            )));
        }
        for style in self
            .style
            .iter()
            .filter(|it| it.points < it.max && self.status != Status::NotStarted)
        {
            blocks.push(Block::Paragraph(format!(
                "{}: 0 of {} points.",
                style.tool, style.max
            )));
            blocks.push(Block::Verbatim(style.problem.clone()));
        }
        // A student who has left the part alone need not hear about testing it.
        let own_tests = self
            .own_tests
            .iter()
            .filter(|own| own.caught > 0 || self.status != Status::NotStarted);
        blocks.extend(own_tests.map(|own| Block::Paragraph(own.sentence())));
        blocks
    }
}

/// What tells one failure from another, whichever call met it: the place of a panic in the
/// student's code, or else all that was said.
fn cause(outcome: &Outcome) -> Vec<&str> {
    let lines = outcome.explanation.lines();
    let mut lines = Vec::from_iter(lines.filter(|line| !line.starts_with("In the call ")));
    let is_own = |line: &&str| line.starts_with("Panic at ") && !line.contains("tests/");
    if lines.first().is_some_and(is_own) {
        lines.truncate(1);
    }
    lines
}

impl OwnTests {
    fn sentence(&self) -> String {
        let (caught, faults) = (self.caught, self.faults);
        let mut text = format!("Your own tests caught {caught} of {faults} faulty solutions.");
        if !self.remark.is_empty() {
            text += &format!(" {}", self.remark);
        }
        if !self.missed.is_empty() {
            text += &format!(" Add a test for: {}.", self.missed.join("; "));
        }
        text
    }
}
