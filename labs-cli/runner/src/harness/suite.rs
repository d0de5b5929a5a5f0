//! Lists the tests of a test program, and runs them one to a process, so that a loop or a crash
//! costs only the test that it is in.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use labs_course::{Error, Result};

use super::confine::Policy;
use super::process::{Interrupt, Supervision};

/// A bonus test is about speed, and most answers never finish it.
pub const BONUS_SECONDS: u64 = 1;

const MEMORY_BYTES: u64 = 512 << 20;
const FILE_BYTES: u64 = 16 << 20;
const KEPT_BYTES: usize = 16 << 10;

/// A compiled test program or example of a lab.
#[derive(Clone, Debug)]
pub struct Program {
    pub path: PathBuf,
    pub root: PathBuf,
    /// The folder of its lab, from `root`.
    pub folder: String,
}

impl Program {
    /// The name of each test, and whether it is ignored. Listing runs none of a student's code,
    /// unless that is `unsafe`.
    pub fn tests(&self) -> Result<Vec<(String, bool)>> {
        let list = |more: &[&str]| {
            let output = Command::new(&self.path)
                .args(["--list", "--format=terse"])
                .args(more)
                .output();
            let output = output.map_err(|error| Error::in_file(&self.path, error))?;
            match output.status.code() {
                Some(_) => Ok(names_listed(&String::from_utf8_lossy(&output.stdout))),
                None => Err(Error::Killed),
            }
        };
        let ignored = list(&["--ignored"])?;
        let all = list(&[])?.into_iter();
        Ok(all
            .map(|name| (name.clone(), ignored.contains(&name)))
            .collect())
    }

    /// A command that runs this program under `policy`, with no environment but what insta needs.
    pub fn command(&self, policy: &Policy, scratch: &Path) -> Result<Command> {
        let mut command = policy.command(&self.path, true)?;
        command.current_dir(self.root.join(&self.folder));
        command.envs(["TMPDIR", "TMP", "TEMP"].map(|name| (name, scratch)));
        command.env("CARGO_MANIFEST_DIR", self.root.join(&self.folder));
        command.env("INSTA_WORKSPACE_ROOT", &self.root);
        command.envs([
            ("INSTA_UPDATE", "no"),
            ("INSTA_FORCE_PASS", "0"),
            ("INSTA_OUTPUT", "diff"),
        ]);
        Ok(command)
    }
}

/// The names in what a test program prints for `--list`.
pub fn names_listed(listing: &str) -> Vec<String> {
    let names = listing
        .lines()
        .filter_map(|line| line.strip_suffix(": test"));
    names.map(String::from).collect()
}

/// The arguments that make a test program run only `test`, and let its output through.
pub fn arguments_for(test: &str) -> [&str; 5] {
    [
        test,
        "--exact",
        "--include-ignored",
        "--nocapture",
        "--test-threads=1",
    ]
}

/// The limits of a test that has `seconds` of processor time. They are the same for a student's
/// check and for grading.
pub fn limits(seconds: u64, interrupt: Interrupt<'_>) -> (Policy, Supervision<'_>) {
    let policy = Policy {
        cpu_seconds: seconds,
        memory_bytes: MEMORY_BYTES,
        file_bytes: FILE_BYTES,
        ..Policy::default()
    };
    // Linux tells working from waiting, so there the clock on the wall is only a last resort, for a
    // computer so busy that a test gets a thirtieth of a processor. Elsewhere it is all that ends a
    // test that waits, so it allows for half a processor.
    let wall_seconds = if cfg!(target_os = "linux") {
        30 * seconds + 60
    } else {
        2 * seconds + 3
    };
    let supervision = Supervision {
        wall_limit: Duration::from_secs(wall_seconds),
        idle_limit: Duration::from_secs(seconds + 1),
        allowance: Some(policy.allowance()),
        kept_bytes: KEPT_BYTES,
        input: "",
        announces_itself: false,
        folders: &[],
        own_group: false,
        interrupt,
    };
    (policy, supervision)
}
