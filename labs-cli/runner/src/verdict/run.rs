//! Runs a program that was built in a clean copy, in an empty folder of its own and under limits.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{fs, io};

use labs_course::{Error, Lab, Part, Result, Test, is_hidden, is_top_file};

use super::clean_copy::CleanCopy;
use super::prints;
use super::proof::{FIRST_TEST, Secrets};
use crate::harness::cargo::{Build, TRIES};
use crate::harness::confine::TARGET_TMPDIR;
use crate::harness::outcome::{Outcome, Status, should_panic};
use crate::harness::process::{Ending, Finished};
use crate::harness::sandbox::{Role, Sandbox};
use crate::harness::scratch::Scratch;
use crate::harness::suite::{Program, arguments_for, limits};

/// One start of a lab's test program or example.
#[derive(Clone, Copy, Default)]
pub struct Launch<'a> {
    pub arguments: &'a [&'a str],
    pub input: &'a str,
    pub seconds: u64,
    /// Whether it may read the data of hidden tests.
    pub is_hidden: bool,
    pub limits_prints: bool,
    /// Whether it is a test program, and not an example.
    pub is_test: bool,
    pub shows_backtrace: bool,
    /// Files in its folder that are to swallow whatever is written to them. It takes a link to
    /// `/dev/null`, and Windows lets only an administrator make links.
    #[cfg_attr(not(unix), allow(dead_code))]
    pub discarded: &'a [OsString],
}

/// A run, and the folders that it had. They go when this does.
pub struct FinishedRun {
    pub finished: Finished,
    pub was_confined: bool,
    temporary: Scratch,
    current: Scratch,
}

