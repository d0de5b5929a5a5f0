//! Checks the compiler's own list of the files that it read for a build.

use std::path::{Path, PathBuf};

use labs_files::text::decode;

use super::clean_copy::CleanCopy;
use crate::harness::cargo::{Build, Diagnostic, files_listed};

impl CleanCopy<'_> {
    /// Tells whether the compiler went for a file that is neither in a lab's `src/` nor named by
    /// the course's own code.
    pub(super) fn read_other_files(&self, build: &Build) -> bool {
        let tried = |error: &Diagnostic| {
            error.message.starts_with("couldn't read")
                || error.file.iter().any(|file| file.contains("src/.."))
        };
        let read = |(list, lab): (&PathBuf, &String)| {
            let folder = self
                .course
                .lab(lab)
                .map(|lab| lab.path("src/"))
                .unwrap_or_default();
            let is_named = |file: &str| {
                let name = file.rsplit('/').next().unwrap_or(file);
                let literals = [format!("\"{name}\""), format!("/{name}\"")];
                let mut sources = self
                    .course
                    .files
                    .iter()
                    .filter(|(path, _)| path.starts_with(&folder));
                sources.any(|(_, source)| {
                    literals
                        .iter()
                        .any(|literal| decode(source).contains(literal))
                })
            };
            // What a build script writes is in the build folder.
            let is_generated = |file: &str| {
                Path::new(file).starts_with(self.site.products.join("debug/build"))
                    && !file.contains("..")
            };
            let mut files = files_listed(list).into_iter();
            files.any(|file| {
                (!file.starts_with(&folder) || file.contains(".."))
                    && !is_named(&file)
                    && !is_generated(&file)
            })
        };
        build.errors.iter().any(tried) || build.read_lists.iter().any(read)
    }
}
