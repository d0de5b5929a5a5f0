//! Takes out of a lab's tests those that a student must not see, or could not pass.

mod cuts;
mod in_macros;
mod matcher;
mod orphans;
#[cfg(test)]
mod tests;

use std::ops::Range;

use labs_course::source::extent;
use labs_course::{Lab, Problem, Sources, is_hidden, parse_rust};
use labs_files::Files;
use labs_files::text::decode;
use syn::{Attribute, Item, ItemFn};

use self::cuts::cut_out;
use self::in_macros::Macros;

/// Removes from `files` the hidden tests of `lab`, with their snapshots and whatever only they use,
/// and its test modules named in `left_out`. Gives the text of the hidden tests.
pub(super) fn keep_visible_tests(
    files: &mut Files,
    lab: &Lab,
    left_out: &[&str],
    problems: &mut Vec<Problem>,
) -> String {
    let folder = format!("{}/tests/", lab.name);
    let mut hidden = String::new();
    files.retain(|path, contents| {
        let Some(path) = path.strip_prefix(&folder) else {
            return true;
        };
        if is_hidden(path) && path.ends_with(".rs") {
            hidden += &decode(contents);
        }
        !is_hidden(path) && !left_out.iter().any(|module| is_of_module(path, module))
    });

    let mut parsed = Vec::new();
    for (path, contents) in files.iter() {
        if path.starts_with(&folder) && path.ends_with(".rs") {
            let source = decode(contents);
            match parse_rust(path, &source) {
                Ok(syntax) => parsed.push((path.clone(), source, syntax)),
                Err(problem) if lab.is_test_source(path) => problems.push(problem),
                // Elsewhere it may be the input of a test.
                Err(_) => {}
            }
        }
    }
    let macros = Macros::defined_in(parsed.iter().map(|(_, _, syntax)| syntax));
    let mut visible = Sources::new();
    for (path, source, syntax) in &parsed {
        let mut finder = Finder {
            path,
            macros: macros.seen_from(syntax),
            cuts: Vec::new(),
            problems,
        };
        finder.look_through(&syntax.items);
        let mut cuts = finder.cuts;
        hidden.extend(cuts.iter().map(|cut| format!("\n{}", &source[cut.clone()])));
        if lab.is_test_root(path) {
            let is_left_out = |item: &&Item| matches!(item, Item::Mod(it) if left_out.iter().any(|name| it.ident == name));
            cuts.extend(syntax.items.iter().filter(is_left_out).map(extent));
        }
        visible.insert(path.clone(), cut_out(source, cuts));
    }
    orphans::remove(&mut visible, &mut hidden);

    for (path, source, _) in parsed {
        if lab.is_test_source(&path) || visible[&path] != source {
            let text = visible[&path].trim().to_string() + "\n";
            files.insert(path, text.into());
        }
    }
    orphans::remove_data(files, lab, &hidden);
    hidden
}

/// Tells whether `path` is a file or a snapshot of the test module `module`.
pub fn is_of_module(path: &str, module: &str) -> bool {
    let marks = [
        format!("parts/{module}."),
        format!("parts/{module}/"),
        format!("parts__{module}__"),
    ];
    marks.iter().any(|mark| path.contains(mark))
}

/// Removes from the `lab.toml` among `files` the weights of hidden tests, which would name them.
pub(super) fn keep_visible_weights(files: &mut Files, lab: &Lab) {
    if !lab
        .parts
        .iter()
        .flat_map(|part| part.weights.keys())
        .any(|key| is_hidden(key))
    {
        return;
    }
    let Ok(mut document) = decode(&files[&lab.file()]).parse::<toml_edit::DocumentMut>() else {
        return;
    };
    for index in 0..lab.parts.len() {
        let weights = document["part"][index].get_mut("weights");
        if let Some(weights) = weights.and_then(|it| it.as_table_like_mut()) {
            for key in lab.parts[index].weights.keys().filter(|key| is_hidden(key)) {
                weights.remove(key);
            }
            weights.fmt();
        }
    }
    files.insert(lab.file(), document.to_string().into());
}

/// Finds the hidden tests of one file.
struct Finder<'a> {
    path: &'a str,
    macros: Macros,
    cuts: Vec<Range<usize>>,
    problems: &'a mut Vec<Problem>,
}

impl Finder<'_> {
    fn look_through(&mut self, items: &[Item]) {
        for item in items {
            match item {
                Item::Fn(function) => self.look_at(function),
                Item::Mod(module) if is_hidden(&module.ident.to_string()) => {
                    self.cuts.push(extent(item))
                }
                Item::Mod(module) => module
                    .content
                    .iter()
                    .for_each(|(_, inner)| self.look_through(inner)),
                Item::Macro(call) => {
                    let (cuts, stuck) = self.macros.hidden_tests(call);
                    self.cuts.extend(cuts);
                    self.problems.extend(stuck.iter().map(|name| {
                        let text = format!(
                            "the hidden test `{name}` cannot be cut out of this macro; \
                             make it by a call of its own, inside a `mod hidden {{ … }}`"
                        );
                        Problem::at(self.path, name.span().start().line, text)
                    }));
                }
                _ => {}
            }
        }
    }

    /// Cuts a hidden function, or the hidden cases of an rstest table.
    fn look_at(&mut self, function: &ItemFn) {
        let is_case = |it: &&Attribute| {
            it.path()
                .segments
                .first()
                .is_some_and(|first| first.ident == "case")
        };
        let is_secret = |it: &Attribute| {
            let label = it.path().segments.iter().nth(1);
            is_case(&it) && label.is_some_and(|label| is_hidden(&label.ident.to_string()))
        };
        let cases = || function.attrs.iter().filter(is_case);
        if is_hidden(&function.sig.ident.to_string())
            || cases().count() > 0 && cases().all(is_secret)
        {
            return self.cuts.push(extent(function));
        }
        // The attributes just before a case, such as `#[should_panic]`, are that case's.
        for run in function.attrs.split_inclusive(|it| is_case(&it)) {
            if run.last().is_some_and(is_secret) {
                let own = run
                    .iter()
                    .rev()
                    .take_while(|it| !it.path().is_ident("rstest"));
                self.cuts.extend(own.map(extent));
            }
        }
    }
}
