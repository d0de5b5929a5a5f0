//! Finds the hidden tests that macros make.

use std::collections::BTreeMap;
use std::ops::Range;

use labs_course::is_hidden;
use labs_course::source::extent;
use proc_macro2::{Delimiter, Ident, TokenStream, TokenTree};
use syn::ItemMacro;
use syn::visit::Visit;

use super::matcher::{self, is_punct, range_of};

/// The rules of each `macro_rules!` in a lab's tests.
#[derive(Clone, Default)]
pub(super) struct Macros(BTreeMap<String, TokenStream>);

impl Visit<'_> for Macros {
    fn visit_item_macro(&mut self, item: &ItemMacro) {
        if let Some(name) = &item.ident {
            self.0.insert(name.to_string(), item.mac.tokens.clone());
        }
    }
}

impl Macros {
    pub fn defined_in<'a>(files: impl Iterator<Item = &'a syn::File>) -> Macros {
        let mut macros = Macros::default();
        files.for_each(|file| macros.visit_file(file));
        macros
    }

    /// Where two files define the same name, `file` means its own.
    pub fn seen_from(&self, file: &syn::File) -> Macros {
        let mut macros = self.clone();
        macros.visit_file(file);
        macros
    }

    /// What to cut from a call or a definition, and the hidden names that no cut can remove.
    pub fn hidden_tests(&self, item: &ItemMacro) -> (Vec<Range<usize>>, Vec<Ident>) {
        let name = item
            .ident
            .as_ref()
            .or(item.mac.path.segments.last().map(|last| &last.ident));
        let name = name.map(Ident::to_string).unwrap_or_default();
        if is_hidden(&name) {
            return (vec![extent(item)], Vec::new());
        }
        let mut written = HiddenNames::default();
        written.look_through(item.mac.tokens.clone());
        if item.ident.is_some() {
            return written.in_definition(item.mac.tokens.clone());
        }
        let rules = self.0.get(&name).cloned().unwrap_or_default();
        let Some(found) = matcher::hidden_in_call(rules, item.mac.tokens.clone()) else {
            return (written.cuts(), written.other_names);
        };
        if found.is_whole_call {
            return (vec![extent(item)], Vec::new());
        }
        let is_uncut = |name: &Ident| {
            let start = name.span().byte_range().start;
            let is_within = |ranges: &[Range<usize>]| ranges.iter().any(|it| it.contains(&start));
            is_within(&found.unread) && !is_within(&found.cuts)
        };
        let cuts = [written.cuts(), found.cuts.clone()].concat();
        (
            cuts,
            written.other_names.into_iter().filter(is_uncut).collect(),
        )
    }
}

/// The hidden names among some tokens.
#[derive(Default)]
struct HiddenNames {
    /// Each hidden function or module that is written out in full, with its name.
    items: Vec<(Ident, Vec<TokenTree>)>,
    other_names: Vec<Ident>,
}

impl HiddenNames {
    fn look_through(&mut self, stream: TokenStream) {
        let tokens: Vec<TokenTree> = stream.into_iter().collect();
        let is_braces = |token: &TokenTree| matches!(token, TokenTree::Group(it) if it.delimiter() == Delimiter::Brace);
        let (mut start, mut at) = (0, 0);
        while let Some(token) = tokens.get(at) {
            let body = tokens[at..]
                .iter()
                .position(|it| is_braces(it) || is_punct(it, ';'));
            match (token, tokens.get(at + 1), body) {
                (TokenTree::Ident(word), Some(TokenTree::Ident(name)), Some(body))
                    if (word == "fn" || word == "mod") && is_hidden(&name.to_string()) =>
                {
                    at += body;
                    self.items.push((name.clone(), tokens[start..=at].to_vec()));
                }
                // The names in a function are those of its variables.
                (TokenTree::Ident(word), Some(name), Some(body)) if word == "fn" => {
                    if let TokenTree::Group(pasted) = name {
                        self.look_through(pasted.stream());
                    }
                    at += body;
                }
                (TokenTree::Ident(name), ..) if is_hidden(&name.to_string()) => {
                    self.other_names.push(name.clone());
                }
                (TokenTree::Punct(mark), Some(_), _) if mark.as_char() == '#' => at += 1,
                (TokenTree::Group(group), ..) => self.look_through(group.stream()),
                _ => {}
            }
            let leads_an_item = is_punct(token, '#')
                || matches!(token, TokenTree::Ident(it) if it == "pub" || it == "async");
            at += 1;
            if !leads_an_item {
                start = at;
            }
        }
    }

    fn cuts(&self) -> Vec<Range<usize>> {
        self.items
            .iter()
            .map(|(_, tokens)| range_of(tokens))
            .collect()
    }

    /// A hidden test that alone uses some argument of the macro would leave it in each call.
    fn in_definition(mut self, rules: TokenStream) -> (Vec<Range<usize>>, Vec<Ident>) {
        let all = variables(rules);
        let secret = variables(
            self.items
                .iter()
                .flat_map(|(_, tokens)| tokens.clone())
                .collect(),
        );
        let count = |list: &[Ident], name: &Ident| list.iter().filter(|it| *it == name).count();
        for (name, tokens) in &self.items {
            // One more mention is the one that declares it.
            let is_only_secret = |it: &Ident| count(&all, it) <= count(&secret, it) + 1;
            if variables(tokens.iter().cloned().collect())
                .iter()
                .any(is_only_secret)
            {
                self.other_names.push(name.clone());
            }
        }
        (self.cuts(), self.other_names)
    }
}

/// Each `$name` in `stream`.
fn variables(stream: TokenStream) -> Vec<Ident> {
    let (mut names, mut follows_dollar) = (Vec::new(), false);
    for token in stream {
        match &token {
            TokenTree::Ident(name) if follows_dollar && name != "crate" => names.push(name.clone()),
            TokenTree::Group(group) => names.extend(variables(group.stream())),
            _ => {}
        }
        follows_dollar = is_punct(&token, '$');
    }
    names
}
