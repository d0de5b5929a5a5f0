//! Families of input: for each size, one input of that size.

use super::graphs::Layout;
use super::shape::Shape;
use super::value::Value;
use crate::library::Kind;

const GOLDEN_RATIO: f64 = 1.618_033_988_749_895;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Family {
    pub items: Items,
    pub key: Key,
    pub number: Number,
}

/// What the collections hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Items {
    Sorted,
    Reversed,
    Shuffled,
    /// All are this.
    Equal(i64),
    /// All are equal, but for the last item of the last collection.
    LastDiffers,
    /// The same, but for its first item.
    FirstDiffers,
    /// All are this, which is 0 or 1, but each row ends in two of the other, as a maze with no way out.
    Walled(i64),
    /// Sorted rows of one item each.
    ShortRows,
    /// The first half are 1, and the rest are this.
    Halves(i64),
    /// 1 and this, by turns.
    Alternating(i64),
    /// Sorted, with all of one collection below all of the next if true, and above if false.
    Apart(bool),
    /// Each collection repeats one item, which the next collection does not have.
    Unshared,
    /// Each part has its median last, as a quicksort would like it.
    MedianLast,
    /// Each part has its median first.
    MedianFirst,
    /// The median, first if true and last if false, beside the two halves in the same order. This
    /// suits a quicksort that keeps the order of the items in each part.
    MedianAndHalves(bool),
    /// The inputs make up a graph or a grid, which [`Graph`](super::graphs::Graph) builds.
    Graph(Layout),
}

/// The values that an item of the input can have, from the fewest to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Alphabet {
    Truths,
    /// Characters, bytes or the like. The 0 that ends a string of C is not among them.
    Letters,
    Naturals,
    Numbers,
}

impl Items {
    /// Whether, at every size, the items are among those values.
    pub fn fits(self, alphabet: Alphabet) -> bool {
        let other = match self {
            Items::Equal(other) | Items::Halves(other) | Items::Alternating(other) => other,
            Items::LastDiffers | Items::FirstDiffers | Items::Unshared => 2,
            Items::Walled(_) => 0,
            _ => return alphabet >= Alphabet::Naturals,
        };
        match alphabet {
            Alphabet::Truths => (0..=1).contains(&other),
            Alphabet::Letters => (1..=127).contains(&other),
            Alphabet::Naturals => other >= 0,
            Alphabet::Numbers => true,
        }
    }
}

/// The numbers that are not sizes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Key {
    Above,
    Zero,
    Two,
    First,
    /// The lower of the two middle items for 0, and the upper for 1.
    Middle(usize),
    /// The size times the golden ratio, which makes remainders shrink most slowly.
    Golden,
    /// The length of the first collection, as a buffer has when it is full.
    Length,
}

/// The sizes that are numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Number {
    AsGiven,
    OneLess,
    Prime,
    Fibonacci,
}

/// What code that is not shown gives: one item of a family after another.
#[derive(Clone, Debug)]
pub(crate) struct Outside {
    /// What comes first, where the family is one of graphs.
    pub edges: Vec<i64>,
    items: Items,
    given: i64,
    seed: u64,
}

impl Outside {
    /// For code that asks for nothing from outside.
    pub fn none() -> Outside {
        Outside {
            items: Items::Equal(0),
            edges: Vec::new(),
            given: 0,
            seed: 1,
        }
    }

    /// Knuth's linear congruential generator for MMIX, of which only the high bits are used.
    fn random(&mut self) -> i64 {
        self.seed = self
            .seed
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1_442_695_040_888_963_407);
        (self.seed >> 33) as i64
    }

    pub fn next(&mut self) -> i64 {
        const SPREAD: i64 = 1 << 16;
        self.given += 1;
        match self.items {
            Items::Equal(value) => value,
            Items::Graph(_) => self
                .edges
                .get(self.given as usize - 1)
                .copied()
                .unwrap_or(0),
            Items::Sorted => self.given,
            Items::Reversed => SPREAD * SPREAD - self.given,
            Items::Alternating(other) => {
                if self.given % 2 == 1 {
                    1
                } else {
                    other
                }
            }
            _ => self.random() % SPREAD - SPREAD / 4,
        }
    }

    pub fn between(&mut self, least: i64, greatest: i64) -> i64 {
        least + self.random() % greatest.saturating_sub(least).saturating_add(1).max(1)
    }
}

impl Family {
    pub fn outside(self) -> Outside {
        Outside {
            items: self.items,
            edges: Vec::new(),
            given: 0,
            seed: 1,
        }
    }

