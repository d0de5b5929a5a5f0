//! From the syntax tree to [`Code`]. Whatever is not understood becomes an [`Action::Stop`].

mod arguments;
mod calls;
mod classes;
mod composite;
mod conditions;
mod cursors;
mod declarations;
mod direct;
mod endings;
mod expressions;
mod filters;
mod folds;
mod formats;
mod identity;
mod indexing;
mod input;
mod iterators;
mod lookup;
mod making;
mod names;
mod operations;
mod origins;
mod places;
mod routines;
mod runs;
mod statements;
mod streams;

use std::collections::{BTreeMap, BTreeSet};

use complexity_syntax::tree::{Expr, Function, Language, Tree};
use complexity_syntax::{Diagnostic, Span};

use super::code::{
    Action, Arithmetic, Code, Label, Mark, Operand, Primitive, RoutineId, Step, Test, Var, Variable,
};

use self::classes::ClassInfo;
use self::cursors::Cursor;
use self::endings::Endings;
use self::identity::{Lookups, Spellings};
use self::iterators::Stepper;
use self::names::NameUsage;
use super::shape::Shape;
use crate::library::{Effect, Kind, Operation};

/// How deep expressions may nest, which bounds the stack.
const MAX_DEPTH: usize = 128;
/// The limit on the steps. A `switch` whose arms fall through repeats some of the text.
const MAX_STEPS: usize = 200_000;

struct Translator<'t> {
    text: &'t str,
    name_usage: NameUsage<'t>,
    endings: Endings,
    code: Code,
    language: Language,
    /// The steps of the innermost block so far.
    steps: Vec<Step>,
    /// The place in the text that new steps come from.
    span: Span,
    labels: usize,
    scopes: Vec<Scope>,
    frame: Frame,
    /// The source of each routine but the top level.
    sources: BTreeMap<RoutineId, &'t Function>,
    classes: BTreeMap<&'t str, ClassInfo<'t>>,
    /// The variable that names each field of a record, and the one that holds each static field.
    fields: BTreeMap<String, Var>,
    statics: BTreeMap<String, Var>,
    /// What the types and the values so far say of each variable.
    notes: BTreeMap<Var, Note<'t>>,
    /// The site of each statement, by its address, for those that are translated twice.
    statement_sites: BTreeMap<usize, usize>,
    /// Where the headers of the text's own loops start and end.
    headers: BTreeSet<(usize, usize)>,
    /// How many steps so far may change a named variable or a collection.
    changes: usize,
    depth: usize,
    /// The class whose code is being translated, and its `this`.
    class: Option<&'t str>,
    receiver: Option<Var>,
    /// The classes whose fields are being given their first values.
    making: Vec<&'t str>,
    imports: BTreeMap<&'t str, &'t [String]>,
    cursors: Vec<Cursor<'t>>,
    spellings: Spellings,
    /// Those that an earlier translation found not to go by value.
    lookups: Lookups,
}

#[derive(Default)]
struct Scope {
    variables: BTreeMap<String, Var>,
    routines: Vec<(String, RoutineId)>,
}

/// What is known of the routine that is being translated.
#[derive(Default)]
struct Frame {
    routine: RoutineId,
    /// Its outermost scope.
    scope: usize,
    end: Label,
    exits: Vec<Exit>,
    loop_depth: usize,
    /// The list that a generator's items go into.
    yielded: Option<Operand>,
}

/// Where `break` and `continue` go.
struct Exit {
    name: Option<String>,
    end: Label,
    next: Option<Label>,
    takes_plain_break: bool,
}

