//! Packs a student's work into one zip.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use labs_course::manifest::{MANIFEST_FILE, Manifest};
use labs_course::{Error, Lab, Result, dependency_names, workspace_files};
use labs_document::Paper;
use labs_files::text::{decode, plain_words};
use labs_files::{Files, fingerprint, write_zip};
use labs_handout::{PRIMER, PRIMER_FILE, RECORD_FILE, Record, page_of, readme};

use super::{Cover, Workspace};

/// What was packed, what it lacks, and how to send it.
#[derive(Debug)]
pub struct Receipt {
    gaps: Vec<String>,
    warnings: Vec<String>,
    path: PathBuf,
    subject: String,
    has_partner: bool,
}

impl Workspace {
    /// Packs the parts and labs in `names`, or all if there are none, with their printout.
    /// Without a `path`, the zip goes to the top of the workspace, named for the labs and the
    /// partners.
    pub fn submit(
        &self,
        names: &[String],
        cover: &Cover,
        paper: Paper,
        time_limit: Duration,
        path: Option<&Path>,
    ) -> Result<Receipt> {
        if cover.partners.is_empty() {
            return Err(Error::Request(
                "a name is empty; give the name of each partner".into(),
            ));
        }
        let parts = self.select(names)?;
        let labs = self.course.labs_of(&parts);
        let lab_names: Vec<String> = labs.iter().map(|lab| lab.name.clone()).collect();
        let stem = plain_words(&[&lab_names[..], &cover.partners].concat().join(" ")).join("-");
        let stem: String = stem.chars().take(80).collect();
        let usual = self.root.join(format!("{stem}.zip"));
        let path = path.unwrap_or(&usual).to_path_buf();

        // A part cannot be graded as it was written without the parts that it is built on.
        let mut files = self.workspace_of(&self.course.with_used_labs(&labs))?;
        let printout = self.printout(names, cover, time_limit)?;
        let pdf = printout.document.to_pdf(paper)?;
        let warnings = [printout.report.warnings(), pdf.warnings()].concat();
        let mut manifest = Manifest::new(cover.partners.clone(), cover.date.clone(), lab_names);
        manifest.given = self.given_parts(&files);
        files.extend(printout.pictures);
        files.insert("printout.pdf".into(), pdf.into_bytes());
        files.insert(MANIFEST_FILE.into(), manifest.to_toml().into());
        write_zip(&path, &files)?;
        if path == usual {
            self.keep_zips_out_of_git()?;
        }

        // A lab that is only there for another to use does not name the e-mail.
        let main_labs = labs
            .iter()
            .filter(|lab| labs.iter().all(|other| !other.uses.contains(&lab.name)));
        let subjects: Vec<&str> = main_labs
            .map(|lab| &**lab.subject.as_ref().unwrap_or(&lab.title))
            .collect();
        Ok(Receipt {
            gaps: printout.gaps,
            warnings,
            path,
            subject: subjects.join("; "),
            has_partner: cover.partners.len() > 1,
        })
    }

    /// A workspace of only `labs`: what was handed out of them, with the student's work over it.
    fn workspace_of(&self, labs: &[&Lab]) -> Result<Files> {
        let given = self.as_handed_out();
        let mut files = workspace_files(&given, labs)?;
        let is_packed = |path: &str| {
            self.course
                .lab_of(path)
                .is_some_and(|of| labs.iter().any(|lab| lab.name == of.name))
        };
        let handed_out = files.clone();
        for (path, bytes) in self.course.files.iter().filter(|it| is_packed(it.0)) {
            if path.ends_with(".rs") || labs.iter().any(|lab| lab.answers_file() == *path) {
                files.insert(path.clone(), bytes.clone());
            }
        }
        // Grading must see which libraries the student has added.
        for file in labs.iter().map(|lab| lab.manifest_file()) {
            let [ours, theirs] = [&given, &self.course].map(|it| dependency_names(&it.text(&file)));
            if theirs.iter().any(|name| !ours.contains(name)) {
                files.insert(file.clone(), self.course.text(&file).into());
            }
        }
        // A part that was moved, as to `PART/mod.rs`, must not come back as its starter.
        files.retain(|path, _| given.owner(path).is_none() || self.course.files.contains_key(path));

        if let Some(record) = &self.record {
            let parts = || labs.iter().flat_map(|lab| &lab.parts);
            let [assigned, solved] = [&record.assigned, &record.solved]
                .map(|names| Vec::from_iter(parts().filter(|part| names.contains(&part.name))));
            files.insert(PRIMER_FILE.into(), PRIMER.into());
            files.insert(page_of(&given).into(), readme(&given, &assigned).into());
            let [assigned, solved] =
                [assigned, solved].map(|parts| parts.iter().map(|it| it.name.clone()).collect());
            let mut origin = record.origin.clone();
            origin
                .labs
                .retain(|name, _| labs.iter().any(|lab| lab.name == *name));
            let record = Record::new(assigned, solved, origin, &handed_out);
            files.insert(RECORD_FILE.into(), record.to_json().into());
        }
        Ok(files)
    }

    /// The fingerprint of each of `files` that is of a part, and yet is not the student's work.
    fn given_parts(&self, files: &Files) -> BTreeMap<String, String> {
        let texts = files.iter().filter_map(|(path, bytes)| {
            let (part, text) = (self.course.owner(path)?, decode(bytes));
            let is_given = !self.is_assigned(&part.name) && self.original(path) == Some(&text);
            is_given.then(|| (path.clone(), fingerprint::short([text])))
        });
        texts.collect()
    }

    /// The `.gitignore` of an earlier handout does not know of the zip.
    fn keep_zips_out_of_git(&self) -> Result<()> {
        let path = self.root.join(".gitignore");
        let rules = decode(&std::fs::read(&path).unwrap_or_default());
        if !rules.lines().any(|rule| rule.ends_with("*.zip")) {
            let lines = rules.lines().chain(["/*.zip", ""]);
            labs_files::write(&path, Vec::from_iter(lines).join("\n"))?;
        }
        Ok(())
    }
}

impl Receipt {
    /// Edits that grading will not use, and what the PDF could not show.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }
}

impl fmt::Display for Receipt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.gaps.is_empty() {
            writeln!(f, "Unfinished:")?;
            for gap in &self.gaps {
                writeln!(f, "  {gap}")?;
            }
            writeln!(f)?;
        }
        let here = std::env::current_dir().unwrap_or_default();
        let path = self.path.strip_prefix(here).unwrap_or(&self.path);
        writeln!(f, "Wrote {}", path.display())?;
        if self.has_partner {
            writeln!(f, "Upload it, or e-mail it with a copy to your partner.")?;
        } else {
            writeln!(f, "Upload it, or send it by e-mail.")?;
        }
        write!(f, "Subject: {}", self.subject)
    }
}
