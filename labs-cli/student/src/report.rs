//! The result of a check, for a person and for a script.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use labs_course::{Part, Test};
use labs_runner::harness::outcome::{Outcome, Status};
use labs_runner::verdict::{StyleResult, Verdict, points_for};
use serde_json::json;

use crate::advice::{self, RemainingWork};
use crate::current::next_part;
use crate::own_tests::OwnTests;

/// How many of the last lines that the student's code printed are shown with a failure.
const PRINTED_LINES: usize = 8;

/// The status of each part.
#[derive(Clone, Debug)]
pub struct Report {
    pub(crate) part_reports: Vec<PartReport>,
    pub(crate) warnings: Vec<String>,
    pub(crate) unanswered: Vec<String>,
    pub(crate) own_tests: Vec<OwnTests>,
    pub(crate) remaining_work: RemainingWork,
}

#[derive(Clone, Debug)]
pub(crate) struct PartReport {
    pub part: Part,
    pub status: Status,
    pub blocked_by: Option<String>,
    /// What is wrong, when that is not the failure of a test.
    pub problem: String,
    /// Its tests, with those for a bonus, if they were built.
    pub tests: Vec<Test>,
    pub outcomes: Vec<Outcome>,
    /// `None` until the bonus tests have been tried.
    pub bonus: Option<Vec<Outcome>>,
    /// Whether `labs trace` can show it at work.
    pub has_trace: bool,
    /// The compiler's warnings for its files, each as `file:line: message`.
    pub compiler_warnings: Vec<String>,
    /// What its tests weigh together, without those for a bonus.
    pub whole_weight: f64,
    /// Empty until it has been looked at, or where the lab gives no points for it.
    pub style: Vec<StyleResult>,
}

impl PartReport {
    pub fn new(part: &Part, verdict: Verdict) -> PartReport {
        PartReport {
            part: part.clone(),
            status: verdict.status,
            blocked_by: None,
            problem: verdict.problem,
            tests: Vec::new(),
            outcomes: verdict.outcomes,
            bonus: None,
            has_trace: false,
            compiler_warnings: Vec::new(),
            whole_weight: 0.0,
            style: StyleResult::unearned(part),
        }
    }

    pub fn blame(&mut self, blocker: Option<String>) {
        if blocker.is_some() {
            (self.status, self.blocked_by) = (Status::Blocked, blocker);
        }
    }

    pub fn first_failure(&self) -> Option<&Outcome> {
        self.outcomes.iter().find(|outcome| !outcome.passed())
    }

    pub fn has_bonus_to_try(&self) -> bool {
        self.status == Status::Passed && self.bonus.is_none() && self.bonus_tests() > 0
    }

    pub fn has_style_to_try(&self) -> bool {
        self.style.is_empty() && self.part.clippy_points + self.part.rustfmt_points > 0.0
    }

    /// What the visible tests and its style have earned it.
    pub fn points(&self) -> f64 {
        let for_style: f64 = self.style.iter().map(|result| result.points).sum();
        (100.0 * (points_for(self.part.points, &self.outcomes, self.whole_weight) + for_style))
            .round()
            / 100.0
    }

    /// The most that a check can give it. Only grading tries a student's own tests on faults.
    pub fn max(&self) -> f64 {
        (100.0 * (self.part.most_points() - self.part.own_tests_points)).round() / 100.0
    }

    /// Why each tool gave no points for style, once the part passes a test.
    pub fn missed_style(&self) -> Vec<String> {
        let missed = self
            .style
            .iter()
            .filter(|it| it.points < it.max && self.passed() > 0);
        missed
            .map(|it| {
                format!(
                    "{}: {} gives 0 of {} points.\n{}",
                    self.part.name, it.tool, it.max, it.problem
                )
            })
            .collect()
    }

    fn bonus_tests(&self) -> usize {
        self.tests.iter().filter(|test| test.is_bonus).count()
    }

    fn graded_tests(&self) -> usize {
        self.tests.len() - self.bonus_tests()
    }

    fn bonus_passed(&self) -> Option<usize> {
        Some(
            self.bonus
                .as_ref()?
                .iter()
                .filter(|outcome| outcome.passed())
                .count(),
        )
    }

    pub fn missed_bonus(&self) -> Option<String> {
        Some(
            self.bonus
                .as_ref()?
                .iter()
                .find(|outcome| !outcome.passed())?
                .as_missed_bonus(),
        )
    }

    fn passed(&self) -> usize {
        self.outcomes
            .iter()
            .filter(|outcome| outcome.passed())
            .count()
    }

    /// What follows the status on its line.
    pub fn detail(&self) -> String {
        match (self.status, &self.blocked_by, self.bonus_passed()) {
            (_, Some(blocker), _) => format!(" by {blocker}"),
            (Status::Failed, ..) => {
                format!(" ({} of {} tests pass)", self.passed(), self.graded_tests())
            }
            (_, _, Some(passed)) => format!(" (bonus: {passed} of {})", self.bonus_tests()),
            _ => String::new(),
        }
    }

    /// What is wrong with it, in full.
    pub fn explanation(&self) -> String {
        let Some(failure) = self
            .first_failure()
            .filter(|_| self.status != Status::NotStarted)
        else {
            return self.problem.clone();
        };
        let mut text = format!("Test {}\n\n{}", failure.test, failure.explanation);
        let printed: Vec<&str> = failure.printed.lines().collect();
        if !printed.is_empty() {
            let last = &printed[printed.len().saturating_sub(PRINTED_LINES)..];
            text += &format!(
                "\n\nThe last lines that your code printed:\n{}",
                last.join("\n")
            );
        }
        text
    }
}

