//! Makes mentions name the copy, and keeps the names that the language had inferred from them.

use caplint_syntax::ast::*;

use super::code::Code;
use crate::Edit;

pub(super) fn edits(code: &Code, uses: &[ExprId], copy: &str) -> Vec<Edit> {
    let edit = |&id: &ExprId| {
        let text = match separator(code, id, copy) {
            Some(separator) => format!("{}{separator}{copy}", code.source(id)),
            None => copy.to_owned(),
        };
        Edit { span: code.tree[id].span, text }
    };
    uses.iter().map(edit).collect()
}

/// What goes between the old name and the copy, where the old name has to be spelt out.
fn separator(code: &Code, id: ExprId, copy: &str) -> Option<&'static str> {
    let parent = code.analysis.bindings.parent(id)?;
    let is_unnamed =
        |members: &[Argument]| members.iter().any(|m| m.value == id && m.name.is_none());
    match &code.tree[parent].kind {
        Expr::Anonymous(members) if is_unnamed(members) => Some(" = "),
        Expr::Tuple(members) if is_unnamed(members) => {
            let name = code.analysis.name_of(id)?;
            let count =
                |name| members.iter().filter(|m| element_name(code, m) == Some(name)).count();
            // `((i), j)` and `(i, i)` infer no `i`.
            let start = code.tree[id].span.start;
            let is_parenthesised = code.token_before(start) == "("
                && code
                    .words
                    .before(start)
                    .last()
                    .is_some_and(|open| open.start > code.tree[parent].span.start);
            let is_inferred = count(name) == 1 && !is_parenthesised;
            let matters = count(copy) > 0 || has_own_type(code, parent) || is_read(code, name);
            (is_inferred && matters).then_some(": ")
        }
        _ => None,
    }
}

fn element_name<'a>(code: &Code<'a>, element: &'a Argument) -> Option<&'a str> {
    match &code.tree[element.value].kind {
        _ if element.name.is_some() => element.name.as_deref(),
        Expr::Name(name, _) | Expr::Member { name, .. } => Some(name),
        _ => None,
    }
}

/// Whether a tuple is sure to keep its names. One that is converted to another tuple type drops
/// them, and the compiler warns of each name that is spelt out in vain (CS8123).
fn has_own_type(code: &Code, tuple: ExprId) -> bool {
    let (tree, bindings) = (code.tree, code.analysis.bindings);
    match bindings.parent(tuple).map(|parent| &tree[parent].kind) {
        Some(parent) => matches!(parent, Expr::Anonymous(_) | Expr::Member { .. }),
        None => match bindings.statement(tuple).map(|statement| &tree[statement].kind) {
            Some(Stmt::Local { variables, .. }) => {
                matches!(tree[variables[0].0].kind, Expr::Declare(_, None))
            }
            _ => false,
        },
    }
}

/// Whether the member has a `.name` or a `name:`. An inferred name is of no use outside it.
fn is_read(code: &Code, name: &str) -> bool {
    code.words.words.iter().any(|word| {
        word.of(code.text).trim_start_matches('@') == name
            && (code.token_before(word.start) == "."
                || (code
                    .words
                    .after(word.end)
                    .first()
                    .is_some_and(|next| next.of(code.text) == ":")
                    && code.names_in(*word).is_empty()))
    })
}
