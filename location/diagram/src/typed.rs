//! What the reader does with typed text: normalises its characters, and quotes it in errors.

/// Replaces the look-alikes that word processors and box drawings use with plain ASCII, and drops
/// characters that cannot be seen. Lines keep their numbers.
pub(crate) fn plain(text: &str) -> String {
    let even_out = |character: char| match character {
        '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{fe0e}' | '\u{fe0f}' | '\u{feff}' => None,
        '\r' => None,
        '\t' => Some(character),
        '│' | '┃' | '║' | '¦' => Some('|'),
        '\u{2500}'..='\u{257f}' => Some('+'),
        '−' | '–' | '—' => Some('-'),
        '“' | '”' => Some('"'),
        '‘' | '’' => Some('\''),
        '\u{ff01}'..='\u{ff5e}' => char::from_u32(character as u32 - 0xfee0), // Full-width ASCII.
        _ if character.is_whitespace() => Some(' '),
        _ => Some(character),
    };
    let mut even = String::with_capacity(text.len());
    // Line by line, so that a colour code that was cut short cannot hide the lines after it.
    for line in text.split('\n') {
        let uncoloured = anstream::adapter::strip_str(line).flat_map(str::chars);
        even.extend(uncoloured.filter_map(even_out).chain(['\n']));
    }
    even.pop();
    even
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
    text.split([' ', '\t', ',', ';', '|', '"', '-'])
        .any(|field| {
            let is_sheet_error = field.starts_with('#') && field.ends_with(['!', '?']);
            is_sheet_error || is_among(field, "nan inf infinity null none undefined #n/a")
        })
}

/// Tells whether `word` is one of the space-separated `words`, in any case.
pub(crate) fn is_among(word: &str, words: &str) -> bool {
    let mut words = words.as_bytes().split(|&byte| byte == b' ');
    words.any(|one| one.eq_ignore_ascii_case(word.as_bytes()))
}

/// What stands between the fields of a line, unless only spaces do. A comma comes last, because
/// the fields between the others may hold one.
pub(crate) fn separator(line: &str) -> Option<char> {
    ['\t', ';', '|', ',']
        .into_iter()
        .find(|&c| line.contains(c))
}

pub(crate) fn has_digit(text: &str) -> bool {
    text.bytes().any(|byte| byte.is_ascii_digit())
}

/// A spreadsheet or NumPy may write 1024 as 1,024 or 1024.0 or 1024,00 or 1.024e+03.
pub(crate) fn whole_number(text: &str) -> Option<i64> {
    text.parse().ok().or_else(|| {
        text.find(['.', ',', '+']).filter(|&at| at > 0)?;
        let is_grouped = text.split(',').skip(1).all(|group| group.len() == 3);
        let comma = if is_grouped { "" } else { "." };
        let value: f64 = text.replace(',', comma).parse().ok()?;
        (value.fract() == 0.0).then_some(value as i64)
    })
}

/// Tells whether `text` has three letters in a row, as a title does and a square does not.
pub(crate) fn has_word(text: &str) -> bool {
    text.split(|c: char| !c.is_alphabetic())
        .any(|letters| letters.chars().count() >= 3)
}

/// Tells whether a line ends as only one does that has more to follow.
pub(crate) fn is_unfinished(line: &str) -> bool {
    let line = line.trim_end();
    line.ends_with([',', '>']) || line.ends_with(" and")
}

/// Tells whether a line is laid out like a square, but lacks one of its numbers.
pub(crate) fn is_half_a_pair(line: &str) -> bool {
    let is_half = |number, other| {
        whole_number(bare(number)).is_some() && !has_digit(other) && !bare(other).is_empty()
    };
    match Vec::from_iter(line.split([',', ';', '\t']))[..] {
        [row, col] if is_half(row, col) || is_half(col, row) => true,
        _ => has_missing_value(line) && line.split([' ', '\t', ',', ';']).count() <= 3,
    }
}

/// A field without the quotes, brackets and commas around it.
pub(crate) fn bare(field: &str) -> &str {
    field.trim_matches([' ', '\t', '"', '\'', '[', ']', '{', '}', ','])
}
