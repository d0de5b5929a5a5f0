//! Expands the macros that Rust code defines for itself, where their rules do not repeat.

use std::collections::BTreeMap;

use crate::token::{Kind, Token, pair_brackets};
use crate::tree::Language;
use crate::{MAX_DEPTH, Parsed};

/// The limit on the tokens that all the macros of a text stand for.
const MAX_TOKENS: usize = 20_000;

/// A pattern and what it stands for, each without its brackets.
type Rule<'t> = (&'t [Token], &'t [Token]);

struct Expander<'t> {
    macros: BTreeMap<&'t str, Vec<Rule<'t>>>,
    tokens_left: usize,
}

/// The tokens without the definitions, and with each use replaced.
pub(super) fn expand(tokens: Vec<Token>) -> Parsed<Vec<Token>> {
    if !tokens.iter().any(|token| token.is("macro_rules")) {
        return Ok(tokens);
    }
    let tokens = pair_brackets(tokens, Language::Rust)?;
    let mut expander = Expander {
        macros: BTreeMap::new(),
        tokens_left: MAX_TOKENS,
    };
    let (mut code, mut rest) = (Vec::new(), &tokens[..]);
    while let [first, others @ ..] = rest {
        rest = match others {
            [_, name, open, ..] if first.is("macro_rules") && open.opens() => {
                let (rules, after) = split_tree(&others[2..]);
                expander
                    .macros
                    .insert(&name.text, split_rules(inside(rules)));
                after
            }
            _ => {
                code.push(first.clone());
                others
            }
        };
    }
    let mut expanded = Vec::new();
    expander.expand(&code, 0, &mut expanded);
    Ok(expanded)
}

/// The first token, or the first pair of brackets with all that is in it, and what follows.
fn split_tree(tokens: &[Token]) -> (&[Token], &[Token]) {
    let mut depth = 0;
    let last = tokens.iter().position(|token| {
        depth += i32::from(token.opens()) - i32::from(token.closes());
        depth <= 0
    });
    tokens.split_at(last.map_or(tokens.len(), |last| last + 1))
}

fn inside(tree: &[Token]) -> &[Token] {
    tree.get(1..tree.len().saturating_sub(1)).unwrap_or(&[])
}

fn split_rules(mut tokens: &[Token]) -> Vec<Rule<'_>> {
    let mut trees = Vec::new();
    while !tokens.is_empty() {
        let tree;
        (tree, tokens) = split_tree(tokens);
        trees.extend(tree[0].opens().then(|| inside(tree)));
    }
    trees
        .chunks_exact(2)
        .map(|pair| (pair[0], pair[1]))
        .collect()
}

/// For each `$name:kind` of the pattern, its tokens and whether they are an expression.
fn matched<'t>(
    mut pattern: &[Token],
    mut given: &'t [Token],
) -> Option<BTreeMap<String, (&'t [Token], bool)>> {
    let mut parts = BTreeMap::new();
    while let [first, rest @ ..] = pattern {
        let [_, kind, rest @ ..] = (if first.text.starts_with('$') {
            rest
        } else {
            &[]
        }) else {
            given = given
                .split_first()
                .filter(|(token, _)| token.text == first.text)?
                .1;
            pattern = rest;
            continue;
        };
        let mut after = split_tree(given).1;
        while kind.is_any("expr ty path pat stmt")
            && after
                .first()
                .is_some_and(|next| !next.closes() && !next.is_any(", ; =>"))
        {
            after = split_tree(after).1;
        }
        let part = given
            .get(..given.len() - after.len())
            .filter(|part| !part.is_empty())?;
        parts.insert(first.text.clone(), (part, kind.is("expr")));
        (pattern, given) = (rest, after);
    }
    given.is_empty().then_some(parts)
}

impl Expander<'_> {
    fn expand(&mut self, mut tokens: &[Token], depth: usize, out: &mut Vec<Token>) {
        while let [name, rest @ ..] = tokens {
            let is_use = matches!(rest, [mark, open, ..] if mark.is("!") && open.opens());
            let Some(rules) = self.macros.get(&name.text[..]).filter(|_| is_use) else {
                out.push(name.clone());
                tokens = rest;
                continue;
            };
            let (arguments, after) = split_tree(&rest[1..]);
            let place = name.span.start..arguments[arguments.len() - 1].span.end.max(name.span.end);
            let replacement = replacement(rules, inside(arguments));
            let Some(replacement) =
                replacement.filter(|all| depth < MAX_DEPTH && all.len() <= self.tokens_left)
            else {
                // The parser refuses this, unless it is in a test that is left out.
                out.push(Token {
                    text: "macro_rules".into(),
                    ..name.clone()
                });

                tokens = rest;
                continue;
            };
            self.tokens_left -= replacement.len();
            let placed = |(at, token): (usize, Token)| Token {
                span: place.clone(),
                starts_line: at == 0 && name.starts_line,
                ..token
            };
            let replacement = enclosed(name, "{", replacement, "}")
                .into_iter()
                .enumerate();
            self.expand(&Vec::from_iter(replacement.map(placed)), depth + 1, out);
            tokens = after;
        }
    }
}

/// `None` if no rule fits, if one that repeats is in the way, or if a name of the macro's own is also
/// among the arguments.
fn replacement(rules: &[Rule], given: &[Token]) -> Option<Vec<Token>> {
    let mut plain = rules
        .iter()
        .take_while(|(pattern, _)| !pattern.iter().any(|token| token.is("$")));
    let (parts, body) =
        plain.find_map(|(pattern, body)| Some((matched(pattern, given)?, *body)))?;
    let is_captured = |pair: &[Token]| {
        pair[0].is_any("let mut for")
            && pair[1].text != "mut"
            && given.iter().any(|token| token.text == pair[1].text)
    };
    if body.windows(2).any(is_captured) || body.len() * given.len() > MAX_TOKENS {
        return None;
    }
    let filled = body.iter().flat_map(|token| match parts.get(&token.text) {
        Some((part, true)) if part.len() > 1 => enclosed(token, "(", part.to_vec(), ")"),
        Some((part, _)) => part.to_vec(),
        None => vec![token.clone()],
    });
    Some(filled.collect())
}

fn enclosed(like: &Token, open: &str, tokens: Vec<Token>, close: &str) -> Vec<Token> {
    let mark = |text: &str| Token {
        kind: Kind::Mark,
        text: text.into(),
        ..like.clone()
    };
    [vec![mark(open)], tokens, vec![mark(close)]].concat()
}
