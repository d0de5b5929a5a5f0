//! What goes back to the course system beside the import: the zip of feedback.

use std::collections::BTreeSet;

use labs_course::Result;
use labs_document::Document;
use labs_files::{Files, zipped};
use labs_gradebook::systems::{Delivery, SYSTEMS, System, Upload};

use crate::folder::FEEDBACK_ZIP;
use crate::results::Results;

#[derive(Default)]
pub(super) struct Uploads {
    pub files: Files,
    /// A sentence on each file.
    pub remarks: Vec<String>,
}

impl Uploads {
    pub fn new(results: &Results, letters: &[Document]) -> Result<Uploads> {
        let mut uploads = Uploads::default();
        let exported = results.roster.and_then(|it| it.system);
        // One zip can go to only one system, so it is the roster's, or else the most used.
        let uses = |system: &&dyn System| {
            let uploads = results
                .class
                .iter()
                .flat_map(|it| &it.entry.submission.hand_in.upload);
            uploads
                .filter(|upload| upload.system == system.name())
                .count()
        };
        let most_used = SYSTEMS
            .into_iter()
            .max_by_key(uses)
            .filter(|it| uses(it) > 0);
        let system = exported.filter(|it| uses(it) > 0);
        if let Some(system) = system.or(most_used) {
            if let (None, Some(gradebook)) = (exported, system.gradebook()) {
                let (name, export) = (system.name(), gradebook.export());
                let advice =
                    format!("For a gradebook import, give {name}'s {export} as the roster.");
                uploads.remarks.push(advice);
            }
            uploads.add_feedback(results, system, letters)?;
        }
        Ok(uploads)
    }

    fn add_feedback(
        &mut self,
        results: &Results,
        system: &dyn System,
        letters: &[Document],
    ) -> Result<()> {
        let mut unaddressed = Vec::new();
        let roster = results.roster.filter(|it| it.is_from(system.name()));
        let (mut entries, mut left_out) = (Files::new(), Vec::new());
        let members = results.class.iter().flat_map(|it| it.entry.team.credited());
        let owners = BTreeSet::from_iter(members.filter(|it| it.is_owner()).map(|it| it.student));
        for (graded, letter) in results.class.iter().zip(letters) {
            let hand_in = &graded.entry.submission.hand_in;
            let Some(upload) = hand_in
                .upload
                .as_ref()
                .filter(|it| it.system == system.name())
            else {
                left_out.push(graded.entry.id());
                continue;
            };
            let team = &graded.entry.team;
            if team.credited().next().is_none() {
                continue;
            }
            // Of two partners who each handed it in, each gets the letter for their own.
            let students = roster.map(|roster| {
                let members = team
                    .credited()
                    .filter(|it| it.is_owner() || !owners.contains(&it.student));
                let members = members.filter_map(|it| Some(&roster.students[it.student?]));
                members.map(|it| (&*it.name, &*it.record.account)).collect()
            });
            if students.is_none() && may_be_from_a_group(results, upload) {
                unaddressed.push(graded.entry.id());
                continue;
            }
            let files = system.feedback(&Delivery {
                upload,
                downloaded: &hand_in.downloaded,
                students,
                letter: &letter.to_text(),
            })?;
            if files.is_empty() {
                left_out.push(graded.entry.id());
            }
            entries.extend(files);
        }
        if let (Some(gradebook), [first, ..]) = (system.gradebook(), &unaddressed[..]) {
            self.remarks.push(format!(
                "Submissions left out of {FEEDBACK_ZIP}: {}, such as {first}. Each may be a group's, \
                 and {} could send its feedback to the wrong student. To include them, give its {} \
                 as the roster.",
                unaddressed.len(),
                system.name(),
                gradebook.export(),
            ));
        }
        if !entries.is_empty() {
            let mut remark = format!("{FEEDBACK_ZIP} is ready for {}.", system.name());
            if !left_out.is_empty() {
                remark += &format!(" It has no feedback for {}.", left_out.join(", "));
            }
            self.remarks.push(remark);
            self.files.insert(FEEDBACK_ZIP.into(), zipped(&entries)?);
        }
        Ok(())
    }
}

/// Tells whether the account of `upload` may be a group's, which the system would take for a student's.
fn may_be_from_a_group(results: &Results, upload: &Upload) -> bool {
    upload.people.iter().any(|person| {
        let student = results
            .roster
            .and_then(|it| it.find(person, &upload.system));
        person.may_be_group && student.is_none()
    })
}
