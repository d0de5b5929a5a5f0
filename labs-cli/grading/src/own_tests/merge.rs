//! Puts many faults into one source, so that one build serves for them all.
//!
//! A fault that changes only the bodies of functions becomes an arm of a `match` in each of them.
//! The arm is chosen by a number that the test process takes in before any student's code runs.

use std::collections::BTreeMap;
use std::ops::Range;

use labs_course::Sources;
use labs_course::source::{extent, splice, words};
use syn::visit::Visit;

/// For the end of `lib.rs`. Tests can make the choice, once, but nothing tells them what it was.
pub(super) const CHOOSER: &str = include_str!("chooser.rs.txt");

/// What [`CHOOSER`] prints when a test first calls a part, before that part's place and a `]`.
pub(super) const TOUCHED: &str = "[part ";

/// The solution of one part, and the faults that have been merged into it.
pub(super) struct Merger<'a> {
    solution: &'a Sources,
    /// By file and by the place of a function in it, the arms for that function.
    arms: BTreeMap<(&'a str, usize), String>,
}

impl<'a> Merger<'a> {
    pub fn new(solution: &'a Sources) -> Merger<'a> {
        Merger {
            solution,
            arms: BTreeMap::new(),
        }
    }

    /// Adds `fault` as the choice `number`, and tells whether that could be done.
    pub fn add(&mut self, number: usize, fault: &Sources) -> bool {
        let mut arms = Vec::new();
        for (path, right) in self.solution {
            let Some(wrong) = fault.get(path) else {
                return false;
            };
            let (rights, wrongs) = (bodies(right), bodies(wrong));
            let outline = |source, bodies: &[Range<usize>]| {
                splice(
                    source,
                    bodies.iter().map(|it| (it.clone(), "{}".into())).collect(),
                )
            };
            if words(&outline(right, &rights)) != words(&outline(wrong, &wrongs)) {
                return false;
            }
            for (place, (right_body, wrong_body)) in rights.into_iter().zip(wrongs).enumerate() {
                if words(&right[right_body]) != words(&wrong[wrong_body.clone()]) {
                    arms.push((
                        (&**path, place),
                        format!("{number} => {},", &wrong[wrong_body]),
                    ));
                }
            }
        }
        for (function, arm) in arms {
            *self.arms.entry(function).or_default() += &arm;
        }
        true
    }

    /// The solution with its faults, for the part that has the place `part` in its lab.
    pub fn merged(&self, part: usize) -> Sources {
        let merge = |path: &str, source: &str| {
            let edits = bodies(source)
                .into_iter()
                .enumerate()
                .filter_map(|(place, body)| {
                    let (arms, right) = (self.arms.get(&(path, place))?, &source[body.clone()]);
                    Some((
                        body,
                        format!("{{ match crate::labs_fault({part}) {{ {arms} _ => {right} }} }}"),
                    ))
                });
            splice(source, edits.collect())
        };
        self.solution
            .iter()
            .map(|(path, source)| (path.clone(), merge(path, source)))
            .collect()
    }
}

/// Where the bodies are of the outermost functions in which a choice can be made at run time.
fn bodies(source: &str) -> Vec<Range<usize>> {
    struct Finder<'a>(&'a str, Vec<Range<usize>>);

    impl Finder<'_> {
        fn add(&mut self, signature: &syn::Signature, body: &syn::Block) {
            // The arms of a `match` must have one type, and the bodies behind `impl` seldom do.
            let is_opaque = match &signature.output {
                syn::ReturnType::Type(_, result) => {
                    words(&self.0[extent(result)]).contains(&"impl")
                }
                syn::ReturnType::Default => false,
            };
            if signature.constness.is_none() && !is_opaque {
                self.1.push(extent(body));
            }
        }
    }

    impl Visit<'_> for Finder<'_> {
        fn visit_item_fn(&mut self, function: &syn::ItemFn) {
            self.add(&function.sig, &function.block);
        }

        fn visit_impl_item_fn(&mut self, method: &syn::ImplItemFn) {
            self.add(&method.sig, &method.block);
        }

        fn visit_trait_item_fn(&mut self, method: &syn::TraitItemFn) {
            method
                .default
                .iter()
                .for_each(|body| self.add(&method.sig, body));
        }
    }

    let mut finder = Finder(source, Vec::new());
    syn::parse_file(source)
        .iter()
        .for_each(|file| finder.visit_file(file));
    finder.1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_change_inside_a_body_is_merged() {
        let file = |source: &str| Sources::from([("a.rs".into(), source.into())]);
        let right = "impl A { fn f() -> u8 { 1 } } const fn g() -> u8 { 2 } const B: u8 = 3;";
        let solution = file(right);
        let mut merger = Merger::new(&solution);
        let added = [1, 2, 3]
            .map(|number| merger.add(number, &file(&right.replace(&number.to_string(), "0"))));
        assert_eq!(added, [true, false, false]);
        let arms = "{ match crate::labs_fault(0) { 1 => { 0 }, _ => { 1 } } }";
        assert_eq!(merger.merged(0), file(&right.replace("{ 1 }", arms)));
    }
}
