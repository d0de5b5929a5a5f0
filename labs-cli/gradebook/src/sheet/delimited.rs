//! Rows of text with a separator between their cells.

/// Of two that fit equally well, the later is taken.
pub(super) const SEPARATORS: [u8; 4] = *b"|\t;,";

/// Each row of `text`, with its line number.
pub(super) fn rows(text: &str, separator: u8) -> impl Iterator<Item = (usize, Vec<String>)> {
    let (tidied, _) = scan(text, separator);
    let reader = csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(std::io::Cursor::new(tidied));
    reader.into_records().map(|record| {
        let record = record.expect("text in memory can be read, and rows may differ in length");
        let line = record.position().map_or(0, |at| at.line() as usize);
        (line, record.iter().map(String::from).collect())
    })
}

/// The line of a quotation mark that runs on into the rows below it.
pub(super) fn unclosed_quote(text: &str, separator: u8) -> Option<usize> {
    scan(text, separator).1
}

/// Follows the quotation marks, which the CSV reader takes on trust. Gives the text without the
/// spaces that would hide an opening mark from it, and the line of the first unclosed mark.
fn scan(text: &str, separator: u8) -> (Vec<u8>, Option<usize>) {
    let mut tidied = Vec::with_capacity(text.len());
    let (mut line, mut starts_cell) = (1, true);
    let (mut opened_on, mut unclosed) = (None, None);
    let mut bytes = text.bytes().peekable();
    while let Some(byte) = bytes.next() {
        match (byte, opened_on) {
            (b' ', None) if starts_cell => continue,
            (b'"', None) if starts_cell => opened_on = Some(line),
            (b'"', Some(_)) if bytes.next_if_eq(&b'"').is_some() => tidied.push(byte),
            (b'"', Some(start)) => {
                let next = bytes.clone().find(|&next| next != b' ');
                if start < line && next.is_some_and(|next| next != separator && next != b'\n') {
                    unclosed = unclosed.or(opened_on);
                }
                opened_on = None;
            }
            // The CSV reader passes over an empty line, but to a spreadsheet it is a row.
            (b'\n', None) if tidied.last().is_none_or(|&last| last == b'\n') => {
                tidied.extend(b"\"\"");
                line += 1;
            }
            (b'\n', _) => line += 1,
            _ => {}
        }
        starts_cell = opened_on.is_none() && (byte == separator || byte == b'\n');
        tidied.push(byte);
    }
    (tidied, unclosed.or(opened_on))
}

pub(super) fn write(
    rows: impl Iterator<Item = impl Iterator<Item = String>>,
    separator: u8,
) -> String {
    let mut writer = csv::WriterBuilder::new()
        .delimiter(separator)
        .terminator(csv::Terminator::CRLF)
        .flexible(true)
        .from_writer(Vec::new());
    for cells in rows {
        let written = writer.write_record(cells);
        written.expect("writing to memory cannot fail");
    }
    let bytes = writer.into_inner().expect("writing to memory cannot fail");
    String::from_utf8(bytes).expect("every cell was text")
}
