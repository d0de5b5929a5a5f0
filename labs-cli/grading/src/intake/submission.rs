//! One submission: the files as they were handed in, and what they turn out to hold.

use std::borrow::BorrowMut;
use std::collections::BTreeMap;

use labs_course::Course;
use labs_files::fingerprint;
use labs_files::text::one_line;
use labs_gradebook::systems::Upload;
use serde::{Deserialize, Serialize};

use super::contents::Contents;
use super::tree::Node;

/// The files of one submission, and where they came from.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct HandIn {
    /// The name of its folder, zip or upload. Others may have it too.
    pub name: String,
    /// Where it was found, from the path that the instructor named.
    pub source: String,
    /// Its whole path, from the folder that holds the results' folder.
    pub place: String,
    /// What a course system says of it.
    pub upload: Option<Upload>,
    /// The names that the system gave to its files.
    pub downloaded: Vec<String>,
    pub notes: Vec<String>,
    /// Each with its path inside the submission.
    pub files: Vec<(String, Node)>,
    #[serde(default)]
    pub origin: Origin,
    /// It is larger for a submission that came into the folder of results in a later run.
    #[serde(default)]
    pub arrival: u32,
    /// A fingerprint of each submission, from another path, whose place it has taken.
    #[serde(default)]
    pub replaced: Vec<String>,
}

/// How sure it is that a course system, and not a student, gave an upload its name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Origin {
    /// It is one student's, and was named by itself or lies among other submissions.
    Loose,
    /// It is alone in a zip or a folder, among other submissions, or beside only a few of the
    /// class's uploads.
    Unproven,
    /// It is in a zip or a folder that has the class's uploads, and no other submission.
    #[default]
    Download,
}

#[derive(Debug)]
pub(crate) struct Submission {
    /// Its name, with as much of its path as makes it unique in the class.
    pub id: String,
    pub hand_in: HandIn,
    pub contents: Contents,
    /// Who made it, according to its own manifest.
    pub partners: Vec<String>,
    /// The place in the roster of the student whose repository it is a clone of.
    pub clone_of: Option<usize>,
    /// Why nothing in it could be graded.
    pub unreadable: Option<String>,
    /// What the instructor should know about it.
    pub notes: Vec<String>,
}

impl HandIn {
    pub(super) fn new(name: &str, above: &str, source: &str, files: Vec<(String, Node)>) -> HandIn {
        let path = format!("{above}{source}");
        let mut place = one_line(&path);
        // Two paths that differ only in what cannot be shown are still two.
        if place != path {
            place += &format!(" ~{}", fingerprint::short([path]));
        }
        HandIn {
            name: one_line(name),
            source: one_line(source),
            place,
            upload: None,
            downloaded: Vec::new(),
            notes: Vec::new(),
            files,
            origin: Origin::default(),
            arrival: 0,
            replaced: Vec::new(),
        }
    }

    /// The names of the folders that each hold all of it, from the outermost.
    pub fn wrappers(&self) -> Vec<String> {
        let mut names = Vec::new();
        let mut node = self
            .files
            .first()
            .filter(|_| self.files.len() == 1)
            .map(|(_, it)| it);
        while let Some(Node::Folder(children)) = node.take() {
            let mut others = children
                .iter()
                .filter(|(_, it)| !matches!(it, Node::Picture(_) | Node::Other));
            if let (Some((name, only @ Node::Folder(_))), None) = (others.next(), others.next()) {
                names.push(one_line(super::finder::stem(name)));
                node = Some(only);
            }
        }
        names
    }
}

pub(super) fn contents_of(course: &Course, files: &[(String, Node)]) -> Contents {
    let mut contents = Contents::default();
    for (inner, node) in files {
        contents.add(course, inner, node);
    }
    contents
}

impl Submission {
    pub fn new(course: &Course, hand_in: HandIn) -> Submission {
        let contents = contents_of(course, &hand_in.files);
        let mut notes = contents.notes();
        let partners = contents.partners().unwrap_or_else(|note| {
            notes.push(note);
            Vec::new()
        });
        let unreadable = contents
            .is_empty()
            .then(|| match std::mem::take(&mut notes) {
                causes if causes.is_empty() => "it has no .rs file of any part".into(),
                causes => causes.join("; "),
            });
        notes.extend(hand_in.notes.iter().cloned());
        Submission {
            id: hand_in.name.clone(),
            hand_in,
            contents,
            clone_of: None,
            partners,
            unreadable,
            notes,
        }
    }

    /// What it might be called, from the shortest: its name, and then with more of its path.
    fn names(&self) -> Vec<String> {
        let HandIn { name, place, .. } = &self.hand_in;
        let mut names = vec![name.clone()];
        for folder in place.rsplit('/').skip(1) {
            names.push(format!("{folder}/{}", names[names.len() - 1]));
        }
        names.extend([
            place.clone(),
            format!("{place} ({})", self.partners.join(", ")),
        ]);
        names
    }
}

/// Gives each submission a unique `id`, and puts them in an order that depends only on what they
/// are.
pub(crate) fn tell_apart<T: BorrowMut<Submission>>(class: &mut [T]) {
    class.sort_by_cached_key(|it| {
        let HandIn { name, place, .. } = &it.borrow().hand_in;
        (name.clone(), place.clone())
    });
    let mut class: Vec<&mut Submission> = class.iter_mut().map(T::borrow_mut).collect();
    for same in class.chunk_by_mut(|a, b| a.hand_in.name == b.hand_in.name) {
        let choices: Vec<Vec<String>> = same.iter().map(|it| it.names()).collect();
        let mut uses = BTreeMap::new();
        for (index, names) in choices.iter().enumerate() {
            for name in names {
                let (first, is_shared) = uses.entry(name).or_insert((index, false));
                *is_shared |= *first != index;
            }
        }
        for (submission, names) in same.iter_mut().zip(&choices) {
            let own = names.iter().find(|name| !uses[name].1);
            submission.id = own.unwrap_or(&names[names.len() - 1]).clone();
        }
    }
}
