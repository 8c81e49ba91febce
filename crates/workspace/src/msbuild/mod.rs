//! The part of MSBuild that says which files a solution or a project holds, and which warnings it turns off.
//!
//! It is a small part. What it cannot decide, it keeps open: a file that some build may compile is a source, a
//! warning is off only if it is off in all of them, and what may hide a source gets a warning.

mod condition;
mod evaluate;
mod locator;
mod pattern;
mod properties;
mod references;
mod solution;
mod sources;
mod value;

use std::path::Path;

pub(crate) use evaluate::Build;
pub(crate) use locator::locate;
pub(crate) use solution::Solution;

use crate::Problem;

pub(crate) fn parse_xml<'a>(
    path: &Path,
    text: &'a str,
) -> Result<roxmltree::Document<'a>, Problem> {
    roxmltree::Document::parse(text)
        .map_err(|error| Problem::error(path, format!("not valid XML: {error}")))
}
