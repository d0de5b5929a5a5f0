//! Points into the pasted text.

use annotate_snippets::renderer::DecorStyle;
use annotate_snippets::{AnnotationKind, Renderer, Snippet};
use complexity_syntax::{Diagnostic, Span};

const MAX_QUOTE: usize = 60;

pub(crate) enum Level {
    /// The caller adds the word "error".
    Error,
    Named(&'static str),
}

/// The reason, and under it the line that it is about with the place marked.
pub(crate) fn point_at(text: &str, diagnostic: &Diagnostic, level: Level) -> String {
    let (line, column) = position(text, &diagnostic.span);
    let heading = if let Level::Named(name) = level {
        format!("{name}: ")
    } else {
        String::new()
    };
    if diagnostic.span.is_empty() {
        return format!("{heading}{}", diagnostic.reason);
    }
    let start = text[..diagnostic.span.start]
        .rfind('\n')
        .map_or(0, |at| at + 1);
    let source = text[start..].lines().next().unwrap_or("");
    let mark = AnnotationKind::Primary
        .span(diagnostic.span.start - start..(diagnostic.span.end - start).min(source.len()));
    let snippet = Snippet::source(source).line_start(line).annotation(mark);
    let group =
        annotate_snippets::Group::with_level(annotate_snippets::Level::ERROR).element(snippet);
    let picture = Renderer::plain()
        .decor_style(DecorStyle::Ascii)
        .term_width(100)
        .render(&[group]);
    format!(
        "{heading}line {line}, column {column}: {}\n{picture}",
        diagnostic.reason
    )
}

/// The line and the column, both from 1.
pub(crate) fn position(text: &str, span: &Span) -> (usize, usize) {
    let before = &text[..span.start];
    (
        before.matches('\n').count() + 1,
        before
            .chars()
            .rev()
            .take_while(|&letter| letter != '\n')
            .count()
            + 1,
    )
}

/// The text of `span` on one short line, with nothing in it that a terminal or XML would obey.
pub(crate) fn quote(text: &str, span: &Span) -> String {
    let words = text[span.clone()]
        .trim_end_matches(':')
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ");
    let is_unsafe = |letter: char| {
        letter.is_control()
            || matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
    };
    let mut letters = words.chars().map(|letter| {
        if is_unsafe(letter) {
            '\u{fffd}'
        } else {
            letter
        }
    });
    let short: String = letters.by_ref().take(MAX_QUOTE).collect();
    if letters.next().is_some() {
        short + "…"
    } else {
        short
    }
}

/// What a size stands for. A formula is quoted, since the code may have an `m` of its own.
pub(crate) fn size_in_words(name: &str) -> String {
    if name.contains(" − ") {
        format!("`{name}`")
    } else {
        name.into()
    }
}
