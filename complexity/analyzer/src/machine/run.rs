//! One run: control flow, calls and fuel.

use std::collections::BTreeMap;

use complexity_syntax::tree::Language;

use super::code::{Action, Call, Code, Label, Operand, Primitive, RoutineId, Step, TOP, Test, Var};
use super::collections::Library;
use super::extents::{Extent, is_out_of_range, meeting};
use super::inputs::Outside;
use super::ledger::{Ledger, Metering};
use super::value::{Key, Value};
use super::{meter, numbers};
use crate::library::Kind;

/// The code as one list of instructions, so that a deep recursion in it takes no native stack.
pub(crate) struct Machine<'c> {
    code: &'c Code,
    instructions: Vec<Instruction<'c>>,
    starts: Vec<usize>,
    defaults: usize,
    setup: usize,
    /// For each site, whether the extents of its values are wanted.
    pub watched: Vec<bool>,
    /// Whether every heap is in its language's usual order.
    pub is_heap_order_known: bool,
    /// Is there if the runs are to measure memory.
    pub metering: Option<Metering<'c>>,
}

#[derive(Clone, Copy)]
enum Instruction<'c> {
    Do(&'c Step),
    /// Counts a pass of the loop at this site.
    Pass(usize),
    Goto(usize),
    GotoIf(&'c Step, usize),
    Return,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    Finished,
    OutOfFuel,
    /// It read outside an input, divided by zero, or reached something that is not followed.
    Failed,
}

pub(crate) struct Run {
    pub ending: Ending,
    /// For each site: the passes of a loop, the calls, or the steps that the library took.
    pub counts: Vec<u64>,
    /// The same, less what a library may save on the items that it was given.
    pub fewest: Vec<u64>,
    /// For each site that is watched, how far its two values ranged.
    pub extents: Vec<[Extent; 2]>,
    /// Whether an index at one of those was out of range.
    pub has_bad_index: bool,
    /// Whether it ended at a `throw`, a failed assertion or the like.
    pub was_cut_short: bool,
    pub fuel_used: u64,
    /// If memory was measured, the most that each place held at once.
    pub held: Option<Vec<u64>>,
}

struct Frame<'c> {
    back: usize,
    routine: RoutineId,
    call: &'c Call,
    /// The arguments, if the result is to be cached.
    key: Option<Key>,
}

struct State<'c> {
    variables: Vec<Value>,
    frames: Vec<Frame<'c>>,
    /// The locals of the routines that are waiting for a call to return.
    saved: Vec<Value>,
    cache: BTreeMap<(RoutineId, Key), Value>,
    counts: Vec<u64>,
    savings: Vec<u64>,
    extents: Vec<[Extent; 2]>,
    has_bad_index: bool,
    was_cut_short: bool,
    library: Library,
    ledger: Option<Ledger<'c>>,
}

