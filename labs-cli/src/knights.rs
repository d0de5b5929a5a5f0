//! `labs knights`.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use board_diagram::{ArgumentError, parse_size, parse_square};
use clap::{Args, Subcommand, ValueEnum};
use knights::{Board, Location, obstacle};
use knights_engine::Ending::{Closed, Open};
use knights_engine::largest::{self, Experiment};
use knights_engine::output::{Format, write_neighbors, write_no_tour_json, write_step, write_tour};
use knights_engine::verify::{Hints, Origin, verify_all, write_reports};
use knights_engine::{Tour, choose_start};

use crate::exit::{GaveUp, Outcome, Verdict, remark};
use crate::flags::name_the_flag;
use crate::memory::{limit_bytes, peak_bytes};
use crate::output::{AnyFormat, Output, TextJsonOrSvg, TextOrJson};
use crate::time_limit::within;
use crate::waiting::{parse_duration, spinner};

/// Backtracking holds the whole tour, and every hop that it has yet to try, in memory.
const MOST_BACKTRACKED_SQUARES: u64 = 4_000_000;

#[derive(Subcommand)]
pub enum Command {
    /// List the squares that a knight reaches in one hop, counterclockwise
    #[command(after_help = "Example:\n  labs knights neighbors 8x8 3,3")]
    Neighbors(Neighbors),
    /// Find a path of knight's hops that visits every square once
    #[command(after_help = "Example:\n  labs knights tour 8x10 --start 3,4 --closed")]
    Tour(FindTour),
    /// Check a tour from any program, and name its first fault
    #[command(after_help = "Example:\n  labs knights verify tour.txt")]
    Verify(Verify),
    /// Estimate the largest square board that can be toured in an hour
    #[command(after_help = "Example:\n  labs knights largest --budget 1s")]
    Largest(Largest),
}

impl Command {
    pub fn run(self) -> Outcome {
        match self {
            Command::Neighbors(command) => command.run(),
            Command::Tour(command) => command.run(),
            Command::Verify(command) => command.run(),
            Command::Largest(command) => command.run(),
        }
        .map_err(name_the_flag)
    }
}

fn parse_board(text: &str) -> Result<Board, ArgumentError> {
    parse_size(text).map(|(rows, cols)| Board::new(rows, cols))
}

fn ensure_on(board: Board, at: Location) -> Result<()> {
    let corner = Location::new(board.rows() - 1, board.cols() - 1);
    ensure!(
        board.contains(at),
        "{at} is off the {board} board; choose a square from (0, 0) to {corner}"
    );
    Ok(())
}

fn format_of(output: &Output<AnyFormat>) -> Result<Format> {
    Ok(match output.format()? {
        AnyFormat::Text => Format::Text,
        AnyFormat::List => Format::List,
        AnyFormat::Json => Format::Json,
        AnyFormat::Svg => Format::Svg,
    })
}

#[derive(Args)]
pub struct Neighbors {
    /// The board: 8, or 8x10 with rows first
    #[arg(value_parser = parse_board, allow_hyphen_values = true)]
    board: Board,
    /// The knight's square: row,col counting from 0 at the top left
    #[arg(value_parser = parse_square, allow_hyphen_values = true)]
    square: Location,
    #[command(flatten)]
    output: Output<AnyFormat>,
}

impl Neighbors {
    fn run(self) -> Outcome {
        let (board, at, format) = (self.board, self.square, format_of(&self.output)?);
        ensure_on(board, at)?;
        self.output
            .write(|out| Ok(write_neighbors(out, format, board, at)?))?;
        Ok(Verdict::Answer)
    }
}

#[derive(Args)]
pub struct FindTour {
    /// The board: 8, or 8x10 with rows first; up to 1000000000 a side
    #[arg(value_parser = parse_board, allow_hyphen_values = true)]
    board: Board,
    /// The first square: row,col counting from 0 [default: 1,1, or 0,0 if no tour starts there]
    #[arg(long, value_parser = parse_square, allow_hyphen_values = true, value_name = "SQUARE")]
    start: Option<Location>,
    /// End one hop from the start
    #[arg(long)]
    closed: bool,
    /// Give only the square of this step, counting from 1
    #[arg(long, value_name = "K")]
    step: Option<u64>,
    /// How to find the tour
    #[arg(long, value_enum, default_value = "auto")]
    method: TourMethod,
    /// Give up backtracking after this long
    #[arg(long, value_parser = parse_duration, default_value = "10s", value_name = "TIME")]
    time_limit: Duration,
    #[command(flatten)]
    output: Output<AnyFormat>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum TourMethod {
    /// Backtracking up to 60x60, unless --start or --closed is given; otherwise blocks
    Auto,
    /// The lab's knights_tour
    Backtrack,
    /// Tours of small blocks, joined together; fast on any board
    Blocks,
}

impl FindTour {
    fn run(self) -> Outcome {
        let (board, format) = (self.board, format_of(&self.output)?);
        let is_homework = self.start.is_none() && !self.closed;
        ensure!(
            is_homework || self.method != TourMethod::Backtrack,
            "the lab's backtracking takes no --start or --closed; use --method blocks"
        );
        self.start.map_or(Ok(()), |start| ensure_on(board, start))?;
        let ending = if self.closed { Closed } else { Open };
        let start = match choose_start(board, self.start, ending) {
            Ok(start) => start,
            Err(reason) => {
                remark(reason);
                if format == Format::Json {
                    self.output
                        .write(|out| Ok(write_no_tour_json(out, board)?))?;
                }
                return Ok(Verdict::No);
            }
        };
        let is_easy = is_homework && Tour::suits_backtracking(board);
        let tour = match self.method {
            TourMethod::Backtrack => self.backtrack()?,
            TourMethod::Auto if is_easy => self.backtrack()?,
            _ => Tour::by_blocks(board, start, ending)?,
        };
        let busy = self.output.file().map(|_| spinner("Writing"));
        self.output.write(|out| match self.step {
            Some(step) => Ok(write_step(out, format, &tour, step)?),
            None => Ok(write_tour(out, format, &tour)?),
        })?;
        drop(busy);
        if let (None, Some(reason)) = (self.start, obstacle(board, Location::new(1, 1))) {
            remark(format_args!(
                "This tour starts at (0, 0), as none starts at (1, 1): {reason}."
            ));
        }
        Ok(Verdict::Answer)
    }

