//! Tries files against a course's tests, as grading would, for an audit of that course.

use labs_course::{Course, Part, Result, Sources};
use labs_runner::harness::cargo::{Diagnostic, Target};
use labs_runner::harness::outcome::Status;
use labs_runner::verdict::{Answer, Objection, Verdict};
use tempfile::TempDir;

use super::bench::{Bench, Plan, scratch_folder};
use super::grader::Grader;
use super::judge;
use super::part_result::PartResult;

/// A bench whose solutions compile, but need not pass.
pub(crate) struct Trial<'a> {
    bench: Bench<'a>,
    _scratch: TempDir,
}

impl<'a> Trial<'a> {
    pub fn new(course: &'a Course, sandboxed: bool) -> Result<Trial<'a>> {
        let plan = Plan {
            sandboxed,
            ..Grader::new(course, &[])?.plan()
        };
        let scratch = scratch_folder()?;
        Ok(Trial {
            bench: Bench::set_up(&plan, scratch.path())?.0,
            _scratch: scratch,
        })
    }

    /// Tests `parts` in one build of `work` over the solutions. Even a starter is run.
    pub fn run(&mut self, work: &Sources, parts: &[&Part]) -> Result<Vec<PartResult>> {
        let course = self.bench.course;
        let laid = Answer::all_in(course, work);
        let answer = |part| {
            Answer::gather(course, part, work).unwrap_or_else(|| Answer::solution(course, part))
        };
        let tried: Vec<Answer> = parts.iter().copied().map(answer).collect();
        let tested = judge::grade_together(
            &mut self.bench,
            &Vec::from_iter(&laid),
            &Vec::from_iter(&tried),
        )?;
        let results = tried.iter().zip(tested).map(|(answer, tested)| {
            let objection = answer.objection(&self.bench.copy.starters[&answer.part.name]);
            let refusal = objection
                .map(|objection| Verdict::untested(Status::Refused, objection.to_string()));
            refusal
                .map_or(tested, Into::into)
                .result(&self.bench, answer.part, None)
        });
        Ok(results.collect())
    }

    /// The errors and then the warnings of a build of `work` over the solutions.
    pub fn warnings(&mut self, work: &Sources) -> Result<Vec<Diagnostic>> {
        let course = self.bench.course;
        let labs: Vec<&str> = course.labs.iter().map(|lab| &*lab.name).collect();
        let build = self.bench.build(
            &Vec::from_iter(&Answer::all_in(course, work)),
            &labs,
            Target::GradedTests,
        )?;
        Ok([build.errors, build.warnings].concat())
    }

    /// What in `sources` a student would not be allowed to hand in for `part`.
    pub fn objection(&self, part: &Part, sources: &Sources) -> Option<Objection> {
        Answer::gather(self.bench.course, part, sources)?
            .objection(&self.bench.copy.starters[&part.name])
    }

    /// Every test of `part`, hidden and bonus ones too.
    pub fn test_names(&self, part: &Part) -> Vec<String> {
        self.bench
            .tests_of(part)
            .iter()
            .map(|test| test.name.clone())
            .collect()
    }
}
