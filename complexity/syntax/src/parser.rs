//! The parser's place among the tokens, its limits, and its complaints.

use std::collections::{BTreeMap, BTreeSet};

use super::build::joined;
use super::token::Token;
use super::tree::{Expr, ExprKind, Language, Stmt, StmtKind, Type};
use super::{MAX_DEPTH, MAX_HEIGHT, Parsed, too_deep};
use crate::{Diagnostic, Span};

/// A type of more parts than this is not given an alias, since aliases of aliases can double.
const MAX_ALIAS_PARTS: usize = 32;
/// How many expressions may be open, counting each open statement as two. This many fit in a stack
/// of 1 MB without optimisation.
const MAX_OPEN: usize = 112;

pub(super) struct Parser<'a> {
    pub tokens: &'a [Token],
    /// The index of the next token. A guess that fails is undone by setting it back.
    pub at: usize,
    pub language: Language,
    pub remarks: BTreeSet<String>,
    /// The name of the class whose members are being read.
    pub class: Option<String>,
    /// In a Python method, the name of its first parameter and what that stands for.
    pub receiver: Option<(String, ExprKind)>,
    /// Whether a `{` here starts a body, as after Rust's `if`, and so cannot go on with a value.
    pub is_before_body: bool,
    /// Whether Rust's tests are read, since there is no other code.
    pub reads_tests: bool,
    /// Pseudocode's functions whose heading has an array with its two ends: `A[l..r]`.
    pub takes_ends: BTreeSet<String>,
    code: &'a str,
    /// For each word of the text, the tokens that stand before it somewhere.
    preceders: BTreeMap<&'a str, BTreeSet<&'a str>>,
    aliases: BTreeMap<String, Type>,
    /// How many statements or types are open.
    depth: usize,
    /// How many expressions are open.
    open_expressions: usize,
    /// The height of the tallest operand so far in the innermost of them.
    height: usize,
}

