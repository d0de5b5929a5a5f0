//! Which variables may hold one collection, and of what kind: Steensgaard's alias analysis.
//!
//! Two variables have one *sort* if either is ever assigned to the other. A sort has one sort for
//! all its items, and one for each of its parts if it is a tuple.

mod rules;

use std::collections::{BTreeMap, BTreeSet};

use complexity_syntax::tree::Language;

use crate::inline::{Flat, Origin};
use crate::library::{Kind, Operation, grows_in_place};
use crate::machine::code::{Action, Operand, Primitive, Step, Var, flatten};
use crate::machine::shape::Shape;

/// How many levels of items inside items are followed.
pub(super) const MAX_NESTING: usize = 4;
/// Each round carries kinds at least one step against the order of the text.
const MAX_ROUNDS: usize = 12;

pub(super) type SortId = usize;

/// Why a sort is thought to be of its kind, from the weakest reason.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Evidence {
    Use,
    Declaration,
    Making,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Child {
    Item,
    Part(i64),
}

#[derive(Clone, Default)]
pub(super) struct Sort {
    kind: Option<(Evidence, Kind)>,
    children: BTreeMap<Child, SortId>,
    /// A second kind that it is made as, whose costs differ.
    pub rival: Option<Kind>,
    /// Whether it is a number somewhere, so that a use as a collection is one of an iterator.
    has_number: bool,
    pub is_tuple: bool,
    pub is_record: bool,
    /// Whether it is made by writing out its items.
    pub is_literal: bool,
    /// Whether it may come from somewhere that is not followed.
    pub is_stray: bool,
    /// What its values are called, if they are the rows of an input.
    pub row_of_input: Option<String>,
    /// Whether its values are the letters of a string.
    pub has_letters: bool,
}

pub(super) struct Sorts {
    language: Language,
    /// The first sorts are those of the variables.
    parent: Vec<SortId>,
    sorts: Vec<Sort>,
    /// The sort of each field in the records that are not known.
    fields: BTreeMap<Var, SortId>,
    has_changed: bool,
}

impl Sorts {
    pub fn of(flat: &Flat, language: Language) -> Sorts {
        let count = flat.locals.len();
        let mut sorts = Sorts {
            language,
            parent: (0..count).collect(),
            sorts: vec![Sort::default(); count],
            fields: BTreeMap::new(),
            has_changed: false,
        };
        for (var, local) in flat.locals.iter().enumerate() {
            let evidence = match local.origin {
                Origin::Code => Evidence::Declaration,
                Origin::Given | Origin::Undeclared => Evidence::Making,
            };
            sorts.declare(var, &local.shape, evidence);
            sorts.sorts[var].is_tuple = local.is_tuple;
            sorts.learn(var, local.guess.map(|kind| (Evidence::Use, kind)));
        }
        let steps = flatten(&flat.body);
        for _ in 0..MAX_ROUNDS {
            sorts.has_changed = false;
            steps.iter().for_each(|step| sorts.step(step, flat));
            for (var, local) in flat.locals.iter().enumerate() {
                if let Some(&field) = local.field.and_then(|field| sorts.fields.get(&field)) {
                    sorts.unite(var, field);
                }
            }
            (0..sorts.parent.len()).for_each(|sort| sorts.settle_children(sort));
            if !sorts.has_changed {
                break;
            }
        }
        sorts.find_rows(flat);
        sorts
    }

    pub fn id(&self, mut sort: SortId) -> SortId {
        while self.parent[sort] != sort {
            sort = self.parent[sort];
        }
        sort
    }

    pub fn get(&self, sort: SortId) -> &Sort {
        &self.sorts[self.id(sort)]
    }

    fn get_mut(&mut self, sort: SortId) -> &mut Sort {
        let id = self.id(sort);
        &mut self.sorts[id]
    }

    pub fn child(&self, sort: SortId, child: Child) -> Option<SortId> {
        self.get(sort)
            .children
            .get(&child)
            .map(|&child| self.id(child))
    }

    fn evidence(&self, operand: &Operand) -> Option<(Evidence, Kind)> {
        match operand {
            Operand::Text(_) => Some((Evidence::Making, Kind::Text)),
            Operand::Var(var) => {
                let sort = self.get(*var);
                let is_iterator = sort.has_number && self.may_be_cpp();
                sort.kind
                    .filter(|&(evidence, _)| evidence > Evidence::Use || !is_iterator)
            }
            _ => None,
        }
    }

