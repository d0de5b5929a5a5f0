//! What the compiler and the tests may use and reach while they work on a student's code.

use std::path::{Path, PathBuf};
use std::process::Command;

use labs_course::{Error, Result};

use super::confine::{CompilerSettings, Policy};
use super::sandbox::{Method, Role, Sandbox};
use super::toolchain::Toolchain;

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

/// What it takes to look up the name `localhost`.
const NAME_FILES: [&str; 4] = [
    "/etc/hosts",
    "/etc/nsswitch.conf",
    "/etc/host.conf",
    "/etc/gai.conf",
];

/// `env!` would show a student anything else in the instructor's environment.
const COMPILER_VARIABLES: [&str; 16] = [
    "PATH",
    "CCACHE_",
    "CLIPPY_",
    "CONDA_BUILD_SYSROOT",
    "OUT_DIR",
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

#[derive(Clone, Copy)]
pub struct Isolation {
    /// How tests are kept from the files, if they are.
    pub method: Option<Method>,
    /// Whether the computer is a grader's, and not the student's own.
    pub is_grading: bool,
    can_give_loopback: bool,
}

impl Isolation {
    /// As much of grading's sandbox as a student's computer can give, for the workspace in `root`.
    pub fn at_home(root: &Path, needs_loopback: bool) -> Result<Isolation> {
        let trial = |has_loopback| Sandbox {
            readable: vec![root.into()],
            has_loopback,
            ..Sandbox::default()
        };
        Ok(Isolation {
            method: why_not(trial(false))?.is_none().then_some(Method::Landlock),
            is_grading: false,
            can_give_loopback: needs_loopback && why_not(trial(true))?.is_none(),
        })
    }

    /// Fails unless this computer can confine tests by `method`, and give them a loopback network
    /// if they need one.
    pub fn for_grading(method: Option<Method>, needs_loopback: bool) -> Result<Isolation> {
        if let Some(method) = method {
            let trial = |has_loopback| {
                why_not(Sandbox {
                    method,
                    has_loopback,
                    ..Sandbox::default()
                })
            };
            if let Some(cause) = trial(false)? {
                return Err(Error::NoSandbox(cause));
            }
            if needs_loopback && let Some(cause) = trial(true)? {
                return Err(Error::NoLoopback(cause));
            }
        }
        Ok(Isolation {
            method,
            is_grading: true,
            can_give_loopback: true,
        })
    }

    /// Sets up `cargo` to build the workspace in `root` into `products` with these `settings`,
    /// whatever the user's own are.
    pub fn around_compiler(
        &self,
        cargo: &mut Command,
        root: &Path,
        products: &Path,
        settings: CompilerSettings,
    ) -> Result<()> {
        for (name, _) in std::env::vars_os() {
            let starts = ["CARGO_PROFILE_", "CARGO_BUILD_TARGET", "CARGO_INCREMENTAL"];
            if starts
                .iter()
                .any(|start| name.to_string_lossy().starts_with(start))
            {
                cargo.env_remove(name);
            }
        }
        // An empty wrapper overrides the user's too, but then Cargo cannot remember what the
        // compiler has told it, and asks three times in every build.
        let neutral = Some("/usr/bin/env").filter(|env| cfg!(unix) && Path::new(env).exists());
        cargo.env("RUSTC_WRAPPER", neutral.unwrap_or_default());
        cargo
            .env("CARGO_ENCODED_RUSTFLAGS", "")
            .env("CARGO_TARGET_DIR", products);
        let mut policy = Policy {
            cpu_seconds: COMPILER_SECONDS,
            memory_bytes: COMPILER_MEMORY_BYTES,
            file_bytes: COMPILER_FILE_BYTES,
            compiler: settings,
            ..Policy::default()
        };
        if self.is_grading {
            let toolchain = Toolchain::of(root)?;
            cargo
                .env("RUSTC", toolchain.program("rustc"))
                .env("CARGO_PROFILE_DEV_DEBUG", "false");
            cargo.envs(
                ["CARGO_BUILD_BUILD_DIR", "TMPDIR", "CCACHE_DIR"].map(|name| (name, products)),
            );
            cargo.env("CCACHE_DISABLE", "1");
            policy.environment = COMPILER_VARIABLES.map(String::from).to_vec();
            policy.sandbox = self.confines_the_compiler().then(|| Sandbox {
                readable: [
                    SYSTEM_LIBRARIES.map(PathBuf::from).into(),
                    toolchain.tools(),
                    vec![root.into()],
                ]
                .concat(),
                writable: vec![products.into(), "/dev/null".into()],
                role: Role::Compiler,
                ..Sandbox::default()
            });
        }
        Ok(policy.wrap_compiler(cargo)?)
    }

    /// Tells whether the sandbox holds the compiler as well as the tests.
    pub fn confines_the_compiler(&self) -> bool {
        self.method == Some(Method::Landlock) && Isolation::can_confine_the_compiler()
    }

    pub fn can_confine_the_compiler() -> bool {
        #[cfg(target_os = "linux")]
        return super::sandbox::can_confine_the_compiler();
        #[cfg(not(target_os = "linux"))]
        return false;
    }

    /// Adds to what a test in `root` `needs` what any program does. Gives `None` if there is to be
    /// no sandbox.
    pub fn around_test(&self, mut needs: Sandbox, root: &Path) -> Result<Option<Sandbox>> {
        let Some(method) = self
            .method
            .filter(|_| self.can_give_loopback || !needs.has_loopback)
        else {
            return Ok(None);
        };
        needs.readable.extend(SYSTEM_LIBRARIES.map(PathBuf::from));
        // Some installations, such as conda's, link programs to libraries of their own.
        needs.readable.push(Toolchain::of(root)?.0.join("lib"));
        if needs.has_loopback {
            needs.readable.extend(NAME_FILES.map(PathBuf::from));
        }
        needs.writable.push("/dev/null".into());
        Ok(Some(Sandbox { method, ..needs }))
    }

    /// The path of one of Rust's own tools, such as `rustfmt`, for the workspace in `root`.
    pub fn tool(root: &Path, name: &str, component: &str) -> Result<PathBuf> {
        let path = Toolchain::of(root)?.program(name);
        let advice = format!(
            "this lab gives points for {component}, which is not installed; run `rustup component add {component}`"
        );
        path.exists().then_some(path).ok_or(Error::System(advice))
    }
}

fn why_not(sandbox: Sandbox) -> Result<Option<String>> {
    if !cfg!(target_os = "linux") {
        return Ok(Some("the sandbox needs Linux".into()));
    }
    #[cfg(unix)]
    if sandbox.method == Method::OtherUser && !rustix::process::geteuid().is_root() {
        return Ok(Some("only root can run it as another user".into()));
    }
    Ok(Policy {
        sandbox: Some(sandbox),
        ..Policy::default()
    }
    .why_not_possible()?)
}
