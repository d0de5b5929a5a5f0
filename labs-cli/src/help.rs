//! The layout of `labs --help`, which groups the commands by who uses them.

use clap::Command;

/// Each heading, with its commands in the order in which one needs them.
const GROUPS: [(&str, &str); 3] = [
    ("For students", "check hint trace reset update print submit"),
    (
        "For instructors",
        "audit init grade similar unpack assemble gradescope",
    ),
    ("For the curious", "knights queens complexity"),
];

/// Gives `labs` a help page with a list for each group that this build has, and one for the rest.
pub fn grouped(labs: Command) -> Command {
    let mut rest = Vec::from_iter(labs.get_subcommands());
    let mut lists = String::new();
    for (title, names) in GROUPS {
        let commands = names.split(' ').filter_map(|name| {
            let index = rest.iter().position(|command| command.get_name() == name)?;
            Some(rest.remove(index))
        });
        lists += &list(&labs, title, &Vec::from_iter(commands));
    }
    lists += &list(&labs, "Other commands", &rest);
    let options = heading(&labs, "Options");
    labs.help_template(format!(
        "{{about-with-newline}}\n{{usage-heading}} {{usage}}\n\n{lists}{options}{{options}}{{after-help}}"
    ))
}

/// Clap lays out only one list of commands on a page, so each list is the help of its own page.
fn list(labs: &Command, title: &str, commands: &[&Command]) -> String {
    if commands.is_empty() {
        return String::new();
    }
    let in_order = |(index, &command): (usize, &&Command)| command.clone().display_order(index);
    let mut page = Command::new("labs")
        .subcommands(commands.iter().enumerate().map(in_order))
        .disable_help_subcommand(true)
        .help_template("{subcommands}");
    format!("{}{}\n", heading(labs, title), page.render_help().ansi())
}

fn heading(labs: &Command, title: &str) -> String {
    let style = labs.get_styles().get_header();
    format!("{style}{title}:{style:#}\n")
}
