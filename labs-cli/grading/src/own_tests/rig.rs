//! A copy of one lab that holds its faults. Its library is built once, so that a student's tests
//! cost only their own compiling.

use std::collections::BTreeSet;
use std::path::PathBuf;

use labs_course::source::tokens;
use labs_course::{Error, Fault, Lab, Part, Result, Suite};
use labs_files::text::one_line;
use labs_runner::harness::cargo::{Build, Target, files_listed};
use labs_runner::harness::process::Finished;
use labs_runner::harness::suite::names_listed;
use labs_runner::verdict::{Answer, BuildInputs, CleanCopy, Launch, Tests, screen_own_tests};

use super::merge::{CHOOSER, Merger};
use super::rounds::Choice;

/// The processor time for all of a student's tests together.
pub(super) const SECONDS: u64 = 2;

/// The student's file is a module, so that its tests' names sort after this one, which runs first.
const FIRST_TEST: &str = "A0_labs_start";
const MODULE: &str = "mine";
const MODULE_FILE: &str = "labs_own/mine.rs";

#[derive(Clone)]
pub(super) struct FaultBuild<'a> {
    lab: &'a Lab,
    copy: CleanCopy<'a>,
    /// The solutions, with the faults in them, and the student's tests.
    inputs: BuildInputs<'a>,
    /// The faults that are in every build, by their places in the list of all.
    merged: BTreeSet<usize>,
}

impl<'a> FaultBuild<'a> {
    /// Sets one up beside the copy of a `bench`, with those of `faults` that are of `lab`.
    pub fn new(
        bench: &CleanCopy<'a>,
        lab: &'a Lab,
        faults: &[(&Part, Fault)],
    ) -> Result<FaultBuild<'a>> {
        let (course, name) = (bench.course, &lab.name);
        let solutions = course
            .with_used_labs(&[lab])
            .into_iter()
            .flat_map(|lab| &lab.parts);
        let mut inputs = BuildInputs::of(
            solutions
                .map(|part| Answer::solution(course, part))
                .collect(),
            Tests::Visible,
        );
        let library = bench
            .layout(name, Tests::Visible)
            .targets
            .iter()
            .find(|it| it.suite == Suite::Library);
        let library = library.ok_or(Error::in_file(
            lab.file(),
            "faults need a library for the students' tests to call",
        ))?;
        inputs
            .additions
            .insert(library.root.clone(), CHOOSER.into());
        let first = format!("fn {FIRST_TEST}() {{ ::{}::labs_choose() }}", library.name);
        inputs.replacements.insert(
            lab.own_tests_file(),
            format!("#![forbid(unsafe_code)]\n#[path = \"{MODULE_FILE}\"] mod {MODULE};\n#[test] #[allow(non_snake_case)] {first}\n"),
        );
        let plain = FaultBuild {
            lab,
            copy: bench.twin(bench.site.root.with_added_extension(name)),
            inputs,
            merged: BTreeSet::new(),
        };

