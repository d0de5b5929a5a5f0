//! The course systems. Each is one file that implements [`System`], and one entry in [`SYSTEMS`].

mod blackboard;
mod brightspace;
mod canvas;
mod gradescope;
mod moodle;
mod system;

use std::cmp::Reverse;
use std::collections::BTreeMap;

pub use self::system::{
    Accounts, Column, Delivery, Download, Grade, Gradebook, Item, Person, Record, System, Upload,
};

/// Those whose names are hardest to hit by chance come first.
pub const SYSTEMS: [&dyn System; 5] = [
    &gradescope::Gradescope,
    &moodle::Moodle,
    &brightspace::Brightspace,
    &blackboard::Blackboard,
    &canvas::Canvas,
];

/// Tells whether a folder that holds `name` is some system's download.
pub fn is_downloaded(name: &str) -> bool {
    SYSTEMS.iter().any(|system| system.claims(name))
}

/// Tells whether a folder that holds all of `names` is some system's download.
pub fn is_download(names: &[&str]) -> bool {
    SYSTEMS.iter().any(|system| system.claims_together(names))
}

pub fn is_listing(name: &str) -> bool {
    SYSTEMS.iter().any(|system| system.is_listing(name))
}

/// The name of the gradebook import for `system`.
pub fn import_file(system: &dyn System) -> String {
    format!("{}.csv", system.name().to_lowercase())
}

/// What each name in `download` is, if any system made it.
///
/// A student chooses the end of each name, and could make it look like another system's, with
/// another id or time. So the roster's system reads first, and then the one that explains the most.
pub fn read(download: &Download) -> BTreeMap<String, Item> {
    let mut readings = SYSTEMS.map(|system| (system.name(), system.read(download)));
    readings.sort_by_key(|(name, items)| {
        Reverse((download.accounts.system == Some(name), items.len()))
    });
    let best_last = readings.into_iter().rev();
    best_last.flat_map(|(_, items)| items).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_student_cannot_pass_a_file_off_as_another_systems() {
        let forged = "doejane_41_977_Lab_bo_attempt_2020-01-01-00-00-00_vertical.rs";
        let download = Download {
            names: vec![forged, "libo_42_978_vertical.rs"],
            listings: BTreeMap::new(),
            accounts: &Accounts::default(),
        };
        let Item::Work(upload, _) = &read(&download)[forged] else {
            panic!("it is Jane's work");
        };
        assert_eq!((&*upload.account, &upload.time), ("41", &None));
    }
}
