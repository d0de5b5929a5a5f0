//! Grades the parts of one submission.
//!
//! It is first built and tested as it is at home: with the student's own files, and the visible
//! tests. All that the student reads comes from that run. The runs after it hold a secret, and give
//! only which tests passed: one has the hidden tests, and one has the solutions that a failing
//! part needs. A part gets the best of its results.

mod retry;
mod tested;

use labs_course::{Error, Part, Result, Test};
use labs_runner::harness::outcome::{Outcome, Status};
use labs_runner::harness::sandbox::Method;
use labs_runner::verdict::{Answer, Compiled, Tests, Verdict};

pub(crate) use self::retry::borrows_from;
use self::retry::retry;
use self::tested::Tested;
use super::bench::{Bench, Work};
use super::part_result::PartResult;

/// Grades `parts` of `work`. A part whose build or test is ended from outside gets no grade.
pub(crate) fn grade<'a>(
    bench: &mut Bench<'a>,
    work: &Work,
    parts: &[&Part],
) -> Result<Vec<PartResult>> {
    match (grade_undisturbed(bench, work, parts), parts) {
        (Err(Error::Killed), [part]) => Ok(vec![PartResult::unfinished(part)]),
        (Err(Error::Killed), _) => {
            let each = parts.iter().map(|part| grade(bench, work, &[part]));
            Ok(each.collect::<Result<Vec<_>>>()?.concat())
        }
        (results, _) => results,
    }
}

fn grade_undisturbed<'a>(
    bench: &mut Bench<'a>,
    work: &Work,
    parts: &[&Part],
) -> Result<Vec<PartResult>> {
    let answers = Answer::all_in(bench.course, work);
    let mut tested = test_answers(bench, &answers, parts)?;
    let mut own_tests = bench.fault_trials.run(&bench.copy, work, parts)?;
    let result = |part: &&Part| {
        let missing = format!(
            "No {} was handed in.",
            part.file().rsplit('/').next().unwrap_or_default()
        );
        let found = tested
            .iter()
            .position(|(answer, _)| answer.part.name == part.name);
        let tested = found.map_or(
            Verdict::untested(Status::NotStarted, missing).into(),
            |at| tested.swap_remove(at).1,
        );
        tested.result(bench, part, own_tests.remove(&part.name))
    };
    Ok(parts.iter().map(result).collect())
}

/// Tests those of a student's `answers` that are for `parts`.
pub(crate) fn test_answers<'a, 'b>(
    bench: &mut Bench<'a>,
    answers: &'b [Answer<'a>],
    parts: &[&Part],
) -> Result<Vec<(&'b Answer<'a>, Tested)>> {
    let (mut settled, mut open, mut laid) = (Vec::new(), Vec::new(), Vec::new());
    for answer in answers
        .iter()
        .filter(|it| bench.copy.starters.contains_key(&it.part.name))
    {
        let is_asked = parts.iter().any(|part| part.name == answer.part.name);
        match bench.copy.settled_by_reading(answer) {
            Some(verdict) => settled.extend(is_asked.then(|| (answer, verdict.into()))),
            None => {
                open.extend(is_asked.then_some(answer));
                laid.push(answer.clone());
            }
        }
    }

    let own = bench
        .copy
        .compile(laid.clone(), &parts_of(&open), Tests::Visible)?;
    let shown = open
        .iter()
        .map(|answer| test(bench, &own, answer, &bench.tests_of(answer.part).visible));
    let mut shown = shown.collect::<Result<Vec<_>>>()?;
    for (answer, shown) in open.iter().zip(&mut shown) {
        shown.style = bench.copy.style(&own, answer)?;
    }
    // Only Landlock keeps a run from leaving something behind for a later one to show.
    let is_sealed = bench.copy.site.isolation.method == Some(Method::Landlock);
    if !is_sealed {
        for (answer, shown) in open.iter().zip(&mut shown) {
            name_callers(bench, &own, answer, shown)?;
        }
    }

    let mut best = shown.clone();
    add_hidden_tests(bench, &own, &open, &mut best)?;
    let retried = retry(bench, &laid, &open, &mut best)?;
    for (at, mut tested) in best.into_iter().enumerate() {
        let answer = open[at];
        if tested.verdict.status != Status::Passed && bench.copy.is_untouched(answer) {
            tested = Verdict::untested(Status::NotStarted, &shown[at].verdict.problem).into();
        } else if tested.verdict.status != Status::Passed && is_sealed {
            name_callers(bench, &own, answer, &mut shown[at])?;
        }
        tested.explain(&shown[at], answer.part, retried[at]);
        settled.push((answer, tested));
    }
    Ok(settled)
}

