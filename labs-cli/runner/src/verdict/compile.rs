//! Builds as many answers together as will compile, so that an error affects only its own part.
//!
//! After each failed build, what is at fault is set aside. An answer goes back to its starter. A
//! test, or given code that does not compile together with the starters either, is cut.

use std::collections::BTreeMap;

use labs_course::source::inline_tests;
use labs_course::{Error, Lab, Part, Result, Test};
use labs_files::Files;
use labs_files::text::decode;

use super::answer::Answer;
use super::clean_copy::{BuildInputs, CleanCopy, Tests};
use super::cuts::{self, Cut};
use super::decide::Verdict;
use super::doc_tests;
use crate::harness::cargo::{Build, Diagnostic, Target, labs_to_build};
use crate::harness::outcome::{Status, shorten};

/// Cuts that lead to further errors come to an end long before this.
const MOST_CUTTING_ROUNDS: usize = 12;

/// The test programs for some parts, as far as they could be built.
pub struct Compiled<'a> {
    pub build: Build,
    /// What went into that build.
    pub inputs: BuildInputs<'a>,
    /// By part, why it has no tests to run.
    pub failures: BTreeMap<String, Verdict>,
}

/// What is wrong with a build, in a form that another build can be searched for.
#[derive(Clone, Copy)]
enum BuildProblem<'b> {
    ReadOtherFiles,
    Error(&'b Diagnostic),
    /// It stopped with no line to blame, as at a limit of the compiler.
    NoCause,
}

/// Where an error is.
enum Place<'a> {
    /// In the code of an answer.
    Answer,
    /// In a test of this part. `counts` unless its weight is 0.
    Test {
        part: &'a Part,
        counts: bool,
        cut: Cut,
    },
    /// In given code, a starter, or what several parts' tests share.
    Elsewhere(Option<Cut>),
}

impl<'a> CleanCopy<'a> {
    /// Builds the `tests` of the parts that are `wanted`, from `answers`.
    pub fn compile(
        &mut self,
        answers: Vec<Answer<'a>>,
        wanted: &[&'a Part],
        tests: Tests,
    ) -> Result<Compiled<'a>> {
        let mut compiled = Compiled {
            build: Build::default(),
            inputs: BuildInputs {
                limits_prints: true,
                ..BuildInputs::of(answers, tests)
            },
            failures: BTreeMap::new(),
        };
        for _ in 0..MOST_CUTTING_ROUNDS * (1 + compiled.inputs.answers.len()) {
            let mut open = wanted.to_vec();
            open.retain(|part| !compiled.failures.contains_key(&part.name));
            if open.is_empty() {
                return Ok(compiled);
            }
            let labs = labs_to_build(&open);
            compiled.build = self.build(&compiled.inputs, &labs, Target::Tests)?;
            if self.read_other_files(&compiled.build) {
                self.blame(&mut compiled, &labs, BuildProblem::ReadOtherFiles)?;
            } else if self.has_its_programs(&compiled.build, &labs, tests) {
                return Ok(compiled);
            } else if !self.set_aside(&mut compiled, &labs)? {
                break;
            }
        }
        let problem = account_of(&self.errors(&compiled.build, tests), &compiled.build);
        for part in wanted {
            compiled
                .failures
                .entry(part.name.clone())
                .or_insert(Verdict::untested(Status::BuildFailed, &problem));
        }
        Ok(compiled)
    }

    pub fn has_its_programs(&self, build: &Build, labs: &[&str], tests: Tests) -> bool {
        let suites = &self.layer(tests).suites;
        let is_built = |lab: &&str| {
            suites[*lab]
                .iter()
                .all(|suite| build.tests.contains_key(&(lab.to_string(), suite.clone())))
        };
        labs.iter().all(is_built) && self.errors(build, tests).is_empty()
    }

    /// The errors of `build` that have a place, less those of examples that are meant to have one.
    fn errors(&self, build: &Build, tests: Tests) -> Vec<Diagnostic> {
        let meant: Vec<String> = self
            .labs
            .iter()
            .flat_map(|lab| self.layer(tests).files_meant_to_fail(lab))
            .collect();
        let errors = build.errors.iter().filter(|error| {
            error
                .file
                .as_ref()
                .is_some_and(|file| !meant.contains(file))
        });
        errors.cloned().collect()
    }

