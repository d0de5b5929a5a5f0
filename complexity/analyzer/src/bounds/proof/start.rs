//! The state in which the code starts: each input, with a symbol for each of its sizes.

use super::{Ends, Given, LARGEST_ITEM, Size};
use crate::bounds::paths::Explorer;
use crate::bounds::symbolic::poly::Poly;
use crate::bounds::symbolic::state::{Items, State, SymbolicValue, Width};
use crate::entry::Entry;
use crate::library::Kind;
use crate::machine::shape::Shape;
use crate::program::is_size_name;

impl Explorer<'_> {
    pub(super) fn start(&mut self, entry: &Entry, ends: &[Ends]) -> (State, Given) {
        let (mut state, mut given) = (State::new(), Given::new());
        let (code, symbols) = (self.code, self.symbols);
        for &input in &entry.inputs {
            let variable = &code.variables[input];
            let mut size = |depth: usize, name: String| {
                let symbol = symbols.input(&name);
                let is_total = depth > 0 && entry.uneven.contains(&input);
                given.insert(
                    symbol,
                    Size {
                        input,
                        depth,
                        is_total,
                        name,
                    },
                );
                Poly::of(symbol)
            };
            let name = if variable.name.is_empty() {
                "the input"
            } else {
                &variable.name
            };
            let value = match (
                &variable.shape,
                ends.iter().find(|each| each.high == Some(input)),
            ) {
                _ if code.structures.holds_node(input) => {
                    let nodes = size(0, format!("nodes({name})"));
                    self.given_node(&mut state, entry, input, nodes)
                }
                (Shape::Collection(kind, item), _) => {
                    let mut length =
                        |depth: usize| size(depth, format!("len({name}{})", "[0]".repeat(depth)));
                    let count = length(0);
                    let (length, items) = match &**item {
                        Shape::Collection(row, inner) if entry.uneven.contains(&input) => {
                            let width = Width::Uneven {
                                rows: count.clone(),
                                total: size(1, format!("items({name})")),
                            };
                            let inner = rows(inner, 2, &mut |_| Poly::default()).of_unknown_width();
                            (count, Items::Rows(*row, width, Box::new(inner)))
                        }
                        _ => (count, rows(item, 1, &mut length)),
                    };
                    let made = self.values.make(&mut state, *kind, length, items);
                    if *kind == Kind::List && item.kind().is_none() {
                        self.values
                            .count_marks(&made, &SymbolicValue::Data, &mut state);
                    }
                    self.values.follow_table(input, &made, None, &mut state);
                    if self.values.limits_items_of(input) {
                        let largest = size(LARGEST_ITEM, format!("max({name})"));
                        self.values.limit_items(&made, largest, &mut state);
                        self.working
                            .conditions
                            .push(format!("The items of {name} are whole numbers from 0."));
                    }
                    made
                }
                _ if ends
                    .iter()
                    .any(|each| each.low == input && each.high.is_none()) =>
                {
                    self.working
                        .conditions
                        .push(format!("{name} is 0 at the first call."));
                    SymbolicValue::constant(0)
                }
                (Shape::Real, _) if !is_size_name(name) => SymbolicValue::Data,
                (_, Some(each)) => SymbolicValue::Whole(size(
                    0,
                    format!("{name} − {}", code.variables[each.low].name),
                )),
                _ => SymbolicValue::Whole(size(0, name.into())),
            };
            state.set(input, value);
        }
        for each in ends {
            if let Some(high) = each.high
                && let (SymbolicValue::Whole(low), SymbolicValue::Whole(difference)) =
                    (state.get(each.low), state.get(high))
            {
                state.set(high, SymbolicValue::Whole(&low + &difference));
            }
        }
        (state, given)
    }
}

/// The rows of a full table, which are all equally long.
fn rows(item: &Shape, depth: usize, length: &mut impl FnMut(usize) -> Poly) -> Items {
    match item {
        Shape::Collection(kind, inner) => Items::Rows(
            *kind,
            Width::Exactly(length(depth)),
            Box::new(rows(inner, depth + 1, length)),
        ),
        _ => Items::Data,
    }
}
