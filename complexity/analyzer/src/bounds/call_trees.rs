//! The working for a search whose calls are counted from the shape of their tree.

use super::cycles::branching::{CallTree, TreeForm};
use super::symbolic::poly::Poly;
use super::symbolic::symbols::Symbols;
use super::working::Working;
use crate::machine::code::Routine;

impl Working {
    pub fn call_tree(&mut self, symbols: &Symbols, routine: &Routine, tree: &CallTree) {
        let name = |poly: &Poly, otherwise: &str| symbols.spell(poly).unwrap_or(otherwise.into());
        let mut lines = match &tree.form {
            TreeForm::Distinct { counter, free } => vec![
                format!(
                    "A call records its choice of {} before it calls itself, and no call under it can make the same choice.",
                    name(counter, "an item")
                ),
                format!(
                    "So the first call has at most {} choices, and each level has one fewer than the level above.",
                    name(free, "so many")
                ),
            ],
            TreeForm::Lattice {
                numbers,
                steps,
                is_ballot,
            } => {
                let [first, second] = numbers.each_ref().map(|it| name(it, "a counter"));
                let counted = match is_ballot {
                    true => format!(
                        "As {second} never gets ahead of {first}, those are counted by the Catalan numbers."
                    ),
                    false => "Those are counted by the middle binomial coefficient.".into(),
                };
                vec![
                    format!(
                        "Each call moves either {first} or {second} by 1, and each of them moves about {} times at most.",
                        name(steps, "as many")
                    ),
                    format!(
                        "So the calls are the paths through a square, from one corner. {counted}"
                    ),
                ]
            }
            TreeForm::Full { branches, depth } => vec![format!(
                "Each call makes at most {} more, and they go at most {} deep.",
                name(branches, "so many"),
                name(depth, "so")
            )],
        };
        if let [Some(calls), Some(work), Some(total)] =
            [&tree.calls, &tree.work, &tree.total].map(|class| symbols.typeset(class))
        {
            lines.push(format!(
                "That makes O({calls}) calls, and each costs O({work}) apart from its own calls."
            ));
            lines.push(format!("In all: O({total})."));
        }
        self.note(&routine.span, lines, symbols.weight(&tree.total));
    }
}