    /// `None` unless it is a collection.
    pub fn kind(&self, operand: &Operand) -> Option<Kind> {
        self.evidence(operand).map(|(_, kind)| kind)
    }

    pub fn kind_of(&self, sort: SortId) -> Option<Kind> {
        self.kind(&Operand::Var(sort))
    }

    /// Whether its kind comes only from how it is used.
    pub fn is_guess(&self, operand: &Operand) -> bool {
        matches!(self.evidence(operand), Some((Evidence::Use, _)))
    }

    pub fn is_number(&self, operand: &Operand) -> bool {
        match operand {
            Operand::Var(var) => self.get(*var).has_number && self.kind(operand).is_none(),
            other => matches!(other, Operand::Whole(_) | Operand::Real(_)),
        }
    }

    fn is_tuple(&self, operand: &Operand) -> bool {
        operand.var().is_some_and(|var| self.get(var).is_tuple)
    }

    fn may_be_cpp(&self) -> bool {
        matches!(self.language, Language::Cpp | Language::CFamily)
    }

    /// Whether `first + second` is a pointer into `first`.
    pub fn is_offset(&self, first: &Operand, second: &Operand) -> bool {
        self.kind(second).is_none()
            && match self.kind(first) {
                Some(Kind::List) => self.may_be_cpp(),
                Some(Kind::Text) => self.language == Language::Cpp,
                _ => false,
            }
    }

    /// Whether `subject += more` changes the subject, and does not make a new collection.
    pub fn appends_in_place(&self, subject: &Operand, more: &Operand) -> bool {
        let is_tuple = self.is_tuple(subject) || self.is_guess(subject) && self.is_tuple(more);
        let grows = |kind: Kind| match self.language {
            Language::Python | Language::Cpp | Language::Rust => {
                grows_in_place(self.language, kind)
            }
            _ => kind == Kind::Builder,
        };
        self.kind(subject).is_some_and(grows) && !is_tuple && !self.is_offset(subject, more)
    }

    /// Whether a loop over `collection` sees the items that are added on the way.
    pub fn is_walked_live(&self, collection: &Operand) -> bool {
        matches!(self.language, Language::Python | Language::JavaScript)
            && self.kind(collection) == Some(Kind::List)
    }

