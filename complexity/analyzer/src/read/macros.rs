//! C's `#define`: a named constant, a small formula, or the head of a loop.

use std::collections::{BTreeMap, BTreeSet};

use super::assign::SIZE_NAMES;
use super::token::{Kind, Token, everything, span, split};
use super::{MAX_DEPTH, Tokens};
use crate::program::{Doubt, Span};

/// How many tokens all the macros together may stand for.
const MAX_TOKENS: usize = 20_000;

struct Macro<'a> {
    /// `None` if it is used without brackets.
    parameters: Option<Vec<&'a str>>,
    body: Tokens<'a>,
}

struct Expander<'a> {
    macros: BTreeMap<&'a str, Macro<'a>>,
    tokens_left: usize,
}

/// Replaces each use of a macro. A definition is the tokens that follow a `#define`.
pub(super) fn expand(
    tokens: Vec<Token>,
    definitions: &[Vec<Token>],
    remarks: &mut BTreeSet<String>,
) -> Result<Vec<Token>, Doubt> {
    let mut macros = BTreeMap::new();
    for (name, rest) in definitions.iter().filter_map(|all| all.split_first()) {
        if name.is_any(SIZE_NAMES) && matches!(rest, [only] if matches!(only.kind, Kind::Whole(_)))
        {
            remarks.insert(format!(
                "`{}` is a size, whatever its #define says.",
                name.text()
            ));
        } else if name.is_word() && macros.insert(name.text(), Macro::new(name, rest)).is_some() {
            return Err(Doubt::new(
                &name.span,
                "this is defined twice; keep one definition",
            ));
        }
    }
    if macros.is_empty() {
        return Ok(tokens);
    }
    Expander {
        macros,
        tokens_left: MAX_TOKENS,
    }
    .expand(&tokens, 0)
}

impl<'a> Macro<'a> {
    fn new(name: &Token, rest: Tokens<'a>) -> Macro<'a> {
        match rest {
            [list, body @ ..] if list.inside('(').is_some() && list.span.start == name.span.end => {
                let names = list.children().iter().filter(|token| !token.is(","));
                Macro {
                    parameters: Some(names.map(Token::text).collect()),
                    body,
                }
            }
            body => Macro {
                parameters: None,
                body,
            },
        }
    }
}

/// Whether the tokens hold more than an expression or the head of one loop. Each statement needs
/// a place of its own in the text, and those of a macro would all share one.
fn has_statements(tokens: Tokens) -> bool {
    let loops = tokens.iter().filter(|token| token.is_any("for while"));
    loops.count() > 1
        || tokens
            .iter()
            .any(|token| token.is(";") || token.inside('{').is_some())
}

/// One plain statement, or a block of them joined with commas, as in `t = a, a = b, b = t;`.
/// Declarations, tests, loops and jumps cannot be joined like that.
fn as_one_statement(tokens: Tokens) -> Option<Vec<Token>> {
    let (tokens, most) = match tokens {
        [block] => (block.inside('{')?, usize::MAX),
        _ => (tokens, 1),
    };
    let is_plain = |statement: &Tokens| {
        let declares = statement[0].is_word()
            && statement
                .get(1)
                .is_some_and(|next| next.is_word() || next.is_any("* & <"));
        let steers = |token: &Token| {
            token.is_any("if for while do switch goto break continue return")
                || token.inside('{').is_some()
        };
        !declares && !statement.iter().any(steers)
    };
    let mut statements = split(tokens, ";");
    statements.retain(|statement| !statement.is_empty());
    if statements.len() > most || !statements.iter().all(is_plain) {
        return None;
    }
    let end = tokens.last().filter(|last| last.is(";"))?;
    let comma = Token {
        kind: Kind::Mark(","),
        ..end.clone()
    };
    let mut joined = statements.join(&comma);
    joined.push(end.clone());
    Some(joined)
}

/// `body` with `arguments` for its parameters, and all of it at `place`.
fn filled(body: Tokens, arguments: &BTreeMap<&str, Tokens>, place: &Span) -> Vec<Token> {
    let mut tokens = Vec::new();
    for token in body {
        if let Some(argument) = arguments.get(token.text()) {
            tokens.extend(filled(argument, &BTreeMap::new(), place));
            continue;
        }
        let kind = match &token.kind {
            Kind::Group(bracket, inside) => Kind::Group(*bracket, filled(inside, arguments, place)),
            other => other.clone(),
        };
        tokens.push(Token {
            kind,
            span: place.clone(),
            indent: None,
        });
    }
    tokens
}

impl Expander<'_> {
    fn expand(&mut self, mut tokens: Tokens, depth: usize) -> Result<Vec<Token>, Doubt> {
        let mut expanded = Vec::new();
        while let Some(first) = tokens.first() {
            if depth > MAX_DEPTH {
                return Err(write_it_out(&first.span));
            }
            let (length, replacement) = match self.replacement(tokens)? {
                Some((length, replacement)) => (length, self.expand(&replacement, depth + 1)?),
                None => {
                    let mut token = first.clone();
                    if let Kind::Group(_, inside) = &mut token.kind {
                        *inside = self.expand(inside, depth + 1)?;
                    }
                    (1, vec![token])
                }
            };
            expanded.extend(replacement);
            tokens = &tokens[length..];
        }
        Ok(expanded)
    }

    /// If `tokens` start with the use of a macro: how many tokens that is, and what it stands for.
    fn replacement(&mut self, tokens: Tokens) -> Result<Option<(usize, Vec<Token>)>, Doubt> {
        let Some(Macro { parameters, body }) = self.macros.get(tokens[0].text()) else {
            return Ok(None);
        };
        let (length, arguments) =
            match (parameters, tokens.get(1).and_then(|next| next.inside('('))) {
                (None, _) => (1, BTreeMap::new()),
                (Some(names), Some(list)) => {
                    (2, names.iter().copied().zip(split(list, ",")).collect())
                }
                (Some(_), None) => return Ok(None),
            };
        let place = span(&tokens[..length]);
        let words = everything(body);
        let size = words.len() * everything(&tokens[..length]).len();
        self.tokens_left = self
            .tokens_left
            .checked_sub(size)
            .ok_or_else(|| write_it_out(&place))?;
        let mut replacement = filled(body, &arguments, &place);
        if has_statements(body) {
            replacement = as_one_statement(&replacement).ok_or_else(|| write_it_out(&place))?;
        }
        if let Some(first) = replacement.first_mut() {
            first.indent = tokens[0].indent;
        }
        Ok(Some((length, replacement)))
    }
}

fn write_it_out(place: &Span) -> Doubt {
    Doubt::new(
        place,
        "this macro is too involved to follow; write out what it stands for",
    )
}
