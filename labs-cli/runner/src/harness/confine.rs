//! Starts a program under limits, and on Linux inside a sandbox.
//!
//! A process can only confine itself, and doing that between fork and exec needs `unsafe`. So the
//! running program starts itself again, with a [`Policy`] in its environment. That copy applies
//! the policy and then becomes the program that was asked for. On Windows, where no program
//! can become another, it stays to watch; only the compiler is started that way there.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;
use std::{env, io};

use serde::{Deserialize, Serialize};

use super::ending::ProcessLimits;
use super::sandbox::Sandbox;

const POLICY_VARIABLE: &str = "LABS_CONFINE";

/// Cargo gives this to the compiler for the files in `tests/`, as a folder that they may write in.
pub(crate) const TARGET_TMPDIR: &str = "CARGO_TARGET_TMPDIR";

/// The exit code by which a shell says that it found a program but could not run it.
const CANNOT_RUN: i32 = 126;

/// What a program may use.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Policy {
    pub cpu_seconds: u64,
    pub memory_bytes: u64,
    pub file_bytes: u64,
    /// On Unix, if there are any, only variables whose names start with one of these are passed on.
    pub environment: Vec<String>,
    pub sandbox: Option<Sandbox>,
    pub compiler: CompilerSettings,
}

/// What is added to each run of the compiler. It comes last, and so overrides whatever the user has
/// told Cargo.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct CompilerSettings {
    /// By package.
    pub flags: BTreeMap<String, Vec<String>>,
    /// The first files of the crates that may not use `unsafe`.
    pub safe_roots: Vec<String>,
    /// A program to run in place of the compiler, which is given as its first argument.
    pub driver: Option<PathBuf>,
    /// A folder to use in place of Cargo's own, which is among the products of the build.
    pub target_tmpdir: Option<PathBuf>,
}

impl CompilerSettings {
    fn add_to(&self, arguments: &mut Vec<OsString>) {
        let package = env::var("CARGO_PKG_NAME").unwrap_or_default();
        let Some(flags) = self.flags.get(&package) else {
            return;
        };
        let is_safe_root = |it: &OsString| {
            self.safe_roots
                .contains(&it.to_string_lossy().replace('\\', "/"))
        };
        if arguments.iter().any(is_safe_root) {
            arguments.push("--forbid=unsafe_code".into());
        }
        arguments.extend(flags.iter().map(OsString::from));
        if let Some(driver) = &self.driver {
            arguments.insert(0, driver.into());
            // An error in one crate would hide the findings in those that use it.
            arguments.push("--cap-lints=warn".into());
        }
    }
}

impl Policy {
    /// A command that runs `program` under this policy. On Windows it takes a supervisor with the
    /// [`Policy::allowance`] to enforce it. With `bare`, the program inherits no environment.
    pub fn command(&self, program: &Path, bare: bool) -> io::Result<Command> {
        let mut command = Command::new(if cfg!(unix) {
            env::current_exe()?
        } else {
            program.into()
        });
        if bare {
            // Windows programs cannot start without this one.
            command
                .env_clear()
                .envs(env::var_os("SystemRoot").map(|root| ("SystemRoot", root)));
        }
        if cfg!(unix) {
            command
                .arg(program)
                .env(POLICY_VARIABLE, serde_json::to_string(self)?);
        }
        Ok(command)
    }

    /// Tells why this computer cannot apply the policy, if it cannot.
    pub fn why_not_possible(&self) -> io::Result<Option<String>> {
        let mut trial = Command::new(env::current_exe()?);
        let trial = trial
            .env(POLICY_VARIABLE, serde_json::to_string(self)?)
            .output()?;
        Ok((!trial.status.success()).then(|| String::from_utf8_lossy(&trial.stderr).trim().into()))
    }

    pub fn allowance(&self) -> ProcessLimits {
        ProcessLimits {
            time: Duration::from_secs(self.cpu_seconds),
            memory_bytes: self.memory_bytes,
        }
    }

    /// Makes `cargo` run the compiler under this policy for the crates of its workspace.
    pub fn wrap_compiler(&self, cargo: &mut Command) -> io::Result<()> {
        cargo.env("RUSTC_WORKSPACE_WRAPPER", env::current_exe()?);
        cargo.env(POLICY_VARIABLE, serde_json::to_string(self)?);
        Ok(())
    }
}

