//! What the starter of one file must know of the rest of its part, and of its lab.

use std::collections::BTreeMap;

use labs_course::source::{extent, inline_tests, is_name, without_tests, words};
use labs_course::{Course, Part, Problem};
use syn::visit::{self, Visit};
use syn::{Item, Visibility};

use super::names::{Names, declaration};

pub(super) struct Surroundings<'a> {
    pub part: &'a Part,
    /// The words of the lab's code that can call on this part.
    pub outside: Names,
    /// The names in the code that goes out whole and can see what is private: the part's own
    /// tests, and what is given.
    pub called: Names,
    /// The fields which that code names, and the tuple structs that it makes.
    pub fields: Names,
    /// Whether the crate exports all that is public in the part, without naming each item.
    pub is_exported_whole: bool,
    /// The modules of the part.
    pub modules: Names,
    /// Its types and traits, and those of them that are not public.
    pub types: Names,
    pub private_types: BTreeMap<String, Visibility>,
    /// Its structs that have a field which is not public.
    pub closed_structs: Names,
    pub functions: Names,
    /// Each file of the lab's library that is Rust, with its text.
    pub library: Vec<(String, syn::File)>,
}

impl<'a> Surroundings<'a> {
    pub fn of(course: &Course, part: &'a Part) -> Surroundings<'a> {
        let mut around = Surroundings {
            part,
            outside: Names::new(),
            called: Names::new(),
            fields: Names::new(),
            is_exported_whole: part.entries.iter().any(|entry| entry.is_crate_root),
            modules: part
                .entries
                .iter()
                .map(|entry| module_name(&entry.folder).into())
                .collect(),
            types: Names::new(),
            private_types: BTreeMap::new(),
            closed_structs: Names::new(),
            functions: Names::new(),
            library: Vec::new(),
        };
        let (folder, names) = (format!("{}src/", part.lab_folder), around.modules.clone());
        let paths = course.files.keys();
        for path in paths.filter(|path| path.starts_with(&folder) && path.ends_with(".rs")) {
            let whole = course.text(path);
            let text = without_tests(&whole);
            let words = words(&text);
            let has = |run: &[&str]| words.windows(run.len()).any(|window| window == run);
            let uses_it = names.iter().any(|name| has(&[name, ":", ":"]));
            if part.owns(path) {
                inline_tests(&whole)
                    .iter()
                    .for_each(|test| around.note_calls(&test.text));
            } else if part.holds(path) {
                around.note_calls(&whole);
            } else if course.owner(path).is_none() || uses_it {
                around.outside.extend(
                    labs_course::source::words(&whole)
                        .into_iter()
                        .map(String::from),
                );
                around.is_exported_whole |= names
                    .iter()
                    .any(|name| has(&["pub", "mod", name]) || has(&[name, ":", ":", "*"]));
            }
            if let Ok(syntax) = syn::parse_file(&text) {
                if part.owns(path) {
                    around.visit_file(&syntax);
                    around.note_calls(&given_code(&around, &syntax, &text));
                }
                around.library.push((text, syntax));
            }
        }
        around
    }

    fn note_calls(&mut self, code: &str) {
        let words = words(code);
        for (at, word) in words.iter().enumerate().filter(|(_, word)| is_name(word)) {
            let before = at.checked_sub(1).map_or("", |before| words[before]);
            let after = [1, 2].map(|step| words.get(at + step).copied().unwrap_or_default());
            let is_field = match (before, after) {
                (".", [next, _]) => next != "(",
                ("{" | ",", [":", next]) => next != ":",
                ("{" | ",", ["," | "}", _]) => true,
                (_, [next, _]) => next == "(" && word.starts_with(char::is_uppercase),
            };
            if is_field {
                self.fields.insert(word.to_string());
            }
            if !["fn", "let", "mod"].contains(&before) {
                self.called.insert(word.to_string());
            }
        }
    }

    /// Tells whether `given` names the item `name`, which may be a member of the type `owner`.
    pub fn is_given(&self, owner: Option<&syn::Ident>, name: &str) -> bool {
        self.part
            .given
            .iter()
            .any(|key| match key.rsplit_once("::").or(key.rsplit_once('.')) {
                Some((of, member)) => member == name && owner.is_some_and(|owner| owner == of),
                None => key == name,
            })
    }

    /// A problem for each name under `given` that the part's files do not have.
    pub fn unknown_given(&self, course: &Course) -> Vec<Problem> {
        let source: String = course.sources(self.part).into_values().collect();
        let known = words(&source);
        let is_unknown = |key: &&String| {
            key.split([':', '.'])
                .any(|name| !name.is_empty() && !known.contains(&name))
        };
        let problem = |key: &String| {
            let text = format!(
                "`{key}` is not in the files of `{}`; fix or remove this name",
                self.part.name
            );
            Some(course.problem_with(course.lab(&self.part.lab).ok()?, key, text))
        };
        self.part
            .given
            .iter()
            .filter(is_unknown)
            .filter_map(problem)
            .collect()
    }

    /// The items at the top of each file of the library, each with the text of its file.
    pub fn library_items(&self) -> impl Iterator<Item = (&str, &Item)> {
        let files = self.library.iter();
        files.flat_map(|(text, syntax)| syntax.items.iter().map(move |item| (&**text, item)))
    }
}

/// The name of the module whose own modules are in `folder`.
fn module_name(folder: &str) -> &str {
    folder
        .trim_end_matches('/')
        .rsplit('/')
        .next()
        .unwrap_or_default()
}

/// The text of the functions in `file` that are given.
fn given_code(around: &Surroundings, file: &syn::File, source: &str) -> String {
    struct Gatherer<'a> {
        around: &'a Surroundings<'a>,
        source: &'a str,
        owner: Option<syn::Ident>,
        code: String,
    }

