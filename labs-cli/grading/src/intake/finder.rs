//! Tells where one submission ends and the next begins.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use labs_course::manifest::MANIFEST_FILE;
use labs_course::{Course, Lab};
use labs_files::text::{decode, plain_words};
use labs_gradebook::systems::{self, Accounts, Download, Item, is_listing};

use super::attempts::Attempts;
use super::contents::{Contents, is_given, letters, may_hold_parts, part_in};
use super::submission::{HandIn, Origin, contents_of};
use super::tree::{Children, Node, is_zip};

/// How the files end that an instructor, a tool or a course system may have left among the submissions.
const PAPERWORK: [&str; 7] = [
    "index.html",
    ".csv",
    ".xls",
    ".xlsx",
    ".ods",
    ".json",
    ".lock",
];

pub(super) struct Finder<'a> {
    course: &'a Course,
    accounts: &'a Accounts,
    /// The path that comes before the `source` of whatever is found next.
    pub above: String,
    /// Whether what is found next was named file by file, and not as a folder or a zip.
    pub is_picked: bool,
    found: Vec<HandIn>,
    attempts: Attempts,
}

impl<'a> Finder<'a> {
    pub fn new(course: &'a Course, accounts: &'a Accounts) -> Finder<'a> {
        Finder {
            course,
            accounts,
            above: String::new(),
            is_picked: false,
            found: Vec::new(),
            attempts: Attempts::default(),
        }
    }

    /// All that was found, with only the newest of each student's attempts. `earlier` is the class
    /// that it joins.
    pub fn finish(mut self, earlier: &[HandIn]) -> Vec<HandIn> {
        let is_work = |it: &HandIn| !contents_of(self.course, &it.files).is_empty();
        let has_other_work = self.found.iter().any(is_work);
        self.attempts.verify_downloads(earlier, has_other_work);
        self.found.extend(self.attempts.newest(self.course));
        self.found
    }

    pub fn add(&mut self, name: &str, source: &str, node: Node) {
        let files = vec![(name.into(), node)];
        let hand_in = HandIn::new(stem(name), &self.above, source, files);
        self.found.push(hand_in);
    }

    /// Decides whether a folder is one submission, or a class, or only wrapping around either.
    pub fn split(&mut self, name: &str, source: &str, children: Children, was_named: bool) {
        let is_download = |children: &Children| {
            systems::is_download(&Vec::from_iter(children.keys().map(String::as_str)))
        };
        let folders = children.iter().filter(|(name, node)| {
            !matches!(node, Node::File(_) | Node::Picture(_) | Node::Other)
                && may_hold_parts(name)
                && !self.is_of_a_workspace(name, node)
        });
        let inner: Vec<Contents> = folders
            .map(|(name, node)| Contents::of(self.course, name, node))
            .collect();
        let holders: Vec<&Contents> = inner
            .iter()
            .filter(|contents| contents.parts().next().is_some())
            .collect();
        // A workspace may hold a backup or two, but a class may hold a stray piece of a workspace.
        let is_workspace = children
            .iter()
            .any(|(name, node)| self.is_of_a_workspace(name, node));
        if is_workspace && !(was_named && (holders.len() > 1 || is_download(&children))) {
            let others = holders.len();
            self.add(name, source, Node::Folder(children));
            return self.note(
                others > 0,
                format!("it has parts in {others} other folders or zips, all taken as its own"),
            );
        }
        let distinct: BTreeSet<&str> = holders
            .iter()
            .flat_map(|contents| contents.parts())
            .collect();
        let overlap = distinct.len()
            < holders
                .iter()
                .map(|contents| contents.parts().count())
                .sum();
        let all = children
            .iter()
            .map(|(name, node)| Contents::of(self.course, name, node));
        let all: Vec<Contents> = all.collect();
        let has_copies = all.iter().any(Contents::has_copies);
        let manifests = all
            .iter()
            .filter(|contents| contents.has_manifest())
            .count();
        let wraps_download = children
            .values()
            .any(|node| matches!(node, Node::Folder(inner) if is_download(inner)));

        // A zip with one folder in it is one student's, while a named folder with one is a class.
        let is_class = match was_named {
            true => !is_zip(name) || inner.len() > 1 || has_copies,
            false => overlap || manifests > 1,
        };
        if is_class || is_download(&children) || wraps_download {
            return self.class(
                name,
                source,
                children,
                was_named && inner.len() == 1 && has_copies,
            );
        }
        let spread = holders.len();
        self.add(name, source, Node::Folder(children));
        self.note(
            spread > 1,
            format!("its parts were gathered from {spread} folders"),
        );
    }

    /// Adds a note to the submission that was found last.
    fn note(&mut self, applies: bool, note: String) {
        if let Some(last) = self.found.last_mut().filter(|_| applies) {
            last.notes.push(note);
        }
    }

    fn is_of_a_workspace(&self, name: &str, node: &Node) -> bool {
        let leads_to_a_lab = |lab: &Lab| {
            let mut way = lab.folder.split_terminator('/').chain(["src"]);
            let has = |next| matches!(node, Node::Folder(inner) if inner.contains_key(next));
            way.next() == Some(name) && way.next().is_some_and(has)
        };
        [MANIFEST_FILE, "Cargo.toml", "src", "printout.pdf"].contains(&name)
            || self.course.labs.iter().any(leads_to_a_lab)
    }

    /// Takes from `children` whatever a course system put there.
    fn take_downloads(&mut self, source: &str, children: &mut Children) {
        let listings = children.iter().filter_map(|(name, node)| match node {
            Node::File(path) if is_listing(name) => Some((&**name, decode(&fs::read(path).ok()?))),
            _ => None,
        });
        let items = systems::read(&Download {
            names: children.keys().map(String::as_str).collect(),
            listings: listings.collect(),
            accounts: self.accounts,
        });
        let origin = self.origin(&items, children);
        for (name, item) in items {
            let node = children.remove(&name).unwrap_or(Node::Other);
            match item {
                Item::Work(upload, file) => {
                    let attempt = self.attempts.of(upload, origin, &self.above, source);
                    attempt.files.push((file, node));
                    attempt.downloaded.push(name);
                }
                Item::Receipt(upload) => _ = self.attempts.of(upload, origin, &self.above, source),
                Item::Index => {}
                Item::Broken(cause) => {
                    self.add(&name, &format!("{source}/{name}"), Node::Broken(cause));
                }
            }
        }
    }

    /// How far the names of `items` can be trusted, among all of `children`.
    fn origin(&self, items: &BTreeMap<String, Item>, children: &Children) -> Origin {
        let accounts = items.values().filter_map(|item| match item {
            Item::Work(upload, _) | Item::Receipt(upload) => Some(&upload.account),
            Item::Index | Item::Broken(_) => None,
        });
        let has_several = BTreeSet::from_iter(accounts).len() > 1;
        let mut others = children
            .iter()
            .filter(|(name, _)| !items.contains_key(*name));
        let is_mixed = !items.is_empty()
            && others.any(|(name, node)| !Contents::of(self.course, name, node).is_empty());
        match (has_several, is_mixed) {
            (true, false) => Origin::Download,
            (false, _) if is_mixed || self.is_picked => Origin::Loose,
            _ => Origin::Unproven,
        }
    }

    /// Takes each thing in a folder as somebody's. Loose files go together if they have one owner.
    pub fn class(&mut self, name: &str, source: &str, mut children: Children, only_wraps: bool) {
        let count = |finder: &Finder| finder.found.len() + finder.attempts.len();
        let before = count(self);
        self.take_downloads(source, &mut children);

        // By owner. Those that name nobody are the folder's own.
        let mut loose: BTreeMap<Option<String>, Vec<(String, Node)>> = BTreeMap::new();
        let mut unclear = Vec::new();
        for (child, node) in children {
            let inner_source = format!("{source}/{child}");
            let owner = match node {
                _ if self.is_of_a_workspace(&child, &node) => None,
                Node::Folder(inner) => {
                    self.split(&child, &inner_source, inner, only_wraps);
                    continue;
                }
                Node::Broken(_) => {
                    self.add(&child, &inner_source, node);
                    continue;
                }
                Node::File(ref stored) => match part_in(self.course, &child, stored) {
                    Some(_) if is_given(self.course, &child) => None,
                    Some(part) => owner(&child, &part.name),
                    None if child.ends_with(".rs") && !is_given(self.course, &child) => {
                        unclear.push((child, node));
                        continue;
                    }
                    None => None,
                },
                Node::Picture(_) | Node::Other => {
                    unclear.push((child, node));
                    continue;
                }
            };
            loose.entry(owner).or_default().push((child, node));
        }
        loose.retain(|_, files| !contents_of(self.course, files).is_empty());

        // Beside one student's loose files, a PDF or a module is that student's. In a class it is
        // somebody's all.
        let is_one_student = count(self) == before && loose.len() == 1;
        match loose.get_mut(&None).filter(|_| is_one_student) {
            Some(files) => files.extend(unclear),
            None => self.add_unclear(source, unclear),
        }
        for (owner, files) in loose {
            let label = stem(owner.as_deref().unwrap_or(name));
            let mut hand_in = HandIn::new(label, &self.above, source, files);
            hand_in
                .place
                .extend(owner.map(|owner| format!("/{owner}*")));
            self.found.push(hand_in);
        }
    }

    fn add_unclear(&mut self, source: &str, files: Vec<(String, Node)>) {
        let cause = "it is not clear which part it is; put the part's name in the file's name";
        for (name, node) in files {
            let node = match node {
                Node::File(_) => Node::Broken(cause.into()),
                _ if PAPERWORK.iter().any(|end| name.ends_with(end)) => continue,
                other => other,
            };
            self.add(&name, &format!("{source}/{name}"), node);
        }
    }
}

/// A name without its extension, if that is one that work is handed in with.
pub(super) fn stem(name: &str) -> &str {
    let is_known = |(_, extension): &(&str, &str)| {
        ["zip", "rs", "pdf", "docx", "txt", "rar", "7z"]
            .iter()
            .any(|known| extension.eq_ignore_ascii_case(known))
    };
    name.rsplit_once('.')
        .filter(is_known)
        .map_or(name, |(stem, _)| stem)
}

/// What the name of a loose file says beyond its part: `ada_vertical.rs` is Ada's.
fn owner(file: &str, part: &str) -> Option<String> {
    if letters(file) == letters(part) {
        return None;
    }
    let (stem, part_words) = (file.split('.').next()?, plain_words(part));
    let mut words = plain_words(stem);
    words.retain(|word| !part_words.contains(word) && word != "copy");
    Some(words.join("_")).filter(|owner| !owner.is_empty())
}
