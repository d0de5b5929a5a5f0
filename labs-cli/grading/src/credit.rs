//! Decides whose grade each submission is. A name that a student typed can credit a partner,
//! but never lowers a grade: where it conflicts with other evidence, it does not count, and is listed.

use labs_gradebook::names::{Name, NameIndex};
use labs_gradebook::roster::{Roster, Student};
use labs_gradebook::sheet::key;

use crate::import::{Cell, Import};
use crate::results::Graded;
use crate::team::{Evidence, Member, Role};

/// In the roster's `Submission` column, this credits a student with nothing.
const NO_SUBMISSION: &str = "none";

/// Where the grade of a student on the roster comes from.
#[derive(Clone)]
pub(crate) enum Credit {
    Missing,
    /// The places in the class of submissions that all give one grade.
    From(Vec<usize>),
    /// Why no submission counts yet, and how to settle that.
    Undecided(String),
}

/// Something about a student that the instructor has to settle.
pub(crate) struct Decision {
    pub student: String,
    pub question: String,
}

/// That a submission is some student's.
#[derive(Clone, Copy)]
struct Claim {
    submission: usize,
    member: usize,
    evidence: Evidence,
    arrival: u32,
    /// The share of the points that it would give them.
    share: f64,
}

impl Claim {
    fn beats(&self, other: &Claim) -> bool {
        let (is_word, other_is_word) = (self.evidence.is_word(), other.evidence.is_word());
        let is_surer =
            self.evidence > other.evidence && (!is_word || self.arrival <= other.arrival);
        let are_alike =
            is_word && other_is_word || [self.evidence, other.evidence] == [Evidence::Uploaded; 2];
        // A name like an upload's can be forged, so it does not push aside better work by itself.
        let may_be_forged = match self.evidence {
            Evidence::Uploaded => true,
            Evidence::Downloaded => self.arrival > other.arrival,
            _ => false,
        };
        let takes_away =
            may_be_forged && other.evidence == Evidence::Filed && self.share < other.share;
        is_surer && !takes_away
            || are_alike && self.arrival < other.arrival && self.share >= other.share
    }
}

struct Judge<'c, 'a> {
    class: &'c mut [Graded<'a>],
    decisions: Vec<Decision>,
}

/// Sets the role of each member of `class`. Gives the credit of each student on the roster, and
/// what is left to decide.
pub(crate) fn settle(
    class: &mut [Graded],
    roster: Option<&Roster>,
    import: Option<&Import>,
) -> (Vec<Credit>, Vec<Decision>) {
    let students = roster.map_or(&[][..], |it| &it.students);
    let (listed, unlisted) = claims(class, students.len());
    let decisions = Vec::new();
    let mut judge = Judge { class, decisions };
    let pairs = students.iter().zip(listed);
    let credits = pairs.map(|(student, claims)| judge.listed(student, &claims, import));
    let credits = credits.collect();
    for claims in unlisted.iter().filter(|claims| claims.len() > 1) {
        judge.unlisted(claims);
    }
    (credits, judge.decisions)
}

/// The claims on each of `count` students of the roster, and on each other name.
fn claims(class: &[Graded], count: usize) -> (Vec<Vec<Claim>>, Vec<Vec<Claim>>) {
    let (mut listed, mut unlisted) = (vec![Vec::new(); count], Vec::<Vec<Claim>>::new());
    let mut names = NameIndex::default();
    for (submission, Graded { entry, score, .. }) in class.iter().enumerate() {
        for (at, member) in entry.team.members.iter().enumerate() {
            let claim = Claim {
                submission,
                member: at,
                evidence: member.evidence,
                arrival: entry.submission.hand_in.arrival,
                share: if score.max > 0.0 {
                    score.total / score.max
                } else {
                    0.0
                },
            };
            if let Some(student) = member.student {
                listed[student].push(claim);
                continue;
            }
            let name = Name::new(&member.name);
            if let Some(&at) = names.find(&name).first() {
                unlisted[at].push(claim);
            } else {
                names.push(name);
                unlisted.push(vec![claim]);
            }
        }
    }
    (listed, unlisted)
}

