//! The types of C, C++ and Java. Each reader gives `None` where there is no type.

use crate::MAX_DEPTH;
use crate::parser::Parser;
use crate::token::is_listed;
use crate::tree::{Language, Type};

pub(super) const BUILT_IN: &str =
    "void int long short char signed unsigned float double bool boolean byte";
/// Types of the standard libraries whose names could pass for a variable's.
pub(super) const LOWER_CASE: &str = "auto var string wstring string_view vector array list forward_list deque queue \
    stack priority_queue set multiset map multimap unordered_set unordered_map unordered_multiset unordered_multimap \
    pair tuple bitset optional function stringstream istringstream ostringstream ifstream ofstream fstream \
    unique_ptr shared_ptr mt19937 random_device ll uint __int128";
const NEVER_TYPES: &str = "for while do if else return break continue goto switch case default new delete throw try \
    catch this true false null nullptr sizeof instanceof and or not operator using namespace template";
const QUALIFIERS: &str = "const volatile restrict __restrict __restrict__ typename";

/// What stands between a type and its name.
pub(super) struct Marks {
    pub ty: Type,
    pub is_reference: bool,
}

impl Parser<'_> {
    /// A type without the `*` and `&` that belong to each name declared with it.
    pub(super) fn base_type(&mut self) -> Option<Type> {
        self.guess(|parser| parser.nested(|parser| Ok(parser.unguessed_type())).ok()?)
    }

    fn unguessed_type(&mut self) -> Option<Type> {
        while self.eat_any(QUALIFIERS)
            || (self.ahead(1).is_word() && self.eat_any("struct enum union class"))
        {}
        let mut words = Vec::new();
        while self.is_any(BUILT_IN) && (words.is_empty() || !self.is_any("byte boolean bool")) {
            words.push(&self.take().text[..]);
            while self.eat_any(QUALIFIERS) {}
        }
        let mut ty = if words.is_empty() {
            self.type_path()?
        } else {
            Type::plain(&words.join(" "))
        };
        while self.eat_any(QUALIFIERS) {}
        while self.is("[") && self.ahead(1).is("]") && ty.parts() < MAX_DEPTH {
            self.skip();
            ty = Type::Array(Box::new(ty));
        }
        Some(ty)
    }

    /// `std::vector<int>::iterator` or `Map.Entry<K, V>`.
    fn type_path(&mut self) -> Option<Type> {
        if self.is("decltype") && self.ahead(1).is("(") {
            self.take();
            self.skip();
            return Some(Type::plain("auto"));
        }
        self.eat("::");
        loop {
            let name = self
                .name()
                .ok()
                .filter(|name| !is_listed(NEVER_TYPES, name))?;
            let arguments = if self.is("<") {
                self.type_arguments()?
            } else {
                Vec::new()
            };
            let goes_on = self.is("::") || (self.is(".") && self.language != Language::Cpp);
            if !goes_on || !self.ahead(1).is_word() || self.ahead(1).is_any("operator class new") {
                return Some(self.named_type(name, arguments));
            }
            self.take();
        }
    }

    /// `<K, V>`. A constant among them is a type with its text for a name.
    pub(super) fn type_arguments(&mut self) -> Option<Vec<Type>> {
        self.guess(|parser| {
            parser.take();
            let mut arguments = Vec::new();
            while !parser.eat(">") {
                arguments.push(parser.type_argument()?);
                if !parser.eat(",") && !parser.is(">") {
                    return None;
                }
            }
            Some(arguments)
        })
    }

    /// Passes the `<…>` in `chrono::duration<double>(…)`, but not the `<` in `a.size < n`.
    pub(crate) fn skip_template_arguments(&mut self) {
        if self.is("<") {
            self.guess(|parser| parser.type_arguments().filter(|_| parser.is_any("( :: {")));
        }
    }

    fn type_argument(&mut self) -> Option<Type> {
        if self.eat("?") && !self.eat_any("extends super") {
            return Some(Type::plain("any"));
        }
        let is_sum = |at: usize| {
            self.ahead(at).is_any("+ - / <<")
                || (self.ahead(at).is("*") && self.ahead(at + 1).is_literal())
        };
        if self.peek().is_literal() || self.is_any("true false") || is_sum(1) {
            let mut text = String::new();
            while self.peek().is_literal() || self.peek().is_word() || self.is_any("+ - * / <<") {
                let token = self.take();
                text += &token
                    .whole()
                    .map_or(token.text.clone(), |number| number.to_string());
            }
            return Some(Type::plain(&text));
        }
        let ty = self.whole_type()?;
        self.eat("...");
        if self.is("(") && self.after_brackets(0).is(">") && self.is_known_type(&ty) {
            self.skip();
            return Some(Type::plain("fn"));
        }
        Some(ty)
    }

    /// A type with its `*` and `&`.
    pub(super) fn whole_type(&mut self) -> Option<Type> {
        let base = self.base_type()?;
        Some(self.marks(base).ty)
    }

    pub(super) fn marks(&mut self, mut ty: Type) -> Marks {
        let mut is_reference = false;
        while self.is_any("* & &&") && ty.parts() < MAX_DEPTH {
            if self.take().is("*") {
                ty = Type::Pointer(Box::new(ty));
            } else {
                is_reference = true;
            }
            while self.eat_any(QUALIFIERS) {}
        }
        Marks { ty, is_reference }
    }

    /// Whether it could not be a variable or a function, from its look or from the text.
    pub(super) fn is_known_type(&self, ty: &Type) -> bool {
        let Type::Named { name, arguments } = ty else {
            return true;
        };

        !arguments.is_empty()
            || is_built_in(ty)
            || is_listed(LOWER_CASE, name)
            || self.is_alias(name)
            || (name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase))
            || self.ever_follows(name, "class struct enum union typename")
    }
}

/// Whether it is a number, a character or a pointer, which no constructor makes.
pub(super) fn is_built_in(ty: &Type) -> bool {
    match ty {
        Type::Named { name, .. } => {
            name.split(' ').all(|word| is_listed(BUILT_IN, word))
                || name.ends_with("_t")
                || name == "ll"
        }
        Type::Pointer(_) => true,
        Type::Array(_) => false,
    }
}

/// `None` for `auto` and `var`.
pub(super) fn declared(ty: Type) -> Option<Type> {
    Some(ty).filter(|ty| !is_listed("auto var", ty.head()))
}