impl<'a> Parser<'a> {
    pub fn new(
        tokens: &'a [Token],
        code: &'a str,
        language: Language,
        remarks: BTreeSet<String>,
    ) -> Parser<'a> {
        let mut preceders: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
        for (at, word) in tokens
            .iter()
            .enumerate()
            .filter(|(_, token)| token.is_word())
        {
            let before = tokens[..at].last().map_or("", |before| &before.text);
            preceders.entry(&word.text[..]).or_default().insert(before);
        }
        Parser {
            preceders,
            tokens,
            at: 0,
            language,
            remarks,
            class: None,
            receiver: None,
            is_before_body: false,
            reads_tests: false,
            takes_ends: BTreeSet::new(),
            code,
            aliases: BTreeMap::new(),
            depth: 0,
            open_expressions: 0,
            height: 0,
        }
    }

    pub fn token(&self, at: usize) -> &'a Token {
        &self.tokens[at.min(self.tokens.len() - 1)]
    }

    pub fn peek(&self) -> &'a Token {
        self.token(self.at)
    }

    pub fn ahead(&self, count: usize) -> &'a Token {
        self.token(self.at + count)
    }

    pub fn previous(&self) -> &'a Token {
        self.token(self.at.saturating_sub(1))
    }

    /// The token after the brackets that open `count` tokens ahead.
    pub fn after_brackets(&self, count: usize) -> &'a Token {
        self.token(self.ahead(count).partner + 1)
    }

    /// Whether `word` comes right after one of `keywords`, anywhere in the text.
    pub fn ever_follows(&self, word: &str, keywords: &str) -> bool {
        self.preceders
            .get(word)
            .is_some_and(|before| keywords.split(' ').any(|keyword| before.contains(keyword)))
    }

    /// After how many different tokens `word` comes in the text.
    pub fn contexts(&self, word: &str) -> usize {
        self.preceders.get(word).map_or(0, BTreeSet::len)
    }

    pub fn is(&self, text: &str) -> bool {
        self.peek().is(text)
    }

    pub fn is_any(&self, list: &str) -> bool {
        self.peek().is_any(list)
    }

    pub fn take(&mut self) -> &'a Token {
        let token = self.peek();
        self.at += usize::from(!token.is_end());
        token
    }

    /// Passes one token, or a pair of brackets with all that is in it.
    pub fn skip(&mut self) {
        let token = self.take();
        if token.opens() {
            self.at = token.partner + 1;
        }
    }

    /// Passes `<…>`, if it is next. Only for generic parameters, which never run.
    pub fn skip_generics(&mut self) -> Parsed<()> {
        let mut depth = 0;
        while depth > 0 || self.is("<") {
            if self.peek().is_end() || self.peek().closes() || self.is(";") {
                return Err(self.expected("`>`"));
            }
            depth += i32::from(self.is("<")) - i32::from(self.is(">"));
            self.skip();
        }
        Ok(())
    }

    pub fn eat(&mut self, text: &str) -> bool {
        let is_next = self.is(text);
        self.at += usize::from(is_next);
        is_next
    }

    pub fn eat_any(&mut self, list: &str) -> bool {
        let is_next = self.is_any(list);
        self.at += usize::from(is_next);
        is_next
    }

    pub fn expect(&mut self, text: &str) -> Parsed<()> {
        if self.eat(text) {
            Ok(())
        } else {
            Err(self.expected(&format!("`{text}`")))
        }
    }

    pub fn name(&mut self) -> Parsed<&'a str> {
        if self.peek().is_word() {
            Ok(&self.take().text)
        } else {
            Err(self.expected("a name"))
        }
    }

    /// The tokens from here to the end of the line, the statement or the brackets.
    pub fn rest_of_line(&self) -> &'a [Token] {
        let mut end = self.at;
        loop {
            let token = self.token(end);
            if token.ends_line()
                || token.closes()
                || token.is(";")
                || (token.starts_line && end > self.at && !self.has_line_ends())
            {
                return &self.tokens[self.at..end];
            }
            end = if token.opens() {
                token.partner + 1
            } else {
                end + 1
            };
        }
    }

    fn has_line_ends(&self) -> bool {
        matches!(self.language, Language::Python | Language::Pseudocode)
    }

    /// The text between two tokens, which holds their comments.
    pub fn gap(&self, first: &Token, second: &Token) -> &'a str {
        self.code
            .get(first.span.end..second.span.start)
            .unwrap_or("")
    }

    /// The text of the tokens from the one at `start` to the last one taken.
    pub fn since(&self, start: usize) -> Span {
        let taken = &self.tokens[start.min(self.at)..self.at];
        let last = taken
            .iter()
            .rfind(|token| !token.ends_line() && !token.is(";"));
        joined(
            &self.token(start).span,
            &last.unwrap_or(self.token(start)).span,
        )
    }

    pub fn expr(&self, kind: ExprKind, start: usize) -> Expr {
        Expr {
            kind,
            span: self.since(start),
        }
    }

    pub fn stmt(&self, kind: StmtKind, start: usize) -> Stmt {
        Stmt {
            kind,
            span: self.since(start),
        }
    }

    pub fn complaint(&self, reason: impl Into<String>) -> Diagnostic {
        let token = if self.peek().ends_line() {
            self.previous()
        } else {
            self.peek()
        };
        Diagnostic::new(&token.span, reason)
    }

    pub fn expected(&self, what: &str) -> Diagnostic {
        let place = if self.peek().ends_line() {
            "after this"
        } else {
            "here"
        };
        self.complaint(format!(
            "{what} is expected {place}, in {}; check this line",
            self.language
        ))
    }

    /// Items with commas between them, and then `closer`. A last comma is allowed.
    pub fn list<T>(
        &mut self,
        closer: &str,
        mut item: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        let was_before_body = std::mem::take(&mut self.is_before_body);
        let mut items = Vec::new();
        while !self.eat(closer) {
            items.push(item(self)?);
            if !self.eat(",") && !self.is(closer) {
                return Err(self.expected(&format!("`,` or `{closer}`")));
            }
        }
        self.is_before_body = was_before_body;
        Ok(items)
    }

    /// Reads something if it is there, and otherwise stays in place. What is guessed at must hold
    /// no statements, or nested guesses would take exponential time.
    pub fn guess<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let start = self.at;
        let found = read(self);
        if found.is_none() {
            self.at = start;
        }
        found
    }

    /// Reads a statement, a pattern or a type, which may hold others.
    pub fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth == MAX_DEPTH {
            return Err(too_deep(&self.peek().span));
        }
        self.depth += 1;
        let found = read(self);
        self.depth -= 1;
        found
    }

    /// Reads an expression that is one level above its operands.
    pub fn measured(&mut self, read: impl FnOnce(&mut Self) -> Parsed<Expr>) -> Parsed<Expr> {
        if self.open_expressions + 2 * self.depth >= MAX_OPEN {
            return Err(self.too_long());
        }
        self.open_expressions += 1;
        let beside = std::mem::take(&mut self.height);
        let found = read(self).and_then(|expr| self.grow().map(|()| expr));
        self.height = self.height.max(beside);
        self.open_expressions -= 1;
        found
    }

    /// Notes that what has been read of this expression becomes an operand, as in `a + b + c`.
    pub fn grow(&mut self) -> Parsed<()> {
        self.height += 1;
        if self.height > MAX_HEIGHT {
            Err(self.too_long())
        } else {
            Ok(())
        }
    }

    fn too_long(&self) -> Diagnostic {
        self.complaint("this expression is too long to analyse; split it into several statements")
    }

    /// Reads the members of a class.
    pub fn in_class<T>(
        &mut self,
        name: &str,
        read: impl FnOnce(&mut Self) -> Parsed<T>,
    ) -> Parsed<T> {
        let outer = self.class.replace(name.into());
        let found = read(self);
        self.class = outer;
        found
    }

    pub fn add_alias(&mut self, name: &str, ty: Type) {
        if ty.parts() <= MAX_ALIAS_PARTS {
            self.aliases.insert(name.into(), ty);
        }
    }

    pub fn is_alias(&self, name: &str) -> bool {
        self.aliases.contains_key(name)
    }

    pub fn named_type(&self, name: &str, arguments: Vec<Type>) -> Type {
        self.aliases
            .get(name)
            .cloned()
            .unwrap_or_else(|| Type::Named {
                name: name.into(),
                arguments,
            })
    }
}
