//! Plans the repair of CAP001 and CAP002: a copy of the variable, which the closure reads instead.
//!
//! The copy holds what the variable held when the closure was made.
//! [`needs`] says what a closure asks of a copy, [`place`] finds a statement that it can go before,
//! [`safety`] grades it, [`names`] names it, and only [`layout`] and [`rename`] write text.

mod apply;
mod code;
mod iteration;
mod later;
mod layout;
mod markup;
mod mutation;
mod names;
mod needs;
mod place;
mod refusal;
mod rename;
mod reruns;
mod risk;
mod safety;

use std::collections::BTreeMap;

use caplint_analysis::{Analysis, Part};
use caplint_flow::Confidence;
use caplint_semantic::VariableId;
use caplint_syntax::ast::FunctionId;
use rustc_hash::FxHashSet;

pub use apply::{apply_edits, merge_fixes};

use self::code::Code;
use self::names::Names;
use self::needs::{Needs, Shared};
use self::place::Placement;
use self::refusal::Refusal;
use self::risk::Risk;
use self::safety::Grader;
use crate::context::Captured;
use crate::{Edit, Finding, Fix, Rule};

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
    members: Vec<Member>,
}

struct Member {
    finding: usize,
    needs: Needs,
    risk: Option<String>,
}

/// Gives each subject's finding a fix, or else advice in words.
pub(crate) fn plan(
    analysis: &Analysis,
    variables: &[Captured],
    mut subjects: Vec<Subject>,
    findings: &mut [Finding],
) {
    let code = Code::new(analysis);
    let mut planner = Planner {
        names: Names::new(&code),
        code: &code,
        written: Written::default(),
        safe: FxHashSet::default(),
    };
    subjects.sort_by_key(|subject| (subject.variable, findings[subject.finding].primary.span));
    for subjects in subjects.chunk_by(|a, b| a.variable == b.variable) {
        let index = variables.partition_point(|variable| variable.id < subjects[0].variable);
        planner.variable(&Shared::new(&code, &variables[index]), subjects, findings);
    }
    // `() => sum / i` would be left with the final `sum` and an earlier `i`.
    subjects.sort_by_key(|subject| subject.function);
    for together in subjects.chunk_by(|a, b| a.function == b.function) {
        if together.iter().all(|subject| planner.safe.contains(&subject.finding)) {
            continue;
        }
        for subject in together {
            let name = &analysis.bindings[subject.variable].name;
            if let Some(fix) = &mut findings[subject.finding].fix {
                fix.risk.get_or_insert_with(|| Risk::BesideUnsafeCopy.describe(name));
            }
        }
    }
}

struct Planner<'a> {
    code: &'a Code<'a>,
    names: Names<'a>,
    written: Written,
    /// The findings whose copy is safe by itself.
    safe: FxHashSet<usize>,
}

impl Planner<'_> {
    fn variable(&mut self, shared: &Shared, subjects: &[Subject], findings: &mut [Finding]) {
        let (code, name) = (self.code, shared.variable.name);
        let mut groups: Vec<Group> = Vec::new();
        let grader = Grader::new(shared);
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
                    // With no loop, there is only one later value, and it may be the right one.
                    if (finding.rule, refusal) == (Rule::ModifiedCapture, Refusal::AwaitsValue) {
                        finding.confidence = finding.confidence.min(Confidence::Likely);
                    }
                    continue;
                }
            };
            let risk = match (finding.rule, &grader) {
                (Rule::LoopCapture, Ok(grader)) => grader.check(subject, &needs).err(),
                (Rule::LoopCapture, Err(risk)) => Some(*risk),
                _ => Some(Risk::NoLoop),
            };
            self.safe.extend(risk.is_none().then_some(subject.finding));
            let risk = risk.map(|risk| risk.describe(name));
            if let Some(copy) = place::existing_copy(shared, &needs) {
                let title = format!("use `{copy}`, the copy of `{name}` that is already there");
                finding.fix = Some(fix(title, rename::edits(code, &needs.uses, copy), risk));
                continue;
            }
            let member = Member { finding: subject.finding, needs, risk };
            match groups.last_mut().and_then(|g| Some((g.widened(shared, &member.needs)?, g))) {
                Some((placement, group)) => {
                    group.placement = placement;
                    group.members.push(member);
                }
                None => groups.push(Group { placement, members: vec![member] }),
            }
        }
        groups.into_iter().for_each(|group| self.write(shared, group, findings));
    }

    fn write(&mut self, shared: &Shared, group: Group, findings: &mut [Finding]) {
        let (code, name, placement) = (self.code, shared.variable.name, group.placement);
        let copy = self.names.choose(name, placement.scope);
        let original = code.source(group.members[0].needs.uses[0]);
        let layout = layout::copy(code, &placement, &format!("var {copy} = {original};"));
        // The other one is applied first, and this one is planned again on the result.
        if self.written.clashes_with(&placement, layout.close.as_ref()) {
            return;
        }
        for Member { finding, needs, risk } in group.members {
            let mut edits = rename::edits(code, &needs.uses, &copy);
            edits.extend(layout.edits.iter().chain(&layout.close).cloned());
            let title = format!("copy `{name}` to `{copy}`, and use the copy in the closure");
            findings[finding].fix = Some(fix(title, edits, risk));
        }
        self.written.add(placement, layout.close);
    }
}

impl Group {
    /// A place for the copy that serves one more closure.
    fn widened(&self, shared: &Shared, needs: &Needs) -> Option<Placement> {
        place::widen(
            shared,
            &self.placement,
            self.members.iter().map(|member| &member.needs),
            needs,
        )
    }
}

/// The copies so far.
#[derive(Default)]
struct Written {
    all: Vec<Placement>,
    in_goto_loops: Vec<Placement>,
    /// Those with a new block, by the edit that closes it.
    by_brace: BTreeMap<Edit, Vec<Placement>>,
}

impl Written {
    fn add(&mut self, placement: Placement, close: Option<Edit>) {
        self.all.push(placement);
        self.in_goto_loops.extend(placement.is_in_goto_loop().then_some(placement));
        if let Some(close) = close {
            self.by_brace.entry(close).or_default().push(placement);
        }
    }

    /// Whether a copy and an earlier one need different new blocks that cannot both be written in one go.
    fn clashes_with(&self, own: &Placement, close: Option<&Edit>) -> bool {
        let by_goto = if own.is_in_goto_loop() { &self.all } else { &self.in_goto_loops };
        let by_brace = close.and_then(|close| self.by_brace.get(close)).into_iter().flatten();
        let mut others = by_goto.iter().chain(by_brace);
        others.any(|other| other.scope.overlaps(own.scope) && other.block != own.block)
    }
}

fn fix(title: String, mut edits: Vec<Edit>, risk: Option<String>) -> Fix {
    edits.sort();
    Fix { title, edits, risk }
}
