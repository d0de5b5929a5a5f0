//! Proves that each key put in a set or a map is new, where the key follows a loop's counter.

use crate::program::{
    Expr, Kind, Loop, Op, Stmt, Var, Variable, assigned, each_body, escapes, flatten,
};

/// A place where a set or a map may gain a key.
pub(super) struct Insertion {
    /// The length of the collection.
    pub length: Var,
    /// Is set just before, to whether the key is there already.
    pub is_there: Var,
    pub key: Expr,
}

/// Says of each insertion whose key is always new that the key is not there.
pub(super) fn settle(insertions: &[Insertion], variables: &[Variable], body: &mut Vec<Stmt>) {
    let is_trusted = |var: &Var| variables[*var].untrusted.is_none();
    let new = insertions
        .iter()
        .filter(|one| one.key.reads().iter().all(is_trusted) && one.is_always_new(body));
    let never_there: Vec<Var> = new.map(|insertion| insertion.is_there).collect();
    each_body(body, &mut |body| {
        for stmt in body {
            if let Kind::Assign(var, value) = &mut stmt.kind
                && never_there.contains(var)
            {
                *value = Expr::Number(0);
            }
        }
    });
}

impl Insertion {
    /// Whether the collection starts empty, changes only here, and is given a different key on each
    /// pass of the one loop between the two.
    fn is_always_new(&self, program: &[Stmt]) -> bool {
        if !matches!(stores(program, self.length)[..], [Expr::Number(0), _]) {
            return false;
        }
        let around = |is_wanted: &dyn Fn(&[Stmt]) -> bool| -> Vec<&Loop> {
            let loops = flatten(program).into_iter().filter_map(|kind| match kind {
                Kind::Loop(repeated) if is_wanted(&repeated.body) => Some(repeated),
                _ => None,
            });
            loops.collect()
        };
        // A loop that holds both assignments to the length makes a new collection on each pass.
        let [repeated] = around(&|body| {
            assigned(body).contains(&self.is_there) && stores(body, self.length).len() == 1
        })[..] else {
            return false;
        };
        Pass {
            program,
            body: &repeated.body,
        }
        .differs(&self.key)
    }
}

fn stores(body: &[Stmt], var: Var) -> Vec<&Expr> {
    let values = flatten(body).into_iter().filter_map(|kind| match kind {
        Kind::Assign(target, value) if *target == var => Some(value),
        _ => None,
    });
    values.collect()
}

struct Pass<'a> {
    program: &'a [Stmt],
    body: &'a [Stmt],
}

impl Pass<'_> {
    /// The value of the one assignment to `var` in the loop, if every pass makes it.
    fn only_store(&self, var: Var) -> Option<&Expr> {
        let [value] = stores(self.body, var)[..] else {
            return None;
        };
        let sets = |stmt: &Stmt| matches!(stmt.kind, Kind::Assign(target, _) if target == var);
        let is_sure = self.body.iter().any(|stmt| match &stmt.kind {
            Kind::Block(label, inner) => inner.iter().any(sets) && !escapes(inner).contains(label),
            _ => sets(stmt),
        });
        is_sure.then_some(value)
    }

    /// The counter that `var` is, or is a copy of, and its step.
    fn counter(&self, var: Var) -> Option<(Var, i128)> {
        let var = match *self.only_store(var)? {
            Expr::Var(original) => original,
            _ => var,
        };
        match self.only_store(var)? {
            Expr::Binary(op @ (Op::Add | Op::Sub), old, step, _)
                if let (true, Expr::Number(step @ (..=-1 | 1..))) =
                    (**old == Expr::Var(var), &**step) =>
            {
                Some((var, if *op == Op::Add { *step } else { -step }))
            }
            _ => None,
        }
    }

    fn is_invariant(&self, expr: &Expr) -> bool {
        !expr.is_opaque() && expr.reads().is_disjoint(&assigned(self.body))
    }

    fn differs(&self, key: &Expr) -> bool {
        let is_factor = |expr: &Expr| matches!(expr, Expr::Number(factor) if *factor != 0);
        self.rises(key)
            || match key {
                Expr::Var(var) => self.counter(*var).is_some(),
                Expr::Binary(Op::Add | Op::Sub, a, b, _) => {
                    self.differs(a) && self.is_invariant(b)
                        || self.is_invariant(a) && self.differs(b)
                }
                Expr::Binary(Op::Mul, a, b, _) => {
                    is_factor(b) && self.differs(a) || is_factor(a) && self.differs(b)
                }
                _ => false,
            }
    }

    /// Whether `expr` is never negative, and is greater on each pass.
    fn rises(&self, expr: &Expr) -> bool {
        match expr {
            Expr::Var(var) if let Some((counter, 1..)) = self.counter(*var) => {
                let starts = stores(self.program, counter)
                    .into_iter()
                    .filter(|value| matches!(value, Expr::Number(0..)));
                let count = starts.count();
                count > 0 && count + 1 == stores(self.program, counter).len()
            }
            Expr::Binary(Op::Add | Op::Mul, a, b, _) => self.rises(a) && self.rises(b),
            Expr::Binary(Op::Pow, base, exponent, _) => {
                matches!(**exponent, Expr::Number(1..)) && self.rises(base)
            }
            _ => false,
        }
    }
}
