//! The commands and their flags.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};

/// Runs compiler passes over IR or Bril, and explains every rewrite.
#[derive(Parser)]
#[command(
    version,
    after_help = "Exit status: 1 for bad input or a failed check, 2 if the program faults, 3 for no verdict."
)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Run the program, after the pipeline if there is one
    Run {
        #[command(flatten)]
        input: Input,
        #[command(flatten)]
        running: Running,
        /// End stderr with a line of JSON counters
        #[arg(long)]
        stats: bool,
    },
    /// Print the program after the pipeline
    Opt {
        #[command(flatten)]
        input: Input,
        #[arg(long, value_enum, default_value_t = Emit::Ir)]
        emit: Emit,
        /// Print block parameters as φ-functions
        #[arg(long)]
        phi: bool,
    },
    /// Print every step of the pipeline
    Trace {
        #[command(flatten)]
        input: Input,
        /// One object a line
        #[arg(long)]
        json: bool,
        /// Follow each step with its lasting name, as a lesson spells it
        #[arg(long, conflicts_with = "json")]
        names: bool,
        /// Print the tables that the steps fill, in place of the steps
        #[arg(long, value_enum, conflicts_with_all = ["json", "names"])]
        table: Option<Table>,
        /// With `--table`: only the tables of this step's pass and function, as they stand at it
        #[arg(long, requires = "table")]
        step: Option<u32>,
        /// Only the steps that match, as in `total` or `pass:gvn rule:repeat fn:main value:x`
        #[arg(long, value_name = "WORDS", default_value = "", hide_default_value = true)]
        find: String,
    },
    /// Grade an optimised program against its original: same, different, invalid or not compared
    Compare(Compare),
    /// Print the history of a value or an instruction, and why it is still there
    Why {
        #[command(flatten)]
        input: Input,
        /// A value's name, or the number of a source line
        name: String,
        /// Look only in this function
        #[arg(long, value_name = "NAME")]
        function: Option<String>,
        #[arg(long)]
        json: bool,
    },
    /// Verify each rewrite, run after each pass, and find the first wrong rewrite
    Check {
        #[command(flatten)]
        input: Input,
        #[command(flatten)]
        running: Running,
    },
    /// Print the result of an analysis, after the pipeline if there is one
    Analyze {
        #[command(flatten)]
        input: Input,
        #[arg(help = passwalk::engine::ANALYSES.iter().map(|analysis| analysis.0).collect::<Vec<_>>().join(", "))]
        name: String,
        #[arg(long)]
        json: bool,
        /// Print a table for each function
        #[arg(long, value_enum, conflicts_with = "json")]
        table: Option<Table>,
        /// With `dominators`: print a path to the second block that avoids the first
        #[arg(long, num_args = 2, value_names = ["A", "B"], conflicts_with_all = ["json", "table"])]
        why_not: Option<Vec<String>>,
    },
    /// List the passes, their options and the presets
    Passes {
        #[arg(long)]
        json: bool,
    },
    /// Check that every step and block that a lesson names exists, and print each page's step
    Lesson {
        /// The lesson, or `-` for standard input
        file: PathBuf,
    },
    /// Print a permalink that opens the program and the pipeline in the page
    Link {
        #[command(flatten)]
        input: Input,
        /// The address of the page
        #[arg(long, value_name = "URL")]
        base: String,
        /// Open at this step, as `trace` numbers them
        #[arg(long, default_value_t = 0)]
        step: u32,
        /// Arguments of `main`
        #[arg(allow_negative_numbers = true)]
        arguments: Option<Vec<String>>,
    },
}

#[derive(Args, Default)]
pub struct Input {
    /// The program, or `-` for standard input
    pub file: PathBuf,
    /// Passes and presets, such as `ssa,repeat(gvn,dce)` or `default`
    #[arg(short, long, default_value = "", hide_default_value = true)]
    pub pipeline: String,
    /// The format, if the extension or the text does not tell it
    #[arg(long, value_enum)]
    pub from: Option<From>,
    /// Another unit's summary, from `opt --emit summary`. May be given more than once
    #[arg(long, value_name = "FILE")]
    pub with: Vec<PathBuf>,
    /// Decline this rewrite, as `trace` numbers them with the vetoes before it. May be given more than once
    #[arg(long, value_name = "STEP")]
    pub veto: Vec<u32>,
}

#[derive(Args)]
pub struct Compare {
    /// A program, or a folder of them
    pub original: PathBuf,
    /// A program, or a folder. Its files are paired with the originals by name, or all held against the one
    pub candidate: PathBuf,
    /// One object a line
    #[arg(long)]
    pub json: bool,
    /// Stop a run after this many instructions
    #[arg(long, default_value_t = passwalk::interp::Limits::default().fuel)]
    pub fuel: u64,
    /// Arguments of `main`, in place of the original's `ARGS:` comment
    #[arg(allow_negative_numbers = true)]
    pub arguments: Option<Vec<String>>,
}

#[derive(Args)]
pub struct Running {
    /// Stop after this many instructions
    #[arg(long, default_value_t = passwalk::interp::Limits::default().fuel)]
    pub fuel: u64,
    /// Run this function, and not `main`. If it is given no arguments, they are generated
    #[arg(long, value_name = "NAME")]
    pub function: Option<String>,
    /// Its arguments, in place of the file's `ARGS:` comment. A pointer takes `[1,2,3]`, text, `zeros(N)` or `_`
    #[arg(allow_negative_numbers = true)]
    pub arguments: Option<Vec<String>>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum From {
    #[value(alias = "pw")]
    Ir,
    Bril,
    #[value(alias = "json")]
    BrilJson,
    Llvm,
    #[value(alias = "tac")]
    Textbook,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Emit {
    Ir,
    Bril,
    BrilJson,
    Dot,
    Svg,
    /// The exports, with the bodies that other units may inline
    Summary,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Table {
    #[value(alias = "md")]
    Markdown,
    #[value(alias = "tex")]
    Latex,
}
