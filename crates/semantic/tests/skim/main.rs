//! Holds the skim's rating of each member against its bound tree.

mod sound;

use std::path::Path;
use std::sync::Arc;

use caplint_semantic::{BoundMember, FileId, Project};
use caplint_syntax::{Language, SourceFile};

/// Adds each closure that is underrated to `missed`, and gives the number of members.
fn check(path: &Path, missed: &mut Vec<String>) -> usize {
    if path.is_dir() {
        return path.read_dir().unwrap().map(|entry| check(&entry.unwrap().path(), missed)).sum();
    }
    let language = path.extension().and_then(|name| Language::of_extension(name.to_str()?));
    let Some(language) = language else { return 0 };
    let file = Arc::new(SourceFile::new(std::fs::read_to_string(path).unwrap(), language));
    let project = Project::new(vec![file.clone()]);
    let members = project.members_in(FileId(0)).flat_map(|id| BoundMember::new(&project, id));
    let mut count = 0;
    for member in members {
        count += 1;
        if let Some(closure) = sound::underrated(&project, &member) {
            let name = project.qualified_name(member.id);
            missed.push(format!("{}: {name}: {}", path.display(), closure.of(file.csharp())));
        }
    }
    count
}

#[test]
fn no_member_of_a_test_program_is_underrated() {
    let mut missed = Vec::new();
    let count = check(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests"), &mut missed);
    assert!(count > 1000);
    assert!(missed.is_empty(), "{}", missed.join("\n"));
}
