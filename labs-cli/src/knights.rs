//! `labs knights`.

use std::time::Duration;

use anyhow::ensure;
use board_diagram::{ArgumentError, parse_size, parse_square};
use clap::{Args, Subcommand, ValueEnum};
use knights::{Board, Location, get_neighbor, knights_tour, number_of_neighbors, obstacle};
use knights_engine::largest::{self, Experiment};
use knights_engine::output as write;

use crate::exit::{Outcome, Verdict, remark};
use crate::output::{Output, TextListOrJson, TextOrJson};
use crate::waiting::{parse_duration, spinner, within};

/// Backtracking holds the whole tour, and every hop that it has yet to try, in memory.
const MOST_BACKTRACKED_SQUARES: u64 = 4_000_000;

#[derive(Subcommand)]
pub enum Command {
    /// List the squares that a knight reaches in one hop, counterclockwise
    #[command(after_help = "Example:\n  labs knights neighbors 8x8 3,3")]
    Neighbors(Neighbors),
    /// Find a path of knight's hops that visits every square once
    #[command(after_help = "Example:\n  labs knights tour 10x10")]
    Tour(Tour),
    /// Estimate the largest square board that can be toured in an hour
    #[command(after_help = "Example:\n  labs knights largest --budget 1s")]
    Largest(Largest),
}

impl Command {
    pub fn run(self) -> Outcome {
        match self {
            Command::Neighbors(command) => command.run(),
            Command::Tour(command) => command.run(),
            Command::Largest(command) => command.run(),
        }
    }
}

fn parse_board(text: &str) -> Result<Board, ArgumentError> {
    parse_size(text).map(|(rows, cols)| Board::new(rows, cols))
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
    output: Output<TextListOrJson>,
}

impl Neighbors {
    fn run(self) -> Outcome {
        let (board, at, format) = (self.board, self.square, self.output.format()?);
        let corner = Location::new(board.rows() - 1, board.cols() - 1);
        ensure!(
            board.contains(at),
            "{at} is off the {board} board; choose a square from (0, 0) to {corner}"
        );
        let neighbors: Vec<_> = (1..=number_of_neighbors(board, at))
            .map(|t| get_neighbor(board, at, t))
            .collect();
        self.output.write(|out| {
            match format {
                TextListOrJson::Text => write::write_neighbors_text(out, board, at, &neighbors)?,
                TextListOrJson::List => write::write_list(out, &neighbors)?,
                TextListOrJson::Json => write::write_neighbors_json(out, &neighbors)?,
            }
            Ok(Verdict::Answer)
        })
    }
}

#[derive(Args)]
pub struct Tour {
    /// The board: 8, or 8x10 with rows first
    #[arg(value_parser = parse_board, allow_hyphen_values = true)]
    board: Board,
    /// How to find the tour
    #[arg(long, value_enum, default_value = "auto")]
    method: TourMethod,
    /// Give up a search after this long
    #[arg(long, value_parser = parse_duration, default_value = "10s", value_name = "TIME")]
    time_limit: Duration,
    #[command(flatten)]
    output: Output<TextListOrJson>,
}

#[derive(Clone, Copy, ValueEnum)]
enum TourMethod {
    /// Whatever suits the board
    Auto,
    /// The lab's knights_tour
    Backtrack,
}

impl Tour {
    fn run(self) -> Outcome {
        let (board, format) = (self.board, self.output.format()?);
        let (rows, cols) = (board.rows(), board.cols());
        let tour = if let Some(reason) = obstacle(board, Location::new(0, 0)) {
            remark(format_args!("The {board} board has no tour: {reason}."));
            Vec::new()
        } else {
            ensure!(
                rows as u64 * cols as u64 <= MOST_BACKTRACKED_SQUARES,
                "{board} is too large for backtracking; keep to {MOST_BACKTRACKED_SQUARES} squares"
            );
            if let Some(reason) = obstacle(board, Location::new(1, 1)) {
                remark(format_args!(
                    "This tour starts at (0, 0), as none starts at (1, 1): {reason}."
                ));
            }
            within(self.time_limit, move || knights_tour(rows, cols))?
        };
        self.output.write(|out| {
            match format {
                TextListOrJson::Text if tour.is_empty() => {}
                TextListOrJson::Text => write!(out, "{}", knights::numbered_grid(board, &tour))?,
                TextListOrJson::List => write::write_list(out, &tour)?,
                TextListOrJson::Json => write::write_tour_json(out, board, &tour)?,
            }
            Ok(Verdict::yes_if(!tour.is_empty()))
        })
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

#[derive(Clone, Copy, ValueEnum)]
enum TimedMethod {
    /// Depth-first search that tries the neighbors in their numbered order
    Plain,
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
        let budget = self.budget / methods.len() as u32;
        let busy = spinner("Measuring");
        let measure = |method| match method {
            TimedMethod::Plain => Experiment::run(largest::Method::Plain, budget, peak_bytes),
            TimedMethod::Backtrack => Experiment::run(largest::Method::Ordered, budget, peak_bytes),
        };
        let experiments: Vec<_> = methods.into_iter().map(measure).collect();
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

/// The most memory that this process has held, on systems that say.
fn peak_bytes() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status
        .lines()
        .find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(1024 * line.split_whitespace().next()?.parse::<u64>().ok()?)
}
