//! Adds the space to an answer that has a time, in the same letters.

use complexity_math::{Growth, Term};

use super::{Analysis, FunctionAnswer};
use crate::answer::Space;
use crate::bounds::Time;
use crate::entry::{Source, Subject};
use crate::place::size_in_words;
use crate::space::space;

impl Analysis {
    pub(super) fn add_space(&mut self, source: &Source, subject: &Subject) {
        let Some(time) = self.answer.time.as_ref().or(self.answer.at_most.as_ref()) else {
            return;
        };
        let proof = self.finding.as_ref().and_then(|found| found.proof.as_ref());
        let time = Time {
            class: time,
            sizes: self.sizes().into_iter().map(|(_, name)| name).collect(),
            proof,
        };
        let found = space(source, subject, &time);
        self.answer.space = found.and_then(|found| self.in_own_letters(found));
    }

    /// `None` if it depends on a size that the time has no letter for.
    fn in_own_letters(&self, space: Space) -> Option<Space> {
        let sizes = self.sizes();
        let own = |size: usize| sizes.iter().position(|own| own.1 == space.sizes[size].1);
        let mut used = (0..space.sizes.len()).filter(|&size| space.class.mentions(size));
        if used.all(|size| own(size) == Some(size)) {
            return Some(space);
        }
        let renamed = |term: &Term| {
            let mut rates = term.rates();
            rates
                .try_fold(Term::default(), |all, (size, rate)| {
                    Some(all.with(own(size)?, rate))
                })
                .filter(|_| term.is_of_sizes())
        };
        let class = space
            .class
            .terms()
            .iter()
            .map(renamed)
            .collect::<Option<_>>()?;
        let meanings = space
            .sizes
            .iter()
            .map(|(letter, name)| format!("{letter} is {}", size_in_words(name)));
        let opening = format!(
            "In these lines, {}.",
            Vec::from_iter(meanings).join(" and ")
        );
        Some(Space {
            class,
            working: [vec![opening], space.working].concat(),
            sizes: sizes
                .iter()
                .map(|&(letter, name)| (letter.into(), name.into()))
                .collect(),
            ..space
        })
    }

    /// Where a text is several functions, its space is the most that any of them needs.
    pub(super) fn include_space_of(&mut self, function: &FunctionAnswer) {
        let (Some(own), Some(other)) = (&self.answer.space, &function.answer.space) else {
            self.answer.space = None;
            return;
        };
        if other.class == Growth::one() || own.class.covers(&other.class) && own.is_reached {
            return;
        }
        let mut other = other.clone();
        other
            .working
            .insert(0, format!("`{}` needs the most space.", function.name));
        self.answer.space = Some(other)
            .filter(|other| other.class.covers(&own.class))
            .and_then(|other| self.in_own_letters(other));
    }

    /// The class of the most extra memory that is held at once, the call stack included.
    pub fn space(&self) -> Option<String> {
        self.answer.tight_space().map(Growth::spell)
    }

    /// The same, to compare and not to print.
    pub fn space_growth(&self) -> Option<&Growth> {
        self.answer.tight_space()
    }

    /// An upper bound on that, where [`Analysis::space`] is not known.
    pub fn space_at_most(&self) -> Option<String> {
        self.answer.space_at_most().map(Growth::spell)
    }

    /// The same answer, for a report that is only about the time.
    pub fn without_space(mut self) -> Analysis {
        let functions = self
            .functions
            .iter_mut()
            .map(|function| &mut function.answer);
        functions
            .chain([&mut self.answer])
            .for_each(|answer| answer.space = None);
        self
    }

    pub(crate) fn space_found(&self) -> Option<&Space> {
        self.answer.space.as_ref()
    }
}
