//! Where a project says that its assemblies are.

use std::path::PathBuf;

use super::evaluate::{Build, ItemKind};
use super::locate;
use super::locator::Locator;
use super::value::is_known;

impl Build {
    /// The files that its `Reference` items name.
    pub fn referenced_files(&self) -> Vec<PathBuf> {
        let (mut files, mut locator) = (Vec::new(), Locator::default());
        for item in self.items_of(ItemKind::Reference) {
            let list = self.properties.expand(&item.include, &item.file);
            for entry in list.possible().into_iter().filter(|entry| is_known(entry)) {
                files.extend(self.pattern(entry).files(&mut locator).into_iter().flatten());
            }
        }
        files.retain(|file| crate::paths::has_extension(file, &["dll", "exe"]));
        files
    }

    /// The folders in which a restore can have left its files.
    pub fn intermediate_folders(&self) -> impl Iterator<Item = PathBuf> {
        let folder = &self.properties.folder;
        let named = |property| -> Vec<_> {
            let value = self.properties.get(property);
            let known = value.possible().into_iter().filter(|path| is_known(path));
            known.map(|path| locate(folder, path)).collect()
        };
        let set = ["MSBuildProjectExtensionsPath", "BaseIntermediateOutputPath"].map(named);
        let artifacts = named("ArtifactsPath").into_iter();
        let artifacts = artifacts.chain(folder.ancestors().map(|folder| folder.join("artifacts")));
        let name = self.project.file_stem().unwrap_or_default();
        (set.into_iter().flatten().chain([folder.join("obj")]))
            .chain(artifacts.map(move |root| root.join("obj").join(name)))
    }
}
