//! How a lab's crate is laid out, as Cargo and the compiler see it: its targets, the file of each
//! module, and every test that `cargo test` runs. It is found by reading, with nothing compiled.

mod documentation;
mod owner;
mod targets;
#[cfg(test)]
mod tests;
mod written;

use labs_files::Files;
use labs_files::text::decode;

pub use self::documentation::{Example, Expectation};
pub use self::owner::Owner;
pub use self::targets::Target;
pub use self::written::{Form, Written};
use crate::source::{Item, all_words, items, starts_with};
use crate::{Lab, is_hidden};

/// One of the programs that `cargo test` runs for a crate.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Suite {
    /// The inline tests of the library.
    Library,
    /// The inline tests of a program.
    Program(String),
    /// A file in `tests/`.
    Integration(String),
}

/// The test program whose tests go by their own names, with a module for each part.
const PARTS_SUITE: &str = "parts";

/// One test.
#[derive(Clone, Debug, PartialEq)]
pub struct Test {
    /// What it is called in reports and in `lab.toml`.
    pub name: String,
    pub suite: Suite,
    /// What its program calls it.
    pub name_in_suite: String,
    /// The file that it is written in, from the root of the course.
    pub file: String,
    /// Marked `#[ignore]`.
    pub is_bonus: bool,
    pub is_hidden: bool,
}

/// A module that has a file of its own.
#[derive(Clone, Debug)]
pub struct Module {
    pub suite: Suite,
    pub file: String,
    /// Its path from the root of its target.
    pub path: Vec<String>,
    /// The file that declares it.
    pub parent: Option<String>,
    /// Whether it is compiled only for tests.
    pub is_test_code: bool,
    /// Whether it is compiled only on some systems, or with some feature.
    is_conditional: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Layout {
    pub targets: Vec<Target>,
    pub modules: Vec<Module>,
    /// In the order in which Cargo takes their programs, and then in that of their files.
    pub tests: Vec<Written>,
}

impl Layout {
    /// The layout of `lab`, if these are its `files`.
    pub fn of(files: &Files, lab: &Lab) -> Layout {
        let mut layout = Layout::without_tests(files, lab);
        layout.tests = written::tests_in(files, &layout);
        layout.tests.extend(documentation::tests_in(files, &layout));
        layout
    }

    /// Only the targets and the modules.
    pub fn without_tests(files: &Files, lab: &Lab) -> Layout {
        let mut layout = Layout {
            targets: targets::targets_of(files, lab),
            ..Layout::default()
        };
        for target in layout.targets.clone() {
            let root = Module {
                is_test_code: matches!(target.suite, Suite::Integration(_)),
                suite: target.suite,
                file: target.root,
                path: Vec::new(),
                parent: None,
                is_conditional: false,
            };
            layout.add(files, root);
        }
        layout
    }

    /// Adds `module`, and the modules below it.
    fn add(&mut self, files: &Files, mut module: Module) {
        let is_known = |it: &Module| it.suite == module.suite && it.file == module.file;
        let Some(bytes) = files
            .get(&module.file)
            .filter(|_| !self.modules.iter().any(is_known))
        else {
            return;
        };
        let source = decode(bytes);
        let words = all_words(&source);
        module.is_test_code |= starts_with(&words, &["#", "!", "[", "cfg", "(", "test", ")"]);
        self.modules.push(module.clone());
        let all = items(&words);
        for item in &all {
            let Some(name) = item
                .name_after("mod")
                .filter(|_| item.inline_module().is_none())
            else {
                continue;
            };
            let folder: String = item.modules.iter().map(|name| format!("{name}/")).collect();
            let stem = format!("{}{folder}{name}", module.folder());
            let places = match path_attribute(item) {
                Some(path) if folder.is_empty() => vec![beside(&module.file, path)],
                Some(path) => vec![beside(&stem, path)],
                None => vec![format!("{stem}.rs"), format!("{stem}/mod.rs")],
            };
            let Some(file) = places.into_iter().find(|place| files.contains_key(place)) else {
                continue;
            };
            let names = item
                .modules
                .iter()
                .chain([&name])
                .map(|name| name.to_string());
            let (is_test_code, is_conditional) = conditions(item, &all);
            let child = Module {
                suite: module.suite.clone(),
                file,
                path: module.path.iter().cloned().chain(names).collect(),
                parent: Some(module.file.clone()),
                is_test_code: module.is_test_code || is_test_code,
                is_conditional: module.is_conditional || is_conditional,
            };
            self.add(files, child);
        }
    }

