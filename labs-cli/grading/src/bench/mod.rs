//! A bench: a clean copy of the solved course, on which one submission is graded at a time.

mod cache;

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use labs_course::{Course, Error, Output, Part, Result};
use labs_handout::starter_files;
use labs_runner::harness::cargo::{Build, Target, run_build};
use labs_runner::harness::example::{ExampleResult, NoOutput, example_result};
use labs_runner::harness::isolation::Isolation;
use labs_runner::harness::outcome::Status;
use labs_runner::harness::suite::Test;
pub(crate) use labs_runner::verdict::Work;
use labs_runner::verdict::{Answer, CleanCopy, Launch, Site};
use tempfile::TempDir;

use super::own_tests::FaultTrials;

#[derive(Clone)]
pub(crate) struct Bench<'a> {
    pub course: &'a Course,
    pub copy: CleanCopy<'a>,
    pub fault_trials: FaultTrials<'a>,
    /// By part, from the solved course. Nothing that a submission does can change these.
    tests: BTreeMap<String, Vec<Test>>,
}

/// What benches are set up for.
#[derive(Clone)]
pub(crate) struct Plan<'a> {
    pub course: &'a Course,
    pub parts: Vec<&'a Part>,
    pub sandboxed: bool,
}

impl Plan<'_> {
    /// What the instructor should know of this computer's sandbox, if it is weaker than most.
    pub fn sandbox_caveat(&self) -> Option<&'static str> {
        (self.sandboxed && !Isolation::confines_the_compiler()).then_some(
            "This Linux is older than 5.19, so the tests ran in the sandbox, but the compiler did not.",
        )
    }
}

impl<'a> Bench<'a> {
    /// Sets up `count` benches, and makes sure that the solutions pass on them.
    pub fn prepare(plan: Plan<'a>, scratch: &Path, count: usize) -> Result<Vec<Bench<'a>>> {
        let (first, solved) = Bench::set_up(&plan, scratch)?;
        for part in &plan.parts {
            first.require_passing(&solved, part)?;
        }
        let mut benches = vec![first.clone()];
        for number in 1..count {
            let root = first
                .copy
                .site
                .root
                .with_file_name(format!("bench-{number}"));
            cache::copy_folder(&first.copy.site.root, &root)?;
            benches.push(Bench {
                copy: first.copy.moved_to(root),
                ..first.clone()
            });
        }
        Ok(benches)
    }

    /// Sets up one bench, and builds the solutions on it.
    pub fn set_up(plan: &Plan<'a>, scratch: &Path) -> Result<(Bench<'a>, Build)> {
        let course = plan.course;
        let labs = course.with_used_labs(&course.labs_of(&plan.parts));
        let names: Vec<&str> = labs.iter().map(|lab| &*lab.name).collect();
        let parts = || labs.iter().flat_map(|lab| &lab.parts);
        let starters = parts().map(|part| Ok((part.name.clone(), starter_files(course, part)?)));
        let root = std::path::absolute(scratch.join("bench-0"))?;
        let site = Site {
            products: root.join("target"),
            root,
            isolation: Some(Isolation::new(plan.sandboxed)?),
            interrupt: &|| false,
        };
        let mut copy = CleanCopy::new(course, &labs, starters.collect::<Result<_>>()?, site)?;
        copy.lay(&[], &[])?;
        cache::fill_target(&copy.site.products, |cache| {
            let mut cargo = copy.cargo(&names, Target::GradedTests, cache)?;
            // Only the libraries are of use later, so the labs should leave as little as they can.
            cargo
                .env_remove("RUSTC_WORKSPACE_WRAPPER")
                .env("CARGO_INCREMENTAL", "0");
            require_built(&run_build(&mut cargo, false, &|| false)?, &names)
        })?;

        let solved = copy.build(&[], &names, Target::GradedTests)?;
        require_built(&solved, &names)?;
        let tests = parts().map(|part| Ok((part.name.clone(), copy.list_tests(&solved, part)?)));
        let tests = tests.collect::<Result<_>>()?;
        let fault_trials = FaultTrials::new(course, &plan.parts)?;
        Ok((
            Bench {
                course,
                copy,
                fault_trials,
                tests,
            },
            solved,
        ))
    }

    fn require_passing(&self, solved: &Build, part: &Part) -> Result<()> {
        let verdict = self.copy.decide(
            solved,
            &Answer::solution(self.course, part),
            self.tests_of(part),
        )?;
        let problem = match verdict.first_failure() {
            _ if verdict.status == Status::Passed => return Ok(()),
            Some(failure)
                if failure.status == Status::Crashed && failure.explanation.contains("`exit`") =>
            {
                format!(
                    "nothing shows that the solution ran {} to its end; write that test with #[test] \
                 or #[rstest], under tests/parts, and call no `exit`",
                    failure.test
                )
            }
            Some(failure) => format!(
                "the solution fails {}:\n{}",
                failure.test, failure.explanation
            ),
            None => format!(
                "the solution is judged as {}. {}",
                verdict.status.in_words(),
                verdict.problem
            ),
        };
        Err(Error::in_file(part.file(), problem))
    }

    /// The tests of `part`, simplest first.
    pub fn tests_of(&self, part: &Part) -> &[Test] {
        &self.tests[&part.name]
    }

    /// Builds `labs` from `answers`, with the course's solution for every other part.
    pub fn build(&mut self, answers: &[&Answer], labs: &[&str], target: Target) -> Result<Build> {
        let build = self.copy.build(answers, labs, target)?;
        let is_whole = labs.iter().all(|&lab| build.programs.contains_key(lab));
        // With no line to blame, the fault may be the computer's, and must then cost no points.
        if !is_whole && build.errors.iter().all(|error| error.file.is_none()) {
            require_built(&self.copy.build(&[], labs, target)?, labs)?;
            return Ok(Build::default());
        }
        Ok(build)
    }

    /// Builds and runs the example for `output`.
    pub fn run_example(
        &mut self,
        answers: &[&Answer],
        lab: &str,
        output: &Output,
        seconds: u64,
    ) -> Result<ExampleResult> {
        let build = self.build(answers, &[lab], Target::Example(&output.example))?;
        if !build.programs.contains_key(lab) {
            return Ok(Err(NoOutput::Uncompiled(String::new())));
        }
        let arguments: Vec<&str> = output.arguments.iter().map(String::as_str).collect();
        let ran = self.copy.run(
            &build,
            lab,
            Launch {
                arguments: &arguments,
                seconds,
                ..Launch::default()
            },
        )?;
        Ok(example_result(&ran.finished, Duration::from_secs(seconds)))
    }
}

/// A temporary folder that other users cannot look into, since solutions are built there.
pub(crate) fn scratch_folder() -> Result<TempDir> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    Ok(builder.prefix("labs-grading-").tempdir()?)
}

fn require_built(build: &Build, labs: &[&str]) -> Result<()> {
    if labs.iter().all(|&lab| build.programs.contains_key(lab)) {
        return Ok(());
    }
    let cause = build
        .errors
        .first()
        .map_or(&build.log, |error| &error.rendered);
    Err(Error::System(format!(
        "the solved course does not build, so nothing can be graded:\n{cause}"
    )))
}
