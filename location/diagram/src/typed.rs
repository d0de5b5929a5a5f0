//! What every reader does with typed text: evens out its characters, and quotes it in errors.

/// Replaces the look-alikes that word processors and box drawings use with plain ASCII, and drops
/// characters that cannot be seen. Lines keep their numbers.
pub(crate) fn plain(text: &str) -> String {
    let even_out = |character: char| match character {
        '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{fe0e}' | '\u{fe0f}' | '\u{feff}' => None,
        '\0' | '\r' | '\u{1a}' => None,
        '\t' | '\n' => Some(character),
        '│' | '┃' | '║' | '¦' => Some('|'),
        '\u{2500}'..='\u{257f}' => Some('+'),
        '−' | '–' | '—' => Some('-'),
        '“' | '”' => Some('"'),
        '‘' | '’' => Some('\''),
        '\u{ff01}'..='\u{ff5e}' => char::from_u32(character as u32 - 0xfee0), // Full-width ASCII.
        _ if character.is_whitespace() => Some(' '),
        _ => Some(character),
    };
    // A program that colours its output leaves `ESC [ ... m` around what it coloured.
    let mut pieces = text.split("\u{1b}[");
    let first = pieces.next().into_iter();
    let rest = pieces.map(|piece| piece.split_once('m').map_or(piece, |(_, after)| after));
    let characters = first.chain(rest).flat_map(str::chars);
    characters.filter_map(even_out).collect()
}

/// The start of `text`, short and harmless enough to show on a terminal.
pub(crate) fn excerpt(text: &str) -> String {
    const LONGEST: usize = 40;
    let visible = |c: char| if c.is_control() { ' ' } else { c };
    let mut characters = text.trim().chars().map(visible);
    let mut shown: String = characters.by_ref().take(LONGEST).collect();
    if characters.next().is_some() {
        shown += "...";
    }
    shown
}

/// Tells whether `text` has what programs and spreadsheets write in place of a number.
pub(crate) fn has_missing_value(text: &str) -> bool {
    const MARKS: [&str; 7] = [
        "nan",
        "inf",
        "infinity",
        "null",
        "none",
        "undefined",
        "#n/a",
    ];
    text.split([' ', '\t', ',', ';', '|', '"', '-'])
        .any(|field| {
            let is_sheet_error = field.starts_with('#') && field.ends_with(['!', '?']);
            is_sheet_error || MARKS.iter().any(|mark| field.eq_ignore_ascii_case(mark))
        })
}

/// Tells whether `text` has three letters in a row, as a title does and a square does not.
pub(crate) fn has_word(text: &str) -> bool {
    text.split(|c: char| !c.is_alphabetic())
        .any(|letters| letters.chars().count() >= 3)
}