impl Report {
    /// Tells whether every part that was checked passed.
    pub fn all_passed(&self) -> bool {
        self.part_reports
            .iter()
            .all(|part_report| part_report.status == Status::Passed)
    }

    /// The files that were edited although grading will not use them.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The part to work on next.
    pub(crate) fn next(&self) -> Option<&PartReport> {
        next_part(self.part_reports.iter(), None)
    }

    /// The paragraphs between the failure and the advice.
    fn asides(&self) -> Vec<String> {
        let (next, part_reports) = (self.next(), self.part_reports.iter());
        let mut asides = Vec::from_iter(part_reports.clone().filter_map(advice::compiler_warnings));
        if self.remaining_work.has_primer {
            let passed = part_reports
                .clone()
                .filter(|it| it.status == Status::Passed);
            asides.extend(
                next.into_iter()
                    .chain(passed)
                    .find_map(advice::primer_pointer),
            );
        }
        // While a part is failing, that matters more than any bonus.
        if next.is_none_or(|part_report| part_report.status == Status::NotStarted) {
            asides.extend(part_reports.clone().filter_map(PartReport::missed_bonus));
        }
        asides.extend(part_reports.clone().flat_map(PartReport::missed_style));
        asides.extend(self.own_tests.iter().map(advice::own_tests));
        for part_report in part_reports {
            let name = &part_report.part.name;
            asides.extend(
                advice::printed(part_report).map(|text| match self.part_reports.len() {
                    1 => text,
                    _ => format!("{name} prints something; `labs check {name}` shows what."),
                }),
            );
        }
        asides
    }

    /// Writes a line for each part, the first failure in full, and what to do next.
    pub fn write_text(&self, out: &mut dyn Write, colour: bool) -> io::Result<()> {
        let paint = |style: Style, text: &str| match colour {
            true => format!("{style}{text}{style:#}"),
            false => text.into(),
        };
        let bold = Style::new().bold();
        let width = self
            .part_reports
            .iter()
            .map(|part_report| part_report.part.name.len())
            .max()
            .unwrap_or(0);
        for lab in self.part_reports.chunk_by(|a, b| a.part.lab == b.part.lab) {
            writeln!(out, "{}", paint(bold, &lab[0].part.lab))?;
            for part_report in lab {
                let style = match part_report.status {
                    Status::Passed => AnsiColor::Green.on_default(),
                    Status::NotStarted => Style::new(),
                    Status::Blocked => AnsiColor::Yellow.on_default(),
                    _ => AnsiColor::Red.on_default(),
                };
                let (name, status) = (
                    &part_report.part.name,
                    paint(style, part_report.status.in_words()),
                );
                writeln!(out, "  {name:width$}  {status}{}", part_report.detail())?;
            }
        }

        let next = self.next();
        if let Some(part_report) = next.filter(|part_report| !part_report.explanation().is_empty())
        {
            let heading = format!(
                "{}: {}{}",
                part_report.part.name,
                part_report.status.in_words(),
                part_report.detail()
            );
            writeln!(
                out,
                "\n{}\n{}",
                paint(bold, &heading),
                part_report.explanation()
            )?;
        }
        for aside in self.asides() {
            writeln!(out, "\n{aside}")?;
        }
        let passed = self
            .part_reports
            .iter()
            .filter(|part_report| part_report.status == Status::Passed)
            .count();
        let [points, max] = [PartReport::points, PartReport::max].map(|score| {
            let sum = self
                .part_reports
                .iter()
                .fold(0.0, |sum, it| sum + score(it));
            (100.0 * sum).round() / 100.0
        });
        let parts = self.part_reports.len();
        writeln!(
            out,
            "\nParts passed: {passed} of {parts} ({points} of {max} points)"
        )?;
        writeln!(out, "{} {}", paint(bold, "Next:"), advice::what_next(self))
    }

    /// Writes `{"parts": [{"name", "status", ...}], "warnings", "unanswered", "own_tests"}`.
    pub fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        let parts = self.part_reports.iter().map(|part_report| {
            json!({
                "name": part_report.part.name,
                "lab": part_report.part.lab,
                "status": part_report.status,
                "blocked_by": part_report.blocked_by,
                "points": part_report.points(),
                "max": part_report.max(),
                "style": part_report.style,
                "compiler_warnings": part_report.compiler_warnings,
                "tests": part_report.graded_tests(),
                "tests_passed": part_report.passed(),
                "bonus_tests": part_report.bonus_tests(),
                "bonus_passed": part_report.bonus_passed().unwrap_or(0),
                "bonus_message": part_report.missed_bonus(),
                "message": part_report.explanation(),
                "printed": advice::printed(part_report),
            })
        });
        let own_tests = self.own_tests.iter().map(|own| {
            json!({
                "file": own.file,
                "tests": own.outcomes.len(),
                "tests_passed": own.outcomes.iter().filter(|it| it.passed()).count(),
                "message": advice::own_tests(own),
            })
        });
        let report = json!({
            "parts": Vec::from_iter(parts),
            "warnings": self.warnings,
            "unanswered": self.unanswered,
            "own_tests": Vec::from_iter(own_tests),
        });
        writeln!(out, "{report}")
    }
}
