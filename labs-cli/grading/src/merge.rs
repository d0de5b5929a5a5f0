//! Joins the submissions that a run is given with those that its folder has.
//!
//! New work takes the place of old if it comes from the same path, or from a course system's
//! download. Otherwise only a student says whose it is, and it does so only if it takes nothing
//! away. Where it does not, both are kept.

use std::collections::BTreeMap;
use std::path::Path;

use labs_course::Result;
use labs_files::fingerprint;

use crate::entry::Entry;
use crate::identity::{Owner, Snapshot, recognise};
use crate::team::Evidence;

/// Gives the points that the tests of two submissions earn, after any late penalty.
pub(crate) type Scorer<'s, 'a> = &'s dyn Fn([&Entry<'a>; 2]) -> Result<[f64; 2]>;

#[derive(Default)]
pub(crate) struct Merged<'a> {
    /// Two of them may have one `id`.
    pub class: Vec<Entry<'a>>,
    /// The names of the old submissions that are in `class` though they were not given again.
    pub carried_over: Vec<String>,
    pub notes: Vec<(String, String)>,
}

/// How new work stands to the old work of the same students.
#[derive(PartialEq)]
enum Succession {
    Replaces,
    IsOlder,
    /// It is the old work again, under a name that anybody could have given it.
    IsCopy,
    IsRival,
}

/// The paths of the submissions start from `base`.
pub(crate) fn merge<'a>(
    mut new: Vec<Entry<'a>>,
    kept: Vec<Entry<'a>>,
    base: &Path,
    score: Scorer<'_, 'a>,
) -> Result<Merged<'a>> {
    drop_replaced_uploads(&mut new, score)?;
    let [now, before] = [&new, &kept].map(|class| {
        let snapshots = class.iter().map(|entry| &entry.snapshot);
        snapshots.collect::<Vec<&Snapshot>>()
    });
    let found = recognise(&now, &before, base);
    let arrivals = kept.iter().map(|it| it.submission.hand_in.arrival + 1);
    let arrival = arrivals.max().unwrap_or(0);

    let mut kept: Vec<Option<Entry>> = kept.into_iter().map(Some).collect();
    let mut merged = Merged::default();
    for (mut entry, at) in new.into_iter().zip(found) {
        entry.submission.hand_in.arrival = arrival;
        let Some((at, old)) = at.and_then(|at| Some((at, kept[at].as_ref()?))) else {
            merged.class.push(entry);
            continue;
        };
        let source = entry.submission.hand_in.source.clone();
        match succession(&entry, old, score)? {
            Succession::Replaces => {
                take_over(&mut entry, old);
                merged.class.push(entry);
                kept[at] = None;
            }
            Succession::IsCopy => merged.class.extend(kept[at].take()),
            Succession::IsOlder => {
                let note = "what was added is older than what was graded before, and is ignored";
                merged.notes.push((entry.submission.id, note.into()));
            }
            Succession::IsRival => {
                let note = format!(
                    "it does not replace {}, because nothing confirms whose work it is; both are kept",
                    old.submission.hand_in.source
                );
                merged.notes.push((source, note));
                merged.class.push(entry);
            }
        }
    }
    for entry in kept.into_iter().flatten() {
        merged.carried_over.push(entry.id().into());
        merged.class.push(entry);
    }
    Ok(merged)
}

/// Of two attempts in one run, the newer replaces the older just as it would in a later run.
fn drop_replaced_uploads<'a>(class: &mut Vec<Entry<'a>>, score: Scorer<'_, 'a>) -> Result<()> {
    let mut is_dropped = vec![false; class.len()];
    let mut uploads = BTreeMap::<&Owner, Vec<usize>>::new();
    for (at, entry) in class.iter().enumerate() {
        if entry.submission.hand_in.upload.is_some() {
            let owner = &entry.snapshot.identity.owner;
            uploads.entry(owner).or_default().push(at);
        }
    }
    for (at, old) in class.iter().enumerate() {
        let hand_in = &old.submission.hand_in;
        let is_newer = |&&new: &&usize| hand_in.is_older_than(&class[new].submission.hand_in);
        let attempts = uploads.get(&old.snapshot.identity.owner);
        let Some(&newer) = attempts.into_iter().flatten().find(is_newer) else {
            continue;
        };
        match succession(&class[newer], old, score)? {
            Succession::Replaces => is_dropped[at] = true,
            Succession::IsCopy => is_dropped[newer] = true,
            Succession::IsOlder | Succession::IsRival => {}
        }
    }
    let mut is_dropped = is_dropped.into_iter();
    class.retain(|_| is_dropped.next() == Some(false));
    Ok(())
}

fn succession<'a>(new: &Entry<'a>, old: &Entry<'a>, score: Scorer<'_, 'a>) -> Result<Succession> {
    let [now, before] = [new, old].map(|it| &it.submission);
    if now.hand_in.is_older_than(&before.hand_in) || before.hand_in.replaced.contains(&mark(new)) {
        return Ok(Succession::IsOlder);
    }
    if now.hand_in.is_sure_beside(&before.hand_in) {
        return Ok(Succession::Replaces);
    }
    if new.snapshot.version == old.snapshot.version && now.partners == before.partners {
        return Ok(match now.hand_in.upload {
            Some(_) => Succession::IsCopy,
            None => Succession::Replaces,
        });
    }
    let evidence = new.team.evidence();
    let is_weaker = evidence < old.team.evidence().min(Evidence::Uploaded);
    let keeps_answers = old
        .answers
        .iter()
        .all(|(name, it)| new.answers.get(name) == Some(it));
    let keeps_partners = before.partners.iter().all(|it| now.partners.contains(it));
    if is_weaker || !keeps_answers || !keeps_partners {
        return Ok(Succession::IsRival);
    }
    let [points, old_points] = score([new, old])?;
    let has_more =
        new.answers.len() > old.answers.len() || now.partners.len() > before.partners.len();
    Ok(if points > old_points || points == old_points && has_more {
        Succession::Replaces
    } else {
        Succession::IsRival
    })
}

/// Gives `new` the history of `old`, so that `old` cannot come back by a slip.
fn take_over(new: &mut Entry, old: &Entry) {
    let (hand_in, before) = (&mut new.submission.hand_in, &old.submission.hand_in);
    (hand_in.arrival, hand_in.replaced) = (before.arrival, before.replaced.clone());
    if hand_in.place != before.place && new.snapshot.version != old.snapshot.version {
        hand_in.replaced.push(mark(old));
    }
}

/// The fingerprint of this work in this place.
fn mark(entry: &Entry) -> String {
    let Snapshot {
        identity, version, ..
    } = &entry.snapshot;
    fingerprint::short([&identity.place, &version.to_string()])
}
