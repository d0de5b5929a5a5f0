//! Live ranges: where each variable is set, how long it is needed, and which are just second names.
//!
//! A *position* numbers the steps from 1, in the order of the text. An input is set at 0.

use std::collections::BTreeMap;

use complexity_syntax::tree::Language;

use super::sorts::{SortId, Sorts};
use crate::inline::Flat;
use crate::library::{Effect, Kind, Operation, on_kind};
use crate::machine::code::{Action, Arithmetic, Operand, Primitive, Step, Var, flatten};

pub(super) type Position = usize;

#[derive(Clone, Default)]
pub(super) struct LiveRange {
    pub sets: Vec<Position>,
    pub reads: usize,
    /// Where it is last read, or where the loop ends that goes on reading it.
    pub until: Position,
    /// The variable that holds the same collection for all that time, which may be itself.
    pub root: Var,
    /// For a new collection, the position before which nothing but its own names can reach it.
    pub private_until: Position,
    /// Whether it is an item of a collection.
    pub is_item: bool,
    /// Whether its length is asked for, or it is given a name.
    pub is_measured: bool,
    /// The first named variable that it is put in.
    pub name: Option<Var>,
}

pub(super) struct LiveRanges {
    live_ranges: Vec<LiveRange>,
    /// Where a collection of each sort may change its length, and through which variable.
    resizes: BTreeMap<SortId, Vec<(Position, Var)>>,
    /// The variables of each sort that are their own roots.
    roots: BTreeMap<SortId, Vec<Var>>,
}

impl std::ops::Index<Var> for LiveRanges {
    type Output = LiveRange;

    fn index(&self, var: Var) -> &LiveRange {
        &self.live_ranges[var]
    }
}

/// One read of a variable, with the first and last positions that may come between it and the setting.
struct Use<'s> {
    var: Var,
    step: &'s Step,
    is_subject: bool,
    reach: (Position, Position),
}

impl LiveRanges {
    pub fn of(flat: &Flat, sorts: &Sorts, language: Language) -> LiveRanges {
        let steps = flatten(&flat.body);
        let mut live_ranges = vec![LiveRange::default(); flat.locals.len()];
        for (position, step) in (1..).zip(&steps) {
            for var in step.action.targets() {
                live_ranges[var].sets.push(position);
            }
        }
        for (var, live_range) in live_ranges.iter_mut().enumerate() {
            if live_range.sets.is_empty() || flat.locals[var].has_first_value {
                live_range.sets.insert(0, 0);
            }
            (live_range.root, live_range.until) = (var, live_range.sets[0]);
        }
        let uses = uses(&steps, &live_ranges);
        for each in &uses {
            live_ranges[each.var].reads += 1;
            live_ranges[each.var].until = live_ranges[each.var].until.max(each.reach.1);
        }
        let mut all = LiveRanges {
            live_ranges,
            resizes: BTreeMap::new(),
            roots: BTreeMap::new(),
        };
        for (position, step) in (1..).zip(&steps) {
            all.define(position, step, flat, sorts);
            for var in resized(step, sorts, language)
                .into_iter()
                .filter_map(Operand::var)
            {
                let root = all.live_ranges[var].root;
                all.resizes
                    .entry(sorts.id(var))
                    .or_default()
                    .push((position, root));
            }
        }
        for each in &uses {
            let root = all.live_ranges[each.var].root;
            let is_second_name = matches!(each.step.action, Action::Set(var, _) if all.live_ranges[var].root == root);
            let live_range = &mut all.live_ranges[root];
            let (stays, measures) = match each.step.action {
                Action::Apply(_, Primitive::Library(Operation::Print | Operation::Format), _) => {
                    (true, false)
                }
                Action::Apply(_, Primitive::Library(Operation::Of(_)), _) => (false, false),
                Action::Apply(_, Primitive::Library(_) | Primitive::Items | Primitive::Item, _) => {
                    (each.is_subject, each.is_subject)
                }
                Action::JumpIf(..) => (true, false),
                _ => (is_second_name, false),
            };
            live_range.is_measured |= measures;
            if !stays {
                live_range.private_until = live_range.private_until.min(each.reach.0);
            }
        }
        for var in (0..all.live_ranges.len()).filter(|&var| all.live_ranges[var].root == var) {
            all.roots.entry(sorts.id(var)).or_default().push(var);
        }
        all
    }

