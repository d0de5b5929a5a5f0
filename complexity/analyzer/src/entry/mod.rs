//! The code whose time is wanted, and what it is given from outside.
//!
//! The `outline` of a text lists its functions. For any of them, or for the whole program, [`Inputs`]
//! decides what comes from outside: the parameters, the `globals` that other code may change, and
//! the `samples` that stand for any data. [`prepare`] narrows that to what can be bounded and run.

mod callbacks;
mod cursors;
mod first_call;
pub(crate) mod flow;
mod globals;
mod heap_order;
mod hooks;
mod inputs;
mod outline;
mod records;
mod rows;
mod samples;
mod searches;
mod types;
mod written;

use std::collections::BTreeSet;

use complexity_syntax::tree::Tree;
use complexity_syntax::{Diagnostic, Span};

pub(crate) use self::inputs::Inputs;
pub(crate) use self::outline::{Outline, Part};
pub(crate) use self::samples::Samples;
pub(crate) use self::searches::prepare_search;
use self::types::Types;
use crate::machine::code::{Action, Code, Operand, RoutineId, Step, TOP, Var, flatten};
use crate::machine::linked::{Structures, stop_hidden_walks};
use crate::machine::translate;

/// A text, in the forms that all its subjects share.
pub(crate) struct Source<'t> {
    pub text: &'t str,
    pub tree: &'t Tree,
    pub code: Code,
}

impl<'t> Source<'t> {
    /// Fails if the text is past a limit, or is no program.
    pub fn new(tree: &'t Tree, text: &'t str) -> Result<Source<'t>, Diagnostic> {
        let mut code = translate(tree, text);
        code.refusal.take().map_or(Ok(()), Err)?;
        stop_hidden_walks(&mut code, text);
        Ok(Source { text, tree, code })
    }

    pub fn routine(&self, subject: &Subject) -> Result<RoutineId, Diagnostic> {
        let Some(span) = &subject.function else {
            return Ok(TOP);
        };
        let found = self
            .code
            .routines
            .iter()
            .position(|routine| routine.span == *span);
        found.ok_or_else(|| Diagnostic::new(span, "the code around this function is not supported"))
    }
}

#[derive(Clone)]
pub(crate) struct Subject {
    /// The place of a function's name, or `None` for the top level and `main`.
    pub function: Option<Span>,
    /// What stands for data of any size.
    pub samples: Samples,
}

pub(crate) struct Entry {
    pub routine: RoutineId,
    pub span: Span,
    /// The routines that can run.
    pub reached: BTreeSet<RoutineId>,
    /// Whether one of them calls itself, directly or not.
    pub is_recursive: bool,
    pub inputs: Vec<Var>,
    /// The inputs whose rows may differ in length.
    pub uneven: Vec<Var>,
    pub types: Types,
}

impl Entry {
    pub fn steps<'c>(&self, code: &'c Code) -> Vec<&'c Step> {
        self.reached
            .iter()
            .flat_map(|&id| flatten(&code.routines[id].body))
            .collect()
    }
}

/// The code of `source`, whose setup has only what the subject needs.
pub(crate) fn prepare(source: &Source, subject: &Subject) -> Result<(Code, Entry), Diagnostic> {
    let inputs = Inputs::of(source, subject)?;
    let (mut code, id) = (inputs.code.with_one_object(source.text), inputs.routine);
    let callees = callees(&code);
    let reached = &callees[id] | &BTreeSet::from([id]);
    Structures::choose_links(&mut code, &reached);
    let routine = &code.routines[id];
    let is_loop = |step: &&Step| id == TOP && matches!(step.action, Action::Loop(_));
    let first_loop = flatten(&routine.body).into_iter().find(is_loop);
    // A node's method has gained a parameter for the node.
    let own = &inputs.code.routines[id].parameters;
    let is_given = |var: &Var| inputs.parameters.contains(var) || !own.contains(var);
    let mut entry = Entry {
        routine: id,
        span: first_loop.map_or(&routine.span, |step| &step.span).clone(),
        is_recursive: reached.iter().any(|&each| callees[each].contains(&each)),
        reached,
        inputs: routine
            .parameters
            .iter()
            .copied()
            .filter(is_given)
            .collect(),
        uneven: Vec::new(),
        types: Types::of(source.tree),
    };
    entry.inputs.extend(globals::given(&code, &entry));
    name_what_is_read(&mut code, &entry);
    first_call::start_search(&mut code, &mut entry);
    entry.uneven = rows::uneven(&code, &entry);
    Ok((code, entry))
}

/// What is read straight into a call, as in `f(int(input()))`, goes by the name of the parameter.
fn name_what_is_read(code: &mut Code, entry: &Entry) {
    let steps = entry.steps(code);
    let flows: Vec<_> = steps
        .iter()
        .flat_map(|step| flow::copies(code, &step.action))
        .collect();
    for &input in &entry.inputs {
        let next = |&var: &Var| {
            flows
                .iter()
                .find(|flow| flow.from == var)
                .map(|flow| flow.to)
        };
        let mut copies = std::iter::successors(Some(input), next).take(flows.len());
        if let Some(named) = copies.find(|&var| !code.variables[var].name.is_empty()) {
            code.variables[input].name = code.variables[named].name.clone();
        }
    }
}

/// For each routine, those that it may call, at any depth.
pub(crate) fn callees(code: &Code) -> Vec<BTreeSet<RoutineId>> {
    let all = || {
        code.routines
            .iter()
            .flat_map(|routine| flatten(&routine.body))
    };
    let held: Vec<_> = all()
        .filter_map(|step| match step.action {
            Action::Set(var, Operand::Routine(id)) => Some((var, id)),
            _ => None,
        })
        .collect();
    let direct = |body: &[Step]| {
        let mut found = BTreeSet::new();
        for step in flatten(body)
            .into_iter()
            .filter(|step| !matches!(step.action, Action::Set(_, Operand::Routine(_))))
        {
            for operand in step.action.operands() {
                match *operand {
                    Operand::Routine(id) => found.extend([id]),
                    Operand::Var(var) => {
                        found.extend(held.iter().filter(|each| each.0 == var).map(|each| each.1))
                    }
                    _ => {}
                }
            }
        }
        found
    };
    let direct: Vec<_> = code
        .routines
        .iter()
        .map(|routine| direct(&routine.body))
        .collect();
    let closed = |first: &BTreeSet<RoutineId>| {
        let (mut reached, mut waiting) = (first.clone(), Vec::from_iter(first.iter().copied()));
        while let Some(next) = waiting.pop() {
            waiting.extend(direct[next].iter().filter(|&&id| reached.insert(id)));
        }
        reached
    };
    direct.iter().map(closed).collect()
}