/// Call this first in `main`. In a copy of the program that was started to confine another, it
/// does that and never returns.
pub fn confine_if_asked() {
    if let Ok(policy) = env::var(POLICY_VARIABLE) {
        let Err(error) = run_arguments(&policy);
        eprintln!("labs could not start this program in the sandbox: {error}");
        std::process::exit(CANNOT_RUN);
    }
}

fn run_arguments(policy: &str) -> io::Result<Infallible> {
    let policy: Policy = serde_json::from_str(policy)?;
    let mut arguments: Vec<OsString> = env::args_os().skip(1).collect();
    policy.compiler.add_to(&mut arguments);
    // With no program to run, this is a trial.
    let Some((program, arguments)) = arguments.split_first() else {
        #[cfg(target_os = "linux")]
        if let Some(sandbox) = &policy.sandbox {
            crate::harness::sandbox::enter(sandbox).map_err(io::Error::other)?;
            // On some network drives, Landlock closes even what it is told to leave open.
            sandbox
                .readable
                .iter()
                .try_for_each(|path| std::fs::File::open(path).map(drop))?;
        }
        std::process::exit(0);
    };
    let mut command = Command::new(program);
    command.args(arguments).env_remove(POLICY_VARIABLE);
    if let (Some(folder), Some(_)) = (&policy.compiler.target_tmpdir, env::var_os(TARGET_TMPDIR)) {
        command.env(TARGET_TMPDIR, folder);
    }
    system::run_confined(command, &policy)
}

#[cfg(windows)]
mod system {
    use super::*;
    use crate::harness::job::Job;

    /// Short, because each run of the compiler is noticed to have ended only at the next look.
    const LOOK_EVERY: Duration = Duration::from_millis(5);

    /// The environment stays whole, since the compiler finds Microsoft's linker through it.
    pub fn run_confined(mut command: Command, policy: &Policy) -> io::Result<Infallible> {
        let mut child = command.spawn()?;
        let job = Job::around(&child);
        loop {
            if let Some(status) = child.try_wait()? {
                job.into_iter().for_each(Job::release);
                std::process::exit(status.code().unwrap_or(CANNOT_RUN));
            }
            let passed = |job: &Job| job.limit_passed(&child, policy.allowance());
            if job.as_ref().and_then(passed).is_some() {
                eprintln!("labs stopped this program at its limit of time or memory");
                std::process::exit(CANNOT_RUN);
            }
            std::thread::sleep(LOOK_EVERY);
        }
    }
}

#[cfg(unix)]
mod system {
    use std::os::unix::process::CommandExt;

    use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

    use super::*;

    /// The user, and the group, that owns no file.
    #[cfg(target_os = "linux")]
    const NOBODY: u32 = 65534;

    pub fn run_confined(mut command: Command, policy: &Policy) -> io::Result<Infallible> {
        for (name, _) in env::vars_os().filter(|_| !policy.environment.is_empty()) {
            if !policy
                .environment
                .iter()
                .any(|kept| name.to_string_lossy().starts_with(kept))
            {
                command.env_remove(name);
            }
        }
        // ccache does not start without a home.
        if !policy.environment.is_empty() {
            command.env("HOME", env::temp_dir());
        }

        // Passing the lower limit on time sends a signal that tells it from a crash.
        limit(Resource::Cpu, policy.cpu_seconds, policy.cpu_seconds + 1)?;
        limit(Resource::Fsize, policy.file_bytes, policy.file_bytes)?;
        limit(Resource::Core, 0, 0)?;
        #[cfg(target_os = "linux")]
        {
            limit(Resource::Data, policy.memory_bytes, policy.memory_bytes)?;
            rustix::process::set_parent_process_death_signal(Some(rustix::process::Signal::KILL))?;
            if let Some(sandbox) = &policy.sandbox {
                crate::harness::sandbox::enter(sandbox).map_err(io::Error::other)?;
                if sandbox.method == crate::harness::sandbox::Method::OtherUser {
                    command.uid(NOBODY).gid(NOBODY);
                }
            }
        }
        Err(command.exec())
    }

    fn limit(resource: Resource, soft: u64, hard: u64) -> io::Result<()> {
        let ceiling = getrlimit(resource).maximum.unwrap_or(u64::MAX);
        let (current, maximum) = (Some(soft.min(ceiling)), Some(hard.min(ceiling)));
        Ok(setrlimit(resource, Rlimit { current, maximum })?)
    }
}