    fn define(&mut self, position: Position, step: &Step, flat: &Flat, sorts: &Sorts) {
        use Operation::*;
        let (Action::Set(var, _) | Action::Apply(var, ..)) = step.action else {
            return;
        };
        let (is_named, until) = (
            !flat.locals[var].name.is_empty(),
            self.live_ranges[var].until,
        );
        match (sorts.copied(step), &step.action) {
            (Some(&Operand::Var(source)), _) if sorts.kind_of(var).is_some() => {
                let root = self.live_ranges[source].root;
                let is_second_name =
                    self.is_single(var) && !self.is_set_within(root, position, until);
                let live_range = &mut self.live_ranges[root];
                live_range.is_measured |= is_named;
                live_range.name = live_range.name.or(is_named.then_some(var));
                // A field may be read through a record that is not known.
                if flat.locals[var].field.is_some() && sorts.get(var).is_stray {
                    live_range.private_until = live_range.private_until.min(position);
                }
                if is_second_name {
                    live_range.until = live_range.until.max(until);
                    self.live_ranges[var].root = root;
                }
            }
            (None, Action::Apply(_, primitive, _)) if self.is_single(var) => match primitive {
                Primitive::Item | Primitive::Library(Get | First | Last | Pop | PopFront) => {
                    self.live_ranges[var].is_item = true;
                }
                Primitive::Make
                | Primitive::Number(Arithmetic::Add | Arithmetic::Multiply)
                | Primitive::Library(Of(_) | Collect(_) | Copy | Slice) => {
                    self.live_ranges[var].private_until = usize::MAX;
                }
                _ => {}
            },
            _ => {}
        }
    }

    /// Whether it has one assignment, which comes before every use.
    pub fn is_single(&self, var: Var) -> bool {
        self.live_ranges[var].sets.len() == 1
    }

    /// Whether `var` is set after `from` and before `to`.
    pub fn is_set_within(&self, var: Var, from: Position, to: Position) -> bool {
        self.live_ranges[var]
            .sets
            .iter()
            .any(|&at| from < at && at < to)
    }

    /// Where the collection in `root` may change its length, by any of its names.
    pub fn resizes(&self, root: Var, sorts: &Sorts) -> impl Iterator<Item = Position> {
        let all = self.resizes.get(&sorts.id(root)).into_iter().flatten();
        all.filter(move |&&(at, through)| through == root || self.may_share(through, root, at))
            .map(|&(at, _)| at)
    }

    /// Whether two roots of one sort may hold one collection at this position.
    fn may_share(&self, changed: Var, other: Var, at: Position) -> bool {
        let live_range = &self.live_ranges[other];
        let is_live = !self.is_single(other) || (live_range.sets[0] < at && at <= live_range.until);
        is_live && self.live_ranges[changed].private_until <= at && live_range.private_until <= at
    }

    /// The other roots that may hold the collection in `root`.
    pub fn aliases(&self, root: Var, at: Position, sorts: &Sorts) -> Vec<Var> {
        let others = self.roots[&sorts.id(root)].iter().copied();
        others
            .filter(|&other| other != root && self.may_share(root, other, at))
            .collect()
    }
}

fn uses<'s>(steps: &[&'s Step], live_ranges: &[LiveRange]) -> Vec<Use<'s>> {
    let (mut all, mut loops) = (Vec::new(), Vec::<(Position, Position)>::new());
    for (position, &step) in (1..).zip(steps) {
        loops.retain(|&(_, end)| position < end);
        if let Action::Loop(body) = &step.action {
            loops.push((position, position + flatten(body).len() + 1));
        }
        for (index, operand) in step.action.operands().into_iter().enumerate() {
            all.extend(operand.var().map(|var| {
                let around = loops
                    .iter()
                    .find(|&&(start, _)| start > live_ranges[var].sets[0]);
                Use {
                    var,
                    step,
                    is_subject: index == 0,
                    reach: *around.unwrap_or(&(position, position)),
                }
            }));
        }
    }
    all
}

/// The collections whose lengths `step` may change.
fn resized<'s>(step: &'s Step, sorts: &Sorts, language: Language) -> Vec<&'s Operand> {
    let Action::Apply(_, primitive, operands) = &step.action else {
        return Vec::new();
    };
    let Some((subject, kind)) = operands
        .first()
        .and_then(|first| Some((first, sorts.kind(first)?)))
    else {
        return Vec::new();
    };
    let changes = match *primitive {
        Primitive::Uncosted => return operands.iter().collect(),
        Primitive::Append => sorts.appends_in_place(subject, &operands[1]),
        Primitive::Library(Operation::Get) => kind.is_map(),
        Primitive::Library(Operation::Set) if !kind.is_map() => {
            kind == Kind::Text || matches!(language, Language::JavaScript | Language::Pseudocode)
        }
        Primitive::Library(operation) => on_kind(operation, kind).effect(kind) != Effect::Keeps,
        _ => false,
    };
    Vec::from_iter(changes.then_some(subject))
}
