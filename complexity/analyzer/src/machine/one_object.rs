//! Narrows [`Code`] to what can be bounded and run, whose only records are nodes.
//!
//! One variable stands for a field of every other object, so only one object may have its methods called.
//! Whatever else only counting follows becomes an [`Action::Stop`].

use std::collections::{BTreeMap, BTreeSet};

use super::code::{Action, Call, Code, Operand, Primitive, Step, TOP, Var, Variable};
use super::{c_strings, linked, liveness, shape};
use crate::library::Operation;

/// What `sizeof` gives for one item, which is right to within a constant factor.
const WORD_SIZE: i64 = 4;

struct Narrower<'c> {
    code: &'c Code,
    /// What is read in the place of a receiver, or of a field that has been loaded.
    stand_ins: BTreeMap<Var, Operand>,
    /// The temporaries that hold the one object, as an argument does before a call.
    sole_copies: BTreeSet<Var>,
}

impl Code {
    pub fn with_one_object(&self, text: &str) -> Code {
        linked::lowered(self, text)
            .as_ref()
            .unwrap_or(self)
            .narrowed()
    }

    fn narrowed(&self) -> Code {
        let receivers = self.routines.iter().filter_map(|routine| routine.receiver);
        let mut narrower = Narrower {
            code: self,
            stand_ins: receivers.map(|var| (var, Operand::Whole(1))).collect(),
            sole_copies: BTreeSet::new(),
        };
        let mut code = self.clone();
        c_strings::stop_where_cut(&mut code);
        for body in code
            .routines
            .iter_mut()
            .map(|routine| &mut routine.body)
            .chain([&mut code.setup])
        {
            narrower.narrow(body);
        }
        for routine in &mut code.routines {
            let kept = routine.parameters.iter().chain([&routine.result]).copied();
            routine.read_first = liveness::mark(&mut routine.body, kept.collect());
        }
        let globals = code.routines[TOP].locals.iter().copied();
        let named = globals.filter(|&var| !code.variables[var].name.is_empty());
        liveness::mark(&mut code.setup, named.collect());
        shape::infer(&mut code);
        code
    }
}

