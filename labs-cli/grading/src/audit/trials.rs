//! Grades the solutions, the starters and the faults, as if students had handed them in.

use std::collections::BTreeSet;

use labs_course::{Course, Error, Fault, Part, Problem, Result, Sources};
use labs_handout::starter_files;
use labs_runner::harness::outcome::Status;

use super::places::{WARNS, at_diagnostic, at_test};
use crate::Trial;

/// Points are given to two decimal places.
const ROUNDING: f64 = 0.01;

/// The parts in `unblanked` have no starter, and the handout of the labs in `broken` did not compile.
pub(super) fn run(
    course: &Course,
    unblanked: &BTreeSet<String>,
    broken: &BTreeSet<String>,
    progress: &dyn Fn(&str),
    problems: &mut Vec<Problem>,
) -> Result<()> {
    if course.parts().next().is_none() {
        return Ok(());
    }
    progress("Grading the solutions");
    // The code is the author's own, so the sandbox matters only for doing as grading does.
    let trial = match Trial::new(course, true) {
        Err(Error::NoSandbox(_)) => Trial::new(course, false),
        trial => trial,
    };
    let trial = match trial {
        Err(error @ (Error::File { .. } | Error::System(_))) => {
            problems.push(error.into());
            return Ok(());
        }
        trial => trial?,
    };
    let mut examiner = Examiner {
        course,
        trial,
        problems,
    };
    let mut parts: Vec<&Part> = course.parts().collect();
    parts.retain(|part| !examiner.trial.test_names(part).is_empty());
    let passing = examiner.solutions(&parts)?;
    for part in parts.iter().filter(|part| !unblanked.contains(&part.name)) {
        progress(&format!("Grading the starter of {}", part.name));
        examiner.starter(part, broken.contains(&part.lab))?;
    }
    progress("Grading the faults");
    examiner.faults(&passing)
}

struct Examiner<'a, 'b> {
    course: &'a Course,
    trial: Trial<'a>,
    problems: &'b mut Vec<Problem>,
}

impl<'a> Examiner<'a, '_> {
    /// Gives the parts whose solutions pass.
    fn solutions(&mut self, parts: &[&'a Part]) -> Result<Vec<&'a Part>> {
        let (course, mut passing) = (self.course, Vec::new());
        for (&part, result) in parts.iter().zip(self.trial.run(&Sources::new(), parts)?) {
            let lab = course.lab(&part.lab)?;
            let mut found = Vec::new();
            for outcome in result.outcomes.iter().filter(|outcome| !outcome.passed()) {
                let cause = outcome.explanation.replace('\n', "\n    ");
                let text = format!(
                    "the solution in {} fails `{}`:\n    {cause}",
                    part.file(),
                    outcome.test
                );
                found.push(at_test(course, lab, &outcome.test, text));
            }
            if let Some(objection) = self.trial.objection(part, &course.sources(part)) {
                let text = format!(
                    "a student's copy of this solution would be refused: {}",
                    objection.reason
                );
                found.push(Problem::at(&objection.file, objection.line, text));
            } else if result.status == Status::Passed {
                passing.push(part);
                if result.bonus + ROUNDING < part.bonus {
                    let text = format!(
                        "the solution of `{}` earns {} of its {} bonus points; each of its #[ignore] tests must pass in one second",
                        part.name, result.bonus, part.bonus
                    );
                    found.push(course.problem_with(lab, &part.name, text));
                }
            } else if found.is_empty() {
                let text = format!(
                    "the solution is graded as {}. {}",
                    result.status.in_words(),
                    result.problem
                );
                found.push(Problem::at(&part.file(), 1, text.trim()));
            }
            self.problems.append(&mut found);
        }
        Ok(passing)
    }

    /// In a lab that `is_broken`, one starter's errors have hidden the warnings about the others.
    fn starter(&mut self, part: &Part, is_broken: bool) -> Result<()> {
        let (course, starter) = (self.course, starter_files(self.course, part)?);
        let lab = course.lab(&part.lab)?;
        for result in self.trial.run(&starter, &[part])? {
            for outcome in result.outcomes.iter().filter(|outcome| outcome.passed()) {
                let text = format!(
                    "the starter of `{}` passes `{}`, which gives its points away; test something that the student must write",
                    part.name, outcome.test
                );
                self.problems
                    .push(at_test(course, lab, &outcome.test, text));
            }
            if is_broken && result.status != Status::BuildFailed {
                let files = starter
                    .clone()
                    .into_iter()
                    .map(|(path, text)| (path, text.into()))
                    .collect();
                let said = self.trial.warnings(&starter)?;
                self.problems.extend(
                    said.iter()
                        .filter_map(|it| at_diagnostic(course, &files, it, WARNS)),
                );
            } else if !is_broken && result.status == Status::BuildFailed {
                let what = format!(
                    "this does not compile beside the starter of `{}`",
                    part.name
                );
                let said = self.trial.warnings(&starter)?;
                let error = said.iter().find_map(|it| Some((it.file.as_ref()?, it)));
                self.problems.push(match error {
                    Some((file, it)) => {
                        Problem::at(file, it.line as usize, format!("{what}: {}", it.message))
                    }
                    None => Problem::in_file(&part.lab, what),
                });
            }
        }
        Ok(())
    }

    /// Parts that are not built on each other have a fault each tried in the same build.
    fn faults(&mut self, parts: &[&'a Part]) -> Result<()> {
        let mut rounds: Vec<Vec<(&Part, Fault)>> = Vec::new();
        for &part in parts {
            let is_apart = |(other, _): &(&Part, Fault)| {
                other.name != part.name
                    && !other.needs.contains(&part.name)
                    && !part.needs.contains(&other.name)
            };
            for fault in self.course.faults(part)? {
                match rounds.iter_mut().find(|round| round.iter().all(is_apart)) {
                    Some(round) => round.push((part, fault)),
                    None => rounds.push(vec![(part, fault)]),
                }
            }
        }
        rounds.iter().try_for_each(|round| self.round(round))
    }

    fn round(&mut self, round: &[(&Part, Fault)]) -> Result<()> {
        let work: Sources = round
            .iter()
            .flat_map(|(_, fault)| fault.sources.clone())
            .collect();
        let results = self
            .trial
            .run(&work, &Vec::from_iter(round.iter().map(|(part, _)| *part)))?;
        if round.len() > 1
            && results
                .iter()
                .any(|result| result.status == Status::BuildFailed)
        {
            return round.chunks(1).try_for_each(|alone| self.round(alone));
        }
        for ((part, fault), result) in round.iter().zip(results) {
            let text = match result.status {
                Status::Passed => "passes every graded test; add one that it fails, or remove it if it is not wrong".into(),
                Status::BuildFailed | Status::Refused => {
                    format!("cannot be run: {}", result.problem.lines().next().unwrap_or_default())
                }
                _ => continue,
            };
            self.problems.push(Problem::at(
                &part.faults_file(),
                fault.line,
                format!("\"{}\" {text}", fault.name),
            ));
        }
        Ok(())
    }
}
