//! The loops of pseudocode.

use super::{Body, Closes, Opener};
use crate::Diagnostic;
use crate::Parsed;
use crate::operator::Level;
use crate::parser::Parser;
use crate::token::{Token, is_listed};
use crate::tree::{Binary, Expr, ExprKind, Language, LoopForm, Pattern, Range, StmtKind, Unary};

/// What `for each … x in A` may call the items of `A`.
const ITEMS: &str = "item element entry value number integer int var key vertex node point row character char letter word string job task interval coin";
/// What is made from a collection, and is not one of its items.
const PARTS: &str = "subset permutation pair triple combination substring subarray subsequence prefix suffix divisor digit bit path";

impl<'a> Parser<'a> {
    pub(super) fn pseudocode_loop(&mut self, opener: Opener<'a>) -> Parsed<StmtKind> {
        let (start, keyword) = (self.at, self.take());
        let form = match &keyword.text[..] {
            "while" => LoopForm::only_test(Some(self.test())),
            "for" | "foreach" => self.pseudocode_for(start)?,
            _ if self.eat("while") => LoopForm::only_test(Some(self.test())),
            _ if self.eat("until") => LoopForm::only_test(Some(self.test().under(Unary::Not))),
            _ if self.eat("for") => self.pseudocode_for(start)?,
            _ if self.eat("forever") => LoopForm::only_test(None),
            _ if self.rest_of_line().iter().any(|token| token.is("times")) => {
                self.so_many_times()?
            }
            "loop" if self.peek().is_word() => self.pseudocode_for(start)?,
            "loop" => LoopForm::only_test(None),
            _ => return self.tested_after(opener),
        };
        let header = self.since(start);
        let Body { statements, ending } = self.pseudocode_body(opener)?;
        self.close(opener, ending)?;
        Ok(StmtKind::repeat(None, header, form, statements))
    }

    /// `repeat … until test` or `do … while test`.
    fn tested_after(&mut self, opener: Opener) -> Parsed<StmtKind> {
        let mut body = Vec::new();
        if self.is("{") || self.ahead(1).is("{") {
            body = self.pseudocode_body(opener)?.statements;
        } else {
            self.eat(":");
            let is_own_test = |token: &Token| {
                token.is("while") && token.column <= opener.column && token.starts_line
            };
            let is_indented = self.is("\n") && self.ahead(1).column > opener.column;
            body.append(&mut self.statements_while(|token| {
                !(is_own_test(token) && (is_indented || opener.keyword.is("do")))
            })?);
        }
        self.skip_separators();
        let start = self.at;
        if let Some((Closes::Loop, length)) = self.closer() {
            self.at += length;
            return Ok(StmtKind::repeat(
                None,
                opener.keyword.span.clone(),
                LoopForm::only_test(None),
                body,
            ));
        }
        if !self.is_any("until while") {
            let advice = format!(
                "this `{}` has no `until` after its body; add one",
                opener.keyword.text
            );
            return Err(Diagnostic::new(&opener.keyword.span, advice));
        }
        let test = if self.take().is("until") {
            self.test().under(Unary::Not)
        } else {
            self.test()
        };
        Ok(StmtKind::repeat(
            None,
            self.since(start),
            LoopForm::DoWhile(test),
            body,
        ))
    }

    /// Whether the `do` at `at` starts a loop of its own, and is not the end of the header above.
    pub(super) fn is_do_while(&self, at: usize) -> bool {
        let (keyword, header) = (self.token(at), self.token(at.saturating_sub(2)));
        let lines = self.tokens[at + 1..]
            .iter()
            .filter(|token| token.starts_line);
        let after_body = lines
            .take_while(|token| token.column >= keyword.column)
            .find(|token| token.column == keyword.column);
        header.is("do")
            || (keyword.is("do")
                && self.token(at + 1).ends_line()
                && after_body.is_some_and(|token| token.is_any("while until")))
    }

    fn so_many_times(&mut self) -> Parsed<LoopForm> {
        let start = self.at;
        while self.eat_any("the following this") {}
        let count = self.above(Level::Sum)?;
        self.expect("times")?;
        let one = Expr::new(ExprKind::Whole(1), &count.span);
        let range = Range {
            start: Some(one),
            end: Some(count),
            step: None,
            includes_end: true,
        };
        Ok(LoopForm::each(
            Pattern::Ignore,
            self.expr(ExprKind::Range(Box::new(range)), start),
        ))
    }

    /// What follows the `for` at `start`.
    fn pseudocode_for(&mut self, start: usize) -> Parsed<LoopForm> {
        let inside = &self.tokens[self.at..self.peek().partner.max(self.at)];
        if self.is("(") && inside.iter().any(|token| token.is(";")) {
            return self.borrowed_from_c(start);
        }
        let is_bracketed = self.is("(")
            && inside.iter().any(|token| token.is_any("← = in ∈ from :"))
            && self.eat("(");
        self.eat_any("each all every");
        let description = self.at;
        // `each vertex v`, `int i`
        while self.peek().is_word()
            && (self.ahead(1).is_word() || self.ahead(1).is("("))
            && !self.ahead(1).is_any("in from of to")
            && !self.is_any("in from")
        {
            self.take();
        }
        let names = self.items_above(Level::Sum)?;
        let (Some(pattern), true) = (
            Pattern::of_target(&names),
            self.eat_any("← = from in ∈ of :"),
        ) else {
            self.at = start;
            self.at += self.rest_of_line().len();
            return Err(Diagnostic::new(
                &self.since(start),
                "this header is not understood; write it as `for i ← 1 to n` or `for each x in A`",
            ));
        };
        let is_counted = self.previous().is_any("← = from")
            || self
                .rest_of_line()
                .iter()
                .any(|token| token.is_any("to downto"));
        let is_over_items = self.is_over_items(description);
        let mut sequence = match self.guess(|parser| parser.counting(&names).ok()) {
            Some(range) => range,
            None if is_counted => self.counting(&names)?,
            None => self.test(),
        };
        if is_bracketed {
            self.expect(")")?;
        }
        if !is_over_items {
            sequence = self.expr(ExprKind::Words, description);
        }
        Ok(LoopForm::each(pattern, sequence))
    }

