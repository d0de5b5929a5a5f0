//! Who a submission counts for, and which parts count.

use labs_course::Part;
use labs_gradebook::names::{Name, group_key};
use labs_gradebook::roster::Roster;
use labs_gradebook::systems::Person;

use crate::intake::{Origin, Submission};

pub(crate) struct Team<'a> {
    pub members: Vec<Member>,
    pub parts: Vec<&'a Part>,
    pub notes: Vec<String>,
}

pub(crate) struct Member {
    pub name: String,
    pub id: String,
    /// Their place in the roster.
    pub student: Option<usize>,
    pub evidence: Evidence,
    pub role: Role,
}

/// What says that a submission is a student's, from the least sure.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Evidence {
    /// Its manifest names them.
    Named,
    /// The roster has them in a group with whoever handed it in.
    Grouped,
    /// Its file or folder has their name.
    Filed,
    /// It looks like their upload, but is not in a download of several students' work.
    Uploaded,
    Downloaded,
    /// The roster's `Submission` column says so.
    Chosen,
}

impl Evidence {
    /// Tells whether it rests on something that any student could have typed.
    pub fn is_word(self) -> bool {
        self <= Evidence::Filed
    }
}

/// What a member gets from a submission, once the whole class has been looked at.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    Credited,
    /// Another submission is as likely to be theirs.
    Contested,
    /// They worked on it, but their grade comes from a submission of their own.
    Partner,
    Uncredited,
}

impl Member {
    fn listed(roster: &Roster, at: usize, evidence: Evidence) -> Member {
        let student = &roster.students[at];
        Member {
            name: student.name.clone(),
            id: student.ids.first().cloned().unwrap_or_default(),
            student: Some(at),
            evidence,
            role: Role::Credited,
        }
    }

    /// Tells whether they handed it in themselves.
    pub fn is_owner(&self) -> bool {
        self.evidence >= Evidence::Filed
    }

    pub fn gets_grade(&self) -> bool {
        matches!(self.role, Role::Credited | Role::Contested)
    }

    fn is(&self, name: &str, student: Option<usize>) -> bool {
        match (self.student, student) {
            (Some(a), Some(b)) => a == b,
            _ => Name::new(&self.name).is(&Name::new(name)),
        }
    }
}

