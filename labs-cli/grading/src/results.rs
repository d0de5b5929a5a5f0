//! Adds up each submission's points.

use labs_course::{Course, Part};
use labs_gradebook::roster::Roster;
use labs_runner::harness::outcome::Status;
use serde::{Deserialize, Serialize};

use super::credit::{self, Credit, Decision};
use super::entry::{Entry, marked_questions, names};
use super::grader::Grader;
use super::import::Import;
use super::late::{Deadline, Lateness};
use super::marks::Entered;
use super::part_result::PartResult;
use super::points::rounded;

/// A class that has been graded.
pub(crate) struct Results<'a> {
    pub course: &'a Course,
    pub parts: &'a [&'a Part],
    pub roster: Option<&'a Roster>,
    pub deadline: Option<Deadline>,
    pub class: Vec<Graded<'a>>,
    /// What people call each of `class`.
    pub names: Vec<String>,
    pub similar_pairs: SimilarPairs,
    /// For each student on the roster.
    pub credits: Vec<Credit>,
    pub decisions: Vec<Decision>,
}

/// The submissions that look alike. No point depends on it.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct SimilarPairs {
    /// The two names of each pair, and where they are alike. The likeliest come first.
    pub pairs: Vec<(String, String)>,
    /// The page that shows them side by side.
    pub page: String,
}

/// A submission, whose it is, and what it earned.
pub(crate) struct Graded<'a> {
    pub entry: Entry<'a>,
    pub tested: Vec<PartResult>,
    pub entered: Entered,
    pub lateness: Lateness,
    pub score: Score,
}

/// A submission's points, as `grades.json` gives them.
#[derive(Serialize)]
pub(crate) struct Score {
    pub parts: Vec<PartScore>,
    pub written: Vec<WrittenScore>,
    pub comment: String,
    /// With the bonus, so it may pass `max`.
    pub earned: f64,
    pub late_penalty: f64,
    pub adjustment: f64,
    pub adjustment_reason: String,
    pub total: f64,
    pub max: f64,
}

#[derive(Serialize)]
pub(crate) struct PartScore {
    pub name: String,
    pub status: Status,
    pub points: f64,
    pub max: f64,
    pub bonus: f64,
    pub overridden: bool,
    own_tests: Option<Caught>,
    tests: Vec<TestResult>,
    /// Its build or a test was ended from outside.
    #[serde(skip)]
    pub is_unfinished: bool,
}

#[derive(Serialize)]
struct TestResult {
    name: String,
    passed: bool,
}

#[derive(Serialize)]
struct Caught {
    caught: usize,
    faults: usize,
}

#[derive(Serialize)]
pub(crate) struct WrittenScore {
    pub name: String,
    pub answered: bool,
    /// `None` until the instructor has marked it.
    pub points: Option<f64>,
    pub max: f64,
    pub comment: String,
}

impl PartScore {
    /// How its points came about, in a few words.
    pub fn result(&self) -> &'static str {
        if self.overridden {
            "set by the instructor"
        } else {
            self.status.in_words()
        }
    }
}

