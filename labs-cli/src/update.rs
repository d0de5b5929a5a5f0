//! `labs update`.

use std::path::PathBuf;

use clap::Subcommand;
use labs_student::Workspace;

use crate::exit::{Outcome, say};

#[derive(Subcommand)]
pub enum Command {
    /// Copy in the corrections from a newer handout, and keep your own work
    #[command(after_help = "Example:\n  labs update ../homework-v2.zip")]
    Update {
        /// The newer handout: its folder, or its zip
        handout: PathBuf,
    },
}

impl Command {
    pub fn run(self) -> Outcome {
        let Command::Update { handout } = self;
        say(Workspace::update(&std::env::current_dir()?, &handout)?)
    }
}
