//! Which language a text is in. This must be known before lexing, since `//`, `#` and `'` differ.
//!
//! Each language has cues: runs of words and marks that it has and the others lack. They are sought
//! in a *sketch* of each line, which has no comments or strings and one space around every token.

mod shapes;
mod sketch;

use shapes::*;
use sketch::sketch;

use super::tree::Language;

const PYTHON: &[&str] = &[
    " in range (",
    " lambda ",
    " None ",
    " True ",
    " False ",
    " elif ",
    " len (",
    " print (",
    " input (",
    " . append (",
    " in enumerate (",
    " ] * ",
    " sorted (",
    " not in ",
];
const RUST: &[&str] = &[
    " let mut ",
    " & mut ",
    " loop {",
    " println ! (",
    " vec ! [",
    " impl ",
    " . iter ( )",
    " . len ( )",
    " usize ",
    " i32 ",
    " i64 ",
    " u32 ",
    " u64 ",
    " f64 ",
    " :: new (",
    " use std ::",
    " if let ",
    " while let ",
    " . . = ",
];
const JAVASCRIPT: &[&str] = &[
    " console . ",
    " = = = ",
    " ! = = ",
    " ) = > ",
    " ( let ",
    " : number ",
    " : string ",
    " export ",
    " undefined ",
    " new Array (",
    " Array . from (",
    " new Map (",
    " new Set (",
    " constructor (",
    " require (",
];
const JAVA: &[&str] = &[
    " System . ",
    " import java",
    " boolean ",
    " String ",
    " Integer ",
    " public class ",
    " public static ",
    " private static ",
    " ArrayList ",
    " List < ",
    " HashMap ",
    " HashSet ",
    " TreeMap ",
    " TreeSet ",
    " PriorityQueue ",
    " StringBuilder ",
    " Arrays . ",
    " Collections . ",
    " Scanner ",
    " int [ ] ",
    " char [ ] ",
    " final ",
    " @ Override ",
    " . charAt (",
    " Math . ",
    " null ",
];
const CPP: &[&str] = &[
    " std ::",
    " cout ",
    " cin ",
    " printf (",
    " scanf (",
    " vector < ",
    " set < ",
    " list < ",
    " deque < ",
    " queue < ",
    " stack < ",
    " priority_queue < ",
    " multiset < ",
    " pair < ",
    " array < ",
    " delete [ ] ",
    " > & ",
    " map < ",
    " unordered_map < ",
    " unordered_set < ",
    " string ",
    " size_t ",
    " unsigned ",
    " long long ",
    " auto ",
    " nullptr ",
    " NULL ",
    " sizeof ",
    " malloc (",
    " struct ",
    " typedef ",
    " template < ",
    " using namespace ",
    " bool ",
    " public : ",
    " . push_back (",
    " . begin ( )",
    " int * ",
    " char * ",
    " int main (",
    " strlen (",
    " putchar (",
    " puts (",
];
const PSEUDOCODE: &[&str] = &[" ⌊ ", " ⌈ ", " ∈ ", " downto "];
const NOT_READ: [(&str, &[&str]); 4] = [
    (
        "C#",
        &[" using System ", " Console . Write", " foreach ( var "],
    ),
    ("Go", &[" package main \n", " fmt . Print", " : = range "]),
    ("PHP", &[" < ? php "]),
    ("Kotlin", &["\n fun main ("]),
];
/// The weight of a line whose whole shape belongs to one language. A cue's is 1.
const SHAPE: usize = 4;
/// How many such lines one is worth that no other language could have.
const DECISIVE: usize = 4;

/// The languages that the text may be in, likeliest first; or the name of one that is not read.
pub(super) fn candidates(text: &str) -> Result<Vec<Language>, &'static str> {
    let lines = sketch(text);
    let all: String = lines
        .iter()
        .map(|line| format!("\n {} ", line.join(" ")))
        .collect::<String>()
        + "\n";
    let cues = |cues: &[&str]| cues.iter().filter(|cue| all.contains(*cue)).count();
    if let Some((name, _)) = NOT_READ.iter().find(|(_, signs)| cues(signs) > 0) {
        return Err(name);
    }
    let shapes = |has_shape: fn(&[&str]) -> bool| {
        SHAPE * lines.iter().filter(|line| has_shape(line)).count()
    };
    let has_braces = lines
        .iter()
        .any(|line| line.last() == Some(&"{") || line.first() == Some(&"{"));
    let has_semicolons = lines
        .iter()
        .any(|line| line.last() == Some(&";") || line.ends_with(&[";", "}"]));
    let has_directives = text.lines().any(|line| {
        ["#include", "#define"]
            .iter()
            .any(|start| line.trim_start().starts_with(start))
    });

    let java = cues(JAVA)
        + usize::from(all.matches(" . length ").count() > all.matches(" . length (").count());
    let cpp = cues(CPP) + if has_directives { SHAPE } else { 0 };
    let dialect = match java.cmp(&cpp) {
        std::cmp::Ordering::Less => Language::Cpp,
        std::cmp::Ordering::Equal => Language::CFamily,
        std::cmp::Ordering::Greater => Language::Java,
    };
    let typed = shapes(is_typed) + DECISIVE * shapes(is_java_preamble);
    let is_c_like = has_semicolons || has_braces || shapes(is_c_loop) > 0;
    let python = shapes(is_python) + if is_c_like { 0 } else { cues(PYTHON) };
    // Pseudocode borrows from all the others, so what is its own counts for more.
    let pseudocode = 3 * (shapes(is_pseudocode) + cues(PSEUDOCODE))
        + if has_braces || python >= SHAPE {
            0
        } else {
            shapes(is_bare_heading)
                + shapes(has_arrow)
                + usize::from(!has_semicolons && is_headed(text, &lines)) * SHAPE
        };
    // Rust has `let` and Java has `var`, so however often they come they count once.
    let script = shapes(is_javascript) + shapes(declares_untyped).min(SHAPE) + cues(JAVASCRIPT);
    let mut scores = [
        (
            typed
                + if typed > 0 || (is_c_like && script < SHAPE) {
                    java.max(cpp)
                } else {
                    0
                },
            dialect,
        ),
        (script, Language::JavaScript),
        (
            DECISIVE * shapes(is_rust_item) + shapes(is_rust) + 2 * cues(RUST),
            Language::Rust,
        ),
        (python, Language::Python),
        (
            pseudocode + usize::from(all.contains(" ← ") && !is_c_like) * SHAPE,
            Language::Pseudocode,
        ),
    ];
    scores.sort_by_key(|&(score, _)| std::cmp::Reverse(score));
    // A language with far less in its favour would only turn a clear complaint into a misreading.
    let best = scores[0].0;
    let mut likely: Vec<_> = scores
        .iter()
        .filter(|(score, _)| 3 * score > best)
        .map(|&(_, language)| language)
        .collect();
    if likely.is_empty() {
        likely = if is_c_like {
            vec![dialect, Language::JavaScript]
        } else {
            vec![dialect, Language::Python, Language::Pseudocode]
        };
    }
    // A class whose methods have no types may have no other sign of JavaScript.
    if typed == 0 && all.contains(" class ") && !likely.contains(&Language::JavaScript) {
        likely.push(Language::JavaScript);
    }
    Ok(likely)
}
