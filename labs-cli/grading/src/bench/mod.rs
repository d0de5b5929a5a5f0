//! A bench: a clean copy of the course, on which one submission is graded at a time.

mod cache;
mod open_data;
mod test_list;

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use labs_course::{Course, Error, Lab, Output, Part, Problem, Result};
use labs_handout::Handout;
use labs_runner::harness::cargo::{Build, Diagnostic, Target, run_build};
use labs_runner::harness::example::{ExampleResult, NoOutput, example_result};
use labs_runner::harness::isolation::Isolation;
use labs_runner::harness::outcome::Status;
use labs_runner::harness::sandbox::Method;
pub(crate) use labs_runner::verdict::Work;
use labs_runner::verdict::{Answer, BuildInputs, CleanCopy, Launch, Site, Tests};
use tempfile::TempDir;

pub(crate) use self::test_list::TestList;
use super::own_tests::FaultTrials;

#[derive(Clone)]
pub(crate) struct Bench<'a> {
    pub course: &'a Course,
    pub copy: CleanCopy<'a>,
    pub fault_trials: FaultTrials<'a>,
    /// By part, from the solved course. Nothing that a submission does can change these.
    tests: BTreeMap<String, TestList>,
}

/// What benches are set up for.
#[derive(Clone)]
pub(crate) struct Plan<'a> {
    pub course: &'a Course,
    pub parts: Vec<&'a Part>,
    pub sandboxed: bool,
}

impl Plan<'_> {
    pub fn method(&self) -> Option<Method> {
        self.sandboxed.then_some(Method::Landlock)
    }

    /// What the instructor should know of this computer's sandbox, if it is weaker than most.
    pub fn sandbox_warning(&self) -> Option<&'static str> {
        (self.sandboxed && !Isolation::can_confine_the_compiler()).then_some(
            "This Linux is older than 5.19, so the tests ran in the sandbox, but the compiler did not.",
        )
    }
}

