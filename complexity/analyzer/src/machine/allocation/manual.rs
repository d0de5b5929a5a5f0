//! Memory that the program must free itself: that of `malloc`, and of C++'s `new`.

use std::collections::BTreeSet;

use crate::machine::code::{Action, Code, Operand, Step, Var, flatten};

/// The results of the steps whose memory is not shown to be freed later in the same block.
pub(super) fn unfreed(code: &Code, steps: &[&Step]) -> BTreeSet<Var> {
    let targets = steps.iter().flat_map(|step| step.action.targets());
    let mut unfreed = BTreeSet::from_iter(targets.filter(|&var| code.variables[var].is_manual));
    for step in steps {
        let (Action::Block(_, body) | Action::Loop(body)) = &step.action else {
            continue;
        };
        for (at, statement) in body.iter().enumerate() {
            for inner in directly_in(statement) {
                if let Action::Set(name, Operand::Var(made)) = inner.action
                    && unfreed.contains(&made)
                    && is_freed_by(code, name, &body[at + 1..])
                {
                    unfreed.remove(&made);
                }
            }
        }
    }
    unfreed
}

/// The steps of one statement, but for those in its inner blocks.
fn directly_in(statement: &Step) -> &[Step] {
    match &statement.action {
        Action::Block(_, inner) => inner,
        _ => std::slice::from_ref(statement),
    }
}

/// The variable that `free`, `delete` or the like is applied to.
pub(super) fn released_by(code: &Code, step: &Step) -> Option<Var> {
    match &step.action {
        Action::Apply(var, _, operands) if code.variables[*var].is_release => {
            operands.first()?.var()
        }
        _ => None,
    }
}

/// Whether one of the statements frees `name`, and nothing before that sets it or jumps past.
fn is_freed_by(code: &Code, name: Var, statements: &[Step]) -> bool {
    let frees = |statement: &Step| {
        let mut steps = directly_in(statement).iter();
        steps.any(|step| released_by(code, step) == Some(name))
    };
    let Some(end) = statements.iter().position(frees) else {
        return false;
    };
    let between = flatten(&statements[..end]);
    let is_inside = |label| {
        let is_it = |step: &&Step| matches!(step.action, Action::Block(own, _) if own == label);
        between.iter().any(is_it)
    };
    between.iter().all(|step| match step.action {
        Action::Jump(label) | Action::JumpIf(_, _, label) => is_inside(label),
        _ => !step.action.targets().contains(&name),
    })
}
