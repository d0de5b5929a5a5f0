//! Typeset characters, read as the ones that they stand for.

const ENTITIES: [(&str, &str); 5] = [
    ("&lt;", "<"),
    ("&gt;", ">"),
    ("&amp;", "&"),
    ("&quot;", "\""),
    ("&nbsp;", " "),
];

/// Text as a keyboard would have typed it.
pub(crate) struct Plain {
    pub text: String,
    /// For each byte of `text`, and for its end, the place in the paste that it came from.
    pub origins: Vec<usize>,
}

impl Plain {
    pub fn new(code: &str) -> Plain {
        let (mut text, mut origins) = (String::new(), Vec::new());
        let mut rest = code;
        // `&lt;` is valid C, so it is an entity only where no `<` has survived.
        let entities = if code.contains('<') {
            &ENTITIES[2..]
        } else {
            &ENTITIES[..]
        };
        let entities = if code.contains(" &lt; ") || code.contains(" &gt; ") {
            &ENTITIES[..]
        } else {
            entities
        };
        // What escapes one quotation mark escapes them all.
        let has_quotes = code.contains('"');
        while let Some(letter) = rest.chars().next() {
            let entity = entities
                .iter()
                .find(|(entity, _)| letter == '&' && rest.starts_with(entity))
                .filter(|(entity, _)| !(has_quotes && *entity == "&quot;"));
            match entity
                .map(|(_, meaning)| *meaning)
                .or_else(|| spelling(letter))
            {
                Some(meaning) => text += meaning,
                None => text.push(unstyled(letter)),
            }
            origins.resize(text.len(), code.len() - rest.len());
            rest = &rest[entity.map_or(letter.len_utf8(), |(entity, _)| entity.len())..];
        }
        origins.push(code.len());
        Plain { text, origins }
    }
}

pub(crate) fn is_blank(letter: char) -> bool {
    letter.is_whitespace() || is_invisible(letter)
}

pub(super) fn is_invisible(letter: char) -> bool {
    matches!(letter, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}'..='\u{2063}' | '\u{feff}' | '\u{1a}')
}

/// `↑` stands for a raised exponent, which no language spells the same way as another.
fn spelling(letter: char) -> Option<&'static str> {
    Some(match letter {
        '≤' | '⩽' | '≦' => "<=",
        '≥' | '⩾' | '≧' => ">=",
        '≠' => "!=",
        '−' | '–' | '‐' | '‑' | '‒' => "-",
        '—' => "--",
        '×' | '·' | '⋅' | '∗' => "*",
        '÷' | '∕' | '⁄' => "/",
        '⟵' | '⇐' | '≔' => "←",
        '∧' => "&&",
        '∨' => "||",
        '¬' => "!",
        '²' => "↑2",
        '³' => "↑3",
        '⁴' => "↑4",
        'ⁿ' => "↑n",
        '…' => "...",
        '‥' => "..",
        '“' | '”' | '„' | '″' => "\"",
        '‘' | '’' | '′' => "'",
        'ﬁ' => "fi",
        'ﬂ' => "fl",
        'ℎ' => "h",
        '\u{37e}' => ";",
        _ if is_invisible(letter) => "",
        _ if letter != '\n' && letter.is_whitespace() => " ",
        _ => return None,
    })
}

/// Full-width letters, and the bold and italic ones of an equation editor.
fn unstyled(letter: char) -> char {
    let (from, to) = match letter {
        '！'..='～' => ('！', '!'),
        '𝐀'..='𝐙' => ('𝐀', 'A'),
        '𝐚'..='𝐳' => ('𝐚', 'a'),
        '𝐴'..='𝑍' => ('𝐴', 'A'),
        '𝑎'..='𝑧' => ('𝑎', 'a'),
        _ => return letter,
    };
    char::from_u32(letter as u32 - from as u32 + to as u32).unwrap_or(letter)
}
