//! The files that a graded class is written as.

mod answers;
mod feedback;
mod gradebook;
mod report;
mod summary;
mod tables;

use std::path::Path;

use labs_course::Result;
use labs_files::Files;

pub(crate) use self::gradebook::Target;
use self::gradebook::Uploads;
pub use self::summary::Summary;
use super::earlier::Earlier;
use super::folder::{ALIKE_FILE, ANSWERS_FILE, GRADES_FILE, REPORT_FILE, SUMMARY_FILE, TABLE_FILE};
use super::results::Results;

/// Every file for `folder` but the marks sheet, and the summary, which mentions each of `notes`.
pub(crate) fn write(
    results: &Results,
    target: Target,
    earlier: &Earlier,
    mut notes: Vec<(String, String)>,
    folder: &Path,
) -> Result<(Files, Summary)> {
    let letters: Vec<_> = results.class.iter().map(feedback::letter).collect();
    let pages = feedback::file_names(&results.class);
    let uploads = Uploads::new(results, target, &letters)?;
    notes.extend(uploads.notes);
    let summary = Summary::new(results, earlier, notes, uploads.remarks, folder)?;

    let mut files = uploads.files;
    let names: Vec<&String> = files.keys().collect();
    let texts = [
        (GRADES_FILE, tables::json(results, &pages, &names)),
        (TABLE_FILE, tables::csv(results)),
        (ANSWERS_FILE, answers::markdown(results)),
        (SUMMARY_FILE, summary.document().to_markdown()),
        (REPORT_FILE, report::page(results, &summary, &letters)),
    ];
    files.extend(texts.map(|(name, text)| (name.into(), text.into())));
    if !results.likeness.pairs.is_empty() {
        files.insert(ALIKE_FILE.into(), results.likeness.page.clone().into());
    }
    let letters = letters.iter().map(|letter| letter.to_markdown().into());
    files.extend(pages.into_iter().zip(letters));
    Ok((files, summary))
}
