//! Reads and solves a recurrence that is typed as such.
//!
//! The text is made `plain` and split (`token`, `words`, `phrase`). Its mathematics is read into
//! trees (`parser`, `formula`), and every part of it becomes a `statement` or prose, or is refused.
//! The statements make a `system`, whose `rule` has calls and work with a `leading` term. The
//! `answer` is the solver's, once the `values` bear it out.

mod answer;
mod formula;
mod leading;
mod parser;
mod phrase;
mod plain;
mod rule;
mod statement;
mod system;
mod token;
mod values;
mod words;

use complexity_syntax::Diagnostic;
use complexity_syntax::MAX_BYTES;
use complexity_syntax::tree::{StmtKind, Tree};
use complexity_syntax::walk::each_stmt;

pub(crate) use complexity_math::recurrence::{Argument, Call, Recurrence, Solution, Times};
pub(crate) use complexity_math::{Growth, Rate, Term};

use self::plain::is_among;
use self::statement::Statements;
use self::system::System;
use self::words::Head;
use crate::answer::Finding;
use crate::place::quote;

/// The limit on the symbols in all the equations.
const MAX_TOKENS: usize = 400;
/// What floating point may be off by.
const ROUNDING: f64 = 1e-9;
/// Names of more than one letter that stand for a cost.
const COSTS: &str =
    "time runtime cost steps work ops operations calls comparisons compares swaps moves span tn";
/// A line that starts with one of these belongs to a program.
const CODE_WORDS: &str = "while do repeat loop foreach until def fn return print int void public static var const end endfor next \
    procedure function";

/// The answer to a recurrence, or why there is none.
type Solved = Result<Finding, Diagnostic>;

/// `None` unless `text` is a recurrence, and an error if it is one that cannot be read.
///
/// `code` is the same text as a program, if it can be read as one.
pub(crate) fn read(text: &str, code: Option<&Tree>) -> Option<Result<Solved, Diagnostic>> {
    if text.len() > MAX_BYTES || code.is_some_and(has_control) || text.lines().any(is_code) {
        return None;
    }
    let tokens = token::tokens(text);
    let head = Head::find(&tokens).filter(|head| !(head.is_indexed && code.is_some()))?;
    match Statements::read(&phrase::sentences(head.resolve(&tokens))) {
        Ok(statements) => Some(Ok(solve(text, &head, statements))),
        Err(refusal) => code.is_none().then_some(Err(refusal)),
    }
}

fn solve(text: &str, head: &Head, statements: Statements) -> Solved {
    if head.name.chars().count() > 1 && !is_among(COSTS, &head.name.to_lowercase()) {
        let reason = "this defines a value, which is not the time that it takes to compute; \
            paste the function as code, or write its cost as T(n)";
        return Err(Diagnostic::new(&head.span, reason));
    }
    let system = System::new(&statements.all, &head.span)?;
    let mut finding = answer::answer(&system, head)?;
    let mut skipped = [statements.prose, system.claims].concat();
    skipped.sort_by_key(|span| span.start);
    let quotes: Vec<_> = skipped
        .iter()
        .map(|span| format!("`{}`", quote(text, span)))
        .collect();
    if !quotes.is_empty() {
        finding.assumptions.push(format!(
            "Taken as prose, and not used: {}.",
            quotes.join(", ")
        ));
    }
    Ok(finding)
}

fn has_control(code: &Tree) -> bool {
    let mut is_found = false;
    each_stmt(&code.body, &mut |stmt| {
        is_found |= matches!(stmt.kind, StmtKind::Loop(_) | StmtKind::Function(_))
    });
    is_found
}

/// Whether a line is from a program, even one that cannot be read. `for n > 1` is not.
fn is_code(line: &str) -> bool {
    let words: Vec<_> = line
        .split(|letter: char| !letter.is_alphabetic())
        .filter(|word| !word.is_empty())
        .collect();
    match words[..] {
        ["for" | "For" | "FOR", ..] => {
            line.matches(';').count() > 1
                || words
                    .iter()
                    .take(4)
                    .any(|word| is_among("each in to downto", word))
        }
        [first, ..] => is_among(CODE_WORDS, first) && line.trim_start().starts_with(first),
        [] => false,
    }
}
