//! Builds the solved course into the instructor's `labs`.

fn main() -> std::io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    #[cfg(feature = "instructor")]
    course::embed()?;
    Ok(())
}

#[cfg(feature = "instructor")]
mod course {
    use std::path::{Path, PathBuf};
    use std::{env, fs, io};

    /// Writes `course.rs`: each file's path in the course, with its contents.
    pub fn embed() -> io::Result<()> {
        // In a checkout, the workspace is the folder above. A package has only its own lock file.
        let here = Path::new(env!("CARGO_MANIFEST_DIR"));
        let mut files = match here.join("Cargo.toml.orig").exists() {
            true => vec![("Cargo.lock".into(), here.join("Cargo.lock"))],
            false => ["Cargo.toml", "Cargo.lock"]
                .map(|name| (name.into(), here.join("..").join(name)))
                .to_vec(),
        };
        for (name, folder) in [
            ("location", location::LAB_FOLDER),
            ("knights", knights::LAB_FOLDER),
            ("queens", queens::LAB_FOLDER),
            ("complexity", complexity::LAB_FOLDER),
        ] {
            for file in [
                "Cargo.toml",
                "lab.toml",
                "README.md",
                "ANSWERS.md",
                "src",
                "tests",
                "examples",
            ] {
                let path = Path::new(folder).join(file);
                println!("cargo::rerun-if-changed={}", path.display());
                collect(format!("{name}/{file}"), path, &mut files)?;
            }
        }
        let entries = files
            .iter()
            .map(|(name, path)| format!("({name:?}, include_bytes!({path:?})),\n"));
        let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets it"));
        fs::write(
            out.join("course.rs"),
            format!("&[{}]", entries.collect::<String>()),
        )
    }

    fn collect(name: String, path: PathBuf, files: &mut Vec<(String, PathBuf)>) -> io::Result<()> {
        if path.is_dir() {
            for entry in fs::read_dir(path)? {
                let entry = entry?;
                collect(
                    format!("{name}/{}", entry.file_name().display()),
                    entry.path(),
                    files,
                )?;
            }
        } else if [".rs", ".snap", ".toml", ".md", ".txt", ".tsv"]
            .iter()
            .any(|end| name.ends_with(end))
        {
            files.push((name, path));
        }
        Ok(())
    }
}
