//! The commands that a student uses: `check`, `hint`, `reset`, `print` and `submit`.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::{Args, Subcommand, ValueEnum};
use labs_document::Paper;
use labs_student::{Cover, Report, Workspace};

use crate::exit::{Outcome, Verdict, remark, say, warn};
use crate::output::{Output, TextOrJson};
use crate::waiting::{parse_duration, spinner};

const BUILDING: &str = "Building and testing; the first time takes a minute";

#[derive(Subcommand)]
pub enum Command {
    /// Show the status of each part of your labs, and what to do next
    #[command(after_help = "Examples:\n  labs check\n  labs check get_neighbor --watch")]
    #[command(aliases = ["test", "verify", "status"])]
    Check(Check),
    /// Give a hint for a part, and a stronger one each time
    #[command(after_help = "Examples:\n  labs hint\n  labs hint get_neighbor")]
    Hint {
        /// The part, as `labs check` names it, or its lab [default: the one you are working on]
        part: Option<String>,
    },
    /// Put the starter of a part back, and keep a copy of your version
    #[command(after_help = "Example:\n  labs reset get_neighbor")]
    Reset {
        /// The part, or the path of any other file that was handed out
        part: String,
    },
    /// Print what you must hand in, as text, Markdown or PDF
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
    /// Check again on every save; on a terminal, this opens the workbench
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
    /// Your name; repeat the flag for each partner
    #[arg(long = "name", value_name = "NAME")]
    partners: Vec<String>,
    /// The date to print [default: today]
    #[arg(long)]
    date: Option<String>,
    /// The paper size of the PDF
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
            Command::Check(check) => check.run(workspace),
            Command::Hint { part } => {
                let busy = spinner(BUILDING);
                let hints = workspace.hint(part.as_deref())?;
                drop(busy);
                say(hints)
            }
            Command::Reset { part } => say(workspace.reset(&part)?),
            Command::Print { work, output } => work.print(&workspace, &output),
            Command::Submit { work, output } => {
                let is_named = work.partners.iter().any(|name| !name.trim().is_empty());
                ensure!(
                    is_named,
                    "a name is empty; give the name of each partner with --name"
                );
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

/// Tells whether somebody sits at a terminal that can show the workbench.
pub fn is_interactive() -> bool {
    let is_dumb = std::env::var_os("TERM").is_some_and(|name| name == "dumb");
    io::stdin().is_terminal() && io::stdout().is_terminal() && !is_dumb
}

pub fn workbench(workspace: Workspace, names: &[String]) -> Outcome {
    workspace.workbench(names, console::colors_enabled(), |request| {
        crate::trace::for_workbench(request).map_err(|error| format!("{error:#}"))
    })?;
    Ok(Verdict::Answer)
}

impl Check {
    fn run(self, workspace: Workspace) -> Outcome {
        let format = self.output.format()?;
        if self.watch && format == TextOrJson::Text && is_interactive() {
            return workbench(workspace, &self.names);
        }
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

        workspace.watch(&self.names, &mut |result| {
            busy = None;
            match result {
                Ok(report) => write(&mut io::stdout(), report)?,
                Err(error) => remark(format_args!("error: {error}")),
            }
            remark("\nWatching for saves. Ctrl+C stops.");
            Ok(())
        })?;
        Ok(Verdict::Answer)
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
