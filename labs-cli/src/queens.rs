//! `labs queens`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Subcommand, ValueEnum};
use queens::Piece;
use queens_engine::check::write_report;
use queens_engine::count::{Counter, Shard};
use queens_engine::odometer::{self, Rule};
use queens_engine::output::{Format, SolutionWriter, write_steps, write_totals};
use queens_engine::read::{Board, Hints, Numbering, notes, read_boards};
use queens_engine::solve::{Method, Solver, Wanted};

use crate::exit::{GaveUp, Outcome, Verdict, remark};
use crate::flags::name_the_flag;
use crate::output::{AnyFormat, Output, TextListOrJson};
use crate::time_limit::finds_within;
use crate::waiting::{parse_duration, progress_bar};

const LARGEST_FILE: u64 = 32_000_000;

#[derive(Subcommand)]
pub enum Command {
    /// Place N queens on an NxN board so that none attacks another
    #[command(
        after_help = "Examples:\n  labs queens solve 8 --distinct -o 12.svg\n  \
                            labs queens solve --from board.txt"
    )]
    Solve(Solve),
    /// Count the solved boards
    #[command(after_help = "Examples:\n  labs queens count 16\n  labs queens count 20 --shard 1/8")]
    Count(Count),
    /// Name each attacking pair on a board, and the check that should catch it
    #[command(after_help = "Example:\n  labs queens check board.txt")]
    Check(Check),
    /// Draw the tree that the lab's search explores; above 8x8, give only the totals for each depth
    #[command(after_help = "Example:\n  labs queens tree 4 -o tree.svg")]
    Tree(Tree),
    /// Run the odometer search, or show its next few steps
    #[command(after_help = "Examples:\n  labs queens odometer 6\n  \
                            labs queens odometer --from 0,10,25,3,4,5,6,7 --steps 2")]
    Odometer(Odometer),
}

impl Command {
    pub fn run(self) -> Outcome {
        match self {
            Command::Solve(command) => command.run(),
            Command::Count(command) => command.run(),
            Command::Check(command) => command.run(),
            Command::Tree(command) => command.run(),
            Command::Odometer(command) => command.run(),
        }
        .map_err(name_the_flag)
    }
}

fn parse_side(text: &str) -> Result<usize> {
    match board_diagram::parse_size(text)? {
        (rows, cols) if rows == cols => Ok(rows),
        (rows, _) => bail!("the board must be square; give one side, like {rows}"),
    }
}

fn parse_piece() -> impl TypedValueParser<Value = Piece> {
    PossibleValuesParser::new(["queen", "knight"]).map(|name| match &*name {
        "queen" => Piece::Queen,
        _ => Piece::Knight,
    })
}

