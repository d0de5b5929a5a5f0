//! Rust's items: functions, structs, enums, `impl` blocks, traits, modules and constants.

use super::return_last;
use crate::Parsed;
use crate::parser::Parser;
use crate::token::{Token, is_listed};
use crate::tree::{
    Declaration, Expr, ExprKind, Function, FunctionRole, Parameter, Pattern, Stmt, StmtKind,
    Storage,
};

/// The traits whose methods are run by operators, loops and scopes.
const IMPLICIT_TRAITS: &str = "Drop PartialEq PartialOrd Ord Hash Add Sub Mul Div Rem Neg Not AddAssign SubAssign \
    MulAssign DivAssign Index IndexMut Deref DerefMut Display Debug";

pub(super) const TESTS_LEFT_OUT: &str = "The tests are left out.";

impl<'a> Parser<'a> {
    /// Reads an item, if one is next. Attributes are passed either way.
    pub(super) fn rust_item(&mut self, out: &mut Vec<Stmt>) -> Parsed<bool> {
        let before = self.at;
        let attributes = self.attributes();
        let start = self.at;
        if !self.reads_tests
            && attributes
                .iter()
                .any(|attribute| matches!(attribute, [only] | [_, _, only, _] if only.is("test")))
        {
            self.remarks.insert(TESTS_LEFT_OUT.into());
            self.skip_item();
            return Ok(true);
        }
        self.visibility();
        while self.is_any("const async unsafe")
            && self.ahead(1).is_any("fn async unsafe impl trait")
        {
            self.take();
        }
        let is_named = self.ahead(1).is_word();
        match &self.peek().text[..] {
            "fn" => {
                let is_memo = |name: &&Token| name.is_any("cached memoize");
                let decorators = attributes
                    .iter()
                    .filter_map(|attribute| attribute.first())
                    .filter(is_memo);
                let decorators = decorators
                    .map(|name| Expr::named("cache", &name.span))
                    .collect();
                let function = self.rust_function()?;
                out.extend(function.map(|function| {
                    Function {
                        decorators,
                        ..function
                    }
                    .into_stmt(self.since(start))
                }));
            }
            "struct" | "enum" if is_named => out.push(self.rust_data(start)?),
            "impl" | "trait" => out.push(self.rust_methods(start)?),
            "mod" if is_named && self.ahead(2).is("{") => {
                self.at += 2;
                out.append(&mut self.rust_block()?);
            }
            "use" => self.rust_use(out),
            "mod" | "extern" if is_named => self.skip_item(),
            "type" if is_named => {
                let name = &self.ahead(1).text;
                self.at += 2;
                self.skip_generics()?;
                if self.eat("=") {
                    let ty = self.rust_type()?;
                    self.add_alias(name, ty);
                }
                self.skip_item();
            }
            "const" | "static" if is_named => {
                self.take();
                let is_constant = !self.eat("mut");
                let mut declaration = self.rust_field(Storage::Static)?;
                declaration.value = if self.eat("=") {
                    Some(self.expression()?)
                } else {
                    None
                };
                out.push(
                    Declaration {
                        is_constant,
                        ..declaration
                    }
                    .into_stmt(self.since(start)),
                );
            }

            _ => return Ok(self.at > before && self.peek().is_end()),
        }
        Ok(true)
    }

