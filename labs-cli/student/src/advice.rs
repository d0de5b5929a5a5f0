//! What a student is told beside a part's failure, in `labs check` and the workbench alike.

use labs_course::Part;
use labs_handout::PRIMER_FILE;
use labs_runner::harness::outcome::Status;

use super::own_tests::OwnTests;
use super::report::{PartReport, Report};
use super::{Workspace, primer};

/// More of the compiler's warnings for one part than this would hide its failure.
const SHOWN_WARNINGS: usize = 5;

/// What a report knows of the workspace beyond the parts that it checked.
#[derive(Clone, Debug)]
pub(crate) struct RemainingWork {
    pub has_primer: bool,
    /// How many of the student's parts were not checked.
    unchecked: usize,
    /// Those of them that are still as they were handed out.
    untouched: Vec<String>,
}

impl Workspace {
    /// An earlier handout has no page of Rust to point to.
    pub(crate) fn has_primer(&self) -> bool {
        self.root.join(PRIMER_FILE).is_file()
    }

    pub(crate) fn remaining_work(&self, checked: &[&Part]) -> RemainingWork {
        let mut others = Vec::from_iter(self.course.parts());
        others.retain(|it| {
            self.is_assigned(&it.name) && checked.iter().all(|part| part.name != it.name)
        });
        let is_untouched = |part: &&&Part| {
            let mut sources = self.course.sources(part).into_iter();
            sources.all(|(path, text)| self.original(&path) == Some(&text))
        };
        RemainingWork {
            has_primer: self.has_primer(),
            unchecked: others.len(),
            untouched: others
                .iter()
                .filter(is_untouched)
                .map(|it| it.name.clone())
                .collect(),
        }
    }
}

/// The end of a sentence that starts with "Next:".
pub(crate) fn what_next(report: &Report) -> String {
    let RemainingWork {
        unchecked,
        untouched,
        ..
    } = &report.remaining_work;
    match (report.next(), &untouched[..], report.unanswered.first()) {
        (Some(part_report), ..) => for_part(part_report),
        (None, [part], _) => format!("go on to {part}, which is not started."),
        (None, [part, ..], _) => {
            format!(
                "go on to {part}, the first of {} parts that are not started.",
                untouched.len()
            )
        }
        _ if *unchecked > 0 => "run `labs check` to see the status of your other parts.".into(),
        (.., Some(question)) => format!("answer the written questions, starting with {question}."),
        (.., None) => "hand in your work with `labs submit --name \"Your Name\"`.".into(),
    }
}

fn for_part(part_report: &PartReport) -> String {
    let (name, file) = (&part_report.part.name, part_report.part.file());
    let hint = if part_report.part.hints.is_empty() {
        String::new()
    } else {
        format!(" Stuck? Try `labs hint {name}`.")
    };
    match (part_report.status, &part_report.blocked_by) {
        (_, Some(blocker)) => {
            format!("finish {blocker} first; `labs check {blocker}` shows what is wrong with it.")
        }
        (Status::NotStarted, _) if !part_report.problem.is_empty() => {
            format!("open {file}, and fix the error above.{hint}")
        }
        (Status::NotStarted, _) => format!("open {file} and replace each `todo!`.{hint}"),
        (Status::BuildFailed, _) => "fix the error above, and check again.".into(),
        (Status::Refused, _) => {
            "remove the code that is named above, or grading will refuse it too.".into()
        }
        _ if part_report.has_trace => {
            format!("fix {file}. `labs trace {name}` shows where it goes wrong.{hint}")
        }
        _ => format!("fix {file}.{hint}"),
    }
}

pub(crate) fn compiler_warnings(part_report: &PartReport) -> Option<String> {
    let (name, warnings) = (&part_report.part.name, &part_report.compiler_warnings);
    let mut text = format!("The compiler warns about {name}:");
    for warning in warnings.iter().take(SHOWN_WARNINGS) {
        text += &format!("\n  {warning}");
    }
    if warnings.len() > SHOWN_WARNINGS {
        let (more, lab) = (warnings.len() - SHOWN_WARNINGS, &part_report.part.lab);
        text += &format!("\n  and {more} more, which `cargo build -p {lab}` shows");
    }
    (!warnings.is_empty()).then_some(text)
}

/// Where the handout explains the failure of `part_report`, or else one of its warnings.
pub(crate) fn primer_pointer(part_report: &PartReport) -> Option<String> {
    let mut said = [
        part_report.explanation(),
        part_report.compiler_warnings.join("\n"),
    ]
    .into_iter();
    said.find_map(|text| primer::pointer(&text))
}

/// What a part that passes printed, in the first test in which it printed anything.
pub(crate) fn printed(part_report: &PartReport) -> Option<String> {
    let outcome = part_report
        .outcomes
        .iter()
        .find(|it| !it.printed.trim().is_empty())?;
    let (test, text) = (&outcome.test, outcome.printed.trim_end());
    (part_report.status == Status::Passed)
        .then(|| format!("In the test {test}, your code printed:\n{text}"))
}

/// How many of the student's own tests pass, and the first that does not.
pub(crate) fn own_tests(own: &OwnTests) -> String {
    let file = &own.file;
    if let Some(error) = &own.error {
        return format!("Your own tests, in {file}, do not compile:\n{error}");
    }
    let passed = own.outcomes.iter().filter(|it| it.passed()).count();
    let mut text = format!(
        "Your own tests, in {file}: {passed} of {} pass.",
        own.outcomes.len()
    );
    if let Some(failure) = own.outcomes.iter().find(|it| !it.passed()) {
        let (test, status) = (&failure.test, failure.status.in_words());
        text += &format!(
            "\nTest {test} {status}:\n{}",
            failure.explanation.trim_end()
        );
    }
    text
}
