//! The C# and Razor files that a project compiles.

use std::cell::LazyCell;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::evaluate::{Build, Item, ItemKind};
use super::locator::Locator;
use super::pattern::{Match, Pattern, PatternSet};
use super::value::is_known;
use crate::references::unity;
use crate::{Problem, paths};

impl Build {
    /// With warnings for what may be missing. `list` gives the sources under a folder.
    pub fn sources(&self, list: impl FnMut(&Path) -> Vec<PathBuf>) -> (Vec<PathBuf>, Vec<Problem>) {
        let problems = self.unfollowed.clone();
        let mut search = Search { build: self, list, locator: Locator::default(), problems };
        let kinds = [ItemKind::Compile, ItemKind::Content, ItemKind::Razor];
        let mut files: Vec<_> = kinds.into_iter().flat_map(|kind| search.files_of(kind)).collect();
        // The projects that Unity writes compile its packages where it has unpacked them.
        files.retain(|file| !file.ancestors().any(unity::is_output));
        (files, search.problems)
    }

    /// Whether an SDK-style project is known not to compile a file in its folder.
    pub fn leaves_out(&self, file: &Path) -> bool {
        let list =
            |folder: &Path| Vec::from_iter(file.starts_with(folder).then(|| file.to_owned()));
        let (files, problems) = self.sources(list);
        self.uses_sdk && problems.is_empty() && !files.iter().any(|own| own == file)
    }

    /// What the SDK includes by itself.
    fn default_includes(&self, kind: ItemKind) -> &'static [&'static str] {
        let (switch, includes): (_, &[_]) = match kind {
            ItemKind::Compile => ("EnableDefaultCompileItems", &["**/*.cs"]),
            ItemKind::Content => ("EnableDefaultContentItems", &["**/*.razor", "**/*.cshtml"]),
            _ => return &[],
        };
        let is_on = self.uses_sdk && !self.is_off("EnableDefaultItems") && !self.is_off(switch);
        if is_on { includes } else { &[] }
    }

    fn default_excludes(&self) -> PatternSet {
        let entries = |name| -> Vec<_> {
            self.properties.get(name).certain().into_iter().map(str::to_owned).collect()
        };
        let lists = [
            "DefaultItemExcludes",
            "DefaultItemExcludesInProjectFolder",
            "DefaultExcludesInProjectFolder",
        ];
        let outputs = ["BaseOutputPath", "BaseIntermediateOutputPath", "ArtifactsPath"];
        let outputs = outputs.into_iter().flat_map(entries).map(|folder| folder + "/**");
        let all = lists.into_iter().flat_map(entries).chain(outputs).chain(["**/.*/**".to_owned()]);
        PatternSet::new(all.map(|entry| self.pattern(&entry).full()).collect())
    }

    /// The full patterns that a list of an item has in every build.
    fn certain_patterns(&self, item: &Item, list: &str) -> Vec<String> {
        let list = self.properties.expand(list, &item.file);
        list.certain().into_iter().map(|entry| self.pattern(entry).full()).collect()
    }
}

struct Search<'a, List> {
    build: &'a Build,
    list: List,
    locator: Locator,
    problems: Vec<Problem>,
}

impl<List: FnMut(&Path) -> Vec<PathBuf>> Search<'_, List> {
    /// A condition never takes a source away. As in MSBuild on Linux, letter case counts in `Exclude` and not in
    /// `Remove`.
    fn files_of(&mut self, kind: ItemKind) -> Vec<PathBuf> {
        let build = self.build;
        // Each file with the number of removals that come before it, and so leave it alone.
        let mut included = Vec::new();
        let excludes = LazyCell::new(|| build.default_excludes());
        for include in build.default_includes(kind) {
            let found = self.find(&build.pattern(include)).unwrap_or_default();
            if !found.is_empty() {
                included.extend(except(found, &excludes).map(|file| (0, file)));
            }
        }
        let mut removals = Vec::new();
        for item in build.items_of(kind) {
            let mut found = self.included_by(item);
            if !found.is_empty() && !item.exclude.is_empty() {
                let excludes = PatternSet::new(build.certain_patterns(item, &item.exclude));
                found = except(found, &excludes).collect();
            }
            included.extend(found.into_iter().map(|file| (removals.len(), file)));
            if item.conditions.is_empty() && item.is_reached == Some(true) {
                let patterns = build.certain_patterns(item, &item.remove);
                removals.extend(patterns.iter().map(|pattern| pattern.to_lowercase()));
            }
        }
        let removals = LazyCell::new(|| PatternSet::new(removals));
        included.retain(|(first, file)| {
            removals.matching(&file.identity.to_lowercase()).all(|removal| removal < *first)
        });
        included.into_iter().map(|(_, file)| file.path).collect()
    }

    fn included_by(&mut self, item: &Item) -> Vec<Match> {
        let is_compile = item.kind == ItemKind::Compile;
        let names_source = |entry: &str| is_compile || is_razor(Path::new(entry));
        let value = self.build.properties.expand(&item.include, &item.file);
        let (mut found, mut missing) = (Vec::new(), FxHashSet::default());
        for entry in value.possible().into_iter().filter(|e| names_source(e) || e.ends_with('*')) {
            match is_known(entry).then(|| self.find(&self.build.pattern(entry))).flatten() {
                Some(files) => found.extend(files),
                None => _ = missing.insert(entry),
            }
        }
        let counts = self.build.counts(item);
        // A file that is missing under a condition is most often what the condition is about.
        let is_lost = |entry: &&str| {
            missing.contains(entry)
                && names_source(entry)
                && (counts == Some(true) || !is_known(entry))
        };
        let lost = value.lists().map(|list| list.filter(is_lost).collect::<Vec<_>>());
        let lost =
            lost.min_by_key(Vec::len).filter(|_| !item.is_in_target && counts != Some(false));
        self.problems.extend(lost.into_iter().flatten().map(|entry| {
            let message = format!("cannot find `{entry}`, so it is not checked");
            Problem::warning(&self.build.project, message)
        }));
        found.retain(|file| is_compile || is_razor(&file.path));
        found
    }

    fn find(&mut self, pattern: &Pattern) -> Option<Vec<Match>> {
        let mut found = pattern.find(&mut self.locator, &mut self.list)?;
        found.retain(|file| paths::language(&file.path).is_some());
        Some(found)
    }
}

fn is_razor(path: &Path) -> bool {
    paths::language(path).is_some_and(caplint_syntax::Language::is_razor)
}

fn except(files: Vec<Match>, excludes: &PatternSet) -> impl Iterator<Item = Match> {
    files.into_iter().filter(|file| excludes.matching(&file.identity).next().is_none())
}
