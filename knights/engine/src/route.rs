//! A very long list of squares, compressed as runs that repeat with an offset.

use std::slice;

use crate::point::Point;

/// A shorter lap is written out several times over, so that a walk spends its time on squares
/// and not on turning from one lap to the next.
const SHORTEST_LAP: u64 = 512;

/// Squares in order, as a sequence of legs.
#[derive(Clone, Debug, Default)]
pub(crate) struct Route {
    legs: Vec<Leg>,
    len: u64,
}

#[derive(Clone, Debug)]
enum Leg {
    Squares(Vec<Point>),
    /// `lap` so many times, each time moved by `shift` from the time before.
    Repeat {
        lap: Route,
        times: u64,
        shift: Point,
    },
}

impl Route {
    pub(crate) fn len(&self) -> u64 {
        self.len
    }

    pub(crate) fn push(&mut self, square: Point) {
        self.len += 1;
        match self.legs.last_mut() {
            Some(Leg::Squares(squares)) => squares.push(square),
            _ => self.legs.push(Leg::Squares(vec![square])),
        }
    }

    /// Adds all of `other`, moved by `offset`.
    pub(crate) fn append(&mut self, other: &Route, offset: Point) {
        for leg in &other.legs {
            match leg {
                Leg::Squares(squares) => squares.iter().for_each(|&at| self.push(at + offset)),
                Leg::Repeat { lap, times, shift } => {
                    let mut moved = Route::default();
                    moved.append(lap, offset);
                    self.push_repeat(moved, *times, *shift);
                }
            }
        }
    }

    /// Adds `lap` so many times: first moved by `offset`, and then by a further `shift` each time.
    pub(crate) fn repeat(&mut self, lap: &Route, times: u64, offset: Point, shift: Point) {
        let offset_of = |index: u64| offset + shift * index as i64;
        let bundle = SHORTEST_LAP.div_ceil(lap.len);
        let bundles = times / bundle;
        if bundles > 0 {
            let mut long_lap = Route::default();
            (0..bundle).for_each(|index| long_lap.append(lap, offset_of(index)));
            self.push_repeat(long_lap, bundles, shift * bundle as i64);
        }
        (bundles * bundle..times).for_each(|index| self.append(lap, offset_of(index)));
    }

    fn push_repeat(&mut self, lap: Route, times: u64, shift: Point) {
        self.len += lap.len * times;
        self.legs.push(Leg::Repeat { lap, times, shift });
    }

    /// The square at `index`, from 0. Whole laps are skipped by division.
    pub(crate) fn get(&self, mut index: u64) -> Option<Point> {
        for leg in &self.legs {
            match leg {
                Leg::Squares(squares) if index < squares.len() as u64 => {
                    return Some(squares[index as usize]);
                }
                Leg::Squares(squares) => index -= squares.len() as u64,
                Leg::Repeat { lap, times, shift } if index < lap.len * times => {
                    return Some(lap.get(index % lap.len)? + *shift * (index / lap.len) as i64);
                }
                Leg::Repeat { lap, times, .. } => index -= lap.len * times,
            }
        }
        None
    }

    pub(crate) fn runs(&self) -> Runs<'_> {
        let whole = Lap::first(self, 1, Point::default(), Point::default());
        Runs { laps: vec![whole] }
    }
}

/// Yields a route as slices of squares, each with the offset to add to it.
#[derive(Clone, Debug)]
pub(crate) struct Runs<'a> {
    /// The repeats that are under way, outermost first. Ribs within a spine make at most three.
    laps: Vec<Lap<'a>>,
}

#[derive(Clone, Debug)]
struct Lap<'a> {
    route: &'a Route,
    legs_left: slice::Iter<'a, Leg>,
    times_left: u64,
    offset: Point,
    shift: Point,
}

impl Lap<'_> {
    fn first(route: &Route, times: u64, offset: Point, shift: Point) -> Lap<'_> {
        Lap {
            route,
            legs_left: route.legs.iter(),
            times_left: times - 1,
            offset,
            shift,
        }
    }
}

impl<'a> Iterator for Runs<'a> {
    type Item = (&'a [Point], Point);

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let now = self.laps.last_mut()?;
            match now.legs_left.next() {
                Some(Leg::Squares(squares)) => return Some((squares, now.offset)),
                Some(Leg::Repeat { lap, times, shift }) => {
                    let inner = Lap::first(lap, *times, now.offset, *shift);
                    self.laps.push(inner);
                }
                None if now.times_left == 0 => _ = self.laps.pop(),
                None => {
                    *now = Lap::first(now.route, now.times_left, now.offset + now.shift, now.shift)
                }
            }
        }
    }
}
