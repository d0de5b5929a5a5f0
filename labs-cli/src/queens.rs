//! `labs queens`.

use std::time::Duration;

use anyhow::{Result, bail, ensure};
use clap::{Args, Subcommand, ValueEnum};
use queens::Piece;
use queens_engine::odometer::{self, Rule};
use queens_engine::output::{Format, SolutionWriter, write_steps, write_totals};
use queens_engine::solve::{Method, Solver};

use crate::exit::{GaveUp, Outcome, Verdict, remark};
use crate::output::{Output, TextListOrJson};
use crate::waiting::{finds_within, parse_duration, progress_bar};

#[derive(Subcommand)]
pub enum Command {
    /// Place N queens on an NxN board so that none attacks another
    #[command(
        after_help = "Examples:\n  labs queens solve 8\n  labs queens solve 6 --all\n  \
                            labs queens solve --method marking --seed 7"
    )]
    Solve(Solve),
    /// Run the odometer search, or show its next few steps
    #[command(after_help = "Examples:\n  labs queens odometer 6\n  \
                            labs queens odometer --from 0,10,25,3,4,5,6,7 --steps 2")]
    Odometer(Odometer),
}

impl Command {
    pub fn run(self) -> Outcome {
        match self {
            Command::Solve(command) => command.run(),
            Command::Odometer(command) => command.run(),
        }
    }
}

fn parse_side(text: &str) -> Result<usize> {
    let (rows, cols) = board_diagram::parse_size(text)?;
    ensure!(
        rows == cols,
        "the board must be square; give one side, like {rows}"
    );
    Ok(rows)
}

#[derive(Clone, Copy, ValueEnum)]
enum PieceName {
    Queen,
    Knight,
}

impl From<PieceName> for Piece {
    fn from(name: PieceName) -> Piece {
        match name {
            PieceName::Queen => Piece::Queen,
            PieceName::Knight => Piece::Knight,
        }
    }
}

impl From<TextListOrJson> for Format {
    fn from(format: TextListOrJson) -> Format {
        match format {
            TextListOrJson::Text => Format::Text,
            TextListOrJson::List => Format::List,
            TextListOrJson::Json => Format::Json,
        }
    }
}

#[derive(Args)]
pub struct Solve {
    /// The side of the board
    #[arg(value_parser = parse_side, default_value = "8", allow_negative_numbers = true)]
    n: usize,
    /// How to search [default: position for queens, odometer for knights]
    #[arg(long, value_enum)]
    method: Option<MethodName>,
    /// Give every solved board, once each
    #[arg(long)]
    all: bool,
    /// Picks the first queen of --method marking [default: a new one each time]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// The piece to place
    #[arg(long, value_enum, default_value = "queen")]
    piece: PieceName,
    /// Give up after this long without finding a solution
    #[arg(long, value_parser = parse_duration, default_value = "10s", value_name = "TIME")]
    time_limit: Duration,
    #[command(flatten)]
    output: Output<TextListOrJson>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum MethodName {
    /// The lab's recursive search, row by row
    Position,
    /// The skip-ahead odometer
    Odometer,
    /// Mark attacked squares with X, from a random first queen
    Marking,
}

impl Solve {
    fn method(&self) -> Result<Method> {
        let seeded = self.method == Some(MethodName::Marking);
        ensure!(
            seeded || self.seed.is_none(),
            "--seed needs --method marking"
        );
        Ok(match (self.method, Piece::from(self.piece)) {
            (Some(MethodName::Odometer), piece) | (None, piece @ Piece::Knight) => {
                Method::Odometer(piece)
            }
            (_, Piece::Knight) => bail!("only the odometer places knights; use --method odometer"),
            (None | Some(MethodName::Position), _) => Method::Position,
            (Some(MethodName::Marking), _) => {
                let seed = self.seed.unwrap_or_else(|| {
                    let seed = fastrand::u64(..1_000_000);
                    remark(format_args!("To repeat this run, add --seed {seed}."));
                    seed
                });
                Method::Marking { seed }
            }
        })
    }

    fn run(self) -> Outcome {
        let (n, all, format) = (self.n, self.all, self.output.format()?);
        let solver = Solver::new(n, self.method()?)?;
        let mut finds = finds_within(self.time_limit, move |found| match all {
            true => solver.each(found),
            false => _ = solver.first().map(found),
        });
        // Nothing is written until the search has something to say.
        let first = finds.next().transpose()?;
        let count = self.output.write(|out| {
            let mut writer = SolutionWriter::new(out, format.into(), n)?;
            for solution in first.map(Ok).into_iter().chain(finds) {
                writer.write(&solution?)?;
            }
            Ok(writer.finish()?)
        })?;
        if count == 0 {
            remark(format_args!("The {n}x{n} board has no solution."));
        } else if all {
            remark(format_args!("Solutions: {count}"));
        }
        Ok(Verdict::yes_if(count > 0))
    }
}

#[derive(Args)]
pub struct Odometer {
    /// The side of the board [default: the length of --from, or 8]
    #[arg(value_parser = parse_side, allow_negative_numbers = true)]
    n: Option<usize>,
    /// Examine every configuration, without skipping ahead
    #[arg(long)]
    plain: bool,
    /// The piece to place
    #[arg(long, value_enum, default_value = "queen")]
    piece: PieceName,
    /// Start from these squares, numbered N*V+H from the bottom left [default: all zeros]
    #[arg(long, value_parser = parse_configuration, value_name = "SQUARES")]
    from: Option<Box<[usize]>>,
    /// Show the next K configurations instead of running to the end
    #[arg(long, value_name = "K")]
    steps: Option<usize>,
    /// Give up a run that would take longer than this
    #[arg(long, value_parser = parse_duration, default_value = "1m", value_name = "TIME")]
    time_limit: Duration,
    #[command(flatten)]
    output: Output<TextListOrJson>,
}

fn parse_configuration(text: &str) -> Result<Box<[usize]>, &'static str> {
    let digits = text.trim().trim_matches(['(', ')', '[', ']']).split(',');
    let squares: Result<_, _> = digits.map(|digit| digit.trim().parse::<usize>()).collect();
    squares.map_err(|_| "write square numbers with commas between them, like 0,10,25,3,4,5,6,7")
}

impl Odometer {
    fn run(self) -> Outcome {
        let format = self.output.format()?.into();
        let n = self
            .n
            .or(self.from.as_ref().map(|from| from.len()))
            .unwrap_or(8);
        let rule = if self.plain {
            Rule::Plain
        } else {
            Rule::SkipAhead
        };
        let mut odometer = odometer::Odometer::new(n, self.piece.into(), rule)?;
        if let Some(squares) = &self.from {
            odometer = odometer.starting_from(squares)?;
        }

        if let Some(count) = self.steps {
            if self
                .output
                .write(|out| Ok(write_steps(out, format, odometer, count)?))?
                < count
            {
                remark("The first digit has passed the last square, so the search is over.");
            }
            return Ok(Verdict::Answer);
        }
        let totals = odometer.run(self.time_limit, &mut progress_bar("Turning"));
        let totals = totals.map_err(|too_long| {
            GaveUp(format!(
                "{too_long}; try a smaller board, --steps 10, or a longer --time-limit"
            ))
        })?;
        self.output
            .write(|out| Ok(write_totals(out, format, totals)?))?;
        Ok(Verdict::Answer)
    }
}
