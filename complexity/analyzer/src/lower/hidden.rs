//! Work that runs although no call or loop in the text names it.

use complexity_syntax::Span;
use complexity_syntax::tree::Language;

use super::Lowerer;
use super::object::{ObjectId, is_fixed};
use super::value::Value;
use crate::library::Kind;

impl<'a> Lowerer<'a> {
    /// An operator or a conversion to text may go through the collections in an object's fields.
    pub(super) fn use_as_whole(&mut self, value: &Value<'a>, span: &Span) {
        let Value::Object(_, object) = *value else {
            return;
        };
        let fields = self.objects[object].fields.values();
        let holds_many = fields
            .into_iter()
            .any(|&slot| self.is_long(self.slots[slot].object));
        let has_operators = !matches!(self.language, Language::Java | Language::CFamily);
        if has_operators && holds_many && self.objects[object].class.is_some() {
            self.unknown_cost(span, "this may go through the collections in an object");
        }
    }

    /// Rust's `cloned` copies each item, which is more than a step if that is a row.
    pub(super) fn clone_items(&mut self, items: &Value<'a>, span: &Span) {
        let (_, is_row) = self.rehearse(|this| {
            let item = match items {
                Value::Stream(stream) => this.element_value(&stream.mapped()?.element, span),
                item => item.clone(),
            };
            this.bulk_of(&item, span).filter(|bulk| !is_fixed(bulk))
        });
        if is_row.is_some() {
            self.unknown_cost(span, "this copies whole collections, which is not followed");
        }
    }

    /// A format pads its text to a width, which may be as large as a size.
    pub(super) fn check_format(&mut self, format: &str, span: &Span) {
        let fields = || {
            format
                .split('{')
                .skip(1)
                .map(|rest| rest.split('}').next().unwrap_or(rest))
        };
        let is_computed = |field: &str| match self.language {
            Language::Rust => field.ends_with('$'),
            // The inner field of `{x:>{width}}` cuts the outer one short.
            Language::Python => {
                field
                    .split_once(':')
                    .is_some_and(|(_, style)| style.len() < 3 && !style.contains(' '))
                    && format.contains(&format!("{{{field}{{"))
            }
            _ => false,
        };
        let has_star = ["%*", "%-*", "%0*", "%.*"]
            .iter()
            .any(|mark| format.contains(mark));
        let is_scanned = self.text[..span.start].trim_end().ends_with("scanf(");
        // As in `"%" + n + "s"`.
        let is_cut_short = ["%", "%-", "%0", "%."].contains(&format.trim_matches('"'))
            && self.text[span.end..].trim_start().starts_with('+');
        if is_cut_short
            || has_star && !is_scanned && format.contains(char::is_alphabetic)
            || fields().any(is_computed)
        {
            self.unknown_cost(span, "this pads its text to a width that is not followed");
        }
    }

    /// Whether some line of the text, a comment or prose too, gives the code called `name` a cost.
    pub(super) fn has_stated_cost(&self, name: &str) -> bool {
        let names_it = |line: &&str| {
            line.split(|letter: char| !letter.is_alphanumeric() && letter != '_')
                .any(|word| word == name)
        };
        self.text.lines().filter(names_it).any(states_cost)
    }

    fn is_long(&self, object: ObjectId) -> bool {
        let kind = self.objects[object].kind;
        kind.is_some_and(Kind::is_collection) && !is_fixed(&self.length(object))
    }
}

/// Whether `text` has a class such as `O(n)`, other than `O(1)`.
fn states_cost(text: &str) -> bool {
    let mut classes = ["O(", "Θ(", "Theta("]
        .into_iter()
        .flat_map(|mark| text.match_indices(mark));
    classes.any(|(at, mark)| {
        !text[..at].ends_with(char::is_alphanumeric)
            && !text[at + mark.len()..].trim_start().starts_with('1')
    })
}
