//! Asks Cargo for a build, and reads what came of it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use cargo_metadata::diagnostic::{self, DiagnosticLevel, DiagnosticSpan};
use cargo_metadata::{Artifact, Message};
use labs_course::{Course, Error, Part, Result, Suite};
use labs_files::fingerprint;
use labs_files::text::printable;

use super::panic::TestLines;
use super::process::{Ending, Finished, Interrupt, Supervision};

/// A first build downloads and compiles the test libraries, perhaps on a slow laptop.
const BUILD_WALL_LIMIT: Duration = Duration::from_secs(1800);

const KEPT_BYTES: usize = 4 << 20;

/// How often something is started that is then ended from outside.
pub(crate) const TRIES: usize = 3;

/// What to build in each lab.
#[derive(Clone, Copy)]
pub enum Target<'a> {
    /// The test programs that `cargo test` would run.
    Tests,
    OwnTests,
    Example(&'a str),
    Everything,
    /// Nothing, but the library and the programs are read as if to build them.
    Check,
}

#[derive(Debug, Default)]
pub struct Build {
    /// By lab and suite, each test program that compiled.
    pub tests: BTreeMap<(String, Suite), PathBuf>,
    /// By lab, the example.
    pub examples: BTreeMap<String, PathBuf>,
    /// Each lab with each program of its own, such as that of `src/main.rs`.
    pub binaries: Vec<(String, PathBuf)>,
    /// The files in which the compiler listed what it read for a library or a program, each with its lab.
    pub read_lists: BTreeMap<PathBuf, String>,
    /// Whether all that was asked for compiled.
    pub is_whole: bool,
    pub errors: Vec<Diagnostic>,
    pub warnings: Vec<Diagnostic>,
    /// What Cargo itself said.
    pub log: String,
    pub test_lines: TestLines,
}

/// One error or warning from the compiler.
#[derive(Clone, Debug, PartialEq)]
pub struct Diagnostic {
    pub lab: String,
    pub message: String,
    /// As the compiler shows it, with the lines that it quotes.
    pub rendered: String,
    /// The file that it is in, if any. For one in a macro, the file that calls the macro.
    pub file: Option<String>,
    pub line: u64,
    /// Where in that file, in bytes.
    pub offset: usize,
    /// Such as `E0308`, or the name of a lint.
    pub code: String,
    /// Every file that it points into, from the root of the workspace.
    pub files: Vec<String>,
}

/// The labs of `parts`.
pub fn labs_to_build<'a>(parts: &[&'a Part]) -> Vec<&'a str> {
    let mut labs: Vec<&str> = parts.iter().map(|part| &*part.lab).collect();
    labs.sort();
    labs.dedup();
    labs
}

/// A Cargo command that builds `target` for `labs`, each as far as it can.
pub fn build_command(root: &Path, labs: &[&str], target: Target) -> Command {
    let mut cargo = Command::new("cargo");
    cargo.current_dir(root).args(match target {
        Target::Tests => vec!["build", "--profile=test", "--tests"],
        Target::OwnTests => vec!["build", "--profile=test", "--test", "mine"],
        Target::Example(name) => vec!["build", "--example", name],
        Target::Everything => vec!["build", "--profile=test", "--all-targets"],
        Target::Check => vec!["check"],
    });
    cargo.args(["--keep-going", "--message-format=json", "--color=never"]);
    for lab in labs {
        cargo.args(["--package", lab]);
    }
    cargo
}

/// Gives the products of the crates of `course` names of their own, which depend on `seed`.
///
/// Two workspaces with the same crates may share a build folder, and Cargo would take the one's
/// products for the other's. But it names them for their settings too, and any number of code
/// generation units above its own choice gives the same code. Libraries are still built once.
pub fn set_apart(cargo: &mut Command, course: &Course, seed: &str) {
    let units = 256 + u32::from_str_radix(&fingerprint::of([seed])[..7], 16).unwrap_or_default();
    configure_crates(cargo, course, &format!("codegen-units={units}"));
}

/// Makes `setting` part of the profile of each crate of `course`.
pub fn configure_crates(cargo: &mut Command, course: &Course, setting: &str) {
    for package in &course.packages {
        cargo.arg(format!(
            "--config=profile.dev.package.{}.{setting}",
            package.name
        ));
    }
}

/// The command that builds a student's own workspace, as Cargo would for them.
pub fn workspace_command(
    root: &Path,
    course: &Course,
    lab: &str,
    target: Target,
) -> Result<Command> {
    let mut cargo = build_command(root, &[lab], target);
    let place = std::path::absolute(root)?;
    set_apart(&mut cargo, course, &place.to_string_lossy());
    Ok(cargo)
}

/// Runs a build, and runs it again if something outside ends it.
pub fn run_build(cargo: &mut Command, is_grading: bool, interrupt: Interrupt) -> Result<Build> {
    for _ in 0..TRIES {
        let finished = supervision(is_grading, interrupt).run(cargo)?;
        let build = Build::read(&finished);
        // What a student's code makes the compiler say always has a place in a file.
        let placeless = build.errors.iter().filter(|error| error.file.is_none());
        let said: String = placeless
            .map(|error| &*error.rendered)
            .chain([&*build.log])
            .collect();
        let signs = [
            "SIGKILL",
            "SIGTERM",
            "SIGHUP",
            "SIGINT",
            "signal 9 ",
            "signal 15 ",
            "Killed",
        ];
        if !build.is_whole && said.contains("No space left on device") {
            return Err(Error::System(
                "the disk is full; free some space, and try again".into(),
            ));
        }
        if build.is_whole
            || finished.ending != Ending::Killed && !signs.iter().any(|sign| said.contains(sign))
        {
            return Ok(build);
        }
    }
    Err(Error::Killed)
}

