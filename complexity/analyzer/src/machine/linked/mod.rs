//! Finds the linked lists and trees in [`Code`], from how its fields are used.
//!
//! A *node* is a record with a field that holds a record of the same sort. Such a field is a *link*
//! if the code follows it again and again. Any other is a side pointer, of which nothing is known.

mod attributes;
mod holders;
mod implicit;
mod lowering;
mod sorts;

use std::collections::{BTreeMap, BTreeSet};

pub(crate) use self::implicit::stop_hidden_walks;
pub(crate) use self::lowering::lowered;
use self::sorts::Sorts;
use super::code::{Action, Code, Primitive, RoutineId, Var, flatten};
use crate::library::Operation;

/// A field with one of these names may point back up, so it is no link beside another.
///
/// Names only ever weaken what is said. No name makes a field a link that is followed.
const BACKWARD: &str = "prev previous pre pred prior before back backward last parent par p up \
    father prev_node prevnode parent_node parentnode";
/// A node with one of a pair is taken to have the other, even if the text never names it.
const PAIRS: [[&str; 2]; 3] = [["left", "right"], ["lchild", "rchild"], ["l", "r"]];

#[derive(Clone, Default)]
pub(crate) struct Structures {
    /// The sort of node that each variable or field holds, if it holds one.
    sorts: BTreeMap<Var, usize>,
    all: Vec<Sort>,
    /// Whether the code that is timed follows a link, and whether it changes one.
    pub are_used: bool,
    pub relinks: bool,
    /// The first link that it follows after it takes an item from a collection.
    pub followed_after_pop: Option<Var>,
}

#[derive(Clone, Default)]
pub(crate) struct Sort {
    /// Every field that the text uses on such a node.
    pub fields: BTreeSet<Var>,
    /// The fields that each routine follows.
    followed: BTreeMap<RoutineId, BTreeSet<Var>>,
    backward: BTreeSet<Var>,
    partners: BTreeMap<Var, Var>,
    /// The links, for the code that is timed. A list has one.
    pub links: Vec<Var>,
}

impl Structures {
    /// Adds to `code` the fields that a pair lacks.
    fn of(code: &mut Code, sorts: &Sorts, followed: Vec<(RoutineId, Var)>) -> Structures {
        let (mut found, mut places) = (Structures::default(), BTreeMap::new());
        for (routine, field) in followed {
            let place = *places.entry(sorts.of(field)).or_insert(found.all.len());
            if place == found.all.len() {
                found.all.push(Sort::default());
            }
            let followed = &mut found.all[place].followed;
            followed.entry(routine).or_default().insert(field);
        }
        let place_of = |var: Var| Some((var, *places.get(&sorts.of(var))?));
        found.sorts = (0..code.variables.len()).filter_map(place_of).collect();
        for (&sort, &place) in &places {
            found.all[place].fields = sorts.fields_of(sort);
            found.find_backward(code, place);
            found.find_partners(code, place);
        }
        found
    }

    /// Also by the two halves of `a.f = b; b.g = a`.
    fn find_backward(&mut self, code: &Code, place: usize) {
        let is_named = |field: Var, names: &[&str]| {
            let name = code.variables[field].name.trim_matches(['_', '#']);
            names.iter().any(|other| other.eq_ignore_ascii_case(name))
        };
        let names = Vec::from_iter(BACKWARD.split_ascii_whitespace());
        let sort = &mut self.all[place];
        let fields = sort.fields.iter().copied();
        sort.backward = fields.filter(|&field| is_named(field, &names)).collect();
        for routine in &code.routines {
            let mut stores = Vec::new();
            for step in flatten(&routine.body) {
                if let Action::Apply(_, Primitive::Store(field), operands) = &step.action
                    && sort.fields.contains(field)
                    && !sort.backward.contains(field)
                    && !is_named(*field, PAIRS.as_flattened())
                {
                    let is_undone = |&(other, a, b): &(Var, _, _)| {
                        other != *field && (a, b) == (&operands[1], &operands[0])
                    };
                    if stores.iter().any(is_undone) {
                        sort.backward.insert(*field);
                    }
                    stores.push((*field, &operands[0], &operands[1]));
                }
            }
        }
    }

    fn find_partners(&mut self, code: &mut Code, place: usize) {
        let followed = self.all[place].followed.values().flatten().copied();
        for field in followed.collect::<BTreeSet<_>>() {
            let name = code.variables[field].name.to_lowercase();
            let pair = PAIRS.iter().find(|pair| pair.contains(&&name[..]));
            let Some(other) = pair.and_then(|pair| pair.iter().find(|other| **other != name))
            else {
                continue;
            };
            let mut fields = self.all[place].fields.iter().copied();
            let known = fields.find(|&var| code.variables[var].name.eq_ignore_ascii_case(other));
            let partner = known.unwrap_or_else(|| {
                let mut twin = code.variables[field].clone();
                twin.name = other.to_string();
                code.variables.push(twin);
                code.variables.len() - 1
            });
            self.sorts.insert(partner, place);
            self.all[place].partners.insert(field, partner);
        }
    }

    /// Chooses the links for code that can reach these routines.
    pub fn choose_links(code: &mut Code, reached: &BTreeSet<RoutineId>) {
        for sort in &mut code.structures.all {
            let followed = |is_wanted: &dyn Fn(&RoutineId) -> bool| -> BTreeSet<Var> {
                let wanted = sort.followed.iter().filter(|(id, _)| is_wanted(id));
                wanted.flat_map(|(_, fields)| fields).copied().collect()
            };
            let here = followed(&|id| reached.contains(id));
            let mut links = &followed(&|_| true) - &sort.backward;
            links.extend(sort.partners.values());
            let goes_only_back = here.len() == 1 && here.is_subset(&sort.backward);
            sort.links = Vec::from_iter(if goes_only_back { here } else { links });
        }
        let steps = reached
            .iter()
            .flat_map(|&id| flatten(&code.routines[id].body));
        let structures = &mut code.structures;
        let mut has_popped = false;
        for step in steps {
            match step.action {
                Action::Apply(_, Primitive::Library(Operation::Pop | Operation::PopFront), _) => {
                    has_popped = true
                }
                Action::Apply(_, Primitive::Load(field), _) if structures.is_link(field) => {
                    structures.are_used = true;
                    structures.followed_after_pop = structures
                        .followed_after_pop
                        .or(has_popped.then_some(field));
                }
                Action::Apply(_, Primitive::Store(field), _) => {
                    structures.relinks |= structures.is_link(field)
                }
                _ => {}
            }
        }
    }

    /// The sort of node that the variable or the field holds.
    pub fn sort(&self, var: Var) -> Option<&Sort> {
        self.sorts.get(&var).map(|&place| &self.all[place])
    }

    pub fn holds_node(&self, var: Var) -> bool {
        self.sorts.contains_key(&var)
    }

    pub fn is_link(&self, field: Var) -> bool {
        self.sort(field)
            .is_some_and(|sort| sort.links.contains(&field))
    }

    pub fn is_tree(&self, var: Var) -> bool {
        self.sort(var).is_some_and(|sort| sort.links.len() > 1)
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }
}
