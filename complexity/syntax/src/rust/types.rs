//! Rust's types.

use crate::Parsed;
use crate::parser::Parser;
use crate::tree::Type;

impl Parser<'_> {
    /// A reference has the type of what it refers to.
    pub(crate) fn rust_type(&mut self) -> Parsed<Type> {
        self.nested(|parser| {
            while parser.eat_any("& && mut")
                || (parser.is_at_lifetime()
                    && !parser.ahead(1).is_any(", > +")
                    && parser.name().is_ok())
            {}
            let has_bounds = parser.eat_any("dyn impl");
            let ty = parser.unbounded_type()?;
            while has_bounds && parser.eat("+") {
                parser.unbounded_type()?;
            }
            Ok(ty)
        })
    }

    pub(super) fn is_at_lifetime(&self) -> bool {
        self.peek().text.starts_with('\'')
    }

    fn unbounded_type(&mut self) -> Parsed<Type> {
        if self.eat("*") {
            self.take();
            return Ok(Type::Pointer(Box::new(self.rust_type()?)));
        }
        if self.is("[") {
            // The length of an array is a constant.
            let end = self.take().partner;
            let item = self.rust_type()?;
            self.at = end + 1;
            return Ok(Type::Array(Box::new(item)));
        }
        if self.eat("(") {
            return Ok(Type::Named {
                name: "tuple".into(),
                arguments: self.list(")", Self::rust_type)?,
            });
        }
        if self.is_any("! {") || self.peek().is_literal() {
            self.skip();
            return Ok(Type::plain("any"));
        }
        if self.is("<") {
            self.skip_generics()?;
        }
        self.eat("::");
        loop {
            let name = self.name()?;
            if ["Fn", "FnMut", "FnOnce", "fn"].contains(&name) && self.is("(") {
                self.skip();
                if self.eat("->") {
                    self.rust_type()?;
                }
                return Ok(Type::plain("fn"));
            }
            // In `i as usize < n`, a number takes no arguments.
            if self.ahead(1).is("<") {
                self.eat("::");
            }
            let is_generic = self.is("<") && name.starts_with(char::is_uppercase);
            let arguments = if is_generic {
                self.rust_type_arguments()?
            } else {
                Vec::new()
            };
            if !self.eat("::") {
                return Ok(self.named_type(self.own_name(name), arguments));
            }
        }
    }

    /// `Self` is the type whose `impl` this is.
    pub(super) fn own_name<'s>(&'s self, name: &'s str) -> &'s str {
        self.class
            .as_deref()
            .filter(|_| name == "Self")
            .unwrap_or(name)
    }

    pub(super) fn rust_type_arguments(&mut self) -> Parsed<Vec<Type>> {
        self.expect("<")?;
        let mut arguments = self.list(">", |parser| {
            // `Item = u32`
            parser.at += if parser.ahead(1).is("=") { 2 } else { 0 };
            parser.rust_type()
        })?;
        arguments.retain(|argument| !argument.head().starts_with('\''));
        Ok(arguments)
    }
}
