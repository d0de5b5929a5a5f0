//! Reads pasted text into a [`Program`].
//!
//! The page around the code is set aside, the code becomes tokens and then [`Node`]s, those are
//! lowered to the program's statements, and the statements that no test depends on are sliced off.

mod assign;
mod braces;
mod calls;
mod costly;
mod effects;
mod expression;
mod indented;
mod lex;
mod lower;
mod macros;
mod number;
mod page;
mod sequence;
mod simple;
mod slice;
mod token;

use std::collections::BTreeSet;
use std::fmt;

use token::Token;

use crate::program::{Doubt, Program, Span, flatten};

/// The longest text that is read, in bytes.
pub const MAX_BYTES: usize = 64_000;
/// How deep brackets and statements may nest.
const MAX_DEPTH: usize = 48;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Language {
    /// C, C++ and Java count alike.
    CFamily,
    Rust,
    Python,
}

impl fmt::Display for Language {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Language::CFamily => "C, C++ or Java",
            Language::Rust => "Rust",
            Language::Python => "Python",
        })
    }
}

type Tokens<'a> = &'a [Token];

/// A statement of any of the languages, with its expressions still as tokens.
enum Node<'a> {
    Simple(Tokens<'a>),
    Block(Vec<Node<'a>>),
    If(Tokens<'a>, Box<Node<'a>>, Box<Node<'a>>),
    Loop {
        header: Span,
        label: Option<&'a str>,
        form: Form<'a>,
        body: Box<Node<'a>>,
    },
    Function(Function<'a>),
    /// Valid code that is not followed.
    Unsupported(Doubt),
}

enum Form<'a> {
    /// Any of the three parts may be empty.
    For {
        start: Tokens<'a>,
        test: Tokens<'a>,
        step: Tokens<'a>,
    },
    DoWhile(Tokens<'a>),
    Each {
        pattern: Tokens<'a>,
        sequence: Tokens<'a>,
    },
}

impl<'a> Form<'a> {
    fn only_test(test: Tokens<'a>) -> Form<'a> {
        Form::For {
            start: &[],
            test,
            step: &[],
        }
    }
}

struct Function<'a> {
    name: &'a Token,
    parameters: Tokens<'a>,
    /// All the tokens of the body.
    text: Tokens<'a>,
    body: Vec<Node<'a>>,
}

fn too_deep(span: &Span) -> Doubt {
    Doubt::new(
        span,
        format!("this is nested more than {MAX_DEPTH} deep; paste a smaller part"),
    )
}

/// Fails, with the place and the reason, if the text is not code that can be read.
pub(crate) fn read(text: &str) -> Result<(Program, Language), Doubt> {
    if text.len() > MAX_BYTES {
        return Err(Doubt::new(
            &(0..0),
            format!(
                "the text is over the limit of {} kB; paste only the loops",
                MAX_BYTES / 1000
            ),
        ));
    }
    let mut remarks = BTreeSet::new();
    let page = page::Page::new(text, &mut remarks);
    let is_python = page.is_python();
    let mut tokens = lex::lex(&page, is_python, &mut remarks)?;
    token::undo_capitals(&mut tokens, &mut remarks);
    let (language, nodes) = if is_python {
        (Language::Python, indented::parse(&tokens)?)
    } else {
        let language = if braces::is_rust(&tokens) {
            Language::Rust
        } else {
            Language::CFamily
        };
        (language, braces::parse(&tokens, language)?)
    };
    let (mut program, spoiled) = lower::lower(&nodes, language)?;
    if flatten(&program.body).len() == 1 {
        return Err(Doubt::new(
            &(0..0),
            "there is no code here; paste a loop in C, C++, Java, Rust or Python",
        ));
    }
    program.remarks.append(&mut remarks);
    slice::slice(&mut program, &spoiled);
    Ok((program, language))
}
