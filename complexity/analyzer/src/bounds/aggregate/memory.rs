//! The memory that a search holds: a collection has no more than is ever put into it, and a
//! recursion is no deeper than the number of its calls that make calls.

use std::collections::BTreeSet;

use complexity_math::Growth;

use super::counts::{Counts, sum};
use super::flow::{Change, Expr, Work};
use super::sources::Place;
use crate::bounds::space::{Held, Holding};
use crate::library::Operation;

impl Counts<'_> {
    /// In the analysis's own sizes. `None` if some part has no bound.
    pub fn memory(&mut self) -> Option<Vec<Held>> {
        let (flow, sources) = (self.flow, self.sources);
        let mut all = vec![Held {
            span: 0..0,
            class: Growth::one(),
            kind: Holding::Items,
        }];
        let effects = || flow.effects.iter().filter(|each| each.block >= flow.first);
        for place in BTreeSet::from_iter(effects().flat_map(|each| sources.places(each.table))) {
            let class = match place {
                Place::Made(id) if flow.values[id].block >= flow.first => {
                    // One that is made on each pass of a loop, and not kept, replaces the last.
                    let is_stored = effects()
                        .filter_map(|each| each.change.value())
                        .any(|it| sources.may_be_same(it, id));
                    let is_in_frame = flow.around(flow.values[id].block).any(|it| it.is_recursion);
                    if is_stored || is_in_frame {
                        self.total_in(place)?
                    } else {
                        self.longest(id)?
                    }
                }
                _ => self.growth(place)?,
            };
            let is_array =
                matches!(place, Place::Made(id) if matches!(flow.expr(id), Expr::Array(_)));
            let mut puts = sources
                .effects_on(place)
                .filter(|each| each.change.value().is_some());
            let grows = |change| matches!(change, Change::Add(_) | Change::Set { .. });
            let put = if is_array {
                puts.next()
            } else {
                puts.filter(|each| grows(each.change)).last()
            };
            let span = put.or(sources.effects_on(place).next())?.span.clone();
            let kind = Holding::Items;
            all.push(Held { span, class, kind });
        }
        for sort in flow
            .charges
            .iter()
            .filter(|each| each.work == Work::Library(Operation::Sort))
        {
            let (span, class, kind) = (
                sort.span.clone(),
                self.longest(sort.subject)?,
                Holding::Sort,
            );
            all.push(Held { span, class, kind });
        }
        for region in flow.regions.iter().filter(|region| region.is_recursion) {
            let callers = region.again.iter().map(|&call| {
                let outermost = flow.around(call).find(|it| it.head > region.head);
                let bounds = [call, outermost.map_or(call, |it| it.entry)].map(|it| self.runs(it));
                self.best(bounds)
            });
            let (span, class, kind) = (region.span.clone(), sum(callers)?, Holding::Stack);
            all.push(Held { span, class, kind });
        }
        Some(all)
    }
}
