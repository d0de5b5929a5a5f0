//! Tells whether a handout may follow the one that a workspace has: it must be from the same
//! course, and none of its labs may be older.

use jiff::Timestamp;
use jiff::tz::TimeZone;
use labs_course::{Error, Result};
use labs_handout::{LabRelease, Origin};

use super::source::HandoutVersion;

/// The origin of a workspace that had `old`, once it has taken in `new`.
pub(super) fn after_update(old: &HandoutVersion, new: &HandoutVersion) -> Result<Origin> {
    let (mut ours, theirs) = (origin_of(old), origin_of(new));
    let [our_names, their_names] = [old, new].map(course_names);
    if ours.parts.is_disjoint(&theirs.parts)
        && our_names.iter().all(|name| !their_names.contains(name))
    {
        let [one, other] = [our_names, their_names].map(|names| match names.first() {
            Some(name) => format!("\"{name}\""),
            None => "a course with no name".into(),
        });
        return Err(Error::Request(format!(
            "that handout is for {other}, but this workspace is for {one}, and the two have no \
             part in common; give the right handout, or use that one as a separate workspace"
        )));
    }
    ours.parts.extend(theirs.parts);

    for lab in &new.course.labs {
        match (ours.labs.get(&lab.name), theirs.labs.get(&lab.name)) {
            (None, None) => {}
            (Some(had), None) => return Err(older(&lab.name, had, "by an earlier `labs`")),
            (Some(had), Some(offered)) if offered.time < had.time => {
                if offered.version != had.version {
                    return Err(older(&lab.name, had, &when(offered)));
                }
            }
            (_, Some(offered)) => _ = ours.labs.insert(lab.name.clone(), offered.clone()),
        }
    }
    Ok(ours)
}

/// Tells whether `old` and `new` share a lab that has a date in neither.
pub(super) fn is_order_unknown(old: &HandoutVersion, new: &HandoutVersion) -> bool {
    new.course.labs.iter().any(|lab| {
        let is_dated =
            |edition: &HandoutVersion| edition.record.origin.labs.contains_key(&lab.name);
        old.course.lab(&lab.name).is_ok() && !is_dated(old) && !is_dated(new)
    })
}

fn origin_of(edition: &HandoutVersion) -> Origin {
    let HandoutVersion { course, record, .. } = edition;
    let mut origin = record.origin.clone();
    // A record of an earlier format knows no parts but its own.
    origin.parts.extend(Origin::parts_of(course));
    // A lab that was corrected by hand comes just after the one that `labs init` wrote.
    for (lab, issue) in &mut origin.labs {
        let folder = format!("{lab}/");
        let mut files = course.files.iter().filter(|it| it.0.starts_with(&folder));
        if files.any(|(path, contents)| !record.is_unchanged(path, contents)) {
            issue.time = issue.time.saturating_add(1);
            issue.version += "+";
        }
    }
    origin
}

fn course_names(edition: &HandoutVersion) -> Vec<&str> {
    let names = edition.course.labs.iter().map(|lab| &*lab.course);
    names.filter(|name| !name.is_empty()).collect()
}

fn older(lab: &str, had: &LabRelease, made: &str) -> Error {
    Error::Request(format!(
        "that handout is older than yours, so nothing was changed: its {lab} lab was made {made}, \
         and yours {}; get the latest handout from your course",
        when(had)
    ))
}

fn when(issue: &LabRelease) -> String {
    let time = Timestamp::from_millisecond(issue.time).unwrap_or_default();
    let local = time.to_zoned_datetime(TimeZone::system());
    local.strftime("on %Y-%m-%d at %H:%M:%S").to_string()
}
