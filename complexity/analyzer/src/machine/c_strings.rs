//! Strings of C that the code cuts short by writing a 0 into them.
//!
//! Bounds and runs give such a string its whole length, so they would charge too much for `strlen`.

use super::code::{Action, Code, Operand, Primitive, Step, each_step_mut, flatten};
use super::shape::ends_strings_with_zero;
use crate::library::{Kind, Operation};

/// In a routine that cuts a string, stops at each call in a loop that looks for the end of one.
pub(super) fn stop_where_cut(code: &mut Code) {
    if !ends_strings_with_zero(code.language) {
        return;
    }
    for routine in &mut code.routines {
        let cuts = |step: &&Step| match &step.action {
            Action::Apply(_, Primitive::Library(Operation::Set), operands)
                if let [Operand::Var(text), index, Operand::Whole(0)] = &operands[..] =>
            {
                // This only says that a new buffer holds nothing yet.
                let starts_empty =
                    *index == Operand::Whole(0) && !routine.parameters.contains(text);
                code.variables[*text].shape.kind() == Some(Kind::Text) && !starts_empty
            }
            _ => false,
        };
        if !flatten(&routine.body).iter().any(cuts) {
            continue;
        }
        each_step_mut(&mut routine.body, &mut |step| {
            if let Action::Loop(body) = &mut step.action {
                each_step_mut(body, &mut stop_if_it_seeks_the_end);
            }
        });
    }
}

fn stop_if_it_seeks_the_end(step: &mut Step) {
    use Operation::{Catenate, Measure, Overwrite};
    if let Action::Apply(_, Primitive::Library(Measure | Overwrite | Catenate), _) = step.action {
        let reason = "the code writes a 0 into a string, so where this one ends is not known";
        step.action = Action::Stop(reason.into());
    }
}