        let mut rig = plain.clone();
        for (place, part) in lab.parts.iter().enumerate() {
            let solution = course.sources(part);
            let mut merger = Merger::new(&solution);
            for (index, (owner, fault)) in faults.iter().enumerate() {
                if owner.name == part.name && merger.add(number(Some(&index)), &fault.sources) {
                    rig.merged.insert(index);
                }
            }
            let answers = rig
                .inputs
                .answers
                .iter_mut()
                .filter(|it| it.part.name == part.name);
            answers.for_each(|answer| answer.files.extend(merger.merged(place)));
        }
        // Should the merged faults not compile, each is built apart, and a broken one is named.
        for mut rig in [rig, plain] {
            if rig.build("")?.is_ok() {
                return Ok(rig);
            }
        }
        Err(Error::in_file(
            lab.own_tests_file(),
            "no student's tests can be built together with the solutions",
        ))
    }

    pub fn holds(&self, fault: usize) -> bool {
        self.merged.contains(&fault)
    }

    /// Builds a student's tests, or tells them why that cannot be done.
    pub fn build(&mut self, source: &str) -> Result<Result<Build, String>> {
        let (name, file) = (&self.lab.name, self.lab.own_tests_file());
        if let Some(violation) = screen_own_tests(&file, source) {
            return Ok(Err(format!("They were refused: {violation}")));
        }
        let module = self.lab.path(&format!("tests/{MODULE_FILE}"));
        self.inputs
            .replacements
            .insert(module.clone(), as_module(source));
        let build = self.copy.build(&self.inputs, &[name], Target::OwnTests)?;
        let Some(program) = self.program(&build) else {
            return Ok(Err(self.why_not_built(&module)?));
        };
        if files_listed(&program.with_extension("d"))
            .iter()
            .any(|read| *read != file && *read != module)
        {
            return Ok(Err(
                "They were refused: they include another file at compile time.".into(),
            ));
        }
        Ok(Ok(build))
    }

    /// The compiler could quote a solution, so its error is taken from a build beside the starters.
    fn why_not_built(&mut self, module: &str) -> Result<String> {
        let mut inputs = self.inputs.clone();
        inputs.answers.clear();
        let build = self
            .copy
            .build(&inputs, &[&self.lab.name], Target::OwnTests)?;
        Ok(
            match build
                .errors
                .iter()
                .find(|error| error.file.as_deref() == Some(module))
            {
                Some(error) => format!(
                    "They do not compile with the lab's own functions (line {} of {}): {}.",
                    error.line,
                    self.lab.own_tests_file(),
                    one_line(&error.message)
                ),
                None => "They do not compile with a correct solution.".into(),
            },
        )
    }

    fn program<'b>(&self, build: &'b Build) -> Option<&'b PathBuf> {
        build
            .tests
            .get(&(self.lab.name.clone(), Suite::Integration(MODULE.into())))
    }

    /// Builds the tests that were built last against a fault that is not merged. Gives `None` if
    /// they do not compile against it.
    pub fn build_apart(&mut self, part: &Part, fault: &Fault) -> Result<Option<Build>> {
        let faulty = Answer::of_files(self.copy.course.part(&part.name)?, fault.sources.clone());
        let mut inputs = self.inputs.clone();
        inputs
            .answers
            .retain(|answer| answer.part.name != part.name);
        inputs.answers.push(faulty.clone());
        let build = self
            .copy
            .build(&inputs, &[&self.lab.name], Target::OwnTests)?;
        if let Some(error) = build.errors.iter().find(|error| faulty.has_error(error)) {
            let problem = format!(
                "the fault `{}` does not compile: {}",
                fault.name, error.message
            );
            return Err(Error::in_file(part.faults_file(), problem));
        }
        Ok(self.program(&build).is_some().then_some(build))
    }

    pub fn test_names(&self, build: &Build) -> Result<Vec<String>> {
        let listing = self.launch(build, &["--list", "--format=terse", MODULE], &Choice::new())?;
        Ok(names_listed(&listing.stdout))
    }

    /// Runs the tests that are `named`, or all of them, in one process.
    pub fn run(
        &self,
        build: &Build,
        choice: &Choice,
        named: Option<&[String]>,
    ) -> Result<Finished> {
        let mut arguments = vec!["--test-threads=1"];
        if let Some(names) = named {
            arguments.extend(["--exact", FIRST_TEST]);
            arguments.extend(names.iter().map(String::as_str));
        }
        self.launch(build, &arguments, choice)
    }

    fn launch(&self, build: &Build, arguments: &[&str], choice: &Choice) -> Result<Finished> {
        let numbers =
            (0..self.lab.parts.len()).map(|part| format!("{} ", number(choice.get(&part))));
        let input = &numbers.collect::<String>();
        let launch = Launch {
            arguments,
            input,
            seconds: SECONDS,
            is_test: true,
            ..Launch::default()
        };
        let program = self
            .program(build)
            .expect("only tests that were built are run");
        Ok(self.copy.run(build, self.lab, program, launch)?.finished)
    }
}

/// The number by which a fault, or none, is chosen.
fn number(fault: Option<&usize>) -> usize {
    fault.map_or(0, |index| index + 1)
}

/// The name of a test as its author knows it.
pub(super) fn as_written(name: &str) -> String {
    let name = name
        .strip_prefix(MODULE)
        .map_or(name, |rest| rest.trim_start_matches(':'));
    one_line(name).chars().take(80).collect()
}

/// A file that was the root of its crate, with its paths made right for a module.
fn as_module(source: &str) -> String {
    let mut rest = source;
    let pieces = tokens(source).map(|(_, token)| {
        rest = &rest[token.len()..];
        match token == "crate" && rest.starts_with("::") {
            true => format!("crate::{MODULE}"),
            false => token.into(),
        }
    });
    pieces.collect()
}
