//! Gathers what a student hands in: source, written answers, output, own tests and status.

use std::time::Duration;

use labs_course::{Error, Lab, Output, Part, Result};
use labs_document::{Block, Document, pictures_in};
use labs_files::Files;
use labs_files::text::{one_line, plain_words};
use labs_runner::harness::cargo::{Build, Target, run_build, workspace_command};
use labs_runner::harness::example::{NoOutput, example_result, shown_output};
use labs_runner::harness::outcome::{Status, shorten};
use labs_runner::harness::suite::{Program, limits};

use super::{Report, Workspace};

/// What the manual and the messages write where a name goes.
const EXAMPLE_NAMES: [&str; 2] = ["your name", "your partner"];

/// An output and an answer that share fewer lines in a row than this may do so by chance.
const FEWEST_REPEATED_LINES: usize = 3;

/// Whose work a printout is.
#[derive(Clone, Debug)]
pub struct Cover {
    pub(crate) partners: Vec<String>,
    pub(crate) date: String,
}

impl Cover {
    /// A cover for `partners`, with the given date, or else today's.
    pub fn new(partners: &[String], date: Option<&str>) -> Result<Cover> {
        let is_example = |name: &&String| EXAMPLE_NAMES.contains(&&*plain_words(name).join(" "));
        if let Some(name) = partners.iter().find(is_example) {
            return Err(Error::Request(format!(
                "\"{}\" is only the example; give a real name, like --name \"Ada Lovelace\"",
                one_line(name)
            )));
        }
        let names = partners.iter().map(|name| one_line(name));
        Ok(Cover {
            partners: names.filter(|name| !name.is_empty()).collect(),
            date: date.map_or_else(|| jiff::ZonedDateTime::now().date().to_string(), one_line),
        })
    }
}

/// What a student hands in, and what is missing from it.
#[derive(Debug)]
pub struct Printout {
    pub(crate) document: Document,
    pub(crate) report: Report,
    pub(crate) gaps: Vec<String>,
    /// The pictures in the answers, by their paths in the zip.
    pub(crate) pictures: Files,
}

impl Printout {
    /// The pages.
    pub fn document(&self) -> &Document {
        &self.document
    }

    /// The parts that are unfinished, the questions that are unanswered, and the like.
    pub fn gaps(&self) -> &[String] {
        &self.gaps
    }
}

impl Workspace {
    /// Gathers the printout for the parts and labs in `names`, or for all if there are none.
    /// Each of the labs' examples may run for `time_limit`.
    pub fn printout(
        &self,
        names: &[String],
        cover: &Cover,
        time_limit: Duration,
    ) -> Result<Printout> {
        let parts = self.select(names)?;
        let labs = self.course.labs_of(&parts);
        let report = self.check(names)?;
        let unfinished = report
            .part_reports
            .iter()
            .filter(|part_report| part_report.status != Status::Passed);
        let gaps = unfinished
            .map(|it| format!("{}: {}{}", it.part.name, it.status.in_words(), it.detail()));
        let unanswered = report
            .unanswered
            .iter()
            .map(|question| format!("{question}: not answered"));

        let titles: Vec<&str> = labs.iter().map(|lab| &*lab.title).collect();
        let mut printout = Printout {
            document: Document {
                title: titles.join(" · "),
                course: labs[0].course.clone(),
                names: cover.partners.clone(),
                date: cover.date.clone(),
                blocks: Vec::new(),
            },
            gaps: gaps.chain(unanswered).collect(),
            pictures: Files::new(),
            report,
        };
        for lab in &labs {
            if labs.len() > 1 {
                printout.add(Block::Chapter(lab.title.clone()));
            }
            for part in parts.iter().filter(|part| part.lab == lab.name) {
                self.add_part(&mut printout, part);
            }
            self.add_answers(&mut printout, lab, &parts);
            for output in &lab.outputs {
                if self.is_asked_for(output, &parts) {
                    self.add_output(&mut printout, lab, output, time_limit)?;
                }
            }
            self.add_own_tests(&mut printout, lab);
        }

        let part_reports = printout.report.part_reports.iter();
        let rows = part_reports.map(|it| {
            (
                it.part.name.clone(),
                format!("{}{}", it.status.in_words(), it.detail()),
            )
        });
        let table = Block::table(["Part", "Status"], rows);
        printout.add(Block::Heading("Status".into()));
        printout.add(table);
        for warning in printout.report.warnings.clone() {
            printout.add(Block::Paragraph(format!("Warning: {warning}.")));
        }
        Ok(printout)
    }

