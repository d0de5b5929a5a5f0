//! Picks out of a student's work the files that one part is made of.

use std::collections::BTreeSet;

use labs_course::source::{
    declared_modules, has_todo, is_all_todo, live_words, tokens, without_tests, words,
};
use labs_course::{Course, Entry, Lab, Part, Sources, dependency_names};
use labs_files::Files;

use super::Work;
use super::embedded_data::with_data;
use super::helpers::{Helper, helpers_in};
use super::layer::module_of;
use super::screen::{Violation, screen_file, unlisted_crate};
use super::signature::changed_signature;
use crate::harness::cargo::Diagnostic;

/// Every system can make a file with a path of this length inside a temporary folder.
const LONGEST_PATH: usize = 120;

/// Folders with these names are passed over when a submission is read.
const UNREAD_FOLDERS: [&str; 4] = ["/target/", "/tests/", "/examples/", "/benches/"];

/// A part as one student wrote it.
#[derive(Clone, Debug)]
pub struct Answer<'a> {
    pub part: &'a Part,
    /// The path of its own file.
    pub main: String,
    /// That file, the modules below it, and those of the helpers that it uses. None of them is
    /// given code, or another part's.
    pub files: Sources,
    pub(super) helpers: BTreeSet<Helper>,
    /// The libraries that the student has added to the lab, though it does not allow them.
    unlisted_crates: Vec<String>,
}