    /// The tokens inside each `#[…]`.
    fn attributes(&mut self) -> Vec<&'a [Token]> {
        let mut attributes = Vec::new();
        while self.is("#") && (self.ahead(1).is("[") || self.ahead(2).is("[")) {
            self.at += if self.ahead(1).is("[") { 1 } else { 2 };
            attributes.push(&self.tokens[self.at + 1..self.peek().partner]);
            self.skip();
        }
        attributes
    }

    fn visibility(&mut self) {
        if self.eat("pub") && self.is("(") && self.ahead(1).is_any("crate super in") {
            self.skip();
        }
    }

    /// Passes to a semicolon, or to the end of a body in braces.
    fn skip_item(&mut self) {
        while !self.peek().is_end() && !self.peek().closes() {
            self.skip();
            if self.previous().is_any("; }") {
                break;
            }
        }
    }

    fn skip_bounds(&mut self) {
        if self.is_any("where :") {
            while !self.is_any("{ ;") && !self.peek().is_end() && !self.peek().closes() {
                self.skip();
            }
        }
    }

    fn rust_use(&mut self, out: &mut Vec<Stmt>) {
        let start = self.at;
        self.skip_item();
        for three in self.tokens[start..self.at]
            .windows(3)
            .filter(|three| three[1].is("as"))
        {
            out.push(self.stmt(
                StmtKind::Import {
                    name: three[2].text.clone(),
                    path: vec![three[0].text.clone()],
                },
                start,
            ));
        }
    }

    /// `None` for a signature without a body.
    fn rust_function(&mut self) -> Parsed<Option<Function>> {
        self.take();
        let (span, name) = (self.peek().span.clone(), self.name()?);
        self.skip_generics()?;
        self.expect("(")?;
        let mut parameters = self.list(")", Self::rust_parameter)?;
        let is_method = matches!(parameters.first(), Some(Parameter { pattern: Pattern::Name(first), .. }) if first == "self");
        parameters.drain(..usize::from(is_method));
        let returns = if self.eat("->") {
            Some(self.rust_type()?)
        } else {
            None
        };
        self.skip_bounds();
        if self.eat(";") {
            return Ok(None);
        }
        let mut body = self.rust_block()?;
        if returns.is_some() {
            return_last(&mut body);
        }
        let role = if is_method {
            FunctionRole::Method
        } else {
            FunctionRole::Plain
        };
        Ok(Some(Function {
            returns,
            role,
            ..Function::plain(name, span, parameters, body)
        }))
    }

    pub(super) fn rust_parameter(&mut self) -> Parsed<Parameter> {
        let start = self.at;
        let pattern = self.nested(Self::rust_choice)?;
        let is_typed = self.eat(":");
        let is_reference = is_typed && self.is_any("& &&");
        let ty = if is_typed {
            Some(self.rust_type()?)
        } else {
            None
        };
        Ok(Parameter {
            ty,
            is_reference,
            ..Parameter::plain(pattern, self.since(start))
        })
    }

    fn rust_field(&mut self, storage: Storage) -> Parsed<Declaration> {
        let name = Pattern::Name(self.name()?.into());
        self.expect(":")?;
        Ok(Declaration {
            storage,
            ..Declaration::plain(name, Some(self.rust_type()?), None)
        })
    }

    /// A struct or an enum.
    fn rust_data(&mut self, start: usize) -> Parsed<Stmt> {
        let is_enum = self.take().is("enum");
        let name = self.name()?;
        self.skip_generics()?;
        self.skip_bounds();
        let mut members = Vec::new();
        if self.is_any("( {") {
            let is_tuple = self.take().is("(");
            let mut places = 0..;
            // The constants of an enum are numbered, if none of them holds anything.
            let inside = &self.tokens[self.at..self.previous().partner];
            let is_plain = !inside.iter().any(|token| token.is_any("( { ="));
            members = self.list(if is_tuple { ")" } else { "}" }, |parser| {
                parser.attributes();
                parser.visibility();
                let start = parser.at;
                let member = if is_enum {
                    let name = parser.name()?;
                    if parser.peek().opens() {
                        parser.skip();
                    }
                    Declaration::variant(
                        name,
                        if parser.eat("=") {
                            Some(parser.expression()?)
                        } else {
                            let number = places.next().filter(|_| is_plain);
                            number.map(|number| parser.expr(ExprKind::Whole(number), start))
                        },
                    )
                } else if is_tuple {
                    Declaration::plain(
                        Pattern::Name(places.next().unwrap_or(0).to_string()),
                        Some(parser.rust_type()?),
                        None,
                    )
                } else {
                    parser.rust_field(Storage::Block)?
                };
                Ok(member.into_stmt(parser.since(start)))
            })?;
        }
        Ok(Stmt::class(
            name.into(),
            Vec::new(),
            members,
            self.since(start),
        ))
    }

    /// An `impl` block or a trait.
    fn rust_methods(&mut self, start: usize) -> Parsed<Stmt> {
        let is_trait = self.take().is("trait");
        self.skip_generics()?;
        let mut name = if is_trait {
            self.name()?.to_string()
        } else {
            self.rust_type()?.head().to_string()
        };
        self.skip_generics()?;
        let mut bases = Vec::new();
        if self.eat("for") {
            bases.push(std::mem::replace(
                &mut name,
                self.rust_type()?.head().into(),
            ));
        }
        self.skip_bounds();
        let mut members = self.in_class(&name, Self::rust_block)?;
        if bases.iter().any(|base| is_listed(IMPLICIT_TRAITS, base)) {
            for member in &mut members {
                if let StmtKind::Function(method) = &mut member.kind {
                    method.role = FunctionRole::Implicit;
                }
            }
        }
        Ok(Stmt::class(name, bases, members, self.since(start)))
    }
}