impl CleanCopy<'_> {
    pub fn program(&self, lab: &Lab, path: &Path) -> Program {
        Program {
            path: path.into(),
            root: self.site.root.clone(),
            folder: lab.folder.clone(),
        }
    }

    /// Runs one graded test of `part`. `if_too_slow` is the advice for a timeout.
    pub(super) fn run_test(
        &self,
        build: &Build,
        part: &Part,
        test: &Test,
        seconds: u64,
        if_too_slow: &str,
    ) -> Result<Outcome> {
        let lab = self.course.lab(&part.lab)?;
        let program = build.tests.get(&(lab.name.clone(), test.suite.clone()));
        let must_not_compile = self.layer(self.laid).must_not_compile(&lab.name, test);
        let outcome = match program {
            None if must_not_compile => Outcome::bare("", Status::Passed),
            None => Outcome::bare("", Status::Failed),
            Some(_) if must_not_compile => Outcome {
                explanation: "This example in the documentation must not compile, but it does."
                    .into(),
                ..Outcome::bare("", Status::Failed)
            },
            Some(program) => self.run_witnessed(build, lab, program, test, seconds, if_too_slow)?,
        };
        Ok(Outcome {
            test: test.name.clone(),
            is_hidden: test.is_hidden,
            weight: lab.weight(part, test),
            ..outcome
        })
    }

    fn run_witnessed(
        &self,
        build: &Build,
        lab: &Lab,
        program: &Path,
        test: &Test,
        seconds: u64,
        if_too_slow: &str,
    ) -> Result<Outcome> {
        let name = &test.name_in_suite;
        let arguments = [&[FIRST_TEST][..], &arguments_for(name)].concat();
        let attempt = |launch: Launch| {
            let secrets = Secrets::new()?;
            let ran = self.run(
                build,
                lab,
                program,
                Launch {
                    input: &secrets.as_input(),
                    ..launch
                },
            )?;
            let should_panic = should_panic(&ran.finished.stdout, name);
            let is_proved = secrets.are_proved_in(ran.temporary.path(), should_panic);
            let mut outcome = Outcome::judge(
                name,
                &ran.finished,
                is_proved,
                seconds,
                if_too_slow,
                &build.test_lines,
            );
            if ran.was_confined {
                outcome.blame_the_sandbox();
            }
            Result::<_>::Ok((outcome, ran))
        };
        let launch = Launch {
            arguments: &arguments,
            seconds,
            is_hidden: test.is_hidden,
            limits_prints: true,
            is_test: true,
            ..Launch::default()
        };
        let (mut outcome, mut ran) = attempt(launch)?;
        // A busy computer may have held it up.
        if ran.finished.was_overdue && outcome.status == Status::TimedOut {
            (outcome, ran) = attempt(launch)?;
        }

        // Writing a log must not be what uses up a test's time or room.
        let logs = ran.files_left();
        if cfg!(unix)
            && !logs.is_empty()
            && matches!(
                ran.finished.ending,
                Ending::OutOfTime | Ending::WroteTooMuch
            )
        {
            outcome = attempt(Launch {
                discarded: &logs,
                ..launch
            })?
            .0;
        }
        // A student who is hunting a failure wants the last lines that were printed.
        if !self.site.isolation.is_grading
            && outcome.status == Status::Failed
            && outcome.printed.contains(prints::CUT_SHORT)
        {
            let (in_full, _) = attempt(Launch {
                limits_prints: false,
                ..launch
            })?;
            if in_full.status == outcome.status {
                outcome.printed = in_full.printed;
            }
        }
        Ok(outcome)
    }

    /// Runs a `program` that `build` made for `lab`, and runs it again if something outside ends it.
    pub fn run(
        &self,
        build: &Build,
        lab: &Lab,
        program: &Path,
        launch: Launch,
    ) -> Result<FinishedRun> {
        for _ in 0..TRIES {
            let ran = self.run_once(build, lab, &self.program(lab, program), launch)?;
            if ran.finished.ending != Ending::Killed {
                return Ok(ran);
            }
        }
        Err(Error::Killed)
    }

    fn run_once(
        &self,
        build: &Build,
        lab: &Lab,
        program: &Program,
        launch: Launch,
    ) -> Result<FinishedRun> {
        let (root, folder) = (&self.site.root, self.site.root.join(&lab.folder));
        let (temporary, current) = (Scratch::new_in(root)?, Scratch::new_in(root)?);
        let target_tmpdir = self.tests_mention(lab, TARGET_TMPDIR);
        let target_tmpdir = target_tmpdir
            .then(|| Scratch::at(self.target_tmpdir()))
            .transpose()?;
        let data = self.data_files(lab, launch.is_hidden);
        let has_data = show_data(&folder, &data, current.path())?;
        #[cfg(unix)]
        for name in launch.discarded {
            for folder in [&temporary, &current] {
                // This fails where the lab's data has the name, which then stays as it is.
                let _ = std::os::unix::fs::symlink("/dev/null", folder.path().join(name));
            }
        }

        let binaries = self.binaries_under_test(build, lab);
        let data_folders = data
            .iter()
            .filter_map(|path| Some(path.rsplit_once('/')?.0));
        let mut needs = Sandbox {
            readable: data.iter().map(|path| folder.join(path)).collect(),
            listable: BTreeSet::from_iter(data_folders)
                .into_iter()
                .map(|path| folder.join(path))
                .collect(),
            writable: [&temporary]
                .into_iter()
                .chain(&target_tmpdir)
                .map(|it| it.path().into())
                .collect(),
            has_loopback: lab.loopback,
            role: if binaries.is_empty() {
                Role::Test
            } else {
                Role::TestOfAProgram
            },
            ..Sandbox::default()
        };
        needs
            .readable
            .extend(binaries.iter().chain([&program.path]).cloned());
        // A link to the lab's data must not be swapped for other data.
        if has_data {
            &mut needs.fillable
        } else {
            &mut needs.writable
        }
        .push(current.path().into());

        let (mut policy, mut supervision) = limits(launch.seconds, self.site.interrupt);
        supervision.input = launch.input;
        supervision.announces_itself = launch.is_test;
        let folders = [&temporary, &current].into_iter().chain(&target_tmpdir);
        let folders = Vec::from_iter(folders.map(Scratch::path));
        supervision.folders = &folders;
        supervision.own_group = self.site.isolation.is_grading || !binaries.is_empty();
        policy.sandbox = self.site.isolation.around_test(needs, root)?;
        #[cfg(unix)]
        let _grant = {
            use crate::harness::sandbox::{Grant, Method};
            let sandbox = policy
                .sandbox
                .as_ref()
                .filter(|it| it.method == Method::OtherUser);
            sandbox
                .map(|it| Grant::of(it, root.parent().unwrap_or(root)))
                .transpose()?
        };
        let mut command = program.command(&policy, temporary.path())?;
        command.args(launch.arguments).current_dir(current.path());
        command.env("CARGO_PKG_NAME", &lab.name);
        command.envs(launch.shows_backtrace.then_some(("RUST_BACKTRACE", "1")));
        for binary in &binaries {
            let name = binary.file_stem().unwrap_or_default().display();
            command.env(format!("CARGO_BIN_EXE_{name}"), binary);
        }
        if launch.limits_prints {
            prints::limit(&mut command, program);
        }
        let finished = supervision.run(&mut command)?;
        Ok(FinishedRun {
            finished,
            was_confined: policy.sandbox.is_some(),
            temporary,
            current,
        })
    }

    /// The files that a test may read, by their paths in `lab`: all but code, and in the lab's own
    /// folder only what a test names.
    fn data_files(&self, lab: &Lab, hidden_too: bool) -> Vec<&str> {
        let paths = self.layer(self.laid).plain.files.keys();
        let own = paths.filter(|path| {
            self.course
                .lab_of(path)
                .is_some_and(|it| it.name == lab.name)
        });
        let is_data = |path: &&str| {
            !path.ends_with(".rs")
                && *path != "lab.toml"
                && (hidden_too || !is_hidden(path))
                && (path.contains('/') && !is_top_file(path) || self.tests_mention(lab, path))
        };
        own.filter_map(|path| lab.inner(path))
            .filter(is_data)
            .collect()
    }

    fn tests_mention(&self, lab: &Lab, text: &str) -> bool {
        let files = self
            .layout(&lab.name, self.laid)
            .modules
            .iter()
            .map(|module| &module.file);
        let mut sources =
            files.filter_map(|file| str::from_utf8(self.course.files.get(file)?).ok());
        sources.any(|source| source.contains(text))
    }

    /// The programs of `lab`, if its tests start any.
    fn binaries_under_test(&self, build: &Build, lab: &Lab) -> Vec<PathBuf> {
        let starts_one = || {
            ["CARGO_BIN_EXE_", "cargo_bin"]
                .iter()
                .any(|text| self.tests_mention(lab, text))
        };
        let own = build
            .binaries
            .iter()
            .filter(|(owner, _)| *owner == lab.name && starts_one());
        own.map(|(_, binary)| binary.clone()).collect()
    }
}

