//! The commands that prepare a course: `init` and `audit`.

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use anyhow::anyhow;
use clap::{Args, Subcommand};
use labs_handout::Handout;

use crate::course::CourseChoice;
use crate::exit::{Outcome, Verdict, remark, say};

#[derive(Subcommand)]
pub enum Command {
    /// Write a workspace for students, with every part left blank
    #[command(after_help = "Examples:\n  labs init homework knights complexity\n  \
                            labs init group-2 queens --only lower_left")]
    Init(Init),
    /// Check a course before you hand it out
    ///
    /// The solutions must pass, the starters must earn nothing, and no answer may leak.
    #[command(after_help = "Example:\n  labs audit --course my-course")]
    Audit {
        #[command(flatten)]
        course: CourseChoice,
        /// Run the course's tests with no sandbox, as `grade --no-sandbox` does
        #[arg(long)]
        no_sandbox: bool,
    },
}

impl Command {
    pub fn run(self) -> Outcome {
        match self {
            Command::Init(command) => command.run(),
            Command::Audit { course, no_sandbox } => audit(&course, !no_sandbox),
        }
    }
}

#[derive(Args)]
pub struct Init {
    /// A new or empty folder
    dir: PathBuf,
    /// The labs to hand out, along with those that they use [default: all]
    #[arg(value_name = "CRATE")]
    labs: Vec<String>,
    /// Assign only these parts
    #[arg(long, value_delimiter = ',', value_name = "PART,...")]
    only: Vec<String>,
    /// Hand out the solutions of these parts
    #[arg(long, value_delimiter = ',', value_name = "PART,...")]
    solved: Vec<String>,
    #[command(flatten)]
    course: CourseChoice,
}

impl Init {
    fn run(self) -> Outcome {
        let course = self.course.load()?;
        let handout =
            Handout::new(&course, &self.labs, &self.only, &self.solved).map_err(with_flags)?;
        handout.write(&self.dir)?;
        let (dir, parts) = (self.dir.display(), handout.assigned().join(", "));
        if let Some(folder) = &self.course.course {
            remark(format_args!(
                "Nothing has been compiled. Before you hand this out, check the course with \
                 `labs audit --course {}`.",
                folder.display()
            ));
        }
        say(format_args!(
            "Wrote {dir}. Its {} tells a student how to begin.\nAssigned: {parts}",
            labs_handout::readme_file(&course)
        ))
    }
}

fn with_flags(error: labs_course::Error) -> anyhow::Error {
    match &error {
        labs_course::Error::UnmetNeeds { missing, .. } => anyhow!(
            "{error}; add it to --only, or hand it out with --solved {}",
            missing.join(",")
        ),
        _ => error.into(),
    }
}

fn audit(choice: &CourseChoice, sandboxed: bool) -> Outcome {
    let progress = |stage: &str| {
        if io::stderr().is_terminal() {
            remark(format_args!("{stage}..."));
        }
    };
    let problems = match choice.load() {
        Ok(course) => labs_grading::audit(&course, sandboxed, &progress)?,
        // A `lab.toml` that cannot be read is a fault of the course, not of the command.
        Err(error) if matches!(error.downcast_ref(), Some(labs_course::Error::File { file, .. }) if file.contains("lab.toml")) =>
        {
            say(format_args!(
                "{error}\n\nThe audit failed. Fix that, and run it again to check the rest."
            ))?;
            return Ok(Verdict::No);
        }
        Err(error) => return Err(error),
    };
    let count = match problems.len() {
        0 => {
            return say(
                "The audit passed: the solutions pass, the starters add no warnings and earn \
                 nothing, and no solution or hidden test is handed out.",
            );
        }
        1 => "1 problem".into(),
        many => format!("{many} problems"),
    };
    say(format_args!(
        "{}\n\nThe audit failed: the course has {count}.",
        problems.join("\n")
    ))?;
    Ok(Verdict::No)
}
