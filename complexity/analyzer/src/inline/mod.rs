//! Makes one routine of [`Code`] into one body with no calls and no known records.
//!
//! Each call runs in place, with variables of its own. A constant propagation finds which function
//! or record each variable holds, and the fields of such a record become variables too (`records`).
//! The entry gets its inputs at the `start`. Last, each variable is split
//! into its `webs`, so that later passes can ignore the order of the steps.

mod calls;
mod facts;
mod flat;
mod records;
mod start;
#[cfg(test)]
mod tests;
mod webs;

use std::collections::{BTreeMap, BTreeSet};

use complexity_syntax::{Diagnostic, Span};

use self::facts::{Facts, Known};
pub(crate) use self::flat::{Flat, Local, Origin};
use crate::entry::Inputs;
use crate::machine::code::{
    Action, Code, Label, Mark, Operand, Primitive, RoutineId, Step, Var, flatten,
};

/// The limit on the statements, with each call's counted again.
const MAX_STATEMENTS: usize = 4000;
/// The limit on the steps that those are made of.
const MAX_STEPS: usize = 100_000;
const MAX_LOOP_DEPTH: usize = 12;
/// How deep blocks may nest, which bounds the stack.
const MAX_DEPTH: usize = 200;

/// The block that holds the whole body.
const END: Label = 0;

/// One call.
#[derive(Default)]
struct Frame {
    routine: RoutineId,
    parent: usize,
    /// How many variables there were when it began.
    began: usize,
    variables: BTreeMap<Var, Var>,
    labels: BTreeMap<Label, Label>,
    /// Which parameters were given a value.
    given: Vec<bool>,
}

struct Inliner<'c> {
    code: &'c Code,
    flat: Flat,
    /// For each variable, how many there were when its frame or its record began.
    births: Vec<usize>,
    out: Vec<Step>,
    /// Steps that go before all the others.
    prologue: Vec<Step>,
    /// `None` where no run gets.
    facts: Option<Facts>,
    at_label: BTreeMap<Label, Facts>,
    labels: Label,
    /// Where ending the program goes.
    exit: Label,
    frames: Vec<Frame>,
    /// The frames of the calls that have not returned, innermost last.
    stack: Vec<usize>,
    /// The variable for each field of each known record.
    fields: BTreeMap<(Var, Var), Var>,
    /// The fields that have been set in some record that is not known.
    clobbered: BTreeSet<Var>,
    /// The variable for each field that the setup sets, which is the same in every object.
    constants: BTreeMap<Var, Var>,
    loop_depth: usize,
    try_depth: usize,
    depth: usize,
    statements: usize,
    steps: usize,
}

/// An error turns the text away.
type Inlined<T = ()> = Result<T, Diagnostic>;

pub(crate) fn inline(inputs: &Inputs) -> Inlined<Flat> {
    let code = &inputs.code;
    let mut inliner = Inliner {
        code,
        flat: Flat::default(),
        births: Vec::new(),
        out: Vec::new(),
        prologue: Vec::new(),
        facts: Some(Facts::new()),
        at_label: BTreeMap::new(),
        labels: END,
        exit: END,
        frames: vec![Frame::default()],
        stack: vec![0],
        fields: BTreeMap::new(),
        clobbered: BTreeSet::new(),
        constants: BTreeMap::new(),
        loop_depth: 0,
        try_depth: 0,
        depth: 0,
        statements: 0,
        steps: 0,
    };
    inliner.start(inputs)?;
    let mut flat = inliner.flat;
    for input in flat
        .locals
        .iter_mut()
        .filter(|local| local.origin == Origin::Given && local.name.is_empty())
    {
        input.name = "the input".into();
    }
    flat.remarks.extend(code.remarks.iter().cloned());
    flat.body = inliner.prologue;
    flat.body
        .push(Step::new(Action::Block(END, inliner.out), &(0..0)));
    webs::split(&mut flat);
    Ok(flat)
}

