//! What a closure captures, when it runs, and why it is not reported.

use caplint_explain::Glance;
use serde_json::{Value, json};

use super::document::Document;

/// As plain text, since it quotes the user's code.
pub(super) fn of(document: &Document, glance: Glance) -> Value {
    let name = |(name, changes): &(String, bool)| match changes {
        true => format!("`{name}` (the variable, which changes; not its value)"),
        false => format!("`{name}`"),
    };
    let captures = match &glance.captures[..] {
        [] => "no variable".to_owned(),
        all => all.iter().map(name).collect::<Vec<_>>().join(", "),
    };
    let mut text = format!("This closure captures {captures}.\nIt is {}.", glance.fate);
    text.extend(glance.not_reported.iter().map(|own| format!("\nNot reported: {}.", own.phrase())));
    json!({
        "contents": { "kind": "plaintext", "value": text },
        "range": document.places().range(glance.span),
    })
}
