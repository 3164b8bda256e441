//! The command line: reads files, asks the engine, and prints.

mod cli;

use std::process::ExitCode;

use clap::Parser;

/// A trace is many small allocations. With the system's allocator, a large one takes a third longer.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let status = match cli::Arguments::try_parse() {
        Ok(arguments) => cli::execute(arguments.command),
        // clap exits with 2 on misuse, which here would mean that the program faulted.
        Err(misuse) => {
            misuse.print().ok();
            if misuse.use_stderr() { cli::Status::Bad } else { cli::Status::Fine }
        }
    };
    ExitCode::from(status.code())
}