impl<'c> Machine<'c> {
    pub fn new(code: &'c Code) -> Machine<'c> {
        let mut machine = Machine {
            code,
            instructions: Vec::new(),
            starts: Vec::new(),
            defaults: 0,
            setup: 0,
            watched: vec![false; code.sites],
            is_heap_order_known: false,
            metering: None,
        };
        machine.starts = code
            .routines
            .iter()
            .map(|each| machine.lay_out(&each.body))
            .collect();
        machine.defaults = machine.lay_out(&code.defaults);
        machine.setup = machine.lay_out(&code.setup);
        machine
    }

    fn lay_out(&mut self, body: &'c [Step]) -> usize {
        let start = self.instructions.len();
        self.lay_out_steps(body, &mut Vec::new());
        self.instructions.push(Instruction::Return);
        start
    }

    fn lay_out_steps(&mut self, body: &'c [Step], jumps: &mut Vec<(Label, usize)>) {
        for step in body {
            let here = self.instructions.len();
            match &step.action {
                Action::Block(label, inner) => {
                    self.lay_out_steps(inner, jumps);
                    let end = self.instructions.len();
                    for (_, jump) in jumps.extract_if(.., |(target, _)| target == label) {
                        if let Instruction::Goto(to) | Instruction::GotoIf(_, to) =
                            &mut self.instructions[jump]
                        {
                            *to = end;
                        }
                    }
                }
                Action::Loop(inner) => {
                    self.instructions.push(Instruction::Pass(step.site));
                    self.lay_out_steps(inner, jumps);
                    self.instructions.push(Instruction::Goto(here));
                }
                Action::Jump(label) | Action::JumpIf(_, _, label) => {
                    jumps.push((*label, here));
                    self.instructions.push(match step.action {
                        Action::Jump(_) => Instruction::Goto(here + 1),
                        _ => Instruction::GotoIf(step, here + 1),
                    });
                }
                _ => self.instructions.push(Instruction::Do(step)),
            }
        }
    }

    /// Runs `entry`. For one other than the top level, the globals are first set up, uncounted.
    pub fn run(
        &self,
        entry: RoutineId,
        inputs: Vec<(Var, Value)>,
        outside: Outside,
        fuel: u64,
    ) -> Run {
        let mut state = State {
            variables: vec![Value::Null; self.code.variables.len()],
            frames: Vec::new(),
            saved: Vec::new(),
            cache: BTreeMap::new(),
            counts: vec![0; self.code.sites],
            savings: vec![0; self.code.sites],
            has_bad_index: false,
            was_cut_short: false,
            extents: vec![[Extent::EMPTY; 2]; self.code.sites],
            library: Library::new(self.code.language, outside, fuel),
            ledger: None,
        };
        for (var, value) in inputs {
            state.variables[var] = value;
        }
        let mut outcome = self.execute(self.defaults, &mut state);
        if entry != TOP {
            outcome = outcome.and_then(|()| self.execute(self.setup, &mut state));
            state.counts.fill(0);
            state.savings.fill(0);
        }
        state.library.least_first_by = self.metering.and_then(|it| it.least_first_by);
        state.ledger = self
            .metering
            .map(|metering| Ledger::new(metering, &state.variables));
        let outcome = outcome.and_then(|()| self.execute(self.starts[entry], &mut state));
        Run {
            ending: outcome.err().unwrap_or(Ending::Finished),
            fewest: state
                .counts
                .iter()
                .zip(state.savings)
                .map(|(count, saved)| count - saved)
                .collect(),
            held: state
                .ledger
                .map(|ledger| ledger.peaks(&state.variables, state.cache.len())),
            counts: state.counts,
            extents: state.extents,
            has_bad_index: state.has_bad_index,
            was_cut_short: state.was_cut_short,
            fuel_used: fuel - state.library.fuel,
        }
    }

    fn execute(&self, mut next: usize, state: &mut State<'c>) -> Result<(), Ending> {
        let mut arguments = Vec::new();
        loop {
            state.library.use_fuel(1)?;
            let instruction = self.instructions[next];
            next += 1;
            match instruction {
                Instruction::Pass(site) => state.counts[site] += 1,
                Instruction::Goto(target) => next = target,
                Instruction::GotoIf(step, target) => {
                    if let Action::JumpIf(test, outcome, _) = &step.action
                        && self.holds(test, step.site, state)? == *outcome
                    {
                        next = target;
                    }
                }
                Instruction::Return => match state.frames.pop() {
                    Some(frame) => next = self.leave(frame, state),
                    None => return Ok(()),
                },
                Instruction::Do(step) => match &step.action {
                    Action::Set(var, value) => state.variables[*var] = state.value(value),
                    Action::Apply(var, primitive, operands) => {
                        arguments.clear();
                        arguments.extend(operands.iter().map(|operand| state.value(operand)));
                        let ledger = state.ledger.as_ref();
                        let length = ledger.map(|it| it.before(step, *primitive, &arguments));
                        let value = self.apply(*primitive, &arguments, step.site, state)?;
                        if let Some((ledger, length)) = state.ledger.as_ref().zip(length) {
                            ledger.after(step, &arguments, length, &value);
                        }
                        state.variables[*var] = value;
                        if let (Primitive::New, Some(ledger)) = (primitive, &mut state.ledger) {
                            ledger.new_node(step, *var, [&state.variables, &state.saved]);
                        }
                    }
                    Action::Call(call) => {
                        state.counts[step.site] += 1;
                        next = self.enter(call, next, state)?;
                    }
                    Action::Exit => {
                        state.was_cut_short = true;
                        return Ok(());
                    }
                    _ => return Err(Ending::Failed),
                },
            }
        }
    }

    fn apply(
        &self,
        primitive: Primitive,
        arguments: &[Value],
        site: usize,
        state: &mut State,
    ) -> Result<Value, Ending> {
        let language = self.code.language;
        if self.watched[site]
            && let Some(values) = meeting(primitive, arguments)
        {
            state.note(site, values);
            state.has_bad_index |= is_out_of_range(language, primitive, arguments);
        }
        if let (Primitive::Number(arithmetic), [top, bottom]) = (primitive, arguments)
            && let Some(value) = numbers::over_zero(language, arithmetic, top, bottom)
        {
            return Ok(value);
        }
        let metered = meter::steps(language, self.is_heap_order_known, primitive, arguments);
        let value = state.library.apply(primitive, arguments)?;
        let charged = std::mem::take(&mut state.library.charged);
        state.counts[site] += charged;
        state.savings[site] += metered.map_or(0, |steps| charged.saturating_sub(steps));
        Ok(value)
    }

    fn holds(&self, test: &Test, site: usize, state: &mut State) -> Result<bool, Ending> {
        let (Test::Less(a, b) | Test::Equal(a, b)) = test else {
            let value = state.value(test.operands()[0]);
            if self.watched[site] && matches!(test, Test::IsTrue(_)) {
                state.note(site, [value.real(), 0.0]);
            }
            let is_object = value.kind().is_some_and(|kind| !kind.is_string());
            return Ok(match test {
                Test::IsNull(_) => matches!(value, Value::Null),
                _ => (is_object && self.code.language != Language::Python) || value.is_true(),
            });
        };
        let (a, b) = (state.value(a), state.value(b));
        if self.watched[site] {
            state.note(site, [a.real(), b.real()]);
        }
        if [&a, &b]
            .iter()
            .any(|value| matches!(value, Value::Real(real) if real.is_nan()))
        {
            return Ok(false);
        }
        let (order, compared) = a.compare(&b, 0);
        state.library.use_fuel(compared as u64)?;
        state.counts[site] += compared as u64;
        Ok(match test {
            Test::Less(..) => order.is_lt() && !matches!(b, Value::Null),
            _ => order.is_eq(),
        })
    }

    fn enter(&self, call: &'c Call, back: usize, state: &mut State<'c>) -> Result<usize, Ending> {
        let Value::Routine(id) = state.value(&call.callee) else {
            return Err(Ending::Failed);
        };
        let routine = &self.code.routines[id];
        let arguments: Vec<_> = call
            .arguments
            .iter()
            .map(|each| state.value(each))
            .collect();
        let key = routine
            .is_cached
            .then(|| Key(Value::collection(Kind::List, arguments.clone())));
        if let Some(known) = key
            .as_ref()
            .and_then(|key| state.cache.get(&(id, key.clone())))
        {
            state.variables[call.result] = known.clone();
            return Ok(back);
        }
        if let Some(ledger) = &mut state.ledger {
            ledger.call(call.result, state.frames.len() + 1, &mut state.variables);
        }
        // Saving a variable is a fraction of the work of an instruction.
        state.library.use_fuel(routine.locals.len() as u64 / 4)?;
        let locals = routine.locals.iter();
        state
            .saved
            .extend(locals.map(|&var| std::mem::take(&mut state.variables[var])));
        for (&parameter, argument) in routine.parameters.iter().zip(arguments) {
            state.variables[parameter] = argument;
        }
        state.frames.push(Frame {
            back,
            routine: id,
            call,
            key,
        });
        Ok(self.starts[id])
    }

    fn leave(&self, frame: Frame, state: &mut State) -> usize {
        let routine = &self.code.routines[frame.routine];
        let result = state.variables[routine.result].clone();
        let last_value = |&(position, var): &(usize, Var)| {
            (var, state.variables[routine.parameters[position]].clone())
        };
        let written: Vec<_> = frame.call.written_back.iter().map(last_value).collect();
        for &var in routine.locals.iter().rev() {
            state.variables[var] = state.saved.pop().unwrap_or_default();
        }
        if let Some(key) = frame.key {
            state.cache.insert((frame.routine, key), result.clone());
        }
        for (var, value) in written.into_iter().chain([(frame.call.result, result)]) {
            state.variables[var] = value;
        }
        frame.back
    }
}

impl State<'_> {
    fn note(&mut self, site: usize, [first, second]: [f64; 2]) {
        self.extents[site][0].add(first);
        self.extents[site][1].add(second);
    }

    fn value(&self, operand: &Operand) -> Value {
        match operand {
            Operand::Var(var) => self.variables[*var].clone(),
            Operand::Whole(whole) => Value::Whole(*whole),
            Operand::Real(real) => Value::Real(*real),
            Operand::Text(text) => Value::text(text),
            Operand::Null => Value::Null,
            Operand::Routine(id) => Value::Routine(*id),
        }
    }
}
