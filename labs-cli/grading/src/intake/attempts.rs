//! Gathers a course system's files into attempts, and keeps each student's newest.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use labs_course::Course;
use labs_gradebook::systems::Upload;

use super::submission::{HandIn, Origin, contents_of};

/// A download may lack one in this many of the accounts in another, as students leave a course.
const MAY_LACK_ONE_IN: usize = 10;

/// The attempts in all the downloads: by system and account, and then by place.
#[derive(Default)]
pub(super) struct Attempts(BTreeMap<(String, String), BTreeMap<String, HandIn>>);

impl Attempts {
    /// The attempt that `upload` belongs to, in the download at `above` and `source`.
    pub fn of(&mut self, upload: Upload, origin: Origin, above: &str, source: &str) -> &mut HandIn {
        let source = format!("{source}/{}", upload.attempt);
        let new = HandIn {
            origin,
            ..HandIn::new(&upload.label, above, &source, Vec::new())
        };
        let account = (upload.system.clone(), upload.account.clone());
        let attempts = self.0.entry(account).or_default();
        let attempt = attempts.entry(new.place.clone()).or_insert(new);
        match &mut attempt.upload {
            Some(known) => {
                known.late |= upload.late;
                known.serial = known.serial.max(upload.serial);
            }
            none => *none = Some(upload),
        }
        attempt
    }

    pub fn len(&self) -> usize {
        self.0.values().map(BTreeMap::len).sum()
    }

    /// Anybody can fill a zip with files that are named as classmates' uploads. So a zip or a folder
    /// stays a download only if it has nearly every account of each other one that it overlaps, and
    /// of the `earlier` class. With no earlier uploads, it must not be `among_other_work`.
    pub fn verify_downloads(&mut self, earlier: &[HandIn], among_other_work: bool) {
        let mut downloads = BTreeMap::<String, Vec<&mut HandIn>>::new();
        for attempt in self.0.values_mut().flat_map(BTreeMap::values_mut) {
            if attempt.origin == Origin::Download {
                downloads
                    .entry(attempt.holder().into())
                    .or_default()
                    .push(attempt);
            }
        }
        let known = accounts_in(earlier.iter().filter(|it| it.origin > Origin::Loose));
        let is_doubtful = among_other_work && known.is_empty();
        let accounts = downloads
            .values()
            .map(|it| accounts_in(it.iter().map(|it| &**it)));
        let accounts: Vec<_> = accounts.collect();
        for (attempts, own) in downloads.into_values().zip(&accounts) {
            let is_a_part_of = |other: &BTreeSet<_>| {
                !own.is_disjoint(other)
                    && other.difference(own).count() * MAY_LACK_ONE_IN > other.len()
            };
            if is_doubtful || accounts.iter().chain([&known]).any(is_a_part_of) {
                attempts
                    .into_iter()
                    .for_each(|it| it.origin = Origin::Unproven);
            }
        }
    }

    /// Each account's newest attempt, or all that differ where nothing tells which that is.
    pub fn newest(self, course: &Course) -> impl Iterator<Item = HandIn> {
        let accounts = self.0.into_values();
        accounts.flat_map(|attempts| newest(course, attempts.into_values().collect()))
    }
}

impl HandIn {
    /// When it was handed in, in terms that compare with its student's other attempts.
    fn order(&self) -> Option<(Option<DateTime>, Option<u64>)> {
        let upload = self.upload.as_ref()?;
        let time = upload.time.as_ref().map(|it| it.clock_in(&TimeZone::UTC));
        Some((time, upload.serial)).filter(|&order| order != (None, None))
    }

    /// Tells whether it is as surely its student's as `other` is, wherever that came from: it is
    /// from a download, or from the same place.
    pub fn is_sure_beside(&self, other: &HandIn) -> bool {
        let is_downloaded = self.upload.is_some() && self.origin == Origin::Download;
        is_downloaded || self.holder() == other.holder()
    }

    /// Its path, or for an upload that of the folder or zip that held it.
    fn holder(&self) -> &str {
        let attempt = self.upload.as_ref().map_or("", |it| &it.attempt);
        self.place.strip_suffix(attempt).unwrap_or(&self.place)
    }

    /// Tells whether the course system's record shows that this came before `other`.
    pub fn is_older_than(&self, other: &HandIn) -> bool {
        self.order().zip(other.order()).is_some_and(|(a, b)| a < b)
    }
}

fn newest(course: &Course, mut attempts: Vec<HandIn>) -> Vec<HandIn> {
    if attempts.len() == 1 {
        return attempts;
    }
    // A receipt with no files is a comment on the attempt before.
    if attempts.iter().any(|it| !it.files.is_empty()) {
        attempts.retain(|it| !it.files.is_empty());
    }
    attempts.sort_by_key(|it| Reverse(it.origin));
    let is_replaced = |it: &HandIn| {
        let mut others = attempts.iter();
        others.any(|other| it.is_older_than(other) && other.is_sure_beside(it))
    };
    let (earlier, mut last): (Vec<_>, Vec<_>) = attempts.iter().cloned().partition(is_replaced);
    // The same attempt may be in two downloads.
    last.dedup_by_key(|attempt| {
        let contents = contents_of(course, &attempt.files);
        let questions = course.labs.iter().flat_map(|lab| &lab.questions);
        let answers = questions.map(|question| contents.answer(course, question));
        (contents.work().ok(), answers.collect::<Vec<_>>())
    });

    let earlier: Vec<_> = earlier
        .iter()
        .map(|it| contents_of(course, &it.files))
        .collect();
    for attempt in last.iter_mut().filter(|_| !earlier.is_empty()) {
        let contents = contents_of(course, &attempt.files);
        let is_lost = |part: &&str| {
            contents.parts().all(|own| own != *part)
                && earlier.iter().any(|it| it.parts().any(|own| own == *part))
        };
        let parts = course.parts().map(|part| &*part.name);
        let lost: Vec<&str> = parts.filter(is_lost).collect();
        let mut note = format!("the newest of {} attempts was graded", earlier.len() + 1);
        if !lost.is_empty() {
            note += &format!(", and only an earlier one has {}", lost.join(", "));
        }
        attempt.notes.push(note);
    }
    last
}

/// The system and the account of each upload.
fn accounts_in<'a>(hand_ins: impl Iterator<Item = &'a HandIn>) -> BTreeSet<(String, String)> {
    let uploads = hand_ins.filter_map(|it| it.upload.as_ref());
    uploads
        .map(|it| (it.system.clone(), it.account.clone()))
        .collect()
}
