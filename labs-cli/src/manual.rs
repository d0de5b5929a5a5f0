//! The commands that describe `labs` itself: `completions` and `manual`.

use std::io::{self, Write};

use clap::Subcommand;
use clap_complete::Shell;
use clap_mangen::Man;

use crate::exit::{Outcome, Verdict};

#[derive(Subcommand)]
pub enum Command {
    /// Write the script that lets a shell complete these commands
    #[command(after_help = "Example:\n  labs completions bash > labs.bash")]
    Completions {
        /// The shell that you use
        shell: Shell,
    },
    /// Write the manual page, for `man`
    #[command(after_help = "Example:\n  labs manual > labs.1")]
    Manual,
}

impl Command {
    pub fn run(self, labs: clap::Command) -> Outcome {
        let mut labs = labs.disable_help_subcommand(true);
        let mut text = Vec::new();
        match self {
            Command::Completions { shell } => {
                clap_complete::generate(shell, &mut labs, "labs", &mut text)
            }
            Command::Manual => {
                labs.build();
                // The whole of `Man::render` would point to a page for each command.
                let man = Man::new(labs.clone());
                man.render_title(&mut text)?;
                man.render_name_section(&mut text)?;
                man.render_synopsis_section(&mut text)?;
                man.render_options_section(&mut text)?;
                man.render_extra_section(&mut text)?;
                describe_commands(&labs, &mut text)?;
            }
        }
        io::stdout().write_all(&text)?;
        Ok(Verdict::Answer)
    }
}

/// Adds a section for each command, so that one page holds them all.
fn describe_commands(parent: &clap::Command, page: &mut Vec<u8>) -> io::Result<()> {
    for command in parent.get_subcommands() {
        if command.has_subcommands() {
            describe_commands(command, page)?;
            continue;
        }
        let mut help = command.clone().term_width(72);
        writeln!(
            page,
            ".SH \"{}\"\n.nf",
            command.get_bin_name().unwrap_or_default().to_uppercase()
        )?;
        for line in help.render_long_help().to_string().lines() {
            writeln!(page, "\\&{}", line.replace('\\', "\\e").replace('-', "\\-"))?;
        }
        writeln!(page, ".fi")?;
    }
    Ok(())
}
