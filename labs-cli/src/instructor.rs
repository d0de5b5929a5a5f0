//! The commands that an instructor uses.

use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, Subcommand};
use classroom::{Course, Handout};

use crate::exit::{Outcome, say};

const BUILT_IN_COURSE: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/course.rs"));

#[derive(Subcommand)]
pub enum Command {
    /// Write a workspace for students, with every part left blank
    #[command(after_help = "Examples:\n  labs init homework knights complexity\n  \
                            labs init group-2 queens --only lower_left")]
    Init(Init),
}

impl Command {
    pub fn run(self) -> Outcome {
        match self {
            Command::Init(command) => command.run(),
        }
    }
}

#[derive(Args)]
struct CourseChoice {
    /// Use the solved course in this folder, instead of the one built in
    #[arg(long, value_name = "DIR")]
    course: Option<PathBuf>,
}

impl CourseChoice {
    fn load(&self) -> Result<Course> {
        Ok(self
            .course
            .as_deref()
            .map_or_else(|| Course::from_files(BUILT_IN_COURSE), Course::open)?)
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
        let handout = Handout::new(&course, &self.labs, &self.only, &self.solved)?;
        handout.write(&self.dir)?;
        let (dir, parts) = (self.dir.display(), handout.assigned().join(", "));
        say(format_args!(
            "Wrote {dir}. Its README.md tells a student how to begin.\nAssigned: {parts}"
        ))
    }
}
