//! The targets of a crate: those that its manifest declares, and those that Cargo finds itself.

use labs_files::Files;
use labs_files::text::decode;
use toml::{Table, Value};

use super::{Suite, beside};
use crate::Lab;

/// A library, a program or an integration test.
#[derive(Clone, Debug)]
pub struct Target {
    pub suite: Suite,
    /// As code names it, for a library.
    pub name: String,
    /// Its first file, from the root of the course.
    pub root: String,
    /// Whether `cargo test` runs its tests, and the examples in its documentation.
    pub is_tested: bool,
    pub has_doc_tests: bool,
    /// Whether Rust's own harness runs them. Otherwise it is one plain program.
    pub has_harness: bool,
}

/// The targets of `lab`, but for the student's own tests and what needs a feature that is off.
pub(super) fn targets_of(files: &Files, lab: &Lab) -> Vec<Target> {
    let text = files.get(&lab.manifest_file()).map(|bytes| decode(bytes));
    let manifest = Value::Table(text.and_then(|text| text.parse().ok()).unwrap_or_default());
    let nothing = Value::Table(Table::new());
    let target = |suite: Suite, name: &str, default: &str, keys: &Value| {
        let is_on = |key| keys.get(key).and_then(Value::as_bool).unwrap_or(true);
        let path = keys.get("path").and_then(Value::as_str).unwrap_or(default);
        let root = beside(&lab.manifest_file(), path);
        let is_built = files.contains_key(&root) && has_its_features(&manifest, keys);
        is_built.then(|| Target {
            has_doc_tests: suite == Suite::Library && is_on("doctest"),
            suite,
            name: name.into(),
            root,
            is_tested: is_on("test"),
            has_harness: is_on("harness"),
        })
    };

    let library = manifest.get("lib").unwrap_or(&nothing);
    let name = name_in(library).unwrap_or(&lab.name).replace('-', "_");
    let mut targets = Vec::from_iter(target(Suite::Library, &name, "src/lib.rs", library));
    for (kind, folder) in [("bin", "src/bin/"), ("test", "tests/")] {
        let suite = if kind == "bin" {
            Suite::Program
        } else {
            Suite::Integration
        };
        let mut found = found_in(files, lab, folder);
        if kind == "bin" && files.contains_key(&lab.path("src/main.rs")) {
            found.push((&lab.name, "src/main.rs"));
        }
        let declared = manifest.get(kind).and_then(Value::as_array);
        let mut of_kind = Vec::new();
        for keys in declared.into_iter().flatten() {
            let name = name_in(keys).unwrap_or_default();
            let path = keys.get("path").and_then(Value::as_str);
            let default = found.iter().find(|it| it.0 == name).map_or("", |it| it.1);
            of_kind.extend(target(suite(name.into()), name, default, keys));
            found.retain(|it| it.0 != name && Some(it.1) != path);
        }
        let package = manifest.get("package").unwrap_or(&nothing);
        if package.get(format!("auto{kind}s")) != Some(&Value::Boolean(false)) {
            let found = found.into_iter();
            of_kind.extend(
                found.filter_map(|(name, path)| target(suite(name.into()), name, path, &nothing)),
            );
        }
        of_kind.sort_by(|a, b| a.name.cmp(&b.name));
        targets.append(&mut of_kind);
    }
    targets.retain(|target| target.root != lab.own_tests_file());
    targets
}

fn name_in(keys: &Value) -> Option<&str> {
    keys.get("name")?.as_str()
}

/// The name and the path in `lab` of each target that Cargo finds in `folder`.
fn found_in<'a>(files: &'a Files, lab: &Lab, folder: &str) -> Vec<(&'a str, &'a str)> {
    let target = |path: &'a String| {
        let inner = lab.inner(path)?;
        let rest = inner.strip_prefix(folder)?;
        let name = rest.strip_suffix("/main.rs").or(rest.strip_suffix(".rs"))?;
        (!name.contains('/')).then_some((name, inner))
    };
    files.keys().filter_map(target).collect()
}

/// Tells whether each feature that a target requires is on by default.
fn has_its_features(manifest: &Value, target: &Value) -> bool {
    fn names(list: Option<&Value>) -> impl Iterator<Item = &str> {
        let list = list.and_then(Value::as_array).into_iter().flatten();
        list.filter_map(Value::as_str)
    }

    let mut on = vec!["default"];
    let mut at = 0;
    while let Some(feature) = on.get(at) {
        let implied = names(manifest.get("features").and_then(|it| it.get(*feature)));
        on.extend(Vec::from_iter(implied.filter(|name| !on.contains(name))));
        at += 1;
    }
    names(target.get("required-features")).all(|name| on.contains(&name))
}
