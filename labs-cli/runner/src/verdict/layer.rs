//! The course's own files for one set of tests, made ready to be laid under any answers.

use std::collections::{BTreeMap, BTreeSet};

use labs_course::layout::{Expectation, Form, Written};
use labs_course::source::{InlineTest, add_tests, inline_tests, without_tests};
use labs_course::{Course, Lab, Layout, Result, Suite, Test, edit_manifest, target_entry};
use labs_files::Files;
use labs_files::text::decode;
use toml_edit::{DocumentMut, table, value};

use super::answer::Answer;
use super::doc_tests;
use super::overlay::lay_over;
use super::proof::add_witnesses;

#[derive(Clone)]
pub(super) struct Layer {
    /// By lab.
    pub layouts: BTreeMap<String, Layout>,
    /// By lab, the test programs that must compile.
    pub suites: BTreeMap<String, BTreeSet<Suite>>,
    /// As they were written, for the compiler's errors to quote.
    pub plain: Base,
    pub witnessed: Base,
}

/// All of a workspace but the code of its parts.
#[derive(Clone)]
pub(super) struct Base {
    pub files: Files,
    /// By file of a part, the course's tests that stand in it.
    inline: BTreeMap<String, Vec<InlineTest>>,
}

impl Layer {
    /// Takes the tests and the given code from `files`, a workspace of `labs`. Only the test
    /// programs that can earn points are built.
    pub fn new(course: &Course, labs: &[&Lab], mut files: Files, witness: &str) -> Result<Layer> {
        let (mut layouts, mut suites, mut roots) = (BTreeMap::new(), BTreeMap::new(), Vec::new());
        for lab in labs {
            files.retain(|path, _| !lab.is_kept_back(path) && *path != lab.answers_file());
            let layout = Layout::of(&files, lab);
            let is_graded =
                |it: &&Written| it.form == Form::OtherMacro || lab.graded_part(&it.test).is_some();
            let graded = || layout.tests.iter().filter(is_graded);
            let examples =
                doc_tests::programs(lab, &layout, |test| lab.graded_part(test).is_some());
            let mut built: BTreeSet<Suite> = graded().map(|it| it.test.suite.clone()).collect();
            let must_compile = graded().filter(|it| !must_not_compile(it));
            let mut required = BTreeSet::from_iter(must_compile.map(|it| it.test.suite.clone()));
            // A part with no test is compiled all the same. Any file in `tests/` would see to that.
            let is_apart = |suite: &Suite| matches!(suite, Suite::Integration(_));
            if !built.iter().any(is_apart) && lab.parts.iter().any(|it| layout.lacks_tests(lab, it))
            {
                let all = layout.targets.iter().map(|target| target.suite.clone());
                required.extend(all.filter(|suite| !is_apart(suite)));
                built.extend(required.clone());
            }
            roots.extend(
                layout
                    .targets
                    .iter()
                    .filter(|it| built.contains(&it.suite))
                    .map(|it| it.root.clone()),
            );
            roots.extend(examples.keys().cloned());
            files.extend(examples.into_iter().map(|(path, text)| (path, text.into())));
            files.entry(lab.own_tests_file()).or_default();
            edit_manifest(&mut files, lab, |manifest| {
                build_only(manifest, lab, &layout, &built);
                allow_crates(manifest, lab);
            })?;
            suites.insert(lab.name.clone(), required);
            layouts.insert(lab.name.clone(), layout);
        }
        // Clippy and rustfmt would otherwise go on to look in the folders above.
        for name in ["clippy.toml", "rustfmt.toml"] {
            if !files.contains_key(&format!(".{name}")) {
                files.entry(name.into()).or_default();
            }
        }
        let mut witnessed = files.clone();
        for lab in labs {
            add_witnesses(&mut witnessed, lab, &layouts[&lab.name], &roots, witness);
        }
        Ok(Layer {
            layouts,
            suites,
            plain: Base::new(course, files),
            witnessed: Base::new(course, witnessed),
        })
    }

    /// Tells whether `test` is an example that passes by not compiling.
    pub fn must_not_compile(&self, lab: &str, test: &Test) -> bool {
        self.layouts[lab]
            .tests
            .iter()
            .any(|it| it.test == *test && must_not_compile(it))
    }

    /// The files of the examples that pass by not compiling.
    pub fn files_meant_to_fail(&self, lab: &Lab) -> impl Iterator<Item = String> {
        let examples = self.layouts[&lab.name]
            .tests
            .iter()
            .filter(|it| must_not_compile(it));
        examples.map(|it| doc_tests::file_of(lab, &it.test.suite))
    }
}

fn must_not_compile(written: &Written) -> bool {
    written
        .example()
        .is_some_and(|it| it.expectation == Expectation::DoesNotCompile)
}

