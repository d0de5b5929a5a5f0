//! Tells which Rust file of a submission is which, and puts each where a workspace would have it.

use std::collections::BTreeMap;
use std::path::Path;

use labs_course::source::{is_all_todo, words};
use labs_course::{Course, Lab, Part, Result};
use labs_files::text::plain_words;
use labs_runner::verdict::Work;

use super::by_path::{loose_place, place_of};
use super::found::{Found, read, shown};

/// The Rust files of one submission.
#[derive(Debug, Default)]
pub(super) struct Code {
    /// Every copy of each part's file.
    pub parts: BTreeMap<String, Vec<Found>>,
    /// Where the file of each of those parts goes in a workspace.
    places: BTreeMap<String, Place>,
    /// Every other Rust file that could be a module, or `lib.rs`.
    modules: Vec<Found>,
    /// By its path in a workspace, every copy of each file that is known by its folders.
    placed: BTreeMap<String, Vec<Found>>,
    /// By its path in a workspace, each file of the students' own tests.
    own_tests: BTreeMap<String, Found>,
}

#[derive(Debug)]
struct Place {
    /// The `src` folder of the part's lab.
    folder: String,
    file: String,
}

impl Code {
    pub fn add(&mut self, course: &Course, name: &str, found: Found) {
        if let Some(place) = place_of(course, name, &found) {
            if let Some(part) = course.owner(&place) {
                self.parts.entry(part.name.clone()).or_default();
            }
            return self.placed.entry(place).or_default().push(found);
        } else if !is_rust(name) {
            return;
        }
        let in_source = found.inner.rsplit_once("/src/");
        let nested = in_source.and_then(|(_, rest)| rest.split_once('/'));
        let part = match nested.map(|(folder, file)| (course.part(folder), file)) {
            // A folder in `src` that is named for a part holds its modules, and perhaps its file.
            Some((Ok(part), file)) => Some(part).filter(|_| file == "mod.rs"),
            _ if found.stem() == "mine"
                && (in_source.is_none() || found.folder().ends_with("/tests/")) =>
            {
                return self.add_own_tests(course, found);
            }
            _ if name == "mod.rs" => course.part(found.folder()).ok(),
            _ => part_in(course, name, &found.stored),
        };
        let Some(part) = part else {
            return self.modules.push(found);
        };
        let in_another_lab = in_source
            .is_some_and(|(above, _)| course.lab(above).is_ok_and(|lab| lab.name != part.lab));
        if found.stem() != part.name || nested.is_some() || in_another_lab {
            self.modules.push(found.clone());
        }
        let place = Place {
            folder: format!("{}src/", part.lab_folder),
            file: part.file(),
        };
        self.places.insert(part.name.clone(), place);
        self.parts.entry(part.name.clone()).or_default().push(found);
    }

    /// They are for the lab whose folder they are in, or else for each lab that they name.
    fn add_own_tests(&mut self, course: &Course, found: Found) {
        let source = found.text();
        let words = words(&source);
        for lab in course.labs.iter().filter(|_| !words.is_empty()) {
            let is_in = |lab: &Lab| found.inner.ends_with(&lab.own_tests_file());
            if is_in(lab)
                || !course.labs.iter().any(is_in) && words.contains(&&*lab.name.replace('-', "_"))
            {
                self.own_tests.insert(lab.own_tests_file(), found.clone());
            }
        }
    }

    /// Beside a part's own file, one such as `vertical_helpers.rs` is no copy of it if that file
    /// or `lib.rs` uses it as a module.
    fn copies_of(&self, part: &str) -> Vec<&Found> {
        let copies = &self.parts[part];
        let is_its_own = |copy: &&Found| [part, "mod"].contains(&copy.stem());
        let is_module = |copy: &Found| {
            let roots = self.modules.iter().filter(|module| module.stem() == "lib");
            let names_it = |three: &[&str]| {
                three == ["mod", copy.stem(), ";"] || three == [copy.stem(), ":", ":"]
            };
            let mut users = copies.iter().filter(is_its_own).chain(roots);
            users.any(|user| words(&user.text()).windows(3).any(names_it))
        };
        let has_its_own = copies.iter().any(|copy| is_its_own(&copy));
        copies
            .iter()
            .filter(|copy| is_its_own(copy) || !(has_its_own && is_module(copy)))
            .collect()
    }