    /// The part's own file, and then the student's modules that it uses.
    fn add_part(&self, printout: &mut Printout, part: &Part) {
        let file = part.file();
        printout.add(Block::Heading(format!("{} ({file})", part.name)));
        printout.add(match self.course.files.contains_key(&file) {
            true => Block::Source(self.course.text(&file)),
            false => Block::Paragraph("The file is missing.".into()),
        });
        for path in self.files_of(part).into_keys().filter(|path| *path != file) {
            let source = Block::Source(self.course.text(&path));
            printout.add(Block::Subheading(path));
            printout.add(source);
        }
    }

    fn add_answers(&self, printout: &mut Printout, lab: &Lab, parts: &[&Part]) {
        let mut questions = self.course.questions_for(parts);
        questions.retain(|question| question.lab == lab.name);
        if !questions.is_empty() {
            printout.add(Block::Heading(format!(
                "Written answers ({})",
                lab.answers_file()
            )));
        }
        let (text, pictures) = (self.course.text(&lab.answers_file()), self.pictures(lab));
        let add_pictures = |printout: &mut Printout, names: &[String]| {
            for name in names {
                if let Some((_, it)) = pictures.found.iter().find(|(_, it)| it.name == *name) {
                    printout.add(Block::Picture(it.clone()));
                }
            }
        };
        let in_section = |question| {
            let section = self.course.section(question, &text);
            pictures_in(&format!("{}\n\n{}", section.prompt, section.answer), &text)
        };
        // A picture may stand above the first question, where it is in no answer.
        let mut loose = pictures_in(&text, &text);
        for name in lab.questions.iter().flat_map(in_section) {
            loose.retain(|other| *other != name);
        }
        add_pictures(printout, &loose);
        for question in questions {
            let (prompt, answer) = self.answer(question);
            printout.add(Block::Subheading(question.heading.clone()));
            printout.add(Block::Question(prompt));
            printout.add(match answer.is_empty() {
                true => Block::Verbatim("(not answered)".into()),
                false => Block::Answer(answer),
            });
            add_pictures(printout, &in_section(question));
        }
        printout.gaps.extend(pictures.gaps);
        let files = pictures.found.into_iter();
        printout
            .pictures
            .extend(files.map(|(path, it)| (path, it.bytes)));
    }

    /// An output is asked for with any of its parts, if the handout lets it be produced at all.
    fn is_asked_for(&self, output: &Output, parts: &[&Part]) -> bool {
        let is_solved = |name| {
            self.record
                .iter()
                .any(|record| record.solved.contains(name))
        };
        output
            .parts
            .iter()
            .all(|name| self.is_assigned(name) || is_solved(name))
            && parts.iter().any(|part| output.parts.contains(&part.name))
    }

