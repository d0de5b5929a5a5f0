//! Who a submission counts for, and which parts count.

use labs_course::Part;
use labs_gradebook::names::{Name, group_key};
use labs_gradebook::roster::Roster;
use labs_gradebook::systems::Person;

use crate::intake::Submission;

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
    /// Whether they handed it in themselves, rather than being named in it.
    pub is_owner: bool,
}

impl Member {
    fn listed(roster: &Roster, at: usize, is_owner: bool) -> Member {
        let student = &roster.students[at];
        Member {
            name: student.name.clone(),
            id: student.ids.first().cloned().unwrap_or_default(),
            student: Some(at),
            is_owner,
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
            team.add(&partner, roster.zip(student), false);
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
        // The name of a zip that lists its partners is not one more, unless the roster knows it.
        let needs_listing = people.is_empty() && !submission.partners.is_empty();
        if people.is_empty() {
            people.push(Person::named(&submission.hand_in.name));
        }
        let Some(roster) = roster else {
            let people = people.iter().filter(|_| !needs_listing);
            return people.for_each(|person| self.add(person, None, true));
        };

        let assigned = roster.all(|it| !it.submission.is_empty() && it.submission == submission.id);
        for person in &people {
            let student = roster.find(person, system);
            let group = roster.group(group_key(&person.name).as_ref());
            let is_group = !group.is_empty() && (student.is_none() || person.may_be_group);
            let mut students = match student {
                _ if is_group => group,
                Some(student) => vec![student],
                None => Vec::new(),
            };
            students.extend(&assigned);
            if students.is_empty() && !needs_listing {
                self.add(person, None, true);
            }
            for student in students {
                self.add(person, Some((roster, student)), true);
            }
        }
    }

    fn add(&mut self, person: &Person, listed: Option<(&Roster, usize)>, is_owner: bool) {
        let is_same = |member: &&mut Member| match (listed, member.student) {
            (Some((_, a)), Some(b)) => a == b,
            _ => Name::new(&member.name).is(&Name::new(&person.name)),
        };
        match (self.members.iter_mut().find(is_same), listed) {
            // A partner's own spelling reads better than `doejane`.
            (Some(member), _) if member.student.is_none() => member.name = person.name.clone(),
            (Some(_), _) => {}
            (None, Some((roster, at))) => self.members.push(Member::listed(roster, at, is_owner)),
            (None, None) => self.members.push(Member {
                name: person.name.clone(),
                id: person.ids.first().cloned().unwrap_or_default(),
                student: None,
                is_owner,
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
        let group = roster.group(roster.students[anchor].group.as_ref());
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
            let owners = self.members.iter().filter(|member| member.is_owner);
            let owners: Vec<_> = owners.map(|member| member.student).collect();
            let member = |&at: &usize| Member::listed(roster, at, owners.contains(&Some(at)));
            self.members = group.iter().map(member).collect();
        }
        let students = group.iter().chain([&anchor]);
        let assigned: Vec<&String> = students
            .flat_map(|&at| &roster.students[at].parts)
            .collect();
        self.parts
            .retain(|part| assigned.is_empty() || assigned.contains(&&part.name));
    }

    pub fn name(&self) -> String {
        let names: Vec<&str> = self.members.iter().map(|member| &*member.name).collect();
        names.join(" & ")
    }

    /// One spelling of each member's name, with the id of any who has a namesake on the roster.
    pub fn spellings(&self, roster: Option<&Roster>) -> Vec<String> {
        let spelling = |member: &Member| {
            let name = Name::new(&member.name);
            match roster.is_some_and(|roster| roster.all(|it| it.spelling.is(&name)).len() > 1) {
                true => format!("{} ({})", name.sorted(), member.id),
                false => name.sorted(),
            }
        };
        self.members.iter().map(spelling).collect()
    }
}
