//! What each step does with memory, as far as that can be told without running anything.
//!
//! A proof of space must count all that *may* be held, and a run that is to show that the bound is
//! reached must count only what *surely* is. Where the two differ, the memory is *doubtful*.

use std::collections::{BTreeMap, BTreeSet};

use complexity_syntax::tree::Language;

use super::code::{Action, Arithmetic, Code, Operand, Primitive, RoutineId, Step, Var, flatten};
use crate::entry::flow::{copies, reachable};
use crate::library::{self, Effect, Kind, Operation, is_pointer};

/// What a primitive does with memory, if collections are involved at all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Use {
    None,
    /// Its result shows items that are stored elsewhere.
    Views,
    /// Its result is a new collection.
    Makes,
    /// It may add to its subject, or put something there. `+=` may make a new one instead.
    Changes,
    /// It may need working memory for as many items as its subject has.
    Sorts,
}

/// `kinds` are those of its first two operands, where they are collections.
pub(crate) fn use_of(language: Language, primitive: Primitive, kinds: [Option<Kind>; 2]) -> Use {
    use Operation::*;
    match (primitive, kinds) {
        (Primitive::Number(Arithmetic::Add) | Primitive::Append, [Some(kind), None])
            if is_pointer(language, kind) =>
        {
            Use::Views
        }
        (Primitive::Number(_) | Primitive::Append, [None, None]) => Use::None,
        (Primitive::Number(_) | Primitive::Make | Primitive::Reserve, _) => Use::Makes,
        (Primitive::Append, _) => Use::Changes,
        (Primitive::View | Primitive::Items, _) => Use::Views,
        (Primitive::Library(operation), _) => match operation {
            Keys | Values | Entries => Use::Views,
            Split | Trim if language == Language::Rust => Use::Views,
            Of(_) | Collect(_) | Copy | Slice | Format | ToText | ToBinary | Recase | Trim
            | Replace | Join | Split => Use::Makes,
            Get | Set | SetIfAbsent | Entry | Fill | Push | PushFront | InsertAt | HeapPush
            | Extend | Resize | Refill | Splice | Catenate | Overwrite => Use::Changes,
            Sort => Use::Sorts,
            _ => Use::None,
        },
        _ => Use::None,
    }
}

/// What is known of the memory of some code. A step goes by the variable that takes its result.
pub(crate) struct Survey {
    pub language: Language,
    /// Whether reading a key that a map lacks adds it.
    reads_add_keys: bool,
    /// The variables that may hold a collection, a tuple or a record.
    bulky: BTreeSet<Var>,
    /// For each variable, the least of those that may share memory with it.
    group: Vec<Var>,
    /// The groups that hold what is read from outside, which is input and so not surely extra.
    holding_input: BTreeSet<Var>,
    /// The groups whose length or items are looked at.
    inspected: BTreeSet<Var>,
    /// Whether some collection, tuple or record is put inside another.
    nests: bool,
    /// The records and the tuples that may pile up.
    records: BTreeSet<Var>,
    /// What is made by `malloc` or `new`, and is not shown to be freed in the same block.
    unfreed: BTreeSet<Var>,
    /// Whether nothing at all is freed, in a language that collects no garbage.
    never_frees: bool,
}

impl Survey {
    /// `steps` are all that can run, records included. `code` gives the variables their shapes.
    pub fn new(code: &Code, steps: &[&Step], text: &str) -> Survey {
        let is_collection = |&var: &Var| code.variables[var].shape.kind().is_some();
        let frees = |step: &&Step| released_by(code, step).is_some();
        let mut survey = Survey {
            language: code.language,
            reads_add_keys: code.language == Language::Cpp || text.contains("defaultdict"),
            bulky: (0..code.variables.len()).filter(is_collection).collect(),
            group: (0..code.variables.len()).collect(),
            holding_input: BTreeSet::new(),
            inspected: BTreeSet::new(),
            nests: false,
            records: BTreeSet::new(),
            unfreed: BTreeSet::new(),
            never_frees: code.language == Language::Cpp && !steps.iter().any(frees),
        };
        while survey.spread(code, steps) {}
        survey.find_unfreed(code, steps);
        survey.find_input(code, steps);
        survey.records = chained_tuples(code, steps);
        for step in steps {
            match &step.action {
                Action::Apply(var, primitive, _)
                    if makes_record(code, *var, *primitive)
                        && (survey.nests || survey.unfreed.contains(var)) =>
                {
                    survey.records.insert(*var);
                }
                Action::Apply(_, Primitive::Items | Primitive::Library(Operation::Length), all) => {
                    let subject = all.first().and_then(Operand::var);
                    let group = subject.map(|var| survey.group_of(var));
                    survey.inspected.extend(group);
                }
                _ => {}
            }
        }
        survey
    }

