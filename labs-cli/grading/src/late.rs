//! The deadline, and how late each submission is by the course system's record.

use jiff::SignedDuration;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use labs_gradebook::moment::Moment;
use labs_gradebook::roster::{Extension, Roster, Student};

use super::entry::Entry;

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

    /// An extension never brings the deadline forward.
    fn extended(&self, extension: &Extension) -> DateTime {
        self.due.max(match extension {
            Extension::By(time) => self.due.saturating_add(*time),
            Extension::Until(moment) => moment.clock_in(&self.zone),
        })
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
        let listed = members.filter_map(|it| Some((it.is_owner, &roster?.students[it.student?])));
        let listed: Vec<(bool, &Student)> = listed.collect();
        let mut lateness = Lateness::default();
        if let Some(upload) = &entry.submission.hand_in.upload {
            let is_exported = roster.is_some_and(|roster| roster.is_from(&upload.system));
            let owner = listed.iter().find(|(is_owner, _)| *is_owner && is_exported);
            let record = owner.map(|(_, student)| &student.record);
            lateness.is_late = upload.late || record.is_some_and(|record| record.late);
            lateness.submitted = upload.time.clone().or_else(|| record?.time.clone());
        }
        let Some(deadline) = deadline else {
            return lateness;
        };

        let extensions = listed.iter().filter_map(|(_, student)| {
            Some((
                deadline.extended(student.extension.as_ref()?),
                &student.name,
            ))
        });
        let longest = extensions.max().filter(|(due, _)| *due > deadline.due);
        lateness.extension = longest
            .map(|(due, name)| format!("{name} has an extension to {} {}", due.date(), due.time()));
        if let Some(submitted) = &lateness.submitted {
            let days = deadline.days_begun(longest.map_or(deadline.due, |(due, _)| due), submitted);
            (lateness.days, lateness.is_late) = (Some(days), days > 0);
            lateness.percent = (deadline.penalty * f64::from(days)).min(100.0);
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