impl Inliner<'_> {
    fn frame(&mut self) -> &mut Frame {
        let current = self.stack[self.stack.len() - 1];
        &mut self.frames[current]
    }

    fn emit(&mut self, action: Action, span: &Span) {
        self.out.push(Step::new(action, span));
    }

    fn stop(&mut self, span: &Span, reason: impl Into<String>) {
        self.emit(Action::Stop(reason.into()), span);
    }

    fn add(&mut self, local: Local, birth: usize) -> Var {
        self.flat.locals.push(local);
        self.births.push(birth);
        self.births.len() - 1
    }

    fn temporary(&mut self) -> Var {
        self.add(Local::default(), self.births.len())
    }

    /// The copy of `var` that the running call sees.
    fn var(&mut self, var: Var) -> Var {
        let variable = &self.code.variables[var];
        let mut frame = self.stack[self.stack.len() - 1];
        while frame != 0 && self.frames[frame].routine != variable.owner {
            frame = self.frames[frame].parent;
        }
        if let Some(&copy) = self.frames[frame].variables.get(&var) {
            return copy;
        }
        let origin = match () {
            _ if variable.is_read_in => Origin::Given,
            _ if frame == 0 && variable.is_undeclared => Origin::Undeclared,
            _ => Origin::Code,
        };
        let local = self.like(var, origin);
        let copy = self.add(local, self.frames[frame].began);
        self.frames[frame].variables.insert(var, copy);
        if let Some(name) = self.code.external.get(&var) {
            self.flat.external.insert(copy, name.clone());
        }
        copy
    }

    fn like(&self, var: Var, origin: Origin) -> Local {
        let variable = &self.code.variables[var];
        Local {
            name: variable.name.clone(),
            alias: variable.alias.clone(),
            origin,
            shape: variable.declared.clone(),
            guess: variable.guess,
            is_flag: variable.is_flag,
            is_filled: variable.is_filled,
            is_tuple: variable.is_tuple,
            untrusted: variable.untrusted.clone(),
            ..Local::default()
        }
    }

    fn operand(&mut self, operand: &Operand) -> Operand {
        match operand {
            Operand::Var(var) => Operand::Var(self.var(*var)),
            constant => constant.clone(),
        }
    }

    fn set(&mut self, var: Var, value: Operand, span: &Span) {
        let known = self.known(&value);
        // What is read in goes by the first name that it gets.
        if let Some(Known::Input(input)) = known
            && self.flat.locals[input].name.is_empty()
        {
            self.flat.locals[input].name = self.flat.locals[var].name.clone();
        }
        self.learn(var, known);
        self.emit(Action::Set(var, value), span);
    }

    fn apply(&mut self, var: Var, primitive: Primitive, operands: Vec<Operand>, span: &Span) {
        self.learn(var, None);
        self.emit(Action::Apply(var, primitive, operands), span);
    }

    /// The steps that `fill` emits.
    fn gathered(&mut self, fill: impl FnOnce(&mut Self) -> Inlined) -> Inlined<Vec<Step>> {
        let outer = std::mem::take(&mut self.out);
        self.depth += 1;
        fill(self)?;
        self.depth -= 1;
        Ok(std::mem::replace(&mut self.out, outer))
    }

    /// A block of steps that are not counted, and so cannot end the program.
    fn marked(
        &mut self,
        mark: Mark,
        span: &Span,
        fill: impl FnOnce(&mut Self) -> Inlined,
    ) -> Inlined {
        self.labels += 1;
        let (label, outer) = (self.labels, self.exit);
        self.exit = label;
        let (before, body) = (self.facts.clone(), self.gathered(fill)?);
        self.exit = outer;
        let after = self.facts.take();
        self.arrive(label, after);
        if mark == Mark::Callback {
            self.arrive(label, before);
        }
        self.facts = self.at_label.remove(&label);
        self.out.push(Step {
            mark,
            ..Step::new(Action::Block(label, body), span)
        });
        Ok(())
    }

    fn body(&mut self, body: &[Step]) -> Inlined {
        for step in body {
            self.steps += 1;
            self.statements += usize::from(matches!(step.mark, Mark::Work | Mark::Assignment));
            if self.statements > MAX_STATEMENTS || self.steps > MAX_STEPS {
                let reason = format!(
                    "the code is over the limit of {MAX_STATEMENTS} steps at this point; paste only the part to count"
                );
                return Err(Diagnostic::new(&step.span, reason));
            }
            match &step.action {
                _ if self.facts.is_none() => break,
                _ if self.depth > MAX_DEPTH => {
                    self.stop(&step.span, "this is nested too deeply to analyse");
                    break;
                }
                Action::Block(label, inner) => self.block(step, *label, inner)?,
                Action::Loop(inner) => self.repeat(step, inner)?,
                Action::Call(call) => self.call(call, &step.span)?,
                Action::Apply(var, primitive, operands) => {
                    let operands = operands.iter().map(|each| self.operand(each)).collect();
                    let var = self.var(*var);
                    self.primitive(var, *primitive, operands, &step.span)?;
                }
                _ => self.simple(step),
            }
        }
        Ok(())
    }

    fn simple(&mut self, step: &Step) {
        let span = &step.span;
        match &step.action {
            Action::Set(var, Operand::Var(from)) if self.code.variables[*from].is_unset => {
                let var = self.var(*var);
                self.flat.locals[var].origin = Origin::Undeclared;
            }
            Action::Set(var, value) => {
                let (value, var) = (self.operand(value), self.var(*var));
                self.set(var, value, span);
            }
            Action::Jump(label) => {
                let label = self.frame().labels[label];
                self.jump(label, span);
            }
            Action::JumpIf(test, outcome, label) => {
                let (mut test, label) = (test.clone(), self.frame().labels[label]);
                for operand in test.operands_mut() {
                    *operand = self.operand(operand);
                }
                match self.decided(&test) {
                    Some(holds) if holds == *outcome => self.jump(label, span),
                    Some(_) => {}
                    None => {
                        self.arrive(label, self.facts.clone());
                        self.emit(Action::JumpIf(test, *outcome, label), span);
                    }
                }
            }
            Action::Exit if self.try_depth > 0 => {
                self.stop(span, "an error that is thrown and caught is not supported")
            }
            Action::Exit => self.jump(self.exit, span),
            other => self.emit(other.clone(), span),
        }
    }

    fn jump(&mut self, label: Label, span: &Span) {
        let facts = self.facts.take();
        self.arrive(label, facts);
        self.emit(Action::Jump(label), span);
    }

    fn block(&mut self, step: &Step, label: Label, mut inner: &[Step]) -> Inlined {
        if let Mark::Default(position) = step.mark {
            if self.frame().given.get(position) == Some(&true) {
                return Ok(());
            }
            inner = &inner[1..];
        }
        self.labels += 1;
        let own = self.labels;
        self.frame().labels.insert(label, own);
        self.try_depth += usize::from(step.mark == Mark::Try);
        let body = self.gathered(|this| this.body(inner))?;
        self.try_depth -= usize::from(step.mark == Mark::Try);
        let facts = self.facts.take();
        self.arrive(own, facts);
        self.facts = self.at_label.remove(&own);
        self.out.push(step.with(Action::Block(own, body)));
        Ok(())
    }

    fn repeat(&mut self, step: &Step, inner: &[Step]) -> Inlined {
        if self.loop_depth == MAX_LOOP_DEPTH {
            let reason = format!(
                "loops are nested more than {MAX_LOOP_DEPTH} deep here; paste a smaller part"
            );
            return Err(Diagnostic::new(&step.span, reason));
        }
        // This saves a second try, unless a call or a field changes what was known.
        let mut changed = BTreeSet::new();
        for step in flatten(inner) {
            if let Action::Set(var, _) = step.action {
                changed.insert(var);
            }
        }
        let copies = self
            .stack
            .iter()
            .flat_map(|&frame| &self.frames[frame].variables);
        let copies = copies.filter(|(var, _)| changed.contains(var));
        for copy in copies.map(|(_, &copy)| copy).collect::<Vec<_>>() {
            self.learn(copy, None);
        }
        let (began, statements) = (self.births.len(), self.statements);
        self.loop_depth += 1;
        let body = loop {
            let mut before = self.facts.clone().unwrap_or_default();
            let body = self.gathered(|this| this.body(inner))?;
            let Some(after) = self.facts.take() else {
                break body;
            };
            let is_lost = |&var: &Var| {
                let known = self.known_in(&before, var);
                self.births[var] <= began && known.is_some() && known != self.known_in(&after, var)
            };
            let lost: Vec<Var> = before
                .keys()
                .chain(after.keys())
                .copied()
                .filter(is_lost)
                .collect();
            if lost.is_empty() {
                break body;
            }
            before.extend(lost.into_iter().map(|var| (var, None)));
            (self.facts, self.statements) = (Some(before), statements);
        };
        self.loop_depth -= 1;
        self.out.push(step.with(Action::Loop(body)));
        Ok(())
    }
}
