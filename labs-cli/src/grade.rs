//! The commands that grade: `grade`, `assemble` and `gradescope`.

use std::num::NonZero;
use std::path::PathBuf;

use anyhow::{Result, anyhow};
use clap::{Args, Subcommand};
use labs_course::Course;
use labs_grading::{Folder, Grader, gradescope};

use crate::course::{BUILT_IN_COURSE, CourseChoice, Scope};
use crate::exit::{Outcome, Verdict, say};
use crate::waiting::progress_bar;

#[derive(Subcommand)]
pub enum Command {
    /// Grade a class, and write its grades, feedback and report
    #[command(after_help = "Examples:
  labs grade submissions.zip -o grades --only queens --roster class.csv
  labs grade -o grades
  labs grade late.zip -o grades --add --due 2026-10-03T23:59 --late-penalty 10

DIR keeps its class and its options, apart from --no-sandbox and --jobs. With no PATH, that class is
graded again.")]
    #[command(mut_arg("paths", |paths| paths.required(false)))]
    Grade {
        #[command(flatten)]
        class: Class,
        #[command(flatten)]
        terms: Terms,
    },
    /// Join the groups' passing parts into one workspace, and run it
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
            Command::Grade { class, terms } => {
                let folder = Folder::open(&class.output)?;
                let course = match &class.scope.course.course {
                    None if !terms.fresh => folder.course()?,
                    given => given.clone(),
                };
                say(class.with_grader(&CourseChoice { course }, |grader| {
                    terms.apply(grader)?.grade(&class.paths, &folder)
                })?)
            }
            Command::Assemble(class) => {
                let assembly = class.with_grader(&class.scope.course, |grader| {
                    grader.assemble(&class.paths, &class.output)
                })?;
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
                    "Wrote {}. It holds the solutions, so do not give it to students.",
                    output.display()
                ))
            }
        }
    }
}

#[derive(Args)]
pub struct Class {
    /// Folders, zips or .rs files; a folder of those; or a course system's download
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The folder to write into
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    #[command(flatten)]
    scope: Scope,
    /// The class list or a gradebook's export, as CSV or .xlsx; it may give groups, parts and extensions
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// Run the students' code with no sandbox, with all of your own permissions
    #[arg(long)]
    no_sandbox: bool,
    /// How many submissions to work on at once [default: one for each core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZero<usize>>,
}

#[derive(Args)]
pub struct Terms {
    /// The roster's column for these grades, where it has several
    #[arg(long, value_name = "TITLE")]
    assignment: Option<String>,
    /// Keep the submissions that are already in DIR
    #[arg(long)]
    add: bool,
    /// Start again from only what is given: forget DIR's class and options, but keep the marks
    #[arg(long, conflicts_with = "add", requires = "paths")]
    fresh: bool,
    /// The deadline, like 2026-10-03T23:59, with any offset or [Zone/Name] after it
    #[arg(long, value_name = "TIME")]
    due: Option<String>,
    /// The penalty for each day or part of a day after the deadline, in percent of the points earned
    #[arg(long, value_name = "PERCENT", value_parser = percent)]
    late_penalty: Option<f64>,
}

fn percent(text: &str) -> Result<f64, &'static str> {
    let number = text.trim_end_matches('%').trim().replace(',', ".").parse();
    number.map_err(|_| "write a number from 0 to 100")
}

impl Terms {
    fn apply<'a>(&self, mut grader: Grader<'a>) -> Result<Grader<'a>, labs_course::Error> {
        if let Some(title) = &self.assignment {
            grader = grader.assignment(title);
        }
        if self.add {
            grader = grader.adding();
        }
        if self.fresh {
            grader = grader.fresh();
        }
        if let Some(time) = &self.due {
            grader = grader.due(time)?;
        }
        if let Some(percent) = self.late_penalty {
            grader = grader.late_penalty(percent)?;
        }
        Ok(grader)
    }
}

impl Class {
    fn with_grader<T>(
        &self,
        choice: &CourseChoice,
        work: impl FnOnce(Grader) -> Result<T, labs_course::Error>,
    ) -> Result<T> {
        let course = choice.load()?;
        let progress = progress_bar("Building and testing");
        let mut grader = Grader::new(&course, &self.scope.only)?.progress(&progress);
        if let Some(path) = &choice.course {
            grader = grader.course_folder(path)?;
        }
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
        work(grader).map_err(|error| match error {
            labs_course::Error::NoSandbox(_) => {
                anyhow!(
                    "{error}, or add --no-sandbox to run that code with all of your own permissions"
                )
            }
            error => error.into(),
        })
    }
}
