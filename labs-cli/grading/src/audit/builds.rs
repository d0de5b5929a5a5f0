//! Builds the course and its handout with plain Cargo, as its author and its students do.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use etcetera::BaseStrategy;
use labs_course::{Course, Error, Lab, Layout, Problem, Result, Test, workspace_files};
use labs_files::{Files, lay_out};
use labs_handout::Handout;
use labs_runner::harness::cargo::{Build, Target, build_command, run_build, supervision};
use labs_runner::harness::outcome::shorten;
use labs_runner::harness::suite::{Program, arguments_for, limits};
use tempfile::TempDir;

use super::places::{WARNS, at_diagnostic, at_test};
use super::suites::{check_examples, check_suite, compare_tests, stops_at_a_gap};

/// Sets the limit by the clock for a test that is no part's, and so has none in `lab.toml`.
const OTHER_TEST_SECONDS: u64 = 5;

/// For all the examples in the documentation of one lab, with their compiling.
const EXAMPLES_LIMIT: std::time::Duration = std::time::Duration::from_secs(600);

/// By lab, its tests. A lab that does not compile is left out.
type Suites = BTreeMap<String, Vec<Test>>;

pub(super) struct AuditBuilds {
    scratch: TempDir,
    /// Kept from one audit to the next if it can be, for the sake of the test libraries.
    products: PathBuf,
    _lock: Option<File>,
    /// The file and the message of each warning about the solved course.
    authors_warnings: BTreeSet<(Option<String>, String)>,
}

impl AuditBuilds {
    pub fn open() -> Result<AuditBuilds> {
        let scratch = tempfile::tempdir()?;
        let cache = || {
            let folder = etcetera::choose_base_strategy()
                .ok()?
                .cache_dir()
                .join("labs/audit");
            fs::create_dir_all(&folder).ok()?;
            let lock = File::create(folder.join("lock")).ok()?;
            lock.lock().ok()?;
            Some((folder, Some(lock)))
        };
        let (products, _lock) = cache().unwrap_or((scratch.path().join("target"), None));
        Ok(AuditBuilds {
            scratch,
            products,
            _lock,
            authors_warnings: BTreeSet::new(),
        })
    }

    /// Builds the solved course, and runs the tests that grading does not.
    pub fn build_solutions(
        &mut self,
        course: &Course,
        problems: &mut Vec<Problem>,
    ) -> Result<Suites> {
        let files = workspace_files(course, &Vec::from_iter(&course.labs))?;
        let (root, build) = self.build("solved", course, &files, problems)?;
        let warnings = build.warnings.iter();
        self.authors_warnings = warnings
            .map(|it| (it.file.clone(), it.message.clone()))
            .collect();
        let errors = build.errors.iter();
        problems.extend(errors.filter_map(|it| {
            at_diagnostic(course, &files, it, "the solved course does not compile")
        }));
        let mut suites = Suites::new();
        for lab in course
            .labs
            .iter()
            .filter(|lab| compiled(course, lab, &build))
        {
            let layout = Layout::of(&files, lab);
            let listed = tests_of(lab, &layout, &root, &build)?;
            for (test, program) in &listed {
                problems.extend(
                    lab.stray(test, None)
                        .filter(|_| layout.place_of(test) == usize::MAX),
                );
                if !test.is_bonus && lab.graded_part(test).is_none() && fails(lab, program, test)? {
                    let text = format!(
                        "the solved course fails `{}`; run it with `cargo test`",
                        test.name
                    );
                    problems.push(at_test(course, lab, test, text));
                }
            }
            let sources = layout
                .modules
                .iter()
                .map(|module| course.text(&module.file));
            let may_have_examples = layout.tests.iter().any(|it| it.example().is_some())
                || sources.into_iter().any(|it| it.contains("```"));
            if may_have_examples && layout.targets.iter().any(|target| target.has_doc_tests) {
                let mut cargo = Command::new("cargo");
                cargo
                    .current_dir(&root)
                    .args(["test", "--doc", "--package", &lab.name]);
                let mut supervision = supervision(true, &|| false);
                supervision.wall_limit = EXAMPLES_LIMIT;
                check_examples(
                    course,
                    lab,
                    &layout,
                    &supervision.run(self.plainly(&mut cargo))?,
                    problems,
                );
            }
            let tests = with_examples(listed, &layout);
            check_suite(course, lab, &tests, problems);
            suites.insert(lab.name.clone(), tests);
        }
        Ok(suites)
    }

    /// Builds the handout, and compares its tests with the `solved` ones. Gives the errors of each
    /// lab whose handout does not compile, since those may be its exercise.
    pub fn build_handout(
        &self,
        course: &Course,
        solved: &Suites,
        problems: &mut Vec<Problem>,
    ) -> Result<BTreeMap<String, Vec<Problem>>> {
        let files = Handout::of_everything(course).draft(&mut Vec::new());
        let (root, build) = self.build("handout", course, &files, problems)?;
        let mut broken = BTreeMap::new();
        for lab in &course.labs {
            let errors = build.errors.iter().filter(|it| it.lab == lab.name);
            let errors = errors.map(|it| (it, "as handed out, this does not compile"));
            let warnings = build
                .warnings
                .iter()
                .filter(|it| it.lab == lab.name)
                .filter(|it| {
                    !self
                        .authors_warnings
                        .contains(&(it.file.clone(), it.message.clone()))
                })
                .map(|it| (it, WARNS));
            // An example that does not compile with the solutions either has been reported.
            let is_new = |it: &Problem| {
                !problems.iter().any(|old| {
                    old.file == it.file && old.line == it.line && old.text.starts_with("the solved")
                })
            };
            let found = errors
                .chain(warnings)
                .filter_map(|(it, what)| at_diagnostic(course, &files, it, what));
            let found: Vec<Problem> = found.filter(is_new).collect();
            if compiled(course, lab, &build) {
                problems.extend(found);
                let layout = Layout::of(&files, lab);
                let tests = with_examples(tests_of(lab, &layout, &root, &build)?, &layout);
                compare_tests(course, lab, &solved[&lab.name], &tests, problems);
            } else {
                broken.insert(lab.name.clone(), found);
            }
        }
        Ok(broken)
    }

