//! Tries a failing part again in other surroundings, so that it does not pay for another's mistake.

use labs_course::source::{is_code, tokens, words};
use labs_course::{Course, Part, Result};
use labs_runner::harness::outcome::Status;
use labs_runner::verdict::{Answer, Tests};

use super::test_in_secret;
use super::tested::Tested;
use crate::bench::Bench;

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

/// Tries each of `open` again that some other part may have made fail, and keeps the better result.
/// Tells for each whether that is now the result beside the solutions that it needs.
pub(super) fn retry<'a>(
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
