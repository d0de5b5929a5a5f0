//! `for`, `while` and `do`.

use crate::Diagnostic;
use crate::Parsed;
use crate::parser::Parser;
use crate::token::Token;
use crate::tree::{Declaration, Expr, LoopForm, Pattern, StmtKind, Storage};

impl Parser<'_> {
    pub(super) fn braces_loop(&mut self, label: Option<String>) -> Parsed<StmtKind> {
        let (start, keyword) = (self.at, self.take());
        if keyword.is("do") {
            let body = self.braces_body(keyword)?;
            let (start, closer) = (self.at, self.take());
            if !closer.is("while") {
                return Err(Diagnostic::new(
                    &keyword.span,
                    "this `do` has no `while (…);` after its body",
                ));
            }
            let test = self.header_test(closer)?;
            let header = self.since(start);
            self.eat(";");
            return Ok(StmtKind::repeat(
                label,
                header,
                LoopForm::DoWhile(test),
                body,
            ));
        }
        if keyword.is("for") && self.is_at_items_with_start() {
            self.take();
            let mut block = Vec::new();
            self.variables(&mut block)?;
            self.expect(";")?;
            let form = self.each_item()?;
            self.expect(")")?;
            let repeated =
                StmtKind::repeat(label, self.since(start), form, self.braces_body(keyword)?);
            block.push(self.stmt(repeated, start));
            return Ok(StmtKind::block(block));
        }
        let form = if keyword.is("while") {
            LoopForm::only_test(Some(self.header_test(keyword)?))
        } else {
            self.eat("await");
            self.for_header(keyword, start)?
        };
        let header = self.since(start);
        Ok(StmtKind::repeat(
            label,
            header,
            form,
            self.braces_body(keyword)?,
        ))
    }

    /// Whether C++'s `(int i = 0; int x : a)` is next.
    fn is_at_items_with_start(&self) -> bool {
        let inside = self.tokens.get(self.at..self.peek().partner).unwrap_or(&[]);
        let marks = inside.iter().filter(|token| token.is_any("; : ?"));
        !self.is_script() && marks.map(|token| &token.text[..]).eq([";", ":"])
    }

    /// What is in the parentheses after `keyword`, which is at `start`.
    pub(crate) fn for_header(&mut self, keyword: &Token, start: usize) -> Parsed<LoopForm> {
        let end = self.peek().partner;
        self.open_header(keyword)?;
        let inside = self.at;
        let (mut semicolons, mut has_sequence) = (0, false);
        while self.at < end {
            semicolons += usize::from(self.is(";"));
            has_sequence |= self.is_any(": in of");
            self.skip();
        }
        if semicolons != 2 && (semicolons > 0 || !has_sequence) {
            self.take();
            return Err(Diagnostic::new(
                &self.since(start),
                "a `for` needs two semicolons, as in `for (i = 0; i < n; i++)`",
            ));
        }
        self.at = inside;
        let form = if semicolons == 2 {
            self.three_parts()?
        } else {
            self.each_item()?
        };
        self.expect(")")?;
        Ok(form)
    }

    fn three_parts(&mut self) -> Parsed<LoopForm> {
        let (mut start, mut step) = (Vec::new(), Vec::new());
        if !self.is(";") && !self.variables(&mut start)? {
            self.expression_statements(&mut start)?;
        }
        self.expect(";")?;
        let test = if self.is(";") {
            None
        } else {
            Some(self.comma_expression()?)
        };
        self.expect(";")?;
        if !self.is(")") {
            self.expression_statements(&mut step)?;
        }
        Ok(LoopForm::While { start, test, step })
    }

    fn each_item(&mut self) -> Parsed<LoopForm> {
        let mut declared = Vec::new();
        self.variables(&mut declared)?;
        let item = match declared.pop().map(|stmt| stmt.kind) {
            Some(StmtKind::Declare(item)) if declared.is_empty() && item.value.is_none() => *item,
            Some(_) => return Err(self.expected("one variable without a value")),
            None => {
                let pattern = if self.is_script() {
                    self.script_pattern()?
                } else {
                    Pattern::Name(self.name()?.into())
                };
                Declaration {
                    storage: Storage::Function,
                    ..Declaration::plain(pattern, None, None)
                }
            }
        };
        let is_over_keys = self.is("in") && self.is_script();
        if !self.eat_any(": in of") {
            return Err(self.expected("`:`"));
        }
        let mut sequence = self.expression()?;
        if is_over_keys {
            let span = sequence.span.clone();
            sequence = Expr::named("Object", &span)
                .dot("keys")
                .called_with(vec![sequence], &span);
        }
        Ok(LoopForm::Each { item, sequence })
    }
}