    /// One round of following bulky values from variable to variable. Says whether it found more.
    fn spread(&mut self, code: &Code, steps: &[&Step]) -> bool {
        let before = (self.bulky.len(), self.nests);
        for step in steps {
            match &step.action {
                Action::Set(to, from) => self.flow(from, *to),
                Action::Call(call) if let Operand::Routine(id) = call.callee => {
                    self.spread_through_call(code, id, &step.action)
                }
                Action::Call(_) => (0..code.routines.len())
                    .filter(|&id| !code.routines[id].can_be_entry)
                    .for_each(|id| self.spread_through_call(code, id, &step.action)),
                Action::Apply(result, primitive, operands) => {
                    self.spread_through(code, *result, *primitive, operands)
                }
                _ => {}
            }
        }
        before != (self.bulky.len(), self.nests)
    }

    fn spread_through_call(&mut self, code: &Code, id: RoutineId, action: &Action) {
        let (Action::Call(call), routine) = (action, &code.routines[id]) else {
            return;
        };
        for (argument, &parameter) in call.arguments.iter().zip(&routine.parameters) {
            self.flow(argument, parameter);
        }
        for &(position, var) in &call.written_back {
            if let Some(&parameter) = routine.parameters.get(position) {
                self.flow(&Operand::Var(parameter), var);
            }
        }
        self.flow(&Operand::Var(routine.result), call.result);
    }

    fn spread_through(&mut self, code: &Code, result: Var, primitive: Primitive, all: &[Operand]) {
        use Operation::*;
        let subject = all.first().and_then(Operand::var);
        let (holder, stored) = match primitive {
            _ if makes_record(code, result, primitive) => (Some(result), all),
            Primitive::Tuple | Primitive::Library(Of(_)) => (Some(result), all),
            Primitive::Make | Primitive::Reserve => (Some(result), &all[1..]),
            Primitive::Store(field) => (Some(field), &all[1..]),
            Primitive::Library(Get) => (None, all),
            Primitive::Library(_) if self.use_of(code, primitive, all) == Use::Changes => {
                (subject, &all[1..])
            }
            _ => (None, all),
        };
        if let Some(holder) = holder {
            for value in stored {
                self.nests |= value.var().is_some_and(|var| self.bulky.contains(&var));
                self.flow(value, holder);
            }
        }
        let gives_item = matches!(
            primitive,
            Primitive::Item
                | Primitive::Part
                | Primitive::Library(
                    Get | First | Last | Pop | PopFront | HeapPop | RemoveAt | SetIfAbsent | Entry
                )
        );
        match (primitive, self.use_of(code, primitive, all), all.first()) {
            (Primitive::Load(field), ..) => self.flow(&Operand::Var(field), result),
            _ if makes_record(code, result, primitive) => drop(self.bulky.insert(result)),
            (Primitive::Tuple, ..) | (_, Use::Makes, _) => {
                self.bulky.insert(result);
            }
            (Primitive::Append, _, Some(first)) | (_, Use::Views, Some(first)) => {
                self.flow(first, result);
                all.iter().skip(1).for_each(|more| self.flow(more, result));
            }
            (_, _, Some(first)) if gives_item => {
                let has_rows = |var: Var| code.variables[var].shape.item().kind().is_some();
                if self.nests || subject.is_some_and(has_rows) {
                    self.flow(first, result);
                }
            }
            (Primitive::Library(Fill | Reverse | Sort | Extend), _, Some(first)) => {
                self.flow(first, result)
            }
            _ => {}
        }
    }