    /// Deals with the errors of a failed build. Tells whether another try can do better.
    fn set_aside(&mut self, compiled: &mut Compiled<'a>, labs: &[&str]) -> Result<bool> {
        let mut errors = self.errors(&compiled.build, compiled.inputs.tests);
        if errors.is_empty() {
            return self.blame(compiled, labs, BuildProblem::NoCause);
        }
        // What we have put into the files could be the cause of an error, or be quoted in one.
        let plain = BuildInputs {
            is_plain: true,
            ..compiled.inputs.clone()
        };
        let files = self.files_of(&plain);
        let has_prints = !self.printing_labs(&compiled.inputs).is_empty();
        let is_clear = |error: &Diagnostic| {
            matches!(self.place_of(error, &files, &plain), Place::Answer)
                && !error.rendered.contains("labs_")
        };
        if has_prints || !errors.iter().all(is_clear) {
            let build = self.build(&plain, labs, Target::Tests)?;
            errors = self.errors(&build, plain.tests);
            if errors.is_empty() {
                compiled.inputs.limits_prints = false;
                return Ok(has_prints);
            }
            compiled.build = build;
        }

        let places: Vec<Place> = errors
            .iter()
            .map(|error| self.place_of(error, &files, &plain))
            .collect();
        let in_answers = errors
            .iter()
            .zip(&places)
            .filter(|(_, place)| matches!(place, Place::Answer));
        let in_answers: Vec<&Diagnostic> = in_answers.map(|(error, _)| error).collect();
        if !in_answers.is_empty() {
            for answer in &plain.answers {
                let own: Vec<Diagnostic> = in_answers
                    .iter()
                    .copied()
                    .filter(|it| answer.has_error(it))
                    .cloned()
                    .collect();
                if !own.is_empty() {
                    compiled.drop_answer(
                        answer.part,
                        Verdict::untested(Status::BuildFailed, account_of(&own, &compiled.build)),
                    );
                }
            }
            return Ok(true);
        }
        if let Some(at) = places
            .iter()
            .position(|place| matches!(place, Place::Elsewhere(_)))
            && self.blame(compiled, labs, BuildProblem::Error(&errors[at]))?
        {
            return Ok(true);
        }

        let before = compiled.inputs.cuts.len();
        for (at, place) in places.iter().enumerate() {
            if let Place::Test {
                part, counts: true, ..
            } = place
            {
                let is_its = |other: &usize| matches!(places[*other], Place::Test { part: it, .. } if it.name == part.name);
                let own: Vec<Diagnostic> = (at..places.len())
                    .filter(is_its)
                    .map(|it| errors[it].clone())
                    .collect();
                let problem = self
                    .changed_signature(&plain.answers, part)
                    .unwrap_or_else(|| account_of(&own, &compiled.build));
                compiled
                    .failures
                    .entry(part.name.clone())
                    .or_insert(Verdict::untested(Status::BuildFailed, problem));
            }
            if let Place::Test { cut, .. } | Place::Elsewhere(Some(cut)) = place
                && !compiled.inputs.cuts.contains(cut)
            {
                compiled.inputs.cuts.push(cut.clone());
            }
        }
        Ok(compiled.inputs.cuts.len() > before)
    }

    /// `files` are those of `inputs`.
    fn place_of(&self, error: &Diagnostic, files: &Files, inputs: &BuildInputs<'a>) -> Place<'a> {
        let file = error.file.as_deref().unwrap_or_default();
        let source = files
            .get(file)
            .map(|bytes| decode(bytes))
            .unwrap_or_default();
        let is_in_a_test = inline_tests(&source)
            .iter()
            .any(|test| test.range.contains(&error.offset));
        if !is_in_a_test && inputs.answers.iter().any(|answer| answer.has_error(error)) {
            return Place::Answer;
        }
        let Some(item) = cuts::item_at(file, &source, error.offset) else {
            return Place::Elsewhere(None);
        };
        let path: Vec<&str> = item.path.iter().map(String::as_str).collect();
        let test = |lab: &&'a Lab| -> Option<(&'a Lab, Test)> {
            let layout = self.layout(&lab.name, inputs.tests);
            let module = layout
                .module_in(file)
                .or_else(|| layout.module_in(&file.replace("/mod.rs", ".rs")));
            let test = match module {
                Some(module) => {
                    (is_in_a_test || module.is_test_code).then(|| module.test(&path))?
                }
                None => {
                    let mut tests = layout.tests.iter().map(|written| &written.test);
                    let name = format!("{}::runs", path[0]);
                    tests
                        .find(|it| {
                            it.name_in_suite == name && doc_tests::file_of(lab, &it.suite) == file
                        })?
                        .clone()
                }
            };
            Some((lab, test))
        };
        let owner = self.labs.iter().find_map(test).and_then(|(lab, test)| {
            Some((lab.owner(&test).part()?, lab.graded_part(&test).is_some()))
        });
        // All the code of a lab is there to test its only part, if nothing else does.
        let whole_lab = || match &self.course.lab_of(file)?.parts[..] {
            [part] if self.lacks_tests(part) => Some((part, true)),
            _ => None,
        };
        match owner.or_else(whole_lab) {
            Some((part, counts)) => Place::Test {
                part,
                counts,
                cut: item.cut,
            },
            None => Place::Elsewhere(Some(item.cut)),
        }
    }

