//! Grading on Gradescope's machines: the autograder zip, and the program inside it.

use std::path::Path;

use labs_course::{Course, Error, Result};
use labs_document::Block;
use labs_files as files;
use labs_runner::harness::outcome::Status;
use labs_runner::harness::sandbox::Method;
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
        // A failed run can be started again, but a zero would stand.
        if grades.iter().any(|grade| grade.is_unfinished) {
            return Err(Error::Killed);
        }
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

/// Where the kernel has no Landlock, the tests run as another user, to whom all of ours is closed.
fn with_bench<T>(
    root: &Path,
    work: impl FnOnce(&Grader, &mut Bench, &Path) -> Result<T>,
) -> Result<T> {
    let source = root.join("source");
    std::fs::create_dir_all(root.join("results"))?;
    #[cfg(unix)]
    labs_runner::harness::sandbox::close_to_other_users(
        &[
            "source",
            "results",
            "submission",
            "submission_metadata.json",
        ]
        .map(|name| root.join(name)),
    )?;
    let course = Course::open(&source.join(COURSE_FOLDER))?;
    let parts = std::fs::read_to_string(source.join(PARTS_FILE))?;
    let grader = Grader::new(
        &course,
        &parts.lines().map(String::from).collect::<Vec<_>>(),
    )?;
    let scratch = scratch_folder()?;
    let prepare = |method| Bench::proved(&grader.plan(), Some(method), scratch.path());
    let mut bench = match prepare(Method::Landlock) {
        Err(Error::NoSandbox(_)) => prepare(Method::OtherUser)?,
        bench => bench?,
    };
    work(&grader, &mut bench, scratch.path())
}
