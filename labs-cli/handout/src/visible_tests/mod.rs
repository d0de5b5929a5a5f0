//! Takes out of a lab's tests those that a student must not see, or could not pass.

mod cuts;
mod data;
mod in_macros;
mod left_out;
mod matcher;
mod orphans;
#[cfg(test)]
mod tests;

use std::ops::Range;

use labs_course::source::{all_words, extent, inline_tests, items, splice};
use labs_course::{Lab, Layout, Problem, Sources, is_hidden, parse_rust};
use labs_files::Files;
use labs_files::text::decode;
use syn::{Attribute, Item, ItemFn};

use self::cuts::cut_out;
use self::in_macros::Macros;
pub(crate) use self::left_out::{drop_missing_targets, set_tests_aside};

/// Removes from `files` the hidden tests of `lab`, with their snapshots and whatever only they use,
/// and its test modules named in `left_out`. Gives the text of the hidden tests.
pub(super) fn keep_visible_tests(
    files: &mut Files,
    lab: &Lab,
    left_out: &[&str],
    problems: &mut Vec<Problem>,
) -> String {
    let layout = Layout::without_tests(files, lab);
    let is_test_code = |path: &str| layout.module_in(path).is_some_and(|it| it.is_test_code);
    let mut hidden = String::new();
    files.retain(|path, contents| {
        let is_of_tests = |inner: &&str| {
            inner.starts_with("tests/") || inner.ends_with(".snap") || is_test_code(path)
        };
        let Some(inner) = lab.inner(path).filter(is_of_tests) else {
            return true;
        };
        if is_hidden(inner) && inner.ends_with(".rs") {
            hidden += &decode(contents);
        }
        !is_hidden(inner) && !left_out.iter().any(|module| is_of_module(inner, module))
    });

    // Each is a whole file of tests, or one inline item of some other file.
    let mut pieces = Vec::new();
    for (path, contents) in files.iter() {
        if lab.is_test_source(path) || is_test_code(path) {
            let source = decode(contents);
            pieces.push((path.clone(), 0..source.len(), source));
        } else if layout.module_in(path).is_some() {
            let tests = inline_tests(&decode(contents)).into_iter();
            pieces.extend(tests.map(|test| (path.clone(), test.range, test.text)));
        }
    }
    let mut parsed = Vec::new();
    for (path, range, source) in pieces {
        match parse_rust(&path, &source) {
            Ok(syntax) => parsed.push((path, range, source, syntax)),
            Err(problem) if layout.module_in(&path).is_some() => problems.push(problem),
            // Elsewhere it may be the input of a test.
            Err(_) => {}
        }
    }
    let key = |path: &str, range: &Range<usize>| format!("{path}:{}", range.start);
    let macros = Macros::defined_in(parsed.iter().map(|(.., syntax)| syntax));
    let mut visible = Sources::new();
    // A hidden case runs the code of the table that it was cut from.
    let mut tables = String::new();
    for (path, range, source, syntax) in &parsed {
        let mut finder = Finder {
            path,
            macros: macros.seen_from(syntax),
            cuts: Vec::new(),
            problems,
        };
        finder.look_through(&syntax.items);
        let mut cuts = finder.cuts;
        hidden.extend(cuts.iter().map(|cut| format!("\n{}", &source[cut.clone()])));
        for item in items(&all_words(source)) {
            if item.inline_module().is_none()
                && cuts.iter().any(|cut| item.range().contains(&cut.start))
            {
                tables += &format!("\n{}", &source[item.range()]);
            }
        }
        if lab.is_test_root(path) {
            let is_left_out = |item: &&Item| matches!(item, Item::Mod(it) if left_out.iter().any(|name| it.ident == name));
            cuts.extend(syntax.items.iter().filter(is_left_out).map(extent));
        }
        visible.insert(key(path, range), cut_out(source, cuts));
    }
    orphans::remove(&mut visible, &mut hidden);

    for (path, range, source, _) in parsed.into_iter().rev() {
        let (whole, rest) = (decode(&files[&path]), &visible[&key(&path, &range)]);
        let text = match (range.len() == whole.len(), rest.trim()) {
            _ if *rest == source => continue,
            (true, rest) => format!("{rest}\n"),
            (false, "") => cut_out(&whole, vec![range]),
            (false, rest) => splice(&whole, vec![(range, rest.into())]),
        };
        files.insert(path, text.into());
    }
    data::remove(files, lab, &(tables + &hidden), problems);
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

/// Removes from the `lab.toml` among `files` the names of hidden tests.
pub(super) fn keep_visible_names(files: &mut Files, lab: &Lab) {
    let of_parts = lab
        .parts
        .iter()
        .flat_map(|part| part.weights.keys().chain(&part.tests));
    let names: Vec<&String> = of_parts
        .chain(lab.other_tests.keys())
        .filter(|key| is_hidden(key))
        .collect();
    let document = decode(&files[&lab.file()]).parse::<toml_edit::DocumentMut>();
    let Some(mut document) = document.ok().filter(|_| !names.is_empty()) else {
        return;
    };
    let drop_names = |item: Option<&mut toml_edit::Item>| match item {
        Some(toml_edit::Item::Value(toml_edit::Value::Array(list))) => {
            list.retain(|name| !name.as_str().is_some_and(is_hidden));
        }
        Some(item) => item.as_table_like_mut().into_iter().for_each(|table| {
            names.iter().for_each(|name| _ = table.remove(name));
            table.fmt();
        }),
        None => {}
    };
    drop_names(document.get_mut("other_tests"));
    for (index, part) in lab.parts.iter().enumerate() {
        for (key, is_there) in [
            ("weights", !part.weights.is_empty()),
            ("tests", !part.tests.is_empty()),
        ] {
            drop_names(is_there.then(|| &mut document["part"][index][key]));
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
                             define it in a separate macro call, inside a `mod hidden {{ … }}`"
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