impl<'a> Results<'a> {
    pub fn new(
        grader: &'a Grader<'a>,
        deadline: Option<Deadline>,
        similar_pairs: SimilarPairs,
    ) -> Results<'a> {
        Results {
            course: grader.course,
            parts: &grader.parts,
            roster: grader.roster.as_ref(),
            deadline,
            class: Vec::new(),
            names: Vec::new(),
            similar_pairs,
            credits: Vec::new(),
            decisions: Vec::new(),
        }
    }

    /// Decides whose grade each submission is, once all have been added.
    pub fn settle(&mut self, import: Option<&Import>) {
        (self.credits, self.decisions) = credit::settle(&mut self.class, self.roster, import);
        // Whoever turned out to be no partner lends no extension.
        for graded in std::mem::take(&mut self.class) {
            self.add(graded.entry, graded.tested, graded.entered);
        }
        self.names = names(self.class.iter().map(|graded| &graded.entry));
    }

    pub fn add(&mut self, entry: Entry<'a>, tested: Vec<PartResult>, entered: Entered) {
        let mark = |name: &String| entered.points.get(name).copied();
        let parts = tested.iter().map(|result| PartScore {
            name: result.name.clone(),
            status: result.status,
            points: mark(&result.name).unwrap_or(result.points),
            max: result.max,
            // A bonus is for a part that passes, and one that is marked down does not.
            bonus: if mark(&result.name).is_some_and(|it| it < result.points) {
                0.0
            } else {
                result.bonus
            },
            overridden: mark(&result.name).is_some(),
            tests: Vec::from_iter(result.outcomes.iter().map(|it| TestResult {
                name: it.test.clone(),
                passed: it.passed(),
            })),
            is_unfinished: result.is_unfinished,
            own_tests: result.own_tests.as_ref().map(|own| Caught {
                caught: own.caught,
                faults: own.faults,
            }),
        });
        let questions = marked_questions(self.course, &entry.team.parts).into_iter();
        let written = questions.map(|question| WrittenScore {
            name: question.name.clone(),
            answered: entry.answers.contains_key(&question.name),
            points: mark(&question.name),
            max: question.points,
            comment: entered
                .comments
                .get(&question.name)
                .cloned()
                .unwrap_or_default(),
        });
        let (parts, written): (Vec<_>, Vec<_>) = (parts.collect(), written.collect());

        let earned = parts.iter().map(|part| part.points + part.bonus);
        let earned = rounded(
            earned
                .chain(written.iter().filter_map(|it| it.points))
                .sum(),
        );
        let max = parts.iter().map(|part| part.max);
        let max = rounded(max.chain(written.iter().map(|it| it.max)).sum());
        let lateness = Lateness::of(&entry, self.roster, self.deadline.as_ref());
        let late_penalty = rounded(earned * lateness.percent / 100.0);
        let adjustment = entered.adjustment.unwrap_or(0.0);
        let score = Score {
            parts,
            written,
            comment: entered.comment.clone(),
            earned,
            late_penalty,
            adjustment,
            adjustment_reason: entered.reason.clone(),
            total: rounded((earned - late_penalty + adjustment).max(0.0)),
            max,
        };
        self.class.push(Graded {
            entry,
            tested,
            entered,
            lateness,
            score,
        });
    }

    /// The students on the roster who are in no submission.
    pub fn missing(&self) -> Vec<&'a str> {
        let students = self.roster.map_or(&[][..], |roster| &roster.students);
        let pairs = students.iter().zip(&self.credits);
        let missing = pairs.filter(|(_, credit)| matches!(credit, Credit::Missing));
        missing.map(|(student, _)| &*student.name).collect()
    }

    /// The score for `part` of each submission that could be read.
    pub fn scores_of(&self, part: &Part) -> Vec<&PartScore> {
        let readable = self.class.iter().filter(|it| it.unreadable().is_none());
        let scores = readable.flat_map(|graded| &graded.score.parts);
        scores.filter(|score| score.name == part.name).collect()
    }

    /// Each result that `part` has in the class, and how often.
    pub fn tally(&self, part: &Part) -> Vec<(&'static str, usize)> {
        let mut scores = self.scores_of(part);
        scores.sort_by_key(|score| (score.overridden, score.status as u8));
        let same = scores.chunk_by(|a, b| a.result() == b.result());
        same.map(|same| (same[0].result(), same.len())).collect()
    }

    /// The titles of the labs that were graded.
    pub fn title(&self) -> String {
        let labs = self.course.labs_of(self.parts);
        let titles: Vec<&str> = labs.iter().map(|lab| &*lab.title).collect();
        titles.join(" + ")
    }
}

impl Graded<'_> {
    pub fn unreadable(&self) -> Option<&str> {
        self.entry.submission.unreadable.as_deref()
    }

    /// Tells whether its total means anything: it could be read, or it was marked by hand.
    pub fn has_grade(&self) -> bool {
        let score = &self.score;
        self.unreadable().is_none()
            || score.adjustment != 0.0
            || score.parts.iter().any(|part| part.overridden)
            || score.written.iter().any(|answer| answer.points.is_some())
    }

    /// The questions that have an answer, but no mark.
    pub fn unmarked(&self) -> Vec<&str> {
        let written = self.score.written.iter();
        let unmarked = written.filter(|it| it.answered && it.points.is_none());
        unmarked.map(|it| &*it.name).collect()
    }

    /// The points that those questions carry.
    pub fn unmarked_points(&self) -> f64 {
        let (unmarked, written) = (self.unmarked(), self.score.written.iter());
        rounded(
            written
                .filter(|it| unmarked.contains(&&*it.name))
                .map(|it| it.max)
                .sum(),
        )
    }

    /// Tells whether the instructor has to settle something about it, apart from marking it.
    pub fn needs_decision(&self) -> bool {
        !self.has_grade()
            || self
                .score
                .parts
                .iter()
                .any(|it| it.is_unfinished && !it.overridden)
            || !self.entered.held.is_empty()
            || self.has_open_penalty()
            || self.lateness.rests_on.is_some()
            || !self.entry.team.notes.is_empty()
    }

    /// Tells whether it owes a late penalty that the instructor has yet to enter.
    pub fn has_open_penalty(&self) -> bool {
        self.lateness.is_open && self.entered.adjustment.is_none()
    }

    pub fn notes(&self) -> Vec<String> {
        [&self.entry.submission.notes[..], &self.entry.team.notes].concat()
    }
}
