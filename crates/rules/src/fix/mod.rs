//! Plans the repair of CAP001 and CAP002: a copy of the variable, which the closure reads instead.
//!
//! The copy holds what the variable held when the closure was made, and nothing else changes.
//! [`needs`] says what a closure asks of a copy, [`place`] finds a statement that it can go before,
//! [`names`] names it, and only [`layout`] and [`rename`] write text.

mod apply;
mod code;
mod layout;
mod markup;
mod names;
mod needs;
mod place;
mod refusal;
mod rename;

use caplint_analysis::{Analysis, Part};
use caplint_flow::Confidence;
use caplint_semantic::VariableId;
use caplint_syntax::ast::FunctionId;

pub use apply::{apply_edits, merge_fixes};

use self::code::Code;
use self::names::Names;
use self::needs::{Needs, Shared};
use self::place::Placement;
use self::refusal::Refusal;
use crate::context::Captured;
use crate::{Edit, Finding, Fix};

/// A finding that a copy may cure.
pub(crate) struct Subject {
    /// Its index among the member's findings.
    pub finding: usize,
    pub variable: VariableId,
    pub function: FunctionId,
    pub part: Part,
    /// The closure is made before the variable has had a value.
    pub is_unset: bool,
}

/// One new copy, with the findings that share it.
struct Group {
    placement: Placement,
    members: Vec<(usize, Needs)>,
}

/// Gives each subject's finding a fix, or else advice in words.
pub(crate) fn plan(
    analysis: &Analysis,
    variables: &[Captured],
    mut subjects: Vec<Subject>,
    findings: &mut [Finding],
) {
    let code = Code::new(analysis);
    let mut planner = Planner { names: Names::new(&code), code: &code, written: Vec::new() };
    subjects.sort_by_key(|subject| (subject.variable, findings[subject.finding].primary.span));
    for subjects in subjects.chunk_by(|a, b| a.variable == b.variable) {
        let index = variables.partition_point(|variable| variable.id < subjects[0].variable);
        planner.variable(&Shared::new(&code, &variables[index]), subjects, findings);
    }
}

struct Planner<'a> {
    code: &'a Code<'a>,
    names: Names<'a>,
    /// The copies so far, each with the edit that closes its new block.
    written: Vec<(Placement, Option<Edit>)>,
}

impl Planner<'_> {
    fn variable(&mut self, shared: &Shared, subjects: &[Subject], findings: &mut [Finding]) {
        let (code, name) = (self.code, shared.variable.name);
        let mut groups: Vec<Group> = Vec::new();
        for subject in subjects {
            let finding = &mut findings[subject.finding];
            let placed = match finding.confidence {
                Confidence::Possible => Err(Refusal::OnlyPossible),
                _ => place::subject(shared, subject),
            };
            let (needs, placement) = match placed {
                Ok(placed) => placed,
                Err(refusal) => {
                    finding.help = refusal.advice(name);
                    continue;
                }
            };
            if let Some(copy) = place::existing_copy(shared, &needs) {
                let title = format!("use `{copy}`, the copy of `{name}` that is already there");
                finding.fix = Some(fix(title, rename::edits(code, &needs.uses, copy)));
                continue;
            }
            match groups.last_mut().and_then(|group| Some((group.widened(shared, &needs)?, group)))
            {
                Some((placement, group)) => {
                    group.placement = placement;
                    group.members.push((subject.finding, needs));
                }
                None => groups.push(Group { placement, members: vec![(subject.finding, needs)] }),
            }
        }
        groups.into_iter().for_each(|group| self.write(shared, group, findings));
    }

    fn write(&mut self, shared: &Shared, group: Group, findings: &mut [Finding]) {
        let (code, name, placement) = (self.code, shared.variable.name, group.placement);
        let copy = self.names.choose(name, placement.scope);
        let original = code.source(group.members[0].1.uses[0]);
        let layout = layout::copy(code, &placement, &format!("var {copy} = {original};"));
        // The other one is applied first, and this one is planned again on the result.
        if self.written.iter().any(|other| clash((&placement, &layout.close), other)) {
            return;
        }
        for (finding, needs) in &group.members {
            let mut edits = rename::edits(code, &needs.uses, &copy);
            edits.extend(layout.edits.iter().chain(&layout.close).cloned());
            let title = format!("copy `{name}` to `{copy}`, and use the copy in the closure");
            findings[*finding].fix = Some(fix(title, edits));
        }
        self.written.push((placement, layout.close));
    }
}

impl Group {
    /// A place for the copy that serves one more closure.
    fn widened(&self, shared: &Shared, needs: &Needs) -> Option<Placement> {
        place::widen(shared, &self.placement, self.members.iter().map(|member| &member.1), needs)
    }
}

/// Whether two copies need different new blocks that cannot both be written in one go.
fn clash(own: (&Placement, &Option<Edit>), other: &(Placement, Option<Edit>)) -> bool {
    let (a, b) = (own.0, &other.0);
    let overlap = a.scope.start < b.scope.end && b.scope.start < a.scope.end;
    let same_brace = own.1.is_some() && *own.1 == other.1;
    overlap && a.block != b.block && (a.is_in_goto_loop() || b.is_in_goto_loop() || same_brace)
}

fn fix(title: String, mut edits: Vec<Edit>) -> Fix {
    edits.sort();
    Fix { title, edits, risk: None }
}
