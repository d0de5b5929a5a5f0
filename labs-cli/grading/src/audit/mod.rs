//! Checks a course before you hand it out.
//!
//! Each stage goes on with whatever the stages before it left usable, so that one run finds every
//! problem.

mod builds;
mod places;
mod suites;
mod trials;

use std::collections::BTreeSet;

use labs_course::{Course, Lab, Problem, Result};
use labs_handout::{Handout, starter_files};

use self::builds::AuditBuilds;

/// Builds and tests the whole course, and gives each thing that is wrong with it, as
/// `file:line: cause and next step`. A sound course has none.
///
/// In a sound course the solutions pass, each starter earns nothing and brings no new warning,
/// each fault fails a test, and a handout holds no solution and no hidden test.
/// `progress` hears of each stage as it starts.
pub fn audit(whole: &Course, sandboxed: bool, progress: &dyn Fn(&str)) -> Result<Vec<String>> {
    let mut problems = Vec::new();
    Handout::of_everything(whole).draft(&mut problems);
    for lab in &whole.labs {
        check_references(whole, lab, &mut problems);
    }

    let mut incomplete = Vec::new();
    whole.check_complete(&mut incomplete);
    let course = without_labs(whole, |lab| {
        incomplete
            .iter()
            .any(|it| whole.lab_of(&it.file).is_some_and(|of| of.name == lab.name))
    });
    let mut builds = AuditBuilds::open()?;
    progress("Building the solutions");
    let solved = builds.build_solutions(&course, &mut problems)?;
    let course = without_labs(&course, |lab| !solved.contains_key(&lab.name));
    let (course, unblanked) = patched(&course);
    progress("Building the handout");
    let broken = builds.build_handout(&course, &solved, &mut problems)?;
    drop(builds);
    trials::run(
        &course,
        sandboxed,
        &unblanked,
        broken,
        progress,
        &mut problems,
    )?;

    problems.sort();
    problems.dedup();
    Ok(problems.iter().map(Problem::to_string).collect())
}

/// The headings and examples that `lab.toml` names.
fn check_references(course: &Course, lab: &Lab, problems: &mut Vec<Problem>) {
    for question in lab
        .questions
        .iter()
        .filter(|it| !it.is_asked_in(&course.text(&it.file())))
    {
        let text = format!(
            "{} does not ask this question; add `## {}` there, with the question as a `>` quotation",
            question.file(),
            question.heading
        );
        problems.push(course.problem_with(lab, &question.name, text));
    }
    let printed = lab.outputs.iter().map(|output| &output.example);
    for example in printed.chain(lab.traces.iter().map(|trace| &trace.example)) {
        let stem = lab.path(&format!("examples/{example}"));
        if [".rs", "/main.rs"]
            .iter()
            .all(|end| !course.files.contains_key(&format!("{stem}{end}")))
        {
            problems.push(course.problem_with(
                lab,
                example,
                format!("{stem}.rs is missing; write it"),
            ));
        }
    }
}

/// This course without the labs that are `unfit`, and without those that use them.
fn without_labs(course: &Course, unfit: impl Fn(&Lab) -> bool) -> Course {
    let mut rest = course.clone();
    rest.labs
        .retain(|lab| !course.with_used_labs(&[lab]).into_iter().any(&unfit));
    rest
}

/// This course with what cannot be made set aside: a file of faults is dropped, and a part with
/// no starter gets its solution for one. Also gives the names of those parts.
fn patched(course: &Course) -> (Course, BTreeSet<String>) {
    let (mut patched, mut unblanked) = (course.clone(), BTreeSet::new());
    for part in course.parts() {
        if course.faults(part).is_err() {
            patched.files.remove(&part.faults_file());
        }
        if starter_files(course, part).is_err() {
            unblanked.insert(part.name.clone());
            let sources = course.sources(part).into_iter();
            patched
                .files
                .extend(sources.map(|(path, text)| (part.hand_written_file(&path), text.into())));
        }
    }
    (patched, unblanked)
}
