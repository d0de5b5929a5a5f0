//! The modules that a student adds to a lab's `lib.rs`.
//!
//! Their `lib.rs` is never compiled. Only its `mod` and `use` lines for modules of their own are
//! written into the course's, and only where no given code could come to mean something else.

use std::collections::BTreeSet;

use labs_course::source::{Word, live_words, starts_with, tails, words};
use labs_course::{Course, Lab};

use super::Work;

/// Crates that are always there, and files that Cargo gives a meaning of its own.
const RESERVED: [&str; 6] = ["std", "core", "alloc", "lib", "main", "bin"];

/// A module of the student's own, directly below the root of a lab's crate.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Helper {
    pub name: String,
    /// Whether it is marked `#[macro_use]`.
    pub lends_macros: bool,
    /// What follows `use`, in each line of `lib.rs` that imports from it.
    pub imports: Vec<String>,
}

impl Helper {
    /// Tells whether a file of these words may depend on it.
    pub fn is_used_by(&self, file: &[Word]) -> bool {
        let imported = self.imports.iter().flat_map(|import| words(import));
        let names: BTreeSet<&str> = imported.filter(|word| !is_glue(word)).collect();
        let mut in_use = false;
        let names_it = |tail: &[Word]| {
            in_use = tail[0].text == "use" || in_use && tail[0].text != ";";
            let is_in_a_path = in_use || starts_with(&tail[1..], &[":", ":"]);
            names.contains(tail[0].text) || tail[0].text == self.name && is_in_a_path
        };
        self.lends_macros || names.contains("*") || tails(file).any(names_it)
    }

    /// Its lines for `lib.rs`, as one.
    pub fn declaration(&self) -> String {
        let mark = if self.lends_macros {
            "#[macro_use] "
        } else {
            ""
        };
        let imports = self
            .imports
            .iter()
            .map(|path| format!("#[allow(unused)] use {path}; "));
        format!("{mark}mod {}; {}", self.name, imports.collect::<String>())
    }
}

/// The helpers that `work` has in `lab`. If it has no `lib.rs`, each file beside it is one.
pub(super) fn helpers_in(course: &Course, lab: &Lab, work: &Work) -> Vec<Helper> {
    let folder = lab.path("src/");
    let new = work
        .keys()
        .filter(|path| !course.files.contains_key(*path) && course.owner(path).is_none());
    let mut names: BTreeSet<&str> = new
        .filter_map(|path| path.strip_prefix(&folder)?.split(['/', '.']).next())
        .collect();
    // A `lib.rs` that the student writes is compiled as it is, with the modules that it declares.
    let library = lab.path("src/lib.rs");
    if names.is_empty() || !course.files.contains_key(&library) || course.owner(&library).is_some()
    {
        return Vec::new();
    }
    let given = GivenCode::of(course, lab);
    names.retain(|name| !given.has_taken(name));
    let root = work
        .get(&format!("{folder}lib.rs"))
        .map(|source| live_words(source));
    let helper = |name: &str| {
        let Some(root) = &root else {
            return Some(Helper {
                name: name.into(),
                lends_macros: false,
                imports: Vec::new(),
            });
        };
        let declaration = items(root).find(|item| declares(item, name))?;
        let is_its_own = |path: &str| {
            path.strip_prefix(&folder)
                .and_then(|rest| rest.split(['/', '.']).next())
                == Some(name)
        };
        let mut sources = work.iter().filter(|(path, _)| is_its_own(path));
        Some(Helper {
            name: name.into(),
            lends_macros: declaration.iter().any(|word| word.text == "macro_use")
                && !sources.any(|(_, source)| given.calls_a_macro_of(source)),
            imports: imports_from(name, root)
                .filter(|import| given.leaves_room_for(import))
                .collect(),
        })
    };
    names.into_iter().filter_map(helper).collect()
}

/// Tells whether grading keeps all that `work` has changed in the `lib.rs` of `lab`.
pub fn only_adds_helpers(course: &Course, lab: &Lab, work: &Work) -> bool {
    let path = lab.path("src/lib.rs");
    let (helpers, given) = (helpers_in(course, lab, work), course.text(&path));
    let is_kept = |item: &[Word], helper: &Helper| {
        declares(item, &helper.name)
            || imports_from(&helper.name, item).any(|it| helper.imports.contains(&it))
    };
    let rest = |source: &str| {
        let live = live_words(source);
        let others =
            items(&live).filter(|item| !helpers.iter().any(|helper| is_kept(item, helper)));
        others
            .flatten()
            .map(|word| word.text.to_string())
            .collect::<Vec<_>>()
    };
    work.get(&path)
        .is_some_and(|written| rest(written) == rest(&given))
}

