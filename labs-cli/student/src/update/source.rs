//! Reads a handout, from a folder, a zip, or a workspace's record of it.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use labs_course::{Course, Error, LARGEST_FILE, Part, Result};
use labs_files::{Files, lay_out};
use labs_handout::{RECORD_FILE, Record};

const LARGEST_UNPACKED: u64 = 256 << 20;

/// How many folders may be wrapped around a handout.
const DEEPEST_WRAPPING: usize = 3;

/// One version of a handout.
pub(super) struct HandoutVersion {
    /// Its files, those of the top folder too.
    pub course: Course,
    pub record: Record,
    /// The folders in it that are no labs.
    pub strays: Vec<String>,
}

impl HandoutVersion {
    pub fn recorded(record: Record) -> Result<HandoutVersion> {
        let known = |path: &String| Some((path.clone(), record.contents(path)?.to_vec()));
        Ok(HandoutVersion {
            course: Course::new(record.paths().filter_map(known).collect())?,
            record,
            strays: Vec::new(),
        })
    }

    /// Reads the handout at `path`, for the workspace in `workspace`.
    pub fn read(path: &Path, workspace: &Path) -> Result<HandoutVersion> {
        let fault = |problem: &dyn ToString| Error::in_file(path, problem.to_string());
        let unpacked = tempfile::tempdir()?;
        let folder = if path.is_dir() {
            path
        } else {
            let zip = File::open(path)
                .map_err(|error| fault(&format!("{error}; name the handout's folder or zip")))?;
            unpack(zip, unpacked.path()).map_err(|error| {
                fault(&format!("it cannot be read as a zip ({error}); download it again, or name the handout's folder"))
            })?;
            unpacked.path()
        };
        let root = match &handouts_in(folder, DEEPEST_WRAPPING)[..] {
            [root] => root.clone(),
            [] => {
                return Err(fault(&format!(
                    "it has no {RECORD_FILE}, so it is not a complete handout; ask for the folder that \
                     `labs init` wrote, with its hidden .labs folder"
                )));
            }
            _ => {
                return Err(fault(
                    &"it holds more than one handout; name the folder of the newer one",
                ));
            }
        };
        if root.canonicalize()? == workspace.canonicalize()? {
            return Err(fault(&"that is your own workspace; name the newer handout"));
        }
        HandoutVersion::in_folder(&root).map_err(|error| fault(&error))
    }

    fn in_folder(root: &Path) -> Result<HandoutVersion> {
        let record =
            Record::read(root)?.ok_or_else(|| Error::in_file(RECORD_FILE, "it cannot be read"))?;
        let mut course = Course::open(root)?;
        let mut strays = Vec::new();
        for entry in fs::read_dir(root)? {
            let entry = entry?;
            let name = entry.file_name().to_string_lossy().into_owned();
            let is_litter = name.starts_with('.') && name != ".gitignore"
                || ["target", "__MACOSX"].contains(&&*name);
            let inside = format!("{name}/");
            if is_litter || course.files.keys().any(|path| path.starts_with(&inside)) {
                continue;
            }
            match fs::metadata(entry.path())? {
                file if file.is_file() && file.len() <= LARGEST_FILE => {
                    course.files.insert(name, fs::read(entry.path())?);
                }
                _ => strays.push(name),
            }
        }
        strays.sort();

        let needed = record
            .files
            .keys()
            .map(String::as_str)
            .chain(["Cargo.toml"]);
        if let Some(missing) = needed
            .into_iter()
            .find(|path| !course.files.contains_key(*path))
        {
            return Err(Error::in_file(
                missing,
                "it is missing, so the handout is not complete; download it again",
            ));
        }
        // A handout may be corrected by hand, but one that was worked in would pass on someone's
        // work.
        let is_work = |path: &str| {
            let is_assigned = |part: &Part| !record.solved.contains(&part.name);
            let mut labs = course.labs.iter();
            course.owner(path).is_some_and(is_assigned)
                || labs.any(|lab| path == lab.answers_file() || path == lab.own_tests_file())
        };
        let mut work = course.files.iter().filter(|(path, _)| is_work(path));
        if let Some((path, _)) = work.find(|(path, contents)| !record.is_unchanged(path, contents))
        {
            let problem = "somebody has edited it; use the handout as it came from your instructor";
            return Err(Error::in_file(path, problem));
        }
        Ok(HandoutVersion {
            course,
            record,
            strays,
        })
    }

    /// Tells whether the part `name` is assigned or solved here.
    pub fn holds(&self, name: &str) -> bool {
        self.record
            .assigned
            .iter()
            .chain(&self.record.solved)
            .any(|part| part == name)
    }

    pub fn has_lab_of(&self, path: &str) -> bool {
        self.course.package_of(path).is_some() || labs_course::is_top_file(path)
    }
}

fn handouts_in(folder: &Path, depth: usize) -> Vec<PathBuf> {
    if folder.join(RECORD_FILE).is_file() {
        return vec![folder.into()];
    }
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let folders =
        entries.filter(|entry| depth > 0 && entry.file_type().is_ok_and(|kind| kind.is_dir()));
    folders
        .flat_map(|entry| handouts_in(&entry.path(), depth - 1))
        .collect()
}

fn unpack(zip: File, folder: &Path) -> io::Result<()> {
    let mut zip = zip::ZipArchive::new(zip)?;
    let (mut files, mut room) = (Files::new(), LARGEST_UNPACKED);
    for index in 0..zip.len() {
        let entry = zip.by_index(index)?;
        let path = entry.name()?.replace('\\', "/");
        let names: Vec<&str> = path.split('/').filter(|name| *name != ".").collect();
        if path.ends_with('/')
            || names
                .iter()
                .any(|name| ["target", "__MACOSX", ".git"].contains(name))
        {
            continue;
        }
        if names
            .iter()
            .any(|name| ["", ".."].contains(name) || name.contains(':'))
        {
            return Err(io::Error::other(format!(
                "{path:?} would be unpacked outside it"
            )));
        }
        let mut contents = Vec::new();
        let size = entry.take(room + 1).read_to_end(&mut contents)? as u64;
        room = room
            .checked_sub(size)
            .ok_or_else(|| io::Error::other("it unpacks to over 256 MiB"))?;
        files.insert(names.join("/"), contents);
    }
    lay_out(folder, &files)
}
