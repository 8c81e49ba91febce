//! Reads a project with the files it imports: first all properties, and with their last values the items.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use roxmltree::Node;
use rustc_hash::FxHashSet;

use super::condition::{Conditions, and, not};
use super::locator::Locator;
use super::parse_xml;
use super::pattern::Pattern;
use super::properties::{Properties, file_above, with_slash};
use super::value::{Value, is_known};
use crate::{Problem, paths, read};

/// Of imports, groups and `Choose` together.
const MAX_NESTING: usize = 100;

pub(crate) struct Build {
    pub(super) project: PathBuf,
    pub(super) uses_sdk: bool,
    pub(super) properties: Properties,
    pub(super) items: Vec<Item>,
    /// A warning for each import that was not followed, and may hold sources.
    pub(super) unfollowed: Vec<Problem>,
    imported: FxHashSet<PathBuf>,
    locator: Locator,
}

/// As it is written.
pub(super) struct Item {
    pub kind: ItemKind,
    pub file: Arc<Path>,
    /// Its own and its group's.
    pub conditions: Vec<String>,
    /// Whether the `Choose` and the imports around it let it count.
    pub is_reached: Option<bool>,
    /// It is made while the build runs, as a rule for a file that the build writes.
    pub is_in_target: bool,
    pub include: String,
    pub exclude: String,
    pub remove: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ItemKind {
    Compile,
    Content,
    /// Razor files that are named one by one, not taken from `Content`.
    Razor,
    GlobalConfig,
    /// Its `include` is the `HintPath`, if it has one.
    Reference,
}

impl Build {
    /// For settings and references.
    pub fn of_debug(project: &Path) -> Result<Self, Problem> {
        let mut properties = Properties::of(project);
        properties.set("Configuration", Value::of("Debug"));
        properties.set("Platform", Value::of("AnyCPU"));
        Self::evaluate(project, properties)
    }

    /// For sources, since a file that any configuration compiles is worth checking.
    pub fn of_any_configuration(project: &Path, solution: Option<&Path>) -> Result<Self, Problem> {
        let mut properties = Properties::of(project);
        if let Some(folder) = solution {
            let value = properties.get("SolutionDir").or(Value::of(with_slash(folder)));
            properties.set("SolutionDir", value);
        }
        Self::evaluate(project, properties)
    }

    fn evaluate(project: &Path, properties: Properties) -> Result<Self, Problem> {
        let mut build = Self {
            project: project.to_owned(),
            uses_sdk: false,
            properties,
            items: Vec::new(),
            unfollowed: Vec::new(),
            imported: FxHashSet::default(),
            locator: Locator::default(),
        };
        let above = |name| file_above(paths::folder(project), name);
        for file in above("Directory.Build.props").iter().map(PathBuf::as_path).chain([project]) {
            build.import(file, Some(true), 0)?;
        }
        if let Some(targets) = above("Directory.Build.targets")
            && !build.is_off("ImportDirectoryBuildTargets")
        {
            build.import(&targets, Some(true), 0)?;
        }
        Ok(build)
    }

    /// The warnings that are off whatever the open conditions turn out to be.
    pub fn no_warn(&self) -> Vec<String> {
        let list =
            self.properties.get("NoWarn").map(|list| list.replace([',', ' ', '\t', '\n'], ";"));
        list.certain().into_iter().map(str::to_owned).collect()
    }

    pub fn code_page(&self) -> Option<String> {
        self.properties.get("CodePage").certain().first().map(|&page| page.to_owned())
    }

    /// The analyser configs that the project is sure to use.
    pub fn global_configs(&self) -> Vec<PathBuf> {
        let mut locator = Locator::default();
        let mut files = Vec::new();
        for item in self.items_of(ItemKind::GlobalConfig) {
            let mut named = |list| -> Vec<_> {
                let list = self.properties.expand(list, &item.file);
                let patterns = list.certain().into_iter().map(|entry| self.pattern(entry));
                patterns.filter_map(|pattern| pattern.files(&mut locator)).flatten().collect()
            };
            let (included, removed) = (named(&item.include), named(&item.remove));
            match self.counts(item) {
                Some(false) => continue,
                Some(true) => files.extend(included),
                None => {}
            }
            files.retain(|file| !removed.contains(file));
        }
        files
    }

    pub(super) fn items_of(&self, kind: ItemKind) -> impl Iterator<Item = &Item> {
        self.items.iter().filter(move |item| item.kind == kind)
    }

    pub(super) fn counts(&self, item: &Item) -> Option<bool> {
        let folder = &self.properties.folder;
        let conditions = Conditions { properties: &self.properties, file: &item.file, folder };
        item.conditions.iter().map(|text| conditions.decide(text)).fold(item.is_reached, and)
    }

    pub(super) fn pattern(&self, written: &str) -> Pattern {
        Pattern::new(&self.properties.folder, written)
    }

    pub(super) fn is_off(&self, property: &str) -> bool {
        self.properties.get(property).is("false") == Some(true)
    }

    fn import(&mut self, file: &Path, reached: Option<bool>, depth: usize) -> Result<(), Problem> {
        if !self.imported.insert(file.to_owned()) {
            return Ok(());
        }
        let text = read::text(file)?;
        let document = parse_xml(file, &text)?;
        self.uses_sdk |= document.root_element().has_attribute("Sdk");
        self.read_children(document.root_element(), &file.into(), reached, depth)
    }

