//! `faults/<part>.toml`: mistakes that a student's own tests should catch.
//!
//! Each is written as edits to the solution, so that the solution is kept only once.

use serde::Deserialize;
use toml::Spanned;

use super::problem::{Problem, line_at, read_toml};
use super::{Course, Part, Sources};
use crate::error::Result;

const FORMAT: u32 = 1;

/// A faulty solution of a part.
#[derive(Clone, Debug)]
pub struct Fault {
    /// What is wrong with it. Students never see this.
    pub name: String,
    /// The kind of case that exposes it, for a student who missed it.
    pub case: String,
    /// Every file of the part.
    pub sources: Sources,
    /// Where it stands in its file.
    pub line: usize,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct FaultFile {
    #[serde(rename = "format")]
    _format: u32,
    #[serde(rename = "fault")]
    entries: Vec<FaultEntry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct FaultEntry {
    name: Spanned<String>,
    case: String,
    /// Each is a piece of the solution, and what replaces it.
    edits: Vec<(String, String)>,
}

impl Part {
    pub fn faults_file(&self) -> String {
        format!("{}faults/{}.toml", self.lab_folder, self.name)
    }
}

impl Course {
    /// The faulty solutions of `part`, if it has any.
    pub fn faults(&self, part: &Part) -> Result<Vec<Fault>> {
        Problem::refuse(|problems| self.usable_faults(part, problems))
    }

    /// The faults of `part` that can be made. What is wrong with the rest goes into `problems`.
    pub fn usable_faults(&self, part: &Part, problems: &mut Vec<Problem>) -> Vec<Fault> {
        let file = part.faults_file();
        if !self.files.contains_key(&file) {
            return Vec::new();
        }
        let text = self.text(&file);
        let read = read_toml::<FaultFile>(&file, &text, FORMAT);
        let read = read.map_err(|problem| problems.push(problem));
        let entries = read.map(|read| read.entries).unwrap_or_default();
        let mut faults = Vec::new();
        for entry in entries {
            let line = line_at(&text, entry.name.span().start);
            let name = entry.name.into_inner();
            match edited(self.sources(part), &entry.edits) {
                Ok(sources) => faults.push(Fault {
                    name,
                    case: entry.case,
                    sources,
                    line,
                }),
                Err(cause) => {
                    problems.push(Problem::at(&file, line, format!("in \"{name}\", {cause}")))
                }
            }
        }
        faults
    }
}

fn edited(mut sources: Sources, edits: &[(String, String)]) -> Result<Sources, String> {
    if edits.iter().all(|(old, new)| old == new) {
        return Err("nothing is changed; give it an edit".into());
    }
    for (old, new) in edits {
        match sources.values().flat_map(|text| text.matches(old)).count() {
            0 => return Err(format!("the solution has no {old:?}; quote it exactly")),
            1 => sources
                .values_mut()
                .for_each(|text| *text = text.replace(old, new)),
            _ => {
                return Err(format!(
                    "the solution has {old:?} more than once; quote more of it"
                ));
            }
        }
    }
    Ok(sources)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn faults(entries: &str) -> Result<Vec<Fault>> {
        let course = Course::from_files(&[
            (
                "a/lab.toml",
                b"format = 1\ntitle = 'A'\n[[part]]\nname = 'p'\npoints = 1",
            ),
            ("a/src/p.rs", b"mod q; fn f() { 1 }"),
            ("a/src/p/q.rs", b"fn g() { 2 }"),
            (
                "a/faults/p.toml",
                format!("format = 1\n{entries}").as_bytes(),
            ),
        ])?;
        course.faults(course.part("p")?)
    }

    #[test]
    fn an_edit_may_fall_in_any_file_of_the_part() {
        let faults = faults("[[fault]]\nname = 'n'\ncase = 'c'\nedits = [['2', '3']]").unwrap();
        let texts: Vec<_> = faults[0].sources.values().collect();
        assert_eq!(texts, ["mod q; fn f() { 1 }", "fn g() { 3 }"]);
    }

    #[test]
    fn every_edit_that_does_not_fit_is_named_with_its_line() {
        let entry = |old| format!("[[fault]]\nname = 'n'\ncase = 'c'\nedits = [['{old}', '']]\n");
        assert_eq!(
            faults(&(entry("9") + &entry("fn")))
                .unwrap_err()
                .to_string(),
            "a/faults/p.toml:3: in \"n\", the solution has no \"9\"; quote it exactly\n\
             a/faults/p.toml:7: in \"n\", the solution has \"fn\" more than once; quote more of it"
        );
    }
}
