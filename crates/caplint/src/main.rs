//! The `caplint` command. Findings go to stdout and everything else to stderr.

mod commands;
mod explain;
mod html;
mod report;
mod server;
mod terminal;

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use caplint_workspace::{Level, paths, read};
use clap::{CommandFactory, Parser, Subcommand};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Finds closure-capture bugs in C#.
#[derive(Parser)]
#[command(
    version,
    max_term_width = 110,
    after_help = "Exit status: 0 clean, 1 findings, 2 failure."
)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Check files, folders, projects or solutions
    Check(Box<commands::check::Arguments>),
    /// Show the closure classes of a compiled assembly, or the IL of one method
    Il(commands::il::Arguments),
    /// Show the classes that the compiler makes for the closures of a method
    Explain(commands::explain::Arguments),
    /// List the rules, or show the page of one
    Rule(commands::rule::Arguments),
    /// Run the language server on stdin and stdout
    Server {
        /// Accepted because some clients always pass it
        #[arg(long, hide = true)]
        stdio: bool,
    },
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Status {
    Clean = 0,
    Findings = 1,
    Failure = 2,
}

fn main() -> ExitCode {
    let status = run().unwrap_or_else(|error| {
        terminal::complain(Level::Error, &format!("{error:#}"));
        Status::Failure
    });
    ExitCode::from(status as u8)
}

fn run() -> anyhow::Result<Status> {
    match Arguments::parse_from(arguments()?).command {
        Command::Check(arguments) => commands::check::run(*arguments),
        Command::Il(arguments) => commands::il::run(arguments),
        Command::Explain(arguments) => commands::explain::run(arguments),
        Command::Rule(arguments) => commands::rule::run(arguments),
        Command::Server { stdio: _ } => server::run(),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "caplint", &mut script);
            terminal::print(|out| out.write_all(&script))?;
            Ok(Status::Clean)
        }
    }
}

/// The command line, with each `@FILE.rsp` replaced by the lines of that file. A build's list of files is too long
/// for a command line on Windows.
fn arguments() -> anyhow::Result<Vec<OsString>> {
    let mut arguments = Vec::new();
    for argument in std::env::args_os() {
        match argument
            .to_str()
            .and_then(|text| text.strip_prefix('@'))
            .filter(|file| file.ends_with(".rsp"))
        {
            Some(file) => {
                let text =
                    read::text(&paths::resolve(Path::new(file))).map_err(terminal::failure)?;
                arguments.extend(
                    text.split(['\r', '\n']).filter(|line| !line.is_empty()).map(OsString::from),
                );
            }
            None => arguments.push(argument),
        }
    }
    Ok(arguments)
}
