//! Compiles the bundled tables into rows, so that no run has to parse them.

#![allow(
    dead_code,
    reason = "the modules are the crate's own, and only their reading half is used"
)]

#[path = "src/facts.rs"]
mod facts;
#[path = "src/table/mod.rs"]
mod table;
#[path = "src/words.rs"]
mod words;

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs};

use compact_str::CompactString;
use facts::{Fact, Facts, Trait};
use table::builder::Builder;
use words::Behaviour;

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=libraries\ncargo::rerun-if-changed=runtime.toml");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let mut libraries = Vec::new();
    for file in fs::read_dir("libraries")? {
        libraries.push(file?.path());
    }
    libraries.retain(|file| file.extension().is_some_and(|extension| extension == "toml"));
    fs::write(out.join("libraries.rs"), compile(&libraries)?)?;
    fs::write(out.join("runtime.rs"), compile(&[Path::new("runtime.toml").into()])?)?;
    Ok(())
}

/// An expression for a reference to the table.
fn compile(files: &[PathBuf]) -> Result<String, Box<dyn Error>> {
    let mut builder = Builder::default();
    for file in files {
        let written = toml::from_str(&fs::read_to_string(file)?);
        builder.add(&written.unwrap_or_else(|error| panic!("{}: {error}", file.display())));
    }
    assert!(builder.contradictions.is_empty(), "two behaviours: {:?}", builder.contradictions);
    let table = builder.finish();
    let list = |name: &str, texts: &[CompactString]| {
        let items: String =
            texts.iter().map(|text| format!("CompactString::const_new({text:?}),")).collect();
        format!("static {name}: [CompactString; {}] = [{items}];", texts.len())
    };
    Ok(format!(
        "{{ {} {} static TABLE: Table = Table {{
            rows: Borrowed(&{:?}),
            namespaces: Borrowed(&NAMESPACES),
            unsubscribers: Borrowed(&UNSUBSCRIBERS),
        }}; &TABLE }}",
        list("NAMESPACES", &table.namespaces),
        list("UNSUBSCRIBERS", &table.unsubscribers),
        table.rows,
    ))
}