    fn read_children(
        &mut self,
        parent: Node,
        file: &Arc<Path>,
        mut reached: Option<bool>,
        depth: usize,
    ) -> Result<(), Problem> {
        if depth > MAX_NESTING {
            return Err(Problem::error(file, "imports or `Choose` are nested too deeply"));
        }
        for node in parent.children().filter(Node::is_element) {
            match node.tag_name().name() {
                "Sdk" => self.uses_sdk = true,
                "PropertyGroup" => self.set_properties(node, file, reached),
                "ItemGroup" | "Target" => self.add_items(node, file, reached),
                "Import" => self.follow(node, file, reached, depth)?,
                name @ ("ImportGroup" | "Choose" | "When" | "Otherwise") => {
                    let holds = self.holds(node, file);
                    self.read_children(node, file, and(reached, holds), depth + 1)?;
                    if name == "When" {
                        reached = and(reached, not(holds));
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn follow(
        &mut self,
        import: Node,
        file: &Path,
        reached: Option<bool>,
        depth: usize,
    ) -> Result<(), Problem> {
        self.uses_sdk |= import.has_attribute("Sdk");
        let mut reached = and(reached, self.holds(import, file));
        let written = import.attribute("Project").unwrap_or_default();
        if reached == Some(false) || import.has_attribute("Sdk") {
            return Ok(());
        }
        let value = self.properties.expand(written, file);
        if value.alternatives().count() > 1 {
            reached = None;
        }
        let mut missing = FxHashSet::default();
        for entry in value.possible() {
            let pattern = Some(entry).filter(|entry| is_known(entry));
            let pattern = pattern.map(|entry| Pattern::new(paths::folder(file), entry));
            let Some(files) = pattern.and_then(|pattern| pattern.files(&mut self.locator)) else {
                missing.insert(entry);
                continue;
            };
            files.iter().try_for_each(|file| self.import(file, reached, depth + 1))?;
        }
        let is_optional = import.ancestors().any(|node| node.has_attribute("Condition"));
        let is_lost = |entry| {
            missing.contains(entry) && !is_of_toolset(entry) && !(is_optional && is_known(entry))
        };
        if value.lists().all(|mut list| list.any(is_lost)) {
            let message =
                format!("cannot follow the import of `{written}`, so sources may be missing");
            let line = import.document().text_pos_at(import.range().start).row;
            self.unfollowed.push(Problem::warning(file, message).at_line(line));
        }
        Ok(())
    }

    fn set_properties(&mut self, group: Node, file: &Path, reached: Option<bool>) {
        let reached = and(reached, self.holds(group, file));
        for node in group.children().filter(|node| node.is_element() && reached != Some(false)) {
            let (name, holds) = (node.tag_name().name(), and(reached, self.holds(node, file)));
            let written: String =
                node.children().filter(Node::is_text).filter_map(|text| text.text()).collect();
            let value = self.properties.expand(written.trim(), file);
            match holds {
                Some(true) => self.properties.set(name, value),
                Some(false) => {}
                None => self.properties.set(name, value.or(self.properties.get(name))),
            }
        }
    }

    fn add_items(&mut self, group: Node, file: &Arc<Path>, reached: Option<bool>) {
        let is_in_target = group.has_tag_name("Target");
        for node in group.descendants().filter(Node::is_element) {
            let kind = match node.tag_name().name().to_ascii_lowercase().as_str() {
                "compile" => ItemKind::Compile,
                "content" => ItemKind::Content,
                "razorcomponent" | "razorgenerate" => ItemKind::Razor,
                "globalanalyzerconfigfiles" => ItemKind::GlobalConfig,
                "reference" => ItemKind::Reference,
                _ => continue,
            };
            let value = |name| node.attribute(name).unwrap_or_default().to_owned();
            let hint = node.children().find(|child| child.has_tag_name("HintPath"));
            let hint = hint.and_then(|hint| hint.text()).or(node.attribute("HintPath"));
            let conditions = [node, group].into_iter().filter_map(|n| n.attribute("Condition"));
            self.items.push(Item {
                kind,
                file: file.clone(),
                conditions: conditions.map(str::to_owned).collect(),
                is_reached: reached.filter(|_| !is_in_target),
                is_in_target,
                include: hint.map_or_else(|| value("Include"), str::to_owned),
                exclude: value("Exclude"),
                remove: value("Remove"),
            });
        }
    }

    fn holds(&self, node: Node, file: &Path) -> Option<bool> {
        let is_import = node.has_tag_name("Import") || node.has_tag_name("ImportGroup");
        let folder = if is_import { paths::folder(file) } else { &self.properties.folder };
        let conditions = Conditions { properties: &self.properties, file, folder };
        conditions.decide(node.attribute("Condition").unwrap_or_default())
    }
}

/// A file of MSBuild, Visual Studio or a package, which holds none of the user's sources.
fn is_of_toolset(path: &str) -> bool {
    let path = path.to_ascii_lowercase().replace('\\', "/");
    [
        "$(msbuildtools",
        "$(msbuildbin",
        "$(msbuildextensions",
        "$(msbuildsdks",
        "$(vs",
        "$(nuget",
        "$(pkg",
    ]
    .iter()
    .any(|start| path.starts_with(start))
        || path.rsplit('/').next().is_some_and(|name| name.starts_with("microsoft."))
}
