//! Splits one check into what `caplint check` reports and what it does not, and says why not.

use std::cmp::Reverse;

use caplint_analysis::Analysis;
use caplint_flow::Confidence;
use caplint_rules::{Checker, Finding, Label, Options, Rule, Safeties, Safety, Weight};
use caplint_semantic::{FileId, Project, VariableId};
use caplint_syntax::ast::{FunctionId, FunctionKind};
use caplint_syntax::outline::Member;
use caplint_syntax::{LineIndex, Span};
use rustc_hash::FxHashMap;
use serde::Serialize;

/// For each finding, a phrase that says which suppression or setting hides it, if any does.
pub type Hider<'a> = &'a dyn Fn(&[Finding]) -> Vec<Option<&'static str>>;

/// Why a closure has no finding for one variable.
#[derive(Serialize)]
pub struct Silence {
    pub variable: Option<String>,
    pub reason: Reason,
    /// The rule of the hazard, if there is one.
    pub rule: Option<&'static str>,
    pub exemption: Option<&'static str>,
    /// The reason as a phrase, with its places.
    pub text: String,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Reason {
    Unchanged,
    Finished,
    NoRace,
    Possible,
    Exempt,
    Hidden,
    Enclosed,
    Unchecked,
}

/// Every hazard of some members.
pub(crate) struct Hazards {
    /// In the order of the source.
    pub reported: Vec<Finding>,
    /// By the closure's code.
    by_closure: FxHashMap<Span, Vec<Hazard>>,
    /// Some member was not followed, so that a hazard may be missing.
    is_partial: bool,
}

/// A variable, and why its hazard is not reported, unless it is.
type Hazard = (Option<String>, Option<Unreported>);

struct Unreported {
    finding: Finding,
    hidden_by: Option<&'static str>,
}

impl Hazards {
    pub fn find(
        project: &Project,
        file: FileId,
        options: &Options,
        hider: Hider,
        is_wanted: impl Fn(&Member) -> bool,
    ) -> Self {
        let check = |options| Checker::new(project, options).check_members(file, &is_wanted);
        let mut all = Options { explain: true, ..options.clone() };
        all.rules.extend(Rule::ALL.into_iter().filter(|rule| rule.on_by_default()));
        let mut report = check(&all);
        let is_partial = report.skipped.iter().any(|skipped| {
            let mut wanted =
                project.members_in(file).map(|id| project.member(id)).filter(|own| is_wanted(own));
            wanted.any(|member| member.span.contains(skipped.span))
        });
        // To look for more takes more steps, so the ordinary check may stay within the limit.
        if is_partial {
            report = check(options);
        }
        let mut hazards =
            Self { reported: Vec::new(), by_closure: FxHashMap::default(), is_partial };
        let hidden = hider(&report.findings);
        for (finding, hidden_by) in report.findings.into_iter().zip(hidden) {
            let own = hazards.by_closure.entry(finding.code).or_default();
            let variable = finding.variable.clone();
            match (options.reports(finding.weight, finding.confidence), hidden_by) {
                (true, None) => {
                    own.push((variable, None));
                    hazards.reported.push(finding);
                }
                _ => own.push((variable, Some(Unreported { finding, hidden_by }))),
            }
        }
        hazards
    }
}

/// Gives the reasons for the closures of one member.
pub(crate) struct Silences<'a> {
    analysis: &'a Analysis<'a>,
    hazards: &'a Hazards,
    lines: &'a LineIndex<'a>,
    safeties: Safeties<'a>,
}

impl<'a> Silences<'a> {
    pub fn new(analysis: &'a Analysis<'a>, hazards: &'a Hazards, lines: &'a LineIndex<'a>) -> Self {
        Self { analysis, hazards, lines, safeties: Safeties::new(analysis) }
    }

    /// One for each captured variable that has no reported finding, and for any other hazard that is not reported.
    pub fn of(&mut self, function: FunctionId) -> Vec<Silence> {
        let bindings = self.analysis.bindings;
        let own = self.hazards_of(function);
        let mut silences = Vec::new();
        for (index, (variable, _)) in own.iter().enumerate() {
            if own[..index].iter().all(|earlier| earlier.0 != *variable) {
                let weightiest = weightiest(own, variable.as_deref()).flatten();
                silences.extend(weightiest.map(|hazard| self.unreported(hazard)));
            }
        }
        for capture in bindings.captures(function) {
            let name = Some(bindings[capture.variable].name.as_str());
            let mut outward = bindings.outward(function);
            match outward.find_map(|id| Some((id, weightiest(self.hazards_of(id), name)?))) {
                Some((id, _)) if self.code(id) == self.code(function) => {}
                Some((_, Some(hazard))) => silences.push(self.unreported(hazard)),
                Some((id, None)) => {
                    let line = self.lines.position(self.code(id).start).line;
                    let text = format!("the closure around it, on line {line}, has the finding");
                    silences.push(Silence::plain(name, Reason::Enclosed, text));
                }
                None => silences.push(self.safe(function, capture.variable)),
            }
        }
        silences
    }

