//! Lists the tests of a test program, and runs them one to a process, so that a loop or a crash
//! costs only the test that it is in.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use labs_course::{Error, Part, Result};

use super::confine::Policy;
use super::process::{Interrupt, Supervision};

/// A bonus test is about speed, and most answers never finish it.
pub const BONUS_SECONDS: u64 = 1;

const MEMORY_BYTES: u64 = 512 << 20;
const FILE_BYTES: u64 = 16 << 20;
const KEPT_BYTES: usize = 16 << 10;

#[derive(Clone, Debug)]
pub struct Test {
    pub name: String,
    /// Marked `#[ignore]`.
    pub is_bonus: bool,
}

impl Test {
    pub fn belongs_to(&self, part: &Part) -> bool {
        self.name.split("::").next() == Some(&part.name)
    }
}

/// A compiled test program or example of a lab.
#[derive(Clone, Debug)]
pub struct Program {
    pub path: PathBuf,
    pub root: PathBuf,
    pub lab: String,
}

impl Program {
    /// Listing runs none of the student's code, unless that is `unsafe`.
    pub fn tests(&self) -> Result<Vec<Test>> {
        list_tests(|arguments| {
            let output = Command::new(&self.path).args(arguments).output();
            let output = output.map_err(|error| Error::in_file(&self.path, error))?;
            Ok(String::from_utf8_lossy(&output.stdout).into())
        })
    }

    /// A command that runs this program under `policy`, with no environment but what insta needs.
    pub fn command(&self, policy: &Policy, scratch: &Path) -> Result<Command> {
        let mut command = policy.command(&self.path, true)?;
        command.current_dir(self.root.join(&self.lab));
        command.envs(["TMPDIR", "TMP", "TEMP"].map(|name| (name, scratch)));
        command.env("INSTA_WORKSPACE_ROOT", &self.root);
        command.envs([
            ("INSTA_UPDATE", "no"),
            ("INSTA_FORCE_PASS", "0"),
            ("INSTA_OUTPUT", "diff"),
        ]);
        Ok(command)
    }
}

/// The tests of a program. `run` gives what it prints when it is started with some arguments.
fn list_tests(run: impl Fn(&[&str]) -> Result<String>) -> Result<Vec<Test>> {
    let ignored = names_listed(&run(&["--list", "--format=terse", "--ignored"])?);
    let test = |name| Test {
        is_bonus: ignored.contains(&name),
        name,
    };
    Ok(names_listed(&run(&["--list", "--format=terse"])?)
        .into_iter()
        .map(test)
        .collect())
}

/// The names in what a test program prints for `--list`.
pub fn names_listed(listing: &str) -> Vec<String> {
    let names = listing
        .lines()
        .filter_map(|line| line.strip_suffix(": test"));
    names.map(String::from).collect()
}

/// The arguments that make a test program run only `test`, and let its output through.
pub fn arguments_for(test: &Test) -> [&str; 5] {
    [
        &test.name,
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
    // test that waits, so it allows for half a processor and a slow start.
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
        own_group: false,
        interrupt,
    };
    (policy, supervision)
}
