//! Operands that every language has, and what can follow one: calls, indices, members and steps.

use super::Parsed;
use super::lex::{TEMPLATE_END, TEMPLATE_START};
use super::operator::Level;
use super::parser::Parser;
use super::token::Kind;
use super::tree::{Argument, Expr, ExprKind, Language, Type, Unary};

/// These start statements in every language, so they are never names.
const RESERVED: &str = "for while if else return break continue";

impl Parser<'_> {
    pub(super) fn postfixed(&mut self) -> Parsed<Expr> {
        let start = self.at;
        let own = match self.language {
            Language::CFamily | Language::Cpp | Language::Java => self.typed_operand(),
            Language::JavaScript => self.script_operand(),
            Language::Python => self.python_operand(),
            Language::Rust => self.rust_operand(),
            Language::Pseudocode => self.pseudocode_operand(),
        }?;
        let kind = match own {
            Some(kind) => kind,
            None => self.common_operand()?,
        };
        let mut operand = self.expr(kind, start);
        while self.is_at_postfix(&operand) {
            let kind = self.postfix(operand, start)?;
            operand = self.expr(kind, start);
            self.grow()?;
        }
        Ok(operand)
    }

    fn common_operand(&mut self) -> Parsed<ExprKind> {
        let (start, token) = (self.at, self.peek());
        if token.is_literal() || token.is(TEMPLATE_START) {
            return self.literal();
        }
        if token.is_any("⌊ ⌈") {
            let (name, closer) = if self.take().is("⌊") {
                ("floor", "⌋")
            } else {
                ("ceil", "⌉")
            };
            let inside = self.operand_above(Level::Sum)?;
            self.expect(closer)?;
            return Ok(Expr::named(name, &token.span)
                .called_with(vec![inside], &self.since(start))
                .kind);
        }
        let is_python = self.language == Language::Python;
        let kind = match &token.text[..] {
            "∞" => ExprKind::Extreme(f64::INFINITY),
            "true" | "True" | "TRUE" => ExprKind::Bool(true),
            "false" | "False" | "FALSE" => ExprKind::Bool(false),
            "None" if is_python => ExprKind::Null,
            "null" | "NULL" | "nullptr" | "undefined" if !is_python => ExprKind::Null,
            "this" if !is_python && self.language != Language::Rust => ExprKind::This,
            "for" | "while" => {
                return Err(self.complaint(
                    "this loop starts in the middle of a statement; check what comes before it",
                ));
            }
            name if token.is_word() && !token.is_any(RESERVED) => ExprKind::Name(name.into()),
            _ => return Err(self.expected("a value")),
        };
        self.take();
        Ok(kind)
    }

    /// Strings that stand side by side are one.
    pub(super) fn literal(&mut self) -> Parsed<ExprKind> {
        if !self.peek().is_literal() && !self.is(TEMPLATE_START) {
            return Err(self.expected("a value"));
        }
        let mut pieces: Vec<Expr> = Vec::new();
        let mut is_template = false;
        loop {
            match &self.peek().kind {
                Kind::Literal(literal) if matches!(**literal, ExprKind::Text(_)) => {
                    pieces.push(Expr::new((**literal).clone(), &self.take().span));
                }
                Kind::Literal(literal) if pieces.is_empty() && !is_template => {
                    self.take();
                    return Ok((**literal).clone());
                }
                _ if self.eat(TEMPLATE_START) => {
                    is_template = true;
                    self.template_pieces(&mut pieces)?;
                }
                // The formats of C's `inttypes.h`.
                _ if self.peek().text.starts_with("PRI") || self.peek().text.starts_with("SCN") => {
                    self.skip()
                }
                _ => break,
            }
            if self.language == Language::JavaScript {
                break;
            }
        }
        if is_template {
            return Ok(ExprKind::Template(pieces));
        }
        let text = |piece: Expr| {
            if let ExprKind::Text(text) = piece.kind {
                text
            } else {
                String::new()
            }
        };
        Ok(ExprKind::Text(pieces.into_iter().map(text).collect()))
    }

    fn template_pieces(&mut self, pieces: &mut Vec<Expr>) -> Parsed<()> {
        while !self.eat(TEMPLATE_END) {
            if let Kind::Literal(text) = &self.peek().kind {
                pieces.push(Expr::new((**text).clone(), &self.take().span));
            } else {
                self.expect("(")?;
                pieces.append(&mut self.list(")", Self::expression)?);
            }
        }
        Ok(())
    }

    fn is_at_postfix(&self, operand: &Expr) -> bool {
        let token = self.peek();
        match &token.text[..] {
            "." | "?." | "::" => true,
            // A line that starts like this follows one that lacks its semicolon.
            "(" | "[" => {
                !(token.starts_line
                    && matches!(operand.kind, ExprKind::Step { .. } | ExprKind::Whole(_)))
            }
            "++" | "--" => !token.starts_line,
            "->" => matches!(
                self.language,
                Language::CFamily | Language::Cpp | Language::Pseudocode
            ),
            "?" => self.language == Language::Rust,
            "..." => self.language == Language::Cpp && self.ahead(1).is_any(", ) }"),
            TEMPLATE_START => self.language == Language::JavaScript && token.touches,
            "!" => self.language == Language::JavaScript && token.touches,
            "<" => self.language == Language::JavaScript && self.is_at_script_type_arguments(),
            _ => false,
        }
    }

    fn postfix(&mut self, operand: Expr, start: usize) -> Parsed<ExprKind> {
        if self.is("<") {
            self.skip_generics()?;
            return Ok(operand.kind);
        }
        if self.is(TEMPLATE_START) {
            let (first, template) = (self.at, self.literal()?);
            let arguments = vec![self.expr(template, first)];
            return Ok(operand.called_with(arguments, &self.since(start)).kind);
        }
        let (operand, is_path) = (Box::new(operand), self.is("::"));
        Ok(match &self.take().text[..] {
            "..." => ExprKind::Spread(operand),
            "(" => {
                let arguments = self.arguments()?;
                let arguments = self.with_ends(&operand, arguments);
                ExprKind::Call(operand, arguments)
            }
            "[" => self.subscript(operand, start)?,
            "++" => ExprKind::Step {
                target: operand,
                by: 1,
                is_prefix: false,
            },
            "--" => ExprKind::Step {
                target: operand,
                by: -1,
                is_prefix: false,
            },
            "?" => ExprKind::Unary(Unary::Propagate, operand),
            "!" => operand.kind,
            "?." if self.peek().opens() => operand.kind,
            _ if self.language == Language::Rust => self.rust_member(*operand, start)?,
            _ => {
                if self.language == Language::Java {
                    self.skip_generics()?;
                }
                let name = self.name()?;
                if self.language == Language::Cpp {
                    self.skip_template_arguments();
                    if is_path && self.is("{") && self.peek().touches {
                        return self.made_by(Type::plain(name), start);
                    }
                }
                ExprKind::Member(operand, name.into())
            }
        })
    }

    /// What follows the `(` of a call.
    pub(super) fn arguments(&mut self) -> Parsed<Vec<Argument>> {
        self.list(")", |parser| {
            let is_named = parser.language == Language::Python
                && parser.peek().is_word()
                && parser.ahead(1).is("=");
            let name = is_named.then(|| parser.take().text.clone());
            parser.at += usize::from(is_named);
            let value = match parser.language {
                Language::Python => parser.python_argument(),
                Language::CFamily | Language::Cpp => parser.argument_or_type(),
                _ => parser.expression(),
            }?;
            Ok(Argument { name, value })
        })
    }

    /// What follows the `[` after `owner`.
    fn subscript(&mut self, mut owner: Box<Expr>, start: usize) -> Parsed<ExprKind> {
        let first = self.at;
        let is_python = self.language == Language::Python;
        let mut indices = self.list(
            "]",
            if is_python {
                Self::python_index
            } else {
                Self::expression
            },
        )?;
        if is_python && indices.len() != 1 {
            indices = vec![self.expr(ExprKind::Tuple(indices), first)];
        }
        if indices.is_empty() || (indices.len() > 1 && self.language != Language::Pseudocode) {
            self.at = first;
            return Err(self.expected("one index"));
        }
        for index in indices {
            let kind = match index.kind {
                ExprKind::Range(range) => ExprKind::Slice(owner, range),
                _ => ExprKind::Index(owner, Box::new(index)),
            };
            owner = Box::new(self.expr(kind, start));
            self.grow()?;
        }
        Ok(owner.kind)
    }

    /// What follows a `(` that starts an operand, where a comma makes a tuple.
    pub(super) fn tuple_or_group(&mut self) -> Parsed<ExprKind> {
        let mut items = self.list(")", Self::expression)?;
        let has_comma = self.token(self.at - 2).is(",");
        Ok(if items.len() == 1 && !has_comma {
            items.remove(0).kind
        } else {
            ExprKind::Tuple(items)
        })
    }

    /// The expression inside an operand that has no brackets to limit its depth, such as a cast.
    pub(super) fn operand_above(&mut self, level: Level) -> Parsed<Expr> {
        self.nested(|parser| parser.above(level))
    }

    /// A keyword such as `typeof` and its operand, as a call.
    pub(super) fn keyword_call(&mut self, level: Level) -> Parsed<ExprKind> {
        let (start, keyword) = (self.at, self.take());
        let operand = self.operand_above(level)?;
        Ok(Expr::named(&keyword.text, &keyword.span)
            .called_with(vec![operand], &self.since(start))
            .kind)
    }
}
