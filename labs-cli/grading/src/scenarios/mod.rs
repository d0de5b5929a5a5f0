//! Whole runs of grading that compile nothing. The course here cannot be built, so each result is
//! put into the store beforehand: 8 of 8 for work that says "right", and 2 for any other.

mod claims;
mod final_grades;
mod handwritten;
mod identity;
mod letters;
mod memory;
mod round_trip;
#[cfg(unix)]
mod spreadsheet;
mod term;

use std::fs;
use std::io::{Cursor, Read};
use std::path::PathBuf;

use labs_course::{Course, Result};
use labs_files::text::decode;
use labs_files::{self as files, zipped};
use labs_gradebook::sheet::Sheet;
use labs_runner::harness::outcome::Status;
use serde_json::Value;
use tempfile::TempDir;

use super::folder::{Folder, STORE_FOLDER};
use super::grader::Grader;
use super::intake::Submission;
use super::part_result::PartResult;
use super::store::ResultStore;

const RIGHT: &str = "fn right() {}";
const WRONG: &str = "fn wrong() {}";

const LAB: &str = "format = 1\ntitle = 'Counting loops'\n[[part]]\nname = 'min_loop'\npoints = 8\n\
                   [[question]]\nname = 'fragment_1'\nheading = 'Fragment 1'\npoints = 2\n";
const COURSE: [(&str, &[u8]); 6] = [
    ("complexity/lab.toml", LAB.as_bytes()),
    ("complexity/Cargo.toml", b"[package]\nname = 'complexity'"),
    (
        "complexity/ANSWERS.md",
        b"## Fragment 1\n> How many?\n\nTen n, less 55.",
    ),
    ("complexity/src/lib.rs", b"mod min_loop;"),
    ("complexity/src/min_loop.rs", b""),
    ("complexity/tests/parts/main.rs", b""),
];

const CANVAS: &str = "Student,ID,SIS User ID,SIS Login ID,Section,Lab 3 (5551),Current Score\n\
    ,,,,,Manual Posting,\n    Points Possible,,,,,100.00,(read only)\n\
    \"King, Ada\",11,,ak,A,,0\n\"Li, Bo\",12,,bl,A,55,55\n\"Ro, Cy\",13,,cr,B,,0\n\
    \"Wu, Di\",14,,dw,B,,0\n\"Student, Test\",99,,t,A,,0\n";

struct Class {
    folder: TempDir,
    course: Course,
    output: &'static str,
}

impl Class {
    fn new() -> Class {
        Class {
            folder: tempfile::tempdir().unwrap(),
            course: Course::from_files(&COURSE).unwrap(),
            output: "out",
        }
    }

    fn path(&self, inner: &str) -> PathBuf {
        self.folder.path().join(inner)
    }

    fn put(&self, inner: &str, contents: impl AsRef<[u8]>) {
        files::write(&self.path(inner), contents).unwrap();
    }

    /// A file of the results, with `\n` line ends.
    fn read(&self, name: &str) -> String {
        decode(&fs::read(self.path(self.output).join(name)).unwrap())
    }

    fn has(&self, name: &str) -> bool {
        self.path(self.output).join(name).exists()
    }

