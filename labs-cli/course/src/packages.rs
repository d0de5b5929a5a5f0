//! The crates of a course, and which of them depend on which.

use labs_files::Files;
use labs_files::text::decode;
use toml::{Table, Value};

use crate::layout::beside;
use crate::{Course, Lab};

pub(crate) const DEPENDENCY_TABLES: [&str; 3] =
    ["dependencies", "dev-dependencies", "build-dependencies"];

/// A lab, or a helper crate.
#[derive(Clone, Debug)]
pub struct Package {
    pub name: String,
    /// With a closing `/`, or nothing for the root of the course.
    pub folder: String,
    /// The names of the packages that it depends on, whether or not they are the course's.
    pub(crate) dependencies: Vec<String>,
}

/// A manifest that cannot be read is left for Cargo to explain.
fn manifest(files: &Files, folder: &str) -> Table {
    let text = files
        .get(&format!("{folder}Cargo.toml"))
        .map(|bytes| decode(bytes));
    text.and_then(|text| text.parse().ok()).unwrap_or_default()
}

/// Each dependency of `manifest`, for any system, by the name that it has there.
fn dependencies(manifest: &Table) -> impl Iterator<Item = (&String, &Value)> {
    let systems = manifest
        .get("target")
        .and_then(Value::as_table)
        .into_iter()
        .flat_map(Table::values);
    let holders = systems.filter_map(Value::as_table).chain([manifest]);
    let tables =
        holders.flat_map(|holder| DEPENDENCY_TABLES.map(|key| holder.get(key)?.as_table()));
    tables.flatten().flatten()
}

/// The names by which code can use the dependencies in the text of a `manifest`.
pub fn dependency_names(manifest: &str) -> Vec<String> {
    let manifest: Table = manifest.parse().unwrap_or_default();
    dependencies(&manifest)
        .map(|(name, _)| name.replace('-', "_"))
        .collect()
}

/// What the workspace gives for the dependency `name`, if its `own` entry leaves it to that.
fn inherited<'a>(root: &'a Table, name: &str, own: &Value) -> Option<&'a Value> {
    own.get("workspace")?;
    root.get("workspace")?.get("dependencies")?.get(name)
}

/// The name and the folder of each crate that the one in `folder` depends on by its path.
pub(crate) fn path_dependencies(files: &Files, folder: &str) -> Vec<(String, String)> {
    let (root, own) = (manifest(files, ""), manifest(files, folder));
    let place = |(name, own): (&String, &Value)| {
        let (origin, from) = inherited(&root, name, own).map_or((own, folder), |it| (it, ""));
        let path = origin
            .get("path")?
            .as_str()
            .filter(|it| std::path::Path::new(it).is_relative())?;
        Some((
            name.clone(),
            beside(from, &format!("{}/", path.trim_end_matches('/'))),
        ))
    };
    dependencies(&own).filter_map(place).collect()
}

pub(crate) fn packages_in(files: &Files) -> Vec<Package> {
    let folders = files.keys().filter_map(|path| {
        let folder = path
            .strip_suffix("Cargo.toml")
            .or(path.strip_suffix("lab.toml"))?;
        (folder.is_empty() || folder.ends_with('/')).then_some(folder)
    });
    let root = manifest(files, "");
    let package = |folder: &str| {
        let manifest = manifest(files, folder);
        let name = manifest
            .get("package")
            .and_then(|it| it.get("name")?.as_str());
        let by_folder = || folder.trim_end_matches('/').rsplit('/').next();
        let is_lab = files.contains_key(&format!("{folder}lab.toml"));
        let real_name = |(name, own): (&String, &Value)| {
            let renamed = inherited(&root, name, own).unwrap_or(own).get("package");
            renamed.and_then(Value::as_str).unwrap_or(name).to_string()
        };
        Some(Package {
            name: name.or_else(|| by_folder().filter(|_| is_lab))?.into(),
            folder: folder.into(),
            dependencies: dependencies(&manifest).map(real_name).collect(),
        })
    };
    std::collections::BTreeSet::from_iter(folders)
        .into_iter()
        .filter_map(package)
        .collect()
}

impl Course {
    /// The crate that `path` is a file of.
    pub fn package_of(&self, path: &str) -> Option<&Package> {
        let around = self
            .packages
            .iter()
            .filter(|it| path.starts_with(&it.folder));
        around.max_by_key(|it| it.folder.len())
    }

    /// The edition of Rust that `lab` is written in.
    pub fn edition_of(&self, lab: &Lab) -> String {
        let (own, root) = (
            manifest(&self.files, &lab.folder),
            manifest(&self.files, ""),
        );
        let edition = own.get("package").and_then(|it| it.get("edition"));
        let shared = || {
            root.get("workspace")?
                .get("package")?
                .get("edition")?
                .as_str()
        };
        edition
            .and_then(|it| it.as_str().or_else(shared))
            .unwrap_or("2015")
            .into()
    }

    /// The crates of `labs`, and every crate of the course that they use.
    pub fn packages_for(&self, labs: &[&Lab]) -> Vec<&Package> {
        let called = |name: &String| self.packages.iter().find(|it| it.name == *name);
        let mut found: Vec<&Package> = Vec::new();
        let mut pending: Vec<&Package> = labs
            .iter()
            .rev()
            .filter_map(|lab| called(&lab.name))
            .collect();
        let mut later = Vec::new();
        while let Some(package) = pending.pop().or_else(|| later.pop()) {
            if found.iter().all(|it| it.folder != package.folder) {
                later.extend(package.dependencies.iter().filter_map(called));
                found.push(package);
            }
        }
        found
    }
}
