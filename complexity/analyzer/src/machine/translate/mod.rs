//! From the syntax tree to [`Code`]. Whatever is not understood becomes an [`Action::Stop`].

mod calls;
mod conditions;
mod expressions;
mod filters;
mod operations;
mod places;
mod routines;
mod statements;
mod streams;

use std::collections::{BTreeMap, BTreeSet};

use complexity_syntax::Span;
use complexity_syntax::tree::{Class, Function, Language, Tree};

use super::code::{
    Action, Arithmetic, Code, Label, Operand, Primitive, Routine, RoutineId, Step, TOP, Test, Var,
    Variable,
};
use super::liveness;
use super::shape::{self, Shape};
use crate::library::Operation;

struct Translator<'t> {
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
    /// One variable stands for a field in every object, so only one object may be in use.
    fields: BTreeMap<String, Var>,
    /// The variables that are known to hold the newest object of their class.
    objects: BTreeSet<Var>,
    /// The variables that are declared as pointers or arrays, which C++ does not copy into.
    pointers: BTreeSet<Var>,
    /// The variables of C that wrap round in place of going below 0.
    unsigned: BTreeSet<Var>,
    /// The classes whose fields are being given their first values.
    making: Vec<&'t str>,
    imports: BTreeMap<&'t str, &'t [String]>,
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
}

/// Where `break` and `continue` go.
struct Exit {
    name: Option<String>,
    end: Label,
    next: Option<Label>,
    takes_plain_break: bool,
}

struct ClassInfo<'t> {
    source: &'t Class,
    methods: Vec<(String, RoutineId)>,
    /// How many places in the text make one.
    made: usize,
}

pub(crate) fn translate(tree: &Tree) -> Code {
    let mut translator = Translator {
        code: Code {
            language: tree.language,
            routines: vec![Routine::default()],
            variables: Vec::new(),
            setup: Vec::new(),
            defaults: Vec::new(),
            sites: 0,
            remarks: tree.remarks.clone(),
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
        objects: BTreeSet::new(),
        pointers: BTreeSet::new(),
        unsigned: BTreeSet::new(),
        making: Vec::new(),
        imports: BTreeMap::new(),
    };
    translator.top_level(&tree.body);
    let mut code = translator.code;
    for (var, variable) in code.variables.iter().enumerate() {
        code.routines[variable.owner].locals.push(var);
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

impl Translator<'_> {
    fn emit(&mut self, action: Action) {
        let vars = action.operands().into_iter().filter_map(Operand::var);
        for var in vars.chain(action.targets()) {
            let variable = &mut self.code.variables[var];
            variable.is_shared |= variable.owner != self.frame.routine;
        }
        self.steps.push(Step {
            action,
            span: self.span.clone(),
            site: self.code.sites,
            live: BTreeSet::new(),
        });
        self.code.sites += 1;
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
        self.frame.loop_depth += 1;
        let body = self.gathered(build);
        self.frame.loop_depth -= 1;
        self.emit(Action::Loop(body));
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
    }

    fn jump_if(&mut self, test: Test, outcome: bool, label: Label) {
        self.emit(Action::JumpIf(test, outcome, label));
    }

    fn scoped(&mut self, build: impl FnOnce(&mut Self)) {
        if self.declares_by_assigning() {
            return build(self);
        }
        self.scopes.push(Scope::default());
        build(self);
        self.scopes.pop();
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
        // A declared whole or real type converts, so only a collection's shape is passed on.
        let shape = self.shape(&value);
        if self.code.variables[var].shape == Shape::Unknown && shape.kind().is_some() {
            self.code.variables[var].shape = shape;
        }
        self.emit(Action::Set(var, value));
    }

    fn shape(&self, value: &Operand) -> Shape {
        match value {
            Operand::Var(var) => self.code.variables[*var].shape.clone(),
            Operand::Text(_) => Shape::of_kind(crate::library::Kind::Text),
            Operand::Whole(_) => Shape::Whole,
            Operand::Real(_) => Shape::Real,
            Operand::Null | Operand::Routine(_) => Shape::Unknown,
        }
    }

    fn apply(&mut self, primitive: Primitive, arguments: Vec<Operand>) -> Operand {
        use Operation::*;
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
            Primitive::Library(Copy | Slice | Recase | Trim) | Primitive::View => subject,
            Primitive::Items if subject.kind().is_some_and(|kind| !kind.is_map()) => subject,
            Primitive::Make | Primitive::Reserve => Shape::of_kind(crate::library::Kind::List),
            _ => Shape::Unknown,
        };
        self.emit(Action::Apply(result, primitive, arguments));
        Operand::Var(result)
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

    fn find(&self, name: &str) -> Option<Var> {
        let mut scopes = self.scopes.iter().rev();
        scopes.find_map(|scope| scope.variables.get(name).copied())
    }

    fn declare_in(&mut self, scope: usize, name: &str) -> Var {
        let owner = if scope == 0 { TOP } else { self.frame.routine };
        let var = self.variable(name, owner);
        self.scopes[scope].variables.insert(name.into(), var);
        var
    }

    fn declare(&mut self, name: &str) -> Var {
        self.declare_in(self.scopes.len() - 1, name)
    }

    /// The variable that a name stands for, which is global if nothing declares it.
    fn named(&mut self, name: &str) -> Var {
        self.find(name).unwrap_or_else(|| self.declare_in(0, name))
    }

    /// The variable that an assignment to this name sets.
    fn assigned(&mut self, name: &str) -> Var {
        if self.language != Language::Python {
            let is_local = self.language == Language::Pseudocode;
            let scope = if is_local { self.frame.scope } else { 0 };
            return self
                .find(name)
                .unwrap_or_else(|| self.declare_in(scope, name));
        }
        self.in_routine(name)
    }

    fn in_routine(&mut self, name: &str) -> Var {
        let known = self.scopes[self.frame.scope].variables.get(name).copied();
        known.unwrap_or_else(|| self.declare_in(self.frame.scope, name))
    }

    fn field(&mut self, name: &str) -> Var {
        if !self.fields.contains_key(name) {
            let var = self.variable(name, TOP);
            self.code.variables[var].is_shared = true;
            self.fields.insert(name.into(), var);
        }
        self.fields[name]
    }

    /// A value from outside. It can be a size if the program asks for it only once.
    fn read_in(&mut self, name: &str, shape: Shape) -> Operand {
        let routine = self.frame.routine;
        let runs_once = routine == TOP || self.code.routines[routine].name == "main";
        if self.frame.loop_depth > 0 || !runs_once {
            return self.apply(Primitive::Unshown, Vec::new());
        }
        let var = self.variable(name, TOP);
        let variable = &mut self.code.variables[var];
        (variable.is_read_in, variable.is_shared, variable.shape) = (true, true, shape);
        Operand::Var(var)
    }
}
