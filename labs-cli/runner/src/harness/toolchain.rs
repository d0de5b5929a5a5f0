//! Where Rust, and the linker that it calls, keep their files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;
use std::{env, fs};

use labs_course::{Error, Result};

/// The folder that Rust is installed in.
#[derive(Clone)]
pub(super) struct Toolchain(pub PathBuf);

impl Toolchain {
    /// The one that builds the workspace in `root`, which may ask for a version of its own.
    pub fn of(root: &Path) -> Result<Toolchain> {
        static KNOWN: Mutex<BTreeMap<PathBuf, Toolchain>> = Mutex::new(BTreeMap::new());

        let mut known = KNOWN.lock().expect("nothing here panics");
        if !known.contains_key(root) {
            let asked = Command::new("rustc")
                .args(["--print", "sysroot"])
                .current_dir(root)
                .output();
            let problem = match asked {
                Ok(answer) if answer.status.success() => {
                    known.insert(
                        root.into(),
                        Toolchain(String::from_utf8_lossy(&answer.stdout).trim().into()),
                    );
                    return Ok(known[root].clone());
                }
                Ok(answer) => format!(
                    "rustc does not start. If the course asks for its own version of Rust, the first run \
                     needs the network to get it.\n{}",
                    String::from_utf8_lossy(&answer.stderr).trim()
                ),
                Err(_) => "cannot run rustc; install Rust from https://rustup.rs".into(),
            };
            return Err(Error::System(problem));
        }
        Ok(known[root].clone())
    }

    pub fn program(&self, name: &str) -> PathBuf {
        self.0
            .join("bin")
            .join(format!("{name}{}", env::consts::EXE_SUFFIX))
    }

    /// The folders of programs and libraries that compiling and linking may need: those of Rust,
    /// and those of each installation that is on the `PATH`.
    pub fn tools(&self) -> Vec<PathBuf> {
        let path = env::var_os("PATH").unwrap_or_default();
        let mut tools = Vec::new();
        let mut prefixes = vec![
            self.0.clone(),
            "/".into(),
            "/usr".into(),
            "/usr/local".into(),
        ];
        for folder in env::split_paths(&path).filter(|folder| folder.is_absolute()) {
            // A `cc` may be a link to a wrapper, such as ccache, which is installed elsewhere.
            let real = fs::canonicalize(folder.join("cc"))
                .ok()
                .and_then(|cc| Some(cc.parent()?.to_path_buf()));
            for folder in real.into_iter().chain([folder]) {
                prefixes.extend(
                    folder
                        .parent()
                        .filter(|_| folder.ends_with("bin"))
                        .map(PathBuf::from),
                );
                let has_a_linker = ["cc", "gcc", "clang", "ld"]
                    .iter()
                    .any(|name| folder.join(name).exists());
                tools.extend(has_a_linker.then_some(folder));
            }
        }
        prefixes.sort();
        prefixes.dedup();
        for entry in prefixes.iter().flat_map(fs::read_dir).flatten().flatten() {
            let name = entry.file_name().to_string_lossy().into_owned();
            // A cross compiler, as conda's is, has a folder that is named for its target.
            if ["bin", "lib", "lib64", "libexec"].contains(&&*name) || name.contains("-linux-") {
                tools.push(entry.path());
            }
        }
        tools.extend(["/etc/alternatives", "/etc/ccache.conf"].map(PathBuf::from));
        tools
    }
}
