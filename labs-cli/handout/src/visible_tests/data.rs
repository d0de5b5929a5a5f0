//! Keeps back the data files that hidden tests may read.
//!
//! Such a file goes out only if handed-out code or a page surely means it, or `open_data` lists it.
//! Where both kinds of test may be led to it, the instructor must say which it is for.

use std::collections::BTreeSet;

use glob::Pattern;
use labs_course::source::{Item, Word, all_words, items, string_in, words};
use labs_course::{Lab, Problem, is_hidden, is_top_file};
use labs_files::Files;
use labs_files::text::decode;

/// These hold more than data, so a test that names one is not taken to read the folders in it.
const CRATE_FOLDERS: [&str; 4] = ["src", "tests", "examples", "benches"];

const NOT_DATA: [&str; 4] = ["ANSWERS.md", "Cargo.toml", "README.md", "lab.toml"];

/// The words that come just before a name where it is defined.
const DEFINING: [&str; 8] = [
    "as", "const", "enum", "fn", "mod", "static", "struct", "type",
];

/// How closely some text points at a file.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Reference {
    /// As in `read_dir("tests/cases")`.
    Folder,
    /// As in `format!("tests/cases/{i}.txt")`, or by a name that several folders have.
    Pattern,
    /// By its stem, from which a test may put the name together. This may be any other word too.
    Stem,
    /// By its name with no folder, which may be that of some other file.
    Name,
    /// By its name and its folder, or by its name if it is in no folder.
    Path,
}

/// Each way in which some text points at one file.
type References = BTreeSet<Reference>;

/// Removes the data files of `lab` that are only for the tests in the `hidden` text.
pub(super) fn remove(files: &mut Files, lab: &Lab, hidden: &str, problems: &mut Vec<Problem>) {
    let own = || files.keys().filter_map(|path| lab.inner(path));
    let is_data = |inner: &&str| {
        [".rs", ".snap"].iter().all(|end| !inner.ends_with(end))
            && !NOT_DATA.contains(inner)
            && !is_top_file(&lab.path(inner))
    };
    let data: Vec<&str> = own().filter(is_data).collect();
    if hidden.is_empty() || data.is_empty() {
        return;
    }
    let texts = |end: &str| {
        let paths = own().filter(|inner| inner.ends_with(end));
        Vec::from_iter(paths.map(|inner| decode(&files[&lab.path(inner)])))
    };
    let (code, pages) = (texts(".rs"), texts(".md"));
    let code = Vec::from_iter(code.iter().map(|source| all_words(source)));
    let strings = code.iter().flatten().filter_map(|it| string_in(it.text));
    let in_open = references(strings, &data);
    let in_hidden = references(strings_reached(hidden, &code), &data);
    let page_words = pages.iter().flat_map(|page| page.split(is_outside_a_path));
    let file_names = page_words.map(|word| word.trim_end_matches('.'));
    let in_pages = references(file_names.filter(|word| word.contains('.')), &data);

    let is_beside_hidden = |inner: &str| {
        let mut reached = data
            .iter()
            .zip(&in_hidden)
            .filter(|(_, found)| !found.is_empty());
        reached
            .any(|(other, _)| inner.starts_with("tests/") || folder_of(other) == folder_of(inner))
    };

    let (mut withheld, mut unclear) = (Vec::new(), Vec::new());
    for (at, inner) in data.iter().enumerate() {
        // A test may get from `2.in` to `2.out` by changing the extension.
        let with_companions = |all: &[References]| {
            let files = data.iter().zip(all);
            let companions =
                files.filter(|(other, _)| without_extension(other) == without_extension(inner));
            References::from_iter(companions.flat_map(|(_, found)| found.iter().copied()))
        };
        let (open, secret) = match in_hidden[at].last() {
            Some(secret) => (closest_in_open(&in_open[at]), *secret),
            None => match with_companions(&in_hidden).last() {
                Some(_) if closest_in_open(&in_open[at]) == Some(Reference::Path) => continue,
                Some(secret) => (closest_in_open(&with_companions(&in_open)), *secret),
                // A test that reads some files may work out the name of any other beside them.
                None if is_beside_hidden(inner) => {
                    if closest_in_open(&with_companions(&in_open)) > Some(Reference::Folder) {
                        continue;
                    }
                    (Some(Reference::Folder), Reference::Folder)
                }
                None => continue,
            },
        };
        let in_page = in_pages[at]
            .last()
            .copied()
            .filter(|it| *it >= Reference::Name);
        let is_meant = [open, in_page].contains(&Some(Reference::Path))
            || open == Some(Reference::Stem) && secret < Reference::Stem;
        if is_meant || is_listed(lab, inner) {
            continue;
        }
        let may_be_meant = open.max(in_page) >= Some(secret.min(Reference::Stem));
        if may_be_meant && lab.open_data.is_none() && !is_hidden(inner) {
            unclear.push(*inner);
        }
        withheld.push(lab.path(inner));
    }
    if let Some(first) = unclear.first() {
        let text = format!(
            "hidden tests can reach {} by a name, a pattern or a folder, and the handout may need \
             them too. At the top of this file, list those that students may see, as in \
             `open_data = [\"{first}\"]`, or write `open_data = []`; the rest are then kept back",
            unclear.join(", ")
        );
        problems.push(Problem::in_file(&lab.file(), text));
    }
    files.retain(|path, _| !withheld.contains(path));
}