    /// The size that stands in for `size`, which is within a factor of two of it.
    pub fn number(self, size: u64) -> u64 {
        // Past this, finding a prime would take longer than the run.
        const LARGEST_PRIME_TRIED: u64 = 1 << 32;
        let is_prime = |n: &u64| (2..=n.isqrt()).all(|divisor| !n.is_multiple_of(divisor));
        match self.number {
            Number::AsGiven => size,
            Number::Prime if size <= LARGEST_PRIME_TRIED => {
                (size.max(2)..).find(is_prime).unwrap_or(size)
            }
            Number::OneLess | Number::Prime => size.saturating_sub(1),
            Number::Fibonacci => fibonacci_pair(size).0,
        }
    }

    /// A number that is not a size, beside sizes up to `size` and collections of this `length`.
    pub fn key(self, size: u64, length: usize) -> Value {
        let item = |place: usize| {
            self.items(length, 0, false)
                .get(place)
                .copied()
                .unwrap_or(0)
        };
        Value::Whole(match self.key {
            Key::Above => size
                .saturating_mul(8)
                .saturating_add(1)
                .min(i64::MAX as u64 / 2) as i64,
            Key::Zero => 0,
            Key::Two => 2,
            Key::Length => length as i64,
            Key::First => item(0),
            Key::Middle(upper) => item((length / 2 + upper).saturating_sub(1)),
            Key::Golden if self.number == Number::Fibonacci => fibonacci_pair(size).1 as i64,
            Key::Golden => (size as f64 * GOLDEN_RATIO) as i64,
        })
    }

    /// The collection that is `ordinal`th among the inputs. `lengths` has one for each depth.
    pub fn collection(
        self,
        shape: &Shape,
        lengths: &[usize],
        ordinal: usize,
        is_last: bool,
    ) -> Value {
        let (kind, inner) = (shape.kind().unwrap_or(Kind::List), shape.item());
        let short = vec![1; lengths.len() - 1];
        let inner_lengths = if self.items == Items::ShortRows {
            &short
        } else {
            &lengths[1..]
        };
        let items = self
            .items(lengths[0], ordinal, is_last)
            .into_iter()
            .enumerate();
        input(
            kind,
            items.map(|(place, item)| {
                let value = match inner.kind() {
                    Some(_) => self.collection(&inner, inner_lengths, ordinal + place, is_last),

                    None => Value::Whole(item),
                };
                (item, value)
            }),
        )
    }

    /// A collection whose items are in the family's order, and go from 0 up to `largest`.
    pub fn up_to(self, shape: &Shape, length: usize, largest: i64) -> Value {
        let items = self.items(length, 0, true);
        let [least, most] =
            [items.iter().min(), items.iter().max()].map(|it| it.copied().unwrap_or(0));
        let scaled = |&item: &i64| match most - least {
            0 => largest,
            range => (item - least) * largest / range,
        };
        let items = items
            .iter()
            .map(scaled)
            .map(|item| (item, Value::Whole(item)));
        input(shape.kind().unwrap_or(Kind::List), items)
    }

    /// A collection of rows that have these lengths. Anything inside a row has length 1.
    pub fn uneven(self, shape: &Shape, lengths: &[usize], ordinal: usize) -> Value {
        let row = |(place, &length): (usize, &usize)| {
            let is_last = place + 1 == lengths.len();
            (
                place as i64,
                self.collection(&shape.item(), &[length, 1, 1], ordinal + place, is_last),
            )
        };
        input(
            shape.kind().unwrap_or(Kind::List),
            lengths.iter().enumerate().map(row),
        )
    }

    /// Two collections whose items all differ have none in common either.
    pub fn items(self, length: usize, ordinal: usize, is_last: bool) -> Vec<i64> {
        let mut items: Vec<_> = (0..length as i64)
            .map(|rank| 2 * rank + 1 + ordinal as i64 % 2)
            .collect();
        match self.items {
            Items::Sorted | Items::ShortRows | Items::Graph(_) => {}
            Items::Reversed => items.reverse(),
            Items::Shuffled => {
                let mut outside = Outside {
                    seed: ordinal as u64,
                    ..self.outside()
                };
                (1..length)
                    .for_each(|last| items.swap(last, outside.between(0, last as i64) as usize));
            }
            Items::Equal(value) => items.fill(value),
            Items::Unshared => items.fill(1 + ordinal as i64 % 2),
            Items::Walled(open) => {
                items.fill(open);
                items[length.saturating_sub(2)..].fill(1 - open);
            }
            Items::LastDiffers | Items::FirstDiffers => {
                items.fill(1);
                let odd = match self.items {
                    Items::FirstDiffers => items.first_mut(),
                    _ => items.last_mut(),
                };
                odd.filter(|_| is_last)
                    .into_iter()
                    .for_each(|odd| *odd += 1);
            }
            Items::Halves(other) => {
                items = (0..length)
                    .map(|place| if 2 * place < length { 1 } else { other })
                    .collect()
            }
            Items::Alternating(other) => {
                items = (0..length)
                    .map(|place| if place % 2 == 0 { 1 } else { other })
                    .collect()
            }
            Items::Apart(is_first_below) => {
                const GAP: i64 = 1 << 16;
                items
                    .iter_mut()
                    .filter(|_| (ordinal > 0) == is_first_below)
                    .for_each(|item| *item += GAP * length as i64);
            }
            Items::MedianAndHalves(is_first) => nest(&mut items, is_first),
            Items::MedianLast | Items::MedianFirst => {
                balance(&mut items, self.items == Items::MedianLast)
            }
        }
        items
    }

