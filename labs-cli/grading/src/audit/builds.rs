//! Builds the course and its handout with plain Cargo, as its author and its students do.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::path::PathBuf;
use std::process::Command;

use etcetera::BaseStrategy;
use labs_course::{Course, Error, Lab, Problem, Result, is_hidden, workspace_files};
use labs_files::{Files, lay_out};
use labs_handout::Handout;
use labs_runner::harness::cargo::{Build, Target, build_command, run_build};
use labs_runner::harness::outcome::shorten;
use labs_runner::harness::suite::{Program, Test, arguments_for, limits};
use tempfile::TempDir;

use super::places::{WARNS, at_diagnostic, at_test};

/// Sets the limit by the clock for a test that is no part's, and so has none in `lab.toml`.
const OTHER_TEST_SECONDS: u64 = 5;

/// By lab, its tests. A lab that does not compile is left out.
type Suites = BTreeMap<String, Vec<Test>>;

pub(super) struct Workshop {
    scratch: TempDir,
    /// Kept from one audit to the next if it can be, for the sake of the test libraries.
    products: PathBuf,
    _lock: Option<File>,
}

impl Workshop {
    pub fn open() -> Result<Workshop> {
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
        Ok(Workshop {
            scratch,
            products,
            _lock,
        })
    }

    /// Builds the solved course, and runs the tests that grading does not.
    pub fn build_solutions(&self, course: &Course, problems: &mut Vec<Problem>) -> Result<Suites> {
        let files = workspace_files(course, &Vec::from_iter(&course.labs))?;
        let (programs, build) = self.build("solved", course, &files, problems)?;
        let errors = build.errors.iter();
        problems.extend(errors.filter_map(|it| {
            at_diagnostic(course, &files, it, "the solved course does not compile")
        }));
        let mut suites = Suites::new();
        for (lab, program) in programs {
            let tests = program.tests()?;
            let is_ungraded = |test: &&Test| {
                !test.is_bonus && !lab.parts.iter().any(|part| test.belongs_to(part))
            };
            for test in tests.iter().filter(is_ungraded) {
                if !passes(&program, test)? {
                    let text = format!(
                        "the solved course fails `{}`; run it with `cargo test`",
                        test.name
                    );
                    problems.push(at_test(course, lab, &test.name, text));
                }
            }
            check_suite(course, lab, &tests, problems);
            suites.insert(lab.name.clone(), tests);
        }
        Ok(suites)
    }

    /// Builds the handout, and compares its tests with the `solved` ones. Gives the labs whose
    /// handout does not compile.
    pub fn build_handout(
        &self,
        course: &Course,
        solved: &Suites,
        problems: &mut Vec<Problem>,
    ) -> Result<BTreeSet<String>> {
        let files = Handout::of_everything(course).draft(&mut Vec::new());
        let (programs, build) = self.build("handout", course, &files, problems)?;
        for (said, what) in [
            (&build.errors, "as handed out, this does not compile"),
            (&build.warnings, WARNS),
        ] {
            let found = Vec::from_iter(
                said.iter()
                    .filter_map(|it| at_diagnostic(course, &files, it, what)),
            );
            // An example that does not compile with the solutions either has been reported.
            let is_new = |it: &Problem| {
                !problems.iter().any(|old| {
                    old.file == it.file && old.line == it.line && old.text.starts_with("the solved")
                })
            };
            problems.extend(Vec::from_iter(found.into_iter().filter(is_new)));
        }
        let mut broken: BTreeSet<String> = course.labs.iter().map(|lab| lab.name.clone()).collect();
        for (lab, program) in programs {
            broken.remove(&lab.name);
            compare_tests(course, lab, &solved[&lab.name], &program.tests()?, problems);
        }
        Ok(broken)
    }

