//! The ways in which inputs of one size can differ, and the families of input that try them.

use std::collections::BTreeSet;

use complexity_math::Term;

use super::linked::Linked;
use super::runs::Input;
use crate::bounds::control_dependence::ControlDependence;
use crate::bounds::proof::Proof;
use crate::entry::Entry;
use crate::entry::flow::{copies, reachable};
use crate::library::Operation;
use crate::machine::code::{Action, Arithmetic, Code, Operand, Primitive, Step, Var};
use crate::machine::graphs::Layout;
use crate::machine::inputs::{Alphabet, Family, Items, Key, Number};

/// How many of the constants that the code compares with are tried as items.
const CONSTANTS_TRIED: usize = 4;
/// What code takes from a character to make an index of it.
const FIRST_LETTERS: [i64; 3] = [b'0' as i64, b'A' as i64, b'a' as i64];

pub(crate) struct InputSpace {
    has_items: bool,
    alphabet: Alphabet,
    collections: usize,
    /// Whether an input has rows whose length is no size.
    has_rows: bool,
    /// Whether the code looks at a length that is no size.
    has_free_length: bool,
    /// The given numbers that are no sizes, but that a test depends on.
    keys: Vec<String>,
    /// Whether there is one of those, and the code looks for it among the items.
    seeks_key: bool,
    /// The sizes that are numbers, if the code looks at their digits or their divisors.
    numbers: Vec<String>,
    constants: Vec<i64>,
    /// Whether it is a recursion that puts items into new lists.
    splits_lists: bool,
    linked: Linked,
    /// The names of the nodes that are given, and that are not whole lists or trees.
    nodes: Vec<String>,
    /// If the inputs are a graph or a grid, these are all that is tried.
    layouts: Vec<Layout>,
}

