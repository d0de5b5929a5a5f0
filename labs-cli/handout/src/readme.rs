//! The page at the top of a handout, which tells a student how to begin.

use labs_course::{Course, Lab, Part};

/// The name of that page. The course's own README keeps its name.
pub fn readme_file(course: &Course) -> &'static str {
    match course.files.contains_key("README.md") {
        true => "LABS.md",
        false => "README.md",
    }
}

/// The page for a workspace in which `assigned` are to be written. It mentions only what they have.
pub fn readme(course: &Course, assigned: &[&Part]) -> String {
    let labs = course.labs_of(assigned);
    let has_sheet = |lab: &Lab| course.files.contains_key(&lab.path("README.md"));
    let mut text = String::from("# Your labs\n\n");
    text += match labs.iter().any(|lab| has_sheet(lab)) {
        true => "Read each lab's sheet, and write the parts listed under it.",
        false => "Write the parts that are listed below.",
    };
    text += " Until you do, their tests fail;\nnothing is wrong with your setup.\n";
    for lab in &labs {
        text += &format!("\n## {}\n\n", lab.title);
        if has_sheet(lab) {
            text += &format!("Sheet: [{0}]({0}). ", lab.path("README.md"));
        }
        text += &format!("Test it with `cargo test -p {}`.\n\n", lab.name);
        for part in assigned.iter().filter(|part| part.lab == lab.name) {
            text += &format!("- {}\n", files_in_words(course, part));
        }
        if !lab.crates.is_empty() {
            let lines = lab
                .crates
                .iter()
                .map(|(name, source)| format!("{name} = {source}\n"));
            text += &format!(
                "\nYou may add these to the `[dependencies]` of `{}`, and no others:\n\n```toml\n{}```\n",
                lab.manifest_file(),
                lines.collect::<String>()
            );
        }
    }

    let lacks = [
        (
            "| `labs hint",
            assigned.iter().all(|part| part.hints.is_empty()),
        ),
        (
            "| `labs trace",
            labs.iter().all(|lab| lab.traces.is_empty()),
        ),
    ];
    let is_of_use = |line: &&str| {
        !lacks
            .iter()
            .any(|(start, lacks)| *lacks && line.starts_with(start))
    };
    text.extend(
        include_str!("commands.md")
            .split_inclusive('\n')
            .filter(is_of_use),
    );

    let mut graded = vec!["your parts", "the modules that you add for them"];
    if !course.questions_for(assigned).is_empty() {
        graded.push("`ANSWERS.md`");
    }
    if labs.iter().any(|lab| lab.own_tests) {
        graded.push("`tests/mine.rs`");
    }
    let last = graded.pop().unwrap_or_default();
    let others = graded.join(", ");
    text + &format!(
        "\nGrading uses {others} and {last}.\nA change to any other file has no effect there.\n"
    )
}

fn files_in_words(course: &Course, part: &Part) -> String {
    let sources = course.sources(part);
    if sources.len() > 1 && part.has_the_usual_files() {
        return format!("`{}`, and its modules in `{}`", part.file(), part.folder());
    }
    Vec::from_iter(sources.keys().map(|path| format!("`{path}`"))).join(", ")
}

/// The name that the page has in a `handout`.
pub fn page_of(handout: &Course) -> &'static str {
    let has_it = handout.files.contains_key("LABS.md");
    if has_it { "LABS.md" } else { "README.md" }
}
