//! Writes the Cargo files for a workspace that holds only some of a course's crates.

use std::collections::BTreeSet;

use toml::{Table, Value};

use crate::course::Course;
use crate::error::Result;
use crate::files::Files;

const DEPENDENCY_TABLES: [&str; 2] = ["dependencies", "dev-dependencies"];

/// The root manifest, the lock file and the manifests for `members`, each a name and a manifest.
/// What they inherit, and the versions that are locked, come from `course`.
pub(crate) fn cargo_files(course: &Course, members: Vec<(String, Table)>) -> Result<Files> {
    let names: Vec<String> = members.iter().map(|(name, _)| name.clone()).collect();
    let mut files = Files::new();
    let mut used = BTreeSet::new();
    for (name, mut manifest) in members {
        for key in DEPENDENCY_TABLES {
            for (dependency, source) in table(&mut manifest, key) {
                if names.contains(dependency) {
                    *source =
                        Table::from_iter([("path".into(), format!("../{dependency}").into())])
                            .into();
                } else {
                    used.insert(dependency.clone());
                }
            }
        }
        // The examples in the documentation are not graded, and may need parts that are left blank.
        table(&mut manifest, "lib").insert("doctest".into(), false.into());
        manifest.retain(|_, value| value.as_table().is_none_or(|table| !table.is_empty()));
        files.insert(format!("{name}/Cargo.toml"), manifest.to_string().into());
    }

    let mut workspace = std::mem::take(table(&mut course.toml("Cargo.toml")?, "workspace"));
    workspace.retain(|key, _| ["package", "dependencies", "lints"].contains(&key));
    table(&mut workspace, "dependencies").retain(|name, _| used.contains(name));
    workspace.insert("members".into(), names.clone().into());
    workspace.insert("resolver".into(), "3".into());
    let root = Table::from_iter([("workspace".into(), workspace.into())]);
    let profile = "[profile.dev]\ndebug = \"line-tables-only\"\n";
    files.insert("Cargo.toml".into(), format!("{root}\n{profile}").into());

    if course.files.contains_key("Cargo.lock") {
        files.insert(
            "Cargo.lock".into(),
            pruned_lock(course.toml("Cargo.lock")?, &names).into(),
        );
    }
    Ok(files)
}

/// The table under `key`, which is made if it is missing.
fn table<'a>(parent: &'a mut Table, key: &str) -> &'a mut Table {
    let value = parent.entry(key).or_insert(Table::new().into());
    if !value.is_table() {
        *value = Table::new().into();
    }
    value.as_table_mut().expect("it has just been made a table")
}

/// Keeps only the packages that `roots` depend on.
fn pruned_lock(mut lock: Table, roots: &[String]) -> String {
    let Some(Value::Array(packages)) = lock.get_mut("package") else {
        return lock.to_string();
    };
    let field = |package: &Value, key| package.get(key).and_then(Value::as_str).map(String::from);
    let mut kept = vec![false; packages.len()];
    let mut pending = roots.to_vec();
    // A dependency is written as its name, and then its version if there is more than one.
    while let Some(wanted) = pending.pop() {
        let mut words = wanted.split(' ').map(String::from);
        let (name, version) = (words.next(), words.next());
        for (package, kept) in packages.iter().zip(&mut kept) {
            let fits = version.is_none() || field(package, "version") == version;
            if field(package, "name") == name && fits && !std::mem::replace(kept, true) {
                let dependencies = package.get("dependencies").and_then(Value::as_array);
                pending.extend(
                    dependencies
                        .into_iter()
                        .flatten()
                        .filter_map(Value::as_str)
                        .map(String::from),
                );
            }
        }
    }
    let mut kept = kept.into_iter();
    packages.retain(|_| kept.next() == Some(true));
    lock.to_string()
}
