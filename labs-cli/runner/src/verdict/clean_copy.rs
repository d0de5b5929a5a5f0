//! A copy of the course's own files on the disk, over which answers are laid and built.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;

use labs_course::{Course, Lab, Result, Sources, workspace_files};
use labs_files::Files;
use labs_files::text::decode;

use super::answer::Answer;
use super::overlay::{declare_first, lay_over, mark};
use super::prints;
use super::proof::add_witnesses;
use super::screen::without_quoting;
use crate::harness::cargo::{Build, Diagnostic, Target, build_command, files_listed, run_build};
use crate::harness::isolation::Isolation;
use crate::harness::process::Interrupt;

/// Where a copy is, and how it is built.
#[derive(Clone)]
pub struct Site<'a> {
    pub root: PathBuf,
    /// The build folder.
    pub products: PathBuf,
    /// `None` on a student's own computer.
    pub isolation: Option<Isolation>,
    pub interrupt: Interrupt<'a>,
}

#[derive(Clone)]
pub struct CleanCopy<'a> {
    /// The solved course, or at home the handout.
    pub course: &'a Course,
    /// By part.
    pub starters: BTreeMap<String, Sources>,
    pub site: Site<'a>,
    labs: Vec<&'a Lab>,
    /// The files with no answer laid over them.
    clean: Files,
    /// By lab, where the compiler last listed what it read. It does that for a failed build too,
    /// but then Cargo does not say where.
    read_lists: BTreeMap<String, PathBuf>,
}

impl<'a> CleanCopy<'a> {
    /// Nothing is written until the first build.
    pub fn new(
        course: &'a Course,
        labs: &[&'a Lab],
        starters: BTreeMap<String, Sources>,
        site: Site<'a>,
    ) -> Result<CleanCopy<'a>> {
        let mut clean = workspace_files(course, labs)?;
        for lab in labs {
            clean.retain(|path, _| !lab.is_kept_back(path) && *path != lab.answers_file());
            add_witnesses(&mut clean, lab)?;
        }
        Ok(CleanCopy {
            course,
            starters,
            site,
            labs: labs.to_vec(),
            clean,
            read_lists: BTreeMap::new(),
        })
    }

    /// Makes it safe to build where another workspace with the same crates has its products.
    ///
    /// Cargo would take that one's for this one's, were a product not named for its settings too.
    /// The libraries that both use are still built once. Each such copy needs its own `number`.
    pub fn set_apart(&mut self, number: usize) {
        /// One fewer than Cargo's own choice, so that the code is as good as the same.
        const UNITS: usize = 255;

        for lab in &self.labs {
            let setting = format!(
                "\n[profile.dev.package.\"{}\"]\ncodegen-units = {}\n",
                lab.name,
                UNITS - number % UNITS
            );
            self.clean
                .entry("Cargo.toml".into())
                .or_default()
                .extend(setting.bytes());
        }
    }

