//! The memory that a run surely holds, in items, and the most that it held at once.
//!
//! Each step that makes or grows a collection has an account. The collection carries a [`Charge`] to
//! that account, which is paid back when the last reference to it is gone. The input has no charge.
//! Nodes may refer to each other when nothing else does, so they are counted by a search instead.

use std::cell::Cell;
use std::collections::{BTreeMap, HashSet};
use std::rc::Rc;

use complexity_syntax::tree::Language;

use super::allocation::{Survey, Use, Waiting, use_of};
use super::code::{Action, Code, Operand, Primitive, Step, Var};
use super::meter;
use super::value::{Collection, Value};
use crate::library::{Kind, Operation};

#[derive(Debug, Default)]
struct Account {
    now: Cell<u64>,
    most: Cell<u64>,
}

impl Account {
    /// Notes that this many more items were held for a moment.
    fn touch(&self, items: u64) {
        self.most.set(self.most.get().max(self.now.get() + items));
    }
}

#[derive(Debug)]
pub(crate) struct Charge {
    account: Rc<Account>,
    amount: u64,
    /// How many of its items were there before it had a charge, and so are not extra.
    given: usize,
    /// Whether it is never paid back.
    leaks: bool,
}

impl Charge {
    /// A collection takes one unit itself.
    fn set_length(&mut self, length: usize) {
        let amount = 1 + length.saturating_sub(self.given) as u64;
        let now = &self.account.now;
        now.set(now.get() - self.amount + amount);
        self.amount = amount;
        self.account.touch(0);
    }
}

impl Drop for Charge {
    fn drop(&mut self) {
        if !self.leaks {
            self.account.now.set(self.account.now.get() - self.amount);
        }
    }
}

/// What the runs of some code have in common, if they measure memory.
#[derive(Clone, Copy)]
pub(crate) struct Metering<'c> {
    pub code: &'c Code,
    pub survey: &'c Survey,
    /// How full a heap gets may depend on its order, so these runs keep to that.
    pub least_first_by: Option<usize>,
    /// For each call, by the variable that takes its result.
    pub waiting: &'c BTreeMap<Var, Waiting>,
}

pub(super) struct Ledger<'m> {
    metering: Metering<'m>,
    /// One for each site.
    accounts: Vec<Rc<Account>>,
    deepest: usize,
    /// The lists and trees that the run was given, which its caller still holds.
    given: Vec<Value>,
    nodes_given: usize,
    nodes_made: usize,
    most_nodes: usize,
}

