//! What a student's workspace remembers of how it was handed out.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::time::{SystemTime, UNIX_EPOCH};

use labs_course::{Course, Error, Lab, Result, check_format, files_of};
use labs_files::text::decode;
use labs_files::{Files, fingerprint};
use serde::{Deserialize, Serialize};

pub const RECORD_FILE: &str = ".labs/handout.json";

/// Format 2 has no `origin`, and format 1 has neither `bytes` nor `top`. Each reads as empty.
const FORMAT: u32 = 3;

/// The files that are taken for text even if they are not ASCII.
const TEXT_ENDINGS: [&str; 8] = [
    ".rs", ".md", ".toml", ".snap", ".txt", ".csv", ".tsv", ".json",
];

#[derive(Debug, Serialize, Deserialize)]
pub struct Record {
    format: u32,
    /// The parts that the student is to write.
    pub assigned: Vec<String>,
    /// The parts whose solutions were handed out.
    pub solved: Vec<String>,
    #[serde(default)]
    pub origin: Origin,
    /// The text of each lab file as it was handed out.
    pub files: BTreeMap<String, String>,
    /// The contents of each file that its text does not give back, or null where they are lost.
    #[serde(default)]
    bytes: BTreeMap<String, Option<Hex>>,
    /// The text of the files in the top folder.
    #[serde(default)]
    top: BTreeMap<String, String>,
}

/// Which course a handout came from, and when.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Origin {
    /// A fingerprint of the name of each part of the whole course. Two handouts of one course
    /// share some, even if they share no lab.
    pub parts: BTreeSet<String>,
    /// By the name of each lab that was handed out.
    pub labs: BTreeMap<String, LabRelease>,
}

/// One version of one lab, as `labs init` wrote it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LabRelease {
    /// In milliseconds since 1970.
    pub time: i64,
    /// A fingerprint of the lab in the course, whichever of its parts were assigned.
    pub version: String,
}

impl Origin {
    /// That of `labs` of `course`, if they are handed out now.
    pub fn now(course: &Course, labs: &[&Lab]) -> Origin {
        let since_1970 = SystemTime::now().duration_since(UNIX_EPOCH);
        let time = since_1970.unwrap_or_default().as_millis() as i64;
        let issue = |lab: &&Lab| {
            let files = files_of(course, &[lab]);
            let pieces = files.iter().flat_map(|(path, it)| [path.as_bytes(), it]);
            let version = fingerprint::short(pieces);
            (lab.name.clone(), LabRelease { time, version })
        };
        Origin {
            parts: Origin::parts_of(course),
            labs: labs.iter().map(issue).collect(),
        }
    }

    /// The fingerprints of the parts of `course`.
    pub fn parts_of(course: &Course) -> BTreeSet<String> {
        let names = course.parts().map(|part| [&part.lab, &part.name]);
        names.map(fingerprint::short).collect()
    }
}

impl Record {
    pub fn new(
        assigned: Vec<String>,
        solved: Vec<String>,
        origin: Origin,
        files: &Files,
    ) -> Record {
        let mut record = Record {
            format: FORMAT,
            assigned,
            solved,
            origin,
            files: BTreeMap::new(),
            bytes: BTreeMap::new(),
            top: BTreeMap::new(),
        };
        for (path, contents) in files {
            let text = decode(contents);
            if text.as_bytes() != contents {
                record
                    .bytes
                    .insert(path.clone(), Some(Hex(contents.clone())));
            }
            let texts = if path.contains('/') {
                &mut record.files
            } else {
                &mut record.top
            };
            texts.insert(path.clone(), text);
        }
        record
    }

    /// The record of the workspace in `root`. A solved course has none.
    pub fn read(root: &Path) -> Result<Option<Record>> {
        let Ok(bytes) = std::fs::read(root.join(RECORD_FILE)) else {
            return Ok(None);
        };
        Record::parse(&decode(&bytes)).map(Some)
    }

    fn parse(text: &str) -> Result<Record> {
        let damaged = |cause: &dyn std::fmt::Display| {
            Error::in_file(
                RECORD_FILE,
                format!("{cause}; copy this file again from your handout"),
            )
        };
        let json: serde_json::Value =
            serde_json::from_str(text).map_err(|error| damaged(&error))?;
        check_format(
            RECORD_FILE,
            json["format"].as_u64().unwrap_or(0) as u32,
            FORMAT,
        )?;
        let mut record: Record = serde_json::from_value(json).map_err(|error| damaged(&error))?;
        let strays = |path: &&String| {
            path.contains(['\\', ':']) && cfg!(windows)
                || path.split('/').any(|name| ["", ".."].contains(&name))
        };
        if let Some(path) = record.files.keys().chain(record.top.keys()).find(strays) {
            return Err(damaged(&format!("{path} is not inside the workspace")));
        }
        if record.format == 1 {
            record.migrate();
        }
        record.format = FORMAT;
        Ok(record)
    }

    /// Format 1 decoded every file as text. One that does not look like plain text lost something.
    fn migrate(&mut self) {
        for (path, text) in &self.files {
            let has_controls = text.contains(|c: char| c.is_control() && !c.is_whitespace());
            let is_text = text.is_ascii() || TEXT_ENDINGS.iter().any(|end| path.ends_with(end));
            if !path.ends_with(".rs") && (has_controls || !is_text) {
                self.bytes.insert(path.clone(), None);
            }
        }
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("a record is only strings and numbers")
    }

