//! Joins the groups' work: one passing file for each part, in one workspace.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};

use labs_course::{Lab, Part, Result};
use labs_document::{Block, Document};
use labs_files::{require_empty, write_folder};
use labs_handout::Handout;
use labs_runner::harness::example::{NoOutput, shown_output};
use labs_runner::harness::outcome::Status;
use labs_runner::verdict::{Answer, Tests, lay_over};

use super::bench::{Bench, Work, scratch_folder};
use super::grader::Grader;
use super::judge;
use super::team::Team;

const EXAMPLE_SECONDS: u64 = 30;

/// The joint workspace: who wrote each part, and what it printed when it was run.
#[derive(Debug)]
pub struct Assembly {
    report: Document,
    works: bool,
    folder: PathBuf,
}

/// The answer that was chosen for each part.
type ChosenAnswers<'a> = BTreeMap<String, Answer<'a>>;

/// What one submission has to offer.
struct Candidate<'a> {
    credit: String,
    unreadable: Option<String>,
    started: Vec<String>,
    /// For each part that passes, its answer and those whose helpers it borrows.
    passing: BTreeMap<String, Vec<Answer<'a>>>,
}

impl<'a> Grader<'a> {
    /// Takes a passing file for each part from the submissions in `paths`, runs them together, and
    /// writes them into the new `folder` as a workspace, with a page for the wiki.
    pub fn assemble(&self, paths: &[PathBuf], folder: &Path) -> Result<Assembly> {
        require_empty(folder)?;
        let scratch = scratch_folder()?;
        let submissions = self.collect(&[], paths, folder, scratch.path())?;
        let offers = self.in_parallel(submissions, scratch.path(), |bench, submission, _| {
            let team = Team::of(&submission, self.roster.as_ref(), &self.parts);
            let credit = match team.name() {
                name if name == submission.id => name,
                name => format!("{name} ({})", submission.id),
            };
            offer(
                bench,
                &submission.contents.work()?,
                &team.parts,
                credit,
                submission.unreadable,
            )
        })?;

        let mut started = self.parts.clone();
        started.retain(|part| {
            offers
                .iter()
                .any(|offer| offer.started.contains(&part.name))
        });
        let labs = self.course.labs_of(if started.is_empty() {
            &self.parts
        } else {
            &started
        });
        let mut parts = self.parts.clone();
        parts.retain(|part| labs.iter().any(|lab| lab.name == part.lab));
        let (joint, credits) = choose(&parts, &offers);

        let credit = |part: &&Part| {
            credits
                .get(&part.name)
                .map_or("nobody solved it", |name| name)
                .to_string()
        };
        let mut blocks = vec![Block::table(
            ["Part", "Written by"],
            parts.iter().map(|it| (it.name.clone(), credit(it))),
        )];
        for offer in &offers {
            let cause = offer.unreadable.as_ref();
            blocks.extend(cause.map(|cause| {
                Block::Paragraph(format!("{} could not be read: {cause}.", offer.credit))
            }));
        }
        let titles: Vec<&str> = labs.iter().map(|lab| &*lab.title).collect();
        let mut assembly = Assembly {
            report: Document::titled(titles.join(" · "), blocks),
            works: !joint.is_empty(),
            folder: folder.into(),
        };

        let names: Vec<String> = labs.iter().map(|lab| lab.name.clone()).collect();
        let mut files = Handout::new(self.course, &names, &[], &[])?.files()?;
        let mut bench = Bench::prepare(self.plan(), &scratch.path().join("joint"), 1)?.remove(0);
        assembly.run(&mut bench, &labs, &joint)?;
        let mut wiki = assembly.report.to_markdown();
        for part in parts.iter().filter(|part| joint.contains_key(&part.name)) {
            let heading = Block::Heading(format!("{}, by {}", part.name, credit(part)));
            wiki += &format!("\n{}\n", heading.to_markdown());
            let answer = &joint[&part.name];
            let others = answer
                .files
                .iter()
                .filter(|(path, _)| **path != answer.main);
            let others = others.flat_map(|(path, source)| {
                [
                    Block::Subheading(path.clone()),
                    Block::Source(source.clone()),
                ]
            });
            for block in std::iter::once(Block::Source(answer.source().into())).chain(others) {
                wiki += &format!("\n{}\n", block.to_markdown());
            }
        }
        lay_over(&mut files, &Vec::from_iter(joint.values()));
        files.insert("WIKI.md".into(), wiki.into());
        write_folder(folder, &files)?;
        Ok(assembly)
    }
}

