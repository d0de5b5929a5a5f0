//! Calls to code that is not in the text, and not in the library's table either.

use complexity_syntax::tree::{Language, StmtKind};
use complexity_syntax::{Doubt, Span};

use super::Lowerer;
use super::inline::Passed;
use super::object::{ObjectId, is_fixed};
use super::scope::Slot;
use super::value::Value;
use crate::library::{self, Kind};
use crate::program::is_size_name;

impl<'a> Lowerer<'a> {
    /// Whether `object` is handed in with nothing to say that it is not a library's collection.
    pub(super) fn is_untyped_parameter(&self, object: ObjectId) -> bool {
        let is_given =
            |slot: &Slot| slot.object == object && self.program.variables[slot.number].is_given;
        let is_untyped = self.has_function_scope() || self.language == Language::JavaScript;
        is_untyped && self.slots.iter().any(is_given)
    }

    /// Library code that the table does not list.
    pub(super) fn call_unlisted(
        &mut self,
        name: &str,
        arguments: Vec<Passed<'a>>,
        span: &Span,
    ) -> Value<'a> {
        let had_unread_step = self.program.has_unread_step;
        self.unknown_cost(span, format!("the cost of `{name}` is not known"));
        // Counting has no pair of views into one list, but bounding has.
        if name.starts_with("split_at") {
            self.program.has_unread_step = had_unread_step;
        }
        for passed in &arguments {
            self.hand_over(passed);
            if let Value::Object(_, object) = passed.value {
                self.forget_length(object, span);
            }
        }
        Value::Data(Doubt::new(
            span,
            format!("what `{name}` returns is not known"),
        ))
    }

    /// Code that is neither pasted nor the library's is one step, unless it is handed a collection.
    pub(super) fn call_unshown(
        &mut self,
        name: &str,
        arguments: Vec<Passed<'a>>,
        span: &Span,
    ) -> Value<'a> {
        let is_error = name.ends_with("Error") || name.ends_with("Exception");
        if !is_error && self.cannot_be_one_step(name, &arguments) {
            let reason =
                format!("`{name}` is not shown, and may be more than one step; paste it too");
            self.unknown_cost(span, reason);
        }
        self.unshown.insert(name.into());
        let mut is_independent = self.loop_depth == 0;
        for passed in &arguments {
            self.hand_over(passed);
            let bulk = self.bulk_of(&passed.value, span);
            if (bulk.is_some_and(|bulk| !is_fixed(&bulk)) || self.is_textbook_array(&passed.value))
                && !is_error
            {
                self.unknown_cost(span, format!("`{name}` is handed a whole collection, and its code is not shown; paste it too"));
            }
            is_independent &= match &passed.value {
                Value::Object(_, object) => {
                    self.objects[*object].fixed_length.is_some() || passed.span == *span
                }
                value => is_fixed(&self.whole_of(value, span)),
            };
        }
        if !is_error {
            self.first_unshown.get_or_insert(span.clone());
            if self.loop_depth > 0 {
                self.remark(format!(
                    "`{name}` is not shown. If it takes longer, so does the whole."
                ));
            }
        }
        match is_independent {
            // A collection that a method gives is made from its receiver, and is no new size.
            true if arguments.iter().any(|passed| passed.span == *span) => {
                Value::Input(Some(Kind::Number))
            }
            true => Value::Input(None),
            false => Value::Data(Doubt::new(
                span,
                format!("what `{name}` returns is not known"),
            )),
        }
    }

    fn cannot_be_one_step(&self, name: &str, arguments: &[Passed<'a>]) -> bool {
        let cursors = arguments.iter().filter_map(|passed| match passed.value {
            Value::Cursor(..) => Some(!self.text[passed.span.clone()].starts_with('&')),
            _ => None,
        });
        // `&a[i]` is most often one item.
        let has_range = cursors.into_iter().any(|is_range| is_range);
        let mut imports = self.source.iter().filter_map(|stmt| match &stmt.kind {
            StmtKind::Import { name, path } if name == "*" => path.first(),
            _ => None,
        });
        let may_be_imported = imports.any(|module| module != "math" && module != "typing");
        has_range
            || may_be_imported
            || self.has_stated_cost(name)
            || name.starts_with(char::is_uppercase)
                && library::is_unlisted_collection(self.language, name)
            || library::sounds_slow(name) && !self.is_fixed_call(arguments)
    }

    /// A call outside every loop, on constants alone, takes the same time at any size.
    fn is_fixed_call(&self, arguments: &[Passed<'a>]) -> bool {
        let is_constant =
            |passed: &Passed<'a>| is_fixed(&self.whole_of(&passed.value, &passed.span));
        self.loop_depth == 0 && arguments.iter().all(is_constant)
    }

    /// Textbooks give capitals to arrays, graphs and sets, and may never index them.
    fn is_textbook_array(&self, value: &Value) -> bool {
        let is_capital = |name: &str| name.starts_with(char::is_uppercase) && !is_size_name(name);
        self.language == Language::Pseudocode
            && matches!(value, Value::Object(_, object) if is_capital(&self.objects[*object].name) && !self.objects[*object].is_item)
    }

    /// Code that is not followed may call a function that it is given any number of times.
    pub(super) fn hand_over(&mut self, passed: &Passed<'a>) {
        match &passed.value {
            Value::Function(_) => self.require_one_step(&passed.value, Vec::new(), &passed.span),
            Value::Stream(_) => {
                self.unknown_cost(&passed.span, "how much of this is run is not known")
            }
            _ => {}
        }
    }
}
