//! Which variables may still be read at each point.

use std::collections::{BTreeMap, BTreeSet};

use super::code::{Action, Label, Operand, Step, Var};

type Live = BTreeSet<Var>;

/// Fills in [`Step::live`], and gives the variables that `body` may read before it sets them.
pub(super) fn mark(body: &mut [Step], at_end: Live) -> Live {
    before(body, at_end, &mut BTreeMap::new())
}

fn before(body: &mut [Step], mut live: Live, at_label: &mut BTreeMap<Label, Live>) -> Live {
    for step in body.iter_mut().rev() {
        match &mut step.action {
            Action::Block(label, inner) => {
                step.live = live.clone();
                at_label.insert(*label, live.clone());
                live = before(inner, live, at_label);
            }
            Action::Loop(inner) => loop {
                // The set only grows, so an inner loop goes on from where it last stopped.
                live = before(inner, step.live.clone(), at_label);
                if live.is_subset(&step.live) {
                    break;
                }
                step.live.extend(&live);
            },
            Action::Jump(label) => live = at_label.get(label).cloned().unwrap_or_default(),
            Action::JumpIf(_, _, label) => live.extend(at_label.get(label).into_iter().flatten()),
            Action::Exit | Action::Stop(_) => live.clear(),
            Action::Call(_) => step.live = live.clone(),
            Action::Set(..) | Action::Apply(..) => {}
        }
        for var in step.action.targets() {
            live.remove(&var);
        }
        live.extend(step.action.operands().into_iter().filter_map(Operand::var));
    }
    live
}
