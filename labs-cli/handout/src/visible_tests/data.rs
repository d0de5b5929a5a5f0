//! Removes the data files that only hidden tests read.

use labs_course::source::words;
use labs_course::{Lab, is_hidden, is_top_file};
use labs_files::Files;
use labs_files::text::decode;

/// These hold more than data, so a test that names one is not taken to read all that is in it.
const CRATE_FOLDERS: [&str; 4] = ["src", "tests", "examples", "benches"];

/// How closely some text points at a file.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Reference {
    /// As in `read_dir("tests/cases")`.
    Folder,
    /// As in `format!("tests/cases/{i}.txt")`.
    Pattern,
    /// By its name, or by its stem, from which a test may put the name together.
    Name,
}

/// Removes each data file of `lab` that the `hidden` text points at more closely than any file does.
pub(super) fn remove(files: &mut Files, lab: &Lab, hidden: &str) {
    if hidden.is_empty() {
        return;
    }
    let secret = strings_in(hidden);
    let texts = Vec::from_iter(files.iter().map(|(path, bytes)| (path, decode(bytes))));
    let code = texts
        .iter()
        .filter(|(path, _)| path.ends_with(".rs") && lab.inner(path).is_some());
    let open: Vec<&str> = code.flat_map(|(_, text)| strings_in(text)).collect();

    let names_a_neighbor = |path: &str| {
        let folder = path.rsplit_once('/').map(|it| it.0);
        let all = files.keys().filter_map(|other| other.rsplit_once('/'));
        all.filter(|(above, name)| Some(*above) == folder && !name.ends_with(".rs"))
            .any(|(_, name)| open.iter().any(|string| string.ends_with(name)))
    };

    let is_secret = |path: &&String| {
        let Some(inner) = lab.inner(path).filter(|_| !is_top_file(path)) else {
            return false;
        };
        let names: Vec<&str> = inner.split('/').collect();
        let name = names[names.len() - 1];
        let is_data = (names.len() > 1 || is_hidden(inner))
            && [".rs", ".snap"].iter().all(|end| !name.ends_with(end));
        let closest = |strings: &[&str]| strings.iter().map(|it| reference(it, &names)).max();
        let mut openly = closest(&open).flatten();
        // Who names a file in the folder has named the folder only to get there.
        if openly == Some(Reference::Folder) && names_a_neighbor(path) {
            openly = None;
        }
        is_data
            && closest(&secret).flatten() > openly
            && texts
                .iter()
                .all(|(other, text)| other == path || !text.contains(name))
    };
    let secrets: Vec<String> = files.keys().filter(is_secret).cloned().collect();
    files.retain(|path, _| !secrets.contains(path));
}

/// What is between the quotes of each string in `code`.
fn strings_in(code: &str) -> Vec<&str> {
    let inside = |word| Some(str::split_once(word, '"')?.1.rsplit_once('"')?.0);
    words(code).into_iter().filter_map(inside).collect()
}

/// How `string` points at the file whose path is `names`, if it does.
fn reference(string: &str, names: &[&str]) -> Option<Reference> {
    let steps = string.split(['/', '\\']).filter(|step| !step.is_empty());
    let says_nothing = |step: &&str| !fixed_pieces(step).concat().contains(char::is_alphanumeric);
    let steps: Vec<&str> = steps.skip_while(says_nothing).collect();
    let (last, (name, folders)) = (steps.last()?, names.split_last()?);
    let is_end_of = |names: &[&str]| {
        let mut pairs = steps.iter().rev().zip(names.iter().rev());
        pairs.all(|(step, name)| fits(step, name))
    };
    let stem = name.split('.').next().unwrap_or(name);
    if last == name || string == stem && stem.contains(char::is_alphabetic) {
        return Some(Reference::Name);
    }
    if is_end_of(names) {
        return Some(Reference::Pattern);
    }
    let mut above = (1..=folders.len()).map(|depth| &folders[..depth]);
    let is_crate_folder = |folder: &[&str]| matches!(folder, [top] if CRATE_FOLDERS.contains(top));
    above
        .any(|folder| !is_crate_folder(folder) && is_end_of(folder))
        .then_some(Reference::Folder)
}

/// What stands around the gaps of `pattern`, which are `{…}` and `*`.
fn fixed_pieces(pattern: &str) -> Vec<&str> {
    let pieces = pattern.split(['{', '*']);
    pieces
        .map(|piece| piece.rsplit('}').next().unwrap_or(piece))
        .collect()
}

fn fits(pattern: &str, name: &str) -> bool {
    let pieces = fixed_pieces(pattern);
    let [first, middle @ .., last] = &pieces[..] else {
        return pattern == name;
    };
    let between = name
        .strip_prefix(first)
        .and_then(|it| it.strip_suffix(last));
    let rest = middle
        .iter()
        .try_fold(between.unwrap_or_default(), |rest, piece| {
            Some(rest.split_once(piece)?.1)
        });
    between.and(rest).is_some()
}
