//! A function that takes time, but that the run never reached, may have run after all.

use complexity_syntax::Doubt;
use complexity_syntax::tree::{ExprKind, FunctionRole};
use complexity_syntax::walk::each_expr;

use super::candidate::Candidate;
use super::{Chooser, Lowered};
use crate::library::is_namesake;

/// The library calls methods of these names by itself.
const HOOKS: &str = "compareTo compare equals hashCode toString valueOf iterator hasNext next close \
    run from default clone drop fmt cmp partial_cmp eq hash";

impl Chooser<'_> {
    /// Why the run of the `script` may have missed a call of `function`, if it may have.
    pub(super) fn may_be_called(&self, script: &Lowered, candidate: &Candidate) -> Option<Doubt> {
        let function = candidate.function;
        let name = match (candidate.class, function.role) {
            (Some(class), FunctionRole::Constructor) => &class.name[..],
            _ => self.given_name(candidate).unwrap_or(&function.name),
        };
        let is_hook =
            candidate.class.is_some() && HOOKS.split_ascii_whitespace().any(|hook| hook == name);
        let is_named = script
            .unshown
            .iter()
            .any(|called| is_namesake(called, name));
        (is_hook || is_named).then(|| {
            let reason = "this takes time, and may be run in a way that is not followed; call it by its own name";
            Doubt::new(&function.span, reason)
        })
    }

    /// The `go` of `Row.prototype.go = function () {…}`.
    fn given_name(&self, candidate: &Candidate) -> Option<&str> {
        let mut found = None;
        each_expr(&self.tree.body, &mut |expr| {
            if let ExprKind::Assign { target, value, .. } = &expr.kind
                && let (ExprKind::Member(_, name), ExprKind::Closure(closure)) =
                    (&target.kind, &value.kind)
                && closure.span.start == candidate.place()
            {
                found = Some(&name[..]);
            }
        });
        found
    }
}