impl InputSpace {
    pub fn of(
        code: &Code,
        entry: &Entry,
        proof: &Proof,
        control_dependence: &ControlDependence,
    ) -> InputSpace {
        let steps = entry.steps(code);
        let steers = |wanted: fn(Primitive) -> bool| {
            steps.iter().any(|step| matches!(&step.action, Action::Apply(var, primitive, _) if wanted(*primitive) && control_dependence.steers(*var)))
        };
        let is_number = |var: &Var| code.is_number(*var);
        let is_key = |var: &&Var| {
            let is_size = proof.sizes.iter().any(|size| size.input == **var)
                || proof.ends.iter().any(|ends| ends.low == **var);
            is_number(var)
                && !is_size
                && control_dependence.steers(**var)
                && !code.variables[**var].is_unset
        };
        let looks_at_digits = steers(|primitive| {
            use Arithmetic::*;
            matches!(
                primitive,
                Primitive::Number(Remainder | FloorRemainder | And | Or | Xor)
            )
        });
        let reads_items = steers(|primitive| {
            matches!(
                primitive,
                Primitive::External | Primitive::Random | Primitive::Data
            )
        });
        let is_filled = |&var: &Var| {
            code.setup.iter().any(|step| matches!(&step.action, Action::Apply(_, Primitive::Library(Operation::Fill), operands) if operands[0] == Operand::Var(var)))
        };
        let collections: Vec<Var> = entry
            .inputs
            .iter()
            .copied()
            .filter(|var| code.variables[*var].shape.kind().is_some() && !is_filled(var))
            .collect();
        let mut rates = proof.most.terms().iter().flat_map(Term::rates);
        let is_polynomial = rates.all(|(_, rate)| rate.is_polynomial());
        let steering_collections = || {
            collections
                .iter()
                .filter(|&&var| control_dependence.steers(var))
                .filter(|&&var| is_polynomial || control_dependence.is_inspected(var))
        };
        let alphabets =
            steering_collections().map(|&var| entry.types.alphabet_of(&code.variables[var]));
        let constants = steps.iter().flat_map(|step| {
            let is_test = matches!(step.action, Action::JumpIf(..));
            step.action
                .operands()
                .into_iter()
                .filter_map(move |operand| {
                    match operand {
                        Operand::Whole(constant @ (2.. | ..-1)) => Some(*constant),
                        Operand::Text(text) => {
                            text.chars().next().map(|first| u32::from(first).into())
                        }
                        _ => None,
                    }
                    .filter(|constant| is_test || FIRST_LETTERS.contains(constant))
                })
        });
        let keys: Vec<Var> = entry.inputs.iter().filter(is_key).copied().collect();
        let copied = steps.iter().flat_map(|step| copies(code, &step.action));
        let sought = reachable(
            keys.clone(),
            &copied.map(|flow| (flow.from, flow.to)).collect(),
        );
        let is_sought = |operand: &Operand| operand.var().is_some_and(|var| sought.contains(&var));
        let seeks = |step: &&Step| match (&step.action, &step.action.operands()[..]) {
            (Action::JumpIf(..), &[a, b]) => [(a, b), (b, a)]
                .iter()
                .any(|(key, item)| is_sought(key) && control_dependence.is_from_items(item)),
            (
                Action::Apply(_, Primitive::Library(Operation::Contains | Operation::IndexOf), _),
                &[_, key],
            ) => is_sought(key),
            _ => false,
        };
        let name = |&var: &Var| code.variables[var].name.clone();
        let linked = Linked::of(code, entry, proof);
        let fields = linked.steering_fields(code, control_dependence);
        let alphabets = alphabets.chain(
            fields
                .iter()
                .map(|&var| entry.types.alphabet_of(&code.variables[var])),
        );
        InputSpace {
            layouts: proof
                .search
                .iter()
                .flat_map(|it| it.graph.layouts())
                .collect(),
            has_items: steering_collections().next().is_some() || reads_items || !fields.is_empty(),
            alphabet: alphabets
                .chain(reads_items.then(|| entry.types.smallest()))
                .min()
                .unwrap_or(Alphabet::Numbers),
            collections: collections.len() + linked.whole.len(),
            has_free_length: !entry.uneven.is_empty()
                || collections.iter().any(|&var| {
                    let depths = 1 + usize::from(code.variables[var].shape.item().kind().is_some());
                    control_dependence.is_tested(var)
                        && proof.sizes.iter().filter(|size| size.input == var).count() < depths
                }),
            has_rows: collections
                .iter()
                .any(|&var| code.variables[var].shape.item().kind().is_some())
                && proof.sizes.iter().all(|size| size.depth == 0),
            splits_lists: entry.is_recursive
                && steps.iter().any(|step| {
                    matches!(
                        step.action,
                        Action::Apply(_, Primitive::Library(Operation::Push), _)
                    )
                }),
            seeks_key: keys.len() == 1 && steps.iter().any(seeks),
            keys: keys.iter().map(name).collect(),
            numbers: proof
                .sizes
                .iter()
                .filter(|size| looks_at_digits && is_number(&size.input))
                .map(|size| size.name.clone())
                .collect(),
            constants: BTreeSet::from_iter(constants)
                .into_iter()
                .take(CONSTANTS_TRIED)
                .collect(),
            nodes: linked.others.iter().map(name).collect(),
            linked,
        }
    }

    /// Whether there is only one input of each size, as far as the time goes.
    pub fn is_none(&self) -> bool {
        self.layouts.is_empty()
            && !self.has_items
            && !self.has_free_length
            && self.keys.is_empty()
            && self.numbers.is_empty()
            && self.linked.is_fixed()
    }

