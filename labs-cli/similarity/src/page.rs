//! The pairs as one page, with the matching code side by side.

use std::ops::Range;

use labs_page::Page;
use maud::{Markup, html};

use crate::class::Kind;
use crate::report::{CAUTION, Comparison, Match, Pair, Side};

/// Later pairs are only listed, so that the page stays quick to open.
const MOST_SHOWN: usize = 300;

impl Comparison {
    /// One file that works offline and runs no script.
    pub fn to_html(&self) -> String {
        let pairs = || (1..).zip(&self.pairs);
        let page = Page {
            title: "Similar submissions",
            style: include_str!("page.css"),
            script: None,
        };
        let body = html! {
            h1 { "Similar submissions" }
            p { strong { (self.headline()) } " " (CAUTION) }
            p.quiet {
                "A percentage is how much of the shorter answer the other has too, "
                "whatever the names, layout and order. Shared comments and names raise it. The starter, short parts, partners "
                "and what much of the class wrote alike do not count."
            }
            ol {
                @for (number, pair) in pairs() {
                    li {
                        a href=[(number <= MOST_SHOWN).then(|| format!("#pair-{number}"))] { (names(pair)) }
                        ": " (pair.tasks())
                    }
                }
            }
            @if self.pairs.len() > MOST_SHOWN {
                p { "Only the first " (MOST_SHOWN) " pairs are shown side by side." }
            }
            @for note in &self.notes { p.quiet { (note) } }
            @for (number, pair) in pairs().take(MOST_SHOWN) {
                section id={ "pair-" (number) } {
                    h2 { (number) ". " (names(pair)) }
                    @for found in &pair.matches { (side_by_side(pair, found)) }
                }
            }
        };
        page.around(body)
    }
}

fn names(pair: &Pair) -> Markup {
    html! { bdi { (pair.a) } " and " bdi { (pair.b) } }
}

fn side_by_side(pair: &Pair, found: &Match) -> Markup {
    let [a, b] = &found.sides;
    html! {
        h3 { (found.task) ": " (format!("{:.0}%", 100.0 * found.share)) " alike" }
        p.quiet {
            "Shaded lines have a match on the other side."
            @if !a.worded.is_empty() {
                " So do the " mark { "underlined" } " comments and names, which few others have."
            }
        }
        div.sides.prose[found.kind == Kind::Prose] {
            h4 { bdi { (pair.a) } }
            h4 { bdi { (pair.b) } }
            @for (left, right) in a.sections.iter().zip(&b.sections) {
                (excerpt(a, left.clone()))
                (excerpt(b, right.clone()))
            }
        }
        @if found.kind == Kind::Code {
            details {
                summary { "Both answers in full, with their comments" }
                div.sides { (excerpt(a, 0..usize::MAX)) (excerpt(b, 0..usize::MAX)) }
            }
        }
    }
}

fn excerpt(side: &Side, lines: Range<usize>) -> Markup {
    let starts = side.text.lines().scan(0, |next, line| {
        let start = std::mem::replace(next, *next + line.len() + 1);
        Some((start, line))
    });
    html! {
        pre {
            @for (at, (start, line)) in starts.enumerate().take(lines.end).skip(lines.start) {
                span.same[side.marked.contains(&at)] data-line=(at + 1) { (worded(side, start, line)) }
            }
        }
    }
}

/// The `line` that starts at the byte `start`, with its shared wording marked.
fn worded(side: &Side, start: usize, line: &str) -> Markup {
    let letters = line.char_indices();
    let letters = Vec::from_iter(letters.map(|(at, it)| (side.worded.contains(&(start + at)), it)));
    html! {
        @for run in letters.chunk_by(|a, b| a.0 == b.0) {
            @let text = String::from_iter(run.iter().map(|(_, letter)| letter));
            @if run[0].0 { mark { (text) } } @else { (text) }
        }
    }
}
