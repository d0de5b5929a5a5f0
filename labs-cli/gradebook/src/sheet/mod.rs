//! Tables as spreadsheets save them, and CSV that is safe for them to open.

mod delimited;
mod workbook;

use std::path::Path;

use labs_course::{Error, Result};
use labs_files::text::{self, plain_words, printable};

const LARGEST_SHEET: u64 = 50_000_000;

/// A title and some remarks may stand above the headings.
const DEEPEST_HEADINGS: usize = 100;

/// A cell that starts with one of these is a formula to a spreadsheet.
const FORMULA_MARKS: [char; 4] = ['=', '+', '-', '@'];

/// Excel takes a file for UTF-8 only if it starts with this.
pub const BYTE_ORDER_MARK: &str = "\u{feff}";

#[derive(Clone, Debug, Default)]
pub struct Row {
    pub line: usize,
    /// What a spreadsheet calls it. A cell may take many lines.
    pub number: usize,
    pub cells: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Sheet {
    /// Whatever stands above the headings.
    pub above: Vec<Row>,
    pub headings: Vec<String>,
    /// Each has at least as many cells as there are headings.
    pub rows: Vec<Row>,
    separator: u8,
}

impl Default for Sheet {
    fn default() -> Sheet {
        Sheet {
            above: Vec::new(),
            headings: Vec::new(),
            rows: Vec::new(),
            separator: b',',
        }
    }
}

impl Sheet {
    /// Reads the table whose headings include one of `keys`, from a workbook or from text.
    pub fn read(path: &Path, keys: &[&str]) -> Result<Sheet> {
        let sheet = if workbook::is_workbook(path) {
            let pages = workbook::pages(path, LARGEST_SHEET);
            let pages = pages.map_err(|problem| Error::in_file(path, problem))?;
            Ok(pages.into_iter().find_map(|page| Sheet::new(page, keys)))
        } else {
            Sheet::parse(&text::read(path, LARGEST_SHEET)?, keys)
        };
        let headless = format!(
            "no column has the heading `{}`; add a row of headings",
            keys[0]
        );
        sheet
            .and_then(|sheet| sheet.ok_or(headless))
            .map_err(|problem| Error::in_file(path, problem))
    }

    /// Of the separators, takes the one that gives the most headings.
    pub fn parse(text: &str, keys: &[&str]) -> Result<Option<Sheet>, String> {
        let width = |&separator: &u8| {
            let top = delimited::rows(text, separator).take(DEEPEST_HEADINGS);
            Sheet::new(top.collect(), keys).map(|sheet| sheet.headings.len())
        };
        let separator = delimited::SEPARATORS.into_iter().max_by_key(width);
        let separator = separator.expect("there are separators");
        if let Some(line) = delimited::unclosed_quote(text, separator) {
            return Err(format!(
                "line {line}: a quotation mark is never closed, so the rows after it cannot be \
                 read; close it or take it out"
            ));
        }
        let sheet = Sheet::new(delimited::rows(text, separator).collect(), keys);
        Ok(sheet.map(|sheet| Sheet { separator, ..sheet }))
    }

    fn new(grid: Vec<(usize, Vec<String>)>, keys: &[&str]) -> Option<Sheet> {
        let first = grid.first().map_or(1, |(line, _)| *line);
        let rows = (first..).zip(grid).map(|(number, (line, cells))| Row {
            line,
            number,
            cells: cells.iter().map(|cell| unguarded(cell)).collect(),
        });
        let mut above: Vec<Row> = rows.collect();
        let keys_in = |row: &Row| {
            let is_key = |wanted: &&&str| row.cells.iter().any(|cell| key(cell) == **wanted);
            keys.iter().filter(is_key).count()
        };
        let counts: Vec<usize> = above.iter().take(DEEPEST_HEADINGS).map(keys_in).collect();
        let most = counts.iter().max().filter(|&&most| most > 0)?;
        let mut rows = above.split_off(counts.iter().position(|count| count == most)?);
        let headings = rows.remove(0).cells;
        rows.retain(|row| row.cells != headings);
        for row in &mut rows {
            let width = row.cells.len().max(headings.len());
            row.cells.resize(width, String::new());
        }
        Some(Sheet {
            above,
            headings,
            rows,
            ..Sheet::default()
        })
    }

    /// The column with the earliest of `keys` as its heading.
    pub fn column(&self, keys: &[&str]) -> Option<usize> {
        let headings: Vec<String> = self.headings.iter().map(|it| key(it)).collect();
        keys.iter()
            .find_map(|wanted| headings.iter().position(|heading| heading == wanted))
    }

    /// Puts an empty column at `at`. Remarks typed to the right of the last heading move along.
    pub fn insert_column(&mut self, at: usize, heading: String) {
        self.headings.insert(at, heading);
        for row in &mut self.rows {
            row.cells.insert(at, String::new());
        }
    }