impl Narrower<'_> {
    fn narrow(&mut self, body: &mut Vec<Step>) {
        body.retain_mut(|step| {
            if let Action::Block(_, inner) | Action::Loop(inner) = &mut step.action {
                self.narrow(inner);
                return true;
            }
            let Some(mut action) = self.narrowed(std::mem::replace(&mut step.action, Action::Exit))
            else {
                return false;
            };
            for operand in action.operands_mut() {
                if let Some(stand_in) = operand.var().and_then(|var| self.stand_ins.get(&var)) {
                    *operand = stand_in.clone();
                }
            }
            step.action = action;
            true
        });
    }

    fn is_sole(&self, record: &Operand) -> bool {
        let variable = |var: Var| -> &Variable { &self.code.variables[var] };
        *record == Operand::Null || record.var().is_some_and(|var| variable(var).is_sole)
    }

    /// `None` for a step that is not needed.
    fn narrowed(&mut self, action: Action) -> Option<Action> {
        let (result, primitive, operands) = match action {
            Action::Apply(result, primitive, operands) => (result, primitive, operands),
            Action::Call(Call {
                ambiguity: Some(reason),
                ..
            }) => return Some(Action::Stop(reason)),
            Action::Call(mut call) => {
                let is_method = matches!(call.callee, Operand::Routine(id) if self.code.routines[id].can_be_entry);
                let is_one_step =
                    || matches!(call.callee, Operand::Routine(id) if self.code.is_one_step(id));
                let is_other_object = |(&parameter, argument): (&Var, &Operand)| {
                    self.code.variables[parameter].is_sole
                        && !self.is_sole(argument)
                        && !argument
                            .var()
                            .is_some_and(|var| self.sole_copies.contains(&var))
                };
                if let Operand::Routine(id) = call.callee
                    && self.code.routines[id]
                        .parameters
                        .iter()
                        .zip(&call.arguments)
                        .any(is_other_object)
                {
                    return Some(Action::Stop(
                        "this function is supported only on the one object of its class".into(),
                    ));
                }
                return Some(match call.receiver.take() {
                    // Like the fields of such an object, what this gives is data.
                    Some(receiver) if is_method && !self.is_sole(&receiver) && is_one_step() => {
                        match call.arguments.is_empty() {
                            true => Action::Apply(call.result, Primitive::Data, vec![receiver]),
                            false => Action::Apply(call.result, Primitive::Keep, call.arguments),
                        }
                    }
                    Some(receiver) if is_method && !self.is_sole(&receiver) => Action::Stop(
                        "a method is supported only on the one object of its class".into(),
                    ),
                    _ => Action::Call(call),
                });
            }
            Action::Set(var, from @ Operand::Var(_))
                if self.code.variables[var].name.is_empty() && self.is_sole(&from) =>
            {
                self.sole_copies.insert(var);
                return Some(Action::Set(var, from));
            }
            other => return Some(other),
        };
        let is_node = |var: Var| self.code.structures.holds_node(var);
        Some(match (primitive, &operands[..]) {
            (Primitive::Load(_) | Primitive::Store(_), &[Operand::Var(record), ..])
                if is_node(record) =>
            {
                Action::Apply(result, primitive, operands)
            }
            (Primitive::New, _) if is_node(result) => Action::Apply(result, primitive, operands),
            (Primitive::Load(field), [record]) if self.is_sole(record) => {
                self.stand_ins.insert(result, Operand::Var(field));
                return None;
            }
            (Primitive::Store(field), [record, value]) if self.is_sole(record) => {
                Action::Set(field, value.clone())
            }
            (Primitive::Load(_), _) => Action::Apply(result, Primitive::Data, operands),
            (Primitive::Store(_), _) => {
                Action::Apply(result, Primitive::Keep, operands[1..].to_vec())
            }
            (Primitive::New, _) => Action::Set(result, Operand::Whole(1)),
            (Primitive::Read | Primitive::Unset, _) => {
                Action::Apply(result, Primitive::External, operands)
            }
            (Primitive::Callback | Primitive::Positive | Primitive::MayEnd, _) => return None,
            (Primitive::Unfollowed | Primitive::Uncosted, [Operand::Text(reason), ..]) => {
                Action::Stop(reason.to_string())
            }
            (Primitive::Library(Operation::SizeOf), [value]) => {
                match value
                    .var()
                    .and_then(|var| self.code.variables[var].shape.kind())
                {
                    Some(_) => {
                        Action::Apply(result, Primitive::Library(Operation::Length), operands)
                    }
                    None => Action::Set(result, Operand::Whole(WORD_SIZE)),
                }
            }
            _ => Action::Apply(result, primitive, operands),
        })
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;
    use crate::machine::code::flatten;
    use crate::machine::inputs::Outside;
    use crate::machine::{Ending, Machine, Value};
    use crate::stages::code;

    const TALLY: &str =
        "class T:\n def __init__(self):\n  self.k = 0\n def bump(self):\n  self.k += 1\n";

    /// How often the loop begins a pass when n is 10, counting the test that fails, if the run ends.
    fn passes(text: &str) -> Option<u64> {
        let code = code(text).with_one_object(text);
        let n = code
            .variables
            .iter()
            .position(|variable| variable.name == "n")?;
        let run =
            Machine::new(&code).run(TOP, vec![(n, Value::Whole(10))], Outside::none(), 10_000);
        let steps = flatten(&code.routines[TOP].body);
        let repeated = steps
            .iter()
            .rfind(|step| matches!(step.action, Action::Loop(_)))?;
        (run.ending == Ending::Finished).then(|| run.counts[repeated.site])
    }

    #[rstest]
    #[case::one("t = T()\nwhile t.k < n:\n t.bump()", Some(11))]
    #[case::two("t = T()\nu = T()\nwhile t.k < n:\n u.bump()", None)]
    fn methods_run_only_on_the_one_object(#[case] text: &str, #[case] expected: Option<u64>) {
        assert_eq!(passes(&format!("{TALLY}{text}")), expected);
    }

    #[rstest]
    #[case::reversed_with_a_step("for i in reversed(range(0, n, 3)): print(i)", 5)]
    #[case::zipped("for i, j in zip(range(n), range(4, n)): print(i)", 7)]
    #[case::skipped_and_taken("for i in (0..n).skip(7).take(5) { work(); }", 4)]
    #[case::falling_through("for (i = 0; i < n;) switch (i % 2) { case 0: i++; default: i++; }", 6)]
    #[case::kept_for_later("r = range(2, n)\nfor i in r: print(i)", 9)]
    fn translated_code_runs_as_its_language_does(#[case] text: &str, #[case] expected: u64) {
        assert_eq!(passes(text), Some(expected));
    }
}