/// How to watch over Cargo.
pub fn supervision(is_grading: bool, interrupt: Interrupt<'_>) -> Supervision<'_> {
    Supervision {
        wall_limit: BUILD_WALL_LIMIT,
        idle_limit: Duration::MAX,
        allowance: None,
        kept_bytes: KEPT_BYTES,
        input: "",
        announces_itself: false,
        folders: &[],
        own_group: is_grading,
        interrupt,
    }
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
    fn read(finished: &Finished) -> Build {
        let progress = [
            "Compiling",
            "Checking",
            "Downloading",
            "Downloaded",
            "Blocking",
            "Finished",
        ];
        let is_news =
            |line: &&str| !progress.contains(&line.split_whitespace().next().unwrap_or_default());
        let mut build = Build {
            log: printable(&Vec::from_iter(finished.stderr.lines().filter(is_news)).join("\n")),
            is_whole: finished.succeeded(),
            ..Build::default()
        };
        for message in Message::parse_stream(finished.stdout.as_bytes()).flatten() {
            match message {
                Message::CompilerArtifact(artifact) => build.add_artifact(artifact),
                Message::CompilerMessage(said) => {
                    build.add_diagnostic(&said.package_id.repr, said.message)
                }
                _ => {}
            }
        }
        // Crates compile side by side, so their errors arrive in any order.
        build.errors.sort_by(|a, b| a.lab.cmp(&b.lab));
        build
    }

    /// Why a build that has no error to show did not finish.
    pub fn cause_of_failure(&self) -> String {
        let cause = self
            .errors
            .first()
            .map_or(&self.log, |error| &error.rendered);
        let signs = [
            "failed to download",
            "failed to get `",
            "--offline",
            "Could not resolve host",
        ];
        match signs.iter().any(|sign| cause.contains(sign)) {
            true => format!(
                "{cause}\n\nThe first run needs the network, to download the libraries that the course uses. \
                 Connect to it, and try again."
            ),
            false => cause.clone(),
        }
    }

    fn add_artifact(&mut self, artifact: Artifact) {
        let (lab, target) = (package_name(&artifact.package_id.repr), &artifact.target);
        let Some(program) = artifact.executable.map(PathBuf::from) else {
            let metadata = artifact
                .filenames
                .iter()
                .find(|file| file.extension() == Some("rmeta"));
            let list = |file: &&cargo_metadata::camino::Utf8PathBuf| {
                Some(file.with_file_name(format!("{}.d", file.file_stem()?.strip_prefix("lib")?)))
            };
            return self.read_lists.extend(
                metadata
                    .iter()
                    .filter_map(list)
                    .map(|list| (list.into(), lab.clone())),
            );
        };
        if target.is_example() || target.is_bench() {
            self.examples.insert(lab, program);
        } else if target.is_test() {
            self.tests
                .insert((lab, Suite::Integration(target.name.clone())), program);
        } else if artifact.profile.test {
            let suite = if target.is_bin() {
                Suite::Program(target.name.clone())
            } else {
                Suite::Library
            };
            self.read_lists
                .insert(program.with_extension("d"), lab.clone());
            self.tests.insert((lab, suite), program);
        } else {
            self.read_lists.extend(
                read_lists_of(&program)
                    .into_iter()
                    .map(|list| (list, lab.clone())),
            );
            self.binaries.push((lab, program));
        }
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
        let found = Diagnostic {
            lab: package_name(package),
            message: printable(&said.message),
            rendered: printable(said.rendered.as_ref().unwrap_or(&said.message)),
            file: place.map(file_of),
            line: place.map_or(1, |span| span.line_start as u64),
            offset: place.map_or(0, |span| span.byte_start as usize),
            code: said
                .code
                .as_ref()
                .map(|it| it.code.clone())
                .unwrap_or_default(),
            files: spans
                .flat_map(expansions)
                .flat_map(with_definition)
                .flatten()
                .collect(),
        };
        // A library is compiled once more for its inline tests.
        if !list.contains(&found) {
            list.push(found);
        }
    }
}

/// The compiler's list for `program`. Cargo reports only a copy of the program, under a plain name.
fn read_lists_of(program: &Path) -> Vec<PathBuf> {
    let name = program
        .file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .replace('-', "_");
    let stamp = |path: &Path| {
        path.metadata()
            .ok()
            .map(|file| (file.len(), file.modified().ok()))
    };
    let built = std::fs::read_dir(program.with_file_name("deps"))
        .into_iter()
        .flatten()
        .flatten();
    let named = built.filter(|entry| entry.file_name().to_string_lossy().starts_with(&name));
    let same = named
        .map(|entry| entry.path())
        .filter(|path| stamp(path) == stamp(program));
    same.map(|path| path.with_extension("d")).collect()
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
