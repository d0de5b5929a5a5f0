//! Values from outside. Taking apart what was read is part of reading, which is free and gives the sizes.

use complexity_syntax::tree::{Binary, Clause, Expr, ExprKind, Language, StmtKind, Unary};
use complexity_syntax::walk::{each_expr, each_stmt};

use super::Translator;
use super::places::Place;
use crate::library::{Kind, Operation};
use crate::machine::code::{Operand, Primitive, TOP, Var};
use crate::machine::shape::Shape;

impl<'t> Translator<'t> {
    fn runs_once(&self) -> bool {
        let routine = self.frame.routine;
        self.frame.loop_depth == 0 && (routine == TOP || self.code.routines[routine].name == "main")
    }

    /// A value from outside. It can be a size if the program asks for it only once.
    pub(super) fn read_in(&mut self, name: &str, shape: Shape) -> Operand {
        let value = if self.runs_once() {
            let var = self.variable(name, TOP);
            let variable = &mut self.code.variables[var];
            (variable.is_read_in, variable.is_shared) = (true, true);
            Operand::Var(var)
        } else {
            self.apply(Primitive::Read, Vec::new())
        };
        value
            .var()
            .inspect(|&var| self.note_mut(var).read_at = Some(self.frame.loop_depth));
        self.typed(value, shape)
    }

    /// What `main` is given for this parameter.
    pub(super) fn command_line(&mut self, parameter: Var) -> Operand {
        let variable = &self.code.variables[parameter];
        match (self.language, variable.shape.clone()) {
            (Language::Pseudocode, shape) => self.read_in(&variable.name.clone(), shape),
            (_, Shape::Whole) => self.read_in("args", Shape::Whole),
            _ => self.read_in("args", Shape::of_kind(Kind::List)),
        }
    }

    /// A variable that is declared without a value, and may be read so, is part of the input.
    pub(super) fn unset(&mut self, var: Var) -> Operand {
        let (name, shape) = (
            self.code.variables[var].name.clone(),
            self.code.variables[var].shape.clone(),
        );
        let value = if self.runs_once() {
            Operand::Var(self.variable(&name, TOP))
        } else {
            self.apply(Primitive::Unset, Vec::new())
        };
        if let Operand::Var(first) = value {
            let variable = &mut self.code.variables[first];
            (variable.is_unset, variable.shape) = (true, shape);
            variable.is_shared = variable.owner == TOP;
        }
        value
    }

    /// Sets `target` from outside the program.
    pub(super) fn read_into(&mut self, target: &'t Expr) {
        let place = self.place(target);
        let value = match place {
            Place::Var(var) | Place::Field(_, var) => {
                self.read_in("", self.code.variables[var].shape.clone())
            }
            Place::Cell(..) | Place::Cursor(_) | Place::Length(_) | Place::Elsewhere(_) => {
                self.apply(Primitive::External, Vec::new())
            }
        };
        self.store(&place, value);
    }

    /// The input is taken to be there, unless a loop goes on until it is not.
    pub(super) fn reading_succeeds(&mut self, count: usize) -> Operand {
        match self.frame.loop_depth {
            0 => Operand::Whole(count as i64),
            _ => self.apply(Primitive::External, Vec::new()),
        }
    }

    /// What `expr` gives, if all that it does is to read and to take apart what was read.
    pub(super) fn reading(&self, expr: &'t Expr) -> Option<Shape> {
        use Operation::*;
        let list = Shape::of_kind(Kind::List);
        let call = match &expr.kind {
            ExprKind::Unary(Unary::Propagate, inner) | ExprKind::Cast(_, inner) => {
                return self.reading(inner);
            }
            ExprKind::Binary(Binary::Or, read, default)
                if matches!(default.kind, ExprKind::Whole(_) | ExprKind::Text(_)) =>
            {
                return self.reading(read);
            }
            ExprKind::Index(words, _) => return self.reading(words).map(|_| Shape::Unknown),
            ExprKind::Comprehension(all) => {
                let ([Clause::For { sequence, .. }], Some(call)) =
                    (&all.clauses[..], self.library_call(&all.item))
                else {
                    return None;
                };
                let only_parses = matches!(
                    (call.operation, &call.operands[..]),
                    (
                        ToWhole | ToReal,
                        [Expr {
                            kind: ExprKind::Name(_),
                            ..
                        }]
                    )
                );
                return self.reading(sequence).filter(|_| only_parses).map(|_| list);
            }
            _ => self.library_call(expr)?,
        };
        let source = || self.reading(call.operands.first()?);
        let is_read = || {
            call.operands
                .first()
                .is_some_and(|first| self.was_read(first))
                || source().is_some()
        };
        match call.operation {
            Read => Some(Shape::Unknown),
            ToWhole => is_read().then_some(Shape::Whole),
            Trim => is_read().then_some(Shape::of_kind(Kind::Text)),
            Split => is_read().then_some(list),
            Map if self.only_converts(call.operands.get(1)?) => source().and(Some(list)),
            Collect(Kind::List) | CollectAsDeclared => source().and(Some(list)),
            Same | Iterate | OrElse | ToText => source(),
            Next | Nth => source().and(Some(Shape::Unknown)),
            _ => None,
        }
    }

    /// Whether `expr` names some text that has just been read, or a word on the command line.
    fn was_read(&self, expr: &Expr) -> bool {
        match &expr.kind {
            ExprKind::Index(words, _) => {
                self.was_read(words)
                    || matches!(&words.kind, ExprKind::Name(name) | ExprKind::Member(_, name) if name == "args" || name == "argv")
            }
            _ => self.variable_of(expr).is_some_and(|var| {
                self.note(var).read_at == Some(self.frame.loop_depth)
                    && self.code.variables[var].shape != Shape::Whole
            }),
        }
    }

    /// Whether `function` is the library's, or is a closure that calls only that and has no loop.
    fn only_converts(&self, function: &'t Expr) -> bool {
        let ExprKind::Closure(closure) = &function.kind else {
            return self
                .path(function)
                .is_some_and(|path| self.routines_named(path[path.len() - 1]).is_empty());
        };
        let mut only_converts = true;
        each_stmt(&closure.body, &mut |stmt| {
            only_converts &= !matches!(stmt.kind, StmtKind::Loop(_))
        });
        each_expr(&closure.body, &mut |expr| {
            only_converts &= !matches!(expr.kind, ExprKind::Call(..) | ExprKind::Comprehension(_))
                || self.library_call(expr).is_some_and(|call| {
                    matches!(
                        call.operation,
                        Operation::ToWhole | Operation::ToReal | Operation::Trim | Operation::Same
                    )
                });
        });
        only_converts
    }
}