/// What the translation of a variable's uses depends on.
#[derive(Clone, Copy, Default)]
struct Note<'t> {
    /// The pasted class that it is an object of.
    class: Option<&'t str>,
    /// Whether its type is neither pasted nor the library's.
    is_foreign: bool,
    /// Whether it is a pointer or an array, which C++ does not copy into.
    is_pointer: bool,
    /// Whether it points to one record or collection, so that `*p` is `p`.
    is_handle: bool,
    /// Whether it is a parameter that is passed by reference.
    is_reference: bool,
    /// Whether it wraps round in place of going below 0, as in C.
    is_unsigned: bool,
    /// Whether its type is one like Java's `Integer`.
    is_boxed: bool,
    is_function: bool,
    /// Which pointer to a field it is.
    cursor: Option<usize>,
    /// The closure that it holds, if it is given no other value.
    closure: Option<RoutineId>,
    /// The library's function that it is another name for.
    renames: Option<&'t Expr>,
    /// How many loops it was in when it took some input.
    read_at: Option<usize>,
    stepper: Option<Stepper>,
    /// The lazy sequence that it stands for, with the changes and the loops before that.
    kept: Option<(&'t Expr, usize, usize)>,
}

pub(crate) fn translate(tree: &Tree, text: &str) -> Code {
    let mut translator = translated(tree, text, Lookups::new());
    let lookups = translator.lookups_not_by_value();
    if !lookups.is_empty() {
        translator = translated(tree, text, lookups);
    }
    let mut code = translator.code;
    for (var, note) in translator.notes {
        let class = &mut code.variables[var].class;
        *class = note.class.map(String::from).or(class.take());
    }
    for (var, variable) in code.variables.iter().enumerate() {
        code.routines[variable.owner].locals.push(var);
    }
    code
}

fn translated<'t>(tree: &'t Tree, text: &'t str, lookups: Lookups) -> Translator<'t> {
    let mut translator = Translator {
        text,
        name_usage: NameUsage::of(tree),
        endings: Endings::of(&tree.body),
        code: Code {
            remarks: tree.remarks.clone(),
            ..Code::new(tree.language)
        },
        language: tree.language,
        steps: Vec::new(),
        span: 0..0,
        labels: 0,
        scopes: vec![Scope::default()],
        frame: Frame::default(),
        sources: BTreeMap::new(),
        classes: BTreeMap::new(),
        fields: BTreeMap::new(),
        statics: BTreeMap::new(),
        notes: BTreeMap::new(),
        statement_sites: BTreeMap::new(),
        headers: BTreeSet::new(),
        changes: 0,
        depth: 0,
        class: None,
        receiver: None,
        making: Vec::new(),
        imports: BTreeMap::new(),
        cursors: Vec::new(),
        spellings: Spellings::default(),
        lookups,
    };
    translator.top_level(&tree.body);
    translator
}

impl<'t> Translator<'t> {
    fn emit(&mut self, action: Action) {
        let vars = action.operands().into_iter().filter_map(Operand::var);
        for var in vars.chain(action.targets()) {
            let variable = &mut self.code.variables[var];
            variable.is_shared |= variable.owner != self.frame.routine;
        }
        self.changes += usize::from(match &action {
            Action::Set(var, _) => !self.code.variables[*var].name.is_empty(),
            Action::Apply(_, Primitive::Library(operation), _) => {
                operation.effect(Kind::HashMap) != Effect::Keeps
            }
            Action::Apply(_, primitive, _) => {
                matches!(primitive, Primitive::Store(_) | Primitive::Append)
            }
            other => matches!(other, Action::Call(_)),
        });
        self.steps.push(Step {
            site: self.code.sites,
            ..Step::new(action, &self.span)
        });
        self.code.sites += 1;
    }

    /// Says what the last step stands for.
    fn mark(&mut self, mark: Mark) {
        if let Some(last) = self.steps.last_mut() {
            last.mark = mark;
        }
    }

    fn refuse(&mut self, reason: impl Into<String>) {
        self.code
            .refusal
            .get_or_insert(Diagnostic::new(&self.span, reason));
    }

    fn explained(&mut self, primitive: Primitive, reason: &str, handed: Vec<Operand>) -> Operand {
        self.apply(
            primitive,
            [vec![Operand::Text(reason.into())], handed].concat(),
        )
    }

