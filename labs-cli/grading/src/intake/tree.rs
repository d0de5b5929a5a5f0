//! Reads folders and zips into one kind of tree, within limits.
//!
//! A name inside an archive never becomes a path on the disk: each file that is worth keeping is
//! unpacked under a number. So no entry can land outside the scratch folder.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use labs_document::{LARGEST_PICTURE, is_picture};
use labs_gradebook::systems::is_listing;
use serde::{Deserialize, Serialize};

use crate::folder::{holds_results, is_output};

const LARGEST_SOURCE: u64 = 1 << 20;
const LARGEST_INNER_ZIP: u64 = 512 << 20;
const MOST_ENTRIES: usize = 100_000;
const DEEPEST_ZIP: usize = 4;
const DEEPEST_FOLDER: usize = 32;

/// What is kept of a zip may be this much, plus `EXPANSION` times the size of the zip.
const BASE_ALLOWANCE: u64 = 8 << 20;
const EXPANSION: u64 = 30;

/// What an entry costs of that allowance just by being there.
const ENTRY_COST: u64 = 512;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Node {
    /// A file that may matter, and where its contents are.
    File(PathBuf),
    /// A picture, which a written answer may show.
    Picture(PathBuf),
    /// A file that cannot be graded, such as a PDF.
    Other,
    /// A folder, or a zip.
    Folder(Children),
    /// Something that could not be read, and why.
    Broken(String),
}

pub(super) type Children = BTreeMap<String, Node>;

impl Node {
    /// Calls `visit` with the path of each file that is stored for it.
    pub fn visit<E>(
        &mut self,
        visit: &mut impl FnMut(&mut PathBuf) -> Result<(), E>,
    ) -> Result<(), E> {
        match self {
            Node::File(path) | Node::Picture(path) => visit(path),
            Node::Folder(children) => children.values_mut().try_for_each(|it| it.visit(visit)),
            Node::Other | Node::Broken(_) => Ok(()),
        }
    }
}

pub(super) struct Reader {
    scratch: PathBuf,
    /// The folder that the results go to, which may be among the submissions.
    output: Option<PathBuf>,
    unpacked: usize,
}

impl Reader {
    pub fn new(scratch: &Path, output: &Path) -> io::Result<Reader> {
        let scratch = scratch.join("unpacked");
        fs::create_dir_all(&scratch)?;
        Ok(Reader {
            scratch,
            output: output.canonicalize().ok(),
            unpacked: 0,
        })
    }

    /// Reads `path`. Links below it are not followed: one could lead to somebody else's work.
    pub fn read(&mut self, path: &Path, depth: usize) -> Node {
        self.try_read(path, depth)
            .unwrap_or_else(|error| Node::Broken(error.to_string()))
    }

    /// Tells whether `node`, which was read from `path`, is a folder of grades and not of work.
    pub fn is_only_results(&self, path: &Path, node: &Node) -> bool {
        let is_empty = matches!(node, Node::Folder(children) if children.is_empty());
        self.output.as_deref() == Some(path) || is_empty && holds_results(path)
    }

    fn try_read(&mut self, path: &Path, depth: usize) -> io::Result<Node> {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let metadata = fs::symlink_metadata(path)?;
        if metadata.is_dir() {
            if depth > DEEPEST_FOLDER {
                return Err(io::Error::other(format!(
                    "its folders are over {DEEPEST_FOLDER} deep"
                )));
            }
            let mut children = Children::new();
            let has_results = holds_results(path);
            for entry in fs::read_dir(path)? {
                let (name, path) = entry.map(|entry| (entry.file_name(), entry.path()))?;
                let name = name.to_string_lossy().into_owned();
                if is_ignored_file(&name) || has_results && is_output(&name) {
                    continue;
                }
                let node = self.read(&path, depth + 1);
                if !self.is_only_results(&path, &node) {
                    children.insert(name, node);
                }
            }
            Ok(Node::Folder(children))
        } else if !metadata.is_file() {
            Err(io::Error::other(
                "it is a link or a device, which is never followed",
            ))
        } else if is_zip(&name) {
            self.unzip(path, 1, &mut (BASE_ALLOWANCE + EXPANSION * metadata.len()))
        } else if is_picture(&name) && metadata.len() <= LARGEST_PICTURE && File::open(path).is_ok()
        {
            Ok(Node::Picture(path.into()))
        } else if !may_matter(&name) {
            Ok(Node::Other)
        } else if metadata.len() > size_limit(&name) {
            Err(too_large(size_limit(&name)))
        } else {
            File::open(path).map(|_| Node::File(path.into()))
        }
    }

