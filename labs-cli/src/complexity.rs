//! `labs complexity`.

use std::path::PathBuf;

use anyhow::{Context, ensure};
use clap::{Args, Subcommand};
use complexity_analyzer::{self as analyzer, Analysis, Point, answers};

use crate::exit::{Outcome, Verdict};
use crate::output::{Output, TextJsonOrSvg, TextListOrJson};

const ANALYZE_EXAMPLES: &str = "\
Examples:
  labs complexity analyze loop.c --at 10,1000,10^12
  echo 'for (i = 1; i < n; i *= 2) sum++;' | labs complexity analyze -
  labs complexity analyze loop.py -o growth.svg

It reads C, C++, Java, JavaScript, TypeScript, Python, Rust and textbook pseudocode.

Exit codes: 0 a running time or a proof that it never ends, 2 unreadable text, 3 unknown.";

#[derive(Subcommand)]
pub enum Command {
    /// Give the counts and growth classes of the homework's three fragments
    #[command(after_help = "Example:\n  labs complexity answers")]
    Answers(Output<TextListOrJson>),
    /// Prove the running time of pasted code, pseudocode or a recurrence
    #[command(after_help = ANALYZE_EXAMPLES)]
    Analyze(Analyze),
    /// Write questions on running time, with a proved key, for practice or an exam
    #[command(after_help = crate::quiz::EXAMPLES)]
    Quiz(crate::quiz::Command),
}

#[derive(Args)]
pub struct Analyze {
    /// The code, as pasted; - is standard input
    file: PathBuf,
    /// The sizes to give exact counts at, such as 1000 or 10^12; 10x20 gives n = 10 and m = 20
    #[arg(
        long,
        value_name = "N,N,…",
        value_delimiter = ',',
        default_value = "10,100,1000",
        allow_negative_numbers = true
    )]
    at: Vec<Point>,
    #[command(flatten)]
    output: Output<TextJsonOrSvg>,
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
            Command::Analyze(command) => command.run(),
            Command::Quiz(command) => command.run(),
        }
    }
}

impl Analyze {
    fn run(self) -> Outcome {
        let write = match self.output.format()? {
            TextJsonOrSvg::Text => Analysis::write_text,
            TextJsonOrSvg::Json => Analysis::write_json,
            TextJsonOrSvg::Svg => Analysis::write_svg,
        };
        let text = labs_files::text::read(&self.file, analyzer::MAX_BYTES as u64)?;
        let name = || {
            if self.file.as_os_str() == "-" {
                "standard input".into()
            } else {
                self.file.display().to_string()
            }
        };
        let analysis = analyzer::analyze(&text).with_context(name)?;
        for point in &self.at {
            let sizes = analysis.dimensions();
            ensure!(
                [1, sizes].contains(&point.dimensions()),
                "--at {point} gives {} sizes, but the fragment has {sizes}",
                point.dimensions()
            );
        }
        self.output
            .write(|out| Ok(write(&analysis, out, &self.at)?))?;
        Ok(match analysis.verdict() {
            analyzer::Verdict::Ends | analyzer::Verdict::Diverges => Verdict::Answer,
            analyzer::Verdict::Unknown => Verdict::Unknown,
        })
    }
}
