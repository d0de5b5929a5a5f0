//! Grades the parts of one submission.
//!
//! It is first built and tested as it is at home: with the student's own files, and the visible
//! tests. All that the student reads comes from that run. The runs after it hold a secret, and give
//! only which tests passed: one has the hidden tests, and one has the solutions that a failing
//! part needs. A part gets the best of its results.

use labs_course::source::{is_code, tokens, words};
use labs_course::{Course, Error, Part, Result, Test};
use labs_runner::harness::outcome::{Outcome, Status};
use labs_runner::harness::sandbox::Method;
use labs_runner::verdict::{Answer, Compiled, StyleResult, Tests, Verdict, points_for};

use super::bench::{Bench, Work};
use super::part_result::{OwnTests, PartResult};
use super::points::rounded;

const NO_DETAILS: &str =
    "There are no details, as it did not fail in this way with your own files.";

/// A verdict, and how the bonus tests went if it is a pass.
#[derive(Clone)]
pub(crate) struct Tested {
    pub verdict: Verdict,
    bonus: Vec<Outcome>,
    style: Vec<StyleResult>,
}

/// What stands around a failing part when it is tried again.
#[derive(Clone, Copy, PartialEq)]
enum Retry {
    /// The solutions that it needs, and the student's other parts.
    NeedsSolved,
    /// The same, with the helpers that it borrows from the student's own versions of those.
    HelpersLent,
    /// The solutions that it needs, and starters.
    Alone,
}

impl From<Verdict> for Tested {
    fn from(verdict: Verdict) -> Tested {
        Tested {
            verdict,
            bonus: Vec::new(),
            style: Vec::new(),
        }
    }
}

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

/// Tries each of `open` again that some other part may have made fail, and keeps the better result.
/// Tells for each whether that is now the result beside the solutions that it needs.
fn retry<'a>(
    bench: &mut Bench<'a>,
    laid: &[Answer<'a>],
    open: &[&Answer<'a>],
    best: &mut [Tested],
) -> Result<Vec<bool>> {
    let course = bench.course;
    let mut last: Vec<Status> = best.iter().map(|tested| tested.verdict.status).collect();
    let mut was_replaced = vec![false; open.len()];
    for kind in [Retry::NeedsSolved, Retry::HelpersLent, Retry::Alone] {
        let mut pending: Vec<usize> = (0..open.len())
            .filter(|&at| may_help(course, kind, open[at], last[at], laid))
            .collect();
        while let Some(&first) = pending.first() {
            // Parts with the same needs can share a build.
            let is_alike = |at: &usize| {
                *at == first
                    || kind == Retry::NeedsSolved && open[*at].part.needs == open[first].part.needs
            };
            let group: Vec<usize> = pending.extract_if(.., |at| is_alike(at)).collect();
            let parts: Vec<&Part> = group.iter().map(|&at| open[at].part).collect();
            let compiled = bench.copy.compile(
                surroundings(course, kind, open[first], laid)?,
                &parts,
                Tests::All,
            )?;
            for at in group {
                let tested = test_in_secret(
                    bench,
                    &compiled,
                    open[at],
                    &bench.tests_of(open[at].part).all,
                )?;
                last[at] = tested.verdict.status;
                // Of two equal results, this one says more: no other part can have caused it.
                if !tested.verdict.outcomes.is_empty() && tested.share() >= best[at].share() {
                    (best[at], was_replaced[at]) = (tested, true);
                }
            }
        }
    }
    Ok(was_replaced)
}

/// Tells whether a retry of this `kind` could go better for `answer`, which last had `status`.
fn may_help(
    course: &Course,
    kind: Retry,
    answer: &Answer,
    status: Status,
    laid: &[Answer],
) -> bool {
    let own = |name: &String| laid.iter().find(|it| it.part.name == *name);
    let mut needs = answer.part.needs.iter();
    match kind {
        Retry::NeedsSolved => {
            ![Status::Passed, Status::Refused, Status::NotStarted].contains(&status)
                && needs.any(|name| own(name).is_none_or(|it| it.files != course.sources(it.part)))
        }
        _ if status != Status::BuildFailed => false,
        Retry::HelpersLent => needs.filter_map(own).any(|need| borrows_from(answer, need)),
        Retry::Alone => {
            let labs = course.with_used_labs(&course.labs_of(&[answer.part]));
            let is_near = |other: &&Answer| labs.iter().any(|lab| lab.name == other.part.lab);
            let mut others = laid.iter().filter(is_near).map(|other| &other.part.name);
            others.any(|name| *name != answer.part.name && !answer.part.needs.contains(name))
        }
    }
}

/// The answers for a retry of `answer`, where the student's are `laid`.
fn surroundings<'a>(
    course: &'a Course,
    kind: Retry,
    answer: &Answer<'a>,
    laid: &[Answer<'a>],
) -> Result<Vec<Answer<'a>>> {
    let part = answer.part;
    let is_kept = |it: &&Answer| {
        it.part.name == part.name || kind != Retry::Alone && !part.needs.contains(&it.part.name)
    };
    let mut answers: Vec<Answer> = laid.iter().filter(is_kept).cloned().collect();
    for name in &part.needs {
        let lender = laid.iter().find(|it| {
            it.part.name == *name && kind == Retry::HelpersLent && borrows_from(answer, it)
        });
        answers.push(match lender {
            Some(lender) => helpers_only(course, lender),
            None => Answer::solution(course, course.part(name)?),
        });
    }
    Ok(answers)
}

