//! The `labs` command: its arguments, and which library each one goes to.

#[cfg(feature = "instructor")]
mod complexity;
#[cfg(feature = "instructor")]
mod course;
mod exit;
#[cfg(feature = "instructor")]
mod flags;
#[cfg(feature = "instructor")]
mod grade;
mod guard;
#[cfg(feature = "instructor")]
mod handout;
mod help;
#[cfg(feature = "instructor")]
mod knights;
mod manual;
#[cfg(feature = "instructor")]
mod memory;
mod output;
#[cfg(feature = "instructor")]
mod queens;
#[cfg(feature = "instructor")]
mod quiz;
#[cfg(feature = "instructor")]
mod similar;
mod student;
#[cfg(feature = "instructor")]
mod time_limit;
mod trace;
#[cfg(feature = "instructor")]
mod unpack;
mod update;
mod waiting;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use labs_student::Workspace;

/// Three classic course labs, and the tool that runs a course on them
#[derive(Parser)]
#[command(name = "labs", version, after_help = AFTER_HELP)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

const AFTER_HELP: &str = "\
In the folder that your course handed out, `labs` alone opens the workbench.

Examples:
  labs
  labs check

Exit codes: 0 success, 1 the answer is no, 2 bad input, 3 no answer in time.";

#[derive(Subcommand)]
enum Command {
    #[command(flatten)]
    Student(student::Command),
    #[command(flatten)]
    Trace(trace::Command),
    #[command(flatten)]
    Update(update::Command),
    #[cfg(feature = "instructor")]
    #[command(flatten)]
    Handout(handout::Command),
    #[cfg(feature = "instructor")]
    #[command(flatten)]
    Grade(grade::Command),
    #[cfg(feature = "instructor")]
    #[command(flatten)]
    Unpack(unpack::Command),
    #[cfg(feature = "instructor")]
    #[command(flatten)]
    Similar(similar::Command),

    /// Find, check and draw knight's tours
    #[cfg(feature = "instructor")]
    #[command(subcommand, after_help = "Example:\n  labs knights tour 10x10")]
    Knights(knights::Command),
    /// Place, count and check queens that do not attack each other
    #[cfg(feature = "instructor")]
    #[command(subcommand, after_help = "Example:\n  labs queens solve 8")]
    Queens(queens::Command),
    /// Find the running time of code
    #[cfg(feature = "instructor")]
    #[command(subcommand, after_help = "Example:\n  labs complexity answers")]
    Complexity(complexity::Command),
    #[command(flatten)]
    Manual(manual::Command),
}

fn main() -> ExitCode {
    labs_runner::confine_if_asked();
    if std::env::args_os().len() == 1 && student::is_interactive() {
        let here = std::env::current_dir().unwrap_or_default();
        if Workspace::is_around(&here) {
            let workspace = Workspace::around(&here).map_err(Into::into);
            return exit::code(workspace.and_then(|it| student::workbench(it, &[])));
        }
    }
    let matches = help::grouped(Arguments::command()).get_matches();
    let arguments = Arguments::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    if let Err(refusal) = guard::check(&matches) {
        return exit::code(Err(refusal));
    }
    exit::code(match arguments.command {
        Command::Student(command) => command.run(),
        Command::Trace(command) => command.run(),
        Command::Update(command) => command.run(),
        #[cfg(feature = "instructor")]
        Command::Handout(command) => command.run(),
        #[cfg(feature = "instructor")]
        Command::Grade(command) => command.run(),
        #[cfg(feature = "instructor")]
        Command::Unpack(command) => command.run(),
        #[cfg(feature = "instructor")]
        Command::Similar(command) => command.run(),

        #[cfg(feature = "instructor")]
        Command::Knights(command) => command.run(),
        #[cfg(feature = "instructor")]
        Command::Queens(command) => command.run(),
        #[cfg(feature = "instructor")]
        Command::Complexity(command) => command.run(),
        Command::Manual(command) => command.run(Arguments::command()),
    })
}