    /// The module whose file is `path`.
    pub fn module_in(&self, path: &str) -> Option<&Module> {
        self.modules.iter().find(|module| module.file == path)
    }

    /// The test that the program of `suite` lists as `name`.
    pub fn listed(&self, suite: &Suite, name: &str, is_bonus: bool) -> Option<Test> {
        let is_it = |test: &&Test| test.suite == *suite && test.name_in_suite == name;
        let examples = self.tests.iter().filter(|it| it.example().is_some());
        if let Some(test) = examples.map(|it| &it.test).find(is_it) {
            return Some(test.clone());
        }
        let name = name.replace("r#", "");
        let path: Vec<&str> = name.split("::").collect();
        let around = self.modules.iter().filter(|module| {
            module.suite == *suite
                && path[..path.len() - 1]
                    .starts_with(&Vec::from_iter(module.path.iter().map(String::as_str)))
        });
        let module = around.max_by_key(|module| module.path.len())?;
        Some(Test {
            is_bonus,
            ..module.test(&path[module.path.len()..])
        })
    }

    /// The place of `test` in the order in which the tests are written.
    pub fn place_of(&self, test: &Test) -> usize {
        let place = self.tests.iter().position(|written| written.gives(test));
        place.unwrap_or(usize::MAX)
    }
}

impl Module {
    /// Where the files of its own modules are, with a closing `/`.
    pub fn folder(&self) -> String {
        match self.parent.is_none() || self.file.ends_with("/mod.rs") {
            true => beside(&self.file, ""),
            false => format!("{}/", self.file.trim_end_matches(".rs")),
        }
    }

    /// The test that has the path `inner` within this module.
    pub fn test(&self, inner: &[&str]) -> Test {
        let path = self
            .path
            .iter()
            .map(String::as_str)
            .chain(inner.iter().copied());
        let name_in_suite = Vec::from_iter(path).join("::");
        let name = match &self.suite {
            Suite::Integration(program) if program == PARTS_SUITE => name_in_suite.clone(),
            Suite::Integration(program) | Suite::Program(program) => {
                format!("{program}::{name_in_suite}")
            }
            Suite::Library => name_in_suite.clone(),
        };
        Test {
            // A module of real code may be called `hidden_layer`, and is handed out all the same.
            is_hidden: is_hidden(&inner.join("::")) || self.is_test_code && is_hidden(&name),
            name,
            suite: self.suite.clone(),
            name_in_suite,
            file: self.file.clone(),
            is_bonus: false,
        }
    }
}

/// Whether `item`, or one of `all` around it, is only for tests, and whether it has some other
/// condition.
fn conditions(item: &Item, all: &[Item]) -> (bool, bool) {
    let around = all
        .iter()
        .filter(|it| it.range().contains(&item.words[0].start));
    let (mut is_test_code, mut is_conditional) = (false, false);
    for attribute in around.flat_map(Item::attributes) {
        let only_test = starts_with(attribute, &["cfg", "(", "test", ")"]);
        is_test_code |= only_test || starts_with(attribute, &["cfg", "(", "all", "(", "test", ","]);
        is_conditional |= !only_test && starts_with(attribute, &["cfg", "("]);
    }
    (is_test_code, is_conditional)
}

fn path_attribute<'a>(item: &Item<'a>) -> Option<&'a str> {
    let attribute = item
        .attributes()
        .find(|it| starts_with(it, &["path", "="]))?;
    Some(attribute.get(2)?.text.trim_matches('"'))
}

/// The path of what `file` calls `relative`. It keeps a `..` only where that leaves the course.
pub fn beside(file: &str, relative: &str) -> String {
    let mut names: Vec<&str> = file.split('/').collect();
    names.pop();
    for name in relative.split(['/', '\\']) {
        match name {
            "." => {}
            ".." if names.last().is_some_and(|last| *last != "..") => _ = names.pop(),
            _ => names.push(name),
        }
    }
    names.join("/")
}
