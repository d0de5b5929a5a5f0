//! What the tree shows of where control can go: which errors end the program, which calls of
//! generators run to their ends, and which `goto`s jump forward.

use std::collections::BTreeSet;

use complexity_syntax::Span;
use complexity_syntax::tree::{
    Clause, Collection, Expr, ExprKind, Function, Handler, LoopForm, Stmt, StmtKind,
};
use complexity_syntax::walk::{each_expr, each_stmt};

/// The functions that go through all the items of their first argument.
const CONSUMERS: &str =
    "list tuple set frozenset dict deque Counter sum sorted max min join extend from";

/// Places in the text, by their starts and ends.
#[derive(Default)]
pub(super) struct Endings {
    /// The statements after which the program has nothing left to do.
    last: BTreeSet<(usize, usize)>,
    /// The expressions all of whose items are asked for.
    used_up: BTreeSet<(usize, usize)>,
}

fn place(span: &Span) -> (usize, usize) {
    (span.start, span.end)
}

impl Endings {
    pub fn of(program: &[Stmt]) -> Endings {
        let mut endings = Endings::default();
        endings.note_last(program);
        let mut sequences = Vec::new();
        each_stmt(program, &mut |stmt| match &stmt.kind {
            StmtKind::Function(main) if main.name == "main" => endings.note_last(&main.body),
            StmtKind::Loop(repeated) if let LoopForm::Each { sequence, .. } = &repeated.form => {
                let leaves =
                    |kind: &StmtKind| matches!(kind, StmtKind::Break(_) | StmtKind::Return(_));
                sequences.extend((!has_any(&repeated.body, leaves)).then_some(sequence));
            }
            _ => {}
        });
        each_expr(program, &mut |expr| match &expr.kind {
            ExprKind::Spread(all) => sequences.push(all),
            ExprKind::Comprehension(all) if all.makes != Collection::Generator => {
                sequences.extend(all.clauses.iter().filter_map(|clause| match clause {
                    Clause::For { sequence, .. } => Some(sequence),
                    Clause::If(_) => None,
                }));
            }
            ExprKind::Call(callee, arguments)
                if let ExprKind::Name(name) | ExprKind::Member(_, name) = &callee.kind
                    && CONSUMERS.split(' ').any(|consumer| consumer == name) =>
            {
                sequences.extend(arguments.first().map(|first| &first.value));
            }
            _ => {}
        });
        endings.used_up = sequences.iter().map(|all| place(&all.span)).collect();
        endings
    }

    fn note_last(&mut self, body: &[Stmt]) {
        let is_plain_return = |stmt: &&Stmt| {
            matches!(
                stmt.kind,
                StmtKind::Return(
                    None | Some(Expr {
                        kind: ExprKind::Whole(_),
                        ..
                    })
                )
            )
        };
        let Some(last) = body.iter().rfind(|stmt| !is_plain_return(stmt)) else {
            return;
        };
        self.last.insert(place(&last.span));
        match &last.kind {
            StmtKind::If {
                then, otherwise, ..
            } => [then, otherwise]
                .into_iter()
                .for_each(|part| self.note_last(part)),
            StmtKind::Block { body, .. } => self.note_last(body),
            _ => {}
        }
    }

    pub fn is_used_up(&self, call: &Span) -> bool {
        self.used_up.contains(&place(call))
    }

    /// Whether an error in the `try` at `span` ends the program, after a handler with no loop.
    pub fn is_fatal(&self, span: &Span, body: &[Stmt], handlers: &[Handler]) -> bool {
        // The error may be the way out of such a loop.
        let is_endless = |kind: &StmtKind| matches!(kind, StmtKind::Loop(repeated) if matches!(repeated.form, LoopForm::While { test: None | Some(Expr { kind: ExprKind::Bool(_) | ExprKind::Whole(_), .. }), .. }));
        let throws = |handler: &Handler| {
            matches!(
                handler.body.last(),
                Some(Stmt {
                    kind: StmtKind::Throw(_),
                    ..
                })
            )
        };
        let only_reports = |handler: &Handler| {
            !has_any(&handler.body, |kind| {
                !matches!(
                    kind,
                    StmtKind::Expr(_)
                        | StmtKind::Declare(_)
                        | StmtKind::Throw(_)
                        | StmtKind::Return(_)
                )
            })
        };
        !has_any(body, is_endless)
            && handlers.iter().all(only_reports)
            && (self.last.contains(&place(span)) || handlers.iter().all(throws))
    }
}

fn has_any(body: &[Stmt], is_wanted: impl Fn(&StmtKind) -> bool) -> bool {
    let mut is_found = false;
    each_stmt(body, &mut |stmt| is_found |= is_wanted(&stmt.kind));
    is_found
}

/// Whether `function` itself yields, and not only a function inside it.
pub(super) fn is_generator(function: &Function) -> bool {
    let mut yields = Vec::new();
    each_expr(&function.body, &mut |expr| {
        yields.extend(matches!(expr.kind, ExprKind::Yield(_)).then_some(expr.span.start));
    });
    let mut drop_inside = |inner: &Span| yields.retain(|at| !inner.contains(at));
    each_stmt(&function.body, &mut |stmt| {
        if let StmtKind::Function(_) = stmt.kind {
            drop_inside(&stmt.span);
        }
    });
    each_expr(&function.body, &mut |expr| {
        if let ExprKind::Closure(_) = expr.kind {
            drop_inside(&expr.span);
        }
    });
    !yields.is_empty()
}

/// The last label among `body`, with its position. A `goto` from before it leaves those statements.
pub(super) fn last_label(body: &[Stmt]) -> Option<(usize, &String)> {
    body.iter()
        .enumerate()
        .rev()
        .find_map(|(at, stmt)| match &stmt.kind {
            StmtKind::Label(name) => Some((at, name)),
            _ => None,
        })
}