    fn flow(&mut self, from: &Operand, to: Var) {
        if !self.is_bulky(from) {
            return;
        }
        self.bulky.insert(to);
        if let Some(from) = from.var() {
            let (a, b) = (self.group_of(from), self.group_of(to));
            self.group[a.max(b)] = a.min(b);
        }
    }

    pub fn group_of(&self, mut var: Var) -> Var {
        while self.group[var] != var {
            var = self.group[var];
        }
        var
    }

    pub fn is_bulky(&self, operand: &Operand) -> bool {
        match operand {
            Operand::Var(var) => self.bulky.contains(var),
            other => matches!(other, Operand::Text(_)),
        }
    }

    /// What a step may do. An operand that may be a collection of no known kind is taken for a deque.
    pub fn use_of(&self, code: &Code, primitive: Primitive, operands: &[Operand]) -> Use {
        let kind = |at: usize| {
            let operand = operands.get(at).filter(|operand| self.is_bulky(operand))?;
            let known = operand
                .var()
                .and_then(|var| code.variables[var].shape.kind());
            known.or(Some(Kind::Deque))
        };
        use_of(self.language, primitive, [kind(0), kind(1)])
    }

    /// Whether the operation may make a collection of this kind longer.
    pub fn lengthens(&self, operation: Operation, kind: Kind) -> bool {
        match operation {
            Operation::Get => kind.is_map() && self.reads_add_keys,
            _ => !matches!(
                library::on_kind(operation, kind).effect(kind),
                Effect::Keeps
            ),
        }
    }

    fn find_unfreed(&mut self, code: &Code, steps: &[&Step]) {
        let targets = steps.iter().flat_map(|step| step.action.targets());
        self.unfreed = targets
            .filter(|&var| code.variables[var].is_manual)
            .collect();
        for step in steps {
            let (Action::Block(_, body) | Action::Loop(body)) = &step.action else {
                continue;
            };
            for (at, statement) in body.iter().enumerate() {
                for inner in directly_in(statement) {
                    if let Action::Set(name, Operand::Var(made)) = inner.action
                        && self.unfreed.contains(&made)
                        && is_freed_by(code, name, &body[at + 1..])
                    {
                        self.unfreed.remove(&made);
                    }
                }
            }
        }
    }

    fn find_input(&mut self, code: &Code, steps: &[&Step]) {
        let is_read = |read: &BTreeSet<Var>, operand: &Operand| {
            operand.var().is_some_and(|var| read.contains(&var))
        };
        let mut read = BTreeSet::new();
        for step in steps {
            match &step.action {
                Action::Apply(var, Primitive::Read | Primitive::External, _)
                    if !code.external.contains_key(var) =>
                {
                    read.insert(*var);
                }
                Action::Set(var, value) if is_read(&read, value) => drop(read.insert(*var)),
                Action::Apply(var, Primitive::Number(Arithmetic::Truncate), operands)
                    if is_read(&read, &operands[0]) =>
                {
                    read.insert(*var);
                }
                Action::Apply(_, primitive @ Primitive::Library(_), operands)
                    if *primitive != Primitive::Library(Operation::Get)
                        && self.use_of(code, *primitive, operands) == Use::Changes
                        && operands.last().is_some_and(|last| is_read(&read, last)) =>
                {
                    let group = operands[0].var().map(|var| self.group_of(var));
                    self.holding_input.extend(group);
                }
                _ => {}
            }
        }
    }

    /// Whether the collection in `var` may be no extra memory after all.
    pub fn is_doubtful(&self, code: &Code, var: Var) -> bool {
        code.variables[var].is_lazy || self.holding_input.contains(&self.group_of(var))
    }

    pub fn nests(&self) -> bool {
        self.nests
    }

    pub fn is_record(&self, var: Var) -> bool {
        self.records.contains(&var)
    }

    /// Whether it may stay in memory when nothing refers to it any more.
    pub fn may_leak(&self, var: Var) -> bool {
        self.unfreed.contains(&var)
    }

    pub fn surely_leaks(&self, var: Var) -> bool {
        self.never_frees && self.may_leak(var)
    }

    /// Whether the step writes out a number whose digits are then looked at, so that they matter.
    pub fn makes_digits(&self, var: Var, primitive: Primitive) -> bool {
        matches!(
            primitive,
            Primitive::Library(Operation::ToText | Operation::ToBinary)
        ) && self.inspected.contains(&self.group_of(var))
    }
}

