//! The course's settings for the compiler, from the profiles in its `Cargo.toml`.

use std::collections::BTreeSet;

use toml::{Table, Value};

use crate::Course;

/// The settings that can change what a test finds, with what Cargo takes if nothing is said.
const DECISIVE: [(&str, &str); 3] = [
    ("opt-level", "0"),
    ("debug-assertions", "true"),
    ("overflow-checks", "true"),
];

impl Course {
    /// The value of each setting that can change a verdict, as `cargo test` would take it for
    /// `package` on a computer with no settings of its own.
    pub fn settings_for(&self, package: &str) -> Vec<(&'static str, String)> {
        let root = self.toml("Cargo.toml").unwrap_or_default();
        let profile = |name| root.get("profile")?.get(name);
        let own = |name| profile(name)?.get("package")?.get(package);
        let strongest_first = [own("test"), own("dev"), profile("test"), profile("dev")];
        let setting = |(key, default): (&'static str, &str)| {
            let value = strongest_first
                .iter()
                .flatten()
                .find_map(|table| table.get(key));
            (
                key,
                value.map_or(default.into(), |it| it.to_string().replace('"', "")),
            )
        };
        DECISIVE.map(setting).into()
    }

    /// The profiles, for a workspace that has only the crates called `members`. Cargo would warn
    /// of a setting for a package that it does not build.
    pub(crate) fn profiles_for(&self, members: &[&str]) -> Table {
        let root = self.toml("Cargo.toml").unwrap_or_default();
        let mut profiles = root
            .get("profile")
            .and_then(Value::as_table)
            .cloned()
            .unwrap_or_default();
        let built = self.locked_for(members);
        let is_built = |name: &str| match &built {
            _ if name == "*" || members.contains(&name) => true,
            Some(built) => built.contains(name.split(['@', ':']).next().unwrap_or(name)),
            None => self.packages.iter().all(|package| package.name != name),
        };
        let is_empty = |value: &Value| value.as_table().is_some_and(Table::is_empty);
        for profile in profiles.iter_mut().filter_map(|(_, it)| it.as_table_mut()) {
            if let Some(packages) = profile.get_mut("package").and_then(Value::as_table_mut) {
                packages.retain(|name, _| is_built(name));
            }
            profile.retain(|_, value| !is_empty(value));
        }
        profiles.retain(|_, profile| !is_empty(profile));
        if let Value::Table(dev) = profiles.entry("dev").or_insert(Table::new().into()) {
            dev.entry("debug").or_insert("line-tables-only".into());
        }
        profiles
    }

    /// The names of all that the lock file has for `members`, if there is one.
    fn locked_for(&self, members: &[&str]) -> Option<BTreeSet<String>> {
        let lock = self.toml("Cargo.lock").ok()?;
        let packages = lock.get("package")?.as_array()?;
        let mut found = BTreeSet::new();
        let mut pending = members.to_vec();
        while let Some(name) = pending.pop() {
            if found.insert(name.to_string()) {
                let called = packages
                    .iter()
                    .filter(|it| it.get("name").and_then(Value::as_str) == Some(name));
                let used = called
                    .filter_map(|it| it.get("dependencies")?.as_array())
                    .flatten();
                pending.extend(used.filter_map(|it| it.as_str()?.split(' ').next()));
            }
        }
        Some(found)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_packages_own_setting_comes_before_a_profiles_and_test_before_dev() {
        let root = "[profile.dev]\noverflow-checks = false\nopt-level = 1\n[profile.test]\nopt-level = 2\n\
                    [profile.dev.package]\na.opt-level = 's'\n'*'.debug-assertions = false";
        let course = Course::from_files(&[("Cargo.toml", root.as_bytes())]).unwrap();
        let values = |name| Vec::from_iter(course.settings_for(name).into_iter().map(|it| it.1));
        assert_eq!(values("a"), ["s", "true", "false"]);
        assert_eq!(values("b"), ["2", "true", "false"]);
    }
}