impl<'a> Answer<'a> {
    /// Gives `None` if `work` has none of the files that `part` starts from.
    pub fn gather(course: &Course, part: &'a Part, work: &Work) -> Option<Answer<'a>> {
        let lab = course.lab(&part.lab).ok()?;
        let entry = |entry: &Entry| {
            let file = match entry.is_crate_root {
                true => work.contains_key(&entry.file).then(|| entry.file.clone())?,
                false => module_file(work, entry.folder.trim_end_matches('/'))?,
            };
            Some((file, entry.folder.clone()))
        };
        let mut pending: Vec<(String, String)> = part.entries.iter().filter_map(entry).collect();
        let entries: Vec<String> = pending.iter().map(|(file, _)| file.clone()).collect();
        let mut answer = Answer {
            main: entries.first()?.clone(),
            unlisted_crates: unlisted_crates(course, lab, work),
            ..Answer::of_files(part, Sources::new())
        };
        let helpers = helpers_in(course, lab, work);
        let module = |path: String| Some((module_file(work, &path)?, path + "/"));
        while let Some((path, below)) = pending.pop() {
            if answer.files.contains_key(&path)
                || !entries.contains(&path) && !answer.may_take(course, &path)
            {
                continue;
            }
            let live = live_words(&work[&path]);
            let modules = declared_modules(&live).into_iter();
            pending.extend(modules.filter_map(|name| module(format!("{below}{name}"))));
            for helper in helpers.iter().filter(|helper| helper.is_used_by(&live)) {
                if let Some(file) = module(lab.path(&format!("src/{}", helper.name))) {
                    answer.helpers.insert(helper.clone());
                    pending.push(file);
                }
            }
            answer.files.insert(path.clone(), work[&path].clone());
        }
        Some(answer)
    }

    /// The answer to each part of `course` that `work` has a file for.
    pub fn all_in(course: &'a Course, work: &Work) -> Vec<Answer<'a>> {
        course
            .parts()
            .filter_map(|part| Answer::gather(course, part, work))
            .collect()
    }

    /// The course's own files for `part`.
    pub fn solution(course: &Course, part: &'a Part) -> Answer<'a> {
        Answer::of_files(part, course.sources(part))
    }

    /// An answer of exactly these files, which need no screening.
    pub fn of_files(part: &'a Part, files: Sources) -> Answer<'a> {
        Answer {
            part,
            main: part.file(),
            files,
            helpers: BTreeSet::new(),
            unlisted_crates: Vec::new(),
        }
    }

    /// The same answer, with each file of `starter` that was not handed in.
    pub fn completed(mut self, starter: &Sources) -> Answer<'a> {
        for (path, source) in starter {
            if self
                .files
                .keys()
                .all(|own| module_of(own) != module_of(path))
                && !self.part.has_the_usual_files()
            {
                self.files.insert(path.clone(), source.clone());
            }
        }
        self
    }

    /// Tells whether `error` is in one of its files.
    pub fn has_error(&self, error: &Diagnostic) -> bool {
        error
            .file
            .as_ref()
            .is_some_and(|file| self.files.contains_key(file))
    }

    fn may_take(&self, course: &Course, path: &str) -> bool {
        // Some systems do not tell capitals apart.
        let is_same = |other: &String| other.eq_ignore_ascii_case(path);
        let is_free =
            !course.files.keys().any(is_same) && course.owner(&path.to_lowercase()).is_none();
        let inner = path.strip_prefix(&self.part.lab_folder).unwrap_or(path);
        let is_plain = inner.len() <= LONGEST_PATH
            && !UNREAD_FOLDERS.iter().any(|folder| inner.contains(folder))
            && inner
                .trim_end_matches(".rs")
                .chars()
                .all(|c| c.is_ascii_alphanumeric() || "_-/".contains(c));
        !self.files.keys().any(is_same) && is_plain && (is_free || self.part.owns(path))
    }

    /// The text of the part's own file.
    pub fn source(&self) -> &str {
        &self.files[&self.main]
    }

    /// The text of its file for the module whose file in the starter is `path`.
    pub(super) fn source_of(&self, path: &str) -> Option<&str> {
        let mut files = self.files.iter();
        Some(files.find(|(own, _)| module_of(own) == module_of(path))?.1)
    }

    pub fn shares_a_helper_name_with(&self, other: &Answer) -> bool {
        let is_shared = |helper: &Helper| other.helpers.iter().any(|it| it.name == helper.name);
        self.part.lab == other.part.lab && self.helpers.iter().any(is_shared)
    }

    /// The same answer with `suffix` after the name of each helper, to keep them from another's.
    pub fn with_helpers_renamed(&self, suffix: &str) -> Answer<'a> {
        let renamed = |text: &str| {
            let pieces = tokens(text).map(|(_, token)| {
                match self.helpers.iter().any(|it| it.name == token) {
                    true => format!("{token}{suffix}"),
                    false => token.into(),
                }
            });
            pieces.collect::<String>()
        };
        let folder = format!("{}src/", self.part.lab_folder);
        let moved = |path: &String| format!("{folder}{}", renamed(&path[folder.len()..]));
        let helpers = self.helpers.iter().map(|helper| Helper {
            name: renamed(&helper.name),
            lends_macros: helper.lends_macros,
            imports: helper
                .imports
                .iter()
                .map(|import| renamed(import))
                .collect(),
        });
        Answer {
            files: self
                .files
                .iter()
                .map(|(path, source)| (moved(path), renamed(source)))
                .collect(),
            helpers: helpers.collect(),
            ..self.clone()
        }
    }

    /// How it has changed a signature of `starter`, if it plainly has.
    pub fn changed_signature(&self, starter: &Sources) -> Option<String> {
        let whole =
            |files: &Sources| Vec::from_iter(files.values().map(|it| without_tests(it))).join("\n");
        changed_signature(
            &whole(starter),
            &format!("{}\n{}", without_tests(self.source()), whole(&self.files)),
        )
    }

    /// Tells whether its code is that of `starter`, whatever its comments, spacing and tests are.
    pub fn is_same_as(&self, starter: &Sources) -> bool {
        let is_same = |(path, source): (&String, &String)| {
            starter
                .get(path)
                .is_some_and(|given| words(&without_tests(given)) == words(&without_tests(source)))
        };
        self.files
            .iter()
            .filter(|(path, _)| self.is_own(path))
            .all(is_same)
    }

    /// Tells whether it has functions, and none of them is written.
    pub fn is_all_todo(&self) -> bool {
        let own = || self.files.iter().filter(|(path, _)| self.is_own(path));
        own().all(|(_, source)| is_all_todo(source)) && own().any(|(_, source)| has_todo(source))
    }

    fn is_own(&self, path: &str) -> bool {
        path == self.main || self.part.owns(path)
    }

    /// What in it is not allowed, if anything is.
    pub fn violation(&self, starter: &Sources, handout: &Files) -> Option<Violation> {
        let starter = Vec::from_iter(starter.values().map(|it| without_tests(it))).join("\n");
        let screen = |path: &str, source: &str| {
            let source = &with_data(path, source, &self.part.lab_folder, handout);
            screen_file(path, source, &self.part.forbidden, &starter)
                .or_else(|| unlisted_crate(path, source, &self.unlisted_crates))
        };
        let root = format!("{}src/lib.rs", self.part.lab_folder);
        let mut in_files = self
            .files
            .iter()
            .filter_map(|(path, source)| screen(path, source));
        in_files.next().or_else(|| {
            self.helpers
                .iter()
                .find_map(|helper| screen(&root, &helper.declaration()))
        })
    }
}

/// The file in `work` of the module at `path`.
fn module_file(work: &Work, path: &str) -> Option<String> {
    [format!("{path}.rs"), format!("{path}/mod.rs")]
        .into_iter()
        .find(|file| work.contains_key(file))
}

/// The dependencies in the student's manifest for `lab` that the course neither has nor allows.
fn unlisted_crates(course: &Course, lab: &Lab, work: &Work) -> Vec<String> {
    let mut added = work
        .get(&lab.manifest_file())
        .map(|it| dependency_names(it))
        .unwrap_or_default();
    if !added.is_empty() {
        let given = dependency_names(&course.text(&lab.manifest_file()));
        added.retain(|name| {
            !given.contains(name) && lab.crates.keys().all(|it| it.replace('-', "_") != *name)
        });
    }
    added
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    const LIB: &str = "mod given; mod one; mod two; pub use other::Thing; pub use given::rule;";

    /// The files of part `one`, below `src/`, and then what is added to `lib.rs` for it.
    fn gathered(work: &[(&str, &str)]) -> String {
        let lab = "format = 1\ntitle = 'T'\npart = [{name = 'one', points = 1}, {name = 'two', points = 1}]";
        let files = [
            ("a/lab.toml", lab),
            ("a/src/lib.rs", LIB),
            ("a/src/given.rs", "pub fn rule() { assert!(true) }"),
            ("a/src/one.rs", ""),
            ("a/src/two.rs", ""),
        ];
        let course =
            Course::from_files(&files.map(|(path, text)| (path, text.as_bytes()))).unwrap();
        let work = work
            .iter()
            .map(|(path, text)| (format!("a/src/{path}"), text.to_string()));
        let answer = Answer::gather(&course, course.part("one").unwrap(), &work.collect()).unwrap();
        let files = answer
            .files
            .keys()
            .map(|path| path["a/src/".len()..].to_string());
        let all: Vec<String> = files
            .chain(answer.helpers.iter().map(Helper::declaration))
            .collect();
        all.join(" ").trim().into()
    }

    #[rstest]
    #[case::below(&[("one.rs", "mod a; #[cfg(test)] mod t;"), ("one/a/mod.rs", "mod b;"), ("one/a/b.rs", ""), ("one/t.rs", "")], "one.rs one/a/b.rs one/a/mod.rs")]
    #[case::as_a_folder(&[("one/mod.rs", "mod a;"), ("one/a.rs", "")], "one/a.rs one/mod.rs")]
    #[case::used_helpers(&[("lib.rs", "mod h; pub mod i; mod j;"), ("one.rs", "crate::h::f()"), ("h.rs", "super::i::g()"), ("i.rs", ""), ("j.rs", "")], "h.rs i.rs one.rs mod h;  mod i;")]
    #[case::no_lib(&[("one.rs", "use crate::h::f;"), ("h.rs", "")], "h.rs one.rs mod h;")]
    #[case::undeclared(&[("lib.rs", LIB), ("one.rs", "use crate::h::f;"), ("h.rs", "")], "one.rs")]
    #[case::imported(&[("lib.rs", "mod h; pub use h::{f as g};"), ("one.rs", "crate::g()"), ("h.rs", "")], "h.rs one.rs mod h; #[allow(unused)] use h::{f as g};")]
    #[case::macros(&[("lib.rs", "#[macro_use] mod h;"), ("one.rs", "m!()"), ("h.rs", "macro_rules! m {}")], "h.rs one.rs #[macro_use] mod h;")]
    fn a_part_takes_the_modules_that_it_uses(
        #[case] work: &[(&str, &str)],
        #[case] expected: &str,
    ) {
        assert_eq!(gathered(work), expected);
    }

    #[rstest]
    #[case::a_file(&[("lib.rs", LIB), ("one.rs", "crate::given::rule(); crate::two::f()"), ("given.rs", ""), ("two.rs", "")], "one.rs")]
    #[case::a_crate(&[("lib.rs", "mod other; mod std;"), ("one.rs", "other::f std::f"), ("other.rs", ""), ("std.rs", "")], "one.rs")]
    #[case::a_function(&[("lib.rs", "mod h; pub use h::rule;"), ("one.rs", "h::f"), ("h.rs", "")], "h.rs one.rs mod h;")]
    #[case::a_macro(&[("lib.rs", "#[macro_use] mod h;"), ("one.rs", "h::f"), ("h.rs", "macro_rules! assert {}")], "h.rs one.rs mod h;")]
    fn given_code_is_never_replaced(#[case] work: &[(&str, &str)], #[case] expected: &str) {
        assert_eq!(gathered(work), expected);
    }
}
