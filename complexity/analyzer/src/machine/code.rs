//! The syntax tree with its names resolved and its sugar removed: the one form that is counted,
//! bounded and run.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use complexity_syntax::tree::Language;
use complexity_syntax::{Diagnostic, Span};

use super::linked::Structures;
use super::shape::Shape;
use crate::library::{Kind, Operation};

/// An index into [`Code::variables`].
pub(crate) type Var = usize;
/// An index into [`Code::routines`].
pub(crate) type RoutineId = usize;
/// Names an [`Action::Block`], for a jump to leave.
pub(crate) type Label = usize;

/// The routine that holds the top level of the text.
pub(crate) const TOP: RoutineId = 0;

#[derive(Clone)]
pub(crate) struct Code {
    pub language: Language,
    pub routines: Vec<Routine>,
    pub variables: Vec<Variable>,
    /// The steps of the top level that only give global variables their first values.
    pub setup: Vec<Step>,
    /// Steps that run before all else: they make the defaults that Python makes only once.
    pub defaults: Vec<Step>,
    /// Steps that never run. They show what the fields of an object start as, even if none is made.
    pub field_starts: Vec<Step>,
    /// Every [`Step::site`] is below this.
    pub sites: usize,
    /// How the text was read, where there was a choice.
    pub remarks: BTreeSet<String>,
    /// The name of each function that is not shown, by the variable that takes its result.
    pub external: BTreeMap<Var, String>,
    /// Whether a part of some tuple is assigned to.
    pub sets_parts: bool,
    /// Its lists and trees, once it has been narrowed.
    pub structures: Structures,
    /// The steps of reasoning that the text has taken so far. All its copies share the count.
    pub effort: Rc<Cell<u64>>,
    /// The first reason to turn the text away.
    pub refusal: Option<Diagnostic>,
}

#[derive(Clone, Default)]
pub(crate) struct Variable {
    /// Empty for one that the text does not name.
    pub name: String,
    pub owner: RoutineId,
    /// Whether a routine other than its owner uses it.
    pub is_shared: bool,
    /// Whether it stands for something that the program reads from outside.
    pub is_read_in: bool,
    /// Whether it stands for what a variable holds before it is first set.
    pub is_unset: bool,
    /// For a loop's own counter, the name that the text gives to its value.
    pub alias: String,
    /// What it is declared as, or else first given or used as.
    pub shape: Shape,
    /// What its type says, and nothing else.
    pub declared: Shape,
    /// The kind of collection that the methods called on it suggest.
    pub guess: Option<Kind>,
    /// The pasted class that it is an object of, or that its items are, if the text shows one.
    pub class: Option<String>,
    /// Whether the text uses it without declaring it or setting it first.
    pub is_undeclared: bool,
    pub is_constant: bool,
    /// Whether it is true or false.
    pub is_flag: bool,
    /// Whether it is a new collection that the loop after it fills, as a comprehension's is.
    pub is_filled: bool,
    /// Whether it is what Python's `tuple` gives, which cannot grow in place.
    pub is_tuple: bool,
    /// Whether it stands for a field, which only [`Primitive::Load`] and [`Primitive::Store`] name.
    pub is_field: bool,
    /// Whether it is `this`, or holds the only object of its class.
    pub is_sole: bool,
    /// The first site that is past its scope, unless that is its whole routine.
    pub scope_end: Option<usize>,
    /// Whether it is a collection in the place of a sequence that the language does not store.
    pub is_lazy: bool,
    /// Whether it is what `malloc` or C++'s `new` gives, which stays until it is freed.
    pub is_manual: bool,
    /// Whether its step, which does nothing else, sets aside room for as many items as its last operand says.
    pub is_room: bool,
    /// Whether it takes the result of `free`, `delete` or `drop`.
    pub is_release: bool,
    /// Whether one of those, or `del`, is applied to it.
    pub is_released: bool,
    /// Whether its type has a pasted class in it that has a field of its own class.
    pub has_linked_type: bool,
    /// Whether `*name = …` sets it, and so also something else that is not followed.
    pub is_written_through: bool,
    /// Why its values are not simply those that are assigned to it.
    pub untrusted: Option<Diagnostic>,
    /// What it stands for, if it is a ghost.
    pub ghost: Option<Ghost>,
}