    fn unzip(&mut self, path: &Path, nesting: usize, allowance: &mut u64) -> io::Result<Node> {
        if nesting > DEEPEST_ZIP {
            return Err(io::Error::other(format!(
                "its zips are nested over {DEEPEST_ZIP} deep"
            )));
        }
        let unreadable = |error| io::Error::other(format!("it cannot be read as a zip ({error})"));
        let mut zip =
            zip::ZipArchive::new(io::BufReader::new(File::open(path)?)).map_err(unreadable)?;
        if zip.len() > MOST_ENTRIES {
            return Err(io::Error::other(format!(
                "it has over {MOST_ENTRIES} entries"
            )));
        }
        let mut root = Children::new();
        for index in 0..zip.len() {
            let (name, packed_size, is_link) = {
                let entry = zip.by_index_raw(index).map_err(unreadable)?;
                // Many programs write UTF-8 names without saying so.
                (
                    labs_files::text::decode(entry.name_raw()),
                    entry.compressed_size(),
                    entry.is_symlink(),
                )
            };
            let names: Vec<&str> = name
                .split(['/', '\\'])
                .filter(|name| !["", ".", ".."].contains(name))
                .collect();
            if names.is_empty()
                || names.len() > DEEPEST_FOLDER
                || names.iter().any(|name| is_ignored_file(name))
            {
                continue;
            }
            spend(allowance, ENTRY_COST + name.len() as u64)?;
            let last = names[names.len() - 1];
            let node = if name.ends_with(['/', '\\']) {
                Node::Folder(Children::new())
            } else if is_link {
                Node::Broken("it is a link, which is never followed".into())
            } else if is_zip(last) || may_matter(last) {
                // One student's zip may use up its own share of the allowance, but no more.
                let share =
                    (*allowance).min(BASE_ALLOWANCE + EXPANSION.saturating_mul(packed_size));
                let mut left = share;
                let entry = zip.by_index(index).map_err(unreadable);
                let node = entry.and_then(|entry| self.unpack(entry, last, nesting, &mut left));
                *allowance -= share - left;
                node.unwrap_or_else(|error| Node::Broken(error.to_string()))
            } else if is_picture(last) {
                // A picture that cannot be kept matters only if an answer shows it.
                let share =
                    (*allowance).min(LARGEST_SOURCE + EXPANSION.saturating_mul(packed_size));
                let mut left = share;
                let entry = zip.by_index(index).map_err(unreadable);
                let node = entry.and_then(|entry| self.unpack(entry, last, nesting, &mut left));
                *allowance -= share - left;
                match node {
                    Ok(Node::File(path)) => Node::Picture(path),
                    _ => Node::Other,
                }
            } else {
                Node::Other
            };
            insert(&mut root, &names, node);
        }
        Ok(Node::Folder(root))
    }

    fn unpack(
        &mut self,
        entry: impl Read,
        name: &str,
        nesting: usize,
        allowance: &mut u64,
    ) -> io::Result<Node> {
        self.unpacked += 1;
        let path = self.scratch.join(self.unpacked.to_string());
        let limit = size_limit(name);
        let size = io::copy(
            &mut entry.take(limit.min(*allowance) + 1),
            &mut File::create(&path)?,
        )?;
        let node = match spend(allowance, size) {
            _ if size > limit => Err(too_large(limit)),
            Err(error) => Err(error),
            Ok(()) if is_zip(name) => self.unzip(&path, nesting + 1, allowance),
            Ok(()) => return Ok(Node::File(path)),
        };
        fs::remove_file(path)?;
        node
    }
}

fn insert(folder: &mut Children, names: &[&str], node: Node) {
    let [name, rest @ ..] = names else {
        return;
    };
    match folder.get_mut(*name) {
        Some(Node::Folder(inner)) if !rest.is_empty() => insert(inner, rest, node),
        Some(Node::Folder(_)) if matches!(node, Node::Folder(ref inner) if inner.is_empty()) => {}
        // Two entries with one name are both kept.
        Some(_) => insert(
            folder,
            &[&[&*format!("{} {name}", folder.len())], rest].concat(),
            node,
        ),
        None if rest.is_empty() => _ = folder.insert(name.to_string(), node),
        None => {
            folder.insert(name.to_string(), Node::Folder(Children::new()));
            insert(folder, names, node);
        }
    }
}

fn spend(allowance: &mut u64, bytes: u64) -> io::Result<()> {
    let left = allowance.checked_sub(bytes);
    *allowance = left.unwrap_or(0);
    left.map(drop)
        .ok_or_else(|| io::Error::other(format!("it unpacks to over {EXPANSION} times its size")))
}

fn too_large(limit: u64) -> io::Error {
    io::Error::other(format!("it is larger than the limit of {} MB", limit >> 20))
}

fn size_limit(name: &str) -> u64 {
    if is_zip(name) || is_listing(name) {
        LARGEST_INNER_ZIP
    } else if is_picture(name) {
        LARGEST_PICTURE
    } else {
        LARGEST_SOURCE
    }
}

pub(super) fn is_zip(name: &str) -> bool {
    name.to_lowercase().ends_with(".zip")
}

fn may_matter(name: &str) -> bool {
    let is_source = |end: &&str| name.to_lowercase().ends_with(end);
    [".rs", ".rs.txt", ".md", ".toml"].iter().any(is_source) || is_listing(name)
}

/// Tells whether a file called `name`, among the submissions, may be somebody's work.
pub fn may_be_handed_in(name: &str) -> bool {
    may_matter(name) || is_zip(name) || name.to_lowercase().ends_with(".pdf")
}

fn is_ignored_file(name: &str) -> bool {
    name.starts_with('.') || ["target", "__MACOSX", "Thumbs.db", "desktop.ini"].contains(&name)
}
