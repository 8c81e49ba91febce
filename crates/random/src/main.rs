//! Writes random programs, runs them with the real compiler, and holds CAP001 and `--fix` against
//! what happened. docs/random.md has the method.

mod batch;
mod code;
mod correct;
mod generator;
mod holders;
mod loops;
mod statements;
mod values;

use std::path::{PathBuf, absolute};
use std::process::ExitCode;

use clap::Parser;

use crate::batch::{Batch, Tally};

/// How many programs go into one compilation.
const BATCH_SIZE: usize = 500;

/// Holds CAP001 and --fix against random programs. Run it from the project's root.
#[derive(Parser)]
struct Arguments {
    /// The first seed. A seed always gives the same program
    #[arg(long, default_value_t = 0)]
    seed: u32,
    /// How many programs of each kind, faulty and correct
    #[arg(long, default_value_t = 300, value_parser = clap::value_parser!(u32).range(1..))]
    count: u32,
    /// The binary under test
    #[arg(long, default_value = "target/debug/caplint")]
    caplint: PathBuf,
    /// The script that runs the compiler
    #[arg(long, default_value = "tools/roslyn")]
    roslyn: PathBuf,
    /// Keep the programs even if nothing fails
    #[arg(long)]
    keep: bool,
}

fn main() -> anyhow::Result<ExitCode> {
    let arguments = Arguments::parse();
    let (caplint, roslyn) = (absolute(&arguments.caplint)?, absolute(&arguments.roslyn)?);
    let scratch = tempfile::TempDir::with_prefix("caplint-random-")?.keep();
    let first = u64::from(arguments.seed);
    let end = first + u64::from(arguments.count);
    let mut tally = Tally::default();
    for start in (first..end).step_by(BATCH_SIZE) {
        let seeds = start..end.min(start + BATCH_SIZE as u64);
        let folder = scratch.join(start.to_string());
        Batch { caplint: &caplint, roslyn: &roslyn, folder, seeds }.run(&mut tally)?;
    }
    let Tally {
        sites,
        stale,
        missed,
        unconfirmed,
        repaired,
        safely,
        declined,
        endangered,
        failures,
    } = tally;
    failures.iter().for_each(|failure| println!("{failure}"));
    let count = arguments.count;
    println!(
        "{count} programs, {sites} captures: {stale} stale, {missed} of them missed, {declined} declined \
         and {repaired} repaired ({safely} by a plain --fix); {unconfirmed} reported but never stale"
    );
    println!("{count} correct programs: --unsafe-fixes changes what {endangered} of them read");
    println!("{} failures", failures.len());
    if failures.is_empty() && !arguments.keep {
        std::fs::remove_dir_all(&scratch)?;
    } else {
        eprintln!("The programs are in {}", scratch.display());
    }
    Ok(ExitCode::from(u8::from(!failures.is_empty())))
}
