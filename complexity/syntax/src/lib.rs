//! Parses pasted text into one typed [`tree`], whatever its language.
//!
//! What is around the code is set aside (`paste`), its `language` is told from cues, and it is
//! split into tokens (`lex`). One `parser` then reads them. All languages share its grammar of
//! operators (`operator`, `expression`) and of calls and brackets (`postfix`); each family adds its own
//! statements and operands (`braces`, `python`, `rust`, `pseudocode`).
//!
//! Every token is either in the tree or known to have no effect on a run. Anything else is refused,
//! at its place.

mod braces;
mod build;
mod expression;
mod finish;
mod language;
mod lex;
mod operator;
mod parser;
mod paste;
mod phrase;
mod postfix;
mod pseudocode;
mod python;
mod rust;
mod span;
#[cfg(test)]
mod tests;
mod token;
pub mod tree;
pub mod walk;

use parser::Parser;
use paste::Page;
use paste::typeset::Plain;
use tree::{Language, StmtKind, Tree};

pub use span::{Diagnostic, Span};

/// The longest text that is read, in bytes.
pub const MAX_BYTES: usize = 64_000;
/// How deep brackets, statements and types may nest.
const MAX_DEPTH: usize = 48;
/// How many operators may stand above any operand.
const MAX_HEIGHT: usize = 200;

type Parsed<T> = Result<T, Diagnostic>;

fn too_deep(span: &Span) -> Diagnostic {
    Diagnostic::new(
        span,
        format!("this is nested more than {MAX_DEPTH} deep; paste a smaller part"),
    )
}

/// Fails, with the place and the reason, if the text is not code that can be read.
pub fn parse(text: &str) -> Result<Tree, Diagnostic> {
    let refusal = |reason: String| Diagnostic::new(&(0..0), reason);
    if text.len() > MAX_BYTES {
        let limit = MAX_BYTES / 1000;
        return Err(refusal(format!(
            "the text is over the limit of {limit} kB; paste a smaller part"
        )));
    }
    let page = Page::new(text);
    let plain = Plain::new(&page.code);
    let languages = language::candidates(&plain.text).map_err(|name| {
        refusal(format!(
            "this looks like {name}, which is not read; rewrite it in {LANGUAGES}"
        ))
    })?;
    let mut attempts = languages
        .into_iter()
        .map(|language| parse_as(&page, &plain, language));
    let likeliest = attempts.next().unwrap_or_else(|| Err(no_code()));
    likeliest.or_else(|complaint| attempts.find(Result::is_ok).unwrap_or(Err(complaint)))
}

const LANGUAGES: &str = "C, C++, Java, JavaScript, Python, Rust or pseudocode";

fn no_code() -> Diagnostic {
    Diagnostic::new(
        &(0..0),
        format!("there is no code here; paste a loop or a function in {LANGUAGES}"),
    )
}

fn parse_as(page: &Page, plain: &Plain, language: Language) -> Parsed<Tree> {
    let mut remarks = page.remarks.clone();
    let tokens = lex::lex(page, plain, language, &mut remarks)?;
    let mut parser = Parser::new(&tokens, &page.code, language, remarks);
    let body = match language {
        Language::CFamily | Language::Cpp | Language::Java | Language::JavaScript => {
            parser.braces_file()
        }
        Language::Python => parser.python_file(),
        Language::Rust => parser.rust_file(),
        Language::Pseudocode => parser.pseudocode_file(),
    }?;
    let body = finish::gather_classes(body);
    finish::refuse_formulas(&body)?;
    if language != Language::Rust {
        finish::refuse_arrows(&body)?;
    }
    if body.iter().all(|stmt| matches!(stmt.kind, StmtKind::Words)) {
        return Err(no_code());
    }
    Ok(Tree {
        language,
        body,
        remarks: parser.remarks,
    })
}