impl Judge<'_, '_> {
    fn listed(&mut self, student: &Student, claims: &[Claim], import: Option<&Import>) -> Credit {
        if !student.submission.is_empty() {
            return self.chosen(student, claims);
        }
        let has_grade = |claim: &Claim| self.class[claim.submission].has_grade();
        let (graded, unread): (Vec<Claim>, Vec<Claim>) =
            claims.iter().partition(|it| has_grade(it));
        if graded.is_empty() {
            return match &unread[..] {
                [] => Credit::Missing,
                _ => Credit::From(places(&unread)),
            };
        }
        let is_beaten = |claim: &&Claim| graded.iter().any(|other| other.beats(claim));
        let (losers, winners): (Vec<Claim>, Vec<Claim>) = graded.iter().partition(is_beaten);
        let (best, ids) = (winners[0], self.ids(&winners));
        let advice = "to decide this, put the name of the submission that counts, or `none`, in a \
                      `Submission` column of the roster";

        if winners.iter().all(|it| it.evidence == Evidence::Named) {
            let own = unread.iter().find(|it| it.evidence > Evidence::Named);
            let own = own.map(|it| format!("they handed in {} themselves", self.ids(&[*it])));
            let evidence = own.or_else(|| self.gradebook_against(student, best, import?));
            if let Some(evidence) = evidence {
                graded
                    .iter()
                    .for_each(|it| self.member(it).role = Role::Uncredited);
                let question = format!("is named in {ids}, but {evidence}; {advice}");
                return self.undecided(student, question);
            }
        }
        let overruled = self.overrule(&losers, best);
        if winners.iter().any(|it| it.share != best.share) {
            winners
                .iter()
                .for_each(|it| self.member(it).role = Role::Contested);
            let question = format!("is in {ids}, which give different grades; {advice}");
            return self.undecided(student, question);
        }
        if !overruled.is_empty() {
            let others = self.ids(&overruled);
            let question = format!("gets the grade of {ids}, and none from {others}; {advice}");
            self.ask(&student.name, question);
        }
        Credit::From(places(&winners))
    }

    /// The instructor has said which submission is the student's.
    fn chosen(&mut self, student: &Student, claims: &[Claim]) -> Credit {
        let is_chosen = |it: &&Claim| it.evidence == Evidence::Chosen;
        let (chosen, others): (Vec<Claim>, Vec<Claim>) = claims.iter().partition(is_chosen);
        others
            .iter()
            .for_each(|it| self.member(it).role = Role::Uncredited);
        if !chosen.is_empty() {
            return Credit::From(places(&chosen));
        }
        if key(&student.submission) == NO_SUBMISSION {
            return Credit::Missing;
        }
        let mut question = format!(
            "has `{}` in the roster's `Submission` column, but no submission has that name; \
             correct that cell",
            student.submission
        );
        if !others.is_empty() {
            question += &format!(" (they are in {})", self.ids(&others));
        }
        self.undecided(student, question)
    }

    /// Without a roster, two folders of one name need not be one student's, so only a name in a
    /// manifest is ever overruled.
    fn unlisted(&mut self, claims: &[Claim]) {
        let name = self.member(&claims[0]).name.clone();
        let is_beaten = |claim: &&Claim| {
            claim.evidence == Evidence::Named && claims.iter().any(|other| other.beats(claim))
        };
        let (losers, winners): (Vec<Claim>, Vec<Claim>) = claims.iter().partition(is_beaten);
        let overruled = self.overrule(&losers, winners[0]);
        let mut question = format!("is in several submissions: {}", self.ids(claims));
        if !overruled.is_empty() {
            question += &format!(", and gets no grade from {}", self.ids(&overruled));
        }
        if !overruled.is_empty() || winners.len() > 1 {
            question += "; to decide this, give a roster with a `Submission` column";
            self.ask(&name, question);
        }
    }

    /// Takes the credit from `losers`, and gives those that the instructor should hear of. Partners
    /// who each handed in the same grade's work, and name each other, lose nothing.
    fn overrule(&mut self, losers: &[Claim], winner: Claim) -> Vec<Claim> {
        let mut overruled = Vec::new();
        for loser in losers {
            let [theirs, own] = [loser, &winner].map(|it| &self.class[it.submission].entry.team);
            let is_mutual = theirs.members.len() > 1 && own.includes(theirs);
            if is_mutual && loser.share == winner.share {
                continue;
            }
            self.member(loser).role = if is_mutual {
                Role::Partner
            } else {
                Role::Uncredited
            };
            overruled.push(*loser);
        }
        overruled
    }

    /// What the gradebook has for `student` that `claim` would replace, unless this folder wrote it.
    fn gradebook_against(
        &self,
        student: &Student,
        claim: Claim,
        import: &Import,
    ) -> Option<String> {
        let points = import.points(&self.class[claim.submission].score);
        let entry = match import.cell(student) {
            Cell::Text(text) => text.into(),
            Cell::Points(old) if old != points && !import.wrote(student, old) => old.to_string(),
            _ => return None,
        };
        Some(format!("the gradebook already has {entry} for them"))
    }

    fn member(&mut self, claim: &Claim) -> &mut Member {
        &mut self.class[claim.submission].entry.team.members[claim.member]
    }

    fn ids(&self, claims: &[Claim]) -> String {
        let ids = claims.iter().map(|it| self.class[it.submission].entry.id());
        ids.collect::<Vec<_>>().join(" and ")
    }

    fn ask(&mut self, student: &str, question: String) {
        self.decisions.push(Decision {
            student: student.into(),
            question,
        });
    }

    fn undecided(&mut self, student: &Student, question: String) -> Credit {
        self.ask(&student.name, question.clone());
        Credit::Undecided(question)
    }
}

fn places(claims: &[Claim]) -> Vec<usize> {
    claims.iter().map(|claim| claim.submission).collect()
}
