//! Matches a call against the rules of its `macro_rules!`, to learn which tokens make each test.
//!
//! A round is one repeat of a `$( … )*`. The hidden test is the innermost round that binds its
//! name, or else the whole call.

use std::ops::Range;

use labs_course::is_hidden;
use proc_macro2::{Delimiter, Spacing, TokenStream, TokenTree};
use syn::parse::{Parse, ParseStream, Parser};

#[derive(Default)]
pub(super) struct Found {
    /// The rounds of hidden tests, with their separators.
    pub cuts: Vec<Range<usize>>,
    /// Whether a hidden name is bound outside those rounds.
    pub is_whole_call: bool,
    /// What is bound as `tt`, and so could mean anything.
    pub unread: Vec<Range<usize>>,
}

enum Pattern {
    Token(String),
    Group(Delimiter, Vec<Pattern>),
    /// Such as `expr`, from `$value:expr`.
    Fragment(String),
    Repeat {
        round: Vec<Pattern>,
        separator: Vec<Pattern>,
        /// `*`, `+` or `?`.
        times: char,
    },
}

/// The hidden tests in `call`, by the first of `rules` that it matches.
pub(super) fn hidden_in_call(rules: TokenStream, call: TokenStream) -> Option<Found> {
    let (rules, call) = (trees(rules), trees(call));
    rules.split(|token| is_punct(token, ';')).find_map(|rule| {
        let TokenTree::Group(matcher) = rule.first()? else {
            return None;
        };
        let mut found = Found::default();
        let length = found.take(&patterns(&trees(matcher.stream()))?, &call)?;
        (length == call.len()).then_some(found)
    })
}

pub(super) fn is_punct(token: &TokenTree, mark: char) -> bool {
    matches!(token, TokenTree::Punct(it) if it.as_char() == mark)
}

/// Where `tokens` stand in their file.
pub(super) fn range_of(tokens: &[TokenTree]) -> Range<usize> {
    match (tokens.first(), tokens.last()) {
        (Some(first), Some(last)) => first.span().byte_range().start..last.span().byte_range().end,
        _ => 0..0,
    }
}

fn trees(stream: TokenStream) -> Vec<TokenTree> {
    stream.into_iter().collect()
}

fn patterns(mut tokens: &[TokenTree]) -> Option<Vec<Pattern>> {
    let mut all = Vec::new();
    loop {
        let pattern;
        (pattern, tokens) = match tokens {
            [] => return Some(all),
            [dollar, TokenTree::Group(round), rest @ ..] if is_punct(dollar, '$') => {
                let end = rest
                    .iter()
                    .position(|it| "*+?".chars().any(|mark| is_punct(it, mark)))?;
                let repeat = Pattern::Repeat {
                    round: patterns(&trees(round.stream()))?,
                    separator: patterns(&rest[..end])?,
                    times: rest[end].to_string().chars().next()?,
                };
                (repeat, &rest[end + 1..])
            }
            [dollar, _name, _colon, kind, rest @ ..] if is_punct(dollar, '$') => {
                (Pattern::Fragment(kind.to_string()), rest)
            }
            [TokenTree::Group(group), rest @ ..] => (
                Pattern::Group(group.delimiter(), patterns(&trees(group.stream()))?),
                rest,
            ),
            [token, rest @ ..] => (Pattern::Token(token.to_string()), rest),
        };
        all.push(pattern);
    }
}

impl Found {
    /// Matches the start of `tokens`, and gives how many that took.
    fn take(&mut self, patterns: &[Pattern], tokens: &[TokenTree]) -> Option<usize> {
        let mut at = 0;
        for pattern in patterns {
            let rest = &tokens[at..];
            at += match (pattern, rest.first()) {
                (
                    Pattern::Repeat {
                        round,
                        separator,
                        times,
                    },
                    _,
                ) => self.take_rounds(round, separator, *times, rest)?,
                (Pattern::Token(text), Some(token)) if token.to_string() == *text => 1,
                (Pattern::Group(delimiter, inner), Some(TokenTree::Group(group)))
                    if group.delimiter() == *delimiter =>
                {
                    let tokens = trees(group.stream());
                    (self.take(inner, &tokens)? == tokens.len()).then_some(1)?
                }
                (Pattern::Fragment(kind), first) => {
                    let length = fragment_length(kind, rest)?;
                    match &**kind {
                        "ident" => self.is_whole_call |= is_hidden(&first?.to_string()),
                        "tt" => self.unread.push(range_of(&rest[..length])),
                        _ => {}
                    }
                    length
                }
                _ => return None,
            };
        }
        Some(at)
    }

