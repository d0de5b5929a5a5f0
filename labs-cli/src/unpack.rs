//! `labs unpack`.

use std::path::PathBuf;

use clap::Subcommand;
use labs_grading::Grader;

use crate::course::Scope;
use crate::exit::{Outcome, say, warn};

#[derive(Subcommand)]
pub enum Command {
    /// Write each submission as a workspace, for `cargo test -p`
    #[command(after_help = "Example:\n  labs unpack submissions.zip -o work --only queens")]
    Unpack {
        /// Folders, zips or .rs files; a folder of those; or a course system's download
        #[arg(required = true, value_name = "PATH")]
        paths: Vec<PathBuf>,
        /// A new or empty folder
        #[arg(short, long, value_name = "DIR")]
        output: PathBuf,
        #[command(flatten)]
        scope: Scope,
    },
}

impl Command {
    pub fn run(self) -> Outcome {
        let Command::Unpack {
            paths,
            output,
            scope,
        } = self;
        let course = scope.course.load()?;
        let unpacked = Grader::new(&course, &scope.only)?.unpack(&paths, &output)?;
        warn(&unpacked.notes);
        let workspaces = match unpacked.folders.len() {
            1 => "1 workspace".into(),
            many => format!("{many} workspaces"),
        };
        say(format_args!(
            "Wrote {workspaces} into {}. In each, run `cargo test --no-fail-fast -p {}`.\n\
             That runs the students' code with no sandbox. The hidden tests are there, so do not give these to students.",
            output.display(),
            unpacked.labs.last().map_or("CRATE", String::as_str)
        ))
    }
}
