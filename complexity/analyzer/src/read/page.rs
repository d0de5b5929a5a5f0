//! Sets aside what a paste brings along with the code: fences, labels, line numbers and prose.

use std::collections::BTreeSet;

/// The text with all that blanked out, so that every byte keeps its place.
pub(super) struct Page {
    pub code: String,
    /// Where each line starts, and how far its code is indented.
    pub lines: Vec<(usize, usize)>,
}

const LOOP_WORDS: [&str; 7] = ["for", "while", "do", "repeat", "loop", "foreach", "until"];
const CODE_WORDS: [&str; 17] = [
    "if", "else", "elif", "def", "fn", "class", "return", "break", "continue", "pass", "public",
    "private", "static", "void", "int", "import", "try",
];

pub(super) fn is_blank(letter: char) -> bool {
    letter.is_whitespace() || is_invisible(letter)
}

pub(super) fn is_invisible(letter: char) -> bool {
    matches!(
        letter,
        '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' | '\u{1a}'
    )
}

fn width(text: &str) -> usize {
    text.chars()
        .filter(|&letter| !is_invisible(letter))
        .fold(0, |column, letter| {
            if letter == '\t' {
                column / 8 * 8 + 8
            } else {
                column + 1
            }
        })
}

fn margin(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches(is_blank).len()]
}

fn first_word(line: &str) -> &str {
    line.trim_start_matches(is_blank)
        .split(|letter: char| !letter.is_alphanumeric() && letter != '_')
        .next()
        .unwrap_or("")
}

/// Where a label such as `3.`, `(b)`, `12` or `>>>` ends, if the line starts with one.
fn label_end(line: &str) -> Option<usize> {
    let rest = line.trim_start_matches(is_blank);
    let label = rest.split(is_blank).next()?;
    let after = rest[label.len()..].trim_start_matches(is_blank);
    let core = label
        .trim_start_matches(['(', '['])
        .trim_end_matches(['.', ')', ']', ':', '|']);
    let is_number = (1..=4).contains(&core.len()) && core.bytes().all(|byte| byte.is_ascii_digit());
    let is_letter = label.ends_with(['.', ')'])
        && (matches!(core.as_bytes(), [b'a'..=b'z' | b'A'..=b'Z'])
            || ["ii", "iii", "iv"].contains(&core));
    let starts_code = after
        .starts_with(|letter: char| letter.is_alphabetic() || "{}#_".contains(letter))
        || ["//", "/*", "++", "--"]
            .iter()
            .any(|start| after.starts_with(start));
    let is_bullet =
        [">>>", "•", "◦", "▪", ">"].contains(&label) || (label == "..." && !after.is_empty());
    ((is_number || is_letter || is_bullet) && (starts_code || after.is_empty()))
        .then(|| line.len() - rest.len() + label.len())
}

/// Whether a line is a title or a sentence. Pseudocode for a loop must never pass for one.
fn is_prose(line: &str) -> bool {
    let line = line.trim_matches(is_blank);
    let (first, lower) = (first_word(line), line.to_lowercase());
    let is_plain = |word: &&str| {
        word.trim_end_matches([',', '.', '?', ':'])
            .chars()
            .all(char::is_alphabetic)
    };
    let words: Vec<_> = line.split_whitespace().collect();
    let longest_run = words
        .split(|word| !is_plain(word))
        .map(<[_]>::len)
        .max()
        .unwrap_or(0);
    if first.is_empty() || line.contains(['{', '}']) || line.ends_with(';') || line.contains("//") {
        return false;
    }
    let is_capital = first.starts_with(char::is_uppercase);
    if LOOP_WORDS
        .iter()
        .chain(&CODE_WORDS)
        .any(|word| first.eq_ignore_ascii_case(word))
    {
        return is_capital
            && longest_run >= 5
            && ["following", "fragment", "below", "above"]
                .iter()
                .any(|word| lower.contains(word));
    }
    let is_title = is_capital && !line.contains(['=', '(', '+', '<', '[', ';']);
    let is_sentence = longest_run >= 5
        && !line.contains(['"', '\'', '#', '[', '“'])
        && !line.contains(" = ")
        && !line.contains("+=");
    is_title
        || (is_sentence && !line.contains(" in range"))
        || (is_capital && longest_run >= 4 && line.ends_with(['.', '?', ':']))
}

