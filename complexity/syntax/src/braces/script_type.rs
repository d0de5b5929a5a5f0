//! The types of TypeScript.

use crate::parser::Parser;
use crate::tree::Type;
use crate::{MAX_DEPTH, Parsed};

impl Parser<'_> {
    /// The type after a colon, if there is one.
    pub(super) fn annotation(&mut self) -> Parsed<Option<Type>> {
        if self.eat(":") {
            self.script_type().map(Some)
        } else {
            Ok(None)
        }
    }

    /// `T | null` is `T`.
    pub(crate) fn script_type(&mut self) -> Parsed<Type> {
        self.nested(|parser| {
            parser.eat("|");
            let mut choices = vec![parser.script_array_type()?];
            while parser.eat_any("| &") {
                choices.push(parser.script_array_type()?);
            }
            if parser.eat("is") {
                return parser.script_type().map(|_| Type::plain("boolean"));
            }
            choices.retain(|choice| !["null", "undefined"].contains(&choice.head()));
            Ok(if choices.len() == 1 {
                choices.remove(0)
            } else {
                Type::plain("any")
            })
        })
    }

    fn script_array_type(&mut self) -> Parsed<Type> {
        while self.eat_any("readonly keyof typeof new - ...") {}
        self.skip_generics()?;
        let mut ty = if self.is("(") && self.after_brackets(0).is("=>") {
            self.skip();
            self.take();
            self.script_type().map(|_| Type::plain("fn"))?
        } else if self.eat("(") {
            let inside = self.script_type()?;
            self.expect(")")?;
            inside
        } else if self.is_any("{ [") || self.peek().is_literal() {
            let name = if self.is("[") { "tuple" } else { "any" };
            self.skip();
            Type::plain(name)
        } else {
            let mut name = self.name()?;
            while self.eat(".") {
                name = self.name()?;
            }
            let arguments = if self.eat("<") {
                self.list(">", Self::script_type)?
            } else {
                Vec::new()
            };
            self.named_type(name, arguments)
        };
        while self.is("[")
            && !self.peek().starts_line
            && self.peek().partner <= self.at + 2
            && ty.parts() < MAX_DEPTH
        {
            ty = if self.ahead(1).is("]") {
                Type::Array(Box::new(ty))
            } else {
                Type::plain("any")
            };
            self.skip();
        }
        Ok(ty)
    }

    /// Whether `<T>(` is next, as in `Array<number>(n)`.
    pub(crate) fn is_at_script_type_arguments(&self) -> bool {
        let mut depth = 0;
        for at in 0..MAX_DEPTH {
            let token = self.ahead(at);
            depth += i32::from(token.is("<")) - i32::from(token.is(">"));
            if depth == 0 {
                return self.peek().touches && self.ahead(at + 1).is("(");
            }
            if !token.is_word() && !token.is_any("< > , [ ] | .") {
                break;
            }
        }
        false
    }
}