    /// Finds the answer that brings `trouble` into a build of the starters, and sets it aside.
    /// Gives `false` if the starters have that trouble too.
    fn blame(
        &mut self,
        compiled: &mut Compiled<'a>,
        labs: &[&str],
        trouble: BuildProblem,
    ) -> Result<bool> {
        let (inputs, course) = (compiled.inputs.clone(), self.course);
        let asked: Vec<&Lab> = labs.iter().flat_map(|lab| course.lab(lab)).collect();
        let used = course.with_used_labs(&asked);
        let mut has_it = |answers: &[Answer<'a>]| -> Result<Option<Build>> {
            let mut trial = BuildInputs {
                answers: answers.into(),
                ..inputs.clone()
            };
            let is_replaced =
                |it: &&Answer| answers.iter().all(|kept| kept.part.name != it.part.name);
            let replaced: Vec<&Answer> = inputs.answers.iter().filter(is_replaced).collect();
            trial
                .cuts
                .retain(|cut| replaced.iter().all(|it| !it.files.contains_key(&cut.file)));
            let build = self.build(&trial, labs, Target::Tests)?;
            let errors = self.errors(&build, inputs.tests);
            let has_it = match trouble {
                BuildProblem::ReadOtherFiles => self.read_other_files(&build),
                BuildProblem::Error(error) => errors
                    .iter()
                    .any(|it| (&it.file, &it.message) == (&error.file, &error.message)),
                BuildProblem::NoCause => {
                    errors.is_empty() && !self.has_its_programs(&build, labs, inputs.tests)
                }
            };
            Ok(has_it.then_some(build))
        };
        if let Some(build) = has_it(&[])? {
            let cause = build.cause_of_failure();
            return match trouble {
                BuildProblem::Error(_) => Ok(false),
                BuildProblem::NoCause if !self.site.isolation.is_grading => Ok(false),
                BuildProblem::NoCause => Err(Error::System(format!("the starters do not build here, so nothing can be graded:\n{cause}"))),
                BuildProblem::ReadOtherFiles => Err(Error::System(
                    "the course's own code includes a file that cannot be read, or that it does not name".into(),
                )),
            };
        }

        let mut suspects: Vec<&Answer> = inputs
            .answers
            .iter()
            .filter(|answer| used.iter().any(|lab| lab.name == answer.part.lab))
            .collect();
        suspects.sort_by_cached_key(|answer| !is_likely(answer, trouble));
        let mut culprits = suspects.clone();
        for &suspect in suspects.iter().filter(|_| suspects.len() > 1) {
            if has_it(std::slice::from_ref(suspect))?.is_some() {
                culprits = vec![suspect];
                break;
            }
        }
        for answer in &culprits {
            let verdict = match trouble {
                BuildProblem::ReadOtherFiles => {
                    Verdict::untested(Status::Refused, "It includes another file at compile time.")
                }
                BuildProblem::Error(error) => {
                    let change = self.changed_signature(&inputs.answers, answer.part);
                    Verdict::untested(
                        Status::BuildFailed,
                        change.unwrap_or_else(|| {
                            account_of(std::slice::from_ref(error), &compiled.build)
                        }),
                    )
                }
                BuildProblem::NoCause => Verdict::untested(
                    Status::BuildFailed,
                    "The build failed, or used too much time or memory.",
                ),
            };
            compiled.drop_answer(answer.part, verdict);
        }
        Ok(!culprits.is_empty())
    }

    /// How the one of `answers` that is for `part` has changed a signature, if it plainly has.
    pub fn changed_signature(&self, answers: &[Answer], part: &Part) -> Option<String> {
        let answer = answers
            .iter()
            .find(|answer| answer.part.name == part.name)?;
        let change = answer.changed_signature(&self.starters[&part.name])?;
        Some(format!("In {}, {change}", answer.main))
    }
}

impl Compiled<'_> {
    fn drop_answer(&mut self, part: &Part, verdict: Verdict) {
        self.inputs
            .answers
            .retain(|answer| answer.part.name != part.name);
        // The items of the starter have other numbers, and may compile where these did not.
        self.inputs.cuts.clear();
        self.failures.entry(part.name.clone()).or_insert(verdict);
    }
}

/// Tells whether `answer` is among the first to try for `trouble`.
fn is_likely(answer: &Answer, trouble: BuildProblem) -> bool {
    match trouble {
        BuildProblem::ReadOtherFiles => answer
            .files
            .values()
            .any(|it| it.contains("path =") || it.contains("include")),
        BuildProblem::Error(error) => {
            error.rendered.contains(&answer.part.name)
                || error
                    .files
                    .iter()
                    .any(|file| answer.files.contains_key(file))
        }
        BuildProblem::NoCause => false,
    }
}

/// The first of `errors`, and how many there are.
fn account_of(errors: &[Diagnostic], build: &Build) -> String {
    let Some(first) = errors.first() else {
        return format!(
            "Cargo could not build the lab:\n{}",
            shorten(&build.cause_of_failure())
        );
    };
    let mut account = match first
        .file
        .as_ref()
        .is_some_and(|file| file.contains("tests/labs_doc"))
    {
        true => format!(
            "An example in the documentation does not compile:\nerror: {}",
            first.message
        ),
        false => shorten(&first.rendered),
    };
    if first.message.contains("unlinked crate") || first.rendered.contains("cargo add") {
        account += "\n\nA part can use only the crates that its lab allows.";
    }
    if errors.len() > 1 {
        account += &format!("\n\nThat is the first of {} errors.", errors.len());
    }
    account
}
