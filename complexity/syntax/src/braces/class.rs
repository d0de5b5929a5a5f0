//! The classes, structs, interfaces, enums and records of C, C++ and Java.

use crate::Parsed;
use crate::parser::Parser;
use crate::tree::{
    Declaration, Expr, ExprKind, Function, FunctionRole, Language, Parameter, Pattern, Stmt, Type,
};

impl Parser<'_> {
    /// Whether a class is defined here. `struct node *next` only names one.
    pub(super) fn is_at_class(&self) -> bool {
        let (name, next) = (self.ahead(1), self.ahead(2));
        match &self.peek().text[..] {
            "class" | "struct" | "union" | "enum" | "interface" => {
                name.is_any("{ class struct")
                    || (name.is_word() && next.is_any("{ : ; < extends implements final permits"))
            }
            "record" => self.language != Language::Cpp && name.is_word() && next.is_any("( <"),
            _ => false,
        }
    }

    /// Adds the class to `out`, and gives its type.
    pub(super) fn typed_class(&mut self, start: usize, out: &mut Vec<Stmt>) -> Parsed<Type> {
        let keyword = self.take();
        self.eat_any("class struct");
        // `typedef struct { … } Node` is named after its body.
        let name = if self.is("{") && self.token(self.at.saturating_sub(2)).is("=") {
            &self.token(self.at.saturating_sub(3)).text
        } else if self.is("{") {
            &self.after_brackets(0).text
        } else {
            &self.take().text
        };
        self.skip_generics()?;
        let mut members = if self.is("(") {
            self.record_members(name)?
        } else {
            Vec::new()
        };
        let mut bases = Vec::new();
        while self.eat_any(": , extends implements permits final") {
            while self.eat_any("public private protected virtual") {}
            bases.extend(self.base_type().map(|base| base.head().to_string()));
        }
        if self.is(";") {
            return Ok(Type::plain(name));
        }
        self.expect("{")?;
        if keyword.is("enum") {
            // C's constants are in the scope around their enum.
            let constants = self.enum_constants(name)?;
            if self.language == Language::Cpp {
                out.extend(constants.clone());
            }
            members.extend(constants);
        }
        members.append(&mut self.typed_members(name)?);
        out.push(Stmt::class(name.clone(), bases, members, self.since(start)));
        Ok(Type::plain(name))
    }

    /// What follows the `{` of a class.
    pub(super) fn typed_members(&mut self, class: &str) -> Parsed<Vec<Stmt>> {
        self.in_class(class, |parser| {
            let mut members = Vec::new();
            while !parser.eat("}") {
                parser.nested(|parser| parser.typed_member(class, &mut members))?;
            }
            Ok(members)
        })
    }

    fn typed_member(&mut self, class: &str, members: &mut Vec<Stmt>) -> Parsed<()> {
        let start = self.at;
        if self.is_any("public private protected") && self.ahead(1).is(":") {
            self.at += 2;
            return Ok(());
        }
        // Java's `static { … }`, and the short constructor of a record.
        self.modifiers()?;
        if self.is("{") || (self.ahead(1).is("{") && self.eat(class)) {
            let span = self.peek().span.clone();
            let function = Function {
                role: FunctionRole::Implicit,
                ..Function::plain("initialiser", span, Vec::new(), self.function_body()?)
            };
            members.push(function.into_stmt(self.since(start)));
            return Ok(());
        }
        self.at = start;
        if self.eat_any("; ...") || self.typed_definition(members)? {
            return Ok(());
        }
        Err(self.expected("a field or a method"))
    }

    /// Without a value of its own, each is one more than the one before.
    pub(super) fn enum_constants(&mut self, class: &str) -> Parsed<Vec<Stmt>> {
        let mut constants = Vec::new();
        let mut next = Some(0);
        while !self.is_any("} ;") {
            self.modifiers()?;
            let (start, name) = (self.at, self.name()?);
            let value = if self.eat("=") {
                Some(self.expression()?)
            } else if self.eat("(") {
                let arguments = self.arguments()?;
                Some(self.expr(ExprKind::New(Type::plain(class), arguments), start))
            } else {
                next.map(|number| self.expr(ExprKind::Whole(number), start))
            };
            next = value.as_ref().and_then(|value| {
                if let ExprKind::Whole(number) = value.kind {
                    Some(number + 1)
                } else {
                    None
                }
            });
            constants.push(Declaration::variant(name, value).into_stmt(self.since(start)));
            if !self.eat(",") {
                break;
            }
        }
        Ok(constants)
    }

    /// The fields of a record, and the constructor that sets them.
    fn record_members(&mut self, class: &str) -> Parsed<Vec<Stmt>> {
        let start = self.at;
        let parameters = self.typed_parameters()?;
        let (mut members, body): (Vec<_>, Vec<_>) = parameters.iter().filter_map(field_for).unzip();
        let constructor = Function {
            role: FunctionRole::Constructor,
            ..Function::plain(class, self.since(start), parameters, body)
        };
        members.push(constructor.into_stmt(self.since(start)));
        Ok(members)
    }
}

/// The field that a constructor's parameter declares, and the statement that sets it.
pub(super) fn field_for(parameter: &Parameter) -> Option<(Stmt, Stmt)> {
    let (Pattern::Name(name), span) = (&parameter.pattern, &parameter.span) else {
        return None;
    };
    let field = Declaration::plain(parameter.pattern.clone(), parameter.ty.clone(), None);
    let setting = Expr::new(ExprKind::This, span)
        .dot(name)
        .assigned(None, Expr::named(name, span));
    Some((field.into_stmt(span.clone()), setting.into_stmt()))
}
