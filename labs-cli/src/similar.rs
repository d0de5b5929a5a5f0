//! `labs similar`.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use labs_grading::Grader;

use crate::course::Scope;
use crate::exit::{Outcome, Verdict, remark};
use crate::output::{Output, TextJsonOrHtml};
use crate::waiting::spinner;

#[derive(Subcommand)]
pub enum Command {
    /// List pairs of submissions that are similar
    #[command(after_help = "Example:\n  labs similar submissions.zip -o similar.html")]
    Similar(Similar),
}

#[derive(Args)]
pub struct Similar {
    /// Folders, zips or .rs files; a folder of those; or a course system's download
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    scope: Scope,
    /// The class list, if it says who worked together
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    #[command(flatten)]
    output: Output<TextJsonOrHtml>,
}

impl Command {
    pub fn run(self) -> Outcome {
        let Command::Similar(command) = self;
        let (format, course) = (command.output.format()?, command.scope.course.load()?);
        let mut grader = Grader::new(&course, &command.scope.only)?;
        if let Some(roster) = &command.roster {
            grader = grader.roster(roster)?;
        }
        let busy = spinner("Comparing");
        let comparison = grader.similar(&command.paths)?;
        drop(busy);
        let text = match format {
            TextJsonOrHtml::Text => comparison.to_string(),
            TextJsonOrHtml::Json => comparison.to_json() + "\n",
            TextJsonOrHtml::Html => comparison.to_html(),
        };
        command.output.write(|out| Ok(write!(out, "{text}")?))?;
        if command.output.file().is_some() {
            remark(comparison.headline());
        } else if format == TextJsonOrHtml::Text && !comparison.pairs().is_empty() {
            remark("To see them side by side, add -o similar.html.");
        }
        comparison.notes().iter().for_each(remark);
        Ok(Verdict::Answer)
    }
}