    fn backtrack(&self) -> Result<Tour> {
        let board = self.board;
        ensure!(
            board.rows() as u64 * board.cols() as u64 <= MOST_BACKTRACKED_SQUARES,
            "{board} is too large for backtracking; use at most {MOST_BACKTRACKED_SQUARES} squares, \
             or use --method blocks"
        );
        let search = move || Tour::by_backtracking(board);
        let advise = |GaveUp(why)| GaveUp(format!("{why}, or use --method blocks"));
        Ok(within(self.time_limit, search).map_err(advise)??)
    }
}

#[derive(Args)]
pub struct Verify {
    /// A numbered grid, a list of squares, chess notation or JSON; - for standard input
    file: PathBuf,
    /// The board, so that a list of any length can be checked [default: the smallest that fits]
    #[arg(long, value_parser = parse_board, allow_hyphen_values = true)]
    board: Option<Board>,
    /// Whether a grid's steps, or a list's rows and columns, count from 0 or from 1
    #[arg(long, value_name = "0|1")]
    origin: Option<Origin>,
    #[command(flatten)]
    output: Output<TextJsonOrSvg>,
}

impl Verify {
    fn run(self) -> Outcome {
        let format = match self.output.format()? {
            TextJsonOrSvg::Text => Format::Text,
            TextJsonOrSvg::Json => Format::Json,
            TextJsonOrSvg::Svg => Format::Svg,
        };
        let hints = Hints::new(self.board, self.origin);
        let reports = verify_all(&mut labs_files::text::open(&self.file)?, hints)?;
        self.output
            .write(|out| Ok(write_reports(out, format, &reports)?))?;
        if format != Format::Text {
            reports.iter().for_each(|report| remark(report.reading()));
        }
        Ok(Verdict::yes_if(
            reports.iter().all(|report| report.fault().is_none()),
        ))
    }
}

#[derive(Args)]
pub struct Largest {
    /// How long to measure, shared among the methods
    #[arg(long, value_parser = parse_duration, default_value = "10s", value_name = "TIME")]
    budget: Duration,
    /// Measure only this method [default: each in turn]
    #[arg(long, value_enum)]
    method: Option<TimedMethod>,
    #[command(flatten)]
    output: Output<TextOrJson>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum TimedMethod {
    /// Depth-first search that tries the neighbors in their numbered order
    Plain,
    /// Tours of small blocks, joined together
    Blocks,
    /// The lab's knights_tour, an ordered search
    #[value(alias = "ordered")]
    Backtrack,
}

impl Largest {
    fn run(self) -> Outcome {
        let format = self.output.format()?;
        let methods = self
            .method
            .map_or(TimedMethod::value_variants().to_vec(), |one| vec![one]);
        if let Some(limit) = limit_bytes().filter(|_| methods.contains(&TimedMethod::Backtrack)) {
            ensure!(
                limit >= largest::ORDERED_SEARCH_BYTES,
                "timing the lab's search can take {} MB of memory, but this program is limited to \
                 {} MB; raise the limit (ulimit), or use --method plain or --method blocks",
                largest::ORDERED_SEARCH_BYTES / 1_000_000,
                limit / 1_000_000
            );
        }
        let budget = self.budget / methods.len() as u32;
        let busy = spinner("Measuring");
        let methods = methods.into_iter().map(|method| match method {
            TimedMethod::Plain => largest::Method::Plain,
            TimedMethod::Blocks => largest::Method::Blocks,
            TimedMethod::Backtrack => largest::Method::Ordered,
        });
        let measure = |method| Experiment::run(method, budget, peak_bytes);
        let experiments: Vec<_> = methods.map(measure).collect();
        drop(busy);
        self.output.write(|out| {
            match format {
                TextOrJson::Json => Experiment::write_json(out, &experiments)?,
                TextOrJson::Text => {
                    for experiment in &experiments {
                        experiment.write_text(out)?;
                        writeln!(out)?;
                    }
                }
            }
            Ok(Verdict::Answer)
        })
    }
}
