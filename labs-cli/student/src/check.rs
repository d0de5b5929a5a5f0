//! Finds out how each part stands.

use std::fs::{self, File};

use labs_course::{Course, Part, Question, Result};
use labs_handout::starter_files;
use labs_runner::harness::cargo::{Build, Target, build_command, run_build};
use labs_runner::harness::outcome::{IF_ENDLESS, Outcome};
use labs_runner::harness::process::{Ending, Interrupt};
use labs_runner::harness::suite::{Program, Test, arguments_for, limits};
use labs_runner::verdict::{CleanCopy, Site};

use super::Workspace;
use super::checker::Checker;
use super::report::Report;

/// Where, in a workspace, a check keeps its clean copy of the handout.
const COPY_FOLDER: &str = "target/labs-check";

impl Workspace {
    /// Tests the parts and labs in `names`, or all that are assigned if there are none.
    pub fn check(&self, names: &[String]) -> Result<Report> {
        self.check_parts(&self.select(names)?, &|| false, &mut |_| Ok(()))
    }

    /// Tests `parts` as grading will. If there are bonus tests to try, `so_far` first gets the
    /// report without them.
    pub(crate) fn check_parts(
        &self,
        parts: &[&Part],
        interrupt: Interrupt,
        so_far: &mut dyn FnMut(&Report) -> Result<()>,
    ) -> Result<Report> {
        let (given, work) = (self.as_handed_out(), self.work());
        let copy = self.clean_copy(&given, interrupt)?;
        // Another check may be under way, in another terminal.
        fs::create_dir_all(&copy.site.root)?;
        let turn = File::create(copy.site.root.join("lock"))?;
        // Some network drives have no locks, and that is no reason not to check.
        let _ = turn.lock();

        let mut checker = Checker::new(copy, &work, parts)?;
        let standings = parts
            .iter()
            .map(|part| checker.standing(part, |name| self.is_assigned(name)));
        let mut report = Report {
            standings: standings.collect::<Result<_>>()?,
            warnings: self.warnings(&given, &work),
            unanswered: self.unanswered(parts),
        };
        if report
            .standings
            .iter()
            .any(|standing| standing.has_bonus_to_try())
        {
            so_far(&report)?;
            for standing in &mut report.standings {
                checker.try_bonus(standing)?;
            }
        }
        Ok(report)
    }

    fn clean_copy<'a>(&self, given: &'a Course, interrupt: Interrupt<'a>) -> Result<CleanCopy<'a>> {
        let starter = |part: &Part| match self.record {
            Some(_) => (part.name.clone(), given.sources(part)),
            None => (
                part.name.clone(),
                starter_files(given, part).unwrap_or_default(),
            ),
        };
        let root = std::path::absolute(&self.root)?;
        let site = Site {
            // The test libraries that `cargo test` has built are of use here too.
            products: root.join(std::env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into())),
            root: root.join(COPY_FOLDER),
            isolation: None,
            interrupt,
        };
        let mut copy = CleanCopy::new(
            given,
            &Vec::from_iter(&given.labs),
            given.parts().map(starter).collect(),
            site,
        )?;
        copy.set_apart(0);
        Ok(copy)
    }

    /// Builds the workspace itself, as Cargo would for the student.
    pub(crate) fn build(
        &self,
        labs: &[&str],
        target: Target,
        interrupt: Interrupt,
    ) -> Result<Build> {
        run_build(
            &mut build_command(&self.root, labs, target),
            false,
            interrupt,
        )
    }

    pub(crate) fn program(&self, build: &Build, lab: &str) -> Option<Program> {
        Some(Program {
            path: build.programs.get(lab)?.clone(),
            root: self.root.clone(),
            lab: lab.into(),
        })
    }

    /// The headings of the written questions for `parts` that have no answer yet.
    fn unanswered(&self, parts: &[&Part]) -> Vec<String> {
        let questions = self.course.questions_for(parts).into_iter();
        let blank = questions.filter(|question| self.answer(question).1.is_empty());
        blank
            .map(|question| format!("{}: {}", question.file(), question.heading))
            .collect()
    }

    /// A question as it was asked, and the student's answer to it.
    pub(crate) fn answer(&self, question: &Question) -> (String, String) {
        let file = question.file();
        let text = self.course.text(&file);
        let asked = self
            .course
            .section(question, self.original(&file).unwrap_or(&text));
        let answer = self.course.section(question, &text).answer_beyond(&asked);
        (asked.prompt, answer)
    }
}

/// Runs each of `chosen`, of the student's own tests, in turn. One that runs out of time ends the
/// series, since the rest would most likely meet the same loop.
pub(crate) fn run_tests<'a>(
    program: &Program,
    all: &[Test],
    chosen: impl Iterator<Item = &'a Test>,
    seconds: u64,
    interrupt: Interrupt,
) -> Result<Vec<Outcome>> {
    let (policy, supervision) = limits(seconds, interrupt);
    let summary = format!(
        "1 passed; 0 failed; 0 ignored; 0 measured; {} filtered out",
        all.len().max(1) - 1
    );
    let mut outcomes = Vec::new();
    for test in chosen {
        let run = supervision.run(
            program
                .command(&policy, &std::env::temp_dir())?
                .args(arguments_for(test)),
        )?;
        outcomes.push(Outcome::judge(
            &test.name,
            &run,
            run.stdout.contains(&summary),
            seconds,
            IF_ENDLESS,
        ));
        if run.ending == Ending::OutOfTime {
            break;
        }
    }
    Ok(outcomes)
}
