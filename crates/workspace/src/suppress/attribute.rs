//! Finds the `SuppressMessage` attributes in an attribute list, and not those in its comments and strings.

use std::sync::LazyLock;

use regex_lite::{Match, Regex};

/// A comment or a directive, which is the first group; or a literal, a word or any other character.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let literals = r#""""(?s:.*?)"""|@"(?:[^"]|"")*"|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'"#;
    Regex::new(&format!(r"((?://|#)[^\r\n]*|/\*(?s:.*?)\*/)|{literals}|\w+|\S"))
        .expect("valid pattern")
});

/// Each check ID with its offset in `list`, which includes the brackets.
pub(super) fn check_ids(list: &str) -> Vec<(usize, &str)> {
    let code = TOKEN.captures_iter(list).filter(|token| token.get(1).is_none());
    let tokens: Vec<_> = code.filter_map(|token| token.get(0)).collect();
    let inside = match &tokens[..] {
        // `[return: …]` and `[assembly: …]` are not on the declaration that follows them.
        [_, target, colon, name, ..] if colon.as_str() == ":" && name.as_str() != ":" => {
            let is_own =
                ["method", "type", "property", "field", "event"].contains(&target.as_str());
            if is_own { &tokens[3..tokens.len() - 1] } else { &[] }
        }
        [_, inside @ .., _] => inside,
        _ => &[],
    };
    between_commas(inside).filter_map(check_id).collect()
}

fn check_id<'a>(attribute: &[Match<'a>]) -> Option<(usize, &'a str)> {
    let (name, rest) = attribute.split_at(attribute.iter().position(|t| t.as_str() == "(")?);
    let name = name.last()?.as_str();
    let name = name.strip_suffix("Attribute").unwrap_or(name);
    if !matches!(name, "SuppressMessage" | "UnconditionalSuppressMessage") {
        return None;
    }
    let mut arguments = between_commas(rest.get(1..rest.len() - 1)?).enumerate();
    let id = arguments.find_map(|argument| match argument {
        (_, [name, _, id]) if name.as_str() == "checkId" => Some(id),
        (1, [id]) => Some(id),
        _ => None,
    })?;
    let text = id.as_str().trim_start_matches('@').strip_prefix('"')?.trim_matches('"');
    // A title may follow: "CAP001:Loop capture".
    Some((id.start(), text.split(':').next()?))
}

fn between_commas<'a, 'b>(tokens: &'b [Match<'a>]) -> impl Iterator<Item = &'b [Match<'a>]> {
    let mut depth = 0;
    tokens.split(move |token| {
        match token.as_str() {
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" => depth -= 1,
            _ => {}
        }
        depth == 0 && token.as_str() == ","
    })
}
