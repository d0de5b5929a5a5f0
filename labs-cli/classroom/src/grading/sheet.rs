//! CSV as spreadsheets save it, and CSV that is safe for them to open.

use std::path::Path;

use crate::error::{Error, Result};
use crate::text::{self, one_line, plain_words};

const LARGEST_SHEET: u64 = 20_000_000;

/// A title and some remarks may stand above the headings.
const DEEPEST_HEADINGS: usize = 20;

/// A cell that starts with one of these is a formula to a spreadsheet.
const FORMULA_MARKS: [char; 4] = ['=', '+', '-', '@'];

#[derive(Clone, Debug, Default)]
pub(super) struct Sheet {
    pub headings: Vec<String>,
    /// Each with its line number, and with at least as many cells as there are headings.
    pub rows: Vec<(usize, Vec<String>)>,
}

impl Sheet {
    /// Reads the table whose headings include one of `keys`, whatever separates its cells.
    pub fn read(path: &Path, keys: &[&str]) -> Result<Sheet> {
        let text = text::read(path, LARGEST_SHEET)?;
        if text.starts_with("PK") && text.contains('\0') {
            return Err(Error::in_file(path, "it is a workbook; save it as CSV"));
        }
        let readings =
            [b'|', b'\t', b';', b','].map(|separator| Sheet::parse(&text, separator, keys));
        let sheet = readings
            .into_iter()
            .flatten()
            .max_by_key(|sheet| sheet.headings.len());
        sheet.ok_or_else(|| {
            Error::in_file(
                path,
                format!("no column is headed `{}`; add a row of headings", keys[0]),
            )
        })
    }

    fn parse(text: &str, separator: u8, keys: &[&str]) -> Option<Sheet> {
        let mut reader = csv::ReaderBuilder::new();
        let reader = reader
            .delimiter(separator)
            .has_headers(false)
            .flexible(true)
            .from_reader(text.as_bytes());
        let rows = reader.into_records().flatten().map(|record| {
            let line = record
                .position()
                .map_or(0, |position| position.line() as usize);
            (line, record.iter().map(unguarded).collect::<Vec<_>>())
        });
        let rows: Vec<_> = rows
            .filter(|(_, cells)| cells.iter().any(|cell| !cell.is_empty()))
            .collect();
        let has_key = |cells: &[String]| cells.iter().any(|cell| keys.contains(&&*key(cell)));
        let top = rows
            .iter()
            .take(DEEPEST_HEADINGS)
            .position(|(_, cells)| has_key(cells))?;

        let headings = rows[top].1.clone();
        let mut rows: Vec<_> = rows
            .into_iter()
            .skip(top + 1)
            .filter(|(_, cells)| *cells != headings)
            .collect();
        for (_, cells) in &mut rows {
            cells.resize(cells.len().max(headings.len()), String::new());
        }
        Some(Sheet { headings, rows })
    }

    /// The column with the earliest of `keys` as its heading.
    pub fn column(&self, keys: &[&str]) -> Option<usize> {
        keys.iter().find_map(|wanted| {
            self.headings
                .iter()
                .position(|heading| key(heading) == *wanted)
        })
    }
}

/// A heading in lower case, with single spaces between its words.
pub(super) fn key(heading: &str) -> String {
    plain_words(heading).join(" ")
}

fn unguarded(cell: &str) -> String {
    let cell = one_line(cell);
    // A space after the separator hides the quotation marks from the CSV reader.
    let cell = cell
        .strip_prefix('"')
        .and_then(|rest| rest.strip_suffix('"'))
        .unwrap_or(&cell);
    cell.strip_prefix('\'')
        .filter(|rest| rest.starts_with(FORMULA_MARKS))
        .unwrap_or(cell)
        .into()
}

/// CSV that Excel opens as UTF-8, and in which no cell is a formula.
pub(super) fn to_csv(rows: &[Vec<String>]) -> Vec<u8> {
    let mut writer = csv::WriterBuilder::new();
    let mut writer = writer
        .terminator(csv::Terminator::CRLF)
        .flexible(true)
        .from_writer("\u{feff}".as_bytes().to_vec());
    for row in rows {
        let cells = row.iter().map(|cell| match one_line(cell) {
            cell if cell.starts_with(FORMULA_MARKS) => format!("'{cell}"),
            cell => cell,
        });
        writer
            .write_record(cells)
            .expect("writing to memory cannot fail");
    }
    writer.into_inner().expect("writing to memory cannot fail")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_never_becomes_a_formula_and_reads_back_as_it_was() {
        let names = ["Name", "=1+1", "@x", "-2, \"3\"", "Müller"];
        let csv = to_csv(&names.map(|name| vec![name.to_string()]));
        assert_eq!(
            csv,
            "\u{feff}Name\r\n'=1+1\r\n'@x\r\n\"'-2, \"\"3\"\"\"\r\nMüller\r\n".as_bytes()
        );
        let sheet = Sheet::parse(&text::decode(&csv), b',', &["name"]).unwrap();
        assert!(
            sheet
                .rows
                .iter()
                .map(|(_, cells)| &cells[0])
                .eq(&names[1..])
        );
    }
}
