//! Turns the solution of a part into its starter.
//!
//! The part's interface keeps its signatures and its documentation: what is public, what trait
//! implementations hold, and whatever those name. Everything else is the solution: bodies, private
//! items and fields, and plain comments. What `given` names is kept whole, and so are the tests, with
//! the signatures that they call. A file written by hand takes the place of a generated one.

mod blanker;
mod constant;
mod function;
mod imports;
mod macros;
mod members;
mod names;
mod stand_in;
mod structure;
mod surroundings;
#[cfg(test)]
mod tests;

use labs_course::source::{
    add_tests, declared_modules, inline_tests, live_words, without_tests, words,
};
use labs_course::{Course, Part, Problem, Result, Sources, parse_rust};
use syn::Item;

use self::blanker::{Blanker, Module};
use self::names::{Mentions, Names};
use self::surroundings::Surroundings;

/// The files of the starter of `part`.
pub fn starter_files(course: &Course, part: &Part) -> Result<Sources> {
    Problem::refuse(|problems| starter(course, part, problems))
}

/// As much of the starter as can be made. What cannot goes into `problems`.
pub(super) fn starter(course: &Course, part: &Part, problems: &mut Vec<Problem>) -> Sources {
    let around = Surroundings::of(course, part);
    // Keeping an item can bring in the names of others, so this goes on until it brings in none.
    let mut needed = Names::new();
    loop {
        let mut draft = Draft {
            course,
            around: &around,
            needed: &needed,
            files: course.hand_written(part),
            problems: Vec::new(),
        };
        for entry in &part.entries {
            draft.add(&entry.file, &Module::main(entry));
        }
        let Draft {
            files,
            problems: found,
            ..
        } = draft;

        let known = needed.len();
        for text in files.values() {
            needed.extend(Mentions::in_text(text, &around.modules).everywhere);
        }
        if needed.len() == known {
            problems.extend(found);
            problems.extend(around.unknown_given(course));
            let with_tests = |(path, text): (String, String)| {
                let tests = inline_tests(&course.text(&path));
                let is_kept = tests.is_empty()
                    || inline_tests(&text)
                        .iter()
                        .map(|it| &it.text)
                        .eq(tests.iter().map(|it| &it.text));
                let text = if is_kept {
                    text
                } else {
                    add_tests(&without_tests(&text), &tests).0
                };
                (path, text)
            };
            return files.into_iter().map(with_tests).collect();
        }
    }
}

struct Draft<'a> {
    course: &'a Course,
    around: &'a Surroundings<'a>,
    needed: &'a Names,
    files: Sources,
    problems: Vec<Problem>,
}

impl Draft<'_> {
    /// Adds the starter of `file`, and those of the modules that it declares.
    fn add(&mut self, file: &str, module: &Module) {
        let by_hand = self.files.get(file).cloned();
        let (origin, source) = match &by_hand {
            Some(text) => (self.around.part.hand_written_file(file), text.clone()),
            None => (file.into(), self.course.text(file)),
        };
        let mut blanker = Blanker::new(self.around, self.needed, file, &source);
        match (parse_rust(&origin, &without_tests(&source)), by_hand) {
            (Ok(syntax), Some(_)) => {
                blanker.children = modules_with_files(&syntax.items, module, &words(&source))
            }
            (Ok(syntax), None) => {
                _ = self
                    .files
                    .insert(file.into(), blanker.file(&syntax, module))
            }
            // To fix its syntax may be the exercise.
            (Err(_), Some(_)) => {
                let declared = declared_modules(&live_words(&source));
                blanker.children = declared.iter().map(|path| module.below(path)).collect();
            }
            (Err(problem), None) => return self.problems.push(problem),
        }
        self.problems.append(&mut blanker.problems);

        for child in blanker.children {
            let places = child.places();
            let is_there = |place: &&String| self.files.contains_key(*place);
            let is_solved = |place: &&String| self.course.files.contains_key(*place);
            match places
                .iter()
                .find(is_there)
                .or(places.iter().find(is_solved))
            {
                Some(place) if self.around.part.owns(place) => self.add(place, &child),
                Some(_) => {}
                None => self.problems.push(Problem::at(
                    &origin,
                    child.line,
                    format!("this module has no file; put it in {}", places[0]),
                )),
            }
        }
    }
}

/// The modules among `items` that have files of their own.
fn modules_with_files(items: &[Item], parent: &Module, file: &[&str]) -> Vec<Module> {
    let mut modules = Vec::new();
    for item in items {
        if let Item::Mod(item) = item {
            let module = parent.child(item, file);
            match &item.content {
                Some((_, inner)) => modules.extend(modules_with_files(inner, &module, file)),
                None => modules.push(module),
            }
        }
    }
    modules
}