    /// All of the sheet, with the separator that it was read with.
    pub fn to_csv(&self) -> String {
        let above = self.above.iter().map(|row| &row.cells);
        let below = self.rows.iter().map(|row| &row.cells);
        let rows = above.chain([&self.headings]).chain(below);
        format!("{BYTE_ORDER_MARK}{}", joined(rows, self.separator))
    }
}

impl Row {
    /// The cell in `column`, which is empty if there is no such column.
    pub fn cell(&self, column: Option<usize>) -> &str {
        column.map_or("", |at| &self.cells[at])
    }
}

/// What a spreadsheet calls the column `at`, counted from 0: `A` to `Z`, and then `AA`.
pub fn column_letters(at: usize) -> String {
    let last = char::from(b'A' + (at % 26) as u8);
    let before = (at / 26).checked_sub(1).map(column_letters);
    format!("{}{last}", before.unwrap_or_default())
}

/// A heading in lower case, with single spaces between its words.
pub fn key(heading: &str) -> String {
    plain_words(heading).join(" ")
}

/// Reads `7.5`, or `7,5` as much of the world writes it.
pub fn number(text: &str) -> Option<f64> {
    let text = text.trim().replace(',', ".").replace(['−', '–'], "-");
    text.parse().ok().filter(|number: &f64| number.is_finite())
}

/// CSV that Excel opens as UTF-8, and in which no cell is a formula.
pub fn to_csv(rows: &[Vec<String>]) -> String {
    format!("{BYTE_ORDER_MARK}{}", joined(rows.iter(), b','))
}

fn joined<'a>(rows: impl Iterator<Item = &'a Vec<String>>, separator: u8) -> String {
    let rows = rows.map(|cells| cells.iter().map(|cell| guarded(cell)));
    delimited::write(rows, separator)
}

fn guarded(cell: &str) -> String {
    match printable(cell).trim() {
        cell if cell == "-" || number(cell).is_some() => cell.into(),
        cell if cell.starts_with(FORMULA_MARKS) => format!("'{cell}"),
        cell => cell.into(),
    }
}

fn unguarded(cell: &str) -> String {
    let cell = cell.trim();
    let bare = cell.strip_prefix('\'');
    bare.filter(|rest| rest.starts_with(FORMULA_MARKS))
        .unwrap_or(cell)
        .into()
}

#[cfg(test)]
impl Sheet {
    pub fn of(text: &str, key: &str) -> Sheet {
        Sheet::parse(text, &[key]).unwrap().unwrap()
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[test]
    fn a_name_never_becomes_a_formula_and_reads_back_as_it_was() {
        let names = ["Name", "=1+1", "@x", "-2, \"3\"", "-2", "\"Q\"", "Mü\nller"];
        let csv = to_csv(&names.map(|name| vec![name.to_string()]));
        let expected = "\u{feff}Name\r\n'=1+1\r\n'@x\r\n\"'-2, \"\"3\"\"\"\r\n-2\r\n\
                        \"\"\"Q\"\"\"\r\n\"Mü\nller\"\r\n";
        assert_eq!(csv, expected);
        let sheet = Sheet::of(&text::decode(csv.as_bytes()), "name");
        assert!(sheet.rows.iter().map(|row| &row.cells[0]).eq(&names[1..]));
    }

    #[test]
    fn a_sheet_is_written_back_whole() {
        let text = "Lab 3;by Kim\n;\nName;Note\nAda;\"one\ntwo\"\nBo;3,5;aside\n";
        let written = Sheet::of(text, "name").to_csv();
        assert_eq!(text::decode(written.as_bytes()), text);
    }

    #[test]
    fn rows_and_columns_are_called_as_a_spreadsheet_calls_them() {
        let sheet = Sheet::of("\nName\n\"a\n\nb\"\n\nBo\n", "name");
        let bo = sheet.rows.last().unwrap();
        assert_eq!((&*bo.cells[0], bo.line, bo.number), ("Bo", 7, 5));
        assert_eq!(
            [0, 25, 26, 702].map(column_letters),
            ["A", "Z", "AA", "AAA"]
        );
    }

    #[test]
    fn a_space_may_come_before_a_quoted_cell() {
        let sheet = Sheet::of("ID, Name\n7, \"Doe, Jane\"\n", "name");
        assert_eq!(sheet.rows[0].cells, ["7", "Doe, Jane"]);
    }

    #[rstest]
    #[case::to_the_end("Name,Note\nAda,\"good\nBo,fine\n", Some(2))]
    #[case::to_the_next_quote("Name,Note\nAda,ok\nBo,\"good\nCy,\"a, b\"\n", Some(3))]
    #[case::inches("Name,Note\nAda,5\" disk\nBo,\"a\"\"\nb\"\n", None)]
    #[case::a_quoted_word("Name,Note\nAda,\"good\" work\nBo,fine\n", None)]
    fn a_quote_that_would_swallow_rows_is_refused(#[case] text: &str, #[case] line: Option<usize>) {
        let problem = Sheet::parse(text, &["name"]).err();
        let found = problem.as_deref().and_then(|it| it.split(':').next());
        assert_eq!(found, line.map(|line| format!("line {line}")).as_deref());
    }
}
