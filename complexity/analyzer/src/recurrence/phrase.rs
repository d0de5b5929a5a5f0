//! Groups tokens into sentences of words and runs of mathematics.

use super::token::{Kind, Token, closing};

pub(super) enum Phrase {
    Word(Token),
    Comma,
    Mathematics(Vec<Token>),
}

pub(super) fn sentences(tokens: Vec<Token>) -> Vec<Vec<Phrase>> {
    let tokens = joined(opened(tokens));
    let mut sentences = vec![Vec::new()];
    let mut run: Vec<Token> = Vec::new();
    let mut depth = 0;
    for (at, token) in tokens.iter().enumerate() {
        let is_mathematics = match token.kind {
            Kind::Word(_) | Kind::Stop => false,
            Kind::Comma => depth > 0,
            _ => true,
        };
        let sentence = sentences.last_mut().expect("there is always a sentence");
        if !run.is_empty() && (!is_mathematics || (depth == 0 && starts_again(&run, &tokens[at..])))
        {
            sentence.push(Phrase::Mathematics(std::mem::take(&mut run)));
            depth = 0;
        }
        match token.kind {
            _ if is_mathematics => {
                depth += i32::from(token.opens()) - i32::from(token.is(")]}"));
                run.push(token.clone());
            }
            Kind::Comma => sentence.push(Phrase::Comma),
            Kind::Stop => sentences.push(Vec::new()),
            _ => sentence.push(Phrase::Word(token.clone())),
        }
    }
    if let (Some(sentence), false) = (sentences.last_mut(), run.is_empty()) {
        sentence.push(Phrase::Mathematics(run));
    }
    sentences
}

/// Whether only a gap stands between an equation and the next, or its condition: `T(n) = 1  n = 1`.
fn starts_again(run: &[Token], rest: &[Token]) -> bool {
    let end = match rest {
        [
            Token {
                kind: Kind::Size, ..
            },
            ..,
        ] => Some(0),
        [
            Token {
                kind: Kind::Name, ..
            },
            _,
            ..,
        ] => closing(rest, 1),
        _ => None,
    };
    let after = end.and_then(|end| rest.get(end + 1..)).unwrap_or_default();
    // In `T(n) = T(n − 1) + n log n = O(n² log n)`, the last n starts nothing.
    let is_related = matches!(after, [relation, next, ..] if relation.is_relation() && !matches!(next.kind, Kind::Function(_)));
    let is_complete = run
        .last()
        .is_some_and(|last| !last.is_operator() && !matches!(last.kind, Kind::Function(_)));
    let is_multiplier = run.len() == 1 && rest[0].kind == Kind::Name;
    rest[0].is_spaced
        && is_related
        && is_complete
        && !is_multiplier
        && (rest[0].kind == Kind::Size || run.iter().any(Token::is_relation))
}

/// Brackets around a remark or around cases, such as `(n > 1)`, become commas.
fn opened(mut tokens: Vec<Token>) -> Vec<Token> {
    for at in 0..tokens.len() {
        let is_argument = at > 0
            && (tokens[at - 1].is("_^")
                || matches!(tokens[at - 1].kind, Kind::Name | Kind::Function(_)));
        if !tokens[at].opens() || is_argument {
            continue;
        }
        let is_remark = |end: usize| {
            let is_limit = |within: usize| within >= 3 && tokens[within - 3].is("_");
            (at..end).any(|within| {
                tokens[within].word().is_some()
                    || (tokens[within].is_relation() && !is_limit(within))
            })
        };
        match closing(&tokens, at) {
            Some(end) if is_remark(end) => {
                (tokens[at].kind, tokens[end].kind) = (Kind::Comma, Kind::Comma)
            }
            None if tokens[at].is("{") => tokens[at].kind = Kind::Comma,
            _ => {}
        }
    }
    tokens
}

/// A formula goes on over a line break that has an operator on either side.
fn joined(tokens: Vec<Token>) -> Vec<Token> {
    let is_break = |token: &Token| matches!(token.kind, Kind::Stop | Kind::Comma);
    let mut kept: Vec<Token> = Vec::new();
    for token in tokens {
        if token.is("+-*/^") {
            let breaks = kept
                .iter()
                .rev()
                .take_while(|token| token.kind == Kind::Stop)
                .count();
            kept.truncate(kept.len() - breaks);
        }
        if !(is_break(&token) && kept.last().is_some_and(Token::is_operator)) {
            kept.push(token);
        }
    }
    kept
}
