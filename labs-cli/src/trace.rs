//! `labs trace`.

use std::time::Duration;

use clap::Subcommand;
use labs_student::trace::Ending;
use labs_student::{TraceRequest, Workspace};
use search_replay::{Conclusion, Search};

use crate::exit::{Outcome, Verdict, remark};
use crate::output::{Output, TextJsonOrHtml};
use crate::waiting::{parse_duration, spinner};

/// The same as the default of `--time-limit`.
const USUAL_TIME_LIMIT: Duration = Duration::from_secs(10);

const EXAMPLES: &str = "\
Examples:
  labs trace knights_tour 5x5
  labs trace knights_tour 3x8 -o replay.html
  labs trace lower_left 8
  labs trace odometer 4 knight

Exit codes: 0 nothing went wrong, 1 a wrong step, 2 nothing to trace, 3 stopped with no wrong step.";

#[derive(Subcommand)]
pub enum Command {
    /// Replay your search, and name the first step at which it went wrong
    #[command(after_help = EXAMPLES)]
    Trace {
        /// The part, as `labs check` names it
        part: String,
        /// The board, such as 5x6 or 8; for the odometer, then queen, knight or plain
        #[arg(value_name = "ARGUMENT")]
        arguments: Vec<String>,
        /// How much processor time your search may take
        #[arg(long, value_parser = parse_duration, default_value = "10s", value_name = "TIME")]
        time_limit: Duration,
        #[command(flatten)]
        output: Output<TextJsonOrHtml>,
    },
}

impl Command {
    pub fn run(self) -> Outcome {
        let Command::Trace {
            part,
            arguments,
            time_limit,
            output,
        } = self;
        let workspace = Workspace::around(&std::env::current_dir()?)?;
        let format = output.format()?;
        let tracer = workspace.tracer(&part)?;
        let search = Search::new(tracer.name(), &arguments)?;

        let busy = spinner("Building and tracing; the first time takes a minute");
        let recording = tracer.record(&search.arguments(), time_limit, &|| false)?;
        let ran_out_of_time = recording.ending == Ending::OutOfTime;
        let replay = search.replay(&recording.text, translate(recording.ending))?;
        drop(busy);

        output.write(|out| {
            Ok(match format {
                TextJsonOrHtml::Text => replay.write_text(out),
                TextJsonOrHtml::Json => replay.write_json(out),
                TextJsonOrHtml::Html => replay.write_html(out),
            }?)
        })?;
        match (format, output.file()) {
            (TextJsonOrHtml::Html, Some(path)) => remark(format_args!(
                "{}\nOpen {} in a browser to step through the search.",
                replay.verdict(),
                path.display()
            )),
            (TextJsonOrHtml::Text, None) => remark("\nAdd -o replay.html to step through it."),
            _ => {}
        }
        if ran_out_of_time && replay.conclusion() == Conclusion::Unfinished {
            remark("It ran out of time; to allow more time, use --time-limit.");
        }
        Ok(match replay.conclusion() {
            Conclusion::Right => Verdict::Answer,
            Conclusion::Wrong => Verdict::No,
            Conclusion::Unfinished => Verdict::Unknown,
        })
    }
}

/// Traces the case that has failed in the workbench, and opens its replay in a browser.
pub fn for_workbench(request: TraceRequest) -> anyhow::Result<String> {
    let tracer = request.workspace.tracer(request.part)?;
    let search = Search::for_failure(tracer.name(), request.failure)?;
    let recording = tracer.record(&search.arguments(), USUAL_TIME_LIMIT, request.interrupt)?;
    let replay = search.replay(&recording.text, translate(recording.ending))?;
    let (mut text, mut page) = (Vec::new(), Vec::new());
    replay.write_text(&mut text)?;
    replay.write_html(&mut page)?;
    labs_files::write(request.page, page)?;

    // Where no browser opens, as over SSH, the path is still there to be read.
    let _ = match std::env::var("BROWSER") {
        Ok(browser) => open::with_detached(request.page, browser),
        Err(_) => open::that_detached(request.page),
    };
    let (text, page) = (String::from_utf8(text)?, request.page.display());
    Ok(format!(
        "{text}\nThe replay opens in your browser. It is the file {page}"
    ))
}

/// Neither library knows of the other.
fn translate(ending: Ending) -> search_replay::Ending {
    match ending {
        Ending::Finished => search_replay::Ending::Finished,
        Ending::OutOfTime => search_replay::Ending::OutOfTime,
        Ending::Stuck => search_replay::Ending::Stuck,
        Ending::Unwritten(place) => search_replay::Ending::Unwritten(place),
        Ending::Crashed(how) => search_replay::Ending::Crashed(how),
    }
}