    /// As [`Finding::code`] has it.
    fn code(&self, function: FunctionId) -> Span {
        self.in_text(match self.analysis.tree[function].kind {
            FunctionKind::QueryClause(query) => query,
            _ => self.analysis.tree[function].span,
        })
    }

    fn in_text(&self, span: Span) -> Span {
        let resolver = &self.analysis.resolver;
        resolver.project.file(resolver.member.id.file).to_text(span)
    }

    fn hazards_of(&self, function: FunctionId) -> &'a [Hazard] {
        self.hazards.by_closure.get(&self.code(function)).map_or(&[], Vec::as_slice)
    }

    fn unreported(&self, Unreported { finding, hidden_by }: &Unreported) -> Silence {
        let rule = finding.rule.id();
        let exemption = finding.exemption.map(|own| format!("`{}`: {}", own.name, own.reason));
        let (reason, text) = match (hidden_by, exemption) {
            (_, Some(exemption)) if finding.weight == Weight::Exempt => {
                (Reason::Exempt, format!("exempt from {rule} as {exemption}"))
            }
            (Some(hider), _) => {
                let doubt =
                    if finding.confidence == Confidence::Possible { "a possible " } else { "" };
                (Reason::Hidden, format!("{doubt}{rule} is found, but {hider}"))
            }
            (None, exemption) => {
                let place = |label: &Label| {
                    format!("{} (line {})", label.text, self.lines.position(label.span.start).line)
                };
                let story: Vec<_> = finding.related.iter().map(place).chain(exemption).collect();
                let text = format!(
                    "{rule} is only possible, so it takes `--pedantic`: {}",
                    story.join("; ")
                );
                (Reason::Possible, text)
            }
        };
        Silence {
            rule: Some(rule),
            exemption: finding.exemption.map(|exemption| exemption.name),
            ..Silence::plain(finding.variable.as_deref(), reason, text)
        }
    }

    fn safe(&mut self, function: FunctionId, variable: VariableId) -> Silence {
        let (analysis, safety) = (self.analysis, self.safeties.of(function, variable));
        let name = &analysis.bindings[variable].name;
        let line = |label: &Label| self.lines.position(self.in_text(label.span).start).line;
        let (reason, text) = match safety {
            Safety::Unchanged => (
                Reason::Unchanged,
                "it is neither overwritten nor disposed after the closure is made".to_owned(),
            ),
            _ if analysis.is_exhausted() || self.hazards.is_partial => {
                (Reason::Unchecked, "not known, since some code could not be followed".to_owned())
            }
            Safety::Unraced(change) => (
                Reason::NoRace,
                format!(
                    "once the closure is made, only closures change it (line {}), and no race without a lock is seen",
                    line(&change)
                ),
            ),
            Safety::Finished { change, by } => {
                let change = format!("`{name}` is {} (line {})", change.text, line(&change));
                let text = match by {
                    Some(by) => {
                        format!(
                            "the closure is finished before {change}: {} (line {})",
                            by.text,
                            line(&by)
                        )
                    }
                    None => format!("nothing is seen to run the closure after {change}"),
                };
                (Reason::Finished, text)
            }
        };
        Silence::plain(Some(name), reason, text)
    }
}

/// The hazard of a variable that comes nearest to being reported, which is `Some(None)` if one is.
fn weightiest<'a>(hazards: &'a [Hazard], variable: Option<&str>) -> Option<Option<&'a Unreported>> {
    let own = hazards.iter().filter(|own| own.0.as_deref() == variable).map(|own| own.1.as_ref());
    own.min_by_key(|own| own.map(|own| Reverse((own.finding.weight, own.finding.confidence))))
}

impl Silence {
    fn plain(variable: Option<&str>, reason: Reason, text: String) -> Self {
        Self { variable: variable.map(str::to_owned), reason, rule: None, exemption: None, text }
    }

    /// The text, after the variable's name.
    pub fn phrase(&self) -> String {
        match &self.variable {
            Some(variable) => format!("`{variable}`: {}", self.text),
            None => self.text.clone(),
        }
    }
}
