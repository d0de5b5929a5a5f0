//! Finds the submissions in whatever the instructor has been given.

mod attempts;
mod contents;
mod finder;
mod submission;
mod tree;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use labs_course::{Course, Error, Result};
use labs_gradebook::systems::{Accounts, is_downloaded};

pub(crate) use self::contents::AnswerPicture;
use self::finder::Finder;
pub(crate) use self::submission::{HandIn, Origin, Submission, tell_apart};
pub use self::tree::may_be_handed_in;
use self::tree::{Children, Node, Reader};
use super::folder::{base_of, holds_results, is_output};

/// The submissions in `paths`, in an order that does not depend on theirs. Nothing that an earlier
/// run wrote into `output`, or elsewhere, is taken for one. `earlier` is the class that they join.
pub(crate) fn collect(
    course: &Course,
    accounts: &Accounts,
    earlier: &[HandIn],
    paths: &[PathBuf],
    output: &Path,
    scratch: &Path,
) -> Result<Vec<Submission>> {
    let mut reader = Reader::new(scratch, output)?;
    let mut finder = Finder::new(course, accounts);
    let base = &base_of(output)?;
    let missing = |path| Error::in_file(path, "there is no such file or folder; check its name");
    let real = paths
        .iter()
        .map(|path| path.canonicalize().map_err(|_| missing(path)));
    let real: BTreeSet<PathBuf> = real.collect::<Result<_>>()?;

    // What a shell's `*` picks from a folder is read as that folder would be.
    let mut picked: BTreeMap<&Path, Children> = BTreeMap::new();
    for path in &real {
        let (name, parent) = (name_of(path), path.parent().unwrap_or(path));
        let is_inside_another = path.ancestors().skip(1).any(|above| real.contains(above));
        if is_inside_another || is_output(&name) && holds_results(parent) {
            continue;
        }
        finder.above = way(base, parent);
        match reader.read(path, 0) {
            Node::Folder(children) if children.is_empty() && holds_results(path) => {}
            Node::Folder(children) if !is_downloaded(&name) => {
                finder.split(&name, &name, children, true);
            }
            node => _ = picked.entry(parent).or_default().insert(name, node),
        }
    }
    finder.is_picked = true;
    for (folder, children) in picked {
        let is_inner = |name: &str| {
            name == "src"
                || course
                    .labs
                    .iter()
                    .any(|lab| lab.folder.split('/').any(|it| it == name))
        };
        let folder = folder
            .ancestors()
            .find(|above| !is_inner(&name_of(above)))
            .unwrap_or(folder);
        finder.above = way(base, folder.parent().unwrap_or(folder));
        finder.class(&name_of(folder), &name_of(folder), children, false);
    }

    let found = finder.finish(earlier).into_iter();
    let mut class: Vec<_> = found.map(|it| Submission::new(course, it)).collect();
    tell_apart(&mut class);
    Ok(class)
}

/// All of `path`, as one submission.
pub(crate) fn single(course: &Course, path: &Path, scratch: &Path) -> Result<Submission> {
    let node = Reader::new(scratch, scratch)?.read(&path.canonicalize()?, 0);
    let hand_in = HandIn::new("Your submission", "", "", vec![("submission".into(), node)]);
    Ok(Submission::new(course, hand_in))
}

fn name_of(path: &Path) -> String {
    path.file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into()
}

/// The path from `base` to `folder`, with a `/` after each step. It stays the same when a folder
/// that holds both is moved.
pub(crate) fn way(base: &Path, folder: &Path) -> String {
    let shared = base.iter().zip(folder).take_while(|(a, b)| a == b).count();
    let down = folder.iter().skip(shared);
    let down: String = down.map(|name| format!("{}/", name.display())).collect();
    "../".repeat(base.iter().count() - shared) + &down
}
