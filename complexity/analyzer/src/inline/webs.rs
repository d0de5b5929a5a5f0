//! Splits each variable into its *webs*: the sets of assignments that reach a common use.
//!
//! After `a = set(a)` there are two variables, a list and a set. Most webs have one assignment.

use std::collections::BTreeMap;

use super::{Flat, Origin};
use crate::machine::code::{Action, Label, Operand, Step, Var, each_step_mut, flatten};

/// An assignment, or a place where several meet. The first ones are the variables' first values.
type Definition = usize;
/// The definition that reaches a place, for each variable that has been set on the way.
type Reaching = BTreeMap<Var, Definition>;

struct Splitter {
    /// For each definition, its variable and those that meet in it.
    definitions: Vec<(Var, Vec<Definition>)>,
    /// Whether a variable has no name and one assignment, and so needs no splitting.
    is_plain: Vec<bool>,
    used: Vec<Definition>,
    at_label: BTreeMap<Label, Reaching>,
}

pub(super) fn split(flat: &mut Flat) {
    let count = flat.locals.len();
    let mut assignments = vec![0; count];
    for var in flatten(&flat.body)
        .iter()
        .flat_map(|step| step.action.targets())
    {
        assignments[var] += 1;
    }
    let mut splitter = Splitter {
        definitions: (0..count).map(|var| (var, Vec::new())).collect(),
        is_plain: (0..count)
            .map(|var| {
                assignments[var] == 1
                    && flat.locals[var].name.is_empty()
                    && flat.locals[var].origin == Origin::Code
            })
            .collect(),
        used: Vec::new(),
        at_label: BTreeMap::new(),
    };
    splitter.walk(&mut flat.body, Some(Reaching::new()));

    let Splitter {
        mut definitions,
        mut used,
        is_plain,
        ..
    } = splitter;
    let mut parent: Vec<Definition> = (0..definitions.len()).collect();
    while let Some(definition) = used.pop() {
        for source in std::mem::take(&mut definitions[definition].1) {
            let (a, b) = (root(&mut parent, definition), root(&mut parent, source));
            parent[a.max(b)] = a.min(b);
            used.push(source);
        }
    }
    for (local, is_plain) in flat.locals.iter_mut().zip(is_plain) {
        local.has_first_value = !is_plain;
    }
    let mut webs: BTreeMap<Definition, Var> = BTreeMap::new();
    let mut rename = |var: &mut Var| {
        let web = root(&mut parent, *var);
        *var = if web < count {
            web
        } else {
            *webs.entry(web).or_insert_with(|| {
                let mut local = flat.locals[definitions[web].0].clone();
                (local.origin, local.has_first_value) = (Origin::Code, false);
                flat.locals.push(local);
                flat.locals.len() - 1
            })
        };
    };
    each_step_mut(&mut flat.body, &mut |step| {
        for operand in step.action.operands_mut() {
            if let Operand::Var(var) = operand {
                rename(var);
            }
        }
        if let Action::Set(var, _) | Action::Apply(var, ..) = &mut step.action {
            rename(var);
        }
    });
}

fn root(parent: &mut [Definition], mut definition: Definition) -> Definition {
    while parent[definition] != definition {
        parent[definition] = parent[parent[definition]];
        definition = parent[definition];
    }
    definition
}

impl Splitter {
    fn define(&mut self, var: Var, sources: Vec<Definition>) -> Definition {
        self.definitions.push((var, sources));
        self.definitions.len() - 1
    }

    fn arrive(&mut self, label: Label, mut reaching: Reaching) {
        if let Some(other) = self.at_label.remove(&label) {
            let vars: Vec<Var> = reaching
                .keys()
                .chain(other.keys().filter(|var| !reaching.contains_key(var)))
                .copied()
                .collect();
            for var in vars {
                let [a, b] = [&reaching, &other].map(|each| *each.get(&var).unwrap_or(&var));
                if a != b {
                    reaching.insert(var, self.define(var, vec![a, b]));
                }
            }
        }
        self.at_label.insert(label, reaching);
    }

    /// Puts definitions in the place of the variables. Gives what reaches the end, if any run does.
    fn walk(&mut self, body: &mut Vec<Step>, mut state: Option<Reaching>) -> Option<Reaching> {
        for at in 0..body.len() {
            let Some(mut reaching) = state.take() else {
                body.truncate(at);
                break;
            };
            let action = &mut body[at].action;
            for operand in action.operands_mut() {
                if let Operand::Var(var) = operand {
                    *var = *reaching.get(var).unwrap_or(var);
                    self.used.push(*var);
                }
            }
            state = match action {
                Action::Set(var, _) | Action::Apply(var, ..) if !self.is_plain[*var] => {
                    let definition = self.define(*var, Vec::new());
                    reaching.insert(std::mem::replace(var, definition), definition);
                    Some(reaching)
                }
                Action::Block(label, inner) => {
                    if let Some(end) = self.walk(inner, Some(reaching)) {
                        self.arrive(*label, end);
                    }
                    self.at_label.remove(label)
                }
                Action::Loop(inner) => {
                    self.repeat(inner, reaching);
                    None
                }
                Action::Jump(label) => {
                    self.arrive(*label, reaching);
                    None
                }
                Action::JumpIf(_, _, label) => {
                    self.arrive(*label, reaching.clone());
                    Some(reaching)
                }
                _ => Some(reaching),
            };
        }
        state
    }

    fn repeat(&mut self, body: &mut Vec<Step>, mut reaching: Reaching) {
        let mut heads = Reaching::new();
        for var in flatten(body).iter().flat_map(|step| step.action.targets()) {
            if !self.is_plain[var] && !heads.contains_key(&var) {
                heads.insert(
                    var,
                    self.define(var, vec![*reaching.get(&var).unwrap_or(&var)]),
                );
            }
        }
        reaching.extend(&heads);
        if let Some(end) = self.walk(body, Some(reaching)) {
            for (var, head) in heads {
                self.definitions[head].1.push(end[&var]);
            }
        }
    }
}