    /// Builds all of `files` in a folder called `name`, and gives that folder too.
    fn build(
        &self,
        name: &str,
        course: &Course,
        files: &Files,
        problems: &mut Vec<Problem>,
    ) -> Result<(PathBuf, Build)> {
        let root = self.scratch.path().join(name);
        if course.labs.is_empty() {
            return Ok((root, Build::default()));
        }
        lay_out(&root, files)?;
        let labs: Vec<&str> = course.labs.iter().map(|lab| &*lab.name).collect();
        let mut cargo = build_command(&root, &labs, Target::Everything);
        for package in &course.packages {
            for (key, value) in course.settings_for(&package.name) {
                let value = if ["s", "z"].contains(&&*value) {
                    format!("{value:?}")
                } else {
                    value
                };
                cargo.arg(format!(
                    "--config=profile.test.package.{}.{key}={value}",
                    package.name
                ));
            }
        }
        let build = run_build(self.plainly(&mut cargo), false, &|| false)?;
        if !build.is_whole && build.errors.iter().all(|error| error.file.is_none()) {
            let cause = build.cause_of_failure();
            let text = format!(
                "Cargo cannot build it:\n    {}",
                shorten(&cause).replace('\n', "\n    ")
            );
            // Anything else, such as a library that cannot be fetched, is this computer's fault.
            if build.errors.is_empty()
                && !cause.contains("manifest")
                && !cause.contains("build command")
            {
                return Err(Error::System(format!(
                    "the course cannot be audited. {text}"
                )));
            }
            problems.push(Problem::in_file("Cargo.toml", text));
        }
        Ok((root, build))
    }

    /// The author's own flags could silence a warning that students would see.
    fn plainly<'a>(&self, cargo: &'a mut Command) -> &'a mut Command {
        cargo
            .env("CARGO_ENCODED_RUSTFLAGS", "")
            .env("CARGO_INCREMENTAL", "0");
        cargo.envs(["CARGO_TARGET_DIR", "CARGO_BUILD_BUILD_DIR"].map(|name| (name, &self.products)))
    }
}

/// Tells whether `build` has the test programs of `lab`. An example of its may still have an error.
fn compiled(course: &Course, lab: &Lab, build: &Build) -> bool {
    let is_built =
        |suite: &labs_course::Suite| build.tests.contains_key(&(lab.name.clone(), suite.clone()));
    let has_an_error = build.errors.iter().any(|error| {
        error.lab == lab.name && error.file.iter().any(|it| !it.contains("examples/"))
    });
    let mut targets = Layout::without_tests(&course.files, lab)
        .targets
        .into_iter();
    !has_an_error && targets.any(|target| is_built(&target.suite))
}

/// Each test that `cargo test` would run from `build`, with its program.
fn tests_of(
    lab: &Lab,
    layout: &Layout,
    root: &Path,
    build: &Build,
) -> Result<Vec<(Test, Program)>> {
    let mut tests = Vec::new();
    for target in layout
        .targets
        .iter()
        .filter(|it| it.is_tested && it.has_harness)
    {
        if let Some(path) = build.tests.get(&(lab.name.clone(), target.suite.clone())) {
            let program = Program {
                path: path.clone(),
                root: root.into(),
                folder: lab.folder.clone(),
            };
            let listed = program.tests()?.into_iter();
            let listed = listed
                .filter_map(|(name, is_ignored)| layout.listed(&target.suite, &name, is_ignored));
            tests.extend(listed.map(|test| (test, program.clone())));
        }
    }
    Ok(tests)
}

fn with_examples(listed: Vec<(Test, Program)>, layout: &Layout) -> Vec<Test> {
    let examples = layout.tests.iter().filter(|it| it.example().is_some());
    listed
        .into_iter()
        .map(|(test, _)| test)
        .chain(examples.map(|it| it.test.clone()))
        .collect()
}

/// Runs `test` as `cargo test` would, with none of the grader's limits but one on time.
fn fails(lab: &Lab, program: &Program, test: &Test) -> Result<bool> {
    let folder = program.root.join(&program.folder);
    let mut command = Command::new(&program.path);
    command
        .args(arguments_for(&test.name_in_suite))
        .current_dir(&folder);
    command
        .env("CARGO_MANIFEST_DIR", &folder)
        .env("INSTA_WORKSPACE_ROOT", &program.root);
    command.envs([("INSTA_UPDATE", "no"), ("INSTA_FORCE_PASS", "0")]);
    let (_, supervision) = limits(OTHER_TEST_SECONDS, &|| false);
    let run = supervision.run(&mut command)?;
    let is_unsolved = lab.owner(test).part().is_none() && stops_at_a_gap(&run.stderr);
    Ok(!run.succeeded() && !is_unsolved)
}
