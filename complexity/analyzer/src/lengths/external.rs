//! Input, and code that is neither in the text nor in the library's table.

use complexity_syntax::Diagnostic;
use complexity_syntax::tree::Language;

use super::{PIECE, Writer, is_fixed};
use crate::library::{self, Kind};
use crate::machine::code::{Operand, Primitive, Var};
use crate::program::Expr;

impl Writer<'_> {
    pub(super) fn external(&mut self, result: Var, primitive: Primitive, operands: &[Operand]) {
        match (primitive, operands, self.flat.external.get(&result)) {
            (Primitive::Read, ..) if self.sorts.kind_of(result).is_some_and(Kind::is_string) => {
                self.give_length(result, Expr::Var(PIECE));
            }
            (Primitive::Uncosted, [Operand::Text(reason), handed @ ..], _) => {
                self.unknown_cost(&reason[..]);
                self.may_end.push(Diagnostic::new(&self.span, &reason[..]));
                handed.iter().for_each(|each| self.forget_length(each));
                self.give_data(result, reason);
            }
            (_, _, Some(name)) => {
                self.external_call(name, operands);
                self.give_data(result, &format!("what `{name}` returns is not known"));
            }
            _ => self.give_data(result, "this comes from outside, so it is not known"),
        }
    }

    /// Such code is one step, unless it is handed a collection or there is a sign that it takes longer.
    fn external_call(&mut self, name: &str, arguments: &[Operand]) {
        if name.ends_with("Error") || name.ends_with("Exception") {
            return;
        }
        // A call outside every loop, on constants alone, takes the same time at any size.
        let is_fixed_call = self.loops.is_empty()
            && arguments
                .iter()
                .all(|each| each.var().is_none() || is_fixed(&self.whole(each)));
        let is_library = library::function(self.language, &[name], arguments.len()).is_some();
        if has_stated_cost(self.text, name)
            || (is_library || library::sounds_slow(name)) && !is_fixed_call
        {
            self.unknown_cost(format!(
                "`{name}` is not shown, and may be more than one step; paste it too"
            ));
        }
        if arguments
            .iter()
            .any(|each| self.bulk(each).is_some_and(|bulk| !is_fixed(&bulk)))
        {
            self.unknown_cost(format!(
                "`{name}` is passed a whole collection, and its code is not shown; paste it too"
            ));
        }
        self.first_unshown.get_or_insert(self.span.clone());
        let reason = format!(
            "`{name}` is not shown, and the loop may end because of what it does; paste it too"
        );
        self.external_calls
            .push(Diagnostic::new(&self.span, reason));
        if !self.loops.is_empty() {
            let remark = format!("`{name}` is not shown. If it takes longer, so does the whole.");
            self.program.remarks.insert(remark);
        }
    }

    /// An operator or a conversion to text may go through the collections in an object's fields.
    pub(super) fn use_as_whole(&mut self, value: &Operand) {
        let has_operators = !matches!(self.language, Language::Java | Language::CFamily);
        let is_long = |var: Var| {
            self.flat.locals[var].field.is_some()
                && self.sorts.kind_of(var).is_some()
                && !self.translations[self.live_ranges[var].root]
                    .length
                    .as_ref()
                    .is_some_and(is_fixed)
        };
        if has_operators
            && value.var().is_some_and(|var| self.sorts.get(var).is_record)
            && (0..self.flat.locals.len()).any(is_long)
        {
            self.unknown_cost("this may go through the collections in an object");
        }
    }
}

/// Whether some line of the text, a comment or prose too, gives the code called `name` a class such
/// as `O(n)`, other than `O(1)`.
fn has_stated_cost(text: &str, name: &str) -> bool {
    let names_it = |line: &&str| {
        let mut words = line.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
        words.any(|word| word == name)
    };
    text.lines().filter(names_it).any(|line| {
        let mut classes = ["O(", "Θ(", "Theta("]
            .into_iter()
            .flat_map(|mark| line.match_indices(mark));
        classes.any(|(at, mark)| {
            !line[..at].ends_with(char::is_alphanumeric)
                && !line[at + mark.len()..].trim_start().starts_with('1')
        })
    })
}
