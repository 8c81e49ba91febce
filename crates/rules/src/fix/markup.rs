//! Where a copy can be written in a Razor file, whose statements are partly made from markup.
//!
//! The best place is in code, before the outermost element: `var index = i; <li>…</li>`. If the
//! variable changes inside that element, the copy goes before the tag, as `@{ var index = i; }`.

use caplint_syntax::Span;
use caplint_syntax::ast::{ExprId, StatementId};
use caplint_syntax::razor::{Components, Hidden, HiddenCall};

use super::code::{Code, Seat, Step};
use super::place::Placement;

/// The places that stand for `step`, best first.
pub(super) fn places<'a>(code: &Code, step: Step<'a>) -> Vec<Step<'a>> {
    let Some(razor) = code.file.razor().filter(|_| !is_plain_code(code, step.statement)) else {
        return vec![step];
    };
    let Seat::Listed { owner, list, index } = step.seat else { return Vec::new() };
    let start = |&id: &StatementId| code.tree[id].span.start;
    let mut earlier = list[..=index].iter().enumerate().rev();
    let Some((near, seat)) = earlier.find_map(|(at, id)| Some((at, razor.seat_at(start(id))?)))
    else {
        return Vec::new();
    };
    let outer = seat.outer.and_then(|outer| list.binary_search_by_key(&outer, start).ok());
    let step = |index| Step { statement: list[index], seat: Seat::Listed { owner, list, index } };
    outer.into_iter().chain([near]).map(step).collect()
}

/// Whether the placement's new braces, if it has any, would both stand in code.
pub(super) fn has_room(code: &Code, placement: &Placement) -> bool {
    let (Some(razor), Some(block)) = (code.file.razor(), placement.block) else { return true };
    let Span { start, end } = block.span;
    is_plain_code(code, placement.anchor)
        && [start, end - 1].iter().all(|&at| razor.editable(Span::new(at, at + 1)).is_some())
}

/// Whether the user wrote the statement as C#, and with no `@` before it.
fn is_plain_code(code: &Code, statement: StatementId) -> bool {
    let start = code.tree[statement].span.start;
    let written = code.file.razor().and_then(|razor| razor.editable(Span::new(start, start + 1)));
    written.is_some_and(|span| !code.file.text()[..span.start as usize].ends_with('@'))
}

/// Whether a name is in a value such as `Direction="row"`, which is text if the parameter is a
/// string, and the component's source does not say.
pub(super) fn may_be_text(code: &Code, name: ExprId) -> bool {
    let (Some(razor), span) = (code.file.razor(), code.tree[name].span) else { return false };
    let call = razor.calls_around(span.start).next().filter(|call| call.kind == Hidden::Parameter);
    let Some(HiddenCall { markup: attribute, code: whole, .. }) = call else { return false };
    let text = code.file.text();
    let lead = Span::new(attribute.start, razor.to_markup(span).start).of(text);
    let value = lead.split_once('=').map_or("", |(_, value)| value.trim_start());
    let tag = text[..attribute.start as usize].rsplit('<').next().unwrap_or_default();
    let component = tag.split_whitespace().next().and_then(|name| name.rsplit('.').next());
    let project = code.analysis.resolver.project;
    !lead.starts_with('@')
        && !value.trim_start_matches(['"', '\'']).starts_with('@')
        && code.functions_in(Span::new(whole.start, span.start)).is_empty()
        && !lead.ends_with('@')
        && component.and_then(|name| project.parameter_type(name, attribute.of(text))).is_none()
}
