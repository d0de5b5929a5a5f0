//! Writes the Cargo files for a workspace that holds only some of a course's crates.

use std::collections::BTreeSet;

use labs_files::Files;
use labs_files::text::decode;
use toml_edit::{
    Array, ArrayOfTables, DocumentMut, InlineTable, Item, Table, TableLike, table, value,
};

use crate::packages::DEPENDENCY_TABLES;
use crate::{Course, Error, Lab, Result, is_top_file};

/// A crate of a workspace that is being written.
pub struct Member {
    pub name: String,
    /// With a closing `/`, or nothing for the root.
    pub folder: String,
    pub manifest: DocumentMut,
}

pub fn parse_toml(file: &str, text: &str) -> Result<DocumentMut> {
    text.parse().map_err(|error| Error::in_file(file, error))
}

/// The files of `labs`, those of the helper crates that they use, and the top files.
pub fn files_of(course: &Course, labs: &[&Lab]) -> Files {
    let packages = course.packages_for(labs);
    let is_wanted = |path: &&String| {
        let holder = course.package_of(path);
        is_top_file(path)
            || holder.is_some_and(|holder| packages.iter().any(|it| it.folder == holder.folder))
    };
    let paths = course.files.keys().filter(is_wanted);
    paths
        .map(|path| (path.clone(), course.files[path].clone()))
        .collect()
}

/// `labs` as they are in the course, in a workspace of their own.
pub fn workspace_files(course: &Course, labs: &[&Lab]) -> Result<Files> {
    let mut files = files_of(course, labs);
    let mut members = Vec::new();
    for package in course.packages_for(labs) {
        let file = format!("{}Cargo.toml", package.folder);
        let mut manifest = parse_toml(&file, &course.text(&file))?;
        // Cargo stops at the first program that fails, and would take the student's own first.
        if files.contains_key(&format!("{}tests/mine.rs", package.folder)) {
            target_entry(&mut manifest, "test", "mine")["test"] = value(false);
        }
        members.push(Member {
            name: package.name.clone(),
            folder: package.folder.clone(),
            manifest,
        });
    }
    files.extend(cargo_files(course, members)?);
    Ok(files)
}

/// Lets `edit` change the manifest of `lab` among `files`.
pub fn edit_manifest(
    files: &mut Files,
    lab: &Lab,
    edit: impl FnOnce(&mut DocumentMut),
) -> Result<()> {
    let file = lab.manifest_file();
    let mut manifest = parse_toml(
        &file,
        &decode(files.get(&file).map_or(&[][..], Vec::as_slice)),
    )?;
    edit(&mut manifest);
    files.insert(file, manifest.to_string().into());
    Ok(())
}

/// The `[[bin]]` or `[[test]]` called `name`. It is added if there is none.
pub fn target_entry<'a>(manifest: &'a mut DocumentMut, kind: &str, name: &str) -> &'a mut Table {
    let list = manifest
        .remove(kind)
        .and_then(|it| it.into_array_of_tables().ok());
    let mut list: ArrayOfTables = list.unwrap_or_default();
    let is_it = |entry: &Table| entry.get("name").and_then(Item::as_str) == Some(name);
    let place = list.iter().position(is_it);
    let place = place.unwrap_or_else(|| {
        list.push(Table::from_iter([("name", name)]));
        list.len() - 1
    });
    manifest[kind] = Item::ArrayOfTables(list);
    manifest[kind][place]
        .as_table_mut()
        .expect("the list holds tables")
}