impl<'a> Team<'a> {
    pub fn of(submission: &Submission, roster: Option<&Roster>, parts: &[&'a Part]) -> Team<'a> {
        let mut team = Team {
            members: Vec::new(),
            parts: parts.to_vec(),
            notes: Vec::new(),
        };
        team.add_owners(submission, roster);
        for partner in submission.partners.iter().map(|name| Person::named(name)) {
            let student = roster.and_then(|roster| roster.find(&partner, ""));
            team.add(&partner, roster.zip(student), Evidence::Named);
        }
        if let Some(roster) = roster {
            team.follow(roster, &submission.id);
        }
        team
    }

    /// Adds whoever handed it in: as the roster says, or the course system, or else its name.
    fn add_owners(&mut self, submission: &Submission, roster: Option<&Roster>) {
        let upload = submission.hand_in.upload.as_ref();
        let system = upload.map_or("", |upload| &upload.system);
        let mut people = upload.map(|it| it.people.clone()).unwrap_or_default();
        let evidence = match (upload, submission.hand_in.origin) {
            (None, _) | (_, Origin::Loose) => Evidence::Filed,
            (_, Origin::Unproven) => Evidence::Uploaded,
            (_, Origin::Download) => Evidence::Downloaded,
        };
        // The name of a zip that lists its partners is not one more, unless the roster knows it.
        let needs_listing = people.is_empty() && !submission.partners.is_empty();
        if people.is_empty() {
            people.push(Person::named(&submission.hand_in.name));
        }
        let Some(roster) = roster else {
            let people = people.iter().filter(|_| !needs_listing);
            return people.for_each(|person| self.add(person, None, evidence));
        };

        let assigned = roster.assigned_to(&submission.id);
        for person in &people {
            let student = submission.clone_of.or_else(|| roster.find(person, system));
            let group = roster.group(group_key(&person.name).as_ref());
            let is_group = !group.is_empty() && (student.is_none() || person.may_be_group);
            let students = match student {
                _ if is_group => group,
                Some(student) => vec![student],
                None => Vec::new(),
            };
            if students.is_empty() && assigned.is_empty() && !needs_listing {
                self.add(person, None, evidence);
            }
            for student in students {
                self.add(person, Some((roster, student)), evidence);
            }
        }
        for student in assigned {
            self.add(&people[0], Some((roster, student)), Evidence::Chosen);
        }
    }

    fn add(&mut self, person: &Person, listed: Option<(&Roster, usize)>, evidence: Evidence) {
        let is_same = |member: &&mut Member| member.is(&person.name, listed.map(|(_, at)| at));
        match (self.members.iter_mut().find(is_same), listed) {
            // A partner's own spelling reads better than `doejane`.
            (Some(member), _) if member.student.is_none() => member.name = person.name.clone(),
            (Some(member), _) => member.evidence = member.evidence.max(evidence),
            (None, Some((roster, at))) => self.members.push(Member::listed(roster, at, evidence)),
            (None, None) => self.members.push(Member {
                name: person.name.clone(),
                id: person.ids.first().cloned().unwrap_or_default(),
                student: None,
                evidence,
                role: Role::Credited,
            }),
        }
    }

    /// Lets the roster's groups and parts overrule whatever the submission says of itself.
    fn follow(&mut self, roster: &Roster, id: &str) {
        let advice = format!("to credit a student, put `{id}` in a `Submission` column there");
        let Some(anchor) = self.members.iter().find_map(|member| member.student) else {
            let note = format!("it matches no single student on the roster; {advice}");
            return self.notes.push(note);
        };
        let mut group = roster.group(roster.students[anchor].group.as_ref());
        let chosen = self
            .members
            .iter()
            .filter(|it| it.evidence == Evidence::Chosen);
        for student in chosen.filter_map(|it| it.student) {
            if !group.is_empty() && !group.contains(&student) {
                group.push(student);
            }
        }
        for Member { name, student, .. } in &self.members {
            self.notes.extend(match student {
                None => Some(format!(
                    "{name} matches no single student on the roster; {advice}"
                )),
                Some(at) if !group.is_empty() && !group.contains(at) => Some(format!(
                    "it names {name}, who is in another group and is not credited"
                )),
                Some(_) => None,
            });
        }
        if !group.is_empty() {
            let own = |at| {
                self.members
                    .iter()
                    .find(|it| it.student == Some(at))
                    .map(|it| it.evidence)
            };
            // A group that is only named has no stronger evidence than the name has.
            let least = own(anchor).map_or(Evidence::Named, |it| it.min(Evidence::Grouped));
            let member =
                |&at: &usize| Member::listed(roster, at, own(at).unwrap_or(least).max(least));
            self.members = group.iter().map(member).collect();
        }
        let students = group.iter().chain([&anchor]);
        let assigned: Vec<&String> = students
            .flat_map(|&at| &roster.students[at].parts)
            .collect();
        self.parts
            .retain(|part| assigned.is_empty() || assigned.contains(&&part.name));
    }

    /// The names of those who made it, or of all its members if none gets its grade.
    pub fn name(&self) -> String {
        let mut members: Vec<&Member> = self.members.iter().collect();
        if members.iter().any(|it| it.gets_grade()) {
            members.retain(|it| it.role != Role::Uncredited);
        }
        Vec::from_iter(members.iter().map(|it| &*it.name)).join(" & ")
    }

    pub fn credited(&self) -> impl Iterator<Item = &Member> {
        self.members.iter().filter(|it| it.gets_grade())
    }

    /// The evidence for the member whose work it most surely is.
    pub fn evidence(&self) -> Evidence {
        let all = self.members.iter().map(|it| it.evidence);
        all.max().unwrap_or(Evidence::Named)
    }

    /// Tells whether every member of `other` is in this team too.
    pub fn includes(&self, other: &Team) -> bool {
        let has = |other: &Member| {
            self.members
                .iter()
                .any(|it| it.is(&other.name, other.student))
        };
        other.members.iter().all(has)
    }

    /// One spelling of each member's name, with the id of any who has a namesake on the roster.
    pub fn spellings(&self, roster: Option<&Roster>) -> Vec<String> {
        let spelling = |member: &Member| {
            let name = Name::new(&member.name);
            match roster.is_some_and(|roster| roster.called(&name).len() > 1) {
                true => format!("{} ({})", name.sorted(), member.id),
                false => name.sorted(),
            }
        };
        self.members.iter().map(spelling).collect()
    }
}
