//! The rules: short questions to the analysis, each with its message and its page.

mod checker;
mod context;
mod fate;
mod finding;
mod fix;
mod hazard;
mod mentions;
mod policy;
mod razor;
mod rule;
mod rules;
mod safety;
mod wording;

pub use checker::{Checker, Options, STACK_SIZE};
pub use fate::{Fate, Fates};
pub use finding::{Edit, FileReport, Finding, Fix, Label, Skipped, Weight};
pub use fix::{apply_edits, merge_fixes};
pub use policy::{EXEMPTIONS, Exemption};
pub use rule::Rule;
pub use safety::{Safeties, Safety};
