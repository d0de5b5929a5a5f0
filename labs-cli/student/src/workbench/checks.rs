//! Checks on each save: the part on the screen first, and then the others that the save can affect.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Mutex;

use labs_course::{Error, Part, Result};
use labs_runner::harness::process::Interrupt;

use crate::watch::Round;
use crate::{Report, Workspace};

/// What there is to do, as far as that is known without running anything.
#[derive(Debug, Default)]
pub(super) struct Outline {
    pub parts: Vec<Part>,
    /// Whether those are all of the student's parts, so that the work can be handed in.
    pub is_everything: bool,
    pub questions: Vec<WrittenQuestion>,
    /// What else the hand-in would lack.
    pub gaps: Vec<String>,
    pub has_primer: bool,
    /// The file of own tests of each lab in which the student has written some, by the lab's name.
    pub own_tests: BTreeMap<String, String>,
}

/// One written question.
#[derive(Debug)]
pub(super) struct WrittenQuestion {
    pub file: String,
    pub heading: String,
    pub prompt: String,
    pub is_answered: bool,
}

pub(super) enum Progress {
    /// A round has begun. It may be for the save of a part.
    Began(Outline, Option<String>),
    /// These parts are out of date until they are reported again.
    Checking(BTreeSet<String>),
    Checked(Report),
    /// The round is over, with the reason if it was cut short.
    Ended(Option<String>),
}

pub(super) fn outline(workspace: &Workspace, names: &[String]) -> Result<Outline> {
    let (course, parts) = (&workspace.course, workspace.select(names)?);
    let questions = course.questions_for(&parts).into_iter().map(|question| {
        let (prompt, answer) = workspace.answer(question);
        WrittenQuestion {
            file: question.file(),
            heading: question.heading.clone(),
            prompt,
            is_answered: !answer.is_empty(),
        }
    });
    let (mut gaps, mut own_tests) = (Vec::new(), BTreeMap::new());
    for lab in course.labs_of(&parts) {
        if workspace.has_own_tests(lab) {
            own_tests.insert(lab.name.clone(), lab.own_tests_file());
        }
        gaps.extend(workspace.own_tests_gap(lab));
        gaps.extend(workspace.pictures(lab).gaps);
    }
    Ok(Outline {
        is_everything: parts.len() == workspace.select(&[])?.len(),
        questions: questions.collect(),
        parts: parts.into_iter().cloned().collect(),
        gaps,
        has_primer: workspace.has_primer(),
        own_tests,
    })
}

/// Sends the progress of each round of checks. `focus` is the part on the screen.
pub(super) fn keep_checking(
    workspace: &Workspace,
    names: &[String],
    focus: &Mutex<Option<String>>,
    stop: Interrupt,
    send: &dyn Fn(Progress),
) -> Result<()> {
    // The parts whose last verdict still holds.
    let mut fresh = BTreeSet::new();
    workspace.on_each_save(stop, &mut |round| {
        let focus = focus
            .lock()
            .expect("nothing panics while it is held")
            .clone();
        match check(round, names, focus, &mut fresh, send) {
            Ok(()) => send(Progress::Ended(None)),
            Err(Error::Interrupted) => {}
            Err(error) => {
                fresh.clear();
                send(Progress::Ended(Some(error.to_string())));
            }
        }
        Ok(())
    })
}

fn check(
    round: Round,
    names: &[String],
    focus: Option<String>,
    fresh: &mut BTreeSet<String>,
    send: &dyn Fn(Progress),
) -> Result<()> {
    let workspace = round.workspace?;
    let (course, mut parts) = (&workspace.course, workspace.select(names)?);
    let is_saved = |part: &Part| round.saved.iter().any(|path| part.owns(path));
    let saved = parts.iter().filter(|part| is_saved(part));
    let saved = saved.min_by_key(|part| Some(&part.name) != focus.as_ref());
    let saved = saved.map(|part| part.name.clone());
    send(Progress::Began(outline(&workspace, names)?, saved.clone()));

    for part in &parts {
        let used = course.with_used_labs(&[course.lab(&part.lab)?]);
        let matters = |path: &String| {
            let is_prose = path.ends_with(".md") && !path.contains("tests/");
            !is_prose && used.iter().any(|lab| lab.inner(path).is_some())
        };
        if round.saved.iter().any(matters) {
            fresh.remove(&part.name);
        }
    }
    parts.retain(|part| !fresh.contains(&part.name));
    send(Progress::Checking(
        parts.iter().map(|it| it.name.clone()).collect(),
    ));

    let first = saved.or(focus);
    let (first, rest): (Vec<_>, _) = parts
        .iter()
        .partition(|it| Some(&it.name) == first.as_ref());
    for batch in [first, rest].iter().filter(|batch| !batch.is_empty()) {
        let mut show = |report: &Report| {
            send(Progress::Checked(report.clone()));
            Ok(())
        };
        let report = workspace.check_parts(batch, round.interrupt, &mut show)?;
        show(&report)?;
        fresh.extend(batch.iter().map(|part| part.name.clone()));
    }
    Ok(())
}