/// A variable that no step names. A proof keeps in it a number that the code does not.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Ghost {
    /// How many neighbours that were out of order have been swapped.
    Swaps,
    /// The place of an item that is not below, or else not above, the pivot that is read at `site`.
    Sentinel {
        site: usize,
        pivot: Var,
        is_above: bool,
    },
    /// The largest item of this input, for as long as the input is as it came.
    Largest(Var),
    /// Something about a table, which `var` is the first to hold and which has the name of `named`.
    Table {
        table: usize,
        var: Var,
        named: Var,
        role: TableGhost,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum TableGhost {
    /// The cells before this index have been written.
    Written,
    /// The sum of the items.
    Total,
    /// The number of stores.
    Version,
    /// The index and the item of the newest store.
    LastKey,
    LastItem,
}

impl Ghost {
    pub fn is_place(self) -> bool {
        use TableGhost::{LastKey, Written};
        matches!(
            self,
            Ghost::Sentinel { .. }
                | Ghost::Table {
                    role: Written | LastKey,
                    ..
                }
        )
    }

    /// Whether work may be paid for by how far it moves.
    pub fn is_budget(self) -> bool {
        use TableGhost::{LastItem, Total};
        matches!(
            self,
            Ghost::Table {
                role: Total | LastItem,
                ..
            }
        )
    }
}

#[derive(Clone, Default)]
pub(crate) struct Routine {
    pub name: String,
    pub span: Span,
    /// The routine whose text it is in.
    pub parent: RoutineId,
    /// The `this` of a method.
    pub receiver: Option<Var>,
    pub parameters: Vec<Var>,
    /// How many of the parameters have no default.
    pub required: usize,
    pub result: Var,
    pub body: Vec<Step>,
    pub locals: Vec<Var>,
    /// The variables that it may read before it sets them.
    pub read_first: BTreeSet<Var>,
    /// Whether a decorator keeps its results.
    pub is_cached: bool,
    /// False for a closure, a constructor or an operator, which are never what a text is about.
    pub can_be_entry: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Step {
    pub action: Action,
    pub span: Span,
    /// Where its runs are counted.
    pub site: usize,
    /// The variables that may still be read: after a block or a call, or at the head of a loop.
    pub live: BTreeSet<Var>,
    pub mark: Mark,
}

/// What a block or a loop stands for in the text. It does not change what a run does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Mark {
    #[default]
    None,
    /// A statement whose runs are reported.
    Work,
    /// The same, for one that ends by setting a variable.
    Assignment,
    /// What a loop does once its test has held.
    Pass,
    /// An `if`: a block with the test and the first branch, and then the second branch.
    Branches,
    /// A test that this parameter has no argument, and then its default.
    Default(usize),
    /// The body of a `try`.
    Try,
    /// A loop that is inside a call of the library.
    Library,
    /// Steps that only prepare for the entry.
    Setup,
    /// One run of a function that other code may call any number of times.
    Callback,
}

#[derive(Clone, Debug)]
pub(crate) enum Action {
    Set(Var, Operand),
    Apply(Var, Primitive, Vec<Operand>),
    Block(Label, Vec<Step>),
    /// Repeats until a jump leaves it.
    Loop(Vec<Step>),
    Jump(Label),
    /// Jumps if the test comes out as given.
    JumpIf(Test, bool, Label),
    Call(Call),
    /// Ends the program.
    Exit,
    /// Something that cannot be followed, and why.
    Stop(String),
}

#[derive(Clone, Debug)]
pub(crate) struct Call {
    pub result: Var,
    pub callee: Operand,
    /// The object whose method is called.
    pub receiver: Option<Operand>,
    /// A parameter with no argument starts as [`Operand::Null`].
    pub arguments: Vec<Operand>,
    /// Parameters passed by reference, by position, and where their last values go.
    pub written_back: Vec<(usize, Var)>,
    /// Why the method may be the library's instead, unless the receiver turns out to be a node.
    pub ambiguity: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Operand {
    Var(Var),
    Whole(i64),
    Real(f64),
    Text(Rc<str>),
    Null,
    Routine(RoutineId),
}

#[derive(Clone, Debug)]
pub(crate) enum Test {
    Less(Operand, Operand),
    Equal(Operand, Operand),
    IsNull(Operand),
    IsTrue(Operand),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Primitive {
    Number(Arithmetic),
    /// `+=`, which extends a list in place.
    Append,
    /// The subject comes first. A slice has both its ends.
    Library(Operation),
    /// length, item: a list of copies of the item.
    Make,
    /// A list whose room is not cleared, so that it takes one step.
    Reserve,
    Tuple,
    /// tuple, position
    Part,
    /// value: puts it where it is not followed.
    Keep,
    /// collection: what a loop over it goes through.
    Items,
    /// collection, position: one of those.
    Item,
    /// collection, from, to: a part that is not copied.
    View,
    /// collection, other: sets the first items of the one to those of the other.
    Restore,
    /// A value that depends on the arguments in a way that is not followed.
    Data,
    /// A call to code that is not shown, or a value from outside that is no size.
    External,
    /// kept, collection, value: does nothing, but says that the first holds just those items of the
    /// second that are in one of these orders to the value.
    Filtered(Orders),
    /// least, greatest
    Random,
    /// A record with no fields yet.
    New,
    /// record: the value of this field.
    Load(Var),
    /// record, value
    Store(Var),
    /// A number or some text from outside, which may be asked for more than once.
    Read,
    /// What a variable holds before it is first set.
    Unset,
    /// function, collection: other code calls the function on its items, any number of times.
    Callback,
    /// number: what follows is right only if that is above 0.
    Positive,
    /// reason: does nothing, but says that a loop may end here in a way that is not followed.
    MayEnd,
    /// reason: a value that counting can take for data, but that cannot be bounded or run.
    Unfollowed,
    /// reason, values: code of unknown cost, which may change the values and then goes on.
    Uncosted,
    /// count: takes that many steps.
    Steps,
    /// values: fails the run unless all are whole numbers.
    RequireWhole,
    /// number, base: the logarithm rounded down, or −1 if the number is below 1.
    WholeLog,
    /// number, degree: the root rounded down.
    WholeRoot,
}

/// Some of the three ways in which one value can compare with another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Orders(u8);

impl Orders {
    pub const NONE: Orders = Orders(0);
    pub const LESS: Orders = Orders(0b001);
    pub const EQUAL: Orders = Orders(0b010);
    pub const GREATER: Orders = Orders(0b100);
    pub const ANY: Orders = Orders(0b111);

    pub fn and(self, other: Orders) -> Orders {
        Orders(self.0 & other.0)
    }

    pub fn or(self, other: Orders) -> Orders {
        Orders(self.0 | other.0)
    }

    pub fn others(self) -> Orders {
        Orders(Orders::ANY.0 ^ self.0)
    }

    /// The same, with the two values exchanged.
    pub fn reversed(self) -> Orders {
        Orders(self.0.reverse_bits() >> 5)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Arithmetic {
    /// Also joins collections.
    Add,
    Subtract,
    /// Also repeats a collection.
    Multiply,
    /// Rounds toward 0 if both are whole.
    Quotient,
    Divide,
    FloorDivide,
    Remainder,
    FloorRemainder,
    Power,
    And,
    Or,
    Xor,
    Min,
    Max,
    Abs,
    Sqrt,
    /// number, base
    Log,
    Floor,
    Ceil,
    Truncate,
    ToReal,
}

impl Code {
    /// Whether an input is taken for a number, as it is neither a collection nor a node.
    pub fn is_number(&self, var: Var) -> bool {
        self.variables[var].shape.kind().is_none() && !self.structures.holds_node(var)
    }

    /// One with an empty top level.
    pub fn new(language: Language) -> Code {
        Code {
            language,
            routines: vec![Routine::default()],
            variables: Vec::new(),
            setup: Vec::new(),
            defaults: Vec::new(),
            field_starts: Vec::new(),
            sites: 0,
            remarks: BTreeSet::new(),
            external: BTreeMap::new(),
            sets_parts: false,
            structures: Structures::default(),
            effort: Rc::default(),
            refusal: None,
        }
    }
}

impl Code {
    /// Whether a routine only does arithmetic on its arguments and on fields, and sets no global.
    pub fn is_one_step(&self, id: RoutineId) -> bool {
        use Primitive::{Append, Data, Load, Number, Store};
        let is_number = |var: Var| self.variables[var].shape.kind().is_none();
        flatten(&self.routines[id].body)
            .iter()
            .all(|step| match &step.action {
                Action::Set(var, _) => self.variables[*var].owner == id,
                Action::Apply(_, Number(_) | Append, operands) => operands.iter().all(|each| {
                    !matches!(each, Operand::Text(_)) && each.var().is_none_or(is_number)
                }),
                Action::Apply(_, primitive, _) => matches!(primitive, Data | Load(_) | Store(_)),
                Action::Block(..) | Action::Jump(_) | Action::JumpIf(..) | Action::Exit => true,
                Action::Loop(_) | Action::Call(_) | Action::Stop(_) => false,
            })
    }
}

impl Step {
    pub fn new(action: Action, span: &Span) -> Step {
        Step {
            action,
            span: span.clone(),
            site: 0,
            live: BTreeSet::new(),
            mark: Mark::None,
        }
    }

    /// Another action in the place of this one.
    pub fn with(&self, action: Action) -> Step {
        Step {
            site: self.site,
            mark: self.mark,
            ..Step::new(action, &self.span)
        }
    }
}

impl Test {
    pub fn operands_mut(&mut self) -> Vec<&mut Operand> {
        match self {
            Test::Less(left, right) | Test::Equal(left, right) => vec![left, right],
            Test::IsNull(only) | Test::IsTrue(only) => vec![only],
        }
    }

    pub fn operands(&self) -> Vec<&Operand> {
        match self {
            Test::Less(left, right) | Test::Equal(left, right) => vec![left, right],
            Test::IsNull(only) | Test::IsTrue(only) => vec![only],
        }
    }
}

impl Operand {
    pub fn var(&self) -> Option<Var> {
        match self {
            Operand::Var(var) => Some(*var),
            _ => None,
        }
    }
}

impl Action {
    /// What it reads itself, apart from any steps inside it.
    pub fn operands(&self) -> Vec<&Operand> {
        match self {
            Action::Set(_, value) => vec![value],
            Action::Apply(_, _, arguments) => arguments.iter().collect(),
            Action::JumpIf(test, ..) => test.operands(),
            Action::Call(call) => call
                .arguments
                .iter()
                .chain([&call.callee])
                .chain(&call.receiver)
                .collect(),
            _ => Vec::new(),
        }
    }

    pub fn operands_mut(&mut self) -> Vec<&mut Operand> {
        match self {
            Action::Set(_, value) => vec![value],
            Action::Apply(_, _, arguments) => arguments.iter_mut().collect(),
            Action::JumpIf(test, ..) => test.operands_mut(),
            Action::Call(call) => call
                .arguments
                .iter_mut()
                .chain([&mut call.callee])
                .chain(&mut call.receiver)
                .collect(),
            _ => Vec::new(),
        }
    }

    /// What it sets itself.
    pub fn targets(&self) -> Vec<Var> {
        match self {
            Action::Set(var, _) | Action::Apply(var, ..) => vec![*var],
            Action::Call(call) => {
                let back = call.written_back.iter().map(|&(_, var)| var);
                back.chain([call.result]).collect()
            }
            _ => Vec::new(),
        }
    }
}

/// Every step of `body`, at every depth, in the order of the text.
pub(crate) fn flatten(body: &[Step]) -> Vec<&Step> {
    let mut all = Vec::new();
    let mut pending: Vec<&Step> = body.iter().rev().collect();
    while let Some(step) = pending.pop() {
        all.push(step);
        if let Action::Block(_, inner) | Action::Loop(inner) = &step.action {
            pending.extend(inner.iter().rev());
        }
    }
    all
}

/// Calls `change` on every step of `body`, at every depth, in the order of the text.
pub(crate) fn each_step_mut(body: &mut [Step], change: &mut impl FnMut(&mut Step)) {
    for step in body {
        change(step);
        if let Action::Block(_, inner) | Action::Loop(inner) = &mut step.action {
            each_step_mut(inner, change);
        }
    }
}
