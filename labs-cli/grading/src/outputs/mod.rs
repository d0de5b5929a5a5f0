//! The files that a graded class is written as.

mod answers;
mod feedback;
mod gallery;
mod report;
mod summary;
mod tables;
mod uploads;

use labs_course::Result;

pub(crate) use self::feedback::remarks;
pub use self::summary::Summary;
use self::uploads::Uploads;
use super::folder::{
    ALIKE_FILE, ANSWERS_FILE, Draft, Folder, GRADES_FILE, REPORT_FILE, SUMMARY_FILE, TABLE_FILE,
};
use super::import::Filled;
use super::results::Results;

/// What a run has found, apart from the results.
pub(crate) struct Context<'a> {
    pub folder: &'a Folder,
    /// Sentences on the run as a whole.
    pub remarks: Vec<String>,
    /// What the instructor should look at, after whom or what it concerns.
    pub notes: Vec<(String, String)>,
    pub import: Option<Filled>,
    /// The command that grades the class again.
    pub again: String,
}

/// Every file for the folder but the marks sheet, and the summary.
pub(crate) fn write(results: &Results, mut context: Context) -> Result<(Draft, Summary)> {
    let letters = Vec::from_iter(
        results
            .class
            .iter()
            .map(|it| feedback::letter(results.course, it)),
    );
    let pages = feedback::file_names(&results.class);
    let mut draft = Draft::default();
    for ((graded, letter), page) in results.class.iter().zip(&letters).zip(&pages) {
        let note = context
            .folder
            .add_letter(&mut draft, page, letter.to_markdown());
        context
            .notes
            .extend(note.map(|note| (graded.entry.id().into(), note)));
    }
    let Uploads { mut files, remarks } = Uploads::new(results, &letters)?;
    if let Some(import) = &context.import {
        files.insert(import.file.clone(), import.csv.clone().into());
        context.remarks.push(import.remark.clone());
    }
    context.remarks.extend(remarks);
    let summary = Summary::new(results, &context)?;

    let names: Vec<&String> = files.keys().collect();
    let left_out = context.import.as_ref().map_or(&[][..], |it| &it.left_out);
    let mut gallery = gallery::Gallery::default();
    let texts = [
        (GRADES_FILE, tables::json(results, &pages, &names, left_out)),
        (TABLE_FILE, tables::csv(results)),
        (ANSWERS_FILE, answers::markdown(results)),
        (SUMMARY_FILE, summary.document().to_markdown()),
        (
            REPORT_FILE,
            report::page(results, &summary, &context.again, &mut gallery),
        ),
    ];
    files.extend(texts.map(|(name, text)| (name.into(), text.into())));
    files.extend(gallery.files);
    if !results.similar_pairs.pairs.is_empty() {
        files.insert(ALIKE_FILE.into(), results.similar_pairs.page.clone().into());
    }
    draft.files.extend(files);
    Ok((draft, summary))
}
