//! Writes the Cargo files for a workspace that holds only some of a course's crates.

use std::collections::BTreeSet;

use labs_files::Files;
use toml_edit::{Array, DocumentMut, InlineTable, Item, TableLike, table, value};

use crate::error::{Error, Result};
use crate::{Course, Lab};

pub fn parse_toml(file: &str, text: &str) -> Result<DocumentMut> {
    text.parse().map_err(|error| Error::in_file(file, error))
}

/// The root manifest, the lock file and the manifests for `members`, each a name and a manifest.
/// What they inherit, and the versions that are locked, come from `course`.
pub fn cargo_files(course: &Course, members: Vec<(String, DocumentMut)>) -> Result<Files> {
    let names: Vec<String> = members.iter().map(|(name, _)| name.clone()).collect();
    let mut files = Files::new();
    let mut inherited = BTreeSet::new();
    for (name, mut manifest) in members {
        for key in ["dependencies", "dev-dependencies"] {
            for (dependency, source) in inner(manifest.as_table_mut(), key)
                .into_iter()
                .flat_map(TableLike::iter_mut)
            {
                if names.iter().any(|name| name == dependency.get()) {
                    *source = value(InlineTable::from_iter([(
                        "path",
                        format!("../{}", dependency.get()),
                    )]));
                } else {
                    inherited.insert(dependency.get().to_string());
                }
            }
        }
        // The examples in the documentation are not graded, and may need parts that are left blank.
        manifest.entry("lib").or_insert(table())["doctest"] = value(false);
        files.insert(format!("{name}/Cargo.toml"), manifest.to_string().into());
    }

    let mut root = parse_toml("Cargo.toml", &course.text("Cargo.toml"))?;
    root.retain(|key, _| key == "workspace");
    let workspace = root.entry("workspace").or_insert(table());
    if let Some(workspace) = workspace.as_table_mut() {
        workspace.retain(|key, _| ["package", "dependencies", "lints"].contains(&key));
    }
    if let Some(dependencies) = workspace
        .get_mut("dependencies")
        .and_then(Item::as_table_mut)
    {
        dependencies.retain(|name, _| inherited.contains(name));
        dependencies.fmt();
    }
    workspace["resolver"] = value("3");
    workspace["members"] = value(Array::from_iter(&names));
    let profile = "[profile.dev]\ndebug = \"line-tables-only\"\n";
    files.insert("Cargo.toml".into(), format!("{root}\n{profile}").into());

    // Cargo drops from a lock file what is no longer needed, and keeps the versions of the rest.
    let mut lock = parse_toml("Cargo.lock", &course.text("Cargo.lock"))?;
    if let Some(packages) = lock
        .get_mut("package")
        .and_then(Item::as_array_of_tables_mut)
    {
        let is_member = |name: &Item| names.iter().any(|member| name.as_str() == Some(member));
        packages.retain(|package| {
            package.contains_key("source") || package.get("name").is_some_and(is_member)
        });
        files.insert("Cargo.lock".into(), lock.to_string().into());
    }
    Ok(files)
}

fn inner<'a>(parent: &'a mut dyn TableLike, key: &str) -> Option<&'a mut dyn TableLike> {
    parent.get_mut(key)?.as_table_like_mut()
}

/// The files in the folders of `labs`.
pub fn files_of(course: &Course, labs: &[&Lab]) -> Files {
    let mut files = course.files.clone();
    files.retain(|path, _| {
        labs.iter()
            .any(|lab| path.starts_with(&format!("{}/", lab.name)))
    });
    files
}

/// `labs` as they are in the course, in a workspace of their own.
pub fn workspace_files(course: &Course, labs: &[&Lab]) -> Result<Files> {
    let mut files = files_of(course, labs);
    let manifest = |lab: &&Lab| {
        let file = format!("{}/Cargo.toml", lab.name);
        Ok((lab.name.clone(), parse_toml(&file, &course.text(&file))?))
    };
    files.extend(cargo_files(
        course,
        labs.iter().map(manifest).collect::<Result<_>>()?,
    )?);
    Ok(files)
}
