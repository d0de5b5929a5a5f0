//! Gives each part of one submission the better of two results: as submitted, and alone among the
//! course's solutions to the other parts.

use labs_course::source::{is_code, tokens, words};
use labs_course::{Course, Part, Result, is_hidden};
use labs_runner::harness::cargo::{Build, Target, labs_to_build};
use labs_runner::harness::outcome::{Outcome, Status};
use labs_runner::verdict::{Answer, Verdict};

use super::bench::{Bench, Work};
use super::errors::account_of;
use super::part_result::{OwnTests, PartResult};
use super::points::rounded;

/// A verdict, and how the bonus tests went if it is a pass.
pub(crate) struct Tested {
    pub verdict: Verdict,
    bonus: Vec<Outcome>,
}

impl From<Verdict> for Tested {
    fn from(verdict: Verdict) -> Tested {
        Tested {
            verdict,
            bonus: Vec::new(),
        }
    }
}

/// Grades `parts` of `work`.
pub(crate) fn grade(bench: &mut Bench, work: &Work, parts: &[&Part]) -> Result<Vec<PartResult>> {
    let answers = Answer::all_in(bench.course, work);
    let allowed: Vec<&Answer> = answers
        .iter()
        .filter(|answer| bench.copy.allows(answer))
        .collect();
    let is_open = |answer: &&Answer| {
        parts.iter().any(|part| part.name == answer.part.name)
            && bench.copy.settled_by_reading(answer).is_none()
    };
    let open: Vec<&Answer> = allowed.iter().copied().filter(is_open).collect();

    let mut tested = grade_together(bench, &allowed, &open)?;
    for (answer, best) in open.iter().zip(&mut tested) {
        if best.verdict.status != Status::Passed
            && is_built_with_others(bench.course, answer.part, &allowed)?
        {
            let (alone, _) = grade_alone(bench, &allowed, answer)?;
            // Of two equal results, the one alone says more: nothing else can have caused it.
            let says_less =
                alone.verdict.status == Status::BuildFailed && !best.verdict.outcomes.is_empty();
            if share(answer.part, &alone.verdict) >= share(answer.part, &best.verdict) && !says_less
            {
                *best = alone;
            }
        }
    }

    let mut own_tests = bench.fault_trials.run(&bench.copy, work, parts)?;
    let result = |part: &&Part| {
        let is_its = |answer: &Answer| answer.part.name == part.name;
        let index = open.iter().position(|answer| is_its(answer));
        let unopened = || {
            let settled = answers
                .iter()
                .find(|answer| is_its(answer))
                .and_then(|it| bench.copy.settled_by_reading(it));
            let missing = format!("No {}.rs was handed in.", part.name);
            Tested::from(settled.unwrap_or(Verdict::untested(Status::NotStarted, missing)))
        };
        let own_tests = own_tests.remove(&part.name);
        match index {
            Some(index) => tested[index].result(bench, part, own_tests),
            None => unopened().result(bench, part, own_tests),
        }
    };
    Ok(parts.iter().map(result).collect())
}

impl Tested {
    pub fn result(&self, bench: &Bench, part: &Part, own_tests: Option<OwnTests>) -> PartResult {
        let bonus_tests = bench.tests_of(part).iter().filter(|test| test.is_bonus);
        let bonus_weight: f64 = bonus_tests.map(|test| part.weight(&test.name)).sum();
        let caught = own_tests
            .as_ref()
            .map_or(0.0, |own| own.caught as f64 / own.faults as f64);
        let missed_bonus = self
            .bonus
            .iter()
            .find(|outcome| !outcome.passed())
            .map(|outcome| match is_hidden(&outcome.test) {
                true => "A hidden bonus test did not pass.".into(),
                false => outcome.as_missed_bonus(),
            });
        PartResult {
            name: part.name.clone(),
            status: self.verdict.status,
            points: rounded(
                part.points * share(part, &self.verdict) + part.own_tests_points * caught,
            ),
            max: part.points + part.own_tests_points,
            bonus: rounded(
                part.bonus * weight_passed(part, &self.bonus) / bonus_weight.max(f64::MIN_POSITIVE),
            ),
            outcomes: self.verdict.outcomes.clone(),
            problem: missed_bonus.unwrap_or_else(|| self.verdict.problem.clone()),
            own_tests,
        }
    }
}

