//! Recognises code without recursion in which no step can make the memory grow with the input.

use std::collections::BTreeSet;

use complexity_syntax::tree::Language;

use crate::library::{Kind, Operation};
use crate::machine::allocation::{Survey, Use};
use crate::machine::code::{
    Action, Arithmetic, Code, Operand, Primitive, RoutineId, Step, Var, flatten,
};

/// `whole` has the steps of the `reached` routines, and `code` has the shapes and the setup.
pub(super) fn is_fixed(
    whole: &Code,
    code: &Code,
    reached: &[RoutineId],
    callees: &[BTreeSet<RoutineId>],
    survey: &Survey,
) -> bool {
    let steps: Vec<&Step> = reached
        .iter()
        .flat_map(|&id| flatten(&whole.routines[id].body))
        .collect();
    let has_own_array = |step: &&Step| match &step.action {
        // These languages let a literal stand for an array that is as long as the code needs.
        Action::Apply(_, Primitive::Library(Operation::Of(Kind::List)), _) => !matches!(
            code.language,
            Language::Python | Language::Java | Language::Rust
        ),
        Action::Apply(_, Primitive::Library(Operation::Of(_)), _) => false,
        Action::Apply(_, primitive, operands) => {
            *primitive != Primitive::Number(Arithmetic::Add)
                && *primitive != Primitive::Library(Operation::Format)
                && survey.use_of(code, *primitive, operands) == Use::Makes
        }
        _ => false,
    };
    let mut checker = Checker {
        code,
        survey,
        has_own_array: steps.iter().chain(&flatten(&code.setup)).any(has_own_array),
        short: BTreeSet::new(),
    };
    let repeated = repeated(whole, &steps, callees);
    !reached.iter().any(|&id| whole.routines[id].is_cached)
        && steps.iter().all(|step| match &step.action {
            Action::Apply(var, primitive, operands) => {
                checker.allows(*var, *primitive, operands, repeated.contains(&step.site))
            }
            _ => true,
        })
}

/// The sites of the steps that may run any number of times.
fn repeated(whole: &Code, steps: &[&Step], callees: &[BTreeSet<RoutineId>]) -> BTreeSet<usize> {
    let repeats = |step: &&&Step| {
        matches!(
            step.action,
            Action::Loop(_) | Action::Apply(_, Primitive::Callback, _)
        )
    };
    let in_loops: Vec<&Step> = steps
        .iter()
        .filter(repeats)
        .flat_map(|step| flatten(std::slice::from_ref(step)))
        .collect();
    let mut called = BTreeSet::new();
    for step in &in_loops {
        match &step.action {
            Action::Call(call) if let Operand::Routine(id) = call.callee => {
                called.extend(callees[id].iter().copied().chain([id]))
            }
            Action::Call(_) | Action::Apply(_, Primitive::Callback, _) => {
                called.extend(callees.iter().flatten())
            }
            _ => {}
        }
    }
    let in_calls = called
        .into_iter()
        .flat_map(|id| flatten(&whole.routines[id].body));
    in_calls.chain(in_loops).map(|step| step.site).collect()
}

struct Checker<'a> {
    code: &'a Code,
    survey: &'a Survey,
    /// Whether there is an array that is not given, so that writing to an item may take new room.
    has_own_array: bool,
    /// The results so far that are strings of a fixed length.
    short: BTreeSet<Var>,
}

impl Checker<'_> {
    fn allows(
        &mut self,
        result: Var,
        primitive: Primitive,
        operands: &[Operand],
        is_repeated: bool,
    ) -> bool {
        use Operation::*;
        let (code, survey) = (self.code, self.survey);
        let is_short = |operand: &Operand| match operand.var() {
            Some(var) => !survey.is_bulky(operand) || self.short.contains(&var),
            None => true,
        };
        let subject = operands.first().and_then(Operand::var);
        let kind = subject.and_then(|var| code.variables[var].shape.kind());
        match (primitive, survey.use_of(code, primitive, operands)) {
            _ if code.variables[result].is_room
                || subject.is_some_and(|var| survey.is_scratch(var)) =>
            {
                false
            }
            _ if survey.is_record(result) => !is_repeated,
            (Primitive::Tuple | Primitive::Library(Of(_)), _) => !is_repeated || !survey.nests(),
            (_, Use::None | Use::Views) => true,
            (Primitive::Number(Arithmetic::Add) | Primitive::Library(Format | ToText), _) => {
                let is_fixed = operands.iter().all(is_short)
                    && !survey.makes_digits(result, primitive)
                    && !(is_repeated && survey.nests());
                self.short.insert(result);
                is_fixed
            }
            (Primitive::Library(Get), _) => !survey.lengthens(Get, kind.unwrap_or(Kind::List)),
            (Primitive::Library(Fill), _) => true,
            (Primitive::Library(Push | PushFront | InsertAt | HeapPush), _) => !is_repeated,
            (Primitive::Library(Set), _) => {
                !is_repeated || !self.has_own_array && kind.is_some_and(|kind| !kind.is_map())
            }
            _ => false,
        }
    }
}