    impl Gatherer<'_> {
        fn add(&mut self, owner: Option<syn::Ident>, name: &syn::Ident, body: &syn::Block) {
            if self.around.is_given(owner.as_ref(), &name.to_string()) {
                self.code += &self.source[extent(body)];
            }
        }
    }

    impl Visit<'_> for Gatherer<'_> {
        fn visit_item_fn(&mut self, item: &syn::ItemFn) {
            self.add(None, &item.sig.ident, &item.block);
        }

        fn visit_item_impl(&mut self, item: &syn::ItemImpl) {
            self.owner = match &*item.self_ty {
                syn::Type::Path(it) => it.path.segments.last().map(|last| last.ident.clone()),
                _ => None,
            };
            visit::visit_item_impl(self, item);
        }

        fn visit_impl_item_fn(&mut self, item: &syn::ImplItemFn) {
            self.add(self.owner.clone(), &item.sig.ident, &item.block);
        }
    }

    let mut gatherer = Gatherer {
        around,
        source,
        owner: None,
        code: String::new(),
    };
    gatherer.visit_file(file);
    gatherer.code
}

impl Visit<'_> for Surroundings<'_> {
    fn visit_item(&mut self, item: &Item) {
        let Some((visibility, name)) = declaration(item) else {
            return visit::visit_item(self, item);
        };
        let is_public = |visibility: &Visibility| matches!(visibility, Visibility::Public(_));
        if matches!(item, Item::Struct(it) if !it.fields.iter().all(|field| is_public(&field.vis)))
        {
            self.closed_structs.insert(name.clone());
        }
        match item {
            Item::Mod(_) => _ = self.modules.insert(name),
            Item::Struct(_) | Item::Enum(_) | Item::Union(_) | Item::Trait(_) => {
                if !is_public(visibility) {
                    self.private_types.insert(name.clone(), visibility.clone());
                }
                self.types.insert(name);
            }
            _ => {}
        }
        visit::visit_item(self, item);
    }

    fn visit_signature(&mut self, signature: &syn::Signature) {
        self.functions.insert(signature.ident.to_string());
    }

    // Items that a body declares are local to it.
    fn visit_block(&mut self, _: &syn::Block) {}
}