    fn take_rounds(
        &mut self,
        round: &[Pattern],
        separator: &[Pattern],
        times: char,
        tokens: &[TokenTree],
    ) -> Option<usize> {
        // Where each round stands among the tokens, and whether it is hidden.
        let mut rounds: Vec<(Range<usize>, bool)> = Vec::new();
        let mut end = 0;
        while times != '?' || rounds.is_empty() {
            let mut inner = Found::default();
            let gap = if rounds.is_empty() { &[] } else { separator };
            let next = inner.take(gap, &tokens[end..]).and_then(|gap| {
                let length = inner
                    .take(round, &tokens[end + gap..])
                    .filter(|&length| length > 0)?;
                Some(end + gap..end + gap + length)
            });
            let Some(next) = next else { break };
            end = next.end;
            rounds.push((next, inner.is_whole_call));
            self.cuts.append(&mut inner.cuts);
            self.unread.append(&mut inner.unread);
        }

        let last_visible = rounds.iter().rposition(|(_, is_hidden)| !is_hidden);
        self.is_whole_call |= last_visible.is_none() && !rounds.is_empty() && times != '*';
        for (index, (place, _)) in rounds.iter().enumerate().filter(|(_, round)| round.1) {
            let until = rounds
                .get(index + 1)
                .map_or(place.end, |(next, _)| next.start);
            self.cuts.push(range_of(&tokens[place.start..until]));
        }
        // The last round that stays must not be left with a separator, unless the call ended in one.
        if let Some([(visible, _), (hidden, _), ..]) = last_visible.map(|last| &rounds[last..]) {
            let gap = &tokens[visible.end..hidden.start];
            match tokens
                .get(end)
                .filter(|it| gap.len() == 1 && it.to_string() == gap[0].to_string())
            {
                Some(closing) if end + 1 == tokens.len() => {
                    let last = self.cuts.last_mut()?;
                    last.end = closing.span().byte_range().end;
                }
                _ if gap.is_empty() => {}
                _ => self.cuts.push(range_of(gap)),
            }
        }
        (times != '+' || !rounds.is_empty()).then_some(end)
    }
}

/// How many of `tokens` make up one fragment of `kind`.
fn fragment_length(kind: &str, tokens: &[TokenTree]) -> Option<usize> {
    fn skip<T: Parse>(input: ParseStream) -> syn::Result<()> {
        input.parse::<T>().map(drop)
    }
    let skip: fn(ParseStream) -> syn::Result<()> = match (kind, tokens.first()) {
        ("ident", Some(TokenTree::Ident(_))) => return Some(1),
        ("tt", Some(TokenTree::Punct(mark)))
            if mark.spacing() == Spacing::Joint && mark.as_char() == '\'' =>
        {
            skip::<syn::Lifetime>
        }
        ("tt", Some(_)) => return Some(1),
        ("block", _) => skip::<syn::Block>,
        ("expr" | "expr_2021", _) => skip::<syn::Expr>,
        ("item", _) => skip::<syn::Item>,
        ("lifetime", _) => skip::<syn::Lifetime>,
        ("literal", _) => skip::<syn::Lit>,
        ("meta", _) => skip::<syn::Meta>,
        ("pat", _) => |input| syn::Pat::parse_multi_with_leading_vert(input).map(drop),
        ("pat_param", _) => |input| syn::Pat::parse_single(input).map(drop),
        ("path", _) => skip::<syn::Path>,
        ("ty", _) => skip::<syn::Type>,
        ("vis", _) => skip::<syn::Visibility>,
        _ => return None,
    };
    let left = |input: ParseStream| {
        skip(input)?;
        Ok(input.parse::<TokenStream>()?.into_iter().count())
    };
    Some(tokens.len() - left.parse2(tokens.iter().cloned().collect()).ok()?)
}
