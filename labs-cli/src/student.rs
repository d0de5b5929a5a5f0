//! The commands that a student uses: `check`, `hint`, `reset`, `print` and `submit`.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::{Args, Subcommand, ValueEnum};
use labs_document::Paper;
use labs_student::{Cover, Event, Report, Workspace};

use crate::exit::{Outcome, Verdict, remark, say, warn};
use crate::output::{Output, TextOrJson};
use crate::waiting::{parse_duration, spinner};

const BUILDING: &str = "Building and testing; the first time takes a minute";

#[derive(Subcommand)]
pub enum Command {
    /// Show how each part of your labs stands, and what to do next
    #[command(after_help = "Examples:\n  labs check\n  labs check get_neighbor --watch")]
    Check(Check),
    /// Give a hint for a part, and a stronger one each time
    #[command(after_help = "Example:\n  labs hint get_neighbor")]
    Hint {
        /// The part, as `labs check` names it
        part: String,
    },
    /// Put the starter of a part back, and keep a copy of your version
    #[command(after_help = "Example:\n  labs reset get_neighbor")]
    Reset {
        /// The part, or the path of any other file that was handed out
        part: String,
    },
    /// Print what you must turn in, as text, Markdown or PDF
    #[command(after_help = "Example:\n  labs print knights --name \"Your Name\" -o knights.pdf")]
    Print {
        #[command(flatten)]
        work: Work,
        #[command(flatten)]
        output: Output<PrintFormat>,
    },
    /// Pack your work and its printout into one zip to hand in
    #[command(after_help = "Example:\n  labs submit --name \"Your Name\" --name \"Your Partner\"")]
    #[command(mut_arg("partners", |name| name.required(true)))]
    Submit {
        #[command(flatten)]
        work: Work,
        /// The zip to write [default: at the top of the workspace, named for the labs and partners]
        #[arg(short, long, value_name = "FILE.zip")]
        output: Option<PathBuf>,
    },
}

#[derive(Args)]
pub struct Check {
    /// The labs or parts to check [default: all of yours]
    #[arg(value_name = "CRATE|PART")]
    names: Vec<String>,
    /// Check again on every save, until Ctrl+C
    #[arg(long, conflicts_with = "output")]
    watch: bool,
    #[command(flatten)]
    output: Output<TextOrJson>,
}

#[derive(Args)]
pub struct Work {
    /// The labs or parts to include [default: all of yours]
    #[arg(value_name = "CRATE|PART")]
    names: Vec<String>,
    /// A partner's name; give it once for each
    #[arg(long = "name", value_name = "NAME")]
    partners: Vec<String>,
    /// The date to print [default: today]
    #[arg(long)]
    date: Option<String>,
    /// The paper of the PDF
    #[arg(long, value_enum, ignore_case = true, default_value = "letter")]
    paper: PaperName,
    /// How long your code may take to produce each output
    #[arg(long, value_parser = parse_duration, default_value = "30s", value_name = "TIME")]
    time_limit: Duration,
}

#[derive(Clone, Copy, ValueEnum)]
enum PaperName {
    Letter,
    A4,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum PrintFormat {
    Text,
    #[value(alias = "md")]
    Markdown,
    Pdf,
}

impl Command {
    pub fn run(self) -> Outcome {
        let workspace = Workspace::around(&std::env::current_dir()?)?;
        match self {
            Command::Check(check) => check.run(&workspace),
            Command::Hint { part } => say(workspace.hint(&part)?),
            Command::Reset { part } => say(workspace.reset(&part)?),
            Command::Print { work, output } => work.print(&workspace, &output),
            Command::Submit { work, output } => {
                let is_named = work.partners.iter().any(|name| !name.trim().is_empty());
                ensure!(is_named, "a name is empty; give each partner's with --name");
                let busy = spinner(BUILDING);
                let (cover, path) = (work.cover()?, output.as_deref());
                let receipt =
                    workspace.submit(&work.names, &cover, work.paper(), work.time_limit, path)?;
                drop(busy);
                warn(receipt.warnings());
                say(receipt)
            }
        }
    }
}

impl Check {
    fn run(self, workspace: &Workspace) -> Outcome {
        let format = self.output.format()?;
        let colour = self.output.file().is_none() && console::colors_enabled();
        let write = |out: &mut dyn Write, report: &Report| {
            warn(report.warnings());
            match format {
                TextOrJson::Text => report.write_text(out, colour),
                TextOrJson::Json => report.write_json(out),
            }
        };
        let mut busy = Some(spinner(BUILDING));
        if !self.watch {
            let report = workspace.check(&self.names)?;
            drop(busy);
            self.output.write(|out| Ok(write(out, &report)?))?;
            return Ok(Verdict::yes_if(report.all_passed()));
        }

        let mut activity = BUILDING;
        let Err(error) = workspace.watch(&self.names, &mut |event| {
            busy = None;
            // The last result stays on the screen until there is a new one.
            if io::stdout().is_terminal() && !matches!(event, Event::Checking) {
                console::Term::stdout().clear_screen()?;
            }
            match event {
                Event::Checked(report) => write(&mut io::stdout(), report)?,
                Event::Stuck(error) => remark(format_args!("error: {error}")),
                _ => busy = Some(spinner(std::mem::replace(&mut activity, "Checking again"))),
            }
            if busy.is_none() {
                remark("\nWatching for saves. Ctrl+C stops.");
            }
            Ok(())
        });
        Err(error.into())
    }
}

impl Work {
    fn cover(&self) -> Result<Cover> {
        Ok(Cover::new(&self.partners, self.date.as_deref())?)
    }

    fn paper(&self) -> Paper {
        match self.paper {
            PaperName::Letter => Paper::Letter,
            PaperName::A4 => Paper::A4,
        }
    }

    fn print(&self, workspace: &Workspace, output: &Output<PrintFormat>) -> Result<Verdict> {
        let format = output.format()?;
        let on_screen = output.file().is_none() && io::stdout().is_terminal();
        ensure!(
            !(on_screen && format == PrintFormat::Pdf),
            "a PDF needs a file; add -o work.pdf"
        );

        let busy = spinner(BUILDING);
        let printout = workspace.printout(&self.names, &self.cover()?, self.time_limit)?;
        drop(busy);
        let bytes = match format {
            PrintFormat::Text => printout.document().to_text().into_bytes(),
            PrintFormat::Markdown => printout.document().to_markdown().into_bytes(),
            PrintFormat::Pdf => {
                let pdf = printout.document().to_pdf(self.paper())?;
                warn(pdf.warnings());
                warn(
                    self.partners
                        .is_empty()
                        .then_some("the PDF has no name on it; add --name"),
                );
                pdf.into_bytes()
            }
        };
        output.write(|out| Ok(out.write_all(&bytes)?))?;
        for gap in printout.gaps() {
            remark(format_args!("unfinished: {gap}"));
        }
        Ok(Verdict::Answer)
    }
}
