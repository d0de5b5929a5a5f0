//! Splits one line of a drawn board into tokens, leaving out its frame and its punctuation.

use super::labels::label_value;

/// The tokens of a line. An empty field of a spreadsheet or a table gives an empty token.
pub(super) fn tokens<'a>(line: &'a str, is_cell: &dyn Fn(&str) -> bool) -> Vec<&'a str> {
    let line = without_heading(line);
    let tokens = if line.contains('|') {
        between_bars(line, is_cell)
    } else {
        fields(line)
    };
    spell_out(tokens, is_cell)
}

/// Drops what introduces a row: `Row 3:`, `3:`, `25 >` or `board =`.
fn without_heading(line: &str) -> &str {
    let line = match line.trim_start().split_at_checked(4) {
        Some((word, rest)) if word.eq_ignore_ascii_case("row ") => rest,
        _ => line,
    };
    match line.split_once([':', '>', '=']) {
        Some((heading, rest)) if label_value(heading.trim()).is_some() => rest,
        Some((_, rest)) if rest.trim_start().starts_with("[[") => rest,
        _ => line,
    }
}

/// Bars either separate the cells, or frame a whole row and leave its labels outside.
fn between_bars<'a>(line: &'a str, is_cell: &dyn Fn(&str) -> bool) -> Vec<&'a str> {
    let line = line.trim();
    let line = line.strip_prefix('|').unwrap_or(line);
    let line = line.strip_suffix('|').unwrap_or(line);
    let parts = line.split('|').map(|part| spell_out(fields(part), is_cell));
    let is_few = line.matches('|').count() <= 2;
    match parts.max_by_key(Vec::len) {
        Some(row) if is_few && row.len() > 1 => row,
        _ => line.split('|').map(bare).collect(),
    }
}

/// Splits at tabs, semicolons or commas if the line has them, and otherwise at spaces.
fn fields(line: &str) -> Vec<&str> {
    if let Some(separator) = ['\t', ';', ','].into_iter().find(|&c| line.contains(c)) {
        let mut quoted = false;
        let ends_field = |c: char| {
            quoted ^= c == '"';
            c == separator && !quoted
        };
        let fields: Vec<&str> = line.split(ends_field).map(bare).collect();
        let is_code = line.contains([']', '}']);
        let spaced = fields.iter().filter(|field| field.contains(' ')).count();
        if !is_code && 4 * spaced <= fields.len() {
            return fields;
        }
    }
    let words = line.split([' ', '\t', ';', ',', '[', ']']).map(bare);
    words.filter(|word| !word.is_empty()).collect()
}

fn bare(token: &str) -> &str {
    token.trim_matches([' ', '\t', '"', '\'', '[', ']', '{', '}', ','])
}

/// Takes a row without spaces, such as `..Q.` or `3 ..Q. 3`, a character at a time.
fn spell_out<'a>(tokens: Vec<&'a str>, is_cell: &dyn Fn(&str) -> bool) -> Vec<&'a str> {
    let filled: Vec<&str> = tokens.iter().copied().filter(|t| !t.is_empty()).collect();
    let is_label = |token| label_value(token).is_some();
    let (before, run, after) = match filled[..] {
        [run] => (None, run, None),
        [label, run] if is_label(label) => (Some(label), run, None),
        [run, label] if is_label(label) => (None, run, Some(label)),
        [left, run, right] if left == right && is_label(left) => (Some(left), run, Some(right)),
        _ => return tokens,
    };
    let characters: Vec<&str> = run.split_inclusive(|_| true).collect();
    let cells = characters.iter().filter(|c| is_cell(c)).count();
    let is_mistyped_number = is_cell("10") && run.contains(|c: char| c.is_ascii_digit());
    if is_cell(run) || is_mistyped_number || 2 * cells <= characters.len() {
        return tokens;
    }
    before.into_iter().chain(characters).chain(after).collect()
}