/// How much of the points for its tests `part` has earned, from 0 to 1.
fn share(part: &Part, verdict: &Verdict) -> f64 {
    let whole: f64 = verdict
        .outcomes
        .iter()
        .map(|outcome| part.weight(&outcome.test))
        .sum();
    weight_passed(part, &verdict.outcomes) / whole.max(f64::MIN_POSITIVE)
}

fn weight_passed(part: &Part, outcomes: &[Outcome]) -> f64 {
    let passed = outcomes.iter().filter(|outcome| outcome.passed());
    passed.map(|outcome| part.weight(&outcome.test)).sum()
}

/// Tests each of `open` from one build of `all`.
pub(crate) fn grade_together(
    bench: &mut Bench,
    all: &[&Answer],
    open: &[&Answer],
) -> Result<Vec<Tested>> {
    if open.is_empty() {
        return Ok(Vec::new());
    }
    let parts: Vec<&Part> = open.iter().map(|answer| answer.part).collect();
    let build = bench.build(all, &labs_to_build(&parts), Target::GradedTests)?;
    open.iter()
        .map(|answer| test(bench, &build, answer, all))
        .collect()
}

/// Tells whether any of `answers` but its own goes into the tests of `part`.
fn is_built_with_others(course: &Course, part: &Part, answers: &[&Answer]) -> Result<bool> {
    let labs = course.with_used_labs(&[course.lab(&part.lab)?]);
    let mut others = answers.iter().filter(|other| other.part.name != part.name);
    Ok(others.any(|other| labs.iter().any(|lab| lab.name == other.part.lab)))
}

/// Tests `answer` among the solutions, and gives those of `all` that this took: itself, and if it
/// does not compile without them, those whose helpers it borrows.
pub(crate) fn grade_alone<'a>(
    bench: &mut Bench,
    all: &[&Answer<'a>],
    answer: &Answer<'a>,
) -> Result<(Tested, Vec<Answer<'a>>)> {
    let (mut used, mut laid) = (vec![answer.clone()], vec![answer.clone()]);
    loop {
        let build = bench.build(
            &laid.iter().collect::<Vec<_>>(),
            &[&answer.part.lab],
            Target::GradedTests,
        )?;
        let mut tested = test(bench, &build, answer, &[answer])?;
        if tested.verdict.status != Status::BuildFailed {
            return Ok((tested, used));
        }
        let is_borrowed_from = |other: &&&Answer| {
            let name = &*other.part.name;
            let mut sources = used.iter().flat_map(|answer| answer.files.values());
            other.part.lab == answer.part.lab
                && used.iter().all(|answer| answer.part.name != name)
                && sources.any(|source| {
                    words(source)
                        .windows(3)
                        .any(|three| three == [name, ":", ":"])
                })
        };
        let Some(&borrowed_from) = all.iter().find(is_borrowed_from) else {
            for other in &used[1..] {
                tested.verdict.problem += &format!(
                    "\n\nIt borrows from {}.rs, which must compile too.",
                    other.part.name
                );
            }
            return Ok((tested, used));
        };
        laid.push(helpers_only(bench.course, borrowed_from));
        used.push(borrowed_from.clone());
    }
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

/// Runs the tests of `answer` from `build`. The compiler's errors may quote the files of `shown`.
fn test(bench: &Bench, build: &Build, answer: &Answer, shown: &[&Answer]) -> Result<Tested> {
    let (part, tests) = (answer.part, bench.tests_of(answer.part));
    let mut tested = Tested::from(bench.copy.decide(build, answer, tests)?);
    match tested.verdict.status {
        Status::Passed => tested.bonus = bench.copy.try_bonus(build, part, tests)?,
        Status::BuildFailed => {
            let errors = bench.copy.errors_for(build, &part.lab)?;
            let is_at_fault = errors.iter().any(|error| answer.has_error(error));
            let change = answer
                .changed_signature(&bench.copy.starters[&part.name])
                .filter(|_| !is_at_fault);
            let is_shown = |file: &str| shown.iter().any(|answer| answer.files.contains_key(file));
            tested.verdict.problem =
                change.unwrap_or_else(|| account_of(&errors, bench.course, is_shown));
        }
        _ => {}
    }
    Ok(tested)
}
