//! `labs complexity quiz`.

use std::path::{self, PathBuf};

use anyhow::ensure;
use clap::{Args, ValueEnum};
use complexity_quiz::{Language, Quiz, Topic};

use crate::exit::{Outcome, Verdict, remark};
use crate::output::Output;

pub const EXAMPLES: &str = "\
Examples:
  labs complexity quiz --language python -o practice.html
  labs complexity quiz --seed 7 --count 12 --topics loops -o exam.md --key key.md
  labs complexity quiz --topics linked,graphs,backtracking,space -o structures.html

An HTML page contains its answers, so use it only for practice. For an exam, use Markdown with --key.";

#[derive(Args)]
pub struct Command {
    /// The same seed gives the same quiz [default: a random one]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// How many questions, up to 100
    #[arg(long, value_name = "K", default_value_t = 10)]
    count: usize,
    /// The language of the code
    #[arg(long, value_enum, ignore_case = true, default_value = "c")]
    language: LanguageName,
    /// What to ask about
    #[arg(
        long,
        value_enum,
        value_delimiter = ',',
        default_value = "loops,data,recursion"
    )]
    topics: Vec<TopicName>,
    /// Write the key to this file, and leave it out of the Markdown questions
    #[arg(long, value_name = "FILE")]
    key: Option<PathBuf>,
    #[command(flatten)]
    output: Output<Format>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    Text,
    Markdown,
    Html,
    Json,
}

#[derive(Clone, Copy, ValueEnum)]
enum LanguageName {
    C,
    Java,
    Python,
    Rust,
}

#[derive(Clone, Copy, ValueEnum)]
enum TopicName {
    /// Loops that depend only on n
    Loops,
    /// The worst case of loops that test an array
    Data,
    /// Recursive functions
    Recursion,
    /// Recurrences as equations
    Recurrences,
    /// Linked lists and binary trees
    Linked,
    /// Scans and searches of graphs
    Graphs,
    /// Subsets, strings and permutations
    Backtracking,
    /// The extra space of loops and recursions
    Space,
}

impl Command {
    pub fn run(self) -> Outcome {
        let format = self.output.format()?;
        if let Some(key) = &self.key {
            ensure!(
                format == Format::Markdown,
                "--key needs Markdown; add -o FILE.md or --format markdown"
            );
            let questions = self.output.file().map(path::absolute).transpose()?;
            ensure!(
                questions != Some(path::absolute(key)?),
                "--key and -o name the same file; choose another file for the key"
            );
        }
        let language = match self.language {
            LanguageName::C => Language::C,
            LanguageName::Java => Language::Java,
            LanguageName::Python => Language::Python,
            LanguageName::Rust => Language::Rust,
        };
        let topics = self.topics.iter().map(|topic| match topic {
            TopicName::Loops => Topic::Loops,
            TopicName::Data => Topic::Data,
            TopicName::Recursion => Topic::Recursion,
            TopicName::Recurrences => Topic::Recurrences,
            TopicName::Linked => Topic::Linked,
            TopicName::Graphs => Topic::Graphs,
            TopicName::Backtracking => Topic::Backtracking,
            TopicName::Space => Topic::Space,
        });
        // Too many seeds to try, or a student could find an exam's from its first question.
        let seed = self.seed.unwrap_or_else(|| fastrand::u64(..1 << 48));
        let quiz = Quiz::new(seed, self.count, language, &Vec::from_iter(topics))?;
        let write = match format {
            Format::Text => Quiz::write_text,
            Format::Markdown if self.key.is_some() => Quiz::write_questions,
            Format::Markdown => Quiz::write_markdown,
            Format::Html => Quiz::write_html,
            Format::Json => Quiz::write_json,
        };
        self.output.write(|out| Ok(write(&quiz, out)?))?;
        if let Some(key) = &self.key {
            labs_files::write_with(key, |out| anyhow::Ok(quiz.write_key(out)?))?;
        }
        if self.seed.is_none() {
            remark(format_args!("To make this quiz again, add --seed {seed}."));
        }
        Ok(Verdict::Answer)
    }
}
