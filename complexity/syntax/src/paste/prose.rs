//! Tells the sentences around the code from the code. A step of pseudocode must never pass for one.

use super::typeset::is_blank;
use super::{is_empty, margin, width};
use crate::token::is_listed;

/// A line that starts with one of these is code, even with a word processor's capital.
const CODE_WORDS: &str = "for while do repeat loop foreach until if else elif def fn class return break \
    continue pass public private static void int import try";
/// These are code only in lower case, or in pseudocode.
const OTHER_CODE_WORDS: &str = "protected from raise assert del global with package using export const let var \
    begin end endfor endwhile endif next procedure function";
/// A sentence that starts with one of these may be a step of the algorithm.
const VERBS: &str = "sort merge copy search scan reverse build compute calculate find remove delete insert \
    add append sum count print output display swap exchange initialize initialise set create make call run \
    split divide partition multiply recursively recurse solve check compare traverse visit iterate go goto \
    increment decrement increase decrease push pop choose pick select generate apply fill read shuffle then";
/// A sentence with one of these talks about the code.
const ABOUT_CODE: &[&str] = &[
    "assum",
    "suppose",
    "power of",
    "returned",
    "number of steps",
    "exact",
    "θ",
    "bound",
    "following",
    "fragment",
    "below",
    "above",
    "complexity",
    "running time",
    "runtime",
    "run time",
    "big-o",
    "big o",
    "code",
    "this ",
    "how many",
    "number of times",
    "theta",
    "recurrence",
    "?",
];
/// This many plain words in a row make a sentence.
const SENTENCE: usize = 5;

pub(super) fn is_fence(line: &str) -> bool {
    let line = line.trim_start_matches(is_blank);
    line.starts_with("```") || line.starts_with("~~~")
}

/// The lines that are prose: those outside the fences, or before and after the code.
pub(super) fn find(lines: &[&str], skipped: &[usize]) -> Vec<usize> {
    let code = |at: usize| &lines[at][skipped[at]..];
    let unfenced = outside_fences(lines);
    let has_steps_in_words = !lines.iter().any(|line| is_programming(line));
    let is_code = |at: &usize| !unfenced[*at] && !is_prose(code(*at), has_steps_in_words);
    let written: Vec<usize> = (0..lines.len()).filter(|&at| !is_empty(code(at))).collect();
    let (Some(mut first), Some(mut last)) = (
        written.iter().position(is_code),
        written.iter().rposition(is_code),
    ) else {
        return written;
    };
    // Words that are numbered along with the code, or indented under it, are steps of it.
    let is_step = |at: usize| {
        has_steps_in_words
            && !unfenced[at]
            && !is_about_code(code(at))
            && !code(at).trim_end().ends_with(':')
    };
    let is_numbered = |at: usize| lines[at][..skipped[at]].contains(char::is_numeric);
    let is_numbered_step =
        |at: usize, beside: usize| is_step(at) && is_numbered(at) && is_numbered(beside);
    let indent = |at: usize| width(margin(lines[at]));
    while first > 0 && is_numbered_step(written[first - 1], written[first]) {
        first -= 1;
    }
    while let [above, at, ..] = written[last..] {
        let is_under = indent(at) > indent(written[first]).min(indent(above));
        if !(is_numbered_step(at, above) || (is_under && (at == above + 1 || is_step(at)))) {
            break;
        }
        last += 1;
    }
    let inside = written[first]..=written[last];
    written
        .into_iter()
        .filter(|at| unfenced[*at] || !inside.contains(at))
        .collect()
}

/// For each line, whether there are fences and it is outside them. Fences count for nothing if
/// there is code outside them too, as when they are in a comment.
fn outside_fences(lines: &[&str]) -> Vec<bool> {
    let mut is_inside = false;
    let is_outside = |line: &&str| {
        is_inside ^= is_fence(line);
        !is_inside && !is_fence(line)
    };
    let outside: Vec<bool> = lines.iter().map(is_outside).collect();
    let is_plainly_code = |line: &str| {
        line.trim_end().ends_with([';', '{', '}'])
            || line.contains("\"\"\"")
            || (is_listed(CODE_WORDS, first_word(line)) && !is_about_code(line))
    };
    let has_stray_code = lines
        .iter()
        .zip(&outside)
        .any(|(line, &out)| out && is_plainly_code(line));
    if is_inside || has_stray_code || !lines.iter().any(|line| is_fence(line)) {
        return vec![false; lines.len()];
    }
    outside
}

/// Whether the line shows that the text is in a programming language, and not pseudocode.
fn is_programming(line: &str) -> bool {
    let line = line.trim_matches(is_blank);
    let is_c_loop = line.starts_with("for") && line.matches(';').count() >= 2 && line.contains('(');
    is_c_loop
        || line.contains(" in range(")
        || ["def ", "fn ", "int ", "void ", "public "]
            .iter()
            .any(|start| line.starts_with(start))
        || (line.starts_with("while") && line.ends_with([':', '{']))
}

fn first_word(line: &str) -> &str {
    let is_gap = |letter: char| !letter.is_alphanumeric() && letter != '_';
    line.trim_start_matches(is_blank)
        .split(is_gap)
        .next()
        .unwrap_or("")
}

fn is_about_code(line: &str) -> bool {
    let lower = line.to_lowercase();
    ABOUT_CODE.iter().any(|phrase| lower.contains(phrase))
}

/// Whether a line is a title or a sentence.
fn is_prose(line: &str, may_be_step: bool) -> bool {
    let line = line.trim_matches(is_blank);
    let first = first_word(line);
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
    let has_code_marks = line.contains(['{', '}', '←'])
        || line.ends_with(';')
        || ["//", "/*", "*/", "\"\"\"", "'''", ":="]
            .iter()
            .any(|mark| line.contains(mark));
    if first.is_empty() || has_code_marks {
        return false;
    }
    let is_capital = first.starts_with(char::is_uppercase);
    let lower = first.to_lowercase();
    if is_listed(CODE_WORDS, &lower)
        || (is_listed(OTHER_CODE_WORDS, &lower)
            && (may_be_step || !is_capital)
            && !is_about_code(line))
    {
        return is_capital && longest_run >= SENTENCE && is_about_code(line);
    }
    let is_verb = is_listed(VERBS, &lower)
        || (words.len() > 1 && (lower.ends_with("sort") || lower.ends_with("ify")));
    if may_be_step && is_verb && !is_about_code(line) && !line.ends_with(':') {
        // `Merge Sort` is a title, and `Merge the halves` a step.
        let is_capitalised =
            |word: &&str| word.len() > 1 && word.starts_with(char::is_uppercase) && is_plain(word);
        return words.len() > 1 && words.iter().all(is_capitalised);
    }
    let is_title =
        is_capital && !line.contains(['=', '(', '+', '<', '[', ';']) && !line.contains("--");
    let is_sentence = longest_run >= SENTENCE
        && !line.contains(['"', '\'', '#', '[', '“'])
        && ![" = ", "+=", " in range"]
            .iter()
            .any(|mark| line.contains(mark));
    let is_short_sentence =
        is_capital && longest_run >= SENTENCE - 1 && line.ends_with(['.', '?', ':']);
    let is_question = is_capital
        && words.len() > 2
        && is_plain(&words[0])
        && is_plain(&words[1])
        && line.ends_with('?');
    is_title || is_sentence || is_short_sentence || is_question
}
