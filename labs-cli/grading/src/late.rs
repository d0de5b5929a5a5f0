//! The deadline, and how late each submission is by the course system's record.

use jiff::SignedDuration;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use labs_gradebook::moment::Moment;
use labs_gradebook::roster::{Extension, Roster, Student};

use super::entry::Entry;
use super::team::{Member, Role};

const DAY: SignedDuration = SignedDuration::from_hours(24);

pub(crate) struct Deadline {
    /// Days are counted on the clocks of this zone, so a change to summer time adds none.
    zone: TimeZone,
    due: DateTime,
    /// What each day begun costs, in percent of the points earned.
    pub penalty: f64,
}

#[derive(Default)]
pub(crate) struct Lateness {
    pub is_late: bool,
    pub submitted: Option<Moment>,
    /// The days begun after the deadline, if there is one and the time is known.
    pub days: Option<u32>,
    /// Whose extension moved the deadline, and to when.
    pub extension: Option<String>,
    /// What that costs, in percent of the points earned.
    pub percent: f64,
    /// Whether a penalty is owed, but nothing tells for how many days.
    pub is_open: bool,
    /// The student whose extension lowers the penalty, though it is not settled that they are a partner.
    pub rests_on: Option<String>,
}

impl Deadline {
    pub fn new(due: &Moment, penalty: f64) -> Deadline {
        let zone = due.zone.clone().unwrap_or_else(TimeZone::system);
        Deadline {
            due: due.clock_in(&zone),
            zone,
            penalty,
        }
    }

    /// The student's own deadline. Neither the course system's nor an extension brings it forward.
    fn of(&self, student: &Student) -> DateTime {
        let own = student.due.as_ref().map(|due| due.clock_in(&self.zone));
        let due = self.due.max(own.unwrap_or(self.due));
        due.max(match &student.extension {
            None => due,
            Some(Extension::By(time)) => due.saturating_add(*time),
            Some(Extension::Until(moment)) => moment.clock_in(&self.zone),
        })
    }

    fn percent(&self, days: u32) -> f64 {
        (self.penalty * f64::from(days)).min(100.0)
    }

    fn days_begun(&self, due: DateTime, submitted: &Moment) -> u32 {
        let after = submitted.clock_in(&self.zone).duration_since(due);
        after.div_duration_f64(DAY).ceil() as u32
    }
}

impl Lateness {
    /// Goes only by the course system: a student can set the date of a file, or of a manifest.
    pub fn of(entry: &Entry, roster: Option<&Roster>, deadline: Option<&Deadline>) -> Lateness {
        let members = entry.team.members.iter();
        let listed = members.filter_map(|it| Some((it, &roster?.students[it.student?])));
        let listed: Vec<(&Member, &Student)> = listed.collect();
        let mut lateness = Lateness::default();
        if let Some(upload) = &entry.submission.hand_in.upload {
            let is_exported = roster.is_some_and(|roster| roster.is_from(&upload.system));
            let owners = listed
                .iter()
                .filter(|(member, _)| member.is_owner() && is_exported);
            let record = owners
                .map(|(_, student)| &student.record)
                .min_by_key(|it| it.time.is_none());
            lateness.is_late = upload.late || record.is_some_and(|record| record.late);
            lateness.submitted = upload.time.clone().or_else(|| record?.time.clone());
        }
        let Some(deadline) = deadline else {
            return lateness;
        };

        let longest = |fits: &dyn Fn(&Member) -> bool| {
            let sharing = listed.iter().filter(|(member, _)| fits(member));
            let dues = sharing.map(|(_, student)| (deadline.of(student), &student.name));
            dues.max().filter(|(due, _)| *due > deadline.due)
        };
        let shared = longest(&|it| it.is_owner() || it.role != Role::Uncredited);
        let settled =
            longest(&|it| it.is_owner() || matches!(it.role, Role::Credited | Role::Partner));
        lateness.extension = shared
            .map(|(due, name)| format!("{name} has an extension to {} {}", due.date(), due.time()));
        let Some(submitted) = &lateness.submitted else {
            lateness.is_open = lateness.is_late && deadline.penalty > 0.0;
            return lateness;
        };
        let [days, settled_days] = [shared, settled]
            .map(|it| deadline.days_begun(it.map_or(deadline.due, |(due, _)| due), submitted));
        (lateness.days, lateness.is_late) = (Some(days), days > 0);
        lateness.percent = deadline.percent(days);
        if deadline.percent(settled_days) != lateness.percent {
            lateness.rests_on = shared.map(|(_, name)| name.clone());
        }
        lateness
    }
}

/// `1 day`, `2 days`.
pub(crate) fn in_days(days: u32) -> String {
    format!("{days} day{}", if days == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case("2026-10-03 17:00", "2026-10-01 09:00", 0)]
    #[case("2026-10-03 17:00", "2026-10-03 17:00:00", 0)]
    #[case("2026-10-03 17:00", "2026-10-03 17:00:01", 1)]
    #[case("2026-10-03 17:00", "2026-10-04 17:00", 1)]
    #[case("2026-10-03 17:00", "2026-10-04 17:01", 2)]
    #[case("2026-10-03", "2026-10-03 23:59:30", 0)]
    #[case("2026-10-03 17:00-04:00", "2026-10-03T20:30Z", 0)]
    #[case("2026-10-03 17:00-04:00", "2026-10-03 14:30-07:00", 1)]
    #[case::a_day_of_25_hours("2026-10-31 17:00[America/New_York]", "2026-11-01T22:00Z", 1)]
    fn each_day_begun_counts(#[case] due: &str, #[case] submitted: &str, #[case] days: u32) {
        let deadline = Deadline::new(&Moment::parse(due).unwrap(), 10.0);
        let submitted = Moment::parse(submitted).unwrap();
        assert_eq!(deadline.days_begun(deadline.due, &submitted), days);
    }
}