    fn grader(&self) -> Grader<'_> {
        Grader::new(&self.course, &[]).unwrap()
    }

    fn with_roster(&self, contents: impl AsRef<[u8]>) -> Grader<'_> {
        self.put("roster", contents);
        self.grader().roster(&self.path("roster")).unwrap()
    }

    /// Grades the `paths` that are separated by spaces, and gives the summary.
    fn try_grade(&self, grader: &Grader, paths: &str) -> Result<String> {
        let paths = Vec::from_iter(paths.split_whitespace().map(|path| self.path(path)));
        let (output, scratch) = (self.path(self.output), tempfile::tempdir()?);
        let folder = Folder::open(&output)?;
        let kept = folder.record.iter().flat_map(|it| it.hand_ins.clone());
        let mut submissions = Vec::from_iter(kept.map(|it| Submission::new(&self.course, it)));
        if !paths.is_empty() {
            submissions.extend(grader.collect(&[], &paths, &output, scratch.path())?);
        }
        let store = ResultStore::open(&output.join(STORE_FOLDER), &self.course, true)?;
        for submission in submissions {
            let work = submission.contents.work()?;
            let (status, points) = match work.values().next() {
                Some(source) if source.contains("right") => (Status::Passed, 8.0),
                Some(_) => (Status::Failed, 2.0),
                None => (Status::NotStarted, 0.0),
            };
            let result = PartResult {
                name: "min_loop".into(),
                status,
                points,
                max: 8.0,
                bonus: f64::from(work.values().any(|source| source.contains("bonus"))),
                outcomes: Vec::new(),
                problem: String::new(),
                own_tests: None,
                style: Vec::new(),
                is_unfinished: false,
            };
            store.put(&work, &[self.course.part("min_loop")?], &[result])?;
        }
        Ok(grader.grade(&paths, &folder)?.to_string())
    }

    fn refusal(&self, grader: &Grader, paths: &str) -> String {
        self.try_grade(grader, paths).unwrap_err().to_string()
    }

    /// The id and the grade of each student in `canvas.csv`.
    fn import(&self) -> Vec<String> {
        let sheet = Sheet::parse(&self.read("canvas.csv"), &["student"]);
        let rows = sheet.unwrap().unwrap().rows.into_iter().skip(1);
        rows.map(|row| format!("{} {}", row.cells[1], row.cells.last().unwrap()))
            .collect()
    }

    fn grade_with(&self, grader: &Grader, paths: &str) -> String {
        self.try_grade(grader, paths).unwrap()
    }

    fn grade(&self, paths: &str) -> String {
        self.grade_with(&self.grader(), paths)
    }

    fn submissions(&self) -> Vec<Value> {
        let grades: Value = serde_json::from_str(&self.read("grades.json")).unwrap();
        grades["submissions"].as_array().unwrap().clone()
    }

    /// The values of `keys` for each submission, with spaces between them.
    fn list(&self, keys: &[&str]) -> Vec<String> {
        let text = |value: &Value| match value {
            Value::String(text) => text.clone(),
            Value::Number(number) => number.as_f64().unwrap().to_string(),
            other => other.to_string(),
        };
        let line = |submission: &Value| {
            let values: Vec<String> = keys.iter().map(|key| text(&submission[key])).collect();
            values.join(" ").trim_end().to_string()
        };
        self.submissions().iter().map(line).collect()
    }

    fn totals(&self) -> Vec<String> {
        self.list(&["name", "total", "comment"])
    }

    /// Lets `edit` at the cell of the marks sheet on the first row that has `who` in it.
    fn with_cell<T>(&self, who: &str, heading: &str, edit: impl FnOnce(&mut String) -> T) -> T {
        let mut sheet = Sheet::parse(&self.read("marks.csv"), &["submission"])
            .unwrap()
            .unwrap();
        let column = sheet.headings.iter().position(|it| it.starts_with(heading));
        let row = sheet
            .rows
            .iter_mut()
            .find(|row| row.cells.iter().any(|it| it == who));
        let result = edit(&mut row.unwrap().cells[column.unwrap()]);
        self.put(&format!("{}/marks.csv", self.output), sheet.to_csv());
        result
    }

    fn cell(&self, who: &str, heading: &str) -> String {
        self.with_cell(who, heading, |cell| cell.clone())
    }

    fn enter(&self, who: &str, heading: &str, value: &str) {
        self.with_cell(who, heading, |cell| *cell = value.into());
    }

    fn feedback_zip(&self) -> Vec<(String, Vec<u8>)> {
        unzipped(&fs::read(self.path("out/feedback.zip")).unwrap())
    }

    /// The name of each entry of `feedback.zip`, and its first line.
    fn letters(&self) -> Vec<String> {
        let line = |(name, text): (String, Vec<u8>)| {
            format!("{name}: {}", decode(&text).lines().next().unwrap())
        };
        self.feedback_zip().into_iter().map(line).collect()
    }
}

/// Puts an upload to Blackboard into `folder`. `time` starts with its day in October.
fn attempt(class: &Class, folder: &str, user: &str, time: &str, source: &str) {
    class.put(
        &format!("{folder}/Lab_{user}_attempt_2026-10-{time}_min_loop.rs"),
        source,
    );
}

fn with_penalty(grader: Grader) -> Grader {
    grader
        .due("2026-10-03 17:00")
        .unwrap()
        .late_penalty(10.0)
        .unwrap()
}

fn zip_of(entries: &[(&str, &str)]) -> Vec<u8> {
    let entries = entries
        .iter()
        .map(|&(name, text)| (name.into(), text.into()));
    zipped(&entries.collect()).unwrap()
}

fn unzipped(bytes: &[u8]) -> Vec<(String, Vec<u8>)> {
    let mut zip = zip::ZipArchive::new(Cursor::new(bytes)).unwrap();
    let count = zip.len();
    let entry = |index| {
        let (mut file, mut contents) = (zip.by_index(index).unwrap(), Vec::new());
        file.read_to_end(&mut contents).unwrap();
        (decode(file.name_raw()), contents)
    };
    (0..count).map(entry).collect()
}

/// A zip such as `labs submit` makes, or with no `partners` one that was made by hand.
fn work(partners: &[&str], source: &str) -> Vec<u8> {
    let manifest = format!("format = 1\npartners = {partners:?}\n");
    let entries = [
        ("complexity/src/min_loop.rs", source),
        ("submission.toml", &manifest),
    ];
    zip_of(&entries[..if partners.is_empty() { 1 } else { 2 }])
}

#[track_caller]
fn assert_says(text: &str, words: &str) {
    assert!(text.contains(words), "`{words}` is not in:\n{text}");
}