impl<'m> Ledger<'m> {
    pub fn new(metering: Metering<'m>, variables: &[Value]) -> Ledger<'m> {
        let mut ledger = Ledger {
            metering,
            accounts: (0..metering.code.sites).map(|_| Rc::default()).collect(),
            deepest: 0,
            given: variables
                .iter()
                .filter(|value| matches!(value, Value::Record(_)))
                .cloned()
                .collect(),
            nodes_given: 0,
            nodes_made: 0,
            most_nodes: 0,
        };
        if !metering.code.structures.is_empty() {
            ledger.nodes_given = ledger.nodes_reached([variables, &[]]);
        }
        ledger
    }

    /// The most items of each site, and then the most calls, nodes and cached results at once.
    pub fn peaks(mut self, variables: &[Value], cached: usize) -> Vec<u64> {
        if self.nodes_made > 0 {
            self.count_nodes([variables, &[]]);
        }
        let sites = self.accounts.iter().map(|account| account.most.get());
        let others = [self.deepest, self.most_nodes, cached];
        sites.chain(others.map(|count| count as u64)).collect()
    }

    /// Notes a new node. `roots` are the variables of all the calls that are under way.
    pub fn new_node(&mut self, step: &Step, var: Var, roots: [&[Value]; 2]) {
        if self.metering.survey.surely_leaks(var) {
            self.charge(step, 0, true).set_length(0);
        }
        self.nodes_made += 1;
        // That is often enough to see at least half of the most that there ever are.
        if self.nodes_made.is_power_of_two() {
            self.count_nodes(roots);
        }
    }

    /// A node that takes the place of one that was given is not extra.
    fn count_nodes(&mut self, roots: [&[Value]; 2]) {
        let extra = self.nodes_reached(roots).saturating_sub(self.nodes_given);
        self.most_nodes = self.most_nodes.max(extra);
    }

    fn nodes_reached(&self, roots: [&[Value]; 2]) -> usize {
        let mut waiting = [roots[0], roots[1], &self.given].concat();
        let (mut seen, mut count) = (HashSet::new(), 0);
        while let Some(value) = waiting.pop() {
            match value {
                Value::Record(node) if seen.insert(Rc::as_ptr(&node).addr()) => {
                    count += 1;
                    waiting.extend(node.fields.borrow().values().cloned());
                }
                Value::Collection(all) if seen.insert(Rc::as_ptr(&all).addr()) => {
                    let all = all.borrow();
                    waiting.extend(all.listed().chain(all.entries.values().cloned()));
                }
                _ => {}
            }
        }
        count
    }

    /// Notes a call that makes the stack this deep, and lets go of what its caller may not keep.
    pub fn call(&mut self, result: Var, depth: usize, variables: &mut [Value]) {
        self.deepest = self.deepest.max(depth);
        let waiting = self.metering.waiting.get(&result);
        for &var in waiting.iter().flat_map(|waiting| &waiting.not_surely) {
            variables[var] = Value::Null;
        }
    }

    /// Is called before a step is carried out. Gives the length of its subject.
    pub fn before(&self, step: &Step, primitive: Primitive, arguments: &[Value]) -> usize {
        let (language, length) = (
            self.metering.code.language,
            arguments.first().and_then(Value::len).unwrap_or(0),
        );
        // These two sort by merging, which copies one of the two runs. Others may sort in place.
        if primitive == Primitive::Library(Operation::Sort)
            && matches!(language, Language::Python | Language::JavaScript)
            && meter::steps(language, false, primitive, arguments) > Some(length as u64)
        {
            self.accounts[step.site].touch(length as u64 / 2);
        }
        length
    }

    /// Is called after it, with what [`Ledger::before`] gave.
    pub fn after(&self, step: &Step, arguments: &[Value], length: usize, result: &Value) {
        let Action::Apply(var, primitive, operands) = &step.action else {
            return;
        };
        let Metering { code, survey, .. } = self.metering;
        if code.variables[*var].is_room && !survey.is_doubtful(*var) {
            self.accounts[step.site].touch(arguments[1].whole().max(0) as u64);
        }
        let kinds = [0, 1].map(|at| arguments.get(at).and_then(Value::kind));
        let used = use_of(code.language, *primitive, kinds);
        let mut is_subject = false;
        if let Some(Value::Collection(subject)) = arguments.first() {
            is_subject = matches!(result, Value::Collection(made) if Rc::ptr_eq(made, subject));
            let mut subject = subject.borrow_mut();
            // A run lets a fixed array grow, but the program does not.
            let is_fixed = match primitive {
                Primitive::Library(Operation::Set) => {
                    !subject.is_keyed()
                        && !matches!(code.language, Language::JavaScript | Language::Pseudocode)
                }
                Primitive::Library(Operation::Overwrite | Operation::Catenate) => true,
                _ => false,
            };
            let (now, name) = (subject.len(), operands.first().and_then(Operand::var));
            if now != length && !is_fixed && !name.is_some_and(|var| survey.is_doubtful(var)) {
                let charge = &mut subject.charge;
                let charge = charge.get_or_insert_with(|| self.charge(step, length, false));
                charge.set_length(now);
                if matches!(
                    primitive,
                    Primitive::Library(Operation::Resize | Operation::Refill)
                ) {
                    self.open_rows(step, &subject, false);
                }
            }
        }
        let is_new = used == Use::Makes
            || survey.is_record(*var)
            || *primitive == Primitive::Append && used == Use::Changes;
        if !is_new || is_subject || survey.is_doubtful(*var) {
            return;
        }
        let is_number = *primitive == Primitive::Library(Operation::ToText) && kinds[0].is_none();
        // JavaScript's engines let one string share the characters of another.
        if code.language == Language::JavaScript && result.kind() == Some(Kind::Text) {
            self.accounts[step.site].touch(result.len().unwrap_or(0) as u64);
        } else if !is_number || survey.makes_digits(*var, *primitive) {
            self.open(step, result, survey.surely_leaks(*var));
        }
    }

    fn charge(&self, step: &Step, given: usize, leaks: bool) -> Charge {
        Charge {
            account: Rc::clone(&self.accounts[step.site]),
            amount: 0,
            given,
            leaks,
        }
    }

    /// Charges for a new collection, and for the rows that were made with it.
    fn open(&self, step: &Step, made: &Value, leaks: bool) {
        let Value::Collection(made) = made else {
            return;
        };
        let mut made = made.borrow_mut();
        if made.charge.is_some() || made.is_input {
            return;
        }
        let mut charge = self.charge(step, 0, leaks);
        charge.set_length(made.len());
        made.charge = Some(charge);
        self.open_rows(step, &made, leaks);
    }

    fn open_rows(&self, step: &Step, made: &Collection, leaks: bool) {
        for row in &made.items {
            if matches!(row, Value::Collection(row) if Rc::strong_count(row) == 1) {
                self.open(step, row, leaks);
            }
        }
    }
}
