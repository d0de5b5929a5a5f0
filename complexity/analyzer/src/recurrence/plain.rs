//! LaTeX and typeset mathematics, as a keyboard would have typed them.

use complexity_syntax::Span;

const RAISED: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ⁿᵏᐟ";
const LOWERED: &str = "₀₁₂₃₄₅₆₇₈₉₊₋₍₎ₙₖ⸝";
const LEVEL: &str = "0123456789+-()nk/";

/// Commands whose braces only choose a font.
const FONTS: &str = "text textrm textit textbf mbox mathrm mathit mathbf mathcal operatorname";
/// Commands that only choose a size or a gap.
const SILENT: &str =
    "left right big Big bigg Bigg bigl bigr Bigl Bigr biggl biggr displaystyle limits";

/// Each character, and the part of the text that it stands for.
pub(super) fn plain(text: &str) -> Vec<(char, Span)> {
    let mut plain = Vec::new();
    // For each open brace, whether it belongs to a font.
    let mut braces = Vec::new();
    let mut at = 0;
    while let Some(letter) = text[at..].chars().next() {
        let rest = &text[at..];
        let (length, meaning) = match letter {
            '\\' => command(rest, &mut braces),
            '{' => {
                braces.push(false);
                (1, "{".into())
            }
            '}' => (1, if braces.pop() == Some(true) { " " } else { "}" }.into()),
            _ if RAISED.contains(letter) => script(rest, RAISED, '^'),
            _ if LOWERED.contains(letter) => script(rest, LOWERED, '_'),
            _ => entity(rest).unwrap_or_else(|| {
                let meaning = symbol(letter).map_or_else(|| upright(letter).into(), String::from);
                (letter.len_utf8(), meaning)
            }),
        };
        plain.extend(meaning.chars().map(|letter| (letter, at..at + length)));
        at += length;
    }
    plain
}

pub(super) fn is_among(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|listed| listed == word)
}

/// The length and the meaning of the LaTeX command that `text` starts with.
fn command(text: &str, braces: &mut Vec<bool>) -> (usize, String) {
    let letters = text[1..].bytes().take_while(u8::is_ascii_alphabetic);
    let (command, rest) = text.split_at(1 + letters.count());
    let name = &command[1..];
    let group = |text: &str| {
        text.find('}')
            .filter(|_| text.starts_with('{'))
            .map_or(0, |end| end + 1)
    };
    let (more, meaning) = match name {
        "" => match rest.chars().next() {
            Some('\\') => (1, "\n"),
            Some('{') => (1, "{"),
            Some('}') => (1, "}"),
            Some(',' | ';' | ':' | '!' | ' ' | '(' | ')' | '[' | ']') => (1, " "),
            _ => (0, "\\"),
        },
        "begin" if rest.starts_with("{array}") => (group(rest) + group(&rest[group(rest)..]), " "),
        "begin" | "end" => (group(rest), "\n"),
        "right" if rest.starts_with('.') => (1, " "),
        "frac" | "dfrac" | "tfrac" => {
            // In `\frac12` and `\frac n2`, each character is a whole part.
            let gap = rest.len() - rest.trim_start().len();
            let parts = rest[gap..]
                .chars()
                .take(2)
                .take_while(char::is_ascii_alphanumeric);
            let parts: Vec<_> = parts.map(|part| format!("{{{part}}}")).collect();
            return (
                command.len() + gap + parts.len(),
                format!(" frac{}", parts.concat()),
            );
        }
        _ if is_among(FONTS, name) && rest.starts_with('{') => {
            braces.push(true);
            (1, " ")
        }
        _ if is_among(SILENT, name) => (0, ""),
        "le" | "leq" | "leqslant" => (0, "<="),
        "ge" | "geq" | "geqslant" => (0, ">="),
        "lt" => (0, "<"),
        "gt" => (0, ">"),
        "cdot" | "times" | "ast" => (0, "*"),
        "dots" | "ldots" | "cdots" => (0, "..."),
        "lfloor" => (0, " floor("),
        "lceil" => (0, " ceil("),
        "rfloor" | "rceil" => (0, ")"),
        "quad" | "qquad" => (0, ","),
        "forall" => (0, " for all "),
        _ => return (command.len(), format!(" {name}")),
    };
    (command.len() + more, meaning.into())
}

/// A run of superscripts or subscripts, as `^(…)` or `_(…)`.
fn script(text: &str, alphabet: &str, mark: char) -> (usize, String) {
    let level = |letter| {
        LEVEL
            .chars()
            .nth(alphabet.chars().position(|each| each == letter)?)
    };
    let length = text
        .find(|letter| level(letter).is_none())
        .unwrap_or(text.len());
    let inside: String = text[..length].chars().filter_map(level).collect();
    (length, format!("{mark}({inside})"))
}

fn entity(text: &str) -> Option<(usize, String)> {
    let entities = [
        ("&lt;", "<"),
        ("&gt;", ">"),
        ("&le;", "<="),
        ("&nbsp;", " "),
        ("<sup>", "^("),
        ("</sup>", ")"),
        ("<sub>", "_("),
        ("</sub>", ")"),
    ];
    let (entity, meaning) = entities
        .iter()
        .find(|(entity, _)| text.starts_with(entity))?;
    Some((entity.len(), (*meaning).into()))
}

fn symbol(letter: char) -> Option<&'static str> {
    Some(match letter {
        '≤' | '⩽' | '≦' => "<=",
        '≥' | '⩾' | '≧' => ">=",
        '≔' => "=",
        '−' | '–' | '—' | '‐' | '‑' | '‒' => "-",
        '×' | '·' | '⋅' | '∗' | '∙' => "*",
        '÷' | '∕' | '⁄' => "/",
        '…' | '⋯' => "...",
        '½' => "(1/2)",
        '⅓' => "(1/3)",
        '⅔' => "(2/3)",
        '¼' => "(1/4)",
        '¾' => "(3/4)",
        '√' => " sqrt ",
        '∛' => " cbrt ",
        '⌊' => " floor(",
        '⌈' => " ceil(",
        '⌋' | '⌉' => ")",
        'Θ' | 'θ' | 'ϴ' | 'Ɵ' | '𝛩' | '𝜃' => " Theta",
        'Ω' => " Omega",
        'Ο' | '𝒪' => "O",
        'Σ' | '∑' => " sum",
        '∀' => " for all ",
        '’' => "'",
        '$' | '`' | '"' | '“' | '”' | '•' | '⎧' | '⎨' | '⎩' | '⎪' => " ",
        '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}'..='\u{2063}' | '\u{feff}' | '\u{1a}' => "",
        _ if letter != '\n' && letter.is_whitespace() => " ",
        _ => return None,
    })
}

/// An equation editor's bold or italic letter, or a full-width one, as an ordinary one.
fn upright(letter: char) -> char {
    const ALPHABET: &[u8; 52] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
    match letter {
        '𝐀'..='𝚣' => ALPHABET[(letter as usize - '𝐀' as usize) % ALPHABET.len()].into(),
        '！'..='～' => (b'!' + (letter as u32 - '！' as u32) as u8).into(),
        _ => letter,
    }
}
