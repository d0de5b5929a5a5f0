//! Python's operands: displays, comprehensions, slices and lambdas.

use crate::Diagnostic;
use crate::Parsed;
use crate::operator::Level;
use crate::parser::Parser;
use crate::tree::{Clause, Collection, Comprehension, Expr, ExprKind, Pattern, Range};

impl Parser<'_> {
    pub(crate) fn python_operand(&mut self) -> Parsed<Option<ExprKind>> {
        self.eat("await");
        let (start, first) = (self.at, self.peek());
        if let Some((_, meaning)) = self.receiver.as_ref().filter(|(name, _)| first.is(name)) {
            let meaning = meaning.clone();
            self.take();
            return Ok(Some(meaning));
        }
        if !first.opens() && !first.is_any("lambda yield ...") {
            return Ok(None);
        }
        Ok(Some(match &self.take().text[..] {
            "..." => ExprKind::Null,
            "lambda" => {
                let parameters = self.nested(|parser| parser.python_parameters(":"))?;
                let body = vec![self.nested(Self::expression)?.into_return()];
                ExprKind::closure(self.since(start), parameters, body)
            }
            "yield" if self.eat("from") => {
                let all = ExprKind::Spread(Box::new(self.nested(Self::expression)?));
                ExprKind::Yield(Some(Box::new(self.expr(all, start))))
            }
            "yield" if self.is_after_values() => ExprKind::Yield(None),
            "yield" => ExprKind::Yield(Some(Box::new(self.nested(Self::python_values)?))),
            "{" => self.set_or_map()?,
            opener => self.list_or_tuple(opener == "[")?,
        }))
    }

    fn is_after_values(&self) -> bool {
        self.peek().ends_line() || self.peek().closes() || self.is_any("= : ; in")
    }

    /// Expressions with commas between them, which make a tuple.
    pub(super) fn python_values(&mut self) -> Parsed<Expr> {
        self.bare_tuple(Self::expression)
    }

    fn bare_tuple(&mut self, item: fn(&mut Self) -> Parsed<Expr>) -> Parsed<Expr> {
        let start = self.at;
        let first = item(self)?;
        if !self.is(",") {
            return Ok(first);
        }
        let mut items = vec![first];
        while self.eat(",") && !self.is_after_values() {
            items.push(item(self)?);
        }
        Ok(self.expr(ExprKind::Tuple(items), start))
    }

    /// What stands between `for` and `in`, and the `in`.
    pub(super) fn python_target(&mut self) -> Parsed<Pattern> {
        let target = self.bare_tuple(|parser| parser.above(Level::BitOr))?;
        self.expect("in")?;
        Pattern::of_target(&target).ok_or_else(|| {
            Diagnostic::new(
                &target.span,
                "a loop is supported only if it sets plain names; use one here",
            )
        })
    }

    fn list_or_tuple(&mut self, is_list: bool) -> Parsed<ExprKind> {
        let makes = if is_list {
            Collection::List
        } else {
            Collection::Generator
        };
        let mut is_comprehension = false;
        let mut items = self.list(if is_list { "]" } else { ")" }, |parser| {
            let start = parser.at;
            let item = parser.expression()?;
            is_comprehension = parser.is_any("for async");
            parser.comprehension(item, makes, start)
        })?;
        let has_comma = self.token(self.at - 2).is(",");
        Ok(match items.len() {
            1 if is_comprehension || !(is_list || has_comma) => items.remove(0).kind,
            _ if is_list => ExprKind::List(items),
            _ => ExprKind::Tuple(items),
        })
    }

    fn set_or_map(&mut self) -> Parsed<ExprKind> {
        let (mut entries, mut is_comprehension) = (Vec::new(), false);
        let items = self.list("}", |parser| {
            let (start, is_spread) = (parser.at, parser.is("**"));
            let key = parser.expression()?;
            let value = if parser.eat(":") {
                Some(parser.expression()?)
            } else {
                is_spread.then(|| parser.expr(ExprKind::Null, start))
            };
            is_comprehension = parser.is_any("for async");
            match value {
                Some(value) if is_comprehension => {
                    let entry = parser.expr(ExprKind::Tuple(vec![key, value]), start);
                    parser
                        .comprehension(entry, Collection::Map, start)
                        .map(Some)
                }
                Some(value) => {
                    entries.push((key, value));
                    Ok(None)
                }
                None => parser.comprehension(key, Collection::Set, start).map(Some),
            }
        })?;
        let mut items: Vec<Expr> = items.into_iter().flatten().collect();
        Ok(match items.len() {
            0 => ExprKind::Map(entries),
            _ if !entries.is_empty() => {
                return Err(Diagnostic::new(
                    &items[0].span,
                    "this key has no value; add a colon and one",
                ));
            }
            1 if is_comprehension => items.remove(0).kind,
            _ => ExprKind::Set(items),
        })
    }

    /// `item` with the clauses after it, or alone if there are none.
    fn comprehension(&mut self, item: Expr, makes: Collection, start: usize) -> Parsed<Expr> {
        let mut clauses = Vec::new();
        loop {
            self.eat("async");
            let clause_start = self.at;
            if self.eat("for") {
                let (pattern, sequence) = (self.python_target()?, self.above(Level::Or)?);
                clauses.push(Clause::For {
                    header: self.since(clause_start),
                    pattern,
                    sequence,
                });
            } else if clauses.is_empty() {
                return Ok(item);
            } else if self.eat("if") {
                clauses.push(Clause::If(self.above(Level::Or)?));
            } else {
                return Ok(self.expr(
                    ExprKind::Comprehension(Box::new(Comprehension {
                        makes,
                        item,
                        clauses,
                    })),
                    start,
                ));
            }
            // Each clause is a level of nesting to whatever follows it.
            self.grow()?;
        }
    }

    pub(crate) fn python_argument(&mut self) -> Parsed<Expr> {
        let start = self.at;
        let value = self.expression()?;
        self.comprehension(value, Collection::Generator, start)
    }

    /// An index, or a slice as a range.
    pub(crate) fn python_index(&mut self) -> Parsed<Expr> {
        let first = self.at;
        let part = |parser: &mut Self| {
            if parser.is_any(": , ]") {
                Ok(None)
            } else {
                parser.expression().map(Some)
            }
        };
        let start = part(self)?;
        if !self.eat(":") {
            return start.ok_or_else(|| self.expected("an index"));
        }
        let end = part(self)?;
        let step = if self.eat(":") { part(self)? } else { None };
        Ok(self.expr(
            ExprKind::Range(Box::new(Range {
                start,
                end,
                step,
                includes_end: false,
            })),
            first,
        ))
    }
}
