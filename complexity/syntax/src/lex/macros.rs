//! C's preprocessor: `#define`, and the conditions that can be decided from the text.

use std::collections::{BTreeMap, BTreeSet};

use crate::Diagnostic;
use crate::build::joined;
use crate::token::{Kind, Token};
use crate::tree::ExprKind;
use crate::{MAX_DEPTH, Parsed};

/// How many tokens all the macros together may stand for.
const MAX_TOKENS: usize = 40_000;
/// `#define N 100` only gives an example of the size.
const SIZE_NAMES: &str = "n m N M";
const REST: &str = "__VA_ARGS__";

struct Macro {
    /// `None` if it is used without brackets.
    parameters: Option<Vec<String>>,
    body: Vec<Token>,
}

/// An `#if` that is open.
struct Condition {
    is_on: bool,
    has_been_on: bool,
}

struct Preprocessor<'a> {
    macros: BTreeMap<String, Macro>,
    /// The names that have a `#define`, with those that are kept as sizes.
    defined: BTreeSet<String>,
    conditions: Vec<Condition>,
    tokens_left: usize,
    remarks: &'a mut BTreeSet<String>,
}

/// Obeys the directives, and replaces each use of a macro.
pub(super) fn expand(tokens: Vec<Token>, remarks: &mut BTreeSet<String>) -> Parsed<Vec<Token>> {
    let is_directive = |token: &Token| token.text.starts_with('#');
    if !tokens.iter().any(is_directive) {
        return Ok(tokens);
    }
    let mut preprocessor = Preprocessor {
        macros: BTreeMap::new(),
        defined: BTreeSet::new(),
        conditions: Vec::new(),
        tokens_left: MAX_TOKENS,
        remarks,
    };
    let mut expanded = Vec::new();
    for stretch in tokens.split(Token::ends_line) {
        let (code, directive) = stretch.split_at(
            stretch
                .iter()
                .position(is_directive)
                .unwrap_or(stretch.len()),
        );
        if preprocessor.is_on() {
            preprocessor.expand(code, 0, &mut expanded)?;
        }
        if let [keyword, rest @ ..] = directive {
            preprocessor.obey(keyword, rest)?;
        }
    }
    expanded.extend(tokens.last().cloned());
    Ok(expanded)
}

