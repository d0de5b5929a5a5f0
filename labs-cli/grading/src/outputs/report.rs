//! `report.html`: the whole class on one page, with no script. What is folded away costs a browser
//! nothing to lay out, so it stays quick for a large class.

use labs_document::{Block, Document};
use labs_files::text::{one_line, plain_words, printable};
use labs_page::Page;
use labs_runner::harness::outcome::Status;
use maud::{Markup, html};

use super::answers::by_question;
use super::gallery::Gallery;
use super::summary::{Summary, Table};
use crate::folder::ALIKE_FILE;
use crate::points::rounded;
use crate::results::{Graded, PartScore, Results};

const STYLE: &str = include_str!("report.css");

/// The spread of scores has a bar for each tenth of the maximum.
const BARS: usize = 10;

/// A longer table starts folded.
const OPEN_ROWS: usize = 12;

/// Of a longer file or answer, only this many characters are shown.
const LONGEST_TEXT: usize = 30_000;

/// The class of style for each kind of result, and what it means.
const TONES: [(&str, &str); 4] = [
    ("full", "all points"),
    ("some", "some"),
    ("none", "none"),
    ("blank", "not started"),
];

pub(super) fn page(
    results: &Results,
    summary: &Summary,
    letters: &[Document],
    gallery: &mut Gallery,
) -> String {
    let title = one_line(&results.title());
    let questions = by_question(results);
    let mut by_name: Vec<usize> = (0..results.class.len()).collect();
    by_name.sort_by_cached_key(|&at| plain_words(&results.class[at].entry.team.name()));
    let page = Page {
        title: &format!("Class report: {title}"),
        style: STYLE,
        script: None,
    };
    let body = html! {
        nav {
            a href="#scores" { "Scores" }
            a href="#decisions" { "Decisions" }
            a href="#parts" { "Parts" }
            @if !questions.is_empty() { a href="#answers" { "Answers" } }
            a href="#students" { "Students" }
        }
        h1 { (title) }
        p.quiet { "For the instructor only: it holds the model answers and everyone's work." }
        @for remark in &summary.remarks { p { (one_line(remark)) } }
        h2 #scores { "Spread of scores" }
        (spread(&results.class))
        h2 #decisions { "What needs a decision" }
        @if summary.attention.is_empty() { p { "Nothing." } }
        @for table in &summary.attention { (attention(table, &results.class)) }
        @if !results.likeness.pairs.is_empty() {
            p { a href=(ALIKE_FILE) { "The similar submissions, side by side" } }
        }
        h2 #parts { "Parts" }
        (parts(results, &summary.parts))
        @if !summary.failures.rows.is_empty() {
            h3 { (summary.failures.title) }
            (two_columns(summary.failures.headings, &summary.failures.rows, &[]))
        }
        @if !questions.is_empty() { h2 #answers { "Written answers" } }
        @for (heading, blocks) in &questions {
            details {
                summary { (one_line(heading)) }
                div.inside {
                    @for block in blocks {
                        @if let Block::Picture(picture) = block { (gallery.show(picture)) }
                        @else { (text(std::slice::from_ref(block))) }
                    }
                }
            }
        }
        h2 #students { "Students" }
        @for at in by_name { (student(results, at, &letters[at])) }
    };
    page.around(body)
}

fn spread(class: &[Graded]) -> Markup {
    let scores = class.iter().filter(|it| it.has_grade()).map(|it| &it.score);
    let percents = scores
        .filter(|it| it.max > 0.0)
        .map(|it| 100.0 * it.total / it.max);
    let mut percents: Vec<f64> = percents.collect();
    percents.sort_by(f64::total_cmp);
    let (count, width) = (percents.len(), 100 / BARS);
    if count == 0 {
        return html! { p { "No submission has a grade." } };
    }
    let mut bars = [0; BARS];
    for percent in &percents {
        bars[(rounded(*percent) as usize / width).min(BARS - 1)] += 1;
    }
    let tallest = bars.into_iter().max().unwrap_or(1);
    let mean = percents.iter().sum::<f64>() / count as f64;
    let median = (percents[(count - 1) / 2] + percents[count / 2]) / 2.0;
    let (lowest, highest) = (percents[0], percents[count - 1]);
    html! {
        p { (format!("Mean {mean:.0}%, median {median:.0}%, from {lowest:.0}% to {highest:.0}%.")) }
        div.spread {
            @for (at, bar) in bars.into_iter().enumerate() {
                div {
                    b { (bar) }
                    i style={ "height:" (100 * bar / tallest) "px" } {}
                    span {
                        (at * width)
                        @if at + 1 == BARS { "%+" } @else { "–" ((at + 1) * width - 1) }
                    }
                }
            }
        }
    }
}

fn attention(table: &Table, class: &[Graded]) -> Markup {
    html! {
        details open[table.rows.len() <= OPEN_ROWS] {
            summary { (table.title) " (" (table.rows.len()) ")" }
            div.inside { (two_columns(table.headings, &table.rows, class)) }
        }
    }
}

/// A left cell that names one of `class` leads to it.
fn two_columns(headings: [&str; 2], rows: &[(String, String)], class: &[Graded]) -> Markup {
    html! {
        table {
            tr { @for heading in headings { th { (heading) } } }
            @for (left, right) in rows {
                tr {
                    td {
                        @match class.iter().position(|graded| graded.entry.id() == left) {
                            Some(at) => a href={ "#s" (at) } { (one_line(left)) },
                            None => (one_line(left)),
                        }
                    }
                    td { (one_line(right)) }
                }
            }
        }
    }
}

/// The class of style for a part's result.
fn tone(score: &PartScore) -> &'static str {
    match score.status {
        _ if score.points >= score.max && score.max > 0.0 => "full",
        _ if score.points > 0.0 => "some",
        Status::Passed => "full",
        Status::NotStarted => "blank",
        _ => "none",
    }
}

