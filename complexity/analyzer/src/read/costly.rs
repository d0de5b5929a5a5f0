//! Steps that look like one, but go through a whole container: a slice, a search or a sort.

use super::lower::Lowerer;
use super::token::{Token, split};
use super::{Language, Tokens};

const SORTS: &str = "sort sorted qsort stable_sort sort_unstable";
const WALKS: &str = "sum accumulate reverse fill copy copyOf copyOfRange arraycopy memcpy memset strcpy strcat \
    strlen indexOf index max_element min_element substring substr join to_vec";

impl Lowerer<'_> {
    /// Remembers `token` if it makes the running time higher than the loops alone would.
    pub(super) fn note_cost(&mut self, before: Tokens, token: &Token, after: Tokens) {
        let arguments = after.first().and_then(|group| group.inside('('));
        let is_own = self
            .functions
            .iter()
            .any(|function| function.name.is(token.text()));
        let calls = |names| token.is_any(names) && arguments.is_some() && !is_own;
        let is_costly_in_python = || {
            let is_slice = token.children().iter().any(|mark| mark.is(":"));
            let is_repeated = after.first().is_some_and(|mark| mark.is("*"))
                && before.last().is_none_or(|last| !last.ends_operand());
            let is_search = token.is("in") && after.first().is_some_and(Token::is_word);
            (token.inside('[').is_some() && (is_slice || is_repeated))
                || is_search
                || (calls("min max") && arguments.is_some_and(|list| split(list, ",").len() == 1))
        };
        let is_walk = calls(WALKS) || (self.language == Language::Python && is_costly_in_python());
        if calls(SORTS) || (is_walk && self.loop_depth > 0) {
            self.program.costly.get_or_insert(token.span.clone());
        }
    }
}
