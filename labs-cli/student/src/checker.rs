//! Gets each part's verdict, and finds which other part is to blame when it is not its own fault.

use std::collections::BTreeMap;

use labs_course::{Lab, Part, Result, Test};
use labs_runner::harness::cargo::Diagnostic;
use labs_runner::harness::outcome::{Outcome, Status};
use labs_runner::verdict::{Answer, CleanCopy, Compiled, StyleResult, Tests, Verdict, Work};

use super::own_tests::{self, OwnTests};
use super::report::PartReport;

pub(crate) struct Checker<'a> {
    copy: CleanCopy<'a>,
    answers: Vec<Answer<'a>>,
    /// The parts that were asked for in the last build, and what came of it.
    wanted: Vec<&'a Part>,
    compiled: Compiled<'a>,
    /// By lab, the tests in that build.
    tests: BTreeMap<String, Vec<Test>>,
    /// The parts that have been tested so far, each on its own account.
    known: BTreeMap<String, PartReport>,
}

impl<'a> Checker<'a> {
    /// Builds the tests of `parts`.
    pub fn new(mut copy: CleanCopy<'a>, work: &Work, parts: &[&Part]) -> Result<Checker<'a>> {
        let course = copy.course;
        let answers = Answer::all_in(course, work);
        let wanted = parts
            .iter()
            .map(|part| course.part(&part.name))
            .collect::<Result<Vec<_>>>()?;
        let compiled = compile(&mut copy, &answers, &wanted)?;
        Ok(Checker {
            copy,
            answers,
            wanted,
            compiled,
            tests: BTreeMap::new(),
            known: BTreeMap::new(),
        })
    }

    /// The status of `part`. The parts that it needs are checked only if it fails.
    pub fn part_report(
        &mut self,
        part: &Part,
        is_assigned: impl Fn(&str) -> bool,
    ) -> Result<PartReport> {
        let course = self.copy.course;
        let part = course.part(&part.name)?;
        let mut part_report = self.without_blockers(part)?;
        if ![Status::Passed, Status::NotStarted, Status::Refused].contains(&part_report.status) {
            let is_needed =
                |need: &&Part| part.needs.contains(&need.name) && is_assigned(&need.name);
            let mut needs: Vec<&Part> = course.parts().filter(is_needed).collect();
            needs.sort_by_key(|need| need.needs.len());
            let blocker = self.blocker(&part_report, &needs)?;
            if let Some(failure) = blocker
                .as_ref()
                .and_then(|name| self.compiled.failures.get(name))
            {
                // The test met the starter that stood in for that part, which says nothing of it.
                (part_report.problem, part_report.outcomes) = (failure.problem.clone(), Vec::new());
            } else if let (None, Some(answer)) = (&blocker, self.answer(part)) {
                let first = part_report
                    .outcomes
                    .iter()
                    .position(|outcome| !outcome.passed());
                let first = first.map_or(&mut [][..], |at| &mut part_report.outcomes[at..=at]);
                self.copy
                    .name_callers(&self.compiled, &answer, &part_report.tests, first)?;
            }
            part_report.blame(blocker);
        }
        Ok(part_report)
    }

    pub fn try_bonus(&self, part_report: &mut PartReport) -> Result<()> {
        if part_report.has_bonus_to_try() {
            part_report.bonus = Some(self.copy.try_bonus(
                &self.compiled.build,
                &part_report.part,
                &part_report.tests,
            )?);
        }
        Ok(())
    }

    pub fn try_style(&mut self, part_report: &mut PartReport) -> Result<()> {
        if let Some(answer) = self
            .answer(&part_report.part)
            .filter(|_| part_report.has_style_to_try())
        {
            part_report.style = self.copy.style(&self.compiled, &answer)?;
        }
        Ok(())
    }

    pub fn own_tests(&mut self, lab: &Lab, work: &Work) -> Result<OwnTests> {
        own_tests::run(&mut self.copy, &self.compiled.inputs, lab, work)
    }

    fn answer(&self, part: &Part) -> Option<Answer<'a>> {
        self.answers
            .iter()
            .find(|answer| answer.part.name == part.name)
            .cloned()
    }

