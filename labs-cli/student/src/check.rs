//! Finds the status of each part.

use std::fs::{self, File};

use labs_course::{Course, Part, Question, Result};
use labs_handout::Handout;
use labs_runner::harness::isolation::Isolation;
use labs_runner::harness::process::Interrupt;
use labs_runner::verdict::{CleanCopy, Site};

use super::Workspace;
use super::checker::Checker;
use super::report::Report;

/// Where, in a workspace, a check keeps its clean copy of the handout.
const COPY_FOLDER: &str = "target/labs-check";

impl Workspace {
    /// Tests the parts and labs in `names`, or all that are assigned if there are none.
    pub fn check(&self, names: &[String]) -> Result<Report> {
        let report = self.check_parts(&self.select(names)?, &|| false, &mut |_| Ok(()))?;
        if let Some(next) = report.next() {
            crate::current::remember(&self.root, &next.part.name);
        }
        Ok(report)
    }

    /// Tests `parts` as grading will. If there is more to try, such as a bonus or the
    /// student's own tests, `so_far` first gets the report without that.
    pub(crate) fn check_parts(
        &self,
        parts: &[&Part],
        interrupt: Interrupt,
        so_far: &mut dyn FnMut(&Report) -> Result<()>,
    ) -> Result<Report> {
        let (given, work) = (self.as_handed_out(), self.work());
        let root = std::path::absolute(&self.root)?;
        // The test libraries that `cargo test` has built are of use here too.
        let products = root.join(std::env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into()));
        // Another check may be under way, in another terminal or another workspace.
        let _turns = [root.join(COPY_FOLDER), products.clone()].map(|folder| {
            fs::create_dir_all(&folder).ok()?;
            // Some network drives have no locks, and that is no reason not to check.
            File::create(folder.join("labs-check.lock"))
                .ok()
                .inspect(|turn| _ = turn.lock())
        });
        let site = Site {
            isolation: Isolation::at_home(&root, given.labs.iter().any(|lab| lab.loopback))?,
            root: root.join(COPY_FOLDER),
            products,
            shares_products: true,
            interrupt,
        };
        let is_confined = site.isolation.method.is_some();

        let mut checker = Checker::new(self.clean_copy(&given, site)?, &work, parts)?;
        let part_reports = parts
            .iter()
            .map(|part| checker.part_report(part, |name| self.is_assigned(name)));
        let mut report = Report {
            part_reports: part_reports.collect::<Result<_>>()?,
            warnings: self.warnings(&given, &work, is_confined),
            unanswered: self.unanswered(parts),
            own_tests: Vec::new(),
            remaining_work: self.remaining_work(parts),
        };
        let own_tests = given
            .labs_of(parts)
            .into_iter()
            .filter(|lab| self.has_own_tests(lab));
        let own_tests: Vec<_> = own_tests.collect();
        if !own_tests.is_empty()
            || report
                .part_reports
                .iter()
                .any(|it| it.has_bonus_to_try() || it.has_style_to_try())
        {
            so_far(&report)?;
            for part_report in &mut report.part_reports {
                checker.try_bonus(part_report)?;
            }
            for lab in own_tests {
                report.own_tests.push(checker.own_tests(lab, &work)?);
            }
            for part_report in &mut report.part_reports {
                checker.try_style(part_report)?;
            }
        }
        Ok(report)
    }

    fn clean_copy<'a>(&self, given: &'a Course, site: Site<'a>) -> Result<CleanCopy<'a>> {
        // The solved course has no record of its starters, and may be too unfinished to make them.
        let starters = self.record.is_none().then(|| {
            Handout::of_everything(given)
                .unsearched()
                .unwrap_or_default()
        });
        CleanCopy::new(
            given,
            &Vec::from_iter(&given.labs),
            starters.as_ref().unwrap_or(&given.files),
            site,
        )
    }

    /// The headings of the written questions for `parts` that have no answer yet.
    fn unanswered(&self, parts: &[&Part]) -> Vec<String> {
        let questions = self.course.questions_for(parts).into_iter();
        let blank = questions.filter(|question| self.answer(question).1.is_empty());
        blank
            .map(|question| format!("{}: {}", question.file(), question.heading))
            .collect()
    }

    /// A question as it was asked, and the student's answer to it.
    pub(crate) fn answer(&self, question: &Question) -> (String, String) {
        let file = question.file();
        let text = self.course.text(&file);
        let asked = self
            .course
            .section(question, self.original(&file).unwrap_or(&text));
        let answer = self.course.section(question, &text).answer_beyond(&asked);
        (asked.prompt, answer)
    }
}