    /// The plainest come first, as the first that fits is the one that is named.
    pub fn families(&self, is_steep: bool) -> Vec<Family> {
        use Items::*;
        if !self.layouts.is_empty() {
            let (key, number) = (Key::Above, Number::AsGiven);
            let family = |&layout| Family {
                items: Graph(layout),
                key,
                number,
            };
            return self.layouts.iter().map(family).collect();
        }
        let mut items = vec![
            Sorted,
            Reversed,
            Equal(1),
            Equal(0),
            Equal(-1),
            Shuffled,
            LastDiffers,
            MedianLast,
            MedianFirst,
        ];
        items.extend(
            [Apart(true), Apart(false)]
                .into_iter()
                .filter(|_| self.collections > 1),
        );
        items.extend(self.constants.iter().map(|&constant| Equal(constant)));
        items.extend(
            self.constants
                .last()
                .map(|&constant| Equal(constant.saturating_add(1))),
        );
        items.extend(self.has_rows.then_some(ShortRows));
        items.extend(
            [true, false]
                .map(MedianAndHalves)
                .into_iter()
                .filter(|_| self.splits_lists),
        );
        items.extend([
            Halves(0),
            Alternating(0),
            Halves(-1),
            Alternating(-1),
            Alternating(2),
            FirstDiffers,
        ]);
        items.extend([Walled(0), Walled(1)].into_iter().filter(|_| self.has_rows));
        if self.alphabet < Alphabet::Naturals {
            items.extend((self.collections > 1).then_some(Unshared));
            items.push(Halves(2));
        }
        items.retain(|items| items.fits(self.alphabet));
        let is_shape = |items| self.linked.has_tree && matches!(items, Reversed | Equal(1));
        items.retain(|&items| {
            self.has_items || matches!(items, Sorted | ShortRows) || is_shape(items)
        });
        let mut keys = vec![
            Key::Above,
            Key::First,
            Key::Middle(0),
            Key::Middle(1),
            Key::Zero,
            Key::Two,
            Key::Golden,
        ];
        keys.retain(|key| {
            self.has_items || !self.nodes.is_empty() || !matches!(key, Key::First | Key::Middle(_))
        });
        keys.extend((self.collections > 0).then_some(Key::Length));
        keys.truncate(if self.keys.is_empty() && self.nodes.is_empty() {
            1
        } else {
            usize::MAX
        });
        let mut numbers = vec![
            Number::AsGiven,
            Number::Prime,
            Number::OneLess,
            Number::Fibonacci,
        ];
        numbers.retain(|&number| {
            number == Number::AsGiven
                || !is_steep
                    && (!self.numbers.is_empty() || number == Number::OneLess && self.has_items)
        });
        let mut all = Vec::new();
        for (rank, &number) in numbers.iter().enumerate() {
            for (i, &items) in items.iter().enumerate() {
                let place = |k: usize| (rank > 0 && self.numbers.is_empty(), i / 3 + rank, k, i);
                all.extend(
                    keys.iter()
                        .enumerate()
                        .map(|(k, &key)| (place(k), Family { items, key, number })),
                );
            }
        }
        // Remainders shrink most slowly from two Fibonacci numbers, so those are the ones to name.
        let is_fibonacci = |family: &Family| family.number == Number::Fibonacci;
        if !self.has_items && all.iter().any(|(_, family)| is_fibonacci(family)) {
            all.retain(|(_, family)| family.key != Key::Golden || is_fibonacci(family));
        }
        all.sort_by_key(|(place, _)| *place);
        all.into_iter().map(|(_, family)| family).collect()
    }

    pub fn described(&self, input: Input) -> String {
        if let Items::Graph(layout) = input.family.items {
            return layout.described();
        }
        let listed = |names: &[String]| {
            let quoted = |name: &String| match name.is_empty() {
                true => "the number that is read".to_string(),
                false => format!("`{name}`"),
            };
            match &Vec::from_iter(names.iter().map(quoted))[..] {
                [] => None,
                [only] => Some(only.clone()),
                [others @ .., last] => Some(format!("each of {} and {last}", others.join(", "))),
            }
        };
        let words = input.family.described(
            self.has_items,
            self.seeks_key,
            listed(&self.keys).as_deref(),
            listed(&self.numbers).as_deref(),
        );
        let words = self
            .linked
            .described(input.family, words, listed(&self.nodes));
        match (input.is_lopsided, words.is_empty()) {
            (false, _) => words,
            (true, true) => "one row holds all the items".into(),
            (true, false) => format!("one row holds all the items, and {words}"),
        }
    }
}
