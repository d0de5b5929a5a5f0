//! The commands that an instructor uses.

use std::num::NonZero;
use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, Subcommand};
use classroom::{Course, Grader, Handout, gradescope};

use crate::exit::{Outcome, Verdict, say};
use crate::waiting::progress_bar;

const BUILT_IN_COURSE: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/course.rs"));

#[derive(Subcommand)]
pub enum Command {
    /// Write a workspace for students, with every part left blank
    #[command(after_help = "Examples:\n  labs init homework knights complexity\n  \
                            labs init group-2 queens --only lower_left")]
    Init(Init),
    /// Grade a class, and write its grades, feedback and summary
    #[command(after_help = "Example:\n  labs grade submissions.zip -o grades --roster class.csv")]
    Grade(Class),
    /// Join a passing file for each part into one workspace, and run it
    #[command(after_help = "Example:\n  labs assemble groups -o joint")]
    Assemble(Class),
    /// Write an autograder to upload to Gradescope
    #[command(after_help = "Example:\n  labs gradescope -o autograder.zip --only queens")]
    Gradescope {
        /// The zip to write
        #[arg(short, long, value_name = "FILE.zip")]
        output: PathBuf,
        #[command(flatten)]
        scope: Scope,
    },
}

impl Command {
    pub fn run(self) -> Outcome {
        match self {
            Command::Init(command) => command.run(),
            Command::Grade(class) => {
                say(class.with_grader(|grader| grader.grade(&class.paths, &class.output))?)
            }
            Command::Assemble(class) => {
                let assembly =
                    class.with_grader(|grader| grader.assemble(&class.paths, &class.output))?;
                say(&assembly)?;
                Ok(Verdict::yes_if(assembly.works()))
            }
            Command::Gradescope { output, scope } => {
                let built_in = Course::from_files(BUILT_IN_COURSE)?;
                gradescope::write_autograder(
                    &scope.course.load()?,
                    &scope.only,
                    &built_in,
                    &output,
                )?;
                say(format_args!(
                    "Wrote {}. It holds the solutions, so keep it from students.",
                    output.display()
                ))
            }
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

#[derive(Args)]
pub struct Scope {
    /// Count only these labs and parts [default: all]
    #[arg(long, value_delimiter = ',', value_name = "CRATE|PART,...")]
    only: Vec<String>,
    #[command(flatten)]
    course: CourseChoice,
}

#[derive(Args)]
pub struct Class {
    /// Folders, zips or .rs files; a folder of those; or a Canvas, Moodle or Gradescope download
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The folder to write into
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    #[command(flatten)]
    scope: Scope,
    /// The class list, as CSV; it may put students in groups, and give each group its parts
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// Run the students' code unconfined, with all of your own rights
    #[arg(long)]
    no_sandbox: bool,
    /// How many submissions to work on at once [default: one for each core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZero<usize>>,
}

impl Class {
    fn with_grader<T>(
        &self,
        work: impl FnOnce(&Grader) -> Result<T, classroom::Error>,
    ) -> Result<T> {
        let course = self.scope.course.load()?;
        let progress = progress_bar("Building and testing");
        let mut grader = Grader::new(&course, &self.scope.only)?.progress(&progress);
        if let Some(roster) = &self.roster {
            grader = grader.roster(roster)?;
        }
        if let Some(jobs) = self.jobs {
            grader = grader.jobs(jobs);
        }
        if self.no_sandbox {
            grader = grader.without_sandbox();
        }
        progress(0.0);
        Ok(work(&grader)?)
    }
}