    /// Whether the words from `start` to the `in` that was just read name the items of what follows.
    /// `subset S of A`, `all i, j in A` and `edge e in G` name something else.
    fn is_over_items(&self, start: usize) -> bool {
        let [words @ .., link] = &self.tokens[start..self.at] else {
            return false;
        };
        let nouns: Vec<String> = words
            .iter()
            .take_while(|word| word.is_word())
            .map(|word| word.text.to_lowercase())
            .collect();
        let is_named = nouns.len() > 1 || nouns.len() < words.len();
        let is_whole_graph = self.is_any("G graph") && !self.ahead(1).is_any(". [ (");
        let is_item = |noun: &String| match &noun[..] {
            "edge" | "neighbor" | "neighbour" | "child" => !link.is("of") && !is_whole_graph,
            _ if is_listed(ITEMS, noun) => true,
            _ => {
                !is_listed(PARTS, noun.trim_end_matches('s'))
                    && (noun.len() <= 2 || !(is_named || link.is("of")))
            }
        };
        let is_bare_list = words.get(nouns.len()).is_some_and(|mark| mark.is(","));
        let described =
            &nouns[..nouns.len() - usize::from(nouns.len() > 1 && nouns.len() == words.len())];
        !is_bare_list && (link.is_any("← = from") || described.iter().all(is_item))
    }

    /// `for (i = 0; i < n; i++)`, in which `=` assigns.
    fn borrowed_from_c(&mut self, start: usize) -> Parsed<LoopForm> {
        self.language = Language::CFamily;
        let form = self.for_header(self.token(start), start);
        self.language = Language::Pseudocode;
        form
    }

    /// `1 to n by 2`, `n downto 1`, `1..n` or `1, 2, …, n`.
    fn counting(&mut self, counter: &Expr) -> Parsed<Expr> {
        let start = self.at;
        let is_set = self.eat("{");
        let first = self.above(Level::Sum)?;
        let mut step = None;
        let is_down = self.eat("downto") || (self.ahead(1).is("to") && self.eat("down"));
        let has_dots = self
            .rest_of_line()
            .iter()
            .any(|token| token.is_any("... .."));
        // LaTeX's algorithmicx prints `for i ← 1, n do`.
        let is_pair = !has_dots && !is_set && self.tokens[start - 1].is_any("← =") && self.eat(",");
        if !is_pair && self.eat(",") {
            if !self.is_any("... ..") {
                let second = self.above(Level::Sum)?;
                step = Some(second.combined(Binary::Subtract, first.clone()));
                self.expect(",")?;
            }
            if !self.eat_any("... ..") {
                return Err(self.expected("`…`"));
            }
            self.eat(",");
        } else if self.eat_any("step by") {
            // Algol puts the step in the middle.
            step = Some(self.above(Level::Sum)?);
            self.expect("until")?;
        } else if !(self.eat_any("to upto through .. ... :")
            || (self.eat("up") && self.eat("to"))
            || is_down
            || is_pair)
        {
            return Err(self.expected("`to`"));
        }
        // `for i = 0 to i < n`
        let is_tested =
            counter.as_name().is_some_and(|name| self.is(name)) && self.ahead(1).is_any("< <= ←");
        let includes_end = !(is_tested && self.ahead(1).is("<"));
        self.at += if is_tested { 2 } else { 0 };
        let end = self.above(Level::Shift)?;
        self.eat("inclusive");

        if is_set {
            self.expect("}")?;
        }
        if self.is_any(", with in") && self.ahead(1).is_any("step by steps") {
            self.take();
        }
        if self.eat_any("step by steps") {
            self.eat_any("of by = size");
            step = Some(self.above(Level::Sum)?);
        }
        self.eat("loop");
        if !self.is_after_test() && !self.is(")") {
            return Err(self.expected("`do`"));
        }
        let is_negative = |step: &Expr| matches!(step.kind, ExprKind::Unary(Unary::Negate, _));
        if is_down && !step.as_ref().is_some_and(is_negative) {
            step = Some(
                step.unwrap_or(Expr::new(ExprKind::Whole(1), &end.span))
                    .under(Unary::Negate),
            );
        }
        // `for i = n to 1` can only mean to count down.
        if step.is_none()
            && matches!(end.kind, ExprKind::Whole(0 | 1))
            && !matches!(first.kind, ExprKind::Whole(_))
        {
            self.remarks
                .insert("A `for` from a size to 0 or 1 is read as counting down.".into());
            step = Some(Expr::new(ExprKind::Whole(1), &end.span).under(Unary::Negate));
        }
        Ok(self.expr(
            ExprKind::Range(Box::new(Range {
                start: Some(first),
                end: Some(end),
                step,
                includes_end,
            })),
            start,
        ))
    }
}