/// The root manifest, the lock file and the manifests for `members`. What they inherit, the
/// profiles, and the versions that are locked come from `course`.
pub fn cargo_files(course: &Course, mut members: Vec<Member>) -> Result<Files> {
    let places: Vec<(String, String)> = members
        .iter()
        .map(|it| (it.name.clone(), it.folder.clone()))
        .collect();
    let names: Vec<&str> = places.iter().map(|(name, _)| &**name).collect();
    let mut root = parse_toml("Cargo.toml", &course.text("Cargo.toml"))?;
    let shared = root
        .get("workspace")
        .and_then(|it| it.get("dependencies"))
        .cloned();
    let mut inherited = BTreeSet::new();
    for member in &mut members {
        point_at_members(
            member,
            &places,
            &shared.clone().unwrap_or_default(),
            &mut inherited,
        );
    }

    match members.iter().position(|member| member.folder.is_empty()) {
        Some(at) => root = members.remove(at).manifest,
        None => root.retain(|key, _| ["workspace", "patch"].contains(&key)),
    }
    root.remove("profile");
    let has_package = root.contains_key("package");
    if let Some(workspace) = root.entry("workspace").or_insert(table()).as_table_mut() {
        workspace.retain(|key, _| ["package", "dependencies", "lints", "resolver"].contains(&key));
        if let Some(dependencies) = workspace
            .get_mut("dependencies")
            .and_then(Item::as_table_mut)
        {
            dependencies.retain(|name, _| inherited.contains(name));
            dependencies.fmt();
        }
        if !has_package {
            workspace.entry("resolver").or_insert(value("3"));
        }
        let folders = members.iter().map(|it| it.folder.trim_end_matches('/'));
        workspace["members"] = value(Array::from_iter(folders));
    }
    let profiles = toml::Table::from_iter([("profile".into(), course.profiles_for(&names).into())]);

    let mut files = Files::from([("Cargo.toml".into(), format!("{root}\n{profiles}").into())]);
    files.extend(members.iter().map(|it| {
        (
            format!("{}Cargo.toml", it.folder),
            it.manifest.to_string().into(),
        )
    }));
    // Cargo drops from a lock file what is no longer needed, and keeps the versions of the rest.
    let mut lock = parse_toml("Cargo.lock", &course.text("Cargo.lock"))?;
    if let Some(packages) = lock
        .get_mut("package")
        .and_then(Item::as_array_of_tables_mut)
    {
        let is_member = |name: &Item| name.as_str().is_some_and(|name| names.contains(&name));
        packages.retain(|package| {
            package.contains_key("source") || package.get("name").is_some_and(is_member)
        });
        files.insert("Cargo.lock".into(), lock.to_string().into());
    }
    Ok(files)
}

/// Makes `member` find each crate of `places` by its path. The names of its other dependencies go
/// into `inherited`.
fn point_at_members(
    member: &mut Member,
    places: &[(String, String)],
    shared: &Item,
    inherited: &mut BTreeSet<String>,
) {
    let folder = &member.folder;
    let mut edit = |holder: &mut dyn TableLike| {
        let tables = holder
            .iter_mut()
            .filter(|(key, _)| DEPENDENCY_TABLES.contains(&key.get()));
        for (name, own) in tables
            .filter_map(|(_, it)| it.as_table_like_mut())
            .flat_map(TableLike::iter_mut)
        {
            let origin = own.get("workspace").and_then(|_| shared.get(name.get()));
            let keys = [origin, Some(own)]
                .into_iter()
                .flatten()
                .filter_map(Item::as_table_like);
            let keys = keys
                .flat_map(TableLike::iter)
                .filter(|(key, _)| !["workspace", "version"].contains(key));
            let mut source = InlineTable::from_iter(
                keys.filter_map(|(key, it)| Some((key, it.as_value()?.clone()))),
            );
            let package = source
                .get("package")
                .and_then(|it| it.as_str())
                .unwrap_or(name.get());
            match places.iter().find(|(name, _)| name == package) {
                Some((_, place)) => {
                    let path = format!("{}{place}", "../".repeat(folder.matches('/').count()));
                    source.insert("path", path.trim_end_matches('/').into());
                    source.fmt();
                    *own = value(source);
                }
                None => _ = inherited.insert(name.get().into()),
            }
        }
    };
    edit(member.manifest.as_table_mut());
    let systems = member
        .manifest
        .get_mut("target")
        .and_then(Item::as_table_like_mut);
    for (_, system) in systems.into_iter().flat_map(TableLike::iter_mut) {
        system.as_table_like_mut().into_iter().for_each(&mut edit);
    }
}