fn parts(results: &Results, table: &Table) -> Markup {
    let readable = || results.class.iter().filter(|it| it.unreadable().is_none());
    html! {
        table {
            tr { th { "Part" } th { "Mean" } th { "Points" } th { "Results" } }
            @for (name, statuses) in &table.rows {
                @let scores = readable().flat_map(|it| &it.score.parts).filter(|it| it.name == *name);
                @let scores = scores.collect::<Vec<_>>();
                @let mean = scores.iter().map(|it| it.points).sum::<f64>() / scores.len() as f64;
                tr {
                    td { (name) }
                    td.number { (rounded(mean)) " of " (scores[0].max) }
                    td {
                        div.shares {
                            @for (kind, _) in TONES {
                                @let count = scores.iter().filter(|it| tone(it) == kind).count();
                                i class=(kind) style={ "flex:" (count) } {}
                            }
                        }
                    }
                    td { (statuses) }
                }
            }
        }
        p.quiet { @for (kind, meaning) in TONES { i.dot.(kind) {} " " (meaning) " " } }
    }
}

fn student(results: &Results, at: usize, letter: &Document) -> Markup {
    let graded = &results.class[at];
    let (entry, score) = (&graded.entry, &graded.score);
    let name = entry.team.name();
    // A part that was never started is only the starter.
    let started = score
        .parts
        .iter()
        .filter(|it| it.status != Status::NotStarted);
    let files = started
        .filter_map(|part| entry.files.get(&part.name))
        .flatten();
    let own_tests = results
        .course
        .labs_of(results.parts)
        .into_iter()
        .map(|lab| lab.own_tests_file());
    let shown: Vec<String> = files.cloned().chain(own_tests).collect();
    html! {
        details.student {
            summary {
                span.name {
                    bdi { (one_line(&name)) }
                    @if name != entry.id() { " " bdi.quiet { (one_line(entry.id())) } }
                }
                @if graded.unreadable().is_some() { span.flag { "unreadable" } }
                @if graded.lateness.is_late { span.flag { "late" } }
                span.dots {
                    @for part in &score.parts {
                        i.dot.(tone(part)) title={ (part.name) ": " (part.status.in_words()) } {}
                    }
                }
                span.number { (score.total) " of " (score.max) }
            }
            div.inside id={ "s" (at) } {
                p.quiet { "From " (one_line(&entry.submission.hand_in.source)) }
                (text(&letter.blocks))
                @for (path, source) in entry.work.iter().filter(|(path, _)| shown.contains(path)) {
                    h4 { "Code: " (one_line(path)) }
                    (verbatim(source))
                }
            }
        }
    }
}

fn text(blocks: &[Block]) -> Markup {
    html! {
        @for block in blocks {
            @match block {
                Block::Chapter(text) | Block::Heading(text) | Block::Subheading(text) => h4 { (one_line(text)) },
                Block::Paragraph(text) | Block::Question(text) => p { (one_line(text)) },
                Block::Answer(text) | Block::Source(text) | Block::Verbatim(text) => (verbatim(text)),
                Block::Picture(picture) => p { (one_line(&picture.name)) },
                Block::Table([left, right], rows) => (two_columns([left, right], rows, &[])),
            }
        }
    }
}

fn verbatim(text: &str) -> Markup {
    let end = text.char_indices().nth(LONGEST_TEXT).map(|(end, _)| end);
    html! {
        pre { (printable(text[..end.unwrap_or(text.len())].trim_end())) }
        @if end.is_some() { p.quiet { "Only its first " (LONGEST_TEXT) " characters are shown." } }
    }
}
