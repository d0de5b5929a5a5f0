//! A submission with all that is known of it before any test runs.

use std::borrow::{Borrow, BorrowMut};
use std::collections::BTreeMap;

use labs_course::{Course, Part, Question, Result};
use labs_files::fingerprint;
use labs_files::text::one_line;
use labs_gradebook::roster::Roster;
use labs_runner::verdict::{Answer, Work};

use super::identity::{Identity, Owner, Snapshot, Version};
use super::intake::{AnswerPicture, Submission};
use super::team::Team;

pub(crate) struct Entry<'a> {
    pub submission: Submission,
    pub team: Team<'a>,
    pub snapshot: Snapshot,
    pub work: Work,
    /// The paths in `work` that each part is made of.
    pub files: BTreeMap<String, Vec<String>>,
    /// Each written answer that is not blank, by its question's name.
    pub answers: BTreeMap<String, String>,
    /// The pictures in each of those.
    pub pictures: BTreeMap<String, Vec<AnswerPicture>>,
}

impl<'a> Entry<'a> {
    pub fn new(
        course: &Course,
        submission: Submission,
        roster: Option<&Roster>,
        parts: &[&'a Part],
    ) -> Result<Entry<'a>> {
        let team = Team::of(&submission, roster, parts);
        let work = submission.contents.work()?;
        let questions = course.labs.iter().flat_map(|lab| &lab.questions);
        let (mut answers, mut pictures) = (BTreeMap::new(), BTreeMap::new());
        for question in questions {
            let answer = submission.contents.answer(course, question);
            if !answer.is_empty() {
                let shown = submission.contents.pictures(course, question);
                pictures.insert(question.name.clone(), shown);
                answers.insert(question.name.clone(), answer);
            }
        }

        let mut version = Version::default();
        let mut files = BTreeMap::new();
        for answer in Answer::all_in(course, &work) {
            let name = &answer.part.name;
            // An override stands for the points of the student's own tests too.
            let own_tests = work.get(&course.lab(&answer.part.lab)?.own_tests_file());
            let own_tests = own_tests.filter(|_| answer.part.own_tests_points > 0.0);
            let print = fingerprint::short(answer.files.values().chain(own_tests));
            version.0.insert(name.clone(), print);
            files.insert(name.clone(), answer.files.into_keys().collect());
        }
        for (name, answer) in &answers {
            let stored = pictures[name].iter().filter_map(|it| it.stored.as_ref());
            let mut pieces = vec![answer.clone().into_bytes()];
            pieces.extend(stored.filter_map(|path| std::fs::read(path).ok()));
            version.0.insert(name.clone(), fingerprint::short(pieces));
        }

        let has_names = !submission.partners.is_empty()
            || team.members.iter().any(|member| member.student.is_some());
        let owner = match &submission.hand_in.upload {
            Some(it) => Owner::Account(one_line(&format!("{} {}", it.system, it.account))),
            None if has_names => Owner::Students(team.spellings(roster).into_iter().collect()),
            None => Owner::Unknown,
        };
        let place = submission.hand_in.place.clone();
        let snapshot = Snapshot {
            identity: Identity { owner, place },
            id: submission.id.clone(),
            version,
        };
        Ok(Entry {
            submission,
            team,
            snapshot,
            work,
            files,
            answers,
            pictures,
        })
    }

    pub fn id(&self) -> &str {
        &self.submission.id
    }
}

impl Borrow<Submission> for Entry<'_> {
    fn borrow(&self) -> &Submission {
        &self.submission
    }
}

impl BorrowMut<Submission> for Entry<'_> {
    fn borrow_mut(&mut self) -> &mut Submission {
        &mut self.submission
    }
}

/// What people call each of `class`: its students' names, with its own where another has the same.
pub(crate) fn names<'a>(class: impl Iterator<Item = &'a Entry<'a>>) -> Vec<String> {
    let names = Vec::from_iter(class.map(|entry| (entry.team.name(), entry.id())));
    let mut uses = BTreeMap::<&str, usize>::new();
    names
        .iter()
        .for_each(|(name, _)| *uses.entry(name).or_default() += 1);
    let distinct = |(name, id): &(String, &str)| match uses[&**name] {
        1 => name.clone(),
        _ if id.ends_with(name) => id.to_string(),
        _ => format!("{name} ({id})"),
    };
    names.iter().map(distinct).collect()
}

/// The questions that come with `parts`, and carry points.
pub(crate) fn marked_questions<'a>(course: &'a Course, parts: &[&Part]) -> Vec<&'a Question> {
    let mut questions = course.questions_for(parts);
    questions.retain(|question| question.points > 0.0);
    questions
}
