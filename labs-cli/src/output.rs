//! The `--format` and `-o` flags that most commands share.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::{Args, ValueEnum};

/// Extensions that promise a format, whether or not the command at hand can write it.
const EXTENSIONS: [(&str, &str); 9] = [
    ("txt", "text"),
    ("list", "list"),
    ("json", "json"),
    ("svg", "svg"),
    ("md", "markdown"),
    ("html", "html"),
    ("htm", "html"),
    ("pdf", "pdf"),
    ("png", "png"),
];

/// Where a result goes, in one of the formats `F`. The first of them is the default.
#[derive(Args)]
pub struct Output<F: ValueEnum + Send + Sync + 'static> {
    /// The form of the output [default: text, or what the file's extension implies]
    #[arg(long, value_enum)]
    format: Option<F>,
    /// Write to this file; after an error, the file is unchanged
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum TextOrJson {
    Text,
    Json,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum TextListOrJson {
    Text,
    List,
    Json,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum TextJsonOrHtml {
    Text,
    Json,
    Html,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum TextJsonOrSvg {
    Text,
    Json,
    Svg,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum AnyFormat {
    Text,
    List,
    Json,
    Svg,
}

impl<F: ValueEnum + Send + Sync + 'static> Output<F> {
    pub fn format(&self) -> Result<F> {
        if let Some(format) = &self.format {
            return Ok(format.clone());
        }
        let extension = self.file().and_then(Path::extension).unwrap_or_default();
        let implied = EXTENSIONS
            .iter()
            .find(|(known, _)| extension.eq_ignore_ascii_case(known));
        let Some((_, name)) = implied else {
            return Ok(F::value_variants()[0].clone());
        };
        F::from_str(name, true).or_else(|_| {
            let values = F::value_variants().iter().filter_map(F::to_possible_value);
            let names: Vec<_> = values.map(|value| value.get_name().to_string()).collect();
            bail!(
                "this command cannot write {name}; use --format with {}",
                names.join(", ")
            )
        })
    }

    /// The file to write, or `None` for standard output.
    pub fn file(&self) -> Option<&Path> {
        self.output
            .as_deref()
            .filter(|&path| path != Path::new("-"))
    }

    pub fn write<T>(&self, fill: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
        if let Some(path) = self.file() {
            return labs_files::write_with(path, fill);
        }
        let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
        let value = fill(&mut out)?;
        out.flush()?;
        Ok(value)
    }
}
