//! Python's functions, classes and type hints.

use crate::Diagnostic;
use crate::Parsed;
use crate::operator::Level;
use crate::parser::Parser;
use crate::token::is_listed;
use crate::tree::{
    Binary, Class, Expr, ExprKind, Function, FunctionRole, Parameter, Pattern, StmtKind, Type,
};

impl Parser<'_> {
    pub(super) fn python_definition(&mut self, column: usize) -> Parsed<StmtKind> {
        let mut decorators = Vec::new();
        while self.eat("@") {
            decorators.push(self.expression()?);
            if !self.eat("\n") {
                return Err(self.expected("the end of the line"));
            }
        }
        self.eat("async");
        let start = self.at;
        let is_class = self.eat("class");
        if !is_class {
            self.expect("def")?;
        }
        let name = self.name()?;
        if self.is("[") {
            self.skip();
        }
        if !is_class {
            return self.python_function(name, decorators, start, column);
        }
        let is_harmless = |decorator: &&Expr| match &decorator.kind {
            ExprKind::Call(callee, _) => hinted(callee).head() == "dataclass",
            _ => is_listed(
                "dataclass total_ordering final unique",
                hinted(decorator).head(),
            ),
        };
        if let Some(decorator) = decorators.iter().find(|decorator| !is_harmless(decorator)) {
            return Err(Diagnostic::new(
                &decorator.span,
                "what this does to its class is not known; remove it",
            ));
        }
        let bases = if self.eat("(") {
            self.arguments()?
        } else {
            Vec::new()
        };
        let bases = bases
            .iter()
            .map(|base| hinted(&base.value).head().to_string())
            .collect();
        let members = self.in_class(name, |parser| parser.suite(start, column))?;
        Ok(StmtKind::Class(Box::new(Class {
            name: name.into(),
            bases,
            members,
        })))
    }

    fn python_function(
        &mut self,
        name: &str,
        mut decorators: Vec<Expr>,
        start: usize,
        column: usize,
    ) -> Parsed<StmtKind> {
        let span = self.token(start + 1).span.clone();
        self.expect("(")?;
        let mut parameters = self.python_parameters(")")?;
        let returns = if self.eat("->") {
            Some(self.python_type()?)
        } else {
            None
        };

        let mut take_decorator = |names: &[&str]| {
            let count = decorators.len();
            decorators.retain(|decorator| !names.contains(&hinted(decorator).head()));
            decorators.len() < count
        };
        let is_static = take_decorator(&["staticmethod"]);
        let is_of_class = take_decorator(&["classmethod"]);
        let is_property = take_decorator(&["property", "cached_property", "setter"]);
        let class = self.class.take();
        let outer = self.receiver.clone();
        // A method that is pasted without its class is known by its `self`.
        let first = match parameters.first().map(|first| &first.pattern) {
            Some(Pattern::Name(first)) if !is_static && (class.is_some() || first == "self") => {
                Some(first.clone())
            }
            _ => None,
        };
        let role = match name {
            _ if first.is_none() || is_of_class => FunctionRole::Plain,
            "__init__" => FunctionRole::Constructor,
            _ if is_property || (name.starts_with("__") && name.ends_with("__")) => {
                FunctionRole::Implicit
            }
            _ => FunctionRole::Method,
        };
        // `def sort(items)` in a class has no receiver, if it is only ever called through the class.
        let is_receiver = |first: &String| {
            is_of_class
                || ["self", "this", "s", "me", "_"].contains(&&first[..])
                || role != FunctionRole::Method
        };
        let first = first.filter(is_receiver);
        let role = if first.is_some() {
            role
        } else {
            FunctionRole::Plain
        };
        if let Some(first) = first {
            parameters.remove(0);
            let meaning = class
                .clone()
                .filter(|_| is_of_class)
                .map_or(ExprKind::This, ExprKind::Name);
            self.receiver = Some((first, meaning));
        }
        let body = self.suite(start, column);
        (self.class, self.receiver) = (class, outer);
        Ok(StmtKind::Function(Box::new(Function {
            name: name.into(),
            span,
            parameters,
            returns,
            body: body?,
            role,
            decorators,
        })))
    }

    /// Those of a function, up to its `)`, or of a lambda, up to its `:`.
    pub(super) fn python_parameters(&mut self, closer: &str) -> Parsed<Vec<Parameter>> {
        let parameters = self.list(closer, |parser| {
            let start = parser.at;
            let is_variadic = parser.eat_any("* ** /");
            if is_variadic && !parser.peek().is_word() {
                return Ok(None);
            }
            let pattern = Pattern::Name(parser.name()?.into());
            let ty = if closer == ")" && parser.eat(":") {
                Some(parser.python_type()?)
            } else {
                None
            };
            let span = parser.since(start);
            let default = if parser.eat("=") {
                Some(parser.expression()?)
            } else {
                None
            };
            Ok(Some(Parameter {
                ty,
                default,
                is_variadic,
                ..Parameter::plain(pattern, span)
            }))
        })?;
        Ok(parameters.into_iter().flatten().collect())
    }

    pub(super) fn python_type(&mut self) -> Parsed<Type> {
        Ok(hinted(&self.above(Level::Or)?))
    }
}

/// The type that a hint names. `Optional[T]` and `T | None` are `T`.
fn hinted(hint: &Expr) -> Type {
    match &hint.kind {
        ExprKind::Name(name) | ExprKind::Member(_, name) | ExprKind::Text(name) => {
            Type::plain(name)
        }
        ExprKind::Binary(Binary::BitOr, ty, none) if matches!(none.kind, ExprKind::Null) => {
            hinted(ty)
        }
        ExprKind::Index(generic, argument) => match (hinted(generic).head(), &argument.kind) {
            ("Optional", _) => hinted(argument),
            (name, ExprKind::Tuple(arguments)) => Type::Named {
                name: name.into(),
                arguments: arguments.iter().map(hinted).collect(),
            },
            (name, _) => Type::Named {
                name: name.into(),
                arguments: vec![hinted(argument)],
            },
        },
        ExprKind::Null => Type::plain("None"),
        _ => Type::plain("any"),
    }
}
