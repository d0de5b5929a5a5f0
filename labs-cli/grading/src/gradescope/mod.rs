//! Grading on Gradescope's machines: the autograder zip, and the program inside it.

use std::path::Path;

use labs_course::{Course, Error, Result};
use labs_document::Block;
use labs_files as files;
use labs_runner::harness::outcome::Status;
use serde_json::{Value, json};

use super::bench::{Bench, scratch_folder};
use super::grader::Grader;
use super::{intake, judge};

mod bundle;

pub use bundle::write_autograder;

/// Where, among the unpacked zip, the course and the list of parts to grade are.
const COURSE_FOLDER: &str = "course";
const PARTS_FILE: &str = "parts.txt";

/// Builds all that grading needs, in the autograder folder `root`, so that later runs are quick
/// and need no network.
pub fn warm_up(root: &Path) -> Result<()> {
    with_bench(root, |_, _, _| Ok(()))
}

/// Grades `root/submission`, and writes `root/results/results.json`.
pub fn run(root: &Path) -> Result<()> {
    let results = with_bench(root, |grader, bench, scratch| {
        let submission = intake::single(grader.course, &root.join("submission"), scratch)?;
        let grades = judge::grade(bench, &submission.contents.work()?, &grader.parts)?;
        let tests = grades.iter().map(|grade| {
            let mut account = vec![format!("{}: {}", grade.name, grade.status.in_words())];
            account.extend(grade.account().iter().map(Block::to_text));
            json!({
                "name": grade.name,
                "score": grade.points,
                "max_score": grade.max,
                "status": if grade.status == Status::Passed { "passed" } else { "failed" },
                "output": account.join("\n\n"),
                "output_format": "text",
                "visibility": "visible",
            })
        });
        let bonuses = grades.iter().filter(|grade| grade.bonus > 0.0).map(|grade| {
            let name = format!("{} (bonus)", grade.name);
            json!({ "name": name, "score": grade.bonus, "max_score": 0, "status": "passed", "output": "", "visibility": "visible" })
        });
        let mut output = submission.notes.clone();
        output.extend(
            submission
                .unreadable
                .map(|cause| format!("The submission could not be read: {cause}.")),
        );
        output.push("Written answers are marked separately.".into());
        Ok(json!({
            "score": super::points::rounded(grades.iter().map(|grade| grade.points + grade.bonus).sum()),
            "output": output.join("\n"),
            "output_format": "text",
            "tests": tests.chain(bonuses).collect::<Vec<Value>>(),
        }))
    })?;
    Ok(files::write(
        &root.join("results/results.json"),
        results.to_string(),
    )?)
}

/// Each submission has a container to itself, so grading goes on there even with no sandbox.
fn with_bench<T>(
    root: &Path,
    work: impl FnOnce(&Grader, &mut Bench, &Path) -> Result<T>,
) -> Result<T> {
    let source = root.join("source");
    let course = Course::open(&source.join(COURSE_FOLDER))?;
    let parts = std::fs::read_to_string(source.join(PARTS_FILE))?;
    let grader = Grader::new(
        &course,
        &parts.lines().map(String::from).collect::<Vec<_>>(),
    )?;
    let scratch = scratch_folder()?;
    let mut benches = match Bench::prepare(grader.plan(), scratch.path(), 1) {
        Err(Error::NoSandbox(_)) => {
            Bench::prepare(grader.clone().without_sandbox().plan(), scratch.path(), 1)?
        }
        benches => benches?,
    };
    work(&grader, &mut benches[0], scratch.path())
}
