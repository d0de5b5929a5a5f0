//! What the compiler and the tests may use and reach while they work on a student's code.

use std::path::{Path, PathBuf};
use std::process::Command;

use labs_course::{Error, Result};

use super::confine::Policy;
use super::sandbox::{Sandbox, Tenant};

const COMPILER_SECONDS: u64 = 30;
const COMPILER_MEMORY_BYTES: u64 = 2 << 30;
const COMPILER_FILE_BYTES: u64 = 256 << 20;

/// What any program needs in order to start.
const SYSTEM_LIBRARIES: [&str; 7] = [
    "/lib",
    "/lib64",
    "/usr/lib",
    "/usr/lib64",
    "/nix/store",
    "/etc/ld.so.cache",
    "/dev/urandom",
];

/// Where the linker lives.
const SYSTEM_TOOLS: [&str; 7] = [
    "/bin",
    "/usr/bin",
    "/usr/libexec",
    "/usr/local/bin",
    "/usr/local/lib",
    "/usr/local/libexec",
    "/etc/alternatives",
];

/// `env!` would show a student anything else in the instructor's environment.
const COMPILER_VARIABLES: [&str; 12] = [
    "PATH",
    "LD_LIBRARY_PATH",
    "DYLD_",
    "SDKROOT",
    "DEVELOPER_DIR",
    "TMPDIR",
    "CARGO_BIN_",
    "CARGO_PKG_",
    "CARGO_CRATE_",
    "CARGO_MANIFEST_",
    "CARGO_MAKEFLAGS",
    "CARGO_TARGET_TMPDIR",
];

#[derive(Clone)]
pub struct Isolation {
    sandboxed: bool,
    toolchain: PathBuf,
}

impl Isolation {
    /// Fails if a sandbox is wanted and this computer cannot give one.
    pub fn new(sandboxed: bool) -> Result<Isolation> {
        let asked = Command::new("rustc")
            .args(["--print", "sysroot"])
            .output()
            .ok();
        let Some(answer) = asked.filter(|answer| answer.status.success()) else {
            return Err(Error::System(
                "cannot run rustc; install Rust from https://rustup.rs".into(),
            ));
        };
        let toolchain = String::from_utf8_lossy(&answer.stdout).trim().into();
        let isolation = Isolation {
            sandboxed,
            toolchain,
        };
        if sandboxed && let Some(cause) = isolation.why_no_sandbox()? {
            return Err(Error::NoSandbox(cause));
        }
        Ok(isolation)
    }

    fn why_no_sandbox(&self) -> Result<Option<String>> {
        if !cfg!(target_os = "linux") {
            return Ok(Some("the sandbox needs Linux".into()));
        }
        let policy = self.compiler_policy(Vec::new(), Vec::new(), Tenant::Test);
        let trial = policy
            .command(&self.compiler(), true)?
            .arg("--version")
            .output()?;
        Ok((!trial.status.success()).then(|| String::from_utf8_lossy(&trial.stderr).trim().into()))
    }

    fn compiler(&self) -> PathBuf {
        self.toolchain
            .join("bin")
            .join(format!("rustc{}", std::env::consts::EXE_SUFFIX))
    }

    /// Sets up `cargo` to build the workspace in `root` into `products`, in the same way whatever
    /// the instructor's own settings are.
    pub fn around_compiler(&self, cargo: &mut Command, root: &Path, products: &Path) -> Result<()> {
        for (name, _) in std::env::vars_os() {
            let text = name.to_string_lossy();
            if ["CARGO_PROFILE_", "CARGO_BUILD_TARGET", "CARGO_INCREMENTAL"]
                .iter()
                .any(|start| text.starts_with(start))
            {
                cargo.env_remove(name);
            }
        }
        // An empty wrapper overrides the instructor's too, but then Cargo cannot remember what the
        // compiler has told it, and asks three times in every build.
        let neutral = Some("/usr/bin/env").filter(|env| cfg!(unix) && Path::new(env).exists());
        cargo
            .env("RUSTC", self.compiler())
            .env("RUSTC_WRAPPER", neutral.unwrap_or_default());
        cargo
            .env("CARGO_ENCODED_RUSTFLAGS", "")
            .env("CARGO_PROFILE_DEV_DEBUG", "false");
        cargo
            .env("CARGO_TARGET_DIR", products)
            .env("CARGO_BUILD_BUILD_DIR", products)
            .env("TMPDIR", products);
        let mut policy =
            self.compiler_policy(vec![root.into()], vec![products.into()], Tenant::Compiler);
        policy
            .sandbox
            .take_if(|_| !Isolation::confines_the_compiler());
        Ok(policy.wrap_compiler(cargo)?)
    }

    /// Tells whether this system's sandbox can hold the compiler as well as the tests.
    pub fn confines_the_compiler() -> bool {
        #[cfg(target_os = "linux")]
        return super::sandbox::can_confine_the_compiler();
        #[cfg(not(target_os = "linux"))]
        return false;
    }

    fn compiler_policy(
        &self,
        mut readable: Vec<PathBuf>,
        mut writable: Vec<PathBuf>,
        tenant: Tenant,
    ) -> Policy {
        readable.extend(
            SYSTEM_LIBRARIES
                .iter()
                .chain(&SYSTEM_TOOLS)
                .map(PathBuf::from),
        );
        readable.extend(["bin", "lib"].map(|folder| self.toolchain.join(folder)));
        writable.push("/dev/null".into());
        Policy {
            cpu_seconds: COMPILER_SECONDS,
            memory_bytes: COMPILER_MEMORY_BYTES,
            file_bytes: COMPILER_FILE_BYTES,
            environment: COMPILER_VARIABLES.map(String::from).to_vec(),
            sandbox: self.sandboxed.then_some(Sandbox {
                readable,
                writable,
                fillable: Vec::new(),
                tenant,
            }),
        }
    }

    /// Adds to what a test `needs` what any program does. Gives `None` if there is to be no sandbox.
    pub fn around_test(&self, mut needs: Sandbox) -> Option<Sandbox> {
        needs.readable.extend(SYSTEM_LIBRARIES.map(PathBuf::from));
        needs.writable.push("/dev/null".into());
        self.sandboxed.then_some(needs)
    }
}