impl Base {
    fn new(course: &Course, mut files: Files) -> Base {
        let mut inline = BTreeMap::new();
        files.retain(|path, contents| {
            let is_code = path.ends_with(".rs") && course.owner(path).is_some();
            if is_code {
                inline.insert(module_of(path).into(), inline_tests(&decode(contents)));
            }
            !is_code
        });
        Base { files, inline }
    }

    /// Tells whether the course has tests in the file `path` of a part.
    pub fn has_tests_in(&self, path: &str) -> bool {
        let tests = self.inline.get(module_of(path));
        tests.is_some_and(|tests| !tests.is_empty())
    }

    /// The workspace with `answers` in it, each file changed by `edit`, and with the course's tests
    /// in place of its own.
    pub fn with(
        &self,
        answers: &[Answer],
        edit: impl Fn(&Answer, &str, String) -> String,
    ) -> Files {
        let with_tests = |answer: &Answer<'_>, (path, source): (&String, &String)| {
            let tests = self
                .inline
                .get(module_of(path))
                .map_or(&[][..], Vec::as_slice);
            (
                path.clone(),
                add_tests(&edit(answer, path, without_tests(source)), tests).0,
            )
        };
        let mut laid = answers.to_vec();
        for (laid, answer) in laid.iter_mut().zip(answers) {
            laid.files = answer
                .files
                .iter()
                .map(|file| with_tests(answer, file))
                .collect();
        }
        let mut files = self.files.clone();
        lay_over(&mut files, &Vec::from_iter(&laid));
        files
    }
}

/// What `a.rs` and `a/mod.rs` have in common.
pub(super) fn module_of(path: &str) -> &str {
    path.trim_end_matches(".rs").trim_end_matches("/mod")
}

/// Makes `cargo build --tests` build just the `suites` of `lab`.
fn build_only(manifest: &mut DocumentMut, lab: &Lab, layout: &Layout, suites: &BTreeSet<Suite>) {
    for kind in ["test", "bench"] {
        manifest.remove(kind);
    }
    manifest["package"]["autotests"] = value(false);
    let inner = |path: &str| value(lab.inner(path).unwrap_or(path));
    for target in &layout.targets {
        let is_built = value(suites.contains(&target.suite));
        match &target.suite {
            Suite::Library => manifest.entry("lib").or_insert(table())["test"] = is_built,
            Suite::Program(name) => {
                let entry = target_entry(manifest, "bin", name);
                (entry["path"], entry["test"]) = (inner(&target.root), is_built);
            }
            Suite::Integration(_) => {}
        }
    }
    for suite in suites {
        if let Suite::Integration(name) = suite {
            let written = layout.targets.iter().find(|target| target.suite == *suite);
            let root = written.map_or(doc_tests::file_of(lab, suite), |target| target.root.clone());
            target_entry(manifest, "test", name)["path"] = inner(&root);
        }
    }
    target_entry(manifest, "test", "mine")["test"] = value(false);
}

/// Adds every library that a student of `lab` may use.
fn allow_crates(manifest: &mut DocumentMut, lab: &Lab) {
    for (name, source) in &lab.crates {
        let dependencies = manifest.entry("dependencies").or_insert(table());
        if let (None, Ok(source)) = (
            dependencies.get(name),
            source.to_string().parse::<toml_edit::Value>(),
        ) {
            dependencies[name] = value(source);
        }
    }
}

/// The workspace `files` of `labs` with `answers` for its parts, for plain Cargo to test. As in
/// grading, each test is the course's own copy.
pub fn workspace_with(
    course: &Course,
    labs: &[&Lab],
    mut files: Files,
    answers: &[Answer],
) -> Result<Files> {
    for lab in labs {
        // rustdoc would take the examples from the student's files.
        let layout = Layout::of(&files, lab);
        let examples = doc_tests::programs(lab, &layout, |test| lab.graded_part(test).is_some());
        edit_manifest(&mut files, lab, |manifest| {
            allow_crates(manifest, lab);
            if layout
                .targets
                .iter()
                .any(|target| target.suite == Suite::Library)
            {
                manifest.entry("lib").or_insert(table())["doctest"] = value(false);
            }
        })?;
        let failing: Vec<String> = layout
            .tests
            .iter()
            .filter(|it| must_not_compile(it))
            .map(|it| doc_tests::file_of(lab, &it.test.suite))
            .collect();
        let examples = examples
            .into_iter()
            .filter(|(path, _)| !failing.contains(path));
        files.extend(examples.map(|(path, text)| (path, text.into())));
    }
    Ok(Base::new(course, files).with(answers, |_, _, source| source))
}
