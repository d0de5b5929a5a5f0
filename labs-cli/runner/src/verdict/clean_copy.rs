//! A copy of the course's own files on the disk, over which answers are laid and built.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;

use labs_course::{Course, Error, Lab, Layout, Part, Result, Sources, Suite, workspace_files};
use labs_files::Files;
use labs_files::text::decode;

use super::answer::Answer;
use super::cuts::{self, Cut};
use super::embedded_data::with_data;
use super::layer::Layer;
use super::overlay::declare_first;
use super::screen::without_quoting;
use super::unsafe_lint::without_weaker_levels;
use super::{compile_test, prints, proof};
use crate::harness::cargo::{Build, Target, build_command, configure_crates, run_build, set_apart};
use crate::harness::confine::CompilerSettings;
use crate::harness::isolation::Isolation;
use crate::harness::panic::TestLines;
use crate::harness::process::Interrupt;

/// Where a copy is, and how it is built.
#[derive(Clone)]
pub struct Site<'a> {
    pub root: PathBuf,
    /// The build folder.
    pub products: PathBuf,
    /// Whether some other workspace with the same crates may build there too.
    pub shares_products: bool,
    pub isolation: Isolation,
    pub interrupt: Interrupt<'a>,
}

/// Which of the course's tests go into a build.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Tests {
    /// Those that are handed out.
    #[default]
    Visible,
    All,
}

/// What goes into one build. A part that has no answer here has its starter.
#[derive(Clone, Default)]
pub struct BuildInputs<'a> {
    pub answers: Vec<Answer<'a>>,
    pub tests: Tests,
    /// Whole files to put in, and text to add at the end of others.
    pub replacements: Sources,
    pub additions: Sources,
    /// Without witnesses or anything else of ours.
    pub(super) is_plain: bool,
    /// Whether an answer that prints gets the macros that stop early.
    pub(super) limits_prints: bool,
    /// Whether a backtrace is to have line numbers.
    pub(super) has_lines: bool,
    pub(super) cuts: Vec<Cut>,
}

impl<'a> BuildInputs<'a> {
    pub fn of(answers: Vec<Answer<'a>>, tests: Tests) -> BuildInputs<'a> {
        BuildInputs {
            answers,
            tests,
            ..BuildInputs::default()
        }
    }
}

#[derive(Clone)]
pub struct CleanCopy<'a> {
    /// The solved course, or at home the handout.
    pub course: &'a Course,
    /// By part.
    pub starters: BTreeMap<String, Sources>,
    pub site: Site<'a>,
    pub(super) labs: Vec<&'a Lab>,
    all: Layer,
    /// `None` where every test is visible.
    visible: Option<Layer>,
    /// The tests that are on the disk.
    pub(super) laid: Tests,
    /// Where the course's inline tests are in the files on the disk.
    test_lines: TestLines,
    /// The names of the parts that have been found to have that for their test.
    pub(super) tested_by_compiling: BTreeSet<String>,
    /// Where the compiler has listed what it read, each with its lab. It does that for a failed
    /// build too, but then Cargo does not say where.
    read_lists: BTreeMap<PathBuf, String>,
}

impl<'a> CleanCopy<'a> {
    /// A copy of `labs`, whose starters and visible tests are those in `handout`. Nothing is
    /// written until the first build.
    pub fn new(
        course: &'a Course,
        labs: &[&'a Lab],
        handout: &Files,
        site: Site<'a>,
    ) -> Result<CleanCopy<'a>> {
        let starter = |part: &Part| {
            let own = handout
                .iter()
                .filter(|(path, _)| path.ends_with(".rs") && part.owns(path));
            (
                part.name.clone(),
                own.map(|(path, bytes)| (path.clone(), decode(bytes)))
                    .collect(),
            )
        };
        let mut witness = proof::MODULE.to_string();
        if site.isolation.is_grading {
            witness += &format!(
                "_{}",
                getrandom::u64().map_err(|it| Error::System(it.to_string()))?
            );
        }
        let layer = |files| Layer::new(course, labs, files, &witness);
        Ok(CleanCopy {
            course,
            starters: labs
                .iter()
                .flat_map(|lab| &lab.parts)
                .map(starter)
                .collect(),
            labs: labs.to_vec(),
            all: layer(workspace_files(course, labs)?)?,
            visible: site
                .isolation
                .is_grading
                .then(|| layer(handout.clone()))
                .transpose()?,
            laid: Tests::Visible,
            test_lines: TestLines::default(),
            tested_by_compiling: BTreeSet::new(),
            read_lists: BTreeMap::new(),
            site,
        })
    }