    /// The operand that is the result of `step` too.
    pub fn copied<'s>(&self, step: &'s Step) -> Option<&'s Operand> {
        use Operation::*;
        match &step.action {
            Action::Set(_, value) => Some(value),
            Action::Apply(_, primitive, operands) => {
                operands.first().filter(|&subject| match primitive {
                    Primitive::Append => self.appends_in_place(subject, &operands[1]),
                    Primitive::Items => self.is_walked_live(subject),
                    Primitive::Library(operation) => {
                        matches!(operation, Fill | Reverse | Sort | Extend)
                    }
                    _ => false,
                })
            }
            _ => None,
        }
    }

    fn declare(&mut self, sort: SortId, shape: &Shape, evidence: Evidence) {
        match shape {
            Shape::Unknown => {}
            Shape::Whole | Shape::Real => self.get_mut(sort).has_number = true,
            Shape::Collection(kind, item) => {
                self.learn(sort, Some((evidence, *kind)));
                if **item != Shape::Unknown {
                    let inner = self.child_of(sort, Child::Item);
                    self.declare(inner, item, Evidence::Declaration);
                }
            }
        }
    }

    fn learn(&mut self, sort: SortId, found: Option<(Evidence, Kind)>) {
        let Some((evidence, kind)) = found else {
            return;
        };
        let sort = self.get_mut(sort);
        let before = sort.kind;
        sort.kind = Some(match before {
            None => (evidence, kind),
            Some((old, was))
                if was.is_string() && kind.is_string() && old.min(evidence) > Evidence::Use =>
            {
                (old.max(evidence), was.max(kind))
            }
            // A list is only the first guess, and gives way to any other kind.
            Some((Evidence::Use, Kind::List)) => (evidence, kind),
            Some((old, _)) if old < evidence => (evidence, kind),
            Some((old, was)) => {
                if evidence == Evidence::Making && was != kind {
                    sort.rival = Some(kind);
                }
                (old, was)
            }
        });
        self.has_changed |= before != sort.kind;
    }

    fn make(&mut self, sort: SortId, kind: Kind) {
        self.learn(sort, Some((Evidence::Making, kind)));
    }

    fn add(&mut self) -> SortId {
        self.parent.push(self.parent.len());
        self.sorts.push(Sort::default());
        self.parent.len() - 1
    }

    fn child_of(&mut self, sort: SortId, child: Child) -> SortId {
        self.child(sort, child).unwrap_or_else(|| {
            let new = self.add();
            self.get_mut(sort).children.insert(child, new);
            new
        })
    }

    fn unite(&mut self, a: SortId, b: SortId) {
        let mut pending = vec![(a, b)];
        while let Some((a, b)) = pending.pop() {
            let (a, b) = (self.id(a), self.id(b));
            let (kept, gone) = (a.min(b), a.max(b));
            if kept == gone {
                continue;
            }
            (self.parent[gone], self.has_changed) = (kept, true);
            let gone = std::mem::take(&mut self.sorts[gone]);
            self.learn(kept, gone.kind);
            let sort = &mut self.sorts[kept];
            sort.rival = sort.rival.or(gone.rival);
            sort.has_number |= gone.has_number;
            sort.is_tuple |= gone.is_tuple;
            sort.is_record |= gone.is_record;
            sort.is_stray |= gone.is_stray;
            sort.is_literal |= gone.is_literal;
            for (key, child) in gone.children {
                pending.push((*sort.children.entry(key).or_insert(child), child));
            }
        }
    }

    /// `sort` holds `value` too.
    fn hold(&mut self, sort: SortId, value: &Operand) {
        match value {
            Operand::Var(var) => self.unite(sort, *var),
            Operand::Text(_) => self.make(sort, Kind::Text),
            Operand::Whole(_) | Operand::Real(_) => self.get_mut(sort).has_number = true,
            Operand::Null | Operand::Routine(_) => {}
        }
    }

    /// The items of `source` are among those of `sort`.
    fn share_items(&mut self, sort: SortId, source: &Operand) {
        let mine = self.child_of(sort, Child::Item);
        if let Operand::Var(source) = *source {
            let theirs = self.child_of(source, Child::Item);
            self.unite(mine, theirs);
        }
    }

    /// A tuple that is indexed, or a list that is taken apart, has one sort for all that is in it.
    fn settle_children(&mut self, sort: SortId) {
        let Some(item) = self
            .child(sort, Child::Item)
            .filter(|_| self.id(sort) == sort)
        else {
            return;
        };
        for part in self.get(sort).children.clone().into_values() {
            self.unite(item, part);
        }
        if self.kind_of(sort).is_some_and(Kind::is_string) {
            self.get_mut(item).has_letters = true;
            if matches!(self.language, Language::Python | Language::JavaScript) {
                self.make(item, Kind::Text);
            }
        }
    }

    /// Names the rows of each input, and marks all that is inside something stray as stray.
    fn find_rows(&mut self, flat: &Flat) {
        let mut strays: Vec<SortId> = (0..self.sorts.len())
            .filter(|&sort| self.sorts[sort].is_stray)
            .collect();
        let inputs = flat
            .locals
            .iter()
            .enumerate()
            .filter(|(_, local)| local.origin != Origin::Code);
        let read: BTreeSet<Var> = (flatten(&flat.body).iter())
            .flat_map(|step| step.action.operands().into_iter().filter_map(Operand::var))
            .collect();
        for (var, local) in inputs.filter(|(var, _)| read.contains(var)) {
            let (mut sort, mut name) = (var, local.name.clone());
            for level in 0.. {
                if self.kind_of(sort).is_some_and(Kind::is_string) {
                    break;
                }
                let children = &self.get(sort).children;
                let parts = children.iter().filter(|(key, _)| **key != Child::Item);
                strays.extend(
                    parts
                        .map(|(_, &part)| part)
                        .filter(|_| !children.contains_key(&Child::Item)),
                );
                let Some(row) = self.child(sort, Child::Item) else {
                    break;
                };
                name += "[0]";
                if self.sorts[row].row_of_input.replace(name.clone()).is_some()
                    || level == MAX_NESTING
                {
                    strays.push(row);
                    break;
                }
                sort = row;
            }
        }
        let mut seen = BTreeSet::new();
        while let Some(sort) = strays.pop() {
            if seen.insert(self.id(sort)) {
                self.get_mut(sort).is_stray = true;
                strays.extend(self.get(sort).children.values());
            }
        }
    }
}