fn parts_of<'a>(answers: &[&Answer<'a>]) -> Vec<&'a Part> {
    answers.iter().map(|answer| answer.part).collect()
}

/// Runs `tests` on `answer`, and those for a bonus if it passes.
pub(crate) fn test(
    bench: &Bench,
    compiled: &Compiled,
    answer: &Answer,
    tests: &[Test],
) -> Result<Tested> {
    let (copy, part) = (&bench.copy, answer.part);
    let mut tested = Tested::from(match compiled.failures.get(&part.name) {
        Some(failure) => failure.clone(),
        None if tests.iter().all(|test| test.is_bonus) => Verdict::untested(Status::Passed, ""),
        None => copy.run_tests(&compiled.build, answer, tests)?,
    });
    if tested.verdict.status == Status::Passed {
        tested.bonus = copy.try_bonus(&compiled.build, part, tests)?;
    }
    // The handout's name for a case of a table may be another's in the course.
    let (lab, all) = (bench.course.lab(&part.lab)?, &bench.tests_of(part).all);
    for outcome in tested.verdict.outcomes.iter_mut().chain(&mut tested.bonus) {
        let is_it = |test: &&Test| test.name == outcome.test;
        outcome.weight = all
            .iter()
            .find(is_it)
            .map_or(outcome.weight, |test| lab.weight(part, test));
    }
    Ok(tested)
}

/// The same, for a build that holds a secret. Nothing that the student's code said is kept.
fn test_in_secret(
    bench: &Bench,
    compiled: &Compiled,
    answer: &Answer,
    tests: &[Test],
) -> Result<Tested> {
    let mut tested = test(bench, compiled, answer, tests)?;
    tested.verdict.problem.clear();
    for outcome in tested.verdict.outcomes.iter_mut().chain(&mut tested.bonus) {
        *outcome = Outcome {
            is_hidden: outcome.is_hidden,
            weight: outcome.weight,
            met_sandbox: outcome.met_sandbox,
            ..Outcome::bare(
                &outcome.test,
                if outcome.passed() {
                    Status::Passed
                } else {
                    Status::Failed
                },
            )
        };
    }
    Ok(tested)
}

fn name_callers<'a>(
    bench: &mut Bench<'a>,
    own: &Compiled<'a>,
    answer: &Answer,
    shown: &mut Tested,
) -> Result<()> {
    let tests = bench.tests_of(answer.part).visible.clone();
    bench
        .copy
        .name_callers(own, answer, &tests, &mut shown.verdict.outcomes)
}

/// Runs the hidden tests of each of `open` that has run its visible ones in the build `own`.
fn add_hidden_tests<'a>(
    bench: &mut Bench<'a>,
    own: &Compiled<'a>,
    open: &[&Answer<'a>],
    results: &mut [Tested],
) -> Result<()> {
    let has_more = |(answer, tested): &(&&Answer, &mut Tested)| {
        ![Status::BuildFailed, Status::Refused, Status::NotStarted].contains(&tested.verdict.status)
            && !bench.tests_of(answer.part).hidden().is_empty()
    };
    let pending: Vec<_> = open.iter().zip(results).filter(has_more).collect();
    let parts: Vec<&Part> = pending.iter().map(|(answer, _)| answer.part).collect();
    let compiled = bench
        .copy
        .compile(own.inputs.answers.clone(), &parts, Tests::All)?;
    for (answer, tested) in pending {
        let (lab, tests) = (
            bench.course.lab(&answer.part.lab)?,
            bench.tests_of(answer.part).hidden(),
        );
        let mut hidden = test_in_secret(bench, &compiled, answer, &tests)?;
        if hidden.verdict.status != Status::Passed && hidden.verdict.outcomes.is_empty() {
            let failed = |test: &Test| Outcome {
                is_hidden: true,
                weight: lab.weight(answer.part, test),
                ..Outcome::bare(&test.name, Status::Failed)
            };
            hidden.verdict.outcomes = tests
                .iter()
                .filter(|test| !test.is_bonus)
                .map(failed)
                .collect();
            hidden.verdict.status = Status::Failed;
            tested.verdict.problem =
                "The hidden tests could not run on it. Keep the starter's signatures.".into();
        }
        if tested.verdict.status == Status::Passed {
            tested.verdict.status = hidden.verdict.status;
        }
        tested.verdict.outcomes.append(&mut hidden.verdict.outcomes);
        tested.bonus.append(&mut hidden.bonus);
        if tested.verdict.status != Status::Passed {
            tested.bonus.clear();
        }
    }
    Ok(())
}