    /// Builds all of `files`. Gives the graded tests of each lab that compiled, and what was said.
    fn build<'a>(
        &self,
        name: &str,
        course: &'a Course,
        files: &Files,
        problems: &mut Vec<Problem>,
    ) -> Result<(Vec<(&'a Lab, Program)>, Build)> {
        if course.labs.is_empty() {
            return Ok(Default::default());
        }
        let root = self.scratch.path().join(name);
        lay_out(&root, files)?;
        let labs: Vec<&str> = course.labs.iter().map(|lab| &*lab.name).collect();
        let cargo = |more: &[&str]| {
            let mut cargo = build_command(&root, &labs, Target::GradedTests);
            // The author's own flags could silence a warning that students would see.
            cargo
                .args(more)
                .env("CARGO_ENCODED_RUSTFLAGS", "")
                .env("CARGO_INCREMENTAL", "0");
            cargo.envs(
                ["CARGO_TARGET_DIR", "CARGO_BUILD_BUILD_DIR"].map(|name| (name, &self.products)),
            );
            run_build(&mut cargo, false, &|| false)
        };
        let (graded, all) = (cargo(&[])?, cargo(&["--all-targets"])?);
        let is_explained = |lab: &Lab| {
            let used = course.with_used_labs(&[lab]);
            all.errors
                .iter()
                .any(|error| error.file.is_some() && used.iter().any(|it| it.name == error.lab))
        };
        let mut programs = Vec::new();
        for lab in &course.labs {
            match graded.programs.get(&lab.name) {
                Some(path) => programs.push((
                    lab,
                    Program {
                        path: path.clone(),
                        root: root.clone(),
                        lab: lab.name.clone(),
                    },
                )),
                None if is_explained(lab) => {}
                None => {
                    let cause = graded
                        .errors
                        .first()
                        .map_or(&graded.log, |error| &error.rendered);
                    let text = format!(
                        "Cargo cannot build it:\n    {}",
                        shorten(cause).replace('\n', "\n    ")
                    );
                    // Anything else, such as a library that cannot be fetched, is this computer's fault.
                    if graded.errors.is_empty()
                        && !cause.contains("manifest")
                        && !cause.contains("build command")
                    {
                        return Err(Error::System(format!(
                            "the course cannot be audited. {text}"
                        )));
                    }
                    problems.push(Problem::in_file("Cargo.toml", text));
                }
            }
        }
        Ok((programs, all))
    }
}

/// Runs `test` as `cargo test` would, with none of the grader's limits but one on time.
fn passes(program: &Program, test: &Test) -> Result<bool> {
    let folder = program.root.join(&program.lab);
    let mut command = Command::new(&program.path);
    command.args(arguments_for(test)).current_dir(&folder);
    command
        .env("CARGO_MANIFEST_DIR", &folder)
        .env("INSTA_WORKSPACE_ROOT", &program.root);
    command.envs([("INSTA_UPDATE", "no"), ("INSTA_FORCE_PASS", "0")]);
    let (_, supervision) = limits(OTHER_TEST_SECONDS, &|| false);
    Ok(supervision.run(&mut command)?.succeeded())
}

fn compare_tests(
    course: &Course,
    lab: &Lab,
    solved: &[Test],
    handed_out: &[Test],
    problems: &mut Vec<Problem>,
) {
    for test in handed_out.iter().filter(|test| is_hidden(&test.name)) {
        let text = format!(
            "the hidden test `{}` is handed out; make it inside a `mod hidden {{ … }}`",
            test.name
        );
        problems.push(at_test(course, lab, &test.name, text));
    }
    for part in &lab.parts {
        let visible = |tests: &[Test]| {
            tests
                .iter()
                .filter(|it| it.belongs_to(part) && !is_hidden(&it.name))
                .count()
        };
        let are_graded =
            |tests: &[Test]| tests.iter().any(|it| it.belongs_to(part) && !it.is_bonus);
        let text = if visible(handed_out) < visible(solved) {
            format!(
                "some tests of `{}` are cut along with a hidden one; make the hidden one by a call of its own",
                part.name
            )
        } else if are_graded(solved) && !are_graded(handed_out) {
            format!(
                "all the tests of `{}` are hidden, so a student cannot check it; show one",
                part.name
            )
        } else {
            continue;
        };
        problems.push(at_test(course, lab, &part.name, text));
    }
}

/// Each part must have tests, and each weight a test.
fn check_suite(course: &Course, lab: &Lab, tests: &[Test], problems: &mut Vec<Problem>) {
    for part in &lab.parts {
        let graded = || {
            tests
                .iter()
                .filter(|it| it.belongs_to(part) && !it.is_bonus)
        };
        if graded().next().is_none() {
            let text = format!(
                "`{0}` has no graded tests; write them, without #[ignore], in a module `{0}` of tests/parts",
                part.name
            );
            problems.push(at_test(course, lab, &part.name, text));
        }
        for key in part
            .weights
            .keys()
            .filter(|key| !graded().any(|test| part.covers(key, &test.name)))
        {
            let text = format!(
                "`{}` has no graded test called `{key}`; mend or remove its weight",
                part.name
            );
            problems.push(course.problem_with(lab, key, text));
        }
    }
}
