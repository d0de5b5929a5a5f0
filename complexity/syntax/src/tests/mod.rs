//! The tree that each kind of text gives, and what holds of every text.

mod show;

use rstest::rstest;

use super::tree::Tree;
use super::{MAX_BYTES, parse, walk};
use crate::{Diagnostic, Span};

/// The heading, the text and the expected outcome of each case.
fn cases() -> Vec<(String, String, String)> {
    let file = include_str!("cases.txt").replace("\r\n", "\n");
    let case = |case: &str| {
        let (heading, rest) = case.split_once('\n').unwrap();
        let (text, expected) = rest.split_once("\n==> ").unwrap();
        (
            heading.into(),
            text.replace("<CR>", "\r"),
            expected.trim().into(),
        )
    };
    file.split("\n### ").skip(1).map(case).collect()
}

fn outcome(text: &str) -> String {
    match parse(text) {
        Ok(tree) => format!("{:?}: {}", tree.language, show::body(&tree.body)),
        Err(Diagnostic { reason, span }) => {
            let place = text[span.start..].split_whitespace().next().unwrap_or("");
            format!("{} @ {place}", reason.split("; ").next().unwrap())
        }
    }
}

#[test]
fn each_text_gives_its_tree_or_its_refusal() {
    for (heading, text, expected) in cases() {
        assert_eq!(outcome(&text), expected, "{heading}");
    }
}

#[rstest]
#[case::windows_lines(|text: &str| text.replace('\n', "\r\n"))]
#[case::byte_order_mark(|text: &str| format!("\u{feff}{text}\n\n"))]
#[case::no_break_spaces(|text: &str| text.replace("  ", "\u{a0}\u{a0}"))]
#[case::trailing_spaces(|text: &str| text.replace('\n', "  \n"))]
#[case::indented(|text: &str| format!("    {}", text.replace('\n', "\n    ")))]
#[case::double_spaced(|text: &str| text.replace('\n', "\n\n"))]
fn the_way_that_a_text_was_saved_does_not_change_its_tree(#[case] saved: fn(&str) -> String) {
    for (heading, text, expected) in cases().iter().filter(|case| !case.0.starts_with("refused")) {
        assert_eq!(&outcome(&saved(text)), expected, "{heading}");
    }
}

fn spans(tree: &Tree) -> Vec<Span> {
    let mut spans = Vec::new();
    walk::each_stmt(&tree.body, &mut |stmt| spans.push(stmt.span.clone()));
    walk::each_expr(&tree.body, &mut |expr| spans.push(expr.span.clone()));
    spans
}

/// A call is put between each two words of each case that has no comment, string, type, macro or prose for
/// it to fall into. It is refused, or it is in the tree as a call or as words.
#[test]
fn a_stray_call_is_never_dropped() {
    const CALL: &str = "stray(9)";
    for (heading, text, _) in cases() {
        let has_idle_text = heading.starts_with("paste")
            || text.contains(['#', '"', '`', '▷', ':', '?'])
            || text.contains("macro_rules")
            || text.contains("template <")
            || text.contains("//")
            || text.contains("/*");
        for (at, _) in text.match_indices([' ', '\n']).filter(|_| !has_idle_text) {
            let changed = format!("{} {CALL}{}", &text[..at], &text[at..]);
            let shown = outcome(&changed);
            let is_kept =
                parse(&changed).is_err() || shown.contains("stray") || shown.contains("WORDS");
            assert!(is_kept, "{heading}:\n{changed}\n{shown}");
        }
    }
}

#[test]
fn damaged_text_never_panics_or_points_outside_itself() {
    let texts: Vec<Vec<char>> = cases()
        .iter()
        .map(|case| case.1.chars().collect())
        .collect();
    let mut random = fastrand::Rng::with_seed(14);
    let mut stretch = |text: &[char]| {
        let start = random.usize(..text.len());
        start..text.len().min(start + random.usize(..12))
    };
    for (first, second) in texts
        .iter()
        .flat_map(|first| texts.iter().map(move |second| (first, second)))
    {
        let mut letters = first.clone();
        letters.splice(stretch(first), second[stretch(second)].iter().copied());
        let text = String::from_iter(letters);
        for span in
            parse(&text).map_or_else(|diagnostic| vec![diagnostic.span], |tree| spans(&tree))
        {
            assert!(text.get(span.clone()).is_some(), "{span:?} in {text}");
        }
    }
}

/// Each is a start, something to repeat, a middle, and something to repeat as often.
#[rstest]
#[case("int x = ", "(", "1", ")")]
#[case("int x = ", "-~", "1", "")]
#[case("int x = 1", "", "", " + 1")]
#[case("int x = a", "", "", "[0].b()")]
#[case("int x = ", "a ? b : ", "1", "")]
#[case("int x = ", "(int) ", "1", "")]
#[case("int x = ", "[&]() { return ", "1", "; }")]
#[case("int f() { ", "if (a) b++; else ", "c++; }", "")]
#[case("", "vector<", "int", ">")]
#[case("int ", "*", "p;", "")]
#[case("int a", "", "", "[]")]
#[case("", "class A { ", "", "}")]
#[case("String f = ", "x -> ", "1", "")]
#[case("const f = ", "x => ", "1", "")]
#[case("const s = ", "`${", "1", "}`")]
#[case("let f: ", "() => ", "number", "")]
#[case("def f():\n  x = ", "lambda: ", "1", "")]
#[case("def f():\n  x = ", "not ", "1", "")]
#[case("def f():\n  x = ", "2 ** ", "1", "")]
#[case("def f():\n  x = ", "(0 < ", "1", " < 2)")]
#[case("def f():\n  x = [1 ", "for a in b ", "]", "")]
#[case("fn f() { ", "|| ", "1 }", "")]
#[case("fn f() { ", "return ", "1 }", "")]
#[case("fn f() { ", "if ", "a", " { b }")]
#[case("fn f(x: ", "*const ", "u8) {}", "")]
#[case("", "for i ← 1 to n do ", "x ← 1", "")]
#[case("", "begin ", "x ← 1", " end")]
#[case("while a do x ← ", "log ", "n", "")]
fn no_depth_of_nesting_overflows_a_small_stack(
    #[case] start: &str,
    #[case] before: &str,
    #[case] middle: &str,
    #[case] after: &str,
) {
    let text = |times: usize| {
        format!(
            "{start}{}{middle}{}",
            before.repeat(times),
            after.repeat(times)
        )
    };
    let most = (MAX_BYTES - 100) / (before.len() + after.len());
    let texts = [20, 45, 190, most].map(text);
    let read = move || texts.map(|text| parse(&text).is_ok_and(|tree| spans(&tree).len() > 9));
    let is_read = std::thread::Builder::new()
        .stack_size(1 << 20)
        .spawn(read)
        .unwrap()
        .join()
        .unwrap();
    assert!(!is_read[3]);
}
