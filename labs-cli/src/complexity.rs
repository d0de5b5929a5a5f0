//! `labs complexity`.

use clap::Subcommand;
use complexity_analyzer::answers;

use crate::exit::{Outcome, Verdict};
use crate::output::{Output, TextListOrJson};

#[derive(Subcommand)]
pub enum Command {
    /// Give the counts and growth classes of the homework's three fragments
    #[command(after_help = "Example:\n  labs complexity answers")]
    Answers(Output<TextListOrJson>),
}

impl Command {
    pub fn run(self) -> Outcome {
        match self {
            Command::Answers(output) => {
                let write = match output.format()? {
                    TextListOrJson::Text => answers::write_text,
                    TextListOrJson::List => answers::write_list,
                    TextListOrJson::Json => answers::write_json,
                };
                output.write(|out| Ok(write(out)?))?;
                Ok(Verdict::Answer)
            }
        }
    }
}
