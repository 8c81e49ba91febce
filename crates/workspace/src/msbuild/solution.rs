//! The C# projects of a solution (`.sln`, `.slnx`) or of a solution filter (`.slnf`).

use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::locator::{Locator, join};
use super::{locate, parse_xml};
use crate::{Problem, paths, read};

pub(crate) struct Solution {
    pub folder: PathBuf,
    pub projects: Vec<PathBuf>,
}

#[derive(Deserialize)]
struct Filter {
    solution: Filtered,
}

#[derive(Deserialize)]
struct Filtered {
    path: String,
    /// From the folder of the solution, not of the filter.
    projects: Vec<String>,
}

impl Solution {
    pub fn read(file: &Path) -> Result<Self, Problem> {
        let (text, folder) = (read::text(file)?, paths::folder(file));
        if paths::has_extension(file, &["slnf"]) {
            let Filter { solution } = serde_json::from_str(&text).map_err(|error| {
                Problem::error(file, format!("not a valid solution filter: {error}"))
            })?;
            let projects = solution.projects.iter().map(String::as_str);
            return Ok(Self::of(paths::folder(&locate(folder, &solution.path)), projects));
        }
        if paths::has_extension(file, &["slnx"]) {
            let document = parse_xml(file, &text)?;
            let entries = document.descendants().filter(|node| node.has_tag_name("Project"));
            return Ok(Self::of(folder, entries.filter_map(|node| node.attribute("Path"))));
        }
        // Project("{kind}") = "App", "src\App\App.csproj", "{id}"
        let entries =
            read::lines(&text).filter(|(_, line)| line.trim_start().starts_with("Project("));
        Ok(Self::of(folder, entries.filter_map(|(_, line)| line.split('"').nth(5))))
    }

    fn of<'a>(folder: &Path, entries: impl Iterator<Item = &'a str>) -> Self {
        let mut locator = Locator::default();
        let projects = (entries.map(|written| join(folder, written)))
            .filter(|path| paths::has_extension(path, &["csproj"]));
        Self { folder: folder.to_owned(), projects: projects.map(|p| locator.find(&p)).collect() }
    }
}
