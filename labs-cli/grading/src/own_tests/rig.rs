//! A copy of one lab that holds its faults. Its library is built once, so that a student's tests
//! cost only their own compiling.

use std::collections::BTreeSet;

use labs_course::source::tokens;
use labs_course::{Error, Fault, Lab, Part, Result};
use labs_files::text::one_line;
use labs_runner::harness::cargo::{Build, Target, files_listed};
use labs_runner::harness::process::Finished;
use labs_runner::harness::suite::names_listed;
use labs_runner::verdict::{Answer, CleanCopy, Launch, screen_own_tests};

use super::merge::{CHOOSER, Merger};
use super::rounds::Choice;
use crate::errors::account_of;

/// The processor time for all of a student's tests together.
pub(super) const SECONDS: u64 = 2;

/// The student's file is a module, so that its tests' names sort after this one, which runs first.
const FIRST_TEST: &str = "A0_labs_start";
const MODULE: &str = "mine";
const MODULE_FILE: &str = "labs_own/mine.rs";

#[derive(Clone)]
pub(super) struct Rig<'a> {
    lab: &'a Lab,
    copy: CleanCopy<'a>,
    /// The faults that are in every build, by their places in the list of all.
    merged: BTreeSet<usize>,
}

impl<'a> Rig<'a> {
    /// Sets one up beside the copy of a `bench`, with those of `faults` that are of `lab`.
    pub fn new(bench: &CleanCopy<'a>, lab: &'a Lab, faults: &[(&Part, Fault)]) -> Result<Rig<'a>> {
        let (course, name) = (bench.course, &lab.name);
        let root = bench.site.root.with_added_extension(name);
        let place = course.labs.iter().position(|other| other.name == *name);
        let mut copy = bench.twin(root, place.unwrap_or_default());
        let library = format!("{name}/src/lib.rs");
        copy.replace(library.clone(), course.text(&library) + CHOOSER);
        let first = format!(
            "fn {FIRST_TEST}() {{ ::{}::labs_choose() }}",
            name.replace('-', "_")
        );
        copy.replace(
            lab.own_tests_file(),
            format!("#![forbid(unsafe_code)]\n#[path = \"{MODULE_FILE}\"] mod {MODULE};\n#[test] #[allow(non_snake_case)] {first}\n"),
        );
        let plain = Rig {
            lab,
            copy,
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
            merger
                .merged(place)
                .into_iter()
                .for_each(|(path, source)| rig.copy.replace(path, source));
        }
        // Should the merged faults not compile, each is built apart, and a broken one is named.
        let mut cause = String::new();
        for mut rig in [rig, plain] {
            match rig.build("")? {
                Ok(_) => return Ok(rig),
                Err(remark) => cause = remark,
            }
        }
        Err(Error::in_file(
            lab.own_tests_file(),
            format!("no student's tests can be built. {cause}"),
        ))
    }

    pub fn holds(&self, fault: usize) -> bool {
        self.merged.contains(&fault)
    }

    /// Builds a student's tests, or tells them why that cannot be done.
    pub fn build(&mut self, source: &str) -> Result<Result<Build, String>> {
        let (name, file) = (&self.lab.name, self.lab.own_tests_file());
        if let Some(objection) = screen_own_tests(&file, source) {
            return Ok(Err(format!("They were refused: {objection}")));
        }
        let module = format!("{name}/tests/{MODULE_FILE}");
        self.copy.replace(module.clone(), as_module(source));
        let build = self.copy.build(&[], &[name], Target::OwnTests)?;
        let Some(program) = build.programs.get(name) else {
            let errors: Vec<_> = build
                .errors
                .iter()
                .filter(|error| error.file.as_ref() == Some(&module))
                .take(1)
                .collect();
            let place = errors
                .first()
                .map(|error| format!(" (line {} of {file})", error.line));
            let account = account_of(&errors, self.copy.course, |file| file == module);
            let cause = one_line(account.lines().next().unwrap_or_default());
            return Ok(Err(format!(
                "They do not compile against a right solution{}: {cause}.",
                place.unwrap_or_default()
            )));
        };
        if files_listed(&program.with_extension("d"))
            .iter()
            .any(|read| *read != file && *read != module)
        {
            return Ok(Err(
                "They were refused: they pull in another file at compile time.".into(),
            ));
        }
        Ok(Ok(build))
    }

    /// Builds the tests that were built last against a fault that is not merged. Gives `None` if
    /// they do not compile against it.
    pub fn build_apart(&mut self, part: &Part, fault: &Fault) -> Result<Option<Build>> {
        let (course, name) = (self.copy.course, &self.lab.name);
        let mut faulty = Answer::solution(course, part);
        faulty.files = fault.sources.clone();
        let build = self.copy.build(&[&faulty], &[name], Target::OwnTests)?;
        if let Some(error) = build.errors.iter().find(|error| faulty.has_error(error)) {
            let problem = format!(
                "the fault `{}` does not compile: {}",
                fault.name, error.message
            );
            return Err(Error::in_file(part.faults_file(), problem));
        }
        Ok(build.programs.contains_key(name).then_some(build))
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
            ..Launch::default()
        };
        Ok(self.copy.run(build, &self.lab.name, launch)?.finished)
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
