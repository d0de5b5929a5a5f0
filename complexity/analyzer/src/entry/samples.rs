//! Makes inputs of the values that are read once, and of the data that are written out as samples.

use std::collections::BTreeSet;

use complexity_syntax::tree::Language;

use super::globals::is_in_capitals;
use super::inputs::Inputs;
use super::written::{Temporaries, Written};
use crate::machine::code::{
    Action, Code, Mark, Operand, RoutineId, Step, TOP, Var, Variable, each_step_mut, flatten,
};
use crate::machine::shape::Shape;
use crate::program::is_size_name;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Samples {
    None,
    /// Such as `[3, 1, 2]`, and the defaults of parameters.
    Lists,
    /// Also the 100 of `n = 100`.
    ListsAndSizes,
}

/// Where a value is given its name.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    /// In a program, or in a function that is given nothing.
    Script,
    /// In the globals and the fields that a function starts with.
    Setup,
    /// Anywhere else. What is written out there is part of the algorithm.
    Function,
}

struct Opener<'i> {
    inputs: &'i mut Inputs,
    samples: Samples,
    temporaries: Temporaries,
}

pub(super) fn open(inputs: &mut Inputs, samples: Samples) {
    let (entry, once) = (inputs.routine, run_once(inputs));
    let mut opener = Opener {
        inputs,
        samples,
        temporaries: Temporaries::default(),
    };
    if entry != TOP {
        let mut setup = std::mem::take(&mut opener.inputs.code.setup);
        opener.open_in(&mut setup, Place::Setup);
        opener.inputs.code.setup = setup;
    }
    for id in once {
        let routine = &mut opener.inputs.code.routines[id];
        let is_script = match entry {
            TOP => id == TOP || routine.name.eq_ignore_ascii_case("main"),
            _ => id == entry && routine.parameters.is_empty() && routine.receiver.is_none(),
        };
        let place = if is_script {
            Place::Script
        } else {
            Place::Function
        };
        let mut body = std::mem::take(&mut routine.body);
        opener.open_in(&mut body, place);
        opener.inputs.code.routines[id].body = body;
    }
}

/// The entry, and the routines that only one call can start, from outside the loops of another such.
fn run_once(inputs: &Inputs) -> BTreeSet<RoutineId> {
    let steps = inputs.steps();
    let mentions = |id: RoutineId| {
        let operands = steps.iter().flat_map(|step| step.action.operands());
        operands
            .filter(|each| **each == Operand::Routine(id))
            .count()
    };
    let mut once = BTreeSet::new();
    let mut waiting = Vec::from_iter((mentions(inputs.routine) == 0).then_some(inputs.routine));
    while let Some(id) = waiting.pop() {
        once.insert(id);
        let body = &inputs.code.routines[id].body;
        let mut pending = Vec::from_iter(body);
        while let Some(step) = pending.pop() {
            match &step.action {
                Action::Block(_, inner) => pending.extend(inner),
                Action::Call(call) if let Operand::Routine(callee) = call.callee => {
                    waiting.extend((mentions(callee) == 1).then_some(callee));
                }
                _ => {}
            }
        }
    }
    once
}

impl Opener<'_> {
    /// Opens those that are outside every loop.
    fn open_in(&mut self, body: &mut [Step], place: Place) {
        for step in body {
            if let Action::Block(_, inner) = &mut step.action {
                self.open_in(inner, place);
                if let (Mark::Branches, [first, second @ ..]) = (step.mark, &mut inner[..]) {
                    share_inputs(&self.inputs.code, first, second);
                }
            } else if let Some((var, found)) =
                self.temporaries.follow(&self.inputs.code, &step.action)
                && let Some(value) = step.action.operands_mut().pop()
                && let Some(shape) = self.shape_of_input(var, found, value, place)
            {
                let variables = &mut self.inputs.code.variables;
                *value = Operand::Var(variables.len());
                variables.push(Variable {
                    name: variables[var].name.clone(),
                    owner: TOP,
                    is_shared: true,
                    is_read_in: true,
                    declared: shape.clone(),
                    shape,
                    ..Variable::default()
                });
            }
        }
    }

    /// `None` unless an input is to take the place of the `value` that `var` is given.
    fn shape_of_input(
        &mut self,
        var: Var,
        found: Written,
        value: &Operand,
        place: Place,
    ) -> Option<Shape> {
        let code = &self.inputs.code;
        if found == Written::Input {
            return Some(code.variables[value.var()?].declared.clone());
        }
        let (variable, takes_sizes) =
            (&code.variables[var], self.samples == Samples::ListsAndSizes);
        let name = &variable.name;
        let is_table = self.inputs.takes_arguments() && is_meant_as_constant(code, var);
        let is_size = is_size_name(name)
            || ["size", "len", "length", "limit"].contains(&&name.to_lowercase()[..]);
        let is_sample = match (place, found) {
            _ if self.samples == Samples::None => false,
            (Place::Script, Written::Whole(2..)) => takes_sizes && is_size,
            (Place::Script, Written::Literal(kind, 2..)) => !kind.is_map(),
            (Place::Script, Written::Sized(_, 2..)) => takes_sizes && !self.inputs.has_samples,
            (Place::Setup, Written::Whole(2..)) => is_size_name(name),
            (Place::Setup, Written::Literal(kind, 2..)) => {
                let is_alphabet = kind.is_string() && self.inputs.takes_arguments();
                !(is_table || is_alphabet || kind.is_map() || variable.is_field)
            }
            (Place::Setup, Written::Sized(_, 2..)) => !is_table,
            _ => false,
        };
        let (shape, remark) = match found {
            _ if !is_sample => return None,
            Written::Literal(kind, _) | Written::Sized(kind, _) => (
                Shape::of_kind(kind),
                format!("`{name}` stands for one of any length, whatever is written in it."),
            ),
            _ => (
                Shape::Whole,
                format!("`{name}` is a size, whatever value it is given."),
            ),
        };
        self.inputs.code.remarks.insert(remark);
        self.inputs.has_samples = true;
        Some(shape)
    }
}

/// Where the two branches of an `if` each read a value for one variable, those are one input.
fn share_inputs(code: &Code, first: &Step, second: &mut [Step]) {
    let steps = flatten(std::slice::from_ref(first));
    let operands = steps.iter().flat_map(|step| step.action.operands());
    let is_input =
        |var: &Var| code.variables[*var].is_read_in && !code.variables[*var].name.is_empty();
    let read = Vec::from_iter(operands.filter_map(Operand::var).filter(is_input));
    each_step_mut(second, &mut |step| {
        for operand in step.action.operands_mut() {
            if let Some(own) = operand
                .var()
                .filter(is_input)
                .map(|var| &code.variables[var])
                && let Some(&other) = read.iter().find(|&&other| {
                    let other = &code.variables[other];
                    other.name == own.name && other.shape.kind() == own.shape.kind()
                })
            {
                *operand = Operand::Var(other);
            }
        }
    });
}

/// JavaScript says `const` of nearly everything, so there only the name tells.
fn is_meant_as_constant(code: &Code, var: Var) -> bool {
    let variable = &code.variables[var];
    is_in_capitals(&variable.name)
        || variable.is_constant && !variable.is_field && code.language != Language::JavaScript
}
