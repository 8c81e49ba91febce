//! Everything between the disk and the analysis: finding and reading files, settings, suppressions and threads.
//!
//! A front end makes a [`Workspace`], asks it to [`find`](Workspace::find) files and to [`check`](Workspace::check)
//! them. An editor uses a [`LiveWorkspace`]. Nothing here prints. Every path that this crate hands out is absolute, in
//! the form of [`paths::resolve`].

mod baseline;
mod check;
mod discover;
mod folders;
mod generated;
mod git;
mod hiding;
mod live;
mod metadata;
mod msbuild;
pub mod paths;
mod problem;
pub mod read;
mod references;
mod repair;
mod settings;
mod suppress;
mod walk;
mod workspace;
mod write;

pub use baseline::Baseline;
pub use check::{CheckedFile, Diagnostic, Progress, Run};
pub use hiding::Hiding;
pub use live::{Inputs, LiveWorkspace};
pub use problem::{Level, Problem};
pub use repair::Repair;
pub use settings::{BuildValues, Overrides, Severity, category, parse_rule};
pub use suppress::{UnusedSuppression, suppression_for};
pub use workspace::{Analysis, Workspace};