    pub(super) fn layer(&self, tests: Tests) -> &Layer {
        self.visible
            .as_ref()
            .filter(|_| tests == Tests::Visible)
            .unwrap_or(&self.all)
    }

    /// What was handed out, but for the code of the parts.
    pub(super) fn handout(&self) -> &Files {
        &self.layer(Tests::Visible).plain.files
    }

    pub fn layout(&self, lab: &str, tests: Tests) -> &Layout {
        &self.layer(tests).layouts[lab]
    }

    /// A second copy in `root`, which shares this one's build folder.
    pub fn twin(&self, root: PathBuf) -> CleanCopy<'a> {
        let mut twin = CleanCopy {
            read_lists: BTreeMap::new(),
            ..self.clone()
        };
        (twin.site.root, twin.site.shares_products) = (root, true);
        twin
    }

    /// The same copy, for a folder `root` that has been filled from this one's.
    pub fn moved_to(&self, root: PathBuf) -> CleanCopy<'a> {
        let mut moved = self.clone();
        moved.site.products = root.join("target");
        let lists = self.read_lists.iter().map(|(list, lab)| {
            let inner = list.strip_prefix(&self.site.products).unwrap_or(list);
            (moved.site.products.join(inner), lab.clone())
        });
        moved.read_lists = lists.collect();
        // The test programs have the old folder's paths built in, so they must be built again.
        for target in self.all.layouts.values().flat_map(|layout| &layout.targets) {
            let _ = fs::remove_file(root.join(&target.root));
        }
        moved.site.root = root;
        moved
    }

    /// Builds `target` for `labs`.
    pub fn build(
        &mut self,
        inputs: &BuildInputs<'a>,
        labs: &[&str],
        target: Target,
    ) -> Result<Build> {
        self.lay_out(inputs)?;
        let before: Vec<_> = self.read_lists.keys().map(|list| modified(list)).collect();
        let mut cargo = self.cargo(labs, target, &self.site.products)?;
        let is_grading = self.site.isolation.is_grading;
        cargo.args(is_grading.then_some("--offline"));
        if inputs.has_lines || !is_grading {
            configure_crates(&mut cargo, self.course, "debug=\"line-tables-only\"");
        }
        let mut build = run_build(&mut cargo, is_grading, self.site.interrupt)?;
        let changed = self
            .read_lists
            .iter()
            .zip(before)
            .filter(|((list, _), before)| modified(list) != *before);
        build
            .read_lists
            .extend(changed.map(|((list, lab), _)| (list.clone(), lab.clone())));
        build
            .read_lists
            .retain(|_, lab| self.labs.iter().any(|it| it.name == *lab));
        self.read_lists.extend(build.read_lists.clone());
        build.test_lines = self.test_lines.clone();
        Ok(build)
    }

    /// The command that builds what is on the disk into `products`.
    pub fn cargo(&self, labs: &[&str], target: Target, products: &Path) -> Result<Command> {
        let root = &self.site.root;
        let mut settings = CompilerSettings {
            target_tmpdir: Some(self.target_tmpdir()),
            ..CompilerSettings::default()
        };
        for package in self.course.packages_for(&self.labs) {
            let flags = self.course.settings_for(&package.name).into_iter();
            settings.flags.insert(
                package.name.clone(),
                flags
                    .map(|(key, value)| format!("-C{key}={value}"))
                    .collect(),
            );
        }
        let parts = self.labs.iter().flat_map(|lab| &lab.parts);
        for lab in BTreeSet::from_iter(parts.filter(|it| self.lacks_tests(it)).map(|it| &it.lab)) {
            let flags = settings.flags.entry(lab.clone()).or_default();
            flags.push(format!("--force-warn={}", compile_test::UNREACHABLE));
        }
        // With `unsafe`, a student's code could steal the secrets that prove a pass.
        for lab in self.labs.iter().filter(|lab| !lab.allows_unsafe) {
            let targets = self.all.layouts[&lab.name].targets.iter();
            let code = targets.filter(|target| !matches!(target.suite, Suite::Integration(_)));
            settings
                .safe_roots
                .extend(code.map(|target| target.root.clone()));
        }
        let mut cargo = build_command(root, labs, target);
        if self.site.shares_products {
            set_apart(&mut cargo, self.course, &format!("{root:?} {settings:?}"));
        }
        if let Target::Check = target {
            settings.driver = Some(Isolation::tool(root, "clippy-driver", "clippy")?);
        }
        self.site
            .isolation
            .around_compiler(&mut cargo, root, products, settings)?;
        Ok(cargo)
    }

    /// What `env!("CARGO_TARGET_TMPDIR")` gives a test. Each run has it new and empty.
    pub(super) fn target_tmpdir(&self) -> PathBuf {
        self.site.root.join("test-target-tmpdir")
    }

    /// `answers`, and a starter for each other part.
    fn completed(&self, answers: &[Answer<'a>]) -> Vec<Answer<'a>> {
        let complete = |part: &'a Part| {
            let starter = &self.starters[&part.name];
            match answers.iter().find(|it| it.part.name == part.name) {
                Some(answer) => answer.clone().completed(starter),
                None => Answer::of_files(part, starter.clone()),
            }
        };
        self.labs
            .iter()
            .flat_map(|lab| &lab.parts)
            .map(complete)
            .collect()
    }

    /// The files of `inputs`, with nothing cut yet.
    pub(super) fn files_of(&self, inputs: &BuildInputs<'a>) -> Files {
        let (layer, printing) = (self.layer(inputs.tests), self.printing_labs(inputs));
        let base = if inputs.is_plain {
            &layer.plain
        } else {
            &layer.witnessed
        };
        let mut files = base.with(&self.completed(&inputs.answers), |answer, path, source| {
            // The course's own solution is trusted.
            let mut files = answer.files.iter();
            let source = match files.all(|(path, text)| self.course.text(path) == *text) {
                true => source,
                false => without_quoting(&with_data(
                    path,
                    &source,
                    &answer.part.lab_folder,
                    self.handout(),
                )),
            };
            match printing.iter().any(|lab| lab.name == answer.part.lab) {
                true => prints::without_imports(&source),
                false => source,
            }
        });
        for (path, contents) in &mut files {
            let is_safe = |lab: &Lab| !lab.allows_unsafe && !lab.is_test_source(path);
            if path.ends_with(".rs")
                && let Ok(source) = str::from_utf8(contents)
                && source.contains("unsafe_code")
                && self.course.lab_of(path).is_some_and(is_safe)
            {
                *contents = without_weaker_levels(source).into();
            }
        }
        files
    }

    /// The labs whose printing macros are replaced.
    pub(super) fn printing_labs(&self, inputs: &BuildInputs) -> Vec<&'a Lab> {
        let prints = |lab: &&Lab| {
            let answers = inputs
                .answers
                .iter()
                .filter(|answer| answer.part.lab == lab.name);
            let layout = &self.all.layouts[&lab.name];
            // What a program prints is its result.
            let is_in_a_program = |path: &str| {
                layout
                    .module_in(path)
                    .is_some_and(|it| it.suite != Suite::Library)
            };
            layout.module_in(&lab.path("src/lib.rs")).is_some()
                && answers
                    .flat_map(|it| &it.files)
                    .any(|(path, source)| !is_in_a_program(path) && prints::prints(source))
        };
        self.labs
            .iter()
            .copied()
            .filter(|lab| inputs.limits_prints && !inputs.is_plain && prints(lab))
            .collect()
    }

    /// Makes the disk hold just the files of `inputs`.
    pub fn lay_out(&mut self, inputs: &BuildInputs<'a>) -> Result<()> {
        let mut files = self.files_of(inputs);
        for (path, contents) in &mut files {
            let cuts = || inputs.cuts.iter().filter(|cut| cut.file == *path);
            if cuts().next().is_some() {
                *contents = cuts::without(&decode(contents), cuts()).into();
            }
        }
        for lab in self.printing_labs(inputs) {
            declare_first(&mut files, &lab.path("src/lib.rs"), prints::DECLARATION);
            files.insert(lab.path(prints::FILE), prints::SOURCE.into());
        }
        files.extend(
            inputs
                .replacements
                .iter()
                .map(|(path, text)| (path.clone(), text.clone().into())),
        );
        for (path, text) in &inputs.additions {
            files.entry(path.clone()).or_default().extend(text.bytes());
        }
        self.laid = inputs.tests;
        let base = &self.layer(inputs.tests).plain;
        let with_tests = files.iter().filter(|(path, _)| base.has_tests_in(path));
        self.test_lines = TestLines::of(with_tests);
        self.write(files)
    }
}

fn modified(path: &Path) -> Option<SystemTime> {
    fs::metadata(path).and_then(|file| file.modified()).ok()
}
