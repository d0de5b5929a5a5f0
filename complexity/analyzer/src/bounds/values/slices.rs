//! Parts of collections and of tuples.

use super::{Evaluator, Results};
use crate::bounds::symbolic::poly::Poly;
use crate::bounds::symbolic::state::{ObjectId, State, SymbolicValue};

impl Evaluator<'_> {
    /// The part between two ends, which count from the back if negative and stop at the back.
    pub fn slices(&mut self, list: ObjectId, ends: &[SymbolicValue], mut state: State) -> Results {
        let (kind, length, items) = (
            self.objects[list].kind,
            state.length(list),
            state.items(list),
        );
        let (Some(from), Some(to)) = (ends[0].whole(), ends[1].whole()) else {
            let length = self.within(&mut state, &Poly::default(), &length);
            let (part, from) = (
                self.make(&mut state, kind, length, items),
                self.any_length(),
            );
            self.objects
                .last_mut()
                .into_iter()
                .for_each(|part| part.cut_from = Some((list, from.clone())));
            return vec![(state, part)];
        };
        let placed = |state: &State, end: &Poly| -> Vec<(State, Poly)> {
            let cases = self.split(state, end).into_iter();
            let cases = cases.flat_map(|(state, is_from_front)| {
                let (place, room, limit) = match is_from_front {
                    true => (end.clone(), &length - end, length.clone()),
                    false => (&length + end, &length + end, Poly::default()),
                };
                let cases = self.split(&state, &room).into_iter();
                cases.map(move |(state, fits)| {
                    (state, if fits { place.clone() } else { limit.clone() })
                })
            });
            cases.collect()
        };
        let mut parts = Vec::new();
        for (state, from) in placed(&state, from) {
            for (state, to) in placed(&state, to) {
                let width = &to - &from;
                let cases = self.split(&state, &width).into_iter();
                parts.extend(cases.map(|(state, holds)| {
                    (
                        state,
                        from.clone(),
                        if holds {
                            width.clone()
                        } else {
                            Poly::default()
                        },
                    )
                }));
            }
        }
        let made = |(mut state, from, width): (State, Poly, Poly)| {
            let part = self.make(&mut state, kind, width, items.clone());
            self.objects
                .last_mut()
                .into_iter()
                .for_each(|part| part.cut_from = Some((list, from.clone())));
            (state, part)
        };
        parts.into_iter().map(made).collect()
    }
}

pub(crate) fn part(parts: &[SymbolicValue], index: &SymbolicValue) -> SymbolicValue {
    let known = index
        .as_constant()
        .and_then(|index| parts.get(usize::try_from(index).ok()?));
    let any = if parts.iter().all(SymbolicValue::is_small) {
        SymbolicValue::Data
    } else {
        SymbolicValue::Anything
    };
    known.cloned().unwrap_or(any)
}
