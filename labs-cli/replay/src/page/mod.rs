//! A replay as one page that works offline.

use std::io::{self, Write};

use labs_page::Page;
use maud::{Markup, PreEscaped, html};
use serde::Serialize;

use crate::replay::{Conclusion, Finding, Replay};
use crate::timeline::Timeline;

/// What the script is given.
#[derive(Serialize)]
struct PageData<'a> {
    timeline: &'a Timeline,
    finding: &'a Option<Finding>,
}

impl Replay {
    /// Writes a page, of less than 2 MB, on which to step through the search.
    pub fn write_html(&self, out: &mut dyn Write) -> io::Result<()> {
        let (timeline, finding) = (&self.timeline, &self.finding);
        // A panic's message could otherwise close the script element.
        let data = serde_json::to_string(&PageData { timeline, finding })?.replace('<', "\\u003c");
        let title = self.title.replace('`', "");
        let page = Page {
            title: &format!("Replay of {title}"),
            style: include_str!("replay.css"),
            script: Some(include_str!("replay.js")),
        };
        let body = html! {
            header {
                h1 { (title) }
                p { "It " (self.outcome) "." }
            }
            (self.verdict_box())
            main { (player()) (self.side_panel()) }
            noscript { "Allow JavaScript to step through the search." }
            script #data type="application/json" { (PreEscaped(data)) }
        };
        writeln!(out, "{}", page.around(body))
    }

    fn verdict_box(&self) -> Markup {
        let class = match self.conclusion() {
            Conclusion::Right => "right",
            Conclusion::Wrong => "wrong",
            Conclusion::Unfinished => "unfinished",
        };
        html! {
            section #verdict class=(class) {
                p { (with_code(self.verdict())) }
                @if self.finding.is_some() {
                    button #jump title="F" { "Jump to it" }
                }
            }
        }
    }

    fn side_panel(&self) -> Markup {
        html! {
            section #side {
                h2 { "Search tree near this step" }
                svg #tree role="img" aria-label="Each bar is a square, below the one that led to it" {}
                h2 { "Depth over the whole search" }
                svg #plot role="img" aria-label="The depth of the search at each step" {}
                p #gaps .quiet hidden { "The striped steps are left out, to keep this page small." }
                table {
                    tr { td {} th scope="col" { "hops" } th scope="col" { "backtracks" } }
                    @for [name, hops, backtracks] in self.table() {
                        tr { th scope="row" { (name) } td { (hops) } td { (backtracks) } }
                    }
                }
                @for note in &self.notes {
                    p .quiet { "Note: " (with_code(note)) }
                }
            }
        }
    }
}

fn player() -> Markup {
    html! {
        section #player {
            svg #board role="img" aria-label="The board at this step" {}
            p #status role="status" { b #step {} " " span #caption {} " " em #skipped {} }
            p #legend {}
            input #slider type="range" min="0" value="0" aria-label="Step";
            p #jumps .quiet hidden {}
            div #controls {
                button #first title="Home" { "Start" }
                button #back title="Left arrow" { "Back" }
                button #play title="Space" { "Play" }
                button #forward title="Right arrow" { "Step" }
                button #last title="End" { "End" }
                select #speed aria-label="Steps a second" {
                    @for speed in [2, 8, 60, 1000] {
                        option value=(speed) selected[speed == 8] { (speed) " / s" }
                    }
                }
            }
            p #keys .quiet {
                kbd { "Space" } " plays or pauses, " kbd { "←" } " " kbd { "→" } " step, "
                kbd { "Home" } " " kbd { "End" } " go to the ends, and " kbd { "F" }
                " goes to the mistake."
            }
        }
    }
}

/// Sets what stands between backticks as code.
fn with_code(sentence: &str) -> Markup {
    html! {
        @for (index, piece) in sentence.split('`').enumerate() {
            @if index % 2 == 1 { code { (piece) } } @else { (piece) }
        }
    }
}