    /// Such as "the items are already sorted, and the key is absent", for the parts that matter.
    pub fn described(
        self,
        items: bool,
        is_sought: bool,
        key: Option<&str>,
        number: Option<&str>,
    ) -> String {
        let items = (items || self.items == Items::ShortRows).then(|| match self.items {
            Items::Sorted => "the items are all different and already sorted".into(),
            Items::Reversed => "the items are in reverse order".into(),
            Items::Shuffled => "the items are all different, in random order".into(),
            Items::Equal(1) => "the items are all equal".into(),
            Items::Equal(value @ 32..127) => {
                format!("every item is {value}, or `{}`", value as u8 as char)
            }
            Items::Equal(value) => format!("every item is {value}"),
            Items::LastDiffers => "the items are all equal but for the very last".into(),
            Items::FirstDiffers => {
                "the items are all equal but for the first of the last collection".into()
            }
            Items::Walled(open) => {
                format!("the items are all {open} but for the last two of each row")
            }
            Items::Unshared => {
                "each collection repeats one item, which the other does not have".into()
            }
            Items::ShortRows => "every item has length 1".into(),
            Items::Halves(other) => {
                format!("the first half of the items are 1 and the rest are {other}")
            }
            Items::Alternating(other) => format!("the items are 1 and {other} by turns"),
            Items::Apart(true) => {
                "the items are sorted, with all of the first collection below the rest".into()
            }
            Items::Apart(false) => {
                "the items are sorted, with all of the first collection above the rest".into()
            }
            Items::Graph(layout) => layout.described(),
            Items::MedianLast | Items::MedianAndHalves(false) => {
                "each part has its median last".into()
            }
            Items::MedianFirst | Items::MedianAndHalves(true) => {
                "each part has its median first".into()
            }
        });
        let key = key.map(|name| match self.key {
            Key::Above if items.is_some() && is_sought => {
                format!("{name} is absent, being larger than any item")
            }
            Key::Above => format!("{name} is 8 times the size, plus 1"),
            Key::Zero => format!("{name} is 0"),
            Key::Length => format!("{name} is the number of items"),
            Key::Two => format!("{name} is 2"),
            Key::First => format!("{name} is the first item"),
            Key::Middle(_) => format!("{name} is the middle item"),
            Key::Golden if self.number == Number::Fibonacci && number.is_some() => {
                format!("{name} is the next one")
            }
            Key::Golden => format!("{name} is about 1.618 times the size"),
        });
        let number = number.map(|name| match self.number {
            Number::AsGiven => format!("{name} is a power of two"),
            Number::OneLess => format!("{name} is one less than a power of two"),
            Number::Prime => format!("{name} is prime"),
            Number::Fibonacci => format!("{name} is a Fibonacci number"),
        });
        let parts: Vec<String> = [items, number, key].into_iter().flatten().collect();
        parts.join(", and ")
    }
}

/// Each item comes with the key that it has if the collection is a map.
pub(super) fn input(kind: Kind, items: impl Iterator<Item = (i64, Value)>) -> Value {
    let items = items.map(|(key, item)| match kind.is_map() {
        true => Value::collection(Kind::List, [Value::Whole(key), item]),
        false => item,
    });
    let made = Value::collection(kind, items);
    if let Value::Collection(made) = &made {
        made.borrow_mut().is_input = true;
    }
    made
}

/// The greatest Fibonacci number up to `size`, and the next.
fn fibonacci_pair(size: u64) -> (u64, u64) {
    let (mut low, mut high) = (1, 1);
    while high <= size {
        (low, high) = (high, low + high);
    }
    (low, high)
}

/// Rearranges sorted items so that partitioning around one end splits them evenly, again and again.
fn balance(items: &mut [i64], is_last: bool) {
    if items.len() < 3 {
        return;
    }
    let (middle, last) = (items.len() / 2, items.len() - 1);
    balance(&mut items[..middle], is_last);
    balance(&mut items[middle + 1..], is_last);
    items.swap(middle, if is_last { last } else { 0 });
}

/// Moves the median of sorted items to one end, and does the same in each half.
fn nest(items: &mut [i64], is_first: bool) {
    if items.len() < 3 {
        return;
    }
    let middle = items.len() / 2;
    nest(&mut items[..middle], is_first);
    nest(&mut items[middle + 1..], is_first);
    match is_first {
        true => items[..=middle].rotate_right(1),
        false => items[middle..].rotate_left(1),
    }
}
