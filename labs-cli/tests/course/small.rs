//! Small courses that need no library, each written as one text.

use std::process::Command;

use serde_json::Value;

use crate::class::Class;
use crate::support::{Run, run};

/// The files in `text`, in which a line `--- PATH` starts each.
pub fn files_in(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let files = text.split("--- ").filter_map(|file| file.split_once('\n'));
    files
        .map(|(path, text)| (path.trim(), text))
        .filter(|(path, _)| !path.is_empty())
}

/// A workspace of one crate, `lab`, whose other files are in `text`.
pub fn one_lab(text: &str) -> Class {
    let class = Class::new();
    class.put(
        "course/Cargo.toml",
        "[workspace]\nresolver = '3'\nmembers = ['lab']\n",
    );
    class.put(
        "course/lab/Cargo.toml",
        "[package]\nname = 'lab'\nversion = '0.1.0'\nedition = '2024'\n",
    );
    class.put_all("course/lab", text);
    class
}

impl Class {
    pub fn put_all(&self, folder: &str, text: &str) {
        for (path, text) in files_in(text) {
            self.put(&format!("{folder}/{path}"), text);
        }
    }

    /// Runs a command that must succeed.
    pub fn must(&self, arguments: &str) -> Run {
        let run = self.labs(arguments);
        assert_eq!(run.code, 0, "labs {arguments}\n{run}");
        run
    }

    /// A command for `labs` in `folder`, with a build folder that the class's workspaces share.
    pub fn command_in(&self, folder: &str, arguments: &str) -> Command {
        let mut labs = self.command(arguments);
        labs.current_dir(self.path(folder))
            .env("CARGO_TARGET_DIR", self.path("target"));
        labs
    }

    /// The parts of `labs check --format json` in `folder`.
    pub fn check(&self, folder: &str) -> Vec<Value> {
        let report = run(&mut self.command_in(folder, "check --format json"), b"").json();
        report["parts"].as_array().unwrap().clone()
    }

    /// `name status points` for each part that `labs check` finds in `folder`.
    pub fn standings(&self, folder: &str) -> Vec<String> {
        let line = |part: &Value| {
            format!(
                "{} {} {}",
                part["name"],
                part["status"],
                part["points"].as_f64().unwrap()
            )
        };
        self.check(folder)
            .iter()
            .map(|part| line(part).replace('"', ""))
            .collect()
    }

    /// Runs plain Cargo in `folder`.
    pub fn cargo(&self, folder: &str, arguments: &str) -> Run {
        let mut cargo = Command::new("cargo");
        cargo
            .current_dir(self.path(folder))
            .env_remove("CARGO_TARGET_DIR");
        run(cargo.args(arguments.split(' ')), b"")
    }
}
