//! Asks Cargo for a build, and reads what came of it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use serde_json::Value;

use super::process::{Interrupt, Supervision};
use crate::course::Part;
use crate::error::Result;
use crate::text::printable;

/// A first build downloads and compiles the test libraries, perhaps on a slow laptop.
const BUILD_WALL_LIMIT: Duration = Duration::from_secs(1800);

const KEPT_BYTES: usize = 4 << 20;

/// What to build in each lab.
#[derive(Clone, Copy)]
pub(crate) enum Target<'a> {
    GradedTests,
    OwnTests,
    Example(&'a str),
}

#[derive(Debug, Default)]
pub(crate) struct Build {
    /// By lab. A lab that did not compile has none.
    pub programs: BTreeMap<String, PathBuf>,
    /// By lab, the file in which the compiler listed what it read for the lab's library.
    pub read_lists: BTreeMap<String, PathBuf>,
    pub errors: Vec<Diagnostic>,
    /// What Cargo itself said.
    pub log: String,
}

/// One error from the compiler.
#[derive(Debug)]
pub(crate) struct Diagnostic {
    pub lab: String,
    pub message: String,
    /// As the compiler shows it, with the lines that it quotes.
    pub rendered: String,
    /// The file that it is in, if any.
    pub file: Option<String>,
    pub line: u64,
    /// Every file that it points into, from the root of the workspace.
    pub files: Vec<String>,
}

/// The labs of `parts`, which are in the course's order.
pub(crate) fn labs_to_build<'a>(parts: &[&'a Part]) -> Vec<&'a str> {
    let mut labs: Vec<&str> = parts.iter().map(|part| &*part.lab).collect();
    labs.dedup();
    labs
}

/// A Cargo command that builds `target` for `labs`, each as far as it can.
pub(crate) fn build_command(root: &Path, labs: &[&str], target: Target) -> Command {
    let mut cargo = Command::new("cargo");
    cargo.current_dir(root).args([
        "build",
        "--keep-going",
        "--message-format=json",
        "--color=never",
    ]);
    cargo.args(match target {
        Target::GradedTests => ["--test", "parts"],
        Target::OwnTests => ["--test", "mine"],
        Target::Example(name) => ["--example", name],
    });
    for lab in labs {
        cargo.args(["--package", lab]);
    }
    cargo
}

pub(crate) fn run_build(
    cargo: &mut Command,
    own_group: bool,
    interrupt: Interrupt,
) -> Result<Build> {
    let supervision = Supervision {
        wall_limit: BUILD_WALL_LIMIT,
        idle_limit: Duration::MAX,
        kept_bytes: KEPT_BYTES,
        input: "",
        own_group,
        interrupt,
    };
    let finished = supervision.run(cargo)?;
    let is_news = |line: &&str| {
        let verb = line.split_whitespace().next().unwrap_or_default();
        ![
            "Compiling",
            "Downloading",
            "Downloaded",
            "Blocking",
            "Finished",
        ]
        .contains(&verb)
    };
    let mut build = Build {
        log: printable(
            &finished
                .stderr
                .lines()
                .filter(is_news)
                .collect::<Vec<_>>()
                .join("\n"),
        ),
        ..Build::default()
    };
    for line in finished.stdout.lines() {
        if let Ok(event) = serde_json::from_str(line) {
            build.note(&event);
        }
    }
    // Crates compile side by side, so their errors arrive in any order.
    build.errors.sort_by(|a, b| a.lab.cmp(&b.lab));
    Ok(build)
}

impl Build {
    fn note(&mut self, event: &Value) -> Option<()> {
        let folder = Path::new(event["manifest_path"].as_str()?).parent()?;
        let lab = folder.file_name()?.to_string_lossy().into_owned();
        let message = &event["message"];
        if let Some(program) = event["executable"].as_str() {
            self.programs.insert(lab, program.into());
        } else if event["reason"] == "compiler-artifact" {
            let mut products = event["filenames"]
                .as_array()?
                .iter()
                .filter_map(Value::as_str);
            let metadata = Path::new(products.find(|name| name.ends_with(".rmeta"))?);
            let stem = metadata.file_stem()?.to_str()?.strip_prefix("lib")?;
            self.read_lists
                .insert(lab, metadata.with_file_name(format!("{stem}.d")));
        } else if message["level"] == "error" {
            let mut files = Vec::new();
            collect_files(message, &mut files);
            let primary = message["spans"]
                .as_array()?
                .iter()
                .find(|span| span["is_primary"] == true);
            self.errors.push(Diagnostic {
                lab,
                message: printable(message["message"].as_str()?),
                rendered: printable(message["rendered"].as_str()?),
                file: primary
                    .and_then(|span| span["file_name"].as_str())
                    .map(|name| name.replace('\\', "/")),
                line: primary
                    .and_then(|span| span["line_start"].as_u64())
                    .unwrap_or(1),
                files,
            });
        }
        Some(())
    }
}

fn collect_files(value: &Value, files: &mut Vec<String>) {
    files.extend(
        value["file_name"]
            .as_str()
            .map(|name| name.replace('\\', "/")),
    );
    match value {
        Value::Array(items) => items.iter().for_each(|item| collect_files(item, files)),
        Value::Object(fields) => fields
            .values()
            .for_each(|field| collect_files(field, files)),
        _ => {}
    }
}
