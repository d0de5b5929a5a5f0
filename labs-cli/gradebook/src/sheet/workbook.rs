//! The pages of an Excel or OpenDocument workbook, as text.

use std::fs::{self, File};
use std::io::{Cursor, Read};
use std::path::Path;

use calamine::{Data, Range, Reader};

/// How a zip starts, and a workbook of Excel 97. The name cannot tell: Blackboard's `.xls` is text.
const SIGNATURES: [[u8; 4]; 2] = [*b"PK\x03\x04", *b"\xD0\xCF\x11\xE0"];

/// Rows, each with its number.
type Page = Vec<(usize, Vec<String>)>;

pub(super) fn is_workbook(path: &Path) -> bool {
    let mut start = [0; 4];
    path.is_file()
        && File::open(path).is_ok_and(|mut file| file.read_exact(&mut start).is_ok())
        && SIGNATURES.contains(&start)
}

pub(super) fn pages(path: &Path, limit: u64) -> Result<Vec<Page>, String> {
    let unreadable = |cause: &dyn std::fmt::Display| {
        format!("it cannot be read as a workbook ({cause}); save it as CSV")
    };
    if fs::metadata(path).is_ok_and(|file| file.len() > limit) {
        return Err(unreadable(&format!("it is over {} MB", limit / 1_000_000)));
    }
    let bytes = fs::read(path).map_err(|error| error.to_string())?;
    let workbook = calamine::open_workbook_auto_from_rs(Cursor::new(bytes));
    let mut workbook = workbook.map_err(|error| unreadable(&error))?;
    let names = workbook.sheet_names();
    let page = |name: &String| match workbook.worksheet_range(name) {
        Ok(page) => Ok(rows(&page)),
        Err(error) => Err(unreadable(&error)),
    };
    names.iter().map(page).collect()
}

fn rows(page: &Range<Data>) -> Page {
    let first = page.start().map_or(0, |(row, _)| row as usize) + 1;
    let texts = page.rows().map(|cells| cells.iter().map(text).collect());
    (first..).zip(texts).collect()
}

fn text(cell: &Data) -> String {
    match cell {
        Data::DateTime(time) if time.is_datetime() => match time.to_ymd_hms_milli() {
            (year, month, day, 0, 0, 0, _) => format!("{year}-{month:02}-{day:02}"),
            (year, month, day, hour, minute, second, _) => {
                format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
            }
        },
        cell => cell.to_string(),
    }
}
