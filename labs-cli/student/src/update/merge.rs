//! Works out the handout that a workspace should match after an update.
//!
//! That is the newer one, together with the labs and parts that only the older one held. So a
//! handout for next week's lab adds to a workspace, and takes nothing from it.

use labs_course::source::extent;
use labs_course::{Course, Error, Lab, Result, parse_rust, parse_toml};
use labs_files::Files;
use labs_handout::{is_of_module, page_of, readme};
use syn::Item;
use toml_edit::{Array, Item as TomlItem, table, value};

use super::source::HandoutVersion;

pub(super) struct Merged {
    pub course: Course,
    pub assigned: Vec<String>,
    pub solved: Vec<String>,
    /// The files that only the older handout has, and that stay as they are on disk.
    pub carried: Vec<String>,
    /// The parts, in labs that both have, of which the newer handout has no tests.
    pub not_covered: Vec<String>,
}

pub(super) fn merge(old: &HandoutVersion, new: &HandoutVersion) -> Result<Merged> {
    let mut files = new.course.files.clone();
    let outside = |path: &&String| path.contains('/') && !new.has_lab_of(path);
    let mut carried: Vec<String> = old.record.paths().filter(outside).cloned().collect();
    let has_other_labs = !carried.is_empty();

    let uncovered = new
        .course
        .parts()
        .filter(|part| old.holds(&part.name) && !new.holds(&part.name));
    let uncovered: Vec<_> = uncovered.collect();
    for part in uncovered
        .iter()
        .filter(|part| old.record.solved.contains(&part.name))
    {
        files.retain(|path, _| !part.owns(path));
        carried.extend(old.record.paths().filter(|path| part.owns(path)).cloned());
    }
    for lab in new.course.labs_of(&uncovered) {
        carried.extend(carry_tests(lab, old, new, &mut files)?);
    }
    let known = |path: &String| Some((path.clone(), old.course.files.get(path)?.clone()));
    files.extend(carried.iter().filter_map(known));

    let mut course = Course::new(files)?;
    let (mut assigned, mut solved) = (Vec::new(), Vec::new());
    for name in course.parts().map(|part| &part.name) {
        let record = if new.holds(name) {
            &new.record
        } else {
            &old.record
        };
        if record.assigned.contains(name) {
            assigned.push(name.clone());
        } else if record.solved.contains(name) {
            solved.push(name.clone());
        }
    }
    if has_other_labs || !uncovered.is_empty() {
        let pages = pages(&course, &assigned, old, new);
        course.files.extend(pages);
    }
    Ok(Merged {
        course,
        assigned,
        solved,
        carried,
        not_covered: uncovered.iter().map(|part| part.name.clone()).collect(),
    })
}

/// Declares again the test modules of `lab` that `new` leaves out only because it does not assign
/// their parts, and gives their files.
fn carry_tests(
    lab: &Lab,
    old: &HandoutVersion,
    new: &HandoutVersion,
    files: &mut Files,
) -> Result<Vec<String>> {
    let root = |edition: &HandoutVersion| {
        edition
            .course
            .files
            .keys()
            .find(|path| lab.is_test_root(path))
            .cloned()
    };
    let (Some(old_root), Some(new_root)) = (root(old), root(new)) else {
        return Ok(Vec::new());
    };
    let modules = |path: &str, text: &str| {
        let syntax =
            parse_rust(path, text).map_err(|problem| Error::Request(problem.to_string()))?;
        let declared = syntax.items.iter().filter_map(|item| match item {
            Item::Mod(module) => Some((module.ident.to_string(), text[extent(item)].to_string())),
            _ => None,
        });
        Ok::<Vec<_>, Error>(declared.collect())
    };
    let mut text = new.course.text(&new_root);
    let present = modules(&new_root, &text)?;
    let (folder, mut carried) = (lab.path("tests/"), Vec::new());
    for (name, declaration) in modules(&old_root, &old.course.text(&old_root))? {
        let is_still_set =
            lab.other_tests.contains_key(&name) || lab.parts.iter().any(|part| part.name == name);
        if is_still_set && present.iter().all(|(other, _)| *other != name) {
            text += &format!("{declaration}\n");
            let is_its = |path: &&String| path.starts_with(&folder) && is_of_module(path, &name);
            carried.extend(old.record.paths().filter(is_its).cloned());
        }
    }
    files.insert(new_root, text.into());
    Ok(carried)
}

/// The pages that depend on which parts are assigned.
fn pages(
    course: &Course,
    assigned: &[String],
    old: &HandoutVersion,
    new: &HandoutVersion,
) -> Files {
    let parts: Vec<_> = course
        .parts()
        .filter(|part| assigned.contains(&part.name))
        .collect();
    let mut pages = Files::from([(page_of(course).into(), readme(course, &parts).into())]);
    for lab in &new.course.labs {
        let mut asked = course.questions_for(&parts);
        asked.retain(|question| question.lab == lab.name);
        if !asked.is_empty() {
            let file = lab.answers_file();
            let both = new.course.text(&file) + &old.course.text(&file);
            pages.insert(file, course.blank_answers(&lab.title, &asked, &both).into());
        }
    }
    pages
}

/// The top manifest of the newer handout, widened to every lab of `course`. What the others
/// inherit comes from the `current` one.
pub(super) fn widened_manifest(course: &Course, current: &str) -> Result<String> {
    let mut manifest = parse_toml("Cargo.toml", &course.text("Cargo.toml"))?;
    let current = parse_toml("Cargo.toml", current)?;
    let workspace = manifest.entry("workspace").or_insert(table());
    workspace["members"] = {
        let folders = course
            .packages
            .iter()
            .filter_map(|it| it.folder.strip_suffix('/'));
        value(Array::from_iter(folders))
    };
    let inherited = current
        .get("workspace")
        .and_then(|it| it.get("dependencies")?.as_table_like());
    for (name, source) in inherited.into_iter().flat_map(|it| it.iter()) {
        let dependencies = &mut workspace["dependencies"];
        if dependencies.is_none() {
            *dependencies = table();
        }
        if dependencies.get(name).is_none_or(TomlItem::is_none) {
            dependencies[name] = source.clone();
        }
    }
    Ok(manifest.to_string())
}

/// The `newer` lock file, with the packages that only the `current` one has.
pub(super) fn widened_lock(newer: &str, current: &str) -> Option<String> {
    let (mut newer, current) = (parse_toml("", newer).ok()?, parse_toml("", current).ok()?);
    let packages = newer.get_mut("package")?.as_array_of_tables_mut()?;
    let name = |package: &toml_edit::Table| package.get("name")?.as_str().map(String::from);
    let known: Vec<_> = packages.iter().map(name).collect();
    for package in current.get("package")?.as_array_of_tables()? {
        if !known.contains(&name(package)) {
            packages.push(
                package
                    .iter()
                    .map(|(key, item)| (key, item.clone()))
                    .collect(),
            );
        }
    }
    Some(newer.to_string())
}