    fn add_output(
        &self,
        printout: &mut Printout,
        lab: &Lab,
        output: &Output,
        limit: Duration,
    ) -> Result<()> {
        let mut cargo = workspace_command(
            &self.root,
            &self.course,
            &lab.name,
            Target::Example(&output.example),
        )?;
        let build = run_build(&mut cargo, false, &|| false)?;
        let result = match build.examples.get(&lab.name) {
            None => Err(NoOutput::Uncompiled(first_error(&build))),
            Some(path) => {
                let program = Program {
                    path: path.clone(),
                    root: self.root.clone(),
                    folder: lab.folder.clone(),
                };
                let (policy, mut supervision) = limits(limit.as_secs() + 1, &|| false);
                supervision.wall_limit = limit;
                let mut command = program.command(&policy, &std::env::temp_dir())?;
                example_result(&supervision.run(command.args(&output.arguments))?, limit)
            }
        };
        if let Err(cause) = &result {
            let advice = match cause {
                NoOutput::OutOfTime(_) => "; to allow more time, use --time-limit",
                _ => "",
            };
            printout.gaps.push(cause.in_words(output) + advice);
        }
        let blocks = &mut printout.document.blocks;
        let mut text = shown_output(output, result);
        for block in &*blocks {
            if let Block::Answer(answer) = block {
                text = without_repeat(&text, answer);
            }
        }
        blocks.extend(Block::output(&output.title, text));
        Ok(())
    }

    /// Says so if `lab` asks for tests of the student's own, and there are none.
    pub(crate) fn own_tests_gap(&self, lab: &Lab) -> Option<String> {
        let is_lacking = lab.own_tests && !self.has_own_tests(lab);
        is_lacking.then(|| format!("{}: no tests of your own", lab.own_tests_file()))
    }

    fn add_own_tests(&self, printout: &mut Printout, lab: &Lab) {
        let file = lab.own_tests_file();
        let heading = Block::Heading(format!("Own tests ({file})"));
        let Some(own) = printout
            .report
            .own_tests
            .iter()
            .find(|own| own.file == file)
            .cloned()
        else {
            if let Some(gap) = self.own_tests_gap(lab) {
                printout.gaps.push(gap);
                printout.add(heading);
                printout.add(Block::Paragraph("None were written.".into()));
            }
            return;
        };
        printout.add(heading);
        printout.add(Block::Source(self.course.text(&file)));
        printout.add(Block::Subheading("Results".into()));
        if let Some(error) = own.error {
            printout.gaps.push(format!("{file}: does not compile"));
            printout.add(Block::Paragraph(
                "No results: the code does not compile.".into(),
            ));
            return printout.add(Block::Verbatim(error));
        }
        let mut results = Vec::new();
        for outcome in &own.outcomes {
            results.push(format!("{}: {}", outcome.test, outcome.status.in_words()));
            let said = outcome.printed.lines().chain(outcome.explanation.lines());
            results.extend(said.map(|line| format!("    {line}")));
        }
        printout.add(Block::Verbatim(if results.is_empty() {
            "(no tests)".into()
        } else {
            results.join("\n")
        }));
    }
}

impl Printout {
    fn add(&mut self, block: Block) {
        self.document.blocks.push(block);
    }
}

/// `output`, less the longest run of its lines that the student has pasted into `answer`.
fn without_repeat(output: &str, answer: &str) -> String {
    let [printed, pasted] = [output, answer].map(|text| {
        let lines = text
            .lines()
            .map(|line| Vec::from_iter(line.split_whitespace()));
        Vec::from_iter(lines)
    });
    let shared = |start: usize, other: usize| {
        let pairs = printed[start..].iter().zip(&pasted[other..]);
        pairs.take_while(|(a, b)| a == b && !a.is_empty()).count()
    };
    let starts = (0..printed.len()).flat_map(|start| (0..pasted.len()).map(move |it| (start, it)));
    match starts
        .map(|(start, other)| (shared(start, other), start))
        .max()
    {
        Some((count, start)) if count >= FEWEST_REPEATED_LINES => {
            let note = format!("(These {count} lines are the same as in the answer above.)");
            let mut lines = Vec::from_iter(output.lines());
            lines.splice(start..start + count, [&*note]);
            lines.join("\n")
        }
        _ => output.into(),
    }
}

fn first_error(build: &Build) -> String {
    shorten(
        build
            .errors
            .first()
            .map_or(&build.log, |error| &error.rendered),
    )
}
