//! Places the files that their names do not tell apart, such as `lib.rs` and `Cargo.toml`, by the
//! folders that they are in.

use labs_course::{Course, Lab, Package, Part};

use super::found::{Found, shown};

/// Where `found` goes in a workspace, if it is a lab's manifest, or code of a lab whose parts are
/// not all named for their files.
pub(super) fn place_of(course: &Course, name: &str, found: &Found) -> Option<String> {
    let path = format!("/{}", shown(&found.inner));
    if name == "Cargo.toml" {
        return Some(lab_in(course, path.strip_suffix(name)?)?.manifest_file());
    }
    let Some((above, inner)) = path.rsplit_once("/src/") else {
        return loose_place(course, name).map(|(_, place)| place);
    };
    let has_it = |lab: &&Lab| {
        course
            .files
            .contains_key(&lab.path(&format!("src/{inner}")))
    };
    let lab = match package_in(course, &format!("{above}/")) {
        Some(package) => course.lab(&package.name).ok()?,
        None => only(course.labs.iter()).or_else(|| only(course.labs.iter().filter(has_it)))?,
    };
    let goes_by_name = lab.parts.iter().all(Part::has_the_usual_files);
    (!goes_by_name).then(|| lab.path(&format!("src/{inner}")))
}

/// The one file called `name` among the parts that are not named for their files, with its part.
pub(super) fn loose_place<'a>(course: &'a Course, name: &str) -> Option<(&'a Part, String)> {
    let called = course
        .files
        .keys()
        .filter(|path| path.rsplit('/').next() == Some(name));
    let owned = called.filter_map(|path| Some((course.owner(path)?, path.clone())));
    only(owned).filter(|(part, _)| !part.has_the_usual_files())
}

fn lab_in<'a>(course: &'a Course, folder: &str) -> Option<&'a Lab> {
    course.lab(&package_in(course, folder)?.name).ok()
}

/// The crate that `folder` is the folder of. The more of its path fits, the surer that is.
fn package_in<'a>(course: &'a Course, folder: &str) -> Option<&'a Package> {
    let fit = |package: &'a Package| {
        let ours = package.folder.rsplit('/').skip(1);
        let shared = ours
            .zip(folder.rsplit('/').skip(1))
            .take_while(|(a, b)| a == b)
            .count();
        let is_it = shared > 0
            || package.folder.is_empty()
            || folder.ends_with(&format!("/{}/", package.name));
        is_it.then_some((shared, package))
    };
    let fits: Vec<_> = course.packages.iter().filter_map(fit).collect();
    let best = fits.iter().map(|(shared, _)| *shared).max()?;
    only(fits.into_iter().filter(|(shared, _)| *shared == best)).map(|(_, package)| package)
}

fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}