impl From<AnyFormat> for Format {
    fn from(format: AnyFormat) -> Format {
        match format {
            AnyFormat::Text => Format::Text,
            AnyFormat::List => Format::List,
            AnyFormat::Json => Format::Json,
            AnyFormat::Svg => Format::Svg,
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
struct Reading {
    /// Whether the file's rows and columns count from 0 or from 1, or it numbers whole squares
    #[arg(long, value_parser = ["0", "1", "odometer"], requires = "file")]
    origin: Option<String>,
    /// The mark that stands for a queen in the file, such as X
    #[arg(long, value_name = "MARK", requires = "file")]
    queen: Option<String>,
}

impl Reading {
    fn read(&self, file: &Path, size: Option<usize>, piece: Option<Piece>) -> Result<Vec<Board>> {
        let numbering = self.origin.as_deref().map(|origin| match origin {
            "0" => Numbering::FromZero,
            "1" => Numbering::FromOne,
            _ => Numbering::Odometer,
        });
        let queen = self.queen.clone();
        let hints = Hints {
            size,
            numbering,
            queen,
            piece,
        };
        let boards = read_boards(&labs_files::text::read(file, LARGEST_FILE)?, &hints)?;
        notes(&boards).into_iter().for_each(remark);
        Ok(boards)
    }
}

#[derive(Args)]
pub struct Solve {
    /// The side of the board [default: that of --from, or 8]
    #[arg(value_parser = parse_side, allow_negative_numbers = true)]
    n: Option<usize>,
    /// How to search [default: position up to 20x20, then construct; odometer for knights]
    #[arg(long, value_enum)]
    method: Option<MethodName>,
    /// Give every solved board, once each
    #[arg(long)]
    all: bool,
    /// Leave out boards that are rotations or reflections of an earlier one
    #[arg(long)]
    distinct: bool,
    /// Complete the board in this file, or - for standard input
    #[arg(long = "from", conflicts_with_all = ["method", "seed"])]
    file: Option<PathBuf>,
    #[command(flatten)]
    reading: Reading,
    /// Picks the first queen of --method marking [default: a new one each time]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// The piece to place [default: queen]
    #[arg(long, value_parser = parse_piece())]
    piece: Option<Piece>,
    /// Give up after this long without finding a solution
    #[arg(long, value_parser = parse_duration, default_value = "10s", value_name = "TIME")]
    time_limit: Duration,
    #[command(flatten)]
    output: Output<AnyFormat>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum MethodName {
    /// The lab's recursive search, row by row
    Position,
    /// The skip-ahead odometer
    Odometer,
    /// Mark attacked squares with X, from a random first queen
    Marking,
    /// A formula, for a board of any size
    Construct,
}

impl Solve {
    fn method(&self) -> Result<Method> {
        let stray_seed = self.seed.is_some() && self.method != Some(MethodName::Marking);
        ensure!(!stray_seed, "--seed needs --method marking");
        Ok(match (self.method, self.piece.unwrap_or(Piece::Queen)) {
            (Some(MethodName::Odometer), piece) => Method::Odometer(piece),
            (None, Piece::Knight) => Method::Odometer(Piece::Knight),
            (_, Piece::Knight) => bail!("only the odometer places knights; use --method odometer"),
            (None, _) => Method::Auto,
            (Some(MethodName::Position), _) => Method::Position,
            (Some(MethodName::Construct), _) => Method::Construct,
            (Some(MethodName::Marking), _) => {
                let seed = self.seed.unwrap_or_else(|| fastrand::u64(..1_000_000));
                if self.seed.is_none() {
                    remark(format_args!("To repeat this run, add --seed {seed}."));
                }
                Method::Marking { seed }
            }
        })
    }

    fn run(self) -> Outcome {
        let format = self.output.format()?.into();
        let wanted = match (self.distinct, self.all) {
            (true, _) => Wanted::Distinct,
            (_, true) => Wanted::All,
            _ => Wanted::One,
        };
        let solver = match &self.file {
            None => Solver::new(self.n.unwrap_or(8), self.method()?, wanted)?,
            Some(file) => match &self.reading.read(file, self.n, self.piece)?[..] {
                [board] => Solver::completing(board, wanted)?,
                all => bail!(
                    "found {} boards; remove all but the one to start from",
                    all.len()
                ),
            },
        };
        let (n, why_none) = (solver.size(), solver.why_none());
        let mut finds = finds_within(self.time_limit, move |found| solver.each(found));
        // Nothing is written until the search has something to say.
        let first = finds.next().transpose()?;
        let count = self.output.write(|out| {
            let mut writer = SolutionWriter::new(out, format, n)?;
            for solution in first.map(Ok).into_iter().chain(finds) {
                writer.write(&solution?)?;
            }
            Ok(writer.finish()?)
        })?;
        if count == 0 {
            remark(why_none);
        } else if wanted != Wanted::One {
            remark(format_args!("Solutions: {count}"));
        }
        Ok(Verdict::yes_if(count > 0))
    }
}

#[derive(Args)]
pub struct Count {
    /// The side of the board: up to 22 for queens, and 13 for knights
    #[arg(value_parser = parse_side, allow_negative_numbers = true)]
    n: usize,
    /// Count boards that are rotations or reflections of each other as one
    #[arg(long)]
    distinct: bool,
    /// The piece to place
    #[arg(long, value_parser = parse_piece(), default_value = "queen")]
    piece: Piece,
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "T")]
    threads: Option<usize>,
    /// Split the work into M equal shards, and count only shard K; the M counts add up to the total
    #[arg(long, value_name = "K/M", default_value = "1/1")]
    shard: Shard,
    #[command(flatten)]
    output: Output<TextListOrJson>,
}

impl Count {
    fn run(self) -> Outcome {
        let (output, format) = (&self.output, self.output.format()?.into());
        let counter = Counter::new(self.n, self.piece).distinct(self.distinct);
        let counter = counter.shard(self.shard).threads(self.threads);
        let count = counter.run(&progress_bar("Counting"))?;
        output.write(|out| Ok(count.write(out, format)?))?;
        Ok(Verdict::Answer)
    }
}

#[derive(Args)]
pub struct Check {
    /// A drawn board, a list of squares or columns, FEN or JSON; - for standard input
    file: PathBuf,
    /// The side of the board, where the file does not show it
    #[arg(long, value_parser = parse_side, value_name = "N")]
    size: Option<usize>,
    #[command(flatten)]
    reading: Reading,
    /// The piece on the board [default: queen, unless it is drawn as N]
    #[arg(long, value_parser = parse_piece())]
    piece: Option<Piece>,
    #[command(flatten)]
    output: Output<AnyFormat>,
}

impl Check {
    fn run(self) -> Outcome {
        let (output, format) = (&self.output, self.output.format()?.into());
        let boards = self.reading.read(&self.file, self.size, self.piece)?;
        output.write(|out| Ok(Verdict::yes_if(write_report(out, format, &boards)?)))
    }
}

#[derive(Args)]
pub struct Tree {
    /// The side of the board, up to 27
    #[arg(value_parser = parse_side, allow_negative_numbers = true)]
    n: usize,
    #[command(flatten)]
    output: Output<AnyFormat>,
}

impl Tree {
    fn run(self) -> Outcome {
        let format = self.output.format()?.into();
        let tree = queens_engine::tree::Tree::explore(self.n)?;
        self.output.write(|out| Ok(tree.write(out, format)?))?;
        Ok(Verdict::Answer)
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
    #[arg(long, value_parser = parse_piece(), default_value = "queen")]
    piece: Piece,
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
        let (output, format) = (&self.output, self.output.format()?.into());
        let digits = self.from.as_ref().map(|from| from.len());
        let n = self.n.or(digits).unwrap_or(8);
        let rule = match self.plain {
            true => Rule::Plain,
            false => Rule::SkipAhead,
        };
        let mut odometer = odometer::Odometer::new(n, self.piece, rule)?;
        if let Some(squares) = &self.from {
            odometer = odometer.starting_from(squares)?;
        }

        if let Some(count) = self.steps {
            if output.write(|out| Ok(write_steps(out, format, odometer, count)?))? < count {
                remark("The first digit has passed the last square, so the search is over.");
            }
            return Ok(Verdict::Answer);
        }
        let totals = odometer.run(self.time_limit, &mut progress_bar("Turning"));
        let advice = "try a smaller board, --steps 10, or a longer --time-limit";
        let totals = totals.map_err(|too_long| GaveUp(format!("{too_long}; {advice}")))?;
        output.write(|out| Ok(write_totals(out, format, totals)?))?;
        Ok(Verdict::Answer)
    }
}
