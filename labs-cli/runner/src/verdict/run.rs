//! Runs a program that was built in a clean copy, in an empty folder of its own and under limits.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{fs, io};

use labs_course::{Lab, Result, is_hidden};
use tempfile::TempDir;

use super::clean_copy::CleanCopy;
use super::prints;
use super::proof::{FIRST_TEST, Secrets};
use crate::harness::cargo::Build;
use crate::harness::outcome::{Outcome, Status, should_panic};
use crate::harness::process::{Ending, Finished};
use crate::harness::sandbox::{Sandbox, Tenant};
use crate::harness::suite::{Program, Test, arguments_for, limits};

/// One start of a lab's test program or example.
#[derive(Clone, Copy, Default)]
pub struct Launch<'a> {
    pub arguments: &'a [&'a str],
    pub input: &'a str,
    pub seconds: u64,
    /// Whether it may read the data of hidden tests.
    pub is_hidden: bool,
    pub limits_prints: bool,
    /// Files in its folder that are to swallow whatever is written to them. It takes a link to
    /// `/dev/null`, and Windows lets only an administrator make links.
    #[cfg_attr(not(unix), allow(dead_code))]
    pub discarded: &'a [OsString],
}

/// A run, and the folders that it had. They go when this does.
pub struct Ran {
    pub finished: Finished,
    temporary: TempDir,
    current: TempDir,
}

impl CleanCopy<'_> {
    /// Runs one graded test of `lab`. `if_too_slow` is the advice for a timeout.
    pub(super) fn run_test(
        &self,
        build: &Build,
        lab: &str,
        test: &Test,
        seconds: u64,
        if_too_slow: &str,
    ) -> Result<Outcome> {
        let arguments = [&[FIRST_TEST][..], &arguments_for(test)].concat();
        let attempt = |launch: Launch| {
            let secrets = Secrets::new()?;
            let ran = self.run(
                build,
                lab,
                Launch {
                    input: &secrets.as_input(),
                    ..launch
                },
            )?;
            let should_panic = should_panic(&ran.finished.stdout, &test.name);
            let is_proved = secrets.are_proved_in(ran.temporary.path(), should_panic);
            Result::<_>::Ok((
                Outcome::judge(&test.name, &ran.finished, is_proved, seconds, if_too_slow),
                ran,
            ))
        };
        let launch = Launch {
            arguments: &arguments,
            seconds,
            is_hidden: is_hidden(&test.name),
            limits_prints: true,
            ..Launch::default()
        };
        let (mut outcome, mut ran) = attempt(launch)?;
        // The computer may have held it up, as a virus scanner does a new program.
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
        if self.site.isolation.is_none()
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

    /// Runs the program that `build` made for `lab`.
    pub fn run(&self, build: &Build, lab: &str, launch: Launch) -> Result<Ran> {
        let root = &self.site.root;
        let program = Program {
            path: build.programs[lab].clone(),
            root: root.clone(),
            lab: lab.into(),
        };
        let lab = self.course.lab(lab)?;
        let folder = || tempfile::Builder::new().prefix("test-").tempdir_in(root);
        let (temporary, current) = (folder()?, folder()?);
        let data = self.data_files(lab, launch.is_hidden);
        let has_data = show_data(&root.join(&lab.name), &data, current.path())?;
        #[cfg(unix)]
        for name in launch.discarded {
            for folder in [&temporary, &current] {
                // This fails where the lab's data has the name, which then stays as it is.
                let _ = std::os::unix::fs::symlink("/dev/null", folder.path().join(name));
            }
        }

        let binaries = self.binaries_under_test(build, lab);
        let mut needs = Sandbox {
            readable: data
                .iter()
                .map(|path| root.join(&lab.name).join(path))
                .collect(),
            writable: vec![temporary.path().into()],
            fillable: Vec::new(),
            tenant: if binaries.is_empty() {
                Tenant::Test
            } else {
                Tenant::TestOfAProgram
            },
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
        supervision.own_group = self.site.isolation.is_some() || !binaries.is_empty();
        policy.sandbox = self
            .site
            .isolation
            .as_ref()
            .and_then(|it| it.around_test(needs));
        let mut command = program.command(&policy, temporary.path())?;
        command.args(launch.arguments).current_dir(&current);
        for binary in &binaries {
            let name = binary.file_stem().unwrap_or_default().display();
            command.env(format!("CARGO_BIN_EXE_{name}"), binary);
        }
        if launch.limits_prints {
            prints::limit(&mut command, &program);
        }
        Ok(Ran {
            finished: supervision.run(&mut command)?,
            temporary,
            current,
        })
    }

    /// The files that a test may read, by their paths in `lab`: all but code, and in the lab's own
    /// folder only what a test names.
    fn data_files(&self, lab: &Lab, hidden_too: bool) -> Vec<&str> {
        let paths = self
            .course
            .files
            .keys()
            .filter(|path| !lab.is_kept_back(path));
        let inner = paths.filter_map(|path| path.strip_prefix(&lab.name)?.strip_prefix('/'));
        let is_data = |path: &&str| {
            !path.ends_with(".rs")
                && !["ANSWERS.md", "lab.toml"].contains(path)
                && (hidden_too || !is_hidden(path))
                && (path.contains('/') || self.tests_mention(lab, path))
        };
        inner.filter(is_data).collect()
    }

    fn tests_mention(&self, lab: &Lab, text: &str) -> bool {
        let mut tests = self
            .course
            .files
            .iter()
            .filter(|(path, _)| lab.is_test_source(path));
        tests.any(|(_, source)| str::from_utf8(source).is_ok_and(|source| source.contains(text)))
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

impl Ran {
    /// The names of the files that the run wrote.
    fn files_left(&self) -> Vec<OsString> {
        /// More files than this are not a log.
        const MOST: usize = 16;

        let entries = [&self.temporary, &self.current]
            .into_iter()
            .flat_map(fs::read_dir)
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
