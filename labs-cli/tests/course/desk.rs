//! A student's workspace to try things in.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use crate::solutions::{file_of, put, solution};
use crate::support::{Run, command, run};

/// All desks share one build folder, so that the test libraries are compiled once. They take
/// turns, and each is written during its turn, so that Cargo never takes one for another.
pub struct Desk {
    pub root: PathBuf,
    _folder: TempDir,
    _turn: File,
}

impl Desk {
    /// Runs `labs init` with `arguments`.
    pub fn new(arguments: &str) -> Desk {
        let turn = File::create(Path::new(env!("CARGO_TARGET_TMPDIR")).join("desk.lock")).unwrap();
        turn.lock().unwrap();
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().join("mes devoirs à rendre");
        let init = run(
            command()
                .arg("init")
                .arg(&root)
                .args(arguments.split_whitespace()),
            b"",
        );
        assert_eq!(init.code, 0, "{init}");
        Desk {
            root,
            _folder: folder,
            _turn: turn,
        }
    }

    pub fn here(&self, mut command: Command) -> Command {
        command
            .current_dir(&self.root)
            .env("INSTA_UPDATE", "no")
            .env_remove("RUST_BACKTRACE");
        command.env(
            "CARGO_TARGET_DIR",
            Path::new(env!("CARGO_TARGET_TMPDIR")).join("desk"),
        );
        command
    }

    pub fn labs(&self, arguments: &str) -> Run {
        run(self.here(command()).args(arguments.split_whitespace()), b"")
    }

    pub fn cargo(&self, arguments: &str) -> Run {
        run(
            self.here(Command::new("cargo"))
                .args(arguments.split_whitespace()),
            b"",
        )
    }

    pub fn write(&self, part: &str, source: impl AsRef<[u8]>) {
        put(self.root.join(file_of(part)), source);
    }

    pub fn solve(&self, parts: &[&str]) {
        parts
            .iter()
            .for_each(|part| self.write(part, solution(part)));
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.root.join(path)).unwrap()
    }

    /// Runs `labs check`, and gives `name status` for each part, with whatever blocks it.
    pub fn statuses(&self, names: &str) -> Vec<String> {
        let report = self.labs(&format!("check {names} --format json")).json();
        let line = |part: &serde_json::Value| {
            let words = ["name", "status", "blocked_by"].map(|key| part[key].as_str());
            words.into_iter().flatten().collect::<Vec<_>>().join(" ")
        };
        report["parts"]
            .as_array()
            .unwrap()
            .iter()
            .map(line)
            .collect()
    }
}

/// The path of each file under `folder`, and its contents as text.
pub fn files_under(folder: &Path) -> Vec<(String, String)> {
    let mut files = Vec::new();
    for path in fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path())
    {
        let name = path.file_name().unwrap().to_string_lossy().into_owned();
        if path.is_dir() {
            files.extend(
                files_under(&path)
                    .into_iter()
                    .map(|(inner, text)| (format!("{name}/{inner}"), text)),
            );
        } else {
            files.push((
                name,
                String::from_utf8_lossy(&fs::read(path).unwrap()).into(),
            ));
        }
    }
    files.sort();
    files
}