    /// Each part's file, what stands beside and below it, and the own tests.
    pub fn work(&self) -> Result<Work> {
        let mut work = Work::new();
        let chosen = self
            .parts
            .keys()
            .filter_map(|part| Some((part, best_copy(part, &self.copies_of(part))?)));
        let chosen: Vec<(&String, &Found)> = chosen.collect();
        let mut modules: Vec<&Found> = self.modules.iter().collect();
        modules.sort_by_key(|module| &module.inner);
        for &(part, copy) in &chosen {
            let (place, source) = (&self.places[part], copy.checked_text()?);
            let own_folder = copy
                .folder()
                .strip_suffix(&format!("{part}/"))
                .filter(|_| copy.stem() == "mod");
            for module in &modules {
                let Some(below) = module
                    .folder()
                    .strip_prefix(own_folder.unwrap_or(copy.folder()))
                else {
                    continue;
                };
                let (name, text) = (module.stem(), module.checked_text()?);
                // Files that were handed in loose have lost their folders.
                if below.is_empty()
                    && words(&source)
                        .windows(3)
                        .any(|three| three == ["mod", name, ";"])
                {
                    work.entry(format!("{}{part}/{name}.rs", place.folder))
                        .or_insert(text.clone());
                }
                work.insert(format!("{}{below}{name}.rs", place.folder), text);
            }
        }
        for (part, copy) in chosen {
            let place = &self.places[part];
            for other in [format!("{part}.rs"), format!("{part}/mod.rs")] {
                work.remove(&format!("{}{other}", place.folder));
            }
            work.insert(place.file.clone(), copy.checked_text()?);
        }
        for (path, copies) in &self.placed {
            if let Some(copy) = best_copy("", &Vec::from_iter(copies)) {
                work.insert(path.clone(), copy.checked_text()?);
            }
        }
        for (path, found) in &self.own_tests {
            work.insert(path.clone(), found.checked_text()?);
        }
        Ok(work)
    }

    /// Tells whether it has some file of a part more than once.
    pub fn has_copies(&self) -> bool {
        let placed = self.placed.iter().filter(|(path, _)| path.ends_with(".rs"));
        self.parts
            .iter()
            .chain(placed)
            .any(|(_, copies)| copies.len() > 1)
    }

    /// A note for each choice between copies of a part.
    pub fn choices(&self) -> Vec<String> {
        let named = self.parts.keys().map(|part| (part, self.copies_of(part)));
        let placed = self.placed.iter().filter(|(path, _)| path.ends_with(".rs"));
        let placed = placed.map(|(path, copies)| (path, Vec::from_iter(copies)));
        let choices = named.chain(placed).filter_map(|(part, copies)| {
            let best = best_copy(part, &copies)?;
            let differ = copies.len() > 1 && copies.iter().any(|copy| copy.text() != best.text());
            let (count, chosen) = (copies.len(), shown(&best.inner));
            differ.then(|| {
                format!("it has {count} copies of {part} that differ; {chosen} was graded")
            })
        });
        choices.collect()
    }
}

/// The letters of a file's name before its first dot. `Lower_Left (1).rs` gives `lowerleft`.
pub(in crate::intake) fn letters(name: &str) -> String {
    let stem = name.split('.').next().unwrap_or(name);
    let words = plain_words(stem)
        .into_iter()
        .filter(|word| word.parse::<u32>().is_err());
    words.collect()
}

pub(super) fn is_rust(name: &str) -> bool {
    [".rs", ".rs.txt"]
        .iter()
        .any(|end| name.to_lowercase().ends_with(end))
}

/// Tells whether the course has a file called `name`.
pub(in crate::intake) fn is_given(course: &Course, name: &str) -> bool {
    course
        .files
        .keys()
        .any(|given| given.ends_with(&format!("/{name}")))
}

/// The part that a Rust file is for: by its name, or else by the one part whose function it
/// defines or whose opening comment it has.
pub(in crate::intake) fn part_in<'a>(
    course: &'a Course,
    name: &str,
    stored: &Path,
) -> Option<&'a Part> {
    let lower = name.to_lowercase();
    if !is_rust(name) {
        return None;
    }
    if let Some((part, _)) = loose_place(course, name) {
        return Some(part);
    }
    let stem = lower.split('.').next().unwrap_or_default();
    if let Some(part) = course.parts().find(|part| part.name == stem) {
        return Some(part);
    }
    if is_given(course, name) {
        return None;
    }
    let named = course
        .parts()
        .filter(|part| letters(name).contains(&letters(&part.name)));
    named.max_by_key(|part| part.name.len()).or_else(|| {
        let source = read(stored);
        let words = words(&source);
        let mut defined = course.parts().filter(|part| {
            let solution = course.text(&part.file());
            let opening = solution
                .lines()
                .next()
                .filter(|line| line.starts_with("//!"));
            opening.is_some_and(|line| source.starts_with(line))
                || words
                    .windows(3)
                    .any(|three| three == ["pub", "fn", &part.name])
        });
        defined.next().filter(|_| defined.next().is_none())
    })
}

/// Of several copies of a part, the one to grade: a written one before a blank one, then the last
/// upload, then the one in its proper place, then the least buried, then the last by name.
fn best_copy<'a>(part: &str, copies: &[&'a Found]) -> Option<&'a Found> {
    copies.iter().copied().max_by_key(|copy| {
        let upload = &copy.inner[..copy.inner.len() - shown(&copy.inner).len()];
        let in_place = copy.inner.ends_with(&format!("src/{part}.rs"));
        let stem = copy.inner.split('.').next().unwrap_or_default();
        let is_written = copies.len() == 1 || !is_all_todo(&copy.text());
        (
            is_written,
            upload,
            in_place,
            std::cmp::Reverse(copy.inner.matches('/').count()),
            stem,
        )
    })
}