/// Lets the `data` of the lab in `lab` be found from `folder`, and tells whether there was any.
/// Snapshots are found by their full paths.
fn show_data(lab: &Path, data: &[&str], folder: &Path) -> io::Result<bool> {
    let data = data.iter().filter(|path| !path.ends_with(".snap"));
    let shown: BTreeSet<&str> = data
        .map(|path| {
            if cfg!(unix) {
                path.split('/').next().unwrap_or(path)
            } else {
                path
            }
        })
        .collect();
    for path in &shown {
        let (original, stand_in) = (lab.join(path), folder.join(path));
        #[cfg(unix)]
        std::os::unix::fs::symlink(original, stand_in)?;
        #[cfg(not(unix))]
        fs::create_dir_all(stand_in.parent().unwrap_or(folder))
            .and_then(|()| fs::copy(original, stand_in))?;
    }
    Ok(!shown.is_empty())
}

impl FinishedRun {
    /// The names of the files that the run wrote.
    fn files_left(&self) -> Vec<OsString> {
        /// More files than this are not a log.
        const MOST: usize = 16;

        let entries = [&self.temporary, &self.current]
            .into_iter()
            .flat_map(|folder| fs::read_dir(folder.path()))
            .flatten()
            .flatten();
        let written = entries.filter(|entry| {
            entry
                .metadata()
                .is_ok_and(|file| file.is_file() && file.len() > 0)
        });
        let names: BTreeSet<_> = written.take(MOST).map(|entry| entry.file_name()).collect();
        names.into_iter().collect()
    }
}
