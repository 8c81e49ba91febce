//! The `caplint` binary, run on files as a user would run it.

mod assemblies;
mod baseline;
mod blocks;
mod ci_formats;
mod discovery;
mod encodings;
mod explain;
mod fix;
mod git;
mod input;
mod messages;
mod not_reported;
mod output;
mod projects;
mod razor;
mod sandbox;
mod scripts;
mod server;
mod settings;
mod suggestions;
mod suppressions;
mod unchecked;