impl Page {
    pub fn new(text: &str, remarks: &mut BTreeSet<String>) -> Page {
        let lines: Vec<&str> = text.split_inclusive('\n').collect();
        let is_empty = |line: &str| line.chars().all(is_blank);
        let is_fence = |line: &&str| {
            ["```", "~~~"]
                .iter()
                .any(|fence| line.trim_start_matches(is_blank).starts_with(fence))
        };
        let mut skipped: Vec<usize> = lines
            .iter()
            .map(|line| if is_fence(line) { line.len() } else { 0 })
            .collect();

        // A lone number is a label only where a statement could start, unless most lines have one.
        let labelled = lines
            .iter()
            .filter(|line| label_end(line).is_some())
            .count();
        let is_numbered = 2 * labelled > lines.iter().filter(|line| !is_empty(line)).count();
        let mut depth = 0;
        for (line, skip) in lines.iter().zip(&mut skipped) {
            *skip = label_end(line)
                .filter(|_| is_numbered || depth <= 0)
                .unwrap_or(*skip);
            depth += line[*skip..].matches(['(', '[']).count() as isize
                - line[*skip..].matches([')', ']']).count() as isize;
        }

        let code = |at: usize| &lines[at][skipped[at]..];
        let is_code = |at: &usize| !is_empty(code(*at)) && !is_prose(code(*at));
        let (first, last) = (
            (0..lines.len()).find(is_code),
            (0..lines.len()).rfind(is_code),
        );
        // Words that are indented as the body of the last line of code are part of the code.
        let is_body = |at: usize| {
            last.is_some_and(|last| {
                at == last + 1 && width(margin(lines[at])) > width(margin(lines[last]))
            })
        };
        let is_outside = |at: usize| {
            first.is_none_or(|first| at < first)
                || (last.is_some_and(|last| at > last) && !is_body(at))
        };
        let prose: Vec<usize> = (0..lines.len())
            .filter(|&at| is_outside(at) && !is_empty(code(at)))
            .collect();
        if !prose.is_empty() {
            let numbers: Vec<_> = prose.iter().map(|at| (at + 1).to_string()).collect();
            remarks.insert(format!(
                "Taken as prose, not code: line {}.",
                numbers.join(", ")
            ));
        }
        prose
            .into_iter()
            .for_each(|at| skipped[at] = lines[at].len());

        // Labels may stand in a column of their own, or push the code along.
        let indents = |counts_label: bool| -> Vec<usize> {
            let indent = |(line, &skip): (&&str, &usize)| {
                width(
                    &line[if counts_label { 0 } else { skip }..skip + margin(&line[skip..]).len()],
                )
            };
            lines.iter().zip(&skipped).map(indent).collect()
        };
        let with_code: Vec<usize> = (0..lines.len())
            .filter(|&at| !is_empty(&lines[at][skipped[at]..]))
            .collect();
        let oddness = |indents: &Vec<usize>| {
            let lacks_body = |pair: &&[usize]| {
                lines[pair[0]].trim_end().ends_with(':') && indents[pair[1]] <= indents[pair[0]]
            };
            (
                with_code.windows(2).filter(lacks_body).count(),
                with_code
                    .iter()
                    .map(|&at| indents[at])
                    .collect::<BTreeSet<_>>()
                    .len(),
            )
        };
        let indents = std::cmp::min_by_key(indents(true), indents(false), oddness);

        let mut page = Page {
            code: String::new(),
            lines: Vec::new(),
        };
        for ((line, skip), indent) in lines.iter().zip(skipped).zip(indents) {
            page.lines.push((page.code.len(), indent));
            page.code.extend(
                line[..skip]
                    .bytes()
                    .map(|byte| if byte == b'\n' { '\n' } else { ' ' }),
            );
            page.code += &line[skip..];
        }
        page
    }

    /// This must be known before lexing, since `//` and `#` mean different things.
    pub fn is_python(&self) -> bool {
        let lines = || {
            self.code
                .lines()
                .map(|line| line.split('#').next().unwrap_or("").trim_matches(is_blank))
        };
        let is_header = |line: &str| {
            ["for", "while", "def", "if"]
                .iter()
                .any(|word| first_word(line).eq_ignore_ascii_case(word))
        };
        let has_outer_colon = |line: &str| {
            let before = line.split(':').next().unwrap_or("");
            line.contains(':')
                && !line.contains("::")
                && !before.contains(['{', ';'])
                && before.matches('(').count() == before.matches(')').count()
                && (line.ends_with(':')
                    || !before.contains("//")
                    || !self.code.contains([';', '{']))
        };
        let has_comprehension = |line: &str| {
            line.contains(" for ") && line.contains(" in ") && !line.starts_with(['/', '*'])
        };
        // `n //= 2` and `n // 2` are no comments, even if the colon was forgotten.
        let divides = |line: &str| {
            line.split_once("//").is_some_and(|(before, after)| {
                let divisor = after.trim_start_matches([' ', '=']);
                !before.is_empty() && divisor.parse::<u32>().is_ok()
            })
        };
        lines()
            .any(|line| is_header(line) && (has_outer_colon(line) || line.contains(" in range(")))
            || (!self.code.contains([';', '{'])
                && lines().any(|line| has_comprehension(line) || divides(line)))
    }
}