impl Preprocessor<'_> {
    fn is_on(&self) -> bool {
        self.conditions.iter().all(|condition| condition.is_on)
    }

    fn obey(&mut self, keyword: &Token, rest: &[Token]) -> Parsed<()> {
        match (&keyword.text[..], rest) {
            ("#if" | "#ifdef" | "#ifndef", _) => {
                let is_on = self.is_on() && self.decide(keyword, rest)?;
                self.conditions.push(Condition {
                    is_on,
                    has_been_on: is_on,
                });
            }
            ("#elif" | "#else" | "#endif", _) => {
                let unopened =
                    || Diagnostic::new(&keyword.span, "this follows no `#if`; remove it");
                let Condition { has_been_on, .. } = self.conditions.pop().ok_or_else(unopened)?;
                if !keyword.is("#endif") {
                    let is_on = !has_been_on
                        && self.is_on()
                        && (keyword.is("#else") || self.decide(keyword, rest)?);
                    self.conditions.push(Condition {
                        is_on,
                        has_been_on: has_been_on || is_on,
                    });
                }
            }
            _ if !self.is_on() => {}
            ("#undef", [name]) => {
                self.macros.remove(&name.text);
                self.defined.remove(&name.text);
            }
            ("#define", [name, rest @ ..]) if name.is_word() => self.define(name, rest),
            _ => {
                return Err(Diagnostic::new(
                    &keyword.span,
                    "this needs one name after it; add the name",
                ));
            }
        }
        Ok(())
    }

    fn decide(&mut self, keyword: &Token, test: &[Token]) -> Parsed<bool> {
        // Without parentheses of their own, `&&` binds more tightly than `||`.
        let is_grouped = test
            .iter()
            .enumerate()
            .any(|(at, token)| token.is("(") && (at == 0 || !test[at - 1].is("defined")));
        if let Some(mark) = ["||", "&&"]
            .into_iter()
            .find(|mark| !is_grouped && test.iter().any(|token| token.is(mark)))
        {
            let parts = test
                .split(|token| token.is(mark))
                .map(|part| self.decide(keyword, part))
                .collect::<Parsed<Vec<_>>>()?;
            return Ok(if mark == "||" {
                parts.contains(&true)
            } else {
                !parts.contains(&false)
            });
        }
        let bare: Vec<&Token> = test.iter().filter(|token| !token.is_any("( )")).collect();
        let (name, wanted) = match bare[..] {
            [only] if let Some(number) = only.whole() => return Ok(number != 0),
            [name] if keyword.is_any("#ifdef #ifndef") => (name, keyword.is("#ifdef")),
            [defined, name] if defined.is("defined") => (name, true),
            [not, defined, name] if not.is("!") && defined.is("defined") => (name, false),
            _ => {
                let advice = "this decides which lines are compiled; paste only those that run";
                return Err(Diagnostic::new(&keyword.span, advice));
            }
        };
        let is_defined = self.defined.contains(&name.text);
        if !is_defined {
            self.remarks
                .insert(format!("`{}` is taken not to be defined.", name.text));
        }
        Ok(is_defined == wanted)
    }

    fn define(&mut self, name: &Token, rest: &[Token]) {
        self.defined.insert(name.text.clone());
        if name.is_any(SIZE_NAMES) && matches!(rest, [only] if only.whole().is_some()) {
            self.remarks.insert(format!(
                "`{}` is a size, whatever its #define says.",
                name.text
            ));
            return;
        }
        let list = split_arguments(rest).filter(|_| rest[0].touches);
        let name_of = |tokens: &&[Token]| {
            tokens.first().map(|first| {
                if first.is("...") {
                    REST.into()
                } else {
                    first.text.clone()
                }
            })
        };
        let definition = Macro {
            parameters: list
                .as_ref()
                .map(|(list, _)| list.iter().filter_map(name_of).collect()),
            body: rest[list.map_or(0, |(_, length)| length)..].to_vec(),
        };
        self.macros.insert(name.text.clone(), definition);
    }

    fn expand(
        &mut self,
        mut tokens: &[Token],
        depth: usize,
        expanded: &mut Vec<Token>,
    ) -> Parsed<()> {
        while let Some(first) = tokens.first() {
            let Some((length, replacement)) = self.replacement(tokens) else {
                expanded.push(first.clone());
                tokens = &tokens[1..];
                continue;
            };
            let tokens_left = self
                .tokens_left
                .checked_sub(replacement.len() + 1)
                .filter(|_| depth < MAX_DEPTH);
            let advice = "this macro is too complex to analyse; write the code that it expands to";
            self.tokens_left = tokens_left.ok_or_else(|| Diagnostic::new(&first.span, advice))?;
            // A plain name is not replaced again inside its own replacement.
            let hidden = (length == 1)
                .then(|| self.macros.remove_entry(&first.text))
                .flatten();
            self.expand(&replacement, depth + 1, expanded)?;
            self.macros.extend(hidden);
            tokens = &tokens[length..];
        }
        Ok(())
    }

    /// If `tokens` start with the use of a macro: how many tokens that is, and what it stands for.
    fn replacement(&self, tokens: &[Token]) -> Option<(usize, Vec<Token>)> {
        let Macro { parameters, body } = self.macros.get(&tokens[0].text)?;
        let (mut arguments, mut length) = (BTreeMap::new(), 1);
        if let Some(names) = parameters {
            let (list, list_length) = split_arguments(&tokens[1..])?;
            length += list_length;
            let mut offset = 2;
            for (name, argument) in names.iter().zip(list) {
                arguments.insert(
                    &name[..],
                    if name == REST {
                        &tokens[offset..length - 1]
                    } else {
                        argument
                    },
                );
                offset += argument.len() + 1;
            }
        }
        // Each statement needs a place of its own, so those of a macro are shown in its definition.
        let place =
            (!has_statements(body)).then(|| joined(&tokens[0].span, &tokens[length - 1].span));
        let mut replacement: Vec<Token> = Vec::new();
        for (at, token) in body.iter().enumerate() {
            let moved = |part: &Token| Token {
                span: place.clone().unwrap_or(token.span.clone()),
                starts_line: false,
                ..part.clone()
            };
            let is_quoted = at > 0 && body[at - 1].is("#") && (at < 2 || !body[at - 2].is("#"));
            match arguments.get(&token.text[..]) {
                Some(_) if is_quoted => {
                    replacement.pop();
                    let kind = Kind::Literal(Box::new(ExprKind::Text(token.text.clone())));
                    replacement.push(Token {
                        kind,
                        text: String::new(),
                        ..moved(token)
                    });
                }
                Some(argument) => replacement.extend(argument.iter().map(moved)),
                None => replacement.push(moved(token)),
            }
            if replacement.len() > self.tokens_left {
                break;
            }
        }
        if let Some(first) = replacement.first_mut() {
            (first.starts_line, first.column) = (tokens[0].starts_line, tokens[0].column);
        }
        Some((length, replacement))
    }
}

/// Whether the tokens hold more than an expression or the head of one loop.
fn has_statements(tokens: &[Token]) -> bool {
    let count = |list| tokens.iter().filter(|token| token.is_any(list)).count();
    count("for while") > 1 || count(";") > 2 * count("for") || count("{") > 0
}

/// If `tokens` start with a list in parentheses: its items, and how many tokens it takes.
fn split_arguments(tokens: &[Token]) -> Option<(Vec<&[Token]>, usize)> {
    tokens.first().filter(|first| first.is("("))?;
    let (mut items, mut start, mut depth) = (Vec::new(), 1, 0);
    for (at, token) in tokens.iter().enumerate() {
        depth += i32::from(token.opens()) - i32::from(token.closes());
        if depth == 0 || (depth == 1 && token.is(",")) {
            items.push(&tokens[start..at]);
            start = at + 1;
        }
        if depth == 0 {
            return Some((items, at + 1));
        }
    }
    None
}
