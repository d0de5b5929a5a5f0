//! What lecture notes put where a statement should be: `…`, `do something` or `O(1) work`.

use super::parser::Parser;
use super::token::{Token, is_listed};
use super::tree::{Language, Stmt, StmtKind};

/// A phrase made only of these words stands for one step.
const ONE_STEP: &str = "do some something stuff work a an one the of in here goes that takes time constant simple basic \
    sequence statement statements operation operations expression expressions step steps thing things body loop code";
/// Words in a row that start with one of these, or hold one, are code.
const CODE: &str = "for while do if else return break continue goto throw new delete case typedef using namespace import \
    package class struct enum union interface int long short char float double void bool boolean unsigned signed auto var \
    let const static final public private protected extern export assert yield await async typeof and or not in is of \
    instanceof as del raise from global nonlocal lambda function type declare";

impl Parser<'_> {
    /// Reads such a phrase, if the next statement is one.
    pub(super) fn phrase(&mut self) -> Option<StmtKind> {
        let (first, second) = (self.peek(), self.ahead(1));
        if !(first.is_any("... O Θ statement statements") || (first.is_word() && second.is_word()))
        {
            return None;
        }
        let line = self.rest_of_line();
        let kind = if line.iter().all(|token| token.is_any("... .")) || is_one_step(line) {
            StmtKind::Elided
        } else if has_order(line) || self.is_sentence(line) {
            StmtKind::Words
        } else {
            return None;
        };
        self.at += line.len();
        self.eat(";");
        Some(kind)
    }

    /// Words that are not a declaration, such as `sort the array` or `process item`.
    fn is_sentence(&self, line: &[Token]) -> bool {
        let is_plain =
            |token: &Token| token.is_word() && !token.is_any(CODE) && !self.is_alias(&token.text);
        let could_declare = || {
            let name = &line[0].text;
            self.language != Language::CFamily
                || name.starts_with(char::is_uppercase)
                || name.contains('_')
                || self.contexts(name) > 1
                || name == "ll"
        };
        let is_typed = matches!(
            self.language,
            Language::CFamily | Language::Cpp | Language::Java
        );
        is_typed
            && line.iter().all(is_plain)
            && !self.token(self.at + line.len()).is("{")
            && (line.len() > 2 || !could_declare())
    }

    /// A body that is only a comment such as `// O(n) work`, between these tokens, is not free.
    pub(super) fn work_in_comment(&self, opener: &Token, next: &Token) -> Option<Stmt> {
        let comment = self.gap(opener, next);
        let is_costly = |order: &str| {
            comment
                .split(order)
                .skip(1)
                .any(|after| !after.trim_start().starts_with('1'))
        };
        let start = opener.span.end + comment.len() - comment.trim_start().len();
        (is_costly("O(") || is_costly("Θ(")).then(|| Stmt {
            kind: StmtKind::Words,
            span: start..start + comment.trim().len(),
        })
    }
}

fn is_one_step(line: &[Token]) -> bool {
    let is_filler =
        |token: &Token| token.is_word() && is_listed(ONE_STEP, &token.text.to_lowercase());
    let is_of_order_one = |token: &Token| token.is_any("O Θ ( ) -") || token.whole() == Some(1);
    line.iter()
        .all(|token| is_filler(token) || (has_order(line) && is_of_order_one(token)))
        && (line.len() > 1 || line.iter().any(|only| only.is_any("statement statements")))
}

/// Whether it has `O(…)` or `Θ(…)` among words.
fn has_order(line: &[Token]) -> bool {
    let order = line
        .windows(2)
        .position(|pair| pair[0].is_any("O Θ") && pair[1].is("("));
    order.is_some_and(|at| {
        line[..at]
            .iter()
            .all(|token| token.is_word() && !token.is_any("def void int function fn"))
    })
}