/// Tells whether `answer` names something inside the module of `other`.
pub(crate) fn borrows_from(answer: &Answer, other: &Answer) -> bool {
    let path = [&*other.part.name, ":", ":"];
    let names_it = |source: &String| words(source).windows(3).any(|three| three == path);
    other.part.lab == answer.part.lab
        && other.part.name != answer.part.name
        && answer.files.values().any(names_it)
}

/// `answer` with the solution in place of its public functions, so that it lends its helpers but
/// not its mistakes. A part that defines a type, or has several files, cannot be taken apart so.
fn helpers_only<'a>(course: &Course, answer: &Answer<'a>) -> Answer<'a> {
    let solution = course.text(&answer.part.file());
    let public = |kind| {
        let lines = solution
            .lines()
            .filter_map(move |line| line.strip_prefix("pub ")?.strip_prefix(kind));
        lines
            .filter_map(|rest: &str| rest.split(['(', '<']).next())
            .collect::<Vec<_>>()
    };
    let (functions, mut lent) = (public("fn "), answer.clone());
    if functions.len() < public("").len() || course.sources(answer.part).len() > 1 {
        return lent;
    }
    let (mut source, mut previous) = (String::new(), "");
    for (kind, token) in tokens(answer.source()) {
        source += token;
        if previous == "fn" && functions.contains(&token) {
            source += "_as_submitted";
        }
        if is_code(kind) {
            previous = token;
        }
    }
    let functions = functions.join(", ");
    source += &format!(
        "\npub use self::labs_solution::{{{functions}}};\nmod labs_solution {{\n{solution}\n}}\n"
    );
    lent.files.insert(answer.main.clone(), source);
    lent
}

impl Tested {
    /// How much of the points for its tests it has earned, from 0 to 1.
    fn share(&self) -> f64 {
        let outcomes = &self.verdict.outcomes;
        points_for(1.0, outcomes, outcomes.iter().map(|it| it.weight).sum())
    }

    /// Takes what the student may read from `shown`, the run of their own files.
    fn explain(&mut self, shown: &Tested, part: &Part, was_retried: bool) {
        self.style = shown.style.clone();
        let outcomes = self.verdict.outcomes.iter_mut().chain(&mut self.bonus);
        for outcome in outcomes.filter(|it| !it.passed() && !it.is_hidden) {
            let mut own = shown.verdict.outcomes.iter().chain(&shown.bonus);
            match own.find(|it| it.test == outcome.test && !it.passed()) {
                Some(own) => {
                    *outcome = Outcome {
                        met_sandbox: outcome.met_sandbox,
                        ..own.clone()
                    }
                }
                None => outcome.explanation = NO_DETAILS.into(),
            }
        }
        if was_retried && self.verdict.status != Status::Passed {
            let beside = match &part.needs[..] {
                [] => "without your other parts".into(),
                needs => format!("with the course's own {}", needs.join(", ")),
            };
            let note = format!(
                "This part was also tested {beside}, and the points come from that run. \
                 It shows only which tests passed, so the details are from the run with your own files.\n\n{}",
                shown.verdict.problem
            );
            self.verdict.problem = note.trim_end().into();
        }
    }

    pub fn result(&self, bench: &Bench, part: &Part, own_tests: Option<OwnTests>) -> PartResult {
        let bonus_tests = bench.tests_of(part).all.iter().filter(|test| test.is_bonus);
        let weight = |test| {
            bench
                .course
                .lab(&part.lab)
                .map_or(1.0, |lab| lab.weight(part, test))
        };
        let caught = own_tests
            .as_ref()
            .map_or(0.0, |own| own.caught as f64 / own.faults as f64);
        let missed_bonus = self.bonus.iter().find(|outcome| !outcome.passed());
        let missed_bonus = missed_bonus.map(|outcome| match outcome.is_hidden {
            true => "A hidden bonus test did not pass.".into(),
            false => outcome.as_missed_bonus(),
        });
        let style = match self.verdict.outcomes.iter().any(Outcome::passed) {
            true => self.style.clone(),
            false => StyleResult::unearned(part),
        };
        let for_style: f64 = style.iter().map(|result| result.points).sum();
        PartResult {
            name: part.name.clone(),
            status: self.verdict.status,
            points: rounded(
                part.points * self.share() + part.own_tests_points * caught + for_style,
            ),
            max: rounded(part.most_points()),
            bonus: rounded(points_for(
                part.bonus,
                &self.bonus,
                bonus_tests.map(weight).sum(),
            )),
            outcomes: self.verdict.outcomes.clone(),
            problem: missed_bonus.unwrap_or_else(|| self.verdict.problem.clone()),
            own_tests,
            style,
            is_unfinished: false,
        }
    }
}
