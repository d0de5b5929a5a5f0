//! The most extra memory that is held at once, the call stack included.
//!
//! Most code is seen to need a `fixed` amount from its steps alone. For the rest, `bounds` proves an
//! O and looks for runs that hold that much. The unit is one item, or one frame on the call stack.

mod fixed;

use std::collections::BTreeSet;

use complexity_math::Growth;

use crate::answer::Space;
use crate::bounds::{Time, TimeProof, bound_space};
use crate::entry::{Source, Subject, callees, prepare, prepare_search};
use crate::machine::allocation::Survey;
use crate::machine::code::{Action, Code, Operand, Primitive, RoutineId, Step, flatten};
use crate::machine::linked;

pub(crate) fn space(source: &Source, subject: &Subject, time: &Time) -> Option<Space> {
    let is_search = time.proof.is_some_and(TimeProof::is_of_search);
    let (code, entry) = if is_search {
        prepare_search(source, subject)?
    } else {
        prepare(source, subject).ok()?
    };
    // The prepared code may have lost records, and calls that only counting follows.
    let lowered = linked::lowered(&source.code, source.text);
    let whole = if is_search {
        &code
    } else {
        lowered.as_ref().unwrap_or(&source.code)
    };
    let callees = callees(whole);
    let reached = Vec::from_iter(
        callees[entry.routine]
            .iter()
            .copied()
            .chain([entry.routine]),
    );
    let mut steps = flatten(&code.setup);
    steps.extend(flatten(&code.defaults));
    steps.extend(
        reached
            .iter()
            .flat_map(|&id| flatten(&whole.routines[id].body)),
    );
    // Counting may get past a step on nodes whose memory is not known.
    if lowered.is_some()
        && steps
            .iter()
            .any(|step| matches!(step.action, Action::Stop(_)))
    {
        return None;
    }
    let mut survey = Survey::new(&code, &steps, source.text);
    survey.find_scratch(&code, &steps, &entry.inputs);
    let is_recursive = may_recurse(whole, &steps, &callees, &reached);
    // Room that is not cleared is the only memory that takes no time.
    let takes_time = !steps.iter().any(|step| {
        matches!(&step.action, Action::Apply(_, Primitive::Reserve, operands) if !matches!(operands[0], Operand::Whole(_)))
    });
    if !is_recursive && fixed::is_fixed(whole, &code, &reached, &callees, &survey) {
        return Some(Space::constant(
            "It makes no recursive call, and nothing that it makes grows with the input.",
        ));
    }
    if takes_time && *time.class == Growth::one() {
        return Some(Space::constant(
            "It takes a fixed number of steps, and so can fill only a fixed amount of memory.",
        ));
    }
    bound_space(&code, &entry, source.text, &survey, time, takes_time)
}

/// A function that is handed on as a value may be called wherever a variable is called.
fn may_recurse(
    code: &Code,
    steps: &[&Step],
    callees: &[BTreeSet<RoutineId>],
    reached: &[RoutineId],
) -> bool {
    let calls_variable = |id: RoutineId| {
        let is_indirect = |step: &&Step| matches!(&step.action, Action::Call(call) if call.callee.var().is_some());
        flatten(&code.routines[id].body).iter().any(is_indirect)
    };
    let values = steps.iter().flat_map(|step| match &step.action {
        Action::Call(call) => call.arguments.iter().collect(),
        other => other.operands(),
    });
    let mut handed_on = values.filter_map(|value| match value {
        Operand::Routine(id) => Some(*id),
        _ => None,
    });
    reached.iter().any(|id| callees[*id].contains(id))
        || handed_on.any(|id| callees[id].iter().copied().chain([id]).any(calls_variable))
}
