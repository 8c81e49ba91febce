//! Marks in the source that silence findings: .NET's own, ReSharper's and PVS-Studio's.

mod attribute;
mod marks;
mod pragma;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use caplint_rules::{FileReport, Finding, Rule};
use caplint_syntax::{Builds, SourceFile, Span};

pub use self::pragma::suppression_for;
use crate::settings::Severities;

/// Of the marks inside `#if` that cover a finding, only the nearest count.
const MAX_CONDITIONAL_MARKS: usize = 64;

/// A mark that silences nothing.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct UnusedSuppression {
    pub span: Span,
    /// The rule or inspection, as the mark names it.
    pub name: String,
}

/// One name in one mark, and the text that it silences for one rule.
struct Suppression {
    mark: Span,
    /// `None` for a mark that silences everything, which is never called unused.
    name: Option<String>,
    rule: Rule,
    covers: Span,
    /// The place whose `#if` branch decides whether a build sees the mark.
    at: u32,
    /// The places inside `covers` of the `restore` marks that only some builds see.
    restores: Vec<u32>,
    /// The mark may sit at any of a finding's places, because its tool reports at another one than we do.
    any_label: bool,
}

/// Where a mark can silence a finding: the rule, [`Suppression::any_label`], the offset, and the finding's index.
type Place = (Rule, bool, u32, usize);

impl Suppression {
    fn new(mark: Span, name: Option<&str>, rule: Rule, covers: Span) -> Self {
        let name = name.map(str::to_owned);
        Self { mark, name, rule, covers, at: mark.start, restores: Vec::new(), any_label: false }
    }

    fn places(&self) -> Range<Place> {
        let place = |offset| (self.rule, self.any_label, offset, 0);
        place(self.covers.start)..place(self.covers.end)
    }
}

fn places(findings: &[Finding]) -> BTreeSet<Place> {
    let mut places = BTreeSet::new();
    for (index, Finding { rule, primary, related, .. }) in findings.iter().enumerate() {
        places.insert((*rule, false, primary.span.start, index));
        places.extend(
            related.iter().chain([primary]).map(|label| (*rule, true, label.span.start, index)),
        );
    }
    places
}

pub(crate) struct Suppressions<'a> {
    marks: Vec<Suppression>,
    builds: Builds<'a>,
}

impl<'a> Suppressions<'a> {
    pub fn of(source: &'a SourceFile) -> Self {
        let builds = Builds::of(source);
        Self { marks: marks::read(source, &builds), builds }
    }

    /// Takes out the findings that a mark covers in every build that compiles them.
    pub fn silence(&self, findings: &mut Vec<Finding>) {
        let mut silenced = self.silenced(findings).into_iter();
        findings.retain(|_| silenced.next() == Some(false));
    }

    /// For each finding, whether [`silence`](Self::silence) takes it out.
    pub fn silenced(&self, findings: &[Finding]) -> Vec<bool> {
        let mut left = places(findings);
        let mut silenced = vec![false; findings.len()];
        let (plain, conditional): (Vec<_>, Vec<_>) = (self.marks.iter())
            .partition(|mark| mark.restores.is_empty() && self.builds.branch_at(mark.at).is_none());
        for suppression in plain {
            left.extract_if(suppression.places(), |_| true)
                .for_each(|(.., index)| silenced[index] = true);
        }
        let mut switches: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for suppression @ Suppression { at, restores, .. } in conditional.into_iter().rev() {
            let has_enough = |&(_, _, offset, index): &Place| {
                let before = &restores[..restores.partition_point(|&restore| restore < offset)];
                let switches = switches.entry(index).or_default();
                switches.push((*at, before));
                switches.len() >= MAX_CONDITIONAL_MARKS
            };
            left.extract_if(suppression.places(), has_enough).for_each(drop);
        }
        for (index, switches) in switches {
            silenced[index] |=
                self.builds.always_switch_on(findings[index].primary.span.start, &switches);
        }
        silenced
    }

    /// `report` still holds the silenced findings. A mark is spared when one of its rules did not run. So is every
    /// mark of a file in which a member was passed over, since its findings are not known.
    pub fn unused(
        &self,
        report: &FileReport,
        ran: &BTreeMap<Rule, Severities>,
    ) -> Vec<UnusedSuppression> {
        let places = places(&report.findings);
        let mut needed = BTreeMap::new();
        for suppression in &self.marks {
            let Suppression { mark, name: Some(name), rule, .. } = suppression else {
                continue;
            };
            let is_needed = !ran.contains_key(rule)
                || places.range(suppression.places()).next().is_some()
                || !report.skipped.is_empty();
            *needed
                .entry(UnusedSuppression { span: *mark, name: name.clone() })
                .or_insert(false) |= is_needed;
        }
        needed.into_iter().filter(|(_, needed)| !needed).map(|(mark, _)| mark).collect()
    }
}
