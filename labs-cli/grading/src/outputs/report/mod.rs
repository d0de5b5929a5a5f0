//! `report.html`: the class on one page, with a list to search and a view of each submission.
//!
//! Each view waits in a `<template>`, which costs a browser nothing to lay out, so the page stays
//! quick for a large class. `report.js` shows one at a time.

mod list;
mod overview;
mod student;

use std::collections::BTreeMap;

use labs_document::Block;
use labs_files::text::{one_line, printable};
use labs_page::Page;
use maud::{Markup, html};

use super::gallery::Gallery;
use super::summary::{Summary, Table};
use crate::folder::ALIKE_FILE;
use crate::results::Results;

/// A longer table starts folded.
const OPEN_ROWS: usize = 12;

/// Of a longer file or answer, only this many characters are shown.
const LONGEST_TEXT: usize = 30_000;

/// The place in the class of the submission that each name leads to.
struct Links<'a>(BTreeMap<&'a str, usize>);

impl<'a> Links<'a> {
    fn new(results: &'a Results) -> Links<'a> {
        let (class, mut places) = (|| results.class.iter().enumerate(), BTreeMap::new());
        // A student's own submission comes after any that only names them, and so wins.
        for is_credited in [false, true] {
            for (at, graded) in class() {
                let members = graded.entry.team.members.iter();
                let members = members.filter(|it| it.gets_grade() == is_credited);
                places.extend(members.map(|it| (&*it.name, at)));
            }
        }
        places.extend(results.names.iter().map(String::as_str).zip(0..));
        Links(places)
    }
}

/// `again` is the command that grades the class again.
pub(super) fn page(
    results: &Results,
    summary: &Summary,
    again: &str,
    gallery: &mut Gallery,
) -> String {
    let (title, links) = (one_line(&results.title()), Links::new(results));
    let questions = results.course.questions_for(results.parts);
    let mut notes = vec![Vec::new(); results.class.len()];
    for table in &summary.attention {
        for (who, note) in &table.rows {
            if let Some(&at) = links.0.get(&**who) {
                notes[at].push((table.title.clone(), format!("{who}: {note}")));
            }
        }
    }
    let page = Page {
        title: &format!("Class report: {title}"),
        style: include_str!("report.css"),
        script: Some(include_str!("report.js")),
    };
    let body = html! {
        main #class {
            nav aria-label="Sections" {
                a href="#students" { "Students" }
                a href="#scores" { "Scores" }
                a href="#decisions" { "Decisions" }
                a href="#parts" { "Parts" }
                @if !questions.is_empty() { a href="#answers" { "Answers" } }
            }
            h1 { (title) }
            p.quiet { "For the instructor only: it holds the model answers and everyone's work." }
            noscript { p { "Searching, and each student's view, need JavaScript." } }
            @for remark in &summary.remarks { p { (with_code(remark)) } }
            p { "To grade again, run " code #again { (printable(again)) } }
            h2 #scores { "Spread of scores" }
            (overview::spread(&results.class))
            h2 #decisions { "What needs a decision" }
            @if summary.attention.is_empty() { p { "Nothing." } }
            @for table in &summary.attention { (attention(table, &links)) }
            @if !results.similar_pairs.pairs.is_empty() {
                p { a href=(ALIKE_FILE) { "The similar submissions, side by side" } }
            }
            h2 #parts { "Parts" }
            (overview::parts(results))
            @if !summary.failures.rows.is_empty() {
                h3 { (summary.failures.title) }
                (two_columns(summary.failures.headings, &summary.failures.rows, None))
            }
            @if !questions.is_empty() { h2 #answers { "Written answers" } }
            @for question in questions { (overview::question(results, question)) }
            h2 #students { "Students" }
            (list::students(results))
        }
        main #view hidden {}
        @for (at, notes) in notes.iter().enumerate() {
            template id={ "view-" (at) } { (student::view(results, at, notes, gallery)) }
        }
    };
    page.around(body)
}

fn attention(table: &Table, links: &Links) -> Markup {
    html! {
        details open[table.rows.len() <= OPEN_ROWS] {
            summary { (table.title) " (" (table.rows.len()) ")" }
            div.inside { (two_columns(table.headings, &table.rows, Some(links))) }
        }
    }
}

/// A left cell that is one of `links` leads to its submission.
fn two_columns(headings: [&str; 2], rows: &[(String, String)], links: Option<&Links>) -> Markup {
    html! {
        table.pairs {
            tr { @for heading in headings { th { (heading) } } }
            @for (left, right) in rows {
                tr {
                    td {
                        @match links.and_then(|links| links.0.get(&**left)) {
                            Some(at) => a href={ "#s" (at) } { bdi { (one_line(left)) } },
                            None => bdi { (one_line(left)) },
                        }
                    }
                    td { (with_code(right)) }
                }
            }
        }
    }
}

/// One line of text, in which whatever stands between backticks is code.
fn with_code(text: &str) -> Markup {
    html! {
        @for (at, piece) in one_line(text).split('`').enumerate() {
            @if at % 2 == 1 { code { (piece) } } @else { (piece) }
        }
    }
}

fn text(blocks: &[Block], gallery: &mut Gallery) -> Markup {
    html! {
        @for block in blocks {
            @match block {
                Block::Chapter(text) | Block::Heading(text) | Block::Subheading(text) => h2 { (one_line(text)) },
                Block::Paragraph(text) => p { (one_line(text)) },
                Block::Question(text) | Block::Answer(text) => p { (with_code(text)) },
                Block::Source(text) => (verbatim(text, "rust")),
                Block::Verbatim(text) => (verbatim(text, "plain")),
                Block::Picture(picture) => (gallery.show(picture)),
                Block::Table([left, right], rows) => (two_columns([left, right], rows, None)),
            }
        }
    }
}

fn verbatim(text: &str, class: &str) -> Markup {
    let end = text.char_indices().nth(LONGEST_TEXT).map(|(end, _)| end);
    html! {
        // A browser drops the first line break in a `pre`, and the line numbers would be off.
        pre class=(class) { "\n" (printable(text[..end.unwrap_or(text.len())].trim_end())) }
        @if end.is_some() { p.quiet { "Only its first " (LONGEST_TEXT) " characters are shown." } }
    }
}