    fn without_blockers(&mut self, part: &'a Part) -> Result<PartReport> {
        if !self.known.contains_key(&part.name) {
            if self.wanted.iter().all(|it| it.name != part.name) {
                self.wanted.push(part);
                self.compiled = compile(&mut self.copy, &self.answers, &self.wanted)?;
                self.tests.clear();
            }
            let part_report = self.examine(part)?;
            self.known.insert(part.name.clone(), part_report);
        }
        Ok(self.known[&part.name].clone())
    }

    fn examine(&mut self, part: &Part) -> Result<PartReport> {
        let Some(answer) = self.answer(part) else {
            let problem = format!(
                "{} is missing; `labs reset {}` puts the starter back.",
                part.file(),
                part.name
            );
            return Ok(PartReport::new(
                part,
                Verdict::untested(Status::NotStarted, problem),
            ));
        };
        if let Some(verdict) = self.copy.settled_by_reading(&answer) {
            return Ok(PartReport::new(part, verdict));
        }
        let lab = self.copy.course.lab(&part.lab)?;
        let mut tests = Vec::new();
        if !self.compiled.failures.contains_key(&part.name) {
            if !self.tests.contains_key(&lab.name) {
                self.tests.insert(
                    lab.name.clone(),
                    self.copy
                        .list_tests(&self.compiled.build, lab, Tests::All)?,
                );
            }
            let is_its =
                |test: &&Test| lab.graded_part(test).is_some_and(|it| it.name == part.name);
            tests.extend(self.tests[&lab.name].iter().filter(is_its).cloned());
        }
        let verdict = self.copy.decide(&self.compiled, &answer, &tests)?;
        // The clean copy has code of its own, and takes the names from imports of printing macros.
        let added = ["labs_", "print as _`", "println as _`", "dbg as _`"];
        let is_own = |said: &&Diagnostic| {
            answer.has_error(said) && !added.iter().any(|text| said.rendered.contains(text))
        };
        let warnings = self.compiled.build.warnings.iter().filter(is_own);
        let warnings = warnings.map(|it| {
            format!(
                "{}:{}: {}",
                it.file.as_deref().unwrap_or_default(),
                it.line,
                it.message
            )
        });
        let counted = tests.iter().filter(|test| !test.is_bonus);
        Ok(PartReport {
            has_trace: lab
                .traces
                .iter()
                .any(|trace| trace.parts.contains(&part.name)),
            compiler_warnings: warnings.collect(),
            whole_weight: counted.map(|test| lab.weight(part, test)).sum(),
            style: if verdict.outcomes.iter().any(Outcome::passed) {
                Vec::new()
            } else {
                StyleResult::unearned(part)
            },
            tests,
            ..PartReport::new(part, verdict)
        })
    }

    /// The part, if any, that must be fixed before the failure of `part_report` can mean anything.
    fn blocker(&mut self, part_report: &PartReport, needs: &[&'a Part]) -> Result<Option<String>> {
        let Some(failure) = part_report.first_failure() else {
            // An error in the one part may come of a signature that another has changed.
            let is_changed =
                |need: &&&Part| self.copy.changed_signature(&self.answers, need).is_some();
            let changed = needs
                .iter()
                .find(is_changed)
                .filter(|_| part_report.status == Status::BuildFailed);
            return Ok(changed.map(|need| need.name.clone()));
        };
        if failure.met_todo {
            let owner = failure
                .panicked_in
                .as_ref()
                .and_then(|file| self.copy.course.owner(file));
            return Ok(owner
                .map(|part| part.name.clone())
                .filter(|name| *name != part_report.part.name));
        }
        for need in needs {
            // A gap that this part never ran into cannot be why it failed.
            let outcomes = self.without_blockers(need)?.outcomes;
            if outcomes
                .iter()
                .any(|outcome| !outcome.passed() && !outcome.met_todo)
            {
                return Ok(Some(need.name.clone()));
            }
        }
        Ok(None)
    }
}

/// Builds the tests of those of `wanted` that have any to run. A part that is refused has its
/// starter.
fn compile<'a>(
    copy: &mut CleanCopy<'a>,
    answers: &[Answer<'a>],
    wanted: &[&'a Part],
) -> Result<Compiled<'a>> {
    let mut laid = answers.to_vec();
    laid.retain(|answer| copy.settled_by_reading(answer).is_none());
    let mut wanted = wanted.to_vec();
    wanted.retain(|part| laid.iter().any(|answer| answer.part.name == part.name));
    copy.find_compile_tests(&wanted, &laid)?;
    copy.compile(laid, &wanted, Tests::All)
}
