//! The declarations of JavaScript and TypeScript: variables, functions, classes and modules.

use super::class::field_for;
use crate::Parsed;
use crate::parser::Parser;
use crate::tree::{Declaration, Function, FunctionRole, Parameter, Pattern, Stmt, Storage};

const MODIFIERS: &str =
    "public private protected readonly static abstract override declare async get set";

impl Parser<'_> {
    /// Reads a declaration or a definition of any kind, if one is next.
    pub(super) fn script_definition(&mut self, out: &mut Vec<Stmt>) -> Parsed<bool> {
        let start = self.at;
        let is_list = self.is("export")
            && (self.ahead(1).is_any("{ *") || self.ahead(2).is("{") && self.ahead(1).is("type"));
        let is_name = self.is("export")
            && self.ahead(1).is("default")
            && self.ahead(2).is_word()
            && (self.ahead(3).is(";") || self.ahead(3).starts_line);
        if is_list || is_name || (self.is("import") && !self.ahead(1).is_any("( .")) {
            self.take();
            while !self.previous().is_literal()
                && !self.is(";")
                && !self.peek().is_end()
                && (!self.peek().starts_line || self.is("from"))
            {
                self.skip();
            }
            return self.end_statement().map(|()| true);
        }
        if self.peek().is_literal() && self.ahead(1).is(";") {
            // `"use strict";`
            self.at += 2;
            return Ok(true);
        }
        while self.is_any("export default declare abstract")
            || (self.is("async") && self.ahead(1).is("function"))
            || (self.is("const") && self.ahead(1).is("enum"))
        {
            self.take();
        }
        let is_named = self.ahead(1).is_word() && !self.ahead(1).starts_line;
        match &self.peek().text[..] {
            "function" if is_named || self.ahead(1).is("*") => {
                self.take();
                self.eat("*");
                let name = self.name()?;
                let function = self.script_function(name, &mut Vec::new())?;
                out.extend(function.map(|function| function.into_stmt(self.since(start))));
            }
            "class" | "enum" if is_named => out.push(self.script_class(start)?),
            "interface" if is_named => {
                while !self.is("{") && !self.peek().is_end() {
                    self.take();
                    self.skip_generics()?;
                }
                self.skip();
            }
            "type" if is_named => {
                self.take();
                let name = self.name()?;
                self.skip_generics()?;
                self.expect("=")?;
                let ty = self.script_type()?;
                self.add_alias(name, ty);
            }
            "namespace" if is_named => {
                self.at += 2;
                out.append(&mut self.braces_block()?);
            }
            _ if self.script_variables(out)? => self.end_statement()?,
            _ => return Ok(false),
        }
        Ok(true)
    }

    pub(super) fn script_variables(&mut self, out: &mut Vec<Stmt>) -> Parsed<bool> {
        if !self.is_any("let const var") {
            return Ok(false);
        }
        let (mut start, keyword) = (self.at, self.take());
        loop {
            let pattern = self.script_pattern()?;
            self.eat("!");
            let ty = self.annotation()?;
            let value = if self.eat("=") {
                Some(self.expression()?)
            } else {
                None
            };
            let storage = if keyword.is("var") {
                Storage::Function
            } else {
                Storage::Block
            };
            let declaration = Declaration {
                storage,
                is_constant: keyword.is("const"),
                ..Declaration::plain(pattern, ty, value)
            };
            out.push(declaration.into_stmt(self.since(start)));
            if !self.eat(",") {
                return Ok(true);
            }
            start = self.at;
        }
    }

    pub(super) fn script_pattern(&mut self) -> Parsed<Pattern> {
        self.nested(|parser| {
            Ok(if parser.eat("[") {
                let item = |parser: &mut Self| {
                    if parser.is(",") {
                        Ok(Pattern::Ignore)
                    } else {
                        parser.defaulted_pattern()
                    }
                };
                Pattern::Items(parser.list("]", item)?)
            } else if parser.eat("{") {
                let field = |parser: &mut Self| {
                    let name = parser.peek().text.clone();
                    parser.at += if parser.ahead(1).is(":") { 2 } else { 0 };
                    Ok((name, parser.defaulted_pattern()?))
                };
                Pattern::Record {
                    name: String::new(),
                    fields: parser.list("}", field)?,
                }
            } else if parser.eat("...") {
                Pattern::Rest(Some(parser.name()?.into()))
            } else {
                Pattern::Name(parser.name()?.into())
            })
        })
    }

    /// A part of a pattern. The tree has no place for its default, so that must cost nothing.
    fn defaulted_pattern(&mut self) -> Parsed<Pattern> {
        let pattern = self.script_pattern()?;
        if self.eat("=") {
            self.eat("-");
            if self.peek().opens() && !self.ahead(1).closes() {
                return Err(self.expected("a constant"));
            }
            self.skip();
        }
        Ok(pattern)
    }

    /// What follows a function's name. `None` for a signature without a body. The fields that a
    /// constructor's parameters declare are added to `fields`.
    pub(super) fn script_function(
        &mut self,
        name: &str,
        fields: &mut Vec<Stmt>,
    ) -> Parsed<Option<Function>> {
        let span = self.previous().span.clone();
        self.skip_generics()?;
        let mut declared = Vec::new();
        let parameters = self.script_parameters(&mut declared)?;
        let returns = self.annotation()?;
        if !self.is("{") {
            // Only TypeScript has signatures. Anything else is a function whose braces are missing.
            return if returns.is_some() || self.is(";") {
                Ok(None)
            } else {
                Err(self.expected("`{`"))
            };
        }
        let (mut new_fields, mut body): (Vec<_>, Vec<_>) = declared.into_iter().unzip();
        fields.append(&mut new_fields);
        body.append(&mut self.function_body()?);
        Ok(Some(Function {
            returns,
            ..Function::plain(name, span, parameters, body)
        }))
    }

    pub(super) fn script_parameters(
        &mut self,
        fields: &mut Vec<(Stmt, Stmt)>,
    ) -> Parsed<Vec<Parameter>> {
        self.expect("(")?;
        self.list(")", |parser| {
            let start = parser.at;
            while parser.ahead(1).is_word() && parser.eat_any(MODIFIERS) {}
            let is_field = parser.at > start;
            let is_variadic = parser.eat("...");
            let pattern = parser.script_pattern()?;
            parser.eat("?");
            let ty = parser.annotation()?;
            let span = parser.since(start);
            let default = if parser.eat("=") {
                Some(parser.expression()?)
            } else {
                None
            };
            let parameter = Parameter {
                ty,
                default,
                is_variadic,
                ..Parameter::plain(pattern, span)
            };
            fields.extend(field_for(&parameter).filter(|_| is_field));
            Ok(parameter)
        })
    }

    fn script_class(&mut self, start: usize) -> Parsed<Stmt> {
        let is_enum = self.take().is("enum");
        let name = self.name()?;
        self.skip_generics()?;
        let mut bases = Vec::new();
        while self.eat_any("extends implements ,") {
            bases.push(self.script_type()?.head().to_string());
        }
        self.expect("{")?;
        let mut members = if is_enum {
            self.enum_constants(name)?
        } else {
            Vec::new()
        };
        while !self.eat("}") {
            if !self.eat(";") {
                self.nested(|parser| parser.script_member(&mut members))?;
            }
        }
        Ok(Stmt::class(name.into(), bases, members, self.since(start)))
    }

    fn script_member(&mut self, members: &mut Vec<Stmt>) -> Parsed<()> {
        let start = self.at;
        let (mut is_static, mut is_implicit) = (false, false);
        while self.is_any(MODIFIERS) && (self.ahead(1).is_word() || self.ahead(1).is_any("* [")) {
            is_static |= self.is("static");
            is_implicit |= self.take().is_any("get set");
        }
        self.eat("*");
        // `[Symbol.iterator]` is called by loops.
        let name = if self.is("[") {
            is_implicit = true;
            self.skip();
            &self.token(self.at - 2).text[..]
        } else {
            self.name()?
        };
        self.eat_any("? !");
        if self.is_any("( <") {
            let role = match name {
                "constructor" => FunctionRole::Constructor,
                _ if is_implicit => FunctionRole::Implicit,
                _ if is_static => FunctionRole::Plain,
                _ => FunctionRole::Method,
            };
            let method = self.script_function(name, members)?;
            members.extend(
                method.map(|method| Function { role, ..method }.into_stmt(self.since(start))),
            );
            return Ok(());
        }
        let ty = self.annotation()?;
        let value = if self.eat("=") {
            Some(self.expression()?)
        } else {
            None
        };
        let storage = if is_static {
            Storage::Static
        } else {
            Storage::Block
        };
        members.push(
            Declaration {
                storage,
                ..Declaration::plain(Pattern::Name(name.into()), ty, value)
            }
            .into_stmt(self.since(start)),
        );
        self.end_statement()
    }
}
