//! What is counted: statements on whole numbers alone, with no calls and no collections.

use std::collections::{BTreeMap, BTreeSet};

use complexity_syntax::{Diagnostic, Span};

/// An index into [`Program::variables`].
pub(crate) type Var = usize;
/// An index into [`Program::sites`].
pub(crate) type SiteId = usize;
/// Names a [`Kind::Block`], for a jump to leave.
pub(crate) type Label = usize;

#[derive(Clone, Debug, Default)]
pub(crate) struct Program {
    pub body: Vec<Stmt>,
    pub variables: Vec<Variable>,
    pub sizes: Vec<Size>,
    pub sites: Vec<Site>,
    /// How the text was read, where there was a choice.
    pub remarks: BTreeSet<String>,
    /// The costs of the library that were used, in the order that they were met.
    pub costs: Vec<UsedCost>,
    /// The first step whose cost is not known. The counts still hold, but there is no time.
    pub uncosted: Option<Diagnostic>,
    /// Whether it has a step whose cost is not known, whichever method is tried.
    pub has_unread_step: bool,
    /// Whether some library call is faster on some data than its cost says.
    pub has_cheaper_case: bool,
    /// A variable that is right only to within a constant factor: good for a cost, but not a test.
    pub rough: Option<Var>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Variable {
    /// Empty if the text does not name it.
    pub name: String,
    /// Whether it is a parameter or an input, whose first value may be a size.
    pub is_given: bool,
    /// Whether the text may leave out its first value, as a fragment does that of n.
    pub is_undeclared: bool,
    pub is_length: bool,
    /// Whether it is true or false, and so no size.
    pub is_flag: bool,
    /// Why none of its values can be trusted.
    pub untrusted: Option<Diagnostic>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct UsedCost {
    pub span: Span,
    /// Completes a sentence that starts with the call.
    pub rule: String,
}

/// Whether people give this name to a size, and to nothing else.
pub(crate) fn is_size_name(name: &str) -> bool {
    matches!(name, "n" | "m" | "N" | "M")
}

#[derive(Clone, Debug)]
pub(crate) struct Size {
    pub var: Var,
    /// What the answer calls it: n, m or p.
    pub letter: &'static str,
}

/// A place in the text whose runs are counted.
#[derive(Clone, Debug)]
pub(crate) struct Site {
    pub span: Span,
    pub role: Role,
    pub is_in_loop: bool,
    /// The test on data that stands before it, or the unknown length in its cost, which makes its count only an upper bound.
    pub diagnostic: Option<Diagnostic>,
    /// For a loop, what in it may end it in a way that is not followed.
    pub may_end: Option<Diagnostic>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Work,
    /// A statement that only sets this variable. It is work unless a test depends on that.
    Sets(Var),
    /// A statement that steers the loops, and is not reported.
    Control,
    /// The passes of a loop.
    Loop,
    /// The passes of a loop with no work and no loop inside, which stand for its work.
    EmptyLoop,
    /// The steps that a call to the library takes.
    Library,
}

impl Role {
    pub fn is_loop(self) -> bool {
        matches!(self, Role::Loop | Role::EmptyLoop)
    }

    /// Whether its count is a part of the running time. Every other step belongs to a loop's pass.
    pub fn takes_time(self) -> bool {
        self.is_loop() || self == Role::Library
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Stmt {
    pub kind: Kind,
    /// The variables that may be read after it, before they are set again.
    pub live: BTreeSet<Var>,
    /// Those that it reads whose values there depend on data. For a loop, all at the top of a pass.
    pub data: BTreeMap<Var, Diagnostic>,
}

#[derive(Clone, Debug)]
pub(crate) enum Kind {
    Count(SiteId),
    /// Adds this many steps to the site's count.
    Spend(SiteId, Expr),
    Assign(Var, Expr),
    If(Expr, Vec<Stmt>, Vec<Stmt>),
    Loop(Loop),
    Block(Label, Vec<Stmt>),
    /// Goes to the end of a block: `break`, `continue` and `return` are all this.
    Jump(Label),
    /// Something that cannot be followed.
    Stop(Diagnostic),
}

/// Repeats its body until a jump leaves it. The loop's test is an `If` in the body.
#[derive(Clone, Debug)]
pub(crate) struct Loop {
    pub site: SiteId,
    pub body: Vec<Stmt>,
    /// The variables that one pass sets and a later pass, or the code that follows, reads.
    pub carried: Vec<Var>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Expr {
    Number(i128),
    Var(Var),
    Binary(Op, Box<Expr>, Box<Expr>, Span),
    /// The second if the first is not 0, and otherwise the third.
    Choose(Box<[Expr; 3]>),
    /// A value that is not a function of the sizes and counters.
    Opaque(Diagnostic),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Op {
    Add,
    Sub,
    Mul,
    /// Rounds toward 0, as in C.
    Div,
    Rem,
    /// Rounds down, as in Python.
    FloorDiv,
    FloorRem,
    Pow,
    Min,
    Max,
    /// ⌊log of the left to the base on the right⌋, or −1 if the left is below 1.
    Log,
    /// ⌊the root of the left whose degree is on the right⌋.
    Root,
    Less,
    Equal,
}

impl From<Kind> for Stmt {
    fn from(kind: Kind) -> Stmt {
        Stmt {
            kind,
            live: BTreeSet::new(),
            data: BTreeMap::new(),
        }
    }
}

impl Kind {
    /// The expression that it reads, not counting those in the statements inside it.
    pub fn expr_mut(&mut self) -> Option<&mut Expr> {
        match self {
            Kind::Assign(_, expr) | Kind::Spend(_, expr) | Kind::If(expr, ..) => Some(expr),
            Kind::Count(_) | Kind::Loop(_) | Kind::Block(..) | Kind::Jump(_) | Kind::Stop(_) => {
                None
            }
        }
    }

    /// The lists of statements inside it.
    pub fn bodies_mut(&mut self) -> impl Iterator<Item = &mut Vec<Stmt>> {
        let (first, second) = match self {
            Kind::If(_, then, otherwise) => (Some(then), Some(otherwise)),
            Kind::Loop(Loop { body, .. }) | Kind::Block(_, body) => (Some(body), None),
            Kind::Count(_) | Kind::Spend(..) | Kind::Assign(..) | Kind::Jump(_) | Kind::Stop(_) => {
                (None, None)
            }
        };
        first.into_iter().chain(second)
    }
}

impl Expr {
    pub fn opaque(span: &Span, reason: impl Into<String>) -> Expr {
        Expr::Opaque(Diagnostic::new(span, reason))
    }

    /// The place of its first operator.
    pub fn span(&self) -> Option<Span> {
        match self {
            Expr::Binary(.., span) => Some(span.clone()),
            Expr::Choose(parts) => parts.iter().find_map(Expr::span),
            Expr::Number(_) | Expr::Var(_) | Expr::Opaque(_) => None,
        }
    }

    /// Whether any part of it is opaque.
    pub fn is_opaque(&self) -> bool {
        let mut is_opaque = false;
        self.visit(&mut |part| is_opaque |= matches!(part, Expr::Opaque(_)));
        is_opaque
    }

    /// Whether the two are equal but for their places in the text, and neither is opaque.
    pub fn is_same(&self, other: &Expr) -> bool {
        match (self, other) {
            (Expr::Binary(op, a, b, _), Expr::Binary(other, c, d, _)) => {
                op == other && a.is_same(c) && b.is_same(d)
            }
            (Expr::Choose(mine), Expr::Choose(theirs)) => {
                mine.iter().zip(theirs.iter()).all(|(a, b)| a.is_same(b))
            }
            (Expr::Opaque(_), _) => false,
            _ => self == other,
        }
    }

    pub fn substitute(&mut self, var: Var, by: &Expr) {
        match self {
            Expr::Var(own) if *own == var => *self = by.clone(),
            Expr::Binary(_, left, right, _) => [left, right]
                .into_iter()
                .for_each(|part| part.substitute(var, by)),
            Expr::Choose(parts) => parts.iter_mut().for_each(|part| part.substitute(var, by)),
            Expr::Var(_) | Expr::Number(_) | Expr::Opaque(_) => {}
        }
    }

    pub fn binary(op: Op, left: Expr, right: Expr, span: &Span) -> Expr {
        Expr::Binary(op, Box::new(left), Box::new(right), span.clone())
    }

    pub fn choose(test: Expr, then: Expr, otherwise: Expr) -> Expr {
        Expr::Choose(Box::new([test, then, otherwise]))
    }

    pub fn negated(self) -> Expr {
        Expr::choose(self, Expr::Number(0), Expr::Number(1))
    }

    /// Calls `visit` on this expression and on each one inside it.
    pub fn visit<'a>(&'a self, visit: &mut impl FnMut(&'a Expr)) {
        visit(self);
        match self {
            Expr::Binary(_, left, right, _) => {
                [left, right].into_iter().for_each(|part| part.visit(visit))
            }
            Expr::Choose(parts) => parts.iter().for_each(|part| part.visit(visit)),
            _ => {}
        }
    }

    pub fn reads(&self) -> BTreeSet<Var> {
        let mut read = BTreeSet::new();
        self.visit(&mut |part| {
            read.extend(if let Expr::Var(var) = part {
                Some(*var)
            } else {
                None
            })
        });
        read
    }
}

/// Every statement of `body`, at every depth, in the order of the text.
pub(crate) fn flatten(body: &[Stmt]) -> Vec<&Kind> {
    let mut all = Vec::new();
    let mut pending: Vec<&Stmt> = body.iter().rev().collect();
    while let Some(Stmt { kind, .. }) = pending.pop() {
        all.push(kind);
        match kind {
            Kind::If(_, then, otherwise) => pending.extend(then.iter().chain(otherwise).rev()),
            Kind::Loop(Loop { body, .. }) | Kind::Block(_, body) => {
                pending.extend(body.iter().rev())
            }
            _ => {}
        }
    }
    all
}

/// Calls `change` on `body` and on each list of statements inside it, inner ones first.
pub(crate) fn each_body(body: &mut Vec<Stmt>, change: &mut impl FnMut(&mut Vec<Stmt>)) {
    for stmt in body.iter_mut() {
        stmt.kind
            .bodies_mut()
            .for_each(|inner| each_body(inner, change));
    }
    change(body);
}

/// Whether running `body` may take more than a fixed number of steps.
pub(crate) fn takes_time(body: &[Stmt]) -> bool {
    flatten(body)
        .iter()
        .any(|kind| matches!(kind, Kind::Loop(_) | Kind::Spend(..) | Kind::Stop(_)))
}

pub(crate) fn assigned(body: &[Stmt]) -> BTreeSet<Var> {
    flatten(body)
        .into_iter()
        .filter_map(|kind| {
            if let Kind::Assign(var, _) = kind {
                Some(*var)
            } else {
                None
            }
        })
        .collect()
}

/// The blocks around `body` that a jump inside it may leave.
pub(crate) fn escapes(body: &[Stmt]) -> BTreeSet<Label> {
    let mut labels = BTreeSet::new();
    for kind in flatten(body).into_iter().rev() {
        match kind {
            Kind::Jump(label) => labels.insert(*label),
            Kind::Block(label, _) => labels.remove(label),
            _ => false,
        };
    }
    labels
}

/// The `wanted` variables, and all that their values come from.
pub(crate) fn with_sources(body: &[Stmt], wanted: impl IntoIterator<Item = Var>) -> BTreeSet<Var> {
    let mut sources: BTreeMap<Var, BTreeSet<Var>> = BTreeMap::new();
    for kind in flatten(body) {
        if let Kind::Assign(var, value) = kind {
            sources.entry(*var).or_default().extend(value.reads());
        }
    }
    let (mut all, mut pending) = (BTreeSet::new(), Vec::from_iter(wanted));
    while let Some(var) = pending.pop() {
        all.insert(var);
        pending.extend(sources.remove(&var).into_iter().flatten());
    }
    all
}
