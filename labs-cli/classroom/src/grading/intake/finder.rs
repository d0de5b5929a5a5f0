//! Tells where one submission ends and the next begins.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use super::Submission;
use super::contents::{Contents, letters, part_in};
use super::downloads::{self, GRADESCOPE_NAMES, Upload};
use super::tree::{Children, Node, is_zip};
use crate::course::Course;
use crate::manifest::MANIFEST_FILE;
use crate::text::{decode, plain_words};

pub(super) struct Finder<'a> {
    pub course: &'a Course,
    pub found: Vec<Submission>,
}

impl Finder<'_> {
    pub fn add(&mut self, name: &str, source: &str, node: &Node) {
        self.found.push(Submission::new(
            stem(name),
            source,
            Contents::of(self.course, name, node),
        ));
    }

    /// Decides whether a folder is one submission, or a class, or only wrapping around either.
    pub fn split(&mut self, name: &str, source: &str, children: Children, was_named: bool) {
        let is_download = |children: &Children| {
            children.contains_key(GRADESCOPE_NAMES)
                || children
                    .keys()
                    .any(|name| downloads::upload(name).is_some())
        };
        if self.is_workspace(&children) {
            return self.add(name, source, &Node::Folder(children));
        }
        let folders = children
            .iter()
            .filter(|(_, node)| !matches!(node, Node::File(_) | Node::Other));
        let inner: Vec<Contents> = folders
            .map(|(name, node)| Contents::of(self.course, name, node))
            .collect();
        let holders: Vec<&Contents> = inner
            .iter()
            .filter(|contents| !contents.parts.is_empty())
            .collect();
        let distinct: BTreeSet<&String> = holders
            .iter()
            .flat_map(|contents| contents.parts.keys())
            .collect();
        let overlap = distinct.len() < holders.iter().map(|contents| contents.parts.len()).sum();
        let all = children
            .iter()
            .map(|(name, node)| Contents::of(self.course, name, node));
        let all: Vec<Contents> = all.collect();
        let has_copies = all
            .iter()
            .any(|it| it.manifests.len() > 1 || it.parts.values().any(|copies| copies.len() > 1));
        let manifests = all
            .iter()
            .filter(|contents| !contents.manifests.is_empty())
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
        self.add(name, source, &Node::Folder(children));
        if let Some(last) = self.found.last_mut().filter(|_| spread > 1) {
            last.notes
                .push(format!("its parts were gathered from {spread} folders"));
        }
    }

    fn is_workspace(&self, children: &Children) -> bool {
        let is_lab = |(name, node): (&String, &Node)| match node {
            Node::Folder(inner) => {
                self.course.labs.iter().any(|lab| lab.name == *name) && inner.contains_key("src")
            }
            _ => false,
        };
        [MANIFEST_FILE, "Cargo.toml", "src"]
            .iter()
            .any(|mark| children.contains_key(*mark))
            || children.iter().any(is_lab)
    }

    /// Takes each thing in a folder as somebody's. Loose files go together if they have one owner.
    pub fn class(&mut self, name: &str, source: &str, children: Children, only_wraps: bool) {
        let mut listed = match children.get(GRADESCOPE_NAMES) {
            Some(Node::File(path)) => {
                downloads::gradescope(&decode(&fs::read(path).unwrap_or_default()))
            }
            _ => BTreeMap::new(),
        };
        let mut uploads: BTreeMap<String, Vec<(Upload, Node)>> = BTreeMap::new();
        let mut loose: BTreeMap<String, Contents> = BTreeMap::new();
        let (mut others, before) = (Vec::new(), self.found.len());
        for (child, node) in children {
            let inner_source = format!("{source}/{child}");
            if let Some(upload) = listed.remove(&child).or_else(|| downloads::upload(&child)) {
                uploads
                    .entry(upload.label.clone())
                    .or_default()
                    .push((upload, node));
                continue;
            }
            match node {
                Node::Folder(inner) => self.split(&child, &inner_source, inner, only_wraps),
                Node::Broken(_) => self.add(&child, &inner_source, &node),
                Node::Other => others.push(child),
                Node::File(ref stored) => match part_in(self.course, &child, stored) {
                    None if child.ends_with(".rs") => others.push(child),
                    part => {
                        let owner = part
                            .and_then(|part| owner(&child, &part.name))
                            .unwrap_or(name.into());
                        loose
                            .entry(owner)
                            .or_default()
                            .add(self.course, &child, &node);
                    }
                },
            }
        }
        for (label, files) in uploads {
            self.uploaded(&label, source, files);
        }
        for (folder, upload) in listed {
            self.uploaded(&folder, source, vec![(upload, Node::Other)]);
        }
        loose.retain(|_, contents| !contents.parts.is_empty() || !contents.answers.is_empty());
        // Beside one student's loose files, a PDF is that student's. In a class it is somebody's all.
        if self.found.len() > before || !loose.contains_key(name) {
            let is_paperwork = |name: &&String| {
                [".csv", ".xlsx", ".json", ".lock"]
                    .iter()
                    .any(|end| name.ends_with(end))
            };
            for other in others.iter().filter(|name| !is_paperwork(name)) {
                self.add(other, &format!("{source}/{other}"), &Node::Other);
            }
        }
        for (owner, contents) in loose {
            self.found
                .push(Submission::new(stem(&owner), source, contents));
        }
    }

    fn uploaded(&mut self, label: &str, source: &str, files: Vec<(Upload, Node)>) {
        let mut contents = Contents::default();
        for (upload, node) in &files {
            contents.add(self.course, &upload.file, node);
        }
        let mut submission = Submission::new(label, &format!("{source}/{label}"), contents);
        submission.late = files.iter().any(|(upload, _)| upload.late);
        submission.uploaders = files
            .into_iter()
            .next()
            .map(|(upload, _)| upload.uploaders)
            .unwrap_or_default();
        self.found.push(submission);
    }
}

fn stem(name: &str) -> &str {
    if is_zip(name) {
        &name[..name.len() - ".zip".len()]
    } else {
        name
    }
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
