//! One submission's view: its name, and a tab for its results, its answers and each of its parts.

use labs_document::Block;
use labs_files::text::one_line;
use labs_runner::harness::outcome::Status;
use maud::{Markup, html};

use super::{list, text, two_columns};
use crate::outputs::gallery::Gallery;
use crate::outputs::{answers, feedback};
use crate::results::{Graded, Results};

struct Tab {
    /// What stands for it in the page's address. That of a part has no hyphen.
    key: String,
    label: Markup,
    contents: Markup,
}

/// `notes` are what the summary says of the submission `at`.
pub(super) fn view(
    results: &Results,
    at: usize,
    notes: &[(String, String)],
    gallery: &mut Gallery,
) -> Markup {
    let graded = &results.class[at];
    let mut tabs = vec![Tab {
        key: "all-results".into(),
        label: html! { "Results" },
        contents: html! {
            (text(&feedback::head(results.course, graded), gallery))
            @if !notes.is_empty() { h2 { "Only for you" } (two_columns(["Topic", "Note"], notes, None)) }
            p.quiet { "From " (one_line(&graded.entry.submission.hand_in.source)) }
        },
    }];
    tabs.extend(written(results, graded, gallery));
    if graded.unreadable().is_none() {
        tabs.extend(code(results, graded, gallery));
    }
    html! {
        header {
            div.who {
                h1 tabindex="-1" { bdi { (one_line(&results.names[at])) } }
                span.number { (graded.score.total) " of " (graded.score.max) }
                @for flag in list::flags(results, graded) { span.flag { (flag) } }
                @let ids = list::ids(results, graded).join(", ");
                @if !ids.is_empty() { span.quiet.wide { "ID " bdi { (one_line(&ids)) } } }
            }
            nav aria-label="Students" {
                a href="#students" { "All students" kbd { "Esc" } }
                a rel="prev" { "Previous" kbd { "p" } }
                a rel="next" { "Next" kbd { "n" } }
                span.place.quiet {}
            }
        }
        nav.tabs aria-label="Parts" {
            @for tab in &tabs { a href={ "#s" (at) "/" (tab.key) } data-tab=(tab.key) { (tab.label) } }
            span.quiet.wide { kbd { "←" } kbd { "→" } }
        }
        @for tab in tabs { section data-tab=(tab.key) hidden { (tab.contents) } }
    }
}

fn written(results: &Results, graded: &Graded, gallery: &mut Gallery) -> Option<Tab> {
    let (entry, questions) = (
        &graded.entry,
        results.course.questions_for(&graded.entry.team.parts),
    );
    let contents = html! {
        @for question in &questions {
            @let answer = answers::blocks(entry, question);
            h2 { (one_line(&question.heading)) }
            div data-answer=[(!answer.is_empty()).then_some(&question.name)] {
                @match graded.score.written.iter().find(|it| it.name == question.name) {
                    Some(score) => (text(&feedback::on_answer(score), gallery)),
                    None => @if answer.is_empty() { p { "Not answered." } },
                }
                (text(&answer, gallery))
            }
        }
    };
    (!questions.is_empty()).then(|| Tab {
        key: "all-answers".into(),
        label: html! { "Answers" },
        contents,
    })
}

/// A tab for each part, and one for any other code, such as the student's own tests.
fn code(results: &Results, graded: &Graded, gallery: &mut Gallery) -> Vec<Tab> {
    let entry = &graded.entry;
    let listing = |path: &String| {
        [
            Block::Heading(path.clone()),
            Block::Source(entry.work[path].clone()),
        ]
    };
    let mut tabs = Vec::new();
    for (at, score) in graded.score.parts.iter().enumerate() {
        let mut blocks = feedback::on_part(results.course, graded, at);
        // A part that was never started is only the starter.
        let files = entry
            .files
            .get(&score.name)
            .filter(|_| score.status != Status::NotStarted);
        blocks.extend(files.into_iter().flatten().flat_map(listing));
        tabs.push(Tab {
            key: score.name.clone(),
            label: html! { (list::sign(score)) " " (score.name) },
            contents: text(&blocks, gallery),
        });
    }
    let labs = results.course.labs_of(&entry.team.parts);
    let is_other = |path: &&String| {
        labs.iter().any(|lab| path.starts_with(&lab.path("")))
            && entry.files.values().all(|files| !files.contains(path))
    };
    let others = Vec::from_iter(entry.work.keys().filter(is_other).flat_map(listing));
    tabs.extend((!others.is_empty()).then(|| Tab {
        key: "other-code".into(),
        label: html! { "Other code" },
        contents: text(&others, gallery),
    }));
    tabs
}