/// The closest of the references that handed-out code has to a file. A stem or a name is taken for
/// a part of the file's path only if that code also has its folder, or a pattern for it.
fn closest_in_open(found: &References) -> Option<Reference> {
    let has_route = found.first().is_some_and(|it| *it <= Reference::Pattern);
    match *found.last()? {
        Reference::Name if has_route => Some(Reference::Path),
        Reference::Stem if !has_route => None,
        closest => Some(closest),
    }
}

fn folder_of(path: &str) -> Option<&str> {
    path.rsplit_once('/').map(|(folder, _)| folder)
}

fn without_extension(path: &str) -> &str {
    let name = path.rfind('/').map_or(0, |at| at + 1);
    path[name..]
        .find('.')
        .map_or(path, |dot| &path[..name + dot])
}

fn is_outside_a_path(letter: char) -> bool {
    !letter.is_alphanumeric() && !"/._-".contains(letter)
}

/// Tells whether `open_data` has the file `inner`, or a folder around it.
fn is_listed(lab: &Lab, inner: &str) -> bool {
    let folders = inner.match_indices('/').map(|(at, _)| &inner[..at]);
    folders.chain([inner]).any(|path| {
        let mut keys = lab.open_data.iter().flatten();
        keys.any(|key| fits(key.trim_end_matches('/'), path))
    })
}

/// The strings in the `hidden` text, and in each item of `code` that it uses, directly or not.
fn strings_reached<'a>(hidden: &'a str, code: &'a [Vec<Word<'a>>]) -> Vec<&'a str> {
    let mut rest: Vec<Item> = code.iter().flat_map(|words| items(words)).collect();
    rest.retain(|item| item.inline_module().is_none());
    let mut reached = words(hidden);
    loop {
        // A format string can name a constant.
        let is_gap = |letter: char| !letter.is_alphanumeric() && letter != '_';
        let names: BTreeSet<&str> = reached.iter().flat_map(|it| it.split(is_gap)).collect();
        let is_used = |item: &mut Item| {
            item.words.windows(3).any(|three| match three[0].text {
                "macro_rules" => names.contains(three[2].text),
                word => DEFINING.contains(&word) && names.contains(three[1].text),
            })
        };
        let before = reached.len();
        for item in rest.extract_if(.., is_used) {
            reached.extend(item.words.iter().map(|word| word.text));
        }
        if reached.len() == before {
            return reached.into_iter().filter_map(string_in).collect();
        }
    }
}

/// For each of the paths in `data`, how `strings` point at it.
fn references<'a>(strings: impl IntoIterator<Item = &'a str>, data: &[&str]) -> Vec<References> {
    let mut all = vec![References::new(); data.len()];
    for string in BTreeSet::from_iter(strings) {
        let found = Vec::from_iter(data.iter().map(|path| reference(string, path)));
        let named = data.iter().zip(&found);
        let named = named.filter(|(_, found)| **found >= Some(Reference::Stem));
        let folders = named.map(|(path, _)| folder_of(path));
        let limit = match BTreeSet::from_iter(folders).len() {
            0 | 1 => Reference::Path,
            _ => Reference::Pattern,
        };
        for (references, found) in all.iter_mut().zip(found) {
            references.extend(found.min(Some(limit)));
        }
    }
    all
}

/// How `string` points at the file `path`, if it does.
fn reference(string: &str, path: &str) -> Option<Reference> {
    let steps = string.split(['/', '\\']).filter(|step| !step.is_empty());
    let says_nothing =
        |step: &&str| !fixed_pieces(step).any(|it| it.contains(char::is_alphanumeric));
    let steps: Vec<&str> = steps.skip_while(says_nothing).collect();
    let names: Vec<&str> = path.split('/').collect();
    let (last, (name, folders)) = (steps.last()?, names.split_last()?);
    let is_end_of = |names: &[&str]| {
        let mut pairs = steps.iter().rev().zip(names.iter().rev());
        pairs.all(|(step, name)| fits(step, name))
    };
    let stem = name.rsplit_once('.').map_or(*name, |it| it.0);
    if last == name && is_end_of(&names) {
        let lacks_folder = steps.len() == 1 && !folders.is_empty();
        return Some(if lacks_folder {
            Reference::Name
        } else {
            Reference::Path
        });
    }
    if string == stem && stem.contains(char::is_alphabetic) {
        return Some(Reference::Stem);
    }
    if is_end_of(&names) {
        return Some(Reference::Pattern);
    }
    let is_too_wide =
        |depth| depth == 1 && folders.len() > 1 && CRATE_FOLDERS.contains(&folders[0]);
    (1..=folders.len())
        .any(|depth| !is_too_wide(depth) && is_end_of(&folders[..depth]))
        .then_some(Reference::Folder)
}

/// What stands around the gaps of `pattern`, which are `{…}` and `*`.
fn fixed_pieces(pattern: &str) -> impl Iterator<Item = &str> {
    let pieces = pattern.split(['{', '*']);
    pieces.map(|piece| piece.rsplit('}').next().unwrap_or(piece))
}

fn fits(pattern: &str, name: &str) -> bool {
    let mut glob = Vec::from_iter(fixed_pieces(pattern).map(Pattern::escape)).join("*");
    while glob.contains("**") {
        glob = glob.replace("**", "*");
    }
    Pattern::new(&glob).is_ok_and(|glob| glob.matches(name))
}
