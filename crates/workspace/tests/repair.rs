//! What a repair leaves as it was: a change made meanwhile, and the file's metadata.

use std::fs;

use caplint_workspace::{Overrides, Workspace};

const BUG: &str =
    "class C { System.Func<int> f; void M() { for (int i = 0; i < 2; i++) f += () => i; } }";

#[test]
fn a_change_on_disk_wins() {
    for is_late in [false, true] {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("A.cs");
        fs::write(&path, BUG).unwrap();
        let saved = format!("{BUG} // saved meanwhile");
        let mut workspace = Workspace::new(Overrides::default()).unwrap();
        let files = workspace.find(std::slice::from_ref(&path));
        let run = workspace.check(&files, &());
        if !is_late {
            fs::write(&path, &saved).unwrap();
        }
        let (mut repairs, run) = workspace.repair(&files, None, run);
        fs::write(&path, &saved).unwrap();
        let run = workspace.write_repairs(&mut repairs, &files, None, run);

        assert_eq!(fs::read_to_string(&path).unwrap(), saved);
        assert!(repairs.is_empty() && run.failed());
        assert!(run.problems[0].message.contains("changed while"));
        assert_eq!(run.files[0].diagnostics.len(), 1);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}

/// Repairs a file that holds [`BUG`].
#[cfg(any(target_os = "linux", windows))]
fn repair(path: &std::path::Path) {
    let mut workspace = Workspace::new(Overrides::default()).unwrap();
    let files = workspace.find(&[path.to_owned()]);
    let run = workspace.check(&files, &());
    let (mut repairs, run) = workspace.repair(&files, None, run);
    assert!(!workspace.write_repairs(&mut repairs, &files, None, run).failed());
    assert!(fs::read_to_string(path).unwrap().contains("var index = i;"));
}

/// `user::rw- user:4321:rw- group::r-- mask::rw- other::---`, as Linux stores it.
#[cfg(target_os = "linux")]
fn acl() -> Vec<u8> {
    let entries = [
        (0x01, 6, u32::MAX),
        (0x02, 6, 4321),
        (0x04, 4, u32::MAX),
        (0x10, 6, u32::MAX),
        (0x20, 0, u32::MAX),
    ];
    let entry = |(tag, rights, id): (u32, u32, u32)| [tag | rights << 16, id];
    [2].into_iter().chain(entries.into_iter().flat_map(entry)).flat_map(u32::to_le_bytes).collect()
}

#[cfg(target_os = "linux")]
#[test]
fn the_acl_and_extended_attributes_stay() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("A.cs");
    fs::write(&path, BUG).unwrap();
    let attributes = [("system.posix_acl_access", acl()), ("user.origin", b"mirror".to_vec())];
    attributes.iter().for_each(|(name, value)| xattr::set(&path, name, value).unwrap());
    let mode = path.metadata().unwrap().permissions();
    repair(&path);
    for (name, value) in attributes {
        assert_eq!(xattr::get(&path, name).unwrap(), Some(value), "{name}");
    }
    assert_eq!(path.metadata().unwrap().permissions(), mode);
}

#[cfg(target_os = "linux")]
#[test]
fn the_default_acl_of_the_folder_is_not_gained() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("A.cs");
    fs::write(&path, BUG).unwrap();
    xattr::set(folder.path(), "system.posix_acl_default", &acl()).unwrap();
    repair(&path);
    assert_eq!(xattr::get(&path, "system.posix_acl_access").unwrap(), None);
}

#[cfg(windows)]
#[test]
fn an_alternate_data_stream_stays() {
    let folder = tempfile::tempdir().unwrap();
    let (path, stream) = (folder.path().join("A.cs"), folder.path().join("A.cs:origin"));
    fs::write(&path, BUG).unwrap();
    fs::write(&stream, "mirror").unwrap();
    repair(&path);
    assert_eq!(fs::read_to_string(stream).unwrap(), "mirror");
}