    /// A second copy in `root`, which shares this one's build folder.
    pub fn twin(&self, root: PathBuf, number: usize) -> CleanCopy<'a> {
        let mut twin = CleanCopy {
            read_lists: BTreeMap::new(),
            ..self.clone()
        };
        twin.site.root = root;
        twin.set_apart(number);
        twin
    }

    /// The same copy, for a folder `root` that has been filled from this one's.
    pub fn moved_to(&self, root: PathBuf) -> CleanCopy<'a> {
        let mut moved = self.clone();
        moved.site.products = root.join("target");
        moved.read_lists.values_mut().for_each(|list| {
            *list = moved
                .site
                .products
                .join(list.strip_prefix(&self.site.products).unwrap_or(list));
        });
        // The test programs have the old folder's paths built in, so they must be built again.
        for lab in &self.labs {
            let _ = fs::remove_file(root.join(&lab.name).join("src/lib.rs"));
        }
        moved.site.root = root;
        moved
    }

    /// Changes a file for every later build.
    pub fn replace(&mut self, path: String, source: String) {
        self.clean.insert(path, source.into());
    }

    /// Builds `labs` from `answers`, and from the course's own files for the other parts.
    pub fn build(&mut self, answers: &[&Answer], labs: &[&str], target: Target) -> Result<Build> {
        let is_printing =
            |answer: &&&Answer| answer.files.values().any(|source| prints::prints(source));
        let mut printing: Vec<&str> = answers
            .iter()
            .filter(is_printing)
            .map(|it| &*it.part.lab)
            .collect();
        printing.sort();
        printing.dedup();
        if !printing.is_empty() {
            let build = self.build_once(answers, &printing, labs, target)?;
            // The replaced macros could be the cause of an error, or confuse the account of one.
            if !build
                .errors
                .iter()
                .any(|error| printing.contains(&&*error.lab))
            {
                return Ok(build);
            }
            printing.retain(|lab| build.errors.iter().all(|error| error.lab != *lab));
        }
        self.build_once(answers, &printing, labs, target)
    }

    fn build_once(
        &mut self,
        answers: &[&Answer],
        printing: &[&str],
        labs: &[&str],
        target: Target,
    ) -> Result<Build> {
        self.lay(answers, printing)?;
        let before: Vec<_> = self
            .read_lists
            .values()
            .map(|list| modified(list))
            .collect();
        let mut cargo = self.cargo(labs, target, &self.site.products)?;
        let is_grading = self.site.isolation.is_some();
        cargo.args(is_grading.then_some("--offline"));
        let mut build = run_build(&mut cargo, is_grading, self.site.interrupt)?;
        for ((lab, list), before) in self.read_lists.iter().zip(before) {
            if modified(list) != before {
                build.read_lists.entry(lab.clone()).or_insert(list.clone());
            }
        }
        self.read_lists.extend(build.read_lists.clone());
        Ok(build)
    }

    /// The command that builds what is on the disk into `products`.
    pub fn cargo(&self, labs: &[&str], target: Target, products: &Path) -> Result<Command> {
        let mut cargo = build_command(&self.site.root, labs, target);
        match &self.site.isolation {
            Some(isolation) => isolation.around_compiler(&mut cargo, &self.site.root, products)?,
            None => _ = cargo.env("CARGO_TARGET_DIR", products),
        }
        Ok(cargo)
    }

    /// Makes the disk hold just `answers` over the clean files, with the printing macros replaced
    /// in the labs named in `printing`.
    pub fn lay(&self, answers: &[&Answer], printing: &[&str]) -> Result<()> {
        let mut files = self.clean.clone();
        for path in self
            .clean
            .keys()
            .filter(|path| path.ends_with(".rs") && self.course.owner(path).is_some())
        {
            // This changes nothing, but `include!` refuses a file that starts with it.
            mark(&mut files, path, "#![cfg(all())]");
        }
        lay_over(&mut files, answers);
        for path in answers.iter().flat_map(|answer| answer.files.keys()) {
            let lab = path.split('/').next().unwrap_or_default();
            files.entry(path.clone()).and_modify(|source| {
                let text = without_quoting(&decode(source));
                *source = match printing.contains(&lab) {
                    true => prints::without_imports(&text).into(),
                    false => text.into(),
                };
            });
        }
        for lab in &self.labs {
            let root = format!("{}/src/lib.rs", lab.name);
            if printing.contains(&&*lab.name) {
                declare_first(&mut files, &root, prints::DECLARATION);
                files.insert(
                    format!("{}/{}", lab.name, prints::FILE),
                    prints::SOURCE.into(),
                );
            }
            // With `unsafe`, a student's code could steal the secrets that prove a pass.
            if !lab.allows_unsafe {
                for root in [root, format!("{}/src/main.rs", lab.name)] {
                    mark(&mut files, &root, "#![forbid(unsafe_code)]");
                }
            }
        }
        self.write(&files)
    }

    /// Cargo goes by the time of a file, so only those that differ are written, and all anew.
    fn write(&self, files: &Files) -> Result<()> {
        for lab in &self.labs {
            self.sweep(&lab.name, files)?;
        }
        for (inner, contents) in files {
            let path = self.site.root.join(inner);
            // Cargo trims the lock file, and need not do that for every student.
            let is_settled = inner == "Cargo.lock" && self.site.isolation.is_some();
            if !fs::read(&path).is_ok_and(|found| is_settled || found == *contents) {
                fs::create_dir_all(path.parent().unwrap_or(&path))?;
                fs::write(path, contents)?;
            }
        }
        Ok(())
    }

    /// Removes from `folder` all that is not in `files`, so that nothing of one student's is there
    /// for the next. Tells whether anything is left.
    fn sweep(&self, folder: &str, files: &Files) -> Result<bool> {
        let mut is_used = false;
        for entry in fs::read_dir(self.site.root.join(folder))
            .into_iter()
            .flatten()
        {
            let entry = entry?;
            let inner = format!("{folder}/{}", entry.file_name().display());
            match entry.file_type()?.is_dir() {
                true if !self.sweep(&inner, files)? => fs::remove_dir(entry.path())?,
                false if !files.contains_key(&inner) => fs::remove_file(entry.path())?,
                _ => is_used = true,
            }
        }
        Ok(is_used)
    }

    /// The errors of `build` that bear on the tests of `lab`.
    pub fn errors_for<'b>(&self, build: &'b Build, lab: &str) -> Result<Vec<&'b Diagnostic>> {
        let labs = self.course.with_used_labs(&[self.course.lab(lab)?]);
        Ok(build
            .errors
            .iter()
            .filter(|error| labs.iter().any(|lab| lab.name == error.lab))
            .collect())
    }

    /// Tells whether, for `lab` or a lab that it uses, the compiler went for a file that is neither
    /// in `src/` nor named by the course's own code.
    pub(super) fn read_astray(&self, build: &Build, lab: &str) -> Result<bool> {
        let tried = |error: &&Diagnostic| {
            error.message.starts_with("couldn't read")
                || error.file.iter().any(|file| file.contains("/src/.."))
        };
        let read = |lab: &&Lab| {
            let folder = format!("{}/src/", lab.name);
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
            let mut files = build
                .read_lists
                .get(&lab.name)
                .into_iter()
                .flat_map(|list| files_listed(list));
            files
                .any(|file| (!file.starts_with(&folder) || file.contains("..")) && !is_named(&file))
        };
        let labs = self.course.with_used_labs(&[self.course.lab(lab)?]);
        Ok(self.errors_for(build, lab)?.iter().any(tried) || labs.iter().any(read))
    }
}

fn modified(path: &Path) -> Option<SystemTime> {
    fs::metadata(path).and_then(|file| file.modified()).ok()
}
