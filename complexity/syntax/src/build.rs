//! Short ways to make the parts of a tree.

use super::tree::{
    Argument, Binary, Class, Declaration, Expr, ExprKind, Function, FunctionRole, Loop, LoopForm,
    Parameter, Pattern, Stmt, StmtKind, Storage, Type, Unary,
};
use crate::Span;

/// The stretch of text that holds both. A macro can put either one first.
pub(super) fn joined(first: &Span, last: &Span) -> Span {
    first.start.min(last.start)..first.end.max(last.end)
}

impl Expr {
    pub(super) fn new(kind: ExprKind, span: &Span) -> Expr {
        Expr {
            kind,
            span: span.clone(),
        }
    }

    pub(super) fn named(name: &str, span: &Span) -> Expr {
        Expr::new(ExprKind::Name(name.into()), span)
    }

    pub(super) fn as_name(&self) -> Option<&str> {
        match &self.kind {
            ExprKind::Name(name) => Some(name),
            _ => None,
        }
    }

    pub(super) fn dot(self, member: &str) -> Expr {
        let span = self.span.clone();
        Expr {
            kind: ExprKind::Member(Box::new(self), member.into()),
            span,
        }
    }

    pub(super) fn called_with(self, arguments: Vec<Expr>, span: &Span) -> Expr {
        Expr::new(ExprKind::Call(Box::new(self), positional(arguments)), span)
    }

    pub(super) fn under(self, operator: Unary) -> Expr {
        let span = self.span.clone();
        Expr {
            kind: ExprKind::Unary(operator, Box::new(self)),
            span,
        }
    }

    pub(super) fn combined(self, operator: Binary, right: Expr) -> Expr {
        let span = joined(&self.span, &right.span);
        Expr {
            kind: ExprKind::Binary(operator, Box::new(self), Box::new(right)),
            span,
        }
    }

    pub(super) fn assigned(self, operator: Option<Binary>, value: Expr) -> Expr {
        let span = joined(&self.span, &value.span);
        Expr {
            kind: ExprKind::Assign {
                target: Box::new(self),
                operator,
                value: Box::new(value),
            },
            span,
        }
    }

    pub(super) fn into_stmt(self) -> Stmt {
        Stmt {
            span: self.span.clone(),
            kind: StmtKind::Expr(self),
        }
    }

    pub(super) fn into_return(self) -> Stmt {
        Stmt {
            span: self.span.clone(),
            kind: StmtKind::Return(Some(self)),
        }
    }
}

pub(super) fn positional(values: Vec<Expr>) -> Vec<Argument> {
    values
        .into_iter()
        .map(|value| Argument { name: None, value })
        .collect()
}

impl Stmt {
    pub(super) fn class(name: String, bases: Vec<String>, members: Vec<Stmt>, span: Span) -> Stmt {
        Stmt {
            kind: StmtKind::Class(Box::new(Class {
                name,
                bases,
                members,
            })),
            span,
        }
    }
}

impl StmtKind {
    pub(super) fn block(body: Vec<Stmt>) -> StmtKind {
        StmtKind::Block { label: None, body }
    }

    pub(super) fn repeat(
        label: Option<String>,
        header: Span,
        form: LoopForm,
        body: Vec<Stmt>,
    ) -> StmtKind {
        StmtKind::Loop(Box::new(Loop {
            label,
            header,
            form,
            body,
            otherwise: Vec::new(),
        }))
    }
}

impl LoopForm {
    pub(super) fn only_test(test: Option<Expr>) -> LoopForm {
        LoopForm::While {
            start: Vec::new(),
            test,
            step: Vec::new(),
        }
    }

    pub(super) fn each(pattern: Pattern, sequence: Expr) -> LoopForm {
        LoopForm::Each {
            item: Declaration::plain(pattern, None, None),
            sequence,
        }
    }
}

impl Declaration {
    pub(super) fn plain(pattern: Pattern, ty: Option<Type>, value: Option<Expr>) -> Declaration {
        Declaration {
            pattern,
            ty,
            value,
            storage: Storage::Block,
            is_constant: false,
            is_reference: false,
        }
    }

    /// A constant of an enum.
    pub(super) fn variant(name: &str, value: Option<Expr>) -> Declaration {
        Declaration {
            storage: Storage::Static,
            is_constant: true,
            ..Declaration::plain(Pattern::Name(name.into()), None, value)
        }
    }

    pub(super) fn into_stmt(self, span: Span) -> Stmt {
        Stmt {
            kind: StmtKind::Declare(Box::new(self)),
            span,
        }
    }
}

impl Function {
    pub(super) fn plain(
        name: &str,
        span: Span,
        parameters: Vec<Parameter>,
        body: Vec<Stmt>,
    ) -> Function {
        Function {
            name: name.into(),
            span,
            parameters,
            returns: None,
            body,
            role: FunctionRole::Plain,
            decorators: Vec::new(),
        }
    }

    pub(super) fn into_stmt(self, span: Span) -> Stmt {
        Stmt {
            kind: StmtKind::Function(Box::new(self)),
            span,
        }
    }
}

impl ExprKind {
    pub(super) fn closure(span: Span, parameters: Vec<Parameter>, body: Vec<Stmt>) -> ExprKind {
        ExprKind::Closure(Box::new(Function::plain("", span, parameters, body)))
    }

    pub(super) fn conditional(test: Expr, then: Expr, otherwise: Expr) -> ExprKind {
        ExprKind::Conditional(Box::new(test), Box::new(then), Box::new(otherwise))
    }
}

impl Parameter {
    pub(super) fn plain(pattern: Pattern, span: Span) -> Parameter {
        Parameter {
            pattern,
            span,
            ty: None,
            default: None,
            is_reference: false,
            is_variadic: false,
        }
    }
}

impl Pattern {
    /// What a loop's target, read as an expression, binds. `None` if it is not made of names.
    pub(super) fn of_target(target: &Expr) -> Option<Pattern> {
        Some(match &target.kind {
            ExprKind::Name(name) => Pattern::Name(name.clone()),
            ExprKind::Tuple(items) | ExprKind::List(items) => Pattern::Items(
                items
                    .iter()
                    .map(Pattern::of_target)
                    .collect::<Option<_>>()?,
            ),
            ExprKind::Spread(rest) => Pattern::Rest(Some(rest.as_name()?.into())),
            _ => return None,
        })
    }

    /// `Some(x)`, whose fields are called by their places.
    pub(super) fn numbered(name: String, items: Vec<Pattern>) -> Pattern {
        let fields = items
            .into_iter()
            .enumerate()
            .map(|(at, item)| (at.to_string(), item));
        Pattern::Record {
            name,
            fields: fields.collect(),
        }
    }
}

impl Type {
    pub(super) fn plain(name: &str) -> Type {
        Type::Named {
            name: name.into(),
            arguments: Vec::new(),
        }
    }

    /// Empty for an array or a pointer.
    pub fn head(&self) -> &str {
        match self {
            Type::Named { name, .. } => name,
            Type::Array(_) | Type::Pointer(_) => "",
        }
    }

    /// How many types it is made of.
    pub(super) fn parts(&self) -> usize {
        match self {
            Type::Named { arguments, .. } => 1 + arguments.iter().map(Type::parts).sum::<usize>(),
            Type::Array(item) | Type::Pointer(item) => 1 + item.parts(),
        }
    }
}
