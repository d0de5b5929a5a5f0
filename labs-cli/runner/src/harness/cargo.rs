//! Asks Cargo for a build, and reads what came of it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use cargo_metadata::diagnostic::{self, DiagnosticLevel, DiagnosticSpan};
use cargo_metadata::{Artifact, Message};
use labs_course::{Part, Result};
use labs_files::text::printable;

use super::process::{Interrupt, Supervision};

/// A first build downloads and compiles the test libraries, perhaps on a slow laptop.
const BUILD_WALL_LIMIT: Duration = Duration::from_secs(1800);

const KEPT_BYTES: usize = 4 << 20;

/// What to build in each lab.
#[derive(Clone, Copy)]
pub enum Target<'a> {
    GradedTests,
    OwnTests,
    Example(&'a str),
}

#[derive(Debug, Default)]
pub struct Build {
    /// By lab, the test program or the example. A lab that did not compile has none.
    pub programs: BTreeMap<String, PathBuf>,
    /// Each lab with each program of its own, such as that of `src/main.rs`.
    pub binaries: Vec<(String, PathBuf)>,
    /// By lab, the file in which the compiler listed what it read for the lab's library.
    pub read_lists: BTreeMap<String, PathBuf>,
    pub errors: Vec<Diagnostic>,
    pub warnings: Vec<Diagnostic>,
    /// What Cargo itself said.
    pub log: String,
}

/// One error or warning from the compiler.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub lab: String,
    pub message: String,
    /// As the compiler shows it, with the lines that it quotes.
    pub rendered: String,
    /// The file that it is in, if any. For one in a macro, the file that calls the macro.
    pub file: Option<String>,
    pub line: u64,
    /// Every file that it points into, from the root of the workspace.
    pub files: Vec<String>,
}

/// The labs of `parts`, which are in the course's order.
pub fn labs_to_build<'a>(parts: &[&'a Part]) -> Vec<&'a str> {
    let mut labs: Vec<&str> = parts.iter().map(|part| &*part.lab).collect();
    labs.dedup();
    labs
}

/// A Cargo command that builds `target` for `labs`, each as far as it can.
pub fn build_command(root: &Path, labs: &[&str], target: Target) -> Command {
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

pub fn run_build(cargo: &mut Command, is_grading: bool, interrupt: Interrupt) -> Result<Build> {
    let supervision = Supervision {
        wall_limit: BUILD_WALL_LIMIT,
        idle_limit: Duration::MAX,
        allowance: None,
        kept_bytes: KEPT_BYTES,
        input: "",
        own_group: is_grading,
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
    for message in Message::parse_stream(finished.stdout.as_bytes()).flatten() {
        match message {
            Message::CompilerArtifact(artifact) => _ = build.add_artifact(artifact),
            Message::CompilerMessage(said) => {
                build.add_diagnostic(&said.package_id.repr, said.message)
            }
            _ => {}
        }
    }
    // Crates compile side by side, so their errors arrive in any order.
    build.errors.sort_by(|a, b| a.lab.cmp(&b.lab));
    Ok(build)
}

/// The files in one of the compiler's lists of what it read, which has a line `PATH:` for each.
pub fn files_listed(list: &Path) -> Vec<String> {
    let list = std::fs::read(list).unwrap_or_default();
    let list = String::from_utf8_lossy(&list);
    let paths = list
        .lines()
        .filter(|line| !line.starts_with("# "))
        .filter_map(|line| line.strip_suffix(':'));
    paths
        .map(|path| path.replace("\\ ", " ").replace('\\', "/"))
        .collect()
}

impl Build {
    fn add_artifact(&mut self, artifact: Artifact) -> Option<()> {
        let lab = package_name(&artifact.package_id.repr);
        match artifact.executable {
            Some(binary) if artifact.target.is_bin() => self.binaries.push((lab, binary.into())),
            Some(program) => _ = self.programs.insert(lab, program.into()),
            None => {
                let metadata = artifact
                    .filenames
                    .iter()
                    .find(|file| file.extension() == Some("rmeta"))?;
                let stem = metadata.file_stem()?.strip_prefix("lib")?;
                self.read_lists
                    .insert(lab, metadata.with_file_name(format!("{stem}.d")).into());
            }
        }
        Some(())
    }

    fn add_diagnostic(&mut self, package: &str, said: diagnostic::Diagnostic) {
        let list = match said.level {
            DiagnosticLevel::Error | DiagnosticLevel::Ice => &mut self.errors,
            DiagnosticLevel::Warning => &mut self.warnings,
            _ => return,
        };
        let primary = said.spans.iter().find(|span| span.is_primary);
        let place = primary.and_then(|span| expansions(span).last());
        let spans = said
            .spans
            .iter()
            .chain(said.children.iter().flat_map(|note| &note.spans));
        let with_definition = |span| {
            let definition = |span: &'_ DiagnosticSpan| {
                Some(file_of(span.expansion.as_ref()?.def_site_span.as_ref()?))
            };
            [Some(file_of(span)), definition(span)]
        };
        list.push(Diagnostic {
            lab: package_name(package),
            message: printable(&said.message),
            rendered: printable(said.rendered.as_ref().unwrap_or(&said.message)),
            file: place.map(file_of),
            line: place.map_or(1, |span| span.line_start as u64),
            files: spans
                .flat_map(expansions)
                .flat_map(with_definition)
                .flatten()
                .collect(),
        });
    }
}

/// `span`, then the call of the macro that it came from, and so on outward.
fn expansions(span: &DiagnosticSpan) -> impl Iterator<Item = &DiagnosticSpan> {
    std::iter::successors(Some(span), |span| Some(&span.expansion.as_ref()?.span))
}

fn file_of(span: &DiagnosticSpan) -> String {
    span.file_name.replace('\\', "/")
}

/// Cargo writes `URL#name@version`, and leaves out a name that is also the end of the URL.
fn package_name(id: &str) -> String {
    let (url, fragment) = id.rsplit_once('#').unwrap_or((id, ""));
    let folder = url.rsplit('/').next().unwrap_or(url);
    fragment
        .split_once('@')
        .map_or(folder, |(name, _)| name)
        .into()
}