    /// The path of each file that was handed out.
    pub fn paths(&self) -> impl Iterator<Item = &String> {
        self.files.keys().chain(self.top.keys())
    }

    pub fn text(&self, path: &str) -> Option<&String> {
        self.files.get(path).or(self.top.get(path))
    }

    /// The contents of `path` as it was handed out, if they are known.
    pub fn contents(&self, path: &str) -> Option<&[u8]> {
        match self.bytes.get(path) {
            Some(exact) => exact.as_ref().map(|Hex(bytes)| &**bytes),
            None => self.text(path).map(String::as_bytes),
        }
    }

    /// Tells whether `contents` are surely `path` as it was handed out, but for how text is saved.
    pub fn is_unchanged(&self, path: &str, contents: &[u8]) -> bool {
        let is_text = !self.bytes.contains_key(path)
            || str::from_utf8(contents).is_ok_and(|it| !it.contains('\0'));
        self.contents(path) == Some(contents)
            || is_text && self.text(path) == Some(&decode(contents))
    }

    /// Takes over what `older` knows of `path`.
    pub fn keep(&mut self, path: &str, older: &Record) {
        self.forget(path);
        let entry = |(path, value): (&String, &String)| (path.clone(), value.clone());
        self.files
            .extend(older.files.get_key_value(path).map(entry));
        self.top.extend(older.top.get_key_value(path).map(entry));
        self.bytes.extend(
            older
                .bytes
                .get(path)
                .map(|bytes| (path.into(), bytes.clone())),
        );
    }

    pub fn forget(&mut self, path: &str) {
        self.files.remove(path);
        self.top.remove(path);
        self.bytes.remove(path);
    }
}

/// Bytes, stored as two hexadecimal digits each.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
struct Hex(Vec<u8>);

impl From<Hex> for String {
    fn from(Hex(bytes): Hex) -> String {
        let digits = bytes.iter().flat_map(|byte| [byte / 16, byte % 16]);
        digits
            .filter_map(|digit| char::from_digit(digit.into(), 16))
            .collect()
    }
}

impl TryFrom<String> for Hex {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Hex, Self::Error> {
        let byte = |at| u8::from_str_radix(text.get(at..at + 2)?, 16).ok();
        let bytes = (0..text.len()).step_by(2).map(byte).collect::<Option<_>>();
        bytes
            .map(Hex)
            .ok_or("the bytes of a file are not hexadecimal")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_file_comes_back_byte_for_byte() {
        let files = Files::from([
            ("a/all.bin".into(), (0..=255).collect()),
            ("a/windows.csv".into(), b"\xEF\xBB\xBFa,b\r\n".to_vec()),
            ("a/plain.txt".into(), "é\n".into()),
            ("README.md".into(), "Hello".into()),
        ]);
        let record = Record::new(vec![], vec![], Origin::default(), &files);
        let record = Record::parse(&record.to_json()).unwrap();
        for (path, contents) in &files {
            assert_eq!(record.contents(path), Some(&**contents), "{path}");
        }
        assert!(record.is_unchanged("a/plain.txt", "é\r\n".as_bytes()));
        assert!(!record.is_unchanged(
            "a/all.bin",
            &Vec::from_iter((0..=255).map(|it| if it == 13 { 10 } else { it }))
        ));
    }

    #[test]
    fn format_1_keeps_its_text_and_admits_what_it_lost() {
        let old = r#"{"format": 1, "assigned": ["p"], "solved": [], "files": {
            "a/src/p.rs": "// é\n", "a/tests/n.txt": "1\n", "a/tests/picture.png": "‰PNG\n\u001a\n"}}"#;
        let record = Record::parse(&Record::parse(old).unwrap().to_json()).unwrap();
        assert_eq!(
            (record.format, &record.assigned[..]),
            (3, &["p".to_string()][..])
        );
        assert_eq!(record.contents("a/src/p.rs"), Some("// é\n".as_bytes()));
        assert_eq!(record.contents("a/tests/n.txt"), Some(&b"1\n"[..]));
        assert_eq!(record.contents("a/tests/picture.png"), None);
    }

    #[test]
    fn format_2_keeps_everything_and_has_no_dates() {
        let old = r#"{"format": 2, "assigned": ["p"], "solved": ["q"],
            "files": {"a/src/p.rs": "// é\n", "a/n.bin": "?"},
            "bytes": {"a/n.bin": "80ff"}, "top": {"README.md": "Hello"}}"#;
        let record = Record::parse(&Record::parse(old).unwrap().to_json()).unwrap();
        assert_eq!(record.format, 3);
        assert_eq!([&record.assigned, &record.solved], [&["p"], &["q"]]);
        assert_eq!(record.contents("a/src/p.rs"), Some("// é\n".as_bytes()));
        assert_eq!(record.contents("a/n.bin"), Some(&b"\x80\xff"[..]));
        assert_eq!(record.contents("README.md"), Some(&b"Hello"[..]));
        assert!(record.origin.labs.is_empty());
    }

    #[test]
    fn a_path_out_of_the_workspace_is_refused() {
        let text = r#"{"format": 1, "assigned": [], "solved": [], "files": {"a/../../b": ""}}"#;
        assert!(
            Record::parse(text)
                .unwrap_err()
                .to_string()
                .contains("not inside")
        );
    }
}
