//! A fragment once it is read: the same few statements, whatever its language.

use std::collections::BTreeSet;
use std::ops::Range;

/// Bytes of the pasted text.
pub(crate) type Span = Range<usize>;
/// An index into [`Program::variables`].
pub(crate) type Var = usize;
/// An index into [`Program::sites`].
pub(crate) type SiteId = usize;
/// Names a [`Kind::Block`], for a jump to leave.
pub(crate) type Label = usize;

/// Why something is not known, and the place in the text that is to blame.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Doubt {
    pub reason: String,
    pub span: Span,
}

impl Doubt {
    pub fn new(span: &Span, reason: impl Into<String>) -> Doubt {
        Doubt {
            reason: reason.into(),
            span: span.clone(),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Program {
    pub body: Vec<Stmt>,
    /// Each variable's name. One that the text does not name has an empty one.
    pub variables: Vec<String>,
    pub sizes: Vec<Size>,
    pub sites: Vec<Site>,
    /// How the text was read, where there was a choice.
    pub remarks: BTreeSet<String>,
    /// The first thing that is counted as one step although it is known to go through its data.
    pub costly: Option<Span>,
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
    /// The test on data that stands before it, which makes its count only an upper bound.
    pub doubt: Option<Doubt>,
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
}

#[derive(Clone, Debug)]
pub(crate) struct Stmt {
    pub kind: Kind,
    /// The variables that may be read after it, before they are set again.
    pub live: BTreeSet<Var>,
}

#[derive(Clone, Debug)]
pub(crate) enum Kind {
    Count(SiteId),
    Assign(Var, Expr),
    If(Expr, Vec<Stmt>, Vec<Stmt>),
    Loop(Loop),
    Block(Label, Vec<Stmt>),
    /// Goes to the end of a block: `break`, `continue` and `return` are all this.
    Jump(Label),
    /// Something that cannot be followed.
    Stop(Doubt),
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
    Opaque(Doubt),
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
        }
    }
}

impl Expr {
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