fn offer<'a>(
    bench: &mut Bench<'a>,
    work: &Work,
    parts: &[&Part],
    credit: String,
    unreadable: Option<String>,
) -> Result<Candidate<'a>> {
    let mut offer = Candidate {
        credit,
        unreadable,
        started: Vec::new(),
        passing: BTreeMap::new(),
    };
    let answers = Answer::all_in(bench.course, work);
    for (answer, tested) in judge::test_answers(bench, &answers, parts)? {
        let name = &answer.part.name;
        if tested.verdict.status != Status::NotStarted {
            offer.started.push(name.clone());
        }
        if tested.verdict.status == Status::Passed {
            let lenders = answers
                .iter()
                .filter(|other| judge::borrows_from(answer, other));
            offer.passing.insert(
                name.clone(),
                [answer].into_iter().chain(lenders).cloned().collect(),
            );
        }
    }
    Ok(offer)
}

/// Picks an answer for each part, from the groups that have given the least so far, and says whose.
fn choose<'a, 'b>(
    parts: &[&Part],
    offers: &'b [Candidate<'a>],
) -> (ChosenAnswers<'a>, BTreeMap<String, &'b str>) {
    let (mut joint, mut credits) = (ChosenAnswers::new(), BTreeMap::new());
    // An answer that borrows from others can only come with them, so those are chosen first.
    let mut parts = parts.to_vec();
    parts.sort_by_key(|part| {
        !offers.iter().any(|offer| {
            offer
                .passing
                .get(&part.name)
                .is_some_and(|used| used.len() > 1)
        })
    });
    for part in parts {
        let fits = |offer: &&Candidate| {
            let is_free = |answer: &Answer| {
                let name = &answer.part.name;
                offer.passing.contains_key(name)
                    && joint.get(name).is_none_or(|it| it.files == answer.files)
            };
            offer
                .passing
                .get(&part.name)
                .is_some_and(|used| used.iter().all(is_free))
        };
        let given = |offer: &&Candidate| {
            (
                credits
                    .values()
                    .filter(|credit| **credit == offer.credit)
                    .count(),
                offer.passing.len(),
            )
        };
        if let Some(offer) = offers.iter().filter(fits).min_by_key(given) {
            for answer in &offer.passing[&part.name] {
                joint
                    .entry(answer.part.name.clone())
                    .or_insert(answer.clone());
                credits
                    .entry(answer.part.name.clone())
                    .or_insert(&*offer.credit);
            }
        }
    }
    (with_helpers_apart(&joint, &credits), credits)
}

/// Two groups may each have a `helpers.rs`. Then every group's helpers get a number of their own.
fn with_helpers_apart<'a>(
    joint: &ChosenAnswers<'a>,
    credits: &BTreeMap<String, &str>,
) -> ChosenAnswers<'a> {
    let groups: Vec<&str> = credits.values().copied().collect();
    let number = |name: &String| {
        1 + groups
            .iter()
            .position(|group| *group == credits[name])
            .unwrap_or_default()
    };
    let clash = joint.iter().any(|(name, answer)| {
        let mut others = joint
            .iter()
            .filter(|(other, _)| number(other) != number(name));
        others.any(|(_, other)| answer.shares_a_helper_name_with(other))
    });
    let apart = |(name, answer): (&String, &Answer<'a>)| match clash {
        true => (
            name.clone(),
            answer.with_helpers_renamed(&format!("_{}", number(name))),
        ),
        false => (name.clone(), answer.clone()),
    };
    joint.iter().map(apart).collect()
}

impl Assembly {
    /// Tells whether the parts work together, and gave every output that their labs ask for.
    pub fn works(&self) -> bool {
        self.works
    }

    /// Runs the joint work as it will be written out, with a starter for each unsolved part.
    fn run<'a>(
        &mut self,
        bench: &mut Bench<'a>,
        labs: &[&Lab],
        joint: &ChosenAnswers<'a>,
    ) -> Result<()> {
        let all: Vec<Answer> = joint.values().cloned().collect();
        let solved: Vec<&Part> = all.iter().map(|answer| answer.part).collect();
        let compiled = bench.copy.compile(all.clone(), &solved, Tests::All)?;
        for answer in &all {
            let tested = judge::test(bench, &compiled, answer, &bench.tests_of(answer.part).all)?;
            if tested.verdict.status != Status::Passed {
                let (name, status) = (&answer.part.name, tested.verdict.status.in_words());
                self.report.blocks.push(Block::Paragraph(format!(
                    "Among the other groups' parts, {name}: {status}."
                )));
                self.works = false;
            }
        }
        for lab in labs {
            for output in &lab.outputs {
                let missing: Vec<_> = output
                    .parts
                    .iter()
                    .filter(|name| !joint.contains_key(*name))
                    .cloned()
                    .collect();
                let result = match &missing[..] {
                    [] => bench.run_example(all.clone(), lab, output, EXAMPLE_SECONDS)?,
                    _ => Err(NoOutput::NeedsParts(missing)),
                };
                self.works &= result.is_ok();
                self.report
                    .blocks
                    .extend(Block::output(&output.title, shown_output(output, result)));
            }
        }
        Ok(())
    }
}

impl fmt::Display for Assembly {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}\nThe joint workspace and WIKI.md are in {}",
            self.report.to_text(),
            self.folder.display()
        )
    }
}