impl<'a> Bench<'a> {
    /// Sets up `count` benches, and makes sure that the solutions pass on them.
    pub fn prepare(plan: Plan<'a>, scratch: &Path, count: usize) -> Result<Vec<Bench<'a>>> {
        let first = Bench::proved(&plan, plan.method(), scratch)?;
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

    /// Sets up one bench whose tests are confined by `method`, and makes sure that the solutions pass.
    pub fn proved(plan: &Plan<'a>, method: Option<Method>, scratch: &Path) -> Result<Bench<'a>> {
        let (bench, solved) = Bench::set_up(plan, method, scratch)?;
        for part in &plan.parts {
            bench.require_passing(&solved, part)?;
        }
        Ok(bench)
    }

    /// Sets up one bench, and builds the solutions on it with all of their tests.
    pub fn set_up(
        plan: &Plan<'a>,
        method: Option<Method>,
        scratch: &Path,
    ) -> Result<(Bench<'a>, Build)> {
        let course = plan.course;
        let labs = course.with_used_labs(&course.labs_of(&plan.parts));
        let names: Vec<&str> = labs.iter().map(|lab| &*lab.name).collect();
        let root = std::path::absolute(scratch.join("bench-0"))?;
        let site = Site {
            products: root.join("target"),
            root,
            shares_products: false,
            isolation: Isolation::for_grading(
                method,
                course.labs_of(&plan.parts).iter().any(|lab| lab.loopback),
            )?,
            interrupt: &|| false,
        };
        let handout = Handout::of_labs(course, &labs).unsearched()?;
        let mut copy = CleanCopy::new(course, &labs, &handout, site)?;
        let solutions: Vec<Answer> = labs
            .iter()
            .flat_map(|lab| &lab.parts)
            .map(|part| Answer::solution(course, part))
            .collect();
        let solved = |tests| BuildInputs::of(solutions.clone(), tests);
        build_libraries(&mut copy, &names)?;

        let parts = Vec::from_iter(labs.iter().flat_map(|lab| &lab.parts));
        copy.find_compile_tests(&parts, &solutions)?;
        for lab in &labs {
            open_data::require_enough(&mut copy, lab, &handout, &solutions)?;
        }
        let list = |copy: &mut CleanCopy<'a>, tests| {
            let build = copy.build(&solved(tests), &names, Target::Tests)?;
            require_built(copy, &build, &names, tests)?;
            let lists = labs.iter().map(|lab| copy.list_tests(&build, lab, tests));
            Result::<_>::Ok((lists.collect::<Result<Vec<_>>>()?, build))
        };
        let written = |lab: &Lab, tests| {
            Vec::from_iter(
                copy.layout(&lab.name, tests)
                    .tests
                    .iter()
                    .map(|it| &it.test.name),
            )
        };
        let has_hidden = labs
            .iter()
            .any(|lab| written(lab, Tests::All) != written(lab, Tests::Visible))
            || labs.iter().any(|lab| mentions_hidden(course, &copy, lab));
        let visible = has_hidden
            .then(|| list(&mut copy, Tests::Visible))
            .transpose()?;
        let (all, build) = list(&mut copy, Tests::All)?;
        let visible = visible.map_or(all.clone(), |(lists, _)| lists);

        let mut tests = BTreeMap::new();
        for ((lab, all), visible) in labs.iter().zip(&all).zip(&visible) {
            Problem::refuse(|problems| {
                problems.extend(all.iter().filter_map(|test| lab.stray(test, None)))
            })?;
            tests.extend(
                lab.parts
                    .iter()
                    .map(|part| (part.name.clone(), TestList::of(lab, part, all, visible))),
            );
        }
        let fault_trials = FaultTrials::new(course, &plan.parts)?;
        Ok((
            Bench {
                course,
                copy,
                fault_trials,
                tests,
            },
            build,
        ))
    }

    fn require_passing(&self, solved: &Build, part: &'a Part) -> Result<()> {
        let solution = Answer::solution(self.course, part);
        let verdict = self
            .copy
            .run_tests(solved, &solution, &self.tests_of(part).all)?;
        let problem = match verdict.first_failure() {
            _ if verdict.status == Status::Passed => return Ok(()),
            Some(failure)
                if failure.status == Status::Crashed && failure.explanation.contains("`exit`") =>
            {
                format!(
                    "nothing shows that the solution ran {} to its end; write that test with #[test] \
                     or #[rstest], in the lab's own files, and call no `exit`",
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

    pub fn tests_of(&self, part: &Part) -> &TestList {
        &self.tests[&part.name]
    }

    /// Builds and runs the example for `output`.
    pub fn run_example(
        &mut self,
        answers: Vec<Answer<'a>>,
        lab: &Lab,
        output: &Output,
        seconds: u64,
    ) -> Result<ExampleResult> {
        let inputs = BuildInputs::of(answers, Tests::Visible);
        let build = self
            .copy
            .build(&inputs, &[&lab.name], Target::Example(&output.example))?;
        let Some(program) = build.examples.get(&lab.name) else {
            return Ok(Err(NoOutput::Uncompiled(String::new())));
        };
        let arguments: Vec<&str> = output.arguments.iter().map(String::as_str).collect();
        let launch = Launch {
            arguments: &arguments,
            seconds,
            ..Launch::default()
        };
        let ran = self.copy.run(&build, lab, program, launch)?;
        Ok(example_result(&ran.finished, Duration::from_secs(seconds)))
    }
}

/// Puts the libraries that `labs` use into the build folder of `copy`. Cargo cannot be asked for
/// only those, so it builds the labs with their code left out.
fn build_libraries(copy: &mut CleanCopy, labs: &[&str]) -> Result<()> {
    let mut empty = BuildInputs::of(Vec::new(), Tests::All);
    for target in labs
        .iter()
        .flat_map(|lab| &copy.layout(lab, Tests::All).targets)
    {
        empty
            .replacements
            .insert(target.root.clone(), "fn main() {}".into());
    }
    copy.lay_out(&empty)?;
    cache::fill_target(&copy.site.products, |cache| {
        let mut cargo = copy.cargo(labs, Target::Tests, cache)?;
        cargo
            .env_remove("RUSTC_WORKSPACE_WRAPPER")
            .env("CARGO_INCREMENTAL", "0");
        let build = run_build(&mut cargo, false, &|| false)?;
        // An error in code may come of what is left out, or of the user's settings. The next build
        // has neither cause.
        let is_in_code = |error: &Diagnostic| error.file.is_some() || labs.contains(&&*error.lab);
        if build.errors.iter().any(is_in_code) {
            return Ok(());
        }
        require_built(copy, &build, labs, Tests::All)
    })
}

/// Tells whether a case of a table may be hidden, which the list of written tests does not show.
fn mentions_hidden(course: &Course, copy: &CleanCopy, lab: &Lab) -> bool {
    let mut modules = copy.layout(&lab.name, Tests::All).modules.iter();
    modules.any(|module| {
        labs_course::source::words(&course.text(&module.file))
            .into_iter()
            .any(labs_course::is_hidden)
    })
}

/// A temporary folder that other users cannot look into, since solutions are built there.
pub(crate) fn scratch_folder() -> Result<TempDir> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    Ok(builder.prefix("labs-grading-").tempdir()?)
}

fn require_built(copy: &CleanCopy, build: &Build, labs: &[&str], tests: Tests) -> Result<()> {
    if copy.has_its_programs(build, labs, tests) {
        return Ok(());
    }
    let cause = build.cause_of_failure();
    Err(Error::System(
        match build.errors.iter().any(|error| error.file.is_some()) {
            true => format!("the solved course does not build, so nothing can be graded:\n{cause}"),
            false => format!(
                "Cargo cannot build the course on this computer, so nothing can be graded:\n{cause}"
            ),
        },
    ))
}
