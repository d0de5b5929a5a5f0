//! Packs a student's work into one zip.

use std::fmt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use labs_course::manifest::{MANIFEST_FILE, Manifest};
use labs_course::{Error, Result};
use labs_document::Paper;
use labs_files::text::{decode, plain_words};
use labs_files::{Files, write_zip};

use super::{Cover, Workspace};

/// What was packed, what it lacks, and how to send it.
#[derive(Debug)]
pub struct Receipt {
    gaps: Vec<String>,
    warnings: Vec<String>,
    path: PathBuf,
    subject: String,
}

impl Workspace {
    /// Packs the parts and labs in `names`, or all if there are none, with their printout.
    /// Without a `path`, the zip is named for the labs and the partners.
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
                "a name is empty; give each partner's".into(),
            ));
        }
        let parts = self.select(names)?;
        let labs = self.course.labs_of(&parts);
        let lab_names: Vec<String> = labs.iter().map(|lab| lab.name.clone()).collect();
        let stem = plain_words(&[&lab_names[..], &cover.partners].concat().join(" ")).join("-");
        let stem: String = stem.chars().take(80).collect();
        let path = path.map_or(PathBuf::from(format!("{stem}.zip")), Path::to_path_buf);

        let mut files = Files::new();
        // A part cannot be graded as it was written without the parts that it is built on.
        for lab in self.course.with_used_labs(&labs) {
            for (file, bytes) in self
                .course
                .files
                .iter()
                .filter(|(file, _)| file.starts_with(&format!("{}/", lab.name)))
            {
                let is_changed = self
                    .original(file)
                    .is_some_and(|before| before != decode(bytes))
                    || self.record.is_some() && self.original(file).is_none();
                let is_work = lab.parts.iter().any(|part| {
                    part.owns(file) && file.ends_with(".rs") && self.is_assigned(&part.name)
                }) || [lab.answers_file(), lab.own_tests_file()].contains(file);
                if is_work || is_changed && file.ends_with(".rs") {
                    files.insert(file.clone(), bytes.clone());
                }
            }
        }

        let printout = self.printout(names, cover, time_limit)?;
        let pdf = printout.document.to_pdf(paper)?;
        let manifest = Manifest::new(cover.partners.clone(), cover.date.clone(), lab_names);
        let warnings = printout
            .report
            .warnings
            .iter()
            .cloned()
            .chain(pdf.warning())
            .collect();
        files.insert("printout.pdf".into(), pdf.into_bytes());
        files.insert(MANIFEST_FILE.into(), manifest.to_toml().into());
        write_zip(&path, &files)?;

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
        })
    }
}

impl Receipt {
    /// Edits that grading will not use, and characters that the PDF could not show.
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
        writeln!(f, "Wrote {}", self.path.display())?;
        writeln!(f, "Upload it, or e-mail it with a copy to your partner.")?;
        write!(f, "Subject: {}", self.subject)
    }
}
