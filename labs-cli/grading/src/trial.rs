//! Tries files against a course's tests, as grading would, for an audit of that course.

use labs_course::{Course, Part, Result, Sources};
use labs_runner::harness::cargo::{Diagnostic, Target};
use labs_runner::harness::outcome::Status;
use labs_runner::verdict::{Answer, BuildInputs, Tests, Verdict, Violation};
use tempfile::TempDir;

use super::bench::{Bench, Plan, scratch_folder};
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
            course,
            parts: course.parts().collect(),
            sandboxed,
        };
        let scratch = scratch_folder()?;
        Ok(Trial {
            bench: Bench::set_up(&plan, plan.method(), scratch.path())?.0,
            _scratch: scratch,
        })
    }

    /// Tests `parts` in one build of `work` over the solutions. Even a starter is run.
    pub fn run(&mut self, work: &Sources, parts: &[&'a Part]) -> Result<Vec<PartResult>> {
        self.run_among(self.over_the_solutions(work), parts)
    }

    /// Tests the solution of `part` with those that it needs, and a starter for every other part.
    pub fn run_beside_starters(&mut self, part: &'a Part) -> Result<Option<PartResult>> {
        let course = self.bench.course;
        let labs = course.with_used_labs(&course.labs_of(&[part]));
        let near = labs.iter().flat_map(|lab| &lab.parts);
        let (solved, blank): (Vec<_>, Vec<_>) =
            near.partition(|it| it.name == part.name || part.needs.contains(&it.name));
        if blank.is_empty() {
            return Ok(None);
        }
        let answers = solved.into_iter().map(|it| Answer::solution(course, it));
        Ok(self.run_among(answers.collect(), &[part])?.pop())
    }

    fn over_the_solutions(&self, work: &Sources) -> Vec<Answer<'a>> {
        let course = self.bench.course;
        let answer = |part| {
            Answer::gather(course, part, work).unwrap_or_else(|| Answer::solution(course, part))
        };
        course.parts().map(answer).collect()
    }

    fn run_among(
        &mut self,
        answers: Vec<Answer<'a>>,
        parts: &[&'a Part],
    ) -> Result<Vec<PartResult>> {
        let bench = &mut self.bench;
        let compiled = bench.copy.compile(answers.clone(), parts, Tests::All)?;
        let mut results = Vec::new();
        for part in parts {
            let answer = answers
                .iter()
                .find(|it| it.part.name == part.name)
                .expect("each part has one");
            let tested = match bench.copy.violation(answer) {
                Some(violation) => Verdict::untested(Status::Refused, violation.to_string()).into(),
                None => judge::test(bench, &compiled, answer, &bench.tests_of(part).all)?,
            };
            results.push(tested.result(bench, part, None));
        }
        Ok(results)
    }

    /// Why the solution of `part` would miss points for style.
    pub fn style_problems(&mut self, part: &'a Part) -> Result<Vec<String>> {
        if part.clippy_points + part.rustfmt_points == 0.0 {
            return Ok(Vec::new());
        }
        let compiled = self.bench.copy.compile(
            self.over_the_solutions(&Sources::new()),
            &[],
            Tests::Visible,
        )?;
        let results = self
            .bench
            .copy
            .style(&compiled, &Answer::solution(self.bench.course, part))?;
        Ok(results
            .into_iter()
            .filter(|it| it.points < it.max)
            .map(|it| it.problem)
            .collect())
    }

    /// The errors and then the warnings of a build of `work` over the solutions, for the lab of `part`.
    pub fn warnings(&mut self, work: &Sources, part: &Part) -> Result<Vec<Diagnostic>> {
        let inputs = BuildInputs::of(self.over_the_solutions(work), Tests::All);
        let build = self
            .bench
            .copy
            .build(&inputs, &[&part.lab], Target::Tests)?;
        Ok([build.errors, build.warnings].concat())
    }

    /// What in `sources` a student would not be allowed to hand in for `part`.
    pub fn violation(&self, part: &Part, sources: &Sources) -> Option<Violation> {
        let answer = Answer::gather(self.bench.course, part, sources)?;
        self.bench.copy.violation(&answer)
    }

    pub fn test_called(&self, part: &Part, name: &str) -> Option<&labs_course::Test> {
        self.bench
            .tests_of(part)
            .all
            .iter()
            .find(|test| test.name == name)
    }

    pub fn has_tests(&self, part: &Part) -> bool {
        !self.bench.tests_of(part).all.is_empty()
    }
}
