//! Lines whose whole shape belongs to one language.

use super::sketch::{has, is_name, outside, starts_with};
use crate::token::is_listed;

const TYPES: &str = "int long short char float double void bool boolean";

pub(super) fn is_c_loop(line: &[&str]) -> bool {
    starts_with(line, "for") && line.get(1) == Some(&"(") && line.contains(&";")
}

pub(super) fn is_typed(line: &[&str]) -> bool {
    line.windows(2).any(|pair| {
        is_listed(TYPES, pair[0])
            && is_name(pair[1])
            && !is_listed("in if for and or else is of to", pair[1])
    })
}

pub(super) fn is_python(line: &[&str]) -> bool {
    let outer = outside(line);
    let before_colon = outer.split(|token| *token == ":").next().unwrap_or(&[]);
    let is_header = starts_with(line, "for while if elif else def class try except with")
        && before_colon.len() < outer.len()
        && outer.get(before_colon.len() + 1) != Some(&"=")
        && !has(before_colon, "{ ; ?")
        && !(starts_with(line, "class") && has(line, "public private { ;"));
    let is_import = starts_with(line, "import from") && has(line, "import") && !has(line, "; \" {");
    let has_comprehension = !starts_with(line, "for")
        && line.contains(&"for")
        && line.contains(&"in")
        && has(line, "[ (")
        && !has(line, "{ ; each");
    is_header
        || is_import
        || has_comprehension
        || starts_with(line, "def")
        || line.contains(&"//")
        || (line.windows(3).any(|three| three == ["in", "range", "("]) && !line.contains(&"{"))
}

pub(super) fn is_java_preamble(line: &[&str]) -> bool {
    line.starts_with(&["import", "java"])
        || (line[0] == "package" && line.last() == Some(&";"))
        || line.starts_with(&["public", "class"])
}

pub(super) fn is_rust_item(line: &[&str]) -> bool {
    line.windows(3)
        .any(|three| three[0] == "fn" && is_name(three[1]) && is_listed("( <", three[2]))
        || (starts_with(line, "use pub") && line.contains(&"::"))
}

pub(super) fn is_rust(line: &[&str]) -> bool {
    let outer = outside(line);
    let is_bare = line.get(1) != Some(&"(") || outer.contains(&"in");
    line.windows(2).any(|pair| pair == ["let", "mut"])
        || (starts_with(line, "for while if match")
            && is_bare
            && outer.contains(&"{")
            && !has(&outer, ": to await"))
}

pub(super) fn is_javascript(line: &[&str]) -> bool {
    line.contains(&"function")
        && line.contains(&"(")
        && !starts_with(line, "end")
        && !line.windows(2).any(|pair| pair == ["function", "<"])
        || line.starts_with(&["export"])
}

pub(super) fn declares_untyped(line: &[&str]) -> bool {
    line.windows(3).any(|three| {
        is_listed("let const var", three[0])
            && three[1] != "mut"
            && is_listed("= of in , ; :", three[2])
    })
}

pub(super) fn is_pseudocode(line: &[&str]) -> bool {
    let outer = outside(line);
    let is_range = |at: usize| {
        has(&line[at..=at], "to downto")
            && !is_listed("( , = . < : in", line[at - 1])
            && !is_listed(") , = . ; : in", line[at + 1])
    };
    let is_counted = starts_with(line, "for")
        && (2..line.len() - 1).any(is_range)
        && !line[..line.len() - 1].contains(&"{")
        && !is_c_loop(line);
    let is_closer = starts_with(line, "endfor endwhile endif od fi wend begin") && line.len() == 1
        || (starts_with(line, "end")
            && starts_with(&line[1..], "for while if function procedure algorithm loop"));
    let goes_on_in_words = line
        .get(1)
        .is_some_and(|second| is_name(second) || second.starts_with(char::is_numeric));
    is_counted
        || (starts_with(line, "for") && line.get(2) == Some(&"=") && !line.contains(&";"))
        || is_closer
        || (starts_with(line, "for while if else")
            && has(&outer[1..], "do then")
            && !has(line, "; { . :"))
        || (starts_with(line, "for while if else")
            && outer.last().is_some_and(|last| has(&[last], "do then"))
            && line.len() > 2)
        || (starts_with(line, "for")
            && starts_with(&line[1..], "each all every")
            && line.get(2) != Some(&"in"))
        || (starts_with(line, "algorithm procedure repeat until foreach exchange")
            && (goes_on_in_words || line.len() == 1))
        || (starts_with(line, "swap") && goes_on_in_words)
}

/// A header without parentheses, or a function without braces, as in the plainest pseudocode.
pub(super) fn is_bare_heading(line: &[&str]) -> bool {
    let is_test = starts_with(line, "for while if")
        && line.len() > 1
        && (line[1] != "(" || !is_c_loop(line) && has(line, "and or mod in"));
    is_test || (starts_with(line, "function") && line.len() > 1) || starts_with(line, "until")
}

pub(super) fn has_arrow(line: &[&str]) -> bool {
    outside(line).windows(2).any(|pair| pair == [":", "="])
        || line.get(1..3) == Some(&["<", "-"])
        || (starts_with(line, "for") && line.get(2..4) == Some(&["<", "-"]))
}

/// Whether the text starts with `NAME(parameters)`, and the next line is indented under that.
pub(super) fn is_headed(text: &str, lines: &[Vec<&str>]) -> bool {
    let mut indents = text
        .lines()
        .filter(|line| !line.trim().is_empty())
        .map(|line| line.len() - line.trim_start().len());
    let is_heading = |line: &Vec<&str>| {
        line.last() == Some(&")") && !has(&outside(line), "for while if = . int void")
    };
    lines.first().is_some_and(is_heading) && indents.next() < indents.next()
}