    /// A value that only counting can do without.
    fn unfollowed(&mut self, reason: &str) -> Operand {
        self.explained(Primitive::Unfollowed, reason, Vec::new())
    }

    /// Code of unknown cost, after which the counting goes on.
    fn uncosted(&mut self, reason: &str, handed: Vec<Operand>) -> Operand {
        self.explained(Primitive::Uncosted, reason, handed)
    }

    fn note(&self, var: Var) -> Note<'t> {
        self.notes.get(&var).copied().unwrap_or_default()
    }

    fn note_on(&self, value: &Operand) -> Note<'t> {
        value.var().map(|var| self.note(var)).unwrap_or_default()
    }

    fn note_mut(&mut self, var: Var) -> &mut Note<'t> {
        self.notes.entry(var).or_default()
    }

    /// Gives a new value the shape that its type says.
    fn typed(&mut self, value: Operand, shape: Shape) -> Operand {
        if let Operand::Var(var) = value {
            let variable = &mut self.code.variables[var];
            (variable.shape, variable.declared) = (shape.clone(), shape);
        }
        value
    }

    fn may_be_cpp(&self) -> bool {
        matches!(self.language, Language::Cpp | Language::CFamily)
    }

    fn stop(&mut self, reason: impl Into<String>) -> Operand {
        self.emit(Action::Stop(reason.into()));
        Operand::Null
    }

    fn at<T>(&mut self, span: &Span, build: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.span, span.clone());
        let built = build(self);
        self.span = outer;
        built
    }

    fn gathered(&mut self, build: impl FnOnce(&mut Self)) -> Vec<Step> {
        let outer = std::mem::take(&mut self.steps);
        build(self);
        std::mem::replace(&mut self.steps, outer)
    }

    /// A block, which `build` may leave by a jump to the label that it is given.
    fn block(&mut self, build: impl FnOnce(&mut Self, Label)) {
        self.labels += 1;
        let label = self.labels;
        let body = self.gathered(|this| build(this, label));
        self.emit(Action::Block(label, body));
    }

    fn repeat(&mut self, build: impl FnOnce(&mut Self)) {
        let is_own = self.headers.contains(&(self.span.start, self.span.end));
        self.frame.loop_depth += 1;
        let body = self.gathered(build);
        self.frame.loop_depth -= 1;
        self.emit(Action::Loop(body));
        if !is_own {
            self.mark(Mark::Library);
        }
    }

    /// `unless` jumps to its label where `otherwise` is to run in place of `then`.
    fn either(
        &mut self,
        unless: impl FnOnce(&mut Self, Label),
        then: impl FnOnce(&mut Self),
        otherwise: impl FnOnce(&mut Self),
    ) {
        self.block(|this, end| {
            this.block(|this, other| {
                unless(this, other);
                then(this);
                this.emit(Action::Jump(end));
            });
            otherwise(this);
        });
        self.mark(Mark::Branches);
    }

    fn jump_if(&mut self, test: Test, outcome: bool, label: Label) {
        self.emit(Action::JumpIf(test, outcome, label));
    }

    fn scoped(&mut self, build: impl FnOnce(&mut Self)) {
        if self.declares_by_assigning() {
            return build(self);
        }
        let first = self.code.variables.len();
        self.scopes.push(Scope::default());
        build(self);
        self.scopes.pop();
        for variable in &mut self.code.variables[first..] {
            variable.scope_end.get_or_insert(self.code.sites);
        }
    }

    fn declares_by_assigning(&self) -> bool {
        matches!(self.language, Language::Python | Language::Pseudocode)
    }

    fn variable(&mut self, name: &str, owner: RoutineId) -> Var {
        self.code.variables.push(Variable {
            name: name.into(),
            owner,
            ..Variable::default()
        });
        self.code.variables.len() - 1
    }

    fn temporary(&mut self) -> Var {
        self.variable("", self.frame.routine)
    }

    /// A new variable that starts with this value.
    fn saved(&mut self, value: Operand) -> Var {
        let var = self.temporary();
        self.set(var, value);
        var
    }

    fn set(&mut self, var: Var, value: Operand) {
        self.pass_shape(var, &value);
        self.emit(Action::Set(var, value));
    }

    /// A declared whole or real type converts, so only a collection's shape is passed on.
    fn pass_shape(&mut self, var: Var, value: &Operand) {
        let shape = self.shape(value);
        if self.code.variables[var].shape == Shape::Unknown && shape.kind().is_some() {
            self.code.variables[var].shape = shape;
        }
    }

    fn shape(&self, value: &Operand) -> Shape {
        match value {
            Operand::Var(var) => self.code.variables[*var].shape.clone(),
            Operand::Text(_) => Shape::of_kind(Kind::Text),
            Operand::Whole(_) => Shape::Whole,
            Operand::Real(_) => Shape::Real,
            Operand::Null | Operand::Routine(_) => Shape::Unknown,
        }
    }

    fn apply(&mut self, primitive: Primitive, mut arguments: Vec<Operand>) -> Operand {
        use Operation::*;
        self.guard_lookup(primitive, &mut arguments);
        let result = self.temporary();
        let subject = arguments.first().map(|first| self.shape(first));
        let subject = subject.unwrap_or_default();
        self.code.variables[result].shape = match primitive {
            Primitive::Library(Of(kind) | Collect(kind)) => Shape::of_kind(kind),
            Primitive::Library(Get | First | Last | Pop | PopFront) | Primitive::Item => {
                Some(subject.item())
                    .filter(|item| item.kind().is_some())
                    .unwrap_or_default()
            }
            Primitive::Library(Copy | Slice | Recase | Trim | Replace) | Primitive::View => subject,
            Primitive::Items if subject.kind().is_some_and(|kind| !kind.is_map()) => subject,
            Primitive::Make | Primitive::Reserve => Shape::of_kind(Kind::List),
            _ => Shape::Unknown,
        };
        let source = &self.text[self.span.clone()];
        self.code.variables[result].is_manual = self.may_be_cpp()
            && matches!(
                primitive,
                Primitive::Make | Primitive::Reserve | Primitive::New
            )
            && ["new ", "malloc", "calloc", "std::malloc", "std::calloc"]
                .iter()
                .any(|word| source.starts_with(word));
        self.emit(Action::Apply(result, primitive, arguments));
        Operand::Var(result)
    }

    /// `reserve` or `with_capacity`, which only the space depends on.
    fn set_aside(&mut self, collection: Operand, room: Operand) -> Operand {
        let result = self.apply(Primitive::Data, vec![collection, room]);
        result
            .var()
            .inspect(|&var| self.code.variables[var].is_room = true);
        result
    }

    /// `free`, `delete`, `drop` or `del`, which only the space depends on.
    fn release(&mut self, value: Operand) -> Operand {
        value
            .var()
            .inspect(|&var| self.code.variables[var].is_released = true);
        let result = self.apply(Primitive::Data, vec![value]);
        result
            .var()
            .inspect(|&var| self.code.variables[var].is_release = true);
        result
    }

    fn library<const N: usize>(&mut self, operation: Operation, all: [&Operand; N]) -> Operand {
        let arguments = all.into_iter().cloned().collect();
        self.apply(Primitive::Library(operation), arguments)
    }

    fn compute<const N: usize>(&mut self, arithmetic: Arithmetic, all: [&Operand; N]) -> Operand {
        let arguments = all.into_iter().cloned().collect();
        self.apply(Primitive::Number(arithmetic), arguments)
    }

    fn offset(&mut self, number: &Operand, by: i64) -> Operand {
        self.compute(Arithmetic::Add, [number, &Operand::Whole(by)])
    }

    fn advance(&mut self, counter: Var, by: &Operand) {
        let next = self.compute(Arithmetic::Add, [&Operand::Var(counter), by]);
        self.set(counter, next);
    }
}