/// The names of the helpers that `work` has in `lab`.
pub fn helper_names(course: &Course, lab: &Lab, work: &Work) -> Vec<String> {
    helpers_in(course, lab, work)
        .into_iter()
        .map(|helper| helper.name)
        .collect()
}

/// Splits a file after each item that ends in `;` or, unless it is an import, in `}`.
fn items<'a, 'b>(words: &'a [Word<'b>]) -> impl Iterator<Item = &'a [Word<'b>]> {
    words.chunk_by(|last, next| {
        last.depth > 0 || last.text != ";" && (last.text != "}" || next.text == ";")
    })
}

fn declares(item: &[Word], name: &str) -> bool {
    starts_with(&item[item.len().saturating_sub(3)..], &["mod", name, ";"])
}

/// What follows `use`, in each item of `root` that imports from the module `name`.
fn imports_from<'a>(name: &'a str, root: &'a [Word]) -> impl Iterator<Item = String> + 'a {
    let uses = tails(root).filter(|tail| tail[0].depth == 0 && tail[0].text == "use");
    uses.filter_map(move |tail| {
        let from_root = ["crate", "self"]
            .iter()
            .any(|root| starts_with(&tail[1..], &[root, ":", ":"]));
        let path = &tail[if from_root { 4 } else { 1 }..];
        let texts = path
            .iter()
            .map(|word| word.text)
            .take_while(|&text| text != ";");
        let spaced = texts.map(|text| if text == "as" { " as " } else { text });
        let is_plain = |text: &String| {
            text.chars()
                .all(|c| c.is_ascii_alphanumeric() || "_:{},* ".contains(c))
        };
        Some(spaced.collect::<String>())
            .filter(|text| starts_with(path, &[name, ":", ":"]) && is_plain(text))
    })
}

/// Tells whether a word of an import brings in no name.
fn is_glue(word: &str) -> bool {
    [":", "{", "}", ",", "as", "self"].contains(&word)
}

/// The source of a lab that is not part of any part.
struct GivenCode {
    all: String,
    /// `lib.rs`, and the files that import all of it.
    at_the_root: String,
}

impl GivenCode {
    fn of(course: &Course, lab: &Lab) -> GivenCode {
        let mut given = GivenCode {
            all: String::new(),
            at_the_root: String::new(),
        };
        let folder = lab.path("src/");
        for path in course.files.keys() {
            if path.starts_with(&folder) && path.ends_with(".rs") && course.owner(path).is_none() {
                let source = course.text(path) + "\n";
                let live = live_words(&source);
                let imports_all = |tail| {
                    ["crate", "super"]
                        .iter()
                        .any(|root| starts_with(tail, &[root, ":", ":", "*"]))
                };
                if path == &format!("{folder}lib.rs") || tails(&live).any(imports_all) {
                    given.at_the_root += &source;
                }
                given.all += &source;
            }
        }
        given
    }

    fn has_taken(&self, name: &str) -> bool {
        let words = words(&self.all);
        RESERVED.contains(&name)
            || name.starts_with("labs_")
            || words.windows(3).any(|three| three == [name, ":", ":"])
            || words
                .windows(2)
                .any(|two| ["mod", "use", "crate"].contains(&two[0]) && two[1] == name)
    }

    fn calls_a_macro_of(&self, source: &str) -> bool {
        let (given, written) = (words(&self.all), words(source));
        let mut defined = written
            .windows(3)
            .filter(|three| three[..2] == ["macro_rules", "!"]);
        defined.any(|three| given.windows(2).any(|two| two == [three[2], "!"]))
    }

    /// An imported name, or a trait's method, could stand in for one that a given function uses
    /// or that `*` brings in.
    fn leaves_room_for(&self, import: &str) -> bool {
        let live = live_words(&self.at_the_root);
        let mut names = words(import).into_iter().filter(|word| !is_glue(word));
        !tails(&live).any(|tail| tail[0].text == "fn" || starts_with(tail, &[":", "*"]))
            && !names.any(|name| live.iter().any(|word| word.text == name))
    }
}
