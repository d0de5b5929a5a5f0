//! What the starter of one file must know of the rest of its part, and of its lab.

use std::collections::BTreeMap;

use labs_course::source::words;
use labs_course::{Course, Part};
use syn::visit::{self, Visit};
use syn::{Item, Visibility};

use super::names::{Names, declaration};

pub(super) struct Surroundings<'a> {
    pub part: &'a Part,
    /// The words of the lab's code that can call on this part.
    pub outside: Names,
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
            is_exported_whole: false,
            modules: Names::from([part.name.clone()]),
            types: Names::new(),
            private_types: BTreeMap::new(),
            closed_structs: Names::new(),
            functions: Names::new(),
            library: Vec::new(),
        };
        let (folder, name) = (format!("{}/src/", part.lab), &*part.name);
        let paths = course.files.keys();
        for path in paths.filter(|path| path.starts_with(&folder) && path.ends_with(".rs")) {
            let text = course.text(path);
            let words = words(&text);
            let has = |run: &[&str]| words.windows(run.len()).any(|window| window == run);
            if !part.owns(path) && (course.owner(path).is_none() || has(&[name, ":", ":"])) {
                around
                    .outside
                    .extend(words.iter().map(|word| word.to_string()));
                around.is_exported_whole |=
                    has(&["pub", "mod", name]) || has(&[name, ":", ":", "*"]);
            }
            if let Ok(syntax) = syn::parse_file(&text) {
                if part.owns(path) {
                    around.visit_file(&syntax);
                }
                around.library.push((text, syntax));
            }
        }
        around
    }

    /// The items at the top of each file of the library, each with the text of its file.
    pub fn library_items(&self) -> impl Iterator<Item = (&str, &Item)> {
        let files = self.library.iter();
        files.flat_map(|(text, syntax)| syntax.items.iter().map(move |item| (&**text, item)))
    }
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

    // What a body declares is its own affair.
    fn visit_block(&mut self, _: &syn::Block) {}
}