/// A constructor may be one that is not shown.
fn makes_record(code: &Code, result: Var, primitive: Primitive) -> bool {
    let name = code.external.get(&result);
    primitive == Primitive::New || name.is_some_and(|name| library::makes_record(name))
}

/// The tuples that may become a part of the next one that the same step makes.
fn chained_tuples(code: &Code, steps: &[&Step]) -> BTreeSet<Var> {
    let tuples = Vec::from_iter(steps.iter().filter_map(|step| match &step.action {
        Action::Apply(var, Primitive::Tuple, parts) => Some((*var, parts)),
        _ => None,
    }));
    let copied = steps.iter().flat_map(|step| copies(code, &step.action));
    let mut edges = BTreeSet::from_iter(copied.map(|flow| (flow.from, flow.to)));
    for (tuple, parts) in &tuples {
        edges.extend(parts.iter().filter_map(|part| Some((part.var()?, *tuple))));
    }
    let is_chained = |(tuple, parts): &&(Var, &Vec<Operand>)| {
        let reached = reachable(vec![*tuple], &edges);
        let mut parts = parts.iter().filter_map(Operand::var);
        parts.any(|part| reached.contains(&part))
    };
    tuples
        .iter()
        .filter(is_chained)
        .map(|found| found.0)
        .collect()
}

/// The steps of one statement, but for those in its inner blocks.
fn directly_in(statement: &Step) -> &[Step] {
    match &statement.action {
        Action::Block(_, inner) => inner,
        _ => std::slice::from_ref(statement),
    }
}

/// The variable that `free`, `delete` or the like is applied to.
fn released_by(code: &Code, step: &Step) -> Option<Var> {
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

/// The locals that a routine keeps while it waits for one of its calls.
pub(crate) struct Waiting {
    pub maybe: Vec<Var>,
    /// Those that a run must let go of, as they are not surely kept.
    pub not_surely: Vec<Var>,
}

/// For each call in the routine, by the variable that takes its result.
///
/// A value is kept if it is used again, or if it has a name that is still in scope.
pub(crate) fn waiting(code: &Code, id: RoutineId) -> BTreeMap<Var, Waiting> {
    let (routine, steps) = (&code.routines[id], flatten(&code.routines[id].body));
    let is_handed_on = |var: Var| {
        let hands_on =
            |step: &&Step| matches!(&step.action, Action::Set(_, from) if from.var() == Some(var));
        steps.iter().any(hands_on)
    };
    let in_loops: BTreeSet<usize> = steps
        .iter()
        .filter(|step| matches!(step.action, Action::Loop(_)))
        .flat_map(|step| flatten(std::slice::from_ref(step)))
        .map(|step| step.site)
        .collect();
    let at_call = |(at, step): (usize, &&Step)| {
        let Action::Call(call) = &step.action else {
            return None;
        };
        let earlier = match in_loops.contains(&step.site) {
            true => &steps[..],
            false => &steps[..at],
        };
        let is_set = |var: Var| {
            let sets = |other: &&Step| other.action.targets().contains(&var);
            routine.parameters.contains(&var) || earlier.iter().any(sets)
        };
        let is_used = |var: Var| step.live.contains(&var) || code.variables[var].is_shared;
        let is_named = |var: Var| {
            let variable = &code.variables[var];
            !variable.name.is_empty()
                && variable.scope_end.is_none_or(|end| step.site < end)
                // Where memory is freed by hand, a name alone keeps nothing.
                && !(variable.is_released && code.language == Language::Cpp)
                && is_set(var)
        };
        let may_be_gone = |var: Var| {
            code.variables[var].is_released || code.language == Language::Rust && is_handed_on(var)
        };
        let locals = || routine.locals.iter().copied();
        let waiting = Waiting {
            maybe: locals()
                .filter(|&var| var != call.result && is_used(var) || is_named(var))
                .collect(),
            not_surely: locals()
                .filter(|&var| !is_used(var) && (!is_named(var) || may_be_gone(var)))
                .collect(),
        };
        Some((call.result, waiting))
    };
    steps.iter().enumerate().filter_map(at_call).collect()
}
