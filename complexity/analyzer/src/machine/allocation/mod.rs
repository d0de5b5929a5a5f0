//! What each step does with memory, as far as that can be told without running anything.
//!
//! A proof of space must count all that *may* be held, and a run that is to show that the bound is
//! reached must count only what *surely* is. Where the two differ, the memory is *doubtful*.

mod manual;
mod waiting;

use std::collections::BTreeSet;

use complexity_syntax::tree::Language;

pub(crate) use self::waiting::{Waiting, waiting};
use super::code::{Action, Arithmetic, Code, Operand, Primitive, RoutineId, Step, Var};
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
    /// The groups that hold what is read from outside, which is input and so not surely extra, or
    /// collections that the language makes and drops one at a time.
    doubtful: BTreeSet<Var>,
    /// The groups whose length or items are looked at.
    inspected: BTreeSet<Var>,
    /// Whether some collection, tuple or record is put inside another.
    nests: bool,
    /// The records and the tuples that may pile up.
    records: BTreeSet<Var>,
    /// What is made by `malloc` or `new`, and is not shown to be freed in the same block.
    unfreed: BTreeSet<Var>,
    /// The collections that stand for a sequence which the language does not store.
    lazy: BTreeSet<Var>,
    /// The arrays that the text never declares, and fills before it reads them.
    scratch: BTreeSet<Var>,
    /// Whether nothing at all is freed, in a language that collects no garbage.
    never_frees: bool,
}

impl Survey {
    /// `steps` are all that can run, records included. `code` gives the variables their shapes.
    pub fn new(code: &Code, steps: &[&Step], text: &str) -> Survey {
        let is_collection = |&var: &Var| code.variables[var].shape.kind().is_some();
        let frees = |step: &&Step| manual::released_by(code, step).is_some();
        let mut survey = Survey {
            language: code.language,
            reads_add_keys: code.language == Language::Cpp || text.contains("defaultdict"),
            bulky: (0..code.variables.len()).filter(is_collection).collect(),
            group: (0..code.variables.len()).collect(),
            doubtful: BTreeSet::new(),
            inspected: BTreeSet::new(),
            nests: false,
            records: BTreeSet::new(),
            unfreed: manual::unfreed(code, steps),
            scratch: BTreeSet::new(),
            lazy: BTreeSet::new(),
            never_frees: code.language == Language::Cpp && !steps.iter().any(frees),
        };
        while survey.spread(code, steps) {}
        survey.find_input(code, steps);
        survey.lazy = (0..code.variables.len())
            .filter(|&var| code.variables[var].is_lazy)
            .collect();
        for step in steps {
            if let Action::Apply(_, Primitive::Library(Operation::Push), operands) = &step.action
                && let [Operand::Var(list), item] = &operands[..]
                && survey.lazy.contains(list)
                && survey.is_bulky(item)
            {
                survey.doubtful.insert(survey.group_of(*list));
            }
        }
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
        let gives_item = match primitive {
            Primitive::Library(operation) => operation.gives_item(),
            other => matches!(other, Primitive::Item | Primitive::Part),
        };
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

    /// A variable that was added after the survey, as a ghost is, is a group by itself.
    pub fn group_of(&self, mut var: Var) -> Var {
        while let Some(&group) = self.group.get(var).filter(|&&group| group != var) {
            var = group;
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
                    self.doubtful.extend(group);
                }
                _ => {}
            }
        }
    }

    /// Such an array is taken for an input, but may well be the code's own table.
    pub fn find_scratch(&mut self, code: &Code, steps: &[&Step], inputs: &[Var]) {
        let is_scratch = |&var: &Var| {
            let mut uses = steps
                .iter()
                .filter(|step| step.action.operands().contains(&&Operand::Var(var)));
            let does = |step: &&Step, wanted| matches!(step.action, Action::Apply(_, Primitive::Library(operation), _) if operation == wanted);
            code.variables[var].is_undeclared
                && uses.next().is_some_and(|first| does(first, Operation::Set))
                && uses.any(|later| does(later, Operation::Get))
        };
        self.scratch = inputs.iter().copied().filter(is_scratch).collect();
    }

    pub fn is_scratch(&self, var: Var) -> bool {
        self.scratch.contains(&var)
    }

    /// Whether the collection in `var` may be in a field of records that pile up.
    pub fn is_in_records(&self, code: &Code, var: Var) -> bool {
        let is_in = |field: Var| {
            code.variables[field].is_field && self.group_of(field) == self.group_of(var)
        };
        !self.records.is_empty() && (0..code.variables.len()).any(is_in)
    }

    /// Whether the collection in `var` may be no extra memory after all.
    pub fn is_doubtful(&self, var: Var) -> bool {
        self.lazy.contains(&var) || self.doubtful.contains(&self.group_of(var))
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
